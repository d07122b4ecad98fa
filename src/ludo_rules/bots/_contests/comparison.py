"""Which of two bots is stronger, from pairs of games on the same dice with the seats swapped."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from math import ceil, hypot, inf, sqrt
from numbers import Real
from sys import maxsize
from typing import Any, Final

from attrs import frozen

from ludo_rules import LudoError, Ruleset, State
from ludo_rules._internal import checked_count, checked_switch, own_rules, printable, quote

from .._players import Bot
from .._search import game_luck
from .games import ROLL_LIMIT, Conditions, drawn, opening_for
from .loading import find_all, name_of
from .reports import Report, Score, Tally, Z, as_table, score_rows
from .stream import Outcome, Stream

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
    if games is None:
        games = _GAMES if precision is None else maxsize
    pairs, luck = checked_count("games", games, 2) // 2, checked_switch("luck", luck)
    if names is not None and not (isinstance(names, list | tuple) and len(names) == 2):
        raise LudoError(f"names must be a list of two, not {quote(names)}")
    two = zip(names or map(name_of, (a, b)), (a, b), strict=True)
    bots = find_all([*two] if against is None else [*two, against])
    opening = opening_for(players, rules, start)
    conditions = Conditions(opening, drawn(seed), roll_limit, off_board_chance, True)
    duel = _Duel(conditions, bots, luck, measures_luck=luck and not own_rules(opening.rules))

    def expected() -> int:
        needed = inf if precision is None else duel.mean(stream.tally).count_for(precision)
        return 2 * ceil(min(needed, pairs))

    def is_precise() -> bool:
        mean = duel.mean(stream.tally)
        has_gone_round = mean.count % len(opening.players) == 0
        return precision is not None and has_gone_round and mean.margin <= precision

    batches = stream.numbered(duel.pair, pairs, 1 if duel.measures_luck else _PAIRS_IN_A_BATCH)
    return stream.follow(batches, lambda: duel.comparison(stream.tally), expected, is_precise)


@frozen
class _Mean:
    """The mean of some samples, and how sure it is."""

    count: int
    total: float
    squares: float
    surprise: float  # How far off a sample may be that is too rare to have been seen.

    @property
    def value(self) -> float:
        return self.total / max(self.count, 1)

    @property
    def variance(self) -> float:
        return max(self.squares - self.total * self.value, 0) / max(self.count - 1, 1)

    @property
    def margin(self) -> float:
        """Half of the 95% interval.

        It is Student's, widened for samples that are too rare to have been seen. Otherwise a calm
        start would look precise, and whoever stops at a precision would stop just then.
        """
        if (freedom := self.count - 1) < 1:
            return inf
        t = Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
        return hypot(t * sqrt(self.variance / self.count), _UNSEEN * self.surprise / self.count)

    def count_for(self, margin: float) -> float:
        """Return about how many samples bring the margin down to this one."""
        half = (Z / margin) ** 2 * self.variance / 2
        return half + hypot(half, _UNSEEN * self.surprise / margin)


def _sampled(pair: Tally, a: str, b: str) -> Tally:
    """Count two games on the same dice as one sample, since they are not independent.

    There is a sample of each bot's rate and of their difference, as played and with the luck off.
    """
    for off in False, True:
        rates = {n: (pair["wins", n] - off * pair["luck", n]) / pair["games", n] for n in (a, b)}
        for name, sample in *rates.items(), (None, rates[a] - rates[b]):
            pair["total", name, off], pair["squares", name, off] = sample, sample**2
    return pair


@frozen
class _Duel:
    """Two bots, and perhaps a third that both play against."""

    conditions: Conditions
    bots: Mapping[str, Bot]
    wants_luck: bool
    measures_luck: bool

    def pair(self, number: int) -> Outcome:
        """Play two games on the same dice."""
        tally = self._game(number, 0)
        tally.add(self._game(number, 1))
        return Outcome(_sampled(tally, *list(self.bots)[:2]))

    def _game(self, number: int, first: int) -> Tally:
        """Play with the *first* bot in the seat that moves on by one with each number."""
        names, opening = list(self.bots), self.conditions.opening
        seats = len(opening.players)
        others = names[2:] * (1 if opening.rules.teams else seats - 1) or [names[1 - first]]
        order = [names[first], *others] * seats
        seated = [order[(seat + 1 - number) % seats] for seat in range(seats)]
        game = self.conditions.play_here(number, seated, self.bots)
        if not self.measures_luck:
            return Tally.of(game)
        moves: Any = game.moves  # Nobody resigns here.
        chance = self.conditions.off_board_chance
        return Tally.of(game, game_luck(opening, moves, off_board_chance=chance))

    def removes_luck(self, tally: Tally) -> bool:
        # Luck changes the chance to win a whole game, so it says nothing of one that is cut short.
        # To leave it out of those games alone would bias the rest.
        return self.measures_luck and not tally["unfinished"]

    def mean(self, tally: Tally, name: str | None = None) -> _Mean:
        """Return a bot's win rate, or without a *name* the difference between the two."""
        # A rare blunder turns a win into a loss, which moves a pair's difference by 1. With the
        # luck off, all that it throws away is an even chance.
        surprise = 0.5 if (off := self.removes_luck(tally)) else 1.0
        if name is not None and len(self.bots) == 2:
            surprise /= 2  # Head to head, each rate has half of the difference.
        total, squares = tally["total", name, off], tally["squares", name, off]
        return _Mean(tally["games"] // 2, total, squares, surprise)

    def comparison(self, tally: Tally) -> Comparison:
        def score(name: str) -> Score:
            mean = self.mean(tally, name)
            rate = min(max(mean.value, 0.0), 1.0)  # After few games, luck may push it beyond.
            low, high = max(rate - mean.margin, 0.0), min(rate + mean.margin, 1.0)
            return tally.score(name, rate, low, high)

        a, b = map(score, list(self.bots)[:2])
        difference, margin = a.win_rate - b.win_rate, self.mean(tally).margin
        excuse = _UNFINISHED if self.measures_luck else _UNKNOWN_RULES
        return Comparison(
            **tally.report(self.conditions),
            difference=difference,
            low=max(difference - margin, -1.0),
            high=min(difference + margin, 1.0),
            luck_removed=self.removes_luck(tally),
            note=excuse if self.wants_luck and not self.removes_luck(tally) else None,
            scores=(a, b),
        )
