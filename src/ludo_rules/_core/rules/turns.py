"""Who rolls next: extra rolls, passes, and leaving the game."""

from ..values.actions import Pass, TokenMove
from ..values.board import YARD
from ..values.colors import Color
from ..values.dice import OFF_BOARD, Roll
from ..values.events import Event, ExtraRollReason, ReachedHome
from ..values.state import State, amend, derive
from ..values.tokens import Tokens
from . import standings
from .captures import has_capture


def is_third_six(state: State, roll: Roll) -> bool:
    """Tell whether *roll* is forfeited. Sixes are only counted under ``third_six_forfeits``."""
    return state.sixes == 2 and roll in state.rules._tables.lucky_rolls


def bonuses(
    state: State, move: TokenMove, events: tuple[Event, ...]
) -> tuple[ExtraRollReason, ...]:
    """Return why a move with these events earns an extra roll, if the player has not finished."""
    rules = state.rules
    is_lucky = (move.dice or move.roll) in rules._tables.lucky_rolls
    reasons: tuple[ExtraRollReason, ...] = ("six",) if is_lucky else ()
    if events:
        if rules.capture_bonus and has_capture(events):
            reasons += ("capture",)
        if rules.home_bonus and ReachedHome in map(type, events):
            reasons += ("home",)
    return reasons


def why_throw_again(state: State, roll: Roll) -> ExtraRollReason | None:
    """Return why a player who must pass on *roll* throws again, or None if the turn ends."""
    rules = state.rules
    if roll is OFF_BOARD:
        return None if rules.off_board_loss else "rethrow"
    if state.sixes and is_third_six(state, roll):
        return None
    has_a_try = rules.three_tries and state.tries < 2
    if has_a_try and standings.is_waiting_to_enter(state.tokens[state.turn], rules):
        return "another_try"
    if rules.unplayable_six_rolls_again and roll in rules._tables.lucky_rolls:
        return "six"
    return None


def after_pass(state: State, move: Pass) -> State:
    """Return the state after a legal pass."""
    reason = why_throw_again(state, move.roll)
    if reason is None:
        return next_turn(state, state.tokens)
    if reason == "rethrow":
        return state
    tries = state.tries + 1 if reason == "another_try" else state.tries
    return same_turn(state, state.tokens, move.roll, tries)


def same_turn(state: State, tokens: Tokens, roll: Roll, tries: int) -> State:
    """Return the state in which the same player throws again after *roll*."""
    rules = state.rules
    counts = rules.third_six_forfeits and roll in rules._tables.lucky_rolls
    return derive(state, tokens, state.turn, state.sixes + 1 if counts else 0, tries)


def next_turn(state: State, tokens: Tokens) -> State:
    """Return the state in which the next active player is to roll."""
    clockwise = state.rules._tables.clockwise
    turn = clockwise[state.turn.seat]
    while not tokens._rows[turn.seat] or turn in state.finished or turn in state.resigned:
        turn = clockwise[turn.seat]
    return derive(state, tokens, turn)


def after_finishing(state: State, player: Color) -> State:
    """Return the state after *player*, who has enough tokens home, leaves the game."""
    return _after_leaving(amend(state, finished=(*state.finished, player)), player)


def after_resigning(state: State, player: Color) -> State:
    """Return the state after an active *player* gives up."""
    return _after_leaving(amend(state, resigned=(*state.resigned, player)), player)


def _after_leaving(state: State, leaver: Color) -> State:
    if standings.is_over(state.rules, len(state.tokens), state.finished, state.resigned):
        return amend(state, sixes=0, tries=0, is_over=True)
    tokens = state.tokens
    for token, position in enumerate(tokens[leaver]):
        if standings.is_in_play(position, state.rules):
            tokens = tokens._put(leaver, token, YARD)
    return next_turn(state, tokens) if leaver is state.turn else amend(state, tokens=tokens)
