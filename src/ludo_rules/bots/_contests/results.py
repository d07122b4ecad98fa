"""What a tournament found, and the forms in which it is written."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterable
from math import sqrt
from typing import Final

import attrs
from attrs import Factory, frozen

from .games import Game

_Z: Final = 1.959964  # A normal variable is within so many deviations 95% of the time.


@frozen(kw_only=True)
class Score:
    """How one bot did."""

    name: str
    """The bot's name. A name that repeats is numbered: ``random``, ``random #2``."""
    wins: int
    """The games that it won, alone or with its partner."""
    win_rate: float
    """Its wins as a share of all games, unfinished ones included."""
    low: float
    """The lower end of the 95% Wilson interval for the win rate."""
    high: float
    """The upper end."""


@frozen(kw_only=True)
class Results:
    """The outcome of a `tournament`. Printed, it is a table."""

    seed: int
    """The seed that gives these results again, whether it was given or drawn."""
    games: int
    """How many games were played. They are numbered from 1 to this."""
    unfinished: int
    """How many of them met the roll limit. Nobody wins those."""
    mean_rolls: float | None
    """The mean length of the finished games, or None if there is none."""
    scores: tuple[Score, ...]
    """One for each bot, in the order given."""

    def __str__(self) -> str:
        rows = [("bot", "wins", "win rate", "95% interval")] + [
            (_printable(s.name), f"{s.wins:,}", f"{s.win_rate:.1%}", f"{s.low:.1%} - {s.high:.1%}")
            for s in self.scores
        ]
        first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], others)]) for row in rows]
        facts = [f"{self.games:,} game{'s' * (self.games != 1)}", f"{self.unfinished:,} unfinished"]
        if self.mean_rolls is not None:
            facts.append(f"{self.mean_rolls:,.1f} rolls on average")
        return "\n".join([*lines, ", ".join([*facts, f"seed {self.seed}"])])

    def to_json(self) -> str:
        """Return these fields, and those of each score, as a JSON object."""
        return json.dumps(attrs.asdict(self), indent=2)

    def to_csv(self) -> str:
        """Return a header and a row for each bot, with the whole tournament's figures in each."""
        shared = attrs.asdict(self)
        text = io.StringIO()
        scores = shared.pop("scores")
        writer = csv.DictWriter(text, [*attrs.fields_dict(Score), *shared], lineterminator="\n")
        writer.writeheader()
        writer.writerows(score | shared | {"name": _inert(score["name"])} for score in scores)
        return text.getvalue()


@frozen
class Tally:
    """Whole-number totals, which come to the same in whatever batches they are added up."""

    games: int = 0
    finished: int = 0
    rolls: int = 0  # In the finished games.
    wins: Counter[str] = Factory(Counter)

    @staticmethod
    def of(game: Game) -> "Tally":
        """Return the totals of one game."""
        if not game.final_state.is_over:
            return Tally(games=1)
        return Tally(
            1, 1, len(game.moves), Counter(game.seats[c] for c in game.final_state.winners)
        )

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.games + other.games,
            self.finished + other.finished,
            self.rolls + other.rolls,
            self.wins + other.wins,
        )

    def results(self, names: Iterable[str], seed: int) -> Results:
        """Return what these totals come to."""
        return Results(
            seed=seed,
            games=self.games,
            unfinished=self.games - self.finished,
            mean_rolls=self.rolls / self.finished if self.finished else None,
            scores=tuple(_score(name, self.wins[name], self.games) for name in names),
        )


def _score(name: str, wins: int, games: int) -> Score:
    # Wilson's interval, which unlike the usual one holds up for few games and near 0% or 100%.
    rate = wins / games if games else 0.0
    middle = (wins + _Z**2 / 2) / (games + _Z**2)
    margin = _Z * sqrt(wins * (1 - rate) + _Z**2 / 4) / (games + _Z**2)
    low = middle - margin if wins else 0.0
    high = middle + margin if wins < games else 1.0
    return Score(name=name, wins=wins, win_rate=rate, low=low, high=high)


def _printable(name: str) -> str:
    """Keep a name from moving a terminal's cursor."""
    return name if name.isprintable() else repr(name)


def _inert(name: str) -> str:
    """Keep a spreadsheet from taking a name for a formula."""
    name = _printable(name)
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
