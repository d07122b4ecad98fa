"""A review in words, as JSON, as an SVG chart, and as one page that needs no other file."""

import json
from collections.abc import Iterable, Iterator
from html import escape
from itertools import count, pairwise
from math import ceil
from statistics import fmean
from typing import Any, Final

from attrs import asdict

from ludo_rules import YARD, Move, Ruleset, State, TurnChanged, events_for
from ludo_rules._drawing import HUES, INK, Canvas, fitted, paints
from ludo_rules._internal import listed, own_rules, printable, tokens_needed
from ludo_rules.formats import format_position, to_dict
from ludo_rules.view import to_svg
from ludo_rules.words import tell

from .._contests.reports import as_table, counted
from .._learned import open_place
from .._questions import steps_to_go
from . import PlayerReview, Review, RollReview

_COLUMNS: Final = ("player", "luck", "skill", "best choices", "captures", "losses", "sixes")
_DISAGREEMENTS: Final = "Where the learned bot disagrees most"
_PROGRESS: Final = "How much of the way home each player has come"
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

# The hues are dark enough to read as a thin line. Dashes are for those who cannot tell them apart.
_INKS: Final = {color: paint.shade(0.18) for color, paint in paints().items()}
_DASHES: Final = dict(zip(HUES, ["none", "2 3", "7 3", "12 3", "9 3 2 3", "4 2"], strict=True))
_WIDTH: Final = 900
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 876, 52, 312  # The edges of the plot.
_KEYS_IN_A_ROW: Final = 3
_PLACES: Final = {2: "2nd", 3: "3rd", 4: "4th", 5: "5th"}


