"""What pictures, bots and extra rules need to know, so that none of them restates a rule."""

from .colors import Color
from .dice import checked_die
from .errors import InvalidStateError
from .rules import landing, obstacles, paths
from .values.board import START, YARD, Path, behind_start, is_on_track, meetings
from .values.setup import are_opponents, is_position, opponents_on
from .values.standings import movable_colors
from .values.state import State, check_state, checked_player, checked_token
from .values.state_faults import position_fault


def opponents(state: State, color: Color | str) -> tuple[Color, ...]:
    """Return the active players who are not on the side of *color*, in seat order.

    >>> opponents(new_game(4, Ruleset(teams=True)), "red")
    ('green', 'blue')
    """
    player = checked_player(state, color)
    return tuple([other for other in state.active if are_opponents(state.rules, player, other)])


def forward_path(state: State, color: Color | str, position: int, die: int) -> Path:
    """Return the positions that a token of *color* on *position* would step on with one die.

    It is empty if the die cannot move such a token. No other token is in its way.

    >>> forward_path(new_game(), "red", 49, 3), forward_path(new_game(), "red", 54, 3)
    ((50, 51, 52), ())
    """
    walker, source = _walker(state, color, position)
    pips = paths.pips_of(state, walker, checked_die(die))
    return paths.forward_path(state.rules, source, pips, laps=paths.must_lap(state, walker))


def kick_paths(
    state: State, color: Color | str, position: int, die: int
) -> tuple[tuple[str, Path], ...]:
    """Return the name and path of each kick from *position*, even if it would capture nothing.

    >>> kick_paths(new_game(4, Ruleset(back_kicks=True)), "red", 10, 2)
    (('back_kick', (9, 8)),)
    """
    walker, source = _walker(state, color, position)
    laps = paths.must_lap(state, walker)
    return tuple(paths.kick_paths(state.rules, source, checked_die(die), laps=laps))


def barred_paths(state: State, die: int, color: Color | str | None = None) -> dict[int, Path]:
    """Return the tokens of the player to move whose way forwards with one die is barred.

    Each comes with its path up to the obstacle. That is an opposing block, a barrier, a full cell
    or, without ``stacking``, a token of its own colour. Where the player moves two colours,
    *color* asks about the partner's tokens.

    >>> state = State(tokens={"red": [2, 9, 9, 9], "yellow": [31] * 4}, turn="red", rules=LUDU)
    >>> barred_paths(state, 5)
    {0: (3, 4, 5)}
    """
    check_state(state)
    color = checked_player(state, color or (*movable_colors(state), state.turn)[0])
    barred = {}
    for token, source in enumerate(state.tokens[color]):
        path = forward_path(state, color, source, die)
        if in_the_way := obstacles.blockers(state, color, path):
            _, position = in_the_way[0]
            barred[token] = path[: path.index(position) + 1]
        elif path and obstacles.why_barred(state, color, token, path):
            barred[token] = path
    return barred


def block_positions(state: State) -> tuple[tuple[Color, int], ...]:
    """Return the owner and position of each block, or under ``barriers`` of each barrier.

    >>> block_positions(new_game(2, attrs.evolve(LUDU, tokens_out=2)))
    (('red', 0), ('yellow', 0))
    """
    check_state(state)
    rules = state.rules
    return tuple(
        (color, at)
        for color, row in (state.tokens.items() if rules.blocks or rules.barriers else ())
        for at in sorted(set(row))
        if obstacles.is_stack(state, color, at)
        # A stack that nobody can reach is none.
        and (rules.barriers or rules.home_kicks or is_on_track(rules.board, at))
    )


def is_protected(state: State, color: Color | str, token: int, by: Color | str) -> bool:
    """Tell whether a token cannot be captured where it stands by any token of *by*.

    That is so on a safe square, in a block or a safe pair, and on a cell that *by* never visits.
    It is also so beside tokens that keep *by* off the cell, as a partner's block does.

    >>> state = State(tokens={"red": [8, 9, 25, 52], "yellow": [YARD] * 4}, turn="red")
    >>> [is_protected(state, "red", token, by="yellow") for token in range(4)]
    [True, False, True, True]
    """
    (owner, token), hunter = checked_token(state, color, token), checked_player(state, by)
    rules, position = state.rules, state.tokens[owner][token]
    goal = dict(meetings(rules.board, owner, position)).get(hunter.seat)
    if goal is None or not (is_position(rules, goal) and are_opponents(rules, owner, hunter)):
        return True
    if goal == behind_start(rules.board) and not paths.must_lap(state, hunter):
        return True  # Only a token that laps comes by there.
    row = state.tokens[hunter]
    if rules.barriers and goal == START:
        return (
            YARD not in row or obstacles.ousted(state, hunter, row.index(YARD), goal) is not owner
        )
    if obstacles.blockers(state, hunter, (goal,)) or obstacles.is_full(state, hunter, 0, goal):
        return True
    guards = opponents_on(state, hunter, goal) if rules.repel else [(owner, position)]
    return any(landing.is_protected(state, *at, on_movers_start=goal == START) for at in guards)


def _walker(state: State, color: Color | str, position: int) -> tuple[Color, int]:
    """Return a seated colour, and a checked position for it."""
    player = checked_player(state, color)
    if fault := position_fault(position, state.rules):
        raise InvalidStateError(fault)
    return player, int(position)
