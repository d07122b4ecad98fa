"""Where the steps on offer end.

A target is a frame round its cell. Where a click on that cell could mean something else as well,
the target is a small token on the cell's corner, so that each meaning has a place of its own.
"""

from cmath import pi, rect
from collections.abc import Iterator
from typing import Any, Final
from xml.etree.ElementTree import Element

from .._geometry.shapes import CORNERS
from .._paint import HIGHLIGHT, INK, PAPER
from .dice import pips
from .markup import UNIT, UNSEEN, at, box, button, disc, label, points, tag
from .offers import Target
from .pieces import figures
from .scene import Scene, written

_BURST: Final = points(rect(20 if n % 2 else 29, pi * n / 10) for n in range(20))
_REACH: Final = 18


def frames(scene: Scene) -> Iterator[Element]:
    """Yield the frames, which lie under the tokens."""
    player = scene.state.turn
    paint, occupied = scene.paints[player], scene.layout._stacks(scene.tokens)
    for target in scene.offer.targets:
        cell, is_kick = scene.shape(player, target.step.target), _is_kick(target)
        if is_kick:
            burst = tag("polygon", points=_BURST, fill=HIGHLIGHT, stroke=INK, stroke_width=1.5)
            yield at(cell.middle * UNIT, burst, class_="kick", pointer_events="none")
        if _is_on_movable(scene, target):
            continue
        is_button = target.is_button and not _is_contested(scene, target)
        yield scene.cover(
            cell,
            UNIT - 2,
            rx=6,
            fill=paint.tint(0.5),
            fill_opacity=0.3,
            stroke=None if is_kick else paint.shade(0.55),
            stroke_width=3,
            **(_pressed(scene, target) if is_button else {"pointer_events": "none"}),
        )
        is_empty = scene.layout.point(player, target.step.target) not in occupied
        has_one_die = len(_rivals(scene, target)) <= 1 and not scene.offer.dice
        if scene.state.rules.dice > 1 and is_empty and has_one_die:
            die = (box(0, 50, rx=11, fill="#fff"), *pips(target.step.roll, fill=INK))
            yield at(cell.middle * UNIT, *die, scale=0.48, pointer_events="none")


def badges(scene: Scene) -> Iterator[Element]:
    """Yield the small tokens, which lie over all else."""
    paint, taken = scene.paints[scene.state.turn], list[complex]()
    for target in scene.offer.targets:
        if target.is_button and _is_contested(scene, target):
            taken.append(corner := _free_corner(scene, target, taken))
            shape = tag("path", d=paint.shape, fill=PAPER, stroke=paint.shade(0.55), stroke_width=4)
            face = label(0.5j, str(target.step.token), 21, fill=paint.shade(0.55))
            badge = at(0, shape, face, scale=0.74)
            yield at(corner, disc(0, _REACH, **UNSEEN), badge, **_pressed(scene, target))


def _free_corner(scene: Scene, target: Target, taken: list[complex]) -> complex:
    """Return the corner of a target's cell that is clear of all else, and nearest its path."""
    *_, before, end = scene.route(target.events[0])
    facing = scene.shape(target.step.player, target.step.target).facing
    if scene.plan.has_round_cells and before != end:
        facing = (end - before) / abs(end - before)

    tokens = [(figure.piece[0], figure.cell + figure.offset) for figure in figures(scene)]

    def merit(corner: complex) -> tuple[int, ...]:
        room = min([2 * _REACH, *(abs(corner - other) for other in taken)])
        hidden = [color for color, middle in tokens if abs(corner - middle) <= _REACH]
        nearness = -round(abs(corner - before))
        return round(room), -hidden.count(scene.state.turn), -len(hidden), nearness

    return max((end + _REACH * facing * corner for corner in CORNERS), key=merit)


def _rivals(scene: Scene, target: Target) -> list[Target]:
    """Return every target that can be picked on one cell."""
    return [t for t in scene.offer.targets if t.is_button and t.step.target == target.step.target]


def _is_contested(scene: Scene, target: Target) -> bool:
    return _is_on_movable(scene, target) or len(_rivals(scene, target)) > 1


def _is_on_movable(scene: Scene, target: Target) -> bool:
    own = scene.tokens[scene.state.turn]
    return any(own[token] == target.step.target for token in scene.offer.tokens)


def _is_kick(target: Target) -> bool:
    return target.step.rule in ("back_kick", "side_kick", "home_kick")


def _pressed(scene: Scene, target: Target) -> dict[str, Any]:
    step = target.step
    key = "picture.kick_to" if _is_kick(target) else "picture.move_to"
    place = scene.place(step.player, step.target)
    return {
        "class_": "target",
        "data_token": step.token,
        "data_target": step.target,
        "data_die": step.roll,
        "data_picks": written(target.picks),
        **button(scene.words(key, die=step.roll, token=step.token, place=place)),
    }
