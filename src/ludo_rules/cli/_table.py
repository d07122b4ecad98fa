"""A match with who sits at it and how its dice fall, and the file that it is kept in."""

import json
import re
import tempfile
from argparse import Namespace
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, Final

from attrs import Factory, asdict, define, field

from ludo_rules import Color, LudoError, Ruleset
from ludo_rules._files import NotOursError, contents, exists, write_whole
from ludo_rules._internal import checked_chance, listed
from ludo_rules._json import LARGEST_RECORD, decode, fields, parsed
from ludo_rules._json.fields import expected
from ludo_rules.formats import parse_position, state_from_json, to_dict
from ludo_rules.referee import Match

from ._parser import from_file
from ._rules_file import chosen_rules, flags
from ._screen import complain

_DEFAULT_FILE: Final = Path("ludo-game.json")
_POSITION: Final = re.compile(rf"\b({'|'.join(Color)}|turn)\s*[:=]", re.IGNORECASE)
_SAVED_GAME: Final[dict[str, Any]] = {
    "seats": fields.by_color(lambda who: who if isinstance(who, str) else expected("a name", who)),
    "seed": fields.nullable(fields.number(0)),
    "off_board_chance": checked_chance,
    "match": Match.from_json,
}


@define
class Table:
    """A saved game, or one that is being played."""

    match: Match
    seats: Mapping[Color, str] = Factory(dict)
    seed: int | None = None
    off_board_chance: float = 0.0
    as_read: bytes | None = field(default=None, eq=False)  # The saved game that it came from.

    def to_json(self) -> str:
        """Return the text of a saved game."""
        saved = {
            "seats": self.seats,
            "seed": self.seed,
            "off_board_chance": self.off_board_chance,
            "match": to_dict(self.match),
        }
        return json.dumps(fields.document("saved_game", saved)) + "\n"


def load(name: str, args: Namespace, *, record: bool = False) -> Table:
    """Return the game in a file, or a position as a game yet to begin, unless a *record* is due."""
    rules = chosen_rules(args)
    read = partial(read_table, rules=rules, record=record)
    if not record and _POSITION.search(name) and not exists(name):
        table = fields.within("the position", read, name)
    else:
        table = from_file(name, read, LARGEST_RECORD)
    own = table.match.state.rules
    asked = flags(args) if args.rules is None else asdict(rules, recurse=False)
    if others := [option for option, value in asked.items() if getattr(own, option) != value]:
        raise LudoError(f"this game has its own rules, which differ in {listed(others)}")
    return table


def read_table(data: Any, rules: Ruleset, record: bool) -> Table:
    """Return the game in text or bytes. The *rules* are for a position that names none."""
    text = decode(data, LARGEST_RECORD)
    head, brace, _ = text.partition("{")  # A position may hold JSON too, as its notes or rules.
    if not record and (not brace or re.search(r"(?i)(notes|rules)\s*[:=]\s*\Z", head[-80:])):
        has_rules = re.search(r"(?i)\brules\s*[:=]", text)
        return Table(Match.start(parse_position(text, None if has_rules else rules)))
    document: Any = parsed(text, LARGEST_RECORD)
    match fields.read_kind(document, ["saved_game", "match", *([] if record else ["state"])]):
        case "saved_game":
            return Table(**fields.read_fields(document, _SAVED_GAME), as_read=data)
        case "match":
            return Table(Match.from_json(document))
    return Table(Match.start(state_from_json(text)))  # From the text, for a state's own limit.


@define
class Keeper:
    """A game's file, and what we last saw in it."""

    table: Table
    path: Path = Factory(lambda: _unused(_DEFAULT_FILE))
    seen: bytes | None = None
    is_named: bool = False  # Whether a person chose the file, or asked for it to be kept.

    def save(self) -> None:
        """Write the game to its file, or beside that if it is not ours to replace."""
        try:
            self._write(self.path, self.seen)
        except NotOursError as error:
            self.path, self.seen = _unused(self.path), None
            complain("{} {}, so this game goes to {}".format(*error.args, self.path))
            self.save()

    def save_as(self, path: Path, replacing: bytes | None = None) -> None:
        """Write the game to *path*, which holds *replacing* if anything, and keep it there."""
        before = copy(self)
        self._write(path, replacing)
        self.is_named = True
        if before.path.resolve() != path.resolve():
            before.discard()

    def discard(self) -> None:
        """Remove a file that was only a precaution, unless something else has changed it."""
        with suppress(OSError):
            if not self.is_named and self.path.read_bytes() == self.seen:
                self.path.unlink()

    def rescue(self, failure: LudoError) -> LudoError:
        """Put the game anywhere that will take it, and return an error that says where."""
        try:
            self._write(Path(tempfile.mkdtemp(prefix="ludo-"), _DEFAULT_FILE), None)
        except (LudoError, OSError):
            print(self.table.to_json(), end="")
            return LudoError(f"{failure}; the game is the line above: copy it to a file")
        return LudoError(f"{failure}; the game is in {self.path} instead")

    def _write(self, path: Path, replacing: bytes | None) -> None:
        text = self.table.to_json()
        if not contents(path) == replacing == text.encode():  # A mere look leaves no copy.
            write_whole(path, text, replacing)
        self.path, self.seen = path, text.encode()


def _unused(like: Path) -> Path:
    """Return *like* if nothing has that name, or else the first free name with a number in it."""
    names = (like.with_stem(f"{like.stem}-{n}") if n > 1 else like for n in count(1))
    return next(name for name in names if not exists(name))
