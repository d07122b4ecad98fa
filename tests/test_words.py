import re
from typing import get_args

import attrs
import pytest
from french import FRENCH
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import HOME, OFF_BOARD, YARD, Placed, Ruleset, testing, variants
from ludo_rules.referee import Entry, Match
from ludo_rules.view import to_svg, to_text
from ludo_rules.words import ENGLISH, catalogue_faults, tell

from .core.table import board, complaint, on

NAMES = {"red": "Ama", "yellow": "{Kofi}"}
EVENTS = {
    ludo.Moved("red", 1, YARD, [0]): "Ama brings token 1 out.",
    ludo.Moved("red", 1, 3, [4, 5]): "Ama moves token 1 from 3 to 5.",
    ludo.Captured("yellow", 2, 9, "red"): "Ama captures {Kofi}'s token 2.",
    Placed("red", 0, 4, 11, "jump"): "Ama jumps with token 0 to 11.",
    Placed("red", 0, 8, YARD, "repel"): "Ama loses token 0 to a protected opponent.",
    Placed("red", 0, 8, HOME, "capturer_goes_home"): "Ama goes straight home with token 0.",
    Placed("blue", 0, 8, YARD, "x"): "The rule 'x' puts blue's token 0 in its yard.",
    Placed("blue", 0, 8, 2, "x"): "The rule 'x' puts blue's token 0 on 2.",
    ludo.ReachedHome("red", 3): "Ama brings token 3 home.",
    ludo.Passed("red", "no_move"): "Ama cannot move.",
    ludo.Passed("red", "third_six"): "Ama loses the turn for a third 6 in a row.",
    ludo.Passed("red", "off_board"): "Ama moves nothing after a throw off the board.",
    ludo.Passed("red", "skipped"): "Ama misses the turn.",
    ludo.ExtraRoll("red", ["six", "home"]): "Ama rolls again.",
    ludo.ExtraRoll("red", ["another_try"]): "Ama tries again.",
    ludo.TurnChanged("red"): "It is Ama's turn.",
    ludo.Finished("red"): "Ama finishes.",
    ludo.Resigned("red"): "Ama resigns.",
    ludo.Withdrawn("red", 0, 5): "Ama's token 0 goes back to its yard.",
    ludo.GameOver(["red", "yellow"], []): "Ama and {Kofi} won.",
}


def test_every_kind_of_event_is_a_sentence_with_the_players_names():
    assert {type(event) for event in EVENTS} == set(get_args(ludo.Event))
    assert {event: tell(event, names=NAMES) for event in EVENTS} == EVENTS


def test_every_kind_of_entry_is_told():
    match = Match.start(board(variants.JAMAICAN, red=[1], green=[], yellow=[on(4, "yellow")]))
    match = match.roll("red", (2, 3), version=0).move("red", 0, version=1)
    match = match.roll("green", OFF_BOARD, version=2).skip("yellow", version=4).resign("red")
    assert [tell(entry) for entry in match.end(version=6).since(0)] == [
        "red rolls a 3 and a 2.",
        "red moves token 0 from 1 to 4, captures yellow's token 0 and moves token 0 from 4 to 6.",
        "green throws off the board.",
        "green moves nothing after a throw off the board.",
        "yellow misses the turn.",
        "red resigns. red's token 0 goes back to its yard.",
        "The host ends the game. green won.",
    ]
    assert [tell(Entry(1, entry.action, ())) for entry in match.since(0)][1::2] == [
        "red moves token 0 from 1 to 4 and moves token 0 from 4 to 6.",
        "green moves nothing after a throw off the board.",
        "red resigns.",
    ]


NOTHING = ludo.MoveFilter("nothing", lambda state, moves: [])


@pytest.mark.parametrize(
    ("state", "roll", "cause"),
    [
        (board(ludo.LUDU, red=[55, 2], green=[on(4, "green")] * 2), 3, "blocked by green"),
        (board(variants.JAMAICAN, red=[2], green=[on(3, "green")] * 2), (3, 1), "blocked by green"),
        (board(red=[55]), 3, "the roll is too high to get home"),
        (board(), 3, "it takes a 6 to leave the yard"),
        (board(Ruleset(one_to_start=True)), 3, "it takes a 1 or a 6 to leave the yard"),
        (board(variants.GERMAN, red=[40, 43]), 3, "a token of the same colour is in the way"),
        (board(Ruleset(filters=[NOTHING])), 6, "forbidden by the rule 'nothing'"),
    ],
)
def test_with_its_state_a_pass_says_why(state, roll, cause):
    entry = Match.start(state).roll("red", roll, version=0).since(1)[0]
    assert (
        tell(entry, state=state) == tell(entry.action, state=state) == f"red cannot move ({cause})."
    )


