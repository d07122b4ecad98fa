"""Any number of entrants, of which some may be broken: who meets whom, and how they rate."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from functools import partial
from itertools import combinations, islice, permutations
from math import exp, fsum, log, sqrt
from operator import mul
from random import Random
from statistics import fmean
from typing import Final, Literal, TypeAlias, get_args

import attrs
from attrs import Factory, define, field, frozen

from ludo_rules import ONLINE, LudoError, Move, Resign, Ruleset, State, formats
from ludo_rules._internal import checked_count, partner, quote

from .._players import Bot, random
from .apart import Entrant, Entry
from .games import (
    ROLL_LIMIT,
    Conditions,
    Game,
    Outcome,
    check_rules_hold,
    drawn,
    opening_for,
    seated,
)
from .loading import Entrants, find, named
from .processes import START_LIMIT, Child, FaultError, Kind, checked_seconds, draw_seed
from .reports import Report, Tally, Z, as_table, printable, tidy
from .stream import Stream

Matrix: TypeAlias = list[list[float]]
Wins: TypeAlias = Mapping[tuple[tuple[str, ...], str], float]  # By table and winner.

# The games between new processes. It is fixed, so that a bot which remembers earlier games plays
# the same for any number of workers.
_GAMES_AT_A_SITTING: Final = 50
_MOST_RESTARTS: Final = 3  # Then its other moves in that game are random. Each may be slow.
_MOST_SLOW_GAMES: Final = 5  # In a row. Then it is not asked again.
_MISSING: Final = ("ModuleNotFoundError", "FileNotFoundError")
_KINDS: Final[tuple[Kind, ...]] = get_args(Kind)
_POINTS: Final = 400 / log(10)  # So that 400 points are odds of ten to one.
_MOST_STEPS: Final = 100
_SETTLED: Final = 1e-9


@frozen(kw_only=True)
class Standing:
    """How one entrant of a league did."""

    name: str
    """The entrant's name. A name that repeats is numbered."""
    rating: float | None
    """Its strength on Elo's scale, on which 100 points more win 64% of two-player games, or None
    if it finished no game. The mean is 0, with each entrant weighted by the share of its games
    that it did not forfeit."""
    low: float | None
    """The lower end of the 95% interval for the rating."""
    high: float | None
    """The upper end."""
    games: int
    """The games in which it sat."""
    wins: float
    """Those that it won, by another's forfeit too. Two who tie get half a win each."""
    faults: Mapping[str, int] = field(hash=False)
    """How often it gave no move, by kind: ``error``, ``nonsense``, ``slow``, ``exit`` or ``load``.
    It is empty if there was no fault."""
    first_fault: str | None
    """What went wrong the first time, and in which position."""
    seconds_per_move: float | None = field(eq=False)
    """Its mean time by the clock for a choice, or None if it was never asked.
    It varies from run to run, and so takes no part in equality."""


@frozen(kw_only=True)
class League(Report):
    """The outcome of a `league`. Printed, it is the standings, the cross-table and the faults."""

    standings: tuple[Standing, ...]
    """One for each entrant, the best first, and those without a rating last."""
    cross_table: Mapping[str, Mapping[str, int]] = field(hash=False)
    """``cross_table[a][b]`` is the number of games in which *a* was placed above *b*."""

    def __str__(self) -> str:
        def share(a: str, b: str) -> str:
            above, below = self.cross_table[a].get(b, 0), self.cross_table[b].get(a, 0)
            return f"{above / (above + below):.0%}" if above or below else "-"

        heading = ["bot", "rating", "95% interval", "games", "wins", "faults", "ms a move"]
        rated = dict(enumerate((s.name for s in self.standings if s.rating is not None), 1))
        cross = [[f"{n} {a}", *(share(a, b) for b in rated.values())] for n, a in rated.items()]
        parts = [
            as_table([heading, *map(_row, self.standings)]),
            as_table([["placed above", *map(str, rated)], *cross]) if rated else "",
            "\n".join(_fault_line(standing) for standing in self.standings if standing.faults),
            self._footer(),
        ]
        return "\n\n".join(filter(None, parts))

    def to_csv(self) -> str:
        """Return a header and a row for each entrant, with a column for each kind of fault."""
        rows = [attrs.asdict(standing) for standing in self.standings]
        for row in rows:
            faults, last = row.pop("faults"), {"first_fault": row.pop("first_fault")}
            row |= {f"{kind}_faults": faults.get(kind, 0) for kind in _KINDS}
            row |= {"seed": self.seed} | last
        return self._csv(rows)


