"""A review as one HTML page, with no script and nothing to fetch."""

from collections.abc import Iterable, Iterator
from html import escape
from typing import Final

from ludo_rules.view import to_svg

from .chart import chart, ink
from .findings import Review, RollReview
from .report import alternatives, blunder_title, blunders_title, notes, result, totals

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
