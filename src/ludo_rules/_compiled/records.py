"""States and rolls as the flat records and numbers that compiled code reads.

A token's *place* is its position plus one. That is never negative, so it indexes a table as it is.
A set of seats, tokens or steps is a number with a bit for each member.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, Final, TypeAlias

import numpy as np
import numpy.typing as npt
from attrs import astuple, make_class

from ludo_rules import OFF_BOARD, SIX_ARMS, YARD, Color, Roll, Ruleset, State, new_game
from ludo_rules._internal import MAX_TOKENS, paths

Records: TypeAlias = npt.NDArray[np.void]
# Compiled code reads a record's fields as attributes, which NumPy's types cannot express.
Record: TypeAlias = Any
Array: TypeAlias = Any

COLORS: Final = SIX_ARMS.colors
SEATS: Final = len(COLORS)
NOBODY: Final = 255
PARTNER: Final = 2  # Partners sit opposite, on four arms, so their seats differ in this bit.

IN_YARD: Final = 0
ON_START: Final = 1
ABSENT: Final = 131  # The place of a token that a game lacks. The largest board ends before it.
PLACES: Final = ABSENT + 1
NOWHERE: Final = 255

# A roll is one number: a die, plus eight times the second die if there is one.
NO_FACE: Final = 0  # A die left the board.
SECOND_DIE: Final = 8


def roll_code(roll: Roll) -> int:
    """Return the number that stands for a roll."""
    if isinstance(roll, tuple):
        return roll[0] + SECOND_DIE * roll[1]
    return NO_FACE if roll is OFF_BOARD else roll


def roll_of(code: int) -> Roll:
    """Return the roll that a number stands for."""
    second, first = divmod(code, SECOND_DIE)
    return (first, second) if second else first or OFF_BOARD


@cache  # Numba is quick to know a type that it has seen, but slow to compare an equal one.
def record_type(**fields: Any) -> np.dtype[np.void]:
    """Return the type of a record whose fields are attributes, in plain Python too."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def copied(records: Records) -> Records:
    """Return a copy. NumPy's own goes field by field, which takes longer than playing a roll."""
    return records.view(np.uint8).copy().view(records.dtype)


# A state without its rules and notes. It has no padding, so equal states have equal bytes.
GAME: Final = record_type(
    places=("u1", (SEATS, MAX_TOKENS)),
    **dict.fromkeys(("turn", "sixes", "tries"), "u1"),
    last_moved="u1",  # Four times its seat plus its token, or NOBODY.
    # Sets of seats. A game is over when it has winners.
    **dict.fromkeys(("winners", "has_captured", "seated", "active"), "u1"),
    # By seat: 1 for the first on that list of the state, 2 for the second, 0 for the others.
    **dict.fromkeys(("finished", "resigned", "final_ranking"), ("u1", (SEATS,))),
    later_arrivals=("u1", (SEATS,)),  # By the seat whose start it is: a seat, or NOBODY.
    turns=("u2", (SEATS,)),
    tied="u4",
)
# The same in numbers and lists, which Python reads far faster.
_Game: Final = make_class("_Game", list(GAME.names or ()), slots=True)
_NO_TOKENS: Final[Sequence[int]] = [ABSENT] * MAX_TOKENS
_NONE: Final = [0] * SEATS
_NO_NOTES: Final = new_game().notes


def flat(state: State) -> Record:
    """Return *state* with the fields of a `GAME`, for Python to read."""
    tokens, places, seated, last_moved = state.tokens, [_NO_TOKENS] * SEATS, 0, NOBODY
    for color in tokens:
        places[color.seat] = _places(tokens[color])
        seated |= 1 << color.seat
    if state.last_moved:
        last_moved = MAX_TOKENS * state.last_moved[0].seat + state.last_moved[1]
    later_arrivals, turns = [NOBODY] * SEATS, [0] * SEATS
    if state.rules.barriers or state.rules.turn_limit:
        for owner, later in state.later_arrivals.items():
            later_arrivals[owner.seat] = later.seat
        for color, count in state.turns.items():
            turns[color.seat] = count
    left = state.finished + state.resigned  # Mostly nobody, and every observation comes by here.
    return _Game(
        places,
        state.turn.seat,
        state.sixes,
        state.tries,
        last_moved,
        _seats(state.winners) if state.is_over else 0,
        _seats(state.has_captured) if state.has_captured else 0,
        seated,
        seated - _seats(left) if left else seated,
        _numbered(state.finished) if left else _NONE,
        _numbered(state.resigned) if left else _NONE,
        _numbered(state.final_ranking) if state.is_over else _NONE,
        later_arrivals,
        turns,
        state.tied,
    )