def _row(s: Standing) -> list[str]:
    rating, low, high = ("-" if n is None else f"{round(n):+}" for n in (s.rating, s.low, s.high))
    counts = (f"{n:,}" for n in (s.games, round(s.wins, 1), sum(s.faults.values())))
    time = "-" if s.seconds_per_move is None else f"{1000 * s.seconds_per_move:,.2f}"
    return [s.name, rating, "-" if s.rating is None else f"{low} to {high}", *counts, time]


def _fault_line(standing: Standing) -> str:
    counts = ", ".join(f"{count:,} {kind}" for kind, count in standing.faults.items())
    return f"{printable(standing.name)} ({counts}): {printable(standing.first_fault or '')}"


def league(
    entrants: Entrants,
    games: int = 100,
    *,
    players: int | None = None,
    seed: int | None = None,
    on_fault: Literal["forfeit", "random"] = "forfeit",
    time_limit: float | None = 1.0,
    start_limit: float | None = START_LIMIT,
    rules: Ruleset | None = None,
    start: State | None = None,
    roll_limit: int = ROLL_LIMIT,
    off_board_chance: float = 0.0,
    jobs: int = 1,
    executor: Executor | None = None,
    progress: Callable[[League], object] | bool = True,
    on_game: Callable[[Game], object] | None = None,
) -> League:
    """Let every entrant meet every other, and rate them all. A broken entrant cannot stop it.

    Each runs in a process of its own. **That is no sandbox**: an entrant can do all that you can.
    One that does not load plays nothing, and is listed with its error. The arguments that are not
    listed here are those of `tournament`.

    :param entrants: Two or more, as `load` takes them: a list, or a dict by name.
    :param games: How many each table plays, rounded up so that its entrants have each seat
        equally often. With two players, each pair of entrants is a table.
    :param players: The seats at a table. The default is two. Under ``teams`` it is four, and an
        entrant plays both partners.
    :param on_fault: When an entrant gives no move, ``"forfeit"`` makes it resign that game, and
        ``"random"`` plays a random move for it.
    :param time_limit: The seconds for a move, by the clock, or None for no limit. An entrant
        that exceeds it in five games in a row is not asked again.
    :param start_limit: The seconds for an entrant to load.
    """
    if Child.of_an_entrant:  # Its process is importing the caller's script.
        raise LudoError("in a script, start the league under `if __name__ == '__main__':`")
    games, stream = checked_count("games", games, 1), Stream(jobs, executor, progress, on_game)
    if on_fault not in ("forfeit", "random"):
        raise LudoError(f"on_fault must be 'forfeit' or 'random', not {quote(on_fault)}")
    opening = opening_for(players, rules, start)
    terms = _Terms(
        conditions=Conditions(opening, drawn(seed), roll_limit, off_board_chance),
        forfeit=on_fault == "forfeit",
        time_limit=checked_seconds("time_limit", time_limit),
        start_limit=checked_seconds("start_limit", start_limit),
        keep=on_game is not None,
    )
    given, sides = named(entrants), 2 if opening.rules.teams else len(opening.players)
    if len(given) < sides:
        raise LudoError(f"this league needs {sides} entrants or more, not {len(given)}")
    season = _Season(terms, stream, list(given))
    for name, bot in given.items():
        season.enter(name, bot)
    batches = season.batches(games + -games % sides, sides)
    with stream.following(batches, season.league, lambda: season.expected) as outcomes:
        for outcome in outcomes:
            season.add(outcome)
    return season.league()


def tables(entrants: int, sides: int) -> list[tuple[int, ...]]:
    """Return tables of so many sides, at which every two entrants meet at least once."""
    met: Counter[tuple[int, int]] = Counter()
    seated: Counter[int] = Counter()
    found = []
    for pair in combinations(range(entrants), 2):
        if not met[pair]:
            table = list(pair)
            while len(table) < sides:
                others = (n for n in range(entrants) if n not in table)
                table.append(min(others, key=lambda n: (sum(met[n, m] for m in table), seated[n])))
            met.update(permutations(table, 2))
            seated.update(table)
            found.append(tuple(table))
    return found


