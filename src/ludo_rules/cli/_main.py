"""Running a command, so that whatever goes wrong is one line and an exit status."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from ludo_rules import LudoError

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
    return parse(argv, [module.define for module in _MODULES])


def run(argv: Sequence[str]) -> int:
    """Return 0, or 1 for bad input and 2 for a bad command line."""
    for stream in sys.stdin, sys.stdout:
        if isinstance(stream, io.TextIOWrapper):
            with suppress(ValueError):  # It is closed, or the program has read from it.
                stream.reconfigure(errors="backslashreplace")
    if sys.stdout is None or sys.stdout.closed:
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
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # A reader such as `head` has seen enough.
            complain(cause(error))
        return 1
    return 0
