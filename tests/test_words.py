import json
import pickle
import re
from functools import partial
from pathlib import Path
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
from .view.helpers import moments

NAMES = {"red": "Ama", "yellow": "{Kofi}"}
FRENCH_OF_0_2 = json.loads((Path(__file__).parent / "data" / "french-0.2.json").read_bytes())
# Each event as it is told to others, to red, and to a reader who types numbers.
EVENTS = {
    ludo.Moved("red", 1, YARD, [0]): (
        "Ama brings a token out.",
        "You bring a token out.",
        "Ama brings token 1 out.",
    ),
    ludo.Moved("red", 1, 3, [4, 5]): (
        "Ama moves a token 2 squares.",
        "You move a token 2 squares.",
        "Ama moves token 1 from 3 to 5.",
    ),
    ludo.Captured("yellow", 2, 9, "red"): (
        "Ama captures {Kofi}'s token.",
        "You capture {Kofi}'s token.",
        "Ama captures {Kofi}'s token 2.",
    ),
    Placed("red", 0, 4, 11, "jump"): (
        "Ama jumps to the next star.",
        "You jump to the next star.",
        "Ama jumps with token 0 to 11.",
    ),
    Placed("red", 0, 8, YARD, "repel"): (
        "Ama loses a token to a protected opponent.",
        "You lose a token to a protected opponent.",
        "Ama loses token 0 to a protected opponent.",
    ),
    Placed("red", 0, 8, HOME, "capturer_goes_home"): (
        "Ama goes straight home.",
        "You go straight home.",
        "Ama goes straight home with token 0.",
    ),
    Placed("red", 0, 8, YARD, "x"): (
        "A house rule puts Ama's token in its yard.",
        "A house rule puts your token in its yard.",
        "The rule 'x' puts Ama's token 0 in its yard.",
    ),
    Placed("red", 0, 8, 2, "x"): (
        "A house rule puts Ama's token 6 squares further back.",
        "A house rule puts your token 6 squares further back.",
        "The rule 'x' puts Ama's token 0 on 2.",
    ),
    ludo.ReachedHome("red", 3): (
        "Ama brings a token home.",
        "You bring a token home.",
        "Ama brings token 3 home.",
    ),
    ludo.Withdrawn("red", 0, 5): (
        "That sends Ama's token back to the yard.",
        "That sends your token back to the yard.",
        "Ama's token 0 goes back to its yard.",
    ),
    ludo.Passed("red", "no_move"): ("Ama cannot move.", "You cannot move."),
    ludo.Passed("red", "third_six"): (
        "Ama loses the turn for a third 6 in a row.",
        "You lose the turn for a third 6 in a row.",
    ),
    ludo.Passed("red", "off_board"): (
        "Ama moves nothing after a throw off the board.",
        "You move nothing after a throw off the board.",
    ),
    ludo.Passed("red", "skipped"): ("Ama misses the turn.", "You miss the turn."),
    ludo.ExtraRoll("red", ["six", "home"]): ("Ama rolls again.", "You roll again."),
    ludo.ExtraRoll("red", ["another_try"]): ("Ama tries again.", "You try again."),
    ludo.TurnChanged("red"): ("It is Ama's turn.", "It is your turn."),
    ludo.Passed("red", "banked"): ("Ama keeps the 6 for later.", "You keep the 6 for later."),
    ludo.BonusEarned("red", 20, "capture"): ("Ama earns a bonus of 20.", "You earn a bonus of 20."),
    ludo.ScoreChanged("red", 57): ("Score: Ama has 57.", "Score: you have 57."),
    Placed("red", 0, YARD, 0, "capture_to_start"): (
        "That puts Ama's token back on the start.",
        "That puts your token back on the start.",
    ),
    ludo.Finished("red"): ("Ama finishes.", "You finish."),
    ludo.Resigned("red"): ("Ama resigns.", "You resign."),
    ludo.GameOver(["red"], []): ("Ama won.", "You won."),
    ludo.GameOver(["red", "yellow"], []): ("Ama and {Kofi} won.", "You and {Kofi} won."),
}


