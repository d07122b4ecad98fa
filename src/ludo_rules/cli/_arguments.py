"""Every command's arguments and help."""

from argparse import SUPPRESS, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from typing import Any, Final, Protocol

from ludo_rules import OFF_BOARD, Color, Roll, __version__
from ludo_rules._internal import FACES, listed, quote
from ludo_rules.bots import BOTS
from ludo_rules.bots._games import ROLL_LIMIT

from ._parser import Parser, number

HEADLINE_OPTIONS: Final = {
    "blocks": "two tokens of one colour on a square stop opponents",
    "one_to_start": "a 1 enters a token too",
    "off_board_loss": "a die that lands off the board loses the turn",
}

_BOT: Final = listed([*BOTS, "file.py:function"], "or")
_GAME: Final = "a position in quotes, or a file with a position or a game; - is standard input"
_POSITION: Final = "'red:3,20,yard,yard green:44,0,0,0 turn:red'"
_ROLLS: Final[dict[str, Roll]] = {
    **{str(face): face for face in FACES},
    **dict.fromkeys(["off", OFF_BOARD.value], OFF_BOARD),
}


class _AddCommand(Protocol):
    def __call__(self, name: str, summary: str, *examples: str) -> Parser: ...


def parse(argv: Sequence[str]) -> Namespace:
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

    def command(name: str, summary: str, *examples: str) -> Parser:
        description = f"{summary[0].upper()}{summary[1:]}."
        return commands.add_parser(name, help=summary, description=description, examples=examples)

    for define in _demo, _play, _show, _moves, _verify, _rules, _tournament:
        define(command)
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
        help="online (the default), ludu, or a TOML or JSON file of the options that differ",
    )
    for option, meaning in HEADLINE_OPTIONS.items():
        add(f"--{option.replace('_', '-')}", action=BooleanOptionalAction, help=meaning)


def _demo(command: _AddCommand) -> None:
    parser = command(
        "demo", "watch bots play a game", "", "--rules ludu --seed 7", "runner random --delay 0"
    )
    parser.add_argument("bots", nargs="*", metavar="BOT", help=f"two to four of {_BOT}")
    parser.add_argument("--save", metavar="FILE", help="write the game to this new file")
    _dice(parser)
    _pace(parser, 0.15)


def _play(command: _AddCommand) -> None:
    parser = command(
        "play",
        "play against bots or people",
        "",
        "human human --rules ludu",
        "green=human blue=search --save evening.json",
        "--resume evening.json",
    )
    parser.add_argument(
        "seats",
        nargs="*",
        metavar="SEAT",
        help=f"two to four of human, {_BOT}; clockwise from red, or each as COLOUR=WHO",
    )
    start = parser.add_mutually_exclusive_group().add_argument
    start("--resume", metavar="FILE", help="go on with a saved game")
    start("--from", dest="game", metavar="GAME", help=f"begin at {_GAME}")
    parser.add_argument("--save", metavar="FILE", help="keep the game in this new file")
    _dice(parser)
    _pace(parser, 0.3)


def _show(command: _AddCommand) -> None:
    parser = command(
        "show",
        "draw a position or a saved game",
        _POSITION,
        "evening.json --svg --viewer red > board.svg",
        "evening.json --at 40",
    )
    add = parser.add_argument
    add("game", nargs="?", metavar="GAME", help=f"{_GAME} (default: the opening)")
    _moment(parser)
    add(
        "--viewer",
        type=str.lower,
        choices=[color.value for color in Color],
        default=Color.BLUE.value,
        help="the colour at the bottom left",
    )
    add("--caption", default="", metavar="TEXT", help="text to go under the board")
    _formats(parser, svg="write a picture", position="write the position as one line")


def _moves(command: _AddCommand) -> None:
    parser = command(
        "moves", "list the legal moves for a roll", f"{_POSITION} --roll 2", "evening.json --json"
    )
    parser.add_argument("game", metavar="GAME", help=_GAME)
    _moment(parser)
    _formats(parser, json="write a JSON list")


def _verify(command: _AddCommand) -> None:
    add = command(
        "verify",
        "check a record's moves, and its dice",
        "evening.json",
        "match.json --secret secret.txt",
    ).add_argument
    add("game", metavar="FILE", help="a saved game or match; - is standard input")
    add("--secret", help="the revealed dice secret, or a file that holds it")
    add("--allow-off-board", action="store_true", help="accept throws off the board on purpose")


def _rules(command: _AddCommand) -> None:
    parser = command(
        "rules",
        "print the rules in force",
        "--rules ludu --one-to-start",
        "--toml > house.toml",
        "evening.json",
    )
    parser.add_argument("game", nargs="?", metavar="FILE", help="a saved game, for its rules")
    _formats(parser, toml="write a rules file in TOML", json="write a rules file in JSON")


def _tournament(command: _AddCommand) -> None:
    parser = command(
        "tournament",
        "measure bots against each other",
        "heuristic random random random --games 2000 --jobs 2",
        "my_bot.py:my_bot heuristic --seed 1 --csv > results.csv",
        "my_bot.py:my_bot heuristic --seed 1 --replay 17",
    )
    add = parser.add_argument
    count: dict[str, Any] = {"type": number(int, 1), "metavar": "N"}
    add("bots", nargs="+", metavar="BOT", help=f"two to four of {_BOT}")
    add("--games", **count, default=1000, help="how many to play (default: %(default)s)")
    add("--jobs", **count, default=1, help="how many processes play them (default: %(default)s)")
    add(
        "--roll-limit",
        **count,
        default=ROLL_LIMIT,
        help="count a game as unfinished after so many rolls (default: %(default)s)",
    )
    add("--replay", **count, help="show game N of the tournament with this --seed")
    _dice(parser)
    _formats(parser, json="write JSON", csv="write CSV")


def _dice(parser: Parser) -> None:
    parser.add_argument("--seed", type=number(int, 0), metavar="N", help="repeat the same play")
    parser.add_argument(
        "--off-board-chance",
        type=number(float, 0, 0.9),
        metavar="P",
        help="how often the die leaves the board (default: 0)",
    )


def _pace(parser: Parser, delay: float) -> None:
    parser.add_argument(
        "--delay",
        type=number(float, 0, 60),
        default=delay,
        metavar="SECONDS",
        help="the pause after each roll, on a terminal (default: %(default)s)",
    )


def _moment(parser: Parser) -> None:
    add = parser.add_argument
    add("--roll", type=_roll, help="1 to 6, or off (default: a saved game's pending roll)")
    add("--at", type=number(int, 0), metavar="N", help="a saved game as it was after N entries")


def _formats(parser: Parser, **formats: str) -> None:
    group = parser.add_mutually_exclusive_group()
    for name, meaning in formats.items():
        group.add_argument(f"--{name}", action="store_true", help=meaning)


def _roll(text: str) -> Roll:
    if text.lower() not in _ROLLS:
        raise ArgumentTypeError(f"expected 1 to 6 or 'off', not {quote(text)}")
    return _ROLLS[text.lower()]
