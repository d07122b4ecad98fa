"""What the value network is told about a position.

A feature is a name, such as ``"at 8"``, and the weights hold a row of numbers for each.
``examples/train_bot.py`` builds its tables from these functions, so a change here means
training again.
"""

from math import isqrt
from typing import Final, Literal, NamedTuple, get_args

from ludo_rules import HOME, STANDARD_BOARD, YARD, Color, Ruleset, square

COLORS: Final = STANDARD_BOARD.colors
COLUMN: Final = STANDARD_BOARD.entry + 1
QUARTER: Final = STANDARD_BOARD.arm_length
START: Final = 0
TRACK_LENGTH: Final = STANDARD_BOARD.track_length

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

    position: int
    cover: Cover


# Tables are indexed by a token's place in this.
KINDS: Final = tuple(Token(at, cover) for at in range(YARD, HOME) for cover in get_args(Cover))


def token(rules: Ruleset, color: Color, position: int, stacked: bool) -> Token:
    """Describe a token, which is *stacked* if another of its colour shares its position."""
    at = square(color, position)
    if at is not None and stacked and rules.blocks:
        return Token(position, "block")
    if at is None or at in rules.safe_squares or (stacked and rules.safe_pairs):
        return Token(position, "safe")
    return Token(position, "open")


def footing(rules: Ruleset, color: Color, mine: Token) -> tuple[str, str]:
    """Name where a token stands, and how far it is to the next place of safety."""
    ahead = range(mine.position + 1, min(mine.position + NEAR, COLUMN) + 1)
    safe = (at for at in ahead if token(rules, color, at, stacked=False).cover == "safe")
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


def is_friend(apart: int, teams: bool) -> bool:
    """Tell whether the player so many seats clockwise is on our side."""
    return apart == 0 or (teams and apart == 2)


def sighting(mine: Token, other: Token, apart: int, teams: bool, first: bool) -> str | None:
    """Name what *other* means to one of our tokens, if anything.

    Its owner sits *apart* seats clockwise from us and, if *first*, rolls before we do. A name
    counts the squares that it is behind as negative, and those ahead as positive.
    """
    if not START <= mine.position < COLUMN or other.position >= COLUMN:
        return None
    # Our square as the other's owner counts it. A token in the yard threatens from its start.
    here = (mine.position - QUARTER * apart) % TRACK_LENGTH
    lead = (here - max(other.position, START)) % TRACK_LENGTH
    lag = TRACK_LENGTH - lead
    can_catch = mine.position + lag < COLUMN

    if is_friend(apart, teams):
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
