"""The network while it learns: its gradients, and the steps that it takes against them."""

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Final, NamedTuple

import numpy as np

from ludo_rules import Ruleset
from ludo_rules._compiled.compiling import kernel
from ludo_rules._compiled.features import Sums, tables_of
from ludo_rules._compiled.judge import Judge, add_up, partners, unpacked
from ludo_rules._compiled.records import Array
from ludo_rules._internal import MAX_TOKENS
from ludo_rules._network.weights import LAYERS, SCALE, TABLES, Weights


class Lessons(NamedTuple):
    """Positions with the chances that play from them suggests, in pairs.

    The first of a pair was played to. The second was passed over, if there was a choice.
    """

    judge: Judge
    games: Array  # By lesson and side of the pair.
    targets: Array  # The same, and by seat.
    paired: Array


class Student:
    """A network while it learns the games of *rulesets*, starting from the weights *first*."""

    def __init__(self, first: Weights, rulesets: Iterable[Ruleset]) -> None:
        arrays, token_rows, player_rows = unpacked(first)
        tables = {
            rules: tables_of(
                rules,
                lambda phrase: token_rows.setdefault(phrase, len(token_rows)),
                lambda phrase: player_rows.setdefault(phrase, len(player_rows)),
            )
            for rules in dict.fromkeys(rulesets)
        }
        self._phrases = {"token": token_rows, "player_to_token": player_rows, "player": player_rows}
        self._optimizers: dict[str, _Adam | _Muon | _Parts] = {}
        for name, (rows, _) in TABLES.items():
            if phrases := self._phrases.get(name):
                arrays[name] = np.pad(arrays[name], [(0, len(phrases) - len(arrays[name])), (0, 0)])
                self._optimizers[name] = _Parts(arrays[name], list(phrases))
            else:
                self._optimizers[name] = (_Muon if rows in LAYERS else _Adam)(arrays[name])
        self.arrays, self.steps = arrays, 0
        self.judges = {rules: Judge(rules, arrays, tables[rules]) for rules in tables}
        self.gradients = {name: np.zeros_like(array) for name, array in arrays.items()}
        self._mean = {name: array.copy() for name, array in arrays.items()}

    def fit(self, lessons: Lessons, chosen: Array, contrast: float) -> None:
        """Add to the gradients of the log loss, for the *chosen* lessons.

        An error that both positions of a pair share would change no move. So the difference
        between their errors is given a further weight, the *contrast*.
        """
        (pairs,) = np.nonzero(lessons.paired[chosen])
        which = np.concatenate([2 * chosen, 2 * chosen[pairs] + 1])
        seen = lessons.judge.layers(lessons.games.ravel().take(which), keep_tokens=True)
        errors = seen.chances - lessons.targets.reshape(-1, seen.chances.shape[1])[which]
        difference = contrast * (errors[pairs] - errors[len(chosen) :])
        errors[pairs] += difference
        errors[len(chosen) :] -= difference

        # The three layers, backwards. Each slope says how the loss changes with a layer's units.
        weights, gradients, found = self.arrays, self.gradients, seen.found
        shape = (*found.seats.shape, -1)
        errors = np.take_along_axis(errors, found.seats, axis=1) * found.playing
        errors = errors.reshape(-1, 1)
        gradients["player_to_score"] += errors.T @ seen.players
        gradients["table_to_score"] += errors.T @ seen.table

        table = errors * weights["table_to_score"] * (seen.table > 0)
        gradients["table"] += table.sum(axis=0)
        by_slot = table.reshape(shape)
        slopes = {"own_to_table": by_slot, "opponent_to_table": by_slot.sum(1)[:, None] - by_slot}
        if lessons.judge.rules.teams:
            slopes["partner_to_table"] = partners(by_slot)
            slopes["opponent_to_table"] -= partners(by_slot)
        players = errors * weights["player_to_score"]
        for name, slope in slopes.items():
            gradients[name] += seen.players.T @ slope.reshape(table.shape)
            players += slope.reshape(table.shape) @ weights[name].T

        players *= seen.players > 0
        gradients["token_to_player"] += seen.token_sums.T @ players
        _spread(found.players, players, gradients["player"])

        is_on = seen.tokens.reshape(len(players), MAX_TOKENS, -1) > 0
        tokens = (players @ weights["token_to_player"].T)[:, None] * is_on
        _spread(found.players, tokens.sum(axis=1), gradients["player_to_token"])
        _spread(found.tokens, tokens.reshape(seen.tokens.shape), gradients["token"])

    def step(self, pace: float) -> None:
        """Move the weights against the gradients, and clear those."""
        self.steps += 1
        for name, optimizer in self._optimizers.items():
            optimizer.step(self.gradients[name], pace, self.steps)
            self.gradients[name][:] = 0

    def smooth(self, share: float) -> None:
        """Each step adds some noise, so what is written is a mean of the latest weights."""
        for name, mean in self._mean.items():
            mean += np.float32(share) * (self.arrays[name] - mean)

    def weights(self, rolls: int) -> Weights:
        """Return the weights to play by, which have learnt from so many *rolls* in all."""
        tables: dict[str, Any] = {}
        for name, mean in self._mean.items():
            rows, phrases = np.rint(mean * SCALE).astype(int).tolist(), self._phrases.get(name)
            tables[name] = dict(zip(phrases, rows, strict=True)) if phrases else rows
        return Weights(tables, rolls)


