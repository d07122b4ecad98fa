"""Keeping a game on disk, so that neither it nor any other game is lost."""

import tempfile
from contextlib import suppress
from pathlib import Path

from attrs import define

from ludo_rules import LudoError

from ._files import ChangedError, unused_file, write_whole
from ._screen import complain
from ._table import Table

DEFAULT_NAME = Path("ludo-game.json")


@define
class Keeper:
    """A game's file, and what we last saw in it."""

    table: Table
    path: Path | None = None
    seen: bytes | None = None
    is_named: bool = True  # Whether a person chose the file, or asked for it to be kept.

    def save(self) -> Path:
        """Write the game to its file, or beside that if something else has changed it."""
        if self.path is None:
            self.path, self.is_named = unused_file(DEFAULT_NAME), False
        while True:
            try:
                self._write(self.path, self.seen)
            except ChangedError:
                theirs, self.path, self.seen = self.path, unused_file(self.path), None
                complain(
                    f"{theirs} has changed since it was read, so this game goes to {self.path}"
                )
            else:
                return self.path

    def save_as(self, path: Path, replacing: bytes | None = None) -> None:
        """Write the game to *path*, which holds *replacing* if anything, and keep it there."""
        before = Keeper(self.table, self.path, self.seen, self.is_named)
        self._write(path, replacing)
        self.path, self.is_named = path, True
        before.discard()

    def discard(self) -> None:
        """Remove a file that was only a precaution, unless something else has changed it."""
        with suppress(OSError):
            if self.path and not self.is_named and self.path.read_bytes() == self.seen:
                self.path.unlink()

    def rescue(self, failure: LudoError) -> LudoError:
        """Put the game anywhere that will take it, and return an error that says where."""
        try:
            path = Path(tempfile.mkdtemp(prefix="ludo-"), DEFAULT_NAME)
            self._write(path, None)
        except (LudoError, OSError):
            print(self.table.to_json(), end="")
            return LudoError(f"{failure}; the game is the line above: copy it to a file")
        return LudoError(f"{failure}; the game is in {path} instead")

    def _write(self, path: Path, replacing: bytes | None) -> None:
        text = self.table.to_json()
        write_whole(path, text, replacing)
        self.seen = text.encode()
