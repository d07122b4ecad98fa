"""What the actions mean: each is one of the real choices, in an order that every ruleset shares."""

from collections.abc import Iterable
from typing import Final, TypeAlias, TypeVar

import numpy as np
import numpy.typing as npt

from ludo_rules import Move, Ruleset, State
from ludo_rules._internal import MAX_TOKENS, distinct

Mask: TypeAlias = npt.NDArray[np.int8]
SomeMove = TypeVar("SomeMove", bound=Move)

_WAYS: Final = 2  # Moves for each token that there is room for, where it can have several.


def action_count(rules: Ruleset) -> int:
    """Return a number of actions that is nearly always enough for the choices of one roll."""
    if rules.dice == 2:
        return MAX_TOKENS**2
    kicks = rules.back_kicks or rules.side_kicks or rules.home_kicks
    adds_moves = kicks or any(rule.moves is not None for rule in rules.extra_rules)
    return MAX_TOKENS * _WAYS if adds_moves else MAX_TOKENS


def in_order(moves: Iterable[SomeMove], state: State) -> tuple[SomeMove, ...]:
    """Return a move for each real choice, those of the leading token first.

    A token's number plays no part, so a policy need not learn the same thing for each.
    """
    to_go = state.rules.board.steps_to_go

    def order(move: Move) -> list[tuple[int, ...]]:
        return [(to_go(s.source), s.source, to_go(s.target), s.target) for s in move.steps]

    return tuple(distinct(state, sorted(moves, key=order)))


def narrowed(choices: tuple[SomeMove, ...], action: int, actions: int) -> tuple[SomeMove, ...]:
    """Return the choices that a legal action leaves.

    That is one, unless there are too many. The last action then stands for all that are left over.
    """
    return choices[action:] if action == actions - 1 else choices[action : action + 1]


def mask_of(choices: int, actions: int) -> Mask:
    """Return the mask for so many choices."""
    return (np.arange(actions) < choices).astype(np.int8)
