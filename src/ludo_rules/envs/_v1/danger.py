"""How likely a token is to be hit, by an estimate that is quick enough to make for every move."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from attrs import evolve

from ludo_rules import (
    YARD,
    Color,
    Ruleset,
    State,
    apply,
    is_protected,
    kick_paths,
    legal_moves,
    opponents,
)
from ludo_rules._internal import FACES

from .places import places


def dangers(state: State, color: Color) -> list[float]:
    """Return, for each token of *color*, the chance that an opponent's next roll can hit it.

    Walking, jumping and kicking count. Blocks on the way, filters and extra rules do not.
    """
    reaches = _reaches(state.rules)
    cells = [place.cell for place in places(state, color)]
    spared = [1.0] * len(cells)
    for hunter in opponents(state, color):
        has_captured = hunter in state.has_captured
        reach = [reaches[hunter, has_captured, position] for position in state.tokens[hunter]]
        for token, cell in enumerate(cells):
            rolls = 0
            for by_cell in reach:
                if cell in by_cell:
                    rolls |= by_cell[cell]
            if rolls and not is_protected(state, color, token, hunter):
                spared[token] *= 1 - rolls.bit_count() / len(FACES) ** state.rules.dice
    return [1 - chance for chance in spared]


class _Walker(NamedTuple):
    color: Color
    has_captured: bool
    position: int


class _Reaches(dict[tuple[Color, bool, int], Mapping[int | None, int]]):
    """By walker and cell: the rolls that land it there, as a set of bits. Filled in on demand."""

    def __init__(self, rules: Ruleset) -> None:
        self._rolls = list(product(FACES, repeat=rules.dice))
        # The engine is asked about one token with one die, alone on the board.
        plain = evolve(rules, dice=1, either_six=False, filters=(), extra_rules=())
        self._rules = evolve(plain, tokens_per_player=1, tokens_out=0, tokens_to_win=None)

    def __missing__(self, key: tuple[Color, bool, int]) -> Mapping[int | None, int]:
        start, board = _Walker(*key), self._rules.board
        reach: defaultdict[int | None, int] = defaultdict(int)
        for index, roll in enumerate(self._rolls):
            for dice in {roll, roll[::-1]}:
                for position in self._landings(start, dice):
                    reach[board.cell(start.color, position)] |= 1 << index
        reach.pop(None, None)
        self[key] = reach
        return reach

    def _landings(self, walker: _Walker, dice: tuple[int, ...]) -> list[int]:
        """Return every position on which a token could capture, using *dice* in this order."""
        color, board = walker.color, self._rules.board
        if not dice or board.is_home(walker.position):
            return []
        state = State(
            tokens={seat: [walker.position if seat is color else YARD] for seat in board.colors},
            turn=color,
            rules=self._rules,
            has_captured=[color] if walker.has_captured else [],
        )
        kicks = [path[-1] for _, path in kick_paths(state, color, walker.position, dice[0])]
        (move,) = legal_moves(state, dice[0])
        if move.is_pass:
            return kicks
        (stop,) = apply(state, move).tokens[color]  # Beyond the target, if it jumps.
        return [
            *kicks,
            move.target,
            stop,
            *self._landings(walker._replace(position=stop), dice[1:]),
        ]


_reaches = lru_cache(maxsize=256)(_Reaches)
