"""Where a token could land: ahead, behind, across a column or in one. Other tokens are ignored."""

from collections import Counter
from functools import cache, lru_cache
from itertools import product
from typing import Any, Final, TypeAlias

from attrs import evolve

from ludo_rules import YARD, Color, Ruleset, forward_path, kick_paths, new_game
from ludo_rules._internal import FACES, position_fault

ByCell: TypeAlias = dict[int | None, float]

_SECOND_ROLL: Final = 0.2  # What is left of a threat that needs a 6 first.
# Rulesets that agree in these options share one `Reach`.
_PATH_OPTIONS: Final = (
    *("board", "stacking", "dice", "one_to_start", "bounce_back", "capture_first"),
    *("jump_squares", "repel", "back_kicks", "side_kicks", "home_kicks"),
)


class Reach:
    """The engine's paths on an empty board, each asked for once.

    Wherever *laps* is given, it says that the colour has yet to capture under ``capture_first``.
    """

    def __init__(self, rules: Ruleset) -> None:
        board, opening = rules.board, new_game(rules.board.colors, rules)
        positions = [at for at in board.positions if not position_fault(at, rules)]
        meeting_place = board.cell if rules.home_kicks else board.square
        self.rules = rules
        # For each position, the one on the usual way that is as far from home.
        self.progress = {at: board.home - board.steps_to_go(at) for at in positions}
        # For each position, its cell if tokens can meet there, or else None.
        self.cells = {c: {at: meeting_place(c, at) for at in positions} for c in board.colors}
        captured = opening.players if rules.capture_first else ()
        self._states = {True: opening, False: evolve(opening, has_captured=captured)}
        self.threats = cache(self._threats)
        self.within = cache(self._within)
        self._ends = cache(self._path_ends)

    def _threats(self, color: Color, position: int, laps: bool) -> ByCell:
        """Return the cells that a token threatens, and how much: 1 for one roll in six."""
        weigh = self._with_one_die if self.rules.dice == 1 else self._with_two_dice
        cells = self.cells[color]
        weights = weigh(color, position, laps)
        return {cells[at]: weight for at, weight in weights.items() if cells[at] is not None}

    def _within(self, color: Color, goal: int, dice: int) -> frozenset[int]:
        """Return each position from which a token might land on *goal* with so many dice."""
        stops = {goal, *(self.within(color, goal, dice - 1) if dice > 1 else ())}
        if self.rules.repel and YARD in stops:  # Any token might be sent back there.
            return frozenset(self.progress)
        ways = product(self.progress, FACES, {False, self.rules.capture_first})
        return frozenset(way[0] for way in ways if stops.intersection(self._landings(color, *way)))

    def _with_one_die(self, color: Color, position: int, laps: bool) -> dict[int, float]:
        def ends(source: int) -> list[int]:
            return [at for die in FACES for at in self._landings(color, source, die, laps)]

        after_a_six = self._forwards(color, position, 6, laps)[-1:]
        later = {at: _SECOND_ROLL for source in after_a_six for at in ends(source)}
        return later | dict.fromkeys(ends(position), 1)

    def _with_two_dice(self, color: Color, position: int, laps: bool) -> dict[int, float]:
        def ends(first: int, second: int) -> tuple[int, ...]:
            found = self._landings(color, position, first, laps)
            for between in self._forwards(color, position, first, laps)[-1:]:
                found += self._landings(color, between, second, laps)
            return found

        hits = Counter(at for a, b in product(FACES, FACES) for at in {*ends(a, b), *ends(b, a)})
        return {at: count / len(FACES) for at, count in hits.items()}

    def _landings(self, color: Color, position: int, die: int, laps: bool) -> tuple[int, ...]:
        """Return each position on which a token could capture with one die."""
        _, kicks = self._ends(position, die, laps)
        return self._forwards(color, position, die, laps) + kicks

    def _forwards(self, color: Color, position: int, die: int, laps: bool) -> tuple[int, ...]:
        """Return the end of a token's forward move, if it has one, and then that of its jump."""
        (end, _), cells = self._ends(position, die, laps), self.cells[color]
        if end and cells[end[0]] in self.rules.jump_squares:
            ahead = range(self.progress[end[0]] + 1, self.rules.board.entry + 1)
            return end + tuple(at for at in ahead if cells[at] in self.rules.jump_squares)[:1]
        return end

    def _path_ends(
        self, position: int, die: int, laps: bool
    ) -> tuple[tuple[int, ...], tuple[int, ...]]:
        question = self._states[laps], Color.RED, position, die  # Every colour has the same paths.
        return forward_path(*question)[-1:], tuple(path[-1] for _, path in kick_paths(*question))


def reach_under(rules: Ruleset) -> Reach:
    """Return what tokens can reach under *rules*."""
    return _shared(**{option: getattr(rules, option) for option in _PATH_OPTIONS})


@lru_cache(maxsize=64)
def _shared(**options: Any) -> Reach:
    # One token fits the shortest column, where home is not shared.
    return Reach(Ruleset(safe_squares=(), tokens_per_player=1, **options))
