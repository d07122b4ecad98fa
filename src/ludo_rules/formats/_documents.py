"""Values as JSON, and back."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Final, TypeVar, cast

from ludo_rules import (
    MUST_CAPTURE,
    MUST_ENTER,
    ONLINE,
    Event,
    FormatError,
    IllegalMoveError,
    LudoError,
    Move,
    MoveFilter,
    Rule,
    Ruleset,
    State,
)
from ludo_rules._internal import (
    OPTIONS,
    checked_color,
    did_you_mean,
    items_of,
    position_fault,
    quote,
    whole,
)
from ludo_rules._json import LARGEST_RECORD, MAX_SIZE, parsed
from ludo_rules._json.fields import (
    Json,
    Reader,
    Readers,
    by_color,
    document,
    expected,
    integers,
    list_of,
    read_document,
    read_fields,
    switch,
    within,
)
from ludo_rules._json.records import EVENTS, MOVES, plain, read_record, write

T = TypeVar("T")

_PLUGINS: Final[Mapping[str, tuple[type, str]]] = {
    "filters": (MoveFilter, "filter"),
    "extra_rules": (Rule, "rule"),
}
_WIDEST_INDENT: Final = 1000
_TOKEN: Final[Readers] = {"color": checked_color, "token": integers}
# Every state has these keys. It has the others only if they hold something.
_USUAL_KEYS: Final = ("tokens", "turn", "sixes", "tries", "finished", "resigned")
_STATE: Final[Readers] = {
    "tokens": by_color(list_of(integers)),
    "turn": checked_color,
    **dict.fromkeys(["sixes", "tries"], integers),
    **dict.fromkeys(["finished", "resigned", "has_captured"], list_of(checked_color)),
    "notes": integers,
    "final_ranking": list_of(checked_color),
    "tied": switch,
    "turns": by_color(integers),
    "last_moved": lambda data: tuple(read_fields(data, _TOKEN).values()),
    "later_arrivals": by_color(checked_color),
}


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
    written = write(value)
    text = json.dumps(written, indent=_checked_indent(indent))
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
    return _read_ruleset(filters, extra_rules, parsed(data))


def state_from_json(
    data: Json, *, filters: Iterable[MoveFilter] = (), extra_rules: Iterable[Rule] = ()
) -> State:
    """Read a state with its ruleset. The keywords are as for `ruleset_from_json`."""
    readers: Readers = {**_STATE, "rules": partial(_read_ruleset, filters, extra_rules)}
    fields = read_document("state", parsed(data), readers, _STATE.keys() - {"tokens", "turn"})
    within("tokens", by_color(list_of(partial(position, fields["rules"]))), fields["tokens"])
    return build(State, fields)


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


def _checked_indent(indent: object) -> int | str | None:
    if indent is None or (isinstance(indent, str) and not indent.strip(" \t\r\n")):
        return indent  # As in the json module, white space itself will do.
    if isinstance(indent, bool):
        return int(indent)
    if (spaces := whole(indent, high=_WIDEST_INDENT)) is None:
        raise FormatError(f"indent is a number of spaces or None, not {quote(indent)}")
    return spaces


@write.register
def _write_refusal(error: IllegalMoveError) -> dict[str, Any]:
    fields = {"reason": error.reason, "message": str(error), "details": error.details}
    return document("refusal", plain(fields))


@write.register
def _write_state(state: State) -> dict[str, Any]:
    fields = {name: plain(getattr(state, name)) for name in _STATE}
    if state.last_moved:
        fields["last_moved"] = dict(zip(_TOKEN, fields["last_moved"], strict=True))
    said = {name: field for name, field in fields.items() if field or name in _USUAL_KEYS}
    return document("state", {**said, "rules": _write_ruleset(state.rules)})


# In stored documents the standard eight safe squares stand for any board's own. So a ruleset that
# has just those eight on another board says so, with "exact_squares".
@write.register
def _write_ruleset(rules: Ruleset) -> dict[str, Any]:
    options = {name: plain(getattr(rules, name)) for name in OPTIONS}
    for name in _PLUGINS:
        options[name] = [str(rule.name) for rule in options[name]]
    boards_own = rules.board.start_squares | rules.board.star_squares
    if rules.safe_squares == ONLINE.safe_squares != boards_own:
        options["exact_squares"] = True
    return document("ruleset", options)


def _read_ruleset(
    filters: Iterable[MoveFilter], extra_rules: Iterable[Rule], data: object
) -> Ruleset:
    readers: dict[str, Reader[Any]] = {
        **dict.fromkeys(OPTIONS, integers),
        "filters": _names_of("filters", filters, MUST_CAPTURE, MUST_ENTER),
        "extra_rules": _names_of("extra_rules", extra_rules),
        "exact_squares": switch,
    }
    options = read_document("ruleset", data, readers, optional=readers)
    squares = options.get("safe_squares")
    is_standard = isinstance(squares, list) and set(map(whole, squares)) == ONLINE.safe_squares
    if not options.pop("exact_squares", False) and is_standard:
        del options["safe_squares"]
    return build(Ruleset, options)


def _names_of(option: str, given: Iterable[Any], *built_in: MoveFilter) -> Reader[Any]:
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
            expected(f"the name of a {noun}", name)
        if name not in known:
            raise FormatError(
                f"no {noun} is named {quote(name)}{did_you_mean(name, known)}: "
                f"a program hands in its own with {option}="
            )
        return known[name]

    return list_of(named)
