"""The commands that compare two bots and rate many."""

from argparse import Namespace
from functools import partial
from typing import Any

from ludo_rules import bots
from ludo_rules.bots._contests.program import START_LIMIT

from ._arguments import AddCommand, add_formats
from ._entrants import COUNT, ENTRANT, add_conditions, conditions, entrants, print_results
from ._parser import choice, number


def compare(args: Namespace) -> None:
    """Say which of two bots is stronger, and by how much."""
    words = [args.first, args.second, *([args.against] if args.against else [])]
    named = entrants(words, tell_apart=True)
    a, b, *others = named.values()
    play = partial(
        bots.compare,
        a,
        b,
        names=list(named)[:2],
        against=others[0] if others else None,
        players=args.players,
        games=args.games,
        precision=args.precision,
        luck=not args.keep_luck,
        jobs=args.jobs,
        **conditions(args),
    )
    print_results(play, args, planned=args.games, advice=" (to see it again: --seed {0.seed})")


def league(args: Namespace) -> None:
    """Rate any number of bots."""
    play = partial(
        bots.league,
        entrants(args.bots, tell_apart=True),
        args.games,
        players=args.players,
        on_fault=args.on_fault,
        time_limit=args.time_limit or None,
        start_limit=args.start_limit or None,
        jobs=args.jobs,
        **conditions(args),
    )
    print_results(play, args, planned=None, advice="")


def define(command: AddCommand) -> None:
    """Add these commands with their arguments."""
    _define_compare(command)
    _define_league(command)


def _define_compare(command: AddCommand) -> None:
    parser = command(
        compare,
        "tell which of two bots is stronger, from few games",
        "learned heuristic --precision 0.02 --jobs 2",
        "new=new.py:bot old=old.py:bot --players 4 --against heuristic --json",
    )
    add = parser.add_argument
    add("first", metavar="BOT", help=ENTRANT)
    add("second", metavar="OTHER", help="the bot to compare it with")
    add(
        "--games",
        type=number(int, 2),
        metavar="N",
        help="the most to play (default: 1000, or no limit with --precision)",
    )
    add(
        "--precision",
        type=number(float, 0.0001, 0.5),
        metavar="P",
        help="stop when the difference is known to within this; 0.02 is two points",
    )
    add("--players", type=number(int, 2), metavar="N", help="the seats (default: 2)")
    add("--against", metavar="BOT", help="each of the two plays this bot in all other seats")
    add("--keep-luck", action="store_true", help="use paired dice alone: more games, but quicker")
    add_conditions(parser)
    add_formats(parser, json="write JSON")


def _define_league(command: AddCommand) -> None:
    parser = command(
        league,
        "rate any number of bots, broken ones too (this is no sandbox)",
        "heuristic runner random 'js=run:node my_bot.js' --jobs 2",
        "class/*.py heuristic --time-limit 0.5 --on-fault random --csv > marks.csv",
    )
    add = parser.add_argument
    seconds: dict[str, Any] = {"type": number(float, 0), "metavar": "SECONDS"}
    add("bots", nargs="+", metavar="BOT", help=f"{ENTRANT}; file.py alone means file.py:bot")
    add("--games", **COUNT, default=100, help="how many each table plays (default: %(default)s)")
    add("--players", type=number(int, 2), metavar="N", help="the seats at a table (default: 2)")
    add(
        "--on-fault",
        type=choice(["forfeit", "random"]),
        metavar="HOW",
        default="forfeit",
        help="if a bot gives no move: forfeit (the default) loses the game, random plays on",
    )
    add("--time-limit", **seconds, default=1, help="for a move, or 0 for none (default: 1)")
    add(
        "--start-limit",
        **seconds,
        default=START_LIMIT,
        help="for a bot to load, or 0 for none (default: %(default)g)",
    )
    add_conditions(parser)
    add_formats(parser, json="write JSON", csv="write the standings as CSV")
