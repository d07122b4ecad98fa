"""The package's network on arrays, and what fits it."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
import numpy.typing as npt

from ludo_rules.batch import Batch
from ludo_rules.bots._network.evaluation import SCALE

from .encoding import LENGTH, LISTS, RACE, SHARED, Array, Encoder, Rows

Floats = npt.NDArray[np.float32]

UNITS = 32  # In each layer.
WEIGHT_DECAY = 0.01


class Network:
    """The package's network on arrays, with its gradients."""

    def __init__(self, encoder: Encoder, rng: np.random.Generator) -> None:
        def noise(size: float, *shape: int) -> Floats:
            return size * rng.standard_normal(shape, np.float32)

        self.encoder = encoder
        self.token = noise(0.03, len(encoder.token), UNITS)
        self.player = noise(0.03, len(encoder.player), UNITS)
        self.hidden = noise(0.1, UNITS, UNITS)
        self.output = noise(0.1, UNITS)
        self.token[0] = self.player[0] = 0
        self.weights = [self.token, self.player, self.hidden, self.output]

    def win_chances(self, batch: Batch) -> Floats:
        """Return the chances by game and seat."""
        lists, teams = self.encoder(batch), np.full(len(batch), batch.rules.teams)
        # In pieces that fit the processor's cache.
        pieces = [slice(start, start + 256) for start in range(0, len(batch), 256)]
        chances = np.concatenate([self.forward(lists[p], teams[p])[0] for p in pieces])
        return np.where(batch.is_over[:, None], batch.winners, chances)

    def forward(self, lists: Rows, teams: Array) -> tuple[Floats, Callable[[Floats], list[Floats]]]:
        """Return the chances, and a function from better ones to the gradients of the log loss."""
        lists, teams = lists.reshape(-1, LISTS, LENGTH), teams[:, None]
        sums = gather(self.token, self.player, lists)
        pooled = pool(sums, lists)
        hidden = np.maximum(pooled @ self.hidden + sums[:, RACE], 0)
        scores = (hidden @ self.output).reshape(-1, 4)  # A seat with no rows scores 0.
        odds = np.exp(scores + teams * scores[:, [2, 3, 0, 1]])
        odds *= teams | (lists[:, RACE, 0] != 0).reshape(-1, 4)
        chances = odds / (odds @ np.ones((4, 1), np.float32)) * (np.float32(1) + teams)

        def gradients(targets: Floats) -> list[Floats]:
            d_scores = (chances - targets).ravel() / len(targets)
            d_hidden = d_scores[:, None] * self.output * (hidden > 0)
            d_sums = (d_hidden @ self.hidden.T)[:, None] * (sums > 0)
            d_sums[:, SHARED] = sum(d_sums[:, slot] for slot in range(SHARED))
            d_sums[:, RACE] = d_hidden
            d_rows = scatter(self.token, self.player, lists, d_sums)
            return [*d_rows, pooled.T @ d_hidden, d_scores @ hidden]

        return chances, gradients

    def export(self) -> dict[str, Any]:
        """Return the weights as the package reads them."""
        token, player, hidden, output = (
            np.rint(weights * SCALE).astype(int).tolist() for weights in self.weights
        )
        return {
            "token": {name: token[row] for name, row in self.encoder.token.items() if name},
            "player": {name: player[row] for name, row in self.encoder.player.items() if name},
            "hidden": hidden,
            "output": output,
        }


@numba.njit(fastmath=True)
def gather(token: Floats, player: Floats, lists: Rows) -> Floats:
    """Add up the rows of weights in each list."""
    sums = np.zeros((len(lists), LISTS, UNITS), np.float32)
    for weights, slots in (token, range(RACE)), (player, range(RACE, LISTS)):
        for n in range(len(lists)):
            for slot in slots:
                for item in range(0, LENGTH, 4):  # Four at a time is much faster.
                    a, b = lists[n, slot, item], lists[n, slot, item + 1]
                    c, d = lists[n, slot, item + 2], lists[n, slot, item + 3]
                    if not a:
                        break
                    for unit in range(weights.shape[1]):
                        sums[n, slot, unit] += (
                            weights[a, unit]
                            + weights[b, unit]
                            + weights[c, unit]
                            + weights[d, unit]
                        )
    return sums


@numba.njit(fastmath=True)
def pool(sums: Floats, lists: Rows) -> Floats:
    """Turn the sums of each player's tokens into activations, in place, and add those up."""
    pooled = np.zeros((len(sums), UNITS), np.float32)
    shared = np.empty(UNITS, np.float32)
    for n in range(len(sums)):
        for unit in range(sums.shape[2]):
            shared[unit] = sums[n, SHARED, unit]
        for slot in range(SHARED):
            if lists[n, slot, 0]:
                for unit in range(sums.shape[2]):
                    sums[n, slot, unit] = max(sums[n, slot, unit] + shared[unit], np.float32(0))
                    pooled[n, unit] += sums[n, slot, unit]
    return pooled


@numba.njit(fastmath=True)
def scatter(token: Floats, player: Floats, lists: Rows, d_sums: Floats) -> tuple[Floats, Floats]:
    """Return the gradients of the weights, given those of the sums from `gather`."""
    d_token, d_player = np.zeros_like(token), np.zeros_like(player)
    for gradient, slots in (d_token, range(RACE)), (d_player, range(RACE, LISTS)):
        for n in range(len(lists)):
            for slot in slots:
                for item in range(LENGTH):
                    row = lists[n, slot, item]
                    if not row:
                        break
                    for unit in range(gradient.shape[1]):
                        gradient[row, unit] += d_sums[n, slot, unit]
    return d_token, d_player


class AdamW:
    """Gradient descent with a step size for each weight."""

    def __init__(self, weights: list[Floats]) -> None:
        self._moments = [(w, np.zeros_like(w), np.zeros_like(w)) for w in weights]
        self._steps = 0

    def step(self, gradients: list[Floats], rate: float) -> None:
        self._steps += 1
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for (weights, mean, square), gradient in zip(self._moments, gradients, strict=True):
            # The floors keep a rare feature's moments out of the subnormal numbers, which are slow.
            mean += 0.1 * (gradient - mean) + 1e-20 * weights
            square += 0.001 * (gradient * gradient - square) + 1e-20
            weights -= rate * (mean / (np.sqrt(square) + 1e-7) + WEIGHT_DECAY * weights)
