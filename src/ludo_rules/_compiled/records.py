"""States and rulesets as the flat records that compiled code reads.

A token's *place* is its position plus one. That is never negative, so it indexes a table as it is.
A set of seats, tokens or steps is a number with a bit for each member.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from typing import Any, Final, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
import numpy.typing as npt
from attrs import astuple, define

from ludo_rules import (
    MUST_CAPTURE,
    OFF_BOARD,
    SIX_ARMS,
    YARD,
    Color,
    InvalidRulesetError,
    Roll,
    Ruleset,
    State,
    new_game,
    opponents,
)
from ludo_rules._internal import (
    FACES,
    MAX_TOKENS,
    has_long_plays,
    is_lucky,
    listed,
    own_rules,
    paths,
    score,
)
from ludo_rules._reach import LAPPING, SEVENS, USUAL, reach_under

Records: TypeAlias = npt.NDArray[np.void]
# Compiled code reads a record's fields as attributes, which NumPy's types cannot express.
Record: TypeAlias = Any
Array: TypeAlias = Any

COLORS: Final = SIX_ARMS.colors
SEATS: Final = len(COLORS)
NO_NOTES: Final = new_game().notes
NOBODY: Final = 255
PARTNER: Final = 2  # Partners sit opposite, on four arms, so their seats differ in this bit.

IN_YARD: Final = 0
ON_START: Final = 1
ABSENT: Final = 131  # The place of a token that a game lacks. The largest board ends before it.
PLACES: Final = ABSENT + 1
NOWHERE: Final = 255

# A roll is one number: the die, or the higher of two dice plus eight times the lower.
NO_FACE: Final = 0  # A die left the board.
SECOND_DIE: Final = 8

# A step spends a *count*: a die from 1 to 6, or one of these bonuses.
CAPTURE_BONUS: Final = 7
HOME_BONUS: Final = 8
# A step takes a *way*: forwards, or else one of up to four kicks.
FORWARD: Final = 0
WAYS: Final = 5

# What a play has done.
CAPTURED: Final = 1
ENTERED: Final = 2
CAME_HOME: Final = 4
FINISHED: Final = 8
FULL: Final = 16  # It leaves neither of two dice unused.


def record_type(**fields: Any) -> np.dtype[np.void]:
    """Return the type of a record whose fields are attributes, in plain Python too."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


@define
class Game:
    """A state without its rules and notes, with the fields of a `GAME` record."""

    places: Sequence[Sequence[int]]  # By seat and token.
    turn: int
    sixes: int
    tries: int
    last_moved: int  # Four times its seat plus its token, or NOBODY.
    # Sets of seats. A game is over when it has winners.
    seated: int
    active: int
    has_captured: int
    winners: int
    # By seat: 1 for the first on that list of the state, 2 for the second, 0 for the others.
    finished: Sequence[int]
    resigned: Sequence[int]
    final_ranking: Sequence[int]
    later_arrivals: Sequence[int]  # By the seat whose start it is: a seat, or NOBODY.
    turns: Sequence[int]
    tied: bool


# It has no padding, so equal states have equal bytes.
GAME: Final = record_type(
    places=("u1", (SEATS, MAX_TOKENS)),
    **dict.fromkeys(("turn", "sixes", "tries", "last_moved"), "u1"),
    **dict.fromkeys(("seated", "active", "has_captured", "winners"), "u1"),
    **dict.fromkeys(("finished", "resigned", "final_ranking", "later_arrivals"), ("u1", (SEATS,))),
    turns=("u2", (SEATS,)),
    tied="u4",
)


_NO_TOKENS: Final[Sequence[int]] = [ABSENT] * MAX_TOKENS


