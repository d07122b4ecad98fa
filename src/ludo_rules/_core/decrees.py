"""Changing a game by the decree of a rule or a host, and telling such a change as events."""

from collections.abc import Iterable, Iterator

import attrs

from .colors import Color
from .engine.plugins import Edit, Placement, running
from .errors import InvalidStateError, refuse
from .finding import check_game_is_on
from .inputs import checked_switch, items_of, quote
from .rules import landing, obstacles, turns
from .values import standings
from .values.board import YARD, homes
from .values.events import Captured, Event, Placed, ReachedHome
from .values.mappings import Tokens, put
from .values.state import State, amend, checked_player, checked_position, checked_token
from .values.state_faults import play_faults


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
    position = checked_position(state, position)
    capture = checked_switch("capture", capture, InvalidStateError)
    if position == state.tokens[color][token]:
        return state
    if color not in state.active:
        raise InvalidStateError(f"{color} has left the game, so its tokens stay where they are")
    if capture and (reason := obstacles.why_barred(state, color, token, (position,))):
        raise InvalidStateError(f"{color}'s token {token} cannot land on {position}: {reason}")

    events = landing.landing(state, color, token, position) if capture else ()
    then, _ = landing.put_down(state, color, token, position, events)
    tries = state.tries if standings.is_waiting_to_enter(then) else 0
    then = amend(then, tries=tries, last_moved=standings.if_just_moved(then, state.last_moved))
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


def tell_edit(events: list[Event], told: Tokens, unedited: Tokens, edit: Edit) -> Tokens:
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
            for color, token in differences(unedited, placement.before):
                bring(color, token, placement.before[color][token])
            bring(placement.color, placement.token, placement.position)
            for event in placement.events:
                tell(event)
            unedited = placement.after
    for color, token in differences(unedited, state.tokens):
        bring(color, token, state.tokens[color][token])
    return told


def differences(before: Tokens, now: Tokens) -> Iterator[tuple[Color, int]]:
    """Yield the colour and index of each token that stands elsewhere now."""
    for color, row in before.items():
        yield from ((color, token) for token, at in enumerate(row) if at != now[color][token])
