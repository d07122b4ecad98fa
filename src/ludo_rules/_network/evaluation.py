"""The network in the standard library alone. It scores each player, and a softmax gives chances.

The same three layers score every player:

1. The *token* layer looks at each of their tokens: where it stands, and whom it may meet.
2. The *player* layer looks at the sum of those tokens.
3. The *table* layer looks at the player beside the opponents, and beside a partner.

A layer adds up rows of weights, and sets what is negative to zero. The weights are whole numbers
and the sums are exact, so a score is the same on every platform.
"""

import struct
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from itertools import chain, compress
from math import exp, floor, fsum
from operator import mul, sub
from typing import Final, Literal, NamedTuple, TypeAlias

from ludo_rules import Color, Ruleset, State
from ludo_rules._internal import partner

from . import features
from .features import CASES, LEADS, Features, Protection, Relation, Spot
from .weights import SCALE, Weights

Vector: TypeAlias = int


class Packing:
    """Vectors of *width* numbers, each of which fits in so many *bits*, its sign included.

    A vector is packed into one long integer. Adding two such integers adds the vectors, and
    multiplying one by a number multiplies the vector. So one operation in C does the work of a
    loop in Python.

    >>> packing = Packing(width=3, bits=32)
    >>> vector = 10 * packing.pack([1, -2, 3]) + packing.pack([5, 5, 5])
    >>> packing.unpack(packing.relu(vector))
    (15, 0, 35)
    """

    def __init__(self, width: int, bits: Literal[32, 64]) -> None:
        self._bits = bits
        self._top_bits = self.pack([1 << (bits - 1)] * width)
        self._layout = struct.Struct(f"<{width}{'I' if bits == 32 else 'Q'}")

    def pack(self, numbers: Sequence[int]) -> Vector:
        """Return the vector of these numbers."""
        return sum(number << (self._bits * place) for place, number in enumerate(numbers))

    def unpack(self, vector: Vector) -> tuple[int, ...]:
        """Return the numbers of a vector that has no negative one."""
        return self._layout.unpack(vector.to_bytes(self._layout.size, "little"))

    def relu(self, vector: Vector) -> Vector:
        """Set the negative numbers to zero."""
        # Raised by its top bit, no number borrows from the next, and that bit is set unless the
        # number was negative. Each set bit then becomes a mask of all the bits below it.
        raised = vector + self._top_bits
        kept = raised & self._top_bits
        return raised & (kept - (kept >> (self._bits - 1)))


def weighted_sum(numbers: Sequence[int], rows: Sequence[Vector]) -> Vector:
    """Multiply each row by its number, and add them up. The rows may be plain numbers too."""
    total: int = sum(map(mul, filter(None, numbers), compress(rows, numbers)))  # Many are zero.
    return total


class _Layers:
    """One network's weights as vectors, whatever the rules."""

    def __init__(self, weights: Weights) -> None:
        self._tables, width = weights.tables, weights.widths
        self.token = Packing(width["token"], 32)
        self._player = player = Packing(width["player"], 64)
        self._table = table = Packing(width["table"], 64)

        # Each layer multiplies by weights once more, and so by `SCALE`. Rows that are added to
        # such products are scaled to match.
        self._token_to_player = [player.pack(row) for row in self._tables["token_to_player"]]
        self._table_row = SCALE**2 * table.pack(self._tables["table"][0])
        as_own, self._as_opponent, as_partner = (
            [table.pack(row) for row in self._tables[f"{whose}_to_table"]]
            for whose in ("own", "opponent", "partner")
        )
        self._as_own_instead = list(map(sub, as_own, self._as_opponent))
        self._as_partner_instead = list(map(sub, as_partner, self._as_opponent))
        self._player_to_score = [SCALE * weight for weight in self._tables["player_to_score"][0]]
        self._table_to_score = self._tables["table_to_score"][0]

        self._row = lru_cache(maxsize=16384)(self._work_out_row)
        self.meetings = lru_cache(maxsize=8192)(self._work_out_meetings)

    def of_token(self, named: Features) -> Vector:
        """Return what a token's features add to the token layer."""
        return sum([self._row("token", *feature) for feature in named])

    def of_player(self, named: Features) -> tuple[Vector, Vector]:
        """Return what a player's features add to the token layer, and to the player layer."""
        to_token = sum([self._row("player_to_token", *feature) for feature in named])
        return to_token, SCALE * sum([self._row("player", *feature) for feature in named])

    def player_layer(self, token_sum: Vector, own_features: Vector) -> Vector:
        """Return a player's units, given the sum of those of their tokens."""
        from_tokens = weighted_sum(self.token.unpack(token_sum), self._token_to_player)
        return self._player.relu(from_tokens + own_features)

    def table_layer(self, players: dict[Color, Vector], teams: bool) -> dict[Color, float]:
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

    def _work_out_row(self, table: str, phrase: str, share: float) -> Vector:
        row = [round(share * weight) for weight in self._tables[table].get(phrase, ())]
        return (self._player if table == "player" else self.token).pack(row)

    def _work_out_meetings(self, relation: Relation, mine: Protection) -> list[Vector]:
        return [self.of_token(features.meeting(relation, mine, *case)) for case in CASES]


