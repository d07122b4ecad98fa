"""The rules of Ludo, as immutable values and pure functions.

>>> import ludo_rules as ludo
>>> state, dice = ludo.new_game(2, ludo.LUDU), ludo.Dice(seed=1)
>>> while not state.is_over:
...     moves = ludo.legal_moves(state, dice.throw(state.rules))
...     state = ludo.apply(state, moves[0])
>>> state.tokens[state.winner]
(56, 56, 56, 56)
"""

from ._core.colors import Color
from ._core.decrees import end_game, place
from ._core.dice import OFF_BOARD, Dice, Roll
from ._core.engine.listing import legal_moves
from ._core.errors import (
    FormatError,
    IllegalMoveError,
    InvalidRollError,
    InvalidRulesetError,
    InvalidStateError,
    LudoError,
    Reason,
)
from ._core.finding import find_move
from ._core.playing import apply, captures, events_for, resign, skip_turn
from ._core.questions import (
    barred_paths,
    block_positions,
    forced_move,
    forward_path,
    is_protected,
    kick_paths,
    opponents,
    successors,
)
from ._core.rules.plays import MUST_CAPTURE, MUST_ENTER
from ._core.values.board import (
    FIVE_ARMS,
    GERMAN_BOARD,
    HOME,
    SIX_ARMS,
    SPANISH_BOARD,
    STANDARD_BOARD,
    STAR_SQUARES,
    START_SQUARES,
    YARD,
    Board,
)
from ._core.values.events import (
    BonusEarned,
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
    ScoreChanged,
    TurnChanged,
    Withdrawn,
)
from ._core.values.moves import Action, Move, Pass, Resign, Skip, TokenMove
from ._core.values.plugins import MoveFilter, Rule
from ._core.values.ruleset import LUDU, ONLINE, Ruleset
from ._core.values.state import State, new_game
from .variants import ALL as PRESETS

__version__ = "0.3.0"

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
    "SPANISH_BOARD",
    "STANDARD_BOARD",
    "START_SQUARES",
    "STAR_SQUARES",
    "YARD",
    "Action",
    "Board",
    "BonusEarned",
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
    "ScoreChanged",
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
    "successors",
]
