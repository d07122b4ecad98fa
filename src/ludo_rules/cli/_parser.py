"""The command line: complaints of one line that suggest what was meant, and shared options."""

import re
from argparse import (
    SUPPRESS,
    ArgumentParser,
    ArgumentTypeError,
    BooleanOptionalAction,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from math import inf
from typing import Any, Final, NoReturn, Protocol

from ludo_rules import LudoError, __version__, variants
from ludo_rules._internal import did_you_mean, listed, quote

HEADLINE_OPTIONS: Final = {
    "blocks": "two tokens of one colour on a square stop opponents",
    "one_to_start": "a 1 enters a token too",
    "off_board_loss": "a die that lands off the board loses the turn",
}
GAME: Final = "a position in quotes, or a file with a position or a game; - is standard input"


class UsageError(LudoError):
    """A mistake in the command line itself."""


class Parser(ArgumentParser):
    """A parser whose help ends with *examples*."""

    def __init__(self, *, examples: Iterable[str], **options: Any) -> None:
        super().__init__(formatter_class=RawDescriptionHelpFormatter, allow_abbrev=False, **options)
        lines = (f"  {self.prog} {example}".rstrip() for example in examples)
        self.epilog = "\n".join(["examples:", *lines])
        #: The names of the subcommands, which have parsers of their own.
        self.commands: Collection[str] = ()

    def error(self, message: str) -> NoReturn:
        """Raise, where argparse would print its whole usage."""
        raise UsageError(f"{message}; see '{self.prog} --help'")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Refuse what is unknown here, in the parser that knows what else was possible."""
        # First, since argparse would take a mistyped option's value for something else.
        self._check_names(args)
        known, rest = super().parse_known_args(args, namespace)
        if rest:
            hint = " (a position goes in quotes)" if ":" in rest[0] else ""
            self.error(f"unexpected argument {quote(rest[0])}{hint}")
        return known, rest

    def _check_names(self, words: Iterable[str]) -> None:
        # The help is the one public list of a parser's options.
        headings = re.findall(r"^  (-\S+(?: \S+)*)", self._plain_help(), re.MULTILINE)
        takes_a_value = {
            option: not heading.split()[-1].startswith("-")
            for heading in headings
            for option in re.findall(r"(?<!\S)--?[\w-]+", heading)
        }
        is_value = False
        for word in words:
            option = word.partition("=")[0]
            if word == "--" or (word in self.commands and not is_value):
                return
            if re.match("--?[A-Za-z]", option) and option not in takes_a_value:
                self.error(f"unknown option {quote(option)}{did_you_mean(option, takes_a_value)}")
            if self.commands and not (is_value or word.startswith("-")):
                self.error(_unknown("command", word, self.commands))
            is_value = takes_a_value.get(word, False)

    def _plain_help(self) -> str:
        text = re.sub(r"\x1b\[[\d;]*m", "", self.format_help())
        return re.sub(r"(?m)^(  -.*?)  .*$", r"\1", text)


class AddCommand(Protocol):
    """Adds a command, which has the name of the function that runs it."""

    def __call__(self, run: Callable[[Namespace], None], summary: str, *examples: str) -> Parser:
        """Return the command's parser, for its arguments."""
        ...


def parse(argv: Sequence[str], definers: Iterable[Callable[[AddCommand], None]]) -> Namespace:
    """Return the arguments. An option of the rules that was not given is absent from them."""
    top = Parser(
        prog="ludo-rules",
        usage="%(prog)s COMMAND [options]",
        description="Play, watch and check games of Ludo.",
        examples=["demo", "play --rules ludu", "tournament heuristic random", "show --help"],
    )
    commands = top.add_subparsers(
        prog=top.prog, dest="command", title="commands", metavar="COMMAND", required=True
    )

    def command(run: Callable[[Namespace], None], summary: str, *examples: str) -> Parser:
        description = f"{summary[0].upper()}{summary[1:]}."
        parser: Parser = commands.add_parser(
            run.__name__, help=summary, description=description, examples=examples
        )
        parser.set_defaults(run=run)
        return parser

    for define in definers:
        define(command)
    top.commands = list(commands.choices)
    for parser in top, *commands.choices.values():
        _everywhere(parser)
    return top.parse_args(argv or ["--help"])


def _everywhere(parser: Parser) -> None:
    parser.add_argument("--version", action="version", version=f"ludo-rules {__version__}")
    # With no defaults, so that a command does not undo what was given before its name.
    add = parser.add_argument_group("rules", argument_default=SUPPRESS).add_argument
    add(
        "--rules",
        metavar="RULES",
        help=f"{', '.join(variants.ALL)}, or a TOML or JSON file (default: online)",
    )
    for option, meaning in HEADLINE_OPTIONS.items():
        add(f"--{option.replace('_', '-')}", action=BooleanOptionalAction, help=meaning)


def add_dice(parser: Parser) -> None:
    """Add the options that decide the rolls."""
    parser.add_argument("--seed", type=number(int, 0), metavar="N", help="repeat the same play")
    parser.add_argument(
        "--off-board-chance",
        type=number(float, 0, 0.9),
        metavar="P",
        help="how often the die leaves the board (default: 0)",
    )


def add_pace(parser: Parser, delay: float) -> None:
    """Add the pause between rolls."""
    parser.add_argument(
        "--delay",
        type=number(float, 0, 60),
        default=delay,
        metavar="SECONDS",
        help="the pause after each roll, on a terminal (default: %(default)s)",
    )


def add_formats(parser: Parser, **formats: str) -> None:
    """Add a flag for each form of output, of which one may be given."""
    group = parser.add_mutually_exclusive_group()
    for name, meaning in formats.items():
        group.add_argument(f"--{name}", action="store_true", help=meaning)


def choice(choices: Collection[str]) -> Callable[[str], str]:
    """Return a reader of one of *choices*, in any letter case."""

    def read(text: str) -> str:
        if text.lower() not in choices:
            raise ArgumentTypeError(_unknown("choice", text, choices))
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


def _unknown(noun: str, word: str, choices: Collection[str]) -> str:
    hint = did_you_mean(word, choices)
    return f"unknown {noun} {quote(word)}{hint}: choose {listed(choices, 'or')}"
