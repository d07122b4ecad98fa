"""The layers of ``_network/evaluation.py`` for many games at once, and choosing plays by them."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Final, NamedTuple, TypeAlias

import numpy as np

from ludo_rules import LudoError, Ruleset, State, bots
from ludo_rules._internal import MAX_TOKENS, quote
from ludo_rules._network.weights import SCALE, TABLES, Weights, shipped

from .compiling import inlined, kernel
from .drivers import MOST_ROLLS, successors, throws
from .features import Listing, Sums, Tables, listing, tables_of
from .records import SEATS, Array, game_records
from .tables import rules_record

Arrays: TypeAlias = Mapping[str, Array]  # The tables of weights, by name.
Player: TypeAlias = Callable[[Array, Array], tuple[Array, Array]]  # Like `Judge.choose`.

_PLAYED_TOGETHER: Final = 4000
_CHUNK: Final = 1024  # The games whose layers fit in a processor's cache together.
_SURE: Final = 2  # The worth of a place that is won: more than a chance that rounds to 1.
_STRIDE: Final = np.uint64(0x9E3779B97F4A7C15)  # Spreads the keys of the dice out.


class Layers(NamedTuple):
    """What the network made of some games. The units are by game and slot."""

    found: Listing
    tokens: Array  # Also by token. They are kept only if they are asked for.
    token_sums: Array
    players: Array
    table: Array
    chances: Array  # By game and seat.


class Judge:
    """Judges games under *rules* by a network's weights, and by its *tables* of features."""

    def __init__(self, rules: Ruleset, weights: Arrays, tables: Tables) -> None:
        self.rules, self.weights, self._tables = rules, weights, tables
        self.record = rules_record(rules)

    def chances(self, games: Array) -> Array:
        """Return each seat's chance of finishing next, or its share of a game that is over."""
        chances = np.empty((len(games), self.rules.board.arms), np.float32)
        for first in range(0, len(games), _CHUNK):
            chances[first : first + _CHUNK] = self.layers(games[first : first + _CHUNK]).chances
        return chances

    def layers(self, games: Array, *, keep_tokens: bool = False) -> Layers:
        """Work out the units of each layer, and the chances."""
        weights, found = self.weights, listing(games, self._tables)
        shape, playing = (*found.seats.shape, -1), found.playing.reshape(-1, 1)
        sums = add_up(found.players, weights["player_to_token"])
        tokens = np.zeros((len(sums) * MAX_TOKENS if keep_tokens else 1, sums.shape[1]), "f4")
        _token_layer(found.tokens, weights["token"], sums, tokens, np.empty_like(tokens[:1]))

        players = add_up(found.players, weights["player"]) + sums @ weights["token_to_player"]
        np.maximum(players, 0, out=players)  # Whoever has left has no features, and so no units.

        # Everybody is counted as an opponent once, and each player then corrects their own side.
        as_opponent = weights["opponent_to_table"]
        table = (players @ (weights["own_to_table"] - as_opponent)).reshape(shape)
        table += (players.reshape(shape).sum(axis=1) @ as_opponent + weights["table"])[:, None]
        if self.rules.teams:
            as_partner = players @ (weights["partner_to_table"] - as_opponent)
            table += partners(as_partner.reshape(shape))
        table = np.maximum(table, 0, out=table).reshape(len(players), -1)

        scores = players @ weights["player_to_score"].T + table @ weights["table_to_score"].T
        chances = np.zeros((len(games), self.rules.board.arms), np.float32)
        _softmax(games, found, (scores * playing).reshape(shape[:2]), self.rules.teams, chances)
        return Layers(found, tokens, sums, players, table, chances)

    def worth(self, after: Array, movers: Array, chances: Array) -> Array:
        """Return what each of the games *after* a play, with its *chances*, is to its mover."""
        each = np.arange(len(after)), movers
        has_a_place = (after["finished"][each] > 0) & (not self.rules.teams)
        return np.where(has_a_place | (after["winners"] == 1 << movers), _SURE, chances[each])

    def choose(self, games: Array, rolls: Array) -> tuple[Array, Array]:
        """Return the action that leaves each mover the highest chance, and the games after."""
        parents, actions, after = successors(self.record, games, rolls)
        (choices,) = np.nonzero(np.bincount(parents)[parents] > 1)
        open_to, worth = after.take(choices), np.zeros(len(after), np.float32)
        worth[choices] = self.worth(open_to, games["turn"][parents[choices]], self.chances(open_to))
        best = highest(parents, worth, len(games))
        return actions[best], after.take(best)

    def play_out(self, games: Array, key: int, off_board_chance: float) -> int:
        """Play each game to its end, in place, and return the rolls thrown.

        Each seat has dice of its own, which depend on nothing but *key* plus the game's index. So a
        player is as lucky from one state as from another, and the states can be told apart sooner.
        """
        dice = np.arange(len(games) * SEATS, dtype=np.uint64) + np.uint64(key * SEATS % 2**64)
        keys, thrown = (dice * _STRIDE).reshape(-1, SEATS), 0
        (numbers,) = np.nonzero(games["winners"] == 0)
        going = games.take(numbers)
        for _ in range(MOST_ROLLS):
            if not len(going):
                break
            movers = numbers, going["turn"]
            keys[movers] += np.uint64(1)
            _, going = self.choose(going, throws(self.record, keys[movers], off_board_chance))
            thrown, is_over = thrown + len(going), going["winners"] != 0
            games[numbers[is_over]] = going[is_over]
            numbers, going = numbers[~is_over], going.compress(~is_over)
        return thrown


