"""Games of the network against `heuristic` or `random`, compiled, to pin a win rate down.

A margin of 0.3 points takes 100,000 games, which is hours in plain Python. So `heuristic` is
written once more here, and a test holds it to the real one. The network plays races by itself.
"""

from typing import NamedTuple

import numba
import numpy as np

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Color
from ludo_rules.batch._kernels import _count, _movable, _play
from ludo_rules.batch._network.evaluation import new_judge
from ludo_rules.batch._network.playing import best_action, choices
from ludo_rules.batch._network.tables import weights_record
from ludo_rules.batch._records import PASS, game_records
from ludo_rules.bots._learned import network_of

SQUARES = ludo.STANDARD_BOARD.track_length
OFF_TRACK = -1


class Habits(NamedTuple):
    """What `heuristic` knows, by seat and distance, and room for it to work in."""

    worth: np.ndarray
    squares: np.ndarray
    reach: np.ndarray  # Also by the square threatened.
    safe: np.ndarray  # By square.
    prizes: np.ndarray
    row: np.ndarray


def habits(rules):
    positions = np.arange(HOME, YARD - 1, -1)
    haste = (rules.tokens_per_player / (rules.tokens_to_win or rules.tokens_per_player)) ** 2
    steps = np.minimum(positions, rules.board.entry + 1)
    worth = (97 + haste * (steps + 0.01 * steps**2 + 26 * (positions == HOME))) * (positions > YARD)
    squares = np.full((len(Color), len(positions)), OFF_TRACK)
    reach = np.zeros((*squares.shape, SQUARES))
    for color in Color:
        for ahead in range(rules.board.entry + 1):
            square = squares[color.seat, HOME - ahead] = ludo.STANDARD_BOARD.square(color, ahead)
            pips = np.where(positions == YARD, ahead + 6, ahead - positions)
            reach[color.seat, :, square] = np.select(
                [pips <= 0, pips <= 6, pips <= 12], [0, 1, 0.2]
            )
    safe = np.isin(range(SQUARES), list(rules.safe_squares))
    return Habits(worth, squares, reach, safe, np.zeros(SQUARES), np.zeros(PASS, np.uint8))


@numba.njit(_nrt=False)
def is_needed(row, token, rules):
    leaders = 0
    for other in range(len(row)):
        leaders += row[other] < row[token] + (other < token)
    return leaders < len(row) - rules.spare_tokens


@numba.njit(_nrt=False)
def is_sheltered(square, stack, rules, known):
    return known.safe[square] or (stack > 1 and (rules.blocks or rules.safe_pairs))


@numba.njit(_nrt=False)
def token_value(game, rules, known, distance, stack):
    worth, square = known.worth[distance], known.squares[game.turn, distance]
    if square == OFF_TRACK:
        return worth
    prey = threat = 0.0
    for gap in range(13):
        ahead = (square + gap) % SQUARES
        prey += known.prizes[ahead] * known.reach[game.turn, distance, ahead]
    chase = 0.13 * prey / stack
    if is_sheltered(square, stack, rules, known):
        return worth + 5 + chase
    for seat in range(len(game.distances)):
        if (rules.opponents[game.turn] & game.active) >> seat & 1:
            for theirs in game.distances[seat]:
                threat += known.reach[seat, theirs, square] / _count(game, seat, theirs)
    return worth * (1 - 0.07 - 0.2 * threat) + chase


@numba.njit(_nrt=False)
def heuristic(game, rules, known, roll):
    actions = choices(game, rules, roll)
    if actions == 1 << PASS:
        return PASS
    for square in range(SQUARES):
        known.prizes[square] = 0
    for seat in range(len(game.distances)):
        if (rules.opponents[game.turn] & game.active) >> seat & 1:
            for token, distance in enumerate(game.distances[seat]):
                square, stack = known.squares[seat, distance], _count(game, seat, distance)
                exposed = square != OFF_TRACK and not is_sheltered(square, stack, rules, known)
                if exposed and is_needed(game.distances[seat], token, rules):
                    known.prizes[square] += known.worth[distance]

    best, highest, row = PASS, -np.inf, known.row
    for action in range(PASS):
        if actions >> action & 1:
            for token in range(len(row)):
                row[token] = game.distances[game.turn, token]
            row[action] = rules.targets[roll, row[action]]
            square = known.squares[game.turn, row[action]]
            value, finishes = 0.0 if square == OFF_TRACK else known.prizes[square], True
            for token in range(len(row)):
                if is_needed(row, token, rules):
                    stack = 0
                    for other in row:
                        stack += other == row[token]
                    value += token_value(game, rules, known, row[token], stack)
                    finishes &= row[token] == 0
            if finishes:
                return action
            if value > highest + 1e-9:
                best, highest = action, value
    return best


@numba.njit
def count_wins(opening, judge, known, at_random, seats, games, seed):
    np.random.seed(seed)
    playing, spare, wins = opening.copy(), opening.copy(), 0
    for number in range(games):
        playing[0] = opening[0]
        game, seat = playing[0], seats[number % len(seats)]
        while not game.winners:
            roll = np.random.randint(1, 7)
            if not judge.rules.opponents[seat] >> game.turn & 1:
                action = best_action(game, judge, roll, spare)
            elif at_random:
                action, movable = PASS, _movable(game, judge.rules, roll)
                while movable and not movable >> action & 1:
                    action = np.random.randint(PASS)
            else:
                action = heuristic(game, judge.rules, known, roll)
            _play(game, judge.rules, roll, action)
        wins += game.winners >> seat & 1
    return wins


def win_rate(bot, opponent, opening, games, seed):
    """Return the share of games that the network of *bot* wins, taking each seat in turn."""
    judge = new_judge(opening.rules, weights_record(network_of(bot)))
    seats = np.array([color.seat for color in opening.players])
    at_random = {"random": True, "heuristic": False}[opponent]
    start = game_records([opening])
    return count_wins(start, judge, habits(opening.rules), at_random, seats, games, seed) / games
