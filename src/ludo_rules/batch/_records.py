"""States and rulesets as the flat records that the kernels read.

A record gives a token's place as its *distance*, the steps that it still has to go. That is 0 at
home and never negative, so it indexes a table as it is.
"""

from collections.abc import Iterable
from functools import cache
from typing import Final, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
import numpy.typing as npt

from ludo_rules import (
    HOME,
    STANDARD_BOARD,
    YARD,
    Color,
    InvalidRulesetError,
    Ruleset,
    State,
    forward_path,
    new_game,
    opponents,
)
from ludo_rules._internal import FACES, MAX_TOKENS, changes, listed

COLORS: Final = STANDARD_BOARD.colors

Records: TypeAlias = npt.NDArray[np.void]

PASS: Final = MAX_TOKENS
ACTIONS: Final = PASS + 1
SEATS: Final = len(COLORS)
steps_to_go: Final = STANDARD_BOARD.steps_to_go
IN_YARD: Final = steps_to_go(YARD)
NO_FACE: Final = 0  # The roll of a die that left the board.

# A set of squares has a bit for each. This one stands for a wall that is always there.
WALL: Final = 1 << 62
NOWHERE: Final = 255

GAME: Final = np.dtype(
    [
        # Tokens that the rules leave out are home, and those of an empty seat are in the yard.
        ("distances", "u1", (SEATS, MAX_TOKENS)),
        ("turn", "u1"),
        ("sixes", "u1"),
        ("tries", "u1"),
        # Sets of seats, a bit for each. A game is over when it has winners.
        ("seated", "u1"),
        ("active", "u1"),
        ("winners", "u1"),
        # By seat: 1 for the first to leave that way, 2 for the second, 0 for the others.
        ("finished", "u1", (SEATS,)),
        ("resigned", "u1", (SEATS,)),
    ]
)

# The options that the kernels read. The others shape a table, or only the opening.
_SWITCHES: Final = (
    "blocks",
    "off_board_loss",
    "capture_bonus",
    "home_bonus",
    "third_six_forfeits",
    "unplayable_six_rolls_again",
    "safe_pairs",
    "three_tries",
    "play_for_places",
    "teams",
)
_KNOWN_OPTIONS: Final = (
    *_SWITCHES,
    *("one_to_start", "bounce_back", "safe_squares"),
    *("tokens_per_player", "tokens_out", "tokens_to_win"),
)
_ROLLS: Final = len(FACES) + 1
_DISTANCES: Final = IN_YARD + 1

RULES: Final = np.dtype(
    [
        # By seat and distance: the square stood on, as a set.
        ("squares", "i8", (SEATS, _DISTANCES)),
        # By seat, roll and distance: the squares stepped on, or the wall if there is no path.
        ("crossed", "i8", (SEATS, _ROLLS, _DISTANCES)),
        # By roll and distance: the distance left at the end of the path.
        ("targets", "u1", (_ROLLS, _DISTANCES)),
        # By seat, distance and other seat: the distance at which a token of theirs is hit.
        ("exposed", "u1", (SEATS, _DISTANCES, SEATS)),
        # By seat: the set of opposing seats.
        ("opponents", "u1", (SEATS,)),
        # How many tokens a player who finishes may leave behind.
        ("spare_tokens", "u1"),
        *((name, "?") for name in _SWITCHES),
    ],
    align=True,
)


# A record lasts as long as its ruleset, so any number of rulesets can be in use at once.
_RECORDS: Final[WeakKeyDictionary[Ruleset, np.void]] = WeakKeyDictionary()


def rules_record(rules: Ruleset) -> np.void:
    """Return the options of *rules*, and the tables that the core's functions give for them."""
    record = _RECORDS.get(rules)
    if record is None:
        record = _RECORDS[rules] = _new_record(rules)
    return record


def refusal(rules: Ruleset) -> str | None:
    """Say what the kernels cannot play of *rules*, if there is anything."""
    if unknown := [name for name in changes(rules) if name not in (*_KNOWN_OPTIONS, "filters")]:
        return f"ludo_rules.batch does not know {listed(unknown)}"
    if rules.filters:
        names = listed(repr(rule.name) for rule in rules.filters)
        return f"ludo_rules.batch cannot run filters, and this ruleset has {names}"
    return None


