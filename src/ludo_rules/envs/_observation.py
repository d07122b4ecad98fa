"""What an agent sees, and what its actions mean. A change to either needs new ids.

An action is one of the real choices, in an order that every ruleset shares. An observation tells
what each choice would do, then describes each seat, and then the roll.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from random import Random
from types import SimpleNamespace
from typing import Any, Final, TypeAlias, TypeVar

import numpy as np
import numpy.typing as npt
from attrs import define, frozen

from ludo_rules import YARD, Color, LudoError, Move, Roll, Ruleset, State, apply, legal_moves
from ludo_rules._compiled.records import (
    IN_YARD,
    NO_FACE,
    NOBODY,
    ON_START,
    PARTNER,
    SECOND_DIE,
    Array,
    Record,
    count_on,
    flat,
    gait_of,
    is_sheltered,
    ousted,
    roll_code,
    size_of,
)
from ludo_rules._compiled.tables import board_tables
from ludo_rules._internal import FACES, MAX_TOKENS, distinct, has_long_plays, listed, quote, whole
from ludo_rules.bots import Bot

Observation: TypeAlias = npt.NDArray[np.float32]
Mask: TypeAlias = npt.NDArray[np.int8]
SomeMove = TypeVar("SomeMove", bound=Move)

_FACES: Final = len(FACES)
_CHOICE_SIZE: Final = 15
_TOKEN_SIZE: Final = 5
_SEAT_SIZE: Final = 3 + MAX_TOKENS * _TOKEN_SIZE


@lru_cache(maxsize=32)
def action_count(rules: Ruleset) -> int:
    """Return a number of actions that is nearly always enough for the choices of one roll."""
    tokens = MAX_TOKENS * (2 if rules.partner_tokens == "always" else 1)
    if has_long_plays(rules):
        return tokens**2
    kicks = rules.back_kicks or rules.side_kicks or rules.home_kicks
    adds_moves = kicks or any(rule.moves is not None for rule in rules.extra_rules)
    return 2 * tokens if adds_moves else tokens


@lru_cache(maxsize=32)
def observation_size(rules: Ruleset) -> int:
    """Return the length of an observation under *rules*."""
    each_seat = _SEAT_SIZE + rules.points + (rules.turn_limit is not None)
    turn = _FACES + 2 + rules.third_six_returns
    return action_count(rules) * _CHOICE_SIZE + rules.board.arms * each_seat + turn


def in_order(state: State, moves: Iterable[SomeMove]) -> tuple[SomeMove, ...]:
    """Return a move for each real choice, those of the leading token first.

    A token's number plays no part, so a policy need not learn the same thing for each.
    """
    lead, player = _lists(state.rules).lead, state.turn

    def order(move: Move) -> list[tuple[int, ...]]:
        return [
            (lead[step.source - YARD], lead[step.target - YARD], step.color is not player)
            for step in move.steps
        ]

    return tuple(distinct(state, sorted(moves, key=order)))


def narrowed(choices: tuple[SomeMove, ...], action: int, actions: int) -> tuple[SomeMove, ...]:
    """Return the choices that a legal action leaves.

    That is one, unless there are too many. The last action then stands for all that are left over.
    """
    return choices[action:] if action == actions - 1 else choices[action : action + 1]


def mask_of(choices: int, actions: int) -> Mask:
    """Return the mask for so many choices."""
    mask = np.zeros(actions, np.int8)
    mask[:choices] = 1
    return mask


def checked_action(action: Any, actions: int) -> int:
    """Return the number of one of so many actions. A policy may give it as an array or a tensor."""
    if getattr(action, "ndim", None) == 0:
        action = action.item()
    number = whole(action, 0, actions - 1)
    if number is None:
        raise LudoError(f"an action is {listed(range(actions), 'or')}, not {quote(action)}")
    return number


def observe(state: State, roll: Roll) -> tuple[Observation, Mask]:
    """Return the observation and the mask that the player to move would get with *roll*.

    If no token can move, no action is described, and action 0 is legal.

    >>> from ludo_rules import envs
    >>> state = State(tokens={"red": [3, 20, YARD, YARD], "yellow": [YARD] * 4}, turn="red")
    >>> observation, mask = envs.observe(state, 6)
    >>> observation.shape, mask.tolist()
    ((160,), [1, 1, 1, 0])
    """
    moves = [move for move in legal_moves(state, roll) if not move.is_pass]
    choices, actions = in_order(state, moves), action_count(state.rules)
    return observation(state, state.turn, choices), mask_of(max(len(choices), 1), actions)


def as_bot(policy: Callable[[Observation, Mask], Any]) -> Bot:
    """Return a bot that plays as *policy* would in the environments.

    The policy takes an observation and a mask, and returns an action. A masked one is an error.

    >>> from ludo_rules import bots, envs
    >>> leader_first = envs.as_bot(lambda observation, mask: 0)
    >>> state = State(tokens={"red": [3, 20, YARD, YARD], "yellow": [YARD] * 4}, turn="red")
    >>> leader_first(state, legal_moves(state, 4), None).source
    20
    """
    if not callable(policy):
        raise LudoError(f"a policy is a function of an observation and a mask, not {quote(policy)}")
    return _PolicyBot(policy)


@frozen(eq=False)
class _PolicyBot:
    """A class and not a closure, so that a tournament can send it to other processes."""

    policy: Callable[[Observation, Mask], Any]

    @property
    def __name__(self) -> str:
        """What a table of results calls the bot."""
        return getattr(self.policy, "__name__", "policy")

    def __call__(self, state: State, moves: Sequence[SomeMove], rng: Random) -> SomeMove:
        choices, actions = in_order(state, moves), action_count(state.rules)
        while len(choices) > 1:
            seen, mask = observation(state, state.turn, choices), mask_of(len(choices), actions)
            action = checked_action(self.policy(seen, mask), min(len(choices), actions))
            choices = narrowed(choices, action, actions)
        return choices[0]


@define
class _Play:
    game: Record  # The state that it leads to, so that the effect of any rule shows.
    moved: int  # The set of the tokens that it moves, four bits to a seat.


def observation(state: State, observer: Color, choices: Sequence[Move]) -> Observation:
    """Return the observation of a player who has these *choices* to make, or none."""
    rules, actions = state.rules, action_count(state.rules)
    plays = [_Play(flat(apply(state, move)), _tokens_of(move)) for move in choices[:actions]]
    roll = roll_code(choices[0].throw) if choices else NO_FACE
    seen, order = np.zeros(observation_size(rules), np.float32), range(len(choices))
    write(_lists(rules), flat(state), observer.seat, roll, plays, order, actions, seen.data)
    return seen


def _tokens_of(move: Move) -> int:
    return sum({1 << MAX_TOKENS * step.color.seat + step.token for step in move.steps})


@lru_cache(maxsize=8)
def _lists(rules: Ruleset) -> Record:
    """Return the engine's tables as lists, which Python reads far faster than arrays."""
    return SimpleNamespace(**{name: table.tolist() for name, table in board_tables(rules).items()})


