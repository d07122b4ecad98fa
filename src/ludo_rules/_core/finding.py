"""Finding the legal move that a caller means, or saying why there is none.

`legal_moves` alone decides what is legal. This module only works out which reason to give, and
the order of its checks is the documented order of the reasons.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Final, TypeAlias

from .colors import Color, color_named
from .dice import Roll, checked_roll
from .engine.listing import Left, Way, last, legal_moves, plays_of_roll, ways_to_spend
from .engine.plugins import handed_over, kept_by
from .engine.tables import tables_of
from .errors import IllegalMoveError, InvalidRulesetError, LudoError, Reason
from .inputs import items_of, listed, quote, whole
from .rules.landing import do
from .rules.obstacles import blockers, why_barred
from .rules.paths import BONUS, forward_path, gait_of, pips_of
from .rules.plays import bonus_in, dice_of, is_the_finish, may_pass_over, passing_over
from .rules.turns import why_pass
from .values.board import START, YARD
from .values.moves import Move, Moves, Pass, TokenMove
from .values.options import entry_rolls
from .values.standings import movable_colors
from .values.state import State, check_state
from .wording import Either, HouseRule, refusal, shown

Claims: TypeAlias = Mapping[str, Any]  # What some of a step's fields are said to be.
Wish: TypeAlias = Sequence[Claims]  # A move as a caller describes it: partly, or wrongly.

_FIELDS: Final = {"token": "token", "target": "target", "die": "roll", "color": "color"}


def find_move(
    state: State,
    roll: Roll,
    token: int | None,
    *,
    target: int | None = None,
    die: int | None = None,
    color: Color | str | None = None,
    then_token: int | None = None,
    then_target: int | None = None,
    then: Iterable[Mapping[str, Any]] = (),
) -> Move:
    """Return the first legal move that fits, or raise an `IllegalMoveError` that says why not.

    >>> find_move(new_game(), 6, 2)
    TokenMove(player='red', roll=6, token=2, source=-1, target=0)
    >>> find_move(new_game(), 5, 2)
    Traceback (most recent call last):
    ludo_rules.IllegalMoveError: red's token 2 is in the yard and needs a 6, not a 5

    :param token: The token that moves, or moves first. None asks for the pass.
    :param target: Where it must end. This picks among a token's several moves.
    :param die: With two dice or a bank, the one that is played first.
    :param color: Whose token it is, where a player moves two colours. The default is their own.
    :param then_token: The token that makes the second step. The default is any.
    :param then_target: Where that second step must end.
    :param then: The second step and all later ones, in place of *then_token* and *then_target*.
        Each is a mapping with any of the keys ``token``, ``target``, ``die`` and ``color``.
    """
    moves = legal_moves(state, roll)
    names_no_more = target is die is then_token is then_target is None and color is None
    if names_no_more and then == () and type(token) is int:  # The short way, for most callers.
        for move in moves:
            if not move.is_pass and move.token == token and move.color is state.turn:
                return move
    roll = checked_roll(roll, state.rules.dice)
    check_game_is_on(state)
    first = _claims({"token": token, "target": target, "die": die, "color": color})
    second, steps = _claims({"token": then_token, "target": then_target}), items_of(then)
    if steps is None or not all(isinstance(s, Mapping) and {*s} <= {*_FIELDS} for s in steps):
        keys = listed(_FIELDS, "or")
        raise LudoError(f"then must list mappings with the keys {keys}, not {quote(then)}")
    if steps and second:
        raise LudoError("name the second step by then, or by then_token and then_target, not both")
    later = [second] if second else list(map(_claims, steps))
    if token is None and moves[0].is_pass and (first or later):
        raise refusal(Reason.MISMATCH, "pass_with_target", player=state.turn)
    own = {"color": state.turn} if len(movable_colors(state)) > 1 else {}
    wish = [] if token is None else [own | s if "token" in s else s for s in (first, *later)]
    return _find(state, roll, moves, wish)


def _claims(step: Mapping[str, Any]) -> dict[str, Any]:
    return {_FIELDS[name]: value for name, value in step.items() if value is not None}


def checked_move(state: State, move: Move) -> Move:
    """Return the engine's own copy of *move*, or raise the error that says why it is illegal."""
    listed_for, moves = last[0]
    if listed_for is state:
        for listed_move in moves:
            if listed_move is move:  # Identity also vouches for the type of each field.
                return move
    check_state(state)
    if not isinstance(move, TokenMove | Pass):
        check_game_is_on(state)
        raise not_a_move(move)
    if own := handed_over(state, move):
        return own
    roll = checked_roll(move.throw, state.rules.dice)
    check_turn(state, move.player)
    if move.is_pass:
        return _find(state, roll, legal_moves(state, roll), [])
    steps = move.steps
    if move.dice is not None and move.thrown is not None:
        raise not_a_move(move)
    if steps[-1].then is not None:
        raise not_a_move(steps[-1].then)
    for step in steps[1:]:
        check_turn(state, step.player)
    fields = "color", "token", "roll", "source", "target"
    claims = [{name: getattr(step, name) for name in fields} for step in steps]
    claims[-1]["then"] = None  # The play must end here too.
    return _find(state, roll, legal_moves(state, roll), claims)


