"""The commands that measure bots against each other."""

import io
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import Any, Final

from ludo_rules import LudoError, bots
from ludo_rules._files import new_file, write_whole

from ._entrants import ENTRANT, entrants, running_bots
from ._parser import DICE, GAME, Option, UsageError, choice, command, formats, number
from ._rules_file import chosen_rules
from ._screen import complain
from ._table import Table, load
from ._watch import narrate, seat_bots

_CONDITIONS: Final = (
    Option("--jobs N", "how many processes play", number(int, 1, 1024), default=1),
    Option("--roll-limit N", "end a game unfinished", number(int, 1), default=10_000),
    Option("--start GAME", f"begin every game here: {GAME}"),
    *DICE,
)
_OUTPUT: Final = (
    Option("--save FOLDER", "write every game into this new folder, by its number"),
    Option("--replay N", "show game N of the contest that has this --seed", number(int, 1)),
    *formats(json="write JSON", csv="write CSV"),
)


@command(
    Option("bots BOT", f"one for each seat: {ENTRANT}", nargs="+"),
    Option("--games N", "how many to play", number(int, 1), default=1000),
    *_CONDITIONS,
    *_OUTPUT,
    examples=[
        "heuristic random random random --games 2000 --jobs 2",
        "new=new/bot.py:bot old=old/bot.py:bot --seed 1 --csv > results.csv",
        "my_bot.py:my_bot heuristic --seed 1 --replay 17",
    ],
)
def tournament(args: Namespace) -> None:
    """Measure bots against each other."""
    options = _conditions(args)
    seated = seat_bots(args.bots, options["rules"])
    if args.replay:
        _replay(partial(bots.replay, seated, args.replay, **options), args)
    else:
        options |= {"jobs": args.jobs, "on_game": _saver(args)}
        advice = " (to see it again: --seed {0.seed} --replay {0.game})"
        _report(partial(bots.tournament, seated, args.games, **options), args, args.games, advice)


@command(
    Option("first BOT", ENTRANT),
    Option("second OTHER", "the bot to compare it with"),
    Option("--games N", "at most (default: 1000, or no limit with --precision)", number(int, 2)),
    Option(
        "--precision P",
        "stop when the difference is known to within this; 0.02 is two points",
        number(float, 0.0001, 0.5),
    ),
    Option("--players N", "the seats (default: 2)", number(int, 2)),
    Option("--against BOT", "each of the two plays this bot in all other seats"),
    Option("--keep-luck", "use paired dice alone: more games, but quicker"),
    *_CONDITIONS,
    *formats(json="write JSON"),
    examples=[
        "learned heuristic --precision 0.02 --jobs 2",
        "new=new.py:bot old=old.py:bot --players 4 --against heuristic --json",
    ],
)
def compare(args: Namespace) -> None:
    """Tell which of two bots is stronger, from few games."""
    words = [args.first, args.second, *filter(None, [args.against])]
    if len(named := entrants(words, tell_apart=True)) != len(words):
        raise UsageError("compare takes two bots, and a pattern matches several files")
    (first, a), (second, b), *others = named
    play = partial(
        bots.compare,
        a,
        b,
        names=[first, second],
        against=others[0][1] if others else None,
        players=args.players,
        games=args.games,
        precision=args.precision,
        luck=not args.keep_luck,
        jobs=args.jobs,
        **_conditions(args),
    )
    _report(play, args, args.games, " (to see it again: --seed {0.seed})")


