"""95% intervals."""

from math import hypot, inf, sqrt
from typing import Final

from attrs import frozen

Z: Final = 1.959964  # A normal variable is within so many deviations 95% of the time.

# What has not happened in n trials may still happen in 3 of every n: the "rule of three".
_UNSEEN: Final = 3


def wilson(wins: int, games: int) -> tuple[float, float]:
    """Return an interval that, unlike the usual one, holds for few games and near 0% or 100%."""
    rate = wins / games if games else 0.0
    middle = (wins + Z**2 / 2) / (games + Z**2)
    margin = Z * sqrt(wins * (1 - rate) + Z**2 / 4) / (games + Z**2)
    return middle - margin if wins else 0.0, middle + margin if wins < games else 1.0


@frozen
class Mean:
    """A running mean, by Welford's method."""

    surprise: float  # How far off a value may be that is too rare to have been seen.
    count: int = 0
    value: float = 0.0
    squares: float = 0.0  # Of the distances from the mean.

    def adding(self, sample: float) -> "Mean":
        """Return the mean with one more value."""
        value = self.value + (sample - self.value) / (self.count + 1)
        squares = self.squares + (sample - self.value) * (sample - value)
        return Mean(self.surprise, self.count + 1, value, squares)

    @property
    def margin(self) -> float:
        """Half of the interval.

        It is Student's, widened for values that are too rare to have been seen. Otherwise a calm
        start would look precise, and whoever stops at a precision would stop just then.
        """
        if self.count < 2:
            return inf
        freedom = self.count - 1
        student = (
            Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
        )
        seen = student * sqrt(self.squares / freedom / self.count)
        return hypot(seen, _UNSEEN * self.surprise / self.count)

    def count_for(self, margin: float) -> float:
        """Return about how many values bring the margin down to this one."""
        half = (Z / margin) ** 2 * self.squares / max(self.count - 1, 1) / 2
        return half + hypot(half, _UNSEEN * self.surprise / margin)

    def within(self, low: float, high: float) -> tuple[float, float, float]:
        """Return the mean and the ends of its interval, none of them beyond what is possible."""
        mean = min(max(self.value, low), high)
        return mean, max(mean - self.margin, low), min(mean + self.margin, high)
