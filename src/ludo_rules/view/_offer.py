"""What a picture lets the player click, and what each click does."""

import json
from collections.abc import Sequence
from typing import Any, Final, Literal, NamedTuple, TypeAlias

from ludo_rules import Captured, Event, Move, Moved, TokenMove, forced_move
from ludo_rules._internal import walk

from ._choice import Fork, Question
from ._plans import Piece, Shape
from ._scene import Scene

Picks: TypeAlias = tuple[int, ...] | None  # A choice's picks after a click. None with no choice.
Attributes: TypeAlias = dict[str, Any]

UNSEEN: Final[Attributes] = {"fill": "#fff", "fill_opacity": 0}  # Unlike none, it takes clicks.
DEAF: Final[Attributes] = {"pointer_events": "none"}  # A click goes to what lies under it.


class Target(NamedTuple):
    """One step that a token could make."""

    step: TokenMove
    cell: Shape
    moved: Moved
    aftermath: Sequence[Event]
    """What follows. If the same token must then go on, what that does too."""
    captures: Literal["yes", "no", "maybe"]
    """Whether the step captures. It is "maybe" if that depends on which token plays next."""

    @property
    def goes_on(self) -> bool:
        """Whether the token cannot stay there."""
        return any(isinstance(event, Moved) for event in self.aftermath)


class Offer:
    """The answers to a choice's question and the ways back, or else each move's first step."""

    def __init__(self, scene: Scene, may_roll: bool) -> None:
        fork, index = scene.fork, len(scene.spent)
        moves = [play.move for play in fork.plays] if fork else scene.moves
        self._scene, self.may_roll = scene, may_roll and scene.roll is None
        self.targets = self._buttons = _targets(scene, moves, index)
        self.tokens = _tokens(fork, moves, index)
        self.picked: Piece | None = None  # The token that is waiting for its target.
        self.dice: dict[int, Picks] = {}
        self.back = fork.earlier.picks if fork and fork.question and fork.earlier else None
        if not (fork and fork.question):
            if only := forced_move(moves, scene.state):  # Its later steps are shown too.
                later = (_target(scene, [only], n) for n in range(1, len(only.steps)))
                self.targets = [*self.targets, *later]
        elif fork.question != "token":
            self.picked, self.tokens = _piece(fork.steps[0]), self._second_thoughts(fork)
            if fork.question == "die":
                self.dice, self._buttons = {die: (*fork.picks, die) for die in fork.answers}, []
        self.cells = {scene.cell(piece) for piece in self.tokens}  # Of the tokens on offer.
        just_taken = _targets(scene, moves, index - 1) if index else []
        doubtful = (t for t in (*just_taken, *self.targets) if t.captures == "maybe")
        self.may_capture = {target.cell: target for target in doubtful}

    def _second_thoughts(self, fork: Fork) -> dict[Piece, Picks]:
        """Return the clicks that put the picked token down, or pick another in its place."""
        earlier, ends = fork.earlier, {target.cell for target in self.targets}
        if not (earlier and earlier.question == "token" and earlier.index == fork.index):
            return {}
        tokens = _tokens(earlier, [play.move for play in earlier.plays], fork.index)
        # A click on a target is for the target.
        others = {p: picks for p, picks in tokens.items() if self._scene.cell(p) not in ends}
        return others | {_piece(fork.steps[0]): earlier.picks}

    def button_of(self, target: Target) -> Literal["frame", "badge"] | None:
        """Return what takes a target's click: a badge, if its cell could mean something else."""
        if target not in self._buttons:
            return None
        is_shared = sum(other.cell == target.cell for other in self._buttons) > 1
        return "badge" if is_shared or target.cell in self.cells else "frame"

    def pressing(self, target: Target) -> Attributes:
        """Return the attributes of a target's button. Its click picks the token too."""
        step, scene, words = target.step, self._scene, self._scene.words
        how = {"yes": ".capture", "maybe": ".may_capture", "no": ".pass" * target.goes_on}
        is_kick = step.rule in ("back_kick", "side_kick", "home_kick")
        key = "picture.kick_to" if is_kick else "picture.move_to" + how[target.captures]
        token: object = step.token
        if step.color is not step.player:
            token = words("token.of_partner", token=token, color=words(f"color.{step.color}"))
        spoken = words(key, die=step.roll, token=token, place=scene.place(step.color, step.target))
        return button(spoken, _picks(scene.fork, step, "token", "target")) | {
            "class_": "target",
            "data_color": step.color,
            "data_token": step.token,
            "data_target": step.target,
            "data_die": step.roll,
            "data_captures": target.captures,
        }


def button(spoken: str | None, picks: Picks = None) -> Attributes:
    """Return the attributes of something to click. With words, it is for keys and readers too."""
    click = {"cursor": "pointer", "data_picks": None if picks is None else json.dumps(picks)}
    return click | ({"tabindex": 0, "role": "button", "aria_label": spoken} if spoken else {})


def _piece(step: TokenMove) -> Piece:
    return step.color, step.token


def _picks(fork: Fork | None, step: TokenMove, *questions: Question) -> Picks:
    return fork.towards(step, *questions).picks if fork else None


def _tokens(fork: Fork | None, moves: Sequence[Move], index: int) -> dict[Piece, Picks]:
    """Return the tokens that make one step of *moves*, each with the picks that choose it."""
    steps = {_piece(step): step for move in moves for step in move.steps[index : index + 1]}
    return {piece: _picks(fork, step, "token") for piece, step in steps.items()}


def _targets(scene: Scene, moves: Sequence[Move], index: int) -> list[Target]:
    """Return one step of *moves*, once for each way that a token of a colour can go."""
    ways: dict[object, list[Move]] = {}
    for move in moves:
        for step in move.steps[index : index + 1]:
            alike = ways.setdefault((step.color, step.source, step.target), [move])
            if step.token == alike[0].steps[index].token:
                alike.append(move)
    return [_target(scene, alike, index) for alike in ways.values()]


def _target(scene: Scene, moves: Sequence[Move], index: int) -> Target:
    """Return the step that *moves* share, with what comes of it."""
    step = moves[0].steps[index]
    cell = scene.plan.shape(step.color, step.target, step.token)
    sequels = {
        next(((_piece(then), then.target) for then in move.steps[index + 1 :]), None): move
        for move in moves
    }
    stories: list[Any] = [  # For each way to go on: the events of this step, and of later ones.
        [events for *_, events in walk(scene.state, move)][index:] for move in sequels.values()
    ]
    moved, *aftermath = min((steps[0] for steps in stories), key=len)
    captures = {any(isinstance(event, Captured) for event in steps[0]) for steps in stories}
    if len(captures) > 1:
        return Target(step, cell, moved, aftermath, "maybe")
    if [sequel and sequel[0] for sequel in sequels] == [_piece(step)]:  # It has to go on.
        aftermath += stories[0][1]
    return Target(step, cell, moved, aftermath, "yes" if any(captures) else "no")
