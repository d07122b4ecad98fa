"""Solve the two-player game with one token each, using states as dictionary keys.

Nobody ever has a choice in it, so the answer is the first player's exact chance of winning.
Captures send the game round in circles, so no recursion would end: the chances are improved
in sweeps instead, until they stop changing.
"""

import ludo_rules as ludo
from ludo_rules import State, bots

TOLERANCE = 1e-10

Outcomes = list[tuple[float, State]]


def explore(opening: State) -> dict[State, Outcomes]:
    """Map every state that play can reach to what may follow it, with the chance of each."""
    rolls = bots.roll_chances(opening.rules)
    graph: dict[State, Outcomes] = {}
    waiting = [opening]
    while waiting:
        state = waiting.pop()
        if state not in graph:
            graph[state] = [
                (chance, after)
                for roll, chance in rolls.items()
                for _, after in ludo.successors(state, roll)
            ]
            waiting += [after for _, after in graph[state]]
    return graph


def solve(opening: State) -> dict[State, float]:
    """Return, for every state, the chance that the player who began wins from it."""
    graph = explore(opening)
    # Nearest the end first, so that one sweep carries the news a long way back.
    states = sorted(graph, key=lambda state: sum(bots.steps_to_go(state, c) for c in state.players))
    # The sweeps go over numbers, which are quicker to look up than states.
    number = {state: n for n, state in enumerate(states)}
    links = [[(chance, number[after]) for chance, after in graph[state]] for state in states]
    wins = [float(state.winner is opening.turn) for state in states]
    change = 1.0
    while change > TOLERANCE:
        before = wins.copy()
        for n, outcomes in enumerate(links):
            if outcomes:
                wins[n] = sum([chance * wins[after] for chance, after in outcomes])
        change = max(abs(new - old) for new, old in zip(wins, before, strict=True))
    return dict(zip(states, wins, strict=True))


if __name__ == "__main__":
    opening = ludo.new_game(2, ludo.Ruleset(tokens_per_player=1))
    wins = solve(opening)
    print(f"{len(wins):,} states; red begins, and wins with probability {wins[opening]:.6f}")
