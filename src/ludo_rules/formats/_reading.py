"""Values from JSON."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Final, TypeVar, cast

import attrs

from ludo_rules import (
    MUST_CAPTURE,
    MUST_ENTER,
    Event,
    FormatError,
    LudoError,
    Move,
    MoveFilter,
    Rule,
    Ruleset,
    State,
)
from ludo_rules._internal import did_you_mean, items_of, position_fault, quote
from ludo_rules._json.fields import (
    by_color,
    color,
    list_of,
    read_fields,
    read_kind,
    unchecked,
    within,
)
from ludo_rules._json.records import EVENTS, MOVES, read_record
from ludo_rules._json.text import parsed

T = TypeVar("T")

_PLUGINS: Final[Mapping[str, tuple[type, str]]] = {
    "filters": (MoveFilter, "filter"),
    "extra_rules": (Rule, "rule"),
}


def ruleset_from_json(
    data: str | bytes | Mapping[str, Any],
    *,
    filters: Iterable[MoveFilter] = (),
    extra_rules: Iterable[Rule] = (),
) -> Ruleset:
    """Read a ruleset. An option that is left out takes its default.

    Filters and extra rules are stored by name, so hand in your own as *filters* and *extra_rules*.

    >>> from ludo_rules.formats import ruleset_from_json
    >>> ruleset_from_json('{"blocks": true, "filters": ["must_capture"]}')
    Ruleset(blocks=True, filters=(MUST_CAPTURE,))
    """
    return _read_ruleset(filters, extra_rules, parsed(data))


def state_from_json(
    data: str | bytes | Mapping[str, Any],
    *,
    filters: Iterable[MoveFilter] = (),
    extra_rules: Iterable[Rule] = (),
) -> State:
    """Read a state with its ruleset. The keywords are as for `ruleset_from_json`."""
    members = parsed(data)
    read_kind(members, ["state"])
    required: dict[str, Any] = {
        "tokens": by_color(list_of(unchecked)),
        "turn": color,
        "rules": partial(_read_ruleset, filters, extra_rules),
    }
    optional: dict[str, Any] = {
        **dict.fromkeys(["sixes", "tries", "notes"], unchecked),
        **dict.fromkeys(["finished", "resigned", "has_captured", "final_ranking"], list_of(color)),
    }
    fields = read_fields(members, required | optional, optional)
    within("tokens", by_color(list_of(partial(position, fields["rules"]))), fields["tokens"])
    return build(State, fields)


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


def position(rules: Ruleset, value: object) -> object:
    """Read a token's position."""
    if fault := position_fault(value, rules):
        raise FormatError(fault)
    return value


def build(constructor: Callable[..., T], fields: Mapping[str, object]) -> T:
    """Call *constructor*, and turn a refusal into a `FormatError`."""
    try:
        return constructor(**fields)
    except LudoError as error:
        raise FormatError(str(error)) from None


def _read_ruleset(
    filters: Iterable[MoveFilter], extra_rules: Iterable[Rule], data: object
) -> Ruleset:
    read_kind(data, ["ruleset"])
    readers: dict[str, Any] = dict.fromkeys(attrs.fields_dict(Ruleset), unchecked)
    readers["filters"] = _names_of("filters", filters, MUST_CAPTURE, MUST_ENTER)
    readers["extra_rules"] = _names_of("extra_rules", extra_rules)
    return build(Ruleset, read_fields(data, readers, optional=readers))


def _names_of(option: str, given: Iterable[Any], *built_in: MoveFilter) -> Callable[[Any], Any]:
    """Return a reader of a list of names, which are those of the filters or rules *given*."""
    kind, noun = _PLUGINS[option]
    if (rules := items_of(given)) is None:
        raise FormatError(f"{option}= takes a list of {kind.__name__}s, not {quote(given)}")
    known: dict[str, Any] = {rule.name: rule for rule in built_in}
    for rule in rules:
        if not isinstance(rule, kind):
            raise FormatError(f"{option}= holds {quote(rule)}, which is not a {kind.__name__}")
        if known.setdefault(name := cast("Rule", rule).name, rule) != rule:
            raise FormatError(f"{option}= holds two {noun}s named {quote(name)}")

    def named(name: object) -> Any:
        if not isinstance(name, str):
            raise FormatError(f"expected the name of a {noun}, not {quote(name)}")
        if name not in known:
            raise FormatError(
                f"no {noun} is named {quote(name)}{did_you_mean(name, known)}: "
                f"a program hands in its own with {option}="
            )
        return known[name]

    return list_of(named)
