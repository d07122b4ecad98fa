"""The rolls that can come, and how likely each is."""

from collections import Counter
from collections.abc import Mapping
from itertools import product
from typing import Final

from ludo_rules import OFF_BOARD, ONLINE, Roll, Ruleset
from ludo_rules._internal import FACES, as_roll, check_ruleset, checked_chance

# By the number of dice: in how many ways each roll can fall. Whole numbers keep means exact.
WAYS: Final[Mapping[int, Counter[Roll]]] = {
    1: Counter(FACES),
    2: Counter(map(as_roll, product(FACES, FACES))),
}


def roll_chances(rules: Ruleset = ONLINE, *, off_board_chance: float = 0.0) -> dict[Roll, float]:
    """Return the chance of each roll that can count, for dice like `~ludo_rules.Dice`.

    ``OFF_BOARD`` is among them only under ``off_board_loss``. Otherwise such a roll is thrown
    again, which leaves the others their usual chances. Two dice give 21 pairs, the higher die
    first, and either die may leave the board.

    >>> from ludo_rules import bots
    >>> bots.roll_chances(LUDU, off_board_chance=0.25)
    {1: 0.125, 2: 0.125, 3: 0.125, 4: 0.125, 5: 0.125, 6: 0.125, OFF_BOARD: 0.25}
    """
    check_ruleset(rules)
    off_board_chance = checked_chance(off_board_chance)
    lost = off_board_chance if rules.off_board_loss else 0
    if rules.dice == 2:
        lost += (1 - lost) * lost
    ways = WAYS[rules.dice]
    chances = {roll: (1 - lost) * count / ways.total() for roll, count in ways.items()}
    if lost:
        chances[OFF_BOARD] = lost
    return chances
