"""A tournament's peak memory, for few games and for many. Each runs in a new process."""

import argparse
import resource
import subprocess
import sys

from ludo_rules import Ruleset, bots

from .timing import machine

MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # In the unit of ru_maxrss.
SHORT_GAME = Ruleset(tokens_per_player=2, tokens_out=2, tokens_to_win=1)


def measure(games, jobs):
    bots.tournament(["random", "random"], games, seed=1, rules=SHORT_GAME, jobs=jobs)
    parent, worker = (
        resource.getrusage(who).ru_maxrss / MEGABYTE
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    workers = f", and {worker:.1f} MB in the larger worker" if jobs > 1 else ""
    print(f"{games:>9,} games, jobs={jobs}: {parent:.1f} MB{workers}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", type=int, default=[1_000, 100_000])
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    if len(args.games) == 1:
        measure(*args.games, args.jobs)
    else:
        print(machine(), flush=True)
        for games in args.games:
            command = [sys.executable, "-m", __spec__.name, str(games), f"--jobs={args.jobs}"]
            subprocess.run(command, check=True)
