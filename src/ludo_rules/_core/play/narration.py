"""Telling a transition as events. The rules are asked, never repeated."""

from collections.abc import Iterator

from ..rules import turns
from ..rules.extra_rules import edits
from ..values.actions import Action, Move, Resign, Skip, TokenMove
from ..values.board import YARD
from ..values.colors import Color
from ..values.dice import OFF_BOARD
from ..values.events import (
    Event,
    ExtraRoll,
    ExtraRollReason,
    Finished,
    GameOver,
    Moved,
    Passed,
    PassReason,
    Placed,
    ReachedHome,
    Resigned,
    TurnChanged,
    Withdrawn,
)
from ..values.state import State
from ..values.tokens import Tokens
from .finding import checked_move
from .refusals import check_turn
from .transitions import effect_of, resign, settled, skip_turn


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
        return then, tuple(_consequences(state, state.tokens, then, ()))
    if isinstance(action, Skip):
        check_turn(state, action.player)
        then = skip_turn(state)
        return then, (Passed(state.turn, "skipped"), TurnChanged(then.turn))
    return _perform_move(state, checked_move(state, action))


def _perform_move(state: State, move: Move) -> tuple[State, tuple[Event, ...]]:
    events: list[Event]
    if isinstance(move, TokenMove):
        told, effect = effect_of(state, move)
        events = [Moved(move.player, move.token, move.source, move._path), *effect]
        then, reasons = settled(state, move, told, effect), turns.bonuses(state, move, effect)
    else:
        told, events = state.tokens, [Passed(move.player, _why_pass(state, move))]
        then, reason = turns.after_pass(state, move), turns.why_throw_again(state, move.roll)
        reasons = (reason,) if reason else ()

    for rule, edited in edits(state, move, then) if state.rules.extra_rules else ():
        for color, token, _, target in _differences(then.tokens, edited.tokens):
            source = told[color][token]
            is_withdrawn = target == YARD and color not in edited.active and not edited.is_over
            if source != target and not is_withdrawn:
                events += _placing(state, Placed(color, token, source, target, rule))
                told = told._put(color, token, target)
        then = edited
    return then, (*events, *_consequences(state, told, then, reasons or ("rule",)))


def _why_pass(state: State, move: Move) -> PassReason:
    if move.roll is OFF_BOARD:
        return "off_board"
    return "third_six" if turns.is_third_six(state, move.roll) else "no_move"


def _placing(state: State, placed: Placed) -> Iterator[Event]:
    yield placed
    if state.rules.board.is_home(placed.target) and not state.rules.board.is_home(placed.source):
        yield ReachedHome(placed.player, placed.token)


def _consequences(
    state: State, told: Tokens, then: State, reasons: tuple[ExtraRollReason, ...]
) -> Iterator[Event]:
    """Tell who left, and who rolls next. The events so far leave the tokens as *told*."""
    if then.finished is not state.finished or then.resigned is not state.resigned:
        yield from map(Finished, then.finished[len(state.finished) :])
        yield from map(Resigned, then.resigned[len(state.resigned) :])
    if told is not then.tokens:
        for color, token, source, _ in _differences(told, then.tokens):
            yield Withdrawn(color, token, source)
    if then.turn is not state.turn:
        yield TurnChanged(then.turn)
    elif reasons and not then.is_over:
        yield ExtraRoll(then.turn, reasons)
    if then.is_over:
        yield GameOver(then.winners, then.ranking)


def _differences(before: Tokens, after: Tokens) -> Iterator[tuple[Color, int, int, int]]:
    """Yield the colour, index, old position and new position of each token that differs."""
    for color, row in before.items():
        for token, (old, new) in enumerate(zip(row, after[color], strict=True)):
            if old != new:
                yield color, token, old, new
