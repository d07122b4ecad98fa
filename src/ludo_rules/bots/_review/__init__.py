"""Going over a game that has been played: what the dice gave, and what each choice cost."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import fsum
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from attrs import evolve, field, frozen

from ludo_rules import Color, LudoError, Move, State, captures, forced_move
from ludo_rules._internal import (
    ByColor,
    checked_chance,
    checked_count,
    checked_player,
    quote,
    typed_by_color,
)
from ludo_rules._json import LARGEST_RECORD, parsed
from ludo_rules._json.fields import by_color, read_fields, read_kind, unchecked, within

from .._contests.games import Game
from .._learned import network_knows, open_place, place_chances, ranked_moves
from .._search import roll_luck
from .findings import PlayerReview, Review, RollReview

if TYPE_CHECKING:
    from ludo_rules.referee import Match

_BLUNDER: Final = 0.01  # A choice that loses less is within the doubt of the network.


def review(
    game: Match | Game | str | bytes | os.PathLike[str] | Mapping[str, Any],
    *,
    names: Mapping[Any, str] | None = None,
    worst: int = 5,
    off_board_chance: float | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Review:
    """Go over a game: the cost of each choice, the luck of each roll, and each player's totals.

    The network is the judge. Under a filter or a rule of your own it still names the better
    moves, but no chance, luck or cost is given. A roll that a match's host gave, or undid by an
    amendment, has no luck.

    >>> from ludo_rules import bots
    >>> found = bots.review(bots.replay(["learned", "random"], 1, seed=1))
    >>> found.players["red"].skill > found.players["yellow"].skill
    True

    :param game: A `~ludo_rules.referee.Match`, a `Game`, or a saved game as a path or as JSON.
        It need not be over. A saved game with your own filters or rules must be read first,
        by `Match.from_json <ludo_rules.referee.Match.from_json>`.
    :param names: Players' names by colour, in place of any that the game has.
    :param worst: How many blunders to keep, at most.
    :param off_board_chance: How often a die leaves the board, which makes such a throw bad luck
        under ``off_board_loss``. The default is what a saved game says, or else 0.
    :param progress: Is called after each roll, with the number done and the number in all.
    """
    worst = checked_count("worst", worst, 0)
    if not (progress is None or callable(progress)):
        raise LudoError(f"progress must be a function, not {quote(progress)}")
    record = record_of(game)
    named = {**record.names, **_checked_names(record, names)}
    if off_board_chance is None:
        off_board_chance = record.off_board_chance
    off_board_chance = checked_chance(off_board_chance)

    losses: list[tuple[RollReview, float]] = []
    for number, played in enumerate(record.played, 1):
        losses.append(_judged(number, played, off_board_chance))
        if progress:
            progress(number, len(record.played))
    rolls = tuple(roll for roll, _ in losses)
    has_chances = network_knows(record.final_state.rules)
    losses.sort(key=lambda pair: -pair[1])
    players = record.final_state.players
    return Review(
        rolls=rolls,
        players=typed_by_color({c: _totals(c, named.get(c), rolls, has_chances) for c in players}),
        blunders=tuple(roll for roll, loss in losses[:worst] if loss >= _BLUNDER),
        chances=_chances(record) if has_chances else None,
        final_state=record.final_state,
    )


def _judged(number: int, played: Played, off_board_chance: float) -> tuple[RollReview, float]:
    """Return the review of one roll, and what its move lost by the network's estimate."""
    state, move = played.state, played.move
    values = ranked_moves(state, move.throw)
    best = next(iter(values))
    loss = values[best] - values[move]
    luck = None
    if network_knows(state.rules) and played.by_the_dice:
        evaluate = partial(place_chances, place=open_place(state))
        lucks = roll_luck(state, move.throw, off_board_chance=off_board_chance, evaluate=evaluate)
        luck = lucks[move.player]
    roll = RollReview(
        number=number,
        version=played.version,
        state=state,
        move=move,
        best=best if loss else move,
        is_choice=forced_move(values, state) is None,
        cost=loss if network_knows(state.rules) else None,
        luck=luck,
    )
    return roll, loss


