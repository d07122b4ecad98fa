"""The next state after a move that only walks, as most do. Its effect need not be worked out."""

from ..rules.turns import next_turn, same_turn
from ..values.actions import Move
from ..values.ruleset import Ruleset
from ..values.state import State


def after_walking(state: State, move: Move) -> State | None:
    """Return the state after one of the engine's own moves, or None if it may do more than walk."""
    if move._meetings is None:
        return None
    tokens = state.tokens
    for seat, theirs in move._meetings:
        if theirs in tokens._rows[seat] and not _is_peaceful(state.rules, seat, theirs):
            return None
    tokens = tokens._put(move.player, move.token, move.target)
    if move.roll in state.rules._tables.lucky_rolls:
        return same_turn(state, tokens, move.roll, 0)
    return next_turn(state, tokens)


def _is_peaceful(rules: Ruleset, seat: int, position: int) -> bool:
    return not rules.repel and rules._tables.seats[seat].cells[position] in rules.safe_squares
