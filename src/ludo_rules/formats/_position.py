"""A state as one line, for people to read, type and paste."""

import re
from collections.abc import Mapping
from typing import Any, Final, NamedTuple

from ludo_rules import HOME, YARD, Color, FormatError, Ruleset, State
from ludo_rules._core.board import COLORS
from ludo_rules._core.inputs import did_you_mean, quote
from ludo_rules._core.state import not_a_state

from ._fields import Reader, position, within
from ._reading import build
from ._text import decode

MAX_LENGTH: Final = 4096

_WORDS: Final = {YARD: "yard", HOME: "home"}
_PLACES: Final = {"yard": YARD, "y": YARD, "home": HOME, "h": HOME}

# A word, with the colon that makes it a field's name; or a colon astray. Commas and spaces part
# words alike, and the quotes of a pasted line fall away.
_WORD: Final = re.compile(r"""([^\s,;:='"`]+)(\s*[:=])?|[:=]""")
_NUMBER: Final = re.compile(r"-?[0-9]{1,9}")


class _Word(NamedTuple):
    text: str
    place: str


def format_position(state: State) -> str:
    """Return *state* as one line. It holds everything but the ruleset.

    >>> from ludo_rules.formats import format_position
    >>> format_position(State(tokens={"red": [54, 10, -1, 56], "blue": [3] * 4}, turn="blue"))
    'red:54,10,yard,home blue:3,3,3,3 turn:blue'
    """
    if not isinstance(state, State):
        raise not_a_state(state)
    fields: dict[str, object] = {
        color: ",".join(_WORDS.get(at, str(at)) for at in row)
        for color, row in state.tokens.items()
    }
    fields |= {
        "turn": state.turn,
        "sixes": state.sixes,
        "tries": state.tries,
        "finished": ",".join(state.finished),
        "resigned": ",".join(state.resigned),
    }
    return " ".join(f"{name}:{value}" for name, value in fields.items() if value)


def parse_position(text: str | bytes, rules: Ruleset) -> State:
    """Read a line such as `format_position` gives, as a state under *rules*.

    Letter case, spacing and the order of the fields are free. ``y`` and ``h`` are short for
    ``yard`` and ``home``.

    >>> from ludo_rules.formats import parse_position
    >>> parse_position("Turn: Red  Red: 54 10 Y H  Blue: 3 3 3 3", ONLINE).tokens
    {'red': (54, 10, -1, 56), 'blue': (3, 3, 3, 3)}
    """
    fields: dict[str, Any] = {}
    for name, words in _split(decode(text, MAX_LENGTH)):
        if name.text in fields:
            raise FormatError(f"{name.place}: {name.text} is given twice")
        fields[name.text] = _value(name, words)
    if "turn" not in fields:
        raise FormatError(
            "'turn' is missing: a position looks like 'red:0,14,yard,home blue:y,y,y,y turn:red'"
        )
    tokens = {color: fields.pop(color) for color in COLORS if color in fields}
    return build(State, {"tokens": tokens, "rules": rules, **fields})


def _split(line: str) -> list[tuple[_Word, list[_Word]]]:
    """Return each field's name with the words that follow it."""
    fields: list[tuple[_Word, list[_Word]]] = []
    for found in _WORD.finditer(line):
        word = _Word((found[1] or "").lower(), f"column {found.start() + 1}")
        if found[2]:
            fields.append((word, []))
        elif word.text and fields:
            fields[-1][1].append(word)
        else:
            raise FormatError(
                f"{word.place}: expected a name and a colon, such as 'red:', not {quote(found[0])}"
            )
    return fields


def _value(name: _Word, words: list[_Word]) -> object:
    read = _LISTS.get(name.text) or _SINGLES.get(name.text)
    if name.text == "rules":
        raise FormatError(f"{name.place}: a position holds no rules: give them separately")
    if read is None:
        hint = did_you_mean(name.text, [*_LISTS, *_SINGLES])
        raise FormatError(f"{name.place}: unknown field {quote(name.text)}{hint}")
    values = [within(word.place, read, word.text) for word in words]
    if name.text in _LISTS:
        return values
    if len(values) != 1:
        raise FormatError(f"{name.place}: {name.text} takes one value, not {len(values)}")
    return values[0]


def _number(word: str) -> int | str:
    """Return a word as a number, or leave it for the check that follows to refuse."""
    return int(word) if _NUMBER.fullmatch(word) else word


def _position(word: str) -> int:
    return position(_PLACES.get(word, _number(word)))


_LISTS: Final[Mapping[str, Reader[object]]] = {
    **{color.value: _position for color in COLORS},
    "finished": Color,
    "resigned": Color,
}
_SINGLES: Final[Mapping[str, Reader[object]]] = {"turn": Color, "sixes": _number, "tries": _number}
