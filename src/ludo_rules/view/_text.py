"""The board as text, plain or in a terminal's colours."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Final
from unicodedata import category, east_asian_width

from ludo_rules import YARD, Color, Roll, State
from ludo_rules._drawing import GOLD, GROUT, INK, PAPER, SAND, channels
from ludo_rules._internal import Wording, checked_switch

from ._choice import Choice
from ._plans import Piece, Tile
from ._scene import Scene

_CELL: Final = 3
_MARKS: Final = {"track": ".", "start": "+", "home": "#", "slot": "_", "yard": "", "middle": ""}


def to_text(
    state: State,
    *,
    roll: Roll | None = None,
    choice: Choice | None = None,
    viewer: Color | str = Color.BLUE,
    catalogue: Mapping[str, str | Callable[..., str]] | None = None,
    ansi: bool = False,
) -> str:
    r"""Return the board, three characters to a cell, then a blank line, then every position.

    ``R0`` is red's token 0, ``R02`` its tokens 0 and 2, and ``Rx3`` three of them. Colours that
    share a square are ``R+Y``, ``RGY``, their number as ``(4)``, or ``all``. Empty cells are ``.``
    on the track, ``*`` if safe, ``^`` for a jump square, ``+`` for a start that is not safe, a
    small initial in a home column, and ``#`` for a home.

    The standard, German and Spanish boards are drawn as they look. Any other is cut into a line for
    each seat, the viewer's first, and is read like a page. Under each line is the column that
    begins below its first square, and that seat's yard.

    :param choice: A choice in progress, to show the board as its steps so far leave it.
    :param catalogue: Templates to use in place of the English ones, which are plain ASCII.
    :param ansi: Whether to colour the board with a terminal's 24-bit escape codes.

    >>> from ludo_rules.view import to_text
    >>> print(*to_text(new_game(2), roll=6).splitlines()[-3:], sep="\n")
    red     yard yard yard yard
    yellow  yard yard yard yard
    red to play a 6
    """
    ansi = checked_switch("ansi", ansi)
    scene = Scene(state, viewer, Wording(catalogue), roll, choice, is_text=True)

    def written(tile: Tile, stack: Sequence[Piece] = (), mark: str = "") -> str:
        label = mark or (_stack_label(scene, stack) if stack else _mark(scene, tile))
        text = f" {label} " if _width(label) == 1 else _padded(label, _CELL)
        return _coloured(scene, text, tile, stack) if ansi else text

    rows = map("".join, (_cross if scene.plan.is_cross else _lines)(scene, written))
    return "\n".join(map(str.rstrip, (*rows, "", *_legend(scene), scene.headline())))


def _cross(scene: Scene, written: Callable[..., str]) -> Iterator[list[str]]:
    plan, tiles = scene.plan, scene.plan.ruled(scene.rules)
    stacks = {plan.ruled_cell(at.middle): stack for at, stack in scene.stacks.items()}
    for _, row in groupby(tiles, key=itemgetter(0)):
        yield [written(tiles[cell], stacks.get(cell, ())) for cell in row]


def _lines(scene: Scene, written: Callable[..., str]) -> Iterator[list[str]]:
    plan, board, seat = scene.plan, scene.board, scene.viewer.seat
    cells = {at: written(tile, scene.stacks.get(at, ())) for at, tile in plan.tiles(scene.rules)}
    gap, onwards = written(Tile("middle")), written(Tile("middle"), mark=">")
    for color in board.colors[seat:] + board.colors[:seat]:
        squares = (board.entry + color.seat * board.arm_length + n for n in range(board.arm_length))
        track = [cells[plan.cells[square % board.track_length]] for square in squares]
        column = [cells[plan.shape(color, at)] for at in range(board.entry + 1, board.home + 1)]
        yard = [cells[slot] for slot in plan.slots[color.seat]]
        width = max(len(track), len(column) + 1 + len(yard))
        yield [onwards, *track, onwards, *[gap] * (width - len(track))]
        yield [gap, *column, *[gap] * (width - len(column) - len(yard)), *yard, gap]


def _mark(scene: Scene, tile: Tile) -> str:
    if tile.kind == "column":
        return _cut(scene.words(f"picture.letter.{tile.color}.column"), _CELL)
    return "*" * tile.safe + "^" * (tile.square in scene.rules.jump_squares) or _MARKS[tile.kind]


def _stack_label(scene: Scene, stack: Sequence[Piece]) -> str:
    """Return the fullest label that fits a cell. A letter may take two of its three places."""
    colors = dict.fromkeys(color for color, _ in stack)
    letters = [_cut(scene.words(f"picture.letter.{color}"), _CELL - 1) for color in colors]
    if len(letters) == 1:
        ends = ["".join(str(token) for _, token in stack), f"x{len(stack)}", "+"]
        labels = [letters[0] + end for end in ends]
    elif len(letters) == scene.board.arms:
        labels = [_cut(scene.words("picture.all"), _CELL)]
    else:
        labels = ["+".join(letters), "".join(letters), f"({len(letters)})"]
    return next(label for label in labels if _width(label) <= _CELL)


def _coloured(scene: Scene, text: str, tile: Tile, stack: Sequence[Piece]) -> str:
    owners = {color for color, _ in stack}
    if len(owners) > 1:
        ink, ground = PAPER, INK
    elif owners:
        paint = scene.paints[min(owners)]
        ink, ground = paint.ink, paint.hue
    elif tile.color:
        paint = scene.paints[tile.color]
        ink, ground = paint.shade(0.3), paint.tint(0.7 if tile.kind in ("yard", "slot") else 0.5)
    elif tile.kind == "middle":
        ink, ground = INK, GROUT
    else:
        ink, ground = GOLD, PAPER if text.strip() == _MARKS["track"] else SAND
    bold = [1] if owners or ground == SAND else []
    codes = (*bold, 38, 2, *channels(ink), 48, 2, *channels(ground))
    return f"\x1b[{';'.join(map(str, codes))}m{text}\x1b[0m"


def _legend(scene: Scene) -> Iterator[str]:
    state, words, board, scores = scene.state, scene.words, scene.board, scene.now.scores
    named = {YARD: words("picture.tag.yard")}
    if board.shared_home:
        named[board.home] = words("picture.tag.home")
    width = max(3, *map(_width, named.values()))
    margin = max(_width(words.say(color)) for color in board.colors) + 2
    for color, positions in scene.now.tokens.items():
        places = " ".join(_padded(named.get(at, str(at)), width) for at in positions)
        name = words.say(color)
        note = words("picture.tag.must_capture") if scene.must_capture(color) else ""
        score = f"{words('picture.tag.score')} {scores[color]}" if scores else ""
        notes = filter(None, [places, score, note or scene.standing(color)])
        yield name + " " * (margin - _width(name)) + "  ".join(notes)
    counts = {"bank" if state.rules.bank_sixes else "sixes": state.sixes, "tries": state.tries}
    yield from (words(f"picture.{key}", count=count) for key, count in counts.items() if count)
    yield from filter(None, [scene.turns_left()])


def _width(text: str) -> int:
    """Return how many places of a terminal *text* takes."""
    spacing = (c for c in text if category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if east_asian_width(c) in "WF" else 1 for c in spacing)


def _padded(text: str, width: int) -> str:
    return " " * (width - _width(text)) + text


def _cut(text: str, width: int) -> str:
    return text if _width(text) <= width else _cut(text[:-1], width)
