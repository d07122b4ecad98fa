"""The English catalogue: every template of text for players, by key."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Final

from .events import EVENTS
from .pictures import PICTURES
from .refusals import REFUSALS
from .rules import RULES

_COMMON: Final = {
    "color.red": "red",
    "color.green": "green",
    "color.yellow": "yellow",
    "color.blue": "blue",
    "color.orange": "orange",
    "color.purple": "purple",
    "list.more": "{first}, {last}",
    "list.and": "{first} and {last}",
    "list.or": "{first} or {last}",
    "off_board": "off the board",
}

ENGLISH: Final[Mapping[str, str]] = MappingProxyType(_COMMON | RULES | EVENTS | REFUSALS | PICTURES)
