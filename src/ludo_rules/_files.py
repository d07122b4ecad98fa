"""Files that people name: reading one within a limit, and writing one whole or not at all."""

import os
import secrets
import shutil
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Final, TypeAlias

from ludo_rules import LudoError

Name: TypeAlias = str | os.PathLike[str]

STDIN: Final = "-"


class NotOursError(LudoError):
    """A file must be left as it is. The arguments are its name and the reason."""

    def __str__(self) -> str:
        return "cannot save to {}: it {}".format(*self.args)


def cause(error: Exception) -> str:
    """Return why the system refused, without its error number."""
    return (getattr(error, "strerror", None) or str(error)).lower()


def path_of(name: Name) -> Path:
    """Return the path that a person means by *name*."""
    return Path(os.path.expanduser(name))  # noqa: PTH111 - Path's own raises for an unknown user.


def exists(name: Name) -> bool:
    """Tell whether anything is called *name*, which may be no possible name of a file."""
    return os.path.lexists(path_of(name))


def new_file(name: str) -> Path:
    """Return the path for a file to come, or refuse if it would replace another."""
    if name == STDIN or exists(name):
        fault = "is no file" if name == STDIN else "exists already"
        raise NotOursError(name, f"{fault}, so choose another name")
    return path_of(name)


def read_bytes(name: Name, limit: int) -> bytes:
    """Return what a file holds. Of one that is too long, return one byte more than *limit*."""
    try:
        with path_of(name).open("rb") as file:
            return file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise LudoError(f"cannot read {name}: {cause(error)}") from None


def contents(name: Name) -> bytes | None:
    """Return what an ordinary file holds, or None if there is none that can be read."""
    with suppress(OSError, ValueError):
        return path_of(name).read_bytes() if path_of(name).is_file() else None
    return None


def write_whole(name: Name, text: str, replacing: bytes | None = None) -> None:
    """Write a file in one step, so that a failure leaves the old one as it was.

    If it is read-only, or holds anything but *replacing*, that is a `NotOursError`.
    """
    try:
        with ExitStack() as afterwards:
            target = path_of(name).resolve()  # A link stays a link.
            if target.exists() and not target.is_file():
                raise OSError("it is not an ordinary file")
            draft = target.parent / f".ludo-{secrets.token_hex(8)}.tmp"
            afterwards.callback(draft.unlink, missing_ok=True)
            with draft.open("xb") as file:
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
            _lock(target.parent, afterwards)
            if target.exists():
                # Replacing a file asks only its folder's leave, so ask for the file's here.
                if not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
                    raise NotOursError(name, "is read-only")
                if target.read_bytes() != replacing:
                    raise NotOursError(name, "has changed since it was read")
                shutil.copymode(target, draft)
            draft.replace(target)
    except NotOursError:
        raise
    except (OSError, RuntimeError, ValueError) as error:
        raise LudoError(f"cannot save to {name}: {cause(error)}") from None


def _lock(folder: Path, afterwards: ExitStack) -> None:
    """Keep other windows from saving between a look at a file and its replacement, where we can."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):  # Some file systems have no locks.
            handle = os.open(folder, os.O_RDONLY)
            afterwards.callback(os.close, handle)
            fcntl.flock(handle, fcntl.LOCK_EX)
