"""Compiling the trainer's loops. Nothing is kept on disk, so an edit always takes effect."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., object])

_jit: Any = numba.njit


def compiled(function: F) -> F:
    """Compile a function that makes no array, so that Numba need not count references to any."""
    return cast(F, _jit(function, _nrt=False, error_model="numpy", no_cfunc_wrapper=True))
