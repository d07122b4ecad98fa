"""A bot that weighs progress, danger and captures, one move ahead."""

from collections.abc import Sequence
from functools import lru_cache
from math import fsum  # Unlike sum, it rounds alike in every Python, and so ties alike.
from random import Random
from typing import Final

from ludo_rules import YARD, Color, Move, Ruleset, State, apply, legal_moves, opponents, skip_turn
from ludo_rules._internal import FACES, partner, score, tokens_needed
from ludo_rules._network.weights import is_classic
from ludo_rules._reach import ByCell, reach_under

from ._players import SomeMove, check_question

# Tuned together, by play against random bots and against itself. The unit is one step.
# Every published win rate is measured against this bot, so its choices must stay as they are.
_ENTERED: Final = 97  # A token's worth for being out of the yard,
_LATE: Final = 0.01  # for its steps squared, because a long way is more to lose,
_HOME: Final = 26  # for being home,
_SHELTERED: Final = 5  # and for standing where it cannot be captured.
_EXPOSED: Final = 0.07  # The risk to any other token on the track,
_HUNTED: Final = 0.2  # and the further risk from each opponent within one roll of it.
_CHASE: Final = 0.13  # A capture gains its victim's worth, and being within one roll this share.
_POINT: Final = 10  # The worth of a point of score, in a game that ends before the race does.
_FINISH: Final = 100_000  # More than all else together.


def heuristic(state: State, moves: Sequence[SomeMove], rng: Random) -> SomeMove:
    """Bring tokens out, keep them out of reach, and hunt opponents, but never a partner."""
    check_question(state, moves, rng)
    if len(moves) == 1:
        return moves[0]
    points = scores(state, moves)
    return moves[points.index(max(points))]


def scores(state: State, moves: Sequence[Move]) -> list[float]:
    """Return the points that `heuristic` gives each move."""
    outlook = _Outlook(state, _guide(state.rules))
    if outlook.guide.tokens_only_walk:
        return [outlook.after_walking(move) for move in moves]
    return [outlook.after_playing(move) for move in moves]


class _Guide:
    """What holds for every position under one ruleset."""

    def __init__(self, rules: Ruleset) -> None:
        reach, needed = reach_under(rules), tokens_needed(rules)
        self.rules = rules
        self.progress, self.cells, self.threats = reach.progress, reach.cells, reach.threats
        self.tokens_only_walk = is_classic(rules, "board") and not rules.extra_rules
        self.adds_moves = any(rule.moves for rule in rules.extra_rules)
        self.homes = set(filter(rules.board.is_home, reach.progress))
        haste = (rules.tokens_per_player / needed) ** 2  # A short race needs speed.
        self.worth = {position: self._worth(position, haste) for position in reach.progress}

    def _worth(self, position: int, haste: float) -> float:
        if position == YARD:
            return 0
        if self.rules.points and self.rules.turn_limit:
            # Home doubles a score. That is credited along the way, so that one token runs for it.
            steps, home = self.progress[position], self.rules.board.home
            return _POINT * (steps + (score(self.rules, home) - home) * (steps / home) ** 2)
        # In the column, a step spends a roll that could save another token.
        steps = min(self.progress[position], self.rules.board.entry + 1)
        return _ENTERED + haste * (steps + _LATE * steps**2 + _HOME * (position in self.homes))

    def needed(self, row: Sequence[int]) -> Sequence[int]:
        """Return the positions of those of a player's tokens that have to come home."""
        leading = self.rules.tokens_to_win  # The others are spare.
        return sorted(row, key=self.progress.__getitem__)[-leading:] if leading else row

    def is_sheltered(self, color: Color, position: int, stack: int) -> bool:
        """Tell whether so many tokens of one colour are out of harm's way on a position."""
        rules = self.rules
        return (
            self.cells[color][position] in rules.safe_squares
            or (stack > 1 and (rules.blocks or rules.safe_pairs or rules.barriers))
            or (position == 0 and rules.own_start_safe)
        )


_guide: Final = lru_cache(maxsize=64)(_Guide)


