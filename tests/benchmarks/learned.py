"""How strong the learned bot and the search are, how true `win_chances` is, and what they cost.

Name the parts to run, or none for all: ``python -m tests.benchmarks.learned time rates --jobs 2``.
The dice share nothing with the trainer's. `perfect_play` has the loss against a perfect player.
"""

import argparse
import statistics
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import accumulate, cycle
from random import Random
from time import process_time

import numpy as np

import ludo_rules as ludo
from ludo_rules import LUDU, ONLINE, Ruleset, bots
from ludo_rules.batch import PASS, Batch, win_chances
from ludo_rules.bots._races import _races, race_chances

from .compiled_games import win_rate
from .timing import machine, race

SEED = 2026
Z = statistics.NormalDist().inv_cdf(0.975)

MATCHES = [
    (ONLINE, 4, "random", 100_000),
    (ONLINE, 4, "heuristic", 100_000),
    (ONLINE, 2, "heuristic", 20_000),
    (LUDU, 4, "heuristic", 40_000),
    (LUDU, 2, "heuristic", 20_000),
    (Ruleset(teams=True), 4, "heuristic", 10_000),
    (Ruleset(tokens_to_win=1), 2, "heuristic", 40_000),
    (Ruleset(tokens_to_win=1), 4, "heuristic", 20_000),
]
SEARCH_GAMES = 200
LARGEST_RACES = [
    (Ruleset(tokens_per_player=2), [(44, 44), (53, 53)]),
    (Ruleset(tokens_per_player=2), [(-1, 56), (52, 52)]),
    (Ruleset(tokens_per_player=1, teams=True), [(51,), (51,), (52,), (52,)]),
]
CALIBRATIONS = [(ONLINE, 4, 4000), (LUDU, 2, 4000)]


def name(rules):
    return {ONLINE: "ONLINE", LUDU: "LUDU"}.get(rules, rules)


def states_of(game):
    """The state before each roll."""
    return list(accumulate(game.moves[:-1], ludo.apply, initial=game.initial_state))


def rates(pool, share):
    for rules, players, opponent, games in MATCHES:
        rate = win_rate("learned", opponent, ludo.new_game(players, rules), share(games), SEED)
        margin = Z * (rate * (1 - rate) / share(games)) ** 0.5
        print(
            f"{name(rules)}, {players} players, against {opponent}: {rate:.1%} ± {margin:.1%} "
            f"of {share(games):,} games",
            flush=True,
        )


def search(pool, share):
    games = share(SEARCH_GAMES)
    print(bots.compare("search", "learned", players=2, games=games, seed=SEED, executor=pool))


def forecasts(opening, games):
    """By game and tenth of the scale: the forecasts made, their sum, and how many came true."""
    rng, batch, numbers = np.random.default_rng(SEED), Batch([opening] * games), np.arange(games)
    made, said = np.zeros((2, games, len(ludo.Color), 10))
    winners = np.zeros((games, len(ludo.Color), 1))
    while len(batch):
        for seat in (color.seat for color in opening.players):
            chances = win_chances(batch)[:, seat]
            where = numbers, seat, np.minimum(10 * chances, 9).astype(int)
            made[where] += 1
            said[where] += chances
        for _ in range(10):
            rolls = rng.integers(1, 7, len(batch))
            game, actions, after = batch.successors(rolls)
            worth = np.full((len(batch), PASS + 1), -1.0)
            worth[game, actions] = win_chances(after)[np.arange(len(after)), batch.turn[game]]
            batch = batch.step(rolls, worth.argmax(axis=1))
        winners[numbers, :, 0] = batch.winners
        batch, numbers = batch[~batch.is_over], numbers[~batch.is_over]
    return made.sum(axis=1), said.sum(axis=1), (made * winners).sum(axis=1)


def calibration(pool, share):
    for rules, players, games in CALIBRATIONS:
        print(f"{name(rules)}, {players} learned, every tenth state of {share(games):,} games")
        totals = forecasts(ludo.new_game(players, rules), share(games))
        for made, said, won in np.transpose(totals, (2, 0, 1)):
            # One game's forecasts stand or fall together, so the game is the unit of the error.
            rate = won.sum() / made.sum()
            margin = Z * np.linalg.norm(won - rate * made) / made.sum()
            print(f"said {said.sum() / made.sum():6.1%}, won {rate:6.1%} ± {margin:.1%}")


def time(pool, share):
    choices = []
    for number in range(1, 101):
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
    for contender, measured in race(contenders, rounds=5, seconds=0.5).items():
        print(f"{contender}: {1000 / statistics.median(measured):.3f} ms")
    first = (
        "import time, ludo_rules as ludo, ludo_rules.bots as bots; start = time.process_time();"
        "bots.win_chances(ludo.new_game()); print(1000 * (time.process_time() - start))"
    )
    cold = float(subprocess.check_output([sys.executable, "-c", first]))
    print(f"the first call, which reads the weights: {cold:.0f} ms")


def races(pool, share):
    for rules, rows in LARGEST_RACES:
        state = ludo.State(
            tokens=dict(zip(ludo.Color, rows, strict=False)), turn="red", rules=rules
        )
        _races.cache_clear()
        start = process_time()
        assert race_chances(state, state.players)
        print(f"{state.tokens}, from nothing: {1000 * (process_time() - start):.0f} ms")


def main():
    parts = {part.__name__: part for part in (time, races, rates, search, calibration)}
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
