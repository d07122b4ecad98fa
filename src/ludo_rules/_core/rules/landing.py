"""What a step does where it ends: who is captured, and what becomes of the mover.

The next state, the events and `captures` all read it from here.
"""

from collections.abc import Sequence

from ..colors import Color
from ..values import standings
from ..values.board import START, YARD, Path, Place, cell_of, homes, meetings
from ..values.events import BonusEarned, Captured, Event, Events, Placed, ReachedHome
from ..values.mappings import put
from ..values.moves import TokenMove
from ..values.ruleset import Ruleset
from ..values.state import State, amend, by_color, derive
from .obstacles import ousted, why_barred
from .paths import USUAL, crossing, gait_of, jump_target


def do(state: State, step: TokenMove) -> tuple[State, Events]:
    """Return the board after one legal step, and what happened once the token had walked.

    It lands, it may jump, it may be home, and it may earn a bonus. The turn is not settled yet.
    """
    rules, color, token = state.rules, step.color, step.token
    events = landing(state, color, token, step.target)
    if rules.jump_squares and step.rule is None and not _is_carried_off(color, events):
        gait = USUAL if has_capture(events) else gait_of(state, color)
        events += _jump(state, color, token, step.target, gait)
    board, events = put_down(state, color, token, step.target, events)
    if (rules.capture_steps or rules.home_steps) and events and standings.movable_colors(board):
        if rules.capture_steps and has_capture(events):
            events += (BonusEarned(state.turn, rules.capture_steps, "capture"),)
        elif rules.home_steps and ReachedHome in map(type, events):
            events += (BonusEarned(state.turn, rules.home_steps, "home"),)
    return board, events


def encounters(rules: Ruleset, color: Color, source: int, target: int) -> tuple[Place, ...] | None:
    """Return where another colour would make a step more than a walk, or None if it is anyway."""
    board = rules.board
    cell, met = cell_of(board, color, target), meetings(board, color, target)
    reaches_home = target in homes(board) and source not in homes(board)
    if reaches_home or cell in rules.jump_squares or rules.extra_rules:
        return None
    if rules.barriers:  # A cell may be full, and who came later to a start may change.
        leaves_a_start = cell_of(board, color, source) in board.start_squares
        return met + meetings(board, color, source) if leaves_a_start else met
    return () if cell in rules.safe_squares and not rules.repel else met


def landing(state: State, color: Color, token: int, position: int) -> Events:
    """Return what happens between a token that lands on a position and the opponents there."""
    rules = state.rules
    taken: list[Captured] = []
    for owner, theirs in standings.opponents_on(state, color, position):
        is_safe = is_protected(state, owner, theirs, on_movers_start=position == START)
        if not is_safe or (rules.barriers and owner is ousted(state, color, token, position)):
            row = state.tokens[owner]
            taken += [Captured(owner, n, at, color) for n, at in enumerate(row) if at == theirs]
        elif rules.repel:
            return (Placed(color, token, position, YARD, "repel"),)

    events: Events = ()
    for victim in taken[:1] if rules.capturer_goes_home else taken:
        events += (victim,)
        if rules.capture_to_start:
            events += (Placed(victim.player, victim.token, YARD, START, "capture_to_start"),)
    if taken and rules.capturer_goes_home:
        events += (Placed(color, token, position, rules.board.home, "capturer_goes_home"),)
    return events


def is_protected(state: State, owner: Color, position: int, *, on_movers_start: bool) -> bool:
    """Tell whether a colour's tokens on a position survive an opponent's landing there."""
    rules = state.rules
    if cell_of(rules.board, owner, position) in rules.safe_squares:
        return True
    if rules.own_start_safe and position == START:
        return True
    is_pair = rules.safe_pairs and state.tokens[owner].count(position) > 1
    return is_pair and not (rules.own_start_safe and on_movers_start)


def is_kick(state: State, color: Color, token: int, name: str, path: Path) -> bool:
    """Tell whether a kick exists: it captures, and a side kick crosses an empty cell."""
    across = crossing(state.rules.board, path[-2]) if name == "side_kick" else None
    if across and standings.crowd_on(state, color, across.between):
        return False
    return has_capture(landing(state, color, token, path[-1]))


def _jump(state: State, color: Color, token: int, position: int, gait: int) -> Events:
    """Return the jump from a position, if any. The token stays if a step there would be barred."""
    target = jump_target(state.rules, color, position, gait)
    if target is None or why_barred(state, color, token, (target,)):
        return ()
    return Placed(color, token, position, target, "jump"), *landing(state, color, token, target)


def put_down(
    state: State, color: Color, token: int, position: int, events: Events
) -> tuple[State, Events]:
    """Return the board once a token is on a position and the *events* of its landing are over.

    The events come back too, with the token's homecoming added if it is one.
    """
    rules, tokens, end = state.rules, put(state.tokens, color, token, position), position
    for event in events:
        if isinstance(event, Captured):
            tokens = put(tokens, event.player, event.token, YARD)
        elif isinstance(event, Placed):
            tokens = put(tokens, event.player, event.token, event.target)
            end = event.target if event.player is color else end
    board = derive(state, tokens, state.turn, state.sixes)

    home = homes(rules.board)
    if end in home and state.tokens[color][token] not in home:
        events += (ReachedHome(color, token),)
        if standings.tokens_home(tokens[color], rules) == standings.tokens_needed(rules):
            board = amend(board, finished=(*state.finished, color))
    if rules.capture_first and has_capture(events):
        free = (*state.has_captured, color)
        board = amend(board, has_captured=tuple(other for other in tokens if other in free))
    return noting_arrivals(board, color, position) if rules.barriers else board, events


def noting_arrivals(state: State, mover: Color, position: int) -> State:
    """Return *state* knowing who came later to each start, once a token has gone to a position."""
    is_a_start = position % state.rules.board.arm_length == 0
    if not (state.later_arrivals or is_a_start):
        return state
    later = {c: state.later_arrivals.get(c, mover) for c in standings.contested_starts(state)}
    return amend(state, later_arrivals=by_color(later))


def has_capture(events: Sequence[Event]) -> bool:
    """Tell whether a token is captured in *events*."""
    return Captured in map(type, events)


def _is_carried_off(color: Color, events: Events) -> bool:
    return any(isinstance(event, Placed) and event.player is color for event in events)
