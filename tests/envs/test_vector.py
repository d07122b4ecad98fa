"""The compiled vector environment is a second ``Ludo-v1``, so it is held to the plain one."""

import copy
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import variants
from ludo_rules.envs import LudoEnvV1
from ludo_rules.testing import rulesets, states
from tests.core.table import board


def compiled(games=3, opponents=("random",), **arguments):
    envs = gymnasium.make_vec("Ludo-v1", games, opponents=opponents, **arguments)
    assert not isinstance(envs, SyncVectorEnv)
    return envs


def assert_same(ours, theirs):
    (seen, *flags, info), (expected, *expected_flags, expected_info) = ours, theirs
    np.testing.assert_allclose(seen, expected, atol=1e-6)
    assert info.keys() == expected_info.keys()
    for one, other in zip(
        [*flags, *info.values()], [*expected_flags, *map(expected_info.get, info)], strict=True
    ):
        np.testing.assert_array_equal(one, other, strict=True)


def assert_same_games(steps, seed, options=None, games=2, **arguments):
    """Step both kinds with the same actions, masked ones too. Return how many episodes ended."""
    ours = compiled(games, **arguments)
    theirs = SyncVectorEnv([lambda: LudoEnvV1(**arguments)] * games)
    shared = np.random.default_rng(seed)
    for env in theirs.envs:
        env.np_random = shared
    assert_same(ours.reset(seed=seed, options=options), theirs.reset(options=options))
    ended = 0
    for actions in np.random.default_rng(seed).choice([0, 0, 1, 1, 2, 3], (steps, games)):
        step = ours.step(actions)
        assert_same(step, theirs.step(actions))
        ended += (step[2] | step[3]).sum()
    return ended


@pytest.mark.parametrize(
    ("players", "arguments"),
    [
        (2, {}),
        (4, {"rules": ludo.LUDU, "off_board_chance": 0.1}),
        (3, {"color": "green", "off_board_chance": 0.1}),
        (4, {"rules": ludo.Ruleset(teams=True)}),
        (4, {"rules": ludo.Ruleset(play_for_places=True, tokens_to_win=1)}),
        (2, {"rules": ludo.Ruleset(tokens_per_player=1)}),
        (2, {"roll_limit": 40}),
    ],
    ids=["two", "ludu", "green", "teams", "places", "no choices", "roll limit"],
)
def test_whole_episodes_go_as_in_the_plain_environment(players, arguments):
    assert assert_same_games(120, 1, opponents=["random"] * (players - 1), **arguments) >= 2


@settings(max_examples=60)
@given(states(rulesets(filters=())), st.integers(0, 2**32), st.booleans())
def test_any_rules_from_any_state_go_as_in_the_plain_environment(state, seed, is_red):
    color = "red" if is_red and "red" in state.players else None
    opponents = ["random"] * (len(state.players) - 1)
    assert_same_games(
        12, seed, {"state": state}, opponents=opponents, rules=state.rules, color=color
    )


def test_a_token_beside_its_partners_block_is_safe():
    rules = ludo.Ruleset(blocks=True, teams=True)
    # Yellow's 4 is red's 30, and green's 14 is three squares behind it.
    state = board(rules, red=[30, 2], green=[14], yellow=[4, 4], blue=[])
    arguments = {"opponents": ["random"] * 3, "rules": rules, "color": "red"}
    seen, _ = compiled(**arguments).reset(seed=1, options={"state": state})
    leaders_danger = 4 * 15 + 3 + 4
    assert not seen[:, leaders_danger].any()
    assert_same_games(12, 1, {"state": state}, **arguments)


def test_an_agent_that_had_resigned_is_paid_for_its_place():
    rules = ludo.Ruleset(play_for_places=True)
    state = board(rules, green=[], blue=[], turn="green", resigned=["blue", "red"])
    envs = compiled(opponents=["random"] * 3, rules=rules, color="red")
    envs.reset(seed=1, options={"state": state})
    assert envs.step([0, 0, 0])[1] == pytest.approx([-1 / 3] * 3)


