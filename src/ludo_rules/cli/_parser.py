"""Declaring and reading a command's arguments. A complaint suggests what was meant."""

import argparse
import io
import re
import sys
from argparse import ArgumentTypeError, Namespace
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile
from math import inf
from typing import Any, Final, NamedTuple, NoReturn, TypeVar

from ludo_rules import FormatError, LudoError, __version__, variants
from ludo_rules._files import STDIN, read_bytes
from ludo_rules._internal import did_you_mean, items_of, listed, quote
from ludo_rules._json import MAX_SIZE
from ludo_rules._json.fields import within

T = TypeVar("T")


class UsageError(LudoError):
    """A mistake in the command line itself."""


class Option:
    """An argument, whose *usage* is its name and a word for its value. A switch has no such word.

    Of the options in one *group*, only one may be given. The other *settings* are argparse's.
    """

    def __init__(
        self, usage: str, meaning: str, read: Any = str, *, group: str = "", **settings: Any
    ) -> None:
        self.name, _, value = usage.partition(" ")
        self.group = group
        kind = {"metavar": value, "type": read} if value else {"action": "store_true"}
        default = " (default: %(default)s)" if "default" in settings else ""
        self.settings = {"help": meaning + default, **kind, **settings}


class Command(NamedTuple):
    """A command has the name of the function that runs it, whose docstring is its summary."""

    options: Sequence[Option]
    examples: Sequence[str]
    run: Callable[[Namespace], None]


def command(*options: Option, examples: Sequence[str]) -> Callable[[Any], Command]:
    """Return a decorator that makes a command of a function."""
    return partial(Command, options, examples)


def choice(choices: Collection[str]) -> Callable[[str], str]:
    """Return a reader of one of *choices*, in any letter case."""

    def read(text: str) -> str:
        if text.lower() not in choices:
            raise ArgumentTypeError(unknown("choice", text, choices))
        return text.lower()

    return read


def number(kind: type, low: float, high: float = inf) -> Callable[[str], Any]:
    """Return a reader of an ``int`` or a ``float`` from *low* to *high*."""

    def read(text: str) -> Any:
        with suppress(ValueError):
            if low <= (value := kind(text)) <= high:
                return value
        what = "a whole number" if kind is int else "a number"
        limit = "up" if high == inf else f"to {high}"
        raise ArgumentTypeError(f"expected {what} from {low} {limit}, not {quote(text)}")

    return read


def formats(**meanings: str) -> list[Option]:
    """Return a switch for each form of output."""
    return [Option(f"--{name}", meaning, group="format") for name, meaning in meanings.items()]


def pace(delay: float) -> Option:
    """Return the option for the pause between rolls."""
    meaning = "the pause after each roll, on a terminal"
    return Option("--delay SECONDS", meaning, number(float, 0, 60), default=delay)


def unknown(noun: str, word: str, choices: Collection[str], *others: str) -> str:
    """Say that *word* is none of the *choices*, and what would do."""
    hint = did_you_mean(word, choices)
    return f"unknown {noun} {quote(word)}{hint}: choose {listed([*choices, *others], 'or')}"


GAME: Final = "a position in quotes, or a file with a position or a game; - is standard input"
DICE: Final = (
    Option("--seed N", "repeat the same play", number(int, 0)),
    Option("--off-board-chance P", "how often the die leaves the board", number(float, 0, 0.9)),
)
HEADLINE_OPTIONS: Final = {
    "blocks": "two tokens of one colour on a square stop opponents",
    "one_to_start": "a 1 enters a token too",
    "off_board_loss": "a die that lands off the board loses the turn",
}


class _Parser(argparse.ArgumentParser):
    """A parser of *options*, and of those that every command takes."""

    def __init__(
        self, prog: str, about: str | None, options: Sequence[Option], examples: Sequence[str]
    ) -> None:
        epilog = "\n  ".join(["examples:", *(f"{prog} {words}".rstrip() for words in examples)])
        layout = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, None, about, epilog, formatter_class=layout, allow_abbrev=False)
        groups: dict[str, Any] = defaultdict(self.add_mutually_exclusive_group, {"": self})
        added = [groups[each.group].add_argument(each.name, **each.settings) for each in options]
        self.add_argument("--version", action="version", version=f"ludo-rules {__version__}")
        add = self.add_argument_group("rules").add_argument
        add("--rules", help=f"{', '.join(variants.ALL)}, or a TOML or JSON file (default: online)")
        for name, meaning in HEADLINE_OPTIONS.items():
            flag = f"--{name.replace('_', '-')}"
            added.append(add(flag, action=argparse.BooleanOptionalAction, help=meaning))
        self.flags = ["-h", "--help", "--version", "--rules"]
        self.flags += [flag for action in added for flag in action.option_strings]

    def error(self, message: str) -> NoReturn:
        """Raise, where argparse would print its whole usage."""
        raise UsageError(f"{message}; see '{self.prog} --help'")

    def read(self, words: Sequence[str], args: Namespace) -> Namespace:
        """Add what *words* say to *args*."""
        # First, since argparse would take a mistyped option's value for something else.
        for word in takewhile(lambda word: word != "--", words):
            flag = word.partition("=")[0]
            if re.match("--?[A-Za-z]", flag) and flag not in self.flags:
                self.error(f"unknown option {quote(flag)}{did_you_mean(flag, self.flags)}")
        if rest := self.parse_known_args(words, args)[1]:
            hint = " (a position goes in quotes)" if ":" in rest[0] else ""
            self.error(f"unexpected argument {quote(rest[0])}{hint}")
        return args


def parse(argv: Sequence[object], *commands: Command) -> Namespace:
    """Return the arguments of one of the *commands*, with the function to ``run``."""
    if (items := items_of(argv)) is None:
        raise UsageError(f"expected a list of arguments, not {quote(argv)}")
    words, named = list(map(str, items)) or ["--help"], {c.run.__name__: c for c in commands}
    summaries = "".join(f"\n  {name:12}{each.run.__doc__}" for name, each in named.items())
    top = _Parser(
        "ludo-rules",
        f"Play, watch and check games of Ludo.\n\ncommands:{summaries}",
        [Option("command COMMAND", "one of the above, and then its arguments", choice(named))],
        ["demo", "play --rules ludu", "tournament heuristic random", "show --help"],
    )
    end = 0  # The rules may be given before the command's name.
    while end < len(words) and words[end].startswith("-"):
        end += 2 if words[end] == "--rules" else 1
    args = top.read(words[: end + 1], Namespace())
    options, examples, args.run = named[args.command]
    parser = _Parser(f"{top.prog} {args.command}", args.run.__doc__, options, examples)
    return parser.read(words[end + 1 :], args)


def from_file(name: str, read: Callable[[bytes], T], limit: int = MAX_SIZE) -> T:
    """Return what *read* makes of a file or standard input, whose name begins any complaint."""
    place = "standard input" if name == STDIN else name
    data = _standard_input(limit + 1) if name == STDIN else read_bytes(name, limit)
    if len(data) > limit:
        raise FormatError(f"{place}: it is too long: the limit is {limit:,} bytes")
    if not data.strip():
        raise FormatError(f"{place}: there is nothing to read")
    return within(place, read, data)


def _standard_input(size: int) -> bytes:
    stream: Any = sys.stdin or io.BytesIO()
    with suppress(AttributeError, io.UnsupportedOperation):
        stream.reconfigure(errors=stream.errors)  # This fails if the program has read some of it.
        stream = stream.buffer
    data = stream.read(size)
    return data.encode(errors="surrogateescape") if isinstance(data, str) else bytes(data)
