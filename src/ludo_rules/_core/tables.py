"""The functions of `board`, worked out once so that a roll costs a few look-ups.

Nothing here decides a rule. Tables are filled on first use, so that a ruleset is cheap to make,
and rulesets that agree on the options that shape a table share it.
"""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Final, TypeAlias, TypeVar

from .actions import Pass, TokenMove
from .board import COLORS, HOME, YARD, Color, opponents, path, position_on, square
from .dice import FACES, OFF_BOARD, Roll

MAX_TOKENS: Final = 4

# The yard comes last, so that a table in this order is indexed by position, -1 included.
POSITIONS: Final = (*range(HOME + 1), YARD)

Squares: TypeAlias = int  # A set of track squares, one bit each.

K = TypeVar("K")
V = TypeVar("V")


class _Lazy(dict[K, V]):
    """A table that works out each entry when it is first asked for."""

    __slots__ = ("_work_out",)

    def __init__(self, work_out: Callable[[K], V]) -> None:
        self._work_out = work_out

    def __missing__(self, key: K) -> V:
        return self.setdefault(key, self._work_out(key))


class Reach:
    """Where one roll takes one colour's tokens on an empty board."""

    __slots__ = ("crossed", "moves", "paths")

    def __init__(self, color: Color, one_to_start: bool, bounce_back: bool, roll: int) -> None:
        #: By source: the positions stepped on.
        self.paths = tuple(
            path(source, roll, one_to_start=one_to_start, bounce_back=bounce_back)
            for source in POSITIONS
        )
        #: By source: the squares stepped on.
        self.crossed = tuple(squares_of(color, steps) for steps in self.paths)
        #: By token and source: the move, or None if there is no path.
        self.moves = tuple(
            tuple(
                TokenMove(player=color, roll=roll, token=token, source=source, target=steps[-1])
                if steps
                else None
                for source, steps in zip(POSITIONS, self.paths, strict=True)
            )
            for token in range(MAX_TOKENS)
        )


class Lane:
    """The board as one colour sees it under one ruleset."""

    __slots__ = ("blockers", "exposed", "passes", "reach")

    def __init__(
        self,
        color: Color,
        one_to_start: bool,
        bounce_back: bool,
        teams: bool,
        safe_squares: frozenset[int],
    ) -> None:
        others = opponents(color, teams=teams)
        #: By roll.
        self.reach = _reaches(color, one_to_start, bounce_back)
        #: By roll: the moves of a player who can only pass.
        self.passes = _passes(color)
        #: By target: each opponent's seat, and the position at which a token of theirs is hit.
        self.exposed = _Lazy(partial(_exposed, color, others, safe_squares))
        #: Each opponent's seat, and a function from their row to the squares that it blocks.
        self.blockers = tuple((other.seat, _STACKED[other]) for other in others)


@lru_cache(maxsize=64)
def lanes(
    one_to_start: bool, bounce_back: bool, teams: bool, safe_squares: frozenset[int]
) -> tuple[Lane, ...]:
    """Return each seat's tables for these options."""
    return tuple(Lane(color, one_to_start, bounce_back, teams, safe_squares) for color in COLORS)


@cache
def _reaches(color: Color, one_to_start: bool, bounce_back: bool) -> dict[int, Reach]:
    return _Lazy(partial(Reach, color, one_to_start, bounce_back))


@cache
def _passes(color: Color) -> dict[Roll, tuple[Pass]]:
    return {roll: (Pass(player=color, roll=roll),) for roll in (*FACES, OFF_BOARD)}


def _exposed(
    color: Color, others: tuple[Color, ...], safe_squares: frozenset[int], target: int
) -> tuple[tuple[int, int], ...]:
    landing = square(color, target)
    if landing is None or landing in safe_squares:
        return ()
    positions = ((other.seat, position_on(other, landing)) for other in others)
    return tuple((seat, position) for seat, position in positions if position is not None)


_BITS: Final = {
    color: tuple(0 if (at := square(color, p)) is None else 1 << at for p in POSITIONS)
    for color in COLORS
}


def squares_of(color: Color, positions: tuple[int, ...]) -> Squares:
    """Return the track squares among *positions*."""
    return sum({_BITS[color][position] for position in positions})


def members(squares: Squares) -> list[int]:
    """Return the numbers of *squares*, lowest first."""
    return [number for number in range(squares.bit_length()) if squares >> number & 1]


def stacked(color: Color, row: tuple[int, ...]) -> Squares:
    """Return the track squares that hold two or more of a colour's tokens."""
    bits = _BITS[color]
    seen = twice = 0
    for position in row:
        twice |= seen & bits[position]
        seen |= bits[position]
    return twice


# Between two moves of its owner, a row is asked about on every roll.
_STACKED: Final = {color: lru_cache(maxsize=256)(partial(stacked, color)) for color in COLORS}
