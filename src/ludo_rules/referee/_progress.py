"""How far a match has come, and each way in which it goes one entry further."""

from typing import Final, TypeAlias

from ludo_rules import (
    Color,
    Event,
    IllegalMoveError,
    Move,
    Reason,
    Resign,
    Roll,
    Skip,
    State,
    legal_moves,
)
from ludo_rules._core.narration import perform
from ludo_rules._core.refusals import check_turn

from ._entries import DieRoll, Entry

MAX_ENTRIES: Final = 100_000
# The last few entries are kept for a pending move and resignations, so any match can be ended.
LAST_TURN: Final = MAX_ENTRIES - 10

# The newest entry and the log before it. Branches share their past and nothing is ever changed,
# so a step is O(1) and needs no lock. CPython frees nested tuples without recursing, but it
# compares, hashes, prints and pickles them recursively: a log must stay inside `Progress`.
Log: TypeAlias = "tuple[Entry, Log] | None"


class Progress:
    """A state, the roll that waits to be played, and the log that led there. Never changed."""

    __slots__ = ("_log", "moves", "roll", "rolls", "state", "version")

    def __init__(
        self, state: State, roll: Roll | None = None, rolls: int = 0, log: Log = None
    ) -> None:
        self.state = state
        self.roll = roll
        self.moves = () if roll is None else legal_moves(state, roll)
        #: How many rolls of 1-6 the log holds.
        self.rolls = rolls
        self.version = log[0].number if log else 0
        self._log = log

    def since(self, version: int) -> tuple[Entry, ...]:
        """Return the entries after *version*, without a look at any before."""
        entries, log = [], self._log
        while log and log[0].number > version:
            entry, log = log
            entries.append(entry)
        return tuple(reversed(entries))

    def check_may_roll(self, player: Color | str) -> None:
        """Refuse unless *player* is to roll."""
        check_turn(self.state, player)
        if self.roll is not None:
            raise IllegalMoveError(
                f"{self.state.turn} has rolled already, and must play that roll first",
                Reason.ROLL_PENDING,
            )
        self._check_room()

    def roll_to_play(self, player: Color | str) -> Roll:
        """Return the pending roll, or refuse unless *player* is to play one."""
        check_turn(self.state, player)
        if self.roll is None:
            raise IllegalMoveError(f"{self.state.turn} must roll before moving", Reason.NO_ROLL)
        return self.roll

    def rolled(self, player: Color | str, roll: Roll) -> "Progress":
        """Log a valid roll."""
        self.check_may_roll(player)
        entry = Entry(self.version + 1, DieRoll(player=self.state.turn, roll=roll), ())
        return Progress(self.state, roll, self.rolls + isinstance(roll, int), (entry, self._log))

    def moved(self, move: Move) -> "Progress":
        """Log one of `moves`."""
        return self._then(move, *perform(self.state, move))

    def skipped(self, player: Color | str) -> "Progress":
        """Log a lost turn. A pending roll is lost with it."""
        action = Skip(player=player)
        state, events = perform(self.state, action)
        self._check_room()
        return self._then(action, state, events)

    def resigned(self, player: Color | str) -> "Progress":
        """Log a resignation. Another player's pending roll stands, if the game goes on."""
        action = Resign(player=player)
        state, events = perform(self.state, action)
        stands = state.turn is self.state.turn and not state.is_over
        return self._then(action, state, events, self.roll if stands else None)

    def _then(
        self,
        action: Move | Resign | Skip,
        state: State,
        events: tuple[Event, ...],
        roll: Roll | None = None,
    ) -> "Progress":
        entry = Entry(self.version + 1, action, events)
        return Progress(state, roll, self.rolls, (entry, self._log))

    def _check_room(self) -> None:
        if self.version >= LAST_TURN:
            raise IllegalMoveError(
                f"the log is full at {self.version:,} entries: only resigning can end this match",
                Reason.LOG_FULL,
            )
