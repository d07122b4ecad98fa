"""The ``ludo-rules`` command. Whatever goes wrong in it is one line and an exit status."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from ludo_rules import LudoError
from ludo_rules._internal import items_of, quote

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command with *argv*, or the program's own arguments, and return its exit status."""
    try:
        with _closed_streams_hidden():
            return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        return 130  # What a shell reports for Ctrl-C.


def _parse(argv: Sequence[str]) -> Namespace:
    # Imported late, so that Ctrl-C while they load prints no traceback.
    from . import _inspect, _measure, _parser, _play, _train, _vectors, _watch

    if (words := items_of(argv)) is None:
        raise _parser.UsageError(f"expected a list of arguments, not {quote(argv)}")
    modules = _play, _watch, _measure, _train, _inspect, _vectors  # Each defines its own commands.
    return _parser.parse(list(map(str, words)), [module.define for module in modules])


def _run(argv: Sequence[str]) -> int:
    """Return 0, or 1 for bad input and 2 for a bad command line."""
    from ._parser import UsageError
    from ._screen import cause, complain

    for stream in sys.stdin, sys.stdout:
        if isinstance(stream, io.TextIOWrapper):
            with suppress(ValueError):  # The program has read from it.
                stream.reconfigure(errors="backslashreplace")
    if sys.stdout is None:
        complain("standard output is closed")
        return 1
    try:
        args = _parse(argv)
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