def _find(state: State, roll: Roll, legal: tuple[Move, ...], wish: Wish) -> Move:
    """Return the first legal move that meets a wish. A wish of no steps is for the pass."""
    for move in legal:
        if _meets(move, wish) if wish else move.is_pass:
            return move
    raise _why_not(state, roll, wish)


def check_game_is_on(state: State) -> None:
    """Refuse anything once the game is over."""
    check_state(state)
    if state.is_over:
        raise refusal(Reason.GAME_OVER, winners=state.winners)


def check_turn(state: State, player: object) -> None:
    """Refuse unless *player* is to move."""
    check_game_is_on(state)
    color = color_named(player)
    if color is not state.turn:
        key = "not_your_turn" if color else "not_a_player"
        raise refusal(Reason.NOT_YOUR_TURN, key, turn=state.turn, player=color or quote(player))


def checked_leaver(state: State, player: object) -> Color:
    """Return the colour of *player*, or refuse if they cannot resign."""
    check_game_is_on(state)
    color = color_named(player)
    if color is None or color not in state.active:
        raise refusal(Reason.NOT_PLAYING, player=color or quote(player))
    return color


def not_a_move(value: object) -> IllegalMoveError:
    """Return the error for a function that was given *value* in place of a move."""
    return refusal(Reason.MISMATCH, "not_a_move", value=quote(value))


def _meets(move: Move | None, wish: Wish) -> bool:
    """Tell whether a move begins as wished. ``True`` is not 1, and 11.0 is not 11."""
    for claims in wish:
        if move is None or move.is_pass:
            return False
        for name, value in claims.items():
            if type(value) is not int:
                value = color_named(value) if name == "color" else whole(value)
            if getattr(move, name) != value:
                return False
        move = move.then
    return True


def _why_not(state: State, roll: Roll, wish: Wish) -> LudoError:
    """Return the refusal of a wish that no legal move meets."""
    if not wish:
        return refusal(Reason.MUST_MOVE, player=state.turn, roll=roll)
    if error := _no_such_token(state, wish[0]):
        return error
    if (why := why_pass(state, roll)) != "no_move":
        key = "third_lucky_roll" if why == "third_six" and state.rules.dice == 2 else why
        return refusal(Reason(why), key, player=state.turn, roll=roll)
    plays = plays_of_roll(tables_of(state.rules), state, roll)
    if not any(_meets(play, wish) for play in plays):
        faults = _faults(state, roll, (dice_of(state, roll), 0, 0), wish, ())
        made, error = max(faults, key=lambda fault: fault[0])
        # If a filter holds the token still, that says more than a wrong target does.
        mover = [_mover(wish[0])]
        return (not made and "die" not in error.details and _filtered(state, plays, mover)) or error
    impure = InvalidRulesetError("a filter gave two answers for one position: filters must be pure")
    return _filtered(state, plays, wish) or impure


def _faults(
    board: State, roll: Roll, left: Left, wanted: Wish, made: Moves
) -> Iterator[tuple[int, IllegalMoveError]]:
    """Yield how many steps each reading of a wish gets through, and what stops it there."""
    ways = ways_to_spend(tables_of(board.rules), board, left) if movable_colors(board) else []
    fitting = [(s, rest) for _, steps, rest in ways for s in steps if _meets(s, wanted[:1])]
    because = partial(refusal, player=board.turn, roll=roll)
    if wanted and fitting:
        for step, (dice, _, played) in fitting:
            then, events = do(board, step)
            goes_on = wanted[1:] and _meets(step, [_mover(wanted[1])])
            if goes_on and may_pass_over(board, step) and not is_the_finish(then, events):
                then = passing_over(board, step)
            rest = dice, bonus_in(events, played), played
            yield from _faults(then, roll, rest, wanted[1:], (*made, step))
    elif wanted:
        claims = {"token": made[-1].token, **wanted[0]} if made else wanted[0]
        error = _no_such_token(board, claims) or _nothing_to_spend(board, roll, ways, claims, made)
        meant = [way for way in ways if whole(claims.get("roll", way[0])) == way[0]]
        yield len(made), error or _why_no_step(board, meant, claims, bool(left[1]))
    elif board.rules.dice == 2:
        yield len(made), because(Reason.MUST_USE_BOTH, token=made[-1].token)
    else:
        playable = Either(count for count, steps, _ in ways if steps)
        yield len(made), because(Reason.PLAY_UNFINISHED, token=made[-1].token, left=playable)


def _nothing_to_spend(
    board: State, roll: Roll, ways: Sequence[Way], claims: Claims, made: Moves
) -> IllegalMoveError | None:
    """Refuse a step for which no such die or bonus is left."""
    because = partial(refusal, Reason.MISMATCH, player=board.turn)
    counts = Either(count for count, _, _ in ways)
    if not counts and len(made) == 1:
        return because("no_second_step", roll=roll)
    if not counts:
        return because("no_further_step", steps=len(made))
    if whole(claims.get("roll", counts[0])) not in counts:
        has = roll if not (made or board.sixes) else counts if counts[1:] else counts[0]
        return because("no_such_die", roll=has, die=shown(claims["roll"]))
    return None


