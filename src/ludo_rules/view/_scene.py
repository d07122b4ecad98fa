"""What the picture and the text board both show, and their words for it."""

from collections.abc import Iterable, Mapping, Sequence

from attrs import frozen

from ludo_rules import OFF_BOARD, YARD, Color, Event, LudoError, Move, Roll, State
from ludo_rules._internal import Wording, checked_move, checked_roll, quote

from ._choice import Choice, checked_list
from ._paint import Paint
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
    so_far: tuple[Event, ...]
    """What the steps of a play in progress have done."""
    tokens: Mapping[Color, Sequence[int]]
    """Where they are drawn, which in the middle of a play is not where the state has them."""

    def headline(self) -> str:
        """Say whose turn it is, or who won."""
        state, words, roll, player = self.state, self.words, self.roll, self.state.turn
        if len(state.winners) > 1:
            return words("picture.team_won", players=state.winners)
        if state.is_over:
            return words("picture.won", player=state.winner)
        if roll is None or roll is OFF_BOARD:
            return words("picture.to_roll" if roll is None else "picture.off_board", player=player)
        if isinstance(roll, int):
            return words("picture.to_play", player=player, roll=roll)
        return words("picture.to_play_two", player=player, high=max(roll), low=min(roll))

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
        if color in self.state.finished:
            return self.words("picture.tag.finished")
        return self.words("picture.tag.resigned") if color in self.state.resigned else ""

    def must_capture(self, color: Color) -> bool:
        """Tell whether a player's column is still shut."""
        state = self.state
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
    legal: Sequence[Move] = [checked_move(state, m) for m in checked_list("moves", moves, Move)]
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
    so_far = choice.events if choice else ()
    tokens = choice.tokens if choice and so_far else state.tokens
    return Scene(state, plan, words, paints, next(iter(rolls), None), legal, choice, so_far, tokens)
