"""Other people's wrappers and the example. These run only where PyTorch is installed.

pip install sb3-contrib torchrl array-api-compat
"""

import runpy
import sys
from pathlib import Path

import gymnasium
import pytest

import ludo_rules as ludo
from ludo_rules import variants
from ludo_rules.envs import LudoAECEnvV1

torch = pytest.importorskip("torch")


def test_numpy_to_torch_plays_a_whole_game():
    pytest.importorskip("array_api_compat")
    env = gymnasium.wrappers.NumpyToTorch(gymnasium.make("Ludo-v1", rules=variants.GHANAIAN))
    _, info = env.reset(seed=1)
    terminated = False
    while not terminated:
        _, reward, terminated, _, info = env.step(info["action_mask"].sum() - 1)
        assert all(map(torch.is_tensor, info.values()))
        assert not info["illegal_action"]
    assert abs(reward) == 1


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_numpy_to_torch_steps_many_games(mode):
    pytest.importorskip("array_api_compat")
    envs = gymnasium.make_vec("Ludo-v1", 4, mode, opponents=["random"])
    envs = gymnasium.wrappers.vector.NumpyToTorch(envs)
    _, info = envs.reset(seed=1)
    ended = 0
    for _ in range(100):
        _, _, terminated, _, info = envs.step(info["action_mask"].sum(dim=1) - 1)
        assert not info["illegal_action"].any()
        ended += terminated.sum()
    assert ended >= 4


@pytest.mark.parametrize(
    ("rules", "rewards"),
    [
        (ludo.Ruleset(tokens_to_win=1), [-1, -1, 1]),
        (ludo.Ruleset(tokens_to_win=1, play_for_places=True), [-1, 0, 1]),
        (ludo.Ruleset(tokens_per_player=1), [-1, -1, 1]),
        (variants.NIGERIAN, [-1, -1, 1]),
    ],
    ids=["plain", "places", "no choices", "two dice"],
)
def test_torchrl_checks_the_specs_and_plays_a_whole_game(rules, rewards):
    torchrl = pytest.importorskip("torchrl.envs")
    env = torchrl.PettingZooWrapper(LudoAECEnvV1(3, rules), use_mask=True, seed=1)
    torchrl.check_env_specs(env)
    steps = env.rollout(1000)["next"]
    assert steps["done"][-1]
    assert sorted(float(steps[group, "reward"].sum()) for group in env.group_map) == rewards
    assert not any(steps[group, "info", "illegal_action"].any() for group in env.group_map)


def test_the_ppo_example_learns_to_beat_a_random_player(monkeypatch, capsys):
    pytest.importorskip("sb3_contrib")
    monkeypatch.setattr(sys, "argv", ["train_ppo.py", "--steps", "300000", "--games", "200"])
    runpy.run_path(Path(__file__).parents[2] / "examples" / "train_ppo.py", run_name="__main__")
    against_random = next(row for row in capsys.readouterr().out.splitlines() if "ppo" in row)
    assert float(against_random.partition("%")[0].split()[-1]) > 65
