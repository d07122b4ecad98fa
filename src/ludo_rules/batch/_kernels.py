"""The rules once more, on records, and the compiled loops that run them.

`playouts` and `Batch` share these rules, so what the tests prove of one holds for the other.
Nothing here checks a roll or the length of an array: the callers do.
"""

from typing import Any, Final, TypeAlias

import numpy as np

from ludo_rules._internal import MAX_TOKENS

from ._compiling import inlined, kernel
from ._records import ACTIONS, IN_YARD, NO_FACE, PASS, SEATS, WALL

# Compiled code reads a record's fields as attributes, which NumPy's types cannot express.
Game: TypeAlias = Any
Rules: TypeAlias = Any
Array: TypeAlias = Any


# The rules. Where dice decide a condition it is written with & and |, not `and` and `or`:
# a branch that the processor guesses wrong costs about as much as the rest of the roll.


def _next_seat(active: int, seat: int) -> int:
    clockwise = ((seat + step) % SEATS for step in range(1, SEATS))
    return next((other for other in clockwise if active >> other & 1), seat)


# By set of active seats, and seat.
_NEXT_SEAT: Final[Array] = np.array(
    [[_next_seat(active, seat) for seat in range(SEATS)] for active in range(1 << SEATS)], np.uint8
)


@inlined
def _movable(game: Game, rules: Rules, roll: int) -> int:
    """Return the set of tokens that can play *roll*."""
    seat = game.turn
    barred = WALL | _blocks_against(game, rules) if rules.blocks else WALL
    tokens = 0
    for token in range(MAX_TOKENS):
        crossed = rules.crossed[seat, roll, game.distances[seat, token]]
        tokens |= (crossed & barred == 0) << token
    return 0 if _is_third_six(game, roll) else tokens


@inlined
def _is_third_six(game: Game, roll: int) -> bool:
    return bool((game.sixes == 2) & (roll == 6))


@inlined
def _blocks_against(game: Game, rules: Rules) -> int:
    blocks = 0
    for other in range(SEATS):
        if rules.opponents[game.turn] >> other & 1:
            seen = 0
            for token in range(MAX_TOKENS):
                square = rules.squares[other, game.distances[other, token]]
                blocks |= seen & square
                seen |= square
    return blocks


@inlined
def _play(game: Game, rules: Rules, roll: int, action: int) -> None:
    """Play a legal action in a game that is on."""
    if action == PASS:
        _pass(game, rules, roll)
        return
    seat = game.turn
    target = rules.targets[roll, game.distances[seat, action]]
    captured = _meets_opponent(game, rules, target) and _capture(game, rules, target)
    game.distances[seat, action] = target
    game.tries = 0
    again = (roll == 6) | (captured & rules.capture_bonus)
    if target == 0:
        again |= rules.home_bonus
        if MAX_TOKENS - _count(game, seat, target) == rules.spare_tokens:
            _finish(game, rules)
            return
    _end_roll(game, rules, roll, again)


@inlined
def _count(game: Game, seat: int, distance: int) -> int:
    count = 0
    for token in range(MAX_TOKENS):
        count += game.distances[seat, token] == distance
    return count


@inlined
def _meets_opponent(game: Game, rules: Rules, target: int) -> bool:
    """Tell whether `_capture` has anything to decide. This compiles to one vector comparison."""
    found = False
    for other in range(SEATS):
        for token in range(MAX_TOKENS):
            found |= game.distances[other, token] == rules.exposed[game.turn, target, other]
    return found


@inlined
def _capture(game: Game, rules: Rules, target: int) -> bool:
    """Send back the tokens that the mover lands on, and tell whether there were any."""
    captured = False
    for other in range(SEATS):
        hit = rules.exposed[game.turn, target, other]
        victims = _count(game, other, hit)
        if victims and not (victims > 1 and rules.safe_pairs):
            captured = True
            for token in range(MAX_TOKENS):
                if game.distances[other, token] == hit:
                    game.distances[other, token] = IN_YARD
    return captured


@inlined
def _pass(game: Game, rules: Rules, roll: int) -> None:
    if roll == NO_FACE and not rules.off_board_loss:
        return
    if roll == NO_FACE or _is_third_six(game, roll):
        again = False
    elif rules.three_tries and game.tries < 2 and not _has_token_in_play(game):
        game.tries += 1
        again = True
    else:
        again = (roll == 6) & rules.unplayable_six_rolls_again
    _end_roll(game, rules, roll, again)


