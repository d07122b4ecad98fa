"""The rules that a command line names: a game, or a file that a person has typed.

Slips whose meaning is plain are mended here. Tomllib and `Ruleset` check the rest.
"""

import json
import os
import re
import tomllib
import unicodedata
from argparse import Namespace
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, Final

from attrs import evolve

import ludo_rules as ludo
from ludo_rules import Board, FormatError, LudoError, Ruleset, variants
from ludo_rules._files import STDIN, exists
from ludo_rules._internal import BOARD_OPTIONS, OPTIONS, changes, did_you_mean, listed, quote, whole
from ludo_rules._json import parsed
from ludo_rules._json.fields import read_kind
from ludo_rules.formats import to_dict

from ._parser import HEADLINE_OPTIONS, from_file, unknown

# Byte order marks, the fences of a chat, and the no-break space and curly quotes of a file that
# Windows saved in its code page. Any other such byte is refused, unless it is in a comment.
_NOISE: Final = re.compile(r"^```\w*$|\ufeff|\\x(a0|84|9[1-4])", re.MULTILINE)
_HEADERS: Final = ("rules", "ruleset", "options", "board")
_EVERY_ARM: Final = "every_arm"
_FILTERS: Final = {rule.name: rule for rule in (ludo.MUST_CAPTURE, ludo.MUST_ENTER)}
_BOARDS: Final = {
    "standard": ludo.STANDARD_BOARD,
    "five": ludo.FIVE_ARMS,
    "six": ludo.SIX_ARMS,
    "german": ludo.GERMAN_BOARD,
    "spanish": ludo.SPANISH_BOARD,
}
_KINDS: Final[Mapping[str, str]] = {
    **{name: option.kind for name, option in {**OPTIONS, **BOARD_OPTIONS}.items()},
    **dict.fromkeys([*_FILTERS, "exact_squares"], "switch"),
    "preset": "preset",
    "format": "number",
    "kind": "choice",
}
_SWITCH_WORDS: Final = {
    **dict.fromkeys(["true", "yes", "on", "1"], True),
    **dict.fromkeys(["false", "no", "off", "0"], False),
}

# Tomllib's time and memory grow with the square of a key's length. Real rules need few of either.
_MAX_TOKENS: Final = 5000
_MAX_DOTS: Final = 100
_LONGEST_WORD: Final = 1000  # Python will not print a number that is a few times longer.

_TOKEN: Final = re.compile(
    r"""
      (?P<space>[^\S\n]++ | \#.*+ | //.*+ | ^;.*+)
    | (?P<newline>\n(?:\s*\n)?)
    | (?P<string>\"{3}(?s:.*?)(?:\"{3,5}|\Z) | '{3}(?s:.*?)(?:'{3,5}|\Z)
        | "(?:[^"\\\n\u201d]|\\.){0,1000}+" | '[^'\n\u2019]*+')
    | ["'\u201c\u201d\u201e\u2018\u2019](?P<curly>[^"'\u201c\u201d\u201e\u2018\u2019\n]*+)
        ["'\u201c\u201d\u2018\u2019]
    | (?P<words>[0-9]++\.[0-9]++ | [\w+-]++(?:\ ++[\w+-]++)*+)
    | (?P<mark>.)
    """,
    re.VERBOSE | re.MULTILINE,
)
_LITERAL: Final = re.compile(r"true|false|[+-]?\d[\w.]*")


def chosen_rules(args: Namespace) -> Ruleset:
    """Return the rules of ``--rules``, as the flags change them."""
    return evolve(ludo.ONLINE if args.rules is None else rules_named(args.rules), **flags(args))


def flags(args: Namespace) -> dict[str, Any]:
    """Return the options that flags turn on or off."""
    return {name: on for name in HEADLINE_OPTIONS if (on := getattr(args, name)) is not None}


def rules_named(name: str) -> Ruleset:
    """Return one of the library's games, or the rules in a file."""
    if _name(name) in variants.ALL and not os.path.isfile(name):  # noqa: PTH113
        return variants.ALL[_name(name)]
    if name != STDIN and not exists(name):
        raise LudoError(unknown("rules", name, variants.ALL, "a file"))
    return from_file(name, partial(rules_in, is_json=name.lower().endswith(".json")))


