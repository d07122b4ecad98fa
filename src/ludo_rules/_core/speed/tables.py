"""The answers of the plain rules, worked out once so that a roll costs a few look-ups.

Rulesets that agree on the options which shape the tables share them. Each table is filled when
it is first needed, to keep start-up quick.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from operator import getitem
from typing import TYPE_CHECKING, Final, NamedTuple, TypeVar, cast

from ..rules.blocks import blockable_steps
from ..rules.kicks import kick_paths
from ..rules.paths import forward_path
from ..rules.sides import opponents
from ..values.actions import Moves, Pass
from ..values.board import YARD, Board, Path
from ..values.colors import Color
from ..values.dice import FACES, Roll, lucky_rolls
from ..values.tokens import MAX_TOKENS, Place, Row
from .listing import listed_move

if TYPE_CHECKING:
    from ..values.ruleset import Ruleset

K = TypeVar("K")
V = TypeVar("V")

_NOWHERE: Final[frozenset[Place]] = frozenset()


class Table(dict[K, V]):
    """The answers of a function, each worked out when it is first asked for."""

    __slots__ = ("_function",)

    def __init__(self, function: Callable[[K], V]) -> None:
        self._function = function

    def __missing__(self, key: K) -> V:
        return self.setdefault(key, self._function(key))


class Tables:
    """What is the same for every seat."""

    __slots__ = (
        *("_rules", "clockwise", "contested", "faces", "homes", "lucky_rolls", "positions"),
        *("seats", "steps_to_go"),
    )

    def __init__(self, rules: Ruleset) -> None:
        board = rules.board
        self._rules = rules
        #: The positions that a token can have under these rules.
        self.positions = frozenset(
            at
            for at in board.positions
            if at <= board.home
            or (rules.capture_first if at == board._behind_start else rules.home_kicks)
        )
        #: Those of them that count as home.
        self.homes = frozenset(filter(board.is_home, range(board.entry, board.home + 1)))
        #: Those of them on which a token can meet an opponent.
        self.contested = frozenset(
            at
            for at in self.positions
            if board._is_on_track(at) or (rules.home_kicks and board._column(at))
        )
        self.steps_to_go = Table(board.steps_to_go)
        #: The rolls that are plain numbers.
        self.faces = frozenset(FACES if rules.dice == 1 else ())
        self.lucky_rolls = lucky_rolls(rules)
        #: By seat: who sits next.
        self.clockwise = board.colors[1:] + board.colors[:1]
        self.seats = tuple(Seat(self, color) for color in board.colors)


class Seat:
    """The board as one colour sees it."""

    __slots__ = ("_color", "_tables", "cells", "forward", "kicks", "lapping", "meetings", "passes")

    def __init__(self, tables: Tables, color: Color) -> None:
        self._tables, self._color = tables, color
        #: By position: its cell.
        self.cells = Table(partial(tables._rules.board.cell, color))
        #: By position: where each opponent's token would have to stand to be on the same cell.
        self.meetings = Table(self._meetings)
        #: By die: a function that gives the forward moves of a row of tokens.
        self.forward = Table(partial(self._forward, False))
        #: The same, for as long as the colour must lap.
        self.lapping = Table(partial(self._forward, True))
        #: By whether it must lap, die and source: each kick's name, path and possible victims.
        self.kicks = tuple(Table(partial(self._kicks, laps)) for laps in (False, True))
        #: By roll: the moves of a player who can only pass.
        self.passes = Table[Roll, tuple[Pass]](lambda roll: (Pass(player=color, roll=roll),))

    def obstacles(self, path: Path) -> frozenset[Place]:
        """Return where an opposing block would bar a path."""
        rules = self._tables._rules
        if not rules.blocks:
            return _NOWHERE
        steps = blockable_steps(rules.board, path)
        return frozenset([place for at in steps for place in self.meetings[at]])

    def _meetings(self, position: int) -> tuple[Place, ...]:
        rules, cell = self._tables._rules, self.cells[position]
        others = () if cell is None else opponents(rules, self._color)
        places = [(other.seat, rules.board.position(other, cell or 0)) for other in others]
        return tuple((seat, at) for seat, at in places if at in self._tables.positions)

    def _forward(self, laps: bool, die: int) -> Callable[[Row], Moves]:
        sources = (*range(max(self._tables.positions) + 1), YARD)  # So that -1 finds the yard.
        by_token = tuple(zip(*(self._moves_from(at, die, laps) for at in sources), strict=True))
        first, second, third, fourth = by_token

        def of_four(row: Row) -> Moves:  # Spelt out, because a loop takes twice as long.
            a, b, c, d = row
            return first[a] + second[b] + third[c] + fourth[d]  # type: ignore[no-any-return]

        def of_fewer(row: Row) -> Moves:
            return sum(map(getitem, by_token, row), ())

        return of_four if self._tables._rules.tokens_per_player == MAX_TOKENS else of_fewer

    def _moves_from(self, source: int, die: int, laps: bool) -> list[Moves]:
        if not (path := forward_path(self._tables._rules, source, die, laps=laps)):
            return [()] * MAX_TOKENS
        known = path, self.obstacles(path), self._quiet_unless_met(source, path[-1])
        return [(listed_move(self._color, die, n, source, *known),) for n in range(MAX_TOKENS)]

    def _quiet_unless_met(self, source: int, target: int) -> tuple[Place, ...] | None:
        """Return where an opponent makes a move more than a walk, or None if it is anyway."""
        rules, cell = self._tables._rules, self.cells[target]
        reaches_home = target in self._tables.homes and source not in self._tables.homes
        if reaches_home or cell in rules.jump_squares or rules.extra_rules:
            return None
        return self.meetings[target]

    def _kicks(self, laps: bool, die: int) -> dict[int, list[tuple[str, Path, tuple[Place, ...]]]]:
        paths_from = partial(kick_paths, self._tables._rules, die=die, laps=laps)
        return {
            source: [(name, path, self.meetings[path[-1]]) for name, path in paths_from(source)]
            for source in self._tables.positions
        }


class _Shape(NamedTuple):
    """The options that shape the tables."""

    board: Board
    blocks: bool
    one_to_start: bool
    bounce_back: bool
    tokens_per_player: int
    teams: bool
    jump_squares: frozenset[int]
    capture_first: bool
    back_kicks: bool
    side_kicks: bool
    home_kicks: bool
    dice: int
    either_six: bool
    extra_rules: bool  # Whether there are any.


def tables_for(rules: Ruleset) -> Tables:
    """Return the tables of a ruleset."""
    shape = _Shape(*(getattr(rules, option) for option in _Shape._fields))
    return _shared_tables(shape._replace(extra_rules=bool(rules.extra_rules)))


@lru_cache(maxsize=64)
def _shared_tables(shape: _Shape) -> Tables:
    # The shape stands in for the ruleset, so a table that reads any other option fails at once.
    return Tables(cast("Ruleset", shape))
