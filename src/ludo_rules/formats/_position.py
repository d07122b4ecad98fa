"""A state as one line, for people to read, type and paste."""

import json
import re
from collections.abc import Collection
from functools import partial
from itertools import chain
from typing import Any, Final, NamedTuple

from ludo_rules import ONLINE, YARD, Color, FormatError, Ruleset, State, variants
from ludo_rules._internal import (
    OPTIONS,
    changes,
    check_ruleset,
    check_state,
    checked_color,
    did_you_mean,
    listed,
    quote,
)
from ludo_rules._json import decode, parsed
from ludo_rules._json.fields import Readers, integers, one_of, within
from ludo_rules._json.records import build, position, read_ruleset, write

MAX_LENGTH: Final = 4096

_IN_BRACES: Final = r'(?:[^{}"]|"(?:[^"\\]|\\.)*+")'
# A JSON object, which may hold others; a word, with the colon that makes it a field's name; or a
# colon astray. Commas and spaces part words alike, and the quotes of a pasted line fall away.
_WORD: Final = re.compile(
    rf"(?P<json>\{{(?:{_IN_BRACES}|\{{{_IN_BRACES}*+\}})*+\}})"
    r"""|(?P<word>[^\s,;:='"`]+)(?P<colon>\s*[:=])?|[:=]"""
)
_NUMBER: Final = re.compile(r"-?[0-9]{1,9}")
_COLORS: Final = [color.value for color in Color]
_ONE_WORD: Final = ("turn", "sixes", "tries", "tied", "notes", "rules")


class _Field(NamedTuple):
    """A name and the words after it, with the place of each for a complaint."""

    name: str
    place: str
    words: dict[str, str]

    def read(self, readers: Readers) -> Any:
        if self.name not in readers:
            hint = did_you_mean(self.name, [*readers, "rules"])
            raise FormatError(f"{self.place}: unknown field {quote(self.name)}{hint}")
        values = [within(place, readers[self.name], word) for place, word in self.words.items()]
        if self.name in _ONE_WORD and len(values) != 1:
            raise FormatError(f"{self.place}: {self.name} takes one value, not {len(values)}")
        return values[0] if self.name in _ONE_WORD else values


