"""Values as JSON."""

import json
from enum import Enum
from functools import partial, singledispatch
from typing import Any

import attrs

from ludo_rules import FormatError, Ruleset, State
from ludo_rules._core.inputs import quote

from ._fields import FORMAT, within
from ._records import ACTIONS, EVENTS, readers_of


def to_dict(value: object) -> dict[str, Any]:
    """Return a ruleset, state, action, event, log entry or match as a dict of plain JSON types.

    >>> from ludo_rules.formats import to_dict
    >>> to_dict(Pass(player="red", roll=OFF_BOARD))
    {'format': 1, 'kind': 'pass', 'player': 'red', 'roll': 'off_board'}
    """
    return {"format": FORMAT, **body(value)}


def to_json(value: object, *, indent: int | None = None) -> str:
    """Return `to_dict` of *value* as ASCII text: one line, unless there is an *indent*.

    >>> from ludo_rules.formats import to_json
    >>> to_json(TurnChanged("green"))
    '{"format": 1, "kind": "turn_changed", "player": "green"}'
    """
    return json.dumps(to_dict(value), indent=indent)


@singledispatch
def body(value: object) -> dict[str, Any]:
    """Return a document without its format version, as it stands inside another.

    The referee registers its own types here.
    """
    raise FormatError(
        f"{quote(value)} has no JSON form: give a ruleset, state, action, event, log entry or match"
    )


def plain(value: object) -> Any:
    """Return the value of a field in JSON's own types."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, frozenset):
        return sorted(value)
    return list(map(plain, value)) if isinstance(value, tuple) else value


@body.register
def _ruleset(rules: Ruleset) -> dict[str, Any]:
    options = {name: plain(getattr(rules, name)) for name in attrs.fields_dict(Ruleset)}
    return {"kind": "ruleset", **options, "filters": [rule.name for rule in rules.filters]}


@body.register
def _state(state: State) -> dict[str, Any]:
    return {
        "kind": "state",
        "tokens": {color.value: list(row) for color, row in state.tokens.items()},
        "turn": state.turn.value,
        "sixes": state.sixes,
        "tries": state.tries,
        "finished": plain(state.finished),
        "resigned": plain(state.resigned),
        "rules": body(state.rules),
    }


def _record(kind: str, record: type, value: object) -> dict[str, Any]:
    # Anyone can put anything in a record, so read each field: what is written can be read back.
    fields = {
        name: plain(within(name, read, getattr(value, name)))
        for name, read in readers_of(record).items()
    }
    return {"kind": kind, **fields}


def register_record(kind: str, record: type) -> None:
    """Give a class of flat records its JSON form."""
    body.register(record, partial(_record, kind, record))


for _kind, _class in {**ACTIONS, **EVENTS}.items():
    register_record(_kind, _class)
