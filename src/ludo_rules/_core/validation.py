"""What keeps an impossible state from being built.

Faults come in two rounds, because the second cannot be judged until the first is clean: the
shape of the arguments, then whether play could have led there.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from . import standings
from .board import (
    COLORS,
    HOME,
    YARD,
    Color,
    color_named,
    in_play,
    not_a_color,
    not_a_position,
    opponents,
)
from .errors import InvalidRulesetError, InvalidStateError
from .inputs import quote, whole
from .ruleset import Ruleset
from .tables import MAX_TOKENS, layer, members, squares_of

if TYPE_CHECKING:
    from .state import State


def refuse(faults: Iterable[str]) -> None:
    """Raise one error that lists all of *faults*, if there are any."""
    if message := "; ".join(faults):
        raise InvalidStateError(message)


def as_list(value: object) -> list[object] | None:
    """Return the items of a list, tuple or NumPy array, or None for anything else."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    return list(value) if isinstance(value, list | tuple) else None


def check_ruleset(rules: object) -> None:
    """Refuse *rules* unless it is a ruleset."""
    for fault in _ruleset_faults(rules):
        raise InvalidRulesetError(fault)


def _ruleset_faults(rules: object) -> Iterator[str]:
    if not isinstance(rules, Ruleset):
        yield f"rules must be a Ruleset, such as ONLINE or LUDU, not {quote(rules)}"


def shape_faults(
    tokens: object,
    turn: object,
    rules: object,
    counters: Mapping[str, object],
    departures: Mapping[str, object],
) -> Iterator[str]:
    """Yield what is wrong with the types, counts and ranges of a state's arguments."""
    yield from _ruleset_faults(rules)
    if isinstance(tokens, Mapping):
        yield from _token_faults(tokens, rules if isinstance(rules, Ruleset) else None)
    else:
        yield f"tokens must map each colour to its positions, not {quote(tokens)}"

    seated = tokens if isinstance(tokens, Mapping) else COLORS
    yield from _seat_faults("turn", [turn], seated)
    left: list[Color | None] = []
    for name, value in departures.items():
        colors = as_list(value)
        if colors is None:
            yield f"{name} must be a list of colours, not {quote(value)}"
        else:
            yield from _seat_faults(name, colors, seated)
            left += map(color_named, colors)
    yield from (f"{color} leaves the game twice" for color in COLORS if left.count(color) > 1)

    for name, value in counters.items():
        if whole(value, 0, 2) is None:
            yield f"{name} must be 0, 1 or 2, not {quote(value)}"


def _token_faults(tokens: Mapping[object, object], rules: Ruleset | None) -> Iterator[str]:
    if not 2 <= len(tokens) <= len(COLORS):
        yield f"a game has 2 to 4 players, not {len(tokens)}"
    elif rules and rules.teams and len(tokens) != len(COLORS):
        yield f"teams needs 4 players, not {len(tokens)}"
    for name, value in tokens.items():
        color, row = color_named(name), as_list(value)
        if color is None:
            yield not_a_color(name)
        elif row is None:
            yield f"{color}'s tokens must be a list of positions, not {quote(value)}"
        else:
            if rules and len(row) != rules.tokens_per_player:
                yield (
                    f"{color} has the wrong number of tokens: "
                    f"{len(row)}, where tokens_per_player is {rules.tokens_per_player}"
                )
            for token, position in enumerate(row[:MAX_TOKENS]):
                if whole(position, YARD, HOME) is None:
                    yield f"{color}'s token {token}: {not_a_position(position)}"


def _seat_faults(field: str, names: Sequence[object], seated: Container[object]) -> Iterator[str]:
    for name in names:
        color = color_named(name)
        if color is None:
            yield f"{field}: {not_a_color(name)}"
        elif color not in seated:
            yield f"{field}: {color} is not in this game"


def play_faults(state: State) -> Iterator[str]:
    """Yield what shows that no game reaches a well-shaped state. This is no full proof."""
    for check in _home_faults, _counter_faults, _departure_faults, _sharing_faults:
        yield from check(state)


def _home_faults(state: State) -> Iterator[str]:
    needed = state.rules._tokens_needed
    for color, row in state.tokens.items():
        home = row.count(HOME)
        if home > needed:
            yield f"{color} has {home} tokens home, but finishes with {needed}"
        elif home < needed and color in state.finished:
            yield f"{color} is listed as finished with {home} of {needed} tokens home"
        elif home == needed and color not in state.finished:
            yield f"{color} has enough tokens home, but is not listed as finished"


def _counter_faults(state: State) -> Iterator[str]:
    for counter, option in ("sixes", "third_six_forfeits"), ("tries", "three_tries"):
        if getattr(state, counter):
            if not getattr(state.rules, option):
                yield f"{counter} must be 0 without {option}"
            if state.is_over:
                yield f"{counter} must be 0 once the game is over"
    if state.tries and any(map(in_play, state.tokens[state.turn])):
        yield f"tries must be 0, because {state.turn} has a token in play"


def _departure_faults(state: State) -> Iterator[str]:
    finished, resigned = state.finished, state.resigned
    if not state.is_over:
        yield from _leaver_faults(state, finished + resigned)
        return
    # The last departure changes nothing on the board, so undoing it must give a game in progress.
    for earlier in (finished[:-1], resigned), (finished, resigned[:-1]):
        was_over = standings.is_over(state.rules, len(state.tokens), *earlier)
        if not was_over and not any(_leaver_faults(state, earlier[0] + earlier[1])):
            return
    yield "no single last finish or resignation explains how this game ended"


def _leaver_faults(state: State, leavers: tuple[Color, ...]) -> Iterator[str]:
    for color in leavers:
        if color is state.turn:
            yield f"it is {color}'s turn, but {color} has left the game"
        if any(map(in_play, state.tokens[color])):
            yield f"{color} has left the game, but has a token in play"


def _sharing_faults(state: State) -> Iterator[str]:
    rules = state.rules
    for (one, ours), (other, theirs) in combinations(state.tokens.items(), 2):
        if other not in opponents(one, teams=rules.teams):
            continue
        if rules.blocks or not rules.safe_pairs:
            for at in members(squares_of(one, ours) & squares_of(other, theirs)):
                if at not in rules.safe_squares:
                    yield f"{one} and {other} share square {at}, which is not safe"
        if rules.blocks:
            stacks = state.tokens._stacks()
            for at in members(layer(stacks, one) & layer(stacks, other)):
                yield f"{one} and {other} both have a block on square {at}"
