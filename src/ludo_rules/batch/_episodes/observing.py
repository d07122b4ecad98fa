"""The observations of ``Ludo-v1``. Its plain code names each number that is written here."""

from typing import Final

import numpy as np

from ludo_rules import HOME, STANDARD_BOARD
from ludo_rules._internal import FACES, MAX_TOKENS

from .._compiling import inlined, kernel
from .._kernels import Array, Game, Rules, _count, _play
from .._records import IN_YARD, NOWHERE, SEATS

_FACES: Final = len(FACES)
_ARM: Final = STANDARD_BOARD.arm_length
_TRACK: Final = STANDARD_BOARD.track_length
_ENTRY: Final = STANDARD_BOARD.entry

_CHOICE_SIZE: Final = 15
_TOKEN_SIZE: Final = 5
_SEAT_SIZE: Final = 3 + MAX_TOKENS * _TOKEN_SIZE
# Where each part begins.
_SEATS: Final = MAX_TOKENS * _CHOICE_SIZE
_ROLL: Final = _SEATS + SEATS * _SEAT_SIZE
_COUNTERS: Final = _ROLL + _FACES
SIZE: Final = _COUNTERS + 2

# By set of faces: the chance that a die shows none of them.
_MISSES: Final[Array] = np.array([1 - faces.bit_count() / _FACES for faces in range(1 << _FACES)])


def faces_between(rules: Rules) -> Array:
    """Return, by target and source distance, the set of faces that move a token there."""
    faces = np.zeros((IN_YARD + 1, IN_YARD + 1), np.uint8)
    for index, face in enumerate(FACES):
        faces[rules["targets"][face], np.arange(IN_YARD + 1)] |= 1 << index
    return faces


@kernel
def observe(
    games: Array, episodes: Array, rules: Rules, faces: Array, tokens: int, spare: Array, out: Array
) -> None:
    """Write what each agent sees into its row of *out*, which is all 0."""
    for index in range(len(games)):
        game, episode, seen = games[index], episodes[index], out[index]
        for action in range(episode.choices):
            spare[0] = game
            token = episode.tokens[action]
            _play(spare[0], rules, episode.roll, token)
            _choice(game, spare[0], rules, faces, token, seen[action * _CHOICE_SIZE :])
        for seats_on in range(SEATS):
            seat = (episode.seat + seats_on) % SEATS
            if game.seated >> seat & 1:
                row = seen[_SEATS + seats_on * _SEAT_SIZE :]
                _seat(game, rules, faces, tokens, seat, seats_on, row)
        if episode.choices:
            seen[_ROLL + episode.roll - 1] = 1
        seen[_COUNTERS], seen[_COUNTERS + 1] = game.sixes / 2, game.tries / 2


@inlined
def _choice(before: Game, after: Game, rules: Rules, faces: Array, token: int, row: Array) -> None:
    seat = before.turn
    was, now = before.distances[seat, token], after.distances[seat, token]
    captures, captured, at_risk = False, 0.0, 0.0
    for each in range(MAX_TOKENS):
        at = after.distances[seat, each]
        at_risk += _danger(after, rules, faces, seat, at) * _progress(at)
        for other in range(SEATS):
            if other != seat and before.distances[other, each] != after.distances[other, each]:
                captures = True
                captured += _progress(before.distances[other, each])
    row[0] = 1
    row[1], row[2] = _progress(was), _progress(now)
    row[3], row[4] = was == IN_YARD, now == 0
    row[5], row[6] = captures, min(captured, 1)
    row[7], row[8] = not _hunters(before, rules, seat, was), not _hunters(after, rules, seat, now)
    row[9] = _danger(before, rules, faces, seat, was)
    row[10] = _danger(after, rules, faces, seat, now)
    row[11] = min(at_risk, 1)
    row[12] = after.turn == seat and not after.winners
    row[13] = after.finished[seat] > 0


@inlined
def _seat(
    game: Game, rules: Rules, faces: Array, tokens: int, seat: int, seats_on: int, row: Array
) -> None:
    row[0], row[1] = game.active >> seat & 1, game.turn == seat
    for token in range(tokens):
        distance, ahead = game.distances[seat, token], 0
        for other in range(tokens):
            theirs = game.distances[seat, other]
            ahead += (theirs < distance) | ((theirs == distance) & (other < token))
        first, position = 3 + ahead * _TOKEN_SIZE, HOME - int(distance)
        row[first] = _progress(distance)
        row[first + 1], row[first + 2] = distance == IN_YARD, distance == 0
        if 0 <= position <= _ENTRY:
            row[first + 3] = ((position + seats_on * _ARM) % _TRACK + 1) / _TRACK
            row[first + 4] = _danger(game, rules, faces, seat, distance)


@inlined
def _progress(distance: int) -> float:
    return 1 - distance / IN_YARD


@inlined
def _hunters(game: Game, rules: Rules, seat: int, distance: int) -> int:
    """Return the set of seats that could capture a token at this distance."""
    if rules.safe_pairs and _count(game, seat, distance) > 1:
        return 0
    hunters = 0
    for other in range(SEATS):
        hunters |= (rules.exposed[seat, distance, other] != NOWHERE) << other
    if rules.blocks and hunters:
        square = rules.squares[seat, distance]
        for owner in range(SEATS):  # A partner's block shelters the token too.
            stacked = 0
            for token in range(MAX_TOKENS):
                stacked += rules.squares[owner, game.distances[owner, token]] == square
            if stacked > 1:
                hunters &= ~rules.opponents[owner]
    return hunters & game.active  # type: ignore[no-any-return]


@inlined
def _danger(game: Game, rules: Rules, faces: Array, seat: int, distance: int) -> float:
    hunters, spared = _hunters(game, rules, seat, distance), 1.0
    for other in range(SEATS):
        if hunters >> other & 1:
            goal, hits = rules.exposed[seat, distance, other], 0
            for token in range(MAX_TOKENS):
                hits |= faces[goal, game.distances[other, token]]
            spared *= _MISSES[hits]
    return 1 - spared