# Ways of stepping down a gradient. Each changes its array of weights in place.


class _Adam:
    """A step size for each weight, so that a rare feature learns as fast as a common one."""

    def __init__(self, weights: Array) -> None:
        self._weights = weights.ravel()
        self._mean, self._square = np.zeros((2, weights.size), np.float32)  # Of the gradient.

    def step(self, gradient: Array, pace: float, steps: int) -> None:
        rate = np.float32(0.0006 * pace * (1 - 0.999**steps) ** 0.5)
        _adam_step(self._weights, gradient.ravel(), self._mean, self._square, rate)


class _Muon:
    """For a matrix between two layers: a step of about the same size in each of its directions."""

    def __init__(self, weights: Array) -> None:
        self._weights, self._momentum = weights, np.zeros_like(weights)

    def step(self, gradient: Array, pace: float, steps: int) -> None:
        if not gradient.any():  # Nobody had a partner.
            return
        self._momentum = 0.9 * self._momentum + gradient
        # Newton-Schulz iteration, with Muon's coefficients, brings each singular value near 1.
        even = self._momentum / np.linalg.norm(self._momentum)
        for _ in range(4):
            square = even.T @ even
            even = 3.4445 * even + even @ (2.0315 * square @ square - 4.775 * square)
        self._weights -= 0.006 * pace * (even + 0.05 * self._weights)


class _Parts:
    """For a table of features: each row changes by a sum of parts, which similar rows share.

    "Open at 30" is much like "open at 31", but a row of its own would have to find that out from
    its own examples.
    """

    def __init__(self, table: Array, phrases: Sequence[str]) -> None:
        numbers: dict[Hashable, int] = {}
        self._sums = Sums.of(
            [
                [(numbers.setdefault(part, len(numbers)), share) for part, share in parts.items()]
                for parts in map(parts_of, phrases)
            ]
        )
        self._table, self._first = table, table.copy()
        self._parts, self._gradient = np.zeros((2, len(numbers), table.shape[1]), np.float32)
        self._adam = _Adam(self._parts)

    def step(self, gradient: Array, pace: float, steps: int) -> None:
        self._gradient[:] = 0
        _spread(self._sums, gradient, self._gradient)
        self._adam.step(self._gradient, pace, steps)
        np.add(self._first, add_up(self._sums, self._parts), out=self._table)


_EXACT: Final = 0.3  # The share of a part for one number. It is small, so that it learns slowly.
_NEAR, _FAR = 6, 18  # The gaps between the parts that neighbouring numbers share.
_POSITION: Final = re.compile(r"(?:at|in) (\d+)")
_GAP: Final = re.compile(r"\w+ (\d+) (?:behind|ahead|before|past)")


def parts_of(phrase: str) -> dict[Hashable, float]:
    """Return the parts of a feature's row, and the share of each."""
    gap = _GAP.search(phrase)
    if not (found := gap or _POSITION.search(phrase)):
        kind, *clauses = phrase.split(", ")
        return {phrase: 1} | {(kind, *clause): 1 for clause in enumerate(clauses)}
    number, kind = int(found[1]), found[0].replace(found[1], "#")
    pattern = f"{phrase[: found.start(1)]}#{phrase[found.end(1) :]}"
    parts: dict[Hashable, float] = {phrase: _EXACT, (kind, number): _EXACT}
    parts |= _between(pattern, number, _NEAR) | _between(kind, number, _FAR)
    if not gap:
        return parts | _between(pattern, number, _FAR)
    for place, clause in enumerate(pattern.split(", ")):
        parts |= _between((kind, place, clause), number, _NEAR)
    return parts


def _between(line: Hashable, number: int, gap: int) -> dict[Hashable, float]:
    """Place a number between two of the parts that lie along a *line*, one in every *gap*."""
    below, rest = divmod(number, gap)
    shares = {below: 1 - rest / gap, below + 1: rest / gap}
    return {(line, gap, knot): share for knot, share in shares.items() if share}


@kernel
def _spread(sums: Sums, slopes: Array, gradient: Array) -> None:
    """Add to the *gradient* of a table, given the slope of each of some *sums* of its rows."""
    for number in range(len(slopes)):
        for term in range(sums.starts[number], sums.starts[number + 1]):
            row, share = sums.rows[term], sums.shares[term]
            for unit in range(slopes.shape[1]):
                gradient[row, unit] += share * slopes[number, unit]


@kernel
def _adam_step(
    weights: Array, gradient: Array, mean: Array, square: Array, rate: np.float32
) -> None:
    quick, slow = np.float32(0.1), np.float32(0.001)
    # The floor keeps a rare feature's moments out of the subnormal numbers, which are slow.
    floor, tiny = np.float32(1e-20), np.float32(1e-5)
    for n in range(len(weights)):
        mean[n] += quick * (gradient[n] - mean[n]) + floor
        square[n] += slow * (gradient[n] * gradient[n] - square[n]) + floor
        weights[n] -= rate * (mean[n] / (np.sqrt(square[n]) + tiny) + quick * weights[n])