@frozen
class _Fault:
    """A time that an entrant gave no move."""

    kind: Kind
    message: str
    question: tuple[State, tuple[Move, ...], int] | None = None  # With its seed.


@frozen(kw_only=True)
class _Refereed(Outcome):
    """An outcome, and how each entrant behaved."""

    faults: Mapping[str, Sequence[_Fault]]
    seconds: Mapping[str, Sequence[float]]  # For each question.


@frozen
class _Sitting:
    """Some of one table's games."""

    bots: Mapping[str, Entry]
    rounds: range  # Which of the table's games, from 0.
    first: int  # The number in the league of the table's first game.
    stuck: frozenset[str]  # Those who are not asked any more.


@frozen(kw_only=True)
class _Terms:
    """How a league's games are played. Workers get a copy."""

    conditions: Conditions
    forfeit: bool
    time_limit: float | None
    start_limit: float | None
    keep: bool

    def trial(self, bot: Entry, again: _Fault | None = None) -> _Fault | None:
        """Load a bot, perhaps ask it a question *again*, and return what goes wrong."""
        with closing(Entrant(bot, self.start_limit)) as entrant:
            try:
                entrant.started(self.conditions.seed)
                if again and again.question:
                    entrant.ask(*again.question, self.time_limit)
            except FaultError as fault:
                return _Fault(fault.kind, fault.message)
        return None

    def play(self, sitting: _Sitting) -> list[_Refereed]:
        """Play a sitting, and leave no process running."""
        outcomes, slow_games = [], Counter(dict.fromkeys(sitting.stuck, _MOST_SLOW_GAMES))
        entrants = {name: Entrant(bot, self.start_limit) for name, bot in sitting.bots.items()}
        with ExitStack() as stack:
            for entrant in entrants.values():
                stack.callback(entrant.close)
            for n in sitting.rounds:
                names = seated(list(entrants), n, teams=False)
                outcomes.append(self._game(sitting.first + n, names, entrants, _stuck(slow_games)))
                self.count_slow_games(slow_games, outcomes[-1])
        return outcomes

    def count_slow_games(self, in_a_row: Counter[str], outcome: _Refereed) -> None:
        """Follow each entrant's run of games that it was put out of for being slow."""
        for name, faults in outcome.faults.items():
            if sum(f.kind == "slow" for f in faults) >= (1 if self.forfeit else _MOST_RESTARTS):
                in_a_row[name] += 1
            elif outcome.seconds[name]:  # A game in which it was never asked proves nothing.
                in_a_row[name] = 0

    def _game(
        self, number: int, names: list[str], entrants: Mapping[str, Entrant], stuck: frozenset[str]
    ) -> _Refereed:
        faults: dict[str, list[_Fault]] = {name: [] for name in names}
        restarts: Counter[str] = Counter()

        def choose(name: str, state: State, moves: tuple[Move, ...], rng: Random) -> Move | Resign:
            if name in stuck:
                faults[name] = [_Fault("slow", "it was not asked")]
            elif restarts[name] < _MOST_RESTARTS:
                question = state, moves, draw_seed(rng)
                try:
                    return entrants[name].ask(*question, self.time_limit)
                except FaultError as fault:
                    check_rules_hold(state, moves)
                    restarts[name] += not entrants[name].is_running
                    faults[name].append(_Fault(fault.kind, fault.message, question))
            if not self.forfeit:
                return random(state, moves, rng)
            # A colour that has finished cannot resign, though it may move its partner's tokens.
            return Resign(player=state.turn if state.turn in state.active else partner(state.turn))

        game = self.conditions.play(number, names, choose)
        outcome = attrs.asdict(Outcome.of(game, keep=self.keep), recurse=False)
        seconds = {name: entrant.take_times() for name, entrant in entrants.items()}
        return _Refereed(**outcome, faults=faults, seconds=seconds)


def _stuck(slow_games: Counter[str]) -> frozenset[str]:
    return frozenset(name for name, games in slow_games.items() if games >= _MOST_SLOW_GAMES)


