"""Many games between the same bots, and how often each wins."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from functools import partial
from math import sqrt
from statistics import fmean
from typing import Final

import attrs
from attrs import field, frozen

from ludo_rules import LudoError, Ruleset, State
from ludo_rules._internal import ByColor, checked_count, listed, typed_by_color

from .._players import Bot
from .games import ROLL_LIMIT, Conditions, Game, drawn, opening_for, seated
from .loading import Entrants, find_all
from .reports import Report, Score, Tally, Z, as_table, score_rows, tidy
from .stream import Outcome, Stream

_LARGEST_BATCH: Final = 20


@frozen(kw_only=True)
class Results(Report):
    """The outcome of a `tournament`. Printed, it is a table."""

    mean_rolls: float | None
    """The mean length of the finished games, or None if there is none."""
    sd_rolls: float | None = None
    """The standard deviation of their length, or None if there are fewer than two."""
    min_rolls: int | None = None
    """The length of the shortest."""
    max_rolls: int | None = None
    """The length of the longest."""
    wins_by_seat: ByColor[float] = field(factory=dict, hash=False)
    """The wins of each colour, whichever bot played it, counted as `Score.wins` is."""
    scores: tuple[Score, ...]
    """One for each bot, in the order given."""

    def __str__(self) -> str:
        rows = score_rows(self.scores)
        if self.rules.play_for_places:
            means = (f"{s.mean_place:.2f}" if s.mean_place else "-" for s in self.scores)
            rows = [[*row, mean] for row, mean in zip(rows, ["mean place", *means], strict=True)]
        if self.mean_rolls is None:
            return f"{as_table(rows)}\n{self._footer()}"
        seats = (f"{color} {wins / self.games:.1%}" for color, wins in self.wins_by_seat.items())
        spread = "" if self.sd_rolls is None else f" (SD {self.sd_rolls:,.1f})"
        footer = self._footer(f"{self.mean_rolls:,.1f} rolls on average{spread}")
        return f"{as_table(rows)}\nwins by seat: {', '.join(seats)}\n{footer}"

    def to_csv(self) -> str:
        """Return a header and a row for each bot, with the whole tournament's figures in each."""
        # A new column goes after the others, since spreadsheets refer to columns by their places.
        columns = ["name", "wins", "win_rate", "low", "high", "seed", "games", "unfinished"]
        columns += ["mean_rolls", "mean_place", "sd_rolls", "min_rolls", "max_rolls"]
        seats = {f"{color}_wins": wins for color, wins in self.wins_by_seat.items()}
        rows = (attrs.asdict(self, recurse=False) | attrs.asdict(score) for score in self.scores)
        return self._csv({column: row[column] for column in columns} | seats for row in rows)


def tournament(
    bots: Entrants,
    games: int = 1000,
    *,
    seed: int | None = None,
    rules: Ruleset | None = None,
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

    :param bots: One for each seat, as `load` takes them: a list, or a dict by name. In a list,
        ``(name, bot)`` names a bot. Under ``teams`` the first and third are partners. Under
        `~ludo_rules.variants.TWO_COLORS`, two bots take two colours each.
    :param seed: Decides every game, however many workers play them. The default is a new one.
    :param rules: The default is those of *start*, or else `~ludo_rules.ONLINE`.
    :param roll_limit: A game that is not over after so many rolls is counted as unfinished.
    :param off_board_chance: How often the die leaves the board.
    :param jobs: How many processes to start, at most. With 1, the games are played in this one.
    :param executor: Plays the games instead, and is left running. If it has more than 50
        workers, give their number as *jobs*.
    :param progress: True shows a bar if standard error is a terminal. A function is called
        with the results so far, whenever they grow.
    :param start: Every game begins in this state. Other *rules* than its own are refused.
    :param on_game: Is called with each `Game`, in order and in this process.
    :raises BotError: For the first game in which a bot fails.
    :raises Interrupted: On Ctrl-C, with the results so far.
    """
    games, stream = checked_count("games", games, 1), Stream(jobs, executor, progress, on_game)
    entrants = find_all(bots)
    opening = _opening(len(entrants), rules, start)
    conditions = Conditions(opening, drawn(seed), roll_limit, off_board_chance)
    size = min(1 + games // 200, _LARGEST_BATCH)  # Small batches keep a short tournament moving.
    batches = stream.numbered(partial(_outcome, conditions, entrants), games, size)
    results = partial(_results, stream.tally, conditions, entrants)
    return stream.follow(batches, results, lambda: games)


def replay(
    bots: Entrants,
    game: int,
    *,
    seed: int,
    rules: Ruleset | None = None,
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
    conditions = Conditions(opening, seed, roll_limit, off_board_chance)
    return _game(conditions, entrants, checked_count("game", game, 1))


def _opening(bots: int, rules: Ruleset | None, start: State | None) -> State:
    """Return the first state, or refuse a number of bots that cannot be seated."""
    rules = opening_for(None, rules, start).rules
    if bots not in (counts := range(2, rules.board.arms + 1)):
        raise LudoError(f"a tournament needs {listed(counts, 'or')} bots, one a seat, not {bots}")
    if rules.partner_tokens == "always" and bots == 2:
        return opening_for(None, rules, start)  # Each takes both colours of a team.
    if rules.teams and bots < rules.board.arms:
        raise LudoError("teams need four bots: the first and third play the second and fourth")
    return opening_for(bots, rules, start)


def _game(conditions: Conditions, bots: Mapping[str, Bot], number: int) -> Game:
    names = seated(list(bots), number - 1, teams=conditions.opening.rules.teams)
    return conditions.play_here(number, names, bots)


def _outcome(conditions: Conditions, bots: Mapping[str, Bot], number: int) -> Outcome:
    game = _game(conditions, bots, number)
    return Outcome(Tally.of(game), game)


def _results(tally: Tally, conditions: Conditions, bots: Mapping[str, Bot]) -> Results:
    lengths = tally.each("length")
    mean, finished = fmean(lengths, lengths.values()) if lengths else 0, sum(lengths.values())
    squares = sum(games * (rolls - mean) ** 2 for rolls, games in lengths.items())
    seats = {color: tidy(tally["wins in seat", color]) for color in conditions.opening.players}
    return Results(
        **tally.report(conditions),
        mean_rolls=mean or None,
        sd_rolls=sqrt(squares / (finished - 1)) if finished > 1 else None,
        min_rolls=min(lengths, default=None),
        max_rolls=max(lengths, default=None),
        wins_by_seat=typed_by_color(seats),
        scores=tuple(tally.score(n, *_wilson(tally["wins", n], tally["games"])) for n in bots),
    )


def _wilson(wins: float, games: int) -> tuple[float, float, float]:
    """Return the rate, and an interval that holds even for few games and near 0% or 100%."""
    rate = wins / games if games else 0.0
    middle = (wins + Z**2 / 2) / (games + Z**2)
    margin = Z * sqrt(wins * (1 - rate) + Z**2 / 4) / (games + Z**2)
    return rate, middle - margin if wins else 0.0, middle + margin if wins < games else 1.0
