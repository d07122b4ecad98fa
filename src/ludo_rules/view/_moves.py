"""Moves in a picture: a trail for each step, and a mark where it ends.

A target is a frame round its cell. Where a click on that cell could mean something else as well,
the target is a small token on the cell's corner, so that each meaning has a place of its own.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Final

from ludo_rules import Captured, Event, Moved, Placed, barred_paths
from ludo_rules._drawing import HIGHLIGHT, INK, PAPER, UNIT, Canvas, Paint, star
from ludo_rules._internal import barred_bonuses, movable_colors

from ._offer import DEAF, UNSEEN, Offer
from ._plans import CORNERS, Journey, Piece, Shape
from ._scene import Scene

_BURST: Final = star(10, 29, 20)
_DOTS: Final = "1 7.5"  # Qt and pygame do not paint a dash of no length, round ends or not.
_DASHES: Final = "7 8"
_CARRIED: Final = ("jump", "repel")  # Other placings are not foretold.
_PIECES_OF_AN_ARC: Final = 12
_REACH: Final = 18


def draw_trails(on: Canvas, scene: Scene, offer: Offer, past: Sequence[Event]) -> None:
    """Draw where tokens went, where they may go, and where their way is barred."""
    for event in past:
        if isinstance(event, Journey):
            trail, paint = on.add("g", class_=event.kind, **DEAF), scene.paints[event.player]
            _draw_arrow(trail, scene, event, None if isinstance(event, Moved) else _DASHES)
            trail.disc(scene.plan.path(event)[0], 7, PAPER, pen=(paint.shade(0.3), 3.5))
    for target in offer.targets:
        _draw_arrow(on.add("g", class_="option", **DEAF), scene, target.moved, _DOTS)
        for event in target.aftermath:
            if isinstance(event, Moved) or (isinstance(event, Placed) and event.reason in _CARRIED):
                trail = on.add("g", class_="onwards", opacity=0.55, **DEAF)
                _draw_arrow(trail, scene, event, _DOTS)
    if scene.moves:
        _draw_dead_ends(on, scene)


def _draw_dead_ends(on: Canvas, scene: Scene) -> None:
    """Draw a line up to a no-entry sign for each token whose way is barred."""
    now, bonus = scene.now, scene.bonus
    barred = {
        (color, token): path
        for color, count in product(movable_colors(now), [bonus] if bonus else scene.dice_left)
        for token, path in (barred_bonuses if bonus else barred_paths)(now, count, color).items()
    }
    for (color, token), path in barred.items():
        *route, wall = scene.plan.path(Moved(color, token, now.tokens[color][token], path))
        trail, stop = on.add("g", class_="barred", **DEAF), _short_of(wall, route[-1], 0.7 * UNIT)
        _draw_line(trail, [*route, stop], scene.paints[color], _DOTS)
        sign = trail.at(stop)
        sign.disc(0, 9, INK, pen=(PAPER, 2))
        sign.path("M-3.5-3.5l7 7m0-7l-7 7", pen=(PAPER, 2.4))


def _draw_arrow(on: Canvas, scene: Scene, event: Journey, dashes: str | None) -> None:
    """Draw a token's way, as far as its own edge. One that is put down flies in an arc."""
    (*route, end), paint = scene.plan.path(event), scene.paints[event.player]
    if isinstance(event, Placed):
        start, shares = route[0], (n / _PIECES_OF_AN_ARC for n in range(1, _PIECES_OF_AN_ARC))
        arc = (start + (end - start) * (share + 0.6j * share * (1 - share)) for share in shares)
        route += (point for point in arc if abs(end - point) > 0.8 * UNIT)  # The head needs room.
    if route:
        tip, neck = _short_of(end, route[-1], 17), _short_of(end, route[-1], 29)
        barb = (tip - neck) * 0.62j
        _draw_line(on, [*route, neck], paint, dashes)
        on.polygon((tip, neck + barb, neck - barb), paint.shade(0.3), pen=(PAPER, 1.2))


