"""The network's opinion of many games at once."""

import numpy as np
import numpy.typing as npt

from ludo_rules import LudoError
from ludo_rules._compiled.judge import judge_of
from ludo_rules._internal import quote
from ludo_rules.bots import Bot

from ._batch import Batch


def win_chances(batch: Batch, *, bot: Bot | str = "learned") -> npt.NDArray[np.float32]:
    """Return each player's chance of winning, by game and seat. An empty seat has none.

    This is the network of `ludo_rules.bots.win_chances`, compiled, or that of a
    `~ludo_rules.bots.Learned` *bot*. It estimates small races too, which those work out exactly.

    >>> from ludo_rules.batch import Batch, win_chances
    >>> [round(float(chance), 1) for chance in win_chances(Batch([new_game(2)]))[0]]
    [0.5, 0.0, 0.5, 0.0]
    """
    if not isinstance(batch, Batch):
        raise LudoError(f"expected a Batch, such as Batch([state]), not {quote(batch)}")
    games = batch._games
    chances: npt.NDArray[np.float32] = judge_of(bot, batch.rules).chances(games)
    if batch.rules.play_for_places:  # Once somebody has finished, the others play only for places.
        is_first = games["finished"][:, : chances.shape[1]] == 1
        np.copyto(chances, is_first, where=is_first.any(axis=1, keepdims=True))
    return chances
