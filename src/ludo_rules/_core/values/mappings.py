"""The immutable mappings in a state: where the tokens stand, and what the rules remember."""

from collections.abc import Iterator, Mapping
from typing import Any, Final, TypeAlias, TypeVar

from ..colors import COLORS, ByColor, Color, color_named
from ..errors import InvalidStateError
from ..inputs import LARGEST_NUMBER, quote, whole
from .board import YARD

K = TypeVar("K")
V = TypeVar("V")

Row: TypeAlias = tuple[int, ...]  # One colour's positions, by token.
Rows: TypeAlias = tuple[Row, ...]  # By seat. An empty seat has an empty row.

MAX_SIZE: Final = 3000  # Notes as compact JSON: so few characters that a one-line position fits.
MAX_DEPTH: Final = 4
_TOO_LONG: Final = f"notes are too long: the limit is {MAX_SIZE:,} characters as JSON"


class Tokens(ByColor[Row]):
    """An immutable mapping from each seated colour, in seat order, to its tokens' positions."""

    # A dict for each state would take more memory than all the rest of it.
    __slots__ = ("_rows", "_stacks")

    _rows: Rows
    _stacks: int | None  # The engine's note of where stacks stand, for as long as it holds.

    def __getitem__(self, color: Color | str) -> Row:
        known = color if type(color) is Color else color_named(color)
        if known and known.seat < len(self._rows) and (row := self._rows[known.seat]):
            return row
        raise KeyError(color)

    def __iter__(self) -> Iterator[Color]:
        return (color for color, row in zip(COLORS, self._rows, strict=False) if row)

    def __len__(self) -> int:
        return len(self._rows) - self._rows.count(())

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Tokens) and len(self._rows) == len(other._rows):
            return self._rows == other._rows
        return super().__eq__(other)

    def __hash__(self) -> int:
        return hash(tuple(filter(None, self._rows)))  # Boards differ in their empty seats.

    def __reduce__(self) -> tuple[object, tuple[Rows]]:
        return tokens_from, (self._rows,)

    def __repr__(self) -> str:
        return repr(dict(self))


def tokens_from(rows: Rows) -> Tokens:
    """Return the tokens that stand on *rows*. A function is quicker than an ``__init__``."""
    tokens = Tokens()
    tokens._rows = rows
    tokens._stacks = None
    return tokens


def put(tokens: Tokens, color: Color, token: int, position: int) -> Tokens:
    """Return *tokens* with one of them somewhere else."""
    rows = [*tokens._rows]
    row = [*rows[color.seat]]
    source, row[token] = row[token], position
    rows[color.seat] = tuple(row)
    new = Tokens()
    new._rows = tuple(rows)
    new._stacks = known = tokens._stacks
    if known is not None and (row.count(position) > 1 or (source != YARD and source in row)):
        new._stacks = None  # The token joined a stack, or left one.
    return new


class Frozen(dict[K, V]):
    """A dict that cannot be changed, and so can be hashed."""

    __slots__ = ()

    def _refuse(self, *args: Any, **kwargs: Any) -> Any:
        raise TypeError("this mapping cannot be changed: make a new one with |")

    __setitem__ = __delitem__ = clear = pop = popitem = setdefault = update = _refuse
    __ior__ = dict.__or__  # type: ignore[assignment]

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


class Notes(Frozen[str, Any]):
    """An immutable mapping from text to None, booleans, whole numbers, text and tuples of those."""

    __slots__ = ()
    __hash__ = Frozen.__hash__
    __ne__ = object.__ne__

    def __eq__(self, other: object) -> bool:
        # As text, in which True and 1 differ: a rule can tell them apart.
        return repr(self) == repr(other) if isinstance(other, Notes) else super().__eq__(other)


EMPTY: Final[Any] = Frozen()
NO_NOTES: Final = Notes()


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
    values = {}
    for key, value in notes.items():
        if not isinstance(key, str):
            raise InvalidStateError(f"a note's key must be text, not {quote(key)}")
        values[_text(key)] = _frozen(key, value, MAX_DEPTH, room)
    if len(json.dumps(values, separators=(",", ":"))) > MAX_SIZE:
        raise InvalidStateError(_TOO_LONG)
    return Notes(sorted(values.items()))


def _frozen(key: str, value: object, depth: int, room: Iterator[int]) -> object:
    if next(room, None) is None:
        raise InvalidStateError(_TOO_LONG)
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
