"""Every public name is a promise: none is removed, and no call that worked stops working.

``data/public_api.txt`` has a line for each. After adding a name or an optional argument, run
``python -m tests.test_public_api`` to record it.
"""

import enum
import importlib
import inspect
import pkgutil
from collections.abc import Mapping
from pathlib import Path

import attrs
import pytest

import ludo_rules

SNAPSHOT = Path(__file__).parent / "data" / "public_api.txt"
MODULES = ["ludo_rules"] + [
    f"ludo_rules.{module.name}"
    for module in pkgutil.iter_modules(ludo_rules.__path__)
    if not module.name.startswith("_")
]


def parameters(name, function):
    """A line for each parameter, so that an optional one can be added and no other change made."""
    signature = inspect.signature(function).parameters.values()
    for index, parameter in enumerate(p for p in signature if p.name != "self"):
        default = parameter.default
        if inspect.isfunction(default):
            default = default.__name__
        elif isinstance(default, frozenset):
            default = sorted(default)
        place = index if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else parameter.kind.name
        need = "" if default is parameter.empty else f" = {default!r}"
        yield f"{name}({str(place).lower()}: {parameter.name}{need})"
    required = [p.name for p in signature if p.default is p.empty and p.name != "self"]
    yield f"{name} requires ({', '.join(required)})"


def members(name, cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("ludo_rules")]
    yield from (
        f"{name} extends {base.__name__}" for base in cls.__bases__ if base.__name__[0] != "_"
    )
    if issubclass(cls, enum.Enum):
        yield from (
            f"{name}.{member.name} = {member.value!r}" for member in cls.__members__.values()
        )
        yield from (
            f"{name}.{m.name}.seat = {m.seat}"
            for m in cls.__members__.values()
            if hasattr(m, "seat")
        )
        return
    if any("__init__" in vars(base) for base in ours):
        yield from parameters(name, cls.__init__)
    fields = attrs.fields_dict(cls) if attrs.has(cls) else {}
    for member in {*fields, *(key for base in ours for key in vars(base))}:
        if not member.startswith("_"):
            yield from promises(f"{name}.{member}", getattr(cls, member))


def promises(name, value):
    yield f"{name} = {value!r}" if isinstance(value, int | str) else name
    if isinstance(value, frozenset):
        yield f"{name} = {sorted(value)}"
    elif isinstance(value, ludo_rules.Ruleset | ludo_rules.Board):
        yield f"{name} = {value!r}"
    elif isinstance(value, Mapping):
        yield from (f"{name}[{key!r}]" for key in value)
    if inspect.isclass(value):
        yield from members(name, value)
    elif inspect.isfunction(value) or inspect.ismethod(value):
        yield from parameters(name, value)


def public_api():
    return {
        line
        for module in map(importlib.import_module, MODULES)
        for name in module.__all__
        for line in promises(f"{module.__name__}.{name}", getattr(module, name))
    }


def recorded():
    return set(SNAPSHOT.read_text(encoding="utf-8").splitlines())


def broken(before, now):
    """The lines that no longer hold. A parameter that was required may become optional."""
    optional = {line.partition(" = ")[0] + ")" for line in now if " = " in line}
    needs = dict(line[:-1].split(" requires (") for line in now if " requires (" in line)

    def needs_less(line):
        name, is_need, needed = line[:-1].partition(" requires (")
        return is_need and name in needs and {*needs[name].split(", ")} <= {"", *needed.split(", ")}

    return sorted(line for line in before - now - optional if not needs_less(line))


def test_no_promise_is_broken():
    assert broken(recorded(), public_api()) == []


def test_every_promise_is_recorded():
    assert sorted(public_api() - recorded()) == []


@pytest.mark.parametrize(
    ("changed", "keeps_working"),
    [
        (lambda a, b=1, c=2: None, True),
        (lambda a=0, b=1: None, True),
        (lambda a, b: None, False),
        (lambda a, b=1, *, c: None, False),
        (lambda a, c=2, b=1: None, False),
        (lambda a, *, b=1: None, False),
        (lambda a, b=2: None, False),
        (lambda x, b=1: None, False),
    ],
)
def test_the_snapshot_tells_an_addition_from_a_break(changed, keeps_working):
    before = set(promises("f", lambda a, b=1: None))
    assert (broken(before, set(promises("f", changed))) == []) is keeps_working


if __name__ == "__main__":
    # Lines are only ever added, so that recording cannot hide a break.
    lines = sorted(recorded() | public_api())
    SNAPSHOT.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
