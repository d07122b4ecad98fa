"""What is settled before the first roll of a match."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import count
from numbers import Integral, Real
from typing import Final

from attrs import frozen

from ludo_rules import Color, FormatError, State
from ludo_rules._internal import check_state, quote
from ludo_rules._json.fields import by_color, nullable, within
from ludo_rules._json.text import parsed
from ludo_rules.formats import state_from_json, to_json

from ._entries import short_text

MAX_SEED: Final = 256
MAX_META: Final = 2**16  # Characters of JSON.
_META_DEPTH: Final = 8


@frozen
class Terms:
    """The opening, the manner of play, the public half of the dice, and the host's own data."""

    initial_state: State
    auto_play: bool
    commitment: str | None
    seeds: tuple[tuple[Color, str], ...]  # In seat order.
    meta: str  # As JSON, which nobody can change.


def agree(
    state: State, auto_play: bool, commitment: str | None, seeds: object, meta: object
) -> Terms:
    """Return checked terms."""
    check_state(state)
    if state.rules.filters or state.rules.extra_rules:  # Their names may be of any length.
        within("this match could not be loaded again", _reload, state)
    if not isinstance(auto_play, bool):
        raise FormatError(f"auto_play: expected true or false, not {quote(auto_play)}")
    commitment = within("commitment", nullable(_digest), commitment)
    given = within("seeds", nullable(by_color(short_text(MAX_SEED))), seeds) or {}
    if given and commitment is None:
        raise FormatError("seeds: they mean nothing without a commitment")
    for color in given:
        if color not in state.tokens:
            raise FormatError(f"seeds: {color} is not in this game")
    in_order = tuple((color, given[color]) for color in state.players if color in given)
    return Terms(state, auto_play, commitment, in_order, within("meta", _meta, meta))


def is_256_bits(text: object) -> bool:
    """Tell whether *text* is 64 hexadecimal digits, give or take spaces around them."""
    return isinstance(text, str) and bool(re.fullmatch(r"[0-9a-fA-F]{64}", text.strip()))


def _reload(state: State) -> None:
    rules = state.rules
    state_from_json(to_json(state), filters=rules.filters, extra_rules=rules.extra_rules)


def _digest(value: str) -> str:
    if not is_256_bits(value):
        # Not quoted, in case it is the secret by mistake.
        raise FormatError("expected the 64 hexadecimal digits of DiceSecret.commitment")
    return value.strip().lower()


def _meta(meta: object) -> str:
    if meta is None:
        return "{}"
    if not isinstance(meta, Mapping):
        raise FormatError(f"expected a JSON object, not {quote(meta)}")
    try:
        text = json.dumps(_json_ready(meta, _META_DEPTH, count()), allow_nan=False, sort_keys=True)
    except (ValueError, OverflowError) as error:
        raise FormatError(str(error)) from None
    if json.dumps(parsed(text, MAX_META), sort_keys=True) != text:
        raise FormatError("it holds a number too long to read again: give that as text")
    return text


def _json_ready(value: object, depth: int, seen: Iterator[int]) -> object:
    if next(seen) > MAX_META:  # One list can stand in another many times, at no cost in memory.
        raise FormatError(f"it is too long: the limit is {MAX_META:,} characters of JSON")
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Real):  # NumPy's numbers.
        return int(value) if isinstance(value, Integral) else float(value)
    if not depth:
        raise FormatError(f"nested more than {_META_DEPTH} deep")
    if isinstance(value, list | tuple):
        return [_json_ready(item, depth - 1, seen) for item in value]
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {key: _json_ready(item, depth - 1, seen) for key, item in value.items()}
    raise FormatError(f"{quote(value)} has no JSON form")
