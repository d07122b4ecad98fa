"""From one state to the next."""

from ..rules.effects import Effect, board_after, finishes, step_effect
from ..rules.extra_rules import edits
from ..rules.turns import (
    after_finishing,
    after_pass,
    after_resigning,
    bonuses,
    next_turn,
    same_turn,
)
from ..rules.two_dice import play_effect
from ..speed.listing import last
from ..speed.shortcut import after_walking
from ..values.actions import Move, TokenMove
from ..values.colors import Color
from ..values.events import Captured, Event
from ..values.state import State, amend
from ..values.tokens import Tokens
from .finding import checked_move
from .refusals import check_game_is_on, checked_leaver


def apply(state: State, move: Move) -> State:
    """Return the state after *move*, or raise an `IllegalMoveError` that says why not.

    The move is always checked, but its roll is taken on trust: a server that must not trust
    it uses `ludo_rules.referee.Match`.

    >>> state = new_game(2)
    >>> apply(state, find_move(state, 6, 0))
    State(tokens={'red': (0, -1, -1, -1), 'yellow': (-1, -1, -1, -1)}, turn='red', sixes=1)
    """
    listed_for, moves = last[0]  # As in `was_just_listed`, to spare every roll a call.
    if listed_for is state:
        for listed in moves:
            if listed is move:
                return after_walking(state, move) or after(state, move)
    return after(state, checked_move(state, move))


def captures(state: State, move: Move) -> tuple[tuple[Color, int], ...]:
    """Return the ``(color, token)`` pairs that *move* captures.

    >>> state = State(tokens={"red": [28, 5, 5, 5], "yellow": [YARD, 4, 9, 9]}, turn="red")
    >>> captures(state, find_move(state, 2, 0))
    (('yellow', 1),)
    """
    move = checked_move(state, move)
    events = () if move.is_pass else effect_of(state, move)[1]
    return tuple([(event.player, event.token) for event in events if isinstance(event, Captured)])


def resign(state: State, player: Color | str) -> State:
    """Return the state after *player* resigns, on their turn or not.

    >>> resign(new_game(2), "red").winner
    'yellow'
    """
    return after_resigning(state, checked_leaver(state, player))


def skip_turn(state: State) -> State:
    """Return the state after the player to move loses the turn, as on a time-out.

    >>> skip_turn(new_game(4)).turn
    'green'
    """
    check_game_is_on(state)
    return next_turn(state, state.tokens)


def after(state: State, move: Move) -> State:
    """Return the state after one of the moves that `legal_moves` gave for it."""
    if move.is_pass:
        then = after_pass(state, move)
    else:
        tokens, events = effect_of(state, move)
        then = settled(state, move, tokens, events)
    if state.rules.extra_rules and (changed := edits(state, move, then)):
        _, then = changed[-1]
    return then


def effect_of(state: State, move: TokenMove) -> Effect:
    """Return what a legal move or play does to the board."""
    return step_effect(state, move) if move.then is None else play_effect(state, move, move.then)


def settled(state: State, move: TokenMove, tokens: Tokens, events: tuple[Event, ...]) -> State:
    """Return the state that a move's effect leads to: a finish, an extra roll or the next turn."""
    if events:
        state = board_after(state, tokens, events) if state.rules.capture_first else state
        if finishes(state, tokens, events):
            return after_finishing(amend(state, tokens=tokens), move.player)
    if bonuses(state, move, events):
        return same_turn(state, tokens, move.dice or move.roll, 0)
    return next_turn(state, tokens)
