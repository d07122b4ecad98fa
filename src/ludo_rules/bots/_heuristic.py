"""A bot that weighs progress, danger and captures, one move ahead."""

from collections.abc import Sequence
from random import Random

from ludo_rules import YARD, State, TokenMove, captures


def heuristic(state: State, moves: Sequence[TokenMove], rng: Random) -> TokenMove:
    """Capture if possible, else enter, else run."""
    return max(moves, key=lambda m: (bool(captures(state, m)), m.source == YARD, m.source))
