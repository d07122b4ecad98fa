"""The die, or the two dice, of the player to move."""

from collections.abc import Iterator
from typing import Any, Final
from xml.etree.ElementTree import Element

from ludo_rules import OFF_BOARD, Roll

from .._paint import INK
from .markup import UNSEEN, at, box, button, disc, tag
from .scene import Scene, written

_SIDE: Final = 56
_PITCH: Final = 64
_REACH: Final = 120  # A finger needs more room than the die takes.
_CROSS: Final = "M-11-11l22 22m0-22l-22 22"
_QUESTION_MARK: Final = "M-7-6a7 6.5 0 1 1 10.5 5.6q-3.5 2-3.5 5"
_PIPS: Final = {
    1: (0,),
    2: (1 - 1j, -1 + 1j),
    3: (1 - 1j, 0, -1 + 1j),
    4: (1 - 1j, -1 + 1j, 1 + 1j, -1 - 1j),
    5: (1 - 1j, -1 + 1j, 1 + 1j, -1 - 1j, 0),
    6: (1 - 1j, -1 + 1j, 1 + 1j, -1 - 1j, 1, -1),
}


def dice(scene: Scene, *, room: float) -> Element:
    """Return the dice, no wider than *room*. Until they are thrown, they are a button."""
    player, count, offer = scene.state.turn, scene.state.rules.dice, scene.offer
    shown = scene.last_roll if scene.roll is None else scene.roll
    faces = list(shown) if isinstance(shown, tuple) else [shown] * count
    spent = faces.index(offer.spent) if offer.spent else None
    drawn = []
    for n, face in enumerate(faces):
        die = at(
            (n - (count - 1) / 2) * _PITCH, *_die(scene, face), opacity=0.3 if n == spent else None
        )
        if isinstance(face, int) and face in offer.dice:
            ring = box(0, _PITCH, rx=15, fill=scene.paints[player].hue)
            die.insert(0, ring)
            pressed = button(scene.words("picture.use_die", die=face))
            die = tag("g", die, data_die=face, data_picks=written(offer.dice[face]), **pressed)
        drawn.append(die)
    both = at(0, *drawn, scale=min(1, room / (count * _PITCH)))
    if scene.roll is not None:
        return tag("g", both, class_="die", data_turn=player)
    pressed = button(scene.words("picture.roll", player=player))
    reach = box(0, _REACH, **UNSEEN)
    return tag("g", reach, both, class_="die", data_turn=player, data_action="roll", **pressed)


def _die(scene: Scene, face: Roll | None) -> Iterator[Element]:
    # What is left from the last throw is in the colour of whoever throws next.
    ink = scene.paints[scene.state.turn].shade(0.2) if scene.roll is None else INK
    yield box(4j, _SIDE + 2, rx=13, fill=INK, opacity=0.2)
    yield box(0, _SIDE, rx=12, fill="#fff", stroke=INK, stroke_width=2.5)
    if face is None:
        yield tag("path", d=_QUESTION_MARK, fill="none", stroke=ink, stroke_width=4.5)
        yield disc(12.5j, 2.8, fill=ink)
    elif face is OFF_BOARD:
        yield tag("path", d=_CROSS, stroke=ink, stroke_width=5)
    elif isinstance(face, int):
        yield from pips(face, fill=ink, class_="pip")


def pips(face: int, /, **attributes: Any) -> Iterator[Element]:
    """Yield the pips of a face."""
    return (disc(pip * 14, 5.2, **attributes) for pip in _PIPS[face])