@pytest.mark.parametrize(
    ("state", "roll", "sentence"),
    [
        (board(red=[53]), 3, "red rolls a 3, moves token 0 from 53 to home and rolls again."),
        (board(), OFF_BOARD, "red throws off the board and throws again."),
        (
            board(variants.CAPTURE_FIRST, red=[50]),
            1,
            "red rolls a 1 and moves token 0 from 50 to the square behind the start.",
        ),
        (
            board(variants.GHANAIAN, red=[11], green=[52]),
            2,
            "red rolls a 2, kicks with token 0 from 11 into cell 2 of green's column "
            "and captures green's token 0.",
        ),
        (
            board(Ruleset(extra_rules=[ludo.Rule("hop", moves=lambda s, die: [(0, [9])])])),
            1,
            "red rolls a 1 and moves token 0 from the yard to 9 by the rule 'hop'.",
        ),
    ],
)
def test_a_move_is_told_with_all_that_it_does(state, roll, sentence):
    assert tell(ludo.legal_moves(state, roll)[-1], state=state, with_roll=True) == sentence


def refused(*args):
    with pytest.raises(ludo.IllegalMoveError) as caught:
        ludo.find_move(*args)
    return caught.value


def test_a_refusal_is_told_again_with_names_or_in_another_language():
    error = refused(board(ludo.LUDU, red=[2], yellow=[on(4, "yellow")] * 2), 3, 0)
    assert tell(error) == str(error)
    assert tell(error, names=NAMES) == "Ama's token 0 cannot move 3: it is blocked by {Kofi}"
    assert tell(error, catalogue=FRENCH) == (
        "le pion 0 de rouge ne peut pas avancer de 3 : il est bloqué par jaune"
    )
    assert tell(ludo.IllegalMoveError("mine", ludo.Reason.MISMATCH), catalogue=FRENCH) == "mine"


def test_the_french_example_lacks_no_key_or_field():
    assert catalogue_faults(FRENCH) == catalogue_faults(ENGLISH) == []


@pytest.mark.parametrize("catalogue", [None, "fr", ["deed.roll"]])
def test_only_a_mapping_can_be_checked_as_a_catalogue(catalogue):
    assert "maps keys to templates" in complaint(ludo.LudoError, catalogue_faults, catalogue)


def test_each_fault_of_a_catalogue_is_named():
    broken = {**ENGLISH, "deed.roll": "{role}", "deed.enter": "{", "deed.rol": "", "list.or": 3}
    del broken["color.red"]
    assert catalogue_faults(broken | {"house.mine": "Any text."}) == [
        "'color.red' is missing",
        "'list.or' and its template must both be text",
        "'deed.roll' lacks {roll}",
        "'deed.roll' has the unknown {role}",
        "'deed.enter' has a brace that is not closed",
        "'deed.rol' is not a key (did you mean 'deed.roll'?)",
    ]


def test_what_a_catalogue_lacks_is_english_and_a_broken_template_is_named():
    event = ludo.Finished("red")
    assert tell(event, catalogue={"color.red": "rot"}) == "rot finishes."
    assert "'deed.finish'" in complaint(
        ludo.LudoError, tell, event, catalogue={"deed.finish": "{x}"}
    )


def test_a_catalogue_may_translate_a_rule_of_your_own():
    rules = Ruleset(filters=[ludo.MUST_ENTER, NOTHING])
    assert rules.describe(catalogue={**FRENCH, "house.nothing": "Rien {x}."})[-2:] == (
        FRENCH["house.must_enter"],
        "Rien {x}.",
    )


@pytest.mark.parametrize(
    "arguments",
    [
        {"what": 3},
        {"what": []},
        {"what": board()},
        {"state": 3},
        {"names": {"red": 3}},
        {"catalogue": "fr"},
    ],
)
def test_wrong_arguments_are_refused(arguments):
    assert complaint(ludo.LudoError, tell, **{"what": ludo.Finished("red")} | arguments)


BLANK = {
    key: " ".join(re.findall(r"\{\w+\}", template)) or "-" for key, template in ENGLISH.items()
}


