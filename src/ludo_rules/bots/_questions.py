"""Questions that a bot, or a player's hint, asks about the dice and about a position."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import product
from math import ceil
from typing import Final, cast

import ludo_rules as ludo
from ludo_rules import OFF_BOARD, ONLINE, YARD, Color, Move, Roll, Ruleset, State
from ludo_rules._internal import (
    FACES,
    as_roll,
    check_ruleset,
    checked_chance,
    checked_count,
    checked_player,
    checked_token,
    movable_colors,
    steps_to_finish,
)
from ludo_rules._reach import reach_under

# By the number of dice: in how many ways each roll can fall. Whole numbers keep means exact.
WAYS: Final[Mapping[int, Counter[Roll]]] = {
    1: Counter(FACES),
    2: Counter(map(as_roll, product(FACES, FACES))),
}
_MAX_ROLLS: Final = 20  # Each is a level of recursion, and so long a turn counts for nothing.


def roll_chances(rules: Ruleset = ONLINE, *, off_board_chance: float = 0.0) -> dict[Roll, float]:
    """Return the chance of each roll that can count, for dice like `~ludo_rules.Dice`.

    ``OFF_BOARD`` is among them only under ``off_board_loss``. Otherwise such a roll is thrown
    again, which leaves the others their usual chances. Two dice give 21 pairs, the higher die
    first, and either die may leave the board.

    >>> from ludo_rules import bots
    >>> bots.roll_chances(LUDU, off_board_chance=0.25)
    {1: 0.125, 2: 0.125, 3: 0.125, 4: 0.125, 5: 0.125, 6: 0.125, OFF_BOARD: 0.25}
    """
    check_ruleset(rules)
    off_board_chance = checked_chance(off_board_chance)
    lost = off_board_chance if rules.off_board_loss else 0
    if rules.dice == 2:
        lost += (1 - lost) * lost
    ways = WAYS[rules.dice]
    chances = {roll: (1 - lost) * count / ways.total() for roll, count in ways.items()}
    if lost:
        chances[OFF_BOARD] = lost
    return chances


def steps_to_go(state: State, color: Color | str, token: int | None = None) -> int:
    """Return the steps that one token still needs, or that the player needs to finish.

    Leaving the yard is one step. Under ``tokens_to_win``, a player needs only the steps of
    that many leading tokens.

    >>> from ludo_rules import bots
    >>> state = State(tokens={"red": [50, HOME, HOME, YARD], "yellow": [YARD] * 4}, turn="red")
    >>> bots.steps_to_go(state, "red", 0), bots.steps_to_go(state, "red")
    (6, 63)
    """
    if token is None:
        player = checked_player(state, color)
        return steps_to_finish(state.tokens[player], state.rules)
    player, token = checked_token(state, color, token)
    return state.rules.board.steps_to_go(state.tokens[player][token])


def is_safe(state: State, color: Color | str, token: int) -> bool:
    """Tell whether a token cannot be captured where it stands, wherever the opponents go.

    That holds where it `~ludo_rules.is_protected` from every opponent who is still playing: on
    a safe square, in a block or a safe pair, and wherever they never come. Under ``home_kicks``
    they come into its column too.

    >>> from ludo_rules import bots
    >>> state = State(tokens={"red": [8, 9, 9, 52], "yellow": [YARD] * 4}, turn="red")
    >>> [bots.is_safe(state, "red", token) for token in range(4)]
    [True, False, False, True]
    """
    return not _hunters(state, color, token)


def capture_chance(state: State, color: Color | str, token: int, *, rolls: int = 4) -> float:
    """Return the chance that a token is captured before its owner's next turn.

    Turns are played out by the engine, so entry from the yard, chains of sixes, bonus rolls,
    blocks, kicks, jumps, filters and extra rules all count. The figure is exact under these
    assumptions:

    - If the owner is to move, their turn ends now, with every token where it is.
    - Each opponent who comes before the owner makes the capture as likely as they can.
    - Each of them finds the board as it is now, so their chances are independent.
    - The dice stay on the board.
    - A turn is followed for *rolls* rolls, not counting those that ``three_tries`` repeats.
      Two dice have far more plays, so a throw of them uses up two: the default is two throws.

    >>> from ludo_rules import bots
    >>> state = State(tokens={"red": [30, 0, 0, 0], "yellow": [YARD] * 4}, turn="yellow")
    >>> round(bots.capture_chance(state, "red", 0), 4)  # A 6 and a 4, or two 6s and a 4.
    0.0324
    """
    hunters = _hunters(state, color, token)
    throws = ceil(checked_count("rolls", rolls, 1, _MAX_ROLLS) / state.rules.dice)
    if state.is_over or not hunters:
        return 0.0
    owner, spared = Color(color), 1.0
    if state.turn is owner:
        state = ludo.skip_turn(state)
    while state.turn is not owner and not state.is_over:
        if movers := [mover for mover in movable_colors(state) if mover in hunters]:
            spared *= 1 - _chance_in_turn(state, movers, owner, token, throws)
        state = ludo.skip_turn(state)
    return 1 - spared


def _chance_in_turn(
    start: State, movers: list[Color], owner: Color, token: int, rolls: int
) -> float:
    """Return the best chance that the player to move has of taking the token with those colours."""
    hunter, rules, ways = start.turn, start.rules, WAYS[start.rules.dice]
    cell = cast("int", rules.board.cell(owner, start.tokens[owner][token]))  # It is in danger.
    goals = {color: rules.board.position(color, cell) for color in movers}
    within = reach_under(rules).within
    # Short cuts, where the way to a capture can be foreseen. An extra rule may do anything.
    must_be_near = not (rules.extra_rules or rules.partner_tokens == "once_finished")
    must_walk_there = must_be_near and not rules.jump_squares
    goes_to_yard = not (rules.extra_rules or rules.capture_to_start)

    def is_taken(state: State, move: Move, then: State) -> bool:
        if then.tokens[owner][token] == YARD:
            return True
        return not goes_to_yard and (owner, token) in ludo.captures(state, move)

    @cache
    def chance(state: State, rolls: int) -> float:
        dice = rolls * rules.dice + state.sixes * rules.bank_sixes
        are_far = (within(c, goal, dice).isdisjoint(state.tokens[c]) for c, goal in goals.items())
        if must_be_near and all(are_far):
            return 0.0
        total = 0.0
        for roll, count in ways.items():
            best = 0.0
            for move in ludo.legal_moves(state, roll):
                misses = all(step.target != goals.get(step.color) for step in move.steps)
                if rolls == 1 and must_walk_there and misses and not move.is_pass:
                    continue
                then = ludo.apply(state, move)
                if is_taken(state, move, then):
                    best = 1.0
                    break
                left = rolls - (then.tries <= state.tries)
                if left and then.turn is hunter and not then.is_over:
                    best = max(best, chance(then, left))
            total += count * best
        return total / ways.total()

    return chance(start, rolls)


def _hunters(state: State, color: Color | str, token: int) -> list[Color]:
    """Return the opponents who could capture a token where it stands."""
    checked_token(state, color, token)
    opponents = ludo.opponents(state, color)
    return [by for by in opponents if not ludo.is_protected(state, color, token, by)]
