"""The rules of Ludo, as immutable values and pure functions.

>>> import ludo_rules as ludo
>>> state, dice = ludo.new_game(2, ludo.LUDU), ludo.Dice(seed=1)
>>> while not state.is_over:
...     moves = ludo.legal_moves(state, dice.throw(state.rules))
...     state = ludo.apply(state, moves[0])
>>> state.tokens[state.winner]
(56, 56, 56, 56)
"""

from ._core.errors import (
    FormatError,
    IllegalMoveError,
    InvalidRollError,
    InvalidRulesetError,
    InvalidStateError,
    LudoError,
    Reason,
)
from ._core.play.choices import forced_move, successors
from ._core.play.editing import end_game, place
from ._core.play.finding import find_move
from ._core.play.narration import events_for
from ._core.play.questions import (
    barred_paths,
    block_positions,
    forward_path,
    is_protected,
    kick_paths,
    opponents,
)
from ._core.play.transitions import apply, captures, resign, skip_turn
from ._core.rules.filters import MUST_CAPTURE, MUST_ENTER
from ._core.rules.legality import legal_moves
from ._core.values.actions import Action, Move, Pass, Resign, Skip, TokenMove
from ._core.values.board import (
    FIVE_ARMS,
    GERMAN_BOARD,
    HOME,
    SIX_ARMS,
    STANDARD_BOARD,
    STAR_SQUARES,
    START_SQUARES,
    YARD,
    Board,
    square,
)
from ._core.values.colors import Color
from ._core.values.dice import OFF_BOARD, Dice, Roll
from ._core.values.events import (
    Captured,
    Event,
    ExtraRoll,
    Finished,
    GameOver,
    Moved,
    Passed,
    Placed,
    ReachedHome,
    Resigned,
    TurnChanged,
    Withdrawn,
)
from ._core.values.plugins import MoveFilter, Rule
from ._core.values.ruleset import LUDU, ONLINE, PRESETS, Ruleset
from ._core.values.state import State, new_game

__version__ = "0.2.0"

__all__ = [
    "FIVE_ARMS",
    "GERMAN_BOARD",
    "HOME",
    "LUDU",
    "MUST_CAPTURE",
    "MUST_ENTER",
    "OFF_BOARD",
    "ONLINE",
    "PRESETS",
    "SIX_ARMS",
    "STANDARD_BOARD",
    "START_SQUARES",
    "STAR_SQUARES",
    "YARD",
    "Action",
    "Board",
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
    "Placed",
    "ReachedHome",
    "Reason",
    "Resign",
    "Resigned",
    "Roll",
    "Rule",
    "Ruleset",
    "Skip",
    "State",
    "TokenMove",
    "TurnChanged",
    "Withdrawn",
    "apply",
    "barred_paths",
    "block_positions",
    "captures",
    "end_game",
    "events_for",
    "find_move",
    "forced_move",
    "forward_path",
    "is_protected",
    "kick_paths",
    "legal_moves",
    "new_game",
    "opponents",
    "place",
    "resign",
    "skip_turn",
    "square",
    "successors",
]