def _mover(claims: Claims) -> Claims:
    return {name: claims[name] for name in ("color", "token") if name in claims}


def _no_such_token(state: State, claims: Claims) -> IllegalMoveError | None:
    own, colors = range(state.rules.tokens_per_player), movable_colors(state)
    if not colors:  # The player has finished, so what is wrong is that there is a step at all.
        return None
    color = color_named(named := claims.get("color", colors[0]))
    because = partial(refusal, Reason.NO_SUCH_TOKEN)
    if color not in colors:
        wrong = color or quote(named)
        return because("no_such_color", player=state.turn, colors=colors, color=wrong)
    if whole(claims.get("token", 0)) not in own:
        return because(player=color, token=shown(claims["token"]), tokens=Either(own))
    return None


def _why_no_step(
    state: State, ways: Sequence[Way], claims: Claims, is_bonus: bool
) -> IllegalMoveError:
    """Refuse a step that is none of those that the dice or the bonus of *ways* give."""
    color = color_named(claims.get("color")) or movable_colors(state)[0]
    token = whole(claims["token"]) or 0
    source = state.tokens[color][token]
    own = [s for _, steps, _ in ways for s in steps if s.color is color and s.token == token]
    gait = BONUS if is_bonus else gait_of(state, color)
    paths = {count: forward_path(state.rules, source, count, gait) for count, _, _ in ways}
    # With a choice of dice, the target shows which one the caller had in mind.
    stuck = [way for way in ways if not any(step.roll == way[0] for step in own)]
    meant = [way for way in stuck if paths[way[0]][-1:] == (whole(claims.get("target")),)]
    if meant or not own:
        count, steps, _ = (meant or ways)[0]
        others = [step for step in steps if step.color is color]
        return _why_stuck(state, color, token, count, gait, others)

    rolls = Either(dict.fromkeys(step.roll for step in own))
    roll = rolls if len(rolls) > 1 else rolls[0]
    because = partial(refusal, Reason.MISMATCH, player=color, token=token, roll=roll)
    if whole(claims.get("source", source)) != source:
        return because("wrong_source", source=source, claimed=shown(claims["source"]))
    targets = Either(dict.fromkeys(step.target for step in own))
    return because("wrong_target", targets=targets, claimed=shown(claims.get("target")))


def _why_stuck(
    state: State, color: Color, token: int, count: int, gait: int, others: Sequence[TokenMove]
) -> IllegalMoveError:
    """Return why a token has no step where *others* do, which is why it cannot go forwards."""
    rules, board, row = state.rules, state.rules.board, state.tokens[color]
    because = partial(refusal, player=color, token=token, roll=count)
    path = forward_path(rules, row[token], count, gait)
    if row[token] == board.home:
        return because(Reason.ALREADY_HOME)
    if row[token] == YARD and not path:
        needs = Either(entry_rolls(rules))
        key = {(6,): "needs_six", (1, 6): "needs_one_or_six"}.get(needs, "needs_entry_roll")
        key = "bonus_from_yard" if gait == BONUS else key
        return because(Reason.NEEDS_ENTRY_ROLL, key, needs=needs)
    if not path:
        key = "overshoots" if board.shared_home else "overshoots_column"
        pips = pips_of(count, gait)
        return because(Reason.OVERSHOOTS, key, roll=pips, steps=board.steps_to_go(row[token]))

    reason, in_the_way = why_barred(state, color, token, path), blockers(state, color, path)
    position = in_the_way[0][1] if in_the_way else path[-1]
    where = {"position": position, "square": board.square(color, position)}
    if reason is Reason.BLOCKED:
        owners = [owner for owner in state.players if owner in dict(in_the_way)]
        return because(reason, blocker=in_the_way[0][0], blockers=owners, **where)
    if reason is Reason.OWN_TOKEN:
        return because(reason, other_token=row.index(position), **where)
    if reason:
        return because(reason, **where)
    # Nothing bars it, so the other steps come first.
    clears_start = rules.clear_start and YARD in row and others[0].source == START
    reason = Reason.MUST_CLEAR_START if clears_start else Reason.MUST_OPEN_BARRIER
    return because(reason, other_token=others[0].token)


def _filtered(state: State, moves: Moves, wish: Wish) -> IllegalMoveError | None:
    """Return the refusal by the filter that takes the last move that meets a wish, if one does."""
    meant = next((move for move in moves if _meets(move, wish)), None)
    if meant is None:
        return None
    for rule in state.rules.filters:
        moves = kept_by(rule, state, moves)
        if not any(_meets(move, wish) for move in moves):
            facts = {"player": meant.color, "token": meant.token, "roll": meant.throw}
            if rule.description:
                facts["description"] = HouseRule(rule.name, rule.description)
            key = "filtered_because" if rule.description else "filtered"
            return refusal(Reason.FILTERED, key, filter=rule.name, **facts)
    return None
