"""Reading a file or standard input, and writing a file whole or not at all."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Final

from ludo_rules import FormatError, LudoError
from ludo_rules._json.text import LARGEST_RECORD

STDIN: Final = "-"


def cause(error: Exception) -> str:
    """Return why the system refused, without its error number."""
    return (getattr(error, "strerror", None) or str(error)).lower()


def path_of(name: str) -> Path:
    """Return the path that a person means by *name*."""
    return Path(os.path.expanduser(name))  # noqa: PTH111 - Path's own raises for an unknown user.


def exists(name: str | Path) -> bool:
    """Tell whether anything is called *name*, which may be no possible name of a file."""
    return os.path.lexists(path_of(str(name)))


@contextmanager
def reading(name: str) -> Iterator[bytes]:
    """Lend a file's contents, and put its name before any complaint about them."""
    place = "standard input" if name == STDIN else name
    try:
        if name == STDIN:
            data = sys.stdin.buffer.read(LARGEST_RECORD + 1) if sys.stdin else b""
        else:
            with path_of(name).open("rb") as file:
                data = file.read(LARGEST_RECORD + 1)
    except (OSError, ValueError) as error:
        raise LudoError(f"cannot read {place}: {cause(error)}") from None
    try:
        if not data.strip():
            raise FormatError("there is nothing to read")
        yield data
    except LudoError as error:
        raise FormatError(f"{place}: {error}") from None


def new_file(name: str) -> Path:
    """Return the path for a file to come, or refuse if it would replace another."""
    if name == STDIN or exists(name):
        fault = "a game needs a file" if name == STDIN else "it exists already"
        raise LudoError(f"cannot save to {name}: {fault}, so choose another name")
    return path_of(name)


def unused_file(folder: Path) -> Path:
    """Return a name for a saved game that nothing in *folder* has."""
    names = (folder / f"ludo-game{f'-{n}' if n > 1 else ''}.json" for n in count(1))
    return next(name for name in names if not exists(name))


def write_whole(path: Path, text: str) -> None:
    """Replace a file in one step, so that a failure leaves the old one as it was."""
    draft = None
    try:
        target = path.resolve()  # A link stays a link.
        if target.exists() and not target.is_file():
            raise LudoError("it is not an ordinary file")
        draft = target.with_name(f".ludo-{secrets.token_hex(8)}.tmp")
        with draft.open("x", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except (OSError, RuntimeError, ValueError) as error:
        raise LudoError(f"cannot save to {path}: {cause(error)}") from None
    finally:
        if draft:
            with suppress(OSError):
                draft.unlink()
