"""Arrows carry a token on, and it captures where it comes down. They suit every game."""

import ludo_rules as ludo

TAIL, LENGTH = 3, 6  # An arrow begins 3 squares after each start, and is 6 squares long.


def follow_arrow(before: ludo.State, move: ludo.Move, after: ludo.State) -> ludo.State:
    if move.is_pass or after.is_over:
        return after
    board, step = after.rules.board, move.steps[-1]
    here = after.tokens[step.color][step.token]
    if here % board.arm_length != TAIL or not 0 <= here <= board.entry - LENGTH:
        return after
    try:
        return ludo.place(after, step.color, step.token, here + LENGTH, capture=True)
    except ludo.InvalidStateError:  # A block or a full cell keeps the token where it is.
        return after


ARROWS = ludo.Rule(
    "arrows",
    after=follow_arrow,
    description="A token that ends a move on the tail of an arrow goes to its head.",
)
