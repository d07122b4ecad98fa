"""The core's values as documents, and back. Keys are named like the fields of the classes."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import cache, partial, singledispatch
from typing import Any, Final, Literal, TypeVar, cast, get_args, get_origin

import attrs

import ludo_rules as ludo
from ludo_rules import OFF_BOARD, ONLINE, FormatError, MoveFilter, Rule, Ruleset, State, TokenMove
from ludo_rules._internal import (
    OPTIONS,
    as_pair,
    checked_color,
    did_you_mean,
    items_of,
    position_fault,
    quote,
    whole,
)

from .fields import (
    Reader,
    Readers,
    by_color,
    document,
    expected,
    integers,
    list_of,
    number,
    one_of,
    read_document,
    read_fields,
    read_kind,
    switch,
    within,
)

T = TypeVar("T")

LAST_POSITION: Final = ludo.Board(arms=6, arm_length=20, column_length=8).positions[-1]
MAX_STEPS: Final = 12  # Each nests one level deeper. No legal play has more than seven.
LONGEST_STEP: Final = max(OPTIONS[name].choices[-1] for name in ("capture_steps", "home_steps"))
EXTRA_ROLL_REASONS: Final = get_args(get_args(attrs.fields(ludo.ExtraRoll).reasons.type)[0])


@singledispatch
def write(value: object) -> dict[str, Any]:
    """Return *value* as a document. Each type that has one registers its writer here."""
    raise FormatError(
        f"{quote(value)} has no JSON form: "
        "give a ruleset, state, action, event, refusal, log entry or match"
    )


def plain(value: object) -> Any:
    """Return the value of a field in JSON's own types."""
    if type(value) in (int, bool, str):
        return value
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, (tuple, list)):
        return list(map(plain, value))
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, ludo.Board):
        return attrs.asdict(value)
    if isinstance(value, TokenMove):
        value = _said(TokenMove, value)
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    return value


def build(constructor: Callable[..., T], fields: Mapping[str, object]) -> T:
    """Call *constructor*, and turn a refusal into a `FormatError`."""
    try:
        return constructor(**fields)
    except ludo.LudoError as error:
        raise FormatError(str(error)) from None


# Actions and events are flat records, whose fields mean the same in each.


def flat_records(classes: Mapping[str, type]) -> Mapping[str, type]:
    """Register *classes*, by kind, with `write`, and return them for `read_record`."""
    for kind, record in classes.items():
        write.register(record, partial(_write_record, kind, record))
    return classes


def read_record(classes: Mapping[str, type], data: object) -> Any:
    """Read a record of one of *classes*."""
    record = classes[read_kind(data, classes)]
    return record(**read_fields(data, *_layout(record)))


def _write_record(kind: str, record: type, value: object) -> dict[str, Any]:
    # Anyone can put anything in a record, so each field is read: what is written can be read back.
    readers, said = _layout(record)[0], _said(record, value)
    return document(kind, {key: plain(within(key, readers[key], said[key])) for key in said})


def _said(record: type, value: object) -> dict[str, Any]:
    """Return the fields of a record, without those that go without saying."""
    fields = {
        field.name: given
        for field in attrs.fields(record)
        if (given := getattr(value, field.name)) is not field.default
    }
    if record is TokenMove and fields["color"] is fields["player"]:
        del fields["color"]
    return fields


@cache
def _layout(record: type) -> tuple[Readers, list[str]]:
    """Return the reader of each field of a record, and the fields that may be left out."""
    fields = attrs.fields(record)
    readers = {
        f.name: one_of(get_args(f.type)) if get_origin(f.type) is Literal else _READERS[f.name]
        for f in fields
    }
    if record is TokenMove:
        readers["roll"] = _READERS["steps"]  # One die, or a bonus.
    return readers, [f.name for f in fields if f.default is not attrs.NOTHING]


