"""How strong the learned bot and the search are, how true `win_chances` is, and what they cost.

Name the parts to run, or none for all: ``python -m tests.benchmarks.learned time rates``.
The dice share nothing with the trainer's. `perfect_play` has the loss against a perfect player.
"""

import argparse
import statistics
import subprocess
import sys
from functools import partial
from itertools import accumulate, cycle
from random import Random
from time import process_time

import numpy as np

import ludo_rules as ludo
from examples import train_bot
from ludo_rules import ONLINE, Ruleset, bots, variants
from ludo_rules._compiled.drivers import throws
from ludo_rules._compiled.judge import judge_of
from ludo_rules._compiled.records import game_records
from ludo_rules.bots._races import _races, race_chances

from .compiled_games import shares, win_rate
from .timing import machine, race

SEED = 2026
Z = statistics.NormalDist().inv_cdf(0.975)

LARGEST_RACES = [
    (Ruleset(tokens_per_player=2), [(44, 44), (53, 53)]),
    (Ruleset(tokens_per_player=2), [(-1, 56), (52, 52)]),
    (Ruleset(tokens_per_player=1, teams=True), [(51,), (51,), (52,), (52,)]),
]


def duel(rules):
    """The opening of a game between two sides."""
    return ludo.new_game(4 if rules.teams else 2, rules)


def tables(rules):
    """The openings of a duel and of a full table, if those differ."""
    return list(dict.fromkeys([duel(rules), ludo.new_game(rules.board.arms, rules)]))


def margin(rate, games):
    return Z * (rate * (1 - rate) / games) ** 0.5


def rates(options):
    for name in options.rules:
        for opening in tables(variants.ALL[name]):
            games = options.games(100_000 if opening == ludo.new_game(4) else 10_000)
            rate = win_rate(options.bot, opening, games, SEED)
            print(
                f"{name}, {len(opening.players)} seats, against heuristic: "
                f"{rate:.1%} ± {margin(rate, games):.1%} of {games:,} games",
                flush=True,
            )


def mixes(options):
    """Duels under random options and boards, which no course of training has."""
    courses = [game for course in train_bot.COURSES.values() for game in course(Random(0))]
    practised = {getattr(game, "rules", game) for game in courses}
    rng, games, measured = Random(SEED), options.games(1000), {}
    while len(measured) < 50:
        rules = (train_bot.timed_rules if rng.random() < 0.15 else train_bot.any_rules)(rng)
        if rules not in practised and rules not in measured:
            measured[rules] = win_rate(options.bot, duel(rules), games, SEED)
            print(f"{measured[rules]:.1%} {rules}", flush=True)
    mean, least = statistics.mean(measured.values()), min(measured.values())
    print(f"mean {mean:.1%}, least {least:.1%} ± {margin(least, games):.1%}")


def forecasts(bot, opening, games):
    """By tenth of the scale and game: the forecasts made, their sum, and how many came true."""
    rules, rng, numbers = opening.rules, np.random.default_rng(SEED), np.arange(games)
    judge, going = judge_of(bot, rules), game_records([opening]).repeat(games)
    seats = [color.seat for color in opening.players]
    made, said = np.zeros((2, 10, games, len(seats)))
    won = np.zeros((games, len(seats)))
    while len(going):
        chances = judge.chances(going)[:, seats]
        where = np.minimum(10 * chances, 9).astype(int), numbers[:, None], range(len(seats))
        made[where] += 1
        said[where] += chances
        for _ in range(10):
            keys = rng.integers(2**63, size=len(going), dtype=np.uint64)
            _, going = judge.choose(going, throws(judge.record, keys))
        is_over = going["winners"] != 0
        won[numbers[is_over]] = shares(
            going["winners"][is_over, None], np.array(seats), rules.teams
        )
        going, numbers = going.compress(~is_over), numbers[~is_over]
    return made.sum(axis=2), said.sum(axis=2), (made * won).sum(axis=2)


def calibration(options):
    """Every tenth state of games in which the network takes every seat."""
    for name in options.rules:
        for opening in tables(variants.ALL[name]):
            made, said, won = forecasts(options.bot, opening, options.games(10_000))
            counts = made.sum(axis=1)
            rate = won.sum(axis=1) / counts
            gaps = 100 * (rate - said.sum(axis=1) / counts)
            # One game's forecasts stand or fall together, so the game is the unit of the error.
            margins = 100 * Z * np.linalg.norm(won - rate[:, None] * made, axis=1) / counts
            worst = np.abs(gaps).argmax()
            print(
                f"{name}, {len(opening.players)} seats, won less said, by tenths: "
                f"{' '.join(f'{gap:+.1f}' for gap in gaps)}; "
                f"at most {abs(gaps[worst]):.1f} ± {margins[worst]:.1f} points",
                flush=True,
            )


def choices_in(rules, games):
    """Red's real choices at a full table, in the order of play."""
    for number in range(1, games + 1):
        game = bots.replay(["heuristic"] * rules.board.arms, number, seed=SEED, rules=rules)
        states = accumulate(game.moves, ludo.apply, initial=game.initial_state)
        for state, move in zip(states, game.moves, strict=False):
            moves = ludo.legal_moves(state, move.throw)
            if state.turn == "red" and not ludo.forced_move(moves, state):
                yield state, moves


def time(options):
    def asking(ask, choices):
        questions = cycle(choices)
        return lambda: len([ask(*next(questions)) for _ in range(5)])

    for name in options.rules:
        rules = variants.ALL[name]
        choices = list(choices_in(rules, 100 if rules == ONLINE else 10))
        contenders = {
            bot: asking(partial(bots.BOTS[bot], rng=Random(0)), choices)
            for bot in ("heuristic", "learned", "search")
        }
        contenders["win_chances"] = asking(lambda state, moves: bots.win_chances(state), choices)
        measured = race(contenders, rounds=3, seconds=0.4).items()
        print(
            name, *(f"{who} {1000 / statistics.median(r):.3f} ms" for who, r in measured), sep=", "
        )
    first = (
        "import time, ludo_rules as ludo, ludo_rules.bots as bots; start = time.process_time();"
        "bots.win_chances(ludo.new_game()); print(1000 * (time.process_time() - start))"
    )
    cold = float(subprocess.check_output([sys.executable, "-c", first]))
    print(f"the first call, which reads the weights: {cold:.0f} ms")


def races(options):
    for rules, rows in LARGEST_RACES:
        state = ludo.State(
            tokens=dict(zip(ludo.Color, rows, strict=False)), turn="red", rules=rules
        )
        _races.cache_clear()
        start = process_time()
        assert race_chances(state, state.players)
        print(f"{state.tokens}, from nothing: {1000 * (process_time() - start):.0f} ms")


def main():
    parts = {part.__name__: part for part in (time, races, rates, mixes, calibration)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--rules", nargs="+", choices=variants.ALL, default=list(variants.ALL))
    parser.add_argument("--bot", type=bots.load, default="learned", help="or a file of weights")
    parser.add_argument("--share", type=float, default=1, help="of the games to play")
    options = parser.parse_args()
    options.games = lambda games: max(2, round(games * options.share))
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    print(machine())
    for part in options.parts or parts:
        parts[part](options)


if __name__ == "__main__":
    main()
