"""The value network, in the standard library alone.

Every player is scored by the same two layers. The first looks at each token: where it stands,
and every token that it may meet. The second looks at the sum of those, and at the race.

A vector is one long integer with a lane of 32 bits for each unit, so that a single addition in
C does the work of a loop in Python. Weights are fixed-point, and the sums are exact, so a score
is the same on every platform.
"""

import json
import struct
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from importlib import resources
from operator import itemgetter, mul
from typing import Any, Final, NamedTuple, TypeAlias

from ludo_rules import HOME, STANDARD_BOARD, Color, Ruleset, State
from ludo_rules._internal import partner, steps_to_finish

from . import features
from .features import KINDS, Token

COLORS: Final = STANDARD_BOARD.colors
COLUMN: Final = STANDARD_BOARD.entry + 1
START: Final = 0

SCALE: Final = 1024  # A weight of 1.0 in the file.
_LANE: Final = 32

Vector: TypeAlias = int
# What every other token adds to one token's vector, by first, seat and kind, flattened.
Outlook: TypeAlias = list[Vector]
_FIRST: Final = len(COLORS) * len(KINDS)  # Where the second half of an outlook begins.


class _Layer:
    """A row of weights for each feature, and the arithmetic of vectors of that width."""

    def __init__(self, rows: Mapping[str, Sequence[int]], scale: int = 1) -> None:
        self.rows = {name: _pack(row) * scale for name, row in rows.items()}
        width = len(next(iter(rows.values())))
        self._signs = _pack([1 << (_LANE - 1)] * width)
        self._layout = struct.Struct(f"<{width}I")

    def total(self, names: Iterable[str]) -> Vector:
        """Add up the rows of some features."""
        return sum(self.rows[name] for name in names)

    def relu(self, vector: Vector) -> Vector:
        """Set the negative lanes to zero."""
        vector += self._signs  # Now no lane borrows, and the top bit is set in those to keep.
        kept = vector & self._signs
        return vector & (kept - (kept >> (_LANE - 1)))

    def dot(self, vector: Vector, weights: Sequence[int]) -> int:
        """Weigh the lanes of a vector that has no negative one. The weights may be vectors."""
        lanes = self._layout.unpack(vector.to_bytes(self._layout.size, "little"))
        total: int = sum(map(mul, lanes, weights))
        return total


def _pack(row: Sequence[int]) -> Vector:
    return sum(weight << (_LANE * unit) for unit, weight in enumerate(row))


class _Place(NamedTuple):
    """What one token gives, wherever the others stand."""

    own: Vector
    outlook: Outlook | None  # Off the track, it meets nobody.
    entry: int  # Where it is in the outlooks of others, if its owner rolls later than theirs.
    rank: Vector  # For the second layer.


class _Side(NamedTuple):
    """What one player's tokens give, wherever the others stand."""

    places: list[_Place]
    race: Vector
    as_rival: Vector
    as_partner: Vector


class Network:
    """Scores players, given weights as ``examples/train_bot.py`` writes them."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self._token = _Layer(weights["token"])
        self._player = _Layer(weights["player"], SCALE)  # It adds its rows to products of two.
        self._hidden = [_pack(row) for row in weights["hidden"]]
        self._output: list[int] = weights["output"]
        # A move changes little, so nearly all that it leaves has been worked out before.
        self._side = lru_cache(maxsize=1024)(self._work_out_side)
        self._place = lru_cache(maxsize=4096)(self._work_out_place)
        self._setting = lru_cache(maxsize=256)(self._work_out_setting)
        self._outlook = cache(self._work_out_outlook)
        self._sightings = cache(self._work_out_sightings)
        self._stage = cache(self._work_out_stage)

    def scores(self, state: State, order: Sequence[Color]) -> list[float]:
        """Score the players still in the game, given in *order* from the one to move."""
        rules, relu = state.rules, self._token.relu
        sides = [self._side(rules, color, state.tokens[color]) for color in order]
        rivals = sum([side.as_rival for side in sides])
        entries = [place.entry for side in sides for place in side.places]
        done, scores = 0, []
        for wait, side in enumerate(sides):
            for_tokens, for_player = self._setting(rules, len(sides), wait, state.sixes)
            in_sight, pooled = itemgetter(*entries), 0
            for own, outlook, _, _ in side.places:
                pooled += relu(sum(in_sight(outlook) if outlook else (), own + for_tokens))
                entries[done] += _FIRST  # To all who follow, this player rolls first.
                done += 1

            race = for_player + side.race + rivals - side.as_rival
            if rules.teams and (ally := partner(order[wait])) in order:
                theirs = sides[order.index(ally)]
                race += theirs.as_partner - theirs.as_rival
            hidden = self._player.relu(race + self._token.dot(pooled, self._hidden))
            scores.append(self._player.dot(hidden, self._output) / SCALE**3)
        return scores

    def _work_out_side(self, rules: Ruleset, color: Color, row: tuple[int, ...]) -> _Side:
        positions = sorted(row, reverse=True)
        places = [
            self._place(rules, color, at, row.count(at) > 1, leaders)
            for leaders, at in enumerate(positions)
            if at != HOME
        ]
        steps = steps_to_finish(row, rules)
        return _Side(places, sum([place.rank for place in places]), *self._stage(steps))

    def _work_out_place(
        self, rules: Ruleset, color: Color, position: int, stacked: bool, leaders: int
    ) -> _Place:
        token = features.token(rules, color, position, stacked)
        rank, placed = features.rank(rules, leaders, position)
        return _Place(
            self._token.total([*features.footing(rules, color, token), rank]),
            self._outlook(color, token, rules.teams) if START <= position < COLUMN else None,
            color.seat * len(KINDS) + KINDS.index(token),
            self._player.rows[placed],
        )

    def _work_out_outlook(self, color: Color, mine: Token, teams: bool) -> Outlook:
        outlook = []
        for first in False, True:
            for other in COLORS:
                outlook += self._sightings(mine, (other.seat - color.seat) % 4, teams, first)
        return outlook

    def _work_out_sightings(
        self, mine: Token, apart: int, teams: bool, first: bool
    ) -> list[Vector]:
        names = (features.sighting(mine, other, apart, teams, first) for other in KINDS)
        return [self._token.rows[name] if name else 0 for name in names]

    def _work_out_stage(self, steps: int) -> tuple[Vector, Vector]:
        rows = self._player.rows
        return rows[features.stage(False, steps)], rows[features.stage(True, steps)]

    def _work_out_setting(
        self, rules: Ruleset, players: int, wait: int, sixes: int
    ) -> tuple[Vector, Vector]:
        names = [*features.options(rules), features.turn(players, wait, sixes)]
        return self._token.total(names), self._player.total(names)


@cache
def shipped() -> Network:
    """Return the network that comes with the package. The first call reads its weights."""
    return Network(json.loads(resources.files(__package__).joinpath("weights.json").read_bytes()))
