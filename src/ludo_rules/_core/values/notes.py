"""What the rules of a program's own remember from move to move."""

from collections.abc import Iterator, Mapping
from typing import Any, Final

from ..errors import InvalidStateError
from ..inputs import LARGEST_NUMBER, quote, whole

MAX_SIZE: Final = 3000  # Characters of compact JSON: so few that a one-line position holds them.
MAX_DEPTH: Final = 4


class Notes(Mapping[str, Any]):
    """An immutable mapping from text to None, booleans, whole numbers, text and tuples of those."""

    __slots__ = ("_json", "_values")

    def __init__(self, values: dict[str, Any], as_json: str) -> None:
        self._values, self._json = values, as_json

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __or__(self, more: Mapping[str, Any]) -> dict[str, Any]:
        return {**self._values, **more}

    def __eq__(self, other: object) -> bool:
        # As JSON, in which True and 1 differ: a rule can tell them apart.
        return self._json == other._json if isinstance(other, Notes) else super().__eq__(other)

    def __hash__(self) -> int:
        return hash(self._json)

    def __reduce__(self) -> tuple[object, tuple[dict[str, Any]]]:
        return checked_notes, (self._values,)

    def __repr__(self) -> str:
        return repr(self._values)


NO_NOTES: Final = Notes({}, "{}")


def checked_notes(notes: object) -> Notes:
    """Return a frozen copy of *notes* in order of key, or raise `InvalidStateError`."""
    if isinstance(notes, Notes):
        return notes
    if not isinstance(notes, Mapping):
        raise InvalidStateError(f"notes must map text to values, not {quote(notes)}")
    if not notes:
        return NO_NOTES
    import json  # Slow to import, and most games keep no notes.

    room = iter(range(MAX_SIZE))  # Each value takes a character, so the copying stops in time.
    values = {_key(key): _frozen(key, value, MAX_DEPTH, room) for key, value in notes.items()}
    as_json = json.dumps(values, separators=(",", ":"), sort_keys=True)
    if len(as_json) > MAX_SIZE:
        raise _too_long()
    return Notes(dict(sorted(values.items())), as_json)


def _key(key: object) -> str:
    if not isinstance(key, str):
        raise InvalidStateError(f"a note's key must be text, not {quote(key)}")
    return _text(key)


def _frozen(key: str, value: object, depth: int, room: Iterator[int]) -> object:
    if next(room, None) is None:
        raise _too_long()
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return _text(value)
    if (number := whole(value, -LARGEST_NUMBER, LARGEST_NUMBER)) is not None:
        return number
    if not isinstance(value, tuple | list):
        raise InvalidStateError(
            f"note {quote(key)} holds {quote(value)}, but a note is None, a boolean, text, "
            "a whole number below 2**53, or a tuple of those"
        )
    if not depth:
        raise InvalidStateError(f"note {quote(key)} has tuples nested more than {MAX_DEPTH} deep")
    return tuple([_frozen(key, item, depth - 1, room) for item in value])


def _text(text: str) -> str:
    """Return plain text, as it will be after saving and loading: a colour becomes its name."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _too_long() -> InvalidStateError:
    return InvalidStateError(f"notes are too long: the limit is {MAX_SIZE:,} characters as JSON")
