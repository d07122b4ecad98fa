"""The commands in which bots play each other."""

from argparse import Namespace
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from typing import Any, Final

from ludo_rules import Ruleset, State, apply, bots
from ludo_rules._internal import listed
from ludo_rules.bots._contests.games import drawn

from ._arguments import AddCommand, add_dice, add_formats, add_pace
from ._entrants import (
    COUNT,
    ENTRANT,
    add_conditions,
    conditions,
    entrants,
    print_results,
    running_bots,
)
from ._files import new_file, write_whole
from ._loading import chosen_rules
from ._parser import UsageError
from ._screen import Screen
from ._words import report, result

_DEMO_BOTS: Final = ("learned", "heuristic", "runner", "random")
_RECENT_LINES: Final = 5


def demo(args: Namespace) -> None:
    """Watch bots play one game."""
    path = None if args.save is None else new_file(args.save)
    seed, rules, chance = drawn(args.seed), chosen_rules(args), args.off_board_chance or 0.0
    seated = _seated(args.bots or list(islice(cycle(_DEMO_BOTS), rules.board.arms)), rules)
    with running_bots():
        game = bots.replay(seated, 1, seed=seed, rules=rules, off_board_chance=chance)
    if path:
        write_whole(path, game.to_match().to_json() + "\n")
    _narrate(game, f"seed {seed}", args.delay)


def tournament(args: Namespace) -> None:
    """Play many games and print the results, or replay one of them."""
    options = conditions(args)
    seated = _seated(args.bots, options["rules"])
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
        _narrate(game, f"game {args.replay} of seed {args.seed}")


def _seated(words: Sequence[str], rules: Ruleset) -> dict[str, bots.Bot]:
    if len(words) not in (counts := range(2, rules.board.arms + 1)):
        raise UsageError(f"a game needs {listed(counts, 'or')} bots, not {len(words)}")
    return entrants(words)


def _steps(game: bots.Game) -> Iterator[tuple[str, State]]:
    state = game.initial_state
    for move in game.moves:
        words, state = report(state, move), apply(state, move)
        yield words, state


def _narrate(game: bots.Game, title: str, delay: float = 0) -> None:
    screen = Screen(delay=delay)
    screen.say(", ".join(f"{color}: {name}" for color, name in game.seats.items()) + f"; {title}")
    if screen.delay and not screen.console.is_dumb_terminal:
        from rich.live import Live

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
    parser.add_argument("bots", nargs="*", metavar="BOT", help=f"one for each seat: {ENTRANT}")
    parser.add_argument("--save", metavar="FILE", help="write the game to this new file")
    add_dice(parser)
    add_pace(parser, 0.15)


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