class _Tokens(NamedTuple):
    """What is known about one player's tokens without looking at the other players."""

    alone: list[Vector]  # For each token that is not home: the sum of its own features.
    meetings: list[list[Vector]]  # For each of those: what any other token adds to that.
    outside: list[int]  # For each that can meet others: where their meetings list it.
    for_player: Vector  # What their ranks add to the player layer.
    merit: int


class Network:
    """Judges the positions of one ruleset by the given *weights*."""

    def __init__(self, weights: Weights, rules: Ruleset) -> None:
        self._rules, self._layers = rules, _layers(weights)
        self._describer = describer = features.describer(rules)
        self._options = tuple(chain(*features.options(rules).values()))
        self._spots = {spot: len(CASES) * n for n, spot in enumerate(describer.spots)}
        self._places = {at: n for n, at in enumerate(describer.best_first)}

        # A move changes little, so nearly all that it leaves has been worked out before.
        self._tokens = lru_cache(maxsize=1024)(self._work_out_tokens)
        self._setting = lru_cache(maxsize=1024)(self._work_out_setting)
        self._timing = lru_cache(maxsize=4096)(self._work_out_timing)
        self._standing = cache(self._work_out_standing)
        self._rank = cache(self._work_out_rank)
        self._meetings = cache(self._work_out_meetings)

    def chances(self, state: State, order: tuple[Color, ...]) -> dict[Color, float]:
        """Return each side's chance of finishing next. *order* is as `turn_order` gives it."""
        scores = self._scores(state, order)
        if self._rules.teams:
            scores = {c: scores.get(c, 0.0) + scores.get(partner(c), 0.0) for c in state.tokens}
        best = max(scores.values())
        odds = {color: exp(score - best) for color, score in scores.items()}
        total = fsum(odds.values()) / (2 if self._rules.teams else 1)  # A team is in there twice.
        return {color: share / total for color, share in odds.items()}

    def _scores(self, state: State, order: tuple[Color, ...]) -> dict[Color, float]:
        rules, layers = self._rules, self._layers
        tokens = {color: self._tokens_of(state, color) for color in order}
        players = {}
        for color, own in tokens.items():
            throws = (state.sixes, state.tries) if color is state.turn else None
            for_tokens, for_player, starts = self._setting(order, color, throws)
            if rules.turn_limit:
                lead = own.merit - max(other.merit for other in tokens.values() if other is not own)
                timing = self._timing(rules.turn_limit - state.turns.get(color, 0), lead)
                for_tokens, for_player = for_tokens + timing[0], for_player + timing[1]
            owners = zip(starts, tokens.values(), strict=True)
            in_view = [start + number for start, theirs in owners for number in theirs.outside]
            token_sum = 0
            for alone, meetings in zip(own.alone, own.meetings, strict=True):
                met = filter(None, map(meetings.__getitem__, in_view)) if meetings else ()
                token_sum += layers.token.relu(sum(met, alone + for_tokens))
            players[color] = layers.player_layer(token_sum, for_player + own.for_player)
        return layers.table_layer(players, rules.teams)

    def _tokens_of(self, state: State, color: Color) -> _Tokens:
        row, last = state.tokens[color], state.last_moved
        laps = self._rules.capture_first and color not in state.has_captured
        at_risk = row[last[1]] if last and last[0] is color and state.sixes == 2 else None
        return self._tokens(color, row, laps, at_risk)

    def _work_out_tokens(
        self, color: Color, row: tuple[int, ...], laps: bool, at_risk: int | None
    ) -> _Tokens:
        in_order = list(enumerate(sorted(row, key=self._places.__getitem__)))
        left = [(leaders, at) for leaders, at in in_order if at != self._rules.board.home]
        ranks = [self._rank(*token) for token in left]
        shared, for_player = self._layers.of_player(features.MUST_LAP) if laps else (0, 0)
        for _, to_tokens, to_player in ranks:
            shared, for_player = shared + to_tokens, for_player + to_player
        alone, meetings, outside = [], [], []
        for (_, at), rank in zip(left, ranks, strict=True):
            stacked = row.count(at) > 1
            standing, met, number = self._standing(color, at, laps, stacked, at == at_risk)
            alone.append(standing + rank[0] + shared)
            meetings.append(met)
            if met:
                outside.append(number)
        timed = in_order if self._rules.turn_limit else ()
        merit = sum([self._describer.merit(*token) for token in timed])
        return _Tokens(alone, meetings, outside, for_player, merit)

    def _work_out_rank(self, leaders: int, position: int) -> tuple[Vector, Vector, Vector]:
        rank = self._describer.rank(leaders, position)
        return self._layers.of_token(rank), *self._layers.of_player(rank)

    def _work_out_standing(
        self, color: Color, position: int, laps: bool, stacked: bool, at_risk: bool
    ) -> tuple[Vector, list[Vector], int]:
        """Return the sum of a token's standing, its meetings, and where those of others list it."""
        describer, spot = self._describer, Spot(position, laps)
        standing = self._layers.of_token(describer.standing(color, spot, stacked, at_risk))
        protection = describer.protection(color, position, stacked)
        meetings = self._meetings(spot, protection) if describer.can_meet(position) else []
        return standing, meetings, self._spots[spot] + CASES.index((protection, False))

    def _work_out_meetings(self, spot: Spot, protection: Protection) -> list[Vector]:
        """Return a row for each other token that there can be: by its seat, spot and case."""
        relations = self._describer.relations(spot)
        return list(chain(*(self._layers.meetings(each, protection) for each in relations)))

    def _work_out_setting(
        self, order: tuple[Color, ...], color: Color, throws: tuple[int, int] | None
    ) -> tuple[Vector, Vector, list[int]]:
        """Return what the rules and the turn add, and where meetings list each player's tokens."""
        named = self._describer.seating(color, order) + self._options
        named += self._describer.throws(*throws) if throws else ()
        arms, size = self._rules.board.arms, len(CASES) * len(self._spots)
        sooner = partial(self._describer.is_sooner, order[0], color)
        starts = [(other.seat - color.seat) % arms * size + sooner(other) for other in order]
        return *self._layers.of_player(named), starts

    def _work_out_timing(self, turns_left: int, lead: int) -> tuple[Vector, Vector]:
        units = min(max(floor(lead / features.lead_unit(turns_left) + 0.5), LEADS[0]), LEADS[-1])
        return self._layers.of_player(features.clock(turns_left) + features.lead(units))


_layers: Final = lru_cache(maxsize=32)(_Layers)


def turn_order(state: State) -> tuple[Color, ...]:
    """Return the colours that take turns, from the one to move."""
    playing = state.active if state.rules.partner_tokens == "never" else state.players
    first = playing.index(state.turn)
    return playing[first:] + playing[:first]
