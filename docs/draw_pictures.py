"""Draw the manual's boards with the library: ``python docs/draw_pictures.py``."""

from pathlib import Path

from ludo_rules import (
    HOME,
    LUDU,
    YARD,
    Roll,
    State,
    apply,
    events_for,
    find_move,
    legal_moves,
    new_game,
    variants,
)
from ludo_rules.view import Choice, to_svg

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


def five() -> str:
    """Draw the pentagon."""
    tokens = {
        "red": [3, 30, 65, YARD],
        "green": [8, 44, YARD, YARD],
        "yellow": [15, 69, YARD, YARD],
        "blue": [5, 21, 36, YARD],
        "orange": [10, 67, YARD, YARD],
    }
    return _choosing(State(tokens=tokens, turn="red", rules=variants.FIVE), 4)


def six() -> str:
    """Draw the hexagon."""
    tokens = {
        "red": [2, 41, 78, YARD],
        "green": [8, 57, 82, YARD],
        "yellow": [4, 73, YARD, YARD],
        "blue": [10, 30, YARD, YARD],
        "orange": [6, 80, 82, YARD],
        "purple": [3, 21, 44, YARD],
    }
    return _choosing(State(tokens=tokens, turn="red", rules=variants.SIX), 4)


def capture_first() -> str:
    """Draw a token that must go round again."""
    tokens = {"red": [48, 17, YARD, YARD], "yellow": [53, 12, YARD, YARD]}
    state = State(tokens=tokens, turn="red", rules=variants.CAPTURE_FIRST, has_captured=["yellow"])
    return _choosing(state, 6, "Red has not captured, so token 0 must go round again.")


def ghanaian() -> str:
    """Draw all three kicks."""
    tokens = {"red": [4, 23, 38, YARD], "yellow": [27, 52, 7, YARD]}
    state = State(tokens=tokens, turn="red", rules=variants.GHANAIAN)
    return _choosing(
        state, 3, "Token 0 can kick backwards, token 1 into a column, and token 2 across one."
    )


def nigerian() -> str:
    """Draw the second step of a play."""
    tokens = {"red": [0, 19, YARD, YARD], "yellow": [48, 8, HOME, YARD]}
    state = State(tokens=tokens, turn="red", rules=variants.NIGERIAN)
    choice = Choice(state, legal_moves(state, (5, 3))).pick(0).pick(5)
    caption = "Token 0 has played the 5. If token 1 plays the 3, it captures and goes home."
    return to_svg(state, choice=choice, viewer="red", caption=caption)


def jamaican() -> str:
    """Draw two dice and a block."""
    tokens = {"red": [14, 33, YARD, YARD], "yellow": [44, 44, 20, YARD]}
    state = State(tokens=tokens, turn="red", rules=variants.JAMAICAN)
    return _choosing(state, (6, 2), "Yellow's block stops token 0 from playing the 6.")


def german() -> str:
    """Draw the German cross."""
    tokens = {
        "red": [6, 37, 43, YARD],
        "green": [12, 41, YARD, YARD],
        "yellow": [5, 13, YARD, YARD],
        "blue": [2, 42, 43, YARD],
    }
    return _choosing(State(tokens=tokens, turn="red", rules=variants.GERMAN), 4)


def danish() -> str:
    """Draw a jump and a repulse."""
    tokens = {"red": [1, 31, YARD, YARD], "yellow": [8, 19, YARD, YARD]}
    state = State(tokens=tokens, turn="red", rules=variants.DANISH)
    caption = "Token 0 would jump to the next star. Token 1 would be sent back from the globe."
    return _choosing(state, 3, caption)


def banked() -> str:
    """Draw two 6s in the bank, and the roll that plays them."""
    tokens = {"red": [3, 27, YARD, YARD], "yellow": [7, 18, YARD, YARD]}
    state = State(tokens=tokens, turn="red", rules=variants.BANKED, sixes=2)
    return _choosing(state, 3, "Red plays two kept 6s and the 3, in any order.")


def two_colors() -> str:
    """Draw a turn in which tokens of two colours can move."""
    tokens = {
        "red": [14, YARD, YARD, HOME],
        "green": [31, 12, YARD, YARD],
        "yellow": [3, YARD, YARD, YARD],
        "blue": [19, HOME, YARD, YARD],
    }
    state = State(tokens=tokens, turn="red", rules=variants.TWO_COLORS)
    names = {"red": "Ada", "yellow": "Ada", "green": "Femi", "blue": "Femi"}
    caption = "Ada may play each die with a red token or a yellow one."
    moves = legal_moves(state, (4, 2))
    return to_svg(state, moves=moves, viewer="red", names=names, caption=caption)


def points() -> str:
    """Draw the scores, and the turns that are left."""
    tokens = {"red": [HOME, 27, 9, 0], "yellow": [44, 23, 5, 13]}
    turns = {"red": 20, "yellow": 20}
    return _choosing(State(tokens=tokens, turn="red", rules=variants.POINTS, turns=turns), 4)


def spanish() -> str:
    """Draw a barrier, and the bonus for a capture."""
    tokens = {
        "red": [10, 31, 66, YARD],
        "green": [49, 23, YARD, YARD],
        "yellow": [28, 28, 47, YARD],
        "blue": [7, 71, YARD, YARD],
    }
    state = State(tokens=tokens, turn="red", rules=variants.SPANISH)
    choice = Choice(state, legal_moves(state, 3)).pick(0)
    caption = "Red has captured, and now moves a token 20 squares. Yellow has a barrier."
    return to_svg(state, choice=choice, viewer="red", caption=caption)


def _choosing(state: State, roll: Roll, caption: str = "") -> str:
    return to_svg(state, moves=legal_moves(state, roll), viewer="red", caption=caption)


_RULES = (board, opening, block, capture, safe)
_GAMES = (five, six, capture_first, ghanaian, nigerian, jamaican, german, danish)
_GAMES += (banked, two_colors, points, spanish)
PICTURES = {f"{draw.__name__}.svg": draw for draw in (*_RULES, *_GAMES)}

if __name__ == "__main__":
    for name, draw in PICTURES.items():
        (FOLDER / name).write_text(draw() + "\n", newline="\n")