@command(
    Option("bots BOT", f"{ENTRANT}; file.py alone means file.py:bot", nargs="+"),
    Option("--games N", "how many each table plays", number(int, 1), default=100),
    Option("--players N", "the seats at a table (default: 2)", number(int, 2)),
    Option(
        "--on-fault HOW",
        "if a bot gives no move: forfeit loses the game, random plays on",
        choice(["forfeit", "random"]),
        default="forfeit",
    ),
    Option("--time-limit SECONDS", "for a move, or 0 for none", number(float, 0), default=1),
    Option("--start-limit SECONDS", "to load, or 0 for none", number(float, 0), default=30),
    *_CONDITIONS,
    *_OUTPUT,
    examples=[
        'heuristic runner random "js=run:node my_bot.js" --jobs 2',
        "class/*.py heuristic --time-limit 0.5 --save games --csv > marks.csv",
    ],
)
def league(args: Namespace) -> None:
    """Rate any number of bots, broken ones too (this is no sandbox)."""
    play = partial(
        bots.league,
        entrants(args.bots, tell_apart=True),
        args.games,
        players=args.players,
        on_fault=args.on_fault,
        time_limit=args.time_limit or None,
        start_limit=args.start_limit or None,
        jobs=args.jobs,
        **_conditions(args),
    )
    if args.replay:
        _replay(partial(_game_of, play, args.replay), args)
    else:
        _report(partial(play, on_game=_saver(args)), args)


def _conditions(args: Namespace) -> dict[str, Any]:
    """Return the arguments that decide how a game goes, as the library takes them."""
    start = None if args.start is None else load(args.start, args).match.state
    return {
        "seed": args.seed,
        "rules": chosen_rules(args) if start is None else start.rules,
        "start": start,
        "roll_limit": args.roll_limit,
        "off_board_chance": args.off_board_chance or 0.0,
    }


def _saver(args: Namespace) -> Callable[[bots.Game], None] | None:
    """Return what writes each game into the new folder of ``--save``."""
    if args.save is None:
        return None
    folder = new_file(args.save)

    def save(game: bots.Game) -> None:
        folder.mkdir(parents=True, exist_ok=True)  # Not sooner, or a mistake would leave it behind.
        table = Table(game.to_match(), game.seats, off_board_chance=args.off_board_chance or 0.0)
        write_whole(folder / f"{game.number}.json", table.to_json())

    return save


class _Found(Exception):  # noqa: N818 - it is no error.
    """Ends a league at the game that was asked for."""


def _game_of(league: Callable[..., bots.League], number: int) -> bots.Game:
    """Play a league as far as one game, since a bot may remember those before it."""

    def watch(game: bots.Game) -> None:
        if game.number == number:
            raise _Found(game)

    try:
        played = league(on_game=watch).games
    except _Found as found:
        game: bots.Game = found.args[0]
        return game
    raise LudoError(f"this league has no game {number:,}: it has {played:,}")


def _replay(play: Callable[[], bots.Game], args: Namespace) -> None:
    if args.seed is None:
        raise UsageError(f"--replay needs the {args.command}'s --seed, which its results give")
    if args.csv or args.save:
        raise UsageError("--replay takes neither --csv nor --save: --json writes the game's record")
    with running_bots():
        game = play()
    if args.json:
        print(game.to_match().to_json())
    else:
        narrate(game, f"game {args.replay} of seed {args.seed}")


def _report(
    play: Callable[[], Any], args: Namespace, planned: int | None = None, advice: str = ""
) -> None:
    """Print the results of *play* in the form asked for, and after Ctrl-C those so far."""
    try:
        with running_bots(advice):
            results = play()
    except bots.Interrupted as stop:
        of_all = f" of {planned:,}" if planned else ""
        complain(f"stopped after {stop.results.games:,}{of_all} games")
        _print(stop.results, args)
        raise
    _print(results, args)


def _print(results: Any, args: Namespace) -> None:
    if not getattr(args, "csv", False):
        print(results.to_json() if args.json else results)
        return
    text, output = results.to_csv(), sys.stdout
    if text.isascii() or not isinstance(output, io.TextIOWrapper) or output.isatty():
        print(text, end="")
    else:
        output.flush()
        output.buffer.write(text.encode("utf-8-sig"))  # Spreadsheets know UTF-8 by its mark alone.
