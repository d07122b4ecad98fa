"""The tokens, alone and in company."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Final
from xml.etree.ElementTree import Element

from ludo_rules import Color, block_positions

from ._markup import UNIT, Point, at, box, centre, label, tag
from ._paint import INK, PAPER
from ._scene import Scene
from ._words import place

# For so many things on one cell: their scale, and where each goes.
_LAYOUTS: Final = {
    1: (1.06, (0j,)),
    2: (0.7, (-8 - 8j, 8 + 8j)),
    3: (0.6, (-9.5j, -10 + 9j, 10 + 9j)),
    4: (0.58, (-10 - 10j, 10 - 10j, -10 + 10j, 10 + 10j)),
}


def blocks(scene: Scene) -> Iterator[Element]:
    """Yield a dark tile to lie under each block."""
    for color, position in block_positions(scene.state):
        yield box(scene.point(color, position), UNIT + 4, rx=7, fill=INK, class_="block")


def pieces(scene: Scene) -> Iterator[Element]:
    """Yield every token."""
    for cell, stack in scene.grid.stacks(scene.state).items():
        if len(stack) in _LAYOUTS:
            piles = [[piece] for piece in stack]
        else:  # Any smaller and the numbers could not be read, so each colour becomes one pile.
            piles = [list(pile) for _, pile in groupby(stack, key=itemgetter(0))]
        scale, offsets = _LAYOUTS[len(piles)]
        for pile, offset in zip(piles, offsets, strict=True):
            yield from _pile(scene, pile, centre(cell) + offset, scale)


def _pile(
    scene: Scene, pile: Sequence[tuple[Color, int]], middle: Point, scale: float
) -> Iterator[Element]:
    for height, (color, token) in enumerate(pile):
        face = str(token) if len(pile) == 1 else f"\N{MULTIPLICATION SIGN}{len(pile)}"
        lift = 3j * scale * (height - (len(pile) - 1) / 2)
        yield _token(scene, color, token, face, middle - lift, scale)


def _token(
    scene: Scene, color: Color, token: int, face: str, middle: Point, scale: float
) -> Element:
    paint, position = scene.paints[color], scene.state.tokens[color][token]
    movable = any((move.player, move.token) == (color, token) for move in scene.moves)
    # A click on a token that can be captured belongs to the move that captures it.
    targets = (scene.point(move.player, move.target) for move in scene.moves if not move.is_pass)
    see_through = not movable and scene.point(color, position, token) in targets
    outline = INK if movable else paint.shade(0.75)
    font_size = 17 if scale > 1 or len(face) > 1 else 20
    return at(
        middle,
        tag("title", text=f"{scene.names.get(color, color)}, token {token}: {place(position)}"),
        at(2.5j, tag("path", d=paint.shape, fill=INK, opacity=0.35), scale=1.06),
        *([tag("path", d=paint.shape, stroke=INK, stroke_width=9, opacity=0.3)] if movable else []),
        tag(
            "path", d=paint.shape, fill=PAPER, stroke=outline, stroke_width=3.5 if movable else 1.6
        ),
        at(0j, tag("path", d=paint.shape, fill=paint.hue), scale=0.82),
        label(0.5j, face, font_size, fill=paint.ink),
        scale=scale,
        class_="token movable" if movable else "token",
        cursor="pointer" if movable else None,
        pointer_events="none" if see_through else None,
        data_color=color,
        data_token=token,
        data_position=position,
    )
