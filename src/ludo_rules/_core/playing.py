"""From one state to the next: by a move, by leaving, or by the decree of a rule or a host."""

from collections.abc import Iterable

import attrs

from .colors import Color
from .engine.listing import last, only_walks
from .engine.plugins import Placement, edits, running
from .errors import InvalidStateError, refuse
from .finding import check_game_is_on, checked_leaver, checked_move
from .inputs import items_of, quote
from .rules import turns
from .rules.landing import do, landing, put_down
from .rules.obstacles import why_barred
from .rules.plays import walk
from .values import standings
from .values.events import Captured
from .values.mappings import put
from .values.moves import Action, Move, Resign, Skip
from .values.state import State, amend, checked_player, checked_token
from .values.state_faults import play_faults, position_fault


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
    if move.is_pass:
        then = turns.after_pass(state, move.roll)
    elif move.then is None:
        board, events = do(state, move)
        then = turns.after_play(board, move, events)
    else:
        events = ()
        for _, board, more in walk(state, move):  # noqa: B007 - The last board counts.
            events += more
        then = turns.after_play(board, move, events)
    return _settled(state, move, then)


def _settled(state: State, action: Action, then: State) -> State:
    """Let the extra rules change the next state, and then count the turn."""
    if state.rules.extra_rules and (changed := edits(state, action, then)):
        then = changed[-1].state
    return turns.counting_the_turn(state, then) if state.rules.turn_limit else then


def captures(state: State, move: Move) -> tuple[tuple[Color, int], ...]:
    """Return the ``(color, token)`` pairs that *move* captures.

    >>> state = State(tokens={"red": [28, 5, 5, 5], "yellow": [YARD, 4, 9, 9]}, turn="red")
    >>> captures(state, find_move(state, 2, 0))
    (('yellow', 1),)
    """
    move = checked_move(state, move)
    if move.is_pass or (move.then is None and only_walks(state, move)):
        return ()
    events = [event for *_, more in walk(state, move) for event in more]
    return tuple([(event.player, event.token) for event in events if isinstance(event, Captured)])


def resign(state: State, player: Color | str) -> State:
    """Return the state after *player* resigns, on their turn or not.

    >>> resign(new_game(2), "red").winner
    'yellow'
    """
    action = Resign(player=checked_leaver(state, player))
    return _settled(state, action, interrupted(state, action))


def skip_turn(state: State) -> State:
    """Return the state after the player to move loses the turn, as on a time-out.

    >>> skip_turn(new_game(4)).turn
    'green'
    """
    check_game_is_on(state)
    action = Skip(player=state.turn)
    return _settled(state, action, interrupted(state, action))


def interrupted(state: State, action: Resign | Skip) -> State:
    """Return the state after a legal skip or resignation, before it is settled."""
    if isinstance(action, Skip):
        return turns.next_turn(state, state.tokens)
    leaver = action.player
    return turns.after_leaving(amend(state, resigned=(*state.resigned, leaver)), leaver)


def place(
    state: State, color: Color | str, token: int, position: int, *, capture: bool = False
) -> State:
    """Return *state* with one token put on *position*. It does not jump, and earns no bonus.

    The turn stays, unless the token finishes its owner. A result that cannot occur, such as two
    opponents on a square that is not safe, is an `InvalidStateError`.

    >>> place(new_game(2), "yellow", 3, 20).tokens["yellow"]
    (-1, -1, -1, 20)

    :param capture: Land as a move would, and capture whoever it would. A cell that a move cannot
        end on, such as that of an opposing block, is then an `InvalidStateError` too.
    """
    check_game_is_on(state)
    color, token = checked_token(state, color, token)
    if fault := position_fault(position, state.rules):
        raise InvalidStateError(fault)
    if not isinstance(capture, bool):
        raise InvalidStateError(f"capture must be True or False, not {quote(capture)}")
    if (position := int(position)) == state.tokens[color][token]:
        return state
    if color not in state.active:
        raise InvalidStateError(f"{color} has left the game, so its tokens stay where they are")
    if capture and (reason := why_barred(state, color, token, (position,))):
        raise InvalidStateError(f"{color}'s token {token} cannot land on {position}: {reason}")

    events = landing(state, color, token, position) if capture else ()
    then, _ = put_down(state, color, token, position, events)
    tries = state.tries if standings.is_waiting_to_enter(then) else 0
    moved = state.last_moved
    is_kept = moved and standings.could_have_moved(then, *moved)
    then = amend(then, tries=tries, last_moved=moved if is_kept else None)
    if color in then.finished:
        then = turns.after_leaving(then, color)
    refuse(InvalidStateError, play_faults(then))
    if call := running.get():
        call.placements.append(Placement(state.tokens, then.tokens, color, token, position, events))
    return then


def end_game(state: State, ranking: Iterable[Color | str] | None = None) -> State:
    """Return *state* with the game over now, and the board as it stands.

    The *ranking* names every player, best first. It defaults to the present one, and under
    ``points`` equal scores then share the win. Under ``teams`` the first player's team has won,
    so their partner moves up beside them.

    >>> end_game(new_game(3), ["green", "red", "yellow"]).winner
    'green'
    """
    check_game_is_on(state)
    names = state.ranking if ranking is None else items_of(ranking)
    if not names or isinstance(ranking, set | frozenset):
        raise InvalidStateError(f"a ranking lists the players, best first, not {quote(ranking)}")
    order = tuple(checked_player(state, name) for name in names)
    if state.rules.teams:
        order = standings.team_first(order, order[0])
    tied = ranking is None and state.rules.points and len(standings.leaders(state)) > 1
    return attrs.evolve(state, final_ranking=order, tied=tied, sixes=0, tries=0, last_moved=None)
