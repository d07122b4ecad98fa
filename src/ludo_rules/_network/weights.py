"""Files of weights, and which rules they can play.

A file is a JSON object of tables, whose rows are lists of whole numbers. A table for features is
an object with a row for each phrase, and any other is a list of rows. A feature that training
never met has no row, and adds nothing.
"""

import json
import os
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib import resources
from typing import Any, Final

import ludo_rules as ludo
from ludo_rules import Color, LudoError, Ruleset
from ludo_rules._files import cause, path_of
from ludo_rules._internal import MAX_TOKENS, changes, paths, quote

from .features import describer, options

FORMAT: Final = 2  # The files of release 0.2 name no format.
SCALE: Final = 1024  # A weight of 1.0 in the file.
LAYERS: Final = ("token", "player", "table")

# For each table: what it has a row for, and the layer that is as wide as a row.
TABLES: Final = {
    "token": ("feature", "token"),
    "player_to_token": ("feature", "token"),
    "player": ("feature", "player"),
    "token_to_player": ("token", "player"),
    "table": ("one", "table"),
    "own_to_table": ("player", "table"),
    "opponent_to_table": ("player", "table"),
    "partner_to_table": ("player", "table"),
    "player_to_score": ("one", "player"),
    "table_to_score": ("one", "table"),
}

# The options of the classic game: one die, the standard board, and tokens that only walk.
_CLASSIC: Final = frozenset(
    {"blocks", "one_to_start", "off_board_loss", "safe_squares", "safe_pairs", "teams"}
    | {"capture_bonus", "home_bonus", "third_six_forfeits", "unplayable_six_rolls_again"}
    | {"bounce_back", "three_tries", "play_for_places", "filters", "extra_rules"}
    | {"tokens_per_player", "tokens_out", "tokens_to_win"}
)
_MOST_SHARES: Final = 256  # More than the features of any token or player add up to.


class Weights:
    """The tables of one network, and the *rolls* that it has learnt from."""

    def __init__(self, tables: dict[str, Any], rolls: int) -> None:
        self.tables, self.rolls = tables, rolls
        self.widths = {layer: len(next(iter(_rows(tables[layer])))) for layer in LAYERS}

    def lacks(self, rules: Ruleset) -> list[str]:
        """Return the options that *rules* change, and that these weights have no rows for."""
        known, named = self.tables["player"], options(rules).items()
        return [option for option, rows in named if any(n not in known for n, _ in rows)]

    def to_json(self) -> str:
        """Return the text of the file, with a row on each line."""
        document = {"format": FORMAT, "rolls": self.rolls, **self.tables}
        return json.dumps(document, separators=(",", ":")).replace("],", "],\n") + "\n"


@lru_cache(maxsize=256)
def is_classic(rules: Ruleset, *apart_from: str) -> bool:
    """Tell whether *rules* are `ONLINE`, `LUDU` or their house rules, apart from some options."""
    return _CLASSIC.union(apart_from).issuperset(changes(rules))


def shipped(rules: Ruleset) -> Weights:
    """Return the package's weights for *rules*. Each file is read when it is first needed."""
    if is_classic(rules):
        return _shipped("classic")
    if rules.turn_limit:
        return _shipped("timed")
    return _shipped("kicks" if paths.has_kicks(rules) else "variants")


@cache
def _shipped(name: str) -> Weights:
    document = json.loads(resources.files(__package__).joinpath(f"{name}.json").read_bytes())
    return Weights({table: document[table] for table in TABLES}, document["rolls"])


def read_file(path: str | os.PathLike[str]) -> bytes:
    """Return the text of a file that `parse` accepts, or raise an error that says why not."""
    if not isinstance(path, str | os.PathLike):
        raise LudoError(f"expected the path of a file of weights, not {quote(path)}")
    try:
        parse(text := path_of(path).read_bytes())
    except (OSError, ValueError) as error:
        why = cause(error) if isinstance(error, OSError) else error
        raise LudoError(f"cannot read weights from {os.fspath(path)!r}: {why}") from error
    return text


