"""How strong the learned bot and the search are, how true `win_chances` is, and what they cost.

Name the parts to run, or none for all: ``python -m tests.benchmarks.learned time rates --jobs 2``.
The games come from tournaments, whose dice share nothing with the trainer's.
"""

import argparse
import json
import statistics
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from importlib import resources
from itertools import accumulate, cycle
from random import Random

import numpy as np

import ludo_rules as ludo
from examples.training.encoding import Encoder
from examples.training.network import Network
from examples.training.self_play import best_of_each
from ludo_rules import LUDU, ONLINE, Ruleset, bots
from ludo_rules.batch import Batch
from ludo_rules.bots._network.evaluation import SCALE

from .timing import machine, race

SEED = 2026
Z = statistics.NormalDist().inv_cdf(0.975)

MATCHES = [
    (ONLINE, ["learned", *["random"] * 3], 20_000),
    (ONLINE, ["learned", *["heuristic"] * 3], 20_000),
    (ONLINE, ["learned", "heuristic"], 5000),
    (LUDU, ["learned", *["heuristic"] * 3], 2000),
    (LUDU, ["learned", "heuristic"], 2000),
    (Ruleset(teams=True), ["learned", "heuristic"] * 2, 1000),
]
SEARCH_GAMES = 3000
CALIBRATIONS = [(ONLINE, 4, 2000), (LUDU, 2, 2000)]


def name(rules):
    return {ONLINE: "ONLINE", LUDU: "LUDU"}.get(rules, rules)


def states_of(game):
    """The state before each roll."""
    return list(accumulate(game.moves[:-1], ludo.apply, initial=game.initial_state))


def rates(pool, share):
    for rules, entrants, games in MATCHES:
        results = bots.tournament(entrants, share(games), seed=SEED, rules=rules, executor=pool)
        score = results.scores[0]
        print(
            f"{name(rules)}, {' '.join(entrants)}: {score.win_rate:.1%} "
            f"({score.low:.1%}-{score.high:.1%}) of {results.games:,} games, "
            f"{results.unfinished} unfinished"
        )


@cache
def array_network():
    """The shipped weights in the trainer's network, which judges a whole game at once."""
    weights = json.loads(resources.files(bots).joinpath("weights.json").read_bytes())
    network = Network(Encoder([ONLINE]), np.random.default_rng(0))
    for layer in "token", "player":
        names = list(getattr(network.encoder, layer))[1:]
        getattr(network, layer)[1:] = [weights[layer][name] for name in names]
    network.hidden[:], network.output[:] = weights["hidden"], weights["output"]
    for array in network.weights:
        array /= SCALE
    return network


def result_and_luck(bot, number):
    """Whether *bot* won a game against three heuristic, and how much the dice gave it.

    A roll's luck is the chance of winning after it, less the mean over the six faces. Its
    expectation is 0 however good the network is, so taking it off narrows without biasing.
    """
    game = bots.replay([bot, *["heuristic"] * 3], number, seed=SEED)
    (color,) = (color for color, seated in game.seats.items() if seated == bot)
    rolls = np.arange(len(game.moves))
    copies = Batch(states_of(game))[np.repeat(rolls, 6)]
    copy, _, after = copies.successors(np.tile(np.arange(1, 7), len(rolls)))
    chances = array_network().win_chances(after)
    best = best_of_each(copy, chances[np.arange(len(after)), copies.turn[copy]])
    by_face = chances[best, color.seat].reshape(-1, 6)
    thrown = by_face[rolls, [move.roll - 1 for move in game.moves]]
    return color in game.final_state.winners, (thrown - by_face.mean(axis=1)).sum()


def interval(samples):
    return f"{samples.mean():.2%} ± {Z * samples.std(ddof=1) / len(samples) ** 0.5:.2%}"


def search(pool, share):
    numbers, skill = range(1, share(SEARCH_GAMES) + 1), {}
    print(f"Against three heuristic, on the same {len(numbers):,} games' dice")
    for bot in "learned", "search":
        won, luck = np.transpose([*pool.map(partial(result_and_luck, bot), numbers, chunksize=20)])
        skill[bot] = won - luck
        print(f"{bot}: won {interval(won)}, less luck {interval(skill[bot])}")
    print(f"search over learned, less luck: {interval(skill['search'] - skill['learned'])}")


def forecasts(rules, players, number):
    """By tenth of the scale: one game's forecasts, their sum, and how many came true."""
    game = bots.replay(["learned"] * players, number, seed=SEED, rules=rules)
    totals = np.zeros((10, 3))
    for state in states_of(game)[::10]:
        for color, chance in bots.win_chances(state).items():
            totals[min(int(10 * chance), 9)] += 1, chance, color in game.final_state.winners
    return totals


def calibration(pool, share):
    for rules, players, games in CALIBRATIONS:
        numbers = range(1, share(games) + 1)
        print(f"{name(rules)}, {players} learned, every tenth state of {len(numbers):,} games")
        totals = [*pool.map(partial(forecasts, rules, players), numbers, chunksize=20)]
        for made, said, won in np.transpose(totals, (1, 2, 0)):
            # One game's forecasts stand or fall together, so the game is the unit of the error.
            rate = won.sum() / made.sum()
            margin = Z * np.linalg.norm(won - rate * made) / made.sum()
            print(f"said {said.sum() / made.sum():6.1%}, won {rate:6.1%} ± {margin:.1%}")


def time(pool, share):
    choices = []
    for number in range(1, 201):
        game = bots.replay(["heuristic"] * 4, number, seed=SEED)
        for state, move in zip(states_of(game), game.moves, strict=True):
            moves = ludo.legal_moves(state, move.roll)
            if state.turn == "red" and not ludo.forced_move(moves):
                choices.append((state, moves))

    def asking(ask):
        questions = cycle(choices)  # In the order of play, and too many for the caches to hold.
        return lambda: len([ask(*next(questions)) for _ in range(20)])

    contenders = {
        bot: asking(partial(bots.BOTS[bot], rng=Random(0)))
        for bot in ("heuristic", "learned", "search")
    }
    contenders["win_chances"] = asking(lambda state, moves: bots.win_chances(state))
    for contender, measured in race(contenders, rounds=9, seconds=1).items():
        print(f"{contender}: {1000 / statistics.median(measured):.3f} ms")
    first = (
        "import time, ludo_rules as ludo, ludo_rules.bots as bots; start = time.process_time();"
        "bots.win_chances(ludo.new_game()); print(1000 * (time.process_time() - start))"
    )
    cold = float(subprocess.check_output([sys.executable, "-c", first]))
    print(f"the first call, which reads the weights: {cold:.0f} ms")


def main():
    parts = {part.__name__: part for part in (time, rates, search, calibration)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--share", type=float, default=1, help="of the games to play")
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    print(machine())
    with ProcessPoolExecutor(options.jobs) as pool:
        for part in options.parts or parts:
            parts[part](pool, lambda games: max(2, round(games * options.share)))


if __name__ == "__main__":
    main()
