"""Rolls, and states that play reaches."""

import random
from itertools import product
from typing import Final

from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import LudoError, Roll, Ruleset, State
from ludo_rules._internal import FACES, check_ruleset, checked_count, quote

from ._rulesets import rulesets

_ROLL_LIMIT: Final = 3000  # A user's filter can stall a game for ever.
_RESIGN_CHANCE: Final = 0.001
_SKIP_CHANCE: Final = 0.005
_OFF_BOARD_CHANCE: Final = 0.02


def rolls(*, off_board: bool = True, dice: int = 1) -> st.SearchStrategy[Roll]:
    """Generate the rolls 1-6, and `~ludo_rules.OFF_BOARD` unless *off_board* is false.

    With ``dice=2`` they are pairs, in either order.
    """
    if off_board not in (True, False):
        raise LudoError(f"off_board must be True or False, not {quote(off_board)}")
    shown = _rolls_of(checked_count("dice", dice, 1, 2))
    return st.sampled_from([*shown, ludo.OFF_BOARD] if off_board else shown)


def _rolls_of(dice: int) -> list[Roll]:
    return list(FACES) if dice == 1 else list(product(FACES, FACES))


def states(
    rules: Ruleset | st.SearchStrategy[Ruleset] | None = None,
    *,
    players: int | None = None,
    over: bool | None = False,
) -> st.SearchStrategy[State]:
    """Generate states that play really reaches, from the opening to the last move.

    Each is a moment of a random game, in which dice leave the board, turns are skipped and
    players resign now and then. Examples shrink towards the opening.

    :param rules: A ruleset or a strategy for one. The default is `rulesets`.
    :param players: How many are seated. The default is any two or more of the board's colours.
    :param over: False for games in progress, True for ended ones, None for both.
    """
    if not isinstance(over, bool | None):
        raise LudoError(f"over must be True, False or None, not {quote(over)}")
    # A mistake is reported here, and not from inside a test run.
    example = ludo.ONLINE if rules is None else rules
    if isinstance(example, st.SearchStrategy):
        example = Ruleset(board=ludo.SIX_ARMS)
    check_ruleset(example)
    seats = example.board.arms
    ludo.new_game(
        seats if players is None else checked_count("players", players, 2, seats), example
    )
    if rules is None:
        rules = rulesets() if players in (None, seats) else rulesets(teams=False)
    return _states(st.just(rules) if isinstance(rules, Ruleset) else rules, players, over)


@st.composite
def _states(
    draw: st.DrawFn, rules: st.SearchStrategy[Ruleset], players: int | None, over: bool | None
) -> State:
    def seats_them(ruleset: Ruleset) -> bool:
        check_ruleset(ruleset)
        arms = ruleset.board.arms
        return players is None or players == arms or (players < arms and not ruleset.teams)

    ruleset = draw(rules.filter(seats_them))
    board = ruleset.board
    count = players or draw(st.integers(2, board.arms))  # Under teams too, or they shrink smaller.
    count = board.arms if ruleset.teams else count
    colors = draw(st.permutations(board.colors))[:count]
    opening = ludo.new_game(colors, ruleset, first=colors[0])
    # One seed stands for the whole game: a draw for each roll would be too slow, and too big.
    game = _random_game(opening, random.Random(draw(st.integers(0, 2**32))))
    if over or (over is None and draw(st.integers(0, 7)) == 7):
        return game[-1]
    last = len(game) - 2
    # Hypothesis favours small numbers, so pick the stage of the game first.
    stage = draw(st.sampled_from(range(8)))
    return game[draw(st.integers(last * stage // 8, last * (stage + 1) // 8))]


def _random_game(state: State, rng: random.Random) -> list[State]:
    """Return every state of one game. The last, and no other, is over."""
    game, shown = [state], _rolls_of(state.rules.dice)
    while not state.is_over:
        if rng.random() < _RESIGN_CHANCE or len(game) > _ROLL_LIMIT:
            state = ludo.resign(state, rng.choice(state.active))
        elif rng.random() < _SKIP_CHANCE:
            state = ludo.skip_turn(state)
        else:
            roll = ludo.OFF_BOARD if rng.random() < _OFF_BOARD_CHANCE else rng.choice(shown)
            state = ludo.apply(state, rng.choice(ludo.legal_moves(state, roll)))
        game.append(state)
    return game
