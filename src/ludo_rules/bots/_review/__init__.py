"""Going over a game that has been played: what the dice gave, and what each choice cost."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from math import fsum
from typing import TYPE_CHECKING, Any, Final

from attrs import field, frozen

from ludo_rules import Captured, Color, LudoError, Move, State, events_for, forced_move
from ludo_rules._files import read_bytes
from ludo_rules._internal import (
    ByColor,
    Wording,
    checked_chance,
    checked_count,
    checked_player,
    own_rules,
    partner,
    quote,
    typed_by_color,
)
from ludo_rules._json import LARGEST_RECORD, parsed
from ludo_rules._json.fields import by_color, read_fields, read_kind, unchecked, within

from .._contests.games import Game
from .._learned import open_place, place_chances, ranked_moves
from .._search import roll_luck

if TYPE_CHECKING:
    from ludo_rules.referee import Match

    from .report import Report

_BLUNDER: Final = 0.01  # A choice that loses less is within the doubt of the network.


@frozen(kw_only=True)
class RollReview:
    """One roll of a reviewed game, and the move that was made with it."""

    number: int
    """Its place among the rolls that were played, from 1."""
    version: int | None
    """The version of the match while this roll waited to be played. None for a `Game`."""
    state: State
    """The state in which it was thrown."""
    move: Move
    """What was played."""
    best: Move
    """The first of `rank_moves`. It is `move` itself if no other was better."""
    is_choice: bool
    """Whether there was a real choice, and not a pass or a forced move."""
    cost: float | None
    """The mover's chance of winning after `best`, minus the chance after `move`."""
    luck: float | None
    """The mover's chance of winning after `best`, minus its mean over all rolls.

    It is None for a roll that the host gave or undid.
    """


@frozen(kw_only=True)
class PlayerReview:
    """One player's totals in a reviewed game."""

    name: str | None
    """Who played, if the game says so."""
    colors: tuple[Color, ...]
    """The player's colour, or both colours of one who plays two."""
    luck: float | None
    """The sum of the luck of the player's own rolls."""
    skill: float | None
    """The total cost of the player's choices, as a negative number. 0 is the best."""
    rolls: int
    """The rolls that were played, passes included."""
    choices: int
    """Those of them that left a real choice."""
    best_choices: int
    """The choices in which no other move was better."""
    captures: int
    """The tokens that the player captured."""
    losses: int
    """The player's own tokens that were captured."""
    sixes: int
    """The dice that showed a 6."""


@frozen(kw_only=True, repr=False)
class Review:
    """What `review` finds. It prints as a report, and a notebook shows its chart.

    Chances, luck, cost and skill are fractions: 0.05 is five points of the chance of winning.
    Under ``play_for_places`` they are for the place that was open at the time. Under a filter
    or a rule of your own, each of them is None.
    """

    rolls: tuple[RollReview, ...]
    """Every roll that was played, in order."""
    players: ByColor[PlayerReview] = field(hash=False)
    """Each player's totals. One with two colours is listed by the first, and found by either."""
    blunders: tuple[RollReview, ...]
    """The choices that cost most, the worst first, if they cost a point or more.

    Without `chances`, they are those with which the network disagrees most.
    """
    chances: tuple[ByColor[float], ...] | None = field(hash=False)
    """Each colour's chance of winning before each roll, and then at the end."""
    final_state: State
    """The state in which the record ends. The game need not be over."""

    def to_json(self) -> str:
        """Return all of it as JSON, with each state as a position in one line."""
        return self._report().to_json()

    def to_html(self) -> str:
        """Return a page that needs no other file, with the chart and a board for each blunder."""
        return self._report().page()

    def __str__(self) -> str:
        return self._report().text()

    def __repr__(self) -> str:
        return f"<Review of {len(self.rolls)} rolls, with {len(self.blunders)} blunders>"

    def _repr_svg_(self) -> str:
        return self._report().chart()

    def _report(self) -> Report:
        from .report import Report  # Late: bots that only play do without pictures.

        return Report(self)