@define
class _Season:
    """A league while it is played: which games come next, and what has been counted."""

    terms: _Terms
    stream: Stream
    names: Sequence[str]
    bots: dict[str, Entry] = Factory(dict)
    expected: int = 0
    tally: Tally = Factory(Tally)
    wins: defaultdict[tuple[tuple[str, ...], str], float] = Factory(lambda: defaultdict(float))
    ahead: Counter[tuple[str, str]] = Factory(Counter)  # The first was placed above the second.
    faults: Counter[tuple[str, Kind]] = Factory(Counter)
    first_faults: dict[str, str] = Factory(dict)
    lacking: set[str] = Factory(set)  # Those that lack something on this machine too.
    forfeits: Counter[str] = Factory(Counter)
    slow_games: Counter[str] = Factory(Counter)
    asked: Counter[str] = Factory(Counter)
    seconds: defaultdict[str, float] = Factory(lambda: defaultdict(float))

    def enter(self, name: str, bot: Bot | str) -> None:
        """Find a bot. A wrong name is the caller's mistake, but bad weights are the entrant's."""
        try:
            found = find(bot)
        except LudoError as error:
            if not (isinstance(bot, str) and bot.endswith(".json") and os.path.isfile(bot)):  # noqa: PTH113
                raise
            self._add_fault(name, _Fault("load", str(error)))
        else:
            self.bots[name] = Entry.of(name, found, self.terms.conditions.opening.rules)

    def batches(self, games: int, sides: int) -> Generator[list[_Refereed], None, None]:
        """Yield the games of each sitting between the entrants that load."""
        with closing(self.stream.map(self.terms.trial, self.bots.values())) as trials:
            failed = {name: fault for name, fault in zip(self.bots, trials, strict=True) if fault}
        for name, fault in failed.items():
            self._add_fault(name, fault)
        bots = [(name, bot) for name, bot in self.bots.items() if name not in failed]
        meetings = tables(len(bots), sides) if len(bots) >= sides else []
        self.expected = games * len(meetings)

        def sittings(stuck: frozenset[str]) -> Iterator[_Sitting]:
            # Round the tables, so that a league which is stopped early is still even.
            for first in range(0, games, _GAMES_AT_A_SITTING):
                rounds = range(first, min(first + _GAMES_AT_A_SITTING, games))
                for n, table in enumerate(meetings):
                    yield _Sitting(dict(bots[seat] for seat in table), rounds, 1 + n * games, stuck)

        done = 0
        while self.tally.games < self.expected:
            stuck = _stuck(self.slow_games)
            rest = self.stream.map(self.terms.play, islice(sittings(stuck), done, None))
            with closing(rest):
                for batch in rest:
                    done += 1
                    yield batch
                    if _stuck(self.slow_games) != stuck:
                        break  # What workers have played ahead is dropped, as one would not have.

    def add(self, outcome: _Refereed) -> None:
        """Count a game."""
        self.tally, places = self.tally.adding(outcome), outcome.places
        self.ahead.update((a, b) for a, b in permutations(places, 2) if places[a] < places[b])
        self.terms.count_slow_games(self.slow_games, outcome)
        for name in outcome.table:
            self.wins[outcome.table, name] += outcome.wins[name]
            self.asked[name] += len(outcome.seconds[name])
            self.seconds[name] += sum(outcome.seconds[name])
            self.forfeits[name] += self.terms.forfeit and bool(outcome.faults[name])
            for fault in outcome.faults[name]:
                self._add_fault(name, fault, outcome.number)

    def _add_fault(self, name: str, fault: _Fault, game: int | None = None) -> None:
        self._check_it_is_no_fault_of_a_worker(name, fault)
        if name not in self.first_faults:
            self.first_faults[name] = fault.message
            if fault.question and fault.kind != "load":
                state, (move, *_), _ = fault.question
                position = formats.format_position(state, with_rules=state.rules != ONLINE)
                self.first_faults[name] += f" (game {game}, with a {move.throw} in '{position}')"
        self.faults[name, fault.kind] += 1

    def _check_it_is_no_fault_of_a_worker(self, name: str, fault: _Fault) -> None:
        """Stop the league if a bot lacks a file or a package on a cluster that it has here."""
        is_lacking = fault.kind == "load" or fault.message.startswith(_MISSING)
        if is_lacking and self.stream.executor is not None and name not in self.lacking:
            if name in self.bots and not self.terms.trial(self.bots[name], fault):
                raise LudoError(
                    f"{name!r} works here, but not on a worker ({fault.message}). Each worker "
                    "needs all the files and packages that the bots use"
                )
            self.lacking.add(name)

    def league(self) -> League:
        """Return what the games so far come to."""
        played, stuck = self.tally.played, _stuck(self.slow_games)
        # An entrant that forfeits most games has no sure rating, and would blur a plain mean.
        weights = {n: 1 - self.forfeits[n] / (played[n] + 1) for n in self.tally.finished}
        rated = ratings({k: n for k, n in self.wins.items() if n}, weights) if weights else {}

        def standing(name: str) -> Standing:
            mean, margin = rated.get(name, (0, 0))
            # Rounded, so that equal records give equal ratings, on any system.
            rating, low, high = (
                round(mean + n * margin, 2) + 0.0 if name in rated else None for n in (0, -1, 1)
            )
            first = self.first_faults.get(name)
            if name in stuck:
                first = f"{first}; after {_MOST_SLOW_GAMES} slow games in a row it was not asked"
            return Standing(
                name=name,
                rating=rating,
                low=low,
                high=high,
                games=int(played.get(name, 0)),
                wins=tidy(self.tally.wins.get(name, 0)),
                faults={kind: count for kind in _KINDS if (count := self.faults[name, kind])},
                first_fault=first,
                seconds_per_move=self.seconds[name] / n if (n := self.asked[name]) else None,
            )

        standings = map(standing, self.names)
        ranked = sorted(standings, key=lambda s: (s.rating is None, -(s.rating or 0)))
        order = [standing.name for standing in ranked]
        return League(
            **self.tally.report(self.terms.conditions),
            standings=tuple(ranked),
            cross_table={a: {b: self.ahead[a, b] for b in order if b != a} for a in order},
        )


