"""A state as a picture: the printed board, and the layers that are laid on it."""

import textwrap
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Final

import ludo_rules as ludo
from ludo_rules import Color, Event, LudoError, Move, Roll, State
from ludo_rules._drawing import GOLD, GROUT, INK, PAPER, SAND, Canvas, star
from ludo_rules._internal import Wording, checked_count, checked_roll, checked_switch, quote

from ._choice import Choice, checked_list
from ._moves import draw_badges, draw_frames, draw_trails
from ._offer import Offer
from ._plans import Shape, Tile
from ._players import draw_bases, draw_tokens, draw_yards
from ._scene import Scene

_FRAME: Final = 12 + 12j
_LINE_LENGTH: Final = 58
_FONT_SIZES_ACROSS: Final = 35  # A caption looks the same on a board of any width.
_STAR: Final = [corner + 1j for corner in star(5, 13, 6.2)]
_MERIDIANS: Final = "M0-13v26M0-13q-13 13 0 26M0-13q13 13 0 26M-12-4.5h24M-12 4.5h24"
_CREAM: Final = "#f8e7ae"
_SLATE: Final = "#6f7a94"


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
    size = checked_count("size in pixels", size, 1, 100_000)
    if not isinstance(caption, str):
        raise LudoError(f"caption must be text, not {quote(caption)}")
    may_roll = checked_switch("may_roll", may_roll)
    words = Wording(catalogue, names)
    scene = Scene(state, viewer, words, roll, choice, moves, palette)
    past, offer = checked_list("events", events, Event), Offer(scene, may_roll)

    notes, last_rolls = [], {}
    if state.rules.turn_limit or scene.is_tie:
        notes.append(scene.turns_left() or scene.headline())
    if last_roll is not None:
        last_roll = checked_roll(last_roll, state.rules.dice)
        if scene.roll is None and (player := _thrower(state, past)):
            last_rolls[player] = last_roll
        elif scene.roll is None:
            notes.append(words("picture.last_roll", roll=last_roll))
    if offer.may_capture:
        notes.append(words("picture.may_capture"))
    lines = textwrap.wrap(" · ".join(notes), _LINE_LENGTH) + textwrap.wrap(caption, _LINE_LENGTH)

    font_size = (scene.plan.size + 2 * _FRAME).real / _FONT_SIZES_ACROSS
    down, foot = 1.4j * font_size, scene.plan.size - scene.plan.size.real / 2
    # Room is kept for the note on captures, so that the board never changes size.
    rows = len(lines) or (state.rules.capturer_goes_home and state.rules.dice > 1)
    picture = _frame(scene, scene.plan.size + 2 * _FRAME + (rows and (rows + 0.2) * down), size)
    _draw_board(picture, scene)
    draw_yards(picture, scene, offer, last_rolls)
    draw_bases(picture, scene)
    draw_trails(picture, scene, offer, scene.so_far or past)
    draw_frames(picture, scene, offer)
    spots = draw_tokens(picture, scene, offer)
    draw_badges(picture, scene, offer, spots)
    for n, line in enumerate(lines, 1):
        picture.label(foot + n * down, line, font_size, PAPER, font_weight=400)
    return _Svg(picture)


def _thrower(state: State, events: list[Event]) -> Color | None:
    """Return whose roll led to *state* by *events*, if a roll did."""
    match events:
        case [ludo.Moved(color), *_] if state.rules.partner_tokens != "never":
            # The token may be a partner's. No seat is left out, so the teams alternate.
            is_same_team = (state.turn.seat - color.seat) % 2 == 0
            return state.turn if is_same_team else state.players[state.turn.seat - 1]
        case [ludo.Passed(_, "skipped"), *_]:
            return None
        case [ludo.Moved(player) | ludo.Passed(player), *_]:
            return player
    return None


def _frame(scene: Scene, size: complex, pixels: int) -> Canvas:
    picture = Canvas.new(
        -_FRAME,
        size,
        width=pixels,
        height=round(pixels * size.imag / size.real),
        class_="ludo-board",
        role="group",
        aria_label=scene.words("picture.label", headline=scene.headline()),
        font_weight=700,
        text_anchor="middle",
        stroke_linecap="round",
    )
    picture.box(size / 2 - _FRAME, size, INK, rx=20)
    return picture


