"""Finding the legal move that a caller means."""

from ..errors import Reason
from ..rules.extra_rules import plain
from ..rules.legality import legal_moves
from ..speed.listing import was_just_listed
from ..values.actions import Move, Pass, TokenMove
from ..values.dice import Roll, checked_roll
from ..values.state import State, check_state
from ..words.wording import refusal
from .refusals import check_game_is_on, check_turn, not_a_move, why_not
from .wishes import Wish


def find_move(
    state: State,
    roll: Roll,
    token: int | None,
    *,
    target: int | None = None,
    die: int | None = None,
    then_token: int | None = None,
    then_target: int | None = None,
) -> Move:
    """Return the first legal move that fits, or raise an `IllegalMoveError` that says why not.

    >>> find_move(new_game(), 6, 2)
    TokenMove(player='red', roll=6, token=2, source=-1, target=0)
    >>> find_move(new_game(), 5, 2)
    Traceback (most recent call last):
    ludo_rules.IllegalMoveError: red's token 2 is in the yard and needs a 6, not a 5

    :param token: The token that moves, or moves first. None asks for the pass.
    :param target: Where it must end. This picks among a token's several moves.
    :param die: With two dice, the one that is played first.
    :param then_token: With two dice, the token that plays the second. The default is any.
    :param then_target: Where that second step must end.
    """
    check_state(state)
    roll = checked_roll(roll, state.rules.dice)
    check_game_is_on(state)
    first, second = _given(target=target, roll=die), _given(token=then_token, target=then_target)
    if token is not None:
        steps = [{"token": token, **first}, *([second] if second else [])]
        return _find(state, roll, Wish(steps, is_whole=False))
    passing = _find_pass(state, roll)
    if first or second:
        raise refusal(Reason.MISMATCH, "pass_with_target", player=state.turn)
    return passing


def checked_move(state: State, move: Move) -> Move:
    """Return the engine's own copy of *move*, or raise the error that says why it is illegal."""
    if was_just_listed(state, move) or _was_handed_over(state, move):
        return move
    check_state(state)
    if not isinstance(move, TokenMove | Pass):
        check_game_is_on(state)
        raise not_a_move(move)
    roll = checked_roll(move.throw, state.rules.dice)
    check_turn(state, move.player)
    if move.is_pass:
        return _find_pass(state, roll)
    if move.then is not None:
        if not isinstance(move.then, TokenMove) or move.then.then is not None:
            raise not_a_move(move.then)
        check_turn(state, move.then.player)
    steps = [
        {"token": step.token, "roll": step.roll, "source": step.source, "target": step.target}
        for step in move.steps
    ]
    return _find(state, roll, Wish(steps, is_whole=True))


def _was_handed_over(state: State, move: object) -> bool:
    """Tell whether a filter or rule is asking about a move that it got along with *state*.

    That state has the extra rules taken off, so it would not list a move that one of them added.
    """
    origin: State | None = getattr(move, "_origin", None) if type(move) is TokenMove else None
    if origin is None or type(state) is not State or state.rules is not origin.rules._plain:
        return False
    return state == plain(origin)


def _given(**claims: object) -> dict[str, object]:
    return {name: value for name, value in claims.items() if value is not None}


def _find(state: State, roll: Roll, wish: Wish) -> TokenMove:
    for move in legal_moves(state, roll):
        if not move.is_pass and wish.is_met_by(move):
            return move
    raise why_not(state, roll, wish)


def _find_pass(state: State, roll: Roll) -> Pass:
    move = legal_moves(state, roll)[0]
    if not move.is_pass:
        raise refusal(Reason.MUST_MOVE, "must_move", player=state.turn, roll=roll)
    return move
