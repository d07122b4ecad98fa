"""The network's features and weights, as the records that compiled code reads."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import Any, Final, TypeAlias

import numpy as np
import numpy.typing as npt

from ludo_rules import HOME, Color, Ruleset
from ludo_rules._internal import MAX_TOKENS
from ludo_rules.bots._network import features
from ludo_rules.bots._network.evaluation import Network
from ludo_rules.bots._network.features import COUNTS, TOKENS
from ludo_rules.bots._network.weights import SCALE, TABLES, widths

from .._records import COLORS, IN_YARD, SEATS

Record: TypeAlias = Any  # Its fields are read as attributes, which NumPy's types cannot express.

NOTHING: Final = 0  # The row of no feature, which holds zeros.
MAX_OPTIONS: Final = len(features.SWITCHES) + 1
MAX_FEATURES: Final = MAX_TOKENS + 2 + MAX_OPTIONS  # Of a player, with seating and throws.

_DISTANCES: Final = range(IN_YARD + 1)
_CACHE_LINE: Final = 64

FEATURES: Final = np.dtype(
    [
        # By seat, distance and whether it is stacked: a token's place in `TOKENS`, and the two
        # rows of its standing.
        ("tokens", "u2", (SEATS, len(_DISTANCES), 2, 3)),
        # By leaders and distance: the row of a rank, for the token and for its player.
        ("ranks", "u2", (MAX_TOKENS, len(_DISTANCES), 2)),
        # By seat, set of active seats and the mover's seat.
        ("seatings", "u2", (SEATS, 1 << SEATS, SEATS)),
        # By sixes and tries.
        ("throws", "u2", (len(COUNTS), len(COUNTS))),
        ("options", "u2", (MAX_OPTIONS,)),
        ("option_count", "u1"),
        ("teams", "?"),
    ],
    align=True,
)


@cache
def token_rows() -> dict[str | None, int]:
    """Return the number of the row that each feature of a token has."""
    return {name: row for row, name in enumerate([None, *features.of_tokens()])}


@cache
def player_rows() -> dict[str | None, int]:
    """Return the number of the row that each feature of a player has."""
    return {name: row for row, name in enumerate([None, *features.of_players()])}


@cache
def meetings(teams: bool) -> npt.NDArray[np.uint16]:
    """Return the row of each meeting.

    The first index is our token. The second runs by whether the other rolls sooner, by its
    seat from ours, and by its token.
    """
    rows = token_rows()

    def meeting(mine: features.Token, sooner: bool, seats: int, other: features.Token) -> int:
        return rows[features.meeting(mine, other, seats, teams, sooner)]

    table = _tabulate(meeting, TOKENS, (False, True), range(SEATS), TOKENS)
    return table.reshape(len(TOKENS), -1)


@lru_cache(maxsize=256)
def features_record(rules: Ruleset) -> Record:
    """Return the rows of the features that depend on *rules*."""
    of_token, of_player = token_rows(), player_rows()
    numbers = {token: number for number, token in enumerate(TOKENS)}

    def token(color: Color, distance: int, stacked: bool) -> list[int]:
        described = features.describe(rules, color, HOME - distance, stacked)
        standing = features.standing(rules, color, described)
        return [numbers[described], *(of_token[name] for name in standing)]

    def rank(leaders: int, distance: int) -> tuple[int, int]:
        left_out = MAX_TOKENS - rules.tokens_per_player  # A record has those at home.
        name = features.rank(rules, max(leaders - left_out, 0), HOME - distance)
        return of_token[name], of_player[name]

    def seating(seat: int, active: int, mover: int) -> int:
        others = [n for n in range(1, SEATS) if active >> (seat + n) % SEATS & 1]
        return of_player.get(features.seating(others, (mover - seat) % SEATS), NOTHING)

    record = blank(FEATURES)
    record["tokens"][:, 1:] = _tabulate(token, COLORS, _DISTANCES[1:], (False, True))
    record["ranks"][:, 1:] = _tabulate(rank, range(MAX_TOKENS), _DISTANCES[1:])
    record["seatings"] = _tabulate(seating, range(SEATS), range(1 << SEATS), range(SEATS))
    record["throws"] = _tabulate(lambda *n: of_player[features.throws(*n)], COUNTS, COUNTS)
    options = [of_player[name] for name in features.options(rules)]
    record["options"][: len(options)], record["option_count"] = options, len(options)
    record["teams"] = rules.teams
    return record


def _tabulate(entry: Callable[..., Any], *axes: Sequence[Any]) -> npt.NDArray[np.uint16]:
    """Return an array with *entry* worked out at every point of *axes*."""
    values = np.array([entry(*point) for point in product(*axes)], np.uint16)
    return values.reshape(*map(len, axes), *values.shape[1:])


def fast_width(units: int) -> int:
    """Return the next power of two, from four up. Other widths can be five times slower."""
    return max(4, 1 << (units - 1).bit_length())


def blank_weights(widths: Mapping[str, int]) -> Record:
    """Return zeros for the weights of a network with so many units in each layer."""
    counts = {"token features": len(token_rows()), "player features": len(player_rows()), "one": 1}
    counts |= widths
    fields = [(name, "f4", (counts[rows], counts[layer])) for name, (rows, layer) in TABLES.items()]
    return blank(np.dtype(fields))


@lru_cache(maxsize=8)
def weights_record(network: Network) -> Record:
    """Return a network's weights, with each layer filled up by units that stay at zero."""
    record = blank_weights({layer: fast_width(n) for layer, n in widths(network.weights).items()})
    for name, (kind, _) in TABLES.items():
        table, first = network.weights[name], 0
        if features_named := names_of_rows(kind):
            table, first = [table[feature] for feature in features_named], NOTHING + 1
        record[name][first : first + len(table), : len(table[0])] = np.array(table) / SCALE
    return record


