"""Playing on from one choice of the agent to the next.

Random numbers are drawn in the order of the plain environment, and only where it draws them.
"""

from typing import Any, Final, TypeAlias

import numpy as np

from ludo_rules._internal import FACES, MAX_TOKENS

from .._compiling import inlined, kernel
from .._kernels import Array, Game, Rules, _movable, _play
from .._records import NO_FACE, PASS, SEATS

Episode: TypeAlias = Any

EPISODE: Final = np.dtype(
    [
        ("rolls_left", "i8"),
        ("reward", "f8"),
        ("seat", "u1"),
        # The choice that is waiting: its roll, how many actions, and the token that each moves.
        ("roll", "u1"),
        ("choices", "u1"),
        ("tokens", "u1", (MAX_TOKENS,)),
        ("was_illegal", "?"),
        ("is_settled", "?"),
    ],
    align=True,
)

# What a game may be told to do, beside an action.
RESTART: Final = MAX_TOKENS
WAIT: Final = MAX_TOKENS + 1

_FACES: Final = len(FACES)


@kernel
def advance(
    games: Array,
    episodes: Array,
    rules: Rules,
    orders: Array,
    start: Array,
    seats: Array,
    roll_limit: int,
    off_board_chance: float,
    source: np.random.Generator,
) -> None:
    """Carry out each game's order in place, and play on to the agent's next choice."""
    for index in range(len(games)):
        game, episode, order = games[index], episodes[index], orders[index]
        if order == RESTART:
            games[index] = start[0]
            episode.seat = seats[source.integers(0, len(seats))]
            episode.rolls_left, episode.was_illegal = roll_limit, False
        elif order == WAIT or not episode.choices:
            continue
        else:
            episode.was_illegal = order >= episode.choices
            _play(game, rules, episode.roll, episode.tokens[0 if episode.was_illegal else order])
        _play_on(game, episode, rules, off_board_chance, source)
        episode.is_settled = _is_settled(game, rules, episode.seat)
        episode.reward = _reward(game, rules, episode.seat) if episode.is_settled else 0


@inlined
def _play_on(
    game: Game, episode: Episode, rules: Rules, off_board_chance: float, source: np.random.Generator
) -> None:
    while episode.rolls_left and not _is_settled(game, rules, episode.seat):
        episode.rolls_left -= 1
        is_lost = off_board_chance > 0 and source.random() < off_board_chance
        roll = NO_FACE if is_lost else int(source.random() * _FACES) + 1
        movable = _movable(game, rules, roll)
        _list_choices(game, episode, movable)
        if episode.choices <= 1:
            action = episode.tokens[0] if movable else PASS
        elif game.turn == episode.seat:
            episode.roll = roll
            return
        else:
            action = _any_of(movable, source.random())
        _play(game, rules, roll, action)
    episode.choices = 0


@inlined
def _list_choices(game: Game, episode: Episode, movable: int) -> None:
    """List a token for each place that has movable ones, the leading token first."""
    row, places, count = game.distances[game.turn], 0, 0
    for token in range(MAX_TOKENS):
        if movable >> token & 1 and not places >> row[token] & 1:
            places |= 1 << row[token]
            slot = count
            while slot and row[episode.tokens[slot - 1]] > row[token]:
                episode.tokens[slot] = episode.tokens[slot - 1]
                slot -= 1
            episode.tokens[slot] = token
            count += 1
    episode.choices = count


@inlined
def _any_of(tokens: int, draw: float) -> int:
    """Return the member of a set of tokens that the ``random`` bot takes with this draw."""
    skipped = int(draw * _size_of(tokens, MAX_TOKENS))
    for token in range(MAX_TOKENS):
        skipped -= tokens >> token & 1
        if skipped < 0:
            return token
    return PASS


@inlined
def _size_of(members: int, most: int) -> int:
    """Return how many of the lowest *most* bits are set."""
    size = 0
    for member in range(most):
        size += members >> member & 1
    return size


@inlined
def _is_settled(game: Game, rules: Rules, seat: int) -> bool:
    return bool(game.winners or (rules.play_for_places and game.finished[seat]))


@inlined
def _reward(game: Game, rules: Rules, seat: int) -> float:
    if not rules.play_for_places:
        return 1.0 if game.winners >> seat & 1 else -1.0
    players = _size_of(game.seated, SEATS)
    if game.finished[seat]:
        ahead = int(game.finished[seat]) - 1
    elif game.resigned[seat]:
        ahead = players - int(game.resigned[seat])
    else:
        ahead = 0
        for other in range(SEATS):
            ahead += game.finished[other] > 0
    return 1 - 2 * ahead / (players - 1)
