"""The moves of a roll, from the best to the worst."""

from ludo_rules import Color, Move, Roll, State, apply, legal_moves

from .._players.heuristic import scores
from .._players.learned import _chances_to_finish_next, win_chances
from .luck import network_knows


def rank_moves(state: State, roll: Roll) -> tuple[tuple[Move, float], ...]:
    """Return each legal move with its value, best first. Equal moves keep their order.

    The value is the mover's chance of winning after the move, as `win_chances` estimates it.
    Under ``play_for_places`` it is the chance of taking the best place that is still open.

    Where the network does not know the rules, the order is that of `heuristic`. The values are
    then its points, which are not chances: only their differences mean anything.

    >>> from ludo_rules import bots
    >>> tokens = {"red": [30, 16, YARD, YARD], "yellow": [45, 8, YARD, YARD]}
    >>> [move.target for move, _ in bots.rank_moves(State(tokens=tokens, turn="red"), 3)]
    [19, 33]
    """
    moves = legal_moves(state, roll)
    if not moves:
        return ()
    if not network_knows(state.rules):
        return tuple(sorted(zip(moves, scores(state, moves), strict=True), key=lambda p: -p[1]))
    place, ranked = open_place(state), []
    for move in moves:
        then = apply(state, move)
        # A place that is won comes before a chance so good that it rounds to 1.
        is_won = state.turn in (*then.winners, *then.finished)
        ranked.append((move, place_chances(then, place)[state.turn], is_won))
    ranked.sort(key=lambda ranking: ranking[1:], reverse=True)
    return tuple((move, chance) for move, chance, _ in ranked)


def open_place(state: State) -> int:
    """Return the place that is being played for, where 1 is the winner's."""
    return 1 if state.rules.teams or state.is_over else len(state.finished) + 1


def place_chances(state: State, place: int) -> dict[Color, float]:
    """Return each player's chance of *place*, which is the open one or has been taken."""
    if place == 1:
        return dict(win_chances(state))
    if place == open_place(state):
        return _chances_to_finish_next(state)
    return {color: float(color is state.ranking[place - 1]) for color in state.players}
