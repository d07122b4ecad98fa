"""Make the JSON Schema from the declarations of the options, actions, events and reasons.

After you change one of those, run ``python -m tests.formats.schema``. A test fails until you do.
"""

import json
from pathlib import Path
from typing import get_args

import attrs

import ludo_rules as ludo
from ludo_rules._internal import BOARD_OPTIONS, MAX_TOKENS, OPTIONS
from ludo_rules._json import records
from ludo_rules._json.fields import MAX_ITEMS
from ludo_rules._json.records import EVENTS
from ludo_rules.formats import to_dict
from ludo_rules.referee import Amend, DieRoll, End
from ludo_rules.referee._dice import MAX_SEED
from ludo_rules.referee._entries import MAX_NOTE
from ludo_rules.referee._log import MAX_ENTRIES

PATH = Path(__file__).parents[2] / "src" / "ludo_rules" / "formats" / "schemas" / "format-2.json"
LARGEST = ludo.Board(**{name: BOARD_OPTIONS[name].choices[-1] for name in ("arms", "arm_length")})
SWITCH, TEXT, OBJECT = {"type": "boolean"}, {"type": "string"}, {"type": "object"}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def refs(*names):
    return list(map(ref, names))


def number(low, high=None):
    return {"type": "integer", "minimum": low} | ({} if high is None else {"maximum": high})


def or_null(schema):
    if "type" in schema:
        return schema | {"type": [schema["type"], "null"]}
    return {"anyOf": [schema, {"type": "null"}]}


def list_of(item, most=MAX_ITEMS):
    return {"type": "array", "items": item} | ({"maxItems": most} if most else {})


def by_color(item):
    return OBJECT | {"propertyNames": ref("color"), "additionalProperties": item}


def members(required, optional=None):
    keys = {"properties": required | (optional or {})}
    return OBJECT | keys | ({"required": list(required)} if required else {})


def document(kind, description, required, optional=None, *, says_kind=True):
    """A document that can only be of one kind in its place need not say so."""
    named = {"kind": {"const": kind}}
    required = (named if says_kind else {}) | required
    optional = {"format": ref("format")} | ({} if says_kind else named) | (optional or {})
    return {"description": description} | members(required, optional)


FIELDS = {
    **dict.fromkeys(["player", "color", "by"], ref("color")),
    **dict.fromkeys(["winners", "ranking"], ref("colors")),
    **dict.fromkeys(["source", "target"], ref("position")),
    **dict.fromkeys(["rule", "reason"], ref("name")),
    **{name: ref(name) for name in ("token", "roll", "dice", "state")},
    "path": list_of(ref("position")),
    **dict.fromkeys(["given", "tied"], SWITCH),
    "thrown": ref("die"),
    "steps": number(1, records.LONGEST_STEP),
    "score": number(0),
    "then": ref("later_step"),
    "reasons": list_of({"enum": list(records.EXTRA_ROLL_REASONS)}),
}
OWN_FIELDS = {
    ludo.TokenMove: {"roll": number(1, records.LONGEST_STEP)},
    ludo.BonusEarned: {
        "reason": {"enum": list(get_args(attrs.fields(ludo.BonusEarned).reason.type))}
    },
    ludo.Passed: {"reason": {"enum": list(get_args(attrs.fields(ludo.Passed).reason.type))}},
}


def record(kind, cls, *, without=(), says_kind=True):
    known, required, optional = FIELDS | OWN_FIELDS.get(cls, {}), {}, {}
    for field in attrs.fields(cls):
        if field.name not in without:
            keys = required if field.default is attrs.NOTHING else optional
            keys[field.name] = known[field.name]
    description = cls.__doc__.splitlines()[0].replace("`", "")
    return document(kind, description, required, optional, says_kind=says_kind)


