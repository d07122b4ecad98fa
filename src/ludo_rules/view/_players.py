"""What each player has in a picture: tokens, and a yard with their name, news, score and dice."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, Final, NamedTuple
from xml.etree.ElementTree import Element

from ludo_rules import OFF_BOARD, YARD, Color, Event, Moved, Passed, Roll, State, block_positions
from ludo_rules._internal import partner

from ._choice import Piece
from ._drawing import (
    GOLD,
    HIGHLIGHT,
    INK,
    PAPER,
    UNIT,
    UNSEEN,
    Paint,
    at,
    box,
    button,
    clickable,
    cover,
    die,
    disc,
    fitted,
    label,
    rounded,
    tag,
)
from ._moves import Offer
from ._plans import Shape
from ._scene import Scene

# For so many things on one cell: their scale, and where each goes.
_HUDDLES: Final = {
    1: (1.06, (0j,)),
    2: (0.78, (-8.5 - 8.5j, 8.5 + 8.5j)),
    3: (0.7, (-10j, -11 + 10j, 11 + 10j)),
    4: (0.7, (-11 - 11j, 11 - 11j, -11 + 11j, 11 + 11j)),
    5: (0.48, (-12 - 12j, 12 - 12j, 0j, -12 + 12j, 12 + 12j)),
    6: (0.46, (-14 - 9j, -11j, 14 - 9j, -14 + 9j, 11j, 14 + 9j)),
}
_MOST_NUMBERED: Final = 4
_FACE: Final = 21  # The size of a token's number, however small the token. A phone needs it.
_SQUARE_YARD: Final = 3 * UNIT  # The radius for which a square yard is drawn. It is then scaled.
_PITCH: Final = 64  # From one die to the next.
_REACH: Final = 120  # A finger needs more room than the die takes.
_CROWN: Final = "M-19 9l-4-25l13 10l10-16l10 16l13-10l-4 25zM-19 14h38"


class Figure(NamedTuple):
    """One token as it is drawn."""

    piece: Piece
    face: str
    cell: Shape
    middle: complex
    scale: float


def figures(scene: Scene) -> Iterator[Figure]:
    """Yield how each token is drawn, sharing its cell with any others."""
    for cell, stack in scene.plan.stacks(scene.now.tokens).items():
        if len(stack) <= _MOST_NUMBERED:
            piles = [[piece] for piece in stack]
        else:  # There is no room for so many numbers, so each colour becomes one pile.
            piles = [list(pile) for _, pile in groupby(stack, key=itemgetter(0))]
        scale, offsets = _HUDDLES[len(piles)]
        if len(piles) == 2 and abs(cell.across) > 1.1 * UNIT:  # A wide cell holds two abreast.
            scale, offsets = abs(cell.across) / 2 / UNIT, (-cell.across / 4, cell.across / 4)
        for pile, offset in zip(piles, offsets, strict=True):
            count = f"\N{MULTIPLICATION SIGN}{len(pile)}"
            for height, piece in enumerate(pile, 1):
                face = str(piece[1]) if len(pile) == 1 else count * (height == len(pile))
                middle = cell.middle + offset - 3j * scale * (height - (len(pile) + 1) / 2)
                yield Figure(piece, face * (len(piles) <= _MOST_NUMBERED), cell, middle, scale)


def bases(scene: Scene) -> Iterator[Element]:
    """Yield a dark tile to lie under each block or barrier, and a coloured one under a raider."""
    plan, board = scene.plan, scene.plan.board
    for color, positions in scene.now.tokens.items():
        paint = scene.paints[color]
        for position in sorted(set(positions)):
            if position > board.home and board.square(color, position) is None:
                look = {"fill": paint.tint(0.6), "stroke": paint.shade(0.3), "stroke_width": 2}
                yield cover(plan, plan.shape(color, position), 1, class_="raider", **look)
    for color, position in block_positions(scene.now):
        yield cover(plan, plan.shape(color, position), -2, fill=INK, class_="block")


def tokens(scene: Scene, offer: Offer, drawn: Sequence[Figure]) -> Iterator[Element]:
    """Yield every token."""
    movable = [figure for figure in drawn if figure.piece in offer.tokens]
    targets = [scene.plan.shape(t.step.color, t.step.target) for t in offer.targets]
    for figure in drawn:
        (color, token), face, cell, middle, scale = figure
        position, paint = scene.now.tokens[color][token], scene.paints[color]
        is_movable, is_picked = figure in movable, figure.piece == offer.picked
        said = {"player": color, "token": token, "place": scene.place(color, position)}
        parts = [
            tag("title", text=scene.words("picture.token", **said)),
            at(0, *_body(paint, scale, is_movable=is_movable, is_picked=is_picked), scale=scale),
        ]
        if len(face) > 1:  # A count is wider than the token.
            parts.append(tag("rect", x=-16, y=-9, width=32, height=19, rx=7, fill=paint.hue))
        if face:
            parts.append(label(0.5j, face, _FACE, fill=paint.ink))
        attributes: dict[str, Any] = {}
        if is_movable:
            attributes = clickable(picks := offer.tokens[figure.piece])
            # Tokens on one position are one choice. The first is the button, and takes the cell.
            alike = (
                f
                for f in movable
                if f.piece[0] is color and scene.now.tokens[color][f.piece[1]] == position
            )
            if figure is next(alike):
                attributes = button(scene.words("picture.move_token", **said), picks)
            if figure is next(other for other in movable if other.cell == cell):
                parts.insert(1, at(-middle, cover(scene.plan, cell, 0, **UNSEEN)))
        elif cell in targets or any(other.cell == cell for other in movable):
            attributes = {"pointer_events": "none"}  # The click belongs to what can be picked.
        kind = "token" + " movable" * is_movable + " picked" * is_picked
        attributes |= {"data_color": color, "data_token": token, "data_position": position}
        yield at(middle, *parts, class_=kind, **attributes)


def _body(paint: Paint, scale: float, *, is_movable: bool, is_picked: bool) -> Iterator[Element]:
    yield at(2.5j, tag("path", d=paint.shape, fill=INK, opacity=0.35), scale=1.06)
    if is_picked:
        yield tag("path", d=paint.shape, stroke=INK, stroke_width=17)
        yield tag("path", d=paint.shape, stroke=HIGHLIGHT, stroke_width=13)
    elif is_movable:
        yield tag("path", d=paint.shape, stroke=INK, stroke_width=11, opacity=0.35)
        yield tag("path", d=paint.shape, stroke=PAPER, stroke_width=7)  # It shows on a dark tile.
    outline, width = (INK, 3.5) if is_movable or is_picked else (paint.shade(0.75), 1.6)
    yield tag("path", d=paint.shape, fill=PAPER, stroke=outline, stroke_width=width)
    # A small token needs the room of its pale rim for its number.
    yield at(0j, tag("path", d=paint.shape, fill=paint.hue), scale=0.84 if scale >= 1 else 0.95)


def thrower(state: State, events: Sequence[Event]) -> Color | None:
    """Return whose roll led to *state* by *events*, if a roll did."""
    match events:
        case [Moved(color), *_] if state.rules.partner_tokens != "never":
            # The token may be a partner's. No seat is left out, so the teams alternate.
            is_same_team = state.turn in (color, partner(color))
            return state.turn if is_same_team else state.players[state.turn.seat - 1]
        case [Moved(player) | Passed(player) as event, *_] if event != Passed(player, "skipped"):
            return player
    return None


def yards(
    scene: Scene, offer: Offer, last_rolls: Mapping[Color, Roll], *, may_roll: bool
) -> Iterator[Element]:
    """Yield every yard. Round ones have no room for the dice, which then lie on the hub."""
    state, plan = scene.state, scene.plan
    for color in plan.board.colors:
        parts = list(_ground(scene, color))
        if color in scene.now.tokens:
            middle, last = plan.yards[color.seat].middle, last_rolls.get(color)
            if plan.is_cross:
                contents = _square_yard(scene, offer, color, last, may_roll=may_roll)
                parts.append(at(middle, *contents, scale=plan.yard_radius / _SQUARE_YARD))
            else:
                parts.append(at(middle, *_round_yard(scene, offer, color, last)))
        yield tag("g", *parts, class_="yard", data_yard=color)
    if not plan.is_cross:
        middle, color = plan.edge.middle, state.winner or state.turn
        radius = min(abs(plan.point(color, plan.board.home) - middle) - 21, 60)
        paint = Paint(GOLD, "") if scene.is_tie else scene.paints[color]  # A tie is nobody's.
        hub = disc(0, radius, fill=PAPER, stroke=paint.shade(0.3), stroke_width=3)
        if state.is_over:
            yield at(middle, hub, _crown(paint.hue))
        else:
            yield at(middle, hub, _dice(scene, offer, 1.7 * radius, may_roll=may_roll))


def _ground(scene: Scene, color: Color) -> Iterator[Element]:
    plan, paint, is_seated = scene.plan, scene.paints[color], color in scene.now.tokens
    shape, scale = plan.yards[color.seat], plan.yard_radius / _SQUARE_YARD
    hue = paint.hue if is_seated else paint.tint(0.6)
    if plan.has_round_cells and not plan.is_cross:
        yield disc(shape.middle, plan.yard_radius, fill=hue)
    else:
        yield rounded(shape.corners, 9, 3 if plan.has_round_cells else 1, fill=hue)
    shadow, panel = (paint.shade(0.3), PAPER) if is_seated else (paint.tint(0.5), paint.tint(0.85))
    for middle, fill in (shape.middle + 2.5j, shadow), (shape.middle, panel):
        if plan.is_cross:
            yield box(middle, 174 * scale, rx=29 * scale, fill=fill)
        else:
            yield disc(middle, plan.yard_radius - 4, fill=fill)
    for token in range(scene.state.rules.tokens_per_player if is_seated else 0):
        slot = tag("path", d=paint.shape, fill=paint.tint(0.8))
        yield at(plan.point(color, YARD, token), slot, scale=1.3 if scale >= 1 else 0.88)


def _square_yard(
    scene: Scene, offer: Offer, color: Color, last_roll: Roll | None, *, may_roll: bool
) -> Iterator[Element]:
    state, paint, plan = scene.state, scene.paints[color], scene.plan
    is_below = plan.yards[color.seat].middle.imag > plan.edge.middle.imag
    edge = (102j if plan.has_round_cells else 103.5j) * (1 if is_below else -1)
    yield fitted(edge, scene.words.say(color), 21, 220, fill=paint.ink, class_="name")
    yield at(-edge, *_news(scene, offer, color, paint.ink, size=19))
    room = 96 if plan.has_round_cells else 132
    if last_roll is not None:
        yield at(58j, _last_roll(scene, color, last_roll, 0.58 * room))
    ink, has_dice = paint.shade(0.35), color is state.turn and not state.is_over
    if has_dice or color in state.winners:
        yield _dice(scene, offer, room, may_roll=may_roll) if has_dice else _crown(paint.hue)
        if state.rules.points:
            yield label(-56j, _tally(scene, color), 30, fill=ink, class_="tally")
    else:
        unit = scene.words("picture.tag.score" if state.rules.points else "picture.tag.home")
        yield label(-10j, _tally(scene, color), 30, fill=ink, class_="tally")
        yield fitted(17j, unit, 19, 100, fill=ink, font_weight=400)


def _round_yard(
    scene: Scene, offer: Offer, color: Color, last_roll: Roll | None
) -> Iterator[Element]:
    ink = scene.paints[color].shade(0.45)
    yield fitted(-36j, scene.words.say(color), 26, 146, fill=ink, class_="name")
    if last_roll is None:
        yield at(37j, *_news(scene, offer, color, ink, size=23))
    else:
        yield at(37j, _last_roll(scene, color, last_roll, 72))
    yield label(66j, _tally(scene, color), 22, fill=ink, class_="tally")


def _news(scene: Scene, offer: Offer, color: Color, ink: str, size: float) -> Iterator[Element]:
    """Yield a word on how a player stands. In the middle of a choice, it is the way back."""
    state, words, room = scene.state, scene.words, 132 if size > 20 else 190

    def banner(key: str, fill: str = INK, ink: str = PAPER) -> Iterator[Element]:
        text = words(f"picture.tag.{key}")
        width = min(room + 8, (0.7 * len(text) + 1.5) * size)
        yield tag("rect", x=-width / 2, y=-13, width=width, height=26, rx=13, fill=fill, stroke=INK)
        yield fitted(-1j, text, size, room, fill=ink)

    if color in state.winners:
        yield from banner("tie" if scene.is_tie else "winner")
    elif state.is_over or color is not state.turn:
        if news := scene.standing(color):
            yield fitted(0, news, size, room, fill=ink)
    elif offer.back is not None:
        reach = tag("rect", x=-60, y=-16, width=120, height=32, **UNSEEN)
        pressed = button(words("picture.back"), offer.back)
        yield tag("g", reach, *banner("back", PAPER, INK), class_="back", **pressed)
    elif scene.roll is None or scene.bonus:
        yield from banner("bonus" if scene.bonus else "to_roll")
    else:
        yield from banner("off_board" if scene.roll is OFF_BOARD else "to_play")


def _tally(scene: Scene, color: Color) -> str:
    rules = scene.state.rules
    if rules.points:
        return str(scene.now.scores[color])
    home = sum(map(rules.board.is_home, scene.now.tokens[color]))
    return f"{home}/{rules.tokens_to_win or rules.tokens_per_player}"


def _crown(hue: str) -> Element:
    crown = tag("path", d=_CROWN, fill=hue, stroke=hue, stroke_width=4)
    return at(3j, crown, scale=1.25, class_="crown")


def _dice(scene: Scene, offer: Offer, room: float, *, may_roll: bool) -> Element:
    """Return the bank and the dice of the player to move, or the bonus. A spent die is faint."""
    state, player, paint = scene.state, scene.state.turn, scene.paints[scene.state.turn]
    if scene.bonus:
        plate = box(0, 68, rx=34, fill=HIGHLIGHT, stroke=INK, stroke_width=2.5)
        bonus = label(0, f"+{scene.bonus}", 25, fill=INK)
        return tag("g", plate, bonus, class_="die bonus", data_turn=player)
    bank = [6] * state.sixes if state.rules.bank_sixes else []
    drawn, spent = [], scene.spent()
    for face in (*bank, *_faces(scene, scene.roll)):
        parts = die(face, INK if face else paint.shade(0.2))
        if isinstance(face, int) and face in spent:
            spent.remove(face)
            drawn.append(tag("g", *parts, opacity=0.3))
        elif isinstance(face, int) and face in offer.dice:
            pressed = button(scene.words("picture.use_die", die=face), offer.dice[face])
            ring = box(0, _PITCH, rx=15, fill=paint.hue)
            drawn.append(tag("g", ring, *parts, data_die=face, **pressed))
        else:
            drawn.append(tag("g", *parts))
    row = [_in_a_row(drawn, room * (1.2 if len(drawn) > 2 else 1))]
    attributes: dict[str, Any] = {"class_": "die", "data_turn": player}
    if scene.roll is None and may_roll:
        row.insert(0, box(0, _REACH, **UNSEEN))
        attributes |= {"data_action": "roll", **button(scene.words("picture.roll", player=player))}
    return tag("g", *row, **attributes)


def _last_roll(scene: Scene, color: Color, roll: Roll, room: float) -> Element:
    ink = scene.paints[color].shade(0.35)
    dice = [tag("g", *die(face, ink, rim=ink)) for face in _faces(scene, roll)]
    title = tag("title", text=scene.words("picture.rolled", player=color, roll=roll))
    row = _in_a_row(dice, min(room, 0.56 * _PITCH * len(dice)))
    return tag("g", title, row, class_="last-roll", data_color=color, pointer_events="none")


def _faces(scene: Scene, roll: Roll | None) -> Sequence[Roll | None]:
    return roll if isinstance(roll, tuple) else [roll] * scene.state.rules.dice


def _in_a_row(dice: Sequence[Element], room: float) -> Element:
    placed = (at((n - (len(dice) - 1) / 2) * _PITCH, one) for n, one in enumerate(dice))
    return at(0, *placed, scale=min(1, room / (len(dice) * _PITCH)))
