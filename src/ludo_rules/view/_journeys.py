"""What events do to tokens."""

from collections.abc import Iterable
from typing import NamedTuple

from ludo_rules import YARD, Captured, Color, Event, Moved, Placed, Withdrawn


class Journey(NamedTuple):
    """One token's change of place."""

    color: Color
    token: int
    positions: tuple[int, ...]
    """The one that it leaves, then each that it goes to."""


def journey(event: Event) -> Journey | None:
    """Return where an event takes a token, if it takes one anywhere."""
    match event:
        case Moved(player, token, source, path):
            return Journey(player, token, (source, *path))
        case Placed(player, token, source, target):
            return Journey(player, token, (source, target))
        case Captured(player, token, source) | Withdrawn(player, token, source):
            return Journey(player, token, (source, YARD))
    return None


def by_step(events: Iterable[Event]) -> list[list[Event]]:
    """Split the events of a move where each step begins. A pass has no step."""
    steps: list[list[Event]] = []
    for event in events:
        if isinstance(event, Moved):
            steps.append([])
        if steps:
            steps[-1].append(event)
    return steps
