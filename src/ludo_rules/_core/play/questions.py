"""What pictures, bots and extra rules need to know, so that none of them restates a rule."""

from ..errors import InvalidStateError
from ..rules import blocks, captures, kicks, paths, sides
from ..rules.own_tokens import is_taken_by_own
from ..values.board import START, Path
from ..values.colors import COLORS, Color
from ..values.dice import checked_die
from ..values.state import State, check_state, checked_player, checked_token, derive
from ..values.state_faults import position_fault


def opponents(state: State, color: Color | str) -> tuple[Color, ...]:
    """Return the active players who are not on the side of *color*, in seat order.

    >>> opponents(new_game(4, Ruleset(teams=True)), "red")
    ('green', 'blue')
    """
    player = checked_player(state, color)
    others = sides.opponents(state.rules, player)
    return tuple([other for other in state.active if other in others])


def forward_path(state: State, color: Color | str, position: int, die: int) -> Path:
    """Return the positions that a token of *color* on *position* would step on with one die.

    It is empty if the die cannot move such a token. Other tokens are not looked at.

    >>> forward_path(new_game(), "red", 49, 3), forward_path(new_game(), "red", 54, 3)
    ((50, 51, 52), ())
    """
    laps, source = _walker(state, color, position)
    return paths.forward_path(state.rules, source, checked_die(die), laps=laps)


def kick_paths(
    state: State, color: Color | str, position: int, die: int
) -> tuple[tuple[str, Path], ...]:
    """Return the name and path of each kick from *position*, even if it would capture nothing.

    >>> kick_paths(new_game(4, Ruleset(back_kicks=True)), "red", 10, 2)
    (('back_kick', (9, 8)),)
    """
    laps, source = _walker(state, color, position)
    return tuple(kicks.kick_paths(state.rules, source, checked_die(die), laps=laps))


def barred_paths(state: State, die: int) -> dict[int, Path]:
    """Return the tokens of the player to move whose way forwards with one die is barred.

    Each comes with its path up to the obstacle. That is an opposing block or, without ``stacking``,
    a token of its own colour.

    >>> state = State(tokens={"red": [2, 9, 9, 9], "yellow": [31] * 4}, turn="red", rules=LUDU)
    >>> barred_paths(state, 5)
    {0: (3, 4, 5)}
    """
    check_state(state)
    barred = {}
    for token, source in enumerate(state.tokens[state.turn]):
        path = forward_path(state, state.turn, source, die)
        if in_the_way := blocks.blockers(state, path):
            _, position = in_the_way[0]
            barred[token] = path[: path.index(position) + 1]
        elif path and is_taken_by_own(state, token, path[-1]):
            barred[token] = path
    return barred


def block_positions(state: State) -> tuple[tuple[Color, int], ...]:
    """Return the owner and position of each block. Without ``blocks`` there are none.

    >>> block_positions(new_game(2, attrs.evolve(LUDU, tokens_out=2)))
    (('red', 0), ('yellow', 0))
    """
    check_state(state)
    found = sorted(blocks.blocks_on_board(state)) if state.rules.blocks else []
    return tuple([(COLORS[seat], position) for seat, position in found])


def is_protected(state: State, color: Color | str, token: int, by: Color | str) -> bool:
    """Tell whether a token cannot be captured where it stands by any token of *by*.

    That is so on a safe square, in a block or a safe pair, and on a cell that *by* never visits.
    It is also so beside tokens that keep *by* off the cell, such as a partner's block.

    >>> state = State(tokens={"red": [8, 9, 25, 52], "yellow": [YARD] * 4}, turn="red")
    >>> [is_protected(state, "red", token, by="yellow") for token in range(4)]
    [True, False, True, True]
    """
    (owner, token), hunter = checked_token(state, color, token), checked_player(state, by)
    position = state.tokens[owner][token]
    goal = dict(state.rules._tables.seats[owner.seat].meetings[position]).get(hunter.seat)
    if goal is None:
        return True
    if goal == state.rules.board._behind_start and not paths.must_lap(state, hunter):
        return True  # Only a token that laps comes by there.
    hunting = derive(state, state.tokens, hunter)
    guards = captures.opponents_on(hunting, goal) if state.rules.repel else [(owner, position)]
    return bool(blocks.blockers(hunting, (goal,))) or any(
        captures.is_protected(state, *guard, on_movers_start=goal == START) for guard in guards
    )


def _walker(state: State, color: Color | str, position: int) -> tuple[bool, int]:
    """Return whether a colour must lap, and a checked position for it."""
    player = checked_player(state, color)
    if fault := position_fault(position, state.rules):
        raise InvalidStateError(fault)
    return paths.must_lap(state, player), int(position)
