"""How much a bot gives away against perfect play, in the largest game that we can solve.

That is `ONLINE` with two players and two tokens each. Name the bots to judge, or none for all:
``python -m tests.benchmarks.perfect_play learned my_bot.py:play --games 2000``.

A move's loss is the chance of winning after the best move, less that after the move played. A
game's losses add up to what the bot gives away, with next to none of the luck of the dice.

The solution is a yardstick. No bot of the package may look into it, or be trained on it.
"""

import argparse
import statistics
import time
from itertools import combinations_with_replacement
from random import Random

import numba
import numpy as np

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Color, bots

from .timing import machine

FACES = range(1, 7)
SIXES = 3
TOLERANCE = 1e-7
NO_MOVE = -1
Z = statistics.NormalDist().inv_cdf(0.975)


class Solution:
    """The exact chances in `ONLINE` for red and yellow, with so many *tokens* each.

    A *row* is a player's positions in order. The two sit opposite, so the game looks the same
    to both, and a state is the mover's row, the other's row and the sixes thrown.
    """

    def __init__(self, tokens=2):
        self.rules = ludo.Ruleset(tokens_per_player=tokens)
        self.opening = ludo.new_game(2, self.rules)
        # Nearest home first, so that one sweep carries the news a long way back.
        rows = combinations_with_replacement(range(YARD, HOME + 1), tokens)
        self.rows = {row: n for n, row in enumerate(sorted(rows, key=sum, reverse=True))}
        self.wins = np.full((len(self.rows), len(self.rows), SIXES), 0.5, np.float32)
        self.wins[0], self.wins[:, 0] = 1, 0  # The first row is all home.
        tables = self._moves(), self._captures()
        while sweep(self.wins, *tables) > TOLERANCE:
            pass

    def _moves(self):
        """By row, roll and token: the row after the move, and the position landed on."""
        moves = np.full((len(self.rows), 7, self.rules.tokens_per_player, 2), NO_MOVE, np.int16)
        for row, number in self.rows.items():
            for roll in FACES:
                for token, at in enumerate(row):
                    if path := ludo.forward_path(self.opening, Color.RED, at, roll):
                        after = sorted([*row[:token], path[-1], *row[token + 1 :]])
                        moves[number, roll, token] = self.rows[tuple(after)], path[-1]
        return moves

    def _captures(self):
        """By the other's row and the position landed on: the other's row afterwards."""
        captures = np.empty((len(self.rows), HOME + 1), np.int16)
        for target in range(HOME + 1):
            square = ludo.STANDARD_BOARD.square(Color.RED, target)
            exposed = square is not None and square not in self.rules.safe_squares
            hit = self.rules.board.position(Color.YELLOW, square) if exposed else None
            for row, number in self.rows.items():
                after = sorted(YARD if at == hit else at for at in row)
                captures[number, target] = self.rows[tuple(after)]
        return captures

    def chance(self, state, color):
        """Return the chance that *color* wins, if both play perfectly."""
        if state.is_over:
            return float(color in state.winners)
        (other,) = ludo.opponents(state, state.turn)
        mover, waiter = (self.rows[tuple(sorted(state.tokens[c]))] for c in (state.turn, other))
        wins = float(self.wins[mover, waiter, state.sixes])
        return wins if color is state.turn else 1 - wins

    def play(self, state, moves, rng):
        """The perfect player, as a bot."""
        return max(moves, key=lambda move: self.chance(ludo.apply(state, move), state.turn))

    def loss(self, bot, number):
        """Return what *bot* gives away in one game against the perfect player."""
        state, dice, rng, lost = self.opening, ludo.Dice(number), Random(number), 0.0
        color = state.players[number % 2]
        while not state.is_over:
            roll = dice.roll()
            after = best = ludo.apply(state, bots.choose(self.play, state, roll, rng))
            if state.turn is color:
                after = ludo.apply(state, bots.choose(bot, state, roll, rng))
                lost += self.chance(best, color) - self.chance(after, color)
            state = after
        return lost


@numba.njit
def sweep(wins, moves, captures):
    """Improve the chance in every state by looking one roll ahead, and return the largest change.

    Captures send the game round in circles, so no order of the states would settle it in one go.
    """
    change = 0.0
    for first in range(1, len(wins)):
        for second in range(1, first + 1):
            # A pass leads from each of these to the other, so they are improved together.
            for mover, other in (first, second), (second, first), (first, second):
                passing = 1.0 - wins[other, mover, 0]
                plain = 0.0
                for roll in range(1, 6):
                    plain += best_play(wins, moves, captures, mover, other, roll, 0, passing)
                for sixes in range(SIXES):
                    six = passing
                    if sixes + 1 < SIXES:
                        six = best_play(wins, moves, captures, mover, other, 6, sixes + 1, passing)
                    chance = np.float32((plain + six) / 6)
                    change = max(change, abs(chance - wins[mover, other, sixes]))
                    wins[mover, other, sixes] = chance
    return change


@numba.njit(inline="always")
def best_play(wins, moves, captures, mover, other, roll, sixes, passing):
    """Return the mover's chance after the best move, or *passing* if there is none."""
    best = -1.0
    for token in range(moves.shape[2]):
        mine, target = moves[mover, roll, token, 0], moves[mover, roll, token, 1]
        if mine != NO_MOVE:
            theirs = captures[other, target]
            if roll == 6 or theirs != other or target == HOME:
                best = max(best, wins[mine, theirs, sixes])
            else:
                best = max(best, 1.0 - wins[theirs, mine, 0])
    return passing if best < 0 else best


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="*", default=list(bots.BOTS))
    parser.add_argument("--games", type=int, default=2000, help="default: %(default)s")
    options = parser.parse_args()
    if options.games < 2:
        parser.error("it takes at least 2 games to tell the margin")
    try:
        entrants = {name: bots.load(name) for name in options.bots}
    except ludo.LudoError as error:
        parser.error(str(error))

    print(machine())
    start, solution = time.process_time(), Solution()
    print(
        f"{solution.wins.size:,} states solved in {time.process_time() - start:.0f} s: "
        f"red wins {solution.chance(solution.opening, Color.RED):.4%}"
    )
    for name, bot in entrants.items():
        losses = [100 * solution.loss(bot, number) for number in range(options.games)]
        margin = Z * statistics.stdev(losses) / options.games**0.5
        print(f"{name}: {statistics.mean(losses):.3f} ± {margin:.3f} points a game", flush=True)


if __name__ == "__main__":
    main()