def _draw_line(on: Canvas, route: Sequence[complex], paint: Paint, dashes: str | None) -> None:
    on.line(route, pen=(PAPER, 6.5), stroke_dasharray=dashes)  # It shows on its own colour too.
    on.line(route, pen=(paint.shade(0.3), 4.2), stroke_dasharray=dashes)


def _short_of(end: complex, origin: complex, distance: float) -> complex:
    return end + (origin - end) * distance / (abs(origin - end) or 1)


def draw_frames(on: Canvas, scene: Scene, offer: Offer) -> None:
    """Draw what lies under the tokens: a burst for each capture, and the targets' frames."""
    events = (event for target in offer.targets for event in target.aftermath)
    prey = {scene.plan.shape(e.player, e.source): e for e in events if isinstance(e, Captured)}
    bursts = ("may-capture", PAPER, offer.may_capture), ("capture", HIGHLIGHT, prey)
    for kind, fill, cells in bursts:
        for cell in cells:
            on.at(cell.middle, class_=kind, **DEAF).polygon(_BURST, fill, pen=(INK, 1.5))
    has_dice_to_tell_apart = len({*scene.dice_left}) > 1 and not offer.dice
    for target in (target for target in offer.targets if target.cell not in offer.cells):
        cell, paint, part = target.cell, scene.paints[target.step.color], offer.button_of(target)
        look = offer.pressing(target) if part == "frame" else DEAF
        if cell in prey or target.captures == "maybe":
            look = look | UNSEEN  # The burst is mark enough.
        else:
            width, dashes = (1.5, "2 5") if target.goes_on else (3, None)
            look = look | {"pen": (paint.shade(0.55), width), "stroke_dasharray": dashes}
            look |= {"fill": paint.tint(0.5), "fill_opacity": 0.3}
        scene.plan.cover(on, cell, 1, **look)
        if has_dice_to_tell_apart and part != "badge" and cell not in scene.stacks:
            on.at(cell.middle, 0.43, **DEAF).die(target.step.roll, INK, rim="none")


def draw_badges(on: Canvas, scene: Scene, offer: Offer, spots: Mapping[Piece, complex]) -> None:
    """Draw what lies over the tokens, clear of their *spots*: small tokens and "?" marks."""
    taken: list[complex] = []

    def free_corner(cell: Shape, near: complex) -> complex:
        """Return the corner of a cell that is clear of all else, and *near* a point."""

        def merit(corner: complex) -> tuple[int, ...]:
            room = min([2 * _REACH, *(abs(corner - other) for other in taken)])
            hidden = [piece for piece, spot in spots.items() if abs(corner - spot) <= _REACH]
            movable = sum(piece in offer.tokens for piece in hidden)
            return round(room), -movable, -len(hidden), -round(abs(corner - near))

        across = (cell.middle - near if scene.plan.has_round_cells else 0) or cell.across
        corners = (cell.middle + _REACH * across / abs(across) * corner for corner in CORNERS)
        taken.append(max(corners, key=merit))
        return taken[-1]

    for target in offer.targets:
        if offer.button_of(target) == "badge":
            paint, before = scene.paints[target.step.color], scene.plan.path(target.moved)[-2]
            badge = on.at(free_corner(target.cell, before), **offer.pressing(target))
            badge.disc(0, _REACH, **UNSEEN)
            small = badge.at(0, 0.78)
            small.path(paint.shape, PAPER, pen=(paint.shade(0.55), 4))
            small.label(0.5j, str(target.step.token), 27, paint.shade(0.55))
    for cell in offer.may_capture:
        mark = on.at(free_corner(cell, cell.middle + CORNERS[1]), **DEAF)
        mark.disc(0, 11, INK, pen=(PAPER, 1.5))
        mark.label(0, "?", 20, PAPER)
