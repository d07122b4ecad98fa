"""What a picture offers the player, and how: a trail for each step, and a mark where it ends.

A target is a frame round its cell. Where a click on that cell could mean something else as well,
the target is a small token on the cell's corner, so that each meaning has a place of its own.
"""

from cmath import pi, rect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Final, Literal, NamedTuple, TypeAlias
from xml.etree.ElementTree import Element

from attrs import field, frozen

import ludo_rules as ludo
from ludo_rules import Captured, Event, Move, Moved, Placed, State, TokenMove
from ludo_rules._internal import movable_colors, paths, walk

from ._choice import Choice, Piece, journey, open_moves
from ._drawing import (
    HIGHLIGHT,
    INK,
    PAPER,
    UNIT,
    UNSEEN,
    Paint,
    at,
    button,
    cover,
    die,
    disc,
    label,
    points,
    tag,
)
from ._plans import CORNERS, Shape
from ._scene import Scene

Picks: TypeAlias = tuple[int, ...] | None  # A choice's picks after a click. None with no choice.

_BURST: Final = points(rect(20 if n % 2 else 29, pi * n / 10) for n in range(20))
_DOTS: Final = "1 7.5"  # Qt and pygame do not paint a dash of no length, round ends or not.
_DASHES: Final = "7 8"
_PIECES_OF_AN_ARC: Final = 12
_REACH: Final = 18


class Target(NamedTuple):
    """One step that a token could make."""

    step: TokenMove
    events: Sequence[Event]
    """What it does. If the same token must then go on, what that does too."""
    captures: Literal["yes", "no", "maybe"]
    """Whether the step captures. It is "maybe" if that depends on which token plays next."""
    picks: Picks = None
    is_button: bool = True

    @property
    def goes_on(self) -> bool:
        """Whether the token cannot stay there."""
        return any(isinstance(event, Moved) for event in self.events[1:])


@frozen
class Offer:
    """All that can be clicked."""

    tokens: Mapping[Piece, Picks] = field(factory=dict)
    targets: Sequence[Target] = ()
    dice: Mapping[int, Picks] = field(factory=dict)
    back: Picks = None
    picked: Piece | None = None
    """The token that is waiting for its target."""
    may_capture: Sequence[TokenMove] = ()
    """The steps, on offer or just taken, that capture only if another token plays next."""


def offer_in(scene: Scene) -> Offer:
    """Return the answers to a choice's question, or else the first step of each move."""
    state, choice = scene.state, scene.choice
    if choice and choice.question:
        return _offer_of_choice(choice)
    moves, picks = (open_moves(choice)[:1], choice.picks) if choice else (scene.moves, None)
    targets = [target._replace(picks=picks) for target in _targets(state, moves, 0)]
    if (only := ludo.forced_move(moves, state)) and only.steps:
        later = (_target(state, [only], index) for index in range(1, len(only.steps)))
        targets += [target._replace(is_button=False) for target in later]
    tokens = {_piece(move.steps[0]): picks for move in moves if move.steps}
    return Offer(tokens, targets, may_capture=[t.step for t in targets if t.captures == "maybe"])


def _offer_of_choice(choice: Choice) -> Offer:
    """Offer the answers to a choice's question, and ways to change the last answer."""
    state, moves, index = choice.state, open_moves(choice), len(choice.taken)
    earlier, asks_die = choice.back(), choice.question == "die"
    picked = None if choice.question == "token" else _piece(choice.steps[0])
    tokens: dict[Piece, Picks] = {}
    if picked is None:
        tokens = {_piece(step): choice.pick(_piece(step)).picks for step in choice.steps}
    elif earlier.question == "token" and earlier.taken == choice.taken:
        # A click on the picked token puts it down again. One on a target is for the target.
        cell = state.rules.board.cell
        ends = {cell(step.color, step.target) for step in choice.steps} - {None}
        others = (step for step in earlier.steps if cell(step.color, step.source) not in ends)
        tokens = {_piece(step): earlier.pick(_piece(step)).picks for step in others}
        tokens[picked] = earlier.picks
    targets = [
        target._replace(picks=_picks_for(choice, target.step), is_button=not asks_die)
        for target in _targets(state, moves, index)
    ]
    just_taken = _targets(state, moves, index - 1) if index else []
    return Offer(
        tokens,
        targets,
        dice={face: (*choice.picks, face) for face in choice.options if asks_die},
        back=earlier.picks if choice.picks else None,
        picked=picked,
        may_capture=[t.step for t in (*just_taken, *targets) if t.captures == "maybe"],
    )


