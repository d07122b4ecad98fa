"""Compiling functions with Numba."""

import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial, wraps
from hashlib import sha256
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, Final, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from ludo_rules import __version__

F = TypeVar("F", bound=Callable[..., object])

# Compiled code allocates nothing, so it need not count references. Nor does it divide by zero.
_OPTIONS: Final = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_rewrites": True,
}
_jit: Final[Any] = partial(numba.njit, **_OPTIONS)

# A byte of a record as a whole number. Numba would keep it unsigned, and compile a function again
# for each type that it is given.
wide: Final[Callable[[Any], int]] = np.int64  # type: ignore[assignment]


def share(*functions: Callable[..., object]) -> None:
    """Let compiled code call *functions*, which Python goes on running as they are."""
    for function in functions:
        register_jitable(**_OPTIONS, no_cpython_wrapper=True)(function)


def called(function: F) -> F:
    """Compile *function* for other compiled functions to call."""
    return cast("F", _jit(function, no_cpython_wrapper=True))


def inlined(function: F) -> F:
    """Compile a small *function* into each compiled function that calls it."""
    return cast("F", _jit(function, no_cpython_wrapper=True, forceinline=True))


def spliced(function: F) -> F:
    """Paste a large *function* into its caller before compiling.

    A function that is `called` or `inlined` is compiled again at each level of calls above it.
    """
    return cast("F", _jit(function, inline="always"))


def copy_record(target: Any, source: Any) -> None:
    """Copy one record over another. Numba's assignment would go byte by byte."""
    target.setfield(source, source.dtype)


def _memcpy(typing: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, pointers: Any) -> None:
        size = cgutils.intp_t(target.size)
        cgutils.raw_memcpy(builder, pointers[0], pointers[1], size, 1)  # type: ignore[no-untyped-call]

    return numba.void(target, source), generate


_copy: Final[Any] = intrinsic(_memcpy)
overload(copy_record)(lambda target, source: lambda target, source: _copy(target, source))


def kernel(function: F) -> F:
    """Compile *function* on its first call from Python, and keep the result on disk."""
    # Numba's cache watches one file, but a kernel holds code from others. It goes by this name.
    folders = Path(__file__).parent, Path(function.__code__.co_filename).parent
    function.__qualname__ += f"_{_digest(*folders)}"
    try:
        compiled = _jit(function, nogil=True, cache=True)
    except RuntimeError:  # Numba found no folder that it can write to.
        compiled = _jit(function, nogil=True)
    if compiled is function:  # NUMBA_DISABLE_JIT is set.
        return np.errstate(over="ignore")(function)  # The random bits are meant to wrap round.

    @wraps(function)
    def run(*arguments: object) -> object:
        if not compiled.overloads:
            # Ctrl-C inside the compiler can be lost, or break it. Only the main thread hears it.
            compiler = ThreadPoolExecutor(1)
            job = compiler.submit(_compile, compiled, tuple(map(numba.typeof, arguments)))
            compiler.shutdown(wait=False)
            job.result()
        return compiled(*arguments)

    return cast("F", run)


def _compile(compiled: Any, types: tuple[Any, ...]) -> None:
    collects = gc.isenabled()
    gc.disable()  # It would spend a second or more on the compiler's many small objects.
    try:
        compiled.compile(types)
    except (EOFError, UnpicklingError):  # A file of the cache was cut short. This drops it.
        compiled.recompile()
        compiled.compile(types)
    finally:
        if collects:
            gc.enable()


@cache
def _digest(*folders: Path) -> str:
    sources = [path.read_bytes() for folder in folders for path in sorted(folder.glob("*.py"))]
    return sha256(b"".join([__version__.encode(), *sources])).hexdigest()[:12]