# The rest is run by Python for one game, and compiled by Numba for the vector environment.


def write(
    rules: Record,
    game: Record,
    observer: int,
    roll: int,
    plays: Array,
    order: Array,
    actions: int,
    seen: Array,
) -> None:
    """Write an observation into *seen*, which is all 0. The choices are *plays* in *order*."""
    for action in range(min(len(order), actions)):
        row = seen[action * _CHOICE_SIZE :]
        row[0] = 1
        if action == actions - 1 and len(order) > actions:
            row[_CHOICE_SIZE - 1] = 1
        else:
            _choice(rules, game, plays[order[action]], row)
    at = actions * _CHOICE_SIZE
    for seats_on in range(rules.arms):
        seat = (observer + seats_on) % rules.arms
        if game.seated >> seat & 1:
            _seat(rules, game, seat, observer, seen[at:])
        at += _SEAT_SIZE
    for face in roll % SECOND_DIE, roll // SECOND_DIE:
        if face:
            seen[at + face - 1] = 1
    seen[at + _FACES], seen[at + _FACES + 1] = game.sixes / 2, game.tries / 2
    if rules.points or rules.turn_limit or rules.third_six_returns:
        _extras(rules, game, observer, seen[at + _FACES + 2 :])


def _choice(rules: Record, before: Record, play: Record, row: Array) -> None:
    """Describe a play. Where it moves several tokens, what is said of *the token* is their mean."""
    player, after, share = before.turn, play.game, 1 / size_of(play.moved)
    rivals = rules.opponents[player] & before.active
    sent_to = ON_START if rules.capture_to_start else IN_YARD
    enters = captures = finishes = False
    homecomings = 0
    progress_before = progress_after = progress_captured = progress_at_risk = 0.0
    safe_before = safe_after = danger_before = danger_after = 0.0
    for seat in range(rules.arms):
        old, new = before.places[seat], after.places[seat]
        if seat == player or (rules.moves_partner and seat == player ^ PARTNER):
            moved, exposed = play.moved >> MAX_TOKENS * seat, rules.exposed[seat]
            finishes |= after.finished[seat] > before.finished[seat]
            for token in range(rules.tokens_per_player):
                was, now = old[token], new[token]
                has_moved = moved >> token & 1
                if was == now and not (has_moved or exposed[now]):
                    continue
                is_safe, danger = _danger(rules, after, seat, now)
                progress_at_risk += danger * rules.progress[now]
                homecomings += (rules.is_home[now] > 0) * 1 - (rules.is_home[was] > 0)
                if has_moved:
                    enters |= was == IN_YARD and now != IN_YARD
                    progress_after += share * rules.progress[now]
                    safe_after += share * is_safe
                    danger_after += share * danger
                    is_safe, danger = _danger(rules, before, seat, was)
                    progress_before += share * rules.progress[was]
                    safe_before += share * is_safe
                    danger_before += share * danger
        elif rivals >> seat & 1:
            for token in range(rules.tokens_per_player):
                if new[token] < old[token] and new[token] <= sent_to:
                    captures = True
                    progress_captured += rules.progress[old[token]] - rules.progress[new[token]]
    row[1], row[2] = progress_before, progress_after
    row[3], row[4] = enters, homecomings > 0
    row[5], row[6] = captures, min(progress_captured, 1.0)
    row[7], row[8] = safe_before, safe_after
    row[9], row[10] = danger_before, danger_after
    row[11] = min(progress_at_risk, 1.0)
    row[12], row[13] = after.turn == player and not after.winners, finishes


