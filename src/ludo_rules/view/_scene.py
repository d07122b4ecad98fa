"""What the picture and the text board both show, and their words for it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from attrs import frozen

from ludo_rules import OFF_BOARD, YARD, Color, Event, LudoError, Move, Roll, State
from ludo_rules._internal import Wording, checked_roll, dice_of, quote

from ._choice import Choice, checked_moves, so_far
from ._drawing import Paint
from ._plans import Plan


@frozen
class Scene:
    """A state, and how far the player to move has come with a roll."""

    state: State
    plan: Plan
    words: Wording
    paints: Mapping[Color, Paint]
    roll: Roll | None
    moves: Sequence[Move]
    choice: Choice | None
    now: State
    """The board that is drawn. In the middle of a play, it is as the steps so far leave it."""
    so_far: tuple[Event, ...]
    """What those steps have done."""

    @property
    def bonus(self) -> int | None:
        """The bonus that is being played."""
        return self.choice.bonus if self.choice else None

    @property
    def is_tie(self) -> bool:
        """Whether several players have won who are not partners."""
        return len(self.state.winners) > 1 and not self.state.rules.teams

    def spent(self) -> list[int]:
        """Return the dice and bonuses that the steps so far have spent."""
        return [step.roll for step in self.choice.taken] if self.choice and self.so_far else []

    def dice_left(self) -> list[int]:
        """Return the dice that the player has still to spend, with those of the bank."""
        left = Counter(dice_of(self.state, self.roll) if self.roll else ())
        return list((left - Counter(self.spent())).elements())

    def turns_left(self) -> str:
        """Say how many turns the player to move has left, if there is a limit."""
        state, limit = self.state, self.state.rules.turn_limit
        if limit is None or state.is_over:
            return ""
        return self.words("picture.turns_left", count=limit - state.turns.get(state.turn, 0))

    def headline(self) -> str:
        """Say whose turn it is, or who won."""
        state, words, roll, player = self.state, self.words, self.roll, self.state.turn
        if self.is_tie:
            return words("picture.tie", players=state.winners)
        if len({words.say(color) for color in state.winners}) > 1:
            return words("picture.team_won", players=state.winners)
        if state.is_over:
            return words("picture.won", player=state.winner)
        if roll is None or roll is OFF_BOARD:
            return words("picture.to_roll" if roll is None else "picture.off_board", player=player)
        if self.bonus:
            return words("picture.to_play_bonus", player=player, steps=self.bonus)
        dice = self.dice_left() or (roll if isinstance(roll, tuple) else [roll])
        key = ("to_play", "to_play_two", "to_play_three")[len(dice) - 1]
        return words(f"picture.{key}", player=player, roll=dice[-1], high=dice[0], low=dice[-1])

    def place(self, color: Color, position: int) -> str:
        """Say where a token is."""
        board, words = self.plan.board, self.words
        cell = board.cell(color, position)
        if cell is None:
            return words("picture.place.yard" if position == YARD else "picture.place.home")
        if cell >= board.track_length:
            seat, cells_in = divmod(cell - board.track_length, board.column_length)
            if seat == color.seat:
                return words("picture.place.column", depth=cells_in + 1)
            return words("picture.place.raid", depth=cells_in + 1, owner=board.colors[seat])
        if number := self.plan.number(cell):
            return words("picture.place.square", number=number)
        if position > board.home:
            return words("picture.place.behind_start")
        return words(f"picture.place.{'track' if position else 'start'}", position=position)

    def standing(self, color: Color) -> str:
        """Say how *color* left the game, or nothing if it has not."""
        if color in self.now.finished:
            return self.words("picture.tag.finished")
        return self.words("picture.tag.resigned") if color in self.state.resigned else ""

    def must_capture(self, color: Color) -> bool:
        """Tell whether a player's column is still shut."""
        state = self.now
        return state.rules.capture_first and color in {*state.active} - {*state.has_captured}


def scene_of(
    state: State,
    plan: Plan,
    words: Wording,
    paints: Mapping[Color, Paint],
    *,
    roll: Roll | None,
    choice: Choice | None,
    moves: Iterable[Move] = (),
) -> Scene:
    """Check that a caller's roll, choice and moves belong to the state, and to each other."""
    legal = checked_moves(state, moves)
    if choice is not None:
        if not isinstance(choice, Choice):
            raise LudoError(f"choice must be a Choice, not {quote(choice)}")
        if choice.state != state:
            raise LudoError("the choice belongs to another state")
        if legal:
            raise LudoError("give moves or a choice, not both: a choice has its moves")
        legal = choice.moves
    rolls = {move.throw for move in legal}
    if roll is not None:
        rolls.add(checked_roll(roll, state.rules.dice))
    if len(rolls) > 1:
        shown = "one die" if state.rules.dice == 1 else "one pair of dice"
        raise LudoError(f"a picture shows {shown}, so the roll and the moves must agree on it")
    now, events = so_far(choice) if choice else (state, ())
    return Scene(state, plan, words, paints, next(iter(rolls), None), legal, choice, now, events)
