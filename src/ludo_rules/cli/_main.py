"""Running a command, so that whatever goes wrong is one line and an exit status."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Final

from ludo_rules import LudoError

from ._arguments import parse
from ._files import cause
from ._inspect import moves, rules, show, verify
from ._parser import UsageError
from ._play import play
from ._screen import complain
from ._watch import demo, tournament

_COMMANDS: Final = {
    command.__name__: command for command in (demo, play, show, moves, verify, rules, tournament)
}


def run(argv: Sequence[str]) -> int:
    """Return 0, or 1 for bad input and 2 for a bad command line."""
    for stream in sys.stdin, sys.stdout:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        args = parse(argv)
        _COMMANDS[args.command](args)
        sys.stdout.flush()
    except SystemExit as stop:  # From --help and --version.
        return int(stop.code or 0)
    except LudoError as error:
        complain(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:
        # Python would try again to write what is left as it exits, and print that it failed.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # A reader such as `head` has seen enough.
            complain(cause(error))
        return 1
    return 0
