"""The rules that a command line names: a game, or a file that a person has typed.

Slips whose meaning is plain are mended here, and the strict readers do the rest.
"""

import json
import os
import re
import tomllib
import unicodedata
from argparse import Namespace
from collections.abc import Iterator, Mapping
from typing import Any, Final

import attrs

import ludo_rules as ludo
from ludo_rules import FormatError, LudoError, Ruleset, variants
from ludo_rules._internal import did_you_mean, listed, quote
from ludo_rules._json.text import parsed
from ludo_rules.formats import ruleset_from_json, to_dict

from ._files import STDIN, exists, reading
from ._parser import HEADLINE_OPTIONS

_FENCE: Final = re.compile(r"^```\w*$", re.MULTILINE)  # Copied with the rules from a chat.
_HEADERS: Final = ("rules", "ruleset", "options")
_FILTERS: Final = (ludo.MUST_CAPTURE.name, ludo.MUST_ENTER.name)
_SWITCH_WORDS: Final = {
    **dict.fromkeys(["true", "yes", "on", "1"], True),
    **dict.fromkeys(["false", "no", "off", "0"], False),
}
_BOARDS: Final = {
    "standard": ludo.STANDARD_BOARD,
    "five": ludo.FIVE_ARMS,
    "six": ludo.SIX_ARMS,
    "german": ludo.GERMAN_BOARD,
}
_DEFAULTS: Final = {
    **attrs.asdict(ludo.ONLINE),
    **attrs.asdict(ludo.STANDARD_BOARD),
    **dict.fromkeys(_FILTERS, False),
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


def chosen_rules(args: Namespace, default: Ruleset = ludo.ONLINE) -> Ruleset:
    """Return the rules of ``--rules``, or else *default*, as the flags change them."""
    rules = rules_named(args.rules) if "rules" in args else default
    flags = {option: getattr(args, option) for option in HEADLINE_OPTIONS if option in args}
    return attrs.evolve(rules, **flags)


def rules_named(name: str) -> Ruleset:
    """Return one of the library's games, or the rules in a file."""
    if _name(name) in variants.ALL and not os.path.isfile(name):  # noqa: PTH113
        return variants.ALL[_name(name)]
    if name != STDIN and not exists(name):
        raise LudoError(
            f"there are no rules called {name!r}{did_you_mean(name, variants.ALL)}: "
            f"choose {listed([*variants.ALL, 'a file'], 'or')}"
        )
    with reading(name) as data:
        return rules_in(data, is_json=name.lower().endswith(".json"))


def rules_in(data: bytes, *, is_json: bool = False) -> Ruleset:
    """Return the rules in a file's contents, which are TOML unless they look like JSON."""
    # Only ASCII has a meaning here, so a byte from some code page can be read as a space.
    text = data.decode(json.detect_encoding(data), "replace")
    text = _FENCE.sub("", re.sub(r"\r+\n?", "\n", re.sub("[\ufeff\ufffd]", " ", text)))
    is_json = is_json or text.lstrip().startswith("{")
    return _ruleset(_options(parsed(text) if is_json else read_toml(text)))


def _ruleset(options: dict[str, Any]) -> Ruleset:
    preset = _one_of("preset", variants.ALL, options.pop("preset", "online"))
    base = to_dict(preset)
    if preset.safe_squares == preset.board.start_squares | preset.board.star_squares:
        del base["safe_squares"]  # So that they follow a change of board.
    if isinstance(board := options.get("board"), str):
        name = _name(board).removesuffix("_board").removesuffix("_arms")
        options["board"] = _one_of("board", _BOARDS, name)
    elif isinstance(board, dict):
        options["board"] = attrs.asdict(preset.board) | _options(board)
    for name in _FILTERS:
        if name in options:
            wanted, filters = options.pop(name), options.get("filters", base["filters"])
            if not (isinstance(wanted, bool) and isinstance(filters, list)):
                raise FormatError(f"{name} must be true or false, and filters a list")
            others = [other for other in filters if other != name]
            options["filters"] = (
                others if not wanted else filters if name in filters else [*others, name]
            )
    return ruleset_from_json(base | options)


def _options(given: object) -> dict[str, Any]:
    """Return options under their proper names, with values of their proper types."""
    if not isinstance(given, dict):
        raise FormatError(f"expected options by name, not {quote(given)}")
    options: dict[str, Any] = {}
    for key, value in given.items():
        name = _name(key)
        if name in _HEADERS and isinstance(value, dict):
            found = _options(value)
        elif name == "rules":
            found = {"preset": value}
        else:
            found = {name: _value(name, value)}
        if twice := options.keys() & found.keys():
            raise FormatError(f"{listed(sorted(twice))} is given twice")
        options |= found
    return options


def _value(name: str, value: object) -> object:
    default, word = _DEFAULTS.get(name), _name(str(value))
    if isinstance(default, bool):
        if word not in _SWITCH_WORDS:
            raise FormatError(f"{name} must be true or false, not {quote(value)}")
        return _SWITCH_WORDS[word]
    if name == "tokens_to_win" and word in ("all", "none"):
        return None
    if isinstance(default, list | tuple | frozenset):
        if not isinstance(value, list):
            value = [] if word in ("none", "") else str(value).replace(",", " ").split()
        return [_item(name, item) for item in value]
    return _item(name, value)


def _item(name: str, value: object) -> object:
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < 10:
        return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return _name(value) if name == "filters" and isinstance(value, str) else value


def _one_of(option: str, choices: Mapping[str, Any], value: object) -> Any:
    name = _name(str(value))
    if name not in choices:
        raise FormatError(
            f"there is no {option} called {quote(value)}{did_you_mean(name, choices)}: "
            f"choose {listed(choices, 'or')}"
        )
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
