import json
import re
from typing import get_args

import pytest
from jsonschema import Draft202012Validator

import ludo_rules as ludo
from ludo_rules.formats import to_dict

from .helpers import FORMAT_1, SCHEMA, validator, without

STATE = to_dict(ludo.new_game())


def test_the_schema_is_itself_valid():
    Draft202012Validator.check_schema(SCHEMA)


def test_the_schema_knows_every_option_with_its_default():
    options = without(SCHEMA["$defs"]["ruleset"]["properties"], "format", "kind")
    defaults = {name: option["default"] for name, option in options.items()}
    assert defaults == without(to_dict(ludo.ONLINE), "format", "kind")


def test_the_schema_knows_every_event():
    known = [choice["$ref"] for choice in SCHEMA["$defs"]["event"]["oneOf"]]
    assert known == [f"#/$defs/{event.kind}" for event in get_args(ludo.Event)]


@pytest.mark.parametrize(
    "name", ["ruleset.json", "state.json", "match.json", "moves.jsonl", "entries.jsonl"]
)
def test_the_schema_as_shipped_takes_any_kind_of_document(name):
    text = (FORMAT_1 / name).read_text()
    for document in text.splitlines() if name.endswith("l") else [text]:
        Draft202012Validator(SCHEMA).validate(json.loads(document))


@pytest.mark.parametrize(
    ("kind", "document"),
    [
        ("document", {"kind": "chess"}),
        ("ruleset", STATE),
        ("ruleset", {"blocks": "no"}),
        ("state", STATE | {"format": 2}),
        ("state", STATE | {"tokens": {"red": [57], "blue": [0]}}),
        ("state", without(STATE, "turn")),
        ("move", {"kind": "pass", "player": "red", "roll": 7}),
        ("event", {"kind": "finished", "player": "pink"}),
        ("request", {"kind": "roll", "version": 0, "roll": 6}),
    ],
)
def test_the_schema_refuses_a_bad_document(kind, document):
    assert not validator(kind).is_valid(document)


def test_the_manual_lists_every_reason_in_order():
    page = (FORMAT_1.parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
    table = page.partition("## Reason codes")[2].partition("\n## ")[0]
    assert re.findall(r"^\| `(\w+)`", table, re.MULTILINE) == list(ludo.Reason)
