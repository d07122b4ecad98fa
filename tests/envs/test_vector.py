"""The compiled vector environment stands in for Gymnasium's own, so it is held to that."""

import copy
import json
import subprocess
import sys
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import envs, variants
from ludo_rules.testing import rulesets, states
from tests.core.table import board

ONE_TOKEN = ludo.Ruleset(tokens_per_player=1)


def compiled(games=3, opponents=("random",), **arguments):
    made = gymnasium.make_vec("Ludo-v1", games, opponents=opponents, **arguments)
    assert type(made) is not SyncVectorEnv
    return made


def sync(games=3, opponents=("random",), autoreset_mode=AutoresetMode.NEXT_STEP, **arguments):
    # Before Gymnasium 1.4, the one from make_vec holds an iterator, and so cannot be copied.
    make = partial(gymnasium.make, "Ludo-v1", opponents=opponents, **arguments)
    return SyncVectorEnv([make] * games, autoreset_mode=autoreset_mode)


each_kind = pytest.mark.parametrize("make", [compiled, sync])


def assert_same(ours, theirs):
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        ours, theirs = tuple(map(ours.get, theirs)), tuple(theirs.values())
    if isinstance(theirs, tuple) or (np.asarray(theirs).dtype.hasobject and np.ndim(theirs)):
        for one, other in zip(ours, theirs, strict=True):
            assert_same(one, other)
    elif getattr(theirs, "dtype", None) == np.float32:
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
        np.testing.assert_allclose(ours, theirs, atol=1e-6)
    else:
        np.testing.assert_array_equal(ours, theirs, strict=True)


def assert_same_games(steps, seed, options=None, games=2, **arguments):
    """Step both kinds with the same actions, masked ones too. Return how many episodes ended."""
    ours, theirs = compiled(games, **arguments), sync(games, **arguments)
    step = ours.reset(seed=seed, options=options)
    assert_same(step, theirs.reset(seed=seed, options=options))
    rng, ended = np.random.default_rng(seed), 0
    for _ in range(steps):
        choices = step[-1]["action_mask"].sum(axis=1)
        actions = (rng.random(games) * (choices + 0.3)).astype(int) % ours.single_action_space.n
        step = ours.step(actions)
        assert_same(step, theirs.step(actions))
        ended += (step[2] | step[3]).sum()
    assert ours.get_attr("game") == theirs.get_attr("game")
    return ended


@pytest.mark.parametrize("name", variants.ALL)
def test_every_game_goes_as_in_plain_environments_against_random_and_runner(name):
    opponents = ["random", "runner", "random"]
    assert assert_same_games(130, 1, games=1, rules=name, opponents=opponents, roll_limit=400) >= 1


@pytest.mark.parametrize(
    ("players", "arguments"),
    [
        (2, {"rules": "jamaican", "off_board_chance": 0.1}),
        (3, {"color": "green", "off_board_chance": 0.1}),
        (4, {"rules": ludo.Ruleset(teams=True, partner_tokens="once_finished")}),
        (4, {"rules": ludo.Ruleset(play_for_places=True, tokens_to_win=1)}),
        (2, {"rules": ONE_TOKEN}),
        (2, {"roll_limit": 40, "disable_env_checker": True}),
        (2, {"max_episode_steps": 30}),
        (2, {"autoreset_mode": AutoresetMode.SAME_STEP}),
        (2, {"autoreset_mode": "SameStep", "rules": ONE_TOKEN, "max_episode_steps": 1}),
    ],
    ids=str,
)
def test_whole_episodes_go_as_in_plain_environments(players, arguments):
    assert assert_same_games(110, 1, opponents=["random"] * (players - 1), **arguments) >= 1


@pytest.mark.slow
@settings(max_examples=40)
@given(states(rulesets()), st.integers(0, 2**32), st.booleans())
def test_any_rules_from_any_state_go_as_in_plain_environments(state, seed, is_red):
    color = "red" if is_red and "red" in state.players else None
    opponents = (["runner", "random"] * 3)[: len(state.players) - 1]
    assert_same_games(
        15, seed, {"state": state}, opponents=opponents, rules=state.rules, color=color
    )