def test_every_kind_of_event_is_a_sentence_with_the_players_names():
    assert {type(event) for event in EVENTS} == set(get_args(ludo.Event))
    for event, (plain, to_you, *numbered) in EVENTS.items():
        assert tell(event, names=NAMES) == tell(event, names=NAMES, you="blue") == plain
        assert tell(event, names=NAMES, you="red") == to_you
        assert [tell(event, names=NAMES, numbered=True)] == (numbered or [plain])


def test_every_kind_of_entry_is_told():
    match = Match.start(board(variants.JAMAICAN, red=[1], green=[], yellow=[on(4, "yellow")]))
    match = match.roll("red", (2, 3), version=0).move("red", 0, version=1)
    match = match.roll("green", OFF_BOARD, version=2).skip("yellow", version=4).resign("red")
    assert [tell(entry) for entry in match.end(version=6).since(0)] == [
        "red rolls a 3 and a 2.",
        "red moves a token 3 squares, captures yellow's token and moves the same token 2 squares.",
        "green throws off the board.",
        "green moves nothing after a throw off the board.",
        "yellow misses the turn.",
        "red resigns. That sends red's token back to the yard.",
        "The host ends the game. green won.",
    ]
    assert [tell(Entry(1, entry.action, ())) for entry in match.since(0)][1::2] == [
        "red moves a token 5 squares.",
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
        (board(variants.SPANISH), 3, "it takes a 5 to leave the yard"),
        (
            board(variants.SPANISH, red=[5, 71, 71, 71], green=[58], yellow=[41]),
            2,
            "the square already holds two tokens",
        ),
        (board(variants.GERMAN, red=[40, 43]), 3, "a token of the same colour is in the way"),
        (board(Ruleset(filters=[NOTHING])), 6, "a house rule forbids it"),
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
def test_a_reader_who_types_is_told_each_number(state, roll, sentence):
    move = ludo.legal_moves(state, roll)[-1]
    assert tell(move, state=state, with_roll=True, numbered=True) == sentence


@pytest.mark.parametrize(
    ("state", "roll", "deeds"),
    [
        (board(red=[5]), 1, "move a token 1 square"),
        (board(red=[53]), 3, "move a token 3 squares, bring it home and roll again"),
        (board(variants.NIGERIAN, red=[8]), (4, 3), "move a token 7 squares"),
        (board(variants.NIGERIAN), (6, 3), "bring a token out and move it 3 squares"),
        (
            board(variants.NIGERIAN, red=[52, 51]),
            (4, 3),
            "move a token 3 squares, move another token 4 squares and bring it home",
        ),
        (
            board(red=[2], green=[on(4, "green")] * 2),
            2,
            "move a token 2 squares, capture 2 of green's tokens and roll again",
        ),
        (board(variants.DANISH, red=[54]), 4, "move a token 4 squares and bounce back from home"),
        (board(variants.DANISH, red=[2]), 2, "move a token 2 squares and jump to the next star"),
        (
            board(variants.DANISH, red=[48]),
            2,
            "move a token 2 squares and jump home from the last star",
        ),
        (
            board(variants.DANISH, red=[6], green=[on(8, "green")]),
            2,
            "move a token 2 squares and lose it to a protected opponent",
        ),
        (
            board(variants.GHANAIAN, red=[10], green=[on(7, "green")]),
            3,
            "kick 3 squares backwards with a token and capture green's token",
        ),
        (
            board(variants.GHANAIAN, red=[0], green=[on(47, "green")]),
            1,
            "move a token 1 square, kick across a column and capture green's token",
        ),
        (
            board(variants.GHANAIAN, red=[11], green=[52]),
            2,
            "move a token 2 squares, kick into a column and capture green's token",
        ),
    ],
)
def test_a_move_is_told_by_how_far_it_goes_and_what_comes_of_it(state, roll, deeds):
    assert tell(ludo.legal_moves(state, roll)[-1], state=state, you="red") == f"You {deeds}."


TWO_COLORS = board(variants.TWO_COLORS, red=[3], green=[], yellow=[YARD, 3], blue=[])


@pytest.mark.parametrize(
    ("state", "roll", "sentence"),
    [
        (board(variants.BANKED), 6, "You keep the 6 for later and roll again."),
        (board(variants.BANKED, sixes=2), 6, "You lose all three 6s and the turn."),
        (board(variants.BANKED, red=[1, 56, 56, 56], sixes=2), 3, "You move a token 15 squares."),
        (
            board(variants.SPANISH, red=[1, 71, 71, 71]),
            6,
            "You move a token 7 squares and roll again.",
        ),
        (
            board(variants.SPANISH, red=[10], yellow=[47]),
            3,
            "You move a token 3 squares, capture yellow's token, "
            "earn a bonus of 20 and move the same token 20 squares.",
        ),
        (
            board(variants.SPANISH, red=[70]),
            1,
            "You move a token 1 square, bring it home "
            "and earn a bonus of 10 that cannot be played.",
        ),
        (
            board(variants.SPANISH, red=[9], sixes=2, last_moved=("red", 0)),
            6,
            "You lose the turn for a third 6 in a row "
            "and send the token that moved last back to the yard.",
        ),
        (
            board(variants.POINTS, red=[2, 56, 56, 56], yellow=[30, 1, 0, 0]),
            2,
            "You move a token 2 squares, capture yellow's token and roll again. "
            "Score: you have 340 and yellow has 1.",
        ),
        (TWO_COLORS, (5, 2), "You move a red token 7 squares."),
    ],
)
def test_a_longer_play_is_told_as_one_sentence(state, roll, sentence):
    assert tell(ludo.legal_moves(state, roll)[0], state=state, you="red") == sentence


def test_a_pass_names_the_reader_whose_tokens_are_in_the_way():
    state = board(ludo.LUDU, red=[2], yellow=[on(4, "yellow")] * 2)
    told = tell(ludo.Pass(player="red", roll=3), state=state, you="yellow")
    assert told == "red cannot move (blocked by your tokens)."


def test_the_thrower_moves_a_partners_token():
    move = ludo.find_move(
        TWO_COLORS, (5, 2), 1, color="yellow", then=[{"token": 0, "color": "red"}]
    )
    assert tell(move, state=TWO_COLORS, with_roll=True) == (
        "red rolls a 5 and a 2, moves a yellow token 5 squares and moves a red token 2 squares."
    )
    assert tell(move, numbered=True) == (
        "red moves token 1 of yellow from 3 to 8 and moves token 0 from 3 to 5."
    )
    assert tell(ludo.Finished("yellow"), state=TWO_COLORS) == "All the yellow tokens are home."


def test_one_person_with_two_colours_wins_alone():
    over = ludo.events_for(TWO_COLORS, ludo.Resign(player="green"))[-1]
    assert tell(over, names={"red": "Ada", "yellow": "Ada"}) == "Ada won."
    assert tell(over, you=["red", "yellow"]) == "You won."


@pytest.mark.parametrize("players", [["red", "yellow"], ["red", "green", "yellow", "blue"]])
def test_a_tie_is_told_as_a_tie(players):
    rows = {color: [9 if color in ("red", "yellow") else 1, 0, 0, 0] for color in players}
    state = board(variants.POINTS, **rows)
    (entry,) = Match.start(state).end(version=0).since(0)
    assert (
        tell(entry, state=state) == "The host ends the game. red and yellow tied for first place."
    )
    assert tell(entry.events, state=state, you="yellow") == "You tied with red for first place."


def test_what_a_host_does_is_told():
    state = board(red=[4, 9])
    match = Match.start(state).roll("red", 3, given=True, version=0).amend(state, version=1)
    match = match.amend(board(red=[YARD, 12], turn="yellow"), version=2)
    assert [tell(entry, state=state, you="red") for entry in match.since(0)] == [
        "You roll a 3. The host chose this roll.",
        "The host calls for a new roll.",
        "The host changes the game. The host puts your token in its yard. "
        "The host puts your token 3 squares further on. It is yellow's turn.",
    ]


def test_only_an_amendment_that_changes_nothing_is_told_as_a_new_roll():
    kept = board(variants.BANKED, red=[4], sixes=1)
    emptied = Match.start(kept).amend(attrs.evolve(kept, sixes=0), version=0)
    assert tell(emptied.since(0)[0], state=kept) == "The host changes the game."
    reopened = Match.start(kept).end(version=0).amend(kept, version=1)
    assert tell(reopened.since(1)[0]) == "The host changes the game. It is red's turn."


def test_a_token_that_is_put_down_from_the_yard_is_counted_from_the_start():
    assert tell(Placed("red", 0, YARD, 3, "amendment"), you="red") == (
        "The host puts your token 3 past the start."
    )


def test_the_english_catalogue_can_be_pickled_but_not_changed():
    assert pickle.loads(pickle.dumps(ENGLISH)) == ENGLISH
    with pytest.raises(TypeError):
        ENGLISH["deed.roll"] = ""


def test_a_player_whom_the_host_brings_back_is_told_so():
    state = ludo.new_game(3)
    left = Match.start(state).resign("green")
    (entry,) = left.amend(state, version=1).since(1)
    assert tell(entry, state=left.state, you="green") == (
        "The host changes the game. You return to the game."
    )


def test_no_refusal_for_a_player_names_a_token_or_a_position_by_its_number():
    numbers = re.compile(r"\{(token|tokens|other_token|source|targets|version)\}")
    for key in ENGLISH:
        if re.fullmatch(r"refusal\.\w+", key):
            assert not numbers.search(ENGLISH.get(f"{key}.plain", ENGLISH[key])), key


def refused(*args):
    with pytest.raises(ludo.IllegalMoveError) as caught:
        ludo.find_move(*args)
    return caught.value


def test_a_refusal_is_told_again_with_names_or_in_another_language():
    error = refused(board(ludo.LUDU, red=[2], yellow=[on(4, "yellow")] * 2), 3, 0)
    numbered = partial(tell, error, numbered=True)
    assert numbered() == str(error)
    assert numbered(names=NAMES) == "Ama's token 0 cannot move 3: it is blocked by {Kofi}"
    assert numbered(you="red") == "your token 0 cannot move 3: it is blocked by yellow"
    assert tell(error, you="red") == "that token cannot move 3: it is blocked by yellow"
    assert tell(error, catalogue=FRENCH) == (
        "ce pion ne peut pas avancer de 3 : il est bloqué par jaune"
    )
    assert tell(error, catalogue=FRENCH_OF_0_2) == (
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
        "'list.or' must be text, and its template text or a function",
        "'deed.roll' lacks {roll}",
        "'deed.roll' has the unknown {role}",
        "'deed.enter' has a brace that is not closed",
        "'deed.rol' is not a key (did you mean 'deed.roll'?)",
    ]


@pytest.mark.parametrize("template", ["rolls {roll:d}", "rolls {roll!z}", "rolls {roll:{width}}"])
def test_a_template_that_tell_could_not_fill_in_is_a_fault(template):
    catalogue, move = ENGLISH | {"deed.roll": template}, ludo.Pass(player="red", roll=1)
    (fault,) = catalogue_faults(catalogue)
    assert fault.startswith("'deed.roll' cannot be filled in")
    assert complaint(ludo.LudoError, tell, move, catalogue=catalogue, with_roll=True)


def test_a_translator_can_save_the_english_catalogue_as_json():
    assert json.loads(json.dumps(ENGLISH)) == ENGLISH


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"color": "pink"}, "'pink' is not a colour"),
        ({"roll": 10**12}, "a step's roll must be a whole number from 1 to 20"),
        ({"roll": "4"}, "a step's roll must be a whole number from 1 to 20"),
    ],
)
def test_a_forged_move_is_refused_without_a_state_too(change, message):
    move = attrs.evolve(ludo.find_move(board(), 6, 0), **change)
    assert complaint(ludo.LudoError, tell, move).startswith(message)


