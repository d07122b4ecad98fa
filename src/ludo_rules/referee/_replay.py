"""Playing a log again, trusting none of it."""

from collections.abc import Iterable, Mapping, Sized
from typing import Any, Final

import attrs

from ludo_rules import (
    Event,
    FormatError,
    IllegalMoveError,
    LudoError,
    Move,
    Reason,
    Resign,
    Skip,
    State,
)
from ludo_rules._core.dice import checked_roll
from ludo_rules._core.inputs import quote, whole
from ludo_rules._core.refusals import checked_move
from ludo_rules.formats._text import parsed

from ._entries import DieRoll, Entry, read_entry
from ._progress import MAX_ENTRIES, Progress

# Every release has told these. Never add to them: an entry that was stored before a later kind
# of event existed does not tell it, and must still replay.
_FIRST_EVENTS: Final = frozenset(
    {
        *("moved", "captured", "reached_home", "passed", "extra_roll", "turn_changed"),
        *("finished", "resigned", "withdrawn", "game_over"),
    }
)


def replayed(state: State, entries: Iterable[object]) -> Progress:
    """Return where *entries* lead from *state*, or a `FormatError` that names the first bad one."""
    if isinstance(entries, str | bytes | Mapping) or not isinstance(entries, Iterable):
        raise FormatError(f"expected a list of entries, not {quote(entries)}")
    if isinstance(entries, Sized) and len(entries) > MAX_ENTRIES:
        raise FormatError(
            f"the log is too long: {len(entries):,} entries, and the limit is {MAX_ENTRIES:,}"
        )
    progress = Progress(state)
    for number, entry in enumerate(entries, 1):
        try:
            progress = _after_entry(progress, **_fields(entry))
        except IllegalMoveError as error:
            raise FormatError(f"entry {number}: {error.reason}: {error}") from error
        except LudoError as error:
            raise FormatError(f"entry {number}: {error}") from None
    return progress


def _fields(entry: object) -> dict[str, Any]:
    if isinstance(entry, Entry):
        return attrs.asdict(entry, recurse=False)
    return read_entry(parsed(entry), "events")


def _after_entry(
    progress: Progress, number: int, action: Any, events: tuple[Event, ...] | None = None
) -> Progress:
    if whole(number) != progress.version + 1:
        raise FormatError(
            f"it is numbered {quote(number)}: an entry is missing, repeated or out of order"
        )
    then = _after_action(progress, action)
    if events is not None:
        _check_events(events, then.since(progress.version)[0].events)
    return then


def _after_action(progress: Progress, action: Any) -> Progress:
    if isinstance(action, DieRoll):
        return progress.rolled(action.player, checked_roll(action.roll))
    if isinstance(action, Resign):
        return progress.resigned(action.player)
    if isinstance(action, Skip):
        return progress.skipped(action.player)
    if not isinstance(action, Move):
        raise FormatError(f"{quote(action)} is not an action")
    roll = progress.roll_to_play(action.player)
    if checked_roll(action.roll) != roll:
        raise IllegalMoveError(
            f"{action.player} rolled {roll!r}, but plays {action.roll!r}", Reason.MISMATCH
        )
    return progress.moved(checked_move(progress.state, action))


def _check_events(told: object, actual: tuple[Event, ...]) -> None:
    if not isinstance(told, tuple | list):
        raise FormatError(f"events: expected a list, not {quote(told)}")
    classes = set(map(type, told))
    due = [event for event in actual if event.kind in _FIRST_EVENTS or type(event) in classes]
    if list(told) != due:
        raise IllegalMoveError(f"the events are not those of the action: {due}", Reason.MISMATCH)
