"""Who sits where, from game to game."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, permutations
from typing import Final, TypeAlias

Seating: TypeAlias = tuple[int, ...]  # The number of the bot in each seat.

_FEW: Final = 4  # So many bots go through all their orders in 24 games.


@cache
def seatings(bots: int, *, teams: bool) -> tuple[Seating, ...]:
    """Return every way to seat the bots, with the rotations of each order next to each other.

    So each run of as many games as bots puts every bot in every seat. Rotation alone would leave
    each bot behind the same neighbour in every game.
    """
    orders = [(0, *rest) for rest in permutations(range(1, bots))]
    if teams:
        orders = [order for order in orders if order[2] == 2]
    if bots > _FEW:
        orders = list(_new_neighbours_first(orders))
    return tuple(order[-n:] + order[:-n] for order in orders for n in range(bots))


def _new_neighbours_first(orders: list[Seating]) -> Iterator[Seating]:
    """Yield next the order whose neighbours have met least, so that few games are fair too."""
    met: Counter[tuple[int, int]] = Counter()
    waiting = {order: list(pairwise([*order, order[0]])) for order in orders}
    while waiting:
        order = min(waiting, key=lambda order: sum(met[pair] ** 2 for pair in waiting[order]))
        met.update(waiting.pop(order))
        yield order
