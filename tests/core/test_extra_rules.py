"""Rules that a program adds, and the tools that they work with."""

import itertools
import pickle

import attrs
import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Color, Placed, Rule, Ruleset, TurnChanged
from ludo_rules.words import tell

from .table import board, complaint, events, follow, on, play, refusal, targets


def y(square):
    return on(square, "yellow")


def with_rule(*, moves=None, after=None, **options):
    return Ruleset(extra_rules=[Rule("mine", moves=moves, after=after)], **options)


def leap(state, die):
    """Token 0 may go twice as far."""
    here = state.tokens[state.turn][0]
    return [(0, range(here + 1, here + 2 * die + 1))]


def test_an_added_move_is_listed_after_the_tokens_own_and_need_not_capture():
    state = board(with_rule(moves=leap), red=[1, 9])
    moves = ludo.legal_moves(state, 2)
    assert [(m.token, m.target, m.rule) for m in moves] == [
        (0, 3, None),
        (0, 5, "mine"),
        (1, 11, None),
    ]
    assert events(state, 2, 0, target=5)[0] == ludo.Moved("red", 0, 1, (2, 3, 4, 5))
    assert refusal(ludo.apply, board(red=[1, 9]), moves[1])[0] == "mismatch"
    assert refusal(ludo.apply, attrs.evolve(state, sixes=0, tokens=board(red=[2]).tokens), moves[1])


def test_it_is_barred_merged_and_lands_like_a_kick():
    assert targets(board(with_rule(moves=leap, blocks=True), red=[1], yellow=[y(4)] * 2), 2) == [3]
    assert targets(board(with_rule(moves=leap, stacking=False), red=[1, 5]), 2) == [3]
    same = with_rule(moves=lambda state, die: [(0, [3]), (0, [7]), (0, [6, 7])])
    assert targets(board(same, red=[1]), 2) == [3, 7]
    jumpy = board(with_rule(moves=leap, jump_squares=[5, 9]), red=[1], yellow=[y(5)])
    assert play(jumpy, 2, 0, target=5).tokens == board(red=[5]).tokens


def test_with_two_dice_it_may_be_either_step():
    move = ludo.find_move(
        board(with_rule(moves=leap, dice=2), red=[1]), (2, 1), 0, target=5, then_target=7
    )
    assert [step.rule for step in move.steps] == ["mine", "mine"]


def test_rules_and_filters_get_plain_states_and_may_ask_about_an_added_move():
    seen = []

    def moves(state, die):
        seen.append(state.rules)
        return leap(state, die) if ludo.legal_moves(state, die) else []

    def after(before, move, after):
        seen.extend([before.rules, after.rules])
        assert [m.target for m in ludo.legal_moves(before, move.throw)] == [3]
        assert ludo.apply(before, move) == after
        assert refusal(ludo.apply, ludo.skip_turn(before), move)[0] == "not_your_turn"
        return attrs.evolve(after, notes={"taken": ludo.captures(before, move)})

    rules = with_rule(moves=moves, after=after, filters=[ludo.MUST_CAPTURE])
    then = play(board(rules, red=[1], yellow=[y(5)]), 2, 0)
    assert (then.rules, then.notes, set(seen)) == (
        rules,
        {"taken": (("yellow", 0),)},
        {ludo.ONLINE},
    )


def test_rules_apply_in_order_after_every_move_and_pass_but_no_skip():
    def noting(letter):
        def after(before, move, after):
            return attrs.evolve(after, notes={"log": after.notes.get("log", "") + letter})

        return Rule(letter, after=after)

    state = board(Ruleset(extra_rules=[noting("a"), Rule("idle"), noting("b")]))
    state = ludo.skip_turn(play(play(state, 6, 0), ludo.OFF_BOARD))
    assert state.notes == {"log": "abab"}
    assert ludo.successors(state, 1)[0][1].notes == {"log": "ababab"}


PLACES = {"play_for_places": True, "tokens_to_win": 1}


