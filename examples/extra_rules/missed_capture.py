"""A missed capture sends the token that could have made it to its yard. It suits every game."""

import ludo_rules as ludo


def punish(before: ludo.State, move: ludo.Move, after: ludo.State) -> ludo.State:
    if move.is_pass or after.is_over or ludo.captures(before, move):
        return after
    for missed in ludo.legal_moves(before, move.throw):
        # Of a play's steps, the one that captures is the last to move before the capture.
        for event in ludo.events_for(before, missed):
            if isinstance(event, ludo.Moved):
                color, token = event.player, event.token
            elif isinstance(event, ludo.Captured) and color in after.active:
                return ludo.place(after, color, token, ludo.YARD)
    return after


MISSED_CAPTURE = ludo.Rule(
    "missed_capture",
    after=punish,
    description="A token that could have captured, when none did, goes back to its yard.",
)