class _Outlook:
    """The threats and the prizes that the player to move sees, and what each move makes of them."""

    def __init__(self, state: State, guide: _Guide) -> None:
        self.state, self.guide, self.me = state, guide, state.turn
        self.rivals = opponents(state, self.me)
        helps_partner = state.rules.partner_tokens != "never"
        self.side = [self.me, partner(self.me)] if helps_partner else [self.me]
        self.threats: list[ByCell] = []
        self.prizes: ByCell = {}
        self._values: dict[tuple[Color, int, int], float] = {}
        for rival in self.rivals:
            row, laps = state.tokens[rival], self._laps(rival)
            self.threats += [guide.threats(rival, position, laps) for position in set(row)]
            for position in guide.needed(row):
                at = guide.cells[rival][position]
                if at is not None and not guide.is_sheltered(rival, position, row.count(position)):
                    self.prizes[at] = self.prizes.get(at, 0) + guide.worth[position]
        if guide.adds_moves:
            self.threats += self._added_threats()

    def after_walking(self, move: Move) -> float:
        """Score a move that ends where its path does, which is quicker than playing it."""
        row, gain = list(self.state.tokens[self.me]), 0.0
        for step in move.steps:
            row[step.token] = step.target
            gain += self.prizes.get(self.guide.cells[self.me][step.target], 0)
        if self.guide.homes.issuperset(self.guide.needed(row)):
            return _FINISH
        return self._own_value(self.me, row) + gain

    def after_playing(self, move: Move) -> float:
        """Score any move, by the state that it leads to."""
        before, then, me = self.state, apply(self.state, move), self.me
        if me in then.winners or all(color in then.finished for color in self.side):
            sharers = 1 if before.rules.teams else len(then.winners) or 1  # A tie is shared.
            return _FINISH / sharers
        if then.is_over or me in then.resigned:  # By the limit on turns, or an extra rule.
            return -_FINISH
        gain = fsum(
            self._worth(before.tokens[rival]) - self._worth(then.tokens[rival])
            for rival in self.rivals
            if then.tokens[rival] != before.tokens[rival] and rival not in then.finished
        )
        return fsum(self._own_value(color, then.tokens[color]) for color in self.side) + gain

    def _worth(self, row: Sequence[int]) -> float:
        return fsum(self.guide.worth[position] for position in self.guide.needed(row))

    def _own_value(self, color: Color, row: Sequence[int]) -> float:
        values = []
        for position in self.guide.needed(row):
            if (stack := (color, position, row.count(position))) not in self._values:
                self._values[stack] = self._token_value(*stack)
            values.append(self._values[stack])
        return fsum(values)

    def _token_value(self, color: Color, position: int, stack: int) -> float:
        guide, prizes = self.guide, self.prizes
        worth, at = guide.worth[position], guide.cells[color][position]
        if at is None:
            return worth
        reach = guide.threats(color, position, self._laps(color))
        prey = fsum([prizes[cell] * reach[cell] for cell in reach.keys() & prizes])
        chase = _CHASE * prey / stack  # A stack threatens no more than one token does.
        if guide.is_sheltered(color, position, stack):
            return worth + _SHELTERED + chase
        risk = _EXPOSED + _HUNTED * fsum([threat.get(at, 0) for threat in self.threats])
        return worth * (1 - risk) + chase

    def _laps(self, color: Color) -> bool:
        return self.state.rules.capture_first and color not in self.state.has_captured

    def _added_threats(self) -> list[ByCell]:
        """Return the cells on which the opponents could now land by an extra rule's move."""
        state, names = self.state, {rule.name for rule in self.state.rules.extra_rules}
        rolls = [die if state.rules.dice == 1 else (die, die) for die in FACES]
        threats: list[ByCell] = []
        while (state := skip_turn(state)).turn is not self.me and not state.is_over:
            if state.turn in self.rivals:
                cells = self.guide.cells
                steps = [s for roll in rolls for m in legal_moves(state, roll) for s in m.steps]
                threats.append({cells[s.color][s.target]: 1 for s in steps if s.rule in names})
        return threats