@pytest.mark.parametrize(
    ("edit", "roll", "told"),
    [
        (
            lambda b, a: ludo.place(a, "yellow", 0, YARD),
            1,
            [Placed("yellow", 0, 5, YARD, "mine"), TurnChanged("green")],
        ),
        (lambda b, a: b, 1, [Placed("red", 0, 51, 50, "mine"), ludo.ExtraRoll("red", ["rule"])]),
        (lambda b, a: attrs.evolve(a, turn="yellow"), 1, [TurnChanged("yellow")]),
        (
            lambda b, a: b,
            6,
            [
                ludo.ReachedHome("red", 0),
                Placed("red", 0, 56, 50, "mine"),
                ludo.ExtraRoll("red", ["six", "home"]),
            ],
        ),
        (
            lambda b, a: ludo.place(a, "yellow", 1, HOME),
            1,
            [
                Placed("yellow", 1, YARD, HOME, "mine"),
                ludo.ReachedHome("yellow", 1),
                ludo.Finished("yellow"),
                ludo.Withdrawn("yellow", 0, 5),
                TurnChanged("green"),
            ],
        ),
        (
            lambda b, a: ludo.resign(a, "yellow"),
            1,
            [ludo.Resigned("yellow"), ludo.Withdrawn("yellow", 0, 5), TurnChanged("green")],
        ),
        (
            lambda b, a: ludo.end_game(a, ["green", "red", "yellow"]),
            1,
            [TurnChanged("green"), ludo.GameOver(["green"], ["green", "red", "yellow"])],
        ),
    ],
)
def test_the_events_are_derived_from_what_a_rule_changes(edit, roll, told):
    rules = with_rule(after=lambda before, move, after: edit(before, after), **PLACES)
    state = board(rules, red=[50, 9], green=[], yellow=[5])
    after = play(state, roll, 0)
    assert events(state, roll, 0)[1:] == told
    assert follow(state, events(state, roll, 0)) == (after.tokens, after.turn, after.winners)


def test_the_count_of_sixes_does_not_pass_on_with_the_turn():
    rules = with_rule(after=lambda before, move, after: attrs.evolve(after, turn="yellow"))
    assert play(board(rules), 6, 0).sixes == 0


def fail(*args):
    raise KeyError("oops")


def fail_late(state, die):
    yield 0, [9]
    raise ZeroDivisionError


@pytest.mark.parametrize(
    ("moves", "fault"),
    [
        (fail, "raised KeyError: 'oops'"),
        (fail_late, "raised ZeroDivisionError"),
        (lambda s, d: None, "must return (token, path) pairs, not None"),
        (
            lambda s, d: itertools.repeat((0, [1])),
            "must return (token, path) pairs, not repeat((0, [1]))",
        ),
        (lambda s, d: (0, [1]), "returned 0, which is not a (token, path) pair"),
        (lambda s, d: [(4, [1])], "moved 4, which is not one of the tokens"),
        (lambda s, d: [(0, [])], "gave the path [], but a path is 1 to 256 positions"),
        (lambda s, d: [(0, 5)], "gave the path 5, but a path is 1 to 256 positions"),
        (lambda s, d: [(0, [2.0])], "gave a path on which 2.0 is not a position"),
        (lambda s, d: [(0, [60])], "gave a path on which 60 is not a position"),
        (lambda s, d: [(0, [YARD])], "gave a path through the yard: place() puts a token there"),
        (lambda s, d: [(0, [51])], "took red into its column before it has captured"),
    ],
)
def test_a_wrong_list_of_moves_is_reported_by_name(moves, fault):
    state = board(with_rule(moves=moves, capture_first=True))
    assert complaint(ludo.InvalidRulesetError, ludo.legal_moves, state, 3).startswith(
        f"rule 'mine' {fault}"
    )


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (fail, "raised KeyError: 'oops'"),
        (lambda a: None, "must return the next state, not None"),
        (lambda a: attrs.evolve(a, rules=Ruleset(blocks=True)), "changed the ruleset"),
        (lambda a: board(), "changed who is seated"),
        (lambda a: attrs.evolve(a, resigned=()), "changed who has left the game"),
        (
            lambda a: ludo.place(a, "yellow", 0, y(2)),
            "raised InvalidStateError: red and yellow share",
        ),
    ],
)
def test_a_wrong_next_state_is_reported_by_name(edit, fault):
    rules = with_rule(after=lambda before, move, after: edit(after))
    state = board(rules, red=[1], green=[], resigned=["green"])
    for function in play, events:
        assert complaint(ludo.InvalidRulesetError, function, state, 1, 0).startswith(
            f"rule 'mine' {fault}"
        )


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Rule(""), "a rule's name must be printable text, not ''"),
        (lambda: Rule("jump"), "the name 'jump' is reserved for the built-in rule"),
        (lambda: Rule("x", after=3), "rule 'x' needs a function, not 3"),
        (lambda: Ruleset(extra_rules=[leap]), "extra_rules holds <function leap"),
        (
            lambda: Ruleset(extra_rules=[Rule("x")] * 2),
            "extra_rules holds more than one rule named 'x'",
        ),
        (lambda: Ruleset(extra_rules={Rule("x")}), "extra_rules apply in order"),
    ],
)
def test_a_malformed_rule_is_refused(build, message):
    assert complaint(ludo.InvalidRulesetError, build).startswith(message)


