import json
from importlib.resources import files
from pathlib import Path

import attrs
import pytest
from jsonschema import Draft202012Validator

import ludo_rules as ludo

FORMAT_1 = Path(__file__).parents[1] / "data" / "format-1"
FORMAT_2 = FORMAT_1.with_name("format-2")
SCHEMA = json.loads((files("ludo_rules.formats") / "schemas" / "format-2.json").read_text())


def validator(kind):
    return Draft202012Validator(SCHEMA | {"$ref": f"#/$defs/{kind}"})


def complaint(function, *args, error=ludo.FormatError, **kwargs):
    """Return the message of the error that a call must raise."""
    with pytest.raises(error) as caught:
        function(*args, **kwargs)
    assert type(caught.value) is error
    return str(caught.value)


def without(document, *keys):
    return {key: value for key, value in document.items() if key not in keys}


def is_plain(value):
    """Tell whether a value is made of JSON's own types, and no subclass of one."""
    if type(value) is dict:
        return all(type(key) is str and is_plain(item) for key, item in value.items())
    if type(value) is list:
        return all(map(is_plain, value))
    return type(value) in (str, int, bool, type(None))


def holds(now, then):
    """Tell whether a document of today says all that an old one did. It may have new keys."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items() if key != "format")
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def keep_last(state, moves):
    return [move for move in moves if move.source == max(move.source for move in moves)]


LEADER_ONLY = ludo.MoveFilter("leader_only", keep_last)


def count(before, move, after):
    return attrs.evolve(after, notes={"moves": before.notes.get("moves", 0) + 1})


COUNT = ludo.Rule("count", after=count)
