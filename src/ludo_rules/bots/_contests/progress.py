"""Following a contest while it runs, and stopping it with Ctrl-C."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Final, TypeVar

from ludo_rules import LudoError
from ludo_rules._internal import quote

R = TypeVar("R")

_BAR_WIDTH: Final = 30


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during `tournament`, `compare` or `league`. Left uncaught, it prints the results.

    .. attribute:: results

       The `Results`, `Comparison` or `League` of the games so far. A tournament or a comparison
       of that many games would give the same.
    """

    __module__ = "ludo_rules.bots"  # Tracebacks then name the module to import it from.

    def __init__(self, results: Any) -> None:
        super().__init__(results)
        self.results = results

    def __str__(self) -> str:
        return f"the results so far\n{self.results}"


@contextmanager
def reporting(
    progress: Callable[[R], object] | bool, results: Callable[[], R]
) -> Iterator[Callable[[int, int], None]]:
    """Lend a function to call with the games played and those expected, whenever they grow."""
    if not (isinstance(progress, bool) or callable(progress)):
        raise LudoError(f"progress must be True, False or a function, not {quote(progress)}")
    show_bar = progress is True and sys.stderr is not None and sys.stderr.isatty()
    width = 0

    def report(done: int, games: int) -> None:
        nonlocal width
        if callable(progress):
            progress(results())
        elif show_bar:
            bar = f"[{'#' * (_BAR_WIDTH * done // games):<{_BAR_WIDTH}}]"
            line = f"{bar} {done:,} of {games:,} games".ljust(width)
            width = len(line)
            _draw(line)

    try:
        yield report
    except KeyboardInterrupt:
        raise Interrupted(results()) from None
    finally:
        if show_bar:
            _draw(" " * (width + len("^C")) + "\r")


def _draw(line: str) -> None:
    print(f"\r{line}", end="", file=sys.stderr, flush=True)