def test_notes_are_frozen_count_in_equality_and_travel_with_the_state():
    row = [1, [Color.RED, None]]
    state = board(with_rule(moves=leap), notes={"b": row, "a": np.int8(1)})
    row.clear()
    assert repr(state.notes) == "{'a': 1, 'b': (1, ('red', None))}"
    assert type(state.notes["b"][1][0]) is str
    twin = pickle.loads(pickle.dumps(state))
    assert (twin, hash(twin)) == (state, hash(state))
    assert state != attrs.evolve(state, notes=state.notes | {"a": True})
    assert ludo.skip_turn(state).canonical().notes == state.notes
    assert attrs.evolve(state, notes={}) == board(state.rules)
    with pytest.raises(TypeError):
        state.notes["a"] = 2


@pytest.mark.parametrize(
    ("notes", "message"),
    [
        ([], "notes must map text to values, not []"),
        ({1: 1}, "a note's key must be text, not 1"),
        ({"a": 0.5}, "note 'a' holds 0.5, but a note is"),
        ({"a": ({},)}, "note 'a' holds {}, but a note is"),
        ({"a": 2**53}, "note 'a' holds 9007199254740992, but a note is"),
        ({"a": [[[[[]]]]]}, "note 'a' has tuples nested more than 4 deep"),
        ({"a": "x" * 2993}, "notes are too long: the limit is 3,000 characters as JSON"),
        ({"a": [[[[0] * 999] * 999] * 999] * 999}, "notes are too long"),
    ],
)
def test_notes_that_could_not_be_saved_are_refused(notes, message):
    assert complaint(ludo.InvalidStateError, board, notes=notes).startswith(message)
    assert board(notes={"a": "x" * 2992}).notes


def test_place_captures_nothing_does_not_jump_and_keeps_the_turn():
    state = board(Ruleset(jump_squares=[8, 9]), yellow=[y(8)], sixes=1)
    assert ludo.place(state, "red", 0, 8) == board(state.rules, red=[8], yellow=[y(8)], sixes=1)
    assert ludo.place(state, "red", 0, YARD) is state


def test_place_ends_the_tries_and_settles_a_finish():
    assert ludo.place(board(Ruleset(three_tries=True), tries=1), "red", 0, 3).tries == 0
    assert ludo.place(board(Ruleset(three_tries=True), tries=1), "yellow", 0, 3).tries == 1
    assert ludo.place(board(yellow=[1, HOME, HOME, HOME]), "yellow", 0, HOME).winner == "yellow"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("blue", 0, 1), "blue is not seated: choose red, green or yellow"),
        (("red", 4, 1), "red has no token 4: choose 0, 1, 2 or 3"),
        (("red", 0, 57), "57 is not a position: they run from -1 (yard) to 56 (home)"),
        (("red", 0, 5), "red and yellow share square 5, which is not safe"),
        (("green", 0, HOME), "green has left the game, so its tokens stay where they are"),
    ],
)
def test_place_refuses_an_impossible_result(arguments, message):
    state = board(green=[], yellow=[y(5)], resigned=["green"])
    assert complaint(ludo.InvalidStateError, ludo.place, state, *arguments) == message


