"""The command line, and the arguments that several commands share."""

import re
from argparse import SUPPRESS, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Iterable, Sequence
from typing import Final, Protocol

from ludo_rules import OFF_BOARD, Roll, __version__, variants
from ludo_rules._internal import listed, quote
from ludo_rules.bots import BOTS

from ._parser import Parser, number

HEADLINE_OPTIONS: Final = {
    "blocks": "two tokens of one colour on a square stop opponents",
    "one_to_start": "a 1 enters a token too",
    "off_board_loss": "a die that lands off the board loses the turn",
}

BOT: Final = listed([*BOTS, "file.py:function"], "or")
GAME: Final = "a position in quotes, or a file with a position or a game; - is standard input"
POSITION: Final = "'red:3,20,yard,yard green:44,0,0,0 turn:red'"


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


def add_moment(parser: Parser) -> None:
    """Add the options that pick a moment of a game."""
    add = parser.add_argument
    add(
        "--roll",
        type=_roll,
        help="1 to 6, two dice as in 6,3, or off (default: a saved game's pending roll)",
    )
    add("--at", type=number(int, 0), metavar="N", help="a saved game as it was after N entries")


def add_formats(parser: Parser, **formats: str) -> None:
    """Add a flag for each form of output, of which one may be given."""
    group = parser.add_mutually_exclusive_group()
    for name, meaning in formats.items():
        group.add_argument(f"--{name}", action="store_true", help=meaning)


def _roll(text: str) -> Roll:
    if text.lower() in ("off", OFF_BOARD.value):
        return OFF_BOARD
    if not (found := re.fullmatch(r"[(\[]?([1-6])(?:\s*[,+ -]?\s*([1-6]))?[)\]]?", text.strip())):
        raise ArgumentTypeError(
            f"expected 1 to 6 or 'off', or two dice as in 6,3, not {quote(text)}"
        )
    return (int(found[1]), int(found[2])) if found[2] else int(found[1])