def _piece(step: TokenMove) -> Piece:
    return step.color, step.token


def _picks_for(choice: Choice, step: TokenMove) -> tuple[int, ...]:
    """Return the picks that make a step: a click on a target picks its token too."""
    then = choice.pick(_piece(step)) if choice.question == "token" else choice
    is_asked = then.question == "target" and then.taken == choice.taken
    return (*then.picks, step.target) if is_asked else then.picks


def _targets(state: State, moves: Iterable[Move], index: int) -> list[Target]:
    """Return one step of *moves*, once for each way that a token of a colour can go."""
    ways: dict[object, list[Move]] = {}
    for move in moves:
        for step in move.steps[index : index + 1]:
            alike = ways.setdefault((step.color, step.source, step.target), [move])
            if step.token == alike[0].steps[index].token:
                alike.append(move)
    return [_target(state, alike, index) for alike in ways.values()]


def _target(state: State, moves: Sequence[Move], index: int) -> Target:
    """Return the step that *moves* share, with what comes of it."""
    step = moves[0].steps[index]
    sequels = {
        next(((_piece(then), then.target) for then in move.steps[index + 1 :]), None): move
        for move in moves
    }
    stories = [[events for *_, events in walk(state, move)][index:] for move in sequels.values()]
    events = min((steps[0] for steps in stories), key=len)
    captures = {any(isinstance(event, Captured) for event in steps[0]) for steps in stories}
    if len(captures) > 1:
        return Target(step, events, "maybe")
    if [sequel and sequel[0] for sequel in sequels] == [_piece(step)]:
        events += stories[0][1]
    return Target(step, events, "yes" if any(captures) else "no")


def trails(scene: Scene, offer: Offer, past: Sequence[Event]) -> Iterator[Element]:
    """Yield the lines over the board: where tokens went, where they may go, and where not."""
    for event in scene.so_far or past:
        if way := journey(event):
            route, paint = _route(scene, event), scene.paints[way[0][0]]
            start = disc(route[0], 7, fill=PAPER, stroke=paint.shade(0.3), stroke_width=3.5)
            dashes = None if isinstance(event, Moved) else _DASHES
            yield _trail(event.kind, *_arrow(route, paint, dashes), start)
    for target in offer.targets:
        paint, (moved, *aftermath) = scene.paints[target.step.color], target.events
        yield _trail("option", *_arrow(_route(scene, moved), paint, _DOTS))
        for event in aftermath:
            is_carried = isinstance(event, Placed) and event.reason in ("jump", "repel")
            if is_carried or isinstance(event, Moved):
                yield _trail("onwards", *_arrow(_route(scene, event), paint, _DOTS), opacity=0.55)
    if scene.moves:
        yield from _dead_ends(scene)


def _dead_ends(scene: Scene) -> Iterator[Element]:
    """Yield a line up to a no-entry sign for each token whose way is barred."""
    state = scene.now
    if scene.choice and scene.bonus:
        barred = _barred_bonuses(scene.choice, state, scene.bonus)
    else:
        barred = {
            (color, token): path
            for color in movable_colors(state)
            for face in scene.dice_left()
            for token, path in ludo.barred_paths(state, face, color).items()
        }
    for (color, token), path in barred.items():
        positions = (state.tokens[color][token], *path)
        *route, wall = (scene.plan.point(color, position, token) for position in positions)
        stop = _short_of(wall, route[-1], 0.7 * UNIT)
        line = _line([*route, stop], scene.paints[color], _DOTS)
        sign = disc(0, 9, fill=INK, stroke=PAPER, stroke_width=2)
        cross = tag("path", d="M-3.5-3.5l7 7m0-7l-7 7", stroke=PAPER, stroke_width=2.4)
        yield _trail("barred", *line, at(stop, sign, cross))


