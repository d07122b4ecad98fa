"""Rules by name, or from a file that a person has typed."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any, Final

import attrs

import ludo_rules as ludo
from ludo_rules import FormatError, LudoError, Ruleset, variants
from ludo_rules._internal import did_you_mean, listed, quote
from ludo_rules._json.text import parsed
from ludo_rules.formats import ruleset_from_json, to_dict

from ._files import STDIN, exists, reading, text_of
from ._toml import read_toml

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


def rules_named(name: str) -> Ruleset:
    """Return one of the library's games, or the rules in a file."""
    # A file that shares a name with one of the newer games is read, as it always was.
    if _name(name) in (ludo.PRESETS if exists(name) else variants.ALL):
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
    text = _FENCE.sub("", text_of(data))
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
