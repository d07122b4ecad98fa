"""Many games between the same bots."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import Final

from ludo_rules import ONLINE, LudoError, Ruleset, State
from ludo_rules._internal import checked_count, quote

from .._players import Bot
from .games import ROLL_LIMIT, Conditions, Game, check_seats, drawn, opening_for
from .loading import Entrants, find_all
from .progress import reporting
from .results import Results, Tally
from .seatings import seatings
from .workers import Workers

_LARGEST_BATCH: Final = 20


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
    start: State | None = None,
    on_game: Callable[[Game], object] | None = None,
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
    :param jobs: How many processes to start, at most. With 1, the games are played in this one.
    :param executor: Plays the games instead, and is left running. If it has more than 50
        workers, give their number as *jobs*.
    :param progress: True shows a bar if standard error is a terminal. A function is called
        with the results so far, whenever they grow.
    :param start: Every game begins in this state, and follows its rules.
    :param on_game: Is called with each `Game`, in order and in this process.
    :raises BotError: For the first game in which a bot fails.
    :raises Interrupted: On Ctrl-C, with the results so far.
    """
    games, workers = checked_count("games", games, 1), Workers(jobs, executor)
    if on_game is not None and not callable(on_game):
        raise LudoError(f"on_game must be a function, not {quote(on_game)}")
    entrants = find_all(bots)
    opening = _opening(len(entrants), rules, start)
    conditions = Conditions.of(opening, drawn(seed), roll_limit, off_board_chance)
    total = Tally()

    def results() -> Results:
        return total.results(entrants, conditions.seed, for_places=opening.rules.play_for_places)

    # Small batches keep a short tournament moving.
    batches = workers.batches(games, min(1 + games // 200, _LARGEST_BATCH))
    work = partial(_play_batch, conditions, entrants, on_game is not None)
    with reporting(progress, results) as report, closing(workers.run(work, batches)) as answers:
        for answer in answers:
            for tally, game in answer:
                total += tally
                if on_game is not None and game is not None:
                    on_game(game)
            report(total.games, games)
    return results()


def replay(
    bots: Entrants,
    game: int,
    *,
    seed: int,
    rules: Ruleset = ONLINE,
    roll_limit: int = ROLL_LIMIT,
    off_board_chance: float = 0.0,
    start: State | None = None,
) -> Game:
    """Play game number *game*, counted from 1, of the `tournament` that has these arguments.

    It runs in this process, so a debugger stops inside a bot.

    >>> from ludo_rules import bots
    >>> bots.replay(["runner", "random"], 2, seed=1).seats
    {'red': 'random', 'yellow': 'runner'}
    """
    entrants = find_all(bots)
    opening = _opening(len(entrants), rules, start)
    conditions = Conditions.of(opening, seed, roll_limit, off_board_chance)
    return _play(conditions, entrants, checked_count("game", game, 1))


def _opening(bots: int, rules: Ruleset, start: State | None) -> State:
    if start is None:
        check_seats(bots, rules)
    return opening_for(bots, rules, start)


def _play(conditions: Conditions, bots: Mapping[str, Bot], number: int) -> Game:
    names, opening = list(bots), conditions.opening
    ways = seatings(len(names), teams=opening.rules.teams)
    seating = (names[n] for n in ways[(number - 1) % len(ways)])
    return conditions.play(number, dict(zip(opening.players, seating, strict=True)), bots)


def _play_batch(
    conditions: Conditions, bots: Mapping[str, Bot], keep: bool, numbers: range
) -> list[tuple[Tally, Game | None]]:
    games = (_play(conditions, bots, number) for number in numbers)
    return [(Tally.of(game), game if keep else None) for game in games]
