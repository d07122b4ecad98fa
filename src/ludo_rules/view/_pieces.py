"""The tokens, alone and in company."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, Final, NamedTuple
from xml.etree.ElementTree import Element

from ludo_rules import block_positions

from ._choice import Piece
from ._markup import UNIT, UNSEEN, at, button, clickable, cover, label, tag
from ._moves import Offer
from ._paint import HIGHLIGHT, INK, PAPER, Paint
from ._plans import Shape
from ._scene import Scene

# For so many things on one cell: their scale, and where each goes.
_HUDDLES: Final = {
    1: (1.06, (0j,)),
    2: (0.78, (-8.5 - 8.5j, 8.5 + 8.5j)),
    3: (0.7, (-10j, -11 + 10j, 11 + 10j)),
    4: (0.7, (-11 - 11j, 11 - 11j, -11 + 11j, 11 + 11j)),
    5: (0.48, (-12 - 12j, 12 - 12j, 0j, -12 + 12j, 12 + 12j)),
    6: (0.46, (-14 - 9j, -11j, 14 - 9j, -14 + 9j, 11j, 14 + 9j)),
}
_MOST_NUMBERED: Final = 4
_FACE: Final = 21  # The size of a token's number, however small the token. A phone needs it.


class Figure(NamedTuple):
    """One token as it is drawn."""

    piece: Piece
    face: str
    cell: Shape
    middle: complex
    scale: float


def figures(scene: Scene) -> Iterator[Figure]:
    """Yield how each token is drawn, sharing its cell with any others."""
    for cell, stack in scene.plan.stacks(scene.now.tokens).items():
        if len(stack) <= _MOST_NUMBERED:
            piles = [[piece] for piece in stack]
        else:  # There is no room for so many numbers, so each colour becomes one pile.
            piles = [list(pile) for _, pile in groupby(stack, key=itemgetter(0))]
        scale, offsets = _HUDDLES[len(piles)]
        if len(piles) == 2 and abs(cell.across) > 1.1 * UNIT:  # A wide cell holds two abreast.
            scale, offsets = abs(cell.across) / 2 / UNIT, (-cell.across / 4, cell.across / 4)
        for pile, offset in zip(piles, offsets, strict=True):
            count = f"\N{MULTIPLICATION SIGN}{len(pile)}"
            for height, piece in enumerate(pile, 1):
                face = str(piece[1]) if len(pile) == 1 else count * (height == len(pile))
                middle = cell.middle + offset - 3j * scale * (height - (len(pile) + 1) / 2)
                yield Figure(piece, face * (len(piles) <= _MOST_NUMBERED), cell, middle, scale)


def bases(scene: Scene) -> Iterator[Element]:
    """Yield a dark tile to lie under each block or barrier, and a coloured one under a raider."""
    plan, board = scene.plan, scene.plan.board
    for color, positions in scene.now.tokens.items():
        paint = scene.paints[color]
        for position in sorted(set(positions)):
            if position > board.home and board.square(color, position) is None:
                look = {"fill": paint.tint(0.6), "stroke": paint.shade(0.3), "stroke_width": 2}
                yield cover(plan, plan.shape(color, position), 1, class_="raider", **look)
    for color, position in block_positions(scene.now):
        yield cover(plan, plan.shape(color, position), -2, fill=INK, class_="block")


def tokens(scene: Scene, offer: Offer, drawn: Sequence[Figure]) -> Iterator[Element]:
    """Yield every token."""
    movable = [figure for figure in drawn if figure.piece in offer.tokens]
    targets = [scene.plan.shape(t.step.color, t.step.target) for t in offer.targets]
    for figure in drawn:
        (color, token), face, cell, middle, scale = figure
        position, paint = scene.now.tokens[color][token], scene.paints[color]
        is_movable, is_picked = figure in movable, figure.piece == offer.picked
        said = {"player": color, "token": token, "place": scene.place(color, position)}
        parts = [
            tag("title", text=scene.words("picture.token", **said)),
            at(0, *_body(paint, scale, is_movable=is_movable, is_picked=is_picked), scale=scale),
        ]
        if len(face) > 1:  # A count is wider than the token.
            parts.append(tag("rect", x=-16, y=-9, width=32, height=19, rx=7, fill=paint.hue))
        if face:
            parts.append(label(0.5j, face, _FACE, fill=paint.ink))
        attributes: dict[str, Any] = {}
        if is_movable:
            attributes = clickable(picks := offer.tokens[figure.piece])
            # Tokens on one position are one choice. The first is the button, and takes the cell.
            alike = (
                f
                for f in movable
                if f.piece[0] is color and scene.now.tokens[color][f.piece[1]] == position
            )
            if figure is next(alike):
                attributes = button(scene.words("picture.move_token", **said), picks)
            if figure is next(other for other in movable if other.cell == cell):
                parts.insert(1, at(-middle, cover(scene.plan, cell, 0, **UNSEEN)))
        elif cell in targets or any(other.cell == cell for other in movable):
            attributes = {"pointer_events": "none"}  # The click belongs to what can be picked.
        kind = "token" + " movable" * is_movable + " picked" * is_picked
        attributes |= {"data_color": color, "data_token": token, "data_position": position}
        yield at(middle, *parts, class_=kind, **attributes)


def _body(paint: Paint, scale: float, *, is_movable: bool, is_picked: bool) -> Iterator[Element]:
    yield at(2.5j, tag("path", d=paint.shape, fill=INK, opacity=0.35), scale=1.06)
    if is_picked:
        yield tag("path", d=paint.shape, stroke=INK, stroke_width=17)
        yield tag("path", d=paint.shape, stroke=HIGHLIGHT, stroke_width=13)
    elif is_movable:
        yield tag("path", d=paint.shape, stroke=INK, stroke_width=11, opacity=0.35)
        yield tag("path", d=paint.shape, stroke=PAPER, stroke_width=7)  # It shows on a dark tile.
    outline, width = (INK, 3.5) if is_movable or is_picked else (paint.shade(0.75), 1.6)
    yield tag("path", d=paint.shape, fill=PAPER, stroke=outline, stroke_width=width)
    # A small token needs the room of its pale rim for its number.
    yield at(0j, tag("path", d=paint.shape, fill=paint.hue), scale=0.84 if scale >= 1 else 0.95)
