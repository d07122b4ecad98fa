"""The Ludo of other tables. Each is a `~ludo_rules.Ruleset`, which ``attrs.evolve`` can vary.

>>> from ludo_rules import variants
>>> new_game(6, variants.SIX).players[-2:]
('orange', 'purple')
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Final

from attrs import evolve

from ludo_rules import FIVE_ARMS, GERMAN_BOARD, LUDU, MUST_ENTER, ONLINE, PRESETS, SIX_ARMS, Ruleset

__all__ = [
    "ALL",
    "CAPTURE_FIRST",
    "DANISH",
    "FIVE",
    "GERMAN",
    "GHANAIAN",
    "JAMAICAN",
    "NIGERIAN",
    "SIX",
]

# What games on a real table share: no safe squares, no bonus but the 6, and no limit on sixes.
_TABLE: Final = Ruleset(
    safe_squares=(), capture_bonus=False, home_bonus=False, third_six_forfeits=False
)

FIVE: Final = evolve(ONLINE, board=FIVE_ARMS)
"""Online Ludo for up to five players."""

SIX: Final = evolve(ONLINE, board=SIX_ARMS)
"""Online Ludo for up to six players."""

CAPTURE_FIRST: Final = evolve(ONLINE, capture_first=True)
"""Online Ludo in which a player must capture before going home, as in India and Pakistan."""

GHANAIAN: Final = evolve(LUDU, back_kicks=True, side_kicks=True, home_kicks=True)
"""Ludu with all three kicks."""

NIGERIAN: Final = evolve(_TABLE, dice=2, capturer_goes_home=True, unplayable_six_rolls_again=True)
"""Two dice, and a token that captures goes straight home."""

JAMAICAN: Final = evolve(LUDU, dice=2, either_six=True, third_six_forfeits=True)
"""Ludi: two dice and blocks, and a 6 on either die earns another roll."""

GERMAN: Final = evolve(
    _TABLE,
    board=GERMAN_BOARD,
    stacking=False,
    clear_start=True,
    filters=[MUST_ENTER],
    tokens_out=1,
    unplayable_six_rolls_again=True,
)
"""Mensch ärgere Dich nicht: forty squares, one token to a cell, and the column is home."""

DANISH: Final = evolve(
    _TABLE,
    safe_squares=[8, 21, 34, 47],
    jump_squares=[4, 11, 17, 24, 30, 37, 43, 50],
    own_start_safe=True,
    safe_pairs=True,
    repel=True,
    bounce_back=True,
    three_tries=True,
    unplayable_six_rolls_again=True,
)
"""Globes that protect, stars to jump between, and a protected token sends its attacker back."""

ALL: Final[Mapping[str, Ruleset]] = MappingProxyType(
    {
        **PRESETS,
        "five": FIVE,
        "six": SIX,
        "capture_first": CAPTURE_FIRST,
        "ghanaian": GHANAIAN,
        "nigerian": NIGERIAN,
        "jamaican": JAMAICAN,
        "german": GERMAN,
        "danish": DANISH,
    }
)
"""Every game by its name in lower case, ``"online"`` and ``"ludu"`` too."""
