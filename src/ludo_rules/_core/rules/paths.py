"""The ways that a token can go, whoever else is on the board: forwards, by a kick or by a jump."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from ..colors import Color
from ..values.board import (
    START,
    YARD,
    Board,
    Path,
    behind_start,
    cell_of,
    column_of,
    entry_of,
    in_column,
    is_on_track,
    on_track,
    steps_from_start,
)
from ..values.options import entry_rolls
from ..values.ruleset import Ruleset, is_position
from ..values.state import State

# A token's *gait* is all that a state has to say about its paths.
USUAL: Final = 0
LAPPING: Final = 1  # Its colour has to capture before it may turn into its column.
SEVENS: Final = 2  # A 6 moves it 7 steps.
BONUS: Final = 3  # It plays a bonus, which enters no token.


def positions(rules: Ruleset) -> list[int]:
    """Return the positions that a token can have, from the yard up."""
    return [position for position in rules.board.positions if is_position(rules, position)]


def gaits(rules: Ruleset) -> list[int]:
    """Return the gaits in which a die can be played."""
    return [USUAL, *[LAPPING] * rules.capture_first, *[SEVENS] * rules.six_counts_seven]


def gait_of(state: State, color: Color) -> int:
    """Return the gait in which a colour's tokens play a die."""
    if state.rules.capture_first and color not in state.has_captured:
        return LAPPING
    return SEVENS if state.rules.six_counts_seven and YARD not in state.tokens[color] else USUAL


def pips_of(count: int, gait: int) -> int:
    """Return how many steps a die or bonus is worth."""
    return 7 if count == 6 and gait == SEVENS else count


def forward_path(rules: Ruleset, source: int, count: int, gait: int) -> Path:
    """Return the positions that a token steps on, or nothing if the die or bonus cannot move it."""
    if source == YARD:
        return (START,) if count in entry_rolls(rules) and gait != BONUS else ()
    home, pips, here = rules.board.home, pips_of(count, gait), source
    path: list[int] = []
    while len(path) < pips and here != home:
        path.append(here := _next_step(rules.board, here, gait))
    spare_pips = pips - len(path)
    if spare_pips and not (path and rules.bounce_back):
        return ()
    return (*path, *(home - pip for pip in range(1, spare_pips + 1)))


def _next_step(board: Board, position: int, gait: int) -> int:
    if position < board.entry:
        return position + 1
    if position == behind_start(board) or (gait == LAPPING and position == board.entry):
        return on_track(board, steps_from_start(board, position) + 1)
    seats_on, depth = column_of(board, position) or (0, 0)
    if seats_on:  # A raider leaves the column by the way that it came in.
        return in_column(board, seats_on, depth - 1) if depth > 1 else entry_of(board, seats_on)
    return position + 1


def jump_target(rules: Ruleset, color: Color, position: int, gait: int) -> int | None:
    """Return where a token jumps from a position, if it does.

    It goes to the next jump square on its way, or home after the last, unless it must still lap.
    """
    board = rules.board
    if cell_of(board, color, position) not in rules.jump_squares:
        return None
    ahead = range(steps_from_start(board, position) + 1, board.entry + 1)
    jumps = (at for at in ahead if cell_of(board, color, at) in rules.jump_squares)
    return next(jumps, None if gait == LAPPING else board.home)


def has_kicks(rules: Ruleset) -> bool:
    """Tell whether a token may have more ways to go than forwards."""
    return rules.back_kicks or rules.side_kicks or rules.home_kicks


def kick_paths(rules: Ruleset, source: int, die: int, gait: int) -> Iterator[tuple[str, Path]]:
    """Yield the name and path of each kick that a token might make. It must be on the track."""
    board = rules.board
    if not is_on_track(board, source):
        return
    forwards = forward_path(rules, source, die, gait)
    backwards = _backward_path(board, source, die) if rules.back_kicks else ()
    if backwards:
        yield "back_kick", backwards
    if rules.side_kicks:
        for path in forwards, backwards:
            if path and (across := crossing(board, path[-1])):
                yield "side_kick", (*path, across.facing)
    if rules.home_kicks and (raid := _raid(board, source, die, forwards)):
        yield "home_kick", raid


def _backward_path(board: Board, source: int, die: int) -> Path:
    """Go back a step for each pip. A token may end on its start, but not go past it."""
    first = board.entry if source == behind_start(board) else source - 1
    return tuple(range(first, first - die, -1)) if first - die + 1 >= START else ()


class Crossing(NamedTuple):
    """The position in a column that a side kick goes over, and the one on which it ends."""

    between: int
    facing: int


def crossing(board: Board, position: int) -> Crossing | None:
    """Return what lies across from a position, if it is a square beside a column."""
    if not is_on_track(board, position):
        return None
    # The track runs out along one side of a column, round its entry, and back in.
    here = steps_from_start(board, position)
    seats_on = round((here - board.entry) / board.arm_length)
    entry = board.entry + seats_on * board.arm_length
    depth = abs(here - entry) - 1
    if not 1 <= depth <= board.column_length:
        return None
    between = in_column(board, seats_on % board.arms, depth)
    return Crossing(between, on_track(board, 2 * entry - here))


def _raid(board: Board, source: int, die: int, forwards: Path) -> Path:
    """Go forwards to the entry of another seat's column, and in with all the pips left."""
    way = (source, *forwards)
    for seats_on in range(1, board.arms):
        if (entry := entry_of(board, seats_on)) in way:
            walked = way.index(entry)
            if 1 <= die - walked <= board.column_length:
                inside = (in_column(board, seats_on, n + 1) for n in range(die - walked))
                return (*forwards[:walked], *inside)
    return ()
