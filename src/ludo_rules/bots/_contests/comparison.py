"""Which of two bots is stronger, from pairs of games on the same dice with the seats swapped."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from math import ceil, hypot, inf, sqrt
from numbers import Real
from statistics import fmean
from typing import Any, Final

from attrs import Factory, frozen

from ludo_rules import LudoError, Ruleset, State
from ludo_rules._internal import checked_count, quote

from .._learned import network_knows
from .._players import Bot
from .._search import game_luck
from .games import ROLL_LIMIT, Conditions, Outcome, drawn, opening_for
from .loading import find_all, name_of
from .reports import Report, Score, Tally, Z, as_table, printable, score_rows
from .stream import Stream

_GAMES: Final = 1000
_FINEST: Final = 1e-6
_PAIRS_IN_A_BATCH: Final = 10  # Without luck, which takes far longer than the play.
_UNSEEN: Final = 3  # What has not happened in n trials may still happen in 3 of every n.
_UNKNOWN_RULES: Final = "the network does not know these rules, so it cannot measure luck"
_UNFINISHED: Final = "luck is measured in games that end, and some reached the roll limit"


@frozen(kw_only=True)
class Comparison(Report):
    """What `compare` found. Printed, it is a table and a verdict."""

    difference: float
    """The first bot's win rate minus the second's, from -1 to 1."""
    low: float
    """The lower end of the 95% interval for the difference."""
    high: float
    """The upper end."""
    luck_removed: bool
    """Whether luck was taken off."""
    note: str | None
    """Why it was not, although that was asked for."""
    scores: tuple[Score, Score]
    """Each bot's own figures. The rates have luck subtracted, so they are not shares of wins."""

    def __str__(self) -> str:
        a, b = (printable(score.name) for score in self.scores)
        stronger = a if self.low > 0 else b if self.high < 0 else None
        verdict = (
            f"{a} minus {b}: {100 * self.difference:+.1f} points "
            f"({100 * self.low:+.1f} to {100 * self.high:+.1f}), so "
            + ("too close to call" if stronger is None else f"{stronger} is stronger")
        )
        lines = [
            as_table(score_rows(self.scores)),
            verdict if self.games > self.unfinished else "no game was finished, so no verdict",
            self._footer("luck subtracted" if self.luck_removed else "paired dice alone"),
            self.note,
        ]
        return "\n".join(filter(None, lines))


def compare(
    a: Bot | str,
    b: Bot | str,
    *,
    players: int | None = None,
    games: int | None = None,
    seed: int | None = None,
    precision: float | None = None,
    against: Bot | str | None = None,
    luck: bool = True,
    names: Sequence[str] | None = None,
    rules: Ruleset | None = None,
    start: State | None = None,
    roll_limit: int = ROLL_LIMIT,
    off_board_chance: float = 0.0,
    jobs: int = 1,
    executor: Executor | None = None,
    progress: Callable[[Comparison], object] | bool = True,
) -> Comparison:
    """Measure how much more often *a* wins than *b*.

    Each set of dice is played twice, with the two bots' seats swapped, and the luck of every roll
    is subtracted from the result. The arguments that are not listed here are those of `tournament`.

    >>> from ludo_rules import bots
    >>> bots.compare("heuristic", "random", games=40, seed=1, luck=False).low > 0
    True

    :param players: The seats, which the two bots take by turns. The default is two, or four
        under ``teams``.
    :param games: The maximum number of games, rounded down to whole pairs. The default is 1,000, or
        no limit if there is a *precision*.
    :param precision: Stop when the interval reaches no further than this from the difference.
        Head to head, 0.02 gives each win rate to within one point.
    :param against: The two do not play each other. Each takes one seat, or one team, and this bot
        takes the other seats.
    :param luck: False does not subtract luck. That needs more games, but each is much quicker.
    :param names: What to call the two.
    """
    stream = Stream(jobs, executor, progress)
    if precision is not None and not (isinstance(precision, Real) and _FINEST <= precision < 1):
        raise LudoError(f"precision must be a fraction, such as 0.02, not {quote(precision)}")
    if games is None and precision is None:
        games = _GAMES
    last = None if games is None else checked_count("games", games, 2) // 2
    if not isinstance(luck, bool):
        raise LudoError(f"luck must be True or False, not {quote(luck)}")
    if names is not None and not (isinstance(names, list | tuple) and len(names) == 2):
        raise LudoError(f"names must be a list of two, not {quote(names)}")
    two = zip(names or map(name_of, (a, b)), (a, b), strict=True)
    bots = find_all([*two] if against is None else [*two, against])
    opening = opening_for(players, rules, start)
    conditions = Conditions(opening, drawn(seed), roll_limit, off_board_chance, True)
    measured = luck and network_knows(opening.rules)
    note = _UNKNOWN_RULES if luck and not measured else None
    pairs = _Pairs.none(list(bots), luck=measured, note=note)

    def result() -> Comparison:
        return pairs.comparison(conditions)

    def expected() -> int:
        needed = inf if precision is None else pairs.difference.count_for(precision)
        return 2 * ceil(min(needed, last or inf))

    numbers = stream.numbers(last, 1 if measured else _PAIRS_IN_A_BATCH)
    batches = stream.map(partial(_outcomes, conditions, bots, measured), numbers)
    with stream.following(batches, result, expected) as outcomes:
        for one in outcomes:
            pairs = pairs.adding(one, next(outcomes))
            has_gone_round = one.number % len(opening.players) == 0
            if precision is not None and has_gone_round and pairs.difference.margin <= precision:
                break
    return result()