def test_end_game_leaves_the_board_and_takes_any_ranking():
    state = board(red=[3], green=[], yellow=[9], sixes=1)
    ended = ludo.end_game(state)
    assert (ended.tokens, ended.winner, ended.sixes) == (state.tokens, "yellow", 0)
    assert ended.ranking == ended.final_ranking == ("yellow", "red", "green")
    assert ludo.end_game(state, iter(["green", "red", "yellow"])).winners == ("green",)
    assert ludo.legal_moves(ended, 6) == ()
    assert (
        refusal(ludo.end_game, ended)[0]
        == refusal(ludo.place, ended, "red", 0, 1)[0]
        == "game_over"
    )


def test_under_teams_the_first_players_partner_wins_too():
    state = board(Ruleset(teams=True), red=[3], green=[9], blue=[])
    assert ludo.end_game(state).ranking == ("green", "blue", "red", "yellow")
    assert complaint(ludo.InvalidStateError, attrs.evolve, state, final_ranking=state.ranking) == (
        "the final ranking must begin with both partners of a team"
    )


@pytest.mark.parametrize(
    "ranking", [["red"], ["red", "red"], ["red", "blue"], [], "red", {"red", "yellow"}]
)
def test_a_ranking_names_each_player_once_in_order(ranking):
    assert complaint(ludo.InvalidStateError, ludo.end_game, board(), ranking)


def test_a_game_does_not_end_twice():
    ranked = {"resigned": ["red"], "final_ranking": ["red", "yellow"]}
    assert complaint(ludo.InvalidStateError, board, **ranked) == (
        "a game that ended by its rules takes no final ranking"
    )


def test_a_rule_that_raises_without_a_message_is_reported_with_the_error_alone():
    state = board(with_rule(moves=lambda state, die: next(iter([]))))
    assert complaint(ludo.InvalidRulesetError, ludo.legal_moves, state, 1) == (
        "rule 'mine' raised StopIteration"
    )


def test_a_wrong_next_state_is_quoted():
    state = board(with_rule(after=lambda before, move, after: "on"))
    assert complaint(ludo.InvalidRulesetError, play, state, 1) == (
        "rule 'mine' must return the next state, not 'on'"
    )


def test_the_events_are_those_of_the_move_that_the_rule_is_given():
    def by_roll(before, move, after):
        return ludo.place(after, "yellow", 0, move.roll)

    assert events(board(with_rule(after=by_roll)), 3)[1] == Placed("yellow", 0, YARD, 3, "mine")


def test_a_rule_that_keeps_the_turn_after_a_pass_is_the_reason_for_the_extra_roll():
    state = board(with_rule(after=lambda before, move, after: attrs.evolve(after, turn="red")))
    assert events(state, 3)[-1] == ludo.ExtraRoll("red", ["rule"])


def test_the_tries_do_not_pass_on_with_the_turn():
    def no_second_try(before, move, after):
        return attrs.evolve(after, turn="yellow")

    assert play(board(with_rule(after=no_second_try, three_tries=True)), 3).tries == 0


def test_a_rule_may_leave_the_next_state_as_it_is():
    state = board(with_rule(after=lambda before, move, after: after), red=[1])
    assert events(state, 3, 0) == [ludo.Moved("red", 0, 1, (2, 3, 4)), TurnChanged("yellow")]


def test_a_rule_is_shown_by_its_name():
    assert repr(Rule("leap", moves=leap)) == "Rule('leap')"


def test_end_game_ends_the_tries_and_quotes_what_is_no_ranking():
    assert ludo.end_game(board(Ruleset(three_tries=True), tries=1)).tries == 0
    assert complaint(ludo.InvalidStateError, ludo.end_game, board(), "red") == (
        "a ranking lists the players, best first, not 'red'"
    )
    assert complaint(ludo.InvalidStateError, ludo.end_game, board(), ["red"]) == (
        "the final ranking must name each of red and yellow once"
    )


