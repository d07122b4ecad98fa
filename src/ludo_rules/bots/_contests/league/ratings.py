"""Ratings from wins: each entrant at a table wins in proportion to its strength.

For two entrants that is the model of Bradley and Terry, on which Elo's ratings rest.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from math import exp, fsum, log, sqrt
from operator import mul
from statistics import fmean
from typing import Final, TypeAlias

from ..intervals import Z

Matrix: TypeAlias = list[list[float]]
Wins: TypeAlias = Mapping[tuple[tuple[str, ...], str], int]  # By table and winner.

_POINTS: Final = 400 / log(10)  # So that 400 points are odds of ten to one.
_MOST_STEPS: Final = 100
_SETTLED: Final = 1e-9


def ratings(
    names: Sequence[str], wins: Wins, anchors: Collection[str]
) -> dict[str, tuple[float, float]]:
    """Return each entrant's likeliest rating, and half of its 95% interval.

    Wins tell only differences, so the mean of the *anchors* is taken as 0.
    """
    logs = dict.fromkeys(names, 0.0)  # Of the strengths.
    for _ in range(_MOST_STEPS):  # Newton's method.
        slopes, information = _derivatives(logs, wins)
        covariance = _inverse(information)
        steps = [fsum(map(mul, row, slopes)) for row in covariance]
        longest = max(map(abs, steps))
        for name, step in zip(names, steps, strict=True):
            logs[name] += step / max(longest, 1)  # A long step may overshoot.
        if longest < _SETTLED:
            break
    mean = partial(fmean, weights=[name in anchors for name in names])
    zero, shared = mean(logs.values()), mean(map(mean, covariance))
    variances = (row[n] - 2 * mean(row) + shared for n, row in enumerate(covariance))
    return {
        name: (_POINTS * (logs[name] - zero), _POINTS * Z * sqrt(variance))
        for name, variance in zip(names, variances, strict=True)
    }


def _derivatives(logs: Mapping[str, float], wins: Wins) -> tuple[list[float], Matrix]:
    """Return the log-likelihood's first derivatives, and its second with the sign changed."""
    slopes = dict.fromkeys(logs, 0.0)
    information = {name: dict.fromkeys(logs, 0.0) for name in logs}
    for name, own in logs.items():
        # One drawn game against a strength of 1 keeps a rating finite that lost or won every game.
        chance = 1 / (1 + exp(-own))
        slopes[name] += 0.5 - chance
        information[name][name] += chance * (1 - chance)
    for (table, winner), games in wins.items():
        total = fsum(exp(logs[name]) for name in table)
        chances = {name: exp(logs[name]) / total for name in table}
        for name, chance in chances.items():
            slopes[name] += games * ((name == winner) - chance)
            for other in table:
                information[name][other] += games * chance * ((name == other) - chances[other])
    return list(slopes.values()), [list(row.values()) for row in information.values()]


def _inverse(matrix: Matrix) -> Matrix:
    """Invert by Gauss and Jordan's method. The matrix is positive definite, so no pivot is 0."""
    size = len(matrix)
    rows = [row + [float(n == m) for m in range(size)] for n, row in enumerate(matrix)]
    for n in range(size):
        pivot = [value / rows[n][n] for value in rows[n]]
        rows = [[a - row[n] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[n] = pivot
    return [row[size:] for row in rows]
