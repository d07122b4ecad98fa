"""Bots as a command line names them, and what the commands that play many games share."""

import atexit
import os
import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import Any, Final

from ludo_rules import LudoError, bots
from ludo_rules._internal import listed, quote
from ludo_rules.bots._contests.games import ROLL_LIMIT
from ludo_rules.bots._contests.loading import find, name_of, numbered, where
from ludo_rules.bots._contests.workers import MOST_JOBS
from ludo_rules.formats import format_position

from ._files import exists
from ._parser import GAME, Parser, UsageError, add_dice, number
from ._rules_file import chosen_rules
from ._screen import complain
from ._table import load

ENTRANT: Final = (
    f"{listed([*bots.BOTS, 'file.py:function', 'run:COMMAND'], 'or')}; NAME= before it names it"
)
COUNT: Final[dict[str, Any]] = {"type": number(int, 1), "metavar": "N"}
_RUN: Final = "run:"


def entrants(words: Sequence[str], *, tell_apart: bool = False) -> dict[str, bots.Bot]:
    """Return the bots by name. To *tell_apart* files' bots of one name, use their paths."""
    named = list(map(_named, words))
    found = [_bot(bot) for _, bot in named]
    usual = list(map(name_of, found))
    names = (
        name or (bot if tell_apart and usual.count(own) > 1 else own)
        for (name, bot), own in zip(named, usual, strict=True)
    )
    return numbered(zip(names, found, strict=True))


def _named(word: str) -> tuple[str | None, str]:
    name, equals, bot = word.partition("=")
    # A path or a command may hold an equals sign of its own.
    if not (name and equals) or word.startswith(_RUN) or _names_a_file(word):
        return word if word.endswith(".py") and not word.startswith(_RUN) else None, word
    return name, bot


def _names_a_file(word: str) -> bool:
    return exists(word) or (":" in word and exists(word.rpartition(":")[0]))


def _bot(word: str) -> bots.Bot:
    if word.startswith(_RUN) and not os.path.isfile(word.rpartition(":")[0]):  # noqa: PTH113
        return bots.Program(word.removeprefix(_RUN))
    try:
        # A file alone stands for its function `bot`, so that a shell's *.py enters a class.
        return find(f"{word}:bot" if word.endswith(".py") else word)
    except LudoError as error:
        if ":" in word or word.endswith(".py"):
            raise
        raise UsageError(str(error)) from None  # A wrong name is the command line's fault.


def conditions(args: Namespace) -> dict[str, Any]:
    """Return the arguments that decide how a game goes, as the library takes them."""
    start = None if args.start is None else load(args.start, args).match.state
    return {
        "seed": args.seed,
        "rules": chosen_rules(args) if start is None else start.rules,
        "start": start,
        "roll_limit": args.roll_limit,
        "off_board_chance": args.off_board_chance or 0.0,
    }


def print_results(
    play: Callable[[], Any], args: Namespace, *, planned: int | None, advice: str
) -> None:
    """Print the results of *play* in the form asked for, and after Ctrl-C those so far."""
    try:
        with running_bots(advice):
            results = play()
    except bots.Interrupted as stop:
        complain(
            f"stopped after {stop.results.games:,}{f' of {planned:,}' if planned else ''} games"
        )
        _print(stop.results, args)
        raise
    _print(results, args)


def _print(results: Any, args: Namespace) -> None:
    as_csv = getattr(args, "csv", False)
    text = results.to_json() if args.json else results.to_csv() if as_csv else str(results)
    print(text.rstrip("\n"))


@contextmanager
def running_bots(advice: str = "") -> Iterator[None]:
    """Keep what bots print out of the results, and report a failure in the command's terms."""
    try:
        with _output_diverted():
            yield
    except bots.BotError as error:
        raise LudoError(
            f"bot {error.bot!r} failed in game {error.game}, with a {error.roll} in "
            f"'{format_position(error.state)}': {error.fault}{where(error.__cause__)}"
            f"{advice.format(error)}"
        ) from error


@contextmanager
def _output_diverted() -> Iterator[None]:
    """Move the descriptor too, since C libraries and other processes know no `sys.stdout`."""
    with ExitStack() as afterwards:
        if sys.stdout is sys.__stdout__:
            # What a bot prints as Python exits would follow the results.
            afterwards.callback(atexit.register, _divert)
        with suppress(OSError):
            afterwards.callback(_restore, os.dup(1))
            _divert()
        with redirect_stdout(sys.stderr):
            yield


def _divert() -> None:
    _flush()
    with suppress(OSError):
        os.dup2(2, 1)


def _restore(output: int) -> None:
    _flush()
    os.dup2(output, 1)
    os.close(output)


def _flush() -> None:
    with suppress(OSError, ValueError):
        if sys.__stdout__:
            sys.__stdout__.flush()


def add_conditions(parser: Parser) -> None:
    """Add the options that `conditions` reads, and ``--jobs``."""
    add = parser.add_argument
    add(
        "--jobs",
        type=_jobs,
        metavar="N",
        default=1,
        help="how many processes play the games (default: %(default)s)",
    )
    add(
        "--roll-limit",
        **COUNT,
        default=ROLL_LIMIT,
        help="count a game as unfinished after so many rolls (default: %(default)s)",
    )
    add("--start", metavar="GAME", help=f"begin every game here: {GAME}")
    add_dice(parser)


def _jobs(text: str) -> int:
    jobs: int = number(int, 1)(text)
    if jobs > MOST_JOBS:
        raise ArgumentTypeError(f"expected at most {MOST_JOBS}, not {quote(text)}")
    return jobs