@settings(max_examples=30)
@given(testing.states(testing.rulesets(all_options=True)), st.data())
def test_no_word_comes_from_outside_the_catalogue(state, data):
    roll = data.draw(testing.rolls(dice=state.rules.dice))
    moves = ludo.legal_moves(state, roll)
    texts = [
        *state.rules.describe(catalogue=BLANK),
        *(tell(move, state=state, catalogue=BLANK, with_roll=True) for move in moves),
        tell(refused(state, roll, 9), catalogue=BLANK),
        to_text(state, roll=roll, catalogue=BLANK),
        *re.findall(r'>([^<]+)<|aria-label="([^"]*)"', to_svg(state, moves=moves, catalogue=BLANK)),
    ]
    assert (
        re.findall(
            "[A-Za-z]{2,}", re.sub("must_(capture|enter)", "", str(texts).replace("\\n", " "))
        )
        == []
    )


RAIDING = board(variants.GHANAIAN)


@pytest.mark.parametrize(
    ("event", "state", "sentence"),
    [
        (
            ludo.Moved("yellow", 0, 59, [58]),
            RAIDING,
            "yellow moves token 0 from cell 2 of blue's column to cell 1 of blue's column.",
        ),
        (
            Placed("yellow", 0, 5, 63, "x"),
            RAIDING,
            "The rule 'x' puts yellow's token 0 on cell 1 of red's column.",
        ),
        (Placed("red", 0, 5, HOME, "x"), RAIDING, "The rule 'x' puts red's token 0 home."),
        (
            ludo.Moved("red", 0, 42, [43]),
            board(variants.GERMAN),
            "red moves token 0 from 42 to 43.",
        ),
    ],
)
def test_with_a_state_a_position_has_its_name_on_that_board(event, state, sentence):
    assert tell(event, state=state) == tell([event], state=state) == sentence


@pytest.mark.parametrize(
    ("event", "state", "told"),
    [
        (Placed("red", 0, 5, HOME, "x"), board(), "The rule 'x' puts red's token 0 home."),
        (
            Placed("red", 0, 5, HOME, "capturer_goes_home"),
            None,
            "red goes straight home with token 0.",
        ),
        (
            ludo.Moved("red", 0, 39, [40]),
            board(variants.GERMAN),
            "red moves token 0 from 39 to 40 and brings token 0 home.",
        ),
    ],
)
def test_reaching_home_is_said_exactly_once(event, state, told):
    assert tell([event, ludo.ReachedHome("red", 0)], state=state) == told


def test_a_change_of_turn_is_told_if_there_is_nothing_else():
    assert tell([ludo.TurnChanged("red")]) == "It is red's turn."


def test_a_catalogue_may_tell_one_winner_from_two():
    catalogue = {"sentence.winner": "{winners} wins.", "sentence.winners": "{winners} win."}
    told = [tell(ludo.GameOver(won, []), catalogue=catalogue) for won in (["red"], ["red", "blue"])]
    assert told == ["red wins.", "red and blue win."]


def test_a_forfeited_six_needs_no_further_cause():
    state = board(sixes=2)
    assert tell(ludo.legal_moves(state, 6)[0], state=state) == (
        "red loses the turn for a third 6 in a row."
    )


def test_a_third_lucky_roll_of_two_dice_is_not_told_as_one_six():
    state = board(variants.JAMAICAN, sixes=2)
    assert tell(ludo.legal_moves(state, (6, 1))[0], state=state) == (
        "red loses the turn for a third roll of sixes in a row."
    )


def test_the_cause_of_a_pass_is_sought_with_both_dice():
    state = board(attrs.evolve(variants.GERMAN, dice=2), red=[41, 42])
    assert tell(ludo.legal_moves(state, (5, 3))[0], state=state) == (
        "red cannot move (the roll is too high to get home)."
    )
    state = board(attrs.evolve(variants.GERMAN, dice=2), red=[41, 43])
    assert tell(ludo.legal_moves(state, (5, 2))[0], state=state) == (
        "red cannot move (a token of the same colour is in the way)."
    )


def test_a_refusal_by_a_filter_is_told_with_the_catalogues_description():
    error = refused(board(variants.GERMAN, red=[1]), 6, 0)
    assert tell(error, catalogue={"house.must_enter": "Come out."}).endswith(": Come out.")


def test_a_catalogue_may_name_the_throw_off_the_board():
    catalogue = {"refusal.off_board": "{roll}", "off_board": "dehors"}
    assert tell(refused(board(), OFF_BOARD, 0), catalogue=catalogue) == "dehors"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"catalogue": "fr"}, "a catalogue maps keys to templates, not 'fr'"),
        ({"names": {"red": 3}}, "names must map colours to text, not {'red': 3}"),
        (
            {"catalogue": {"color.red": "{x}"}},
            "the template for 'color.red' cannot be filled in from []: '{x}'",
        ),
    ],
)
def test_a_wrong_argument_is_quoted(arguments, message):
    assert complaint(ludo.LudoError, tell, ludo.Finished("red"), **arguments) == message
