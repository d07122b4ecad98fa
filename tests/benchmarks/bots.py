"""Games a second with the quick bots in a tournament, and the time for one chance of capture."""

from itertools import accumulate, count

import ludo_rules as ludo
from ludo_rules import bots

from .timing import machine, print_rates, race

GAMES = 8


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


if __name__ == "__main__":
    print(machine())
    tournaments = {
        "four random": games(["random"] * 4),
        "heuristic and three random": games(["heuristic", "random", "random", "random"]),
        "four heuristic": games(["heuristic"] * 4),
    }
    print_rates(race(tournaments, rounds=7), "games")
    chances = {f"capture_chance, {name}": capture_chances(r) for name, r in ludo.PRESETS.items()}
    print_rates(race(chances, rounds=3), "calls")
