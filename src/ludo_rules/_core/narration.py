"""Telling a transition as events. The rules are asked, never repeated."""

from collections.abc import Iterator

from .actions import Action, Pass, Resign, Skip, TokenMove
from .board import HOME, YARD, Color
from .dice import OFF_BOARD
from .events import (
    Captured,
    Event,
    ExtraRoll,
    Finished,
    GameOver,
    Moved,
    Passed,
    PassReason,
    ReachedHome,
    Resigned,
    TurnChanged,
    Withdrawn,
)
from .legality import is_third_six
from .refusals import check_turn, checked_move
from .state import State
from .transitions import after, bonuses, reprieve, resign, skip_turn, victims


def events_for(state: State, action: Action) -> tuple[Event, ...]:
    """Return what *action* does in *state* and why, in order. An illegal one is refused.

    >>> state = new_game(2)
    >>> for event in events_for(state, find_move(state, 6, 0)):
    ...     print(event)
    Moved(player='red', token=0, source=-1, path=(0,))
    ExtraRoll(player='red', reasons=('six',))
    """
    return perform(state, action)[1]


def perform(state: State, action: Action) -> tuple[State, tuple[Event, ...]]:
    """Check *action* once, and return both the next state and the events."""
    if isinstance(action, Resign):
        then = resign(state, action.player)
        leaver = then.resigned[-1]
        return then, (Resigned(leaver), *_departure(state, then, leaver))
    if isinstance(action, Skip):
        check_turn(state, action.player)
        then = skip_turn(state)
        return then, (Passed(state.turn, "skipped"), TurnChanged(then.turn))
    move = checked_move(state, action)
    then = after(state, move)
    return then, tuple(_pass(state, then, move) if move.is_pass else _token_move(state, then, move))


def _token_move(state: State, then: State, move: TokenMove) -> Iterator[Event]:
    player = move.player
    path = state.rules._lanes[player.seat].reach[move.roll].paths[move.source]
    yield Moved(player, move.token, move.source, path)
    taken = victims(state, move)
    for color, token in taken:
        yield Captured(color, token, state.tokens[color][token], by=player)
    if move.target == HOME:
        yield ReachedHome(player, move.token)
    if player in then.finished:
        yield Finished(player)
        yield from _departure(state, then, player)
    elif reasons := bonuses(state.rules, move, taken):
        yield ExtraRoll(player, reasons)
    else:
        yield TurnChanged(then.turn)


def _pass(state: State, then: State, move: Pass) -> Iterator[Event]:
    why: PassReason = "no_move"
    if move.roll is OFF_BOARD:
        why = "off_board"
    elif is_third_six(state, move.roll):
        why = "third_six"
    yield Passed(move.player, why)
    reason = reprieve(state, move.roll)
    yield ExtraRoll(move.player, (reason,)) if reason else TurnChanged(then.turn)


def _departure(state: State, then: State, leaver: Color) -> Iterator[Event]:
    if then.is_over:
        yield GameOver(then.winners, then.ranking)
        return
    for token, source in enumerate(state.tokens[leaver]):
        if source != YARD and then.tokens[leaver][token] == YARD:
            yield Withdrawn(leaver, token, source)
    if then.turn is not state.turn:
        yield TurnChanged(then.turn)
