"""Any number of entrants, of which some may be broken: who meets whom, and how they rate."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from copy import copy
from functools import partial
from itertools import combinations, islice, permutations
from math import exp, fsum, log, sqrt
from operator import mul
from random import Random
from statistics import fmean
from typing import Any, Final, Literal, NamedTuple, TypeAlias, get_args

import attrs
from attrs import Factory, define, field, frozen

from ludo_rules import ONLINE, LudoError, Move, Resign, Ruleset, State, formats
from ludo_rules._internal import checked_count, partner, printable, quote

from .._players import random
from .apart import Entrant, Question
from .games import ROLL_LIMIT, Conditions, Game, check_rules_hold, drawn, opening_for, seated
from .loading import Entrants, find, named
from .processes import START_LIMIT, Child, FaultError, Kind, checked_seconds, draw_seed
from .reports import Report, Tally, Z, as_table, tidy
from .stream import Batches, Outcome, Stream

Matrix: TypeAlias = list[list[float]]
Wins: TypeAlias = Mapping[tuple[tuple[Any, ...], Any], float]  # By table and winner.

# The games between new processes. It is fixed, so that a bot which remembers earlier games plays
# the same for any number of workers.
_GAMES_AT_A_SITTING: Final = 50
_MOST_RESTARTS: Final = 3  # Then its other moves in that game are random. Each may be slow.
_MOST_SLOW_GAMES: Final = 5  # In a row. Then it is not asked again.
_GIVEN_UP: Final = f"; after {_MOST_SLOW_GAMES} slow games in a row it was not asked"
_MISSING: Final = ("ModuleNotFoundError", "FileNotFoundError")
_KINDS: Final[tuple[str, ...]] = get_args(Kind)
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
    conditions = Conditions(opening, drawn(seed), roll_limit, off_board_chance)
    limits = checked_seconds("time_limit", time_limit), checked_seconds("start_limit", start_limit)
    given, sides = named(entrants), 2 if opening.rules.teams else len(opening.players)
    if len(given) < sides:
        raise LudoError(f"this league needs {sides} entrants or more, not {len(given)}")
    season = _Season(_Referee(conditions, on_fault == "forfeit"), stream, list(given))
    for name, bot in given.items():
        try:
            found = find(bot)
        except LudoError as error:
            # A wrong name is the caller's mistake, but bad weights are the entrant's.
            if not (isinstance(bot, str) and bot.endswith(".json") and os.path.isfile(bot)):  # noqa: PTH113
                raise
            season.leave_out(name, FaultError("load", str(error)))
        else:
            season.entrants[name] = Entrant(name, found, opening.rules, limits)
    batches = season.batches(games + -games % sides, sides)
    return stream.follow(batches, season.league, lambda: season.expected)


def tables(entrants: int, sides: int) -> list[tuple[int, ...]]:
    """Return tables of so many sides, at which every two entrants meet at least once."""
    met: Counter[tuple[int, int]] = Counter()
    busy: Counter[int] = Counter()
    found = []
    for pair in combinations(range(entrants), 2):
        if not met[pair]:
            table = list(pair)
            while len(table) < sides:
                others = (n for n in range(entrants) if n not in table)
                table.append(min(others, key=lambda n: (sum(met[n, m] for m in table), busy[n])))
            met.update(permutations(table, 2))
            busy.update(table)
            found.append(tuple(table))
    return found


class _Fault(NamedTuple):
    """A time that an entrant gave no move."""

    name: str
    error: FaultError
    game: int | None = None
    question: Question | None = None

    def __str__(self) -> str:
        if self.question is None or self.error.kind == "load":
            return str(self.error)
        state, moves, _ = self.question
        position = formats.format_position(state, with_rules=state.rules != ONLINE)
        return f"{self.error} (game {self.game}, with a {moves[0].throw} in '{position}')"


class _SlowGames(Counter[str]):
    """How many games in a row each entrant has been put out of for being slow."""

    @property
    def stuck(self) -> frozenset[str]:
        return frozenset(name for name, games in self.items() if games >= _MOST_SLOW_GAMES)

    def follow(self, game: Tally) -> None:
        for name in game.each("asked"):  # A game in which it was never asked proves nothing.
            self[name] = self[name] + 1 if game["too slow", name] else 0


class _Sitting(NamedTuple):
    """Some of one table's games."""

    entrants: Sequence[Entrant]
    rounds: range  # Which of the table's games, from 0.
    first: int  # The number in the league of the table's first game.
    stuck: frozenset[str]  # Those who are not asked any more.


