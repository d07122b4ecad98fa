"""The network, which gives each player a score. The higher it is, the likelier they are to win.

The same three layers score every player:

1. The *token* layer looks at each of their tokens: where it stands, and whom it may meet.
2. The *player* layer looks at the sum of those tokens.
3. The *table* layer looks at the player beside the opponents, and beside a partner.

A layer adds up rows of weights, and sets what is negative to zero. The weights are whole numbers
and the sums are exact, so a score is the same on every platform.
"""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import resources
from operator import sub
from typing import NamedTuple

from ludo_rules import HOME, Color, Ruleset, State
from ludo_rules._internal import partner

from . import features
from .features import COLUMN, SEATS, TOKENS, Token
from .vectors import Packing, Vector, weighted_sum
from .weights import SCALE, Weights, widths


class _Tokens(NamedTuple):
    """What is known about one player's tokens without looking at the other players."""

    alone: list[Vector]  # For each token that is not home: the sum of its own features.
    meetings: list[list[Vector]]  # For each of those: what any other token adds to that.
    outside: list[int]  # For each that has not reached its column: its place in `TOKENS`.
    for_player: Vector  # What their ranks add to the player layer.


class Network:
    """Scores players by the given *weights*."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        width = widths(weights)
        self._token = token = Packing(width["token"], 32)
        self._player = player = Packing(width["player"], 64)
        self._table = table = Packing(width["table"], 64)

        # Each layer multiplies by weights once more, and so by `SCALE`. Rows that are added to
        # such products are scaled to match.
        self._token_rows = {name: token.pack(row) for name, row in weights["token"].items()}
        self._player_to_token = {n: token.pack(r) for n, r in weights["player_to_token"].items()}
        self._player_rows = {n: SCALE * player.pack(r) for n, r in weights["player"].items()}
        self._token_to_player = [player.pack(row) for row in weights["token_to_player"]]
        self._table_row = SCALE**2 * table.pack(weights["table"][0])
        as_own, self._as_opponent, as_partner = (
            [table.pack(row) for row in weights[f"{whose}_to_table"]]
            for whose in ("own", "opponent", "partner")
        )
        self._as_own_instead = list(map(sub, as_own, self._as_opponent))
        self._as_partner_instead = list(map(sub, as_partner, self._as_opponent))
        self._player_to_score = [SCALE * weight for weight in weights["player_to_score"][0]]
        self._table_to_score = weights["table_to_score"][0]

        # A move changes little, so nearly all that it leaves has been worked out before.
        self._tokens = lru_cache(maxsize=1024)(self._work_out_tokens)
        self._standing = lru_cache(maxsize=4096)(self._work_out_standing)
        self._setting = lru_cache(maxsize=1024)(self._work_out_setting)
        self._meetings = cache(self._work_out_meetings)

    def scores(self, state: State, order: tuple[Color, ...]) -> dict[Color, float]:
        """Score the players who are still in the game, given in *order* from the one to move."""
        tokens = {color: self._tokens(state.rules, color, state.tokens[color]) for color in order}
        players = {}
        for color, own in tokens.items():
            throws = (state.sixes, state.tries) if color is state.turn else None
            for_tokens, for_player = self._setting(state.rules, order, color, throws)
            token_sum = self._token_layer(own, for_tokens, _in_view(color, tokens))
            players[color] = self._player_layer(token_sum, for_player + own.for_player)
        return self._table_layer(players, state.rules.teams)

    def _token_layer(self, tokens: _Tokens, setting: Vector, in_view: Sequence[int]) -> Vector:
        """Return the sum of the units of one player's tokens."""
        total = 0
        for alone, meetings in zip(tokens.alone, tokens.meetings, strict=True):
            met = filter(None, map(meetings.__getitem__, in_view)) if meetings else ()
            total += self._token.relu(sum(met, alone + setting))
        return total

    def _player_layer(self, token_sum: Vector, own_features: Vector) -> Vector:
        from_tokens = weighted_sum(self._token.unpack(token_sum), self._token_to_player)
        return self._player.relu(from_tokens + own_features)

    def _table_layer(self, players: dict[Color, Vector], teams: bool) -> dict[Color, float]:
        """Return the scores, given each player's units in the player layer."""
        # Everybody is counted as an opponent once, and each player then corrects their own side.
        everybody = self._player.unpack(sum(players.values()))
        common = self._table_row + weighted_sum(everybody, self._as_opponent)
        units = {color: self._player.unpack(vector) for color, vector in players.items()}
        scores = {}
        for color, own in units.items():
            total = common + weighted_sum(own, self._as_own_instead)
            if teams and partner(color) in units:
                total += weighted_sum(units[partner(color)], self._as_partner_instead)
            table = self._table.unpack(self._table.relu(total))
            score = weighted_sum(table, self._table_to_score)
            scores[color] = (score + weighted_sum(own, self._player_to_score)) / SCALE**4
        return scores

    def _work_out_tokens(self, rules: Ruleset, color: Color, row: tuple[int, ...]) -> _Tokens:
        in_order = enumerate(sorted(row, reverse=True))
        left = [(leaders, at) for leaders, at in in_order if at != HOME]
        ranks = [features.rank(rules, leaders, at) for leaders, at in left]
        all_ranks = sum([self._player_to_token[rank] for rank in ranks])
        alone, meetings, outside = [], [], []
        for (_, at), rank in zip(left, ranks, strict=True):
            number, standing = self._standing(rules, color, at, row.count(at) > 1)
            alone.append(standing + self._token_rows[rank] + all_ranks)
            meetings.append(self._meetings(TOKENS[number], rules.teams) if at < COLUMN else [])
            if at < COLUMN:
                outside.append(number)
        return _Tokens(alone, meetings, outside, sum([self._player_rows[rank] for rank in ranks]))

    def _work_out_standing(
        self, rules: Ruleset, color: Color, position: int, stacked: bool
    ) -> tuple[int, Vector]:
        """Return a token's place in `TOKENS`, and the sum of the rows for where it stands."""
        token = features.describe(rules, color, position, stacked)
        names = features.standing(rules, color, token)
        return TOKENS.index(token), sum(self._token_rows[name] for name in names)

    def _work_out_meetings(self, mine: Token, teams: bool) -> list[Vector]:
        """Return a row for each other token that there can be, in the order of `_in_view`."""
        names = [
            features.meeting(mine, other, seats, teams, sooner)
            for sooner in (False, True)
            for seats in range(SEATS)
            for other in TOKENS
        ]
        return [self._token_rows[name] if name else 0 for name in names]

    def _work_out_setting(
        self, rules: Ruleset, order: tuple[Color, ...], color: Color, throws: tuple[int, int] | None
    ) -> tuple[Vector, Vector]:
        """Return what the rules and the turn add to the token layer, and to the player layer."""
        others = [_seats(color, other) for other in order if other is not color]
        names = [features.seating(others, _seats(color, order[0])), *features.options(rules)]
        if throws:
            names.append(features.throws(*throws))
        return (
            sum(self._player_to_token[name] for name in names),
            sum(self._player_rows[name] for name in names),
        )


def _in_view(color: Color, tokens: dict[Color, _Tokens]) -> list[int]:
    """Return where each token outside the columns is in the meetings of a token of *color*."""
    places, sooner = [], True
    for owner, theirs in tokens.items():
        sooner = sooner and owner is not color
        start = (sooner * SEATS + _seats(color, owner)) * len(TOKENS)
        places += [start + number for number in theirs.outside]
    return places


@cache
def _seats(color: Color, other: Color) -> int:
    """Return how many seats clockwise from *color* the *other* sits."""
    return (other.seat - color.seat) % SEATS


@cache
def shipped() -> Network:
    """Return the network that comes with the package. The first call reads its weights."""
    return Network(json.loads(resources.files(__package__).joinpath("weights.json").read_bytes()))
