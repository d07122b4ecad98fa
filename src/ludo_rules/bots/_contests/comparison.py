"""Which of two bots is stronger, from few games."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from itertools import chain
from numbers import Real
from typing import Final

import attrs
from attrs import frozen

from ludo_rules import ONLINE, LudoError, Ruleset, State
from ludo_rules._internal import checked_count, quote

from .._learned import network_knows
from .._players import Bot
from .games import ROLL_LIMIT, Conditions, drawn, opening_for
from .loading import find, name_of, numbered
from .pairs import Pairs, Totals
from .progress import reporting
from .results import Score, score_rows
from .tables import as_table, counted, printable
from .workers import Workers

_GAMES: Final = 1000
_UNKNOWN_RULES: Final = "the network does not know these rules, so it cannot measure luck"
_FINEST: Final = 1e-6
_PAIRS_IN_A_BATCH: Final = 10  # Without luck, which takes far longer than the play.


@frozen(kw_only=True)
class Comparison:
    """What `compare` found. Printed, it is a table and a verdict."""

    seed: int
    """The seed that gives this result again, whether it was given or drawn."""
    games: int
    """How many games were played: two for each set of dice."""
    unfinished: int
    """How many of them reached the roll limit. Nobody wins those."""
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
        verdict = "too close to call" if stronger is None else f"{stronger} is stronger"
        method = "luck subtracted" if self.luck_removed else "paired dice alone"
        return (
            f"{as_table(score_rows(self.scores))}\n"
            f"{a} minus {b}: {100 * self.difference:+.1f} points "
            f"({100 * self.low:+.1f} to {100 * self.high:+.1f}), so {verdict}\n"
            f"{counted(self.games, 'game')}, {self.unfinished:,} unfinished, {method}, "
            f"seed {self.seed}\n{self.note or ''}"
        ).rstrip()

    def to_json(self) -> str:
        """Return these fields, and those of each score, as a JSON object."""
        return json.dumps(attrs.asdict(self), indent=2)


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
    rules: Ruleset = ONLINE,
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
    workers = Workers(jobs, executor)
    if precision is not None and not (isinstance(precision, Real) and _FINEST <= precision < 1):
        raise LudoError(f"precision must be a fraction, such as 0.02, not {quote(precision)}")
    if games is None and precision is None:
        games = _GAMES
    last = None if games is None else checked_count("games", games, 2) // 2
    if not isinstance(luck, bool):
        raise LudoError(f"luck must be True or False, not {quote(luck)}")
    opening = opening_for(players, rules, start)
    conditions = Conditions.of(opening, drawn(seed), roll_limit, off_board_chance)
    pairs = Pairs(conditions, _named(a, b, against, names), luck and network_knows(opening.rules))
    totals = Totals.empty(luck=pairs.luck, head_to_head=against is None)

    def result() -> Comparison:
        first, second, *_ = pairs.bots
        difference, low, high = totals.difference.within(-1.0, 1.0)
        return Comparison(
            seed=conditions.seed,
            games=2 * totals.pairs,
            unfinished=totals.unfinished,
            difference=difference,
            low=low,
            high=high,
            luck_removed=pairs.luck,
            note=_UNKNOWN_RULES if luck and not pairs.luck else None,
            scores=(totals.a.score(first), totals.b.score(second)),
        )

    batches = workers.batches(last, 1 if pairs.luck else _PAIRS_IN_A_BATCH)
    answers = workers.run(pairs.play, batches)
    with reporting(progress, result) as report, closing(answers):
        for pair in chain.from_iterable(answers):
            totals = totals.adding(pair)
            report(2 * totals.pairs, 2 * totals.expected(precision, last))
            if precision is not None and totals.is_enough(precision, len(opening.players)):
                break
    return result()


def _named(
    a: Bot | str, b: Bot | str, against: Bot | str | None, names: Sequence[str] | None
) -> dict[str, Bot]:
    bots = [a, b] if against is None else [a, b, against]
    labels = list(map(name_of, bots))
    if names is not None:
        if not isinstance(names, list | tuple) or len(names) != 2:
            raise LudoError(f"names must be a list of two, not {quote(names)}")
        labels[:2] = map(str, names)
    return numbered(zip(labels, map(find, bots), strict=True))
