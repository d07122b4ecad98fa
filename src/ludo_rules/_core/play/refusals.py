"""Saying why not.

`legal_moves` alone decides what is legal. This module only works out which reason to give, and
the order of its checks is the documented order of the reasons.
"""

from collections.abc import Sequence
from functools import partial

from ..errors import IllegalMoveError, InvalidRulesetError, LudoError, Reason
from ..inputs import quote, whole
from ..rules.blocks import blockers
from ..rules.legality import kept_by
from ..rules.one_die import moves_of_die
from ..rules.own_tokens import is_taken_by_own
from ..rules.paths import entry_rolls, forward_path, must_lap
from ..rules.standings import has_finished
from ..rules.turns import is_third_six
from ..rules.two_dice import board_between, plays
from ..values.actions import Moves, TokenMove
from ..values.board import START, YARD
from ..values.colors import Color, color_named
from ..values.dice import OFF_BOARD, Roll
from ..values.state import State, check_state
from ..words.wording import Either, HouseRule, refusal, shown
from .wishes import Claims, Wish, fits


def check_game_is_on(state: State) -> None:
    """Refuse anything once the game is over."""
    check_state(state)
    if state.is_over:
        raise refusal(Reason.GAME_OVER, "game_over", winners=state.winners)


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
        raise refusal(Reason.NOT_PLAYING, "not_playing", player=color or quote(player))
    return color


def not_a_move(value: object) -> IllegalMoveError:
    """Return the error for a function that was given *value* in place of a move."""
    return refusal(Reason.MISMATCH, "not_a_move", value=quote(value))


def why_not(state: State, roll: Roll, wish: Wish) -> LudoError:
    """Return the refusal of a wish that no legal move meets."""
    player, first = state.turn, wish.steps[0]
    if error := _no_such_token(state, first):
        return error
    if roll is OFF_BOARD:
        return refusal(Reason.OFF_BOARD, "off_board", player=player, roll=roll)
    if is_third_six(state, roll):
        key = "third_six" if state.rules.dice == 1 else "third_lucky_roll"
        return refusal(Reason.THIRD_SIX, key, player=player, roll=roll)

    thrown = [roll] if isinstance(roll, int) else roll
    dice = [die for die in thrown if whole(first.get("roll", die)) == die]
    if not dice:
        return _no_such_die(state, roll, first)

    steps = tuple(step for die in dice for step in moves_of_die(state, die))
    moves = steps if isinstance(roll, int) else plays(state, roll)  # As the filters get them.
    meant = next((step for step in steps if fits(step, first)), None)
    if meant is None:
        # If a filter holds the token still, that says more than a wrong target does.
        any_move = Wish([{"token": first["token"]}], is_whole=False)
        return _filtered(state, moves, any_move) or _why_not_step(state, dice, steps, first)
    if not any(map(wish.is_met_by, moves)):
        return _why_not_play(state, roll, meant, wish)
    if error := _filtered(state, moves, wish):
        return error
    if state.rules.filters:
        return InvalidRulesetError(
            "a filter gave two answers for one position: filters must be pure"
        )
    return refusal(Reason.MISMATCH, "not_listed", player=player, token=meant.token, roll=roll)


def _why_no_move(state: State, die: int, token: int) -> IllegalMoveError:
    """Return why a token has no move with a die, which is why it cannot go forwards."""
    rules, board, player = state.rules, state.rules.board, state.turn
    source = state.tokens[player][token]
    path = forward_path(rules, source, die, laps=must_lap(state, player))
    because = partial(refusal, player=player, token=token, roll=die)
    if source == board.home:
        return because(Reason.ALREADY_HOME, "already_home")
    if source == YARD and not path:
        key = "needs_one_or_six" if rules.one_to_start else "needs_six"
        return because(Reason.NEEDS_ENTRY_ROLL, key, needs=entry_rolls(rules))
    if not path:
        key = "overshoots" if board.shared_home else "overshoots_column"
        return because(Reason.OVERSHOOTS, key, steps=board.steps_to_go(source))
    if in_the_way := blockers(state, path):
        blocker, position = in_the_way[0]
        owners = [color for color in state.players if color in dict(in_the_way)]
        where = {"position": position, "square": board.square(player, position)}
        return because(Reason.BLOCKED, "blocked", blocker=blocker, blockers=owners, **where)
    if is_taken_by_own(state, token, path[-1]):
        other = state.tokens[player].index(path[-1])
        where = {"position": path[-1], "square": board.square(player, path[-1])}
        return because(Reason.OWN_TOKEN, "own_token", other_token=other, **where)
    if rules.clear_start and START in state.tokens[player]:
        other = state.tokens[player].index(START)
        return because(Reason.MUST_CLEAR_START, "must_clear_start", other_token=other)
    return because(Reason.MISMATCH, "not_listed")