def values():
    plain_notes = [{"type": kind} for kind in ("null", "boolean", "integer", "string")]
    return {
        "format": {"description": "Format 1 is a part of format 2.", "enum": [1, 2]},
        "color": {"enum": [color.value for color in ludo.Color]},
        "colors": list_of(ref("color")),
        "position": {
            "description": "-1 is the yard and 0 the start. On the standard board, 56 is home.",
            **number(ludo.YARD, records.LAST_POSITION),
        },
        "square": number(0, LARGEST.track_length - 1),
        "token": number(0),
        "name": TEXT | {"minLength": 1},
        "die": {"enum": [1, 2, 3, 4, 5, 6]},
        "dice": list_of(ref("die"), 2) | {"minItems": 2},
        "roll": {"anyOf": [*refs("die", "dice"), {"const": ludo.OFF_BOARD.value}]},
        "commitment": or_null(TEXT) | {"pattern": r"^\s*[0-9a-fA-F]{64}\s*$"},
        "seeds": or_null(by_color(TEXT | {"maxLength": MAX_SEED})),
        "meta": {"description": "The host's own JSON.", **or_null(OBJECT)},
        "note_value": {"anyOf": [*plain_notes, list_of(ref("note_value"), None)]},
    }


def option(declared, defaults):
    name, kind, choices = declared.name, declared.kind, declared.choices
    if kind == "number":
        values = number(choices[0], choices[-1])
        values = or_null(values) if declared.default is None else values
    else:
        names = list_of(ref("name")) | {"uniqueItems": True}
        values = {
            "switch": SWITCH,
            "choice": {"enum": list(choices)},
            "squares": list_of(ref("square"), None),
            "board": ref("board"),
            "filters": names,
            "rules": names,
        }[kind]
    # The default squares depend on the board.
    return values if name == "safe_squares" else values | {"default": defaults[name]}


def game():
    rows = by_color(list_of(ref("position"), MAX_TOKENS) | {"minItems": 1}) | {"minProperties": 2}
    colors = ["finished", "resigned", "has_captured", "final_ranking"]
    defaults = to_dict(ludo.ONLINE)
    board = {name: option(one, defaults["board"]) for name, one in BOARD_OPTIONS.items()}
    options = {name: option(one, defaults) for name, one in OPTIONS.items()}
    return {
        "board": {"description": "The shape of a board.", **members({}, board)},
        "ruleset": document(
            "ruleset",
            "The rules in force. A missing option takes its default.",
            {},
            options | {"exact_squares": SWITCH | {"default": False}},
            says_kind=False,
        ),
        "state": document(
            "state",
            "A moment in a game, between two rolls.",
            {"tokens": rows, "turn": ref("color"), "rules": ref("ruleset")},
            {
                **dict.fromkeys(["sixes", "tries"], number(0, 2)),
                **dict.fromkeys(colors, ref("colors")),
                "notes": OBJECT | {"additionalProperties": ref("note_value")},
                "tied": SWITCH,
                "turns": by_color(number(0, OPTIONS["turn_limit"].choices[-1])),
                "last_moved": members({"color": ref("color"), "token": ref("token")}),
                "later_arrivals": by_color(ref("color")),
            },
            says_kind=False,
        ),
    }


def actions_and_events():
    return {
        "move": {"oneOf": refs("token_move", "pass")},
        "action": {"oneOf": refs("die_roll", "move", "resign", "skip", "end", "amend")},
        "die_roll": record("roll", DieRoll),
        "token_move": record("move", ludo.TokenMove),
        "later_step": record("move", ludo.TokenMove, without=["dice", "thrown"], says_kind=False)
        | {"description": "A step of a play, after the first."},
        "pass": record("pass", ludo.Pass),
        "resign": record("resign", ludo.Resign),
        "skip": record("skip", ludo.Skip),
        "end": record("end", End),
        "amend": record("amend", Amend),
        "event": {"oneOf": refs("known_event", "unknown_event")},
        "known_event": {"oneOf": refs(*EVENTS)},
        "unknown_event": {
            "description": "An event of a later release. Ignore it.",
            **members({"kind": TEXT | {"not": {"enum": list(EVENTS)}}}),
        },
        **{kind: record(kind, event) for kind, event in EVENTS.items()},
    }


