"""Values as JSON."""

import json
from typing import Any, Final

import attrs

from ludo_rules import FormatError, Ruleset, State
from ludo_rules._internal import FIRST_OPTIONS, options_beyond, quote, whole
from ludo_rules._json.fields import document, list_of, nested, within
from ludo_rules._json.records import ACTIONS, EVENTS, plain, write_record
from ludo_rules._json.text import LARGEST_RECORD, MAX_SIZE, decode

_KINDS: Final = {record: kind for kind, record in {**ACTIONS, **EVENTS}.items()}
_WIDEST_INDENT: Final = 1000


def to_dict(value: object) -> dict[str, Any]:
    """Return a ruleset, state, action, event, log entry or match as a dict of plain JSON types.

    Its ``format`` is 1 unless it holds something that format 1 cannot.

    >>> from ludo_rules.formats import to_dict
    >>> to_dict(Pass(player="red", roll=OFF_BOARD))
    {'format': 1, 'kind': 'pass', 'player': 'red', 'roll': 'off_board'}
    """
    if isinstance(value, Ruleset):
        return _ruleset(value)
    if isinstance(value, State):
        return _state(value)
    for record in type(value).__mro__:
        if record in _KINDS:
            return write_record(_KINDS[record], record, value)
        if write := vars(record).get("_document"):  # The referee's types write their own.
            return write(value)  # type: ignore[no-any-return]
    raise FormatError(
        f"{quote(value)} has no JSON form: give a ruleset, state, action, event, log entry or match"
    )


def to_json(value: object, *, indent: int | None = None) -> str:
    """Return `to_dict` of *value* as ASCII text: one line, unless there is an *indent*.

    >>> from ludo_rules.formats import to_json
    >>> to_json(TurnChanged("green"))
    '{"format": 1, "kind": "turn_changed", "player": "green"}'
    """
    written = to_dict(value)
    text = json.dumps(written, indent=_checked_indent(indent))
    return decode(text, LARGEST_RECORD if written["kind"] == "match" else MAX_SIZE)  # Or refuse.


def _checked_indent(indent: object) -> int | str | None:
    if indent is None or (isinstance(indent, str) and not indent.strip(" \t\r\n")):
        return indent  # As in the json module, white space itself will do.
    if isinstance(indent, bool):
        return int(indent)
    if (spaces := whole(indent, high=_WIDEST_INDENT)) is None:
        raise FormatError(f"indent is a number of spaces or None, not {quote(indent)}")
    return spaces


def _ruleset(rules: Ruleset) -> dict[str, Any]:
    new = options_beyond(rules, FIRST_OPTIONS)
    options = {name: _option(name, getattr(rules, name)) for name in (*FIRST_OPTIONS, *new)}
    return document("ruleset", options, is_new=bool(new))


def _option(name: str, value: Any) -> object:
    if name in ("filters", "extra_rules"):
        return list(within(name, list_of(lambda rule: str(rule.name)), value))
    return attrs.asdict(value) if name == "board" else plain(value)


def _state(state: State) -> dict[str, Any]:
    new = {
        "has_captured": plain(state.has_captured),
        "notes": {key: plain(value) for key, value in state.notes.items()},
        "final_ranking": plain(state.final_ranking),
    }
    fields = {
        "tokens": {color.value: list(row) for color, row in state.tokens.items()},
        "turn": state.turn.value,
        "sixes": state.sixes,
        "tries": state.tries,
        "finished": plain(state.finished),
        "resigned": plain(state.resigned),
        **{name: value for name, value in new.items() if value},
        "rules": nested(_ruleset(state.rules)),
    }
    return document("state", fields, is_new=any(new.values()))
