"""Compiling functions with Numba, and keeping the result on disk.

What is on disk only ever saves time. A file that is missing, damaged, out of date or impossible
to write means compiling again.
"""

import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, Final, TypeVar, cast

import numba
from numba.core import caching, serialize

from ludo_rules import __version__

F = TypeVar("F", bound=Callable[..., object])

# The wrappers that are left out here would only add to the time that compiling takes.
_jit: Any = partial(numba.njit, no_cfunc_wrapper=True)
_pickled: Any = serialize.dumps

# A kernel holds code and tables from other files of this package, so an edit to any outdates it.
_SOURCES: Final = sha256(
    f"{__version__} {numba.__version__}".encode()
    + b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.rglob("*.py"))))
).digest()
_CHECKSUM_SIZE: Final = sha256().digest_size


def inlined(function: F, **options: Any) -> F:
    """Compile *function* into the kernels that call it. The *options* are Numba's."""
    return cast(F, _jit(function, forceinline=True, no_cpython_wrapper=True, **options))


def kernel(function: F, **options: Any) -> F:
    """Compile *function* on its first call, and keep the result on disk if that is possible."""
    compiled = _jit(function, nogil=True, **options)
    with suppress(RuntimeError, OSError):  # Numba found no folder that it can write to.
        compiled._cache = _Cache(function)
    return cast(F, compiled)


class _Cache(caching.FunctionCache):
    """Numba's choice of a folder and of what to keep, with files that are checked."""

    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        files: Any = _CheckedFiles(Path(self.cache_path), self._impl.filename_base)
        self._cache_file = files

    def save_overload(self, sig: object, data: object) -> None:
        with suppress(OSError):  # The disk is full, or the folder has gone.
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


class _CheckedFiles:
    """One function's compiled code, in a file for each signature and processor.

    This takes the place of Numba's own store, which has no checksum and runs whatever it reads.
    """

    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._name = folder, name

    def load(self, key: object) -> object:
        try:
            stored = self._path(key).read_bytes()
        except OSError:
            return None
        checksum, code = stored[:_CHECKSUM_SIZE], stored[_CHECKSUM_SIZE:]
        return pickle.loads(code) if checksum == _checksum(code) else None

    def save(self, key: object, compiled: object) -> None:
        # Another process may read half of this, which it takes for a damaged file.
        code = _pickled(compiled)
        self._path(key).write_bytes(_checksum(code) + code)

    def _path(self, key: object) -> Path:
        return self._folder / f"{self._name}.{sha256(repr(key).encode()).hexdigest()[:16]}.nbc"


def _checksum(code: bytes) -> bytes:
    return sha256(_SOURCES + code).digest()
