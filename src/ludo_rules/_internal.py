"""What the other parts share with the core, beyond its public API. Nothing here is promised."""

from collections.abc import Collection
from typing import Final

from ._core.inputs import (
    LARGEST_NUMBER,
    checked_count,
    did_you_mean,
    items_of,
    listed,
    quote,
    whole,
)
from ._core.play.choices import distinct
from ._core.play.finding import checked_move
from ._core.play.narration import perform
from ._core.play.refusals import check_game_is_on, check_turn
from ._core.rules.sides import partner
from ._core.rules.standings import steps_to_finish
from ._core.values.actions import as_roll
from ._core.values.colors import ByColor, as_player, checked_color, typed_by_color
from ._core.values.dice import FACES, checked_chance, checked_roll
from ._core.values.options import changes
from ._core.values.ruleset import Ruleset, check_ruleset
from ._core.values.state import check_state, checked_player, checked_token
from ._core.values.state_faults import position_fault
from ._core.values.tokens import MAX_TOKENS
from ._core.words.wording import Wording, refusal, shown

__all__ = [
    "FACES",
    "FIRST_OPTIONS",
    "LARGEST_NUMBER",
    "MAX_TOKENS",
    "ByColor",
    "Wording",
    "as_player",
    "as_roll",
    "check_game_is_on",
    "check_ruleset",
    "check_state",
    "check_turn",
    "checked_chance",
    "checked_color",
    "checked_count",
    "checked_move",
    "checked_player",
    "checked_roll",
    "checked_token",
    "did_you_mean",
    "distinct",
    "items_of",
    "listed",
    "options_beyond",
    "partner",
    "perform",
    "position_fault",
    "quote",
    "refusal",
    "shown",
    "steps_to_finish",
    "typed_by_color",
    "whole",
]

# The options of 0.1.0, in its order. Format 1 and the v0 environments are frozen on these.
FIRST_OPTIONS: Final = (
    *("blocks", "one_to_start", "off_board_loss", "safe_squares", "capture_bonus", "home_bonus"),
    *("third_six_forfeits", "unplayable_six_rolls_again", "safe_pairs", "bounce_back"),
    *("three_tries", "tokens_per_player", "tokens_out", "tokens_to_win", "play_for_places"),
    *("teams", "filters"),
)


def options_beyond(rules: Ruleset, known: Collection[str]) -> list[str]:
    """Return the options that *rules* changes and that are not among those *known*.

    A part that restates rules lists what it knows, so that a new option is never ignored.
    """
    return [option for option in changes(rules) if option not in known]
