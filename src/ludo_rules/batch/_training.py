"""Training the network by self-play: TD(lambda), with the luck of the dice averaged out."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable
from math import inf
from numbers import Real
from typing import Final, NamedTuple

import attrs
import numpy as np

from ludo_rules import LudoError, Ruleset, State, bots, new_game
from ludo_rules._compiled.drivers import successors, throws
from ludo_rules._compiled.judge import Judge, highest, joined
from ludo_rules._compiled.records import SECOND_DIE, Array, game_records
from ludo_rules._compiled.tables import rules_record
from ludo_rules._files import contents, exists, write_whole
from ludo_rules._internal import FACES, checked_count, items_of, quote
from ludo_rules._network.weights import Weights, parse, read_file, shipped

from ._student import Lessons, Student

# A round plays on in the games of one table, and then learns from the latest rounds.
_GAMES: Final = 24
_ROLLS: Final = 64
_MEMORY: Final = 32  # Rounds. Older ones would hold the network back.
_STEPS: Final = 4  # Of learning, in a round. Each takes so many lessons from so many rounds:
_LESSONS, _SOURCES = 128, 4
_EXPLORATION: Final = 0.05  # The share of choices at which a move that seems worse is played.
_CONTRAST: Final = 2  # See `Student.fit`.
_WARMING: Final = 50  # The first rounds, in which the pace rises.
_SMOOTHING: Final = 0.01  # The latest round's share in the weights that are written.
_SAVING: Final = 20  # Seconds.


class _Manner(NamedTuple):
    """How boldly to learn."""

    pace: float  # Of the optimizers' rates. It falls to nothing at the end.
    decays: tuple[float, float]  # The lambda of TD(lambda), for one die and for two.


# For options that are new to the weights, news of a result must travel back through a long game.
# That lets in so much luck that it would spoil weights which know the rules already.
_BOLD: Final = _Manner(0.4, (0.98, 0.9))
_GENTLE: Final = _Manner(0.15, (0.75, 0.75))


def train(
    rules: Ruleset | State | Iterable[Ruleset | State],
    path: str | os.PathLike[str],
    *,
    minutes: float | None = None,
    rolls: int | None = None,
    start: str | os.PathLike[str] | None = None,
    seed: int = 0,
    progress: Callable[[int, float], object] | None = None,
) -> bots.Learned:
    """Train weights by self-play, keep them in the file at *path*, and return their bot.

    If the file exists, training goes on from it. It is replaced, whole, every 20 seconds and at
    the end, also after Ctrl-C. A file that holds no weights is refused and left alone.

    :param rules: A ruleset of built-in options, for any number of players, or the state in which
        its games begin. Of several, each gets an equal share of the practice.
    :param minutes: How long to train. The default is 5, unless *rolls* is given.
    :param rolls: How many rolls to learn from. Without *minutes*, one *seed* then gives the same
        weights again on the same machine.
    :param start: The weights that a new file starts from. The default is the package's own for
        the first of the *rules*.
    :param progress: Is called after each round, with the rolls so far and the share that is done.
    """
    tables = _tables(rules)
    seconds, most_rolls = _limits(minutes, rolls)
    if not (progress is None or callable(progress)):
        raise LudoError(f"progress must be a function, not {quote(progress)}")
    if not isinstance(path, str | os.PathLike):
        raise LudoError(f"expected the path of a file of weights, not {quote(path)}")
    source = path if exists(path) else start
    first = shipped(tables[0][0].rules) if source is None else parse(read_file(source))
    # A run that goes on from a file must not see the same dice again.
    rng = np.random.default_rng([checked_count("seed", seed, 0), first.rolls])
    _save(first, path)  # Find out now if it cannot be written.

    student = Student(first, [openings[0].rules for openings in tables])
    manner = _BOLD if any(map(first.lacks, student.judges)) else _GENTLE
    course = _Course(student, tables, rng, manner)
    course.play_round()  # It compiles, which is not to count as training.
    done, began = 0.0, time.monotonic()
    saved = began
    try:
        while done < 1:
            course.play_round()
            course.learn(done)
            done = min(1, max(course.rolls / most_rolls, (time.monotonic() - began) / seconds))
            if time.monotonic() > saved + _SAVING:
                _save(student.weights(first.rolls + course.rolls), path)
                saved = time.monotonic()
            if progress:
                progress(course.rolls, done)
    finally:
        _save(student.weights(first.rolls + course.rolls), path)
    return bots.Learned(path)


def _tables(rules: object) -> list[list[State]]:
    """Return the openings to choose from, for each of the games to practise."""
    games = [rules] if isinstance(rules, Ruleset | State) else items_of(rules)
    if not games or not all(isinstance(game, Ruleset | State) for game in games):
        raise LudoError(f"expected a Ruleset, a State or several of them, not {quote(rules)}")
    tables = []
    for game in games:
        if isinstance(game, State):
            if game.is_over:
                raise LudoError("there is nothing to learn from a game that is over")
            tables.append([game])
        elif isinstance(game, Ruleset):
            # The race for each later place is a game of fewer players.
            game, full = attrs.evolve(game, play_for_places=False), game.board.arms
            counts = [full] if game.teams else [2, *range(2, full + 1), full]
            tables.append([new_game(count, game) for count in counts])
        rules_record(tables[-1][0].rules)  # It refuses the user's own rules.
    return tables


def _limits(minutes: object, rolls: int | None) -> tuple[float, float]:
    if minutes is None:
        return (5 * 60, inf) if rolls is None else (inf, checked_count("rolls", rolls, 1))
    if isinstance(minutes, bool) or not isinstance(minutes, Real) or not 0 < float(minutes) < inf:
        raise LudoError(f"minutes must be a number above 0, not {quote(minutes)}")
    return 60 * float(minutes), inf if rolls is None else checked_count("rolls", rolls, 1)


def _save(weights: Weights, path: str | os.PathLike[str]) -> None:
    write_whole(path, weights.to_json(), replacing=contents(path))


class Table:
    """Games that the network plays against itself. One that ends begins again."""

    def __init__(self, judge: Judge, opening: State, rng: np.random.Generator) -> None:
        self._judge, self._rng = judge, rng
        self._openings = game_records([_reseated(opening, rng) for _ in range(_GAMES)])
        # Random play spreads the games out, or they would all be at one stage together.
        self._games, head_starts = self._openings, rng.integers(400, size=_GAMES)
        for roll in range(head_starts.max()):
            rolls = throws(judge.record, rng.integers(2**63, size=_GAMES, dtype=np.uint64))
            parents, _, after = successors(judge.record, self._games, rolls)
            played = after.take(highest(parents, rng.random(len(after), np.float32), _GAMES))
            self._games = _either(roll < head_starts, self._begun_again(played), self._games)

    def play(self, decay: float) -> Lessons:
        """Play on, and return a lesson for each roll. *decay* is the lambda of TD(lambda)."""
        judge, rng, every = self._judge, self._rng, np.arange(_GAMES)
        games = np.zeros((_ROLLS, _GAMES, 2), self._games.dtype)
        targets = np.zeros((*games.shape, judge.rules.board.arms), np.float32)
        paired, goes_on = np.zeros((2, _ROLLS + 1, _GAMES), bool)
        passed_over = self._games
        for step in range(_ROLLS):
            games[step, :, 0], games[step, :, 1] = self._games, passed_over
            (pairs,) = np.nonzero(paired[step])
            rolls = _rolls_ahead(judge.rules, rng)
            ahead = rolls.shape[1]
            both = joined(self._games, passed_over.take(pairs)).repeat(ahead)
            parents, _, after = successors(judge.record, both, rolls[[*every, *pairs]].ravel())
            chances = judge.chances(after)
            best = highest(parents, judge.worth(after, both["turn"][parents], chances), len(both))
            means = chances[best].reshape(-1, ahead, chances.shape[1]).mean(axis=1)
            targets[step, :, 0], targets[step, pairs, 1] = means[:_GAMES], means[_GAMES:]

            thrown = every * ahead + rng.integers(ahead, size=_GAMES)
            lots = rng.random(len(after), np.float32)
            lots[best] = -1
            played, other = best[thrown], highest(parents, lots, len(both))[thrown]
            explores = rng.random(_GAMES) < _EXPLORATION
            played, other = np.where(explores, (other, played), (played, other))
            goes_on[step] = after["winners"][played] == 0
            paired[step + 1] = goes_on[step] & (other != played) & (after["winners"][other] == 0)
            self._games, passed_over = self._begun_again(after.take(played)), after.take(other)

        # Errors that came to light later correct a target, ever more faintly. The position that
        # was passed over gets the same correction, since it is nearly the same.
        estimates = judge.chances(games.ravel().take(range(0, games.size, 2)))
        errors = targets[:, :, 0] - estimates.reshape(_ROLLS, _GAMES, -1)
        later = np.zeros_like(errors[0])
        for step in reversed(range(_ROLLS)):
            later = later * np.float32(decay) * goes_on[step, :, None]
            targets[step] += later[:, None]
            later = later + errors[step]
        count = _ROLLS * _GAMES
        return Lessons(
            judge, games.reshape(count, 2), targets.reshape(count, 2, -1), paired.ravel()
        )

    def _begun_again(self, games: Array) -> Array:
        return _either(games["winners"] == 0, games, self._openings)


def _reseated(opening: State, rng: np.random.Generator) -> State:
    """Now and then, seat the players of a new game anywhere, as resignations would leave them."""
    rules, count = opening.rules, len(opening.players)
    if opening != new_game(count, rules) or rng.random() < 0.75:
        return opening
    seats = rng.permutation(rules.board.arms)[:count]
    return new_game([rules.board.colors[seat] for seat in seats], rules)


def _rolls_ahead(rules: Ruleset, rng: np.random.Generator) -> Array:
    """Return the rolls by which each game is judged: all six of one die.

    Two dice have too many rolls and plays, so they get a random roll and its opposite faces.
    """
    if rules.dice == 1:
        return np.tile(FACES, (_GAMES, 1))
    dice = rng.choice(FACES, (_GAMES, 2))
    dice = np.stack([dice, min(FACES) + max(FACES) - dice], axis=1)
    return dice.max(axis=2) + SECOND_DIE * dice.min(axis=2)


def _either(mask: Array, games: Array, otherwise: Array) -> Array:
    return joined(games, otherwise).take(np.arange(len(games)) + len(games) * ~mask)


class _Course:
    """Rounds of play at the *tables*, and learning from them."""

    def __init__(
        self, student: Student, tables: list[list[State]], rng: np.random.Generator, manner: _Manner
    ) -> None:
        self._student, self._openings, self._rng, self._manner = student, tables, rng, manner
        self._tables: dict[State, Table] = {}
        self._memory: deque[Lessons] = deque(maxlen=_MEMORY)
        self.rolls = 0

    def play_round(self) -> None:
        openings = self._openings[self._rng.integers(len(self._openings))]
        opening = openings[self._rng.integers(len(openings))]
        if opening not in self._tables:
            self._tables[opening] = Table(self._student.judges[opening.rules], opening, self._rng)
        self._memory.append(self._tables[opening].play(self._manner.decays[opening.rules.dice - 1]))
        self.rolls += _GAMES * _ROLLS

    def learn(self, done: float) -> None:
        warmth = min(1, self.rolls / (_WARMING * _GAMES * _ROLLS))
        for _ in range(_STEPS):
            for source in self._rng.integers(len(self._memory), size=_SOURCES):
                chosen = self._rng.integers(_GAMES * _ROLLS, size=_LESSONS)
                self._student.fit(self._memory[source], chosen, _CONTRAST)
            self._student.step(self._manner.pace * warmth * (1 - done))
        self._student.smooth(max(_SMOOTHING, 10 / (10 + self._student.steps)))
