"""What the picture and the text board both show, and their words for it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from ludo_rules import OFF_BOARD, YARD, Color, LudoError, Move, Roll, State
from ludo_rules._drawing import UNIT, paints
from ludo_rules._internal import Wording, check_state, checked_color, checked_roll, dice_of, quote

from ._choice import Choice, checked_moves
from ._plans import Piece, Shape, plan_of


class Scene:
    """A state, and how far the player to move has come with a roll."""

    def __init__(
        self,
        state: State,
        viewer: Color | str,
        words: Wording,
        roll: Roll | None,
        choice: Choice | None,
        moves: Iterable[Move] = (),
        palette: Mapping[Any, str] | None = None,
        is_text: bool = False,
    ) -> None:
        check_state(state)
        self.state, self.rules, self.board = state, state.rules, state.rules.board
        self.viewer = checked_color(viewer, self.board.colors)
        self.plan = plan_of(self.board, self.viewer, 1 if is_text else UNIT, is_text)
        self.words, self.paints = words, paints(palette)
        self.is_tie = len(state.winners) > 1 and not self.rules.teams
        self.moves = checked_moves(state, moves)
        if choice is not None:
            if not isinstance(choice, Choice):
                raise LudoError(f"choice must be a Choice, not {quote(choice)}")
            if choice.state != state:
                raise LudoError("the choice belongs to another state")
            if self.moves:
                raise LudoError("give moves or a choice, not both: a choice has its moves")
            self.moves = choice.moves
        rolls = {move.throw for move in self.moves}
        if roll is not None:
            rolls.add(checked_roll(roll, self.rules.dice))
        if len(rolls) > 1:
            shown = "one die" if self.rules.dice == 1 else "one pair of dice"
            raise LudoError(f"a picture shows {shown}, so the roll and the moves must agree on it")
        self.roll = next(iter(rolls), None)

        # In the middle of a play, the board is drawn as the steps so far leave it.
        self.fork = choice._fork if choice else None
        now, so_far = self.fork.so_far(state) if self.fork else (state, ())
        self.now, self.so_far, self.bonus = now, so_far, choice.bonus if choice else None
        self.stacks = self.plan.stacks(self.now.tokens)
        self.spent = [step.roll for step in choice.taken] if choice and self.so_far else []
        dice = Counter(dice_of(state, self.roll) if self.roll else ())  # With those of the bank.
        self.dice_left = list((dice - Counter(self.spent)).elements())

    def cell(self, piece: Piece) -> Shape:
        """Return the part of the board on which a token stands."""
        color, token = piece
        return self.plan.shape(color, self.now.tokens[color][token], token)

    def turns_left(self) -> str:
        """Say how many turns the player to move has left, if there is a limit."""
        state, limit = self.state, self.rules.turn_limit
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
        dice = self.dice_left or (roll if isinstance(roll, tuple) else [roll])
        key = ("to_play", "to_play_two", "to_play_three")[len(dice) - 1]
        return words(f"picture.{key}", player=player, roll=dice[-1], high=dice[0], low=dice[-1])

    def place(self, color: Color, position: int) -> str:
        """Say where a token is."""
        board, words = self.board, self.words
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
        return self.rules.capture_first and color in {*self.now.active} - {*self.now.has_captured}
