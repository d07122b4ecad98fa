"""A state in words, for the text board and for readers of the picture who cannot see it."""

from ludo_rules import HOME, OFF_BOARD, YARD, Color, Roll, State
from ludo_rules._internal import listed


def headline(state: State, roll: Roll | None) -> str:
    """Say whose turn it is, or who won."""
    if state.is_over:
        return f"{listed(state.winners)} won"
    if roll is OFF_BOARD:
        return f"{state.turn}'s die left the board"
    return f"{state.turn} to roll" if roll is None else f"{state.turn} to play a {roll}"


def place(position: int) -> str:
    """Name a position."""
    return {YARD: "yard", HOME: "home"}.get(position, str(position))


def standing(state: State, color: Color) -> str:
    """Say how *color* left the game, or nothing if it has not."""
    if color in state.finished:
        return "finished"
    return "resigned" if color in state.resigned else ""
