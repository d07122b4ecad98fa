"""Exact chances in a race, when nobody can capture or block any more and few tokens are left.

Each player takes the move that gives them the best chance, which may depend on how far behind
they are. So a race is worked out for all its players together, back from the finish.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, combinations
from math import fsum, prod
from operator import itemgetter, mul
from typing import Final, NamedTuple, TypeAlias

import attrs

from ludo_rules import HOME, STANDARD_BOARD, YARD, Color, Ruleset, State, successors
from ludo_rules._internal import FACES, partner
from ludo_rules._network.weights import is_classic

# These bound the time and the memory that one race takes.
MAX_ROWS: Final = 100  # The ways in which one player's tokens can still come to stand.
MAX_POSITIONS: Final = 1000  # The same for all players together.
_REMEMBERED: Final = 20 * MAX_POSITIONS

Row: TypeAlias = tuple[int, ...]  # A player's positions, in order.
Rows: TypeAlias = tuple[Row, ...]
Chances: TypeAlias = tuple[float, ...]  # By player.

_FINISHED: Final[Row] = ()


class _Move(NamedTuple):
    """Where a move leaves a player."""

    row: Row
    rolls_again: bool
    sixes: int


class _Turn(NamedTuple):
    """What a turn may bring, up to its next move."""

    chances: list[float]  # Of each roll that can be played,
    moves: list[list[_Move]]  # and the choice that it gives.
    stuck: float  # The chance that the turn ends with no move.


def race_chances(state: State, order: Sequence[Color]) -> dict[Color, float] | None:
    """Return each side's chance of finishing next, or None if this is not a small race.

    *order* has the players who are still in the game, from the one to move.
    """
    rules = state.rules
    # A bounce goes round in circles, and a filter or an extra rule may do anything.
    if not is_classic(rules) or rules.bounce_back or rules.filters or rules.extra_rules:
        return None
    rows = tuple([tuple(sorted(state.tokens[color])) for color in order])
    sizes = list(map(_rows_to_come, rows))
    if max(sizes) > MAX_ROWS or prod(sizes) > MAX_POSITIONS:
        return None

    # A side goes by the number of its first player.
    teams = [{color, partner(color)} if rules.teams else {color} for color in order]
    sides = tuple(map(teams.index, teams))
    ways = [_way(rules, color, row[0]) for color, row in zip(order, rows, strict=True)]
    for one, other in combinations(range(len(order)), 2):
        if sides[one] != sides[other] and ways[one] & ways[other]:
            return None
    chances = _races(rules).chances(rows, sides, 0, state.sixes, state.tries)
    return {color: chance for team, chance in zip(teams, chances, strict=True) for color in team}


@lru_cache(maxsize=4096)
def _rows_to_come(row: Row) -> int:
    """Count the rows in which no token is further back than in *row*, up to just past the limit."""
    if not row:
        return 1
    count = 0
    for last in range(HOME, row[0] - 1, -1):
        count += _rows_to_come(tuple([max(at, last) for at in row[1:]]))
        if count > MAX_ROWS:
            break
    return count


@lru_cache(maxsize=1024)
def _way(rules: Ruleset, color: Color, last: int) -> set[int | None]:
    """Return the squares where *color* may yet meet others, if its last token is on *last*."""
    track = range(max(last, 0), STANDARD_BOARD.entry + 1)
    squares = {STANDARD_BOARD.square(color, at) for at in track}
    return squares if rules.blocks else squares - rules.safe_squares


class _Races:
    """The races of one ruleset, as far as they have been asked about."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules = attrs.evolve(rules, teams=False, play_for_places=False)
        self._turn = lru_cache(maxsize=_REMEMBERED // 10)(self._work_out_turn)
        self._new_turns = lru_cache(maxsize=_REMEMBERED)(self._work_out_new_turns)
        self._mid_turn = lru_cache(maxsize=_REMEMBERED)(self._work_out_mid_turn)

    def chances(self, rows: Rows, sides: Row, mover: int, sixes: int, tries: int = 0) -> Chances:
        """Return the chances when *mover* is about to roll."""
        if sixes or tries:
            return self._mid_turn(rows, sides, mover, sixes, tries)
        return self._new_turns(rows, sides)[mover]

    def _work_out_new_turns(self, rows: Rows, sides: Row) -> list[Chances]:
        """Return the chances for each player whose turn may be about to begin.

        While nobody moves, the turn goes round and round. So what decides is who moves first.
        """
        turns = [self._turn(row, 0, 0) for row in rows]
        moved = [self._after_moving(rows, sides, mover, turn) for mover, turn in enumerate(turns)]
        stuck, chances = [turn.stuck for turn in turns], []
        for n in range(len(rows)):
            gets_a_turn = accumulate(stuck[n:] + stuck[:n], mul, initial=1 / (1 - prod(stuck)))
            chances.append(_blend(list(gets_a_turn), moved[n:] + moved[:n]))
        return chances

    def _work_out_mid_turn(
        self, rows: Rows, sides: Row, mover: int, sixes: int, tries: int
    ) -> Chances:
        turn = self._turn(rows[mover], sixes, tries)
        passed = self.chances(rows, sides, (mover + 1) % len(rows), 0)
        return _blend([1, turn.stuck], [self._after_moving(rows, sides, mover, turn), passed])

    def _after_moving(self, rows: Rows, sides: Row, mover: int, turn: _Turn) -> Chances:
        """Return the part of the chances that comes from the rolls that can be played."""
        best = [
            max([self._after(rows, sides, mover, move) for move in moves], key=itemgetter(mover))
            for moves in turn.moves
        ]
        return _blend(turn.chances, best) or (0.0,) * len(rows)

    def _after(self, before: Rows, sides: Row, mover: int, move: _Move) -> Chances:
        rows, ours = (*before[:mover], move.row, *before[mover + 1 :]), sides[mover]
        team = (row for row, side in zip(rows, sides, strict=True) if side == ours)
        if move.row == _FINISHED and all(row == _FINISHED for row in team):
            return tuple([float(side == ours) for side in sides])
        following = mover if move.rolls_again else (mover + 1) % len(rows)
        return self.chances(rows, sides, following, move.sixes)

    def _work_out_turn(self, row: Row, sixes: int, tries: int) -> _Turn:
        """Ask the engine what a turn brings, in a game whose other player stays in the yard."""
        if row == _FINISHED:
            return _Turn([], [], stuck=1)
        tokens = {Color.RED: row, Color.YELLOW: (YARD,) * len(row)}
        state = State(tokens=tokens, turn=Color.RED, rules=self._rules, sixes=sixes, tries=tries)
        outcomes = [successors(state, roll) for roll in FACES]
        # A roll that changes nothing is as good as not thrown.
        counting = [choices for choices in outcomes if choices[0][1] != state]
        share, chances, moves, stuck = 1 / len(counting), [], [], 0.0
        for choices in counting:
            first, after = choices[0]
            if not first.is_pass:
                chances.append(share)
                moves.append([_move_to(then) for _, then in choices])
            elif after.turn is Color.RED:
                rest = self._turn(row, after.sixes, after.tries)
                chances += [share * chance for chance in rest.chances]
                moves += rest.moves
                stuck += share * rest.stuck
            else:
                stuck += share
        return _Turn(chances, moves, stuck)


_races: Final = lru_cache(maxsize=4)(_Races)


def _move_to(state: State) -> _Move:
    row = _FINISHED if state.is_over else tuple(sorted(state.tokens[Color.RED]))
    return _Move(row, state.turn is Color.RED and not state.is_over, state.sixes)


def _blend(shares: Sequence[float], chances: Iterable[Chances]) -> Chances:
    # Unlike sum, fsum rounds alike in every Python.
    return tuple([fsum(map(mul, shares, player)) for player in zip(*chances, strict=True)])
