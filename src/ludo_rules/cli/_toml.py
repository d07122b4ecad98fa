"""TOML as people type it. Slips whose meaning is plain are mended, and tomllib does the rest."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any, Final

from ludo_rules import FormatError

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
