"""The ``ludo-rules`` command."""

import sys
from collections.abc import Sequence

from ludo_rules._extras import require

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command with *argv*, or the program's own arguments, and return its exit status."""
    try:
        require("cli", "the ludo-rules command", "rich")
    except ModuleNotFoundError as error:
        print(error, file=sys.stderr)
        return 1
    try:
        from ._main import run

        return run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        return 130  # What a shell reports for Ctrl-C.