def matches():
    opening, entries = {"initial_state": ref("state")}, list_of(ref("entry"), MAX_ENTRIES)
    terms = {"auto_play": SWITCH, "commitment": ref("commitment"), "seeds": ref("seeds")}
    meta, scores = {"meta": ref("meta")}, {"scores": by_color(number(0))}
    result = {"state": ref("state"), "is_over": SWITCH}
    result |= dict.fromkeys(["winners", "ranking"], ref("colors"))
    return {
        "entry": document(
            "entry",
            "One line of a log. A saved match leaves out the events.",
            {"number": number(1), "action": ref("action")},
            {
                "events": list_of(ref("event")),
                "note": or_null(TEXT) | {"maxLength": MAX_NOTE},
                "checksum": TEXT | {"maxLength": 8},
            },
            says_kind=False,
        ),
        "header": document(
            "header", "All of a match that never changes.", opening, terms | meta, says_kind=False
        ),
        "match": document(
            "match",
            "The whole record of a game.",
            opening | {"entries": entries},
            terms | meta | {"result": members(result, scores)},
            says_kind=False,
        ),
        "snapshot": document(
            "snapshot",
            "A match as it stands, perhaps with the entries that a client has missed.",
            {
                "version": number(0),
                **result,
                "pending_roll": or_null(ref("roll")),
                "moves": list_of(ref("move"), None),
                **terms,
            },
            meta | scores | {"entries": entries},
        ),
        "saved_game": document(
            "saved_game",
            "A game that the command has saved.",
            {
                "seats": by_color(TEXT),
                "seed": or_null(number(0)),
                "off_board_chance": {"type": "number", "minimum": 0, "maximum": 1},
                "match": ref("match"),
            },
        ),
    }


def clients():
    version, claim = {"version": number(0)}, or_null({"type": "integer"})
    closed = {"additionalProperties": False}
    step = {"target": claim, "die": claim, "color": or_null(ref("color"))}
    details = step | dict.fromkeys(["then_token", "then_target"], claim)
    details["then"] = or_null(list_of(ref("requested_step"), records.MAX_STEPS - 1))
    shown = {"position": TEXT, "state": ref("state")}
    outcome = members({"move": ref("move"), **shown, "events": list_of(ref("known_event"))})
    refused = members({"token": claim, "reason": ref("reason"), "details": OBJECT}, details)
    return {
        "request": {"oneOf": refs("roll_request", "move_request", "resign_request")},
        "roll_request": document("roll", "A client asks to roll.", version) | closed,
        "move_request": document(
            "move", "A client asks to move, or to pass.", version | {"token": claim}, details
        )
        | closed,
        "requested_step": members({}, {"token": claim} | step) | closed,
        "resign_request": document(
            "resign", "A client asks to resign.", {}, {"version": or_null(number(0))}
        )
        | closed,
        "reason": {
            "description": "Why an action was refused.",
            "enum": [reason.value for reason in ludo.Reason],
        },
        "refusal": document(
            "refusal",
            "A refusal. A later release, or a server, may have reasons of its own.",
            {"reason": {"anyOf": [ref("reason"), TEXT]}},
            {"message": TEXT, "details": OBJECT},
            says_kind=False,
        ),
        "vectors": document(
            "vectors",
            "Conformance cases.",
            {"seed": number(0), "rules": ref("ruleset"), "cases": list_of(ref("vector"), None)},
        ),
        "vector": {
            "description": "A roll in a position, with all that may and may not be done.",
            **members(
                shown
                | {"roll": ref("roll")}
                | {"moves": list_of(outcome, None), "refusals": list_of(refused, None)}
            ),
        },
    }


def schema():
    kinds = refs("ruleset", "state", "action", "known_event", "entry", "match", "header")
    kinds += refs("snapshot", "request", "refusal", "saved_game", "vectors")
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "ludo-rules, formats 1 and 2",
        "description": "Any document. To check for one kind, point the $ref below at its "
        "definition. All but a request may have keys that are not listed here.",
        "$ref": "#/$defs/document",
        "$defs": {
            "document": {"anyOf": kinds},
            **values(),
            **game(),
            **actions_and_events(),
            **matches(),
            **clients(),
        },
    }


def laid_out(value, indent=""):
    """Return JSON in which whatever fits on a line stays on one."""
    flat, inner = json.dumps(value), indent + "  "
    if len(inner + flat) <= 80 or not isinstance(value, dict | list):
        return flat
    if isinstance(value, list):
        lines = (inner + laid_out(item, inner) for item in value)
    else:
        lines = (f'{inner}"{key}": {laid_out(item, inner)}' for key, item in value.items())
    return "\n".join([flat[0], ",\n".join(lines), indent + flat[-1]])


if __name__ == "__main__":
    PATH.write_text(laid_out(schema()) + "\n")