def test_a_reset_mask_starts_some_games_again_and_leaves_the_others():
    envs = compiled()
    before, _ = envs.reset(seed=1, options={"state": board(red=[40, 45], yellow=[40, 45])})
    after, _ = envs.reset(options={"reset_mask": np.array([False, True, False])})
    assert (before == after).all(axis=1).tolist() == [True, False, True]


def test_a_game_that_a_reset_mask_started_again_takes_its_next_action():
    envs = compiled(2, rules=ludo.Ruleset(tokens_per_player=1))
    envs.reset(seed=1)
    assert envs.step([0, 0])[2].all()
    envs.reset(options={"reset_mask": np.array([True, False])})
    assert envs.step([0, 0])[2].tolist() == [True, False]


def test_a_copy_repeats_the_future_until_its_generator_is_replaced():
    envs = compiled(20)
    envs.reset(seed=1)
    same, other = copy.deepcopy(envs), copy.deepcopy(envs)
    other.np_random = np.random.default_rng(2)
    real, repeated, imagined = (each.step([0] * 20)[0] for each in (envs, same, other))
    assert np.array_equal(real, repeated)
    assert not np.array_equal(real, imagined)


def test_gymnasiums_wrappers_count_its_episodes():
    envs = RecordEpisodeStatistics(compiled(50))
    envs.reset(seed=1)
    for _ in range(100):
        seen, *_ = envs.step(envs.action_space.sample())
    assert seen in envs.observation_space
    assert set(envs.return_queue) == {-1, 1}


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([0, 4, 0], "game 1: an action is 0, 1, 2 or 3, not 4"),
        (np.array([0, 0, 256]), "game 2: .* not 256"),
        (np.zeros(3), "game 0: .* not 0.0"),
        ([0, 0], "game 2 has none"),
        (0, "one action for each game"),
    ],
)
def test_bad_actions_are_refused_and_change_nothing(actions, message):
    envs, untouched = compiled(), compiled()
    envs.reset(seed=1)
    untouched.reset(seed=1)
    with pytest.raises(ludo.LudoError, match=message):
        envs.step(actions)
    assert_same(envs.step([0, 1, 0]), untouched.step([0, 1, 0]))


def test_a_game_that_never_began_can_be_neither_stepped_nor_kept():
    with pytest.raises(ResetNeeded):
        compiled().step([0, 0, 0])
    with pytest.raises(ResetNeeded):
        compiled().reset(options={"reset_mask": np.array([True, False, True])})
    with pytest.raises(ludo.LudoError, match="reset_mask must be 3 booleans"):
        compiled().reset(options={"reset_mask": [0, 2]})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rules": variants.NIGERIAN}, "does not know capturer_goes_home and dice"),
        ({"rules": ludo.Ruleset(filters=[ludo.MUST_ENTER])}, "cannot run filters"),
        ({"opponents": ["heuristic"]}, "an opponent is not 'random'"),
        ({"render_mode": "ansi"}, "render_mode is set"),
        ({"max_episode_steps": 5}, "max_episode_steps is set"),
    ],
)
def test_what_cannot_be_compiled_is_played_plainly_with_a_warning(arguments, cause):
    with pytest.warns(UserWarning, match=cause):
        envs = gymnasium.make_vec("Ludo-v1", 2, **{"opponents": ["random"]} | arguments)
    envs.reset(seed=1)
    assert envs.step([0, 0])[0] in envs.observation_space


def test_the_environments_work_without_numba():
    script = (
        "import sys; sys.modules['numba'] = None; import gymnasium;"
        "envs = gymnasium.make_vec('ludo_rules.envs:Ludo-v1', 2, opponents=['random']);"
        "print(envs.reset()[0].shape)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "(2, 160)\n"
    assert "Numba is not installed" in result.stderr
