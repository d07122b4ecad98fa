"""What a tournament found, and the forms in which it is written."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

import attrs
from attrs import Factory, field, frozen

from .games import Game, places
from .intervals import wilson
from .tables import as_csv, as_table, counted, span


@frozen(kw_only=True)
class Score:
    """How one bot did."""

    name: str
    """The bot's name. A name that repeats is numbered: ``random``, ``random #2``."""
    wins: int
    """The games that it won, alone or with its partner."""
    win_rate: float
    """Its wins as a share of its games, unfinished ones included. `compare` subtracts luck."""
    low: float
    """The lower end of the 95% interval for the win rate."""
    high: float
    """The upper end."""
    mean_place: float | None = None
    """Its mean place by `State.ranking <ludo_rules.State.ranking>` in the finished games, or None
    if there is none. Partners share first or second place."""


@frozen(kw_only=True)
class Results:
    """The outcome of a `tournament`. Printed, it is a table."""

    seed: int
    """The seed that gives these results again, whether it was given or drawn."""
    games: int
    """How many games were played. They are numbered from 1 to this."""
    unfinished: int
    """How many of them reached the roll limit. Nobody wins those."""
    mean_rolls: float | None
    """The mean length of the finished games, or None if there is none."""
    scores: tuple[Score, ...]
    """One for each bot, in the order given."""
    _for_places: bool = field(default=False, eq=False, repr=False)

    def __str__(self) -> str:
        rows = score_rows(self.scores)
        if self._for_places:
            means = (f"{s.mean_place:.2f}" if s.mean_place else "-" for s in self.scores)
            rows = [[*row, mean] for row, mean in zip(rows, ["mean place", *means], strict=True)]
        facts = [counted(self.games, "game"), f"{self.unfinished:,} unfinished"]
        if self.mean_rolls is not None:
            facts.append(f"{self.mean_rolls:,.1f} rolls on average")
        return "\n".join([as_table(rows), ", ".join([*facts, f"seed {self.seed}"])])

    def to_json(self) -> str:
        """Return these fields, and those of each score, as a JSON object."""
        return json.dumps(self._fields(), indent=2)

    def to_csv(self) -> str:
        """Return a header and a row for each bot, with the whole tournament's figures in each."""
        shared = self._fields()
        rows = []
        for score in shared.pop("scores"):
            last = {"mean_place": score.pop("mean_place")}  # Older columns keep their places.
            rows.append(score | shared | last)
        return as_csv(rows)

    def _fields(self) -> dict[str, Any]:
        return attrs.asdict(self, filter=lambda field, _: not field.name.startswith("_"))


def score_rows(scores: Iterable[Score]) -> list[list[str]]:
    """Return a heading, and the cells of each score."""
    return [["bot", "wins", "win rate", "95% interval"]] + [
        [s.name, f"{s.wins:,}", f"{s.win_rate:.1%}", span(s.low, s.high)] for s in scores
    ]


@frozen
class Tally:
    """Whole-number totals, which come to the same in whatever batches they are added up."""

    games: int = 0
    finished: int = 0
    rolls: int = 0  # In the finished games.
    wins: Counter[str] = Factory(Counter)
    places: Counter[str] = Factory(Counter)  # In the finished games too.

    @staticmethod
    def of(game: Game) -> "Tally":
        """Return the totals of one game."""
        end = game.final_state
        if not end.is_over:
            return Tally(games=1)
        wins = Counter(game.seats[color] for color in end.winners)
        by_name = Counter({game.seats[color]: place for color, place in places(end).items()})
        return Tally(1, 1, len(game.moves), wins, by_name)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.games + other.games,
            self.finished + other.finished,
            self.rolls + other.rolls,
            self.wins + other.wins,
            self.places + other.places,
        )

    def results(self, names: Iterable[str], seed: int, *, for_places: bool) -> Results:
        """Return what these totals come to."""
        return Results(
            seed=seed,
            games=self.games,
            unfinished=self.games - self.finished,
            mean_rolls=self.rolls / self.finished if self.finished else None,
            scores=tuple(map(self._score, names)),
            for_places=for_places,
        )

    def _score(self, name: str) -> Score:
        low, high = wilson(self.wins[name], self.games)
        return Score(
            name=name,
            wins=self.wins[name],
            win_rate=self.wins[name] / self.games if self.games else 0.0,
            low=low,
            high=high,
            mean_place=self.places[name] / self.finished if self.finished else None,
        )