def flat(state: State) -> Game:
    """Return *state* in plain numbers."""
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
    return Game(
        places,
        state.turn.seat,
        state.sixes,
        state.tries,
        last_moved,
        seated,
        seated - seats(state.finished + state.resigned),
        seats(state.has_captured),
        seats(state.winners) if state.is_over else 0,
        _numbered(state.finished),
        _numbered(state.resigned),
        _numbered(state.final_ranking),
        later_arrivals,
        turns,
        state.tied,
    )


def game_records(states: Iterable[State]) -> Records:
    """Return a record for each of *states*."""
    return np.array([astuple(flat(state), recurse=False) for state in states], GAME)


def state_of(record: Record, rules: Ruleset, notes: Mapping[str, Any] = NO_NOTES) -> State:
    """Return the state that a record stands for."""
    game = Game(*(np.asarray(field).tolist() for field in record.item()))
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


def copied(records: Records) -> Records:
    """Return a copy. NumPy's own goes field by field, which takes longer than playing a roll."""
    return records.view(np.uint8).copy().view(records.dtype)


@cache
def seats(colors: tuple[Color, ...]) -> int:
    """Return the set of the seats of *colors*."""
    return sum([1 << color.seat for color in colors])


def colors_in(seats: int) -> list[Color]:
    """Return the members of a set of seats."""
    return [color for color in COLORS if seats >> color.seat & 1]


@lru_cache(maxsize=1024)
def _places(positions: tuple[int, ...]) -> Sequence[int]:
    return [position - YARD for position in positions] + [ABSENT] * (MAX_TOKENS - len(positions))


@cache
def _numbered(colors: tuple[Color, ...]) -> Sequence[int]:
    return [colors.index(color) + 1 if color in colors else 0 for color in COLORS]


def _in_order(numbers: Sequence[int]) -> list[Color]:
    return [color for number, color in sorted(zip(numbers, COLORS, strict=True)) if number]


def roll_code(roll: Roll) -> int:
    """Return the number that stands for a roll."""
    if isinstance(roll, tuple):
        return max(roll) + SECOND_DIE * min(roll)
    return NO_FACE if roll is OFF_BOARD else roll


def roll_of(code: int) -> Roll:
    """Return the roll that a number stands for."""
    low, high = divmod(code, SECOND_DIE)
    return (high, low) if low else high or OFF_BOARD


# Questions that both the engine and the observations ask. They are written so that Numba can
# compile them for records, and Python can run them on a `Game` and lists.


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
    if rules.capture_first:
        return USUAL if game.has_captured >> seat & 1 else LAPPING
    if rules.six_counts_seven:
        return USUAL if count_on(game, seat, IN_YARD) else SEVENS
    return USUAL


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


# The options that the engine reads. The others shape a table, or only the opening.
_OPTIONS: Final = (
    *("blocks", "stacking", "barriers", "clear_start", "safe_pairs", "own_start_safe", "repel"),
    *("capture_first", "capturer_goes_home", "capture_to_start", "capture_steps", "home_steps"),
    *("dice", "bank_sixes", "six_counts_seven", "third_six_forfeits", "third_six_returns"),
    *("off_board_loss", "unplayable_six_rolls_again", "three_tries", "tokens_per_player"),
    *("teams", "play_for_places", "points", "turn_limit"),
)
_BY_STEP: Final = (3, HOME_BONUS + 1, PLACES, WAYS)  # Gait, count, source and way.

