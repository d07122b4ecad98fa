"""The yards, each with its player's name, news and score."""

from collections.abc import Iterator
from typing import Final
from xml.etree.ElementTree import Element

from ludo_rules import OFF_BOARD, YARD, Color

from .._paint import INK, PAPER
from .._words import standing
from .dice import dice
from .markup import UNIT, UNSEEN, at, box, button, disc, fitted, label, rounded, tag
from .scene import Scene, written

_NAME_LENGTH: Final = 24
_SQUARE_YARD: Final = 3  # The radius for which a square yard is drawn. It is then scaled to fit.
_CROWN: Final = "M-19 9l-4-25l13 10l10-16l10 16l13-10l-4 25zM-19 14h38"


def yards(scene: Scene) -> Iterator[Element]:
    """Yield every yard. Round ones have no room for the die, so it lies on the hub."""
    state, plan = scene.state, scene.plan
    for color in scene.layout.board.colors:
        paint, shape = scene.paints[color], plan.yards[color.seat]
        middle, is_seated = shape.middle * UNIT, color in state.tokens
        corners = [corner * UNIT - middle for corner in shape.corners]
        hue = paint.hue if is_seated else paint.tint(0.6)
        if plan.is_cross or not plan.has_round_cells:
            ground = rounded(corners, hue, radius=8, margin=3 if plan.has_round_cells else 1)
        else:
            ground = disc(0, plan.yard_radius * UNIT, fill=hue)
        contents = _square_yard(scene, color) if plan.is_cross else _round_yard(scene, color)
        slots = _slots(scene, color, middle) if is_seated else ()
        yield at(middle, ground, *contents, *slots, class_="yard", data_yard=color)
    if not plan.is_cross:
        yield _hub(scene)


def _slots(scene: Scene, color: Color, middle: complex) -> Iterator[Element]:
    paint = scene.paints[color]
    scale = 1.3 if scene.plan.yard_radius == _SQUARE_YARD else 0.88
    for token in range(scene.state.rules.tokens_per_player):
        mark = tag("path", d=paint.shape, fill=paint.tint(0.8))
        yield at(scene.point(color, YARD, token) - middle, mark, scale=scale)


def _square_yard(scene: Scene, color: Color) -> Iterator[Element]:
    state, paint, plan = scene.state, scene.paints[color], scene.plan
    is_seated = color in state.tokens
    parts = [
        box(3j, 178, rx=29, fill=paint.shade(0.3) if is_seated else paint.tint(0.5)),
        box(0, 178, rx=29, fill=PAPER if is_seated else paint.tint(0.85)),
    ]
    if is_seated:
        is_below = plan.yards[color.seat].middle.imag > plan.edge.middle.imag
        edge = (102.5j if plan.has_round_cells else 104.5j) * (1 if is_below else -1)
        parts.append(_name(scene, color, edge, paint.ink, room=220))
        parts.extend(_news(scene, color, -edge, paint.ink))
        if color in state.winners:
            parts.append(_crown(scene, color))
        elif color is state.turn and not state.is_over:
            parts.append(dice(scene, room=96 if plan.has_round_cells else 128))
        else:
            home = scene.words("picture.tag.home").upper()
            words = label(17j, home, fitted(home, 10, 70), letter_spacing=1.5)
            parts.append(
                tag("g", label(-6j, _score(scene, color), 26), words, fill=paint.shade(0.3))
            )
    yield at(0, *parts, scale=plan.yard_radius / _SQUARE_YARD)


def _round_yard(scene: Scene, color: Color) -> Iterator[Element]:
    paint, is_seated = scene.paints[color], color in scene.state.tokens
    radius = (scene.plan.yard_radius - 0.17) * UNIT
    yield disc(2.5j, radius, fill=paint.shade(0.3) if is_seated else paint.tint(0.5))
    yield disc(0, radius, fill=PAPER if is_seated else paint.tint(0.85))
    if is_seated:
        ink, edge = paint.shade(0.45), 1j * (radius + 27) / 2
        yield _name(scene, color, -edge, ink, room=1.4 * radius)
        yield from _news(scene, color, edge, ink) or [
            label(edge, _score(scene, color), 17, fill=ink)
        ]


def _hub(scene: Scene) -> Element:
    state, plan = scene.state, scene.plan
    middle = plan.edge.middle * UNIT
    color = state.winner or state.turn
    radius = abs(scene.point(color, scene.layout.board.home) - middle) - 21
    radius = min(radius, 60)
    ground = disc(0, radius, fill=PAPER, stroke=scene.paints[color].shade(0.3), stroke_width=3)
    centrepiece = _crown(scene, color) if state.is_over else dice(scene, room=1.7 * radius)
    return at(middle, ground, centrepiece)


def _name(scene: Scene, color: Color, middle: complex, ink: str, *, room: float) -> Element:
    name = scene.words.names.get(color, scene.words(f"color.{color}").capitalize())
    length = _NAME_LENGTH if scene.plan.is_cross else _NAME_LENGTH * 2 // 3
    if len(name) > length:
        name = name[: length - 1] + "\N{HORIZONTAL ELLIPSIS}"
    return label(middle, name, fitted(name, 17, room), fill=ink, class_="name")


def _news(scene: Scene, color: Color, middle: complex, ink: str) -> list[Element]:
    """Return a word on how a player stands. In the middle of a choice, it is the way back."""
    state, words, back = scene.state, scene.words, scene.offer.back
    if color in state.winners:
        return [at(middle, *_banner(words("picture.tag.winner")))]
    if state.is_over or color is not state.turn:
        news = standing(state, color, words)
        return [at(middle, _capitals(news, ink))] if news else []
    if back is not None:
        reach = tag("rect", x=-60, y=-15, width=120, height=30, **UNSEEN)
        banner = _banner(words("picture.tag.back"), fill=PAPER, ink=INK)
        pressed = button(words("picture.back"))
        return [at(middle, reach, *banner, class_="back", data_picks=written(back), **pressed)]
    due = "to_roll" if scene.roll is None else "off_board" if scene.roll is OFF_BOARD else "to_play"
    return [at(middle, *_banner(words(f"picture.tag.{due}")))]


def _banner(news: str, fill: str = INK, ink: str = PAPER) -> Iterator[Element]:
    yield tag("rect", x=-48, y=-9.5, width=96, height=19, rx=9.5, fill=fill, stroke=INK)
    yield _capitals(news, ink)


def _capitals(news: str, ink: str) -> Element:
    return label(0, news.upper(), fitted(news.upper(), 11, 76), fill=ink, letter_spacing=1.2)


def _score(scene: Scene, color: Color) -> str:
    rules = scene.state.rules
    home = sum(map(rules.board.is_home, scene.tokens[color]))
    return f"{home}/{rules.tokens_to_win or rules.tokens_per_player}"


def _crown(scene: Scene, color: Color) -> Element:
    hue = scene.paints[color].hue
    return at(
        3j, tag("path", d=_CROWN, fill=hue, stroke=hue, stroke_width=4), scale=1.25, class_="crown"
    )
