"""Lines over the board: where tokens may go, where they may not, and where they went."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Final
from xml.etree.ElementTree import Element

from ludo_rules import Event, Moved, Placed, barred_paths

from .._journeys import journey
from .._paint import INK, PAPER, Paint
from .markup import UNIT, at, disc, points, tag
from .scene import Scene

_DOTS: Final = "1 7.5"  # Qt and pygame do not paint a dash of no length, round ends or not.
_DASHES: Final = "7 8"
_PIECES_OF_AN_ARC: Final = 12


def history(scene: Scene, events: Iterable[Event]) -> Iterator[Element]:
    """Yield an arrow for each token that walked, and a dashed one for each that was carried."""
    for event in events:
        if way := journey(event):
            route, paint = scene.route(event), scene.paints[way.color]
            start = disc(route[0], 7, fill=PAPER, stroke=paint.shade(0.3), stroke_width=3.5)
            dashes = None if isinstance(event, Moved) else _DASHES
            route = _arc(*route) if isinstance(event, Placed) else route
            yield _trail(event.kind, *_arrow(route, paint, dashes), start)


def options(scene: Scene) -> Iterator[Element]:
    """Yield a dotted line for each step on offer, and an arc where it would jump or be repelled."""
    paint = scene.paints[scene.state.turn]
    for target in scene.offer.targets:
        walk, *aftermath = target.events
        yield _trail("option", *_arrow(scene.route(walk), paint, _DOTS))
        for event in aftermath:
            if isinstance(event, Placed) and event.reason in ("jump", "repel"):
                arrow = _arrow(_arc(*scene.route(event)), paint, _DOTS)
                yield _trail("onwards", tag("g", *arrow, opacity=0.55))


def dead_ends(scene: Scene) -> Iterator[Element]:
    """Yield a line up to a no-entry sign for each token whose way is barred."""
    state, player, roll = scene.state, scene.state.turn, scene.roll
    faces = roll if isinstance(roll, tuple) else (roll,) if isinstance(roll, int) else ()
    barred = {token: path for die in faces for token, path in barred_paths(state, die).items()}
    for token, path in barred.items():
        *route, wall = (
            scene.point(player, at, token) for at in (state.tokens[player][token], *path)
        )
        stop = _short_of(wall, route[-1], 0.7 * UNIT)
        line = _line([*route, stop], scene.paints[player], _DOTS)
        sign = disc(0, 9, fill=INK, stroke=PAPER, stroke_width=2)
        cross = tag("path", d="M-3.5-3.5l7 7m0-7l-7 7", stroke=PAPER, stroke_width=2.4)
        yield _trail("barred", *line, at(stop, sign, cross))


def _trail(kind: str, *parts: Element) -> Element:
    return tag("g", *parts, class_=kind, pointer_events="none")


def _short_of(end: complex, origin: complex, distance: float) -> complex:
    return end + (origin - end) * distance / (abs(origin - end) or 1)


def _arc(start: complex, end: complex) -> list[complex]:
    """Return a curved route. Its last piece is left long, to have room for an arrow's head."""
    shares = (n / _PIECES_OF_AN_ARC for n in range(1, _PIECES_OF_AN_ARC))
    curve = (start + (end - start) * (share + 0.6j * share * (1 - share)) for share in shares)
    return [start, *(point for point in curve if abs(end - point) > 0.8 * UNIT), end]


def _arrow(route: Sequence[complex], paint: Paint, dashes: str | None) -> Iterator[Element]:
    """Draw along *route*, stopping at the edge of the token on its last cell."""
    *most, end = route
    if not most:
        return
    tip, neck = _short_of(end, most[-1], 17), _short_of(end, most[-1], 29)
    barb = (tip - neck) * 0.62j
    yield from _line([*most, neck], paint, dashes)
    corners = points((tip, neck + barb, neck - barb))
    yield tag("polygon", points=corners, fill=paint.shade(0.3), stroke=PAPER, stroke_width=1.2)


def _line(route: Sequence[complex], paint: Paint, dashes: str | None) -> Iterator[Element]:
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
