"""What each player has in a picture: tokens, and a yard with their name, news, score and dice."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Final

from ludo_rules import OFF_BOARD, YARD, Color, Roll, block_positions
from ludo_rules._drawing import GOLD, HIGHLIGHT, INK, PAPER, UNIT, Canvas, Paint, fitted
from ludo_rules._internal import tokens_needed

from ._offer import DEAF, UNSEEN, Offer, button
from ._plans import Piece, Shape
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
_REACH: Final = 120 + 120j  # A finger needs more room than the die takes.
_CROWN: Final = "M-19 9l-4-25l13 10l10-16l10 16l13-10l-4 25zM-19 14h38"


def draw_bases(on: Canvas, scene: Scene) -> None:
    """Lay a dark tile under each block or barrier, and a coloured one under a raider."""
    plan, board = scene.plan, scene.board
    for color, positions in scene.now.tokens.items():
        paint = scene.paints[color]
        for position in sorted(set(positions)):
            if position > board.home and board.square(color, position) is None:
                cell, rim = plan.shape(color, position), (paint.shade(0.3), 2)
                plan.cover(on, cell, 1, fill=paint.tint(0.6), pen=rim, class_="raider")
    for color, position in block_positions(scene.now):
        plan.cover(on, plan.shape(color, position), -2, fill=INK, class_="block")


def draw_tokens(on: Canvas, scene: Scene, offer: Offer) -> dict[Piece, complex]:
    """Draw every token, and return the middle of each."""
    spots, buttons = {}, set()
    for cell, stack in scene.stacks.items():
        movable = [piece for piece in stack if piece in offer.tokens]
        is_on_offer = movable or any(target.cell == cell for target in offer.targets)
        for piece, face, middle, scale in _huddle(cell, stack):
            (color, token), spots[piece] = piece, middle
            position, paint = scene.now.tokens[color][token], scene.paints[color]
            said = {"player": color, "token": token, "place": scene.place(color, position)}
            kind = "token" + " movable" * (piece in movable) + " picked" * (piece == offer.picked)
            if piece in movable:  # Tokens on one position are one choice, so one is the button.
                is_button = (color, position) not in buttons
                buttons.add((color, position))
                spoken = scene.words("picture.move_token", **said) if is_button else None
                look = button(spoken, offer.tokens[piece])
            else:
                look = DEAF if is_on_offer else {}
            data = {"data_color": color, "data_token": token, "data_position": position}
            figure = on.at(middle, class_=kind, **(look | data))
            figure.add("title", scene.words("picture.token", **said))
            if piece in movable[:1]:  # It takes the clicks of the whole cell.
                scene.plan.cover(figure.at(-middle), cell, 0, **UNSEEN)
            _draw_token(figure, paint, face, scale, kind)
    return spots


def _huddle(cell: Shape, stack: Sequence[Piece]) -> Iterator[tuple[Piece, str, complex, float]]:
    """Yield each token of a cell, with what is written on it, its middle and its scale."""
    piles = [[piece] for piece in stack]
    if len(stack) > _MOST_NUMBERED:  # There is no room for so many, so each colour is one pile.
        piles = [list(pile) for _, pile in groupby(stack, key=itemgetter(0))]
    scale, offsets = _HUDDLES[len(piles)]
    if len(piles) == 2 and abs(cell.across) > 1.1 * UNIT:  # A wide cell holds two abreast.
        scale, offsets = abs(cell.across) / 2 / UNIT, (-cell.across / 4, cell.across / 4)
    for pile, offset in zip(piles, offsets, strict=True):
        count = f"\N{MULTIPLICATION SIGN}{len(pile)}"
        for height, piece in enumerate(pile, 1):
            face = str(piece[1]) if len(pile) == 1 else count * (height == len(pile))
            middle = cell.middle + offset - 3j * scale * (height - (len(pile) + 1) / 2)
            yield piece, face * (len(piles) <= _MOST_NUMBERED), middle, scale


def _draw_token(on: Canvas, paint: Paint, face: str, scale: float, kind: str) -> None:
    body, shape = on.at(0, scale), paint.shape
    body.at(2.5j, 1.06).path(shape, INK, opacity=0.35)
    if "picked" in kind:
        body.path(shape, pen=(INK, 17))
        body.path(shape, pen=(HIGHLIGHT, 13))
    elif "movable" in kind:
        body.path(shape, pen=(INK, 11), opacity=0.35)
        body.path(shape, pen=(PAPER, 7))  # It shows on a dark tile.
    body.path(shape, PAPER, pen=(paint.shade(0.75), 1.6) if kind == "token" else (INK, 3.5))
    # A small token needs the room of its pale rim for its number.
    body.at(0, 0.84 if scale >= 1 else 0.95).path(shape, paint.hue)
    if len(face) > 1:  # A count is wider than the token.
        on.box(0.5j, 32 + 19j, paint.hue, rx=7)
    if face:
        on.label(0.5j, face, _FACE, paint.ink)


def draw_yards(on: Canvas, scene: Scene, offer: Offer, last_rolls: Mapping[Color, Roll]) -> None:
    """Draw every yard. Round ones have no room for the dice, which then lie on the hub."""
    state, plan = scene.state, scene.plan
    for color in scene.board.colors:
        yard = on.add("g", class_="yard", data_yard=color)
        _draw_ground(yard, scene, color)
        if color in state.tokens:
            fill_in = _fill_square_yard if plan.is_cross else _fill_round_yard
            fill_in(yard, scene, offer, color, last_rolls.get(color))
    if not plan.is_cross:
        hub, color = on.at(plan.edge.middle), state.winner or state.turn
        radius = min(abs(plan.point(color, scene.board.home) - plan.edge.middle) - 21, 60)
        paint = Paint(GOLD, "") if scene.is_tie else scene.paints[color]  # A tie is nobody's.
        hub.disc(0, radius, PAPER, pen=(paint.shade(0.3), 3))
        _draw_dice_or_crown(hub, scene, offer, paint, 1.7 * radius)


def _draw_ground(on: Canvas, scene: Scene, color: Color) -> None:
    plan, paint, is_seated = scene.plan, scene.paints[color], color in scene.state.tokens
    shape, scale = plan.yards[color.seat], plan.yard_radius / _SQUARE_YARD
    hue = paint.hue if is_seated else paint.tint(0.6)
    if plan.has_round_cells and not plan.is_cross:
        on.disc(shape.middle, plan.yard_radius, hue)
    else:
        on.rounded(shape.corners, 9, 3 if plan.has_round_cells else 1, fill=hue)
    shadow, panel = (paint.shade(0.3), PAPER) if is_seated else (paint.tint(0.5), paint.tint(0.85))
    for middle, fill in (shape.middle + 2.5j, shadow), (shape.middle, panel):
        if plan.is_cross:
            on.box(middle, (174 + 174j) * scale, fill, rx=29 * scale)
        else:
            on.disc(middle, plan.yard_radius - 4, fill)
    for token in range(scene.rules.tokens_per_player if is_seated else 0):
        slot = on.at(plan.point(color, YARD, token), 1.3 if scale >= 1 else 0.88)
        slot.path(paint.shape, paint.tint(0.8))


def _fill_square_yard(
    on: Canvas, scene: Scene, offer: Offer, color: Color, last_roll: Roll | None
) -> None:
    state, paint, plan, words = scene.state, scene.paints[color], scene.plan, scene.words
    middle, ink = plan.yards[color.seat].middle, paint.shade(0.35)
    on = on.at(middle, plan.yard_radius / _SQUARE_YARD)
    edge, room = (102j, 96) if plan.has_round_cells else (103.5j, 132)
    edge *= 1 if middle.imag > plan.edge.middle.imag else -1  # The name is on the outside.
    on.label(edge, *fitted(words.say(color), 21, 220), paint.ink, class_="name")
    _draw_news(on.at(-edge), scene, offer, color, paint.ink, size=19, room=190)
    if last_roll is not None:
        _draw_last_roll(on.at(58j), scene, color, last_roll, 0.58 * room)
    if color in (state.winners or [state.turn]):
        _draw_dice_or_crown(on, scene, offer, paint, room)
        if scene.rules.points:
            on.label(-56j, _tally(scene, color), 30, ink, class_="tally")
    else:
        unit = words("picture.tag.score" if scene.rules.points else "picture.tag.home")
        on.label(-10j, _tally(scene, color), 30, ink, class_="tally")
        on.label(17j, *fitted(unit, 19, 100), ink, font_weight=400)


def _fill_round_yard(
    on: Canvas, scene: Scene, offer: Offer, color: Color, last_roll: Roll | None
) -> None:
    on, ink = on.at(scene.plan.yards[color.seat].middle), scene.paints[color].shade(0.45)
    on.label(-36j, *fitted(scene.words.say(color), 26, 146), ink, class_="name")
    if last_roll is None:
        _draw_news(on.at(37j), scene, offer, color, ink, size=23, room=132)
    else:
        _draw_last_roll(on.at(37j), scene, color, last_roll, 72)
    on.label(66j, _tally(scene, color), 22, ink, class_="tally")


def _draw_news(
    on: Canvas, scene: Scene, offer: Offer, color: Color, ink: str, size: float, room: float
) -> None:
    """Write a word on how a player stands. In the middle of a choice, it is the way back."""
    state, words, fill, letters = scene.state, scene.words, INK, PAPER
    if color not in (state.winners or [state.turn]):
        if news := scene.standing(color):
            on.label(0, *fitted(news, size, room), ink)
        return
    if state.is_over:
        key = "tie" if scene.is_tie else "winner"
    elif offer.back is not None:
        on = on.add("g", class_="back", **button(words("picture.back"), offer.back))
        on.box(0, 120 + 32j, **UNSEEN)
        key, fill, letters = "back", PAPER, INK
    elif scene.bonus:
        key = "bonus"
    else:
        key = "off_board" if scene.roll is OFF_BOARD else "to_play" if scene.roll else "to_roll"
    news = words(f"picture.tag.{key}")
    on.box(0, min(room + 8, (0.7 * len(news) + 1.5) * size) + 26j, fill, rx=13, stroke=INK)
    on.label(-1j, *fitted(news, size, room), letters)


def _tally(scene: Scene, color: Color) -> str:
    rules = scene.rules
    if rules.points:
        return str(scene.now.scores[color])
    home = sum(map(rules.board.is_home, scene.now.tokens[color]))
    return f"{home}/{tokens_needed(rules)}"


def _draw_dice_or_crown(on: Canvas, scene: Scene, offer: Offer, paint: Paint, room: float) -> None:
    """Draw the bank and the dice of the player to move, or the bonus, or the winner's crown."""
    state, words, spent = scene.state, scene.words, list(scene.spent)
    if state.is_over:
        on.at(3j, 1.25, class_="crown").path(_CROWN, paint.hue, pen=(paint.hue, 4))
        return
    rolling = button(words("picture.roll", player=state.turn)) | {"data_action": "roll"}
    kind, look = "die bonus" if scene.bonus else "die", rolling if offer.may_roll else {}
    on = on.add("g", class_=kind, data_turn=state.turn, **look)
    if offer.may_roll:
        on.box(0, _REACH, **UNSEEN)
    if scene.bonus:
        on.disc(0, 34, HIGHLIGHT, pen=(INK, 2.5))
        on.label(0, f"+{scene.bonus}", 25, INK)
        return
    faces = [*[6] * (state.sixes * scene.rules.bank_sixes), *_faces(scene, scene.roll)]
    for place, face in _in_a_row(on, faces, room * (1.2 if len(faces) > 2 else 1)):
        if face in spent:
            spent.remove(face)
            place = place.add("g", opacity=0.3)
        elif face in offer.dice:
            spoken = words("picture.use_die", die=face)
            place = place.add("g", data_die=face, **button(spoken, offer.dice[face]))
            place.box(0, _PITCH * (1 + 1j), paint.hue, rx=15)
        place.die(face, INK if face else paint.shade(0.2))


def _draw_last_roll(on: Canvas, scene: Scene, color: Color, roll: Roll, room: float) -> None:
    faces, ink = _faces(scene, roll), scene.paints[color].shade(0.35)
    on = on.add("g", class_="last-roll", data_color=color, **DEAF)
    on.add("title", scene.words("picture.rolled", player=color, roll=roll))
    for place, face in _in_a_row(on, faces, min(room, 0.56 * _PITCH * len(faces))):
        place.die(face, ink, rim=ink)


def _faces(scene: Scene, roll: Roll | None) -> Sequence[Roll | None]:
    return roll if isinstance(roll, tuple) else [roll] * scene.rules.dice


def _in_a_row(
    on: Canvas, faces: Sequence[Roll | None], room: float
) -> list[tuple[Canvas, Roll | None]]:
    """Return a place for each die, side by side and no wider than *room*."""
    row = on.at(0, min(1, room / (len(faces) * _PITCH)))
    return [(row.at((n - (len(faces) - 1) / 2) * _PITCH), face) for n, face in enumerate(faces)]
