"""Measure how many small faults in the core the tests catch, and fail below 95%.

It needs the ``mutants`` extra, and a system that can fork. See docs/contributing.md.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import sys
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path

import pytest

from .making import mutants_of
from .trying import Trials

ROOT = Path(__file__).resolve().parents[2]
CORE = Path("src/ludo_rules/_core")
TESTS = ["tests/core", "tests/test_words.py"]
RECORD = ROOT / "mutants" / "caught.json"
TARGET = 0.95


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.mutants", description=__doc__)
    add = parser.add_argument
    add("paths", nargs="*", type=in_core, help="files or folders (default: the whole core)")
    add("--sample", type=int, metavar="N", help="try only so many mutants, drawn at random")
    add("--seed", type=int, default=0, help="the seed of the sample (default: 0)")
    add("--survivors", action="store_true", help="do not try again what an earlier run caught")
    add("--slow", action="store_true", help="use the slow tests and the Hypothesis tests too")
    args = parser.parse_args()
    if args.sample is not None and args.sample < 1:
        parser.error("a sample has at least one mutant")

    # In a copy, so that you can go on editing, and no mutant can harm your files.
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for part in "src", "tests", "examples":
            shutil.copytree(ROOT / part, part, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", ".")
        sys.path[:0] = [str(Path("src").resolve()), str(Path.cwd())]
        del sys.modules["tests"]
        os.environ["PYTHONPATH"] = sys.path[0]  # For the tests that start a process.
        os.environ |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OPENBLAS_NUM_THREADS": "1"}

        paths = args.paths or [CORE]
        files = {
            file for path in paths for file in (path.rglob("*.py") if path.is_dir() else [path])
        }
        mutants = [mutant for file in sorted(files) for mutant in mutants_of(file)]
        if not mutants:
            parser.error("there is nothing to mutate in those files")
        if args.sample is not None and args.sample < len(mutants):
            chosen = random.Random(args.seed).sample(range(len(mutants)), args.sample)
            mutants = [mutants[number] for number in sorted(chosen)]
        options = ["-qq", "-s", "--assert=plain", "-pno:cacheprovider", "-pno:logging"]
        trials = Trials(partial(measure, mutants, args), slow=args.slow)
        return pytest.main([*options, *TESTS], plugins=[trials])


def in_core(text):
    path = Path(text).resolve()
    if not (path.exists() and path.is_relative_to(ROOT / CORE)):
        raise argparse.ArgumentTypeError(f"{text} is not a file or folder in {CORE}")
    return path.relative_to(ROOT)


def measure(mutants, args, trials):
    trials.check_sound_code_survives(mutants[0].path)
    caught = set(json.loads(RECORD.read_text()) if RECORD.exists() else ())
    print(f"\nOf {len(mutants):,} mutants, these survive {len(trials.items):,} tests:")
    tried, survivors = len(mutants), 0
    try:
        for mutant in mutants:
            if (args.survivors and mutant.name in caught) or trials.catches(mutant):
                caught.add(mutant.name)
            else:
                caught.discard(mutant.name)
                survivors += 1
                print(mutant)
    finally:  # After Ctrl-C too, so that --survivors can take up the work.
        RECORD.parent.mkdir(exist_ok=True)
        RECORD.write_text(json.dumps(sorted(caught), indent=0))

    score = 1 - survivors / tried
    print(f"The tests catch {tried - survivors:,} of {tried:,} mutants: {score:.1%}.")
    if args.sample:
        print("The 95% interval for all mutants is {:.1%} to {:.1%}.".format(*wilson(score, tried)))
    if score < TARGET:
        pytest.exit(f"the score is below {TARGET:.0%}", 1)


def wilson(share, count):
    z = statistics.NormalDist().inv_cdf(0.975)
    spread = z * (share * (1 - share) / count + (z / count / 2) ** 2) ** 0.5
    return [(share + z * z / count / 2 + way) / (1 + z * z / count) for way in (-spread, spread)]


if __name__ == "__main__":
    sys.exit(main())
