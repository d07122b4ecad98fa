"""Which moves a roll allows. This alone decides it: `apply` accepts what is listed here."""

from collections.abc import Iterable

from ..errors import InvalidRulesetError
from ..inputs import quote
from ..speed.listing import last
from ..values.actions import Move, Moves
from ..values.dice import OFF_BOARD, Roll, checked_roll
from ..values.plugins import MoveFilter
from ..values.state import State, check_state
from .extra_rules import plain
from .one_die import moves_of_die
from .turns import is_third_six
from .two_dice import plays


def legal_moves(state: State, roll: Roll) -> tuple[Move, ...]:
    """Return what the player to move may do with *roll*, in token order.

    With two dice the roll is a pair, and each move is a whole play. If no token can move the
    only move is a `Pass`, so the result is empty only when the game is over.

    >>> legal_moves(new_game(), 3)
    (Pass(player='red', roll=3),)
    >>> legal_moves(new_game(), 6)[0]
    TokenMove(player='red', roll=6, token=0, source=-1, target=0)
    """
    if type(state) is not State:
        check_state(state)
    rules = state.rules
    if type(roll) is not int or roll not in rules._tables.faces:
        roll = checked_roll(roll, rules.dice)
    if state.is_over:
        return ()

    moves: Moves
    if roll is OFF_BOARD or (state.sixes and is_third_six(state, roll)):
        moves = ()
    elif isinstance(roll, int):
        moves = moves_of_die(state, roll)
    else:
        moves = plays(state, roll)
    if rules.filters and moves:
        for rule in rules.filters:
            moves = kept_by(rule, state, moves)

    legal = moves or rules._tables.seats[state.turn.seat].passes[roll]
    last[0] = state, legal
    return legal


def kept_by(rule: MoveFilter, state: State, moves: Moves) -> Moves:
    """Return those of *moves* that a filter keeps, in their own order."""
    if rule.name == "must_enter":  # Ours reads only the moves, so it needs no guarding.
        return rule.keep(state, moves) if len(moves) > 1 else moves  # type: ignore[return-value]
    return moves and _checked_answer(rule, moves, rule.keep(plain(state), moves))


def _checked_answer(rule: MoveFilter, moves: Moves, answer: object) -> Moves:
    if answer is moves:
        return moves
    if not isinstance(answer, Iterable):
        raise InvalidRulesetError(
            f"filter {rule.name!r} must return the moves to keep, not {quote(answer)}"
        )
    kept = set()
    for move in answer:
        if move not in moves:
            raise InvalidRulesetError(
                f"filter {rule.name!r} returned {quote(move)}, a move that it was not given"
            )
        kept.add(move)
    return tuple([move for move in moves if move in kept])