@lru_cache(maxsize=32)  # Once in each process, however often a bot is sent there.
def parse(text: bytes) -> Weights:
    """Read and check weights, and bring those of release 0.2 up to date."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise LudoError(f"it is not JSON: {error}") from None
    document = document if isinstance(document, dict) else {}
    for name, (rows, _) in TABLES.items():
        _check_numbers(name, document.get(name), dict if rows == "feature" else list)
    if document.get("format", FORMAT) != FORMAT:
        raise LudoError(f"it is of format {quote(document['format'])}, and not of {FORMAT}")
    if type(rolls := document.get("rolls", 0)) is not int or rolls < 0:
        raise LudoError(f"'rolls' is {quote(rolls)}, not a count")
    weights = Weights({name: document[name] for name in TABLES}, rolls)
    if "format" not in document:
        _migrate(weights)
    _check_shapes(weights)
    _check_size(weights)
    return weights


def _migrate(weights: Weights) -> None:
    """Release 0.2 had a subset of today's features, and played under filters without a row."""
    for phrase, _ in options(Ruleset(filters=[ludo.MUST_CAPTURE, ludo.MUST_ENTER]))["filters"]:
        for name in "player_to_token", "player":
            weights.tables[name][phrase] = [0] * weights.widths[TABLES[name][1]]


def _rows(table: Any) -> Iterable[list[int]]:
    return table.values() if isinstance(table, dict) else table


def _check_numbers(name: str, table: object, kind: type) -> None:
    if not (table and isinstance(table, kind)):
        raise LudoError(f"it has no table {name!r}, so the trainer did not write it")
    for row in _rows(table):
        if not (row and isinstance(row, list) and all(type(number) is int for number in row)):
            raise LudoError(f"a row of {name!r} is {quote(row)}, not a list of whole numbers")


def _check_shapes(weights: Weights) -> None:
    counts, tables = weights.widths | {"one": 1}, weights.tables
    for name, (rows, layer) in TABLES.items():
        if rows in counts and len(tables[name]) != counts[rows]:
            raise LudoError(f"{name!r} must be a list of length {counts[rows]}")
        if any(len(row) != counts[layer] for row in _rows(tables[name])):
            raise LudoError(f"each row of {name!r} must be of length {counts[layer]}")
    # All weights descend from some for the standard board, so a gap in its rows is damage.
    online = describer(ludo.ONLINE)
    standings = (online.standing(Color.RED, spot, False, False) for spot in online.spots)
    needed = {
        "token": [phrase for standing in standings for phrase, _ in standing],
        "player": tables["player_to_token"],
        "player_to_token": tables["player"],
    }
    for name, phrases in needed.items():
        if missing := [phrase for phrase in phrases if phrase not in tables[name]]:
            raise LudoError(f"{name!r} has no row for {missing[0]!r}")


def _check_size(weights: Weights) -> None:
    """Refuse weights with which some position could overflow the plain evaluator's sums."""

    def largest(*names: str) -> int:
        return max(max(map(abs, row)) for name in names for row in _rows(weights.tables[name]))

    def gain(*names: str) -> int:
        columns = (column for name in names for column in zip(*weights.tables[name], strict=True))
        return max(sum(map(abs, column)) for column in columns)

    tokens = MAX_TOKENS * _MOST_SHARES * largest("token", "player_to_token")
    player = tokens * gain("token_to_player") + _MOST_SHARES * SCALE * largest("player")
    players = len(Color) * player
    table = players * gain("own_to_table", "opponent_to_table", "partner_to_table")
    table += SCALE**2 * largest("table")
    last = largest("player_to_score", "table_to_score")
    if max(tokens, last) >= 2**31 or max(players, table) >= 2**63:
        raise LudoError("its numbers are too large")
