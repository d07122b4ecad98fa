"""Many games between the same bots."""

import secrets
import sys
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import Final

from ludo_rules import ONLINE, LudoError, Ruleset
from ludo_rules._internal import checked_count, quote

from .games import ROLL_LIMIT, Entrants, Schedule
from .results import Results, Tally
from .workers import run

_LARGEST_BATCH: Final = 20
_BAR_WIDTH: Final = 30


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a `tournament`. Left uncaught, it prints the results so far.

    .. attribute:: results
       :type: Results

       The same as a tournament of that many games would give.
    """

    __module__ = "ludo_rules.bots"  # Tracebacks then name the module to import it from.

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.results = results

    def __str__(self) -> str:
        return f"the results so far\n{self.results}"


def tournament(
    bots: Entrants,
    games: int = 1000,
    *,
    seed: int | None = None,
    rules: Ruleset = ONLINE,
    roll_limit: int = ROLL_LIMIT,
    off_board_chance: float = 0.0,
    jobs: int = 1,
    executor: Executor | None = None,
    progress: Callable[[Results], object] | bool = True,
) -> Results:
    """Play *games* games between two to six bots, which change seats from game to game.

    >>> from ludo_rules import bots
    >>> results = bots.tournament(["runner", "random", "random"], 30, seed=1)
    >>> [score.name for score in results.scores], results.games
    (['runner', 'random', 'random #2'], 30)

    :param bots: One for each seat, as `load` takes them: a list, or a dict by name. Under
        ``teams`` the first and third are partners.
    :param seed: Decides every game, however many workers play them. The default is a new one.
    :param roll_limit: A game that is not over after so many rolls is counted as unfinished.
    :param off_board_chance: How often the die leaves the board.
    :param jobs: How many processes to start. With 1, the games are played in this one.
    :param executor: Plays the games instead, and is left running. If it has more than 50
        workers, give their number as *jobs*.
    :param progress: True shows a bar if standard error is a terminal. A function is called
        with the results so far, whenever they grow.
    :raises BotError: For the first game in which a bot fails.
    :raises Interrupted: On Ctrl-C, with the results so far.
    """
    games, jobs = checked_count("games", games, 1), checked_count("jobs", jobs, 1)
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise LudoError(f"executor must be a concurrent.futures.Executor, not {quote(executor)}")
    if not (isinstance(progress, bool) or callable(progress)):
        raise LudoError(f"progress must be True, False or a function, not {quote(progress)}")
    seed = secrets.randbits(32) if seed is None else seed
    schedule = Schedule.of(bots, rules, seed, roll_limit, off_board_chance)

    # Batches spread the cost of reaching a worker; small ones keep a short tournament moving.
    size = 1 if jobs == 1 and executor is None else min(1 + games // 200, _LARGEST_BATCH)
    numbers = range(1, games + 1)
    batches = (numbers[first : first + size] for first in range(0, games, size))
    show_bar = progress is True and sys.stderr is not None and sys.stderr.isatty()
    total = Tally()
    try:
        with closing(run(partial(_play, schedule), batches, jobs, executor)) as tallies:
            for tally in tallies:
                total += tally
                if callable(progress):
                    progress(total.results(schedule.bots, schedule.seed))
                elif show_bar:
                    _draw(_bar(total.games, games))
    except KeyboardInterrupt:
        raise Interrupted(total.results(schedule.bots, schedule.seed)) from None
    finally:
        if show_bar:
            _draw(" " * (len(_bar(games, games)) + len("^C")) + "\r")
    return total.results(schedule.bots, schedule.seed)


def _play(schedule: Schedule, numbers: range) -> Tally:
    return sum((Tally.of(schedule.play(number)) for number in numbers), Tally())


def _bar(done: int, games: int) -> str:
    return f"[{'#' * (_BAR_WIDTH * done // games):<{_BAR_WIDTH}}] {done:,} of {games:,} games"


def _draw(line: str) -> None:
    print(f"\r{line}", end="", file=sys.stderr, flush=True)
