"""Training a bot for one's own table, and measuring it."""

import sys
import time
from argparse import Namespace
from math import floor

import ludo_rules as ludo
from ludo_rules import LudoError, bots
from ludo_rules._internal import quote

from ._parser import Option, command, number
from ._rules_file import chosen_rules
from ._screen import complain


@command(
    Option("file FILE.json", "the weights: if it exists, training goes on from it"),
    Option("--minutes N", "how long to train", number(float, 0.01, 100_000), default=5),
    Option("--players N", "the seats (default: any number)", number(int, 2)),
    Option("--seed N", "the seed of the dice", number(int, 0), default=0),
    Option("--games N", "how many to play against learned", number(int, 100), default=10_000),
    examples=[
        "--rules house.toml --minutes 5 mine.json",
        "--rules german --players 4 --games 40000 german.json",
    ],
)
def train(args: Namespace) -> None:
    """Train the learned bot for your own rules."""
    if not args.file.endswith(".json"):  # Other commands know weights by that ending.
        raise LudoError(f"the name of a file of weights must end in .json, not {quote(args.file)}")
    try:
        from ludo_rules import batch
    except ImportError as error:
        raise LudoError(str(error)) from None

    rules = chosen_rules(args)
    game = ludo.new_game(args.players, rules) if args.players else rules
    shown, began = -1, time.monotonic()

    def report(rolls: int, done: float) -> None:
        nonlocal shown
        if (twentieths := floor(20 * done)) > shown:
            shown, minutes = twentieths, (time.monotonic() - began) / 60
            print(f"{shown / 20:4.0%}  {rolls:,} rolls in {minutes:.1f} minutes", file=sys.stderr)

    print(f"Training {args.file}. Ctrl-C stops, and keeps what is learnt.", file=sys.stderr)
    try:
        bot = batch.train(game, args.file, minutes=args.minutes, seed=args.seed, progress=report)
    except KeyboardInterrupt:
        complain(f"stopped: the same command goes on from {args.file}")
        raise
    print(f"Saved {args.file}. It now plays {args.games:,} games against learned.", file=sys.stderr)
    opening = ludo.new_game(args.players or (4 if rules.teams else 2), rules)
    print(f"{args.file} {_measured(bot, opening, args.games, args.seed)}")


def _measured(bot: bots.Learned, opening: ludo.State, games: int, seed: int) -> str:
    """Say how *bot* does against ``learned``. Two such close bots need compiled games to tell."""
    import numpy as np

    from ludo_rules._compiled.judge import judge_of, win_shares

    ours, theirs = (judge_of(each, opening.rules).choose for each in (bot, bots.learned))
    shares = win_shares(opening, ours, theirs, games, np.random.default_rng(seed))
    rate, margin = shares.mean(), 1.96 * shares.std(ddof=1) / games**0.5
    low, high = max(rate - margin, 0), min(rate + margin, 1)
    even = 1 / (2 if opening.rules.teams else len(opening.players))
    verdict = "stronger" if low > even else "weaker" if high < even else "too close to call"
    return (
        f"wins {rate:.1%} against learned (95% interval {low:.1%} - {high:.1%}), "
        f"where {even:.1%} is even: {verdict}"
    )
