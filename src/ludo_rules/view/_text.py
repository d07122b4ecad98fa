"""The board in plain ASCII."""

from collections.abc import Iterator, Sequence
from typing import Final

from ludo_rules import Color, Roll, State
from ludo_rules._internal import checked_roll

from ._grid import Cell, Grid, Tile
from ._words import headline, place, standing

CELL_WIDTH: Final = 3
_MARKS: Final = {"track": ".", "start": "+", "home": "#", "slot": "_", "yard": "", "middle": ""}


def to_text(state: State, *, roll: Roll | None = None, viewer: Color | str = Color.BLUE) -> str:
    r"""Return the board in ASCII, three characters to a cell, and below it every position.

    ``R0`` is red's token 0, ``R02`` its tokens 0 and 2, and ``Rx3`` three of them. Colours that
    share a square are ``R+Y``, ``RGY`` or ``all``. Empty cells are ``.`` on the track, ``*`` if
    safe, ``+`` for a start that is not, a small initial in a home column, and ``#`` for a home.

    >>> from ludo_rules.view import to_text
    >>> print(*to_text(new_game(2), roll=6).splitlines()[-3:], sep="\n")
    red     yard yard yard yard
    yellow  yard yard yard yard
    red to play a 6
    """
    grid = Grid(viewer)
    stacks, tiles = grid.stacks(state), grid.tiles(state.rules)

    def label(cell: Cell) -> str:
        text = _stack_label(stacks[cell]) if cell in stacks else _tile_label(tiles[cell])
        return text.center(CELL_WIDTH)

    span = range(Grid.SIZE)
    board = ("".join(label(Cell(row, column)) for column in span) for row in span)
    legend = _legend(state, None if roll is None else checked_roll(roll, state.rules.dice))
    return "\n".join(line.rstrip() for line in (*board, "", *legend))


def _tile_label(tile: Tile) -> str:
    if tile.color and tile.kind == "column":
        return tile.color[0]
    return "*" if tile.safe else _MARKS[tile.kind]


def _stack_label(stack: Sequence[tuple[Color, int]]) -> str:
    initials = list(dict.fromkeys(color[0].upper() for color, _ in stack))
    match initials:
        case [initial] if len(stack) < CELL_WIDTH:
            return initial + "".join(str(token) for _, token in stack)
        case [initial]:
            return f"{initial}x{len(stack)}"
        case [first, second]:
            return f"{first}+{second}"
    return "".join(initials) if len(initials) == CELL_WIDTH else "all"


def _legend(state: State, roll: Roll | None) -> Iterator[str]:
    for color, positions in state.tokens.items():
        places = " ".join(f"{place(position):>4}" for position in positions)
        yield f"{color:8}{places}  {standing(state, color)}"
    counts = {"sixes in a row": state.sixes, "tries used": state.tries}
    yield from (f"{what}: {count}" for what, count in counts.items() if count)
    yield headline(state, roll)
