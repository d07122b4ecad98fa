"""The fields of a state, and the plainest questions about them."""

from typing import TypeAlias

from attrs import field, frozen

from ..colors import COLORS, ByColor, Color, partner
from .board import START, YARD, behind_start, meetings
from .mappings import EMPTY, NO_NOTES, Notes, Tokens
from .ruleset import ONLINE, Ruleset

Met: TypeAlias = tuple[tuple[Color, int], ...]  # Colours on one cell, each with its position.


@frozen(eq=False, repr=False, weakref_slot=False)
class Setup:
    """The fields of a `State`, which checks them."""

    tokens: Tokens
    """An immutable mapping from each seated colour, in seat order, to a tuple of positions."""
    turn: Color
    """Who rolls next. When the game ends, it stays as it was."""
    rules: Ruleset = ONLINE
    """The rules in force."""
    sixes: int = 0
    """The 6s that the player to move has just thrown in a row, under ``third_six_forfeits``.

    Under ``bank_sixes`` they are the bank.
    """
    tries: int = 0
    """The throws that the player to move has used up, under ``three_tries``."""
    finished: tuple[Color, ...] = ()
    """Those who have brought enough tokens home, in order."""
    resigned: tuple[Color, ...] = ()
    """Those who have resigned, in order."""
    has_captured: tuple[Color, ...] = ()
    """Under ``capture_first``, those who have captured and so may go home, in seat order."""
    notes: Notes = NO_NOTES
    """What the ruleset's extra rules remember: an immutable mapping from text to simple values.

    A value is None, a boolean, a whole number, text, or a tuple of those, at most four deep.
    As compact JSON, the notes may take 3,000 characters.
    """
    final_ranking: tuple[Color, ...] = ()
    """The ranking with which `end_game` stopped the game. Empty in any other game."""
    tied: bool = False
    """Whether `end_game` stopped a game of ``points`` with a shared win."""
    turns: ByColor[int] = EMPTY
    """Under ``turn_limit``, how many turns each player has had."""
    last_moved: tuple[Color, int] | None = None
    """Under ``third_six_returns``, the colour and index of the token that a third 6 sends back."""
    later_arrivals: ByColor[Color] = EMPTY
    """Under ``barriers``, for each colour with two opponents on its start, the later of them."""
    is_over: bool = field(init=False, eq=False, default=False)
    """Whether the game has ended."""


def is_position(rules: Ruleset, position: int) -> bool:
    """Tell whether a token can have a position under *rules*."""
    board = rules.board
    if YARD <= position <= board.home:
        return True
    is_used = rules.capture_first if position == behind_start(board) else rules.home_kicks
    return is_used and position in board.positions


def are_opponents(rules: Ruleset, one: Color, other: Color) -> bool:
    """Tell whether two colours play against each other."""
    return one is not other and not (rules.teams and one is partner(other))


def others_on(state: Setup, color: Color, position: int) -> Met:
    """Return the other colours that a token meets on a position, in seat order."""
    rows = state.tokens._rows
    met: Met = ()
    for seat, theirs in meetings(state.rules.board, color, position):
        if theirs in rows[seat]:
            met += ((COLORS[seat], theirs),)
    return met


def opponents_on(state: Setup, color: Color, position: int) -> Met:
    """Return the opponents that a token meets on a position, in seat order."""
    met = others_on(state, color, position)
    if met and state.rules.teams:
        return tuple([other for other in met if other[0] is not partner(color)])
    return met


def contested_starts(state: Setup) -> dict[Color, Met]:
    """Return each colour on whose start two different opponents stand, with those two."""
    guests = {owner: opponents_on(state, owner, START) for owner in state.tokens}
    return {owner: met for owner, met in guests.items() if len(met) == 2}
