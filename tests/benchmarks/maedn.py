"""Play `GERMAN` with ``tokens_out=0`` in step with OpenSpiel's ``maedn``, and stop at a difference.

Run ``python -m tests.benchmarks.maedn`` with the ``bench`` extra installed.
"""

import random

import attrs
import pyspiel

import ludo_rules as ludo
from ludo_rules import variants

RULES = attrs.evolve(variants.GERMAN, tokens_out=0)
GAMES = 300


def action_of(move):
    """OpenSpiel's action is 0 to pass, 1 to enter, and otherwise the token's position plus 2."""
    return 0 if move.is_pass else move.source + 2


def play_in_step(players, rng):
    """Return the rolls of one game in which both agree on every turn, legal move and the winner."""
    ours, rolls = ludo.new_game(players, RULES), 0
    theirs = pyspiel.load_game("maedn", {"players": players}).new_initial_state()
    while not ours.is_over:
        roll, rolls = rng.randint(1, 6), rolls + 1
        theirs.apply_action(roll - 1)
        moves = ludo.legal_moves(ours, roll)
        assert theirs.current_player() == ours.players.index(ours.turn), (ours, roll)
        assert theirs.legal_actions() == sorted(set(map(action_of, moves))), (ours, roll)
        move = rng.choice(moves)
        theirs.apply_action(action_of(move))
        ours = ludo.apply(ours, move)
    returns = theirs.returns()
    assert theirs.is_terminal()
    assert ours.players[returns.index(max(returns))] is ours.winner
    return rolls


if __name__ == "__main__":
    for players in 2, 3, 4:
        rolls = sum(play_in_step(players, random.Random(game)) for game in range(GAMES))
        print(f"{players} players: {GAMES} games and {rolls:,} rolls, all in step")
