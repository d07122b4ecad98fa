"""Reading a file or standard input, and writing a file whole or not at all."""

import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, Final

from ludo_rules import FormatError, LudoError
from ludo_rules._json import MAX_SIZE

from ._screen import cause

STDIN: Final = "-"


def path_of(name: str) -> Path:
    """Return the path that a person means by *name*."""
    return Path(os.path.expanduser(name))  # noqa: PTH111 - Path's own raises for an unknown user.


def exists(name: str | Path) -> bool:
    """Tell whether anything is called *name*, which may be no possible name of a file."""
    return os.path.lexists(path_of(str(name)))


def contents(path: Path) -> bytes | None:
    """Return what an ordinary file holds, or None if there is none that can be read."""
    with suppress(OSError, ValueError):
        return path.read_bytes() if path.is_file() else None
    return None


class NotOursError(LudoError):
    """A file must be left as it is. The arguments are its path and the reason."""

    def __str__(self) -> str:
        return "cannot save to {}: it {}".format(*self.args)


@contextmanager
def reading(name: str, limit: int = MAX_SIZE) -> Iterator[bytes]:
    """Lend a file's contents, and put its name before any complaint about them."""
    place = "standard input" if name == STDIN else name
    try:
        if name == STDIN:
            data = _standard_input(limit + 1)
        else:
            with path_of(name).open("rb") as file:
                data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise LudoError(f"cannot read {place}: {cause(error)}") from None
    try:
        if len(data) > limit:
            raise FormatError(f"it is too long: the limit is {limit:,} bytes")
        if not data.strip():
            raise FormatError("there is nothing to read")
        yield data
    except LudoError as error:
        raise FormatError(f"{place}: {error}") from None


def _standard_input(size: int) -> bytes:
    stream: Any = sys.stdin
    if stream is None:
        return b""
    try:
        stream.reconfigure(errors=stream.errors)  # This fails if the program has read some of it.
    except (AttributeError, io.UnsupportedOperation):
        data = stream.read(size)
        return data.encode(errors="surrogateescape") if isinstance(data, str) else bytes(data)
    return bytes(stream.buffer.read(size))


def new_file(name: str) -> Path:
    """Return the path for a file to come, or refuse if it would replace another."""
    if name == STDIN or exists(name):
        fault = "a game needs a file" if name == STDIN else "it exists already"
        raise LudoError(f"cannot save to {name}: {fault}, so choose another name")
    return path_of(name)


def unused_file(like: Path) -> Path:
    """Return *like* if nothing has that name, or else the first free name with a number in it."""
    names = (like.with_stem(f"{like.stem}-{n}") if n > 1 else like for n in count(1))
    return next(name for name in names if not exists(name))


def write_whole(path: Path, text: str, replacing: bytes | None = None) -> None:
    """Write a file in one step, so that a failure leaves the old one as it was.

    If it is read-only, or holds anything but *replacing*, that is a `NotOursError`.
    """
    draft, data = None, text.encode()
    try:
        target = path.resolve()  # A link stays a link.
        if target.exists() and not target.is_file():
            raise LudoError("it is not an ordinary file")
        draft = target.with_name(f".ludo-{secrets.token_hex(8)}.tmp")
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with _locked(target.parent):
            if target.exists():
                # Replacing a file asks only its folder's leave, so ask for the file's here.
                if not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
                    raise NotOursError(path, "is read-only")
                if target.read_bytes() != replacing:
                    raise NotOursError(path, "has changed since it was read")
                shutil.copymode(target, draft)
            draft.replace(target)
    except NotOursError:
        raise
    except (OSError, RuntimeError, ValueError) as error:
        raise LudoError(f"cannot save to {path}: {cause(error)}") from None
    finally:
        if draft:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keep other windows from saving between a look at a file and its replacement, where we can."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # Some file systems have no locks.
                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX)
        yield