def _new_record(rules: Ruleset) -> np.void:
    if why := refusal(rules):
        raise InvalidRulesetError(f"{why}: use legal_moves and apply")
    record: np.void = _tables(rules.one_to_start, rules.bounce_back, rules.teams).copy()[0]
    for name in _SWITCHES:
        record[name] = getattr(rules, name)
    record["spare_tokens"] = rules.tokens_per_player - (
        rules.tokens_to_win or rules.tokens_per_player
    )
    record["exposed"][record["squares"] & _bits(rules.safe_squares) != 0] = NOWHERE
    return record


@cache
def _tables(one_to_start: bool, bounce_back: bool, teams: bool) -> Records:
    """Return one record with the tables alone, for a board on which no square is safe."""
    rules = Ruleset(one_to_start=one_to_start, bounce_back=bounce_back, teams=teams)
    records = np.zeros(1, RULES)
    records["crossed"], records["exposed"] = WALL, NOWHERE
    for color in COLORS:
        _fill_tables(records[0], new_game(SEATS, rules), color)
    return records


def _fill_tables(record: np.void, opening: State, color: Color) -> None:
    squares = {
        position: STANDARD_BOARD.square(color, position) for position in range(YARD, HOME + 1)
    }
    others = opponents(opening, color)
    record["opponents"][color.seat] = _seats(others)
    for position, at in squares.items():
        distance = steps_to_go(position)
        record["squares"][color.seat, distance] = _bits([at])
        for roll in FACES:
            if steps := forward_path(opening, color, position, roll):
                record["crossed"][color.seat, roll, distance] = _bits(map(squares.get, steps))
                record["targets"][roll, distance] = steps_to_go(steps[-1])
        if at is not None:
            for other in others:
                if (hit := STANDARD_BOARD.position(other, at)) is not None and hit <= HOME:
                    record["exposed"][color.seat, distance, other.seat] = steps_to_go(hit)


def game_records(states: Iterable[State]) -> Records:
    """Return a record for each of *states*, without its rules."""
    return np.array([_fields(state) for state in states], GAME)


def _fields(state: State) -> tuple[object, ...]:
    each = state.rules.tokens_per_player
    rows = [(*state.tokens.get(color, [YARD] * each), *[HOME] * MAX_TOKENS) for color in COLORS]
    return (
        [[steps_to_go(position) for position in row[:MAX_TOKENS]] for row in rows],
        state.turn.seat,
        state.sixes,
        state.tries,
        _seats(state.players),
        _seats(state.active),
        _seats(state.winners),
        _places(state.finished),
        _places(state.resigned),
    )


def state_of(game: np.void, rules: Ruleset) -> State:
    """Return the state that a record stands for."""
    rows = positions_of(game["distances"], rules)
    return State(
        tokens={color: rows[color.seat].tolist() for color in colors_in(game["seated"])},
        turn=COLORS[game["turn"]],
        rules=rules,
        sixes=game["sixes"],
        tries=game["tries"],
        finished=_in_order(game["finished"]),
        resigned=_in_order(game["resigned"]),
    )


def positions_of(distances: npt.NDArray[np.uint8], rules: Ruleset) -> npt.NDArray[np.int8]:
    """Return the positions of the tokens that *rules* uses, from rows of distances."""
    return HOME - distances[..., : rules.tokens_per_player].astype(np.int8)


def colors_in(seats: int) -> list[Color]:
    """Return the members of a set of seats."""
    return [color for color in COLORS if seats >> color.seat & 1]


def _bits(members: Iterable[int | None]) -> int:
    return sum({1 << member for member in members if member is not None})


def _seats(colors: Iterable[Color]) -> int:
    return _bits(color.seat for color in colors)


def _places(leavers: tuple[Color, ...]) -> list[int]:
    return [leavers.index(color) + 1 if color in leavers else 0 for color in COLORS]


def _in_order(places: npt.NDArray[np.uint8]) -> list[Color]:
    return [COLORS[seat] for seat in places.argsort() if places[seat]]
