"""How quick the simple bots are, how often they win each game, and that `heuristic` is unchanged.

Name the parts to run, or none for all: ``python -m tests.benchmarks.bots speed rates released``.
"""

import subprocess
import sys
import tempfile
from importlib import import_module
from itertools import accumulate, count
from pathlib import Path
from random import Random
from unittest.mock import patch

import ludo_rules as ludo
from ludo_rules import bots, variants

from .released import COMMIT, ROOT
from .timing import machine, print_rates, race, ratio

GAMES = 8
RATED_GAMES = 2000
RULESETS = 300
SWITCHES = (
    *("blocks", "one_to_start", "capture_bonus", "home_bonus", "third_six_forfeits", "safe_pairs"),
    *("unplayable_six_rolls_again", "bounce_back", "three_tries", "play_for_places", "teams"),
)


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


def first_release():
    """Return 0.1.0 with its bots, which import it by the name that today's package has too."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(sys.modules):
        archive = str(Path(folder, "released.zip"))
        subprocess.check_call(["git", "-C", ROOT, "archive", "-o", archive, f"{COMMIT}:src"])
        for name in [name for name in sys.modules if name.startswith("ludo_rules")]:
            del sys.modules[name]
        with patch.object(sys, "path", [archive, *sys.path]):
            import_module("ludo_rules.bots")
            return import_module("ludo_rules")


def choices(package, options, seed):
    """Return each state with a real choice, and its moves, from one game of random moves."""
    rng, found = Random(seed), []
    players = 4 if options.get("teams") or not options else rng.randint(2, 4)
    state = package.new_game(players, package.Ruleset(**options))
    while not state.is_over:
        moves = package.legal_moves(state, rng.randint(1, 6))
        if not package.forced_move(moves):
            found.append((state, moves))
        state = package.apply(state, rng.choice(moves))
    return found


def random_options(rng):
    tokens = rng.randint(2, 4)
    options = {switch: rng.random() < 0.4 for switch in SWITCHES}
    return options | {
        "play_for_places": options["play_for_places"] and not options["teams"],
        "safe_squares": rng.sample(range(52), rng.randint(0, 10)),
        "tokens_per_player": tokens,
        "tokens_out": rng.randint(0, tokens),
        "tokens_to_win": rng.choice([None, rng.randint(1, tokens)]),
    }


def released():
    packages = {"heuristic": ludo, "heuristic of 0.1.0": first_release()}

    def deciding(package, questions):
        return [package.bots.heuristic(state, moves, None).token for state, moves in questions]

    asked = differ = 0
    for seed in range(RULESETS):
        options = random_options(Random(seed))
        new, old = (deciding(p, choices(p, options, seed)) for p in packages.values())
        asked += len(new)
        differ += sum(ours != theirs for ours, theirs in zip(new, old, strict=True))
    print(f"{differ} of {asked:,} choices under {RULESETS} rulesets differ from those of 0.1.0")

    def contender(package):
        questions = [question for seed in range(5) for question in choices(package, {}, seed)]
        return lambda: len(deciding(package, questions))

    measured = race({name: contender(package) for name, package in packages.items()})
    print_rates(measured, "decisions")
    print(f"against 0.1.0: {ratio(measured, *packages)}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, rates, released)}
    if unknown := set(sys.argv[1:]) - parts.keys():
        sys.exit(f"no such part: {', '.join(sorted(unknown))}")
    print(machine())
    for part in sys.argv[1:] or parts:
        parts[part]()
