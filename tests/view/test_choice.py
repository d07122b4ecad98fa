import pickle

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, YARD, variants
from ludo_rules.view import Choice

from .helpers import GAMES, moments, position


def choosing(roll, rules=ludo.ONLINE, **rows):
    state = position(rules, **{"yellow": [], **rows})
    return Choice(state, ludo.legal_moves(state, roll))


def endings(choice):
    if choice.question is None:
        yield choice
    else:
        assert len(choice.options) > 1
    for option in choice.options:
        assert choice.pick(option).back() == choice
        yield from endings(choice.pick(option))


@pytest.mark.parametrize("name", GAMES)
def test_the_picks_lead_to_every_outcome_and_a_server_can_repeat_them(name):
    for state, moves in moments(GAMES[name], every=11):
        choice = Choice(state, moves)
        assert choice.move == ludo.forced_move(moves, state)
        ends = list(endings(choice))
        assert {ludo.apply(state, end.move).canonical() for end in ends} == {
            then.canonical() for _, then in ludo.successors(state, moves[0].throw)
        }
        last = ends[-1]
        assert Choice(state, moves, list(last.picks)).move == last.move
        shown = last.back().events
        assert ludo.events_for(state, last.move)[: len(shown)] == shown


def test_a_pass_a_forced_move_and_a_lone_token_ask_nothing():
    assert choosing(3, red=[]).move == ludo.Pass(player="red", roll=3)
    assert choosing(6, red=[]).move.token == 0
    assert choosing((5, 3), variants.NIGERIAN, red=[2]).move.then.target == 10


def test_tokens_on_one_position_are_one_option_and_either_may_be_picked():
    choice = choosing(2, red=[4, 9, 4])
    assert (choice.options, choice.move) == ((0, 1), None)
    assert choice.pick(2).move.token == 2


def test_only_a_token_that_can_kick_is_asked_where_it_goes():
    choice = choosing(3, variants.GHANAIAN, red=[10, 30], green=[46])
    assert choice.pick(1).move.target == 33
    assert (choice.pick(0).question, choice.pick(0).options) == ("target", (13, 7))
    assert choice.pick(0).pick(7).move.rule == "back_kick"


def test_the_second_step_is_chosen_on_the_board_that_the_first_leaves():
    choice = choosing((5, 3), variants.JAMAICAN, red=[2, 20], green=[46]).pick(0).pick(7)
    assert (choice.tokens["red"][:2], choice.tokens["green"][0]) == ((7, 20), YARD)
    assert [(step.source, step.target) for step in choice.steps] == [(7, 10), (20, 23)]
    assert choice.back().tokens == dict(choice.state.tokens)


def test_a_capture_is_not_shown_while_the_token_may_still_pass_over():
    choice = choosing((5, 3), variants.NIGERIAN, red=[2, 20], green=[46]).pick(0).pick(7)
    assert (choice.tokens["red"][0], choice.tokens["green"][0]) == (7, 46)
    assert ludo.apply(choice.state, choice.pick(0).move).tokens["red"][0] == 10
    assert ludo.apply(choice.state, choice.pick(1).move).tokens["red"][0] == HOME


def test_the_die_is_asked_for_when_either_makes_the_step():
    choice = choosing((6, 1), attrs.evolve(variants.JAMAICAN, one_to_start=True), red=[])
    assert (choice.question, choice.options) == ("die", (6, 1))
    assert [step.roll for step in choice.pick(1).steps] == [6] * 4


def test_a_token_may_be_picked_as_a_pair_and_a_step_as_a_whole():
    choice = choosing((5, 3), variants.JAMAICAN, red=[2, 20])
    assert choice.pick(("red", 1)) == choice.pick(1)
    then = choice.pick(choice.steps[-1])
    assert (then.picks, then.taken, then.question) == ((1, 23), choice.steps[-1:], "token")
    with pytest.raises(ludo.LudoError, match="yellow's token 1 cannot be picked"):
        choice.pick(("yellow", 1))
    with pytest.raises(ludo.LudoError, match="not one of the steps"):
        then.pick(choice.steps[-1])


def test_a_choice_never_changes_and_can_be_stored():
    choice = choosing(2, red=[4, 9])
    picked = choice.pick(1)
    assert (choice.picks, choice.back(), picked.picks) == ((), choice, (1,))
    assert pickle.loads(pickle.dumps(picked)).move == picked.move
    assert len({choice, picked, picked.back()}) == 2


def test_a_finished_game_has_no_question_and_no_move():
    choice = Choice(ludo.resign(ludo.new_game(2), "red"), ())
    assert (choice.question, choice.move, choice.options, choice.steps) == (None, None, (), ())


@pytest.mark.parametrize(
    ("picks", "cause"),
    [
        ([3], "3 is not a token that red can pick now: choose 0 or 1"),
        (["0"], "not a token"),
        ([True], "not a token"),
        ([[0]], "not a token"),
        ([0, 6], "nothing is left to pick"),
        ("01", "list of whole numbers"),
        (None, "list of whole numbers"),
    ],
)
def test_wrong_picks_name_their_cause(picks, cause):
    choice = choosing(2, red=[4, 9])
    with pytest.raises(ludo.LudoError, match=cause):
        Choice(choice.state, choice.moves, picks)


def test_a_list_that_is_not_the_whole_one_is_checked_move_by_move():
    choice = choosing(2, red=[4, 9])
    first, second = choice.moves
    assert Choice(choice.state, [second]).move == second
    with pytest.raises(ludo.IllegalMoveError, match="ends on position 11"):
        Choice(choice.state, [first, attrs.evolve(second, target=12)])


def test_moves_of_two_rolls_are_refused():
    state = position(red=[4], green=[])
    with pytest.raises(ludo.LudoError, match="one roll"):
        Choice(state, [*ludo.legal_moves(state, 1), *ludo.legal_moves(state, 2)])
