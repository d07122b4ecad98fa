"""What one die's move does. The next state, the events and `captures` all read it from here."""

from typing import TypeAlias

from ..speed.listing import shared
from ..values.actions import TokenMove
from ..values.board import YARD
from ..values.events import Captured, Event, Placed, ReachedHome
from ..values.state import State, amend, derive
from ..values.tokens import Tokens
from .captures import has_capture, landing, opponents_on
from .jumps import jump
from .paths import must_lap
from .standings import has_finished

# The tokens after a move, and what happened once it had walked. Mostly that is nothing.
Effect: TypeAlias = tuple[Tokens, tuple[Event, ...]]


def step_effect(state: State, step: TokenMove) -> Effect:
    """Return the effect of one legal step: the token lands, it may jump, and it may be home."""
    rules, player, token, here = state.rules, step.player, step.token, step.target
    tokens = state.tokens._put(player, token, here)
    met = opponents_on(state, here)
    events = landing(state, token, here, met) if met else ()
    if rules.jump_squares and step.rule is None and Placed not in map(type, events):
        laps = must_lap(state, player) and not has_capture(events)
        events += jump(state, token, here, laps=laps)

    for event in events:
        if type(event) is Captured:
            tokens = tokens._put(event.player, event.token, YARD)
        elif isinstance(event, Placed):
            tokens = tokens._put(player, token, here := event.target)
    if here in rules._tables.homes and step.source not in rules._tables.homes:
        events += (shared(ReachedHome, player, token),)
    return tokens, events


def finishes(state: State, tokens: Tokens, events: tuple[Event, ...]) -> bool:
    """Tell whether an effect brings home the last token that the player to move needs."""
    return isinstance(events[-1], ReachedHome) and has_finished(tokens[state.turn], state.rules)


def board_after(state: State, tokens: Tokens, events: tuple[Event, ...]) -> State:
    """Return *state* as an effect leaves it, before anything is settled about the turn."""
    then = derive(state, tokens, state.turn, state.sixes)
    if events and must_lap(state, state.turn) and has_capture(events):
        free = (*state.has_captured, state.turn)
        return amend(then, has_captured=tuple(color for color in tokens if color in free))
    return then