def judge_of(bot: object, rules: Ruleset) -> Judge:
    """Return the judge that plays as *bot* does, which is `learned` or has weights of its own."""
    if isinstance(bot, bots.Learned):
        return _judge(bot._weights(rules), rules)
    if bot is bots.learned or (isinstance(bot, str) and bot == "learned"):
        return _judge(shipped(rules), rules)
    raise LudoError(f"bot must be 'learned' or a bots.Learned, not {quote(bot)}")


@lru_cache(maxsize=32)
def _judge(weights: Weights, rules: Ruleset) -> Judge:
    rules_record(rules)  # It refuses the user's own rules, so spare the work below.
    arrays, token_rows, player_rows = unpacked(weights)
    return Judge(rules, arrays, tables_of(rules, token_rows.get, player_rows.get))


def win_shares(
    opening: State, ours: Player, theirs: Player, games: int, rng: np.random.Generator
) -> Array:
    """Play so many games, with *ours* in each seat in turn, and return its share of each win."""
    rules, shares = opening.rules, []
    all_seats = np.resize([color.seat for color in opening.players], games)
    for seats in np.split(all_seats, range(_PLAYED_TOGETHER, games, _PLAYED_TOGETHER)):
        going = game_records([opening]).repeat(len(seats))
        while len(going):
            rolls = throws(rules_record(rules), rng.integers(2**63, size=len(going)))
            is_ours = (going["turn"] - seats) % (2 if rules.teams else SEATS) == 0
            sides = (ours, is_ours), (theirs, ~is_ours)
            going = joined(*(play(going.compress(its), rolls[its])[1] for play, its in sides))
            seats, is_over = np.concatenate([seats[is_ours], seats[~is_ours]]), going["winners"] > 0
            winners = np.unpackbits(going["winners"][is_over, None], axis=1, bitorder="little")
            won = winners[np.arange(len(winners)), seats[is_over]]
            shares.append(won / (1 if rules.teams else winners.sum(axis=1)))
            going, seats = going.compress(~is_over), seats[~is_over]
    return np.concatenate(shares)


def joined(*parts: Array) -> Array:
    """Concatenate records as bytes. NumPy would go field by field, which is slow."""
    return np.concatenate([part.view(np.uint8) for part in parts]).view(parts[0].dtype)