def rules_in(data: bytes, *, is_json: bool = False) -> Ruleset:
    """Return the rules in a file's contents, which are TOML unless they look like JSON."""
    text = data.decode(json.detect_encoding(data), "backslashreplace")
    text = _NOISE.sub(" ", re.sub(r"\r+\n?", "\n", text))
    is_json = is_json or text.lstrip().startswith("{")
    try:
        return _ruleset(_options(parsed(text) if is_json else read_toml(text)))
    except ludo.InvalidRulesetError as error:
        raise FormatError(str(error)) from None


def as_toml(rules: Ruleset) -> Iterator[str]:
    """Yield the lines of a rules file, whose squares stay fair if its board is edited."""
    board, options = rules.board, to_dict(rules)
    for name, value in options.items():
        if _KINDS[name] == "squares" and value:
            offsets = sorted({square % board.arm_length for square in value})
            if name not in changes(rules):
                yield f"# {name} = {value}  # Left out, they are the board's starts and stars."
                continue
            if len(value) == len(offsets) * board.arms:
                value = {_EVERY_ARM: offsets}
        if isinstance(value, dict):
            pairs = (f"{key} = {json.dumps(item)}" for key, item in value.items())
            yield f"{name} = {{ {', '.join(pairs)} }}"
        elif name not in ("format", "kind", "extra_rules") and value is not None:
            yield f"{name} = {json.dumps(value)}"


def _ruleset(options: dict[str, Any]) -> Ruleset:
    """Return the preset as *options* change it. Squares that they do not list follow the board."""
    read_kind({key: options.pop(key) for key in ("format", "kind") if key in options}, ["ruleset"])
    preset: Ruleset = options.pop("preset", ludo.ONLINE)
    shape = {name: options.pop(name) for name in BOARD_OPTIONS if name in options}
    board = options["board"] = evolve(options.get("board", preset.board), **shape)
    filters = options.get("filters", preset.filters)
    is_on = {rule: options.pop(name, rule in filters) for name, rule in _FILTERS.items()}
    others = [rule for rule in is_on if rule not in filters]
    options["filters"] = [rule for rule in (*filters, *others) if is_on[rule]]
    # As in stored JSON, the standard eight stand for any board's own, unless they are exact.
    is_standard = set(map(whole, options.get("safe_squares", ()))) == ludo.ONLINE.safe_squares
    if not options.pop("exact_squares", False) and is_standard:
        options["safe_squares"] = ludo.ONLINE.safe_squares
    for name, value in options.items():
        if isinstance(value, dict) and _KINDS[name] == "squares":
            options[name] = _on_every_arm(board, value[_EVERY_ARM])
    return evolve(preset, **options)


def _on_every_arm(board: Board, offsets: list[Any]) -> set[int]:
    last = board.arm_length - 1
    if any(whole(offset, 0, last) is None for offset in offsets):
        raise FormatError(f"{_EVERY_ARM} takes numbers from 0 to {last}, not {quote(offsets)}")
    return {start + offset for start in board.start_squares for offset in set(offsets)}


def _options(given: object) -> dict[str, Any]:
    """Return options by their proper names. No two share a name, so headers do not matter."""
    if not isinstance(given, dict):
        raise FormatError(f"expected options by name, not {quote(given)}")
    options: dict[str, Any] = {}
    for key, value in given.items():
        if (name := _name(key)) in _HEADERS and isinstance(value, dict):
            found = _options(value)
        elif (name := "preset" if name == "rules" else name) in _KINDS:
            found = {name: _value(name, value)}
        else:
            raise FormatError(f"unknown key {quote(name)}{did_you_mean(name, _KINDS)}")
        if twice := options.keys() & found.keys():
            raise FormatError(f"{listed(sorted(twice))} is given twice")
        options |= found
    return options


