"""What a league found, and the forms in which it is written."""

import json
from collections.abc import Mapping, Sequence
from typing import Final, get_args

import attrs
from attrs import field, frozen

from ..children import Kind
from ..tables import as_csv, as_table, counted, printable
from .ratings import ratings
from .totals import Totals

_KINDS: Final[tuple[Kind, ...]] = get_args(Kind)


@frozen(kw_only=True)
class Standing:
    """How one entrant of a league did."""

    name: str
    """The entrant's name. A name that repeats is numbered."""
    rating: float
    """Its strength on Elo's scale, on which 100 points more win 64% of two-player games. The
    mean is 0 among the entrants that had no fault, or among all if fewer than two had none."""
    low: float
    """The lower end of the 95% interval for the rating."""
    high: float
    """The upper end."""
    games: int
    """The games in which it sat."""
    wins: int
    """Those that it won, by another's forfeit too."""
    faults: Mapping[str, int] = field(hash=False)
    """How often it gave no move, by kind: ``error``, ``nonsense``, ``slow``, ``exit`` or ``load``.
    It is empty if there was no fault."""
    first_fault: str | None
    """What went wrong the first time, and in which position."""
    seconds_per_move: float | None = field(eq=False)
    """Its mean time by the clock for a choice, or None if it was never asked.
    It varies from run to run, and so takes no part in equality."""


@frozen(kw_only=True)
class League:
    """The outcome of a `league`. Printed, it is the standings, the cross-table and the faults."""

    seed: int
    """The seed that gives this outcome again, whether it was given or drawn."""
    games: int
    """How many games were played in all."""
    unfinished: int
    """How many of them reached the roll limit. Those count for nobody."""
    standings: tuple[Standing, ...]
    """One for each entrant, the best first."""
    cross_table: Mapping[str, Mapping[str, int]] = field(hash=False)
    """``cross_table[a][b]`` is the number of games in which *a* was placed above *b*."""

    def __str__(self) -> str:
        heading = ["bot", "rating", "95% interval", "games", "wins", "faults", "ms a move"]
        faults = [_fault_line(standing) for standing in self.standings if standing.faults]
        parts = [
            as_table([heading, *map(_row, self.standings)]),
            as_table(self._cross_rows()),
            "\n".join(faults),
            f"{counted(self.games, 'game')}, {self.unfinished:,} unfinished, seed {self.seed}",
        ]
        return "\n\n".join(filter(None, parts))

    def _cross_rows(self) -> list[list[str]]:
        def share(a: str, b: str) -> str:
            above, below = self.cross_table[a].get(b, 0), self.cross_table[b].get(a, 0)
            return f"{above / (above + below):.0%}" if above or below else "-"

        names = [standing.name for standing in self.standings]
        rows = [[f"{n} {a}", *(share(a, b) for b in names)] for n, a in enumerate(names, 1)]
        return [["placed above", *(str(n + 1) for n in range(len(names)))], *rows]

    def to_json(self) -> str:
        """Return these fields, and those of each standing, as a JSON object."""
        return json.dumps(attrs.asdict(self), indent=2)

    def to_csv(self) -> str:
        """Return a header and a row for each entrant, with a column for each kind of fault."""
        rows = [attrs.asdict(standing) for standing in self.standings]
        for row in rows:
            del row["first_fault"]  # An entrant's own words have no place in a spreadsheet.
            faults = row.pop("faults")
            row |= {f"{kind}_faults": faults.get(kind, 0) for kind in _KINDS} | {"seed": self.seed}
        return as_csv(rows)


def _row(standing: Standing) -> list[str]:
    seconds = standing.seconds_per_move
    return [
        standing.name,
        f"{round(standing.rating):+}",
        f"{round(standing.low):+} to {round(standing.high):+}",
        *(f"{n:,}" for n in (standing.games, standing.wins, sum(standing.faults.values()))),
        "-" if seconds is None else f"{1000 * seconds:,.2f}",
    ]


def _fault_line(standing: Standing) -> str:
    counts = ", ".join(f"{count:,} {kind}" for kind, count in standing.faults.items())
    return f"{printable(standing.name)} ({counts}): {printable(standing.first_fault or '')}"


def outcome(names: Sequence[str], totals: Totals, seed: int) -> League:
    """Return what a league's totals come to."""
    # An entrant that forfeits every game has no sure rating, and would blur a mean that held it.
    sound = [name for name in names if name not in totals.first_faults]
    rated = ratings(names, totals.wins, anchors=sound if len(sound) > 1 else names)

    def standing(name: str) -> Standing:
        rating, margin = rated[name]
        return Standing(
            name=name,
            # Rounded, so that equal records give equal ratings, on any system.
            rating=round(rating, 2) + 0.0,
            low=round(rating - margin, 2),
            high=round(rating + margin, 2),
            games=totals.played[name],
            wins=sum(wins for (_, winner), wins in totals.wins.items() if winner == name),
            faults={kind: count for kind in _KINDS if (count := totals.faults[name, kind])},
            first_fault=totals.first_faults.get(name),
            seconds_per_move=totals.seconds[name] / asked
            if (asked := totals.asked[name])
            else None,
        )

    standings = sorted(map(standing, names), key=lambda standing: -standing.rating)
    order = [standing.name for standing in standings]
    return League(
        seed=seed,
        games=totals.games,
        unfinished=totals.unfinished,
        standings=tuple(standings),
        cross_table={a: {b: totals.ahead[a, b] for b in order if b != a} for a in order},
    )
