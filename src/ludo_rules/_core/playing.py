"""From one state to the next, by a move, a skip or a resignation, and the events that tell it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Final

from .colors import Color
from .decrees import differences, tell_edit
from .engine.listing import last, only_walks
from .engine.plugins import Edit, edits
from .finding import check_turn, checked_leaver, checked_move
from .rules import plays, turns
from .values import events as ev
from .values.events import Event, Events, ExtraRollReason
from .values.mappings import Tokens, put
from .values.moves import Action, Move, Resign, Skip, TokenMove
from .values.state import State, amend, check_state

# Nearly every roll has these two, and sharing one takes a fifth of the time of making it.
_shared_moved: Final = lru_cache(maxsize=8192)(ev.Moved)
_turn_changed: Final = lru_cache(ev.TurnChanged)


def apply(state: State, move: Move) -> State:
    """Return the state after *move*, or raise an `IllegalMoveError` that says why not.

    The move is always checked, but its roll is taken on trust: a server that must not trust
    it uses `ludo_rules.referee.Match`.

    >>> state = new_game(2)
    >>> apply(state, find_move(state, 6, 0))
    State(tokens={'red': (0, -1, -1, -1), 'yellow': (-1, -1, -1, -1)}, turn='red', sixes=1)
    """
    # This runs on every roll, so it spells out the usual cases of `checked_move` and `only_walks`:
    # the move was just listed, and its effect need not be worked out.
    listed_for, moves = last[0]
    for listed in moves if listed_for is state else ():
        if listed is move:
            break
    else:
        move = checked_move(state, move)
    if move.is_pass:
        return after(state, move)
    tokens, step = state.tokens, move
    while (meetings := step._meetings) is not None:
        for seat, theirs in meetings:
            if theirs in tokens._rows[seat]:
                return after(state, move)
        tokens = put(tokens, step.color, step.token, step.target)
        if step.then is None:
            roll = move.dice or move.thrown or move.roll
            if roll == 6 or (move.dice and turns.is_lucky(state.rules, roll)):
                return turns.same_turn(state, tokens, roll, move)
            then = turns.next_turn(state, tokens)
            return turns.counting_the_turn(state, then) if state.rules.turn_limit else then
        step = step.then
    return after(state, move)


def after(state: State, move: Move) -> State:
    """Return the state after one of the moves that `legal_moves` gave for it."""
    rules = state.rules
    if move.is_pass:
        then = turns.after_pass(state, move.roll)
    else:
        board, events = plays.made(state, move)
        then = turns.after_play(board, events, move)
    if rules.extra_rules and (changed := edits(state, move, then)):
        then = changed[-1].state
    return turns.counting_the_turn(state, then) if rules.turn_limit else then


def resign(state: State, player: Color | str) -> State:
    """Return the state after *player* resigns, on their turn or not.

    >>> resign(new_game(2), "red").winner
    'yellow'
    """
    return perform(state, Resign(player=player))[0]


def skip_turn(state: State) -> State:
    """Return the state after the player to move loses the turn, as on a time-out.

    >>> skip_turn(new_game(4)).turn
    'green'
    """
    check_state(state)
    return perform(state, Skip(player=state.turn))[0]


def captures(state: State, move: Move) -> tuple[tuple[Color, int], ...]:
    """Return the ``(color, token)`` pairs that *move* captures.

    >>> state = State(tokens={"red": [28, 5, 5, 5], "yellow": [YARD, 4, 9, 9]}, turn="red")
    >>> captures(state, find_move(state, 2, 0))
    (('yellow', 1),)
    """
    move = checked_move(state, move)
    if move.is_pass or (move.then is None and only_walks(state, move)):
        return ()
    _, events = plays.made(state, move)
    return tuple([(hit.player, hit.token) for hit in events if isinstance(hit, ev.Captured)])


def events_for(state: State, action: Action) -> Events:
    """Return what *action* does in *state* and why, in order. An illegal one is refused.

    >>> state = new_game(2)
    >>> for event in events_for(state, find_move(state, 6, 0)):
    ...     print(event)
    Moved(player='red', token=0, source=-1, path=(0,))
    ExtraRoll(player='red', reasons=('six',))
    """
    return perform(state, action)[1]


def perform(state: State, action: Action) -> tuple[State, Events]:
    """Check *action* once, and return both the next state and the events."""
    check_state(state)
    events: list[Event] = []
    reasons: tuple[ExtraRollReason, ...] = ()
    told = state.tokens  # Where the events so far leave them.
    if isinstance(action, Resign):
        leaver = checked_leaver(state, action.player)
        events.append(ev.Resigned(leaver))
        then = turns.after_leaving(amend(state, resigned=(*state.resigned, leaver)), leaver)
    elif isinstance(action, Skip):
        check_turn(state, action.player)
        events.append(ev.Passed(state.turn, "skipped"))
        then = turns.next_turn(state, told)
    elif (action := checked_move(state, action)).is_pass:
        events.append(ev.Passed(state.turn, turns.why_pass(state, action.roll)))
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
        then = turns.after_play(board, events, action)
        told, reasons = board.tokens, turns.why_roll_again(state.rules, action.throw, events)

    for edit in edits(state, action, then) if state.rules.extra_rules else ():
        told = tell_edit(events, told, then.tokens, edit)
        then = edit.state
    then = turns.counting_the_turn(state, then)
    is_resignation = isinstance(action, Resign)
    events += _departures(state, told, then, resignations_told=is_resignation)
    return then, (*events, *_outcome(state, then, () if is_resignation else reasons or ("rule",)))


def walk(state: State, move: Move) -> Iterator[tuple[State, TokenMove, Events]]:
    """Yield the board before each step of a move, the step, and its events from `Moved` on."""
    move = checked_move(state, move)
    for step, board, events in () if move.is_pass else plays.walk(state, move):
        yield state, step, (_moved(step), *events)
        state = board


def events_between(before: State, then: State, reason: str) -> Events:
    """Return the events that turn one state into another by decree. Each token is `Placed`."""
    events: list[Event] = []
    told = tell_edit(events, before.tokens, before.tokens, Edit(reason, then, []))
    return (*events, *_departures(before, told, then), *_outcome(before, then, ()))


def _moved(step: TokenMove) -> ev.Moved:
    return _shared_moved(step.color, step.token, step.source, step._path)


def _departures(
    state: State, told: Tokens, then: State, resignations_told: int = 0
) -> Iterator[Event]:
    """Tell who left, and whose tokens went with them. The events so far leave them as *told*."""
    if then.finished is not state.finished or then.resigned is not state.resigned:
        yield from (ev.Finished(color) for color in then.finished if color not in state.finished)
        resigned = [color for color in then.resigned if color not in state.resigned]
        yield from map(ev.Resigned, resigned[resignations_told:])
    if told is not then.tokens:
        for color, token in differences(told, then.tokens):
            yield ev.Withdrawn(color, token, told[color][token])


def _outcome(state: State, then: State, reasons: tuple[ExtraRollReason, ...]) -> Iterator[Event]:
    """Tell the new scores, and who rolls next."""
    if state.rules.points:
        earlier = state.scores
        yield from (ev.ScoreChanged(c, now) for c, now in then.scores.items() if now != earlier[c])
    if then.turn is not state.turn:
        yield _turn_changed(then.turn)
    elif reasons and not then.is_over:
        yield ev.ExtraRoll(then.turn, reasons)
    if then.is_over:
        yield ev.GameOver(then.winners, then.ranking)
