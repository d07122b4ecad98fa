"""The board as text, plain or in a terminal's colours."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Final, NamedTuple
from unicodedata import category, east_asian_width

from ludo_rules import YARD, Color, LudoError, Roll, State
from ludo_rules._internal import MAX_TOKENS, Wording, check_state, checked_color, quote

from ._choice import Choice, Piece
from ._drawing import GOLD, GROUT, INK, PAPER, SAND, channels, paints
from ._plans import Tile, plan_of
from ._scene import Scene, scene_of

_CELL: Final = 3
_MARKS: Final = {"track": ".", "start": "+", "home": "#", "slot": "_", "yard": "", "middle": ""}


class _Box(NamedTuple):
    """Three characters of the board."""

    tile: Tile
    stack: tuple[Piece, ...] = ()
    mark: str = ""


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
    check_state(state)
    if ansi not in (True, False):
        raise LudoError(f"ansi must be True or False, not {quote(ansi)}")
    board = state.rules.board
    plan = plan_of(board, nearest := checked_color(viewer, board.colors), is_ruled=True)
    scene = scene_of(state, plan, Wording(catalogue), paints(), roll=roll, choice=choice)

    def written(box: _Box) -> str:
        label = _stack_label(scene, box.stack) if box.stack else _mark(scene, box)
        text = f" {label} " if _width(label) == 1 else _padded(label, _CELL)
        return _coloured(scene, text, box) if ansi else text

    rows = _cross(scene) if plan.is_cross else _lines(scene, nearest)
    lines = (*("".join(map(written, row)) for row in rows), "", *_legend(scene), scene.headline())
    return "\n".join(line.rstrip() for line in lines)


def _cross(scene: Scene) -> Iterator[list[_Box]]:
    plan = scene.plan
    stacks = {
        plan.ruled_cell(at.middle): stack for at, stack in plan.stacks(scene.now.tokens).items()
    }
    tiles = plan.ruled(scene.state.rules.safe_squares)
    boxes = [_Box(tile, stacks.get(cell, ())) for cell, tile in tiles.items()]
    side = round(plan.size.real)
    return (boxes[first : first + side] for first in range(0, len(boxes), side))


def _lines(scene: Scene, viewer: Color) -> Iterator[list[_Box]]:
    plan, board = scene.plan, scene.plan.board
    tiles, stacks = dict(plan.tiles(scene.state.rules.safe_squares)), plan.stacks(scene.now.tokens)
    gap, onwards = _Box(Tile("middle")), _Box(Tile("middle"), mark=">")

    def box(color: Color, position: int, token: int = 0) -> _Box:
        shape = plan.shape(color, position, token)
        return _Box(tiles[shape], stacks.get(shape, ()))

    before_start = board.track_length - board.entry
    way_home = range(board.entry + 1, board.home + 1)
    width = max(board.arm_length, len(way_home) + 1 + MAX_TOKENS)
    for color in board.colors[viewer.seat :] + board.colors[: viewer.seat]:
        # The seat before counts these squares in one run, from this seat's entry.
        earlier, entry = board.colors[color.seat - 1], board.arm_length - before_start
        track = [box(earlier, entry + n) for n in range(board.arm_length)]
        yield [onwards, *track, onwards, *[gap] * (width - len(track))]
        column = [box(color, position) for position in way_home]
        yard = [box(color, YARD, token) for token in range(MAX_TOKENS)]
        yield [gap, *column, *[gap] * (width - len(column) - len(yard)), *yard, gap]


def _mark(scene: Scene, box: _Box) -> str:
    tile = box.tile
    if tile.kind == "column":
        return _cut(scene.words(f"picture.letter.{tile.color}.column"), _CELL)
    marks = "*" * tile.safe + "^" * (tile.square in scene.state.rules.jump_squares)
    return box.mark or marks or _MARKS[tile.kind]


def _stack_label(scene: Scene, stack: Sequence[Piece]) -> str:
    """Return the fullest label that fits a cell. A letter may take two of its three places."""
    colors = dict.fromkeys(color for color, _ in stack)
    letters = [_cut(scene.words(f"picture.letter.{color}"), _CELL - 1) for color in colors]
    if len(letters) == 1:
        ends = ["".join(str(token) for _, token in stack), f"x{len(stack)}", "+"]
        labels = [letters[0] + end for end in ends]
    elif len(letters) == scene.plan.board.arms:
        labels = [_cut(scene.words("picture.all"), _CELL)]
    else:
        labels = ["+".join(letters), "".join(letters), f"({len(letters)})"]
    return next(label for label in labels if _width(label) <= _CELL)


def _coloured(scene: Scene, text: str, box: _Box) -> str:
    tile, owners = box.tile, {color for color, _ in box.stack}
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
    state, words, board, scores = scene.state, scene.words, scene.plan.board, scene.now.scores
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