@pytest.mark.parametrize("name", ["online", "nigerian"])
def test_a_network_plays_as_it_does_in_plain_environments(name):
    # Short, because the compiled network has fewer digits, and does not solve the last race.
    assert_same_games(8, 1, rules=name, opponents=["learned", "random", "learned"])


def test_where_choices_outnumber_the_actions_the_last_action_shows_the_rest():
    state = board(variants.BANKED, red=[1, 10, 20, 30], sixes=2)
    ours, theirs = compiled(6, rules="banked"), sync(6, rules="banked")
    assert_same(*(each.reset(seed=1, options={"state": state}) for each in (ours, theirs)))
    for actions in [15] * 6, [15, 3] * 3, [15] * 6:
        assert_same(ours.step(actions), theirs.step(actions))
        assert ours.get_attr("moves") == theirs.get_attr("moves")
        assert actions != [15, 3] * 3 or state in ours.get_attr("game")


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
    games = compiled(opponents=["random"] * 3, rules=rules, color="red")
    games.reset(seed=1, options={"state": state})
    assert games.step([0, 0, 0])[1] == pytest.approx([-1 / 3] * 3)


def test_seeds_may_be_listed_and_a_reset_mask_leaves_the_other_games():
    ours, theirs = compiled(), sync()
    assert_same(ours.reset(seed=[5, 1, 5]), theirs.reset(seed=[5, 1, 5]))
    for seed in None, 9, [None, 3, 4]:
        assert_same(ours.step([1, 0, 1]), theirs.step([1, 0, 1]))
        masks = [{"reset_mask": np.array([True, False, True])} for _ in range(2)]
        assert_same(
            ours.reset(seed=seed, options=masks[0]), theirs.reset(seed=seed, options=masks[1])
        )
    assert ours.np_random_seed == theirs.np_random_seed == (9, 1, 4)


@each_kind
def test_a_game_that_a_reset_mask_started_again_takes_its_next_action(make):
    games = make(2, rules=ONE_TOKEN)
    games.reset(seed=1)
    assert games.step([0, 0])[2].all()
    games.reset(options={"reset_mask": np.array([True, False])})
    assert games.step([0, 0])[2].tolist() == [True, False]


@each_kind
def test_without_autoreset_a_game_that_has_ended_must_be_reset(make):
    games = make(2, rules=ONE_TOKEN, autoreset_mode=AutoresetMode.DISABLED)
    games.reset(seed=1)
    assert games.step([0, 0])[2].all()
    with pytest.raises((ResetNeeded, AssertionError)):
        games.step([0, 0])
    games.reset(options={"reset_mask": np.array([True, True])})
    assert games.step([0, 0])[2].all()


@each_kind
def test_each_games_methods_and_attributes_can_be_reached(make):
    games = make(render_mode="ansi", rules="ghanaian")
    seen, info = games.reset(seed=1)
    assert np.array_equal(games.call("action_masks"), info["action_mask"])
    for row, state, moves in zip(seen, games.get_attr("game"), games.call("moves"), strict=True):
        np.testing.assert_allclose(row, envs.observe(state, moves[0].throw)[0], atol=1e-6)
    assert [board.count("\n") > 10 for board in games.render()] == [True] * 3
    games.set_attr("label", ["a", "b", "c"])
    assert games.get_attr("label") == ("a", "b", "c")
    assert games.get_attr("render_mode") == ("ansi",) * 3
    with pytest.raises(ValueError, match="2"):
        games.set_attr("label", ["a", "b"])
    with pytest.raises(AttributeError):
        games.get_attr("nothing")


