"""Strict JSON within limits: from bytes to text, from text to parsed values, and back."""

import json
import re
import sys
from collections.abc import Mapping
from itertools import count, islice
from numbers import Integral, Real
from typing import Final, TypeAlias

from ludo_rules import FormatError
from ludo_rules._internal import quote

from .fields import expected, members_of

_Text: TypeAlias = str | bytes | bytearray | memoryview  # Some database drivers give the last.

MAX_SIZE: Final = 2**20
LARGEST_RECORD: Final = 2**25  # A saved match, its header, or a saved game.
MAX_DEPTH: Final = 16
# Each of these costs far more memory than the few characters that it takes. The limits of a log
# keep every match within them.
MAX_VALUES: Final = 3_200_000
MAX_CONTAINERS: Final = 1_000_000
MAX_KEYS: Final = 200_000

# Up to the next bracket that is not in a string. The closing quote is optional, so that no
# attempt fails and a scan is always linear.
_TO_BRACKET: Final = re.compile(r'(?:[^][{}"]++|"(?:[^"\\]++|\\.)*+"?)*+([][{}]?)', re.DOTALL)
_STRING: Final = re.compile(r'"(?:[^"\\]++|\\.)*+"?(\s*+:)?', re.DOTALL)  # With a key's colon.
_NESTING: Final = {"[": 1, "{": 1, "]": -1, "}": -1}


def decode(data: object, limit: int = MAX_SIZE) -> str:
    """Return *data* as text without a byte order mark. Bytes may be UTF-8, UTF-16 or UTF-32."""
    if not isinstance(data, _Text):
        expected("text or bytes", data)
    if len(data) > limit:
        unit = "characters" if isinstance(data, str) else "bytes"
        raise FormatError(f"the text is too long: {len(data):,} {unit}, and the limit is {limit:,}")
    try:
        text = data if isinstance(data, str) else str(data, json.detect_encoding(bytes(data)))
    except UnicodeDecodeError as error:
        raise FormatError(
            f"the text is not valid {error.encoding.upper()}: "
            f"{error.reason} at byte {error.start + 1}"
        ) from None
    return text.lstrip("\ufeff")


def parsed(data: object, limit: int = MAX_SIZE) -> object:
    """Return the JSON value in text or bytes. Anything else counts as parsed already.

    NaN gets through here. No field takes it, so it is refused later, by its field's name.
    """
    if not isinstance(data, _Text):
        return data
    text = decode(data, limit)
    if not text.strip():
        raise FormatError("expected JSON, but the text is empty")
    if len(text) > MAX_SIZE:
        _check_counts(text)
    # A match's meta has the full depth, and lies two levels down in a saved game.
    unclosed = _final_depth(text, MAX_DEPTH + 2 if limit == LARGEST_RECORD else MAX_DEPTH)
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, parse_int=_short_int)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        hint = " (a bracket is never closed: is the text cut off?)" if unclosed > 0 else ""
        raise FormatError(f"{_place(text, error.pos)}: not valid JSON: {cause}{hint}") from None


def _final_depth(text: str, deepest: int) -> int:
    """Return how many brackets stay open. Refuse too many or too deep, before the parser runs."""
    depth = 0
    for before, found in enumerate(_TO_BRACKET.finditer(text)):
        depth += _NESTING.get(found[1], 0)
        if depth > deepest:
            raise FormatError(f"{_place(text, found.start(1))}: nested more than {deepest} deep")
        if before > 2 * MAX_CONTAINERS and found[1]:
            raise _too_many("lists and objects", MAX_CONTAINERS)
        if depth < 0:
            break
    return depth


def _check_counts(text: str) -> None:
    """Refuse a long text that would take far more memory than any match."""
    if sum(map(text.count, ",[{")) > MAX_VALUES:
        raise _too_many("values", MAX_VALUES)
    keys = set()
    for found in islice(_STRING.finditer(text), 2 * MAX_VALUES):  # Valid JSON has no more.
        if found[1]:
            keys.add(found[0])
            if len(keys) > MAX_KEYS:
                raise _too_many("different keys", MAX_KEYS)


def _too_many(what: str, limit: int) -> FormatError:
    return FormatError(f"the text holds too many {what}: the limit is {limit:,}")


def _place(text: str, index: int) -> str:
    line, column = text.count("\n", 0, index) + 1, index - text.rfind("\n", 0, index)
    return f"line {line}, column {column}"


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members: dict[str, object] = {}
    for key, value in pairs:
        if key in members:
            raise FormatError(
                f"{quote(key)} is given twice: as {quote(members[key])} and as {quote(value)}"
            )
        members[key] = value
    return members


def _short_int(digits: str) -> int | float:
    # Python refuses to convert thousands of digits, or to write them. A float is refused by name.
    is_short = len(digits.lstrip("-")) <= sys.int_info.default_max_str_digits
    return int(digits) if is_short else float(digits)


def json_text(members: object, limit: int) -> str:
    """Return a caller's own mapping as JSON of at most *limit* characters, in order of key."""
    seen = count()

    def ready(value: object, depth: int) -> object:
        if next(seen) > limit:  # One list can stand in another many times, at no cost in memory.
            raise FormatError(f"it is too long: the limit is {limit:,} characters of JSON")
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, Real):  # NumPy's numbers.
            return int(value) if isinstance(value, Integral) else float(value)
        if depth > MAX_DEPTH:
            raise FormatError(f"nested more than {MAX_DEPTH} deep")
        if isinstance(value, list | tuple):
            return [ready(item, depth + 1) for item in value]
        if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
            return {key: ready(item, depth + 1) for key, item in value.items()}
        raise FormatError(f"{quote(value)} has no JSON form")

    try:
        text = json.dumps(ready(members_of(members), 1), allow_nan=False, sort_keys=True)
    except (ValueError, OverflowError) as error:
        raise FormatError(str(error)) from None
    return decode(text, limit)
