"""A review in words, as JSON, as an SVG chart, and as one page that needs no other file."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import count, pairwise
from typing import Any, Final

from attrs import asdict

from ludo_rules import YARD, Color, Move, State, TurnChanged, events_for
from ludo_rules._internal import listed, own_rules
from ludo_rules.formats import format_position, to_dict
from ludo_rules.view import HUES, to_svg
from ludo_rules.words import tell

from .._contests.reports import as_table, counted, printable
from .._learned import open_place
from .._questions import steps_to_go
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


_HEAD: Final = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Review of a game of Ludo</title>
<style>
body { max-width: 900px; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere;
       font: 16px/1.5 system-ui, sans-serif; color: #232a3b; background: #f6f3ea }
svg { display: block; width: 100%; height: auto }
.wide { overflow-x: auto; margin: 1rem 0; border-radius: 12px; background: #fff }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .5rem min(1rem, 1.5vw); text-align: right; white-space: nowrap }
th:first-child { text-align: left; white-space: normal; min-width: 6em }
tbody tr { border-top: 1px solid #e4e0d5 }
section { margin: 1rem 0; padding: 1rem; border-radius: 12px; background: #fff }
h3 { margin: 0 0 1rem }
h3 span { display: inline-block; width: 1.5em; margin-right: .3em; border-radius: 50%;
          text-align: center; color: #fff }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(260px, 1fr)); gap: 1rem }
figure { margin: 0; break-inside: avoid }
figcaption { margin-top: .5rem }
</style>
<h1>Review of a game of Ludo</h1>"""


def page(review: Review) -> str:
    """Return the result, the chart, the totals, and each blunder beside the better move."""
    headings, *rows = totals(review)
    parts = [
        _HEAD,
        f"<p>{escape(result(review))}</p>",
        f'<div class="wide">{chart(review)}</div>',
        f'<div class="wide"><table><thead><tr>{_cells("th", headings)}</tr></thead><tbody>',
        *(f"<tr>{_cells('th', row[:1])}{_cells('td', row[1:])}</tr>" for row in rows),
        "</tbody></table></div>",
        f"<p>{escape(' '.join(notes(review)))}</p>",
        f"<h2>{blunders_title(review)}</h2>",
    ]
    for rank, roll in enumerate(review.blunders, 1):
        parts += _blunder(review, rank, roll)
    if not review.blunders:
        parts.append("<p>None.</p>")
    return "\n".join([*parts, "</html>\n"])