def names_of_rows(kind: str) -> list[str]:
    """Return the features that a kind of table has rows for, in order, if it is for features."""
    rows = {"token features": token_rows, "player features": player_rows}
    return list(filter(None, rows[kind]())) if kind in rows else []


def blank_work(weights: Record) -> Record:
    """Return room for all that is worked out about one position. Each thread needs its own."""
    token, player, table = (weights[layer].shape[1] for layer in ("token", "player", "table"))
    fields = [
        # The units of each layer. Players are in the order in which they roll.
        ("token_units", "f4", (SEATS * MAX_TOKENS, token)),
        ("token_sums", "f4", (SEATS, token)),
        ("player_units", "f4", (SEATS, player)),
        ("opponent_sums", "f4", (SEATS, player)),
        ("table_units", "f4", (SEATS, table)),
        # By seat.
        ("scores", "f4", (SEATS,)),
        ("chances", "f4", (SEATS,)),
        # By player: their seat, their partner or -1, and their features.
        ("players", "i8"),
        ("seats", "u1", (SEATS,)),
        ("partners", "i1", (SEATS,)),
        ("player_rows", "u2", (SEATS, MAX_FEATURES)),
        ("player_row_counts", "u2", (SEATS,)),
        # By token that is not home: its features. A player's tokens end where the next one's begin.
        ("first_tokens", "u2", (SEATS + 1,)),
        ("token_rows", "u2", (SEATS * MAX_TOKENS, 3 + SEATS * MAX_TOKENS)),
        ("token_row_counts", "u2", (SEATS * MAX_TOKENS,)),
        # The tokens that can meet another: the index of each, its player and its place in `TOKENS`.
        ("outside", "u2", (SEATS * MAX_TOKENS, 3)),
        ("columns", "u2", (SEATS * MAX_TOKENS,)),
    ]
    return blank(np.dtype(fields, align=True))


def blank(dtype: np.dtype[np.void]) -> Record:
    """Return a record of zeros that begins on a cache line, where vectors are read fastest."""
    memory = np.zeros(dtype.itemsize + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + dtype.itemsize].view(dtype)[0]
