"""A match on a server: the pending roll, the log, clients' requests and checkable dice.

Nothing here does any I/O, so it fits any framework and any database.

>>> from ludo_rules.referee import Match
>>> match = Match.start(new_game(2)).roll("red", 6, version=0)
>>> match.state.tokens["red"], match.version
((0, -1, -1, -1), 2)
"""

from ._dice import DiceSecret, verify_dice
from ._entries import Amend, DieRoll, End, Entry
from ._match import Match
from ._requests import Request, parse_request

__all__ = [
    "Amend",
    "DiceSecret",
    "DieRoll",
    "End",
    "Entry",
    "Match",
    "Request",
    "parse_request",
    "verify_dice",
]