@inlined
def _has_token_in_play(game: Game) -> bool:
    found = False
    for token in range(MAX_TOKENS):
        found |= 0 < game.distances[game.turn, token] < IN_YARD
    return found


@inlined
def _end_roll(game: Game, rules: Rules, roll: int, again: bool) -> None:
    game.sixes = (game.sixes + 1) * (again & (roll == 6) & rules.third_six_forfeits)
    game.tries *= again
    game.turn = game.turn if again else _NEXT_SEAT[game.active, game.turn]


@inlined
def _finish(game: Game, rules: Rules) -> None:
    """Settle a game in which the mover has just brought enough tokens home."""
    seat = first = game.turn
    place = 1
    for other in range(SEATS):
        place += game.finished[other] > 0
        if game.finished[other] == 1:
            first = other
    game.finished[seat] = place
    game.active &= ~(1 << seat)
    game.sixes = 0

    if rules.teams:
        if game.active & ~rules.opponents[seat] == 0:
            game.winners = game.seated & ~rules.opponents[seat]
    elif not rules.play_for_places or game.active & (game.active - 1) == 0:  # One is left.
        game.winners = 1 << first
    if not game.winners:
        for token in range(MAX_TOKENS):
            if game.distances[seat, token]:
                game.distances[seat, token] = IN_YARD
        game.turn = _NEXT_SEAT[game.active, seat]


# Stepping.


@inlined
def _legal(game: Game, rules: Rules, roll: int) -> int:
    """Return the set of legal actions. A game that is over can only pass."""
    tokens = 0 if game.winners else _movable(game, rules, roll)
    return tokens | (tokens == 0) << PASS


@kernel
def fill_mask(games: Array, rules: Rules, rolls: Array, mask: Array) -> None:
    """Mark each game's legal actions in its row of *mask*."""
    for index in range(len(games)):
        legal = _legal(games[index], rules, rolls[index])
        for action in range(ACTIONS):
            mask[index, action] = legal >> action & 1


@kernel
def merge_twins(games: Array, mask: Array) -> None:
    """Take each token that stands with an earlier one out of *mask*."""
    for index in range(len(games)):
        game = games[index]
        seen = 0
        for token in range(MAX_TOKENS):
            place = 1 << game.distances[game.turn, token]
            mask[index, token] &= seen & place == 0
            seen |= place


@kernel
def step(games: Array, rules: Rules, rolls: Array, actions: Array) -> int:
    """Play each game's action in place, up to an illegal one. Return how many were played."""
    for index in range(len(games)):
        game, roll, action = games[index], rolls[index], actions[index]
        if action >= ACTIONS or not _legal(game, rules, roll) >> action & 1:
            return index
        if not game.winners:
            _play(game, rules, roll, action)
    return len(games)


# Playouts.

# Twelve lots divide evenly among one to four tokens. By set of movable tokens and lot: the action.
_LOTS: Final = 12
_DRAWN: Final[Array] = np.array(
    [
        np.resize([token for token in range(MAX_TOKENS) if tokens >> token & 1] or PASS, _LOTS)
        for tokens in range(1 << MAX_TOKENS)
    ],
    np.uint8,
)
_GAMMA: Final = np.uint64(0x9E3779B97F4A7C15)


@inlined
def _mix(counter: np.uint64) -> np.uint64:
    """Return SplitMix64's random bits for a counter that goes up in steps of `_GAMMA`."""
    bits = (counter ^ counter >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@inlined
def _below(count: int, bits: np.uint64) -> int:
    """Return a number below *count* from the low 32 of *bits*, even to one part in 10**8."""
    return np.int64(np.uint32(bits)) * count >> 32  # type: ignore[return-value]


@kernel
def play_out(games: Array, rules: Rules, key: int, off_board_chance: float) -> int:
    """Play each game to its end with random moves, in place, and return the rolls thrown.

    A game's dice depend on nothing but *key* plus its index, so work can be shared out freely.
    """
    rolls = 0
    for index in range(len(games)):
        game = games[index]
        counter = _mix(np.uint64(key + index) * _GAMMA)
        while not game.winners:
            counter += _GAMMA
            bits = _mix(counter)
            roll, lot = _below(6, bits) + 1, _below(_LOTS, bits >> np.uint64(32))
            if off_board_chance and _mix(bits) < off_board_chance * 2.0**64:
                roll = NO_FACE
            _play(game, rules, roll, _DRAWN[_movable(game, rules, roll), lot])
            rolls += 1
    return rolls
