"""Choosing moves by the network, and the compiled loops that do it for many games."""

import numpy as np

from ludo_rules._internal import MAX_TOKENS

from .._kernels import _GAMMA, Array, Game, Rules, _below, _mix, _movable, _play
from .._records import NO_FACE, PASS, SEATS
from .evaluation import Judge, compiled, evaluate


@compiled
def choices(game: Game, rules: Rules, roll: int) -> int:
    """Return the set of actions that differ: of several tokens on one position, the first."""
    movable = _movable(game, rules, roll)
    seen = actions = 0
    for token in range(MAX_TOKENS):
        place = 1 << game.distances[game.turn, token]
        actions |= (movable & 1 << token) * (seen & place == 0)
        seen |= place
    return actions or 1 << PASS


@compiled
def try_out(games: Array, rules: Rules, game: Game, roll: int, action: int) -> Game:
    """Return what an action makes of *game*, which is written to the first of *games*."""
    games[0] = game
    _play(games[0], rules, roll, action)
    return games[0]


@compiled
def best_action(game: Game, judge: Judge, roll: int, spare: Array) -> int:
    """Return the action that leaves the mover the highest chance. *spare* has room for a game."""
    actions = choices(game, judge.rules, roll)
    forced = actions & (actions - 1) == 0
    best, highest = PASS, -1.0
    for action in range(PASS):
        if actions >> action & 1:
            if forced:
                return action
            after = try_out(spare, judge.rules, game, roll, action)
            if after.winners or (after.finished[game.turn] and not judge.features.teams):
                return action
            evaluate(after, judge)
            if judge.work.chances[game.turn] > highest:
                best, highest = action, judge.work.chances[game.turn]
    return best


@compiled
def fill_chances(games: Array, judge: Judge, chances: Array) -> None:
    """Put each game's chances of winning in its row of *chances*."""
    for index in range(len(games)):
        game, first = games[index], -1
        for seat in range(SEATS):
            if game.finished[seat] == 1 and not judge.features.teams:
                first = seat  # The others may play on, but only for places.
        evaluate(game, judge)
        for seat in range(SEATS):
            chances[index, seat] = judge.work.chances[seat] if first < 0 else seat == first


@compiled
def play_out(
    games: Array, judge: Judge, key: int, off_board_chance: float, spare: Array, thrown: Array
) -> int:
    """Play each game to its end by the network, in place, and return the rolls thrown.

    Each seat has dice of its own, which depend on nothing but *key* plus the game's index. So a
    player is as lucky from one state as from another, and the states can be told apart sooner.
    *thrown* has room for a counter for each seat.
    """
    rolls = 0
    for index in range(len(games)):
        game, seed = games[index], _mix(np.uint64(key + index) * _GAMMA)
        for seat in range(SEATS):
            thrown[seat] = _mix(seed + np.uint64(seat) * _GAMMA)
        while not game.winners:
            thrown[game.turn] += _GAMMA
            bits = _mix(thrown[game.turn])
            lost = _mix(bits) < off_board_chance * 2.0**64
            roll = NO_FACE if lost else _below(6, bits) + 1
            _play(game, judge.rules, roll, best_action(game, judge, roll, spare))
            rolls += 1
    return rolls
