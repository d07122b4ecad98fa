import codecs
import json

import pytest

import ludo_rules as ludo
from ludo_rules.formats import ruleset_from_json, state_from_json, to_dict, to_json

from .helpers import complaint, keep_last

SNOW = ludo.MoveFilter('nsukyerɛma "[{ \\', keep_last)
STATE = ludo.new_game(2, ludo.Ruleset(blocks=True, filters=[SNOW]))
TEXT = json.dumps(to_dict(STATE), indent=2, ensure_ascii=False)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + TEXT,
        f"\n  {TEXT}\n\n",
        TEXT.replace("\n", "\r\n"),
        json.dumps(to_dict(STATE), sort_keys=True),
        bytearray(TEXT.encode()),
        memoryview(TEXT.encode()),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        ("\ufeff" + TEXT).encode("utf-8-sig"),
        *map(TEXT.encode, ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
    ],
    ids=lambda saved: type(saved).__name__,
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert state_from_json(saved, filters=[SNOW]) == STATE


CUT = " (a bracket is never closed: is the text cut off?)"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected JSON, but the text is empty"),
        (b"\xef\xbb\xbf \r\n", "expected JSON, but the text is empty"),
        (b'{"caf\xe9": 1}', "the text is not valid UTF-8: invalid continuation byte at byte 6"),
        ("{}".encode("utf-16")[:-1], "the text is not valid UTF-16-LE: truncated data at byte 5"),
        ('{"blocks": tru', f"line 1, column 12: not valid JSON: expecting value{CUT}"),
        ('{\n\n  "blo', f"line 3, column 3: not valid JSON: unterminated string{CUT}"),
        ('{"a\tb": 1}', "line 1, column 4: not valid JSON: invalid control character"),
        ('{"blocks": [True]}', "line 1, column 13: not valid JSON: expecting value"),
        ("{}}", "line 1, column 3: not valid JSON: extra data"),
        ("X{}", "line 1, column 1: not valid JSON: expecting value"),
        ('{"teams": true, "teams": 0}', "'teams' is given twice: as True and as 0"),
        ('{"teams": NaN}', "teams must be True or False, not nan"),
        ('{"format": -Infinity}', "format: expected a whole number from 1 up, not -inf"),
        ('{"teams": 1' + "0" * 19 + "}", "teams must be True or False, not 1" + "0" * 19),
        ('{"teams": 1' + "0" * 5000 + "}", "teams must be True or False, not inf"),
        ("[]", "expected a JSON object, not []"),
        ('"{}"', "expected a JSON object, not '{}'"),
        (None, "expected a JSON object, not None"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_text_is_refused_with_its_place_and_cause(text, message):
    assert complaint(ruleset_from_json, text) == message


def test_a_file_cut_off_anywhere_says_so():
    text = to_json(STATE)
    for end in range(1, len(text)):
        assert complaint(state_from_json, text[:end]).endswith(CUT)


def test_a_document_may_take_a_mebibyte_and_no_more():
    assert ruleset_from_json("{}".ljust(2**20)) == ludo.ONLINE
    assert complaint(ruleset_from_json, "{}".ljust(2**20 + 1)) == (
        "the text is too long: 1,048,577 characters, and the limit is 1,048,576"
    )
    assert complaint(ruleset_from_json, b"\xff" * (2**20 + 1)) == (
        "the text is too long: 1,048,577 bytes, and the limit is 1,048,576"
    )


def test_nesting_stops_at_sixteen():
    assert complaint(ruleset_from_json, "[" * 16 + "]" * 16).startswith("expected a JSON object")
    assert (
        complaint(ruleset_from_json, "[" * 10**6) == "line 1, column 17: nested more than 16 deep"
    )
    assert complaint(ruleset_from_json, '{"a":\n' * 17) == (
        "line 17, column 1: nested more than 16 deep"
    )


def test_brackets_in_a_string_or_side_by_side_are_not_nesting():
    name = '\\"' + "[{" * 20
    rules = ludo.Ruleset(filters=[ludo.MoveFilter(name, keep_last)])
    assert ruleset_from_json(to_json(rules), filters=rules.filters) == rules
    assert complaint(ruleset_from_json, json.dumps([[], {}] * 20)).startswith("expected a JSON")


def test_a_dict_nested_without_end_is_refused():
    loop = []
    loop.append(loop)
    assert complaint(ruleset_from_json, {"safe_squares": loop}).startswith("safe_squares holds [[")