def ratings(wins: Wins, weights: Mapping[str, float]) -> dict[str, tuple[float, float]]:
    """Return each entrant's likeliest rating, and half of its 95% interval.

    Each entrant at a table is taken to win in proportion to its strength. For two, that is the
    model of Bradley and Terry, on which Elo's ratings rest. Wins tell only differences, so the mean
    with these *weights* is taken as 0.
    """
    logs = dict.fromkeys(weights, 0.0)  # Of the strengths.
    for _ in range(_MOST_STEPS):  # Newton's method.
        slopes, information = _derivatives(logs, wins)
        covariance = _inverse(information)
        steps = [fsum(map(mul, row, slopes)) for row in covariance]
        longest = max(map(abs, steps))
        for name, step in zip(logs, steps, strict=True):
            logs[name] += step / max(longest, 1)  # A long step may overshoot.
        if longest < _SETTLED:
            break
    mean = partial(fmean, weights=list(weights.values()))
    zero, shared = mean(logs.values()), mean(map(mean, covariance))
    variances = (row[n] - 2 * mean(row) + shared for n, row in enumerate(covariance))
    return {
        name: (_POINTS * (logs[name] - zero), _POINTS * Z * sqrt(variance))
        for name, variance in zip(logs, variances, strict=True)
    }


def _derivatives(logs: Mapping[str, float], wins: Wins) -> tuple[list[float], Matrix]:
    """Return the log-likelihood's first derivatives, and its second with the sign changed."""
    slopes = dict.fromkeys(logs, 0.0)
    information = {name: dict.fromkeys(logs, 0.0) for name in logs}
    for name, own in logs.items():
        # One drawn game against a strength of 1 keeps a rating finite that lost or won every game.
        chance = 1 / (1 + exp(-own))
        slopes[name] += 0.5 - chance
        information[name][name] += chance * (1 - chance)
    for (table, winner), games in wins.items():
        total = fsum(exp(logs[name]) for name in table)
        chances = {name: exp(logs[name]) / total for name in table}
        for name, chance in chances.items():
            slopes[name] += games * ((name == winner) - chance)
            for other in table:
                information[name][other] += games * chance * ((name == other) - chances[other])
    return list(slopes.values()), [list(row.values()) for row in information.values()]


def _inverse(matrix: Matrix) -> Matrix:
    """Invert by Gauss and Jordan's method. The matrix is positive definite, so no pivot is 0."""
    size = len(matrix)
    rows = [row + [float(n == m) for m in range(size)] for n, row in enumerate(matrix)]
    for n in range(size):
        pivot = [value / rows[n][n] for value in rows[n]]
        rows = [[a - row[n] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[n] = pivot
    return [row[size:] for row in rows]
