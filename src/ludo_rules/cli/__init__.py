"""The ``ludo-rules`` command. Whatever goes wrong in it is one line and an exit status."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress

from ludo_rules import LudoError
from ludo_rules._files import cause

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command with *argv*, or the program's own arguments, and return its exit status."""
    streams = {name: getattr(sys, name) for name in ("stdin", "stdout", "stderr")}
    closed = {name: s for name, s in streams.items() if getattr(s, "closed", None) is True}
    vars(sys).update(dict.fromkeys(closed))  # They are None, as if the shell had closed them.
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        return 130  # What a shell reports for Ctrl-C.
    finally:
        vars(sys).update(closed)


def _parse(argv: Sequence[str]) -> Namespace:
    # Imported late, so that Ctrl-C while they load prints no traceback.
    from ._inspect import moves, review, rules, show, verify
    from ._measure import compare, league, tournament
    from ._parser import parse
    from ._play import play
    from ._train import train
    from ._vectors import vectors
    from ._watch import demo

    for_players = demo, play, show, moves, verify, review, rules
    return parse(argv, *for_players, vectors, tournament, compare, league, train)


def _run(argv: Sequence[str]) -> int:
    """Return 0, or 1 for bad input and 2 for a bad command line."""
    from ._parser import UsageError
    from ._screen import complain

    for stream in sys.stdin, sys.stdout:
        if isinstance(stream, io.TextIOWrapper):
            with suppress(ValueError):  # The program has read from it.
                stream.reconfigure(errors="backslashreplace")
    try:
        if sys.stdout is None:
            raise LudoError("standard output is closed")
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
