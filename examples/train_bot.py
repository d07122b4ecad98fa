"""Train a network for the ``learned`` bot by self-play.

    pip install ".[batch]"
    python examples/train_bot.py my_weights.json

``bots.Learned("my_weights.json")`` then plays by it. Each round plays on in some hundreds of
games, under the presets and under house rules, and fits the network to what they showed, by
TD(lambda). ``training/course.py`` has the settings.
"""

import argparse
import json
import os
import time
from pathlib import Path
from zipfile import BadZipFile

if __name__ == "__main__":
    # Before NumPy loads. Each number of threads rounds the sums in its own way, after which the
    # same seed plays other games. The products are small, so one thread will do.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

from training.course import Course

ROUNDS = 3000
REPORT = 50  # Rounds between two lines of progress, and between two checkpoints.


def train(course: Course, rounds: int, checkpoint: Path | None) -> None:
    """Go through the rounds that are left, and print the progress."""
    start = time.process_time()
    while course.done < rounds:
        error = course.next_round()
        if course.done == rounds or course.done % REPORT == 0:
            if checkpoint:
                course.save(checkpoint)
            spent = f"{(time.process_time() - start) / 60:.1f} min"
            print(f"round {course.done} of {rounds}: error {error:.4f}, {spent}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the learned bot's network by self-play.")
    parser.add_argument("output", type=Path, help="the JSON file to write the weights to")
    parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="default: %(default)s")
    parser.add_argument("--checkpoint", type=Path, help="a file to save to, and to go on from")
    options = parser.parse_args()
    if options.seed < 0 or options.rounds < 1:
        parser.error("the seed must be at least 0, and the rounds at least 1")
    for path in filter(None, [options.output, options.checkpoint]):
        try:
            path.open("a").close()  # Find out now, and not after the training.
        except OSError as error:
            parser.error(f"cannot write {path}: {error.strerror}")

    course = Course(options.seed)
    if options.checkpoint and options.checkpoint.stat().st_size:
        try:
            course.resume(options.checkpoint)
        except (ValueError, KeyError, TypeError, BadZipFile) as error:
            parser.error(f"cannot go on from {options.checkpoint}: {error}")
    train(course, options.rounds, options.checkpoint)
    text = json.dumps(course.result(), separators=(",", ":"))
    options.output.write_text(text.replace("],", "],\n") + "\n", encoding="utf-8")  # A row a line.


if __name__ == "__main__":
    main()
