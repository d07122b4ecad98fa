"""How quick the simple bots are, and how often `heuristic` wins each game.

Name the parts to run, or none for all: ``python -m tests.benchmarks.bots speed rates``.
"""

import sys
from itertools import accumulate, count

import ludo_rules as ludo
from ludo_rules import bots, variants

from .timing import machine, print_rates, race

GAMES = 8
RATED_GAMES = 2000


def games(entrants, rules=ludo.ONLINE):
    seeds = count()
    return lambda: (
        bots.tournament(entrants, GAMES, seed=next(seeds), rules=rules, progress=False).games
    )


def capture_chances(rules):
    """Ask about every token that is not safe, at moments spread over a game."""
    game = bots.replay(["heuristic"] * 4, 1, seed=1, rules=rules)
    states = list(accumulate(game.moves, ludo.apply, initial=game.initial_state))
    questions = [
        (state, color, token)
        for state in states[:: len(states) // 20]
        for color in state.players
        for token in range(rules.tokens_per_player)
        if not bots.is_safe(state, color, token)
    ]
    return lambda: len([bots.capture_chance(*question) for question in questions])


def speed():
    tournaments = {
        "four random": games(["random"] * 4),
        "heuristic and three random": games(["heuristic", "random", "random", "random"]),
        "four heuristic": games(["heuristic"] * 4),
    }
    print_rates(race(tournaments, rounds=7), "games")
    names = "online", "ludu", "ghanaian", "jamaican"
    chances = {f"capture_chance, {name}": capture_chances(variants.ALL[name]) for name in names}
    print_rates(race(chances, rounds=3), "calls")


def rates():
    for name, rules in variants.ALL.items():
        results = bots.tournament(["heuristic", "random"], RATED_GAMES, seed=1, rules=rules)
        score = results.scores[0]
        print(
            f"{name}: heuristic wins {score.win_rate:.1%} ({score.low:.1%}-{score.high:.1%}) "
            f"of {results.games:,} games against one random, {results.unfinished} unfinished"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, rates)}
    if unknown := set(sys.argv[1:]) - parts.keys():
        sys.exit(f"no such part: {', '.join(sorted(unknown))}")
    print(machine())
    for part in sys.argv[1:] or parts:
        parts[part]()
