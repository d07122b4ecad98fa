"""How `Board` and `Ruleset` declare an option: once, with its kind, default and range.

Their checks, JSON, rules files, the schema and the Hypothesis strategies all read that.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial, wraps
from typing import Any, Final, Literal, NamedTuple, TypeVar

import attrs

from ..errors import InvalidRulesetError, refuse
from ..inputs import did_you_mean, listed, quote, whole

T = TypeVar("T")


# What an option may affect. Whoever keeps answers, or takes a short cut, goes by these.
REACH: Final = "reach"  # Where a roll can take a token, on a board that is otherwise empty.
STEPS: Final = "steps"  # Which steps a die gives, where it is not each token's usual forward step.


class Option(NamedTuple):
    """What is declared of an option. A number whose default is None may be None."""

    name: str
    default: Any
    kind: Literal["switch", "number", "choice", "squares", "board", "filters", "rules"] = "switch"
    choices: Sequence[Any] = ()
    affects: Sequence[str] = ()


def declare(kind: str, *affects: str, choices: Sequence[Any] = ()) -> dict[str, Any]:
    """Return the metadata of an option's field."""
    return {"kind": kind, "choices": choices, "affects": affects}


def switch(default: bool, *affects: str) -> bool:
    """Declare an option that is on or off. If it affects nothing, its default is enough."""
    return attrs.field(default=default, metadata=declare("switch", *affects))


def number(default: T, low: int, high: int, *affects: str) -> T:
    """Declare an option that is a whole number from *low* to *high*."""
    metadata = declare("number", *affects, choices=range(low, high + 1))
    return attrs.field(default=default, metadata=metadata)


def choice(*words: str) -> Any:
    """Declare an option that is one of some words. The first is the default."""
    return attrs.field(default=words[0], metadata=declare("choice", choices=words))


@cache
def declared(cls: Any) -> Mapping[str, Option]:
    """Return the options of a class by name, in order."""
    return {a.name: Option(a.name, a.default, **a.metadata) for a in attrs.fields(cls) if a.init}


def of_options(cls: type[T]) -> type[T]:
    """Make a misspelt option an `InvalidRulesetError`, and keep the signature that attrs wrote."""
    init, known = cls.__init__, attrs.fields_dict(cls)  # type: ignore[arg-type]

    @wraps(init)
    def checked_init(self: T, /, **options: Any) -> None:
        unknown = [name for name in options if name not in known]
        faults = (f"{quote(name)} is not an option{did_you_mean(name, known)}" for name in unknown)
        refuse(InvalidRulesetError, faults)
        init(self, **options)

    cls.__init__ = checked_init  # type: ignore[method-assign, assignment]
    # Pickle calls the constructor again, which works out all the rest.
    cls.__reduce__ = lambda self: (partial(type(self), **changes(self)), ())  # type: ignore[method-assign]
    return cls


def settle(options: Any) -> Iterator[str]:
    """Yield a fault for each switch, number or choice that is not as declared.

    The others are stored as plain values, so that equal rules are equal however they were spelt.
    """
    for name, default, kind, choices, _ in declared(options.__class__).values():
        if (value := getattr(options, name)) is default:
            continue
        if kind == "switch" and not isinstance(value, bool):
            yield f"{name} must be True or False, not {quote(value)}"
        elif kind in ("number", "choice"):
            plain = value if isinstance(value, str) else whole(value)
            if plain in choices:
                object.__setattr__(options, name, choices[choices.index(plain)])
            elif kind == "number" and len(choices) > 2:
                limits = f"from {choices[0]} to {choices[-1]:,}"
                yield f"{name} must be a whole number {limits}, not {quote(value)}"
            else:
                yield f"{name} must be {listed(map(repr, choices), 'or')}, not {quote(value)}"


def changes(options: Any, affecting: str | None = None) -> dict[str, Any]:
    """Return the options that differ from their defaults, which for squares follow the board."""
    return {
        name: value
        for name, default, kind, _, affects in declared(options.__class__).values()
        if affecting is None or affecting in affects
        if (value := getattr(options, name))
        != (default.on(options.board) if kind == "squares" else default)
    }


def as_call(options: Any) -> str:
    """Return the call that makes a value, without the arguments that have their defaults."""
    shown = {k: sorted(v) if isinstance(v, frozenset) else v for k, v in changes(options).items()}
    return f"{type(options).__name__}({', '.join(f'{k}={v!r}' for k, v in shown.items())})"


def draft_of(cls: type) -> Callable[[], Any]:
    """Return a class with the slots of a frozen one, which is empty at first and can be filled.

    Filling a frozen object costs a call for each field, which would be most of the time that
    a move takes. So the engine fills a draft, and then changes its class.
    """
    plain = {name: getattr(object, name) for name in ("__init__", "__setattr__", "__delattr__")}
    return type("Draft", (cls,), {"__slots__": (), **plain})
