"""What keeps a token from moving: blocks, barriers, full cells, and tokens that must go first."""

from ..colors import Color
from ..errors import Reason
from ..values.board import START, YARD, Path, cell_of, is_on_track
from ..values.moves import Moves
from ..values.standings import crowd_on, opponents_on, others_on
from ..values.state import State


def why_barred(state: State, color: Color, token: int, path: Path) -> Reason | None:
    """Return why a token cannot take a path, or None if it can."""
    rules = state.rules
    if (rules.blocks or rules.barriers) and blockers(state, color, path):
        return Reason.BLOCKED
    if rules.barriers and is_full(state, color, token, path[-1]):
        return Reason.CELL_FULL
    return Reason.OWN_TOKEN if is_taken_by_own(state, color, token, path[-1]) else None


def blockers(state: State, color: Color, path: Path) -> list[tuple[Color, int]]:
    """Return the owner of each block or barrier that bars a path, with the path's position there.

    An opposing block bars any square of it, and a cell of a column only at its end.
    Anybody's barrier bars a path that passes it.
    """
    rules = state.rules
    if rules.barriers:
        return [(owner, at) for at in path[:-1] for owner in _stacks_on(state, color, at)]
    return [
        (owner, at)
        for at in (path if rules.blocks else ())
        for owner, theirs in opponents_on(state, color, at)
        if state.tokens[owner].count(theirs) > 1
        and (at == path[-1] or is_on_track(rules.board, at))
    ]


def is_stack(state: State, color: Color, position: int) -> bool:
    """Tell whether a colour has two or more tokens on a cell. Yards and shared homes are none."""
    is_several = state.tokens[color].count(position) > 1
    return is_several and cell_of(state.rules.board, color, position) is not None


def _stacks_on(state: State, color: Color, position: int) -> list[Color]:
    there = (color, position), *others_on(state, color, position)
    return [owner for owner, theirs in there if state.tokens[owner].count(theirs) > 1]


def is_full(state: State, color: Color, token: int, target: int) -> bool:
    """Tell whether, under barriers, two tokens on a cell keep a third off it."""
    if not state.rules.barriers or cell_of(state.rules.board, color, target) is None:
        return False
    others = crowd_on(state, color, target) - (state.tokens[color][token] == target)
    return others > 1 and not ousted(state, color, token, target)


def ousted(state: State, color: Color, token: int, target: int) -> Color | None:
    """Return who gives way when a token enters onto two of different colours, under barriers.

    That is the opponent among them, or of two opponents the one that arrived later.
    """
    row = state.tokens[color]
    if not (state.rules.barriers and row[token] == YARD and target == START):
        return None
    colors_there = len(others_on(state, color, START)) + (START in row)
    opponents = opponents_on(state, color, START)
    if colors_there < 2 or not opponents:
        return None
    return state.later_arrivals.get(color, opponents[0][0])


def is_taken_by_own(state: State, color: Color, token: int, target: int) -> bool:
    """Tell whether, without stacking, another token of its colour keeps a token off a cell."""
    rules, row = state.rules, state.tokens[color]
    is_taken = not rules.stacking and target in row and row[token] != target
    return is_taken and cell_of(rules.board, color, target) is not None


def clearing_the_start(steps: Moves) -> Moves:
    """Return only the steps from the start, if there are any. A token waits in the yard."""
    return tuple([step for step in steps if step.source == START]) or steps


def opening_a_barrier(state: State, steps: Moves) -> Moves:
    """Return only the steps of a 6 that open a barrier, if there are any."""
    return tuple([step for step in steps if is_stack(state, step.color, step.source)]) or steps
