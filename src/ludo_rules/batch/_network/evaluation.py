"""The three layers of ``bots/_network/evaluation.py`` once more, on records.

Each function leaves its results in *work*, where the next one finds them, and where the trainer
finds what it needs for the gradients.
"""

from typing import Final, NamedTuple

import numpy as np

from ludo_rules import HOME, Ruleset
from ludo_rules._internal import MAX_TOKENS
from ludo_rules.bots._network.features import COLUMN, OPPOSITE, TOKENS

from .._compiling import F, inlined, kernel
from .._kernels import Array, Game, Rules, _count
from .._records import SEATS, rules_record
from .tables import NOTHING, Record, blank_work, features_record, meetings
from .vectors import product, put, relu, row, total, zeros

_COLUMN: Final = HOME - COLUMN  # The greatest distance in the column.
_KINDS: Final = len(TOKENS)


class Judge(NamedTuple):
    """All that it takes to judge the games of one ruleset, in one thread."""

    rules: Rules
    features: Record
    meetings: Array
    weights: Record
    work: Record


def new_judge(rules: Ruleset, weights: Record) -> Judge:
    """Return a judge with room of its own to work in."""
    tables = rules_record(rules), features_record(rules), meetings(rules.teams)
    return Judge(*tables, weights, blank_work(weights))


def compiled(function: F) -> F:
    """Compile a function that makes no array, so that Numba need not count references to any."""
    return kernel(function, _nrt=False, error_model="numpy")


@compiled
def evaluate(game: Game, judge: Judge) -> None:
    """Work out each seat's chance of finishing next, or of having won, in ``work.chances``."""
    work = judge.work
    if game.winners:
        for seat in range(SEATS):
            work.chances[seat] = game.winners >> seat & 1
        return
    _seat_players(game, judge.features, work)
    outside = _list_features(game, judge.features, work)
    _list_meetings(judge.meetings, outside, work)
    _token_layer(judge.weights, work)
    _player_layer(judge.weights, work)
    _table_layer(judge.weights, work)
    _share_chances(judge.features.teams, game.active, work)


@inlined
def _seat_players(game: Game, features: Record, work: Record) -> None:
    players = 0
    for later in range(SEATS):
        seat = (game.turn + later) % SEATS
        work.seats[players] = seat
        players += game.active >> seat & 1
    work.players = players
    for player in range(players):
        work.partners[player] = -1
        if features.teams:
            for other in range(players):
                if (work.seats[player] + OPPOSITE) % SEATS == work.seats[other]:
                    work.partners[player] = other


@inlined
def _list_features(game: Game, features: Record, work: Record) -> int:
    """List all features but meetings, and return how many tokens are outside their columns."""
    token = outside = 0
    for player in range(work.players):
        seat, rows = work.seats[player], work.player_rows[player]
        rows[0] = features.seatings[seat, game.active, game.turn]
        rows[1] = features.throws[game.sixes, game.tries] if player == 0 else NOTHING
        count = 2
        for option in range(features.option_count):
            rows[count] = features.options[option]
            count += 1

        for index in range(MAX_TOKENS):
            distance = game.distances[seat, index]
            if distance == 0:
                continue
            leaders = np.uint64(0)
            for other in range(MAX_TOKENS):  # Of two on one position, the first leads.
                leaders += np.uint64(game.distances[seat, other] < distance + (other < index))
            described = features.tokens[seat, distance, np.uint8(_count(game, seat, distance) > 1)]
            work.token_rows[token, 0] = described[1]
            work.token_rows[token, 1] = described[2]
            work.token_rows[token, 2] = features.ranks[leaders, distance, 0]
            work.token_row_counts[token] = 3
            rows[count] = features.ranks[leaders, distance, 1]
            work.outside[outside, 0] = token
            work.outside[outside, 1] = player
            work.outside[outside, 2] = described[0]
            count, token, outside = count + 1, token + 1, outside + (distance > _COLUMN)
        work.player_row_counts[player], work.first_tokens[player + 1] = count, token
    return outside


@inlined
def _list_meetings(table: Array, outside: int, work: Record) -> None:
    seen_by = -1
    for mine in range(outside):
        token, player, kind = work.outside[mine, 0], work.outside[mine, 1], work.outside[mine, 2]
        if player != seen_by:
            seen_by = player
            for other in range(outside):
                owner = work.outside[other, 1]
                seats = (SEATS + work.seats[owner] - work.seats[player]) % SEATS
                group = (owner < player) * SEATS + seats
                work.columns[other] = group * _KINDS + work.outside[other, 2]
        count = np.uint64(3)  # Unsigned, or Numba would check it for counting from the end.
        for other in range(outside):
            found = work.token_rows[token, count] = table[kind, work.columns[other]]
            count += np.uint64(found != NOTHING)
        work.token_row_counts[token] = count


@inlined
def _token_layer(weights: Record, work: Record) -> None:
    for player in range(work.players):
        shared = pooled = zeros(weights.token)
        for item in range(work.player_row_counts[player]):
            shared += row(weights.player_to_token, work.player_rows[player, item])
        for token in range(work.first_tokens[player], work.first_tokens[player + 1]):
            units = shared
            for item in range(work.token_row_counts[token]):
                units += row(weights.token, work.token_rows[token, item])
            put(work.token_units, token, relu(units))
            pooled += relu(units)
        put(work.token_sums, player, pooled)


@inlined
def _player_layer(weights: Record, work: Record) -> None:
    for player in range(work.players):
        units = product(work.token_sums, player, weights.token_to_player)
        for item in range(work.player_row_counts[player]):
            units += row(weights.player, work.player_rows[player, item])
        put(work.player_units, player, relu(units))


@inlined
def _table_layer(weights: Record, work: Record) -> None:
    for player in range(work.players):
        opponents = zeros(work.player_units)
        for other in range(work.players):
            if other != player and other != work.partners[player]:
                opponents += row(work.player_units, other)
        put(work.opponent_sums, player, opponents)
    for seat in range(SEATS):
        work.scores[seat] = 0
    for player in range(work.players):
        units = row(weights.table, 0) + product(work.player_units, player, weights.own_to_table)
        units += product(work.opponent_sums, player, weights.opponent_to_table)
        if work.partners[player] >= 0:
            units += product(work.player_units, work.partners[player], weights.partner_to_table)
        put(work.table_units, player, relu(units))
        direct = total(row(work.player_units, player) * row(weights.player_to_score, 0))
        score = direct + total(relu(units) * row(weights.table_to_score, 0))
        work.scores[work.seats[player]] = score


@inlined
def _share_chances(teams: bool, active: int, work: Record) -> None:
    scores, chances = work.scores, work.chances
    if teams:
        lead = scores[0] + scores[2] - scores[1] - scores[3]
        chances[0] = chances[2] = 1 / (1 + np.exp(-lead))
        chances[1] = chances[3] = 1 / (1 + np.exp(lead))
        return
    best, odds = scores[work.seats[0]], np.float32(0)
    for player in range(1, work.players):
        best = max(best, scores[work.seats[player]])
    for seat in range(SEATS):
        chances[seat] = np.exp(scores[seat] - best) if active >> seat & 1 else 0
        odds += chances[seat]
    for seat in range(SEATS):
        chances[seat] /= odds
