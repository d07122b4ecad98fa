"""Reading callers' values strictly, and quoting them safely in messages."""

import reprlib
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import islice
from math import inf
from numbers import Integral
from typing import Any, Final

from .errors import LudoError

LONGEST_LIST: Final = 10_000
LARGEST_NUMBER: Final = 2**53 - 1  # Beyond this, JavaScript reads a number wrongly.


class _Quoter(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        repr(x)  # Fails if it is too long. Newer Pythons would go on, and show a memory address.
        return super().repr_int(x, level)


_quoter = _Quoter()
_quoter.maxstring = _quoter.maxother = 60


def whole(value: object, low: float = -inf, high: float = inf) -> int | None:
    """Return *value* as an ``int`` if it is a whole number from *low* to *high*, else None.

    NumPy integers count. ``True`` and ``2.0`` do not: they are nearly always a caller's bug.
    """
    if type(value) is not int:
        if isinstance(value, bool) or not isinstance(value, Integral):
            return None
        value = int(value)
    return value if low <= value <= high else None


def checked_count(name: str, value: object, low: int, high: float = inf) -> int:
    """Return *value* as an ``int`` from *low* to *high*, or refuse it by *name*."""
    count = whole(value, low, high)
    if count is None:
        limit = "up" if high == inf else f"to {high:,}"
        raise LudoError(f"{name} must be a whole number from {low} {limit}, not {quote(value)}")
    return count


def checked_switch(name: str, value: object, error: type[LudoError] = LudoError) -> bool:
    """Return *value* as a ``bool``, or refuse it by *name*. The text "no" must not mean yes."""
    if not (isinstance(value, Hashable) and value in (True, False)):
        raise error(f"{name} must be True or False, not {quote(value)}")
    return bool(value)


def items_of(values: object, most: int = LONGEST_LIST) -> list[Any] | None:
    """Return the items of a list or any other iterable, or None for text and all the rest.

    No list of the game is long, so one that may be endless counts among the rest.
    """
    if isinstance(values, str | bytes):
        return None
    try:
        iterator = iter(values)  # type: ignore[call-overload]
    except TypeError:
        return None
    items = list(islice(iterator, most + 1))
    return items if len(items) <= most else None


def repeated(items: Sequence[Any]) -> list[Any]:
    """Return each item that comes more than once, in order."""
    return sorted({item for item in items if items.count(item) > 1})


def is_name(value: object) -> bool:
    """Tell whether *value* is text that can name a rule in a message and in a file."""
    return isinstance(value, str) and bool(value.strip()) and value.isprintable()


def quote(value: object) -> str:
    """Return a short repr of *value*, however large or deeply nested it is."""
    try:
        return _quoter.repr(value)
    except ValueError:  # Python will not print an int of thousands of digits.
        return "a huge number"


def printable(text: str) -> str:
    """Spell out whatever would move a terminal's cursor or break the line."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def summary(error: BaseException) -> str:
    """Return an error as the last line of its traceback has it."""
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def listed(words: Iterable[object], conjunction: str = "and") -> str:
    """Join *words* as prose does: "red, green and blue"."""
    *most, last = map(str, words)
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def did_you_mean(word: str, choices: Collection[str]) -> str:
    """Return a clause that suggests the choice nearest to *word*, or "" if none is near."""
    from difflib import get_close_matches  # Slow to import, and only mistakes need it.

    # These are spelt more like other options than like the one that people mean.
    is_token_count = word.lower() in ("tokens", "pieces", "pawns", "counters")
    meant = "tokens_per_player" if is_token_count and "tokens_per_player" in choices else word
    close = get_close_matches(meant[:100].lower(), list(choices), n=1)
    return f" (did you mean {close[0]!r}?)" if close else ""
