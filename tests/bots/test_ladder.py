import json
from collections import Counter
from random import Random

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, LUDU, ONLINE, Ruleset, bots
from tests.core.table import board, on

TEAMS = Ruleset(teams=True)


def token(bot, state, roll):
    return bots.choose(bot, state, roll, Random(0)).token


def test_the_ladder_has_five_rungs():
    assert list(bots.BOTS) == ["random", "runner", "heuristic", "learned", "search"]
    assert all(getattr(bots, name) is bot for name, bot in bots.BOTS.items())


@pytest.mark.parametrize("bot", bots.BOTS.values(), ids=bots.BOTS)
def test_a_bot_that_is_called_with_wrong_arguments_says_so(bot):
    state, rng = board(red=[1, 9]), Random(0)
    moves = ludo.legal_moves(state, 2)
    for arguments, message in [
        ((moves, state, rng), "expected a State"),
        ((state, 2, rng), "expected the moves"),
        ((state, [], rng), "expected the moves"),
        ((state, moves[0], rng), "expected the moves"),
        ((state, [0, 1], rng), "not a move that red has"),
        ((board(red=[2, 8]), moves, rng), "not a move that red has"),
        ((state, [attrs.evolve(moves[0], token=-9)], rng), "not a move that red has"),
        ((ludo.skip_turn(state), moves, rng), "not a move that yellow has"),
        ((state, moves, 7), "rng must be"),
    ]:
        with pytest.raises(ludo.LudoError, match=message):
            bot(*arguments)


@pytest.mark.parametrize(("row", "roll", "expected"), [([], 3, None), ([], 6, 0), ([4, 4], 2, 0)])
def test_a_bot_is_not_asked_without_a_real_choice(row, roll, expected):
    assert token(lambda *_: pytest.fail("asked"), board(red=row), roll) == expected


@pytest.mark.parametrize(
    "answer",
    [
        lambda state, moves: None,
        lambda state, moves: 0,
        lambda state, moves: moves,
        lambda state, moves: ludo.Pass(player="red", roll=2),
        lambda state, moves: attrs.evolve(moves[0], target=HOME),
        lambda state, moves: ludo.legal_moves(state, 5)[0],  # Legal, but not with this roll.
    ],
)
def test_an_answer_that_was_not_offered_is_refused(answer):
    with pytest.raises(ludo.IllegalMoveError, match="one of the moves it is given"):
        token(lambda state, moves, rng: answer(state, moves), board(red=[1, 9]), 2)


@pytest.mark.parametrize(
    ("answer", "details"),
    [
        ("left", {"value": "'left'"}),
        (
            ludo.find_move(board(red=[1, 9]), 5, 1),
            {"roll": 5, "token": 1, "source": 9, "target": 14},
        ),
    ],
)
def test_the_refusal_of_an_answer_has_its_details_as_json(answer, details):
    with pytest.raises(ludo.IllegalMoveError) as refused:
        token(lambda *_: answer, board(red=[1, 9]), 2)
    assert json.loads(json.dumps(refused.value.details)) == {"player": "red", **details}


def test_nobody_chooses_after_the_end():
    with pytest.raises(ludo.IllegalMoveError, match="the game is over"):
        token(bots.random, ludo.resign(board(), "red"), 6)


def test_random_draws_evenly_from_the_moves():
    state, rng = board(red=[1, 2, 3]), Random(0)
    drawn = Counter(bots.choose(bots.random, state, 2, rng).token for _ in range(3000))
    assert [drawn[n] for n in range(3)] == pytest.approx([1000] * 3, abs=80)  # Three deviations.


def test_runner_moves_the_furthest_token_that_can_move():
    assert token(bots.runner, board(red=[3, 55, 30]), 6) == 2


@pytest.mark.parametrize(
    ("state", "roll", "expected"),
    [
        pytest.param(board(red=[40, 2], yellow=[on(5, "yellow")]), 3, 1, id="captures"),
        pytest.param(board(red=[14, 2, 1], yellow=[HOME] * 3), 6, 3, id="enters"),
        pytest.param(board(red=[14, 35], yellow=[on(12, "yellow")]), 5, 0, id="flees"),
        pytest.param(board(red=[9, 5], yellow=[52] * 4), 3, 1, id="takes a star"),
        pytest.param(board(red=[51, 15], yellow=[52] * 4), 1, 1, id="waits in the column"),
        pytest.param(board(LUDU, red=[40, 10, 12], yellow=[33]), 2, 1, id="forms a block"),
        pytest.param(board(LUDU, red=[12, 12, 2], yellow=[33]), 2, 2, id="keeps a block"),
        pytest.param(
            board(Ruleset(tokens_to_win=1), red=[2, 53], yellow=[on(5, "yellow")]), 3, 1, id="wins"
        ),
    ],
)
def test_what_the_heuristic_does(state, roll, expected):
    assert token(bots.heuristic, state, roll) == expected


def test_the_heuristic_neither_fears_nor_hunts_its_partner():
    def near_yellow(rules, square):
        return board(rules, red=[2, 45], yellow=[on(square, "yellow")], green=[], blue=[52] * 4)

    for square in 1, 5:
        assert token(bots.heuristic, near_yellow(TEAMS, square), 3) == 1
    assert token(bots.heuristic, near_yellow(ONLINE, 5), 3) == 0


@pytest.mark.slow
def test_the_heuristic_wins_82_percent_against_three_random_players():
    results = bots.tournament(["heuristic", "random", "random", "random"], 600, seed=1)
    assert results.scores[0].win_rate >= 0.82


@pytest.mark.parametrize("rules", [LUDU, TEAMS], ids=["ludu", "teams"])
def test_the_heuristic_beats_the_runner(rules):
    entrants = ["heuristic", "runner"] * (2 if rules.teams else 1)
    assert bots.tournament(entrants, 60, seed=1, rules=rules).scores[0].low > 0.5


@pytest.mark.parametrize(
    ("bot", "rng", "message"),
    [("heuristic", Random(0), "bots.load finds one"), (bots.random, None, "rng must be a random")],
)
def test_choose_refuses_a_wrong_bot_or_rng_even_when_the_move_is_forced(bot, rng, message):
    with pytest.raises(ludo.LudoError, match=message):
        bots.choose(bot, ludo.new_game(), 6, rng)
