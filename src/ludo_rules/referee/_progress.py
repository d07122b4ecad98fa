"""How far a match has come, and each way in which it goes one entry further."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Final

from ludo_rules import (
    Color,
    Event,
    GameOver,
    Move,
    Pass,
    Reason,
    Resign,
    Roll,
    Skip,
    State,
    TokenMove,
    end_game,
)
from ludo_rules._internal import check_turn, checked_move, checked_roll, perform, refusal

from ._entries import DieRoll, End, Entry

MAX_ENTRIES: Final = 100_000
# The last few entries are kept for a pending move and resignations, so any match can be ended.
LAST_TURN: Final = MAX_ENTRIES - 10
# Characters of notes and of rules' names, which would otherwise take a record past its limits.
MAX_TEXT: Final = 1_500_000


class Progress:
    """A state, the roll that waits to be played, and the log that led there.

    Each points to the one before it. Branches share their past and nothing is ever changed, so a
    step is O(1) and needs no lock. The chain must never be compared, printed or pickled, which
    Python would do by recursion.
    """

    __slots__ = (
        *("_far_back", "_text", "checked_for", "dice", "entry", "previous", "roll", "state"),
        "version",
    )

    def __init__(self, state: State) -> None:
        self.state = state
        self.roll: Roll | None = None
        self.entry: Entry | None = None
        self.version = 0
        #: How many dice have shown a number.
        self.dice = 0
        #: A cache: the terms under which every die so far is known to be the secret's.
        self.checked_for: object = None
        self.previous: Progress | None = None
        self._far_back: Progress | None = None
        self._text = 0

    def since(self, version: int) -> tuple[Entry, ...]:
        """Return the entries after *version*, without a look at any before."""
        entries, then = [], self
        while then.version > version and then.entry and then.previous:
            entries.append(then.entry)
            then = then.previous
        return tuple(reversed(entries))

    def at(self, version: int) -> Progress:
        """Return the progress at an earlier *version*, in a few dozen steps at most."""
        then = self
        while then.version > version and then.previous and then._far_back:
            then = then._far_back if then._far_back.version >= version else then.previous
        return then

    def check_may_roll(self, player: Color | str) -> None:
        """Refuse unless *player* is to roll."""
        check_turn(self.state, player)
        if self.roll is not None:
            raise refusal(Reason.ROLL_PENDING, "roll_pending", player=self.state.turn)
        self._check_room()

    def roll_to_play(self, player: Color | str) -> Roll:
        """Return the pending roll, or refuse unless *player* is to play one."""
        check_turn(self.state, player)
        if self.roll is None:
            raise refusal(Reason.NO_ROLL, "no_roll", player=self.state.turn)
        return self.roll

    def checked_move(self, move: Move) -> Move:
        """Return the engine's own copy of *move*, or refuse unless it plays the pending roll."""
        if isinstance(move, TokenMove | Pass):
            roll = self.roll_to_play(move.player)
            if (claimed := checked_roll(move.throw, self.state.rules.dice)) != roll:
                facts = {"player": self.state.turn, "roll": roll, "claimed": claimed}
                raise refusal(Reason.MISMATCH, "wrong_roll", **facts)
        return checked_move(self.state, move)

    def rolled(self, player: Color | str, roll: Roll, note: str | None) -> Progress:
        """Log a valid roll."""
        self.check_may_roll(player)
        then = self._then(DieRoll(player=self.state.turn, roll=roll), self.state, (), note, roll)
        then.dice += len(faces(roll))
        return then

    def moved(self, move: Move, note: str | None) -> Progress:
        """Log one of the engine's own moves for the pending roll."""
        then = self._then(move, *perform(self.state, move), note)
        if self.state.rules.extra_rules:
            then._text += len(json.dumps([step.rule for step in move.steps]))
        return then

    def skipped(self, player: Color | str, note: str | None) -> Progress:
        """Log a lost turn. A pending roll is lost with it."""
        action = Skip(player=player)
        state, events = perform(self.state, action)
        self._check_room()
        return self._then(action, state, events, note)

    def resigned(self, player: Color | str, note: str | None) -> Progress:
        """Log a resignation. Another player's pending roll stands, if the game goes on."""
        action = Resign(player=player)
        state, events = perform(self.state, action)
        stands = state.turn is self.state.turn and not state.is_over
        return self._then(action, state, events, note, self.roll if stands else None)

    def ended(self, ranking: Iterable[Color | str] | None, note: str | None) -> Progress:
        """Log the host's end of the game."""
        state = end_game(self.state, ranking)
        events = (GameOver(state.winners, state.ranking),)
        return self._then(End(ranking=state.ranking), state, events, note)

    def _then(
        self,
        action: DieRoll | Move | Resign | Skip | End,
        state: State,
        events: tuple[Event, ...],
        note: str | None,
        roll: Roll | None = None,
    ) -> Progress:
        then = Progress(state)
        then.roll, then.version, then.dice = roll, self.version + 1, self.dice
        then.entry = Entry(then.version, action, events, note)
        then._text = self._text if note is None else self._text + len(json.dumps(note))
        # Two leaps of one length join into one, as in Myers's random-access stack.
        near = self._far_back
        far = near and near._far_back
        joins = near and far and self.version - near.version == near.version - far.version
        then.previous, then._far_back = self, far if joins else self
        return then

    def _check_room(self) -> None:
        if self.version >= LAST_TURN or self._text >= MAX_TEXT:
            raise refusal(Reason.LOG_FULL, "log_full", entries=f"{self.version:,}")


def faces(roll: Roll) -> tuple[int, ...]:
    """Return the numbers that a roll shows. One that left the board has none."""
    return (roll,) if isinstance(roll, int) else roll if isinstance(roll, tuple) else ()
