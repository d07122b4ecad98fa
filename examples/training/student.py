"""The network while it learns."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ludo_rules import Ruleset
from ludo_rules.batch._kernels import Array
from ludo_rules.batch._network import tables
from ludo_rules.batch._network.evaluation import Judge, evaluate, new_judge
from ludo_rules.batch._network.tables import Record
from ludo_rules.batch._records import SEATS
from ludo_rules.bots._network.weights import LAYERS, SCALE, TABLES

from .compiling import compiled
from .gradients import add_gradients
from .optimizers import AdamW, Muon
from .parts import Parts

MATRICES = [name for name, (rows, _) in TABLES.items() if rows in LAYERS]


class Desk(NamedTuple):
    """What `fit` works with."""

    features: Array  # By room.
    meetings: tuple[Array, Array]  # Without teams, and with them.
    works: tuple[Record, Record]  # For the two positions of a lesson.
    errors: Array  # By position and seat.
    backwards: Record  # The weights that `add_gradients` reads.
    slopes: Record
    gradients: Record


class Student:
    """A network with so many units in each layer, which learns the games of *rulesets*."""

    def __init__(
        self, widths: Mapping[str, int], rulesets: Sequence[Ruleset], rng: np.random.Generator
    ) -> None:
        self.weights = weights = tables.blank_weights(widths)
        self.judges = [new_judge(rules, weights) for rules in rulesets]
        self.parts: dict[str, Parts] = {}
        self.optimizers: dict[str, AdamW | Muon] = {}
        for name, (kind, layer) in TABLES.items():
            if features := tables.names_of_rows(kind):
                self.parts[name] = Parts(features, widths[layer], rng)
                self.optimizers[name] = AdamW(self.parts[name].weights)
            else:
                size = 0.5 / widths[kind] ** 0.5 if name in MATRICES else 0.1
                weights[name] = size * rng.standard_normal(weights[name].shape)
                self.optimizers[name] = (Muon if name in MATRICES else AdamW)(weights[name])

        shapes = {name: weights[name].shape for name in TABLES if name not in self.parts}
        turned = [(n, "f4", shape[::-1] if n in MATRICES else shape) for n, shape in shapes.items()]
        self.desk = Desk(
            features=np.array([judge.features for judge in self.judges]),
            meetings=(tables.meetings(False), tables.meetings(True)),
            works=(tables.blank_work(weights), tables.blank_work(weights)),
            errors=np.zeros((2, SEATS), np.float32),
            backwards=tables.blank(np.dtype(turned)),
            slopes=tables.blank_work(weights),
            gradients=tables.blank_weights(widths),
        )
        self.refresh()

    def learn(self, lessons: Array, contrast: float, pace: float, steps: int) -> float:
        """Take the step that makes so many *steps* in all, and return the mean squared error."""
        error = fit(lessons, contrast, self.judges[0], self.desk)
        for name, optimizer in self.optimizers.items():
            gradient = self.desk.gradients[name]
            parts = self.parts.get(name)
            optimizer.step(parts.gradient(gradient) if parts else gradient, pace, steps)
            gradient[:] = 0
        self.refresh()
        return error

    def refresh(self) -> None:
        """Bring all that follows from the optimizers' weights up to date."""
        for name in TABLES:
            table = self.weights[name]
            if name in self.parts:
                self.parts[name].add_up(table)
            else:
                self.desk.backwards[name] = table.T if name in MATRICES else table


def export(weights: Record) -> dict[str, Any]:
    """Return *weights* as the package reads them."""
    exported = {}
    for name, (kind, _) in TABLES.items():
        rows = np.rint(weights[name] * SCALE).astype(int).tolist()
        features = tables.names_of_rows(kind)
        exported[name] = dict(zip(features, rows[1:], strict=True)) if features else rows
    return exported


@compiled
def fit(lessons: Array, contrast: float, judge: Judge, desk: Desk) -> float:
    """Add up the gradients of some lessons, and return their mean squared error.

    An error that both positions of a lesson share would change no move. So the difference
    between their errors is given a further weight, the *contrast*.
    """
    errors, squares = desk.errors, 0.0
    for lesson in lessons:
        features = desk.features[lesson.room]
        meetings = desk.meetings[np.intp(features.teams)]
        for which in range(1 + lesson.paired):
            work = desk.works[which]
            evaluate(
                lesson.games[which], Judge(judge.rules, features, meetings, judge.weights, work)
            )
            for seat in range(SEATS):
                errors[which, seat] = work.chances[seat] - lesson.targets[which, seat]
        for seat in range(SEATS):
            squares += errors[0, seat] ** 2
            if lesson.paired:
                difference = errors[0, seat] - errors[1, seat]
                errors[0, seat] += contrast * difference
                errors[1, seat] -= contrast * difference
        for which in range(1 + lesson.paired):
            work = desk.works[which]
            add_gradients(errors[which], desk.backwards, work, desk.slopes, desk.gradients)
    return squares / (SEATS * len(lessons))
