"""Changing a game by decree, as an extra rule or a host does."""

from collections.abc import Iterable

import attrs

from .colors import Color
from .engine.plugins import Placement, running
from .errors import InvalidStateError, refuse
from .finding import check_game_is_on
from .inputs import items_of, quote
from .rules.landing import landing, put_down
from .rules.obstacles import why_barred
from .rules.turns import after_leaving
from .values import standings
from .values.state import State, amend, checked_player, checked_token
from .values.state_faults import play_faults, position_fault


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
        then = after_leaving(then, color)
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
