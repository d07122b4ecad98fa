"""What the dice gave each player, measured in chances of winning."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from math import fsum

from ludo_rules import OFF_BOARD, Color, Move, Roll, Ruleset, State, apply, successors
from ludo_rules._internal import options_beyond

from .._players.learned import KNOWN_OPTIONS, win_chances
from .rolls import roll_chances


def network_knows(rules: Ruleset) -> bool:
    """Tell whether `win_chances` answers under these rules, so that luck can be measured."""
    return not options_beyond(rules, KNOWN_OPTIONS)


def roll_luck(
    state: State,
    roll: Roll,
    *,
    off_board_chance: float = 0.0,
    evaluate: Callable[[State], Mapping[Color, float]] = win_chances,
) -> dict[Color, float]:
    """Return what *roll* adds to each player's chance of winning.

    That is the chance after the roll's best move, less the mean of that over all rolls. It
    averages zero, however good the network is and whatever is then played. So taking it off a
    result narrows the spread, and leaves the mean as it was.

    A roll off the board counts only if the rules punish it and *off_board_chance* expects it.
    """
    chances = roll_chances(state.rules, off_board_chance=off_board_chance)
    if roll is OFF_BOARD and roll not in chances:
        return dict.fromkeys(state.players, 0.0)
    judged = cache(evaluate)  # Rolls that cannot be played all lead to one state.
    best = {
        other: max(
            (judged(then) for _, then in successors(state, other)),
            key=lambda outcome: outcome[state.turn],
        )
        for other in chances
    }
    return {
        color: best[roll][color] - fsum(chances[other] * best[other][color] for other in chances)
        for color in state.players
    }


def game_luck(
    state: State, moves: Iterable[Move], *, off_board_chance: float = 0.0
) -> dict[Color, float]:
    """Return the sum of `roll_luck` over every roll of a game that begins in *state*."""
    totals = dict.fromkeys(state.players, 0.0)
    for move in moves:
        for color, luck in roll_luck(state, move.throw, off_board_chance=off_board_chance).items():
            totals[color] += luck
        state = apply(state, move)
    return totals
