"""The ``ludo-rules`` command."""

import sys
from collections.abc import Sequence

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command with *argv*, or the program's own arguments, and return its exit status."""
    try:
        from ._main import run

        return run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        return 130  # What a shell reports for Ctrl-C.
