"""What is settled before the first roll of a match."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import count
from numbers import Integral, Real
from typing import Any, Final

from attrs import frozen

from ludo_rules import Color, FormatError, State
from ludo_rules._internal import check_state, quote
from ludo_rules._json.fields import by_color, members_of, nullable, short_text, switch, within
from ludo_rules._json.text import MAX_DEPTH, decode
from ludo_rules.formats import to_json

MAX_SEED: Final = 256
MAX_META: Final = 2**16  # Characters of JSON.


@frozen
class Terms:
    """The opening, the manner of play, the public half of the dice, and the host's own data."""

    initial_state: State
    auto_play: bool
    commitment: str | None
    seeds: tuple[tuple[Color, str], ...]  # In seat order.
    meta: str  # As JSON, which nobody can change.

    def settings(self) -> dict[str, Any]:
        """Return the keyword arguments of `Match.start`, which are JSON fields too."""
        meta = json.loads(self.meta)
        return {
            "auto_play": self.auto_play,
            "commitment": self.commitment,
            "seeds": {color.value: seed for color, seed in self.seeds},
            **({"meta": meta} if meta else {}),
        }


def agree(
    state: State, auto_play: bool, commitment: str | None, seeds: object, meta: object
) -> Terms:
    """Return checked terms."""
    check_state(state)
    if state.rules.filters or state.rules.extra_rules:  # Their names may be of any length.
        within("this match could not be loaded again", to_json, state)
    within("auto_play", switch, auto_play)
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


def _digest(value: str) -> str:
    if not is_256_bits(value):
        # Not quoted, in case it is the secret by mistake.
        raise FormatError("expected the 64 hexadecimal digits of DiceSecret.commitment")
    return value.strip().lower()


def _meta(meta: object) -> str:
    try:
        ready = {} if meta is None else _json_ready(members_of(meta), MAX_DEPTH, count())
        return decode(json.dumps(ready, allow_nan=False, sort_keys=True), MAX_META)
    except (ValueError, OverflowError) as error:
        raise FormatError(str(error)) from None


def _json_ready(value: object, depth: int, seen: Iterator[int]) -> object:
    if next(seen) > MAX_META:  # One list can stand in another many times, at no cost in memory.
        raise FormatError(f"it is too long: the limit is {MAX_META:,} characters of JSON")
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Real):  # NumPy's numbers.
        return int(value) if isinstance(value, Integral) else float(value)
    if not depth:
        raise FormatError(f"nested more than {MAX_DEPTH} deep")
    if isinstance(value, list | tuple):
        return [_json_ready(item, depth - 1, seen) for item in value]
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {key: _json_ready(item, depth - 1, seen) for key, item in value.items()}
    raise FormatError(f"{quote(value)} has no JSON form")
