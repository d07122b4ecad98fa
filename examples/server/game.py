"""A table: who sits at it, and their match. It is a value, so each change returns a new one."""

import hashlib
import secrets
import unicodedata
from collections.abc import Sequence
from itertools import count
from typing import Self

from attrs import evolve, field, frozen
from refusals import RefusalError

from ludo_rules import Color, ExtraRoll, Ruleset, State, TurnChanged, new_game
from ludo_rules.referee import DiceSecret, DieRoll, Entry, Match

PAUSE = 0.9  # Seconds before each step of a bot, so that people can follow it.
# The classes of those characters that set the direction of all the text after them.
DIRECTING = {"LRE", "RLE", "LRO", "RLO", "LRI", "RLI", "FSI"}


@frozen
class Seat:
    name: str
    seed: str | None = None  # A bot gives none, or the server could choose the dice with it.
    token_hash: str | None = None

    @property
    def is_bot(self) -> bool:
        return self.token_hash is None


@frozen
class Game:
    id: str
    opening: State
    secret: DiceSecret
    seconds: float | None = None  # How long a player may take. None is for ever.
    seats: dict[Color, Seat] = field(factory=dict)
    due: float | None = None  # When the server will take the next step itself.
    match: Match | None = None  # None until every seat is taken.

    @property
    def names(self) -> dict[Color, str]:
        return {color: seat.name for color, seat in self.seats.items()}

    @property
    def seeds(self) -> dict[Color, str]:
        return {color: seat.seed for color, seat in self.seats.items() if seat.seed is not None}

    @property
    def state(self) -> State:
        return self.match.state if self.match else self.opening

    @property
    def taken(self) -> list[Color]:
        return [color for color in self.opening.players if color in self.seats]

    @property
    def free(self) -> list[Color]:
        return [color for color in self.opening.players if color not in self.seats]

    @property
    def version(self) -> int:
        return self.match.version if self.match else 0

    @property
    def is_deserted(self) -> bool:
        """Whether every person has resigned."""
        resigned = self.state.resigned
        return all(seat.is_bot or color in resigned for color, seat in self.seats.items())

    @property
    def waits_for_a_person(self) -> bool:
        match = self.match
        if match is None or match.state.is_over or self.seats[match.state.turn].is_bot:
            return False
        # Whoever was too slow to roll is not waited for again before the move.
        rolls = (entry for entry in reversed(self.recent()) if isinstance(entry.action, DieRoll))
        return not (match.moves and next(rolls).note == "timeout")

    @property
    def patience(self) -> float | None:
        """How long the server waits before it takes the next step itself, if it ever does."""
        if self.match is None or self.match.state.is_over:
            return None
        return self.seconds if self.waits_for_a_person else PAUSE

    def recent(self) -> Sequence[Entry]:
        """Return the end of the log, from the last roll or earlier."""
        # After a roll there is one move, and at most one entry more for each player.
        return self.started().since(max(0, self.version - len(self.seats) - 2))

    def is_in_turn_of(self, before: Self) -> bool:
        """Tell whether the time of *before* runs on. Only a new turn or roll starts it again."""
        entries = self.started().since(before.version)
        events = (event for entry in entries for event in entry.events)
        return not any(isinstance(event, TurnChanged | ExtraRoll) for event in events)

    def started(self) -> Match:
        if self.match is None:
            raise RefusalError(409, "not_started", "the game starts when every seat is taken")
        return self.match

    def colors_of(self, token: str) -> list[Color]:
        """Return the colours that *token* plays. Nothing else says who is asking."""
        hashes = ((color, self.seats[color].token_hash) for color in self.taken)
        return [c for c, known in hashes if secrets.compare_digest(known or "", _hashed(token))]

    def player(self, token: str, *, resigning: bool = False) -> Color:
        """Return the colour for which *token* acts now. Of two, that is the one in turn."""
        if not (colors := self.colors_of(token)):
            raise RefusalError(403, "no_seat", "that token has no seat in this game")
        if resigning:  # A colour that has finished cannot.
            return min(colors, key=lambda color: color in self.state.finished)
        return self.state.turn if self.state.turn in colors else colors[0]

    def with_player(self, name: str, seed: str, token: str) -> Self:
        """Seat a player. A token that has a seat keeps it, so asking twice does no harm."""
        if self.colors_of(token):
            return self
        if not self.free:
            raise RefusalError(409, "game_full", "every seat is taken")
        if not _as_read(name):
            raise RefusalError(400, "bad_request", "a name cannot be blank")
        if any(map(_is_control, name.strip())):
            raise RefusalError(400, "bad_request", "a name cannot hold control characters")
        if self._has_name(name):
            raise RefusalError(409, "name_taken", "someone at this table has that name")
        return self._with_seat(Seat(name.strip(), seed, _hashed(token)))

    def with_bots(self) -> Self:
        game, names = self, (f"Bot {n}" for n in count(1) if not self._has_name(f"Bot {n}"))
        while game.free:
            game = game._with_seat(Seat(next(names)))
        return game

    def _with_seat(self, seat: Seat) -> Self:
        first, *others = next(side for side in sides(self.opening) if side[0] in self.free)
        seats = {first: seat} | dict.fromkeys(others, evolve(seat, seed=None))
        game = evolve(self, seats=self.seats | seats)
        if game.free:
            return game
        match = Match.start(game.opening, commitment=game.secret.commitment, seeds=game.seeds)
        return evolve(game, match=match)

    def _has_name(self, name: str) -> bool:
        return _as_read(name) in map(_as_read, self.names.values())


def sides(opening: State) -> list[tuple[Color, ...]]:
    """Return the colours of each person: one, or both partners where one person moves both."""
    count = 2 if opening.rules.partner_tokens == "always" else len(opening.players)
    return [opening.players[first::count] for first in range(count)]


def player_counts(rules: Ruleset) -> range:
    """Return how many people can sit at a table. Teams need every seat."""
    most = len(sides(new_game(rules.board.arms, rules)))
    return range(most if rules.teams else 2, most + 1)


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _is_control(letter: str) -> bool:
    return unicodedata.category(letter) == "Cc" or unicodedata.bidirectional(letter) in DIRECTING


def _as_read(name: str) -> str:
    """Return a name without its case, its spaces and its invisible characters."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(letter for letter in letters if letter.isprintable() and not letter.isspace())
