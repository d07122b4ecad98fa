"""Who rolls next: extra rolls, passes, the limit on turns, and leaving the game."""

from collections.abc import Sequence

from ..colors import COLORS, Color
from ..dice import OFF_BOARD, Roll
from ..values import standings
from ..values.board import YARD, is_on_track
from ..values.events import Event, ExtraRollReason, PassReason, Placed, ReachedHome
from ..values.mappings import Tokens, put
from ..values.moves import TokenMove
from ..values.ruleset import Ruleset
from ..values.state import State, amend, by_color, derive
from .landing import has_capture, noting_arrivals


def is_lucky(rules: Ruleset, roll: Roll) -> bool:
    """Tell whether a roll counts as a 6, for the extra roll and for the third in a row."""
    if type(roll) is tuple:
        return roll[0] == 6 and (rules.either_six or roll[1] == 6)
    return roll == 6


def is_third_six(state: State, roll: Roll) -> bool:
    """Tell whether *roll* is forfeited. Sixes are only counted under ``third_six_forfeits``."""
    return state.sixes == 2 and is_lucky(state.rules, roll)


def goes_to_the_bank(state: State, roll: Roll) -> bool:
    """Tell whether *roll* is a 6 that is kept for later."""
    return state.rules.bank_sixes and roll == 6 and state.sixes < 2


def why_roll_again(
    rules: Ruleset, roll: Roll, events: Sequence[Event]
) -> tuple[ExtraRollReason, ...]:
    """Return why a play with these events earns an extra roll, if the player has not finished."""
    reasons: tuple[ExtraRollReason, ...] = ("six",) if is_lucky(rules, roll) else ()
    if events:
        if rules.capture_bonus and has_capture(events):
            reasons += ("capture",)
        if rules.home_bonus and ReachedHome in map(type, events):
            reasons += ("home",)
    return reasons


def after_play(board: State, events: Sequence[Event], play: TokenMove) -> State:
    """Return the state that a play's *board* leads to: a finish, an extra roll or the next turn."""
    if board.finished and not standings.movable_colors(board):
        return after_leaving(board, board.turn)
    roll = play.throw
    if why_roll_again(board.rules, roll, events):
        return same_turn(board, board.tokens, roll, play)
    return next_turn(board, board.tokens)


def why_pass(state: State, roll: Roll) -> PassReason:
    """Return why a player who must pass on *roll* moves nothing."""
    if roll is OFF_BOARD:
        return "off_board"
    if is_third_six(state, roll):
        return "third_six"
    return "banked" if goes_to_the_bank(state, roll) else "no_move"


def why_throw_again(state: State, roll: Roll) -> ExtraRollReason | None:
    """Return why a player who must pass on *roll* throws again, or None if the turn ends."""
    rules = state.rules
    if roll is OFF_BOARD:
        return None if rules.off_board_loss else "rethrow"
    if state.sixes and is_third_six(state, roll):
        return None
    if rules.three_tries and state.tries < 2 and standings.is_waiting_to_enter(state):
        return "another_try"
    if (rules.unplayable_six_rolls_again or rules.bank_sixes) and is_lucky(rules, roll):
        return "six"
    return None


def sent_back(state: State, roll: Roll) -> Placed | None:
    """Return the token that a third 6 sends to its yard. One that has left the track is spared."""
    if state.last_moved and is_third_six(state, roll):
        color, token = state.last_moved
        if is_on_track(state.rules.board, position := state.tokens[color][token]):
            return Placed(color, token, position, YARD, "third_six_returns")
    return None


def after_pass(state: State, roll: Roll) -> State:
    """Return the state after a legal pass."""
    reason = why_throw_again(state, roll)
    if reason is None:
        if state.last_moved and (back := sent_back(state, roll)):
            state = _to_the_yard(state, back.player, back.token)
        return next_turn(state, state.tokens)
    if reason == "rethrow":
        return state
    return same_turn(state, state.tokens, roll, None, state.tries + (reason == "another_try"))


def same_turn(
    state: State, tokens: Tokens, roll: Roll, play: TokenMove | None, tries: int = 0
) -> State:
    """Return the state in which the same player throws again, after a play or a pass."""
    rules = state.rules
    if not (rules.third_six_forfeits and is_lucky(rules, roll)):
        return derive(state, tokens, state.turn, 0, tries)
    last_moved = state.last_moved
    if rules.third_six_returns and play:
        last_moved = play.steps[-1].color, play.steps[-1].token
    return derive(state, tokens, state.turn, state.sixes + 1, tries, last_moved)


def next_turn(state: State, tokens: Tokens) -> State:
    """Return the state in which the next player is to roll. One who helps a partner still does."""
    rows, seat = tokens._rows, state.turn.seat
    gone = state.resigned + state.finished if state.rules.partner_tokens == "never" else ()
    while True:
        seat = (seat + 1) % len(rows)
        if rows[seat] and COLORS[seat] not in gone:
            return derive(state, tokens, COLORS[seat])


def counting_the_turn(before: State, then: State) -> State:
    """Return *then* with the turn counted if it has passed. After the last of all, it stays.

    This comes last, because an extra rule may pass the turn or keep it. It may also skip others.
    """
    player, limit = before.turn, before.rules.turn_limit
    if not limit or then.is_over or (then.turn is player and then.turns == before.turns):
        return then
    had = max(then.turns[player], min(before.turns[player] + 1, limit))
    then = amend(then, turns=by_color({**then.turns, player: had}))
    if had == limit and standings.is_out_of_turns(then):
        return _ended(amend(then, turn=player))
    return then


def _ended(state: State) -> State:
    return amend(state, sixes=0, tries=0, last_moved=None, is_over=True)


def after_leaving(state: State, leaver: Color) -> State:
    """Return what follows from a state that has just listed *leaver* as finished or resigned."""
    if standings.has_ended(state):
        return _ended(state)
    for token, position in enumerate(state.tokens[leaver]):
        if standings.is_in_play(position, state.rules):
            state = _to_the_yard(state, leaver, token)
    loses_the_turn = leaver is state.turn and state.rules.partner_tokens == "never"
    return next_turn(state, state.tokens) if loses_the_turn else state


def _to_the_yard(state: State, color: Color, token: int) -> State:
    return noting_arrivals(amend(state, tokens=put(state.tokens, color, token, YARD)), color, YARD)
