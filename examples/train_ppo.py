"""Train sb3-contrib's MaskablePPO against a random player, and enter it in a tournament.

pip install ".[rl,batch]" sb3-contrib
python examples/train_ppo.py
"""

import argparse
import time
from typing import Any

import gymnasium
import numpy as np
import numpy.typing as npt
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv

from ludo_rules import bots, envs, variants

Array = npt.NDArray[Any]


class Games(VecEnv):
    """Gymnasium's vector environment in the form that Stable-Baselines3 asks for.

    After a game's last step comes one more, whose only legal action starts the next game.
    """

    def __init__(self, games: gymnasium.vector.VectorEnv[Any, Any, Any]) -> None:
        self.games = games
        super().__init__(games.num_envs, games.single_observation_space, games.single_action_space)

    def reset(self) -> Any:
        observations, self.info = self.games.reset(seed=self._seeds[0])
        self._reset_seeds()
        return observations

    def step_async(self, actions: Array) -> None:
        self.actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, self.info = self.games.step(self.actions)
        return observations, rewards, terminated | truncated, [{} for _ in rewards]

    def env_method(self, method_name: str, *args: Any, **kwargs: Any) -> Any:
        assert method_name == "action_masks"  # The only one that MaskablePPO calls.
        return self.info["action_mask"]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.games, attr_name, None)] * self.games.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.games, attr_name, value)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False] * self.num_envs

    def close(self) -> None:
        self.games.close()


def train(games: Games, steps: int, seed: int) -> MaskablePPO:
    """Luck decides much of a game, so each update learns from many of them."""
    model = MaskablePPO(
        "MlpPolicy",
        games,
        n_steps=64,
        batch_size=2048,
        n_epochs=3,
        learning_rate=lambda remaining: 2e-3 * remaining,
        gamma=1.0,  # A win is worth the same, however long it takes.
        gae_lambda=0.85,
        seed=seed,
        device="cpu",
    )
    return model.learn(steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rules", choices=variants.ALL, default="online")
    parser.add_argument("--steps", type=int, default=2_000_000, help="how long to train")
    parser.add_argument("--games", type=int, default=1000, help="the length of each tournament")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--save", metavar="FILE", help="keep the model, for MaskablePPO.load")
    args = parser.parse_args()
    rules = variants.ALL[args.rules]

    torch.set_num_threads(1)  # More do not help so small a network.
    games = gymnasium.make_vec("Ludo-v1", 256, opponents=["random"], rules=rules)
    model = train(Games(games), args.steps, args.seed)
    print(f"{model.num_timesteps:,} steps, after {time.process_time():.0f} s of processor time")
    if args.save:
        model.save(args.save)

    def ppo(observation: Array, mask: npt.NDArray[np.int8]) -> Array:
        return model.predict(observation, action_masks=mask, deterministic=True)[0]

    for rival in "random", "heuristic":
        entrants: list[bots.Bot | str] = [envs.as_bot(ppo), rival]
        print(bots.tournament(entrants, rules=rules, games=args.games, seed=args.seed), end="\n\n")


if __name__ == "__main__":
    main()