def _cells(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def _blunder(review: Review, rank: int, roll: RollReview) -> Iterator[str]:
    hue = ink(roll.move.player)
    title = escape(blunder_title(review, roll))
    yield f'<section id="roll-{roll.number}">'
    yield f'<h3><span style="background: {hue}">{rank}</span> {title}</h3><div class="pair">'
    for label, move, words in alternatives(review, roll):
        board = f"<div inert>{to_svg(roll.state, moves=[move])}</div>"  # Its buttons do nothing.
        yield f"<figure>{board}<figcaption><b>{label}:</b> {escape(words)}</figcaption></figure>"
    yield "</div></section>"


# For those who cannot tell the hues apart.
_DASHES: Final = dict(zip(HUES, ["none", "2 3", "7 3", "12 3", "9 3 2 3", "4 2"], strict=True))

_WIDTH: Final = 900
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 876, 52, 312  # The edges of the plot.
_KEYS_IN_A_ROW: Final = 3
_LONGEST_KEY: Final = 30
_PLACES: Final = {2: "2nd", 3: "3rd", 4: "4th", 5: "5th"}


def chart(review: Review) -> str:
    """Return the chances of winning, or where there are none, how far each player has come."""
    states = [*(roll.state for roll in review.rolls), review.final_state]
    if review.chances is None:
        title = "How much of the way home each player has come"
        shares: Sequence[Mapping[Color, float]] = list(map(_progress, states))
    else:
        prize = "the place that is open" if plays_for_places(review) else "winning"
        title, shares = f"Chance of {prize}", review.chances
    last = max(len(review.rolls), 1)
    height = _BOTTOM + 58 + 22 * -(-len(review.players) // _KEYS_IN_A_ROW)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" '
        f'role="img" aria-label="{title}" font-family="sans-serif" font-size="13" fill="#232a3b">',
        f'<rect width="{_WIDTH}" height="{height}" rx="12" fill="#fff"/>',
        f'<text x="{_LEFT}" y="30" font-size="16" font-weight="bold">{title}</text>',
        *_axes(last),
        *_later_places(states, last),
    ]
    for index, color in enumerate(review.players):
        # Partners share one chance. Otherwise a line ends when its player leaves the game.
        plays = [state.rules.teams or color in state.active for state in states]
        length = plays.index(False) + 1 if False in plays else len(plays)
        heights = [share[color] for share in shares[:length]]
        if color in states[length - 1].finished and not review.final_state.rules.teams:
            heights[-1] = 1
        points = " ".join(f"{_x(n, last)},{_y(share)}" for n, share in enumerate(heights))
        parts.append(f'<polyline data-color="{color}" points="{points}" {_stroke(color)}/>')
        parts += _key(index, color, who(review, color))
    for rank, roll in reversed(list(enumerate(review.blunders, 1))):  # The worst goes on top.
        player, before = roll.move.player, roll.number - 1
        parts.append(
            f'<g transform="translate({_x(before, last)} {_y(shares[before][player])})">'
            f"<title>{escape(blunder_title(review, roll))}</title>"
            f'<circle r="10" fill="{ink(player)}" stroke="#fff" stroke-width="2"/>'
            f'<text y="4" text-anchor="middle" font-size="12" font-weight="bold" fill="#fff">'
            f"{rank}</text></g>"
        )
    return "\n".join([*parts, "</svg>"])


def ink(color: Color) -> str:
    """Return a player's hue, dark enough to read as a thin line."""
    return "#" + bytes(round(0.85 * channel) for channel in bytes.fromhex(HUES[color][1:])).hex()


def _progress(state: State) -> dict[Color, float]:
    rules = state.rules
    way = rules.board.steps_to_go(YARD) * (rules.tokens_to_win or rules.tokens_per_player)
    return {color: 1 - steps_to_go(state, color) / way for color in state.players}


def _axes(last: int) -> Iterator[str]:
    for percent in range(0, 101, 25):
        y = _y(percent / 100)
        yield f'<path d="M{_LEFT} {y}H{_RIGHT}" stroke="#e4e0d5"/>'
        yield f'<text x="{_LEFT - 10}" y="{y + 4}" text-anchor="end">{percent}%</text>'
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if last <= 10 * step)
    for number in range(0, last + 1, step):
        x = _x(number, last)
        yield f'<text x="{x}" y="{_BOTTOM + 22}" text-anchor="middle">{number}</text>'
    yield f'<text x="{_RIGHT}" y="{_BOTTOM + 42}" text-anchor="end">rolls</text>'


def _later_places(states: Sequence[State], last: int) -> Iterator[str]:
    """Mark where the race for each further place begins, because the chances leap there."""
    for number, (before, state) in enumerate(pairwise(states), 1):
        if (place := open_place(state)) > open_place(before):
            x = _x(number, last)
            yield f'<path d="M{x} {_TOP - 14}V{_BOTTOM}" stroke="#9a968a"/>'
            yield f'<text x="{x + 4}" y="{_TOP - 5}" font-size="11">{_PLACES[place]}</text>'


def _key(index: int, color: Color, name: str) -> Iterator[str]:
    row, column = divmod(index, _KEYS_IN_A_ROW)
    x, y = _LEFT + column * (_RIGHT - _LEFT) // _KEYS_IN_A_ROW, _BOTTOM + 58 + 22 * row
    short = name if len(name) <= _LONGEST_KEY else f"{name[: _LONGEST_KEY - 2]}…)"
    yield f'<path d="M{x} {y}h30" {_stroke(color)}/>'
    yield f'<text x="{x + 38}" y="{y + 4}">{escape(short)}</text>'


def _stroke(color: Color) -> str:
    line = f'stroke="{ink(color)}" stroke-dasharray="{_DASHES[color]}"'
    return f'{line} stroke-width="2" stroke-linejoin="round" fill="none"'


def _x(rolls: int, last: int) -> float:
    return round(_LEFT + (_RIGHT - _LEFT) * rolls / last, 1)


def _y(share: float) -> float:
    return round(_BOTTOM - (_BOTTOM - _TOP) * share, 1)