def _no_such_token(state: State, claims: Claims) -> IllegalMoveError | None:
    own = range(state.rules.tokens_per_player)
    if whole(claims.get("token", 0)) in own:
        return None
    facts = {"player": state.turn, "token": shown(claims["token"]), "tokens": Either(own)}
    return refusal(Reason.NO_SUCH_TOKEN, "no_such_token", **facts)


def _no_such_die(state: State, roll: Roll, claims: Claims) -> IllegalMoveError:
    facts = {"player": state.turn, "roll": roll, "die": shown(claims["roll"])}
    return refusal(Reason.MISMATCH, "no_such_die", **facts)


def _why_not_step(
    state: State, dice: Sequence[int], steps: Sequence[TokenMove], claims: Claims
) -> IllegalMoveError:
    """Refuse a step that is none of *steps*, which are those of *dice*."""
    token = whole(claims["token"]) or 0
    own = [step for step in steps if step.token == token]
    # With a choice of dice, the target shows which one the caller had in mind.
    source, laps = state.tokens[state.turn][token], must_lap(state, state.turn)
    for die in dice:
        path = forward_path(state.rules, source, die, laps=laps)
        is_meant = path and path[-1] == whole(claims.get("target"))
        if is_meant and not any(step.roll == die for step in own):
            return _why_no_move(state, die, token)
    if not own:
        return _why_no_move(state, dice[0], token)
    rolls = Either(dict.fromkeys(step.roll for step in own))
    roll = rolls if len(rolls) > 1 else rolls[0]
    because = partial(refusal, Reason.MISMATCH, player=state.turn, token=token, roll=roll)
    if whole(claims.get("source", source)) != source:
        return because("wrong_source", source=source, claimed=shown(claims["source"]))
    targets = Either(dict.fromkeys(step.target for step in own))
    return because("wrong_target", targets=targets, claimed=shown(claims.get("target")))


def _why_not_play(state: State, roll: Roll, first: TokenMove, wish: Wish) -> IllegalMoveError:
    """Refuse a play whose *first* step is right."""
    player = state.turn
    if len(wish.steps) == 1:
        return refusal(
            Reason.MUST_USE_BOTH, "must_use_both", player=player, token=first.token, roll=roll
        )
    second = wish.steps[1]
    if error := _no_such_token(state, second):
        return error
    second = {"token": first.token, **second}
    between = board_between(state, first, whole(second["token"]) or 0)
    if not isinstance(roll, tuple) or has_finished(between.tokens[player], state.rules):
        return refusal(Reason.MISMATCH, "no_second_step", player=player, roll=roll)
    die = sum(roll) - first.roll
    if whole(second.get("roll", die)) != die:
        return _no_such_die(state, die, second)
    return _why_not_step(between, [die], moves_of_die(between, die), second)


def _filtered(state: State, moves: Moves, wish: Wish) -> IllegalMoveError | None:
    """Return the refusal by the filter that takes the last move that meets a wish, if one does."""
    meant = next(filter(wish.is_met_by, moves), None)
    if meant is None:
        return None
    for rule in state.rules.filters:
        moves = kept_by(rule, state, moves)
        if not any(map(wish.is_met_by, moves)):
            facts = {"player": state.turn, "token": meant.token, "roll": meant.throw}
            if rule.description:
                facts["description"] = HouseRule(rule.name, rule.description)
            key = "filtered_because" if rule.description else "filtered"
            return refusal(Reason.FILTERED, key, filter=rule.name, **facts)
    return None
