"""Play a whole game of online Ludo, then one of Ghanaian Ludu, and tell each from its events."""

import random

import ludo_rules as ludo

WHY = {
    "no_move": "cannot move",
    "third_six": "forfeits a third 6",
    "off_board": "loses the throw",
    "six": "the 6",
    "capture": "the capture",
    "home": "getting home",
}


def tell(event: ludo.Event) -> str | None:
    """Put an event into words, or return None if it goes without saying."""
    match event:
        case ludo.Moved(token=token, source=ludo.YARD):
            return f"enters token {token}"
        case ludo.Moved(token=token, source=source, path=path):
            return f"moves token {token} from {source} to {path[-1]}"
        case ludo.Captured(player=victim, token=token):
            return f"captures {victim}'s token {token}"
        case ludo.ReachedHome():
            return "reaches home"
        case ludo.Passed(reason=reason):
            return WHY[reason]
        case ludo.ExtraRoll(reasons=reasons):
            return f"rolls again for {' and '.join(WHY[reason] for reason in reasons)}"
        case ludo.Finished():
            return "finishes"
    return None


def play(state: ludo.State, dice: ludo.Dice, rng: random.Random) -> None:
    while not state.is_over:
        roll = dice.roll()
        move = rng.choice(
            ludo.legal_moves(state, roll)
        )  # A pass is a move, so there is always one.
        story = filter(None, map(tell, ludo.events_for(state, move)))
        print(f"{move.player:>6} throws {roll}: {', '.join(story)}")
        state = ludo.apply(state, move)
    print(f"{state.winner} wins. Ranking: {', '.join(state.ranking)}")


if __name__ == "__main__":
    print("Online Ludo")
    play(ludo.new_game(4, ludo.ONLINE), ludo.Dice(seed=1), random.Random(1))
    print("\nGhanaian Ludu")
    play(ludo.new_game(2, ludo.LUDU), ludo.Dice(seed=2, off_board_chance=0.03), random.Random(2))
