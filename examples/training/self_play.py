"""Games that the network plays against itself, and the lessons that they give.

Luck would drown the little that one move matters. So a position is judged by all six rolls, and
not only by the one that is thrown.
"""

from typing import NamedTuple

import numpy as np

from ludo_rules.batch._kernels import Array, Game
from ludo_rules.batch._network.evaluation import Judge, evaluate
from ludo_rules.batch._network.playing import choices, try_out
from ludo_rules.batch._records import ACTIONS, GAME, PASS, SEATS

from .compiling import compiled

STEPS = 32  # Rolls that each game goes on by in a round.
EXPLORATION = 0.05  # The share of choices at which a move that seems worse is played.
SIX = 6
NO_CHOICE = -1

LESSON = np.dtype(
    [
        # The position that was played to and, if there was a choice, one that was passed over.
        ("games", GAME, (2,)),
        ("paired", "?"),
        ("room", "u2"),
        # By position and seat: the chances that play from there suggests.
        ("targets", "f4", (2, SEATS)),
    ],
    align=True,
)


class Notes(NamedTuple):
    """Room for what is worked out along the way."""

    spare: Array  # One game.
    worth: Array  # By roll, action and seat: the chance after it.
    errors: Array  # By step and seat: how much a look ahead adds to the network's estimate.
    goes_on: Array  # By step: whether the next step is of the same game.


def play(
    games: Array, openings: Array, judge: Judge, decay: float, rng: np.random.Generator
) -> Array:
    """Play on in each of *games*, and return a lesson for each roll, by game and step.

    A game that ends begins again from its opening. *decay* is the lambda of TD(lambda).
    """
    lessons = np.zeros((len(games), STEPS), LESSON)
    notes = Notes(
        np.zeros(1, GAME),
        np.zeros((SIX + 1, ACTIONS, SEATS), np.float32),
        np.zeros((STEPS, SEATS), np.float32),
        np.zeros(STEPS, np.bool_),
    )
    play_all(games, openings, judge, decay, rng.random((len(games), STEPS, 3)), lessons, notes)
    return lessons


@compiled
def play_all(
    games: Array,
    openings: Array,
    judge: Judge,
    decay: float,
    lots: Array,
    lessons: Array,
    notes: Notes,
) -> None:
    for index in range(len(games)):
        game = games[index]
        for step in range(STEPS):
            study(game, judge, lessons[index, step], notes.errors[step], notes)
            roll = 1 + int(SIX * lots[index, step, 0])
            played, other = best_and_other(notes.worth[roll], game.turn, lots[index, step, 1])
            if other != NO_CHOICE and lots[index, step, 2] < EXPLORATION:
                played, other = other, played

            paired = other != NO_CHOICE and step + 1 < STEPS
            if paired:
                passed_over = try_out(notes.spare, judge.rules, game, roll, other)
                lessons[index, step + 1].games[1] = passed_over
                paired = not passed_over.winners
            games[index] = try_out(notes.spare, judge.rules, game, roll, played)
            notes.goes_on[step] = not game.winners
            if game.winners:
                games[index] = openings[index]
            elif paired:
                lessons[index, step + 1].paired = True
        add_later_errors(lessons[index], decay, notes)


@compiled
def study(game: Game, judge: Judge, lesson: Array, errors: Array, notes: Notes) -> None:
    """Fill in a lesson by looking one roll ahead, and note how far out the network was."""
    lesson.games[0] = game
    if lesson.paired:
        look_ahead(lesson.games[1], judge, lesson.targets[1], notes)
    look_ahead(game, judge, lesson.targets[0], notes)
    evaluate(game, judge)
    for seat in range(SEATS):
        errors[seat] = lesson.targets[0, seat] - judge.work.chances[seat]


@compiled
def look_ahead(game: Game, judge: Judge, mean: Array, notes: Notes) -> None:
    """Fill in ``notes.worth``, and add up the *mean* of the chances after each roll's best move."""
    worth, mover, last_pass = notes.worth, game.turn, 0
    for roll in range(1, SIX + 1):
        actions, best = choices(game, judge.rules, roll), 0
        for action in range(ACTIONS):
            if not actions >> action & 1:
                worth[roll, action, mover] = NO_CHOICE
            elif action == PASS and last_pass and roll != SIX:  # Such passes all end alike.
                for seat in range(SEATS):
                    worth[roll, PASS, seat] = worth[last_pass, PASS, seat]
            else:
                evaluate(try_out(notes.spare, judge.rules, game, roll, action), judge)
                for seat in range(SEATS):
                    worth[roll, action, seat] = judge.work.chances[seat]
            if worth[roll, action, mover] > worth[roll, best, mover]:
                best = action
        if best == PASS:
            last_pass = roll
        for seat in range(SEATS):
            mean[seat] += worth[roll, best, seat] / SIX


@compiled
def best_and_other(worth: Array, mover: int, lot: float) -> tuple[int, int]:
    """Return the best action, and another that the *lot* draws, if there is a choice."""
    best = count = 0
    for action in range(ACTIONS):
        count += worth[action, mover] != NO_CHOICE
        if worth[action, mover] > worth[best, mover]:
            best = action
    to_skip = int(lot * (count - 1))
    for action in range(ACTIONS):
        if action != best and worth[action, mover] != NO_CHOICE:
            if to_skip == 0:
                return best, action
            to_skip -= 1
    return best, NO_CHOICE


@compiled
def add_later_errors(lessons: Array, decay: float, notes: Notes) -> None:
    """Correct the targets by the errors that came to light later in the game, ever more faintly.

    The position that was passed over gets the same correction, since it is nearly the same.
    """
    for seat in range(SEATS):
        later = 0.0
        for step in range(STEPS - 1, -1, -1):
            later *= decay * notes.goes_on[step]
            lessons[step].targets[0, seat] += later
            lessons[step].targets[1, seat] += later
            later += notes.errors[step, seat]