def format_position(state: State, *, with_rules: bool = False) -> str:
    """Return *state* as one line. It holds everything but the ruleset, unless *with_rules*.

    >>> from ludo_rules.formats import format_position
    >>> format_position(State(tokens={"red": [54, 10, -1, 56], "blue": [3] * 4}, turn="blue"))
    'red:54,10,yard,home blue:3,3,3,3 turn:blue'
    >>> format_position(new_game(2, Ruleset(tokens_per_player=1)), with_rules=True)
    'red:yard yellow:yard turn:red rules:{"tokens_per_player":1}'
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
        "tied": state.tied and "yes",
        "turns": any(state.turns.values()) and ",".join(map(str, state.turns.values())),
        "last_moved": ",".join(map(str, state.last_moved or ())),
        "later_arrivals": ",".join(chain(*state.later_arrivals.items())),
        "notes": state.notes and _compact(dict(state.notes)),
        "rules": with_rules and _rules_in_short(state.rules),
    }
    line = " ".join(f"{name}:{value}" for name, value in fields.items() if value)
    return decode(line, MAX_LENGTH)  # Long names of rules could make it too long to read.


def parse_position(text: str | bytes, rules: Ruleset | None) -> State:
    """Read a line such as `format_position` gives, as a state under *rules*.

    A line that names other rules is refused. If *rules* is None, the line's own are taken, and
    `~ludo_rules.ONLINE` if it names none.

    Letter case, spacing and the order of the fields do not matter. ``y`` and ``h`` are short for
    ``yard`` and ``home``.

    >>> from ludo_rules.formats import parse_position
    >>> parse_position("Turn: Red  Red: 54 10 Y H  Blue: 3 3 3 3", ONLINE).tokens
    {'red': (54, 10, -1, 56), 'blue': (3, 3, 3, 3)}
    """
    if rules is not None:
        build(check_ruleset, {"rules": rules})
    given = _split(decode(text, MAX_LENGTH))
    if "rules" in given:
        rules = given.pop("rules").read({"rules": partial(_rules, rules)})
    rules = rules or ONLINE
    readers: Readers = {**dict.fromkeys(_COLORS, partial(_position, rules)), **_READERS}
    fields = {name: field.read(readers) for name, field in given.items()}
    if "turn" not in fields:
        raise FormatError(
            "'turn' is missing: a position looks like 'red:0,14,yard,home blue:y,y,y,y turn:red'"
        )
    tokens = {color: fields.pop(color) for color in _COLORS if color in fields}
    if turns := fields.pop("turns", None):
        fields["turns"] = _by_color("turns", "one for each player", tokens, turns)
    if names := fields.pop("later_arrivals", None):
        fields["later_arrivals"] = _by_color("later_arrivals", "pairs", names[::2], names[1::2])
    fields["last_moved"] = tuple(fields.get("last_moved", ())) or None
    return build(State, {"tokens": tokens, "rules": rules, **fields})


def _by_color(field: str, wanted: str, colors: Collection[str], values: list[Any]) -> Any:
    if not len(colors) == len({*colors}) == len(values):
        raise FormatError(f"{field} has the wrong number of values: give {wanted}")
    return dict(zip(colors, values, strict=True))


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _rules_in_short(rules: Ruleset) -> str:
    """Return the name of a game, or else the options that differ from the defaults."""
    for name, game in variants.ALL.items():
        if game == rules:
            return name
    wanted = {*changes(rules), "exact_squares"}
    return _compact({key: value for key, value in write(rules).items() if key in wanted})


def _split(line: str) -> dict[str, _Field]:
    fields: dict[str, _Field] = {}
    field = None
    for found in _WORD.finditer(line):
        word, place = found["json"] or (found["word"] or "").lower(), f"column {found.start() + 1}"
        if found["colon"]:
            if word in fields:
                raise FormatError(f"{place}: {word} is given twice")
            field = fields[word] = _Field(word, place, {})
        elif word and field:
            field.words[place] = word
        else:
            wanted = "a name and a colon, such as 'red:'"
            raise FormatError(f"{place}: expected {wanted}, not {quote(found[0])}")
    return fields


def _number(word: str) -> int | str:
    """Return a word as a number, or leave it for the check that follows to refuse."""
    return int(word) if _NUMBER.fullmatch(word) else word


def _position(rules: Ruleset, word: str) -> object:
    home = rules.board.home
    places = {"yard": YARD, "y": YARD, "home": home, "h": home}
    return position(rules, places.get(word, _number(word)))


def _notes(word: str) -> object:
    if not (word.startswith("{") and word.endswith("}")):
        raise FormatError('notes are one JSON object, as in notes:{"turns":3}')
    return integers(within("notes", parsed, word))


def _rules(asked: Ruleset | None, word: str) -> Ruleset:
    if word.startswith("{"):
        known = asked or ONLINE
        own = read_ruleset(known.filters, known.extra_rules, parsed(word))
    else:
        own = variants.ALL[one_of(variants.ALL)(word)]
    if asked not in (None, own):
        others = [name for name in OPTIONS if getattr(own, name) != getattr(asked, name)]
        raise FormatError(f"this position has its own rules, which differ in {listed(others)}")
    return own


_READERS: Final[Readers] = {
    **dict.fromkeys(["turn", "finished", "resigned", "has_captured"], checked_color),
    **dict.fromkeys(["final_ranking", "later_arrivals"], checked_color),
    **dict.fromkeys(["sixes", "tries", "turns", "last_moved"], _number),
    "tied": lambda word: one_of(["yes", "no"])(word) == "yes",
    "notes": _notes,
}
