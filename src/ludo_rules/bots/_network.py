"""The value network, in the standard library alone.

Every player is scored by the same two layers. The first looks at each token: where it stands,
and every token that it may meet. The second looks at the sum of those, and at the race.

A vector is one long integer with a lane of 32 bits for each unit, so that a single addition in
C does the work of a loop in Python. Weights are fixed-point, and the sums are exact: a score is
the same on every platform, in whatever order the tokens are listed.
"""

import json
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache, partial
from importlib import resources
from operator import mul
from typing import Any, Final, NamedTuple

from ludo_rules._core.board import HOME, Color, partner, steps_to_go
from ludo_rules._core.ruleset import Ruleset
from ludo_rules._core.state import State

from . import _features as features
from ._features import Token

SCALE: Final = 1024  # A weight of 1.0 in the file.
_LANE: Final = 32

Vector = int
Watch = Callable[[Token], Vector]


class _Layer:
    """A row of weights for each feature, and the arithmetic of vectors of that width."""

    def __init__(self, rows: Mapping[str, Sequence[int]], scale: int = 1) -> None:
        self._rows = {name: _pack(row) * scale for name, row in rows.items()}
        width = len(next(iter(rows.values())))
        self._signs = _pack([1 << _LANE - 1] * width)
        self._layout = struct.Struct(f"<{width}I")

    def total(self, names: Iterable[str | None]) -> Vector:
        """Add up the rows of some features."""
        return sum(self._rows[name] for name in names if name)

    def relu(self, vector: Vector) -> Vector:
        """Set the negative lanes to zero."""
        vector += self._signs  # Now no lane borrows, and the top bit is set in those to keep.
        kept = vector & self._signs
        return vector & kept - (kept >> _LANE - 1)

    def dot(self, vector: Vector, weights: Sequence[int]) -> int:
        """Weigh the lanes of a vector that has no negative one. The weights may be vectors."""
        lanes = self._layout.unpack(vector.to_bytes(self._layout.size, "little"))
        total: int = sum(map(mul, lanes, weights))
        return total


def _pack(row: Sequence[int]) -> Vector:
    return sum(weight << _LANE * unit for unit, weight in enumerate(row))


class _Side(NamedTuple):
    """What one player's tokens give, wherever the others stand."""

    tokens: tuple[Token, ...]
    #: For each token: its own rows, and its rows for a token that rolls first, and later.
    views: list[tuple[Vector, Watch, Watch]]
    race: Vector
    as_rival: Vector
    as_partner: Vector


class Network:
    """Scores players, given weights as ``examples/train_bot.py`` writes them."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self._token = _Layer(weights["token"])
        # The second layer adds its rows to products of two weights.
        self._player = _Layer(weights["player"], SCALE)
        self._hidden = [_pack(row) for row in weights["hidden"]]
        self._output: list[int] = weights["output"]
        # A move changes one or two rows, so a search finds most sides here.
        self._side = lru_cache(maxsize=4096)(self._work_out_side)
        self._setting = lru_cache(maxsize=256)(self._work_out_setting)
        self._token_at = lru_cache(maxsize=4096)(self._work_out_token)
        self._watches = cache(self._work_out_watches)

    def scores(self, state: State, order: Sequence[Color]) -> list[float]:
        """Score the players still in the game, given in *order* from the one to move."""
        rules, relu = state.rules, self._token.relu
        sides = [self._side(rules, color, state.tokens[color]) for color in order]
        rivals = sum([side.as_rival for side in sides])
        first: tuple[Token, ...] = ()
        later = sum([side.tokens for side in sides], first)
        scores = []
        for wait, side in enumerate(sides):
            for_token, for_player = self._setting(rules, len(sides), wait, state.sixes)
            later = later[len(side.tokens) :]
            pooled = 0
            for own, sees_first, sees_later in side.views:
                seen = sum(map(sees_first, first), own + for_token)
                pooled += relu(sum(map(sees_later, later), seen))
            first += side.tokens

            race = for_player + side.race + rivals - side.as_rival
            if rules.teams and (ally := partner(order[wait])) in order:
                theirs = sides[order.index(ally)]
                race += theirs.as_partner - theirs.as_rival
            hidden = self._player.relu(race + self._token.dot(pooled, self._hidden))
            scores.append(self._player.dot(hidden, self._output) / SCALE**3)
        return scores

    def _work_out_side(self, rules: Ruleset, color: Color, row: tuple[int, ...]) -> _Side:
        positions = sorted(row, reverse=True)
        tokens, ranks, race = [], [], 0
        for leaders, at in enumerate(positions):
            if at != HOME:
                token, rank, placed = self._token_at(rules, color, at, row.count(at) > 1, leaders)
                tokens.append(token)
                ranks.append(rank)
                race += placed
        views = []
        for token, rank in zip(tokens, ranks, strict=True):
            watches = self._watches(token, rules.teams)
            views.append((sum(map(watches[1], tokens), rank), *watches))
        steps = sum(map(steps_to_go, positions[: rules._tokens_needed]))
        as_rival, as_partner = (
            self._player.total([features.stage(f, steps)]) for f in (False, True)
        )
        return _Side(tuple(tokens), views, race, as_rival, as_partner)

    def _work_out_token(
        self, rules: Ruleset, color: Color, position: int, stacked: bool, leaders: int
    ) -> tuple[Token, Vector, Vector]:
        token = features.token(rules, color, position, stacked)
        rank, placed = features.rank(rules, leaders, position)
        own = self._token.total([*features.footing(rules, token), rank])
        return token, own, self._player.total([placed])

    def _work_out_watches(self, mine: Token, teams: bool) -> tuple[Watch, Watch]:
        def watch(first: bool, other: Token) -> Vector:
            return self._token.total([features.sighting(mine, teams, first, other)])

        return cache(partial(watch, True)), cache(partial(watch, False))

    def _work_out_setting(
        self, rules: Ruleset, players: int, wait: int, sixes: int
    ) -> tuple[Vector, Vector]:
        names = [*features.options(rules), features.turn(players, wait, sixes)]
        return self._token.total(names), self._player.total(names)


@cache
def shipped() -> Network:
    """Return the network that comes with the package. The first call reads its weights."""
    return Network(json.loads(resources.files(__package__).joinpath("weights.json").read_bytes()))