def test_what_a_catalogue_lacks_is_english_and_a_broken_template_is_named():
    event = ludo.Finished("red")
    assert tell(event, catalogue={"color.red": "rot"}) == "rot finishes."
    assert "'deed.finish'" in complaint(
        ludo.LudoError, tell, event, catalogue={"deed.finish": "{x}"}
    )


def polish_squares(count):
    is_few = count % 10 in (2, 3, 4) and count % 100 not in (12, 13, 14)
    return f"{count} {'pola' if is_few else 'pól'}"


def test_a_function_chooses_a_plural_or_a_case():
    polish = {
        "rule.board": lambda arms, squares, cells: polish_squares(squares),
        "distance.many": polish_squares,
        "tokens.one": lambda player: "pionek " + {"Ama": "Amy"}[player],
    }
    assert polish_squares(52) == "52 pola"
    assert variants.FIVE.describe(catalogue=polish)[0] == "65 pól"
    events = [ludo.Moved("blue", 0, 1, [2, 3]), ludo.Captured("red", 0, 5, "blue")]
    told = tell(events, names=NAMES, catalogue=polish)
    assert told == "blue moves a token 2 pola and captures pionek Amy."
    assert catalogue_faults({**ENGLISH, **polish}) == []


def test_a_function_that_does_not_fit_its_key_is_named():
    event, wrong = ludo.TurnChanged("red"), {"sentence.turn": lambda who: who}
    assert catalogue_faults({**ENGLISH, **wrong}) == ["'sentence.turn' must take player by keyword"]
    assert "'sentence.turn' failed" in complaint(ludo.LudoError, tell, event, catalogue=wrong)
    silent = {"sentence.turn": lambda player: None}
    assert "must return text" in complaint(ludo.LudoError, tell, event, catalogue=silent)


