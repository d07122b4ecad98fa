"""Draw the manual's boards with the library: ``python docs/draw_pictures.py``."""

from pathlib import Path

from ludo_rules import (
    HOME,
    LUDU,
    YARD,
    State,
    apply,
    events_for,
    find_move,
    legal_moves,
    new_game,
)
from ludo_rules.view import to_svg

FOLDER = Path(__file__).parent / "images"


def board() -> str:
    """Draw the middle of a game, with a choice to make."""
    tokens = {
        "red": [25, 52, 4, YARD],
        "green": [8, 31, HOME, YARD],
        "yellow": [3, 47, 53, HOME],
        "blue": [2, 45, 29, YARD],
    }
    state = State(tokens=tokens, turn="red")
    return to_svg(state, moves=legal_moves(state, 4))


def opening() -> str:
    """Draw a new game."""
    caption = "Tokens start in the yard and go clockwise. Nothing is captured on a star."
    return to_svg(new_game(), caption=caption)


def block() -> str:
    """Draw a Ludu block barring a move."""
    tokens = {"red": [5, 20, YARD, YARD], "green": [48, 48, YARD, HOME]}
    state = State(tokens=tokens, turn="red", rules=LUDU)
    caption = "Red's token 0 cannot pass green's block, so the 5 must be played with token 1."
    return to_svg(state, moves=legal_moves(state, 5), caption=caption)


def capture() -> str:
    """Draw a capture that has just been made."""
    tokens = {"red": [23, 9, YARD, YARD], "yellow": [17, 40, 2, YARD]}
    state = State(tokens=tokens, turn="red")
    move = find_move(state, 5, 0)
    caption = "Red moved 5 and landed on yellow's token 2, which went back to its yard."
    return to_svg(apply(state, move), events=events_for(state, move), caption=caption)


def safe() -> str:
    """Draw colours sharing safe squares."""
    tokens = {
        "red": [8, 26, YARD, YARD],
        "green": [47, 4, YARD, YARD],
        "yellow": [0, 17, YARD, YARD],
        "blue": [21, YARD, YARD, YARD],
    }
    caption = "Three colours share a star, and two share yellow's start. Nobody is captured."
    return to_svg(State(tokens=tokens, turn="green"), caption=caption)


PICTURES = {f"{draw.__name__}.svg": draw for draw in (board, opening, block, capture, safe)}

if __name__ == "__main__":
    for name, draw in PICTURES.items():
        (FOLDER / name).write_text(draw() + "\n", newline="\n")
