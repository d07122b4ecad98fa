"""The forms in which a played game arrives, read into one."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import accumulate
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import evolve, field, frozen

from ludo_rules import Color, LudoError, Move, State, apply
from ludo_rules._internal import checked_chance, quote
from ludo_rules._json.fields import by_color, read_fields, read_kind, unchecked, within
from ludo_rules._json.text import LARGEST_RECORD, parsed

from ..._contests.games import Game

if TYPE_CHECKING:
    from ludo_rules.referee import Match


class Played(NamedTuple):
    """A move or a pass, and the state in which it was made."""

    state: State
    move: Move
    version: int | None = None  # Of a match, while the roll waited to be played.


@frozen
class Record:
    """What a review needs to know of a game."""

    played: list[Played]
    final_state: State
    names: Mapping[Color, str] = field(factory=dict)
    off_board_chance: float = 0.0


def record_of(game: object) -> Record:
    """Read a tournament's game, a match, or a saved game as a path or as JSON."""
    if isinstance(game, Game):
        states = accumulate(game.moves, apply, initial=game.initial_state)
        return Record(list(map(Played, states, game.moves)), game.final_state, game.seats)

    from ludo_rules.referee import Match  # Late: bots that only play do without the referee.

    if isinstance(game, Match):
        return _of_match(game)
    if isinstance(game, PathLike) or (isinstance(game, str) and "{" not in game):
        return within(str(game), _of_document, _contents(Path(game)))
    if isinstance(game, str | bytes | Mapping):
        return _of_document(game)
    raise LudoError(f"review takes a Match, a Game or a saved game, not {quote(game)}")


def _of_match(match: Match) -> Record:
    played = [
        Played(match.at(version).state, entry.action, version)
        for version, entry in enumerate(match.since(0))
        if isinstance(entry.action, Move)
    ]
    return Record(played, match.state)


def _of_document(data: object) -> Record:
    """Read a match, or the command's saved game, which holds one."""
    from ludo_rules.referee import Match

    document: Any = parsed(data, LARGEST_RECORD)
    if read_kind(document, ["saved_game", "match"]) == "match":
        return _of_match(Match.from_json(document))
    readers: dict[str, Any] = {"seats": by_color(str), "seed": unchecked, "match": Match.from_json}
    saved = read_fields(document, readers | {"off_board_chance": checked_chance})
    record = _of_match(saved["match"])
    return evolve(record, names=saved["seats"], off_board_chance=saved["off_board_chance"])


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(LARGEST_RECORD + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise LudoError(f"cannot read {quote(str(path))}: {cause.lower()}") from None
