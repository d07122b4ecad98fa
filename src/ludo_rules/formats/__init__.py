"""Versioned JSON, and a one-line position for people.

Readers take text, bytes or a parsed dict, and raise `~ludo_rules.FormatError` alone.

>>> from ludo_rules.formats import state_from_json, to_json
>>> state = new_game(2, LUDU)
>>> state_from_json(to_json(state)) == state
True
"""

import json
from collections.abc import Iterable
from typing import Any, Final, cast

from ludo_rules import Event, FormatError, Move, MoveFilter, Rule, Ruleset, State
from ludo_rules._internal import quote, whole
from ludo_rules._json import LARGEST_RECORD, MAX_SIZE, parsed
from ludo_rules._json.fields import Json
from ludo_rules._json.records import EVENTS, MOVES, read_record, read_ruleset, read_state, write

from ._position import format_position, parse_position

__all__ = [
    "event_from_json",
    "format_position",
    "move_from_json",
    "parse_position",
    "ruleset_from_json",
    "state_from_json",
    "to_dict",
    "to_json",
]

_WIDEST_INDENT: Final = 1000


def to_dict(value: object) -> dict[str, Any]:
    """Return a ruleset, state, action, event, refusal, log entry or match in JSON's own types.

    >>> from ludo_rules.formats import to_dict
    >>> to_dict(Pass(player="red", roll=OFF_BOARD))
    {'format': 2, 'kind': 'pass', 'player': 'red', 'roll': 'off_board'}
    """
    return write(value)


def to_json(value: object, *, indent: int | None = None) -> str:
    """Return `to_dict` of *value* as ASCII text: one line, unless there is an *indent*.

    >>> from ludo_rules.formats import to_json
    >>> to_json(TurnChanged("green"))
    '{"format": 2, "kind": "turn_changed", "player": "green"}'
    """
    # As in the json module, white space itself will do.
    is_space = isinstance(indent, str) and not indent.strip(" \t\r\n")
    is_number = isinstance(indent, bool) or whole(indent, high=_WIDEST_INDENT) is not None
    if not (indent is None or is_number or is_space):
        raise FormatError(f"indent is a number of spaces or None, not {quote(indent)}")
    written = write(value)
    text = json.dumps(written, indent=indent)
    if len(text) > MAX_SIZE:  # Only so long a text can be past a limit of the readers.
        parsed(text, LARGEST_RECORD if written["kind"] == "match" else MAX_SIZE)
    return text


def ruleset_from_json(
    data: Json, *, filters: Iterable[MoveFilter] = (), extra_rules: Iterable[Rule] = ()
) -> Ruleset:
    """Read a ruleset. An option that is left out takes its default.

    Filters and extra rules are stored by name, so hand in your own as *filters* and *extra_rules*.

    >>> from ludo_rules.formats import ruleset_from_json
    >>> ruleset_from_json('{"blocks": true, "filters": ["must_capture"]}')
    Ruleset(blocks=True, filters=(MUST_CAPTURE,))
    """
    return read_ruleset(filters, extra_rules, parsed(data))


def state_from_json(
    data: Json, *, filters: Iterable[MoveFilter] = (), extra_rules: Iterable[Rule] = ()
) -> State:
    """Read a state with its ruleset. The keywords are as for `ruleset_from_json`."""
    return read_state(filters, extra_rules, parsed(data))


def move_from_json(data: Json) -> Move:
    """Read a token move or a pass. Whether it is legal is for `~ludo_rules.apply` to say.

    >>> from ludo_rules.formats import move_from_json
    >>> move_from_json({"kind": "pass", "player": "red", "roll": 3})
    Pass(player='red', roll=3)
    """
    return cast("Move", read_record(MOVES, parsed(data)))


def event_from_json(data: Json) -> Event:
    """Read an event."""
    return cast("Event", read_record(EVENTS, parsed(data)))
