"""The commands in which bots play each other."""

import secrets
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from itertools import cycle, islice
from pathlib import Path
from traceback import extract_tb
from typing import Any, Final

from rich.live import Live

from ludo_rules import LudoError, Ruleset, State, apply, bots
from ludo_rules._internal import listed
from ludo_rules.bots._contests.games import ROLL_LIMIT
from ludo_rules.formats import format_position
from ludo_rules.referee import Match

from ._arguments import BOT, AddCommand, add_dice, add_formats, add_pace
from ._files import new_file, write_whole
from ._loading import chosen_rules
from ._parser import UsageError, number
from ._screen import Screen, complain
from ._words import report, result

_DEMO_BOTS: Final = ("learned", "heuristic", "runner", "random")
_RECENT_LINES: Final = 5
_LIBRARY: Final = Path(__file__).parents[1]


def demo(args: Namespace) -> None:
    """Watch bots play one game."""
    path = None if args.save is None else new_file(args.save)
    seed = secrets.randbits(32) if args.seed is None else args.seed
    conditions = _conditions(args)
    entrants = args.bots or _demo_bots(conditions["rules"])
    _check(entrants, conditions["rules"])
    with _running_bots(advice=""):
        game = bots.replay(entrants, 1, seed=seed, **conditions)
    if path:
        write_whole(path, _record(game).to_json() + "\n")
    _narrate(Screen(delay=args.delay), game, f"seed {seed}")


def tournament(args: Namespace) -> None:
    """Play many games and print the results, or replay one of them."""
    options = {"seed": args.seed, "roll_limit": args.roll_limit, **_conditions(args)}
    _check(args.bots, options["rules"])
    if args.replay:
        _replay(args, options)
        return
    try:
        with _running_bots(advice=" (to see it again: --seed {0.seed} --replay {0.game})"):
            results = bots.tournament(args.bots, args.games, jobs=args.jobs, **options)
    except bots.Interrupted as stop:
        complain(f"stopped after {stop.results.games:,} of {args.games:,} games")
        _print(stop.results, args)
        raise
    _print(results, args)


def _replay(args: Namespace, options: dict[str, Any]) -> None:
    if args.seed is None:
        raise UsageError("--replay needs the tournament's --seed, which its results give")
    if args.csv:
        raise UsageError("a single game has no CSV form: --json writes its record")
    with _running_bots(advice=""):
        game = bots.replay(args.bots, args.replay, **options)
    if args.json:
        print(_record(game).to_json())
    else:
        _narrate(Screen(), game, f"game {args.replay} of seed {args.seed}")


def _demo_bots(rules: Ruleset) -> list[str]:
    return list(islice(cycle(_DEMO_BOTS), rules.board.arms))


def _check(names: Sequence[str], rules: Ruleset) -> None:
    if len(names) not in (counts := range(2, rules.board.arms + 1)):
        raise UsageError(f"this game needs {listed(counts, 'or')} bots, not {len(names)}")
    for name in names:
        if ":" not in name:
            try:
                bots.load(name)
            except LudoError as error:  # A wrong name is the command line's fault.
                raise UsageError(str(error)) from None


def _conditions(args: Namespace) -> dict[str, Any]:
    return {"rules": chosen_rules(args), "off_board_chance": args.off_board_chance or 0.0}


@contextmanager
def _running_bots(advice: str) -> Iterator[None]:
    """Keep what bots print out of the results, and report a failure in the command's terms."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except bots.BotError as error:
        raise LudoError(
            f"bot {error.bot!r} failed in game {error.game}, with a {error.roll} in "
            f"'{format_position(error.state)}': {error.fault}{_where(error)}"
            f"{advice.format(error)}"
        ) from error


def _where(error: bots.BotError) -> str:
    """Name the last line outside the library that ran, if the bot failed in this process."""
    frames = extract_tb(error.__cause__.__traceback__) if error.__cause__ else []
    theirs = [frame for frame in frames if not Path(frame.filename).is_relative_to(_LIBRARY)]
    return f", at line {theirs[-1].lineno} of {Path(theirs[-1].filename).name}" if theirs else ""


def _print(results: bots.Results, args: Namespace) -> None:
    text = results.to_json() if args.json else results.to_csv() if args.csv else str(results)
    print(text.rstrip("\n"))


def _record(game: bots.Game) -> Match:
    match = Match.start(game.initial_state, auto_play=False)
    for move in game.moves:
        match = match.roll(move.player, move.throw, version=None).play(move, version=None)
    return match


def _steps(game: bots.Game) -> Iterator[tuple[str, State]]:
    state = game.initial_state
    for move in game.moves:
        words, state = report(state, move), apply(state, move)
        yield words, state


def _narrate(screen: Screen, game: bots.Game, title: str) -> None:
    screen.say(", ".join(f"{color}: {name}" for color, name in game.seats.items()) + f"; {title}")
    if screen.delay and not screen.console.is_dumb_terminal:
        recent: deque[str] = deque(maxlen=_RECENT_LINES)
        with Live(console=screen.console, auto_refresh=False) as live:
            for words, state in _steps(game):
                recent.append(words)
                live.update(screen.board(state, notes=recent), refresh=True)
                screen.pause()
    else:
        for words, _ in _steps(game):
            screen.say(words)
            screen.pause()
        screen.draw(game.final_state)
    if game.final_state.is_over:
        screen.say(*result(game.final_state, game.seats))
    else:
        screen.say(f"unfinished after {len(game.moves):,} rolls")


def define(command: AddCommand) -> None:
    """Add these commands with their arguments."""
    _define_demo(command)
    _define_tournament(command)


def _define_demo(command: AddCommand) -> None:
    parser = command(
        demo, "watch bots play a game", "", "--rules ludu --seed 7", "runner random --delay 0"
    )
    parser.add_argument("bots", nargs="*", metavar="BOT", help=f"one a seat, of {BOT}")
    parser.add_argument("--save", metavar="FILE", help="write the game to this new file")
    add_dice(parser)
    add_pace(parser, 0.15)


def _define_tournament(command: AddCommand) -> None:
    parser = command(
        tournament,
        "measure bots against each other",
        "heuristic random random random --games 2000 --jobs 2",
        "my_bot.py:my_bot heuristic --seed 1 --csv > results.csv",
        "my_bot.py:my_bot heuristic --seed 1 --replay 17",
    )
    add = parser.add_argument
    count: dict[str, Any] = {"type": number(int, 1), "metavar": "N"}
    add("bots", nargs="+", metavar="BOT", help=f"one a seat, of {BOT}")
    add("--games", **count, default=1000, help="how many to play (default: %(default)s)")
    add("--jobs", **count, default=1, help="how many processes play them (default: %(default)s)")
    add(
        "--roll-limit",
        **count,
        default=ROLL_LIMIT,
        help="count a game as unfinished after so many rolls (default: %(default)s)",
    )
    add("--replay", **count, help="show game N of the tournament with this --seed")
    add_dice(parser)
    add_formats(parser, json="write JSON", csv="write CSV")
