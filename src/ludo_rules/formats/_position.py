"""A state as one line, for people to read, type and paste."""

import json
import re
from collections.abc import Mapping
from functools import partial
from typing import Any, Final, NamedTuple

from ludo_rules import SIX_ARMS, YARD, Color, FormatError, Ruleset, State
from ludo_rules._internal import check_ruleset, check_state, did_you_mean, quote
from ludo_rules._json.fields import Reader, within
from ludo_rules._json.text import decode, parsed

from ._reading import build, position

MAX_LENGTH: Final = 4096

# The notes are JSON, which runs from its first brace to the line's last.
_NOTES: Final = re.compile(r"\bnotes\s*[:=]\s*(\{.*\})", re.IGNORECASE | re.DOTALL)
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
    check_state(state)
    words = {YARD: "yard", state.rules.board.home: "home"}
    fields: dict[str, object] = {
        color: ",".join(words.get(at, str(at)) for at in row) for color, row in state.tokens.items()
    }
    fields |= {
        "turn": state.turn,
        "sixes": state.sixes,
        "tries": state.tries,
        "finished": ",".join(state.finished),
        "resigned": ",".join(state.resigned),
        "has_captured": ",".join(state.has_captured),
        "final_ranking": ",".join(state.final_ranking),
        "notes": state.notes and json.dumps(dict(state.notes), separators=(",", ":")),
    }
    return " ".join(f"{name}:{value}" for name, value in fields.items() if value)


def parse_position(text: str | bytes, rules: Ruleset) -> State:
    """Read a line such as `format_position` gives, as a state under *rules*.

    Letter case, spacing and the order of the fields do not matter. ``y`` and ``h`` are short for
    ``yard`` and ``home``.

    >>> from ludo_rules.formats import parse_position
    >>> parse_position("Turn: Red  Red: 54 10 Y H  Blue: 3 3 3 3", ONLINE).tokens
    {'red': (54, 10, -1, 56), 'blue': (3, 3, 3, 3)}
    """
    build(check_ruleset, {"rules": rules})
    line = decode(text, MAX_LENGTH)
    fields: dict[str, Any] = {}
    if notes := _NOTES.search(line):
        fields["notes"] = within("notes", parsed, notes[1])
        line = line[: notes.start()].ljust(notes.end()) + line[notes.end() :]  # Columns stay.
    for name, words in _split(line):
        if name.text in fields:
            raise FormatError(f"{name.place}: {name.text} is given twice")
        fields[name.text] = _value(name, words, rules)
    if "turn" not in fields:
        raise FormatError(
            "'turn' is missing: a position looks like 'red:0,14,yard,home blue:y,y,y,y turn:red'"
        )
    tokens = {color: fields.pop(color) for color in SIX_ARMS.colors if color in fields}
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


def _value(name: _Word, words: list[_Word], rules: Ruleset) -> object:
    lists: dict[str, Reader[object]] = {
        **dict.fromkeys((color.value for color in SIX_ARMS.colors), partial(_position, rules)),
        **dict.fromkeys(["finished", "resigned", "has_captured", "final_ranking"], Color),
    }
    read = lists.get(name.text) or _SINGLES.get(name.text)
    if name.text == "notes":
        raise FormatError(f'{name.place}: notes are one JSON object, as in notes:{{"turns":3}}')
    if name.text == "rules":
        raise FormatError(f"{name.place}: a position holds no rules: give them separately")
    if read is None:
        hint = did_you_mean(name.text, [*lists, *_SINGLES])
        raise FormatError(f"{name.place}: unknown field {quote(name.text)}{hint}")
    values = [within(word.place, read, word.text) for word in words]
    if name.text in lists:
        return values
    if len(values) != 1:
        raise FormatError(f"{name.place}: {name.text} takes one value, not {len(values)}")
    return values[0]


def _number(word: str) -> int | str:
    """Return a word as a number, or leave it for the check that follows to refuse."""
    return int(word) if _NUMBER.fullmatch(word) else word


def _position(rules: Ruleset, word: str) -> object:
    home = rules.board.home
    places = {"yard": YARD, "y": YARD, "home": home, "h": home}
    return position(rules, places.get(word, _number(word)))


_SINGLES: Final[Mapping[str, Reader[object]]] = {"turn": Color, "sixes": _number, "tries": _number}
