"""A state as a picture: the arguments are checked, and the layers laid one on another."""

import textwrap
from collections.abc import Iterable, Mapping
from typing import Any, Final
from xml.etree.ElementTree import tostring

from ludo_rules import Color, Event, LudoError, Move, Roll, State
from ludo_rules._internal import check_state, checked_move, checked_roll, quote, whole

from ._board import SIDE, board
from ._grid import Grid
from ._markup import label, tag
from ._paint import INK, PAPER, paints
from ._pieces import blocks, pieces
from ._scene import Scene
from ._trails import dead_ends, history, options
from ._words import headline

_FRAME: Final = 12
_LINE_HEIGHT: Final = 24
_LINE_LENGTH: Final = 60


def to_svg(
    state: State,
    *,
    roll: Roll | None = None,
    moves: Iterable[Move] = (),
    events: Iterable[Event] = (),
    viewer: Color | str = Color.BLUE,
    names: Mapping[Any, str] | None = None,
    palette: Mapping[Any, str] | None = None,
    caption: str = "",
    size: int = 520,
) -> str:
    """Return the board as an SVG document, which can also stand inline in a page.

    :param roll: The die of the player to move. It defaults to the roll of *moves*.
    :param moves: Legal moves to mark. With them, any path that a block bars is marked too.
    :param events: What led to this state, drawn as arrows: the last path, and its captures.
    :param viewer: The colour whose yard is at the bottom left.
    :param names: Players' names, by colour.
    :param palette: Other hues, by colour, such as ``{"red": "#e07a1f"}``.
    :param caption: Text to go under the board.
    :param size: The width in pixels.

    >>> from ludo_rules.view import to_svg
    >>> picture = to_svg(new_game(), moves=legal_moves(new_game(), 6), names={"red": "Ama"})
    >>> 'data-color="red" data-token="0" data-position="-1"' in picture
    True
    """
    check_state(state)
    if whole(size, 1, 100_000) is None:
        raise LudoError(f"size must be a whole number of pixels, not {quote(size)}")
    if not isinstance(caption, str):
        raise LudoError(f"caption must be text, not {quote(caption)}")
    legal = tuple(checked_move(state, move) for move in _listed("moves", moves, Move))
    scene = Scene(
        state,
        Grid(viewer),
        paints(_by_color("palette", palette)),
        _by_color("names", names),
        _die(roll, legal),
        legal,
    )

    lines = textwrap.wrap(caption, _LINE_LENGTH)
    width = SIDE + 2 * _FRAME
    height = width + (len(lines) * _LINE_HEIGHT + _FRAME if lines else 0)
    picture = tag(
        "svg",
        tag("rect", x=-_FRAME, y=-_FRAME, width=width, height=height, rx=20, fill=INK),
        *board(scene),
        *blocks(scene),
        *history(scene, _listed("events", events, Event)),
        *options(scene),
        *dead_ends(scene),
        *pieces(scene),
        *(
            label(complex(SIDE / 2, SIDE + n * _LINE_HEIGHT), line, 16, fill=PAPER, font_weight=400)
            for n, line in enumerate(lines, 1)
        ),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"{-_FRAME} {-_FRAME} {width} {height}",
        width=size,
        height=round(size * height / width),
        class_="ludo-board",
        role="group",
        aria_label=f"Ludo board: {headline(state, scene.roll)}",
        font_family="system-ui, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif",
        font_weight=700,
        text_anchor="middle",
        stroke_linecap="round",
        stroke_linejoin="round",
    )
    # In ASCII, so that the text may be saved in any encoding.
    return tostring(picture, encoding="unicode").encode("ascii", "xmlcharrefreplace").decode()


def _die(roll: Roll | None, moves: tuple[Move, ...]) -> Roll | None:
    rolls = {move.roll for move in moves} | (set() if roll is None else {checked_roll(roll, 1)})
    if len(rolls) > 1:
        raise LudoError("a picture shows one die, so the roll and the moves must agree on it")
    return rolls.pop() if rolls else None


def _listed(name: str, values: object, kind: Any) -> list[Any]:
    if isinstance(values, Iterable):
        items = list(values)
        if all(isinstance(item, kind) for item in items):
            return items
    raise LudoError(f"{name} must be a list of {name}, not {quote(values)}")


def _by_color(name: str, texts: Mapping[Any, str] | None) -> dict[Color, str]:
    if texts is None:
        return {}
    if not (isinstance(texts, Mapping) and all(isinstance(text, str) for text in texts.values())):
        raise LudoError(f"{name} must map colours to text, not {quote(texts)}")
    return {Color(color): text for color, text in texts.items()}