def _value(name: str, value: Any) -> object:
    word = _name(str(value))
    match _KINDS[name]:
        case "switch" if word in _SWITCH_WORDS:
            return _SWITCH_WORDS[word]
        case "switch":
            raise FormatError(f"{name} must be true or false, not {quote(value)}")
        case "number":
            is_optional = name in OPTIONS and OPTIONS[name].default is None
            return None if is_optional and word in ("all", "none") else _number(value)
        case "choice":
            return word if isinstance(value, str) else value
        case "preset":
            return _one_of(name, variants.ALL, word)
        case "board":
            return _one_of(name, _BOARDS, word.removesuffix("_board").removesuffix("_arms"))
        case "squares" if isinstance(value, dict) and [*map(_name, value)] == [_EVERY_ARM]:
            return {_EVERY_ARM: list(map(_number, _items(*value.values())))}
        case "squares":
            return list(map(_number, _items(value)))
        case "filters":
            return [_one_of("filter", _FILTERS, _name(str(item))) for item in _items(value)]
    if _items(value):
        raise FormatError(f"{name} names rules of your own, which only a program can hand in")
    return ()


def _items(value: object) -> list[Any]:
    """Read a list, or words parted by commas or spaces. "must" belongs to the word after it."""
    if isinstance(value, list):
        return value
    words = re.findall(r"(?i)(?:must\s++)?[^\s,]+", str(value))
    return [] if _name(str(value)) == "none" else words


def _number(value: object) -> object:
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < 10:
        return int(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _one_of(option: str, choices: Mapping[str, Any], name: str) -> Any:
    if name not in choices:
        raise FormatError(unknown(option, name, choices))
    return choices[name]


def _name(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).lower()  # Some keyboards type wide letters.
    return "_".join(plain.replace("-", " ").split()) if text != STDIN else text


def read_toml(text: str) -> dict[str, Any]:
    """Return the table in *text*, or raise `FormatError`."""
    mended = "".join(map(_mended, _statements(text)))
    try:
        return tomllib.loads(mended)
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deep" if isinstance(error, RecursionError) else error
        raise FormatError(f"not valid TOML, whose lines read 'blocks = true': {cause}") from None


def _statements(text: str) -> Iterator[list[tuple[str, str]]]:
    """Yield the kind and text of each token, a statement at a time. Line numbers are kept."""
    statement: list[tuple[str, str]] = []
    depth = tokens = dots = 0
    for found in _TOKEN.finditer(text):
        kind = found.lastgroup or "mark"
        if kind == "space":
            continue
        tokens, dots = tokens + (kind != "newline"), dots + (found[0] == ".")
        if tokens > _MAX_TOKENS or dots > _MAX_DOTS or len(found[0].strip()) > _LONGEST_WORD:
            raise FormatError("it is far longer than any list of rules")
        depth += (found[0] in ("[", "{")) - (found[0] in ("]", "}"))
        statement.append((kind, "\n" * found[0].count("\n") if kind == "newline" else found[kind]))
        if kind == "newline" and depth <= 0:
            yield statement
            statement = []
    yield [*statement, ("newline", "\n")]


def _mended(statement: list[tuple[str, str]]) -> str:
    """Return one statement with quotes, brackets and an equals sign where it lacks them."""
    texts = ["=" if token == ("mark", ":") else token[1] for token in statement]
    equals = texts.index("=") if "=" in texts else len(texts)
    for place, (kind, text) in enumerate(statement):
        is_key = place < equals or texts[place + 1 : place + 2] in (["="], ["."])
        if kind == "curly" or (kind == "words" and not _LITERAL.fullmatch(text)):
            texts[place] = json.dumps(text, ensure_ascii=False)
        elif kind == "words" and not is_key and text.isdigit():
            texts[place] = text.lstrip("0") or "0"
    *value, end = texts[equals + 1 :] or [""]
    while value[-1:] in ([","], [";"]):
        value.pop()
    if "," in value and value[0] not in ("[", "{"):
        value = ["[", *value, "]"]
    return " ".join([*texts[: equals + 1], *value, end])