NO_ENTRY = ludo.MoveFilter("no_entry", lambda state, moves: [m for m in moves if m.source != YARD])


@pytest.mark.parametrize("ask", [ludo.captures, ludo.apply, ludo.events_for])
@pytest.mark.parametrize("copy", [lambda value: value, attrs.evolve])
def test_a_rule_may_ask_about_a_pass_that_a_filter_forced(ask, copy):
    answers = []

    def after(before, move, after):
        answers.append(ask(copy(before), copy(move)))
        return after

    assert play(board(with_rule(after=after, filters=[NO_ENTRY])), 6).turn == "yellow"
    passed = (ludo.Passed("red", "no_move"), TurnChanged("yellow"))
    due = {ludo.captures: (), ludo.apply: board(turn="yellow"), ludo.events_for: passed}
    assert answers == [due[ask]]
    assert refusal(ask, board(), ludo.Pass(player="red", roll=6))[0] == "must_move"


def test_a_filter_may_ask_about_a_copy_of_an_added_move_and_return_it():
    def keep(state, moves):
        return [copy for copy in map(attrs.evolve, moves) if ludo.captures(state, copy)]

    rules = with_rule(moves=leap, filters=[ludo.MoveFilter("hunt", keep)])
    assert targets(board(rules, red=[1], yellow=[y(5)]), 2) == [5]


def test_after_interruption_hears_of_skips_and_resignations_and_of_nothing_else():
    def fine(before, action, after):
        noted = attrs.evolve(after, notes={"log": (*after.notes.get("log", ()), repr(action))})
        return ludo.place(noted, "yellow", 0, YARD)

    rules = Ruleset(extra_rules=[Rule("fine", after_interruption=fine)])
    state = board(rules, green=[2], yellow=[5])
    skip, resignation = ludo.Skip(player="red"), ludo.Resign(player="green")
    assert play(state, 1).notes == {}
    assert ludo.resign(ludo.skip_turn(state), "green").notes["log"] == (
        repr(skip),
        repr(resignation),
    )
    fined = Placed("yellow", 0, 5, YARD, "fine")
    assert ludo.events_for(state, skip) == (
        ludo.Passed("red", "skipped"),
        fined,
        TurnChanged("green"),
    )
    assert ludo.events_for(state, resignation) == (
        ludo.Resigned("green"),
        fined,
        ludo.Withdrawn("green", 0, 2),
    )


def test_a_rule_cannot_take_back_a_resignation():
    rules = Ruleset(extra_rules=[Rule("stay", after_interruption=lambda before, _, after: before)])
    assert complaint(ludo.InvalidRulesetError, ludo.resign, board(rules), "red") == (
        "rule 'stay' changed who has left the game"
    )


def test_a_turn_counts_when_a_rule_passes_it_and_not_when_a_rule_keeps_it():
    def hand_to(color):
        return with_rule(after=lambda _, move, after: attrs.evolve(after, turn=color), turn_limit=2)

    assert play(board(hand_to("yellow")), 6, 0).turns == {"red": 1, "yellow": 0}
    assert play(board(hand_to("red")), 3).turns == {"red": 0, "yellow": 0}
    ended = play(board(hand_to("yellow"), turns={"red": 1, "yellow": 2}), 6, 0)
    assert (ended.is_over, ended.turn) == (True, "red")


def test_a_rule_adds_moves_for_each_colour_that_the_player_may_move():
    rules = with_rule(moves=leap, teams=True, partner_tokens="always")
    moves = ludo.legal_moves(board(rules, red=[1], yellow=[20], green=[], blue=[]), 2)
    assert [(m.player, m.color, m.target) for m in moves] == [
        ("red", "red", 3),
        ("red", "red", 5),
        ("red", "yellow", 22),
        ("red", "yellow", 24),
    ]


