"""Setting up a game for people, and seeing that it is never lost."""

import re
import shlex
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Final

from ludo_rules import Board, Color, LudoError, bots, new_game
from ludo_rules._files import STDIN, new_file, path_of
from ludo_rules._internal import listed, partner
from ludo_rules.referee import Match

from ._parser import DICE, GAME, Option, UsageError, command, pace, unknown
from ._rules_file import chosen_rules
from ._screen import Screen
from ._session import Session, side_of
from ._table import Keeper, Table, load

_HUMAN: Final = "human"
_PLAYERS: Final = (_HUMAN, *bots.BOTS)
_OPPONENT: Final = "heuristic"
_STOP_SIGNALS: Final = ("SIGINT", "SIGHUP", "SIGTERM", "SIGBREAK")


@command(
    Option(
        "seats SEAT",
        f"{', '.join(_PLAYERS)} or file.py:function; clockwise from red, or each as COLOUR=WHO",
        nargs="*",
    ),
    Option("--resume FILE", "go on with a saved game", group="start"),
    Option("--from GAME", f"begin at {GAME}", group="start", dest="game"),
    Option("--save FILE", "keep the game in this new file"),
    *DICE,
    pace(0.3),
    examples=[
        "",
        "human human --rules ludu",
        "green=human blue=search --save evening.json",
        "human learned --rules two_colors",
        "--resume evening.json",
    ],
)
def play(args: Namespace) -> None:
    """Play against bots or people."""
    table = _game(args)
    _seat(table, args.seats)
    bot_of = {color: _bot(who) for color, who in table.seats.items() if who != _HUMAN}
    keeper = Keeper(table)
    # Only a saved game goes on in its file: a bare match stays in the form that its owner reads.
    if table.as_read and args.resume != STDIN and args.save in (None, args.resume):
        keeper = Keeper(table, path_of(args.resume), table.as_read, is_named=True)
    elif args.save is not None:
        keeper.save_as(new_file(args.save))  # Now, while a bad name costs nothing.
    with _on_stop_signals(signal.SIG_IGN):  # A second Ctrl-C must not cut the saving short.
        try:
            with _on_stop_signals(signal.default_int_handler):
                Session(keeper, bot_of, args.delay).run()
        finally:
            _put_away(keeper)


def _game(args: Namespace) -> Table:
    """Return the game that the arguments ask for."""
    if args.resume is not None:
        table = load(args.resume, args, record=True)
        if table.match.commitment:
            raise LudoError("this match's dice are its server's: play on from it with --from")
    elif args.game is not None:
        table = Table(Match.start(load(args.game, args).match.state))
    else:
        rules = chosen_rules(args)
        names, colors = _split(args.seats, rules.board)
        players = rules.board.arms if rules.teams else colors or len(names) or rules.board.arms
        table = Table(Match.start(new_game(players, rules)))
    # The session plays forced moves itself, to tell them one by one.
    table.match = Match.resume(table.match.header() | {"auto_play": False}, table.match.since(0))
    if args.seed is not None:
        table.seed = args.seed
    if args.off_board_chance is not None:
        table.off_board_chance = args.off_board_chance
    return table


def _seat(table: Table, seats: Sequence[str]) -> None:
    """Put somebody in every seat: those named, or those saved, or a person against bots."""
    state = table.match.state
    names, colors = _split(seats, state.rules.board)
    players = state.players
    if names:
        given = dict(zip(colors or players, names, strict=False))
        if state.rules.teams and len(names) == 2:  # Each takes both colours of a team.
            given |= {partner(color): who for color, who in given.items()}
        if given.keys() != set(players) or len(names) > len(players):
            teams = ", or one for each team" if state.rules.teams else ""
            raise UsageError(f"give one seat for each of {listed(players)}{teams}")
        table.seats = {color: given[color] for color in players}
    elif table.seats.keys() != set(players):
        yours = side_of(state, state.turn)
        table.seats = {color: _HUMAN if color in yours else _OPPONENT for color in players}
    elif words := _seats_to_name(table):
        raise LudoError(f"a saved game runs no bot from a file unless you name its seats: {words}")


def _split(seats: Sequence[str], board: Board) -> tuple[list[str], list[Color]]:
    """Return who plays, and their colours if they were given."""
    if seats and len(seats) not in (counts := range(2, board.arms + 1)):
        raise UsageError(f"this game needs {listed(counts, 'or')} seats, not {len(seats)}")
    pairs = [seat.split("=", 1) for seat in seats]
    colors = [Color(pair[0].lower()) for pair in pairs if len(pair) == 2]
    if colors and len(set(colors)) != len(seats):
        raise UsageError("give each seat a colour of its own, as in red=human, or give none")
    return [pair[-1] for pair in pairs], colors


def _bot(who: str) -> bots.Bot:
    if who not in bots.BOTS and ":" not in who and not who.endswith(".json"):
        raise UsageError(unknown("player", who, _PLAYERS, "file.py:function"))
    return bots.load(who)


def _put_away(keeper: Keeper) -> None:
    """Save a game that is unfinished or has a file of its own, somewhere else if need be."""
    is_over = keeper.table.match.state.is_over
    if is_over and not keeper.is_named:
        keeper.discard()
        return
    try:
        keeper.save()
    except LudoError as error:
        raise keeper.rescue(error) from None
    path = str(keeper.path)
    name = _quoted(f"./{path}" if path.startswith(("-", "~")) else path)
    resume = f"ludo-rules play --resume {name} {_seats_to_name(keeper.table)}".strip()
    Screen().say(f"Saved to {path}" if is_over else f"Saved. To go on: {resume}")


def _seats_to_name(table: Table) -> str:
    """Return the seats as arguments if a bot is from a file, which no saved game may run."""
    if set(table.seats.values()) <= set(_PLAYERS):
        return ""
    return " ".join(_quoted(f"{color}={who}") for color, who in table.seats.items())


def _quoted(word: str) -> str:
    """Return a word as this system's shell needs it. Cmd.exe knows only double quotes."""
    if sys.platform != "win32":
        return shlex.quote(word)
    return word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"'


@contextmanager
def _on_stop_signals(handler: Any) -> Iterator[None]:
    """Handle a closed window and a shutdown just as Ctrl-C."""
    numbers = [number for number in signal.Signals if number.name in _STOP_SIGNALS]
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, before[number])
