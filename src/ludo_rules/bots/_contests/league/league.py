"""Any number of entrants, of which some may be broken."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing
from typing import Literal

from ludo_rules import ONLINE, LudoError, Ruleset, State
from ludo_rules._internal import checked_count, quote

from ..children import Child
from ..games import ROLL_LIMIT, Conditions, drawn, opening_for
from ..loading import Entrants, find_all
from ..program import START_LIMIT, checked_seconds
from ..progress import reporting
from ..workers import Workers
from .fixtures import Terms, sittings, tables
from .parcels import Parcel
from .standings import League, outcome
from .totals import Totals


def league(
    entrants: Entrants,
    games: int = 100,
    *,
    players: int | None = None,
    seed: int | None = None,
    on_fault: Literal["forfeit", "random"] = "forfeit",
    time_limit: float | None = 1.0,
    start_limit: float | None = START_LIMIT,
    rules: Ruleset = ONLINE,
    start: State | None = None,
    roll_limit: int = ROLL_LIMIT,
    off_board_chance: float = 0.0,
    jobs: int = 1,
    executor: Executor | None = None,
    progress: Callable[[League], object] | bool = True,
) -> League:
    """Let every entrant meet every other, and rate them all. A broken entrant cannot stop it.

    Each runs in a process of its own. **That is no sandbox**: an entrant can do all that you can.
    The arguments that are not listed here are those of `tournament`.

    :param entrants: Two or more, as `load` takes them: a list, or a dict by name.
    :param games: How many each table plays, rounded up so that its entrants have each seat
        equally often. With two players, each pair of entrants is a table.
    :param players: The seats at a table. The default is two. Under ``teams`` it is four, and an
        entrant plays both partners.
    :param on_fault: When an entrant gives no move, ``"forfeit"`` makes it resign that game, and
        ``"random"`` plays a random move for it.
    :param time_limit: The seconds for a move, by the clock, or None for no limit.
    :param start_limit: The seconds for an entrant to load.
    """
    if Child.of_an_entrant:  # Its process is importing the caller's script.
        raise LudoError("in a script, start the league under `if __name__ == '__main__':`")
    games, workers = checked_count("games", games, 1), Workers(jobs, executor)
    if on_fault not in ("forfeit", "random"):
        raise LudoError(f"on_fault must be 'forfeit' or 'random', not {quote(on_fault)}")
    opening = opening_for(players, rules, start)
    terms = Terms(
        conditions=Conditions.of(opening, drawn(seed), roll_limit, off_board_chance),
        forfeit=on_fault == "forfeit",
        time_limit=checked_seconds("time_limit", time_limit),
        start_limit=checked_seconds("start_limit", start_limit),
    )
    bots, sides = find_all(entrants), 2 if opening.rules.teams else len(opening.players)
    if len(bots) < sides:
        raise LudoError(f"this league needs {sides} entrants or more, not {len(bots)}")
    parcels = {name: Parcel.of((bot, opening.rules), name) for name, bot in bots.items()}
    games += -games % sides
    meetings, totals = tables(len(bots), sides), Totals()

    def result() -> League:
        return outcome(list(bots), totals, terms.conditions.seed)

    answers = workers.run(terms.play, sittings(parcels, meetings, games))
    with reporting(progress, result) as report, closing(answers):
        for answer in answers:
            totals.add(answer)
            report(totals.games, games * len(meetings))
    return result()
