import json
from itertools import accumulate
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import HOME, bots, variants
from ludo_rules._compiled.judge import judge_of
from ludo_rules._compiled.records import game_records, roll_code, state_of
from ludo_rules.batch import Batch, playouts, win_chances
from ludo_rules.bots import _learned
from ludo_rules.testing import rulesets, states
from tests.bots.weights import noise, noisy_bot, old_bot
from tests.core.table import board

from .test_playouts import assert_share

OPENING = ludo.new_game(2)
MIDGAME = board(red=[HOME, HOME, 40, 12], yellow=[HOME, HOME, 30, 5])
ROUNDING = 2e-3  # On other boards, the plain network rounds its shares of rows.


@pytest.fixture(scope="module")
def noisy(tmp_path_factory):
    return noisy_bot(tmp_path_factory.mktemp("weights"))


@pytest.fixture(scope="module", autouse=True)
def no_races():
    """The compiled network estimates races, so here the plain one has to as well."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_learned, "race_chances", lambda state, order: None)
        yield


def assert_agreement(bot, some):
    colors = some[0].rules.board.colors
    expected = [[bot.win_chances(state).get(color, 0) for color in colors] for state in some]
    assert win_chances(Batch(some), bot=bot) == pytest.approx(np.array(expected), abs=ROUNDING)


def random_game(rules):
    """Each state of a game at a full table, with the move that was made in it."""
    game = bots.replay(["random"] * rules.board.arms, 1, seed=1, rules=rules, roll_limit=600)
    return list(
        zip(
            accumulate(game.moves, ludo.apply, initial=game.initial_state), game.moves, strict=False
        )
    )


@pytest.mark.parametrize("name", variants.ALL)
def test_the_compiled_network_agrees_with_the_plain_one_in_each_game(noisy, name):
    played = random_game(variants.ALL[name])
    some = [state for n, (state, _) in enumerate(played) if n % 10 == 0 or state.sixes == 2]
    assert_agreement(noisy, [*some, ludo.apply(*played[-1])])


def test_a_token_counts_even_if_the_weights_have_no_row_for_it(tmp_path):
    weights = json.loads(noise())
    weights["token"] = {name: row for name, row in weights["token"].items() if "parked" not in name}
    (tmp_path / "few.json").write_text(json.dumps(weights))
    parked = board(variants.GERMAN, red=[41, 20, 5, ludo.YARD], yellow=[30, 8, 3, ludo.YARD])
    assert_agreement(bots.Learned(tmp_path / "few.json"), [parked])


@pytest.mark.slow
@settings(max_examples=30)
@given(rulesets(), st.data())
def test_the_compiled_network_agrees_with_the_plain_one_under_any_options(noisy, rules, data):
    assert_agreement(noisy, [data.draw(states(rules, over=None)) for _ in range(4)])


def test_once_first_place_is_taken_the_chances_are_settled():
    state = board(ludo.Ruleset(play_for_places=True), green=[HOME] * 4, finished=["green"])
    assert win_chances(Batch([state])).tolist() == [[0, 1, 0, 0]]


def test_each_game_of_a_batch_is_judged_by_itself():
    games = [ludo.new_game(4), MIDGAME, ludo.resign(OPENING, "red"), ludo.new_game(3)]
    alone = [win_chances(Batch([state]))[0] for state in games]
    assert win_chances(Batch(games)) == pytest.approx(np.array(alone), abs=1e-6)
    assert win_chances(Batch(games)[:0]).shape == (0, 4)


@pytest.mark.parametrize("name", ["online", "two_colors", "points", "spanish"])
def test_the_policy_plays_the_move_of_learned(name):
    rules = variants.ALL[name]
    played = random_game(rules)[::-7]
    rolls = np.array([roll_code(move.throw) for _, move in played])
    _, after = judge_of("learned", rules).choose(game_records(s for s, _ in played), rolls)
    for (state, move), ours in zip(played, after, strict=True):
        theirs = ludo.apply(state, bots.choose(bots.learned, state, move.throw, Random(0)))
        chances = [bots.win_chances(then)[state.turn] for then in (state_of(ours, rules), theirs)]
        assert chances[0] == pytest.approx(chances[1], abs=ROUNDING)


def test_weights_refuse_rules_that_they_lack(tmp_path):
    old, state = old_bot(tmp_path), ludo.new_game(2, variants.GERMAN)
    for use in lambda: playouts(state, 0, policy=old), lambda: win_chances(Batch([state]), bot=old):
        with pytest.raises(ludo.InvalidRulesetError, match=r"not trained with .*board"):
            use()


def test_the_dice_of_the_policy_are_fair():
    opening = ludo.new_game(2, ludo.Ruleset(tokens_per_player=1))
    result = playouts(opening, 20_000, policy="learned", seed=1)
    assert_share(result.wins["red"], result.games, 0.517846)


def test_the_policy_loses_dice_off_the_board():
    rules = ludo.Ruleset(tokens_per_player=1, off_board_loss=True)
    state = board(rules, red=[55], yellow=[55])
    result = playouts(state, 20_000, policy="learned", seed=1, off_board_chance=0.5)
    assert result.rolls / result.games == pytest.approx(12, abs=0.4)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["nigerian", "points", "german"])
def test_games_by_the_policy_bear_out_the_chances_of_three_who_sit_unevenly(name):
    opening = ludo.new_game(3, variants.ALL[name])
    result = playouts(opening, 2000, policy="learned", seed=1)
    for color, chance in bots.win_chances(opening).items():
        assert_share(result.wins[color], result.games, chance, known_to=0.03)


@pytest.mark.slow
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
        (lambda: win_chances(OPENING), "expected a Batch"),
        (lambda: win_chances(Batch([OPENING]), bot=bots.search), "bot must be 'learned'"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(ludo.LudoError, match=message):
        call()
