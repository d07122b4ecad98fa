"""The Ludo of other tables. Each is a `~ludo_rules.Ruleset`, which ``attrs.evolve`` can vary.

>>> from ludo_rules import variants
>>> new_game(6, variants.SIX).players[-2:]
('orange', 'purple')
"""

from collections.abc import Mapping
from typing import Final

from attrs import evolve

from ._core.rules.plays import MUST_ENTER
from ._core.values.board import FIVE_ARMS, GERMAN_BOARD, SIX_ARMS, SPANISH_BOARD
from ._core.values.mappings import Frozen
from ._core.values.ruleset import LUDU, ONLINE, Ruleset

__all__ = [
    "ALL",
    "BANKED",
    "CAPTURE_FIRST",
    "DANISH",
    "FIVE",
    "GERMAN",
    "GHANAIAN",
    "JAMAICAN",
    "NIGERIAN",
    "POINTS",
    "SIX",
    "SPANISH",
    "TWO_COLORS",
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

BANKED: Final = evolve(ONLINE, bank_sixes=True)
"""Online Ludo in which 6s are kept and played with the next roll, as in India and Pakistan."""

TWO_COLORS: Final = evolve(NIGERIAN, teams=True, partner_tokens="always")
"""The Nigerian game for two people, who take two colours each."""

POINTS: Final = evolve(
    ONLINE, tokens_out=4, safe_pairs=True, capture_to_start=True, points=True, turn_limit=24
)
"""The short game of Indian apps: every step scores, and each player has 24 turns."""

SPANISH: Final = Ruleset(
    board=SPANISH_BOARD,
    safe_squares=[start + step for start in SPANISH_BOARD.start_squares for step in (0, 7, 12)],
    entry_roll=5,
    filters=[MUST_ENTER],
    barriers=True,
    six_counts_seven=True,
    third_six_returns=True,
    capture_steps=20,
    home_steps=10,
    unplayable_six_rolls_again=True,
    capture_bonus=False,
    home_bonus=False,
)
"""Parchís: a 5 enters, pairs are barriers, and a capture earns a further move of 20."""

ALL: Final[Mapping[str, Ruleset]] = Frozen(
    {
        "online": ONLINE,
        "ludu": LUDU,
        "five": FIVE,
        "six": SIX,
        "capture_first": CAPTURE_FIRST,
        "ghanaian": GHANAIAN,
        "nigerian": NIGERIAN,
        "jamaican": JAMAICAN,
        "german": GERMAN,
        "danish": DANISH,
        "banked": BANKED,
        "two_colors": TWO_COLORS,
        "points": POINTS,
        "spanish": SPANISH,
    }
)
"""Every game by its name in lower case, ``"online"`` and ``"ludu"`` too."""
