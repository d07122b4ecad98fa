"""A bot in a few lines, and a tournament to find out how good it is.

Run this file, or enter the bot from the command line:

    ludo-rules tournament examples/my_bot.py:careful random random random
"""

from collections.abc import Sequence
from random import Random

import ludo_rules as ludo
from ludo_rules import bots


def careful(state: ludo.State, moves: Sequence[ludo.TokenMove], rng: Random) -> ludo.TokenMove:
    """Capture, or else enter a token, or else reach safety, or else run with the leader."""

    def priorities(move: ludo.TokenMove) -> tuple[int, ...]:
        was_safe = bots.is_safe(state, move.player, move.token)
        is_safe = bots.is_safe(ludo.apply(state, move), move.player, move.token)
        captured = len(ludo.captures(state, move))
        return captured, move.source == ludo.YARD, is_safe - was_safe, move.source

    return max(moves, key=priorities)


# Worker processes may import this file, and must not start a tournament of their own.
if __name__ == "__main__":
    print(bots.tournament([careful, "random", "random", "random"], games=500, seed=1, jobs=2))
