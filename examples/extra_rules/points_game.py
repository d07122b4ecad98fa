"""A game on points: a step is worth one, a token at home is worth double, and time runs out."""

import attrs

import ludo_rules as ludo

TURNS = 25


def points(state: ludo.State, color: ludo.Color) -> int:
    return sum(at * 2 if at == ludo.HOME else max(at, 0) for at in state.tokens[color])


def keep_score(before: ludo.State, move: ludo.Move, after: ludo.State) -> ludo.State:
    if after.is_over:
        return after
    for color, token in ludo.captures(before, move):
        after = ludo.place(after, color, token, 0)
    if after.turn is not before.turn:
        turns = after.notes.get(before.turn, 0) + 1
        after = attrs.evolve(after, notes={**after.notes, before.turn: turns})
    if all(after.notes.get(color, 0) >= TURNS for color in after.active):
        order = sorted(after.ranking, key=lambda c: (c not in after.active, -points(after, c)))
        return ludo.end_game(after, order)
    return after


SCORING = ludo.Rule(
    "points",
    after=keep_score,
    description=f"A captured token goes back to its start. After {TURNS} turns, most points win.",
)
POINTS_GAME = ludo.Ruleset(tokens_out=4, extra_rules=[SCORING])
