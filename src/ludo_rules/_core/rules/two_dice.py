"""Two dice: a play is a move with one die, then a move with the other on the board that is left."""

from operator import attrgetter

from ..speed.listing import play_of
from ..values.actions import Moves, TokenMove
from ..values.dice import Pair
from ..values.events import Event, Moved, Placed
from ..values.state import State
from .effects import Effect, board_after, finishes, step_effect
from .one_die import moves_of_die


def plays(state: State, dice: Pair) -> Moves:
    """Return the full plays if there are any, or else each move of either die."""
    high, low = dice
    full: list[TokenMove] = []
    halves: list[TokenMove] = []
    for die, other in ((high, low), (low, high)) if high != low else (dice,):
        for first in moves_of_die(state, die):
            seconds = _second_moves(state, first, other)
            if seconds is None:
                full.append(play_of(state, dice, first, None))
            else:
                full += [play_of(state, dice, first, second) for second in seconds]
                halves.append(first)
    return tuple(full or [play_of(state, dice, first, None) for first in halves])


def _second_moves(state: State, first: TokenMove, die: int) -> Moves | None:
    """Return the moves that may follow *first*, or None if it is a full play by itself.

    That is a move which finishes the player, unless a capture carried the token home.
    """
    tokens, events = step_effect(state, first)
    if events and finishes(state, tokens, events):
        if not any(map(_is_carried_home, events)):
            return None
        moves: Moves = ()
    else:
        moves = moves_of_die(board_after(state, tokens, events), die)
    if events and _may_pass_over(state, first):
        onwards = moves_of_die(board_between(state, first, first.token), die)
        others = [move for move in moves if move.token != first.token]
        same = [move for move in onwards if move.token == first.token]
        return tuple(sorted(others + same, key=attrgetter("token")))
    return moves


def board_between(state: State, first: TokenMove, next_token: int) -> State:
    """Return the board on which *next_token* plays the second die."""
    return board_after(state, *_first_effect(state, first, next_token))


def play_effect(state: State, first: TokenMove, second: TokenMove) -> Effect:
    """Return the effect of both steps of a legal play."""
    tokens, early = _first_effect(state, first, second.token)
    tokens, late = step_effect(board_after(state, tokens, early), second)
    return tokens, (*early, Moved(second.player, second.token, second.source, second._path), *late)


def _first_effect(state: State, first: TokenMove, next_token: int) -> Effect:
    if next_token == first.token and _may_pass_over(state, first):
        return state.tokens._put(first.player, first.token, first.target), ()
    return step_effect(state, first)


def _may_pass_over(state: State, first: TokenMove) -> bool:
    """Tell whether a token that also plays the second die leaves the cell between untouched.

    Otherwise a capture there would send it home, and it could never go by an opponent.
    """
    return state.rules.capturer_goes_home and first.rule is None


def _is_carried_home(event: Event) -> bool:
    return isinstance(event, Placed) and event.reason == "capturer_goes_home"