def _draw_board(on: Canvas, scene: Scene) -> None:
    """Draw the ground, and every cell and home on it. Lines join round cells."""
    plan, board = scene.plan, scene.board
    on.rounded(plan.edge.corners, 12, -2, fill=_CREAM if plan.has_round_cells else GROUT)
    if plan.has_round_cells:
        on.polygon((cell.middle for cell in plan.cells[: board.track_length]), pen=(INK, 2.5))
        for color in board.colors:
            ends = plan.point(color, board.entry), plan.point(color, board.home)
            on.line(ends, pen=(scene.paints[color].shade(0.3), 2.5))
    margin, rim = (2, (INK, 1.8)) if plan.has_round_cells else (1, None)
    for shape, tile in plan.tiles(scene.rules):
        if tile.color and tile.kind == "home":
            on.rounded(shape.corners, 3, 1, fill=scene.paints[tile.color].hue)
        elif tile.kind not in ("yard", "slot"):
            fill = SAND if tile.safe else PAPER
            if tile.color:
                fill = scene.paints[tile.color].tint(0.5 if tile.kind == "column" else 0.15)
            plan.cover(on, shape, margin, fill=fill, pen=rim, data_square=tile.square)
            _draw_signs(on, scene, shape, tile)
    for color in board.colors:
        _draw_way_in(on, scene, color)


def _draw_signs(on: Canvas, scene: Scene, shape: Shape, tile: Tile) -> None:
    """Draw a cell's number, and its sign. Where stars are for jumping, globes protect."""
    rules, middle, ink = scene.rules, shape.middle, PAPER if tile.color else GOLD
    if tile.number:
        beside = middle + shape.across * (0.5 - 15 / abs(shape.across))
        fill = scene.paints[tile.color].ink if tile.color else "#6b6454"
        on.label(beside, str(tile.number), 19, fill, font_weight=400, class_="number")
    if tile.safe and tile.number:
        on.at(middle, class_="safe").disc(0, 9, pen=(ink, 4))
    elif tile.safe and not rules.jump_squares:
        on.at(middle, class_="safe").polygon(_STAR, ink, pen=(ink, 2))
    elif tile.safe or (tile.kind == "start" and rules.own_start_safe):
        globe = on.at(middle, class_="safe" if tile.safe else "safe-for-owner")
        globe.disc(0, 13, pen=(ink, 2.4))
        globe.path(_MERIDIANS, pen=(ink, 1.5))
    elif tile.color and tile.kind == "start":
        _draw_chevron(on, middle, scene.plan.point(tile.color, 1) - middle, PAPER)
    if tile.square in rules.jump_squares:
        jump = on.at(middle, 0.55 if tile.safe else 1, class_="jump")
        jump.polygon(_STAR, _SLATE, pen=(_SLATE, 2))


def _draw_way_in(on: Canvas, scene: Scene, color: Color) -> None:
    """Point into a column, or put a lock on it."""
    rules, board, paint = scene.rules, scene.board, scene.paints[color]
    entry, inside = scene.plan.point(color, board.entry), scene.plan.point(color, board.entry + 1)
    if scene.must_capture(color):
        lock, ink = on.at(inside, class_="shut"), paint.shade(0.55)
        lock.add("title", scene.words("picture.must_capture", player=color))
        lock.path("M-6 0v-6a6 6 0 0 1 12 0v6", pen=(ink, 3))
        lock.box(4.5j, 20 + 15j, ink, rx=3)
        lock.disc(4j, 2.4, PAPER)
    elif board.square(color, board.entry) in rules.safe_squares | rules.jump_squares:
        _draw_chevron(on, inside, inside - entry, PAPER)  # The entry has no room for it.
    else:
        _draw_chevron(on, entry, inside - entry, paint.hue)


def _draw_chevron(on: Canvas, middle: complex, ahead: complex, ink: str) -> None:
    corners = (middle + ahead / abs(ahead) * corner for corner in (-4 - 8j, 4, -4 + 8j))
    on.line(corners, pen=(ink, 4))
