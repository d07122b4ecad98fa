"""The tokens, alone and in company."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, Final, NamedTuple
from xml.etree.ElementTree import Element

from attrs import evolve

from ludo_rules import Color, InvalidStateError, block_positions

from .._geometry.layout import Piece
from .._paint import HIGHLIGHT, INK, PAPER
from .markup import UNIT, UNSEEN, at, box, button, label, tag, turned
from .scene import Scene, written

# For so many things on one cell: their scale, and where each goes.
_HUDDLES: Final = {
    1: (1.06, (0j,)),
    2: (0.7, (-8 - 8j, 8 + 8j)),
    3: (0.6, (-9.5j, -10 + 9j, 10 + 9j)),
    4: (0.58, (-10 - 10j, 10 - 10j, -10 + 10j, 10 + 10j)),
    5: (0.48, (-12 - 12j, 12 - 12j, 0j, -12 + 12j, 12 + 12j)),
    6: (0.46, (-14 - 9j, -11j, 14 - 9j, -14 + 9j, 11j, 14 + 9j)),
}
_MOST_NUMBERED: Final = 4


class Figure(NamedTuple):
    """One token as it is drawn."""

    piece: Piece
    face: str
    cell: complex
    offset: complex
    scale: float


def bases(scene: Scene) -> Iterator[Element]:
    """Yield a dark tile to lie under each block, and one in its own colour under each raider."""
    board = scene.layout.board
    for color, positions in scene.tokens.items():
        paint = scene.paints[color]
        for position in sorted(set(positions)):
            if position > board.home and board.square(color, position) is None:
                look = {"fill": paint.tint(0.6), "stroke": paint.shade(0.3), "stroke_width": 2}
                yield scene.cover(
                    scene.shape(color, position), UNIT - 2, rx=6, class_="raider", **look
                )
    for color, position in _blocks(scene):
        yield scene.cover(scene.shape(color, position), UNIT + 4, rx=7, fill=INK, class_="block")


def _blocks(scene: Scene) -> Sequence[tuple[Color, int]]:
    state = scene.state
    if scene.tokens is state.tokens or not state.rules.blocks:
        return block_positions(state)
    try:
        return block_positions(evolve(state, tokens=scene.tokens, tries=0))
    except InvalidStateError:  # Half a play may leave a board that no state can hold.
        return [(c, at) for c, at in block_positions(state) if scene.tokens[c].count(at) > 1]


def pieces(scene: Scene) -> Iterator[Element]:
    """Yield every token."""
    return (_token(scene, figure) for figure in figures(scene))


def figures(scene: Scene) -> Iterator[Figure]:
    """Yield how each token is drawn, sharing its cell with any others."""
    for point, stack in scene.layout._stacks(scene.tokens).items():
        if len(stack) <= _MOST_NUMBERED:
            piles = [[piece] for piece in stack]
        else:  # Any smaller and the numbers could not be read, so each colour becomes one pile.
            piles = [list(pile) for _, pile in groupby(stack, key=itemgetter(0))]
        scale, offsets = _HUDDLES[len(piles)]
        for pile, offset in zip(piles, offsets, strict=True):
            for height, piece in enumerate(pile):
                face = str(piece[1]) if len(pile) == 1 else f"\N{MULTIPLICATION SIGN}{len(pile)}"
                lift = 3j * scale * (height - (len(pile) - 1) / 2)
                yield Figure(piece, face, complex(*point) * UNIT, offset - lift, scale)


def _token(scene: Scene, figure: Figure) -> Element:
    (color, token), face, cell, offset, scale = figure
    offer, player = scene.offer, scene.state.turn
    position = scene.tokens[color][token]
    movable = {n: scene.point(player, scene.tokens[player][n], n) for n in sorted(offer.tokens)}
    is_movable = color is player and token in movable
    is_picked = color is player and token == offer.picked
    said = {"player": color, "token": token, "place": scene.place(color, position)}
    parts = [
        tag("title", text=scene.words("picture.token", **said)),
        *_body(scene, color, is_ringed=is_movable or is_picked, is_picked=is_picked),
        label(0.5j, face, 17 if scale > 1 or len(face) > 1 else 20, fill=scene.paints[color].ink),
    ]
    attributes: dict[str, Any] = {}
    if is_movable:
        attributes = {"cursor": "pointer", "data_picks": written(offer.tokens[token])}
        # Tokens on one position are one choice. The first is the button, and takes the whole cell.
        if token == next(n for n in movable if scene.tokens[color][n] == position):
            attributes |= button(scene.words("picture.move_token", **said))
        if token == next(n for n, point in movable.items() if point == cell):
            facing = 1 if scene.plan.has_round_cells else scene.shape(color, position).facing
            slant = turned(-offset / scale, facing)
            parts.insert(1, box(-offset / scale, UNIT / scale, transform=slant, **UNSEEN))
    elif cell in (*movable.values(), *(scene.point(player, t.step.target) for t in offer.targets)):
        attributes = {"pointer_events": "none"}  # The click belongs to what can be picked there.
    return at(
        cell + offset,
        *parts,
        scale=scale,
        class_="token" + " movable" * is_movable + " picked" * is_picked,
        data_color=color,
        data_token=token,
        data_position=position,
        **attributes,
    )


def _body(scene: Scene, color: Color, *, is_ringed: bool, is_picked: bool) -> Iterator[Element]:
    paint = scene.paints[color]
    yield at(2.5j, tag("path", d=paint.shape, fill=INK, opacity=0.35), scale=1.06)
    if is_picked:
        yield tag("path", d=paint.shape, stroke=INK, stroke_width=17)
        yield tag("path", d=paint.shape, stroke=HIGHLIGHT, stroke_width=13)
    elif is_ringed:
        yield tag("path", d=paint.shape, stroke=INK, stroke_width=9, opacity=0.3)
    outline, width = (INK, 3.5) if is_ringed else (paint.shade(0.75), 1.6)
    yield tag("path", d=paint.shape, fill=PAPER, stroke=outline, stroke_width=width)
    yield at(0j, tag("path", d=paint.shape, fill=paint.hue), scale=0.82)
