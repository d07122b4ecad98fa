"""Short ways to set up a position and to ask about it."""

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import YARD

COLORS = ["red", "green", "yellow", "blue", "orange", "purple"]


def board(rules=ludo.ONLINE, *, turn="red", **given):
    """Seat the colours named, and red and yellow. Tokens that are not placed are in the yard."""
    rows = {"red": [], "yellow": []} | {c: given.pop(c) for c in COLORS if c in given}
    tokens = {c: [*row, *[YARD] * (rules.tokens_per_player - len(row))] for c, row in rows.items()}
    return ludo.State(tokens=tokens, turn=turn, rules=rules, **given)


def on(square, color):
    """The position of a token of this colour that stands on this square."""
    return (square - 13 * COLORS.index(color)) % 52


def ludu(**changes):
    return attrs.evolve(ludo.LUDU, **changes)


def play(state, roll, token=None, **details):
    return ludo.apply(state, ludo.find_move(state, roll, token, **details))


def targets(state, roll, token=0):
    return [move.target for move in ludo.legal_moves(state, roll) if move.token == token]


def follow(state, events):
    """The tokens, turn and winners that a front end shows after following *events* alone."""
    rows, turn, winners = {c: list(row) for c, row in state.tokens.items()}, state.turn, ()
    for event in events:
        if hasattr(event, "source"):
            assert rows[event.player][event.token] == event.source
        match event:
            case ludo.Moved(player, token, _, [*_, target]) | ludo.Placed(player, token, _, target):
                rows[player][token] = target
            case ludo.Captured(player, token) | ludo.Withdrawn(player, token):
                rows[player][token] = YARD
            case ludo.TurnChanged(player):
                turn = player
            case ludo.GameOver():
                winners = event.winners
    return {color: tuple(row) for color, row in rows.items()}, turn, winners


def plays(state, roll):
    """Each legal play, as its steps' rolls, tokens and targets."""
    moves = ludo.legal_moves(state, roll)
    return [[(step.roll, step.token, step.target) for step in move.steps] for move in moves]


def movable(state, roll):
    return [move.token for move in ludo.legal_moves(state, roll) if not move.is_pass]


def events(state, roll, token=None, **details):
    return list(ludo.events_for(state, ludo.find_move(state, roll, token, **details)))


def refusal(function, *args, **kwargs):
    with pytest.raises(ludo.IllegalMoveError) as caught:
        function(*args, **kwargs)
    assert isinstance(caught.value.reason, ludo.Reason)
    return caught.value.reason, str(caught.value)


def complaint(error, function, *args, **kwargs):
    with pytest.raises(error) as caught:
        function(*args, **kwargs)
    return str(caught.value)
