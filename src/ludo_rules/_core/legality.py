"""Which moves a roll allows."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from .actions import Move, Pass, TokenMove
from .board import Color
from .dice import OFF_BOARD, Roll, checked_roll
from .errors import IllegalMoveError, InvalidRulesetError, LudoError, Reason
from .inputs import items_of, quote
from .ruleset import MoveFilter
from .state import State, amend, not_a_state
from .tables import layer, squares_of

SomeMove = TypeVar("SomeMove", bound=Move)


def legal_moves(state: State, roll: Roll) -> tuple[Move, ...]:
    """Return what the player to move may do with *roll*, in token order.

    If no token can move the only move is a `Pass`, so the result is empty only when the
    game is over.

    >>> legal_moves(new_game(), 3)
    (Pass(player='red', roll=3),)
    >>> legal_moves(new_game(), 6)[0]
    TokenMove(player='red', roll=6, token=0, source=-1, target=0)
    """
    if type(roll) is not int or not 1 <= roll <= 6:
        roll = checked_roll(roll)
    if not isinstance(state, State):
        raise not_a_state(state)
    if state.is_over:
        return ()
    rules = state.rules
    seat = state.turn.seat
    lane = rules._lanes[seat]
    if roll is OFF_BOARD or (state.sixes and is_third_six(state, roll)):
        return lane.passes[roll]

    reach = lane.reach[roll]
    barred = state.tokens._stacks() & lane.opposing if rules.blocks else 0
    moves: list[TokenMove] = []
    token = 0  # Counted by hand, which spares every roll an enumerate object.
    for source in state.tokens._rows[seat]:
        move = reach.moves[token][source]
        if move is not None and not (barred and barred & reach.crossed[source]):
            moves.append(move)
        token += 1  # noqa: SIM113

    if rules.filters:
        for rule in rules.filters:
            moves = kept_by(rule, state, moves)
    return tuple(moves) if moves else lane.passes[roll]


def is_third_six(state: State, roll: Roll) -> bool:
    """Tell whether *roll* is forfeited. Sixes are only counted under ``third_six_forfeits``."""
    return state.sixes == 2 and roll == 6


def block_positions(state: State) -> Iterator[tuple[Color, int]]:
    """Yield the owner and position of each block."""
    stacks = state.tokens._stacks() if state.rules.blocks else 0
    for color, row in state.tokens.items():
        for position in dict.fromkeys(row):
            if layer(stacks, color) & squares_of(color, (position,)):
                yield color, position


def unfiltered(state: State) -> State:
    """Return *state* with its filters taken off."""
    return amend(state, rules=state.rules._unfiltered) if state.rules.filters else state


def kept_by(rule: MoveFilter, state: State, moves: list[TokenMove]) -> list[TokenMove]:
    """Return those of *moves* that a filter keeps, in their own order."""
    if not moves:
        return []
    answer = rule.keep(unfiltered(state), tuple(moves))
    if not isinstance(answer, Iterable):
        raise InvalidRulesetError(
            f"filter {rule.name!r} must return the moves to keep, not {quote(answer)}"
        )
    kept = list(answer)
    for move in kept:
        if move not in moves:
            raise InvalidRulesetError(
                f"filter {rule.name!r} returned {quote(move)}, a move that it was not given"
            )
    return [move for move in moves if move in kept]


def distinct(moves: Iterable[SomeMove]) -> list[SomeMove]:
    """Return *moves* without those that repeat an earlier one with another token."""
    firsts: dict[object, SomeMove] = {}
    for move in moves:
        firsts.setdefault((move.source, move.target) if isinstance(move, TokenMove) else None, move)
    return list(firsts.values())


def forced_move(moves: Iterable[SomeMove]) -> SomeMove | None:
    """Return the first of *moves* if they leave no real choice, else None.

    Tokens on one position are one choice, so a 6 with four tokens in the yard is forced.

    >>> forced_move(legal_moves(new_game(), 6)).token
    0
    """
    # As `legal_moves` gives them, they are not worth a copy.
    choices = moves if type(moves) is tuple else items_of(moves)
    if choices is None:
        raise LudoError(f"expected the moves that legal_moves gives, not {quote(moves)}")
    for move in choices:
        if not isinstance(move, (TokenMove, Pass)):
            raise not_a_move(move)
    return choices[0] if len(choices) == 1 or len(distinct(choices)) == 1 else None


def not_a_move(value: object) -> IllegalMoveError:
    """Return the error for a function that was given *value* in place of a move."""
    return IllegalMoveError(f"{quote(value)} is not a move", Reason.MISMATCH)