def game_records(states: Iterable[State]) -> Records:
    """Return a record for each of *states*."""
    return np.array([astuple(flat(state), recurse=False) for state in states], GAME)


def state_of(record: Record, rules: Ruleset, notes: Mapping[str, Any] = _NO_NOTES) -> State:
    """Return the state that a record stands for."""
    game = _Game(*(np.asarray(field).tolist() for field in record.item()))
    rows = [[place + YARD for place in row[: rules.tokens_per_player]] for row in game.places]
    players, (seat, token) = colors_in(game.seated), divmod(game.last_moved, MAX_TOKENS)
    arrivals = zip(COLORS, game.later_arrivals, strict=True)
    return State(
        tokens={color: rows[color.seat] for color in players},
        turn=COLORS[game.turn],
        rules=rules,
        notes=notes,
        sixes=game.sixes,
        tries=game.tries,
        finished=_in_order(game.finished),
        resigned=_in_order(game.resigned),
        has_captured=colors_in(game.has_captured),
        final_ranking=_in_order(game.final_ranking),
        turns={color: game.turns[color.seat] for color in players if rules.turn_limit},
        last_moved=None if game.last_moved == NOBODY else (COLORS[seat], token),
        later_arrivals={owner: COLORS[later] for owner, later in arrivals if later != NOBODY},
        tied=bool(game.tied),
    )


def colors_in(seats: int) -> list[Color]:
    """Return the members of a set of seats."""
    return [color for color in COLORS if seats >> color.seat & 1]


@lru_cache(maxsize=1024)
def _places(positions: tuple[int, ...]) -> Sequence[int]:
    return [position - YARD for position in positions] + [ABSENT] * (MAX_TOKENS - len(positions))


@cache
def _seats(colors: tuple[Color, ...]) -> int:
    return sum(1 << color.seat for color in colors)


@cache
def _numbered(colors: tuple[Color, ...]) -> Sequence[int]:
    return [colors.index(color) + 1 if color in colors else 0 for color in COLORS]


def _in_order(numbers: Sequence[int]) -> list[Color]:
    return [color for number, color in sorted(zip(numbers, COLORS, strict=True)) if number]


# Questions that both the engine and the observations ask. They are written so that Numba can
# compile them for records, and Python can run them on what `flat` gives.


def size_of(members: int) -> int:
    """Return how many members a set has. This compiles to one instruction."""
    size = 0
    while members:
        members &= members - 1
        size += 1
    return size


def count_on(game: Record, seat: int, place: int) -> int:
    """Return how many of a colour's tokens are on a place."""
    row: Sequence[int] = game.places[seat]
    return 0 + (row[0] == place) + (row[1] == place) + (row[2] == place) + (row[3] == place)


def gait_of(rules: Record, game: Record, seat: int) -> int:
    """Return which paths a colour's tokens take now."""
    if rules.capture_first and not game.has_captured >> seat & 1:
        return paths.LAPPING
    if rules.six_counts_seven and not count_on(game, seat, IN_YARD):
        return paths.SEVENS
    return paths.USUAL


def is_sheltered(rules: Record, place: int, count: int, landing: int) -> bool:
    """Tell whether so many tokens of a colour on a place survive a landing there, if not safe."""
    if rules.own_start_safe and ON_START in (place, landing):
        return place == ON_START
    return bool(rules.safe_pairs and count > 1)


def ousted(rules: Record, game: Record, seat: int) -> int:
    """Return the seat that loses a token when another enters under ``barriers``, or `NOBODY`."""
    victim, colors = NOBODY, 0
    for other in range(SEATS):
        if count_on(game, other, rules.meets[seat][ON_START][other]):
            colors += 1
            is_later = victim == NOBODY or game.later_arrivals[seat] == other
            if is_later and rules.opponents[seat] >> other & 1:
                victim = other
    return victim if colors > 1 else NOBODY
