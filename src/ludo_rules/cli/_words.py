"""Moves and results as sentences."""

from collections.abc import Iterator, Mapping
from typing import Final

from ludo_rules import (
    HOME,
    YARD,
    Captured,
    Color,
    ExtraRoll,
    Finished,
    Move,
    Moved,
    Passed,
    State,
    events_for,
    square,
)
from ludo_rules._internal import listed

_PASSES: Final = {
    "no_move": "no move",
    "third_six": "a third 6 in a row is not played",
    "off_board": "no move",
}


def outcome(state: State, move: Move) -> str:
    """Say what a move does."""
    return ", ".join(_clauses(state, move))


def _clauses(state: State, move: Move) -> Iterator[str]:
    for event in events_for(state, move):
        match event:
            case Moved(player, token, source, (*_, target)):
                yield f"token {token} {_journey(source, target)}" + (
                    " (safe)" if square(player, target) in state.rules.safe_squares else ""
                )
            case Captured(player, token):
                yield f"captures {player}'s token {token}"
            case Passed(_, reason):
                yield _PASSES[reason]
            case ExtraRoll():
                yield "rolls again"
            case Finished():
                yield "finishes"


def _journey(source: int, target: int) -> str:
    if source == YARD:
        return "enters"
    return f"comes home from {source}" if target == HOME else f"goes from {source} to {target}"


def report(state: State, move: Move) -> str:
    """Say who rolled what, and what came of it."""
    return f"{move.player} rolls {move.roll}: {outcome(state, move)}"


def result(state: State, seats: Mapping[Color, str]) -> Iterator[str]:
    """Yield the places, if they were played for, and then who won."""
    names = {color: f"{color} ({seats[color]})" if seats else color for color in state.players}
    if state.rules.play_for_places:
        yield ", ".join(f"{n}. {names[color]}" for n, color in enumerate(state.ranking, 1))
    yield f"{listed(names[color] for color in state.winners)} won"
