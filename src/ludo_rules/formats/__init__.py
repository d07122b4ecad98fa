"""Versioned JSON, and a one-line position for people.

Readers take text, bytes or a parsed dict, and raise `~ludo_rules.FormatError` alone.

>>> from ludo_rules.formats import state_from_json, to_json
>>> state = new_game(2, LUDU)
>>> state_from_json(to_json(state)) == state
True
"""

from ._documents import (
    event_from_json,
    move_from_json,
    ruleset_from_json,
    state_from_json,
    to_dict,
    to_json,
)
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
