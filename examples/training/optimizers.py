"""Two ways of stepping down a gradient. Each changes its array of weights in place."""

import numpy as np

from ludo_rules.batch._kernels import Array

from .compiling import compiled


class AdamW:
    """A step size for each weight, so that a rare feature learns as fast as a common one."""

    RATE = 0.0006
    DECAY = 0.1

    def __init__(self, weights: Array) -> None:
        self.weights = weights
        self.memory = np.zeros((2, weights.size), np.float32)  # The gradient's mean and square.

    def step(self, gradient: Array, pace: float, steps: int) -> None:
        rate = np.float32(self.RATE * pace * (1 - 0.999**steps) ** 0.5)
        adam_step(self.weights.ravel(), gradient.ravel(), *self.memory, rate, rate * self.DECAY)


@compiled
def adam_step(
    weights: Array, gradient: Array, mean: Array, square: Array, rate: float, decay: float
) -> None:
    quick, slow = np.float32(0.1), np.float32(0.001)
    # The floor keeps a rare feature's moments out of the subnormal numbers, which are slow.
    floor, tiny = np.float32(1e-20), np.float32(1e-5)
    for n in range(len(weights)):
        mean[n] += quick * (gradient[n] - mean[n]) + floor
        square[n] += slow * (gradient[n] * gradient[n] - square[n]) + floor
        weights[n] -= rate * mean[n] / (np.sqrt(square[n]) + tiny) + decay * weights[n]


class Muon:
    """For a matrix between two layers: a step of about the same size in each of its directions."""

    RATE = 0.006
    DECAY = 0.05

    def __init__(self, weights: Array) -> None:
        self.weights, self.memory = weights, np.zeros_like(weights)

    def step(self, gradient: Array, pace: float, steps: int) -> None:
        self.memory *= 0.9
        self.memory += gradient + 1e-12
        # Newton-Schulz iteration, with Muon's coefficients, brings each singular value near 1.
        even = self.memory / np.linalg.norm(self.memory)
        for _ in range(4):
            square = even.T @ even
            even = 3.4445 * even + even @ (2.0315 * square @ square - 4.775 * square)
        self.weights -= self.RATE * pace * (even + self.DECAY * self.weights)
