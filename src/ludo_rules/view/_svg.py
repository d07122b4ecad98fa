"""A state as a picture: the printed board, and the layers that are laid on it."""

import textwrap
from cmath import pi, rect
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Final
from xml.etree.ElementTree import Element, tostring

from ludo_rules import Color, Event, LudoError, Move, Roll, State
from ludo_rules._internal import Wording, check_state, checked_color, checked_roll, quote, whole

from ._choice import Choice, checked_list
from ._drawing import (
    GOLD,
    GROUT,
    INK,
    PAPER,
    SAND,
    UNIT,
    at,
    cover,
    disc,
    label,
    paints,
    points,
    rounded,
    tag,
)
from ._moves import badges, frames, offer_in, trails
from ._plans import Shape, Tile, plan_of
from ._players import bases, figures, thrower, tokens, yards
from ._scene import Scene, scene_of

_FRAME: Final = 12
_LINE_LENGTH: Final = 58
_FONT_SIZES_ACROSS: Final = 35  # A caption looks the same on a board of any width.
_STAR: Final = points(rect(6.2 if n % 2 else 13, pi * (n / 5 - 0.5)) + 1j for n in range(10))
_MERIDIANS: Final = "M0-13v26M0-13q-13 13 0 26M0-13q13 13 0 26M-12-4.5h24M-12 4.5h24"
_CREAM: Final = "#f8e7ae"


class _Svg(str):
    __slots__ = ()

    def _repr_svg_(self) -> str:
        return str(self)

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        # A notebook would store the markup twice, and a terminal would print it all.
        printer.text(f"<a Ludo board in {len(self):,} characters of SVG>")


def to_svg(
    state: State,
    *,
    roll: Roll | None = None,
    moves: Iterable[Move] = (),
    choice: Choice | None = None,
    events: Iterable[Event] = (),
    last_roll: Roll | None = None,
    may_roll: bool = True,
    viewer: Color | str = Color.BLUE,
    names: Mapping[Any, str] | None = None,
    palette: Mapping[Any, str] | None = None,
    catalogue: Mapping[str, str | Callable[..., str]] | None = None,
    caption: str = "",
    size: int = 520,
) -> str:
    """Return the board as an SVG document, which can also stand inline in a page.

    The result is text, which a notebook shows as a picture.

    :param roll: The roll of the player to move. It defaults to the roll of *moves* or *choice*.
    :param moves: Legal moves to mark. With them, any path that is barred is marked too.
    :param choice: A choice in progress, in place of *moves*. Whatever can be clicked then has
        ``data-picks``: the choice's picks after that click, as JSON.
    :param events: What led to this state, drawn as arrows: the last path, and its captures.
    :param last_roll: The roll that led to this state. It is drawn in the yard of whoever threw
        it, which *events* tell. Without them, it is written under the board.
    :param may_roll: Whether the dice are a button while they wait to be thrown.
    :param viewer: The colour that sits nearest.
    :param names: Players' names, by colour.
    :param palette: Other hues, by colour, such as ``{"red": "#e07a1f"}``.
    :param catalogue: Templates to use in place of the English ones.
    :param caption: Text to go under the board.
    :param size: The width in pixels.

    >>> from ludo_rules.view import to_svg
    >>> picture = to_svg(new_game(), moves=legal_moves(new_game(), 6), names={"red": "Ama"})
    >>> 'data-color="red" data-token="0" data-position="-1"' in picture
    True
    """
    check_state(state)
    if whole(size, 1, 100_000) is None:
        raise LudoError(f"size must be a whole number of pixels, not {quote(size)}")
    if not isinstance(caption, str):
        raise LudoError(f"caption must be text, not {quote(caption)}")
    if may_roll not in (True, False):
        raise LudoError(f"may_roll must be True or False, not {quote(may_roll)}")
    rules, words = state.rules, Wording(catalogue, names)
    plan = plan_of(rules.board, checked_color(viewer, rules.board.colors), unit=UNIT)
    scene = scene_of(state, plan, words, paints(palette), roll=roll, choice=choice, moves=moves)
    past, offer = checked_list("events", events, Event), offer_in(scene)

    notes, last_rolls = [], {}
    if rules.turn_limit or scene.is_tie:
        notes.append(scene.turns_left() or scene.headline())
    if last_roll is not None:
        last_roll = checked_roll(last_roll, rules.dice)
        if scene.roll is None and (player := thrower(state, past)):
            last_rolls[player] = last_roll
        elif scene.roll is None:
            notes.append(words("picture.last_roll", roll=last_roll))
    if offer.may_capture:
        notes.append(words("picture.may_capture"))
    lines = textwrap.wrap(" · ".join(notes), _LINE_LENGTH) + textwrap.wrap(caption, _LINE_LENGTH)
    if rules.capturer_goes_home and rules.dice > 1:
        lines = lines or [""]  # Room is kept for the note, so that the board never changes size.

    width = plan.size.real + 2 * _FRAME
    font_size, foot = width / _FONT_SIZES_ACROSS, plan.size - plan.size.real / 2
    line_height = 1.4 * font_size
    height = plan.size.imag + 2 * _FRAME + (len(lines) + 0.2) * line_height * bool(lines)
    drawn = list(figures(scene))
    picture = tag(
        "svg",
        tag("rect", x=-_FRAME, y=-_FRAME, width=width, height=height, rx=20, fill=INK),
        *_board(scene),
        *yards(scene, offer, last_rolls, may_roll=may_roll),
        *bases(scene),
        *trails(scene, offer, past),
        *frames(scene, offer),
        *tokens(scene, offer, drawn),
        *badges(scene, offer, [(figure.piece, figure.middle) for figure in drawn]),
        *(
            label(foot + 1j * n * line_height, line, font_size, fill=PAPER, font_weight=400)
            for n, line in enumerate(filter(None, lines), 1)
        ),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"{-_FRAME} {-_FRAME} {width:.6g} {height:.6g}",
        width=size,
        height=round(size * height / width),
        class_="ludo-board",
        role="group",
        aria_label=words("picture.label", headline=scene.headline()),
        font_family="system-ui, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif",
        font_weight=700,
        text_anchor="middle",
        stroke_linecap="round",
        stroke_linejoin="round",
    )
    # In ASCII, so that the text may be saved in any encoding.
    return _Svg(tostring(picture, encoding="us-ascii").decode())


