"""What the three summaries share: the tally, and the forms in which they are written."""

import csv
import io
import json
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import groupby
from statistics import fmean
from typing import Any, Final

import attrs
from attrs import frozen

from ludo_rules import ONLINE, Color, Ruleset, State, __version__, formats, variants
from ludo_rules._internal import printable

from .games import Conditions, Game

Z: Final = 1.959964  # A normal variable is within so many deviations 95% of the time.


@frozen(kw_only=True)
class Report:
    """What every contest tells of itself."""

    seed: int
    """The seed that gives this result again, whether it was given or drawn."""
    games: int
    """How many games were played."""
    unfinished: int
    """How many of them reached the roll limit. Nobody wins those."""
    rules: Ruleset = ONLINE
    """The rules that were played."""
    release: str = __version__
    """The release of this library that played them."""

    def to_json(self) -> str:
        """Return all these fields as a JSON object, with the rules last, by name and in full."""
        fields = attrs.asdict(self, filter=lambda field, _: field.name != "rules")
        rules = {"rules_name": self._rules_name(), "rules": formats.to_dict(self.rules)}
        return json.dumps(fields | rules, indent=2)

    def _csv(self, rows: Iterable[dict[str, Any]]) -> str:
        """Return a header and the rows, each of which begins with a name."""
        rows = [row | {"rules": self._rules_name(), "release": self.release} for row in rows]
        writer = csv.writer(text := io.StringIO(), lineterminator="\n")
        writer.writerow(rows[0])
        for name, *others in map(dict.values, rows):
            # Some spreadsheets split at semicolons, and then heed only the first cell's quotes.
            name = _cell(name)
            quoted = '"{}"'.format(name.replace('"', '""')) if {*name} & {*',;"'} else name
            text.write(f"{quoted},")
            writer.writerow(_cell(c.replace(";", ",")) if isinstance(c, str) else c for c in others)
        return text.getvalue()

    def _rules_name(self) -> str:
        names = (name for name, rules in variants.ALL.items() if rules == self.rules)
        return next(names, repr(self.rules))

    def _footer(self, *facts: str) -> str:
        played = counted(self.games, "game"), f"{self.unfinished:,} unfinished"
        return ", ".join([*played, *facts, f"seed {self.seed}"])


@frozen(kw_only=True)
class Score:
    """How one bot did."""

    name: str
    """The bot's name. A name that repeats is numbered: ``random``, ``random #2``."""
    wins: float
    """The games that it won, alone or with its partner. Two who tie get half a win each."""
    win_rate: float
    """Its wins as a share of its games, unfinished ones included. `compare` subtracts luck."""
    low: float
    """The lower end of the 95% interval for the win rate."""
    high: float
    """The upper end."""
    mean_place: float | None = None
    """Its mean place by `State.ranking <ludo_rules.State.ranking>` in the finished games, or None
    if there is none. Partners share first or second place. Two who tie for first both get 1.5."""


class Tally(dict[Hashable, Any]):
    """What some games add up to, such as ``tally["games"]`` and ``tally["wins", name]``.

    Each game is played into a tally of its own, and every summary is read from their sum.
    """

    def __missing__(self, key: Hashable) -> int:
        return 0

    @staticmethod
    def of(game: Game, luck: Mapping[Color, float] | None = None) -> "Tally":
        """Count a game, in which a bot may have had several seats."""
        end, winners, tally = game.final_state, game.final_state.winners, Tally(games=1)
        tally[("length", len(game.moves)) if end.is_over else "unfinished"] = 1
        # Partners both win, and have one chance between them. Those who tie share the win.
        total = fmean if end.rules.teams else sum
        for color in winners:
            tally["wins in seat", color] = 1 if end.rules.teams else 1 / len(winners)
        places = _places(end, winners)
        for name in game.seats.values():
            colors = [color for color, player in game.seats.items() if player == name]
            tally["games", name] = 1
            tally["wins", name] = total([tally["wins in seat", color] for color in colors])
            if luck:
                tally["luck", name] = total([luck[color] for color in colors])
            if end.is_over:
                tally["finished", name] = 1
                tally["places", name] = fmean([places[color] for color in colors])
        return tally

    def add(self, other: "Tally") -> None:
        """Add in one step, so that Ctrl-C cannot leave a game half counted."""
        self.update({key: self[key] + count for key, count in other.items()})

    def each(self, fact: str) -> dict[Any, Any]:
        """Return one kind of count, by what follows *fact* in its keys."""
        return {key[1]: n for key, n in self.items() if isinstance(key, tuple) and key[0] == fact}

    def report(self, conditions: Conditions) -> dict[str, Any]:
        """Return the fields of a `Report`."""
        counts = {"games": self["games"], "unfinished": self["unfinished"]}
        return counts | {"seed": conditions.seed, "rules": conditions.opening.rules}

    def score(self, name: str, rate: float, low: float, high: float) -> Score:
        """Return a bot's figures, with a win rate that the summary has worked out."""
        wins, finished = tidy(self["wins", name]), self["finished", name]
        place = self["places", name] / finished if finished else None
        return Score(name=name, wins=wins, win_rate=rate, low=low, high=high, mean_place=place)


def _places(end: State, winners: Sequence[Color]) -> dict[Color, float]:
    """Return each player's place. Partners have one place, and those who tie share theirs."""
    if end.rules.teams:
        return {color: 1 if color in winners else 2 for color in end.players}

    def level(color: Color) -> object:
        if color in winners:
            return "first"
        return end.scores[color] if end.rules.points and color in end.active else color

    places: dict[Color, float] = {}
    for _, group in groupby(end.ranking, level):
        tied = list(group)
        places |= dict.fromkeys(tied, len(places) + (len(tied) + 1) / 2)
    return places


def tidy(wins: float) -> float:
    """Return a number of wins without the noise of adding thirds, and as an int if it is whole."""
    wins = round(wins, 6)
    return int(wins) if wins == int(wins) else wins


def score_rows(scores: Iterable[Score]) -> list[list[str]]:
    """Return a heading, and the cells of each score."""
    return [["bot", "wins", "win rate", "95% interval"]] + [
        [s.name, f"{round(s.wins, 1):,}", f"{s.win_rate:.1%}", f"{s.low:.1%} - {s.high:.1%}"]
        for s in scores
    ]


def as_table(rows: Sequence[Sequence[str]]) -> str:
    """Return rows in columns, the first to the left and the others to the right."""
    rows = [list(map(printable, row)) for row in rows]
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], others)]) for row in rows)
    return "\n".join(line.rstrip() for line in lines)


def _cell(text: str) -> str:
    """Keep a spreadsheet from taking text for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def counted(count: int, noun: str) -> str:
    """Return "1 game" or "2,000 games"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
