"""Every way in which one state leads to the next."""

from typing import Final, TypeAlias

from . import standings
from .actions import Move, Pass, TokenMove
from .board import COLORS, HOME, YARD, Color, in_play
from .dice import OFF_BOARD, Roll
from .events import ExtraRollReason
from .legality import distinct, is_third_six, legal_moves
from .refusals import check_game_is_on, checked_leaver, checked_move, is_plainly_legal
from .ruleset import Ruleset
from .state import State, amend, derive
from .tokens import Tokens, tokens_from

Victims: TypeAlias = tuple[tuple[Color, int], ...]

_CLOCKWISE: Final = COLORS[1:] + COLORS[:1]  # By seat: who sits next.


def apply(state: State, move: Move) -> State:
    """Return the state after *move*, or raise an `IllegalMoveError` that says why not.

    The move is always checked, but its roll is taken on trust: a server that must not trust
    it uses `ludo_rules.referee.Match`.

    >>> state = new_game(2)
    >>> apply(state, find_move(state, 6, 0))
    State(tokens={'red': (0, -1, -1, -1), 'yellow': (-1, -1, -1, -1)}, turn='red', sixes=1)
    """
    if not is_plainly_legal(state, move):
        move = checked_move(state, move)
    if isinstance(move, TokenMove):  # As in `after`, to spare every roll a call.
        return _after_token_move(state, move)
    return _after_pass(state, move)


def successors(state: State, roll: Roll) -> tuple[tuple[Move, State], ...]:
    """Return each real choice for *roll* with the state that it leads to, for a search.

    Of several tokens on one position, only the first is moved.

    >>> [(move.token, after.tokens["red"]) for move, after in successors(new_game(), 6)]
    [(0, (0, -1, -1, -1))]
    """
    return tuple([(move, after(state, move)) for move in distinct(legal_moves(state, roll))])


def captures(state: State, move: Move) -> tuple[tuple[Color, int], ...]:
    """Return the ``(color, token)`` pairs that *move* sends back to the yard.

    >>> state = State(tokens={"red": [28, 5, 5, 5], "yellow": [YARD, 4, 9, 9]}, turn="red")
    >>> captures(state, find_move(state, 2, 0))
    (('yellow', 1),)
    """
    move = checked_move(state, move)
    return () if move.is_pass else victims(state, move)


def resign(state: State, player: Color | str) -> State:
    """Return the state after *player* resigns, on their turn or not.

    >>> resign(new_game(2), "red").winner
    'yellow'
    """
    player = checked_leaver(state, player)
    return _after_leaving(amend(state, resigned=(*state.resigned, player)), player)


def skip_turn(state: State) -> State:
    """Return the state after the player to move loses the turn, as on a time-out.

    >>> skip_turn(new_game(4)).turn
    'green'
    """
    check_game_is_on(state)
    return _next_turn(state, state.tokens)


def after(state: State, move: Move) -> State:
    """Return the state after a move that is known to be legal."""
    if isinstance(move, TokenMove):
        return _after_token_move(state, move)
    return _after_pass(state, move)


def victims(state: State, move: TokenMove) -> Victims:
    """Return the tokens that a legal move captures."""
    rows = state.tokens._rows
    taken: Victims = ()
    for seat, hit in state.rules._lanes[move.player.seat].exposed[move.target]:
        if hit in rows[seat] and not (state.rules.safe_pairs and rows[seat].count(hit) > 1):
            for token, position in enumerate(rows[seat]):
                if position == hit:
                    taken += ((COLORS[seat], token),)
    return taken


def bonuses(rules: Ruleset, move: TokenMove, taken: Victims) -> tuple[ExtraRollReason, ...]:
    """Return why a token move earns an extra roll, if it does and the player has not finished."""
    reasons: tuple[ExtraRollReason, ...] = ("six",) if move.roll == 6 else ()
    if taken and rules.capture_bonus:
        reasons += ("capture",)
    if move.target == HOME and rules.home_bonus:
        reasons += ("home",)
    return reasons


def reprieve(state: State, roll: Roll) -> ExtraRollReason | None:
    """Return why a player who must pass on *roll* throws again, or None if the turn ends."""
    rules = state.rules
    if roll is OFF_BOARD:
        return None if rules.off_board_loss else "rethrow"
    if is_third_six(state, roll):
        return None
    if rules.three_tries and state.tries < 2 and not any(map(in_play, state.tokens[state.turn])):
        return "another_try"
    if roll == 6 and rules.unplayable_six_rolls_again:
        return "six"
    return None


def _after_token_move(state: State, move: TokenMove) -> State:
    rules, player, target = state.rules, move.player, move.target
    rows = [*state.tokens._rows]
    row = [*rows[player.seat]]
    row[move.token] = target
    rows[player.seat] = tuple(row)

    taken = victims(state, move)
    for color, token in taken:
        theirs = [*rows[color.seat]]
        theirs[token] = YARD
        rows[color.seat] = tuple(theirs)
    tokens = tokens_from(tuple(rows))

    # A block cannot be captured, so the blocks change only if this token leaves or joins a stack.
    if rules.blocks and row.count(target) == 1 and (move.source == YARD or move.source not in row):
        tokens._known_stacks = state.tokens._known_stacks

    if target == HOME and row.count(HOME) == rules._tokens_needed:
        finished = (*state.finished, player)
        return _after_leaving(amend(state, tokens=tokens, finished=finished), player)
    if bonuses(rules, move, taken):
        return _same_turn(state, tokens, move.roll, 0)
    return _next_turn(state, tokens)


def _after_pass(state: State, move: Pass) -> State:
    reason = reprieve(state, move.roll)
    if reason is None:
        return _next_turn(state, state.tokens)
    if reason == "rethrow":
        return state
    tries = state.tries + 1 if reason == "another_try" else state.tries
    return _same_turn(state, state.tokens, move.roll, tries)


def _after_leaving(state: State, leaver: Color) -> State:
    """Settle a state in which *leaver* has just been listed as finished or resigned."""
    if standings.is_over(state.rules, len(state.tokens), state.finished, state.resigned):
        return amend(state, sixes=0, tries=0, is_over=True)
    rows = [*state.tokens._rows]
    rows[leaver.seat] = tuple(YARD if in_play(at) else at for at in rows[leaver.seat])
    tokens = tokens_from(tuple(rows))
    return _next_turn(state, tokens) if leaver is state.turn else amend(state, tokens=tokens)


def _same_turn(state: State, tokens: Tokens, roll: Roll, tries: int) -> State:
    sixes = state.sixes + 1 if roll == 6 and state.rules.third_six_forfeits else 0
    return derive(state, tokens, state.turn, sixes, tries)


def _next_turn(state: State, tokens: Tokens) -> State:
    turn = _CLOCKWISE[state.turn.seat]
    while not tokens._rows[turn.seat] or turn in state.finished or turn in state.resigned:
        turn = _CLOCKWISE[turn.seat]
    return derive(state, tokens, turn)