class Report:
    """Tells a review. Without chances, it claims no more than a second opinion."""

    def __init__(self, review: Review) -> None:
        self.review, self.end, self.rules = review, review.final_state, review.final_state.rules
        self.players, self.blunders, self.chances = review.players, review.blunders, review.chances
        self.states = [*(roll.state for roll in review.rolls), review.final_state]
        is_for_places = any(open_place(state) > 1 for state in self.states)
        self.prize = "the place that was open" if is_for_places else "winning"
        self.heading = "The worst blunders" if review.chances else _DISAGREEMENTS

    def to_json(self) -> str:
        """Return every field. A blunder is named by the number of its roll."""
        document = {"rules": self.rules, **_plain(self.review)}
        document["blunders"] = [roll.number for roll in self.blunders]
        return json.dumps(document, indent=2, default=_plain)

    def text(self) -> str:
        """Return the result, the totals and the blunders."""
        heading = f"{self.heading}:{'' if self.blunders else ' none.'}"
        lines = [self._result(), "", as_table(self._totals()), "", *self._notes(), "", heading]
        for roll in self.blunders:
            lines.append(self._title(roll))
            lines += (f"  {verdict}: {words}" for verdict, _, words in self._alternatives(roll))
        return "\n".join(lines)

    def page(self) -> str:
        """Return the result, the chart, the totals, and each blunder beside the better move."""
        headings, *rows = self._totals()
        parts = [
            _HEAD,
            _tagged("p", [self._result()]),
            f'<div class="wide">{self.chart()}</div>',
            f'<div class="wide"><table><thead><tr>{_tagged("th", headings)}</tr></thead><tbody>',
            *(f"<tr>{_tagged('th', row[:1])}{_tagged('td', row[1:])}</tr>" for row in rows),
            "</tbody></table></div>",
            _tagged("p", [" ".join(self._notes())]),
            f"<h2>{self.heading}</h2>{'' if self.blunders else '<p>None.</p>'}",
        ]
        for rank, roll in enumerate(self.blunders, 1):
            badge = f'<span style="background: {_INKS[self._player(roll).colors[0]]}">{rank}</span>'
            parts.append(f'<section id="roll-{roll.number}">')
            parts.append(f'<h3>{badge} {escape(self._title(roll))}</h3><div class="pair">')
            for verdict, move, words in self._alternatives(roll):
                board = f"<div inert>{to_svg(roll.state, moves=[move])}</div>"  # It has buttons.
                caption = f"<figcaption><b>{verdict}:</b> {escape(words)}</figcaption>"
                parts.append(f"<figure>{board}{caption}</figure>")
            parts.append("</div></section>")
        return "\n".join([*parts, "</html>\n"])

    def chart(self) -> str:
        """Return the chances of winning, or where there are none, how far each player has come."""
        title = f"Chance of {self.prize}" if self.chances else _PROGRESS
        size = complex(_WIDTH, _BOTTOM + 58 + 22 * ceil(len(self.players) / _KEYS_IN_A_ROW))
        chart = Canvas.new(0, size, width=_WIDTH, role="img", aria_label=title)
        chart.box(size / 2, size, "#fff", rx=12)
        chart.label(_LEFT + 24j, title, 16, INK, font_weight="bold")
        self._draw_axes(chart.add("g"))
        for index, (color, player) in enumerate(self.players.items()):
            look = {"pen": (_INKS[color], 2), "stroke_dasharray": _DASHES[color]}
            chart.line(self._line(player), **look, data_color=color)
            (row, column), room = divmod(index, _KEYS_IN_A_ROW), (_RIGHT - _LEFT) / _KEYS_IN_A_ROW
            key = chart.at(complex(_LEFT + column * room, _BOTTOM + 58 + 22 * row))
            key.line([0j, 30 + 0j], **look)
            key.label(38, *fitted(_who(player), 13, room - 20), INK)
        for rank, roll in reversed(list(enumerate(self.blunders, 1))):  # The worst goes on top.
            player, before = self._player(roll), roll.number - 1
            mark = chart.at(self._point(before, self._share(player, before)))
            mark.add("title", self._title(roll))
            mark.disc(0, 10, _INKS[player.colors[0]], pen=("#fff", 2))
            mark.label(0, str(rank), 12, "#fff", text_anchor="middle", font_weight="bold")
        return str(chart)

    def _line(self, player: PlayerReview) -> Iterator[complex]:
        """Yield a player's points. Partners share a chance, and others stop when they leave."""
        for number, before in enumerate([self.states[0], *self.states[:-1]]):
            if self.rules.teams or player.colors[0] in before.active:
                yield self._point(number, self._share(player, number))

    def _share(self, player: PlayerReview, rolls: int) -> float:
        state, rules, color = self.states[rolls], self.rules, player.colors[0]
        if self.chances and (rules.teams or color not in state.finished):
            return self.chances[rolls][color]
        way = rules.board.steps_to_go(YARD) * tokens_needed(rules)
        return 1 - fmean(steps_to_go(state, own) for own in player.colors) / way

    def _draw_axes(self, on: Canvas) -> None:
        last = len(self.review.rolls)
        for percent in range(0, 101, 25):
            left = self._point(0, percent / 100)
            on.line([left, left + _RIGHT - _LEFT], stroke="#e4e0d5")
            on.label(left - 10, f"{percent}%", 13, INK, text_anchor="end")
        steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
        for number in range(0, last + 1, next(step for step in steps if last <= 10 * step)):
            on.label(self._point(number, 0) + 17j, str(number), 13, INK, text_anchor="middle")
        on.label(complex(_RIGHT, _BOTTOM + 37), "rolls", 13, INK, text_anchor="end")
        # The chances leap where the race for each further place begins.
        for number, (before, place) in enumerate(pairwise(map(open_place, self.states)), 1):
            if place > before:
                on.line([self._point(number, 1) - 14j, self._point(number, 0)], stroke="#9a968a")
                on.label(self._point(number, 1) + 4 - 9j, _PLACES[place], 11, INK)

    def _point(self, rolls: int, share: float) -> complex:
        across = rolls / max(len(self.review.rolls), 1)
        return complex(_LEFT + (_RIGHT - _LEFT) * across, _BOTTOM - (_BOTTOM - _TOP) * share)

    def _player(self, roll: RollReview) -> PlayerReview:
        return self.players[roll.move.player]

    def _result(self) -> str:
        end, rolls = self.end, counted(len(self.review.rolls), "roll")
        if not end.is_over:
            return f"The game is not over after {rolls}."
        winners = listed(dict.fromkeys(_who(self.players[color]) for color in end.winners))
        is_tie = len(end.winners) > 1 and not self.rules.teams
        return f"After {rolls}, {winners} {'tied' if is_tie else 'won'}."

    def _totals(self) -> list[tuple[str, ...]]:
        """Return the table of totals, headings first. Without chances it has no luck or skill."""
        rows: list[tuple[str, ...]] = [_COLUMNS]
        for player in self.players.values():
            measures = f"{100 * (player.luck or 0):+z.1f}", f"{100 * (player.skill or 0):z.1f}"
            counts = map(str, (player.captures, player.losses, player.sixes))
            best = f"{player.best_choices} of {player.choices}"
            rows.append((_who(player), *measures, best, *counts))
        return rows if self.chances else [(row[0], *row[3:]) for row in rows]

    def _notes(self) -> Iterator[str]:
        """Yield what a reader must know about the figures."""
        if not self.chances:
            own = listed(map(repr, own_rules(self.rules)))
            yield f"The network cannot know what {own} does to a game."
            yield "So chances, luck and skill cannot be measured."
            yield "A best choice is the learned bot's, which is only a second opinion."
            return
        chance = f"the chance of {self.prize}"
        yield f"Luck and skill are in points of {chance}, as the network estimates it."
        yield "Luck is what a player's own rolls gave. Skill is what their choices lost: 0 is best."
        if left_out := sum(roll.luck is None for roll in self.review.rolls):
            yield f"Luck leaves out {counted(left_out, 'roll')} that the host gave or undid."

    def _title(self, roll: RollReview) -> str:
        """Say when a blunder was made, by whom, and what it cost."""
        throw = roll.move.throw
        dice = listed(f"a {die}" for die in (throw if isinstance(throw, tuple) else [throw]))
        cost = "" if roll.cost is None else f", lost {100 * roll.cost:.1f} percentage points"
        return f"Roll {roll.number}: {_who(self._player(roll))}, with {dice}{cost}"

    def _alternatives(self, roll: RollReview) -> Iterator[tuple[str, Move, str]]:
        """Yield the move that was played and the other one, each with a verdict and in words."""
        other = "Better" if self.chances else "The bot"
        for verdict, move in ("Played", roll.move), (other, roll.best):
            words = tell(move, state=roll.state, numbered=True)
            if isinstance(last := events_for(roll.state, move)[-1], TurnChanged):
                words = words.removesuffix(f" {tell(last)}")  # It says nothing of the move's worth.
            yield verdict, move, printable(words)


def _who(player: PlayerReview) -> str:
    """Return a player's colours and name, in which nothing moves a cursor."""
    return listed(player.colors) + (f" ({printable(player.name)})" if player.name else "")


def _plain(value: Any) -> Any:
    if isinstance(value, State):
        return format_position(value)
    return to_dict(value) if isinstance(value, Move | Ruleset) else asdict(value, recurse=False)


def _tagged(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)
