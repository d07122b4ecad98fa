"""Which moves are really different choices."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

from ..errors import LudoError
from ..inputs import items_of, quote
from ..rules.legality import legal_moves
from ..values.actions import Move, Pass, TokenMove
from ..values.dice import Roll
from ..values.state import State
from .refusals import not_a_move
from .transitions import after, apply

SomeMove = TypeVar("SomeMove", bound=Move)


def successors(state: State, roll: Roll) -> tuple[tuple[Move, State], ...]:
    """Return each real choice for *roll* with the state that it leads to, for a search.

    If several tokens share a position, only the first is moved. If several plays of two dice lead
    to the same `State.canonical`, only the first is given.

    >>> [(move.token, after.tokens["red"]) for move, after in successors(new_game(), 6)]
    [(0, (0, -1, -1, -1))]
    """
    moves = legal_moves(state, roll)
    if state.rules.dice == 1:
        return tuple([(move, apply(state, move)) for move in distinct(moves)])
    firsts: dict[State, tuple[Move, State]] = {}
    for move in moves:
        then = after(state, move)
        firsts.setdefault(then.canonical(), (move, then))
    return tuple(firsts.values())


def forced_move(moves: Iterable[SomeMove]) -> SomeMove | None:
    """Return the first of *moves* if they leave no real choice, else None.

    Choices are counted as in `successors`. So a 6 with four tokens in the yard is forced, and a
    lone token is not asked which of two dice goes first, unless that makes a difference.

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
    if len(choices) > 1:
        first = _choice(choices[0])
        for move in choices[1:]:
            if _choice(move) != first:
                return None
    return choices[0] if choices else None


def distinct(moves: Iterable[SomeMove]) -> list[SomeMove]:
    """Return the first of *moves* for each real choice."""
    firsts: dict[Hashable, SomeMove] = {}
    for move in moves:
        firsts.setdefault(_choice(move), move)
    return list(firsts.values())


def _choice(move: Move) -> Hashable:
    """Return a key that is equal for moves which come to the same."""
    if not isinstance(move, TokenMove):
        return None
    if move.dice is None:
        return move.source, move.target
    # A play that was built by hand or read from JSON does not know its state, and stands alone.
    origin = getattr(move, "_origin", None)
    return move if origin is None else after(origin, move).canonical()
