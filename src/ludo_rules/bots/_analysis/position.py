"""Questions that a bot, or a player's hint, asks about a position."""

from functools import cache
from typing import Final

from ludo_rules import (
    HOME,
    OFF_BOARD,
    ONLINE,
    YARD,
    Color,
    InvalidStateError,
    Roll,
    Ruleset,
    State,
    apply,
    legal_moves,
    opponents,
    skip_turn,
    square,
)
from ludo_rules._internal import (
    FACES,
    check_ruleset,
    check_state,
    checked_chance,
    checked_count,
    listed,
    quote,
    steps_to_finish,
    whole,
)

_MAX_ROLLS: Final = 20  # Each is a level of recursion, and so long a turn counts for nothing.


def steps_to_go(state: State, color: Color | str, token: int | None = None) -> int:
    """Return the steps that one token still needs, or that the player needs to finish.

    Leaving the yard is one step. Under ``tokens_to_win``, a player needs only the steps of
    that many leading tokens.

    >>> from ludo_rules import bots
    >>> state = State(tokens={"red": [50, HOME, HOME, YARD], "yellow": [YARD] * 4}, turn="red")
    >>> bots.steps_to_go(state, "red", 0), bots.steps_to_go(state, "red")
    (6, 63)
    """
    if token is not None:
        position = _position(state, color, token)
        return state.rules.board.steps_to_go(position)
    return steps_to_finish(_row(state, color), state.rules)


def is_safe(state: State, color: Color | str, token: int) -> bool:
    """Tell whether a token cannot be captured where it stands, wherever the opponents go.

    That holds off the track, on a safe square, in a pair under ``blocks`` or ``safe_pairs``,
    and on a square that no opponent still playing ever crosses.

    >>> from ludo_rules import bots
    >>> state = State(tokens={"red": [8, 9, 9, 52], "yellow": [YARD] * 4}, turn="red")
    >>> [bots.is_safe(state, "red", token) for token in range(4)]
    [True, False, False, True]
    """
    return not _exposure(state, color, token)


def roll_chances(rules: Ruleset = ONLINE, *, off_board_chance: float = 0.0) -> dict[Roll, float]:
    """Return the chance of each roll that can count, for a die like `~ludo_rules.Dice`.

    ``OFF_BOARD`` is among them only under ``off_board_loss``. Otherwise such a die is thrown
    again, which leaves each face its sixth.

    >>> from ludo_rules import bots
    >>> bots.roll_chances(LUDU, off_board_chance=0.25)
    {1: 0.125, 2: 0.125, 3: 0.125, 4: 0.125, 5: 0.125, 6: 0.125, OFF_BOARD: 0.25}
    """
    check_ruleset(rules)
    off_board_chance = checked_chance(off_board_chance)
    lost = off_board_chance if rules.off_board_loss else 0
    chances: dict[Roll, float] = dict.fromkeys(FACES, (1 - lost) / len(FACES))
    if lost:
        chances[OFF_BOARD] = lost
    return chances


def capture_chance(state: State, color: Color | str, token: int, *, rolls: int = 4) -> float:
    """Return the chance that a token is captured before its owner's next turn.

    Turns are played out by the engine, so entry from the yard, chains of sixes, bonus rolls,
    blocks and filters all count. The figure is exact under these assumptions:

    - If the owner is to move, their turn ends now, with every token where it is.
    - Each opponent who comes before the owner makes the capture as likely as they can.
    - Each of them finds the board as it is now, so their chances are independent.
    - The die stays on the board.
    - A turn is followed for *rolls* rolls, not counting those that ``three_tries`` repeats.

    >>> from ludo_rules import bots
    >>> state = State(tokens={"red": [30, 0, 0, 0], "yellow": [YARD] * 4}, turn="yellow")
    >>> round(bots.capture_chance(state, "red", 0), 4)  # A 6 and a 4, or two 6s and a 4.
    0.0324
    """
    rolls = checked_count("rolls", rolls, 1, _MAX_ROLLS)
    exposure = _exposure(state, color, token)
    if state.is_over or not exposure:
        return 0.0
    owner, spared = Color(color), 1.0
    if state.turn is owner:
        state = skip_turn(state)
    while state.turn is not owner:
        if state.turn in exposure:
            spared *= 1 - _chance_in_turn(state, owner, token, exposure[state.turn], rolls)
        state = skip_turn(state)
    return 1 - spared


def _chance_in_turn(start: State, owner: Color, token: int, goal: int, rolls: int) -> float:
    """Return the best chance that the player to move has of taking the token, on *goal*."""
    hunter = start.turn

    @cache
    def chance(state: State, rolls: int) -> float:
        if not any(0 < pips_between(at, goal) <= 6 * rolls for at in state.tokens[hunter]):
            return 0.0
        total = 0.0
        for roll in FACES:
            best = 0.0
            for move in legal_moves(state, roll):
                if rolls == 1 and not move.is_pass and move.target != goal:
                    continue  # A miss with the last roll.
                then = apply(state, move)
                if not move.is_pass and then.tokens[owner][token] == YARD:
                    best = 1.0
                    break
                if then.turn is hunter and not then.is_over:
                    best = max(best, chance(then, rolls - (then.tries <= state.tries)))
            total += best
        return total / len(FACES)

    return chance(start, rolls)


def pips_between(source: int, target: int) -> int:
    """Return how far a token has to go, where leaving the yard takes up a whole 6."""
    return target + 6 if source == YARD else target - source


def is_sheltered(rules: Ruleset, track_square: int, stack: int) -> bool:
    """Tell whether so many tokens of one colour are out of harm's way on a square."""
    return track_square in rules.safe_squares or (stack > 1 and (rules.blocks or rules.safe_pairs))


def _exposure(state: State, color: Color | str, token: int) -> dict[Color, int]:
    """Return, for each opponent who could capture a token, the position that they must land on."""
    position = _position(state, color, token)
    at = square(color, position)
    if at is None or is_sheltered(state.rules, at, state.tokens[color].count(position)):
        return {}
    goals = {rival: state.rules.board.position(rival, at) for rival in opponents(state, color)}
    return {rival: goal for rival, goal in goals.items() if goal is not None and goal <= HOME}


def _row(state: State, color: Color | str) -> tuple[int, ...]:
    check_state(state)
    if Color(color) not in state.tokens:
        raise InvalidStateError(f"{color} is not seated: choose {listed(state.players, 'or')}")
    return state.tokens[color]


def _position(state: State, color: Color | str, token: int) -> int:
    row = _row(state, color)
    index = whole(token, 0, len(row) - 1)
    if index is None:
        own = listed(range(len(row)), "or")
        raise InvalidStateError(f"{color} has no token {quote(token)}: choose {own}")
    return row[index]
