"""A review in words and as JSON. The page says the same things in the same words."""

import json
from typing import Any, Final

from attrs import asdict

from ludo_rules import Color, Move, State, TurnChanged, events_for
from ludo_rules._internal import listed, own_rules
from ludo_rules.formats import format_position, to_dict
from ludo_rules.words import tell

from .._contests.reports import as_table, counted, printable
from .findings import Review, RollReview

_COLUMNS: Final = ("player", "luck", "skill", "best choices", "captures", "losses", "sixes")


def to_text(review: Review) -> str:
    """Return the result, the totals and the blunders."""
    title = f"{blunders_title(review)}:{'' if review.blunders else ' none.'}"
    lines = [result(review), "", as_table(totals(review)), "", *notes(review), "", title]
    for roll in review.blunders:
        lines.append(blunder_title(review, roll))
        lines += (f"  {verdict}: {words}" for verdict, _, words in alternatives(review, roll))
    return "\n".join(lines)


def to_json(review: Review) -> str:
    """Return every field. A blunder is named by the number of its roll."""
    document = {
        "rules": to_dict(review.final_state.rules),
        "players": {color: asdict(player) for color, player in review.players.items()},
        "blunders": [roll.number for roll in review.blunders],
        "rolls": [_roll_fields(roll) for roll in review.rolls],
        "chances": review.chances and [dict(chances) for chances in review.chances],
        "final_state": format_position(review.final_state),
    }
    return json.dumps(document, indent=2)


def _roll_fields(roll: RollReview) -> dict[str, Any]:
    moves = {"move": to_dict(roll.move), "best": to_dict(roll.best)}
    return asdict(roll, recurse=False) | {"state": format_position(roll.state)} | moves


def who(review: Review, color: Color) -> str:
    """Return a colour with its player's name, in which nothing moves a cursor or breaks XML."""
    name = review.players[color].name
    return f"{color} ({printable(name)})" if name else str(color)


def result(review: Review) -> str:
    """Say how the game ended."""
    state, rolls = review.final_state, counted(len(review.rolls), "roll")
    if not state.is_over:
        return f"The game is not over after {rolls}."
    winners = listed(who(review, color) for color in state.winners)
    is_tie = len(state.winners) > 1 and not state.rules.teams
    return f"After {rolls}, {winners} {'tied' if is_tie else 'won'}."


def totals(review: Review) -> list[tuple[str, ...]]:
    """Return the table of totals, headings first. Without chances it has no luck and no skill."""
    rows: list[tuple[str, ...]] = [_COLUMNS]
    for color, player in review.players.items():
        measures = f"{100 * (player.luck or 0):+z.1f}", f"{100 * (player.skill or 0):z.1f}"
        counts = map(str, (player.captures, player.losses, player.sixes))
        best = f"{player.best_choices} of {player.choices}"
        rows.append((who(review, color), *measures, best, *counts))
    return rows if review.chances else [(row[0], *row[3:]) for row in rows]


def notes(review: Review) -> list[str]:
    """Return what a reader must know about the figures."""
    rules = review.final_state.rules
    if review.chances is None:
        return [
            f"The network cannot know what {listed(map(repr, own_rules(rules)))} does to a game.",
            "So chances, luck and skill cannot be measured.",
            "A best choice is the learned bot's, which is only a second opinion.",
        ]
    prize = "the place that was open" if plays_for_places(review) else "winning"
    lines = [
        f"Luck and skill are in points of the chance of {prize}, as the network estimates it.",
        "Luck is what a player's own rolls gave. Skill is what their choices lost: 0 is best.",
    ]
    if left_out := sum(roll.luck is None for roll in review.rolls):
        lines.append(f"Luck leaves out {counted(left_out, 'roll')} that the host gave or undid.")
    return lines


def plays_for_places(review: Review) -> bool:
    """Tell whether any roll was for another place than the first."""
    return not review.final_state.rules.teams and any(r.state.finished for r in review.rolls)


def blunders_title(review: Review) -> str:
    """Return a heading that claims no more than is known."""
    return "The worst blunders" if review.chances else "Where the learned bot disagrees most"


def blunder_title(review: Review, roll: RollReview) -> str:
    """Say when a blunder was made, by whom, and what it cost."""
    throw = roll.move.throw
    dice = " and ".join(f"a {die}" for die in (throw if isinstance(throw, tuple) else [throw]))
    cost = "" if roll.cost is None else f", lost {100 * roll.cost:.1f} points"
    return f"Roll {roll.number}: {who(review, roll.move.player)}, with {dice}{cost}"


def alternatives(review: Review, roll: RollReview) -> list[tuple[str, Move, str]]:
    """Return the move that was played and the other one, each with a label and in words."""
    labelled = {"Played": roll.move, "Better" if review.chances else "The bot": roll.best}
    return [(label, move, _told(roll.state, move)) for label, move in labelled.items()]


def _told(state: State, move: Move) -> str:
    words = tell(move, state=state, numbered=True)
    for event in events_for(state, move):
        if isinstance(event, TurnChanged):  # It says nothing of the move's worth.
            words = words.removesuffix(f" {tell(event)}")
    return printable(words)
