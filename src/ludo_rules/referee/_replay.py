"""Playing a log again, trusting none of it."""

from collections.abc import Iterable, Mapping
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
from ludo_rules._internal import checked_roll, quote, whole
from ludo_rules._json.text import parsed

from ._entries import UNTOLD, DieRoll, End, Entry, checked_note, read_entry
from ._progress import MAX_ENTRIES, Progress

# These have been told for as long as they could happen. An entry that was stored before a later
# kind of event existed does not tell that kind, and must still replay.
_FIRST_EVENTS: Final = frozenset(
    {
        *("moved", "captured", "reached_home", "passed", "extra_roll", "turn_changed"),
        *("finished", "resigned", "withdrawn", "game_over", "placed"),
    }
)


def replayed(state: State, entries: Iterable[object]) -> Progress:
    """Return where *entries* lead from *state*, or a `FormatError` that names the first bad one."""
    if isinstance(entries, str | bytes | Mapping) or not isinstance(entries, Iterable):
        raise FormatError(f"expected a list of entries, not {quote(entries)}")
    if isinstance(entries, list | tuple) and len(entries) > MAX_ENTRIES:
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
    return read_entry(parsed(entry))


def _after_entry(
    progress: Progress, number: int, action: Any, events: object = UNTOLD, note: object = None
) -> Progress:
    if whole(number) != progress.version + 1:
        raise FormatError(
            f"it is numbered {quote(number)}: an entry is missing, repeated or out of order"
        )
    then = _after_action(progress, action, checked_note(note))
    if events is not UNTOLD:
        _check_events(events, then.since(progress.version)[0].events)
    return then


def _after_action(progress: Progress, action: Any, note: str | None) -> Progress:
    if isinstance(action, DieRoll):
        roll = checked_roll(action.roll, progress.state.rules.dice)
        return progress.rolled(action.player, roll, note)
    if isinstance(action, Resign):
        return progress.resigned(action.player, note)
    if isinstance(action, Skip):
        return progress.skipped(action.player, note)
    if isinstance(action, End):
        return progress.ended(action.ranking, note)
    if not isinstance(action, Move):
        raise FormatError(f"{quote(action)} is not an action")
    return progress.moved(progress.checked_move(action), note)


def _check_events(told: object, actual: tuple[Event, ...]) -> None:
    if not isinstance(told, tuple | list):
        raise FormatError(f"events: expected a list, not {quote(told)}")
    classes = set(map(type, told))
    due = [event for event in actual if event.kind in _FIRST_EVENTS or type(event) in classes]
    if list(told) != due:
        details = {"events": [event.kind for event in due]}
        message = f"the events are not those of the action: {due}"
        raise IllegalMoveError(message, Reason.MISMATCH, details)