def _seat(rules: Record, game: Record, seat: int, observer: int, row: Array) -> None:
    """Describe a player, and then their tokens, the leading one first."""
    places, lead, length = game.places[seat], rules.lead, rules.track_length
    row[0], row[1] = game.active >> seat & 1, game.turn == seat
    row[2] = rules.capture_first > 0 and not game.has_captured >> seat & 1
    a, b, c, d = lead[places[0]], lead[places[1]], lead[places[2]], lead[places[3]]
    for token in range(rules.tokens_per_player):
        # Of two tokens on one place, the first leads. A loop would be slow in Python.
        place, own = places[token], lead[places[token]]
        ahead = 0 + (a < own + (token > 0)) + (b < own + (token > 1)) + (c < own + (token > 2))
        at = 3 + _TOKEN_SIZE * (ahead + (d < own))
        row[at], row[at + 1] = rules.progress[place], place == IN_YARD
        row[at + 2] = rules.is_home[place]
        if rules.is_on_track[place]:
            steps = (rules.cells[seat][place] - rules.cells[observer][ON_START]) % length
            row[at + 3] = (steps + 1) / length
        if rules.exposed[seat][place]:
            row[at + 4] = _danger(rules, game, seat, place)[1]


def _extras(rules: Record, game: Record, observer: int, row: Array) -> None:
    """Describe what only some rules have: scores, turns left, and what a third 6 would cost."""
    arms = rules.arms
    for seats_on in range(arms):
        seat, score = (observer + seats_on) % arms, 0
        for token in range(rules.tokens_per_player):
            score += rules.scores[game.places[seat][token]]
        if rules.points:
            row[seats_on] = score / (rules.tokens_per_player * rules.scores[rules.home])
        if rules.turn_limit and game.active >> seat & 1:
            row[rules.points * arms + seats_on] = 1 - game.turns[seat] / rules.turn_limit
    if game.last_moved != NOBODY:
        place = game.places[game.last_moved // MAX_TOKENS][game.last_moved % MAX_TOKENS]
        row[-1] = rules.progress[place] * rules.is_on_track[place]


def _danger(rules: Record, game: Record, seat: int, place: int) -> tuple[bool, float]:
    """Tell whether a token is safe, and the chance that some opponent's next roll can hit it."""
    hunters = rules.exposed[seat][place] & game.active
    if hunters and rules.has_shelters:
        hunters = _despite_shelters(rules, game, seat, place, hunters)
    if not hunters:
        return True, 0.0
    theirs, spared = rules.meets[seat][place], 1.0
    for hunter in range(rules.arms):
        if hunters >> hunter & 1:
            hits = rules.hits[gait_of(rules, game, hunter)][hunter][theirs[hunter]]
            row = game.places[hunter]
            rolls = hits[row[0]] | hits[row[1]] | hits[row[2]] | hits[row[3]]
            if rolls:
                spared *= 1 - size_of(rolls) / (_FACES if rules.dice == 1 else _FACES**2)
    return False, 1 - spared


def _despite_shelters(rules: Record, game: Record, seat: int, place: int, hunters: int) -> int:
    """Keep the *hunters* from which a token is not `~ludo_rules.is_protected`."""
    theirs, crowd = rules.meets[seat][place], 0
    for other in range(rules.arms):
        count = count_on(game, other, theirs[other]) if game.seated >> other & 1 else 0
        crowd += count
        if rules.blocks and count > 1:
            hunters &= ~rules.opponents[other]
        if count and (rules.repel or (rules.safe_pairs and other == seat)):
            for hunter in range(rules.arms):
                if is_sheltered(rules, theirs[other], count, theirs[hunter]):
                    hunters &= ~(rules.opponents[other] & 1 << hunter)
    if rules.barriers or rules.capture_first:
        for hunter in range(rules.arms):
            goal = theirs[hunter]
            if rules.capture_first:  # Only a token that laps comes by the square behind its start.
                is_spared = goal == rules.home + 1 and game.has_captured >> hunter & 1 > 0
            elif goal == ON_START:
                can_enter = count_on(game, hunter, IN_YARD) > 0
                is_spared = not can_enter or ousted(rules, game, hunter) != seat
            else:
                is_spared = crowd > 1
            hunters &= ~(int(is_spared) << hunter)
    return hunters


WRITERS: Final = _choice, _seat, _extras, _danger, _despite_shelters  # All that `write` calls.
