"""A state as a picture: the arguments are checked, and the layers laid one on another."""

import textwrap
from collections.abc import Iterable, Mapping
from typing import Any, Final
from xml.etree.ElementTree import tostring

from ludo_rules import Color, Event, LudoError, Move, Roll, State
from ludo_rules._internal import Wording, check_state, checked_move, checked_roll, quote, whole

from .._choice import Choice, checked_choice, checked_list
from .._geometry.layout import Layout
from .._paint import INK, PAPER, paints
from .._words import headline
from .board import board
from .markup import UNIT, label, tag
from .offers import offer_of_choice, offer_of_moves
from .pieces import bases, pieces
from .scene import Scene
from .targets import badges, frames
from .trails import dead_ends, history, options
from .yards import yards

_FRAME: Final = 12
_LINE_LENGTH: Final = 60
_FONT_SIZES_ACROSS: Final = 39  # A caption looks the same on a board of any width.


def to_svg(
    state: State,
    *,
    roll: Roll | None = None,
    moves: Iterable[Move] = (),
    choice: Choice | None = None,
    events: Iterable[Event] = (),
    last_roll: Roll | None = None,
    viewer: Color | str = Color.BLUE,
    names: Mapping[Any, str] | None = None,
    palette: Mapping[Any, str] | None = None,
    catalogue: Mapping[str, str] | None = None,
    caption: str = "",
    size: int = 520,
) -> str:
    """Return the board as an SVG document, which can also stand inline in a page.

    :param roll: The roll of the player to move. It defaults to the roll of *moves* or *choice*.
    :param moves: Legal moves to mark. With them, any path that is barred is marked too.
    :param choice: A choice in progress, in place of *moves*. Whatever can be clicked then has
        ``data-picks``: the choice's picks after that click, as JSON.
    :param events: What led to this state, drawn as arrows: the last path, and its captures.
    :param last_roll: What the dice still show while they wait to be thrown.
    :param viewer: The colour that sits nearest, with its yard at the bottom left.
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
    legal = [checked_move(state, move) for move in checked_list("moves", moves, Move)]
    past = checked_list("events", events, Event)
    first_step: tuple[Event, ...] = ()
    if choice is not None:
        if legal:
            raise LudoError("give moves or a choice, not both: a choice has its moves")
        legal, first_step = list(checked_choice(state, choice).moves), choice.events
    scene = Scene(
        state,
        choice.tokens if choice and first_step else state.tokens,
        Layout(state.rules.board, viewer),
        paints(_palette(palette)),
        Wording(catalogue, names),
        _roll(state, roll, legal),
        None if last_roll is None else checked_roll(last_roll, state.rules.dice),
        offer_of_choice(choice) if choice else offer_of_moves(state, legal),
    )

    corner = scene.plan.size * UNIT
    width = corner.real + 2 * _FRAME
    font_size, lines = width / _FONT_SIZES_ACROSS, textwrap.wrap(caption, _LINE_LENGTH)
    line_height = 1.5 * font_size
    height = corner.imag + 2 * _FRAME + (len(lines) * line_height + _FRAME if lines else 0)
    foot = complex(corner.real / 2, corner.imag)
    picture = tag(
        "svg",
        tag("rect", x=-_FRAME, y=-_FRAME, width=width, height=height, rx=20, fill=INK),
        *board(scene),
        *yards(scene),
        *bases(scene),
        *history(scene, first_step or past),
        *options(scene),
        *(dead_ends(scene) if legal and not first_step else ()),
        *frames(scene),
        *pieces(scene),
        *badges(scene),
        *(
            label(foot + 1j * n * line_height, line, font_size, fill=PAPER, font_weight=400)
            for n, line in enumerate(lines, 1)
        ),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"{-_FRAME} {-_FRAME} {width:.6g} {height:.6g}",
        width=size,
        height=round(size * height / width),
        class_="ludo-board",
        role="group",
        aria_label=scene.words("picture.label", headline=headline(state, scene.roll, scene.words)),
        font_family="system-ui, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif",
        font_weight=700,
        text_anchor="middle",
        stroke_linecap="round",
        stroke_linejoin="round",
    )
    # In ASCII, so that the text may be saved in any encoding.
    return tostring(picture, encoding="unicode").encode("ascii", "xmlcharrefreplace").decode()


def _roll(state: State, roll: Roll | None, moves: list[Move]) -> Roll | None:
    rolls = {move.throw for move in moves}
    if roll is not None:
        rolls.add(checked_roll(roll, state.rules.dice))
    if len(rolls) > 1:
        shown = "one die" if state.rules.dice == 1 else "one pair of dice"
        raise LudoError(f"a picture shows {shown}, so the roll and the moves must agree on it")
    return rolls.pop() if rolls else None


def _palette(hues: Mapping[Any, str] | None) -> dict[Color, str]:
    if hues is None:
        return {}
    if not (isinstance(hues, Mapping) and all(isinstance(hue, str) for hue in hues.values())):
        raise LudoError(f"palette must map colours to text, not {quote(hues)}")
    return {Color(color): hue for color, hue in hues.items()}
