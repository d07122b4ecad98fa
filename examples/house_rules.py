"""Add a rule that the library does not have, and mix it with some that it does."""

from collections.abc import Sequence

import attrs

import ludo_rules as ludo


def spare_the_last_token(
    state: ludo.State, moves: Sequence[ludo.TokenMove]
) -> list[ludo.TokenMove]:
    """Keep the moves that leave each victim a token in play. It suits every game."""

    def is_merciful(move: ludo.TokenMove) -> bool:
        # The state comes without its filters, so asking the engine cannot loop.
        after, board = ludo.apply(state, move), state.rules.board
        return all(
            any(at != ludo.YARD and not board.is_home(at) for at in after.tokens[victim])
            for victim, _ in ludo.captures(state, move)
        )

    return [move for move in moves if is_merciful(move)]


MERCY = ludo.MoveFilter(
    "mercy", spare_the_last_token, description="A player's last token in play is never captured."
)

# Filters apply in order: a capture is compulsory only if mercy has allowed it.
OUR_TABLE = attrs.evolve(
    ludo.LUDU, one_to_start=True, tokens_per_player=2, filters=(MERCY, ludo.MUST_CAPTURE)
)


def attempt(yellow: list[int], token: int) -> None:
    """Try a 3 with one of red's tokens. Token 0 would land on yellow's position 31."""
    state = ludo.State(tokens={"red": [2, 10], "yellow": yellow}, turn="red", rules=OUR_TABLE)
    try:
        move = ludo.find_move(state, 3, token)
    except ludo.IllegalMoveError as refusal:
        print(f"Refused: {refusal}")
    else:
        print(f"Played: {ludo.apply(state, move).tokens}")


if __name__ == "__main__":
    print(*OUR_TABLE.describe(), sep="\n", end="\n\n")
    attempt(yellow=[31, ludo.YARD], token=0)
    attempt(yellow=[31, 5], token=1)
    attempt(yellow=[31, 5], token=0)
