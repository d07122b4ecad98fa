"""Lines over the board: where tokens may go, where they may not, and where they went."""

from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element

from ludo_rules import (
    YARD,
    Captured,
    Event,
    Moved,
    Withdrawn,
    barred_paths,
)
from ludo_rules._internal import distinct

from ._markup import UNIT, Point, at, box, centre, disc, points, tag
from ._paint import INK, PAPER, Paint
from ._scene import Scene


def history(scene: Scene, events: Iterable[Event]) -> Iterator[Element]:
    """Yield an arrow for each token that moved, and a dashed one for each sent back."""
    for event in events:
        if isinstance(event, Moved | Captured | Withdrawn):
            steps = event.path if isinstance(event, Moved) else (YARD,)
            route = [
                scene.point(event.player, step, event.token) for step in (event.source, *steps)
            ]
            paint = scene.paints[event.player]
            dashes = None if isinstance(event, Moved) else "7 8"
            start = disc(route[0], 7, fill=PAPER, stroke=paint.shade(0.3), stroke_width=3.5)
            yield _trail(event.kind, *_arrow(route, paint, dashes), start)


def options(scene: Scene) -> Iterator[Element]:
    """Yield a dotted line for each legal move, and a frame round the cell where it ends."""
    for move in distinct(scene.moves):
        if not move.is_pass:
            paint = scene.paints[move.player]
            route = [centre(cell) for cell in scene.grid.path(scene.state, move)]
            yield _trail("option", *_arrow(route, paint, "0 8"))
            yield box(
                route[-1],
                UNIT - 2,
                rx=6,
                fill=paint.tint(0.5),
                fill_opacity=0.3,
                stroke=paint.shade(0.55),
                stroke_width=3,
                class_="target",
                cursor="pointer",
                data_token=move.token,
                data_target=move.target,
            )


def dead_ends(scene: Scene) -> Iterator[Element]:
    """Yield a line up to a no-entry sign for each token that a block keeps from moving."""
    state, player = scene.state, scene.state.turn
    if not (scene.moves and isinstance(scene.roll, int)):
        return
    for token, path in barred_paths(state, scene.roll).items():
        *route, wall = (
            scene.point(player, at, token) for at in (state.tokens[player][token], *path)
        )
        stop = _short_of(wall, route[-1], 0.7 * UNIT)
        line = _line([*route, stop], scene.paints[player], "0 8")
        sign = disc(0, 9, fill=INK, stroke=PAPER, stroke_width=2)
        cross = tag("path", d="M-3.5-3.5l7 7m0-7l-7 7", stroke=PAPER, stroke_width=2.4)
        yield _trail("barred", *line, at(stop, sign, cross))


def _trail(kind: str, *parts: Element) -> Element:
    return tag("g", *parts, class_=kind, pointer_events="none")


def _short_of(end: Point, origin: Point, distance: float) -> Point:
    return end + (origin - end) * distance / (abs(origin - end) or 1)


def _arrow(route: Sequence[Point], paint: Paint, dashes: str | None) -> Iterator[Element]:
    """Draw along *route*, stopping at the edge of the token on its last cell."""
    *most, end = route
    if not most:
        return
    tip, neck = _short_of(end, most[-1], 17), _short_of(end, most[-1], 29)
    barb = (tip - neck) * 0.62j
    yield from _line([*most, neck], paint, dashes)
    corners = points((tip, neck + barb, neck - barb))
    yield tag("polygon", points=corners, fill=paint.shade(0.3), stroke=PAPER, stroke_width=1.2)


def _line(route: Sequence[Point], paint: Paint, dashes: str | None) -> Iterator[Element]:
    # A pale casing keeps the line visible where it crosses its own colour.
    for ink, width in (PAPER, 6.5), (paint.shade(0.3), 4.2):
        yield tag(
            "polyline",
            points=points(route),
            fill="none",
            stroke=ink,
            stroke_width=width,
            stroke_dasharray=dashes,
        )
