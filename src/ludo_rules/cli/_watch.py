"""Watching bots play a game."""

import secrets
from argparse import Namespace
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import Final

from ludo_rules import Resign, Ruleset, State, apply, bots, resign
from ludo_rules._files import new_file, write_whole
from ludo_rules._internal import listed
from ludo_rules.words import tell

from ._entrants import ENTRANT, Named, entrants, running_bots
from ._parser import DICE, Option, UsageError, command, pace
from ._rules_file import chosen_rules
from ._screen import Screen, result

_DEMO_BOTS: Final = ("learned", "heuristic", "runner", "random")


@command(
    Option("bots BOT", f"one for each seat: {ENTRANT}", nargs="*"),
    Option("--save FILE", "write the game to this new file"),
    *DICE,
    pace(0.15),
    examples=["", "--rules ludu --seed 7", "runner random --delay 0"],
)
def demo(args: Namespace) -> None:
    """Watch bots play a game."""
    path = None if args.save is None else new_file(args.save)
    seed = secrets.randbits(32) if args.seed is None else args.seed
    rules, chance = chosen_rules(args), args.off_board_chance or 0.0
    seats = 2 if rules.partner_tokens == "always" else rules.board.arms
    seated = seat_bots(args.bots or list(islice(cycle(_DEMO_BOTS), seats)), rules)
    with running_bots():
        game = bots.replay(seated, 1, seed=seed, rules=rules, off_board_chance=chance)
    if path:
        write_whole(path, game.to_match().to_json() + "\n")
    narrate(game, f"seed {seed}", args.delay)


def seat_bots(words: Sequence[str], rules: Ruleset) -> Named:
    """Return the bots of one table, with their names."""
    if len(seated := entrants(words)) not in (counts := range(2, rules.board.arms + 1)):
        raise UsageError(f"a game needs {listed(counts, 'or')} bots, not {len(seated)}")
    return seated


def _steps(game: bots.Game) -> Iterator[tuple[str, State]]:
    state = game.initial_state
    for move in game.moves:
        words = tell(move, state=state, with_roll=True)
        state = resign(state, move.player) if isinstance(move, Resign) else apply(state, move)
        yield words, state


def narrate(game: bots.Game, title: str, delay: float = 0) -> None:
    """Tell a game roll by roll. On a terminal, with a *delay*, redraw its board too."""
    screen = Screen(delay=delay)
    screen.say(", ".join(f"{color}: {name}" for color, name in game.seats.items()) + f"; {title}")
    screen.replay(_steps(game), game.final_state)
    if game.final_state.is_over:
        screen.say(*result(game.final_state, game.seats))
    else:
        screen.say(f"unfinished after {len(game.moves):,} rolls")
