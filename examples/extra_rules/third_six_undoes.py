"""A third 6 undoes the whole turn. The board at the start of the turn is kept in a note."""

import attrs

import ludo_rules as ludo


def undo_the_turn(before: ludo.State, move: ludo.Move, after: ludo.State) -> ludo.State:
    turn, rows, has_captured = before.notes.get("turn began", (None, (), ()))
    if turn != before.turn:
        rows, has_captured = tuple(before.tokens.items()), before.has_captured
    if ludo.Passed(move.player, "third_six") in ludo.events_for(before, move):
        tokens = {**after.tokens, **{color: row for color, row in rows if color in after.active}}
        after = attrs.evolve(after, tokens=tokens, has_captured=has_captured)
    began = (before.turn, rows, has_captured) if after.turn is before.turn else (None, (), ())
    return attrs.evolve(after, notes={**after.notes, "turn began": began})


THIRD_SIX_UNDOES = ludo.Rule(
    "third_six_undoes", after=undo_the_turn, description="A third 6 undoes the whole turn."
)
