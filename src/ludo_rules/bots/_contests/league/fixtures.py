"""Who meets whom in a league, and the play of one table's games."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import combinations, cycle, permutations
from typing import Final

from attrs import frozen

from ludo_rules import Color, Move, Resign, State, formats

from ..children import FaultError
from ..games import Conditions, check_rules_hold
from ..seatings import seatings
from .entrants import Entrant
from .parcels import Parcel
from .totals import Totals

# The games between new processes. It is fixed, so that a bot which remembers earlier games plays
# the same for any number of workers.
_GAMES_AT_A_SITTING: Final = 50

# After so many in one game, an entrant's other moves are random. Each may cost the time limit.
_MOST_RESTARTS: Final = 3


@frozen
class Sitting:
    """Some of one table's games."""

    entrants: Mapping[str, Parcel]
    rounds: range  # Which of the table's games, from 0.
    first: int  # The number in the league of the table's first game.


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


def sittings(
    parcels: Mapping[str, Parcel], tables: list[tuple[int, ...]], games: int
) -> Iterator[Sitting]:
    """Go round the tables, so that a league which is stopped early is still even."""
    entrants = list(parcels.items())
    for first in range(0, games, _GAMES_AT_A_SITTING):
        rounds = range(first, min(first + _GAMES_AT_A_SITTING, games))
        for n, table in enumerate(tables):
            yield Sitting(dict(entrants[seat] for seat in table), rounds, 1 + n * games)


@frozen(kw_only=True)
class Terms:
    """How a league's games are played. Workers get a copy."""

    conditions: Conditions
    forfeit: bool
    time_limit: float | None
    start_limit: float | None

    def play(self, sitting: Sitting) -> Totals:
        """Play a sitting, and leave no process running."""
        totals, names, opening = Totals(), list(sitting.entrants), self.conditions.opening
        ways = seatings(len(names), teams=False)
        with ExitStack() as stack:
            entrants = {
                name: stack.enter_context(
                    closing(Entrant(parcel, self.time_limit, self.start_limit))
                )
                for name, parcel in sitting.entrants.items()
            }
            for n in sitting.rounds:
                # Under teams two entrants go round twice, and so each is its own partner.
                seating = cycle(names[entrant] for entrant in ways[n % len(ways)])
                seats = dict(zip(opening.players, seating, strict=False))
                self._game(sitting.first + n, seats, entrants, totals)
        for name, entrant in entrants.items():
            totals.asked[name], totals.seconds[name] = entrant.asked, entrant.seconds
        return totals

    def _game(
        self,
        number: int,
        seats: Mapping[Color, str],
        entrants: Mapping[str, Entrant],
        totals: Totals,
    ) -> None:
        rngs = self.conditions.generators(number)
        restarts: Counter[str] = Counter()

        def choose(state: State, moves: tuple[Move, ...]) -> Move | Resign:
            name, rng = seats[state.turn], rngs[state.turn]
            if restarts[name] < _MOST_RESTARTS:
                try:
                    return entrants[name].ask(state, moves, rng)
                except FaultError as fault:
                    check_rules_hold(state, moves)
                    restarts[name] += not entrants[name].is_running
                    totals.add_fault(name, fault.kind, _told(fault, number, state, moves))
                if self.forfeit:
                    return Resign(player=state.turn)
            return moves[int(rng.random() * len(moves))]

        totals.add_game(seats, self.conditions.play_out(number, choose)[1])


def _told(fault: FaultError, game: int, state: State, moves: tuple[Move, ...]) -> str:
    if fault.kind == "load":
        return str(fault)
    return f"{fault} (game {game}, with a {moves[0].throw} in '{formats.format_position(state)}')"
