"""Values from JSON."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar, cast

import attrs

from ludo_rules import (
    MUST_CAPTURE,
    MUST_ENTER,
    Event,
    FormatError,
    LudoError,
    Move,
    MoveFilter,
    Ruleset,
    State,
)
from ludo_rules._core.board import checked_color
from ludo_rules._core.inputs import did_you_mean, quote

from ._fields import by_color, list_of, position, read_fields, read_kind, unchecked
from ._records import EVENTS, MOVES, read_record
from ._text import parsed

T = TypeVar("T")


def ruleset_from_json(
    data: str | bytes | Mapping[str, Any], *, filters: Iterable[MoveFilter] = ()
) -> Ruleset:
    """Read a ruleset. An option that is left out takes its default.

    Filters are stored by name, so hand in any of your own as *filters*.

    >>> from ludo_rules.formats import ruleset_from_json
    >>> ruleset_from_json('{"blocks": true, "filters": ["must_capture"]}')
    Ruleset(blocks=True, filters=(MUST_CAPTURE,))
    """
    return read_ruleset(filters, parsed(data))


def state_from_json(
    data: str | bytes | Mapping[str, Any], *, filters: Iterable[MoveFilter] = ()
) -> State:
    """Read a state with its ruleset. *filters* is as for `ruleset_from_json`."""
    return read_state(filters, parsed(data))


def move_from_json(data: str | bytes | Mapping[str, Any]) -> Move:
    """Read a token move or a pass. Whether it is legal is for `~ludo_rules.apply` to say.

    >>> from ludo_rules.formats import move_from_json
    >>> move_from_json({"kind": "pass", "player": "red", "roll": 3})
    Pass(player='red', roll=3)
    """
    return cast("Move", read_record(MOVES, parsed(data)))


def event_from_json(data: str | bytes | Mapping[str, Any]) -> Event:
    """Read an event."""
    return cast("Event", read_record(EVENTS, parsed(data)))


def read_ruleset(filters: Iterable[MoveFilter], data: object) -> Ruleset:
    """Read a ruleset from parsed JSON."""
    read_kind(data, ["ruleset"])
    readers: dict[str, Any] = dict.fromkeys(attrs.fields_dict(Ruleset), unchecked)
    readers["filters"] = list_of(partial(_filter_named, _by_name(filters)))
    return build(Ruleset, read_fields(data, readers, optional=readers))


def read_state(filters: Iterable[MoveFilter], data: object) -> State:
    """Read a state from parsed JSON."""
    read_kind(data, ["state"])
    required: dict[str, Any] = {
        "tokens": by_color(list_of(position)),
        "turn": checked_color,
        "rules": partial(read_ruleset, filters),
    }
    optional: dict[str, Any] = {
        "sixes": unchecked,
        "tries": unchecked,
        "finished": list_of(checked_color),
        "resigned": list_of(checked_color),
    }
    return build(State, read_fields(data, required | optional, optional))


def build(constructor: Callable[..., T], fields: Mapping[str, object]) -> T:
    """Call *constructor*, and turn a refusal into a `FormatError`."""
    try:
        return constructor(**fields)
    except LudoError as error:
        raise FormatError(str(error)) from None


def _by_name(filters: Iterable[MoveFilter]) -> dict[str, MoveFilter]:
    if isinstance(filters, str) or not isinstance(filters, Iterable):
        raise FormatError(f"filters= takes a list of MoveFilters, not {quote(filters)}")
    known = {rule.name: rule for rule in (MUST_CAPTURE, MUST_ENTER)}
    for rule in filters:
        if not isinstance(rule, MoveFilter):
            raise FormatError(f"filters= holds {quote(rule)}, which is not a MoveFilter")
        if known.setdefault(rule.name, rule) != rule:
            raise FormatError(f"filters= holds two filters named {quote(rule.name)}")
    return known


def _filter_named(known: Mapping[str, MoveFilter], name: object) -> MoveFilter:
    if not isinstance(name, str):
        raise FormatError(f"expected the name of a filter, not {quote(name)}")
    if name not in known:
        raise FormatError(
            f"no filter is named {quote(name)}{did_you_mean(name, known)}: "
            "a program hands in its own with filters="
        )
    return known[name]