def test_a_catalogue_written_for_0_2_speaks_as_it_did():
    state = board(red=[53])
    options = {"state": state, "you": "red", "with_roll": True}
    for catalogue in FRENCH_OF_0_2, {**ENGLISH, **FRENCH_OF_0_2}:
        assert tell(ludo.find_move(state, 3, 0), catalogue=catalogue, **options) == (
            "rouge fait un 3, déplace le pion 0 de 53 à l'arrivée et rejoue."
        )
    assert tell(ludo.find_move(state, 3, 0), catalogue=FRENCH, **options) == (
        "Vous faites un 3, avancez un pion de 3 cases, amenez ce pion à l'arrivée et rejouez."
    )


@pytest.mark.parametrize("name", list(variants.ALL)[:10])
def test_a_catalogue_of_0_2_leaves_no_english_in_its_games(name):
    wordless = dict.fromkeys(FRENCH_OF_0_2, "§") | {"sentence.deeds": "§{deeds}"}
    wordless |= {key: "{first}§{last}" for key in wordless if key.startswith("list.")}
    wordless["sentence.more"] = "{first}§{last}"
    said = list(variants.ALL[name].describe(catalogue=wordless))
    for state, moves in moments(variants.ALL[name], every=7):
        said += [tell(move, state=state, you=state.turn, catalogue=wordless) for move in moves]
    assert set("".join(said)) == {"§"}


