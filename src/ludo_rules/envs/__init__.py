"""Environments for reinforcement learning. Importing this module registers their ids."""

from ludo_rules._internal import require

require("rl", "ludo_rules.envs", "numpy", "gymnasium", "pettingzoo")

import gymnasium  # noqa: E402
import pettingzoo  # type: ignore[import-untyped]  # noqa: E402

from ._environments import LudoAECEnvV1, LudoEnvV1  # noqa: E402
from ._observation import as_bot, observe  # noqa: E402

__all__ = ["LudoAECEnvV1", "LudoEnvV1", "as_bot", "observe"]

gymnasium.register(
    "Ludo-v1",
    entry_point=f"{__name__}:LudoEnvV1",
    vector_entry_point=f"{__name__}._environments:make_vector_env",
)
if hasattr(pettingzoo, "register"):  # Older releases have no registry.
    pettingzoo.register("aec", "ludo_v1", entry_point=f"{__name__}:LudoAECEnvV1")
