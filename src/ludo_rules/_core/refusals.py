"""Checking what a caller asks for, and saying why not.

`legal_moves` alone decides what is legal. This module only works out which reason to give,
and the order of its checks is the documented order of the reasons.
"""

from .actions import Move, Pass, TokenMove
from .board import COLORS, HOME, YARD, Color, color_named, entry_rolls, steps_to_go
from .dice import OFF_BOARD, Roll, checked_roll
from .errors import IllegalMoveError, InvalidRulesetError, Reason
from .inputs import listed, quote, whole
from .legality import is_third_six, kept_by, legal_moves, not_a_move, unfiltered
from .standings import is_active
from .state import State, not_a_state
from .tables import layer


def find_move(state: State, roll: Roll, token: int | None, *, target: int | None = None) -> Move:
    """Return the legal move of *token*, or raise an `IllegalMoveError` that says why not.

    A *token* of None asks for the pass. With a *target*, the move must end there.

    >>> find_move(new_game(), 6, 2)
    TokenMove(player='red', roll=6, token=2, source=-1, target=0)
    >>> find_move(new_game(), 5, 2)
    Traceback (most recent call last):
    ludo_rules.IllegalMoveError: red's token 2 is in the yard and needs a 6, not a 5
    """
    roll = checked_roll(roll)
    check_game_is_on(state)
    if token is None:
        passing = _find_pass(state, roll)
        if target is not None:
            raise IllegalMoveError("a pass moves no token, so it has no target", Reason.MISMATCH)
        return passing
    move = _find_token_move(state, roll, token)
    if target is not None:
        _check_end(move, "ends on", move.target, target)
    return move


def checked_move(state: State, move: Move) -> Move:
    """Return the engine's own copy of *move*, or raise the error that says why it is illegal."""
    if is_plainly_legal(state, move):
        return move
    if not isinstance(move, TokenMove | Pass):
        check_game_is_on(state)
        raise not_a_move(move)
    roll = checked_roll(move.roll)
    check_turn(state, move.player)
    if move.is_pass:
        return _find_pass(state, roll)
    legal = _find_token_move(state, roll, move.token)
    _check_end(legal, "starts from", legal.source, move.source)
    _check_end(legal, "ends on", legal.target, move.target)
    return legal


def is_plainly_legal(state: State, move: Move) -> bool:
    """Tell, cheaply, whether *move* is the very object that `legal_moves` would list.

    False is no verdict: the full check follows. Identity also vouches for the type of each field.
    """
    try:
        if not isinstance(move, TokenMove):
            return legal_moves(state, move.roll)[0] is move
        rules = state.rules
        if state.is_over or rules.filters or (state.sixes and is_third_six(state, move.roll)):
            return False
        seat = state.turn.seat
        lane = rules._lanes[seat]
        reach = lane.reach[move.roll]
        source = state.tokens._rows[seat][move.token]
        return reach.moves[move.token][source] is move and not (
            rules.blocks and state.tokens._stacks() & lane.opposing & reach.crossed[source]
        )
    except (AttributeError, LookupError, TypeError):
        return False


def check_game_is_on(state: State) -> None:
    """Refuse anything once the game is over."""
    if not isinstance(state, State):
        raise not_a_state(state)
    if state.is_over:
        raise IllegalMoveError(f"the game is over: {listed(state.winners)} won", Reason.GAME_OVER)


def check_turn(state: State, player: object) -> None:
    """Refuse unless *player* is to move."""
    check_game_is_on(state)
    color = color_named(player)
    if color is not state.turn:
        theirs = f"{color}'s" if color else f"that of {quote(player)}"
        raise IllegalMoveError(f"it is {state.turn}'s turn, not {theirs}", Reason.NOT_YOUR_TURN)


def checked_leaver(state: State, player: object) -> Color:
    """Return the colour of *player*, or refuse if they cannot resign."""
    check_game_is_on(state)
    color = color_named(player)
    if color is None or not is_active(state, color):
        raise IllegalMoveError(
            f"{color or quote(player)} is not playing, and so cannot resign", Reason.NOT_PLAYING
        )
    return color


def _find_pass(state: State, roll: Roll) -> Pass:
    move = legal_moves(state, roll)[0]
    if not move.is_pass:
        raise IllegalMoveError(
            f"{state.turn} can play the {roll}, and so cannot pass", Reason.MUST_MOVE
        )
    return move


def _find_token_move(state: State, roll: Roll, token: object) -> TokenMove:
    player = state.turn
    index = whole(token, 0, state.rules.tokens_per_player - 1)
    if index is None:
        own = listed(range(state.rules.tokens_per_player), "or")
        raise IllegalMoveError(
            f"{player} has no token {quote(token)}: choose {own}", Reason.NO_SUCH_TOKEN
        )
    if roll is OFF_BOARD:
        raise IllegalMoveError(
            f"{player}'s die left the board, so no token can move", Reason.OFF_BOARD
        )
    if is_third_six(state, roll):
        raise IllegalMoveError(f"{player}'s third 6 in a row cannot be played", Reason.THIRD_SIX)
    for move in legal_moves(state, roll):
        if not move.is_pass and move.token == index:
            return move
    why, reason = _why_stuck(state, roll, index)
    raise IllegalMoveError(f"{player}'s token {index} {why}", reason)


def _why_stuck(state: State, roll: int, token: int) -> tuple[str, Reason]:
    rules = state.rules
    lane = rules._lanes[state.turn.seat]
    reach = lane.reach[roll]
    source = state.tokens[state.turn][token]
    move = reach.moves[token][source]
    if move is None:
        if source == HOME:
            return "is already home", Reason.ALREADY_HOME
        if source == YARD:
            entries = listed(entry_rolls(one_to_start=rules.one_to_start), "or a")
            return f"is in the yard and needs a {entries}, not a {roll}", Reason.NEEDS_ENTRY_ROLL
        return f"is {steps_to_go(source)} from home and cannot move {roll}", Reason.OVERSHOOTS

    moves = [m for m in legal_moves(unfiltered(state), roll) if not m.is_pass]
    if move not in moves:
        blocks = state.tokens._stacks() & lane.opposing & reach.crossed[source]
        owners = (color for color in COLORS if layer(blocks, color))
        return f"cannot move {roll}: it is blocked by {listed(owners)}", Reason.BLOCKED

    for rule in rules.filters:
        moves = kept_by(rule, state, moves)
        if move not in moves:
            note = f": {rule.description}" if rule.description else ""
            return f"cannot move {roll} under the rule {rule.name!r}{note}", Reason.FILTERED
    raise InvalidRulesetError("a filter gave two answers for one position: filters must be pure")


def _check_end(move: TokenMove, verb: str, actual: int, claimed: object) -> None:
    if whole(claimed) != actual:
        raise IllegalMoveError(
            f"with a {move.roll}, {move.player}'s token {move.token} {verb} position {actual}, "
            f"not {quote(claimed)}",
            Reason.MISMATCH,
        )
