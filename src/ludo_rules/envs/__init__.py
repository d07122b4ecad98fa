"""Environments for reinforcement learning. Importing this module registers their ids."""

from ludo_rules._extras import require

require("rl", "ludo_rules.envs", "numpy", "gymnasium", "pettingzoo")

import gymnasium  # noqa: E402
import pettingzoo  # type: ignore[import-untyped]  # noqa: E402

from ._multi_agent import LudoAECEnv  # noqa: E402
from ._observation import encode  # noqa: E402
from ._single_agent import LudoEnv  # noqa: E402

__all__ = ["LudoAECEnv", "LudoEnv", "encode"]

gymnasium.register("Ludo-v0", entry_point=f"{__name__}:LudoEnv")
if hasattr(pettingzoo, "register"):  # Older releases have no registry.
    pettingzoo.register("aec", "ludo_v0", entry_point=f"{__name__}:LudoAECEnv")
