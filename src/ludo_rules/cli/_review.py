"""The command that goes over a saved game."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Final

from ludo_rules import bots

from ._arguments import AddCommand, add_formats
from ._files import new_file, path_of, write_whole
from ._loading import load
from ._parser import number
from ._screen import Screen

_HEAD_LENGTH: Final = 180  # Every page begins alike, as far as its title.


def review(args: Namespace) -> None:
    """Print each player's luck and skill, and the worst blunders."""
    table = load(args.game, args, record=True)
    with _counting() as progress:
        found = bots.review(
            table.match,
            names=table.seats,
            worst=args.worst,
            off_board_chance=table.off_board_chance,
            progress=progress,
        )
    if args.html is not None:
        _save(found.to_html(), args.html)
    if args.json:
        print(found.to_json())
    else:
        Screen().say(*str(found).splitlines())


def _save(page: str, name: str) -> None:
    """Write the page to a new file, or over an earlier review. Any other file is left alone."""
    path, earlier = path_of(name), None
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(_HEAD_LENGTH)
                earlier = head + file.read() if head == page.encode()[:_HEAD_LENGTH] else None
    write_whole(path if earlier else new_file(name), page, replacing=earlier)


@contextmanager
def _counting() -> Iterator[Callable[[int, int], None] | None]:
    """Lend a function that counts the rolls on a terminal, and rub the count out afterwards."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    shown = ""

    def show(done: int, total: int) -> None:
        nonlocal shown
        shown = f"reviewing roll {done:,} of {total:,}"
        print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print(f"\r{' ' * len(f'{shown}^C')}\r", end="", file=sys.stderr, flush=True)


def define(command: AddCommand) -> None:
    """Add this command with its arguments."""
    parser = command(
        review,
        "find the luck and the blunders in a saved game",
        "evening.json",
        "evening.json --html evening.html --worst 10",
    )
    add = parser.add_argument
    add("game", metavar="FILE", help="a saved game or match; - is standard input")
    add("--html", metavar="FILE", help="also write a page with a chart and the blunders' boards")
    add(
        "--worst",
        type=number(int, 0),
        default=5,
        metavar="N",
        help="how many blunders to show (default: %(default)s)",
    )
    add_formats(parser, json="write every roll's luck and cost as JSON")
