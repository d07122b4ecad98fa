"""The rules that the network practises, and how many games of each are played at a time."""

from random import Random
from typing import Any, NamedTuple

import attrs

import ludo_rules as ludo
from ludo_rules import LUDU, ONLINE, Color, Ruleset, State
from ludo_rules.bots._network.features import SWITCHES

HOUSE_RULES = 96  # Random rulesets, with one game each.


class Room(NamedTuple):
    """Games under one ruleset. Each has a number of players that is drawn from *players*."""

    rules: Ruleset
    players: list[int]
    games: int

    def openings(self, rng: Random) -> list[State]:
        """Seat the players of each game: mostly as `new_game` does, and otherwise anywhere."""
        counts = rng.choices(self.players, k=self.games)
        seatings = [n if rng.random() < 0.7 else rng.sample(list(Color), n) for n in counts]
        return [ludo.new_game(seats, self.rules) for seats in seatings]


def rooms(rng: Random) -> list[Room]:
    """Return the presets, teams, short games and house rules."""
    anybody = [2, 2, 3, 4, 4]
    house = [house_rules(rng) for _ in range(HOUSE_RULES)]
    return [
        Room(ONLINE, [4], 128),
        Room(ONLINE, [2, 2, 3], 48),
        Room(LUDU, [4], 72),
        Room(LUDU, [2, 2, 3], 24),
        Room(Ruleset(teams=True), [4], 24),
        Room(attrs.evolve(LUDU, teams=True), [4], 8),
        Room(Ruleset(tokens_per_player=2), [2, 2, 2, 2, 3, 4], 48),
        Room(Ruleset(tokens_per_player=3), anybody, 8),
        Room(Ruleset(tokens_per_player=2, tokens_to_win=1), anybody, 16),
        Room(Ruleset(tokens_to_win=1), anybody, 28),
        Room(Ruleset(tokens_to_win=2), anybody, 12),
        *(Room(rules, [4] if rules.teams else anybody, 1) for rules in house),
    ]


def house_rules(rng: Random) -> Ruleset:
    """Return a preset with some of its options changed.

    None plays for places: the race for each later place is a game of fewer players.
    """
    preset = rng.choice([ONLINE, LUDU])
    options: dict[str, Any] = {
        name: not getattr(preset, name) for name in SWITCHES if rng.random() < 0.25
    }
    if rng.random() < 0.3:
        squares = range(preset.board.track_length)
        options["safe_squares"] = rng.choice([ludo.START_SQUARES, rng.sample(squares, 6)])
    each = options["tokens_per_player"] = rng.choice([1, 2, 3, *[4] * 7])
    if rng.random() < 0.25:
        options["tokens_to_win"] = rng.randint(1, each)
    return attrs.evolve(preset, **options)