def _totals(
    color: Color, name: str | None, rolls: Sequence[RollReview], has_chances: bool
) -> PlayerReview:
    own = [roll for roll in rolls if roll.move.player is color]
    taken = [(r.move.player, owner) for r in rolls for owner, _ in captures(r.state, r.move)]
    throws = [roll.move.throw for roll in own]
    return PlayerReview(
        name=name,
        luck=fsum(roll.luck or 0 for roll in own) if has_chances else None,
        skill=0 - fsum(roll.cost or 0 for roll in own) if has_chances else None,
        rolls=len(own),
        choices=sum(roll.is_choice for roll in own),
        best_choices=sum(roll.is_choice and roll.best is roll.move for roll in own),
        captures=sum(by is color for by, _ in taken),
        losses=sum(owner is color for _, owner in taken),
        sixes=sum(throw.count(6) if isinstance(throw, tuple) else throw == 6 for throw in throws),
    )


def _chances(record: Record) -> tuple[ByColor[float], ...]:
    states = [*(played.state for played in record.played), record.final_state]
    places = list(map(open_place, states))
    if record.final_state.is_over and record.played:
        places[-1] = places[-2]  # The end settles the place that was open.
    return tuple(map(typed_by_color, map(place_chances, states, places)))


def _checked_names(record: Record, names: Mapping[Any, str] | None) -> dict[Color, str]:
    if names is None:
        return {}
    if not (isinstance(names, Mapping) and all(isinstance(name, str) for name in names.values())):
        raise LudoError(f"names must map colours to text, not {quote(names)}")
    return {checked_player(record.final_state, color): name for color, name in names.items()}


class Played(NamedTuple):
    """A move or a pass, and the state in which it was made."""

    state: State
    move: Move
    version: int | None  # Of a match, while the roll waited to be played.
    by_the_dice: bool  # The host neither gave the roll nor undid it.


@frozen
class Record:
    """What a review needs to know of a game."""

    played: list[Played]
    final_state: State
    names: Mapping[Color, str] = field(factory=dict)
    off_board_chance: float = 0.0


def record_of(game: object) -> Record:
    """Read a tournament's game, a match, or a saved game as a path or as JSON."""
    if isinstance(game, Game):
        played = [each._replace(version=None) for each in _of_match(game.to_match()).played]
        return Record(played, game.final_state, game.seats)

    from ludo_rules.referee import Match  # Late: bots that only play do without the referee.

    if isinstance(game, Match):
        return _of_match(game)
    if isinstance(game, os.PathLike) or (isinstance(game, str) and "{" not in game):
        return within(str(game), _of_document, _contents(Path(game)))
    if isinstance(game, str | bytes | Mapping):
        return _of_document(game)
    raise LudoError(f"review takes a Match, a Game or a saved game, not {quote(game)}")


def _of_match(match: Match) -> Record:
    from ludo_rules.referee import Amend, DieRoll

    played: list[Played] = []
    # The moves that stand are a chain, each linked to the one before it. An amendment to a state
    # that the match has been in goes back to the last link of that time.
    links: list[int | None] = []
    last_links: dict[State, int | None] = {}
    last, is_given = None, False
    for version, entry in enumerate(match.since(0)):
        state, action = match.at(version).state, entry.action
        last_links[state] = last
        if isinstance(action, DieRoll):
            is_given = action.given
        elif isinstance(action, Amend):
            last = last_links.get(action.state, last)
        elif isinstance(action, Move):
            links.append(last)
            last = len(played)
            played.append(Played(state, action, version, by_the_dice=not is_given))
    undone = set(range(len(played)))
    while last is not None:
        undone.remove(last)
        last = links[last]
    for number in undone:
        played[number] = played[number]._replace(by_the_dice=False)
    return Record(played, match.state)


def _of_document(data: object) -> Record:
    """Read a match, or the command's saved game, which holds one."""
    from ludo_rules.referee import Match

    document: Any = parsed(data, LARGEST_RECORD)
    if read_kind(document, ["saved_game", "match"]) == "match":
        return _of_match(Match.from_json(document))
    readers: dict[str, Any] = {"seats": by_color(str), "seed": unchecked, "match": Match.from_json}
    saved = read_fields(document, readers | {"off_board_chance": checked_chance})
    record = _of_match(saved["match"])
    return evolve(record, names=saved["seats"], off_board_chance=saved["off_board_chance"])


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(LARGEST_RECORD + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise LudoError(f"cannot read {quote(str(path))}: {cause.lower()}") from None
