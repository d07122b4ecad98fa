"""Seeded games that use only what 0.1.0 had, and all that the library writes about them.

``data/format-1/digests.json`` is what ``python -m tests.released.games`` prints under 0.1.0.
Never write it again with a later release.
"""

import hashlib
import json
import random

import attrs

import ludo_rules as ludo
from ludo_rules import bots, formats
from ludo_rules.referee import DiceSecret, Match, Request

TABLES = {
    "online": (4, ludo.ONLINE),
    "ludu": (3, ludo.LUDU),
    "teams": (4, ludo.Ruleset(teams=True, blocks=True, tokens_to_win=2, one_to_start=True)),
    "places": (4, ludo.Ruleset(play_for_places=True, tokens_per_player=3, tokens_to_win=1)),
    "house": (
        2,
        attrs.evolve(
            ludo.LUDU,
            blocks=False,
            safe_pairs=True,
            safe_squares=[3, 17],
            bounce_back=True,
            three_tries=True,
            unplayable_six_rolls_again=True,
            tokens_out=1,
            filters=[ludo.MUST_CAPTURE, ludo.MUST_ENTER],
        ),
    ),
}


def documents(name):
    """Every document of one refereed game with checkable dice, as text."""
    players, rules = TABLES[name]
    secret, rng = DiceSecret("07" * 32), random.Random(name)
    match = Match.start(ludo.new_game(players, rules), commitment=secret.commitment)
    yield formats.to_json(rules, indent=2)
    yield from rules.describe()
    while not match.state.is_over:
        turn = match.state.turn
        if match.version > 100 and players > 2 and not (rules.teams or match.state.resigned):
            match = match.resign(turn, version=None)
        elif rng.random() < 0.02:
            match = match.skip(turn, version=None)
        elif match.moves:
            token = match.moves[int(rng.random() * len(match.moves))].token
            match = match.move(turn, token, version=None)
        else:
            match = match.handle(Request("roll", match.version), player=turn, dice=secret)
        yield json.dumps(match.snapshot())
        yield formats.format_position(match.state)
        yield repr((match.state, match.moves))
    yield from (entry.to_json() for entry in match.since(0))
    yield match.to_json()


def choices(name):
    """Every move of three games between heuristic bots, which all published figures rest on."""
    players, rules = TABLES[name]
    for number in 1, 2, 3:
        game = bots.replay(["heuristic"] * players, number, seed=1, rules=rules)
        yield from map(formats.to_json, game.moves)


def observations(name):
    """What the first version of the Gymnasium environment shows and pays in one episode."""
    import gymnasium

    players, rules = TABLES[name]
    env = gymnasium.make(
        "ludo_rules.envs:Ludo-v0", opponents=["random"] * (players - 1), rules=rules
    )
    _, info = env.reset(seed=1)
    done = False
    while not done:
        seen, reward, done, _, info = env.step(int(info["action_mask"].argmax()))
        yield repr((seen.tolist(), reward))


def digest(lines):
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


if __name__ == "__main__":
    kinds = documents, choices, observations
    print(json.dumps({k.__name__: {n: digest(k(n)) for n in TABLES} for k in kinds}, indent=2))
