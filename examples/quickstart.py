"""Play a whole game of each of five kinds of Ludo with random moves, and tell every move."""

import random

import ludo_rules as ludo
from ludo_rules import variants
from ludo_rules.words import tell

GAMES = {
    "Online Ludo": ludo.new_game(4, ludo.ONLINE),
    "Ludu": ludo.new_game(2, ludo.LUDU),
    "Ghanaian Ludu, with kicks": ludo.new_game(4, variants.GHANAIAN),
    "Nigerian Ludo, with two dice": ludo.new_game(4, variants.NIGERIAN),
    "Ludo for six": ludo.new_game(6, variants.SIX),
}


def play(state: ludo.State, dice: ludo.Dice, rng: random.Random) -> ludo.State:
    while not state.is_over:
        moves = ludo.legal_moves(state, dice.throw(state.rules))
        move = rng.choice(moves)  # A pass is a move, so there is always one.
        print(tell(move, state=state, with_roll=True))
        state = ludo.apply(state, move)
    return state


if __name__ == "__main__":
    results = []
    for seed, (name, opening) in enumerate(GAMES.items()):
        print(f"== {name}")
        end = play(opening, ludo.Dice(seed, off_board_chance=0.01), random.Random(seed))
        results.append(f"{name}: {end.winner} wins. Ranking: {', '.join(end.ranking)}")
    print("== Results", *results, sep="\n")