def _barred_bonuses(choice: Choice, now: State, bonus: int) -> dict[Piece, tuple[int, ...]]:
    """Return each token that is kept from playing a bonus, with its path up to the obstacle."""
    barred = {}
    taken: list[dict[str, Any]] = [
        {"color": step.color, "token": step.token, "die": step.roll, "target": step.target}
        for step in choice.taken
    ]
    for color in movable_colors(now):
        for token, source in enumerate(now.tokens[color]):
            first, *then = *taken, {"color": color, "token": token}
            try:
                ludo.find_move(choice.state, choice.moves[0].throw, **first, then=then)
            except ludo.IllegalMoveError as error:
                path = paths.bonus_path(now.rules, source, bonus)
                if (obstacle := error.details.get("position")) in path:
                    barred[color, token] = path[: path.index(obstacle) + 1]
    return barred


def _route(scene: Scene, event: Event) -> list[complex]:
    """Return the way that an event takes a token. One that is put down flies in an arc."""
    (color, token), positions = journey(event) or ((scene.state.turn, 0), ())
    route = [scene.plan.point(color, position, token) for position in positions]
    if not isinstance(event, Placed):
        return route
    start, end = route
    shares = (n / _PIECES_OF_AN_ARC for n in range(1, _PIECES_OF_AN_ARC))
    curve = (start + (end - start) * (share + 0.6j * share * (1 - share)) for share in shares)
    # The last piece is left long, to have room for an arrow's head.
    return [start, *(point for point in curve if abs(end - point) > 0.8 * UNIT), end]


def _trail(kind: str, *parts: Element, opacity: float | None = None) -> Element:
    return tag("g", *parts, class_=kind, opacity=opacity, pointer_events="none")


def _short_of(end: complex, origin: complex, distance: float) -> complex:
    return end + (origin - end) * distance / (abs(origin - end) or 1)


def _arrow(route: Sequence[complex], paint: Paint, dashes: str | None) -> Iterator[Element]:
    """Draw along *route*, stopping at the edge of the token on its last cell."""
    *most, end = route
    if not most:
        return
    tip, neck = _short_of(end, most[-1], 17), _short_of(end, most[-1], 29)
    barb = (tip - neck) * 0.62j
    yield from _line([*most, neck], paint, dashes)
    corners = points((tip, neck + barb, neck - barb))
    yield tag("polygon", points=corners, fill=paint.shade(0.3), stroke=PAPER, stroke_width=1.2)


def _line(route: Sequence[complex], paint: Paint, dashes: str | None) -> Iterator[Element]:
    # A pale casing keeps the line visible where it crosses its own colour.
    look: dict[str, Any] = {"points": points(route), "fill": "none", "stroke_dasharray": dashes}
    yield tag("polyline", stroke=PAPER, stroke_width=6.5, **look)
    yield tag("polyline", stroke=paint.shade(0.3), stroke_width=4.2, **look)


def frames(scene: Scene, offer: Offer) -> Iterator[Element]:
    """Yield what lies under the tokens: a burst for each capture, and the targets' frames."""
    plan, occupied = scene.plan, scene.plan.stacks(scene.now.tokens)
    events = (event for target in offer.targets for event in target.events)
    prey = [plan.point(e.player, e.source) for e in events if isinstance(e, Captured)]
    has_dice_to_tell_apart = len({*scene.dice_left()}) > 1
    at_risk = [_end(scene, step).middle for step in offer.may_capture]
    for kind, fill, middles in ("may-capture", PAPER, at_risk), ("capture", HIGHLIGHT, prey):
        for middle in dict.fromkeys(middles):
            burst = tag("polygon", points=_BURST, fill=fill, stroke=INK, stroke_width=1.5)
            yield at(middle, burst, class_=kind, pointer_events="none")
    for target in offer.targets:
        cell, paint = _end(scene, target.step), scene.paints[target.step.color]
        if cell in _movable(scene, offer):
            continue
        is_contested = _is_contested(scene, offer, cell)
        is_button = target.is_button and not is_contested
        has_burst = cell.middle in prey or target.captures == "maybe"
        yield cover(
            plan,
            cell,
            1,
            fill=paint.tint(0.5),
            fill_opacity=0 if has_burst else 0.3,
            stroke=None if has_burst else paint.shade(0.55),
            stroke_width=1.5 if target.goes_on else 3,
            stroke_dasharray="2 5" if target.goes_on else None,
            **(_pressed(scene, target) if is_button else {"pointer_events": "none"}),
        )
        if has_dice_to_tell_apart and not (cell in occupied or is_contested or offer.dice):
            face = die(target.step.roll, INK, rim="none")
            yield at(cell.middle, *face, scale=0.43, pointer_events="none")


