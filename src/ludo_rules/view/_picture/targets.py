"""Where the steps on offer end.

A target is a frame round its cell. Where a click on that cell could mean something else as well,
the target is a small token on the cell's corner, so that each meaning has a place of its own.
"""

from cmath import pi, rect
from collections.abc import Iterator
from typing import Any, Final
from xml.etree.ElementTree import Element

from ludo_rules import Captured

from .._paint import INK, PAPER
from .markup import UNIT, UNSEEN, at, button, disc, label, points, tag
from .offers import Target
from .scene import Scene, written

_BURST: Final = points(rect(20 if n % 2 else 29, pi * n / 10) for n in range(20))
_TO_THE_CORNER: Final = 22


def frames(scene: Scene) -> Iterator[Element]:
    """Yield the frames, which lie under the tokens."""
    player = scene.state.turn
    paint = scene.paints[player]
    for target in scene.offer.targets:
        cell = scene.shape(player, target.step.target)
        if _is_kick(target):
            burst = tag("polygon", points=_BURST, fill="#ffe14d", stroke=INK, stroke_width=1.5)
            yield at(cell.middle * UNIT, burst, class_="kick", pointer_events="none")
        is_button = target.is_button and not _is_contested(scene, target)
        yield scene.cover(
            cell,
            UNIT - 2,
            rx=6,
            fill=paint.tint(0.5),
            fill_opacity=0.3,
            stroke=None if _is_kick(target) else paint.shade(0.55),
            stroke_width=3,
            **(_pressed(scene, target) if is_button else {"pointer_events": "none"}),
        )
        if scene.state.rules.dice > 1 and len(_rivals(scene, target)) <= 1:
            face = label(0, str(target.step.roll), 17, fill=paint.shade(0.55))
            yield at(cell.middle * UNIT, disc(0, 11, fill=PAPER), face, pointer_events="none")


def badges(scene: Scene) -> Iterator[Element]:
    """Yield the small tokens, which lie over all else."""
    paint = scene.paints[scene.state.turn]
    for target in scene.offer.targets:
        if target.is_button and _is_contested(scene, target):
            rivals = _rivals(scene, target)
            *_, before, cell = scene.route(rivals[0].events[0])
            backwards = (before - cell) / abs(before - cell) if before != cell else -1
            corner = rect(_TO_THE_CORNER, pi / 4) * backwards * 1j ** rivals.index(target)
            shape = tag("path", d=paint.shape, fill=PAPER, stroke=paint.shade(0.55), stroke_width=4)
            face = label(0.5j, str(target.step.token), 21, fill=paint.shade(0.55))
            badge = at(0, shape, face, scale=0.66)
            yield at(cell + corner, disc(0, 15, **UNSEEN), badge, **_pressed(scene, target))


def _rivals(scene: Scene, target: Target) -> list[Target]:
    """Return every target that can be picked on one cell."""
    return [t for t in scene.offer.targets if t.is_button and t.step.target == target.step.target]


def _is_contested(scene: Scene, target: Target) -> bool:
    own = scene.tokens[scene.state.turn]
    is_on_movable = any(own[token] == target.step.target for token in scene.offer.tokens)
    return is_on_movable or len(_rivals(scene, target)) > 1


def _is_kick(target: Target) -> bool:
    return target.step.rule is not None and any(isinstance(e, Captured) for e in target.events)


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
