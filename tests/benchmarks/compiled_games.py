"""Games of the network against `heuristic`, compiled, to pin a win rate down.

A margin of 0.3 points takes 100,000 games, which is hours in plain Python. So the scores of
`heuristic` are added up once more here, from its own tables, and a test holds them to the real
ones. The network plays races by itself.
"""

from functools import lru_cache, partial
from typing import NamedTuple

import numba
import numpy as np

from ludo_rules._compiled.drivers import successors
from ludo_rules._compiled.judge import highest, judge_of, win_shares
from ludo_rules._compiled.records import ABSENT, PLACES, SEATS
from ludo_rules._compiled.tables import rules_record
from ludo_rules.bots import _heuristic as real

NO_CELL = -1


class Habits(NamedTuple):
    """What `heuristic` knows, by place."""

    worth: np.ndarray
    progress: np.ndarray
    cells: np.ndarray  # By seat and place.
    sheltered: np.ndarray  # Also by whether tokens are stacked.
    threats: np.ndarray  # By seat, place, whether it laps, and cell.
    needed: int
    walks: bool
    laps: bool
    teams: bool
    moves_partner: bool


@lru_cache(maxsize=2)
def habits(rules):
    guide, board = real._guide(rules), rules.board
    worth, progress = np.zeros(PLACES), np.full(PLACES, -9)
    cells, sheltered = np.full((SEATS, PLACES), NO_CELL), np.zeros((SEATS, PLACES, 2), bool)
    threats = np.zeros((SEATS, PLACES, 2, board.track_length + board.arms * board.column_length))
    for at in guide.progress:
        worth[at + 1], progress[at + 1] = guide.worth[at], guide.progress[at]
        for color in board.colors:
            if (cell := guide.cells[color][at]) is not None:
                cells[color.seat, at + 1] = cell
                sheltered[color.seat, at + 1] = [guide.is_sheltered(color, at, n) for n in (1, 2)]
            for laps in {False, rules.capture_first}:
                for cell, weight in guide.threats(color, at, laps).items():
                    threats[color.seat, at + 1, int(laps), cell] = weight
    needed = rules.tokens_to_win or rules.tokens_per_player
    options = guide.tokens_only_walk, rules.capture_first, rules.teams
    tables = worth, progress, cells, sheltered, threats
    return Habits(*tables, needed, *options, rules.partner_tokens != "never")


compiled = numba.njit(_nrt=False, cache=True)


@compiled
def is_needed(game, seat, token, known):
    leaders, own = 0, known.progress[game.places[seat, token]]
    for other in range(4):
        leaders += known.progress[game.places[seat, other]] > own - (other > token)
    return leaders < known.needed and game.places[seat, token] != ABSENT


@compiled
def stack(game, seat, place):
    count = 0
    for token in range(4):
        count += game.places[seat, token] == place
    return count


@compiled
def is_rival(game, seat, known):
    is_ours = seat == game.turn or (known.teams and (seat + 2) % 4 == game.turn)
    return game.active >> seat & 1 and not is_ours


@compiled
def laps(game, seat, known):
    return 1 if known.laps and not game.has_captured >> seat & 1 else 0


@compiled
def token_value(before, after, seat, place, known):
    worth, cell, tokens = known.worth[place], known.cells[seat, place], stack(after, seat, place)
    if cell == NO_CELL:
        return worth
    prey = threat = 0.0
    for rival in range(SEATS):
        for token in range(4 if is_rival(before, rival, known) else 0):
            at = before.places[rival, token]
            theirs, alike = known.cells[rival, at], stack(before, rival, at)
            threat += known.threats[rival, at, laps(before, rival, known), cell] / alike
            exposed = theirs != NO_CELL and not known.sheltered[rival, at, min(alike - 1, 1)]
            if exposed and is_needed(before, rival, token, known):
                reach = known.threats[seat, place, laps(before, seat, known), theirs]
                prey += known.worth[at] * reach
    chase = real._CHASE * prey / tokens
    if known.sheltered[seat, place, min(tokens - 1, 1)]:
        return worth + real._SHELTERED + chase
    return worth * (1 - real._EXPOSED - real._HUNTED * threat) + chase


@compiled
def score(before, after, known):
    me = np.int64(before.turn)
    other = (me + 2) % 4 if known.moves_partner else me
    if after.winners >> me & 1 or (after.finished[me] and after.finished[other]):
        sharers = 0
        for seat in range(SEATS):
            sharers += after.winners >> seat & 1
        return real._FINISH / (1 if known.teams else max(sharers, 1))
    if after.winners:
        return -real._FINISH
    total = 0.0
    for seat in range(SEATS):
        for token in range(4):
            was, now = before.places[seat, token], after.places[seat, token]
            if seat in (me, other) and is_needed(after, seat, token, known):
                total += token_value(before, after, seat, now, known)
            elif is_rival(before, seat, known) and (was != now or not known.walks):
                total += known.worth[was] * is_needed(before, seat, token, known)
                total -= known.worth[now] * is_needed(after, seat, token, known)
    return total


@compiled
def fill_scores(games, parents, after, known, scores):
    for n in range(len(after)):
        parent, last = parents[n], len(after) - 1
        if (n > 0 and parents[n - 1] == parent) or (n < last and parents[n + 1] == parent):
            scores[n] = round(score(games[parent], after[n], known) * 1e6)


def heuristic(rules, games, rolls):
    """Return the actions that `heuristic` chooses, and the games after them."""
    parents, actions, after = successors(rules_record(rules), games, rolls)
    scores = np.zeros(len(after))
    fill_scores(games, parents, after, habits(rules), scores)
    best = highest(parents, scores, len(games))
    return actions[best], after.take(best)


def shares(winners, seats, teams):
    """Return each seat's share of the win."""
    sharers = sum(winners >> seat & 1 for seat in range(SEATS))
    return (winners >> seats & 1) / (1 if teams else sharers)


def win_rate(bot, opening, games, seed):
    """Return the share of games that the network of *bot* wins, taking each seat in turn."""
    players = judge_of(bot, opening.rules).choose, partial(heuristic, opening.rules)
    return win_shares(opening, *players, games, np.random.default_rng(seed)).mean()
