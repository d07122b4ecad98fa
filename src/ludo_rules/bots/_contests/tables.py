"""Results as text and as CSV, in which an entrant's name stays plain text."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any


def as_table(rows: Sequence[Sequence[str]]) -> str:
    """Return rows in columns, the first to the left and the others to the right."""
    rows = [list(map(printable, row)) for row in rows]
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], others)]) for row in rows)
    return "\n".join(line.rstrip() for line in lines)


def as_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    """Return a header and the rows, each of which begins with a name."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(rows[0])
    for row in rows:
        name, *figures = row.values()
        text.write(f"{_cell(name)},")
        writer.writerow(figures)
    return text.getvalue()


def _cell(name: str) -> str:
    """Keep a spreadsheet from taking a name, or its part after a semicolon, for a formula."""
    name = printable(name)
    name = f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
    return '"{}"'.format(name.replace('"', '""')) if set(name) & set(',;"') else name


def printable(text: str) -> str:
    """Keep text from moving a terminal's cursor."""
    return text if text.isprintable() else repr(text)


def span(low: float, high: float) -> str:
    """Return an interval of rates."""
    return f"{low:.1%} - {high:.1%}"


def counted(count: int, noun: str) -> str:
    """Return "1 game" or "2,000 games"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