@frozen
class _Referee:
    """Plays a league's games, and deals with faults. Workers get a copy."""

    conditions: Conditions
    forfeit: bool

    def sitting(self, sitting: _Sitting) -> Iterator[Outcome]:
        """Play with new processes, and leave none running."""
        slow = _SlowGames(dict.fromkeys(sitting.stuck, _MOST_SLOW_GAMES))
        with ExitStack() as stack:
            table = {e.name: stack.enter_context(closing(copy(e))) for e in sitting.entrants}
            for n in sitting.rounds:
                in_order = {name: table[name] for name in seated(list(table), n, teams=False)}
                outcome = self._game(sitting.first + n, in_order, slow.stuck)
                slow.follow(outcome.tally)
                yield outcome

    def _game(self, number: int, table: Mapping[str, Entrant], stuck: frozenset[str]) -> Outcome:
        tally, faults = Tally(), list[_Fault]()

        def choose(name: str, state: State, moves: tuple[Move, ...], rng: Random) -> Move | Resign:
            if name in stuck:
                tally["faults", name, "slow"] = 1
            elif tally["restarts", name] < _MOST_RESTARTS:
                question = Question(state, moves, draw_seed(rng))
                try:
                    return table[name].choose(question)
                except FaultError as error:
                    check_rules_hold(state, moves)
                    tally["faults", name, error.kind] += 1
                    tally["restarts", name] += not table[name].is_running
                    faults.append(_Fault(name, error, number, question))
                finally:
                    tally["asked", name] += 1
                    tally["seconds", name] += table[name].seconds
            if not self.forfeit:
                return random(state, moves, rng)
            tally["forfeits", name] = 1
            # A colour that has finished cannot resign, though it may move its partner's tokens.
            return Resign(player=state.turn if state.turn in state.active else partner(state.turn))

        game = self.conditions.play(number, table, choose)
        tally.add(Tally.of(game))
        too_many = 1 if self.forfeit else _MOST_RESTARTS
        for name in table:
            tally["too slow", name] = tally["faults", name, "slow"] >= too_many
            tally["wins at", (tuple(sorted(table)), name)] = tally["wins", name]
            for other in table:
                tally["above", name, other] = tally["places", name] < tally["places", other]
        return Outcome(tally, game, faults)


