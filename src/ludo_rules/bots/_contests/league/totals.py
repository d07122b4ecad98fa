"""What a league counts."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import permutations

from attrs import Factory, define

from ludo_rules import Color, State

from ..children import Kind
from ..games import places


@define
class Totals:
    """The counts of some games, by entrant's name."""

    games: int = 0
    unfinished: int = 0
    played: Counter[str] = Factory(Counter)
    wins: Counter[tuple[tuple[str, ...], str]] = Factory(Counter)  # By table and winner.
    ahead: Counter[tuple[str, str]] = Factory(Counter)  # The first was placed above the second.
    faults: Counter[tuple[str, Kind]] = Factory(Counter)
    first_faults: dict[str, str] = Factory(dict)
    asked: Counter[str] = Factory(Counter)
    seconds: defaultdict[str, float] = Factory(lambda: defaultdict(float))

    def add_game(self, seats: Mapping[Color, str], end: State) -> None:
        """Count a game that has been played."""
        table = tuple(sorted(set(seats.values())))
        self.games += 1
        self.played.update(table)
        if end.winner is None:
            self.unfinished += 1
            return
        self.wins[table, seats[end.winner]] += 1
        place = {seats[color]: place for color, place in places(end).items()}
        self.ahead.update((a, b) for a, b in permutations(table, 2) if place[a] < place[b])

    def add_fault(self, name: str, kind: Kind, message: str) -> None:
        """Count a fault, and keep the words of an entrant's first."""
        self.faults[name, kind] += 1
        self.first_faults.setdefault(name, message)

    def add(self, later: "Totals") -> None:
        """Count the games that came after these."""
        self.games += later.games
        self.unfinished += later.unfinished
        self.played += later.played
        self.wins += later.wins
        self.ahead += later.ahead
        self.faults += later.faults
        self.first_faults = later.first_faults | self.first_faults
        self.asked += later.asked
        for name, seconds in later.seconds.items():
            self.seconds[name] += seconds
