"""Who can hit whom: the core's paths on an empty board, each asked for once.

The bots, the observations and the compiled engine all read them from here.
"""

from collections import defaultdict
from functools import cache, lru_cache, partial
from itertools import product
from typing import Any, Final, TypeAlias

from ludo_rules import YARD, Color, Ruleset
from ludo_rules._internal import FACES, REACH, changes, paths

ByCell: TypeAlias = dict[int | None, float]
Path: TypeAlias = tuple[int, ...]

_SECOND_ROLL: Final = 0.2  # What is left of a threat that needs a 6 first.


class Reach:
    """Where a token could land: ahead, behind, across a column or in one."""

    def __init__(self, rules: Ruleset) -> None:
        board, positions = rules.board, paths.positions(rules)
        meeting_place = board.cell if rules.home_kicks else board.square
        self.rules = rules
        self.gaits = paths.gaits(rules)
        # For each position, the one on the usual way that is as far from home.
        self.progress = {at: board.home - board.steps_to_go(at) for at in positions}
        # For each position, its cell if tokens can meet there, or else None.
        self.cells = {c: {at: meeting_place(c, at) for at in positions} for c in board.colors}
        self.forward = cache(partial(paths.forward_path, rules))
        self.kicks = cache(lambda *step: list(paths.kick_paths(rules, *step)))
        self.jump = partial(paths.jump_target, rules)
        self.hits, self.threats = cache(self._hits), cache(self._threats)
        self.within = cache(self._within)

    def _hits(self, color: Color, position: int, gait: int) -> dict[int, int]:
        """Return where a token could capture with one roll, and by which rolls: a bit for each."""
        hits: defaultdict[int, int] = defaultdict(int)
        for index, roll in enumerate(product(FACES, repeat=self.rules.dice)):
            for dice in roll, roll[::-1]:
                for target in self._landings(color, position, gait, *dice):
                    hits[target] |= 1 << index
        return hits

    def _threats(self, color: Color, position: int, gait: int) -> ByCell:
        """Return the cells that a token threatens, and how much: 1 for one roll in six."""
        cells, hits = self.cells[color], self.hits(color, position, gait)
        weights = {at: rolls.bit_count() / len(FACES) for at, rolls in hits.items()}
        if self.rules.dice == 1:
            after_a_six = self._stops(color, position, gait, 6)[-1:]
            later = [at for source in after_a_six for at in self.hits(color, source, gait)]
            weights = dict.fromkeys(later, _SECOND_ROLL) | dict.fromkeys(hits, 1)
        return {cells[at]: weight for at, weight in weights.items() if cells[at] is not None}

    def _within(self, color: Color, goal: int, dice: int) -> frozenset[int]:
        """Return each position from which a token might land on *goal* with so many dice."""
        stops = {goal, *(self.within(color, goal, dice - 1) if dice > 1 else ())}
        has_bonuses = self.rules.capture_steps or self.rules.home_steps  # They may chain far.
        if has_bonuses or (self.rules.repel and YARD in stops):  # Any token may be sent back.
            return frozenset(self.progress)
        ways = product(self.progress, self.gaits, FACES)
        return frozenset(way[0] for way in ways if stops.intersection(self._landings(color, *way)))

    def _landings(self, color: Color, position: int, gait: int, die: int, *rest: int) -> list[int]:
        """Return each position on which a token could capture, with the dice in this order."""
        stops = self._stops(color, position, gait, die)
        later = self._landings(color, stops[-1], gait, *rest) if stops and rest else []
        return [*stops, *(path[-1] for _, path in self.kicks(position, die, gait)), *later]

    def _stops(self, color: Color, position: int, gait: int, die: int) -> Path:
        """Return the end of a token's forward move, if it has one, and then that of its jump."""
        end = self.forward(position, die, gait)[-1:]
        beyond = self.jump(color, end[0], gait) if end else None
        return end if beyond is None else (*end, beyond)


def reach_under(rules: Ruleset) -> Reach:
    """Return what tokens can reach under *rules*. Rulesets that agree in that share the answer."""
    return _shared(stacking=rules.board.shared_home, **changes(rules, REACH))


@lru_cache(maxsize=64)
def _shared(**options: Any) -> Reach:
    # One token fits the shortest column, where home is not shared.
    return Reach(Ruleset(safe_squares=(), tokens_per_player=1, **options))
