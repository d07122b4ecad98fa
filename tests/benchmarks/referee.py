"""What a `Match` costs beside the bare engine, and how that grows with the log.

Run ``python -m tests.benchmarks.referee``.
"""

import pickle
import random
import statistics
from functools import partial

import ludo_rules as ludo
from ludo_rules.referee import Match

from . import timing

LENGTHS = (400, 4_000, 40_000)


def scripted_game(seed):
    """Return each roll of a random game with the index of the move chosen.

    Contenders follow a script, so that none of their time goes on random numbers.
    """
    rng, state, script = random.Random(seed), ludo.new_game(), []
    while not state.is_over:
        roll = rng.randint(1, 6)
        moves = ludo.legal_moves(state, roll)
        index = 0 if ludo.forced_move(moves) else rng.randrange(len(moves))
        script.append((roll, index))
        state = ludo.apply(state, moves[index])
    return script


def bare(scripts):
    opening = ludo.new_game()
    for script in scripts:
        state = opening
        for roll, index in script:
            state = ludo.apply(state, ludo.legal_moves(state, roll)[index])
    return sum(map(len, scripts))


def refereed(scripts, auto_play=True, with_events=False):
    opening = Match.start(ludo.new_game(), auto_play=auto_play)
    for script in scripts:
        match = opening
        for roll, index in script:
            player, version = match.state.turn, match.version
            match = match.roll(player, roll, version=version)
            if moves := match.moves:
                match = match.move(player, moves[index].token, version=match.version)
            if with_events:
                match.since(version)
    return sum(map(len, scripts))


def overhead():
    scripts = [scripted_game(seed) for seed in range(10)]
    rates = timing.race(
        {
            "legal_moves and apply": partial(bare, scripts),
            "Match": partial(refereed, scripts),
            "Match, and every entry's events": partial(refereed, scripts, with_events=True),
            "Match, auto_play=False": partial(refereed, scripts, auto_play=False),
        }
    )
    timing.print_rates(rates, "rolls")
    engine, *matches = rates
    for name in matches:
        print(f"{name} costs {timing.ratio(rates, engine, name)} the bare engine")


def long_match(entries):
    """Play a game that cannot end: each 2 takes a token home and bounces it back."""
    rules = ludo.Ruleset(bounce_back=True, tokens_per_player=1)
    match = Match.start(ludo.State(tokens={"red": [55], "yellow": [55]}, turn="red", rules=rules))
    while match.version < entries:
        match = match.roll(match.state.turn, 2, version=match.version)
    return match


def jobs(length):
    match, twin = long_match(length), long_match(length)
    saved, pickled = match.to_json(), pickle.dumps(match)
    return {
        "playing": partial(long_match, length),
        "saving": match.to_json,
        "loading": partial(Match.from_json, saved),
        "comparing": partial(match.__eq__, twin),
        "pickling": partial(pickle.dumps, match),
        "unpickling": partial(pickle.loads, pickled),
    }


def counted(job, entries):
    job()
    return entries


def scaling():
    contenders = {
        (name, length): partial(counted, job, length)
        for length in LENGTHS
        for name, job in jobs(length).items()
    }
    rates = timing.race(contenders, rounds=5, seconds=0.1)
    print(f"\n{'Microseconds an entry, in a log of':<36}", *(f"{n:>8,}" for n in LENGTHS))
    for name in dict.fromkeys(name for name, _ in rates):
        costs = (1e6 / statistics.median(rates[name, length]) for length in LENGTHS)
        print(f"{name:<36}", *(f"{cost:>8.2f}" for cost in costs))


if __name__ == "__main__":
    print(timing.machine())
    overhead()
    scaling()