def badges(scene: Scene, offer: Offer, spots: Sequence[tuple[Piece, complex]]) -> Iterator[Element]:
    """Yield what lies over the tokens, clear of their *spots*: small tokens and "?" marks."""
    taken: list[complex] = []

    def free_corner(step: TokenMove, before: complex) -> complex:
        """Return the corner of a step's last cell that is clear of all else, and near its path."""
        cell = _end(scene, step)
        across = (cell.middle - before if scene.plan.has_round_cells else 0) or cell.across

        def merit(corner: complex) -> tuple[int, ...]:
            room = min([2 * _REACH, *(abs(corner - other) for other in taken)])
            hidden = [piece for piece, spot in spots if abs(corner - spot) <= _REACH]
            movable = sum(piece in offer.tokens for piece in hidden)
            return round(room), -movable, -len(hidden), -round(abs(corner - before))

        taken.append(
            max((cell.middle + _REACH * across / abs(across) * c for c in CORNERS), key=merit)
        )
        return taken[-1]

    for target in offer.targets:
        if target.is_button and _is_contested(scene, offer, _end(scene, target.step)):
            paint = scene.paints[target.step.color]
            shape = tag("path", d=paint.shape, fill=PAPER, stroke=paint.shade(0.55), stroke_width=4)
            face = label(0.5j, str(target.step.token), 27, fill=paint.shade(0.55))
            corner = free_corner(target.step, _route(scene, target.events[0])[-2])
            badge = at(0, shape, face, scale=0.78)
            yield at(corner, disc(0, _REACH, **UNSEEN), badge, **_pressed(scene, target))
    for step in {_end(scene, step): step for step in offer.may_capture}.values():
        corner = free_corner(step, _end(scene, step).middle + CORNERS[1])
        mark = disc(0, 11, fill=INK, stroke=PAPER, stroke_width=1.5), label(0, "?", 20, fill=PAPER)
        yield at(corner, *mark, pointer_events="none")


def _end(scene: Scene, step: TokenMove) -> Shape:
    return scene.plan.shape(step.color, step.target, step.token)


def _movable(scene: Scene, offer: Offer) -> list[Shape]:
    return [scene.plan.shape(color, scene.now.tokens[color][n], n) for color, n in offer.tokens]


def _is_contested(scene: Scene, offer: Offer, cell: Shape) -> bool:
    """Tell whether a click on a target's cell could be for another target, or for a token."""
    rivals = [t for t in offer.targets if t.is_button and _end(scene, t.step) == cell]
    return len(rivals) > 1 or cell in _movable(scene, offer)


def _pressed(scene: Scene, target: Target) -> dict[str, Any]:
    step = target.step
    if step.rule in ("back_kick", "side_kick", "home_kick"):
        key = "kick_to"
    else:
        how = {"yes": ".capture", "maybe": ".may_capture", "no": ".pass" * target.goes_on}
        key = "move_to" + how[target.captures]
    place = scene.place(step.color, step.target)
    token: object = step.token
    if step.color is not step.player:
        token = scene.words(
            "token.of_partner", token=token, color=scene.words(f"color.{step.color}")
        )
    spoken = scene.words(f"picture.{key}", die=step.roll, token=token, place=place)
    return {
        "class_": "target",
        "data_color": step.color,
        "data_token": step.token,
        "data_target": step.target,
        "data_die": step.roll,
        "data_captures": target.captures,
        **button(spoken, target.picks),
    }
