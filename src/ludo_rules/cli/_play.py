"""Setting up a game for people, and seeing that it is never lost."""

import signal
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Final

from ludo_rules import Board, Color, LudoError, bots, new_game
from ludo_rules._files import STDIN, new_file, path_of
from ludo_rules._internal import did_you_mean, listed, partner
from ludo_rules.referee import Match

from ._parser import DICE, GAME, Option, UsageError, command, pace
from ._rules_file import chosen_rules
from ._screen import Screen
from ._session import Session, seats_to_name
from ._table import HUMAN, Keeper, Table, by_hand, load, side_of

_PLAYERS: Final = listed([HUMAN, *bots.BOTS, "file.py:function"], "or")
_OPPONENT: Final = "heuristic"
_STOP_SIGNALS: Final = ("SIGINT", "SIGHUP", "SIGTERM", "SIGBREAK")


@command(
    Option("seats SEAT", f"{_PLAYERS}; clockwise from red, or each as COLOUR=WHO", nargs="*"),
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
    # A bare match has no seats, and its file is left in the form that its owner reads.
    in_place = table.seats and args.resume != STDIN and args.save in (None, args.resume)
    _seat(table, args.seats)
    players = {color: _bot(who) for color, who in table.seats.items() if who != HUMAN}
    viewer = table.you[0] if table.you else Color.BLUE
    keeper = Keeper(table, path_of(args.resume), table.as_read) if in_place else Keeper(table)
    if args.save is not None and not in_place:
        keeper.save_as(new_file(args.save))  # Now, while a bad name costs nothing.
    session = Session(table, players, Screen(delay=args.delay, viewer=viewer), keeper)
    with _on_stop_signals(signal.SIG_IGN):  # A second Ctrl-C must not cut the saving short.
        try:
            with _on_stop_signals(signal.default_int_handler):
                session.run()
        finally:
            session.close()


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
    table.match = by_hand(table.match)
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
        table.seats = {color: HUMAN if color in yours else _OPPONENT for color in players}
    elif words := seats_to_name(table):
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
        hint = did_you_mean(who, [HUMAN, *bots.BOTS])
        raise UsageError(f"{who!r} cannot take a seat{hint}: choose {_PLAYERS}")
    return bots.load(who)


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
