"""Plot what each option does to the length of a game and to the first player's edge.

    python examples/compare_rules.py compare_rules.png --games 100000

It needs matplotlib and the ``batch`` extra. Every move is drawn at random from the legal ones.
"""

import argparse
import math
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import attrs
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

import ludo_rules as ludo
from ludo_rules.batch import playouts

BASELINE = "ONLINE"
OTHER_CHANGES = {
    "safe_squares": (),
    "tokens_per_player": 2,
    "tokens_out": 1,
    "tokens_to_win": 2,
    "dice": 2,
    "capture_steps": 20,
    "home_steps": 10,
}
OFF_BOARD_CHANCE = 0.05
INK, ACCENT, GREY = "#1f2933", "#1d6fb8", "#8a949e"


class Finding(NamedTuple):
    name: str
    rolls: float  # In the mean game.
    edge: float  # The first player's wins above a fair share, in percentage points.
    margin: float  # Half the width of the edge's 95% interval.


def variants(players: int) -> dict[str, ludo.Ruleset]:
    """Return ONLINE, LUDU, and ONLINE with one option changed at a time."""
    options = attrs.asdict(ludo.ONLINE, recurse=False)
    switched = {name: not value for name, value in options.items() if isinstance(value, bool)}
    found = {BASELINE: ludo.ONLINE, "LUDU": ludo.LUDU}
    for name, value in (switched | OTHER_CHANGES).items():
        # Some options work only together with another, and teams need four players.
        with suppress(ludo.LudoError):
            opening = ludo.new_game(players, ludo.Ruleset(**{name: value}))
            found[f"{name}={value}"] = opening.rules
    return found


def measure(name: str, opening: ludo.State, games: int, seed: int) -> Finding:
    # That option changes nothing unless the die does leave the board.
    chance = OFF_BOARD_CHANCE if name.startswith("off_board_loss") else 0.0
    result = playouts(opening, games, seed=seed, off_board_chance=chance)
    share = result.wins[opening.turn] / games
    fair = 1 / 2 if opening.rules.teams else 1 / len(opening.players)
    margin = 1.96 * math.sqrt(share * (1 - share) / games)
    label = f"{name} ({chance:.0%} of throws)" if chance else name
    return Finding(label, result.rolls / games, 100 * (share - fair), 100 * margin)


def plot(findings: list[Finding], title: str) -> Figure:
    baseline = next(finding for finding in findings if finding.name == BASELINE)
    names, rolls, edges, margins = zip(*sorted(findings, key=lambda f: f.rolls), strict=True)
    colors = [INK if name.isupper() else ACCENT for name in names]

    figure = Figure(
        figsize=(9.5, 1.5 + len(names) / 4),
        dpi=150,
        layout=ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.1),
    )
    figure.suptitle(title, fontweight="bold")
    length, edge = figure.subplots(1, 2, sharey=True)

    bars = length.barh(names, rolls, height=0.65, color=colors)
    length.bar_label(bars, fmt="%.0f", label_type="center", color="white", fontsize=9)
    style(length, "Length of a game", "mean rolls", baseline.rolls)

    edge.errorbar(edges, names, xerr=margins, fmt="none", ecolor=GREY)
    edge.scatter(edges, names, color=colors, zorder=3)
    edge.axvline(0, color=INK, linewidth=0.8)
    edge.grid(axis="y", color="#eceff2")
    unit = "wins above a fair share\n(percentage points, 95% interval)"
    style(edge, "First player's edge", unit, baseline.edge)
    return figure


def style(axes: Axes, title: str, unit: str, baseline: float) -> None:
    axes.axvline(baseline, color=GREY, linestyle="--", linewidth=1, zorder=0)
    axes.set_title(title, loc="left", fontsize=11)
    axes.set_xlabel(unit)
    axes.set_axisbelow(True)
    axes.margins(y=0.015)
    axes.tick_params(axis="y", length=0)
    for side in "top", "right", "left":
        axes.spines[side].set_visible(False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path, help="the picture to write: .png, .svg or .pdf")
    parser.add_argument("--games", type=int, default=100_000, help="for each ruleset")
    parser.add_argument("--players", type=int, default=4, choices=[2, 3, 4])
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    # Refused now, and not after minutes of play.
    if args.games < 1:
        parser.error("--games must be at least 1")
    if args.output.suffix.lower() not in (".png", ".svg", ".pdf"):
        parser.error(f"{args.output} must end in .png, .svg or .pdf")
    if not args.output.parent.is_dir():
        parser.error(f"there is no folder {args.output.parent}")

    findings = []
    for name, rules in variants(args.players).items():
        found = measure(name, ludo.new_game(args.players, rules), args.games, args.seed)
        edge = f"{found.edge:+.2f} ± {found.margin:.2f}"
        print(f"{found.name:<36}{found.rolls:7.1f} rolls, edge {edge}", flush=True)
        findings.append(found)
    sample = f"{args.players} players, {args.games:,} random games each"
    plot(findings, f"One option changed from {BASELINE}: {sample}").savefig(args.output)


if __name__ == "__main__":
    main()
