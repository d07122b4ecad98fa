"""What the network is told about a position.

A feature is a short phrase, such as ``"open at 8"``, and the weights hold a row of numbers for
each. The compiled network makes its tables from these functions, so a change here reaches both
networks, and means training again.
"""

from collections.abc import Collection
from itertools import combinations, product
from typing import Final, Literal, NamedTuple, get_args

from ludo_rules import HOME, ONLINE, STANDARD_BOARD, YARD, Color, Ruleset

Protection = Literal["open", "safe", "block"]

SEATS: Final = STANDARD_BOARD.arms
OPPOSITE: Final = SEATS // 2  # Where a partner sits.
START: Final = 0
COLUMN: Final = STANDARD_BOARD.entry + 1
ARM: Final = STANDARD_BOARD.arm_length
TRACK: Final = STANDARD_BOARD.track_length
POSITIONS: Final = range(YARD, HOME)  # A token that is home is left out.
COUNTS: Final = range(3)  # Of sixes in a row, and of tries.

ONE_ROLL: Final = 6
TWO_ROLLS: Final = 12

# The other options show in the tokens themselves, or have no bearing on who is ahead.
SWITCHES: Final = (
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
_SAFETY: Final = ("no safe squares", "few safe squares")


class Token(NamedTuple):
    """Where a token is, and what protects it there."""

    position: int
    protection: Protection


# Every token that can be described. Tables are indexed by a token's place in this.
TOKENS: Final = tuple(Token(at, kind) for kind in get_args(Protection) for at in POSITIONS)


def describe(rules: Ruleset, color: Color, position: int, stacked: bool) -> Token:
    """Describe a token, which is *stacked* if another of its colour shares its position."""
    at = STANDARD_BOARD.square(color, position)
    if at is not None and stacked and rules.blocks:
        return Token(position, "block")
    if at is None or at in rules.safe_squares or (stacked and rules.safe_pairs):
        return Token(position, "safe")
    return Token(position, "open")


# The features of a token.


def standing(rules: Ruleset, color: Color, token: Token) -> tuple[str, str]:
    """Name where a token stands, and how far it is from the next safe place."""
    ahead = range(token.position + 1, min(token.position + TWO_ROLLS, COLUMN) + 1)
    safe = (at for at in ahead if describe(rules, color, at, stacked=False).protection == "safe")
    return _place(token), _shelter(token.protection, next(safe, token.position) - token.position)


def _place(token: Token) -> str:
    return f"{token.protection} at {token.position}"


def _shelter(protection: Protection, steps: int) -> str:
    return f"{protection}, shelter in {steps}" if steps else f"{protection}, no shelter"


def rank(rules: Ruleset, leaders: int, position: int) -> str:
    """Name a token's part in the race, when so many *leaders* of its colour come before it.

    Ranks count from the last token that has to come home, so that a game with fewer tokens
    looks like the end of one with four.
    """
    return _rank((rules.tokens_to_win or rules.tokens_per_player) - leaders - 1, position)


def _rank(to_follow: int, position: int) -> str:
    return f"{to_follow} to follow at {position}" if to_follow >= 0 else f"spare at {position}"


def meeting(mine: Token, other: Token, seats: int, teams: bool, sooner: bool) -> str | None:
    """Name what *other* means to one of our tokens, if anything.

    Its owner sits so many *seats* clockwise from us and, if *sooner*, rolls before we do.
    """
    if mine.position >= COLUMN or other.position >= COLUMN:
        return None
    # Our square, as the other's owner counts it. A token in the yard counts as on its start.
    here = (max(mine.position, START) - ARM * seats) % TRACK
    behind = (here - max(other.position, START)) % TRACK
    if seats == 0 or (teams and seats == OPPOSITE):
        return _friend(mine, other, behind, "partner" if seats else "own")
    if mine.position == YARD:
        return _opponent_near_start(other, behind)

    order = "sooner" if sooner else "later"
    exposure = "open" if mine.protection == "open" else "protected"
    ahead = TRACK - behind
    within_reach = mine.position + ahead < COLUMN
    if other.position == YARD:
        if behind <= ONE_ROLL:
            return f"yard {behind} behind, {exposure}, {order}"
        return f"yard {ahead} ahead" if within_reach else f"yard {behind} behind"

    # How far past our square the other can give chase, before it turns into its column.
    chase = _chase(COLUMN - here) if other.position <= here < COLUMN else None
    if behind <= TWO_ROLLS and chase:
        return f"{other.protection} opponent {behind} behind, {exposure}, {order}, {chase}"
    if ahead <= TWO_ROLLS and within_reach:
        return f"{other.protection} opponent {ahead} ahead, {order}, on arm {other.position // ARM}"
    who = "block" if other.protection == "block" else "opponent"
    return (
        f"{who} {behind} behind, {chase or 'no chase'}, {'in' if within_reach else 'out of'} reach"
    )


def _chase(squares: int) -> str:
    if squares <= ONE_ROLL:
        return "short chase"
    return "some chase" if squares <= ARM else "long chase"


def _friend(mine: Token, other: Token, behind: int, whose: str) -> str | None:
    if YARD in (mine.position, other.position):
        return None
    if behind <= TWO_ROLLS:
        return f"{whose} token {behind} behind"
    return f"{whose} token {TRACK - behind} ahead" if TRACK - behind <= TWO_ROLLS else None


def _opponent_near_start(other: Token, behind: int) -> str | None:
    if other.position == YARD:
        return None
    if behind <= TWO_ROLLS:
        return f"{other.protection} opponent {behind} before the start"
    past = TRACK - behind
    return f"{other.protection} opponent {past} past the start" if past <= ONE_ROLL else None


# The features of a player. The ranks of their tokens are among these too.


def seating(others: Collection[int], mover: int) -> str:
    """Name the *others* who still play, and the *mover*, all by seats clockwise from us."""
    return f"others in seats {' '.join(map(str, sorted(others)))}, seat {mover} rolls"


def throws(sixes: int, tries: int) -> str:
    """Name what the player to move has thrown so far in this turn."""
    return f"after {sixes} sixes and {tries} tries"


def options(rules: Ruleset) -> list[str]:
    """Name the ways in which *rules* differ from `ONLINE`."""
    names = [_changed(name) for name in SWITCHES if getattr(rules, name) != getattr(ONLINE, name)]
    safety = (len(rules.safe_squares) + SEATS // 2) // SEATS  # Safe squares on an arm.
    return [*names, *_SAFETY[safety : safety + 1]]


def _changed(switch: str) -> str:
    return f"no {switch}" if getattr(ONLINE, switch) else switch


# Every name, for those who make or check weights.

_RANKS: Final = [_rank(n, at) for n in range(-1, ONLINE.tokens_per_player) for at in POSITIONS]


def of_tokens() -> list[str]:
    """List every feature that a token can have."""
    shelters = product(get_args(Protection), range(TWO_ROLLS + 1))
    # Without teams, no seat has a partner in it. With them, only the one opposite is different.
    sides = [*((seats, False) for seats in range(SEATS)), (OPPOSITE, True)]
    meetings = (
        meeting(mine, other, seats, teams, sooner)
        for mine, other, (seats, teams), sooner in product(TOKENS, TOKENS, sides, (False, True))
    )
    return [
        *map(_place, TOKENS),
        *(_shelter(protection, steps) for protection, steps in shelters),
        *_RANKS,
        *filter(None, dict.fromkeys(meetings)),
    ]


def of_players() -> list[str]:
    """List every feature that a player can have."""
    tables = (others for n in range(1, SEATS) for others in combinations(range(1, SEATS), n))
    return [
        *_RANKS,
        *(seating(others, mover) for others in tables for mover in (0, *others)),
        *(throws(sixes, tries) for sixes, tries in product(COUNTS, COUNTS)),
        *map(_changed, SWITCHES),
        *_SAFETY,
    ]
