import random

import pytest

import ludo_rules as ludo
from ludo_rules.formats import parse_position
from ludo_rules.referee import DiceSecret, Match

SECRET = DiceSecret(bytes(range(32)).hex())
SEEDS = {"red": "ama", "yellow": "Kɔfi"}


def at(position, rules=ludo.ONLINE, **settings):
    return Match.start(parse_position(position, rules), **settings)


def choosing(**settings):
    """Return a match at version 1, in which red has two ways to play a 3."""
    match = at("red:1,5,y,y green:2,y,y,y yellow:y,y,y,y turn:red", **settings)
    return match.roll("red", 3, version=0)


def refusal(function, *args, **kwargs):
    """Return the reason and the message of the refusal that a call must meet."""
    with pytest.raises(ludo.IllegalMoveError) as caught:
        function(*args, **kwargs)
    return caught.value.reason, str(caught.value)


def actions(match, since=0):
    return [entry.action for entry in match.since(since)]


def played(match, seed, steps):
    """Return a match after some random steps, with every kind of action among them."""
    rng, dice = random.Random(seed), ludo.Dice(seed, off_board_chance=0.05)
    for _ in range(steps):
        state, version, luck = match.state, match.version, rng.random()
        if state.is_over:
            break
        if luck < 0.02:
            match = match.resign(rng.choice(state.active), version=version)
        elif luck < 0.06:
            match = match.skip(state.turn, version=version)
        elif match.moves:
            match = match.play(rng.choice(match.moves), version=version)
        else:
            match = match.roll(state.turn, dice.throw(state.rules), version=version)
    return match