class _ByPlayer(dict[Color, PlayerReview]):
    def __missing__(self, color: Color) -> PlayerReview:
        return {own: player for player in self.values() for own in player.colors}[color]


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
    match, seats, saved_chance = _read(game)
    end, has_chances = match.state, not own_rules(match.state.rules)
    given = {checked_player(end, c): name for c, name in Wording(names=names).names.items()}
    chance = checked_chance(saved_chance if off_board_chance is None else off_board_chance)

    played, by_the_dice = _moves_of(match)
    rolls, losses = [], []
    for number, (version, move) in enumerate(played.items(), 1):
        state, luck = match.at(version).state, None
        values = ranked_moves(state, move.throw)
        best = next(iter(values))
        losses.append(loss := values[best] - values[move])
        if has_chances and version in by_the_dice:
            judge = partial(place_chances, place=open_place(state))
            luck = roll_luck(state, move.throw, off_board_chance=chance, evaluate=judge)[state.turn]
        roll = RollReview(
            number=number,
            version=None if isinstance(game, Game) else version,
            state=state,
            move=move,
            best=best if loss else move,
            is_choice=forced_move(values, state) is None,
            cost=loss if has_chances else None,
            luck=luck,
        )
        rolls.append(roll)
        if progress:
            progress(number, len(played))
    dearest = sorted(zip(losses, rolls, strict=True), key=lambda pair: -pair[0])[:worst]
    return Review(
        rolls=tuple(rolls),
        players=typed_by_color(_ByPlayer(_totals(end, {**seats, **given}, rolls))),
        blunders=tuple(roll for loss, roll in dearest if loss >= _BLUNDER),
        chances=_chances([*(roll.state for roll in rolls), end]) if has_chances else None,
        final_state=end,
    )


def _totals(
    end: State, names: Mapping[Color, str], rolls: Sequence[RollReview]
) -> Iterator[tuple[Color, PlayerReview]]:
    """Yield each player's first colour and totals."""
    events = ((r.move.player, event) for r in rolls for event in events_for(r.state, r.move))
    taken = [(by, event.player) for by, event in events if isinstance(event, Captured)]
    has_chances = not own_rules(end.rules)
    for colors in dict.fromkeys(_colors_played_with(color, end, names) for color in end.players):
        own = [roll for roll in rolls if roll.move.player in colors]
        throws = [roll.move.throw for roll in own]
        player = PlayerReview(
            name=names.get(colors[0]) or names.get(colors[-1]),
            colors=colors,
            luck=fsum(roll.luck or 0 for roll in own) if has_chances else None,
            skill=0 - fsum(roll.cost or 0 for roll in own) if has_chances else None,
            rolls=len(own),
            choices=sum(roll.is_choice for roll in own),
            best_choices=sum(roll.is_choice and roll.best is roll.move for roll in own),
            captures=sum(by in colors for by, _ in taken),
            losses=sum(owner in colors for _, owner in taken),
            sixes=sum(dice.count(6) if isinstance(dice, tuple) else dice == 6 for dice in throws),
        )
        yield colors[0], player


def _colors_played_with(color: Color, end: State, names: Mapping[Color, str]) -> tuple[Color, ...]:
    """Partners who always share their tokens are one player, unless they have two names."""
    side = tuple(other for other in end.players if other in (color, partner(color)))
    is_one = end.rules.partner_tokens == "always" and len({*map(names.get, side)} - {None}) < 2
    return side if is_one else (color,)


def _chances(states: Sequence[State]) -> tuple[ByColor[float], ...]:
    places = list(map(open_place, states))
    if states[-1].is_over and len(states) > 1:
        places[-1] = places[-2]  # The end settles the place that was open.
    return tuple(map(typed_by_color, map(place_chances, states, places)))


def _moves_of(match: Match) -> tuple[dict[int, Move], set[int]]:
    """Return the moves by version, and the versions whose roll the host neither gave nor undid."""
    from ludo_rules.referee import Amend, DieRoll

    # The moves that stand are a chain, each linked to the one before it. An amendment to a state
    # that the match has been in goes back to the chain of that time.
    chain: Any = None
    moves, chains, is_given = {}, {}, False
    for version, entry in enumerate(match.since(0)):
        chains[match.at(version).state] = chain
        if isinstance(action := entry.action, DieRoll):
            is_given = action.given
        elif isinstance(action, Amend):
            chain = chains.get(action.state, chain)
        elif isinstance(action, Move):
            moves[version], chain = action, chain if is_given else (version, chain)
    by_the_dice = set()
    while chain:
        version, chain = chain
        by_the_dice.add(version)
    return moves, by_the_dice


def _read(game: object) -> tuple[Match, Mapping[Color, str], float]:
    """Return any form of a game as its match, its players' names and its off-board chance."""
    from ludo_rules.referee import Match  # Late: bots that only play do without the referee.

    if isinstance(game, Game):
        return game.to_match(), game.seats, 0
    if isinstance(game, Match):
        return game, {}, 0
    if isinstance(game, os.PathLike) or (isinstance(game, str) and "{" not in game):
        return within(str(game), _read, read_bytes(game, LARGEST_RECORD))
    if not isinstance(game, str | bytes | Mapping):
        raise LudoError(f"review takes a Match, a Game or a saved game, not {quote(game)}")
    document: Any = parsed(game, LARGEST_RECORD)
    if read_kind(document, ["saved_game", "match"]) == "match":
        return Match.from_json(document), {}, 0
    readers: dict[str, Any] = {"seats": by_color(str), "seed": unchecked, "match": Match.from_json}
    saved = read_fields(document, readers | {"off_board_chance": checked_chance})
    return saved["match"], saved["seats"], saved["off_board_chance"]
