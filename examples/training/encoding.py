"""The package's features, worked out for a whole batch at once.

The trainer and the package must describe a position alike, so this borrows the package's private
feature names. A network of your own would bring its own.
"""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
import numpy.typing as npt

from ludo_rules import HOME, YARD, Color, Ruleset
from ludo_rules.batch import Batch
from ludo_rules.bots._network import features

Array = npt.NDArray[Any]
Rows = npt.NDArray[np.uint16]  # Numbers of rows of weights. Row 0 is no feature, and holds zeros.

POSITIONS = range(YARD, HOME)
KINDS = len(features.KINDS)
# A player is six lists of rows: one for each token, one that those share, and one for the second
# layer. Each ends at its first 0.
SHARED, RACE, LISTS, LENGTH = 4, 5, 6, 20


class Vocabulary(dict[str | None, int]):
    """Gives each feature of one layer the next free row."""

    def __init__(self) -> None:
        super().__init__({None: 0})

    def __missing__(self, name: str) -> int:
        return self.setdefault(name, len(self))


class Tables(NamedTuple):
    """The package's features under one ruleset, as arrays that a kernel can read."""

    needed: int
    tokens: Rows  # By seat, position and stacked: its kind, and the two rows of its footing.
    ranks: Rows  # By leaders and position: a row for each layer.
    sightings: Rows  # By my kind, and then by first, seats apart and the other's kind, flattened.
    stages: Rows  # By seats apart and steps.
    turns: Rows  # By players, wait and sixes: a row for each layer.
    options: Rows  # For each option in force: a row for each layer.


class Encoder:
    """Turns a batch under any of *rulesets* into lists of rows, by game and seat."""

    def __init__(self, rulesets: Iterable[Ruleset]) -> None:
        self.token, self.player = Vocabulary(), Vocabulary()
        self._sightings = {teams: self._tabulate_sightings(teams) for teams in (False, True)}
        self._tables = {rules: self._tabulate(rules) for rules in rulesets}

    def __call__(self, batch: Batch) -> Rows:
        tables = self._tables[batch.rules]
        return encode(tables, batch.positions, batch.active, batch.turn, batch.sixes)

    def _tabulate_sightings(self, teams: bool) -> Rows:
        def sighting(mine: features.Token, first: bool, apart: int, other: features.Token) -> int:
            return self.token[features.sighting(mine, other, apart, teams, first)]

        table = tabulate(sighting, features.KINDS, (False, True), range(4), features.KINDS)
        return table.reshape(KINDS, -1)

    def _tabulate(self, rules: Ruleset) -> Tables:
        def token(color: Color, position: int, stacked: bool) -> list[int]:
            mine = features.token(rules, color, position, stacked)
            footing = [self.token[name] for name in features.footing(rules, color, mine)]
            return [features.KINDS.index(mine), *footing]

        def rank(leaders: int, position: int) -> tuple[int, int]:
            plain, placed = features.rank(rules, leaders, position)
            return self.token[plain], self.player[placed]

        def stage(apart: int, steps: int) -> int:
            return self.player[features.stage(features.is_friend(apart, rules.teams), steps)]

        def turn(players: int, wait: int, sixes: int) -> tuple[int, int]:
            return in_both(features.turn(players, wait, sixes) if players > max(wait, 1) else None)

        def in_both(name: str | None) -> tuple[int, int]:
            return self.token[name], self.player[name]

        return Tables(
            needed=rules.tokens_to_win or rules.tokens_per_player,
            tokens=tabulate(token, list(Color), POSITIONS, (False, True)),
            ranks=tabulate(rank, range(4), POSITIONS),
            sightings=self._sightings[rules.teams],
            stages=tabulate(stage, range(4), range(4 * len(POSITIONS) + 1)),
            turns=tabulate(turn, range(5), range(4), range(3)),
            options=tabulate(in_both, features.options(rules)),
        )


def tabulate(entry: Callable[..., Any], *axes: Sequence[Any]) -> Rows:
    """Return an array with *entry* worked out at every point of *axes*."""
    values = np.array([entry(*point) for point in itertools.product(*axes)], np.uint16)
    return values.reshape(*map(len, axes), *values.shape[1:])


@numba.njit()
def encode(tables: Tables, positions: Array, active: Array, turn: Array, sixes: Array) -> Rows:
    """Return the lists of each active player. The others have empty ones."""
    needed, tokens, ranks, sightings, stages, turns, options = tables
    lists = np.zeros((len(positions), 4, LISTS, LENGTH), np.uint16)
    # Indices are unsigned, since Numba checks a signed one for counting from the end.
    order = np.empty(4, np.uint16)  # The active seats, from the one to move.
    steps = np.empty(4, np.uint16)  # By wait.
    present = np.empty((16, 3), np.uint16)  # The wait, list and kind of each token not home.
    seen = np.empty(16, np.uint16)  # The same tokens as columns of `sightings`.
    for game in range(len(positions)):
        players = count = 0
        for later in range(4):
            order[players] = (turn[game] + later) & 3
            players += active[game, order[players]]

        for wait in range(players):
            seat, slot, steps[wait] = order[wait], 0, 0
            for token in range(positions.shape[2]):
                at = positions[game, seat, token]
                if at == HOME:
                    continue
                leaders = stacked = 0
                for other in range(positions.shape[2]):
                    there = positions[game, seat, other]
                    leaders += (there > at) | ((there == at) & (other < token))
                    stacked |= (there == at) & (other != token)
                place = np.uint8(at - YARD)
                lists[game, seat, slot, 0] = tokens[seat, place, stacked, 1]
                lists[game, seat, slot, 1] = tokens[seat, place, stacked, 2]
                lists[game, seat, slot, 2] = ranks[leaders, place, 0]
                lists[game, seat, RACE, slot] = ranks[leaders, place, 1]
                present[count, 0], present[count, 1] = wait, slot
                present[count, 2] = tokens[seat, place, stacked, 0]
                steps[wait] += (HOME - at) * (leaders < needed)
                count, slot = count + 1, slot + 1

        mine = 0
        for wait in range(players):
            seat, end = order[wait], 0
            for other in range(count):
                first, apart = present[other, 0] < wait, (order[present[other, 0]] - seat) & 3
                seen[other] = (4 * first + apart) * KINDS + present[other, 2]
            while mine < count and present[mine, 0] == wait:
                into, kind, item = present[mine, 1], present[mine, 2], np.uint64(3)
                for other in range(count):
                    row = lists[game, seat, into, item] = sightings[kind, seen[other]]
                    item += np.uint64(row != 0)
                mine, end = mine + 1, end + 1

            for other in range(players):
                if other != wait:
                    lists[game, seat, RACE, end] = stages[(order[other] - seat) & 3, steps[other]]
                    end += 1
            lists[game, seat, SHARED, 0] = turns[players, wait, sixes[game], 0]
            lists[game, seat, RACE, end] = turns[players, wait, sixes[game], 1]
            for option in range(len(options)):
                lists[game, seat, SHARED, 1 + option] = options[option, 0]
                lists[game, seat, RACE, end + 1 + option] = options[option, 1]
    return lists
