"""The moves of one die."""

from operator import attrgetter

from ..speed.listing import added_move
from ..values.actions import Moves, TokenMove
from ..values.state import State
from .blocks import unblocked
from .extra_rules import offers
from .kicks import kicks
from .own_tokens import clearing_the_start, unstacked
from .paths import must_lap


def moves_of_die(state: State, die: int) -> Moves:
    """Return the moves that a die gives the player to move, by token."""
    rules, seat = state.rules, state.turn.seat
    tables = rules._tables.seats[seat]
    laps = rules.capture_first and must_lap(state, state.turn)
    moves = (tables.lapping if laps else tables.forward)[die](state.tokens._rows[seat])
    added = rules._adds_moves and _added_moves(state, die)
    if added:
        moves += added
    if not moves:
        return ()

    if rules.blocks:
        moves = unblocked(state, moves)
    if not rules.stacking:
        moves = unstacked(state, moves)
    if added:
        moves = _merged(moves)
    if rules.clear_start and len(moves) > 1:
        moves = clearing_the_start(state, moves)
    return moves


def _added_moves(state: State, die: int) -> Moves:
    """Return the kicks, then the moves that extra rules add. Both come in as offers."""
    offered = kicks(state, die)
    if state.rules.extra_rules:
        offered += offers(state, die)
    moves: Moves = ()
    for rule, token, path in offered:
        moves += (added_move(state, die, rule, token, path),)
    return moves


def _merged(moves: Moves) -> Moves:
    """Put each token's moves together, and keep only its first way to each target."""
    firsts: dict[tuple[int, int], TokenMove] = {}
    for move in sorted(moves, key=attrgetter("token")):
        firsts.setdefault((move.token, move.target), move)
    return tuple(firsts.values())
