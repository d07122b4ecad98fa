"""What is settled before the first roll of a match."""

import re
from typing import Final

from attrs import frozen

from ludo_rules import Color, FormatError, State
from ludo_rules._core.inputs import quote
from ludo_rules._core.state import not_a_state
from ludo_rules.formats import state_from_json, to_json
from ludo_rules.formats._fields import by_color, nullable, within

MAX_SEED: Final = 256


@frozen
class Terms:
    """The opening, the manner of play, and the public half of the dice."""

    initial_state: State
    auto_play: bool
    commitment: str | None
    seeds: tuple[tuple[Color, str], ...]  # In seat order.


def agree(state: State, auto_play: bool, commitment: str | None, seeds: object) -> Terms:
    """Return checked terms."""
    if not isinstance(state, State):
        raise not_a_state(state)
    if state.rules.filters:  # Only they can take a state past the limits of its format.
        within("this match could not be loaded again", _reload, state)
    if not isinstance(auto_play, bool):
        raise FormatError(f"auto_play: expected true or false, not {quote(auto_play)}")
    commitment = within("commitment", nullable(_digest), commitment)
    given = within("seeds", nullable(by_color(_seed)), seeds) or {}
    if given and commitment is None:
        raise FormatError("seeds: they mean nothing without a commitment")
    for color in given:
        if color not in state.tokens:
            raise FormatError(f"seeds: {color} is not in this game")
    return Terms(state, auto_play, commitment, tuple((c, given[c]) for c in Color if c in given))


def is_256_bits(text: object) -> bool:
    """Tell whether *text* is 64 hexadecimal digits, give or take spaces around them."""
    return isinstance(text, str) and bool(re.fullmatch(r"[0-9a-fA-F]{64}", text.strip()))


def _reload(state: State) -> None:
    state_from_json(to_json(state), filters=state.rules.filters)


def _digest(value: str) -> str:
    if not is_256_bits(value):
        # Not quoted, in case it is the secret by mistake.
        raise FormatError("expected the 64 hexadecimal digits of DiceSecret.commitment")
    return value.strip().lower()


def _seed(value: object) -> str:
    if not isinstance(value, str) or len(value) > MAX_SEED:
        raise FormatError(f"expected text of at most {MAX_SEED} characters, not {quote(value)}")
    if re.search(r"[\ud800-\udfff]", value):
        raise FormatError(f"{quote(value)} holds half a surrogate pair, and so has no UTF-8 form")
    return value
