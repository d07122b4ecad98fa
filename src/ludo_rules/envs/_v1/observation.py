"""What an agent sees: what each of its choices would do, then each seat, then the roll.

`ludo_rules.batch` writes the same numbers in compiled code. A change to them needs new ids.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Final, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from ludo_rules import Board, Color, Move, Ruleset, State, apply, opponents
from ludo_rules._internal import FACES, MAX_TOKENS
from ludo_rules.bots import is_safe

from .choices import action_count
from .danger import dangers
from .places import places

Observation: TypeAlias = npt.NDArray[np.float32]


class _Choice(NamedTuple):
    """Where a play moves two tokens, what is said of *the token* is the mean of both."""

    is_legal: float = 0
    progress_before: float = 0
    progress_after: float = 0
    enters: float = 0
    comes_home: float = 0
    captures: float = 0
    progress_captured: float = 0
    safe_before: float = 0
    safe_after: float = 0
    danger_before: float = 0
    danger_after: float = 0
    progress_at_risk: float = 0
    rolls_again: float = 0
    finishes: float = 0
    shows_more: float = 0


class _Token(NamedTuple):
    progress: float
    is_in_yard: float
    is_home: float
    square: float
    danger: float


_CHOICE_SIZE: Final = len(_Choice._fields)
_SEAT_SIZE: Final = 3 + MAX_TOKENS * len(_Token._fields)
_TURN_SIZE: Final = len(FACES) + 2


def observation_size(rules: Ruleset) -> int:
    """Return the length of an observation under *rules*."""
    return action_count(rules) * _CHOICE_SIZE + rules.board.arms * _SEAT_SIZE + _TURN_SIZE


def observe(state: State, observer: Color, choices: Sequence[Move]) -> Observation:
    """Return the observation of a player who has these *choices* to make, or none."""
    board, actions = state.rules.board, action_count(state.rules)
    danger = {color: dangers(state, color) for color in state.players}

    rows = [_choice(state, move, danger[observer]) for move in choices[:actions]]
    if len(choices) > actions:
        rows[-1] = _Choice(is_legal=1, shows_more=1)
    seen = _padded([value for row in rows for value in row], actions * _CHOICE_SIZE)
    for color in board.colors[observer.seat :] + board.colors[: observer.seat]:
        seat = _seat(state, color, observer, danger[color]) if color in state.tokens else []
        seen += _padded(seat, _SEAT_SIZE)
    roll = choices[0].throw if choices else ()
    seen += [face in roll if isinstance(roll, tuple) else face == roll for face in FACES]
    return np.array([*seen, state.sixes / 2, state.tries / 2], np.float32)


def _choice(before: State, move: Move, danger_before: list[float]) -> _Choice:
    """Describe a move by the state that it leads to, so that any rule's effect shows."""
    player, after = move.player, apply(before, move)
    was, now, danger = places(before, player), places(after, player), dangers(after, player)
    moved = {step.token for step in move.steps}
    captured = [
        old.progress
        for other in opponents(before, player)
        for old, new in zip(places(before, other), places(after, other), strict=True)
        if new.is_in_yard and not old.is_in_yard
    ]
    at_risk = [chance * place.progress for chance, place in zip(danger, now, strict=True)]
    return _Choice(
        is_legal=1,
        progress_before=fmean([was[token].progress for token in moved]),
        progress_after=fmean([now[token].progress for token in moved]),
        enters=any(was[token].is_in_yard and not now[token].is_in_yard for token in moved),
        comes_home=sum(place.is_home for place in now) > sum(place.is_home for place in was),
        captures=bool(captured),
        progress_captured=min(sum(captured), 1),
        safe_before=fmean([is_safe(before, player, token) for token in moved]),
        safe_after=fmean([is_safe(after, player, token) for token in moved]),
        danger_before=fmean([danger_before[token] for token in moved]),
        danger_after=fmean([danger[token] for token in moved]),
        progress_at_risk=min(sum(at_risk), 1),
        rolls_again=after.turn is player and not after.is_over,
        finishes=player in after.finished,
    )


def _seat(state: State, color: Color, observer: Color, danger: list[float]) -> list[float]:
    tokens = [
        _Token(
            progress=place.progress,
            is_in_yard=place.is_in_yard,
            is_home=place.is_home,
            square=_way_round(state.rules.board, place.square, observer),
            danger=chance,
        )
        for place, chance in zip(places(state, color), danger, strict=True)
    ]
    must_capture = state.rules.capture_first and color not in state.has_captured
    leader_first = [value for token in sorted(tokens, reverse=True) for value in token]
    return [color in state.active, color is state.turn, must_capture, *leader_first]


def _way_round(board: Board, square: int | None, observer: Color) -> float:
    """Return how far round the track a square is from the observer's start, or 0 for none."""
    if square is None:
        return 0
    steps = (square - observer.seat * board.arm_length) % board.track_length
    return (steps + 1) / board.track_length


def _padded(values: list[float], size: int) -> list[float]:
    return values + [0.0] * (size - len(values))
