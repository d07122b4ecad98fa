"""Running a command, so that whatever goes wrong is one line and an exit status."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Final

from ludo_rules import LudoError
from ludo_rules._internal import items_of, quote

from . import _inspect, _measure, _play, _review, _vectors, _watch
from ._arguments import parse
from ._files import cause
from ._parser import UsageError
from ._screen import complain

_MODULES: Final = (
    _play,
    _watch,
    _measure,
    _review,
    _inspect,
    _vectors,
)  # Each defines its own commands.


def parse_command(argv: Sequence[str]) -> Namespace:
    """Return the arguments of whichever command *argv* names."""
    if (words := items_of(argv)) is None:
        raise UsageError(f"expected a list of arguments, not {quote(argv)}")
    return parse(list(map(str, words)), [module.define for module in _MODULES])


@contextmanager
def _closed_streams_hidden() -> Iterator[None]:
    """Make a stream that the program has closed None, as Python does if the shell closed it."""
    streams = {name: getattr(sys, name) for name in ("stdin", "stdout", "stderr")}
    closed = [name for name, stream in streams.items() if getattr(stream, "closed", None) is True]
    for name in closed:
        setattr(sys, name, None)
    try:
        yield
    finally:
        for name in closed:
            setattr(sys, name, streams[name])


@_closed_streams_hidden()
def run(argv: Sequence[str]) -> int:
    """Return 0, or 1 for bad input and 2 for a bad command line."""
    for stream in sys.stdin, sys.stdout:
        if isinstance(stream, io.TextIOWrapper):
            with suppress(ValueError):  # The program has read from it.
                stream.reconfigure(errors="backslashreplace")
    if sys.stdout is None:
        complain("standard output is closed")
        return 1
    try:
        args = parse_command(argv)
        args.run(args)
        sys.stdout.flush()
    except SystemExit as stop:  # From --help and --version.
        return int(stop.code or 0)
    except LudoError as error:
        complain(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:
        # Python would try again to write what is left as it exits, and print that it failed.
        with suppress(OSError, AttributeError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # A reader such as `head` has seen enough.
            complain(cause(error))
        return 1
    return 0