def test_what_a_call_does_to_the_games_lasts():
    ours, theirs = compiled(), sync()
    assert_same(ours.reset(seed=1), theirs.reset(seed=1))
    assert_same(ours.call("step", 1), theirs.call("step", 1))
    assert_same(ours.step([0, 1, 0]), theirs.step([0, 1, 0]))
    assert_same(ours.call("reset", seed=4), theirs.call("reset", seed=4))
    assert_same(ours.step([0, 1, 0]), theirs.step([0, 1, 0]))


@each_kind
def test_the_environment_of_one_game_follows_it_and_plays_it_alone(make):
    games = make(2, rules=ludo.Ruleset(tokens_per_player=2))
    first, second = (env.unwrapped for env in games.envs)
    with pytest.raises(ResetNeeded):
        first.action_masks()
    games.reset(seed=1)
    before = first.game
    games.step([0, 0])
    assert first.game != before
    untouched, steps = second.game, [first.step(0) for _ in range(100)]
    assert (first.game.is_over, first.moves, second.game) == (True, (), untouched)
    assert [abs(reward) for _, reward, *_ in steps if reward] == [1]


def test_each_vector_environment_tells_its_own_autoreset_mode():
    made = [compiled(autoreset_mode=mode) for mode in AutoresetMode]
    assert [games.metadata["autoreset_mode"] for games in made] == list(AutoresetMode)


@each_kind
def test_a_copy_repeats_the_future_until_its_generators_are_replaced(make):
    games = make(10)
    games.reset(seed=1)
    same, other = copy.deepcopy(games), copy.deepcopy(games)
    other.set_attr("np_random", [np.random.default_rng(50 + n) for n in range(10)])
    real, repeated, imagined = (each.step([0] * 10)[0] for each in (games, same, other))
    assert np.array_equal(real, repeated)
    assert not np.array_equal(real, imagined)


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_games_that_are_made_by_name_can_be_made_again_from_json(mode):
    games = gymnasium.make_vec("Ludo-v1", 3, mode, rules="nigerian", opponents=["runner"])
    stored = games.spec.to_json()
    assert json.loads(stored)["kwargs"]["rules"] == "nigerian"
    assert_same(gymnasium.make_vec(EnvSpec.from_json(stored)).reset(seed=1), games.reset(seed=1))


@each_kind
def test_gymnasiums_wrappers_count_its_episodes(make):
    games = RecordEpisodeStatistics(make(10, rules=ludo.Ruleset(tokens_per_player=2)))
    games.reset(seed=1)
    for _ in range(50):
        seen, *_ = games.step(games.action_space.sample())
    assert seen in games.observation_space
    assert set(games.return_queue) == {-1, 1}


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
    games, untouched = compiled(), compiled()
    games.reset(seed=1)
    untouched.reset(seed=1)
    with pytest.raises(ludo.LudoError, match=message):
        games.step(actions)
    assert_same(games.step([0, 1, 0]), untouched.step([0, 1, 0]))


@pytest.mark.parametrize("seed", [[1, 2], [1, 2, -3], -1, 1.5, "one"])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(ludo.LudoError, match="seed must be"):
        compiled().reset(seed=seed)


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
        ({"rules": ludo.Ruleset(filters=[ludo.MoveFilter("own", lambda _, all: all)])}, "'own'"),
        ({"opponents": ["heuristic"], "autoreset_mode": "SameStep"}, "an opponent is not"),
        ({"render_mode": "rgb_array_list"}, "draws every step"),
    ],
)
def test_what_cannot_be_compiled_is_played_plainly_with_a_warning(arguments, cause):
    with pytest.warns(UserWarning, match=cause):
        games = gymnasium.make_vec("Ludo-v1", 2, **{"opponents": ["random"]} | arguments)
    games.reset(seed=1)
    assert games.step([0, 0])[0] in games.observation_space


def test_the_environments_work_without_numba():
    script = (
        "import sys; sys.modules['numba'] = None; import gymnasium;"
        "games = gymnasium.make_vec('ludo_rules.envs:Ludo-v1', 2, opponents=['random']);"
        "print(games.reset()[0].shape)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "(2, 160)\n"
    assert "Numba is not installed" in result.stderr
