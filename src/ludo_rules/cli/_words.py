"""The few lines that several commands print. The sentences come from the library."""

from collections.abc import Iterator, Mapping

from ludo_rules import Color, GameOver, Move, Roll, State
from ludo_rules.view import to_text
from ludo_rules.words import tell


def headline(state: State, roll: Roll | None) -> str:
    """Say whose turn it is, or who won."""
    return to_text(state, roll=roll).splitlines()[-1]


def report(state: State, move: Move) -> str:
    """Say who rolled what, and what came of it."""
    return tell(move, state=state, with_roll=True)


def result(state: State, seats: Mapping[Color, str]) -> Iterator[str]:
    """Yield the places, if they were played for, and then who won."""
    names = {color: f"{color} ({seats[color]})" if seats else color for color in state.players}
    if state.rules.play_for_places:
        yield ", ".join(f"{n}. {names[color]}" for n, color in enumerate(state.ranking, 1))
    yield tell(GameOver(state.winners, state.ranking), names=names).removesuffix(".")
