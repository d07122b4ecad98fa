import json
import re
from functools import partial
from itertools import islice
from typing import get_args

import pytest
from jsonschema import Draft202012Validator

import ludo_rules as ludo
from ludo_rules import formats
from ludo_rules.formats import to_dict
from ludo_rules.referee import Entry, Match, parse_request

from .helpers import COUNT, FORMAT_1, FORMAT_2, SCHEMA, validator, without
from .schema import schema

STATE = to_dict(ludo.new_game())


def test_the_schema_is_itself_valid():
    Draft202012Validator.check_schema(SCHEMA)


def test_the_shipped_schema_is_up_to_date():
    assert schema() == SCHEMA, "run python -m tests.formats.schema"


def parts(schema):
    """Yield a schema and every schema inside it."""
    yield schema
    inner = [*schema.get("anyOf", []), *schema.get("oneOf", [])]
    inner += [*schema.get("$defs", {}).values(), *schema.get("properties", {}).values()]
    inner += [schema.get(key) for key in ("items", "additionalProperties", "propertyNames", "not")]
    for part in filter(None, inner):
        yield from parts(part)


KEYWORDS = {
    "object": {"properties", "required", "additionalProperties", "propertyNames", "minProperties"},
    "array": {"items", "minItems", "maxItems", "uniqueItems"},
    "string": {"minLength", "maxLength", "pattern"},
    "integer": {"minimum", "maximum"},
    "number": {"minimum", "maximum"},
}
GENERAL = {"$schema", "$ref", "$defs", "title", "description", "default", "type"}


def test_the_schema_keeps_the_rules_of_ajvs_strict_mode():
    for part in parts(SCHEMA):
        types = part.get("type", [])
        types = {types} if isinstance(types, str) else set(types) - {"null"}
        assert len(types) <= 1, part
        allowed = GENERAL.union(*(KEYWORDS.get(kind, ()) for kind in types))
        assert part.keys() - allowed <= {"enum", "const", "anyOf", "oneOf", "not"}, part
        assert set(part.get("required", [])) <= part.get("properties", {}).keys(), part


def documents(path):
    text = path.read_text()
    return list(map(json.loads, text.splitlines() if path.suffix == ".jsonl" else [text]))


STORED = [
    d
    for folder in (FORMAT_1, FORMAT_2)
    for path in sorted([*folder.glob("*.json"), *folder.glob("*.jsonl")])
    for d in documents(path)
    if "kind" in d
]


def test_the_schema_as_shipped_takes_any_kind_of_document():
    for document in STORED:
        Draft202012Validator(SCHEMA).validate(document)


def test_it_takes_the_keys_and_events_that_clients_are_told_to_expect():
    entry = next(document for document in STORED if document.get("events"))
    later = {"mood": 1, "events": [{"kind": "cheered"}, entry["events"][0] | {"speed": 2}]}
    validator("entry").validate(entry | later)


def variations(value):
    """Yield the value with each part of it, at any depth, left out or replaced by an oddity."""
    yield from ODDITIES
    if isinstance(value, dict):
        for key, item in value.items():
            yield without(value, key)
            yield from (value | {key: changed} for changed in variations(item) if key != "kind")
    elif isinstance(value, list) and value:
        yield from ([changed, *value[1:]] for changed in variations(value[0]))


ODDITIES = [
    None,
    True,
    -1,
    0,
    2,
    7,
    57,
    130,
    0.5,
    2.0,
    "",
    "orange",
    "off_board",
    "rule",
    [],
    [6, 3],
    {},
]
ENTRIES = [document for document in STORED if document["kind"] == "entry"]
PARTS = [part for entry in ENTRIES for part in (entry["action"], *entry["events"])]
SAMPLES = {(part["kind"], "then" in part): part for part in PARTS}.values()
EVENTS = [event.kind for event in get_args(ludo.Event)]
MOVE = {"kind": "move", "version": 1, "token": 0, "target": 4, "die": 3, "color": "red"}
STEP = {"player": "red", "color": "yellow", "roll": 6, "token": 0, "source": 1, "target": 7}


def is_read(read, document):
    try:
        read(json.dumps(document))
    except ludo.FormatError as error:
        return False, str(error)
    return True, ""


@pytest.mark.parametrize(
    ("kind", "read", "document"),
    [
        *(("event", formats.event_from_json, part) for part in SAMPLES if part["kind"] in EVENTS),
        *(
            ("move", formats.move_from_json, part)
            for part in SAMPLES
            if part["kind"] in ("move", "pass")
        ),
        *(
            ("entry", Entry.from_json, {"number": 1, "action": part, "events": [], "note": "a"})
            for part in SAMPLES
            if part["kind"] in ("roll", "resign", "skip", "end")
        ),
        ("event", formats.event_from_json, to_dict(ludo.BonusEarned("red", 20, "capture"))),
        ("event", formats.event_from_json, to_dict(ludo.ScoreChanged("red", 112))),
        ("move", formats.move_from_json, STEP | {"kind": "move", "thrown": 2, "then": STEP}),
        ("request", parse_request, MOVE | {"then_token": 1, "then_target": 2}),
        ("request", parse_request, MOVE | {"then": [{"token": 1, "die": 20, "color": "red"}]}),
        ("request", parse_request, {"format": 1, "kind": "roll", "version": 1}),
        ("request", parse_request, {"kind": "resign", "version": 1}),
    ],
)
def test_the_schema_and_the_readers_agree_on_every_variation_of_a_record(kind, read, document):
    schema = validator(kind)
    for changed in variations(document):
        assert schema.is_valid(changed) == is_read(read, changed)[0], changed


@pytest.mark.slow
@pytest.mark.parametrize("name", ["state", "header"])
def test_where_rules_apply_the_schema_takes_all_that_is_read_and_no_wrong_type(name):
    read = {"state": formats.state_from_json, "header": partial(Match.resume, entries=[])}[name]
    schema, (document,) = validator(name), documents(FORMAT_2 / f"{name}.json")
    for changed in islice(variations(document), 0, None, 3):
        was_read, cause = is_read(partial(read, extra_rules=[COUNT]), changed)
        if was_read:
            schema.validate(changed)
        elif re.search("expected|True or False|is missing|must be a list|not a colour:", cause):
            assert not schema.is_valid(changed), cause


@pytest.mark.parametrize(
    ("kind", "document"),
    [
        ("document", {"kind": "chess"}),
        ("ruleset", STATE),
        ("ruleset", {"blocks": "no"}),
        ("state", STATE | {"format": 3}),
        ("state", STATE | {"tokens": {"red": [130], "blue": [0]}}),
        ("state", without(STATE, "turn")),
        ("move", {"kind": "pass", "player": "red", "roll": 7}),
        ("event", {"kind": "finished", "player": "pink"}),
        ("request", {"kind": "roll", "version": 0, "roll": 6}),
    ],
)
def test_the_schema_refuses_a_bad_document(kind, document):
    assert not validator(kind).is_valid(document)
