"""A third 6 undoes the whole turn. It suits every game but Parchís, which has a rule for that."""

import attrs

import ludo_rules as ludo


def undo_the_turn(before: ludo.State, move: ludo.Move, after: ludo.State) -> ludo.State:
    turn, *began = before.notes.get("turn began") or [None]
    if turn != before.turn:
        began = [tuple(before.tokens.items()), before.has_captured]
    if ludo.Passed(move.player, "third_six") in ludo.events_for(before, move):
        rows, has_captured = began
        tokens = {**after.tokens, **{color: row for color, row in rows if color in after.active}}
        after = attrs.evolve(after, tokens=tokens, has_captured=has_captured)
    noted = attrs.evolve(after, notes=after.notes | {"turn began": (before.turn, *began)})
    return forget(before, move, noted)


def forget(before: ludo.State, action: ludo.Action, after: ludo.State) -> ludo.State:
    """Drop the note when the turn passes, whether by a move, a skip or a resignation."""
    if after.turn is before.turn:
        return after
    return attrs.evolve(after, notes=after.notes | {"turn began": None})


THIRD_SIX_UNDOES = ludo.Rule(
    "third_six_undoes",
    after=undo_the_turn,
    after_interruption=forget,
    description="A third 6 undoes the whole turn.",
)
