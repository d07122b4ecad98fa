"""The board as text, plain or in a terminal's colours."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from ludo_rules import YARD, Color, LudoError, Roll, Ruleset, State
from ludo_rules._internal import MAX_TOKENS, Wording, check_state, checked_roll, quote

from ._choice import Choice, checked_choice
from ._geometry.grid import cell_of, ruled
from ._geometry.layout import Layout, Piece, Point, Tile
from ._paint import GOLD, GROUT, INK, PAPER, SAND, channels, paints
from ._words import headline, must_capture, standing

CELL_WIDTH: Final = 3
_MARKS: Final = {"track": ".", "start": "+", "home": "#", "slot": "_", "yard": "", "middle": ""}
_PAINTS: Final = paints({})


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
    catalogue: Mapping[str, str] | None = None,
    ansi: bool = False,
) -> str:
    r"""Return the board, three characters to a cell, then a blank line, then every position.

    ``R0`` is red's token 0, ``R02`` its tokens 0 and 2, and ``Rx3`` three of them. Colours that
    share a square are ``R+Y``, ``RGY``, their number as ``(4)``, or ``all``. Empty cells are ``.``
    on the track, ``*`` if safe, ``^`` for a jump square, ``+`` for a start that is not safe, a
    small initial in a home column, and ``#`` for a home.

    The standard and the German board are drawn as they look. Any other is cut into a line for
    each seat, the viewer's first, and is read like a page. Under each line is the column that
    begins below its first square, and that seat's yard.

    :param choice: A choice in progress, to show the board as its first step leaves it.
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
    layout, words = Layout(state.rules.board, viewer), Wording(catalogue)
    shown = state if choice is None else checked_choice(state, choice)
    if roll is None and choice is not None and choice.moves:
        roll = choice.moves[0].throw
    roll = None if roll is None else checked_roll(roll, state.rules.dice)

    def written(box: _Box) -> str:
        text = _label(box, state.rules, words).center(CELL_WIDTH)
        return _coloured(text, box) if ansi else text

    arrange = _cross if layout._plan.is_cross else _lines
    board = (
        "".join(map(written, row)) for row in arrange(layout, state.rules, layout.stacks(shown))
    )
    legend = (*_legend(state, shown.tokens, words), headline(state, roll, words))
    return "\n".join(line.rstrip() for line in (*board, "", *legend))


def _cross(
    layout: Layout, rules: Ruleset, stacks: Mapping[Point, tuple[Piece, ...]]
) -> Iterator[list[_Box]]:
    by_cell = {cell_of(layout, point): stack for point, stack in stacks.items()}
    boxes = [_Box(tile, by_cell.get(cell, ())) for cell, tile in ruled(layout, rules).items()]
    side = round(layout.width)
    return (boxes[first : first + side] for first in range(0, len(boxes), side))


def _lines(
    layout: Layout, rules: Ruleset, stacks: Mapping[Point, tuple[Piece, ...]]
) -> Iterator[list[_Box]]:
    board, tiles, first = layout.board, layout.tiles(rules), layout.viewer.seat
    gap, onwards = _Box(Tile("middle")), _Box(Tile("middle"), mark=">")

    def box(color: Color, position: int, token: int = 0) -> _Box:
        point = layout.point(color, position, token)
        return _Box(tiles[point], stacks.get(point, ()))

    before_start = board.track_length - board.entry
    way_home = range(board.entry + 1, board.home + 1)
    width = max(board.arm_length, len(way_home) + 1 + MAX_TOKENS)
    for color in board.colors[first:] + board.colors[:first]:
        # The seat before counts these squares in one run, from this seat's entry.
        earlier, entry = board.colors[color.seat - 1], board.arm_length - before_start
        track = [box(earlier, entry + n) for n in range(board.arm_length)]
        yield [onwards, *track, onwards, *[gap] * (width - len(track))]
        column = [box(color, position) for position in way_home]
        yard = [box(color, YARD, token) for token in range(MAX_TOKENS)]
        yield [gap, *column, *[gap] * (width - len(column) - len(yard)), *yard, gap]


def _label(box: _Box, rules: Ruleset, words: Wording) -> str:
    tile, stack = box.tile, box.stack
    if stack:
        return _stack_label(stack, rules, words)
    if tile.color and tile.kind == "column":
        return _letter(tile.color, words).lower()
    marks = "*" * tile.safe + "^" * (tile.square in rules.jump_squares)
    return box.mark or marks or _MARKS[tile.kind]


def _stack_label(stack: Sequence[Piece], rules: Ruleset, words: Wording) -> str:
    letters = [_letter(color, words) for color in dict.fromkeys(color for color, _ in stack)]
    match letters:
        case [letter] if len(stack) < CELL_WIDTH:
            return letter + "".join(str(token) for _, token in stack)
        case [letter]:
            return f"{letter}x{len(stack)}"
        case [first, second]:
            return f"{first}+{second}"
        case [_, _, _]:
            return "".join(letters)
    is_all = len(letters) == rules.board.arms
    return words("picture.all")[:CELL_WIDTH] if is_all else f"({len(letters)})"


def _letter(color: Color, words: Wording) -> str:
    return words(f"picture.letter.{color}")[:1]


def _coloured(text: str, box: _Box) -> str:
    tile, owners = box.tile, {color for color, _ in box.stack}
    if len(owners) > 1:
        ink, ground = PAPER, INK
    elif owners:
        paint = _PAINTS[min(owners)]
        ink, ground = paint.ink, paint.hue
    elif tile.color:
        paint = _PAINTS[tile.color]
        ink, ground = paint.shade(0.3), paint.tint(0.7 if tile.kind in ("yard", "slot") else 0.5)
    elif tile.kind == "middle":
        ink, ground = INK, GROUT
    else:
        ink, ground = GOLD, PAPER if text.strip() == _MARKS["track"] else SAND
    bold = [1] if owners or ground == SAND else []
    codes = (*bold, 38, 2, *channels(ink), 48, 2, *channels(ground))
    return f"\x1b[{';'.join(map(str, codes))}m{text}\x1b[0m"


def _legend(state: State, tokens: Mapping[Color, Sequence[int]], words: Wording) -> Iterator[str]:
    board = state.rules.board
    named = {YARD: words("picture.tag.yard")}
    if board.shared_home:
        named[board.home] = words("picture.tag.home")
    width = max(map(len, named.values()))
    margin = max(len(words.say(color)) for color in board.colors) + 2
    for color, positions in tokens.items():
        places = " ".join(f"{named.get(position, position):>{width}}" for position in positions)
        note = words("picture.tag.must_capture") if must_capture(state, color) else ""
        yield f"{words.say(color):{margin}}{places}  {note or standing(state, color, words)}"
    counts = {"picture.sixes": state.sixes, "picture.tries": state.tries}
    yield from (words(key, count=count) for key, count in counts.items() if count)