@pytest.mark.parametrize(
    ("options", "red", "yellow"),
    [
        ({}, 5, YARD),
        ({"safe_squares": [5]}, 5, y(5)),
        ({"safe_squares": [5], "repel": True}, YARD, y(5)),
        ({"capturer_goes_home": True}, HOME, YARD),
        ({"capture_to_start": True}, 5, 0),
        ({"jump_squares": [5, 9]}, 5, YARD),
    ],
)
def test_a_token_that_is_placed_to_capture_lands_as_a_move_would(options, red, yellow):
    def drop(before, move, after):
        return ludo.place(after, "red", 0, 5, capture=True)

    state = board(with_rule(after=drop, **options), red=[1], yellow=[y(5)])
    after, told = play(state, 1, 0), events(state, 1, 0)
    assert (after.tokens["red"][0], after.tokens["yellow"][0]) == (red, yellow)
    assert follow(state, told) == (after.tokens, "yellow", ())
    assert (ludo.Captured("yellow", 0, y(5), by="red") in told) == (yellow != y(5))


def test_a_capture_that_a_rule_only_tries_is_not_told():
    def waver(before, move, after):
        after = ludo.place(after, "red", 1, 20)
        ludo.place(after, "red", 0, 5, capture=True)
        return ludo.place(ludo.place(after, "red", 0, 7, capture=True), "red", 2, 30)

    state = board(with_rule(after=waver), red=[1], yellow=[y(5), y(7)])
    assert events(state, 1, 0)[1:-1] == [
        Placed("red", 1, YARD, 20, "mine"),
        Placed("red", 0, 2, 7, "mine"),
        ludo.Captured("yellow", 1, y(7), by="red"),
        Placed("red", 2, YARD, 30, "mine"),
    ]


def test_a_token_cannot_be_placed_to_capture_where_no_move_could_end():
    state = board(ludo.LUDU, yellow=[y(5)] * 2)
    assert complaint(ludo.InvalidStateError, ludo.place, state, "red", 0, 5, capture=True) == (
        "red's token 0 cannot land on 5: blocked"
    )
    assert complaint(ludo.InvalidStateError, ludo.place, state, "red", 0, 4, capture="no") == (
        "capture must be True or False, not 'no'"
    )


def test_rules_have_their_say_before_the_last_turn_ends_the_game():
    def push(before, action, after):
        return ludo.place(after, "yellow", 0, 9)

    rules = Ruleset(turn_limit=1, extra_rules=[Rule("push", after=push, after_interruption=push)])
    last = board(rules, red=[5], yellow=[0], turn="yellow", turns={"red": 1})
    for ended in play(last, 3, 0), ludo.skip_turn(last):
        assert (ended.winners, ended.turn) == (("yellow",), "yellow")
    assert events(last, 3, 0)[-1] == ludo.GameOver(["yellow"], ["yellow", "red"])


@pytest.mark.parametrize(("roll", "token", "yellow"), [(3, None, 1), (6, 0, 0)])
def test_a_rule_that_skips_a_turn_counts_each_turn_once(roll, token, yellow):
    rules = with_rule(after=lambda before, move, after: ludo.skip_turn(after), turn_limit=5)
    assert play(board(rules), roll, token).turns == {"red": 1, "yellow": yellow}


@pytest.mark.parametrize(
    ("change", "last_moved"),
    [
        ({"notes": {"seen": True}}, ("red", 0)),
        ({"turn": "yellow"}, None),
        ({"sixes": 0}, None),
        ({"tokens": board().tokens}, None),
    ],
)
def test_a_rule_need_not_know_of_the_token_that_a_third_six_would_send_back(change, last_moved):
    rules = with_rule(
        after=lambda *states: attrs.evolve(states[2], **change), third_six_returns=True
    )
    assert play(board(rules, red=[3]), 6, 0).last_moved == last_moved


def test_a_rule_may_have_the_name_of_an_option_that_is_off():
    def push(before, move, after):
        return ludo.place(after, "red", 0, 20)

    rules = Ruleset(extra_rules=[Rule("third_six_returns", after=push)])
    state = board(rules, red=[1])
    assert "A house rule puts" in tell(ludo.find_move(state, 1, 0), state=state)
    assert complaint(ludo.InvalidRulesetError, attrs.evolve, rules, third_six_returns=True) == (
        "a rule named 'third_six_returns' cannot go with that option"
    )
