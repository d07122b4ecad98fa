"""The rules of Ludo, as immutable values and pure functions.

>>> import ludo_rules as ludo
>>> state, dice = ludo.new_game(2, ludo.LUDU), ludo.Dice(seed=1)
>>> while not state.is_over:
...     state = ludo.apply(state, ludo.legal_moves(state, dice.roll())[0])
>>> state.tokens[state.winner]
(56, 56, 56, 56)
"""

from ._core.actions import Action, Move, Pass, Resign, Skip, TokenMove
from ._core.board import HOME, STAR_SQUARES, START_SQUARES, YARD, Color, square
from ._core.dice import OFF_BOARD, Dice, Roll
from ._core.errors import (
    FormatError,
    IllegalMoveError,
    InvalidRollError,
    InvalidRulesetError,
    InvalidStateError,
    LudoError,
    Reason,
)
from ._core.events import (
    Captured,
    Event,
    ExtraRoll,
    Finished,
    GameOver,
    Moved,
    Passed,
    ReachedHome,
    Resigned,
    TurnChanged,
    Withdrawn,
)
from ._core.filters import MUST_CAPTURE, MUST_ENTER
from ._core.legality import forced_move, legal_moves
from ._core.narration import events_for
from ._core.refusals import find_move
from ._core.ruleset import LUDU, ONLINE, PRESETS, MoveFilter, Ruleset
from ._core.state import State, new_game
from ._core.transitions import apply, captures, resign, skip_turn, successors

__version__ = "0.1.0"

__all__ = [
    "HOME",
    "LUDU",
    "MUST_CAPTURE",
    "MUST_ENTER",
    "OFF_BOARD",
    "ONLINE",
    "PRESETS",
    "START_SQUARES",
    "STAR_SQUARES",
    "YARD",
    "Action",
    "Captured",
    "Color",
    "Dice",
    "Event",
    "ExtraRoll",
    "Finished",
    "FormatError",
    "GameOver",
    "IllegalMoveError",
    "InvalidRollError",
    "InvalidRulesetError",
    "InvalidStateError",
    "LudoError",
    "Move",
    "MoveFilter",
    "Moved",
    "Pass",
    "Passed",
    "ReachedHome",
    "Reason",
    "Resign",
    "Resigned",
    "Roll",
    "Ruleset",
    "Skip",
    "State",
    "TokenMove",
    "TurnChanged",
    "Withdrawn",
    "apply",
    "captures",
    "events_for",
    "find_move",
    "forced_move",
    "legal_moves",
    "new_game",
    "resign",
    "skip_turn",
    "square",
    "successors",
]
