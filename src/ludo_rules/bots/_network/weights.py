"""The file of weights that ``examples/train_bot.py`` writes.

It is a JSON object of tables, whose rows are lists of whole numbers. A table for features is an
object with a row for each name, and any other is a list of rows.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Final, TypeAlias

from ludo_rules import LudoError
from ludo_rules._internal import MAX_TOKENS, quote

from . import features

Weights: TypeAlias = Mapping[str, Any]

SCALE: Final = 1024  # A weight of 1.0 in the file.
LAYERS: Final = ("token", "player", "table")

# For each table: what it has a row for, and the layer that is as wide as a row.
TABLES: Final = {
    "token": ("token features", "token"),
    "player_to_token": ("player features", "token"),
    "player": ("player features", "player"),
    "token_to_player": ("token", "player"),
    "table": ("one", "table"),
    "own_to_table": ("player", "table"),
    "opponent_to_table": ("player", "table"),
    "partner_to_table": ("player", "table"),
    "player_to_score": ("one", "player"),
    "table_to_score": ("one", "table"),
}

_MOST_FEATURES: Final = 64  # More than any token or player has at once.


def rows_of(table: Any) -> Iterable[list[int]]:
    """Return the rows of a table of either kind."""
    return table.values() if isinstance(table, dict) else table


def widths(weights: Weights) -> dict[str, int]:
    """Return how many units each layer has."""
    return {layer: len(next(iter(rows_of(weights[layer])))) for layer in LAYERS}


def checked_weights(text: bytes) -> Weights:
    """Read weights, or raise an error that says why the network cannot use them."""
    try:
        weights = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise LudoError(f"it is not JSON: {error}") from None
    for name in TABLES:
        _check_numbers(name, weights.get(name) if isinstance(weights, dict) else None)
    _check_shapes(weights)
    _check_size(weights)
    return dict(weights)


def _check_numbers(name: str, table: object) -> None:
    if not (table and isinstance(table, dict | list)):
        raise LudoError(f"it has no table {name!r}, so this release's trainer did not write it")
    for row in rows_of(table):
        if not (row and isinstance(row, list) and all(type(number) is int for number in row)):
            raise LudoError(f"a row of {name!r} is {quote(row)}, not a list of whole numbers")


def _check_shapes(weights: Weights) -> None:
    names = {"token features": features.of_tokens(), "player features": features.of_players()}
    counts = widths(weights) | {"one": 1}
    for name, (rows, layer) in TABLES.items():
        table = weights[name]
        if rows in names:
            for feature in names[rows]:
                if not isinstance(table, dict) or feature not in table:
                    raise LudoError(f"{name!r} has no row for {feature!r}")
        elif not isinstance(table, list) or len(table) != counts[rows]:
            raise LudoError(f"{name!r} must be a list of length {counts[rows]}")
        if any(len(row) != counts[layer] for row in rows_of(table)):
            raise LudoError(f"each row of {name!r} must be of length {counts[layer]}")


def _check_size(weights: Weights) -> None:
    """Refuse weights with which some position could overflow a packed vector."""

    def largest(*names: str) -> int:
        return max(1, *(abs(n) for name in names for row in rows_of(weights[name]) for n in row))

    width = widths(weights)
    tokens = MAX_TOKENS * _MOST_FEATURES * largest("token", "player_to_token")
    player = width["token"] * tokens * largest("token_to_player")
    player += _MOST_FEATURES * SCALE * largest("player")
    links = largest("own_to_table", "opponent_to_table", "partner_to_table")
    table = features.SEATS * width["player"] * player * links + SCALE**2 * largest("table")
    if max(tokens, largest("player_to_score", "table_to_score")) >= 2**31 or table >= 2**63:
        raise LudoError("its numbers are too large")
