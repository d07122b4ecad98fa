"""Telling a transition as events. The rules are asked, never repeated."""

from collections.abc import Iterator

from .colors import Color
from .engine.listing import only_walks
from .engine.plugins import Edit, edits
from .finding import check_turn, checked_leaver, checked_move
from .playing import apply, interrupted
from .rules import plays, turns
from .rules.landing import Events
from .values.board import YARD, homes
from .values.events import (
    Captured,
    Event,
    ExtraRoll,
    ExtraRollReason,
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
from .values.mappings import Tokens, put
from .values.moves import Action, Move, Resign, Skip, TokenMove
from .values.state import State


def events_for(state: State, action: Action) -> Events:
    """Return what *action* does in *state* and why, in order. An illegal one is refused.

    >>> state = new_game(2)
    >>> for event in events_for(state, find_move(state, 6, 0)):
    ...     print(event)
    Moved(player='red', token=0, source=-1, path=(0,))
    ExtraRoll(player='red', reasons=('six',))
    """
    return perform(state, action)[1]


def walk(state: State, move: Move) -> Iterator[tuple[State, TokenMove, Events]]:
    """Yield the board before each step of a move, the step, and its events from `Moved` on."""
    move = checked_move(state, move)
    for step, board, events in () if move.is_pass else plays.walk(state, move):
        yield state, step, (_moved(step), *events)
        state = board


def _moved(step: TokenMove) -> Moved:
    return Moved(step.color, step.token, step.source, step._path)


def perform(state: State, action: Action) -> tuple[State, Events]:
    """Check *action* once, and return both the next state and the events."""
    events: list[Event] = []
    reasons: tuple[ExtraRollReason, ...] = ()
    told = state.tokens
    if isinstance(action, Resign):
        events.append(Resigned(checked_leaver(state, action.player)))
        then = interrupted(state, action)
    elif isinstance(action, Skip):
        check_turn(state, action.player)
        events.append(Passed(state.turn, "skipped"))
        then = interrupted(state, action)
    elif (action := checked_move(state, action)).is_pass:
        events.append(Passed(state.turn, turns.why_pass(state, action.roll)))
        if back := turns.sent_back(state, action.roll):
            events.append(back)
        then = turns.after_pass(state, action.roll)
        reason = turns.why_throw_again(state, action.roll)
        told, reasons = then.tokens, (reason,) if reason else ()
    elif action.then is None and only_walks(state, action):
        then = apply(state, action)  # After a mere walk, only a 6 can keep the turn.
        return then, (_moved(action), *_outcome(state, then, ("six",)))
    else:
        for step, board, more in plays.walk(state, action):  # noqa: B007 - The last board counts.
            events += _moved(step), *more
        then = turns.after_play(board, action, tuple(events))
        told, reasons = board.tokens, turns.why_roll_again(state.rules, action.throw, tuple(events))

    for edit in edits(state, action, then) if state.rules.extra_rules else ():
        told = _tell_edit(events, told, then.tokens, edit)
        then = edit.state
    then = turns.counting_the_turn(state, then)
    is_resignation = isinstance(action, Resign)
    events += _departures(state, told, then, resignations_told=is_resignation)
    return then, (*events, *_outcome(state, then, () if is_resignation else reasons or ("rule",)))


def events_between(before: State, then: State, reason: str) -> Events:
    """Return the events that turn one state into another by decree. Each token is `Placed`."""
    events: list[Event] = []
    told = _tell_edit(events, before.tokens, before.tokens, Edit(reason, then, []))
    return (*events, *_departures(before, told, then), *_outcome(before, then, ()))


def _tell_edit(events: list[Event], told: Tokens, unedited: Tokens, edit: Edit) -> Tokens:
    """Add what a rule did to *events*, and return the tokens as the events now leave them."""
    home, state = homes(edit.state.rules.board), edit.state

    def tell(event: Event) -> None:
        nonlocal told
        events.append(event)
        if isinstance(event, Placed | Captured):
            target = event.target if isinstance(event, Placed) else YARD
            told = put(told, event.player, event.token, target)
            if target in home and event.source not in home:
                events.append(ReachedHome(event.player, event.token))

    def bring(color: Color, token: int, target: int) -> None:
        is_withdrawn = target == YARD and color not in state.active and not state.is_over
        if (source := told[color][token]) != target and not is_withdrawn:
            tell(Placed(color, token, source, target, edit.rule))

    for placement in edit.placements:
        if placement.events:
            for color, token, _, target in _differences(unedited, placement.before):
                bring(color, token, target)
            bring(placement.color, placement.token, placement.position)
            for event in placement.events:
                tell(event)
            unedited = placement.after
    for color, token, _, target in _differences(unedited, state.tokens):
        bring(color, token, target)
    return told


def _departures(
    state: State, told: Tokens, then: State, resignations_told: int = 0
) -> Iterator[Event]:
    """Tell who left, and whose tokens went with them. The events so far leave them as *told*."""
    if then.finished is not state.finished or then.resigned is not state.resigned:
        yield from (Finished(color) for color in then.finished if color not in state.finished)
        resigned = [color for color in then.resigned if color not in state.resigned]
        yield from map(Resigned, resigned[resignations_told:])
    if told is not then.tokens:
        for color, token, source, _ in _differences(told, then.tokens):
            yield Withdrawn(color, token, source)


def _outcome(state: State, then: State, reasons: tuple[ExtraRollReason, ...]) -> Iterator[Event]:
    """Tell the new scores, and who rolls next."""
    if state.rules.points:
        earlier = state.scores
        yield from (ScoreChanged(c, now) for c, now in then.scores.items() if now != earlier[c])
    if then.turn is not state.turn:
        yield TurnChanged(then.turn)
    elif reasons and not then.is_over:
        yield ExtraRoll(then.turn, reasons)
    if then.is_over:
        yield GameOver(then.winners, then.ranking)


def _differences(before: Tokens, now: Tokens) -> Iterator[tuple[Color, int, int, int]]:
    """Yield the colour, index, old position and new position of each token that differs."""
    for color, row in before.items():
        for token, (old, new) in enumerate(zip(row, now[color], strict=True)):
            if old != new:
                yield color, token, old, new