def _outcomes(
    conditions: Conditions, bots: Mapping[str, Bot], luck: bool, numbers: range
) -> list[Outcome]:
    """Play two games for each number. With each number, everybody moves on by one seat."""
    (a, b, *against), opening, outcomes = bots, conditions.opening, []
    seats = len(opening.players)
    for number in numbers:
        for one, other in (a, b), (b, a):
            others = against * (1 if opening.rules.teams else seats - 1) or [other]
            order = ([one, *others] * seats)[:seats]
            names = [order[(seat + 1 - number) % seats] for seat in range(seats)]
            game, chance = conditions.play_here(number, names, bots), conditions.off_board_chance
            moves: Any = game.moves  # Nobody resigns here.
            lucks = game_luck(opening, moves, off_board_chance=chance) if luck else None
            outcomes.append(Outcome.of(game, keep=False, luck=lucks))
    return outcomes


@frozen
class _Mean:
    """A running mean, by Welford's method."""

    surprise: float  # How far off a value may be that is too rare to have been seen.
    count: int = 0
    value: float = 0.0
    squares: float = 0.0  # Of the distances from the mean.

    def adding(self, sample: float) -> "_Mean":
        value = self.value + (sample - self.value) / (self.count + 1)
        squares = self.squares + (sample - self.value) * (sample - value)
        return _Mean(self.surprise, self.count + 1, value, squares)

    @property
    def margin(self) -> float:
        """Half of the 95% interval.

        It is Student's, widened for values that are too rare to have been seen. Otherwise a calm
        start would look precise, and whoever stops at a precision would stop just then.
        """
        if (freedom := self.count - 1) < 1:
            return inf
        t = Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
        seen = t * sqrt(self.squares / freedom / self.count)
        return hypot(seen, _UNSEEN * self.surprise / self.count)

    def count_for(self, margin: float) -> float:
        """Return about how many values bring the margin down to this one."""
        half = (Z / margin) ** 2 * self.squares / max(self.count - 1, 1) / 2
        return half + hypot(half, _UNSEEN * self.surprise / margin)


@frozen
class _Pairs:
    """Pairs of games, added up. The two games are not independent, so a pair is one sample."""

    names: Sequence[str]
    note: str | None
    # The two bots' rates and their difference: as played, and with luck off where it is measured.
    means: Mapping[bool, Sequence[_Mean]]
    tally: Tally = Factory(Tally)

    @staticmethod
    def none(names: Sequence[str], *, luck: bool, note: str | None) -> "_Pairs":
        # A rare blunder turns a win into a loss, which moves a pair's difference by 1. With the
        # luck off, all that it throws away is an even chance.
        surprises = {False: 1.0, True: 0.5} if luck else {False: 1.0}
        part = 0.5 if len(names) == 2 else 1  # Head to head, each rate has half of the difference.
        means = {off: [_Mean(s * part), _Mean(s * part), _Mean(s)] for off, s in surprises.items()}
        return _Pairs(names[:2], note, means)

    @property
    def difference(self) -> _Mean:
        return self.means[max(self.means)][2]

    def adding(self, *pair: Outcome) -> "_Pairs":
        def samples(luck_off: bool) -> tuple[float, float, float]:
            a, b = (
                fmean(o.wins[n] - (o.luck[n] if luck_off else 0) for o in pair if n in o.table)
                for n in self.names
            )
            return a, b, a - b

        means = {
            luck_off: list(map(_Mean.adding, three, samples(luck_off)))
            for luck_off, three in self.means.items()
        }
        # Luck changes the chance to win a whole game, so it says nothing of one that is cut short.
        # To leave it out of those games alone would bias the rest.
        note = self.note
        if True in means and not all(outcome.places for outcome in pair):
            means, note = {False: means[False]}, _UNFINISHED
        return _Pairs(self.names, note, means, self.tally.adding(pair[0]).adding(pair[1]))

    def comparison(self, conditions: Conditions) -> Comparison:
        def score(name: str, mean: _Mean) -> Score:
            rate = min(max(mean.value, 0.0), 1.0)  # After few games, luck may push it beyond.
            low, high = max(rate - mean.margin, 0.0), min(rate + mean.margin, 1.0)
            return self.tally.score(name, rate, low, high)

        a, b = map(score, self.names, self.means[max(self.means)])
        difference = a.win_rate - b.win_rate
        return Comparison(
            **self.tally.report(conditions),
            difference=difference,
            low=max(difference - self.difference.margin, -1.0),
            high=min(difference + self.difference.margin, 1.0),
            luck_removed=True in self.means,
            note=self.note,
            scores=(a, b),
        )
