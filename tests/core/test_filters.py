import functools
import itertools

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import MUST_CAPTURE, MUST_ENTER, MoveFilter, Ruleset

from .table import board, complaint, movable, on, play, refusal


def under(*filters, **position):
    """With a 6, token 0 walks, token 1 captures, and tokens 2 and 3 enter."""
    position = {"red": [20, 1], "yellow": [on(7, "yellow")]} | position
    return board(Ruleset(filters=filters), **position)


def keep_none(state, moves):
    return []


def test_must_capture_keeps_the_captures_if_there_is_one():
    assert movable(under(MUST_CAPTURE), 6) == [1]
    assert movable(under(MUST_CAPTURE), 5) == [0, 1]


def test_must_enter_keeps_the_entries_if_there_is_one():
    assert movable(under(MUST_ENTER), 6) == [2, 3]
    assert movable(under(MUST_ENTER), 5) == [0, 1]
    assert movable(under(MUST_ENTER, red=[20, 55, 55]), 6) == [3]


def test_filters_apply_in_order():
    assert movable(under(MUST_CAPTURE, MUST_ENTER), 6) == [1]
    assert movable(under(MUST_ENTER, MUST_CAPTURE), 6) == [2, 3]


def test_a_filter_that_keeps_nothing_leaves_the_pass():
    assert play(under(MoveFilter("none", keep_none)), 6).turn == "yellow"


def test_a_filter_is_not_asked_about_no_moves():
    never = MoveFilter("never", lambda state, moves: pytest.fail("asked"))
    assert movable(under(never, red=[]), 3) == []
    assert movable(under(MoveFilter("none", keep_none), never), 6) == []


def test_a_filter_gets_the_state_without_filters_and_may_ask_the_engine():
    asked = []

    def keep_the_turn(state, moves):
        asked.append((state, moves))
        return [move for move in moves if ludo.apply(state, move).turn is state.turn]

    assert movable(under(MoveFilter("again", keep_the_turn), red=[20, 4]), 3) == [1]
    bare = under(red=[20, 4])
    assert asked == [(bare, ludo.legal_moves(bare, 3))]


def test_the_order_and_repeats_of_a_filters_answer_are_ignored():
    backwards = MoveFilter("backwards", lambda state, moves: reversed(moves + moves))
    assert movable(under(backwards), 6) == [0, 1, 2, 3]


def test_a_refusal_names_the_filter_that_removed_the_move():
    state = under(MUST_ENTER, MoveFilter("none", keep_none))
    assert refusal(play, state, 6, 0) == (
        "filtered",
        "red's token 0 cannot move 6 under the rule 'must_enter': "
        "A player who can bring a token out of the yard must.",
    )
    assert refusal(play, state, 6, 2) == (
        "filtered",
        "red's token 2 cannot move 6 under the rule 'none'",
    )


def test_a_block_is_named_before_a_filter():
    rules = Ruleset(blocks=True, filters=[MUST_ENTER])
    assert refusal(play, board(rules, red=[1], yellow=[on(3, "yellow")] * 2), 6, 0)[0] == "blocked"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "filter 'bad' must return the moves to keep, not None"),
        (7, "filter 'bad' must return the moves to keep, not 7"),
        ([0], "filter 'bad' returned 0, a move that it was not given"),
        (
            [ludo.Pass(player="red", roll=6)],
            "filter 'bad' returned Pass(player='red', roll=6), a move that it was not given",
        ),
    ],
)
def test_a_filter_may_return_only_moves_that_it_was_given(answer, message):
    state = under(MoveFilter("bad", lambda state, moves: answer))
    assert complaint(ludo.InvalidRulesetError, ludo.legal_moves, state, 6) == message


def test_a_filter_that_changes_its_mind_is_reported():
    calls = itertools.count()
    fickle = MoveFilter("fickle", lambda state, moves: moves if next(calls) else [])
    assert complaint(ludo.InvalidRulesetError, ludo.find_move, under(fickle), 6, 0) == (
        "a filter gave two answers for one position: filters must be pure"
    )


@pytest.mark.parametrize(
    ("keep", "fault"),
    [
        (lambda state, moves: moves[99], "raised IndexError: tuple index out of range"),
        (lambda state, moves: (1 / 0 for _ in moves), "raised ZeroDivisionError: division by zero"),
        (lambda state, moves: ludo.find_move(state, 6, None), "raised IllegalMoveError: red can"),
        (lambda state, moves: itertools.cycle(moves), "returned moves without end"),
    ],
)
def test_a_bug_in_a_filter_is_its_own_fault_and_not_the_players(keep, fault):
    state, passing = under(MoveFilter("buggy", keep)), ludo.Pass(player="red", roll=6)
    message = complaint(ludo.InvalidRulesetError, ludo.apply, state, passing)
    assert message.startswith(f"filter 'buggy' {fault}")


@attrs.define
class Unhashable:
    def __call__(self, *arguments):
        return arguments[-1]


def test_a_function_that_cannot_be_hashed_serves_as_a_filter_or_rule():
    class Holder:
        __hash__ = None

        def keep(self, state, moves):
            return moves

    filters = [MoveFilter("object", Unhashable()), MoveFilter("method", Holder().keep)]
    rules = ludo.Ruleset(filters=filters, extra_rules=[ludo.Rule("rule", after=Unhashable())])
    (_, after), *_ = ludo.successors(ludo.new_game(2, rules), 6)
    assert {after: "found"}[attrs.evolve(after)] == "found"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *(
            ({"name": bad}, f"a filter's name must be printable text, not {bad!r}")
            for bad in (" ", "a\nb", 3)
        ),
        ({"name": "must_capture"}, "the name 'must_capture' is reserved for the built-in filter"),
        (
            {"name": "must_enter", "keep": MUST_CAPTURE.keep},
            "the name 'must_enter' is reserved for the built-in filter",
        ),
        ({"keep": 3}, "filter 'mine' needs a function, not 3"),
        ({"description": 3}, "the description of filter 'mine' must be text, not 3"),
    ],
)
def test_a_malformed_filter_is_refused(arguments, message):
    arguments = {"name": "mine", "keep": keep_none} | arguments
    assert complaint(ludo.InvalidRulesetError, MoveFilter, **arguments) == message


def test_a_built_in_filter_can_be_reworded():
    reworded = attrs.evolve(MUST_CAPTURE, description="Il faut prendre.")
    assert reworded == MUST_CAPTURE
    assert Ruleset(filters=[reworded]).describe()[-1] == "Il faut prendre."


def test_a_callable_without_a_name_is_a_filter_but_never_a_built_in():
    keep = functools.partial(keep_none)
    assert repr(MoveFilter("none", keep)) == f"MoveFilter('none', {keep})"
    assert "is reserved" in complaint(ludo.InvalidRulesetError, MoveFilter, "must_enter", keep)


def test_a_filter_has_a_short_repr():
    assert (
        repr((MUST_ENTER, MoveFilter("none", keep_none)))
        == "(MUST_ENTER, MoveFilter('none', keep_none))"
    )