def _position(value: object) -> int:
    if (checked := whole(integers(value), ludo.YARD, LAST_POSITION)) is None:
        raise FormatError(
            f"{quote(value)} is not a position: "
            f"they run from -1 (yard) to {LAST_POSITION} on the largest board"
        )
    return checked


def _roll(value: object) -> ludo.Roll:
    if isinstance(value, list | tuple):
        return _dice(value)
    if value is OFF_BOARD or (isinstance(value, str) and value == OFF_BOARD.value):
        return OFF_BOARD
    return whole(integers(value), 1, 6) or expected("1 to 6 or 'off_board'", value)


def _dice(value: object) -> ludo.Roll:
    return as_pair(integers(value)) or expected("two dice, such as [6, 3]", value)


def _name(value: object) -> str:
    return str(value) if isinstance(value, str) and value else expected("the name of a rule", value)


def _later_step(place: int, data: object) -> TokenMove:
    """Read the step at this *place* in a play, with those that follow it."""
    if place > MAX_STEPS:
        raise FormatError(f"a play has at most {MAX_STEPS} steps")
    readers, optional = _layout(TokenMove)
    readers = {**readers, "then": partial(_later_step, place + 1)}
    del readers["dice"], readers["thrown"]  # The first step holds what was thrown.
    members = _said(TokenMove, data) if isinstance(data, TokenMove) else data
    return TokenMove(**read_document("move", members, readers, optional))


_READERS: Final[Readers] = {
    **dict.fromkeys(["player", "color", "by"], checked_color),
    **dict.fromkeys(["winners", "ranking"], list_of(checked_color)),
    **dict.fromkeys(["source", "target"], _position),
    **dict.fromkeys(["rule", "reason"], _name),
    **dict.fromkeys(["token", "score"], number(0)),
    **dict.fromkeys(["given", "tied"], switch),
    "path": list_of(_position),
    "roll": _roll,
    "thrown": number(1, 6),
    "steps": number(1, LONGEST_STEP),
    "dice": _dice,
    "then": partial(_later_step, 2),
    "reasons": list_of(one_of(EXTRA_ROLL_REASONS)),
}

MOVES: Final = flat_records({"move": TokenMove, "pass": ludo.Pass})
ACTIONS: Final = flat_records({**MOVES, "resign": ludo.Resign, "skip": ludo.Skip})
EVENTS: Final = flat_records({event.kind: event for event in get_args(ludo.Event)})


@write.register
def _write_refusal(error: ludo.IllegalMoveError) -> dict[str, Any]:
    fields = {"reason": error.reason, "message": str(error), "details": error.details}
    return document("refusal", plain(fields))


# States and rulesets leave most checks to their constructors.

_PLUGINS: Final[Mapping[str, tuple[type, str]]] = {
    "filters": (MoveFilter, "filter"),
    "extra_rules": (Rule, "rule"),
}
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


def read_state(filters: Iterable[MoveFilter], extra_rules: Iterable[Rule], data: object) -> State:
    """Read a state, whose ruleset may name these *filters* and *extra_rules*."""
    readers: Readers = {**_STATE, "rules": partial(read_ruleset, filters, extra_rules)}
    fields = read_document("state", data, readers, _STATE.keys() - {"tokens", "turn"})
    within("tokens", by_color(list_of(partial(position, fields["rules"]))), fields["tokens"])
    return build(State, fields)


def position(rules: Ruleset, value: object) -> object:
    """Read a token's position."""
    if fault := position_fault(value, rules):
        raise FormatError(fault)
    return value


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


def read_ruleset(
    filters: Iterable[MoveFilter], extra_rules: Iterable[Rule], data: object
) -> Ruleset:
    """Read a ruleset, which may name these *filters* and *extra_rules*."""
    readers: dict[str, Reader[Any]] = {
        **dict.fromkeys(OPTIONS, integers),
        "filters": _names_of("filters", filters, ludo.MUST_CAPTURE, ludo.MUST_ENTER),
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