@pytest.mark.parametrize("key", ["sentence.deeds", "deed.finish"])
def test_subject_and_verb_agree_when_only_one_of_them_can_be_said_to_you(key):
    catalogue = {key: ENGLISH[key] + "!"}
    assert tell(ludo.Finished("red"), you="red", catalogue=catalogue).startswith("red finishes")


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
        {"with_roll": "no"},
        {"numbered": None},
        {"you": "pink"},
        {"you": 3},
    ],
)
def test_wrong_arguments_are_refused(arguments):
    assert complaint(ludo.LudoError, tell, **{"what": ludo.Finished("red")} | arguments)


BLANK = {
    key: " ".join(["-", *re.findall(r"\{\w+\}", template)]) for key, template in ENGLISH.items()
}


@pytest.mark.slow
@settings(max_examples=30)
@given(testing.states(testing.rulesets()), st.data())
def test_no_word_comes_from_outside_the_catalogue(state, data):
    roll = data.draw(testing.rolls(dice=state.rules.dice))
    moves = ludo.legal_moves(state, roll)
    texts = [
        *state.rules.describe(catalogue=BLANK),
        *(tell(move, state=state, catalogue=BLANK, with_roll=True) for move in moves),
        tell(moves[-1], state=state, catalogue=BLANK, you=state.turn, numbered=True),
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
    assert tell(event, state=state, numbered=True) == sentence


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
    assert tell([event, ludo.ReachedHome("red", 0)], state=state, numbered=True) == told


def test_a_change_of_turn_is_told_if_there_is_nothing_else():
    assert tell([ludo.TurnChanged("red")]) == "It is red's turn."


def test_a_catalogue_may_tell_one_winner_from_two():
    catalogue = {"sentence.winner": "{winners} wins.", "sentence.winners": "{winners} win."}
    told = [
        tell(ludo.GameOver(won, []), catalogue=catalogue) for won in (["red"], ["red", "yellow"])
    ]
    assert told == ["red wins.", "red and yellow win."]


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
