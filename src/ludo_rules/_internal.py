"""What the other parts share, beyond the public API of the core. Nothing here is promised."""

from importlib.util import find_spec

from ._core.colors import ByColor, as_player, checked_color, partner, typed_by_color
from ._core.dice import FACES, as_pair, as_roll, checked_chance, checked_roll
from ._core.engine.listing import count_plays
from ._core.finding import check_game_is_on, check_turn, checked_move
from ._core.inputs import (
    LARGEST_NUMBER,
    checked_count,
    checked_switch,
    did_you_mean,
    items_of,
    listed,
    printable,
    quote,
    summary,
    whole,
)
from ._core.playing import events_between, perform, walk
from ._core.questions import barred_bonuses, distinct
from ._core.rules import paths
from ._core.rules.plays import MOST_BONUSES, dice_of, has_long_plays
from ._core.rules.turns import is_lucky
from ._core.values.board import BOARD_OPTIONS
from ._core.values.declaring import REACH, as_call, changes, draft_of
from ._core.values.mappings import Frozen
from ._core.values.options import MAX_TOKENS, OPTIONS
from ._core.values.ruleset import check_ruleset, own_rules, position_fault
from ._core.values.standings import movable_colors, score, steps_to_finish, tokens_needed
from ._core.values.state import check_state, checked_player, checked_token
from ._core.wording import Wording, refusal, shown


def require(extra: str, feature: str, *modules: str) -> None:
    """Raise an `ImportError` that says what to install, unless all of *modules* are there."""
    for module in modules:
        if find_spec(module) is None:
            raise ModuleNotFoundError(
                f"{feature} needs {module}: pip install 'ludo-rules[{extra}]'", name=module
            )