def _board(scene: Scene) -> Iterator[Element]:
    """Yield the ground, and every cell and home on it."""
    plan = scene.plan
    yield rounded(plan.edge.corners, 12, -2, fill=_CREAM if plan.has_round_cells else GROUT)
    if plan.has_round_cells:
        yield from _links(scene)
    for shape, tile in plan.tiles(scene.state.rules.safe_squares):
        if tile.color and tile.kind == "home":
            yield rounded(shape.corners, 3, 1, fill=scene.paints[tile.color].hue)
        elif tile.kind not in ("yard", "slot"):
            yield _cell(scene, shape, tile)
            yield from _marks(scene, shape, tile)
    yield from (_way_in(scene, color) for color in plan.board.colors)


def _links(scene: Scene) -> Iterator[Element]:
    """Yield the lines that join round cells."""
    plan, board = scene.plan, scene.plan.board
    track = points(cell.middle for cell in plan.cells[: board.track_length])
    yield tag("polygon", points=track, fill="none", stroke=INK, stroke_width=2.5)
    for color in board.colors:
        ends = points(plan.point(color, position) for position in (board.entry, board.home))
        yield tag("polyline", points=ends, stroke=scene.paints[color].shade(0.3), stroke_width=2.5)


def _cell(scene: Scene, shape: Shape, tile: Tile) -> Element:
    fill = SAND if tile.safe else PAPER
    if tile.color:
        fill = scene.paints[tile.color].tint(0.5 if tile.kind == "column" else 0.15)
    rim = {"stroke": INK, "stroke_width": 1.8} if scene.plan.has_round_cells else {}
    return cover(scene.plan, shape, 2 if rim else 1, fill=fill, data_square=tile.square, **rim)


def _marks(scene: Scene, shape: Shape, tile: Tile) -> Iterator[Element]:
    """Yield a cell's number, and its sign. Where stars are for jumping, globes protect."""
    rules, middle, ink = scene.state.rules, shape.middle, PAPER if tile.color else GOLD
    if tile.number:
        beside = middle + shape.across * (0.5 - 15 / abs(shape.across))
        fill = scene.paints[tile.color].ink if tile.color else "#6b6454"
        yield label(beside, str(tile.number), 19, fill=fill, font_weight=400, class_="number")
    if tile.safe and tile.number:
        yield at(middle, disc(0, 9, fill="none", stroke=ink, stroke_width=4), class_="safe")
    elif tile.safe:
        yield at(middle, *(_globe(ink) if rules.jump_squares else [_star(ink)]), class_="safe")
    elif tile.color and tile.kind == "start":
        if rules.own_start_safe:
            yield at(middle, *_globe(ink), class_="safe-for-owner")
        else:
            yield _chevron(scene, tile.color, 0, PAPER, on=0)
    if tile.square in rules.jump_squares:
        yield at(middle, _star("#6f7a94"), scale=0.55 if tile.safe else 1, class_="jump")


def _star(ink: str) -> Element:
    return tag("polygon", points=_STAR, fill=ink, stroke=ink, stroke_width=2)


def _globe(ink: str) -> Iterator[Element]:
    yield disc(0, 13, fill="none", stroke=ink, stroke_width=2.4)
    yield tag("path", d=_MERIDIANS, fill="none", stroke=ink, stroke_width=1.5)


def _way_in(scene: Scene, color: Color) -> Element:
    """Point into a column, or put a lock on it."""
    rules, entry, paint = scene.state.rules, scene.plan.board.entry, scene.paints[color]
    if scene.must_capture(color):
        ink = paint.shade(0.55)
        return at(
            scene.plan.point(color, entry + 1),
            tag("title", text=scene.words("picture.must_capture", player=color)),
            tag("path", d="M-6 0v-6a6 6 0 0 1 12 0v6", fill="none", stroke=ink, stroke_width=3),
            tag("rect", x=-10, y=-3, width=20, height=15, rx=3, fill=ink),
            disc(4j, 2.4, fill=PAPER),
            class_="shut",
        )
    if rules.board.square(color, entry) in rules.safe_squares | rules.jump_squares:
        return _chevron(scene, color, entry, PAPER, on=entry + 1)  # The entry has no room for it.
    return _chevron(scene, color, entry, paint.hue, on=entry)


def _chevron(scene: Scene, color: Color, position: int, ink: str, *, on: int) -> Element:
    """Point the way from *position* to the next."""
    middle = scene.plan.point(color, on)
    ahead = scene.plan.point(color, position + 1) - scene.plan.point(color, position)
    corners = (middle + ahead / abs(ahead) * corner for corner in (-4 - 8j, 4, -4 + 8j))
    return tag("polyline", points=points(corners), fill="none", stroke=ink, stroke_width=4)