RULES: Final = record_type(
    **dict.fromkeys(_OPTIONS, ("i8")),
    arms="i8",
    home="i8",
    track_length="i8",
    shared_home="?",
    tokens_needed="i8",
    has_kicks="?",
    has_jumps="?",
    has_obstacles="?",  # Whether other tokens have a say in which steps there are.
    has_shelters="?",  # Whether they have a say in who can be captured.
    has_long_plays="?",
    has_token_actions="?",  # Whether its token says which play is meant.
    moves_partner="?",  # Whether a player who has finished does.
    always_moves_partner="?",
    lucky_rolls="i8",
    earns_roll="i8",  # What a play must have done to earn an extra roll,
    filters=("i8", (3,)),  # and to be kept, by each filter in turn.
    opponents=("i8", (SEATS,)),
    # By place.
    to_go=("i2", (PLACES,)),
    scores=("i2", (PLACES,)),
    progress=("f8", (PLACES,)),  # From 0 in the yard to 1 at the end of the way.
    lead=("i2", (PLACES,)),  # Lower for a place that is further on, and never equal.
    is_home=("u1", (PLACES,)),
    is_on_track=("u1", (PLACES,)),
    is_cell=("u1", (PLACES,)),
    # By seat and place.
    is_safe=("u1", (SEATS, PLACES)),
    squares=("i2", (SEATS, PLACES)),
    exposed=("i2", (SEATS, PLACES)),  # The set of seats that can ever capture there.
    start_of=("u1", (SEATS, PLACES)),  # The seat whose start it is, or NOBODY.
    meets=("u1", (SEATS, PLACES, SEATS)),  # By seat again: its place on that cell, or NOWHERE.
    prey=("u1", (SEATS, PLACES, SEATS)),  # The same, only where a landing has consequences.
    jumps=("u1", (3, SEATS, PLACES)),  # By gait first. 0 for no jump.
    # By gait, seat, target and source: the set of rolls that could land a token there.
    hits=("i8", (3, SEATS, PLACES, PLACES)),
    ways=("u1", _BY_STEP[:-1]),  # The set of those that exist.
    # By step.
    targets=("u1", _BY_STEP),
    between=("u1", _BY_STEP),  # The cell that a side kick needs empty. 0 for none.
    crossed=("u1", (*_BY_STEP, PLACES // 8 + 1)),  # The set of places where a wall bars it.
)

# A record lasts as long as its ruleset, so any number of rulesets can be in use at once.
_RECORDS: Final[WeakKeyDictionary[Ruleset, Record]] = WeakKeyDictionary()


def rules_record(rules: Ruleset) -> Record:
    """Return the options of *rules*, and the tables that the core gives for them."""
    if (record := _RECORDS.get(rules)) is None:
        if why := refusal(rules):
            raise InvalidRulesetError(f"{why}. Use legal_moves and apply")
        record = np.zeros(1, RULES)[0]
        _fill_options(record, rules)
        _fill_places(record, rules)
        _fill_meetings(record, rules)
        _fill_steps(record, rules)
        _RECORDS[rules] = record
    return record


def refusal(rules: Ruleset) -> str | None:
    """Say why *rules* cannot be compiled, if they cannot."""
    if not (own := own_rules(rules)):
        return None
    return f"compiled code cannot run your own filters or rules: {listed(map(repr, own))}"


def _fill_options(record: Record, rules: Ruleset) -> None:
    for option in _OPTIONS:
        record[option] = getattr(rules, option) or 0
    board, partner_tokens = rules.board, rules.partner_tokens
    record.arms, record.home, record.shared_home = board.arms, board.home - YARD, board.shared_home
    record.track_length = board.track_length
    record.tokens_needed = rules.tokens_to_win or rules.tokens_per_player
    record.has_kicks = rules.back_kicks or rules.side_kicks or rules.home_kicks
    record.has_jumps = bool(rules.jump_squares)
    narrows = rules.blocks or record.barriers or rules.clear_start or not rules.stacking
    record.has_obstacles = narrows or record.has_kicks
    guards = rules.blocks or rules.barriers or rules.safe_pairs or rules.repel
    record.has_shelters = guards or rules.capture_first
    record.has_long_plays = has_long_plays(rules)
    record.moves_partner = partner_tokens != "never"
    record.always_moves_partner = partner_tokens == "always"
    has_more = record.has_long_plays or record.has_kicks or record.always_moves_partner
    record.has_token_actions = not has_more
    rolls = FACES if rules.dice == 1 else combinations_with_replacement(FACES[::-1], 2)
    record.lucky_rolls = sum(1 << roll_code(roll) for roll in rolls if is_lucky(rules, roll))
    record.earns_roll = CAPTURED * rules.capture_bonus | CAME_HOME * rules.home_bonus
    kept = [CAPTURED if rule == MUST_CAPTURE else ENTERED for rule in dict.fromkeys(rules.filters)]
    kept = [FULL] * (rules.dice == 2) + kept
    record.filters[: len(kept)] = kept


def _fill_places(record: Record, rules: Ruleset) -> None:
    board = rules.board
    record.to_go[ABSENT], record.lead[ABSENT] = PLACES, 2 * PLACES  # Behind every real token.
    for position in board.positions:
        place, to_go = position - YARD, board.steps_to_go(position)
        record.to_go[place], record.scores[place] = to_go, score(rules, position)
        record.progress[place] = 1 - to_go / board.steps_to_go(YARD)
        record.lead[place] = 2 * to_go + (position > board.home)
        record.is_home[place] = board.is_home(position)
        record.is_on_track[place] = board.square(Color.RED, position) is not None
        record.is_cell[place] = board.cell(Color.RED, position) is not None


def _fill_meetings(record: Record, rules: Ruleset) -> None:
    board, reach = rules.board, reach_under(rules)
    opening = new_game(board.colors, rules)
    record.start_of, record.meets, record.prey = NOBODY, NOWHERE, NOWHERE
    for color in board.colors:
        record.opponents[color.seat] = seats(opponents(opening, color))
    for color, position in product(board.colors, board.positions):
        if (cell := board.cell(color, position)) is None:
            continue
        at, is_safe = (color.seat, position - YARD), cell in rules.safe_squares
        record.squares[at], record.is_safe[at] = cell, is_safe
        for other in board.colors:
            if (theirs := board.position(other, cell)) is None or theirs not in reach.progress:
                continue
            record.meets[at][other.seat] = place = theirs - YARD
            if place == ON_START:
                record.start_of[at] = other.seat
            if record.opponents[color.seat] >> other.seat & 1:
                if rules.repel or not is_safe:
                    record.prey[at][other.seat] = place
                is_safe_there = is_safe or (rules.own_start_safe and at[1] == ON_START)
                if not is_safe_there or (rules.barriers and place == ON_START):
                    record.exposed[at] |= 1 << other.seat
    jumps, hits = record.jumps, record.hits
    for gait, color, position in product(reach.gaits, board.colors, reach.progress):
        if (beyond := reach.jump(color, position, gait)) is not None:
            jumps[gait, color.seat, position - YARD] = beyond - YARD
        for target, rolls in reach.hits(color, position, gait).items():
            hits[gait, color.seat, target - YARD, position - YARD] = rolls


def _fill_steps(record: Record, rules: Ruleset) -> None:
    reach, ways, targets, crossed = reach_under(rules), record.ways, record.targets, record.crossed
    # A block in a column bars only a path that ends on it.
    can_bar = (record.is_on_track | rules.barriers).tolist()
    bonuses = {CAPTURE_BONUS: rules.capture_steps, HOME_BONUS: rules.home_steps}
    for gait, position, count in product(reach.gaits, reach.progress, [*FACES, *bonuses]):
        if count in bonuses:
            named = [("", paths.bonus_path(rules, position, bonuses[count]))]
        else:
            named = [
                ("", reach.forward(position, count, gait)),
                *reach.kicks(position, count, gait),
            ]
        for way, (name, path) in enumerate(named):
            if places := [at - YARD for at in path]:
                step = gait, count, position - YARD, way
                ways[step[:-1]] |= 1 << way
                targets[step] = places[-1]
                walls = sum({1 << at for at in places if can_bar[at] or at == places[-1]})
                crossed[step] = list(walls.to_bytes(crossed.shape[-1], "little"))
                if name == "side_kick" and (across := paths.crossing(rules.board, path[-2])):
                    record.between[step] = across.between - YARD
