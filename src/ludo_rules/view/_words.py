"""A state in words, for the text board and for readers of the picture who cannot see it."""

from ludo_rules import OFF_BOARD, YARD, Board, Color, Roll, State
from ludo_rules._internal import Wording


def headline(state: State, roll: Roll | None, words: Wording | None = None) -> str:
    """Say whose turn it is, or who won."""
    words, player = words or Wording(), state.turn
    if len(state.winners) > 1:
        return words("picture.team_won", players=state.winners)
    if state.is_over:
        return words("picture.won", player=state.winner)
    if roll is None or roll is OFF_BOARD:
        return words("picture.to_roll" if roll is None else "picture.off_board", player=player)
    if isinstance(roll, int):
        return words("picture.to_play", player=player, roll=roll)
    return words("picture.to_play_two", player=player, high=max(roll), low=min(roll))


def place(board: Board, color: Color, position: int, words: Wording) -> str:
    """Say where a token is."""
    cell = board.cell(color, position)
    if cell is None:
        return words("picture.place.yard" if position == YARD else "picture.place.home")
    if cell >= board.track_length:
        seat, cells_in = divmod(cell - board.track_length, board.column_length)
        if seat == color.seat:
            return words("picture.place.column", depth=cells_in + 1)
        return words("picture.place.raid", depth=cells_in + 1, owner=board.colors[seat])
    if position > board.home:
        return words("picture.place.behind_start")
    if position == 0:
        return words("picture.place.start")
    return words("picture.place.track", position=position)


def standing(state: State, color: Color, words: Wording) -> str:
    """Say how *color* left the game, or nothing if it has not."""
    if color in state.finished:
        return words("picture.tag.finished")
    return words("picture.tag.resigned") if color in state.resigned else ""


def must_capture(state: State, color: Color) -> bool:
    """Tell whether a player's column is still shut."""
    return state.rules.capture_first and color in state.active and color not in state.has_captured
