"""The commands that measure bots against each other."""

from argparse import Namespace
from functools import partial
from typing import Any

from ludo_rules import bots
from ludo_rules.bots._contests.program import START_LIMIT

from ._entrants import (
    COUNT,
    ENTRANT,
    add_conditions,
    conditions,
    entrants,
    print_results,
    running_bots,
)
from ._parser import AddCommand, UsageError, add_formats, choice, number
from ._watch import narrate, seat_bots


def tournament(args: Namespace) -> None:
    """Play many games and print the results, or replay one of them."""
    options = conditions(args)
    seated = seat_bots(args.bots, options["rules"])
    if args.replay:
        _replay(seated, args, options)
    else:
        play = partial(bots.tournament, seated, args.games, jobs=args.jobs, **options)
        advice = " (to see it again: --seed {0.seed} --replay {0.game})"
        print_results(play, args, planned=args.games, advice=advice)


def _replay(seated: dict[str, bots.Bot], args: Namespace, options: dict[str, Any]) -> None:
    if args.seed is None:
        raise UsageError("--replay needs the tournament's --seed, which its results give")
    if args.csv:
        raise UsageError("a single game has no CSV form: --json writes its record")
    with running_bots():
        game = bots.replay(seated, args.replay, **options)
    if args.json:
        print(game.to_match().to_json())
    else:
        narrate(game, f"game {args.replay} of seed {args.seed}")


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
    _define_tournament(command)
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


def _define_tournament(command: AddCommand) -> None:
    parser = command(
        tournament,
        "measure bots against each other",
        "heuristic random random random --games 2000 --jobs 2",
        "new=new/bot.py:bot old=old/bot.py:bot --seed 1 --csv > results.csv",
        "my_bot.py:my_bot heuristic --seed 1 --replay 17",
    )
    add = parser.add_argument
    add("bots", nargs="+", metavar="BOT", help=f"one for each seat: {ENTRANT}")
    add("--games", **COUNT, default=1000, help="how many to play (default: %(default)s)")
    add("--replay", **COUNT, help="show game N of the tournament with this --seed")
    add_conditions(parser)
    add_formats(parser, json="write JSON", csv="write CSV")
