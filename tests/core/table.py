"""Short ways to set up a position and to ask about it."""

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import YARD


def board(rules=ludo.ONLINE, *, turn="red", sixes=0, tries=0, finished=(), resigned=(), **rows):
    """Seat the colours named, and red and yellow. Tokens that are not placed are in the yard."""
    rows = {"red": [], "yellow": []} | rows
    tokens = {c: [*row, *[YARD] * (rules.tokens_per_player - len(row))] for c, row in rows.items()}
    return ludo.State(
        tokens=tokens,
        turn=turn,
        rules=rules,
        sixes=sixes,
        tries=tries,
        finished=finished,
        resigned=resigned,
    )


def on(square, color):
    """The position of a token of this colour that stands on this square."""
    return (square - 13 * ["red", "green", "yellow", "blue"].index(color)) % 52


def ludu(**changes):
    return attrs.evolve(ludo.LUDU, **changes)


def play(state, roll, token=None):
    return ludo.apply(state, ludo.find_move(state, roll, token))


def movable(state, roll):
    return [move.token for move in ludo.legal_moves(state, roll) if not move.is_pass]


def events(state, roll, token=None):
    return list(ludo.events_for(state, ludo.find_move(state, roll, token)))


def refusal(function, *args, **kwargs):
    with pytest.raises(ludo.IllegalMoveError) as caught:
        function(*args, **kwargs)
    assert isinstance(caught.value.reason, ludo.Reason)
    return caught.value.reason, str(caught.value)


def complaint(error, function, *args, **kwargs):
    with pytest.raises(error) as caught:
        function(*args, **kwargs)
    return str(caught.value)
