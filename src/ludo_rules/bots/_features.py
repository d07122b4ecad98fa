"""What the value network is told about a position.

A feature is a name, such as ``"at 8"``, and the weights hold a row of numbers for each.
``examples/train_bot.py`` builds its tables from these functions, so a change here means
training again.
"""

from math import isqrt
from typing import Final, Literal, NamedTuple

from ludo_rules._core.board import (
    COLUMN,
    QUARTER,
    START,
    TRACK_LENGTH,
    YARD,
    Color,
    opponents,
    square,
)
from ludo_rules._core.ruleset import Ruleset

Cover = Literal["open", "safe", "block"]

NEAR: Final = 12  # As far as a 6 and one more roll will carry.

# The other options show in the tokens themselves, or have no bearing on who is ahead.
_SWITCHES: Final = (
    "blocks",
    "one_to_start",
    "capture_bonus",
    "home_bonus",
    "third_six_forfeits",
    "unplayable_six_rolls_again",
    "safe_pairs",
    "bounce_back",
    "three_tries",
    "teams",
)


class Token(NamedTuple):
    """A token that is not home, and what protects it."""

    color: Color
    position: int
    cover: Cover

    @property
    def on_track(self) -> bool:
        """Whether it stands where others can meet it."""
        return START <= self.position < COLUMN


def token(rules: Ruleset, color: Color, position: int, stacked: bool) -> Token:
    """Describe a token, which is *stacked* if another of its colour shares its position."""
    at = square(color, position)
    if at is not None and stacked and rules.blocks:
        return Token(color, position, "block")
    if at is None or at in rules.safe_squares or (stacked and rules.safe_pairs):
        return Token(color, position, "safe")
    return Token(color, position, "open")


def footing(rules: Ruleset, mine: Token) -> tuple[str, str]:
    """Name where a token stands, and how far it is to the next place of safety."""
    ahead = range(mine.position + 1, min(mine.position + NEAR, COLUMN) + 1)
    safe = (at for at in ahead if token(rules, mine.color, at, stacked=False).cover == "safe")
    shelter = next(safe, None)
    way = "no shelter" if shelter is None else f"shelter in {shelter - mine.position}"
    return f"at {mine.position}", f"{mine.cover}, {way}"


def rank(rules: Ruleset, leaders: int, position: int) -> tuple[str, str]:
    """Name a token's part in the race, without and with its position.

    *leaders* is how many of its colour come before it. Ranks count from the last token that
    has to come home, so that a game with fewer tokens looks like the end of one with four.
    """
    to_follow = rules._tokens_needed - leaders - 1
    if to_follow < 0:
        return "spare", f"spare in stretch {position // 6}"
    return f"rank {to_follow}", f"rank {to_follow} at {position}"


def sighting(mine: Token, teams: bool, first: bool, other: Token) -> str | None:
    """Name what *other* means to a token on the track. *first*: its owner rolls before ours."""
    if not mine.on_track or other.position >= COLUMN:
        return None
    # Both squares as the other's owner counts them. A token in the yard threatens from its start.
    here = (mine.position + QUARTER * (mine.color.seat - other.color.seat)) % TRACK_LENGTH
    lead = (here - max(other.position, START)) % TRACK_LENGTH
    lag = TRACK_LENGTH - lead
    can_catch = mine.position + lag < COLUMN

    if other.color not in opponents(mine.color, teams=teams):
        if other.position == YARD or min(lead, lag) > 6:
            return None
        return f"friend {-lead if lead < lag else lag:+}"

    cover = "open" if mine.cover == "open" else "covered"
    order = "first" if first else "later"
    if other.position == YARD:
        if lead <= 6:
            return f"yard -{lead}, {cover}, {order}"
        return f"yard +{lag}" if can_catch else f"yard -{lead // 4 * 4}, passed"

    # How much further the other can give chase before it turns into its column.
    chase = "none" if not other.position <= here < COLUMN else min((COLUMN - here) // 7, 2)
    if lead <= NEAR and chase != "none":
        return f"foe -{lead}, {cover}, {order}, chase {chase}"
    if lag <= NEAR and can_catch:
        course = "leaving" if other.position >= COLUMN - NEAR else "staying"
        return f"foe +{lag}, {other.cover}, {order}, {course}"
    return f"foe -{lead // 3 * 3}, chase {chase}, {'in' if can_catch else 'out of'} reach"


def stage(friend: bool, steps: int) -> str:
    """Name the *steps* that another player still needs, more finely towards the end."""
    return f"{'partner' if friend else 'rival'} at stage {isqrt(steps)}"


def turn(players: int, wait: int, sixes: int) -> str:
    """Name a player's turn: *wait* of the active *players* roll before them."""
    if wait:
        return f"waits for {wait} of {players}"
    return f"rolls, of {players}, after {sixes} sixes"


def options(rules: Ruleset) -> list[str]:
    """Name the rules in force."""
    names = [name for name in _SWITCHES if getattr(rules, name)]
    return [*names, f"safety {min((len(rules.safe_squares) + 2) // 4, 2)}"]
