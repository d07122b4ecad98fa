"""Two games on the same dice with two bots' seats swapped, and what many such pairs add up to."""

from collections.abc import Mapping, Sequence
from math import ceil, inf
from statistics import fmean

from attrs import frozen

from ludo_rules import Color

from .._players import Bot
from .._search import game_luck
from .games import Conditions, Game, places
from .intervals import Mean
from .results import Score


@frozen
class Share:
    """How one of the two bots did in one pair of games."""

    wins: int
    rate: float  # Its wins less its luck, for each game that it played.
    places: tuple[float, ...] = ()  # In each finished game, the mean over its seats.


@frozen
class Pair:
    """What is kept of two games."""

    a: Share
    b: Share
    unfinished: int = 0


@frozen
class Pairs:
    """All that decides how any pair of games goes. Workers get a copy."""

    conditions: Conditions
    bots: Mapping[str, Bot]  # The two, and then the one that they play against, if there is one.
    luck: bool

    def play(self, numbers: range) -> list[Pair]:
        """Play the pairs that have these numbers."""
        return list(map(self._pair, numbers))

    def _pair(self, number: int) -> Pair:
        a, b, *others = self.bots
        games = [self._game(number, a, b, *others), self._game(number, b, a, *others)]
        outcomes = [(game, self._luck(game)) for game in games]
        unfinished = sum(not game.final_state.is_over for game in games)
        return Pair(_share(a, outcomes), _share(b, outcomes), unfinished)

    def _game(self, number: int, one: str, other: str, against: str | None = None) -> Game:
        opening = self.conditions.opening
        seats = len(opening.players)
        if against is None:
            order = [(one, other)[seat % 2] for seat in range(seats)]
        else:
            order = [one, against] * 2 if opening.rules.teams else [one, *[against] * (seats - 1)]
        seated = {c: order[(seat + 1 - number) % seats] for seat, c in enumerate(opening.players)}
        # A die for each seat, so that an extra roll in one game does not shift the others' rolls.
        dice = {color: self.conditions.dice(number, f"dice/{color}") for color in seated}
        return self.conditions.play(number, seated, self.bots, dice)

    def _luck(self, game: Game) -> Mapping[Color, float]:
        if not self.luck:
            return dict.fromkeys(game.seats, 0.0)
        chance = self.conditions.off_board_chance
        return game_luck(game.initial_state, game.moves, off_board_chance=chance)


def _share(name: str, outcomes: Sequence[tuple[Game, Mapping[Color, float]]]) -> Share:
    wins, rates, mean_places = 0, [], []
    for game, luck in outcomes:
        if own := [color for color, seated in game.seats.items() if seated == name]:
            end = game.final_state
            wins += (won := any(color in end.winners for color in own))
            # Partners have one chance between them.
            rates.append(won - sum(luck[color] for color in (own[:1] if end.rules.teams else own)))
            if end.is_over:
                mean_places.append(fmean(places(end)[color] for color in own))
    return Share(wins, fmean(rates), tuple(mean_places))


@frozen
class Record:
    """One bot's shares, added up."""

    rate: Mean
    wins: int = 0
    finished: int = 0
    places: float = 0.0

    def adding(self, share: Share) -> "Record":
        """Return the record after one more pair."""
        return Record(
            self.rate.adding(share.rate),
            self.wins + share.wins,
            self.finished + len(share.places),
            self.places + sum(share.places),
        )

    def score(self, name: str) -> Score:
        """Return what the record comes to."""
        rate, low, high = self.rate.within(0.0, 1.0)
        place = self.places / self.finished if self.finished else None
        return Score(name=name, wins=self.wins, win_rate=rate, low=low, high=high, mean_place=place)


@frozen
class Totals:
    """Pairs, added up. The two games of a pair are not independent, so a pair is one sample."""

    a: Record
    b: Record
    difference: Mean
    unfinished: int = 0

    @staticmethod
    def empty(*, luck: bool, head_to_head: bool) -> "Totals":
        """Return the totals before the first pair."""
        # A rare blunder turns a win into a loss, which moves a pair's difference by 1. With the
        # luck off, all that it throws away is an even chance.
        surprise = 0.5 if luck else 1.0
        record = Record(Mean(surprise / 2 if head_to_head else surprise))
        return Totals(record, record, Mean(surprise))

    @property
    def pairs(self) -> int:
        """How many there have been."""
        return self.difference.count

    def adding(self, pair: Pair) -> "Totals":
        """Return the totals after one more pair."""
        return Totals(
            self.a.adding(pair.a),
            self.b.adding(pair.b),
            self.difference.adding(pair.a.rate - pair.b.rate),
            self.unfinished + pair.unfinished,
        )

    def is_enough(self, precision: float, seats: int) -> bool:
        """Tell whether to stop: the interval is narrow enough, and the seats have gone round."""
        return self.pairs % seats == 0 and self.difference.margin <= precision

    def expected(self, precision: float | None, limit: int | None) -> int:
        """Guess how many pairs there will be in the end, for a progress bar."""
        needed = inf if precision is None else self.difference.count_for(precision)
        return max(self.pairs, ceil(min(needed, limit or inf)))
