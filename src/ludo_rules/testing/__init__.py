"""Hypothesis strategies, for property tests of your own bots, servers and front ends."""

from ludo_rules._extras import require

require("testing", "ludo_rules.testing", "hypothesis")

from ._rulesets import rulesets  # noqa: E402
from ._states import rolls, states  # noqa: E402

__all__ = ["rolls", "rulesets", "states"]
