from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import HOME, bots, variants
from ludo_rules.batch import PASS, Batch, playouts, win_chances
from ludo_rules.batch._network.evaluation import new_judge
from ludo_rules.batch._network.playing import best_action
from ludo_rules.batch._network.tables import weights_record
from ludo_rules.batch._records import game_records
from ludo_rules.bots import _learned as learned
from ludo_rules.testing import rulesets, states
from tests.bots.weights import noisy_bot
from tests.core.table import board

from .test_playouts import assert_share

OPENING = ludo.new_game(2)
MIDGAME = board(red=[HOME, HOME, 40, 12], yellow=[HOME, HOME, 30, 5])


@pytest.fixture(scope="module")
def noisy(tmp_path_factory):
    return noisy_bot(tmp_path_factory.mktemp("weights"))


@pytest.fixture(scope="module", autouse=True)
def no_races():
    """The compiled network estimates races, so here the plain one has to as well."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(learned, "race_chances", lambda state, order: None)
        yield


@given(states(rulesets(filters=()), over=None))
def test_the_compiled_network_agrees_with_the_plain_one(noisy, state):
    for bot, plain in ("learned", bots.win_chances), (noisy, noisy.win_chances):
        expected = [plain(state).get(color, 0) for color in ludo.Color]
        assert win_chances(Batch([state]), bot=bot)[0].tolist() == pytest.approx(expected, abs=2e-5)


def test_each_game_of_a_batch_is_judged_by_itself():
    games = [ludo.new_game(4), MIDGAME, ludo.resign(OPENING, "red"), ludo.new_game(3)]
    alone = [win_chances(Batch([state]))[0] for state in games]
    assert np.array_equal(win_chances(Batch(games)), alone)
    assert win_chances(Batch(games)[:0]).shape == (0, 4)


@given(states(rulesets(filters=())), st.integers(1, 6))
def test_the_policy_plays_the_move_of_learned(state, roll):
    judge = new_judge(state.rules, weights_record(learned.shipped()))
    games = game_records([state])
    action = best_action(games[0], judge, roll, games.copy())
    move = ludo.find_move(state, roll, None if action == PASS else action)
    expected = bots.choose(bots.learned, state, roll, Random(0))
    ours, theirs = (ludo.apply(state, played) for played in (move, expected))
    if ours.canonical() != theirs.canonical():  # Only rounding may tell two moves apart.
        chances = [learned._chances_to_finish_next(then)[state.turn] for then in (ours, theirs)]
        assert chances[0] == pytest.approx(chances[1], abs=2e-5)


def test_the_dice_of_the_policy_are_fair():
    opening = ludo.new_game(2, ludo.Ruleset(tokens_per_player=1))
    result = playouts(opening, 100_000, policy="learned", seed=1)
    assert_share(result.wins["red"], result.games, 0.517846)


def test_the_policy_loses_dice_off_the_board():
    rules = ludo.Ruleset(tokens_per_player=1, off_board_loss=True)
    state = board(rules, red=[55], yellow=[55])
    result = playouts(state, 20_000, policy="learned", seed=1, off_board_chance=0.5)
    assert result.rolls / result.games == pytest.approx(12, abs=0.4)


def test_games_by_the_policy_bear_out_the_chances_that_random_games_do_not():
    # Red has a choice to make well with nearly every roll, and yellow has none.
    state = board(red=[40, 30, 20, 8], yellow=[HOME, HOME, HOME, ludo.YARD])
    skilled, aimless = (playouts(state, 4000, policy=p, seed=1) for p in ("learned", "random"))
    expected = bots.win_chances(state)["red"]
    assert_share(skilled.wins["red"], 4000, expected, known_to=0.01)
    assert skilled.wins["red"] > aimless.wins["red"] + 200


def test_a_policy_may_be_a_name_a_bot_or_weights_of_your_own(noisy):
    policies = ["random", bots.random, "learned", bots.learned, noisy]
    results = [playouts(MIDGAME, 40, policy=policy, seed=1) for policy in policies]
    assert [results.index(result) for result in results] == [0, 0, 2, 2, 4]


@pytest.mark.parametrize("policy", ["random", "learned"])
def test_many_states_give_what_each_gives_alone_on_any_number_of_threads(policy):
    starts = [MIDGAME, OPENING, ludo.resign(OPENING, "red"), ludo.new_game(3, ludo.LUDU)]
    alone = [playouts(state, 35, policy=policy, seed=1, threads=1) for state in starts]
    assert playouts(iter(starts), 35, policy=policy, seed=1, threads=3) == alone
    assert playouts(Batch(starts[:3]), 35, policy=policy, seed=1) == alone[:3]
    assert playouts([], 35, policy=policy) == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: playouts(OPENING, 1, policy="heuristic"), "policy must be 'random', 'learned'"),
        (lambda: playouts([OPENING, 4], 1), "expected a State"),
        (lambda: playouts("red", 1), "expected a State"),
        (lambda: playouts([ludo.new_game(6, variants.SIX)], 0, policy="learned"), "board"),
        (lambda: win_chances(OPENING), "expected a Batch"),
        (lambda: win_chances(Batch([OPENING]), bot=bots.search), "bot must be 'learned'"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(ludo.LudoError, match=message):
        call()
