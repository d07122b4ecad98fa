"""Changing a game by decree, as an extra rule or a host does."""

from collections.abc import Iterable

import attrs

from ..errors import InvalidStateError, refuse
from ..inputs import items_of, quote
from ..rules import standings, turns
from ..values.colors import Color
from ..values.state import State, amend, checked_player, checked_token
from ..values.state_faults import play_faults, position_fault
from .refusals import check_game_is_on


def place(state: State, color: Color | str, token: int, position: int) -> State:
    """Return *state* with one token put on *position*. It captures nothing, and does not jump.

    The turn stays, unless the token finishes its owner. A result that cannot occur, such as two
    opponents on a square that is not safe, is an `InvalidStateError`.

    >>> place(new_game(2), "yellow", 3, 20).tokens["yellow"]
    (-1, -1, -1, 20)
    """
    check_game_is_on(state)
    player, token = checked_token(state, color, token)
    if fault := position_fault(position, state.rules):
        raise InvalidStateError(fault)
    if position == state.tokens[player][token]:
        return state
    if player not in state.active:
        raise InvalidStateError(f"{player} has left the game, so its tokens stay where they are")
    then = amend(state, tokens=state.tokens._put(player, token, int(position)))
    if player is state.turn and not standings.is_waiting_to_enter(then.tokens[player], state.rules):
        then = amend(then, tries=0)
    if standings.has_finished(then.tokens[player], state.rules):
        then = turns.after_finishing(then, player)
    refuse(InvalidStateError, play_faults(then))
    return then


def end_game(state: State, ranking: Iterable[Color | str] | None = None) -> State:
    """Return *state* with the game over now, and the board as it stands.

    The *ranking* names every player, best first. It defaults to the present one. Under ``teams``
    the first player's team has won, so their partner moves up beside them.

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
    return attrs.evolve(state, final_ranking=order, sixes=0, tries=0)
