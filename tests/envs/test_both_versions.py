"""What every environment does alike, and where version 0 stops."""

import copy
import pickle

import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, variants
from ludo_rules.envs import LudoAECEnv, LudoAECEnvV1, LudoEnv, LudoEnvV1, encode
from tests.batch.test_rulesets import UNKNOWN
from tests.core.table import board

each_kind = pytest.mark.parametrize("kind", [LudoEnv, LudoEnvV1, LudoAECEnv, LudoAECEnvV1])


def for_two(kind, rules=ludo.ONLINE, **arguments):
    return kind(["random"] if issubclass(kind, LudoEnv) else 2, rules, **arguments)


def game_of(env):
    return env._episode.state


def after_steps(env, steps):
    for _ in range(steps):
        env.step(0)
    return game_of(env)


@each_kind
def test_a_reset_starts_from_the_state_in_its_options_and_the_next_does_not(kind):
    state = ludo.State(tokens={"green": [1, 2, 3, 4], "blue": [HOME, 5, 6, 7]}, turn="blue")
    env = for_two(kind)
    env.reset(seed=1, options={"state": state})
    assert game_of(env) == state
    assert after_steps(env, 1).tokens["blue"] != state.tokens["blue"]
    env.reset()
    assert game_of(env).players == ("red", "yellow")


@pytest.mark.parametrize("kind", [LudoEnv, LudoEnvV1])
def test_an_agent_with_a_colour_keeps_it_in_a_given_state(kind):
    env = for_two(kind, color="yellow")
    env.reset(seed=1, options={"state": board(red=[1, 2], yellow=[1, 2])})
    assert (game_of(env).turn, game_of(env).tokens["yellow"]) == ("yellow", (1, 2, -1, -1))
    with pytest.raises(ludo.LudoError, match="yellow is not seated"):
        env.reset(options={"state": ludo.new_game(["red", "blue"])})


@each_kind
@pytest.mark.parametrize(
    ("state", "message"),
    [
        ("red:1", "expected a State"),
        (ludo.new_game(3), "seats 2 players, and the state has 3"),
        (ludo.new_game(2, ludo.LUDU), "the state is under Ruleset.blocks=True"),
        (ludo.resign(ludo.new_game(2), "red"), "a game that is over"),
    ],
)
def test_a_state_that_does_not_fit_is_refused_and_the_game_goes_on(kind, state, message):
    env, untouched = for_two(kind), for_two(kind)
    env.reset(seed=1)
    untouched.reset(seed=1)
    with pytest.raises(ludo.LudoError, match=message):
        env.reset(seed=2, options={"state": state})
    assert after_steps(env, 3) == after_steps(untouched, 3)


@each_kind
def test_a_copy_repeats_the_future_until_its_generator_is_replaced(kind):
    env = for_two(kind)
    env.reset(seed=1)

    def imagined(seed):
        twin = copy.deepcopy(env)
        twin.np_random = np.random.default_rng(seed)
        return after_steps(twin, 5)

    futures = [imagined(seed) for seed in (1, 2, 3)]
    assert imagined(1) == futures[0]
    copies = [
        after_steps(twin, 5) for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env)))
    ]
    real = after_steps(env, 5)
    assert copies == [real, real]
    assert len({real, *futures}) == 4


@each_kind
def test_a_die_leaves_the_board_as_often_as_asked(kind):
    def is_still_the_opening(chance):
        env = for_two(kind, ludo.LUDU, off_board_chance=chance, roll_limit=100)
        env.reset(seed=1)
        return game_of(env).tokens == ludo.new_game(2).tokens

    assert [is_still_the_opening(chance) for chance in (0, 0.5, 1)] == [False, False, True]
    with pytest.raises(ludo.InvalidRollError, match="off_board_chance must be"):
        for_two(kind, off_board_chance=1.5)


@pytest.mark.parametrize("option", UNKNOWN)
def test_version_0_refuses_each_newer_option_by_name(option):
    rules = ludo.Ruleset(**UNKNOWN[option])
    for use in (
        lambda: LudoEnv(rules=rules),
        lambda: LudoAECEnv(rules=rules),
        lambda: encode(ludo.new_game(4, rules), 6),
    ):
        with pytest.raises(ludo.InvalidRulesetError, match=rf"do not know .*\b{option}\b.*v1"):
            use()


def test_version_0_blames_the_board_and_not_the_number_of_opponents():
    with pytest.raises(ludo.InvalidRulesetError, match="do not know board"):
        LudoEnv(["random"] * 5, variants.SIX)
    with pytest.raises(ludo.LudoError, match="orange"):
        encode(ludo.new_game(), 6, "orange")


def test_version_0_keeps_its_spaces():
    env, aec = LudoEnv(), LudoAECEnv()
    assert (env.observation_space.shape, env.action_space.n) == ((418,), 4)
    assert aec.observation_space("player_0")["observation"] == env.observation_space
    assert aec.action_space("player_0") == env.action_space
