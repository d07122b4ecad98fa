"""A pair may move together by half an even roll. It suits plays of one step, without barriers."""

from collections.abc import Iterator

import ludo_rules as ludo


def half_moves(state: ludo.State, die: int) -> Iterator[tuple[int, tuple[int, ...]]]:
    row = state.tokens[state.turn]
    for token, position in enumerate(row):
        is_pair = row.count(position) > 1 and position != ludo.YARD
        path = die % 2 == 0 and ludo.forward_path(state, state.turn, position, die // 2)
        if is_pair and path:
            yield token, path


def bring_the_other(before: ludo.State, move: ludo.Move, after: ludo.State) -> ludo.State:
    if move.is_pass or move.rule != "pair" or after.is_over or move.color not in after.active:
        return after
    row = after.tokens[move.color]
    if move.source not in row:  # Another rule has taken the other token away.
        return after
    return ludo.place(after, move.color, row.index(move.source), row[move.token])


PAIR_MOVES = ludo.Rule(
    "pair",
    moves=half_moves,
    after=bring_the_other,
    description="Two tokens on one square may move together, by half of an even roll.",
)
