"""The functions of `board`, worked out once so that a roll costs a few look-ups.

Nothing here decides a rule. Rulesets that agree on the options that shape a table share it.
"""

from functools import cache, lru_cache
from typing import Final, TypeAlias

from .actions import Pass, TokenMove
from .board import (
    COLORS,
    COLUMN,
    HOME,
    START,
    TRACK_LENGTH,
    YARD,
    Color,
    opponents,
    path,
    position_on,
    square,
)
from .dice import FACES, OFF_BOARD, Roll

MAX_TOKENS: Final = 4

# The yard comes last, so that a table in this order is indexed by position, -1 included.
POSITIONS: Final = (*range(HOME + 1), YARD)

Hits: TypeAlias = tuple[tuple[int, int], ...]  # Pairs of a seat and a position.
Squares: TypeAlias = int  # A set of track squares, one bit each.
Layers: TypeAlias = int  # Such a set for each seat, end to end, so that one & tests them all.

_WHOLE_TRACK: Final[Squares] = (1 << TRACK_LENGTH) - 1


class Reach:
    """Where one roll takes one colour's tokens on an empty board."""

    __slots__ = ("crossed", "moves", "paths")

    def __init__(self, color: Color, one_to_start: bool, bounce_back: bool, roll: int) -> None:
        #: By source: the positions stepped on.
        self.paths = tuple(
            path(source, roll, one_to_start=one_to_start, bounce_back=bounce_back)
            for source in POSITIONS
        )
        #: By source: the squares stepped on, on every layer.
        self.crossed = tuple(on_layers(squares_of(color, steps), COLORS) for steps in self.paths)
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


class _Reaches(dict[Roll, Reach]):
    """One colour's reach by roll, each worked out when first asked for, to keep start-up quick."""

    __slots__ = ("_shape",)

    def __init__(self, color: Color, one_to_start: bool, bounce_back: bool) -> None:
        self._shape = color, one_to_start, bounce_back

    def __missing__(self, roll: Roll) -> Reach:
        # A forged move's roll gets this far, and must not end up in a table that all games share.
        if type(roll) is not int or roll not in FACES:
            raise KeyError(roll)
        return self.setdefault(roll, Reach(*self._shape, roll))


_reaches = cache(_Reaches)


class Lane:
    """The board as one colour sees it under one ruleset."""

    __slots__ = ("exposed", "opposing", "passes", "reach")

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
        self.exposed = tuple(
            () if at in safe_squares else hits for at, hits in _meetings(color, others)
        )
        #: The opponents' layers.
        self.opposing = on_layers(_WHOLE_TRACK, others)


@lru_cache(maxsize=64)
def lanes(
    one_to_start: bool, bounce_back: bool, teams: bool, safe_squares: frozenset[int]
) -> tuple[Lane, ...]:
    """Return each seat's tables for these options."""
    return tuple(Lane(color, one_to_start, bounce_back, teams, safe_squares) for color in COLORS)


@cache
def _passes(color: Color) -> dict[Roll, tuple[Pass]]:
    return {roll: (Pass(player=color, roll=roll),) for roll in (*FACES, OFF_BOARD)}


@cache
def _meetings(color: Color, others: tuple[Color, ...]) -> list[tuple[int | None, Hits]]:
    """Return, by position, its square and where each of *others* would stand on it."""
    meetings: list[tuple[int | None, Hits]] = []
    for position in POSITIONS:
        at = square(color, position)
        theirs = [] if at is None else [(other.seat, position_on(other, at)) for other in others]
        meetings.append((at, tuple((seat, hit) for seat, hit in theirs if hit is not None)))
    return meetings


_BITS: Final = tuple(
    tuple(0 if (at := square(color, p)) is None else 1 << at for p in POSITIONS) for color in COLORS
)


def squares_of(color: Color, positions: tuple[int, ...]) -> Squares:
    """Return the track squares among *positions*."""
    return sum({_BITS[color.seat][position] for position in positions})


def stacks_in(rows: tuple[tuple[int, ...], ...]) -> Layers:
    """Return the squares on which each colour has two or more tokens."""
    stacks = 0
    for seat, row in enumerate(rows):
        for position in row:
            if START <= position < COLUMN and row.count(position) > 1:
                stacks |= _BITS[seat][position] << TRACK_LENGTH * seat
    return stacks


def on_layers(squares: Squares, colors: tuple[Color, ...]) -> Layers:
    """Return the same *squares* for each of *colors*."""
    return sum(squares << TRACK_LENGTH * color.seat for color in colors)


def layer(layers: Layers, color: Color) -> Squares:
    """Return one colour's squares."""
    return layers >> TRACK_LENGTH * color.seat & _WHOLE_TRACK


def members(squares: Squares) -> list[int]:
    """Return the numbers of *squares*, lowest first."""
    return [number for number in range(squares.bit_length()) if squares >> number & 1]
