"""Running the engine on arrays of games, and the dice for that."""

from typing import Final

import numpy as np

from ludo_rules._internal import MAX_TOKENS

from .compiling import copy_record, inlined, kernel, wide
from .engine import list_plays, merge_plays, new_room, play_one_step
from .records import GAME, NO_FACE, SECOND_DIE, Array, Record, Records

PASS: Final = MAX_TOKENS  # The action that passes, where the others are tokens.
MOST_ROLLS: Final = 10**7  # No game takes so many, unless it cannot end.

# Luck comes from SplitMix64: a counter that goes up in steps of this size, and is then mixed.
_GAMMA: Final = np.uint64(0x9E3779B97F4A7C15)


@inlined
def _mix(counter: np.uint64) -> np.uint64:
    """Return the random bits for a counter."""
    bits = (counter ^ counter >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@inlined
def _throw(rules: Record, bits: np.uint64, off_board_chance: float) -> int:
    """Return a roll from the low 32 of *bits*, even to one part in 10**8."""
    if off_board_chance and _mix(bits) >= (1 - off_board_chance) ** rules.dice * 2.0**64:
        return NO_FACE
    spread = 6 * wide(bits & np.uint64(0xFFFFFFFF))
    one, other = 1 + (spread >> 32), 1 + (6 * (spread & 0xFFFFFFFF) >> 32)
    return one if rules.dice == 1 else one + SECOND_DIE * other


@kernel
def _throw_each(rules: Record, keys: Array, off_board_chance: float, rolls: Array) -> None:
    for index in range(len(keys)):
        rolls[index] = _throw(rules, _mix(keys[index] * _GAMMA), off_board_chance)


def throws(rules: Record, keys: Array, off_board_chance: float = 0.0) -> Array:
    """Return a roll for each of *keys*. It depends on nothing but that key."""
    rolls = np.empty(len(keys), np.uint8)
    _throw_each(rules, np.array(keys, np.uint64), float(off_board_chance), rolls)
    return rolls


@kernel
def play_out(rules: Record, games: Array, key: int, off_board_chance: float, room: Record) -> int:
    """Play each game to its end at random, in place, and return the rolls thrown.

    A game's dice depend on nothing but *key* plus its index, so work can be shared out freely.
    The work stops at a game that is not over after `MOST_ROLLS`.
    """
    total, must_list = 0, rules.has_long_plays or rules.moves_partner or rules.filters[0] > 0
    for index in range(len(games)):
        game, counter, rolls = games[index], _mix(np.uint64(key + index) * _GAMMA), 0
        while not game.winners:
            if rolls == MOST_ROLLS:
                return total
            counter += _GAMMA
            bits = _mix(counter)
            roll = _throw(rules, bits, off_board_chance)
            if must_list:
                found = list_plays(rules, game, roll, room)
                copy_record(game, room.plays[wide(bits >> np.uint64(32)) * found >> 32].game)
            else:
                play_one_step(rules, game, roll, wide(bits >> np.uint64(32)))
            rolls += 1
        total += rolls
    return total


def tools_for(rules: Record) -> tuple[Array, Array]:
    """Return the rules and a room, each in an array of one. A kernel is slow to take a record."""
    return rules.base, new_room().base


# Which plays of a roll `follow` gives.
EACH_RESULT: Final = 0  # The first that leads to it.
EACH_ACTION: Final = 1  # Without its next state, since there may be thousands.
GIVEN_ACTION: Final = 2  # Or none, if that is illegal.


@kernel
def _follow(
    tools: Array, which: int, given: Array, found: Array, first: int, filled: int
) -> tuple[int, int]:
    """Go on from the *first* game while there is room. Return the next game and the next row."""
    (rulesets, rooms), (games, rolls, wanted), (parents, actions, after) = tools, given, found
    rules, room = rulesets[0], rooms[0]
    for parent in range(first, len(games)):
        plays = list_plays(rules, games[parent], wide(rolls[parent]), room)
        if which == EACH_RESULT:
            plays = merge_plays(rules, room, plays)
        if filled + (1 if which == GIVEN_ACTION else plays) > len(parents):
            return parent, filled
        for number in range(plays):
            action = index = wide(room.firsts[number]) if which == EACH_RESULT else number
            play = room.plays[index]
            if rules.has_token_actions:
                action = play.movers[0] % MAX_TOKENS if play.length else PASS
            if which != GIVEN_ACTION or action == wanted[parent]:
                parents[filled], actions[filled] = parent, action
                if which != EACH_ACTION:
                    copy_record(after[filled], play.game)
                filled += 1
    return len(games), filled


def follow(
    rules: Record, games: Records, rolls: Array, which: int, wanted: Array = ()
) -> tuple[Array, Array, Records]:
    """Return the game, the action and the next state of some plays of each roll, in order."""
    given = games, np.array(rolls, np.uint8), np.array(wanted, np.intp)
    # Enough rows for most rolls. The arrays grow if there are more.
    tools, size = tools_for(rules), len(games) * (1 if which == GIVEN_ACTION else 4)
    after = np.empty(0 if which == EACH_ACTION else size, GAME)
    found = np.empty(size, np.intp), np.empty(size, np.intp), after
    done = filled = 0
    while done < len(games):
        done, filled = _follow(tools, which, given, found, done, filled)
        size = filled if done == len(games) else 2 * size
        for column in found[:2] if which == EACH_ACTION else found:
            column.resize(size, refcheck=False)
    return found


def successors(rules: Record, games: Records, rolls: Array) -> tuple[Array, Array, Records]:
    """Return the game, the action and the next state of each real choice, in order."""
    return follow(rules, games, rolls, EACH_RESULT)
