"""The network's opinion of many games at once."""

import numpy as np
import numpy.typing as npt

from ludo_rules import LudoError
from ludo_rules._internal import quote
from ludo_rules.bots import Bot
from ludo_rules.bots._learned import network_of

from ._batch import Batch
from ._network.evaluation import new_judge
from ._network.playing import fill_chances
from ._network.tables import weights_record
from ._records import SEATS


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
    if (network := network_of(bot)) is None:
        raise LudoError(f"bot must be 'learned' or a bots.Learned, not {quote(bot)}")
    chances = np.empty((len(batch), SEATS), np.float32)
    fill_chances(batch._games, new_judge(batch.rules, weights_record(network)), chances)
    return chances
