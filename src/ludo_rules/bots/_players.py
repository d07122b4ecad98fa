"""What a bot is, how one is asked, and the two simplest."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Final, TypeAlias, TypeVar, cast

import ludo_rules as ludo
from ludo_rules import LudoError, Move, Reason, Roll, State, TokenMove
from ludo_rules._internal import check_game_is_on, check_state, quote, shown

Bot: TypeAlias = Callable[[State, tuple[TokenMove, ...], Random], TokenMove]
SomeMove = TypeVar("SomeMove", bound=Move)  # Our own bots take a pass too, and return it.

_MOVE_FIELDS: Final = ("roll", "token", "source", "target")


def choose(bot: Bot, state: State, roll: Roll, rng: Random) -> Move:
    """Return the move that *bot* plays with *roll*.

    A pass or a forced move is played without asking. An answer that is not one of the moves
    offered is an `~ludo_rules.IllegalMoveError`.

    >>> from random import Random
    >>> from ludo_rules import bots
    >>> state = State(tokens={"red": [3, 20, YARD, YARD], "yellow": [YARD] * 4}, turn="red")
    >>> bots.choose(bots.runner, state, 4, Random(0))
    TokenMove(player='red', roll=4, token=1, source=20, target=24)
    """
    # Now, or the mistake would lie hidden until the first real choice.
    if not callable(bot):
        raise LudoError(f"a bot is a function, not {quote(bot)}: bots.load finds one by name")
    _check_rng(rng)
    check_game_is_on(state)
    moves = ludo.legal_moves(state, roll)
    return ludo.forced_move(moves, state) or ask(bot, state, moves, rng)


def ask(bot: Bot, state: State, moves: tuple[Move, ...], rng: Random) -> Move:
    """Put a real choice to *bot*, and check its answer."""
    answer: object = bot(state, cast("tuple[TokenMove, ...]", moves), rng)  # A pass comes alone.
    if not isinstance(answer, TokenMove):
        fault = f"{quote(answer)}, which is not a token's move"
        details: dict[str, object] = {"value": quote(answer)}
    elif answer not in moves:
        fault = f"{answer}, which is not legal"
        details = {name: shown(getattr(answer, name)) for name in _MOVE_FIELDS}
    else:
        return moves[moves.index(answer)]
    message = f"the bot returned {fault}: it must return one of the moves it is given"
    raise ludo.IllegalMoveError(message, Reason.MISMATCH, {"player": state.turn.value, **details})


def check_question(state: State, moves: Sequence[Move], rng: Random) -> None:
    """Refuse what a bot was called with, unless it is a state, moves from there, and an rng."""
    check_state(state)
    _check_rng(rng)
    if not (isinstance(moves, (tuple, list)) and moves):
        raise LudoError(f"expected the moves that legal_moves gives, not {quote(moves)}")
    turn, own = state.turn, state.tokens[state.turn]
    for move in moves:
        if isinstance(move, TokenMove):
            row = own if move.color is turn else state.tokens.get(move.color, ())
            fits = 0 <= move.token < len(row) and row[move.token] == move.source
        else:
            fits = isinstance(move, ludo.Pass)
        if not (fits and move.player is turn):
            raise LudoError(f"{quote(move)} is not a move that {turn} has in this state")


def _check_rng(rng: Random) -> None:
    if not hasattr(rng, "random"):  # The random module itself will do.
        raise LudoError(f"rng must be a random.Random, not {quote(rng)}")


def random(state: State, moves: Sequence[SomeMove], rng: Random) -> SomeMove:
    """Play any of the moves, each as likely as the next."""
    check_question(state, moves, rng)
    return moves[int(rng.random() * len(moves))]  # Unlike choice(), the same in every Python.


def runner(state: State, moves: Sequence[SomeMove], rng: Random) -> SomeMove:
    """Move the token that has come furthest. With two dice, do that for each die."""
    check_question(state, moves, rng)
    steps_to_go = state.rules.board.steps_to_go
    return max(moves, key=lambda move: [-steps_to_go(step.source) for step in move.steps])
