"""What keeps an impossible state from being built.

Faults come in two rounds, because the second cannot be judged until the first is clean: the
shape of the arguments, then whether play could have led there.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ..inputs import listed, quote, whole
from ..rules import standings
from ..rules.sides import partner
from .board import START, YARD, not_a_position
from .colors import COLORS, Color, color_named, not_a_color
from .ruleset import ONLINE, Ruleset, not_a_ruleset
from .tokens import MAX_TOKENS

if TYPE_CHECKING:
    from .state import State


def shape_faults(
    tokens: object,
    turn: object,
    rules: object,
    counters: Mapping[str, object],
    lists: Mapping[str, object],
) -> Iterator[str]:
    """Yield what is wrong with the types, counts and ranges of a state's arguments."""
    if not isinstance(rules, Ruleset):
        yield not_a_ruleset(rules)
        rules = ONLINE
    elif isinstance(tokens, Mapping):
        yield from _token_faults(tokens, rules)
    if not isinstance(tokens, Mapping):
        yield f"tokens must map each colour to its positions, not {quote(tokens)}"

    seated = tokens if isinstance(tokens, Mapping) else COLORS
    yield from _seat_faults("turn", [turn], seated, rules)
    left: list[Color | None] = []
    for name, value in lists.items():
        colors = _as_list(value)
        if colors is None:
            yield f"{name} must be a list of colours, not {quote(value)}"
        else:
            yield from _seat_faults(name, colors, seated, rules)
            left += map(color_named, colors) if name in ("finished", "resigned") else ()
    yield from (f"{color} leaves the game twice" for color in COLORS if left.count(color) > 1)

    for name, value in counters.items():
        if whole(value, 0, 2) is None:
            yield f"{name} must be 0, 1 or 2, not {quote(value)}"


def position_fault(value: object, rules: Ruleset) -> str | None:
    """Say why *value* is no position under *rules*, if it is not."""
    position, board = whole(value), rules.board
    if position in rules._tables.positions:
        return None
    if position == board._behind_start and rules.home_kicks:
        return f"{position} is the square behind the start, where only capture_first takes a token"
    return not_a_position(value, board.home, max(rules._tables.positions))


def _as_list(value: object) -> list[object] | None:
    """Return the items of a list, tuple or NumPy array, or None for anything else."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    return list(value) if isinstance(value, list | tuple) else None


def _token_faults(tokens: Mapping[object, object], rules: Ruleset) -> Iterator[str]:
    board = rules.board
    if not 2 <= len(tokens) <= board.arms:
        yield f"a game has 2 to {board.arms} players, not {len(tokens)}"
    elif rules.teams and len(tokens) != board.arms:
        yield f"teams needs {board.arms} players, not {len(tokens)}"
    for name, value in tokens.items():
        color, row = color_named(name), _as_list(value)
        if color not in board.colors:
            yield not_a_color(name, board.colors)
        elif row is None:
            yield f"{color}'s tokens must be a list of positions, not {quote(value)}"
        else:
            if len(row) != rules.tokens_per_player:
                yield (
                    f"{color} has the wrong number of tokens: "
                    f"{len(row)}, where tokens_per_player is {rules.tokens_per_player}"
                )
            for token, position in enumerate(row[:MAX_TOKENS]):
                if fault := position_fault(position, rules):
                    yield f"{color}'s token {token}: {fault}"


def _seat_faults(
    field: str, names: Sequence[object], seated: Container[object], rules: Ruleset
) -> Iterator[str]:
    for name in names:
        color = color_named(name)
        if color is None:
            yield f"{field}: {not_a_color(name, rules.board.colors)}"
        elif color not in seated:
            yield f"{field}: {color} is not in this game"


def play_faults(state: State) -> Iterator[str]:
    """Yield what shows that no game reaches a well-shaped state. This is no full proof."""
    yield from _home_faults(state)
    yield from _counter_faults(state)
    yield from _ranking_faults(state) if state.final_ranking else _departure_faults(state)
    yield from _sharing_faults(state)
    yield from _stacking_faults(state)
    yield from _capture_first_faults(state)


def _home_faults(state: State) -> Iterator[str]:
    needed = state.rules._tokens_needed
    for color, row in state.tokens.items():
        home = standings.tokens_home(row, state.rules)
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
    if state.tries and not standings.is_waiting_to_enter(state.tokens[state.turn], state.rules):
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


def _ranking_faults(state: State) -> Iterator[str]:
    ranking = state.final_ranking
    if sorted(ranking) != sorted(state.players):
        yield f"the final ranking must name each of {listed(state.players)} once"
    elif state.rules.teams and ranking[1] is not partner(ranking[0]):
        yield "the final ranking must begin with both partners of a team"
    if standings.is_over(state.rules, len(state.tokens), state.finished, state.resigned):
        yield "a game that ended by its rules takes no final ranking"
    else:
        yield from _leaver_faults(state, state.finished + state.resigned)


def _leaver_faults(state: State, leavers: tuple[Color, ...]) -> Iterator[str]:
    for color in leavers:
        if color is state.turn:
            yield f"it is {color}'s turn, but {color} has left the game"
        if any(standings.is_in_play(at, state.rules) for at in state.tokens[color]):
            yield f"{color} has left the game, but has a token in play"


def _sharing_faults(state: State) -> Iterator[str]:
    rules, rows = state.rules, state.tokens._rows
    for one, ours in state.tokens.items():
        for position in sorted(set(ours)):
            for seat, theirs in rules._tables.seats[one.seat].meetings[position]:
                if seat < one.seat or theirs not in rows[seat]:
                    continue
                both, where = f"{one} and {COLORS[seat]}", _cell_name(rules, one, position)
                if not (
                    rules.board.cell(one, position) in rules.safe_squares
                    or (rules.safe_pairs and not rules.blocks)
                    or (rules.own_start_safe and START in (position, theirs))
                ):
                    yield f"{both} share {where}, which is not safe"
                if rules.blocks and ours.count(position) > 1 and rows[seat].count(theirs) > 1:
                    yield f"{both} both have a block on {where}"


def _cell_name(rules: Ruleset, color: Color, position: int) -> str:
    square = rules.board.square(color, position)
    return "a cell of a column" if square is None else f"square {square}"


def _stacking_faults(state: State) -> Iterator[str]:
    if state.rules.stacking:
        return
    for color, row in state.tokens.items():
        for position in sorted({at for at in row if row.count(at) > 1} - {YARD}):
            if state.rules.board.cell(color, position) is not None:
                yield f"{color} has two tokens on position {position}, but stacking is off"


def _capture_first_faults(state: State) -> Iterator[str]:
    board = state.rules.board
    if not state.rules.capture_first:
        if state.has_captured:
            yield "has_captured must be empty without capture_first"
        return
    for color, row in state.tokens.items():
        if color not in state.has_captured and any(board.entry < at <= board.home for at in row):
            yield f"{color} has a token in its column or home, but is not listed in has_captured"
