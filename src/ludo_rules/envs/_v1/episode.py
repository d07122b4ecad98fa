"""An episode of the v1 environments."""

from random import Random
from typing import Any

import numpy as np

from ludo_rules import Color, Dice, Move, Ruleset

from .._episode import Episode, Mask, Observation
from .choices import action_count, in_order, mask_of, narrowed
from .luck import NumpyDice, NumpyRandom
from .observation import observation_size, observe


class EpisodeV1(Episode):
    """An action is an index into `moves`, which holds the real choices that are left."""

    @staticmethod
    def sizes(rules: Ruleset) -> tuple[int, int]:
        return action_count(rules), observation_size(rules)

    def observation(self, color: Color) -> Observation:
        return observe(self.state, color, self.moves if color is self.state.turn else ())

    def mask(self, color: Color) -> Mask:
        # With nothing left to choose, action 0 is allowed: a policy cannot sample an empty mask.
        choices = len(self.moves) * (color is self.state.turn) if self.moves else 1
        return mask_of(choices, self._actions)

    def info(self, color: Color) -> dict[str, Any]:
        # Numbers alone, because wrappers turn every value into a tensor.
        return {"seat": color.seat, "illegal_action": self._was_illegal[color]}

    def has_ended(self, color: Color) -> bool:
        # All agents leave together. TorchRL cannot go on with a game that some have left.
        return not self.moves and self._is_settled(color)

    def _luck(self, source: np.random.Generator) -> tuple[Dice, Random]:
        return NumpyDice(source, self._table.off_board_chance), NumpyRandom(source)

    def _offered(self, moves: tuple[Move, ...]) -> tuple[Move, ...]:
        return in_order(moves, self.state.rules)

    def _move_for(self, action: int) -> Move | None:
        self.moves = narrowed(self.moves, action, self._actions)
        return self.moves[0] if len(self.moves) == 1 else None