@define
class _Season:
    """A league while it is played: which games come next, and who has done what wrong."""

    referee: _Referee
    stream: Stream
    names: Sequence[str]
    entrants: dict[str, Entrant] = Factory(dict)
    expected: int = 0
    first_faults: dict[str, _Fault] = Factory(dict)
    lacking: set[str] = Factory(set)  # Those that lack something on this machine too.
    slow: _SlowGames = Factory(_SlowGames)

    def batches(self, games: int, sides: int) -> Batches:
        """Yield the games of each sitting between the entrants that load."""
        with closing(self.stream.map(Entrant.trial, self.entrants.values())) as trials:
            for name, error in zip(self.entrants, trials, strict=True):
                if error:
                    self.leave_out(name, error)
        loaded = [e for e in self.entrants.values() if e.name not in self.first_faults]
        meetings = tables(len(loaded), sides) if len(loaded) >= sides else []
        self.expected = games * len(meetings)

        def sittings(stuck: frozenset[str]) -> Iterator[_Sitting]:
            # Round the tables, so that a league which is stopped early is still even.
            for first in range(0, games, _GAMES_AT_A_SITTING):
                rounds = range(first, min(first + _GAMES_AT_A_SITTING, games))
                for n, table in enumerate(meetings):
                    yield _Sitting([loaded[seat] for seat in table], rounds, 1 + n * games, stuck)

        done = 0
        while self.stream.tally["games"] < self.expected:
            stuck = self.slow.stuck
            rest = self.stream.batches(self.referee.sitting, islice(sittings(stuck), done, None))
            with closing(rest):
                for batch in rest:
                    for outcome in batch:
                        self.slow.follow(outcome.tally)
                        for fault in outcome.faults:
                            self._note(fault)
                    done += 1
                    yield batch
                    if self.slow.stuck != stuck:
                        break  # What workers have played ahead is dropped, as one would not have.

    def leave_out(self, name: str, error: FaultError) -> None:
        """List an entrant that does not load."""
        self._note(_Fault(name, error))
        self.stream.tally["faults", name, "load"] = 1

    def _note(self, fault: _Fault) -> None:
        """Keep a first fault, or stop the league if a cluster lacks something that is here."""
        name, error, _, question = fault
        is_lacking = error.kind == "load" or error.message.startswith(_MISSING)
        if is_lacking and self.stream.executor is not None and name not in self.lacking:
            if name in self.entrants and not self.entrants[name].trial(question):
                raise LudoError(
                    f"{name!r} works here, but not on a worker ({error}). Each worker needs all "
                    "the files and packages that the bots use"
                )
            self.lacking.add(name)
        self.first_faults.setdefault(name, fault)

    def league(self) -> League:
        """Return what the games so far come to."""
        tally = self.stream.tally
        # An entrant that forfeits most games has no sure rating, and would blur a plain mean.
        finishers = tally.each("finished")
        weights = {n: 1 - tally["forfeits", n] / (tally["games", n] + 1) for n in finishers}
        wins = {key: count for key, count in tally.each("wins at").items() if count}
        rated = ratings(wins, weights) if weights else {}

        def standing(name: str) -> Standing:
            mean, margin = rated.get(name, (0, 0))
            # Rounded, so that equal records give equal ratings, on any system.
            rating, low, high = (
                round(mean + n * margin, 2) + 0.0 if name in rated else None for n in (0, -1, 1)
            )
            faults = {kind: n for kind in _KINDS if (n := tally["faults", name, kind])}
            asked, given_up = tally["asked", name], _GIVEN_UP if name in self.slow.stuck else ""
            return Standing(
                name=name,
                rating=rating,
                low=low,
                high=high,
                games=tally["games", name],
                wins=tidy(tally["wins", name]),
                faults=faults,
                first_fault=f"{self.first_faults[name]}{given_up}" if faults else None,
                seconds_per_move=tally["seconds", name] / asked if asked else None,
            )

        ranked = sorted(
            map(standing, self.names), key=lambda s: (s.rating is None, -(s.rating or 0))
        )
        order = [standing.name for standing in ranked]
        return League(
            **tally.report(self.referee.conditions),
            standings=tuple(ranked),
            cross_table={a: {b: tally["above", a, b] for b in order if b != a} for a in order},
        )


def ratings(wins: Wins, weights: Mapping[str, float]) -> dict[str, tuple[float, float]]:
    """Return each entrant's likeliest rating, and half of its 95% interval.

    Each entrant at a table is taken to win in proportion to its strength. For two, that is the
    model of Bradley and Terry, on which Elo's ratings rest. Wins tell only differences, so the mean
    with these *weights* is taken as 0.
    """
    logs = dict.fromkeys(weights, 0.0)  # Of the strengths.
    # A drawn game against nobody, of strength 1, keeps a rating finite that lost or won every game.
    wins = {**wins, **{((name, None), winner): 0.5 for name in logs for winner in (name, None)}}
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
    slopes, information = Tally(), Tally()
    for (table, winner), games in wins.items():
        strengths = {name: exp(logs.get(name, 0)) for name in table}
        chances = {name: own / fsum(strengths.values()) for name, own in strengths.items()}
        for name, chance in chances.items():
            slopes[name] += games * ((name == winner) - chance)
            for other in table:
                information[name, other] += games * chance * ((name == other) - chances[other])
    return [slopes[name] for name in logs], [[information[a, b] for b in logs] for a in logs]


def _inverse(matrix: Matrix) -> Matrix:
    """Invert by Gauss and Jordan's method. The matrix is positive definite, so no pivot is 0."""
    size = len(matrix)
    rows = [row + [float(n == m) for m in range(size)] for n, row in enumerate(matrix)]
    for n in range(size):
        pivot = [value / rows[n][n] for value in rows[n]]
        rows = [[a - row[n] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[n] = pivot
    return [row[size:] for row in rows]
