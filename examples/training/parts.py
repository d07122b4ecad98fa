"""Rows of weights as sums of shared parts, so that what one feature learns helps those like it.

"Open at 30" is much like "open at 31", but a row of its own would have to find that out from its
own examples. The parts exist only in training: the file has their sums.
"""

import re
from collections.abc import Hashable, Sequence

import numpy as np

from ludo_rules.batch._kernels import Array

from .compiling import compiled

EXACT = 0.3  # The share of a part that stands for one number. Small, so that it learns slowly.
NEAR, FAR = 6, 18  # The gaps between the parts that neighbouring numbers share.

_POSITION = re.compile(r"(?:at|in) (\d+)")
_GAP = re.compile(r"\w+ (\d+) (?:behind|ahead|before|past)")


def parts_of(name: str) -> dict[Hashable, float]:
    """Return the parts of a feature's row, and the share of each."""
    gap = _GAP.search(name)
    found = gap or _POSITION.search(name)
    if not found:
        return {name: 1}
    number, kind = int(found[1]), found[0].replace(found[1], "#")
    pattern = f"{name[: found.start(1)]}#{name[found.end(1) :]}"
    parts: dict[Hashable, float] = {name: EXACT, (kind, number): EXACT}
    parts |= between(pattern, number, NEAR) | between(kind, number, FAR)
    if not gap:
        return parts | between(pattern, number, FAR)
    for place, clause in enumerate(pattern.split(", ")):
        parts |= between((kind, place, clause), number, NEAR)
    return parts


def between(line: Hashable, number: int, gap: int) -> dict[Hashable, float]:
    """Place a number between two of the parts that lie along a *line*, one in every *gap*."""
    below, rest = divmod(number, gap)
    shares = {below: 1 - rest / gap, below + 1: rest / gap}
    return {(line, gap, knot): share for knot, share in shares.items() if share}


class Parts:
    """The parts of one table, which has a row of zeros and then one for each of *names*."""

    def __init__(self, names: Sequence[str], width: int, rng: np.random.Generator) -> None:
        numbers: dict[Hashable, int] = {}
        links = [
            (row, numbers.setdefault(part, len(numbers)), share)
            for row, name in enumerate(names, start=1)
            for part, share in parts_of(name).items()
        ]
        rows, parts, shares = zip(*links, strict=True)
        self._rows, self._parts = np.array(rows, np.uint32), np.array(parts, np.uint32)
        self._shares = np.array(shares, np.float32)
        self.weights = 0.01 * rng.standard_normal((len(numbers), width), np.float32)
        self._gradient = np.zeros_like(self.weights)

    def add_up(self, table: Array) -> None:
        """Fill *table* with the sums of the parts."""
        table[:] = 0
        add_rows(table, self._rows, self.weights, self._parts, self._shares)

    def gradient(self, of_table: Array) -> Array:
        """Return the gradient of the parts, given that of their table."""
        self._gradient[:] = 0
        add_rows(self._gradient, self._parts, of_table, self._rows, self._shares)
        return self._gradient


@compiled
def add_rows(target: Array, to_rows: Array, source: Array, from_rows: Array, shares: Array) -> None:
    for link in range(len(shares)):
        to, row, share = target[to_rows[link]], source[from_rows[link]], shares[link]
        for unit in range(len(to)):
            to[unit] += share * row[unit]