def unpacked(weights: Weights) -> tuple[dict[str, Array], dict[str, int], dict[str, int]]:
    """Return the tables as arrays, and the row of each feature of a token and of a player."""
    tables = dict(weights.tables)
    token, player = list(tables["token"]), list(tables["player"])
    for name, phrases in ("token", token), ("player_to_token", player), ("player", player):
        tables[name] = [tables[name][phrase] for phrase in phrases]
    arrays = {name: np.array(tables[name], np.float32) / SCALE for name in TABLES}
    return arrays, {p: n for n, p in enumerate(token)}, {p: n for n, p in enumerate(player)}


def partners(by_slot: Array) -> Array:
    """Give each slot what its partner has. Teams fill all four seats."""
    return by_slot[:, [2, 3, 0, 1]]


def add_up(sums: Sums, table: Array) -> Array:
    """Work out *sums* of the rows of *table*."""
    totals = np.zeros((len(sums.starts) - 1, table.shape[1]), np.float32)
    _add_up(sums, table, totals)
    return totals


def highest(parents: Array, worth: Array, count: int) -> Array:
    """Return the index of the first of the highest *worth*, for each of so many parents."""
    best = np.full(count, -1)
    _highest(parents, worth, best)
    return best


@kernel
def _add_up(sums: Sums, table: Array, totals: Array) -> None:
    for number in range(len(totals)):
        _add_terms(sums, number, table, totals, number)


@inlined
def _add_terms(sums: Sums, number: int, table: Array, totals: Array, to: int) -> None:
    """Add one of the *sums* to a row of *totals*. Four terms at a time spare most of the stores."""
    rows, shares, last = sums.rows, sums.shares, int(sums.starts[number + 1]) - 1
    for first in range(int(sums.starts[number]), last + 1, 4):
        a, b, c, d = first, min(first + 1, last), min(first + 2, last), min(first + 3, last)
        p, q = shares[a], shares[b] * np.float32(b > a)
        r, s = shares[c] * np.float32(c > b), shares[d] * np.float32(d > c)
        w, x, y, z = table[rows[a]], table[rows[b]], table[rows[c]], table[rows[d]]
        for unit in range(table.shape[1]):
            totals[to, unit] += (p * w[unit] + q * x[unit]) + (r * y[unit] + s * z[unit])


@kernel
def _token_layer(tokens: Sums, table: Array, sums: Array, units: Array, shared: Array) -> None:
    """Replace what each player gives their tokens, in *sums*, with the sum of the tokens' units."""
    for player in range(len(sums)):
        for unit in range(sums.shape[1]):
            shared[0, unit], sums[player, unit] = sums[player, unit], 0
        for token in range(player * MAX_TOKENS, (player + 1) * MAX_TOKENS):
            if tokens.starts[token] < tokens.starts[token + 1]:
                row = min(token, len(units) - 1)
                for unit in range(sums.shape[1]):
                    units[row, unit] = shared[0, unit]
                _add_terms(tokens, token, table, units, row)
                for unit in range(sums.shape[1]):
                    sums[player, unit] += max(units[row, unit], np.float32(0))


@kernel
def _softmax(games: Array, found: Listing, scores: Array, teams: bool, chances: Array) -> None:
    for index in range(len(games)):
        score, chance, winners, best = scores[index], chances[index], games[index].winners, -np.inf
        if teams:
            score[0] = score[2] = score[0] + score[2]
            score[1] = score[3] = score[1] + score[3]
        for slot in range(len(score)):
            if teams or found.playing[index, slot]:
                best = max(best, score[slot])
        for slot in range(len(score)):
            if teams or found.playing[index, slot]:
                chance[found.seats[index, slot]] = np.exp(score[slot] - best)
        total = 0.0
        for seat in range(len(chance)):
            if winners:
                chance[seat] = winners >> seat & 1
            total += chance[seat] / (2 if teams else 1)  # A team is in there twice.
        for seat in range(len(chance)):
            chance[seat] /= total


@kernel
def _highest(parents: Array, worth: Array, best: Array) -> None:
    for index in range(len(parents)):
        parent = parents[index]
        if best[parent] < 0 or worth[index] > worth[best[parent]]:
            best[parent] = index
