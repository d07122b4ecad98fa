"""What keeps an impossible state from being built.

Faults come in two rounds, because the second cannot be judged until the first is clean: the
shape of the arguments, then whether play could have led there.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

from ..colors import COLORS, Color, color_named, not_a_color, partner
from ..inputs import listed, quote, whole
from . import standings
from .board import START, behind_start, cell_of, not_a_position
from .options import MAX_TOKENS
from .ruleset import ONLINE, Ruleset, not_a_ruleset
from .setup import Setup, contested_starts, is_position, opponents_on, others_on


def shape_faults(given: Mapping[str, Any]) -> Iterator[str]:
    """Yield what is wrong with the types, counts and ranges of a state's arguments."""
    tokens, rules = given["tokens"], given["rules"]
    if not isinstance(rules, Ruleset):
        yield not_a_ruleset(rules)
        rules = ONLINE
    elif isinstance(tokens, Mapping):
        yield from _token_faults(tokens, rules)
    if not isinstance(tokens, Mapping):
        yield f"tokens must map each colour to its positions, not {quote(tokens)}"

    seated = tokens if isinstance(tokens, Mapping) else COLORS
    yield from _seat_faults("turn", [given["turn"]], seated, rules)
    left: list[Color | None] = []
    for name in "finished", "resigned", "has_captured", "final_ranking":
        colors = _as_list(given[name])
        if colors is None:
            yield f"{name} must be a list of colours, not {quote(given[name])}"
        else:
            yield from _seat_faults(name, colors, seated, rules)
            left += map(color_named, colors) if name in ("finished", "resigned") else ()
    yield from (f"{color} leaves the game twice" for color in COLORS if left.count(color) > 1)

    for name in "sixes", "tries":
        if whole(given[name], 0, 2) is None:
            yield f"{name} must be 0, 1 or 2, not {quote(given[name])}"
    if not isinstance(given["tied"], bool):
        yield f"tied must be True or False, not {quote(given['tied'])}"
    yield from _turn_faults(given["turns"], seated, rules)
    yield from _memory_faults(given["last_moved"], given["later_arrivals"], seated, rules)


def position_fault(value: object, rules: Ruleset) -> str | None:
    """Say why *value* is no position under *rules*, if it is not."""
    position, board = whole(value), rules.board
    if position is not None and is_position(rules, position):
        return None
    if position == behind_start(board) and rules.home_kicks:
        return f"{position} is the square behind the start, where only capture_first takes a token"
    last = max(at for at in board.positions if is_position(rules, at))
    return not_a_position(value, board.home, last)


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


def _turn_faults(turns: object, seated: Container[object], rules: Ruleset) -> Iterator[str]:
    if not isinstance(turns, Mapping):
        yield f"turns must map colours to the turns that they have had, not {quote(turns)}"
    elif rules.turn_limit is None:
        if turns:
            yield "turns must be empty without turn_limit"
    else:
        yield from _seat_faults("turns", list(turns), seated, rules)
        for count in turns.values():
            if whole(count, 0, rules.turn_limit) is None:
                yield f"turns must be from 0 to turn_limit ({rules.turn_limit}), not {quote(count)}"


def _memory_faults(
    last_moved: object, arrivals: object, seated: Container[object], rules: Ruleset
) -> Iterator[str]:
    if last_moved is not None:
        pair = _as_list(last_moved) or []
        if len(pair) != 2 or whole(pair[1], 0, rules.tokens_per_player - 1) is None:
            yield f"last_moved must be a colour and one of its tokens, not {quote(last_moved)}"
        else:
            yield from _seat_faults("last_moved", pair[:1], seated, rules)
    if isinstance(arrivals, Mapping):
        yield from _seat_faults("later_arrivals", [*arrivals, *arrivals.values()], seated, rules)
    else:
        yield f"later_arrivals must map colours to colours, not {quote(arrivals)}"


def play_faults(state: Setup) -> Iterator[str]:
    """Yield what shows that no game reaches a well-shaped state. This is no full proof."""
    yield from _home_faults(state)
    yield from _counter_faults(state)
    yield from _last_moved_faults(state)
    yield from _ranking_faults(state) if state.final_ranking else _departure_faults(state)
    yield from _tie_faults(state)
    yield from _sharing_faults(state)
    yield from _crowding_faults(state)
    yield from _arrival_faults(state)
    yield from _capture_first_faults(state)


def _home_faults(state: Setup) -> Iterator[str]:
    needed = standings.tokens_needed(state.rules)
    for color, row in state.tokens.items():
        home = standings.tokens_home(row, state.rules)
        if home > needed:
            yield f"{color} has {home} tokens home, but finishes with {needed}"
        elif home < needed and color in state.finished:
            yield f"{color} is listed as finished with {home} of {needed} tokens home"
        elif home == needed and color not in state.finished:
            yield f"{color} has enough tokens home, but is not listed as finished"


def _counter_faults(state: Setup) -> Iterator[str]:
    for counter, option in ("sixes", "third_six_forfeits"), ("tries", "three_tries"):
        if getattr(state, counter):
            if not getattr(state.rules, option):
                yield f"{counter} must be 0 without {option}"
            if state.is_over:
                yield f"{counter} must be 0 once the game is over"
    if state.tries and not standings.is_waiting_to_enter(state):
        yield f"tries must be 0, because {state.turn} has a token in play"


def _last_moved_faults(state: Setup) -> Iterator[str]:
    if state.last_moved is None:
        return
    color, token = state.last_moved
    if not state.rules.third_six_returns:
        yield "last_moved must be None without third_six_returns"
    elif not state.sixes:
        yield "last_moved must be None while sixes is 0"
    elif not standings.could_have_moved(state, color, token):
        yield f"last_moved: {state.turn} cannot have just moved {color}'s token {token}"


def _departure_faults(state: Setup) -> Iterator[str]:
    finished, resigned = state.finished, state.resigned
    if not state.is_over:
        yield from _leaver_faults(state, finished, resigned)
        return
    # The end changes nothing on the board, so undoing its cause must give a game in progress.
    # That is the last departure, or none if the turns ran out.
    for earlier in (finished[:-1], resigned), (finished, resigned[:-1]):
        if not standings.is_decided(state, *earlier) and not any(_leaver_faults(state, *earlier)):
            return
    yield "no single last finish or resignation explains how this game ended"


def _ranking_faults(state: Setup) -> Iterator[str]:
    ranking = state.final_ranking
    if sorted(ranking) != sorted(state.tokens):
        yield f"the final ranking must name each of {listed(state.tokens)} once"
    elif state.rules.teams and ranking[1] is not partner(ranking[0]):
        yield "the final ranking must begin with both partners of a team"
    if standings.has_ended(state):
        yield "a game that ended by its rules takes no final ranking"
    else:
        yield from _leaver_faults(state, state.finished, state.resigned)


def _tie_faults(state: Setup) -> Iterator[str]:
    if state.tied:
        may_tie = state.rules.points and not (state.finished or standings.has_ended(state))
        level = standings.leaders(state) if may_tie else ()
        if len(level) < 2 or state.final_ranking[: len(level)] != level:
            yield "tied needs points, and a final ranking that begins with players who are level"


def _leaver_faults(
    state: Setup, finished: tuple[Color, ...], resigned: tuple[Color, ...]
) -> Iterator[str]:
    for color in finished + resigned:
        plays_on = color in finished and state.rules.partner_tokens != "never"
        if color is state.turn and not plays_on:
            yield f"it is {color}'s turn, but {color} has left the game"
        if any(standings.is_in_play(at, state.rules) for at in state.tokens[color]):
            yield f"{color} has left the game, but has a token in play"


def _sharing_faults(state: Setup) -> Iterator[str]:
    rules = state.rules
    for one, ours in state.tokens.items():
        for position in sorted(set(ours)):
            for other, theirs in opponents_on(state, one, position):
                if other.seat < one.seat:
                    continue
                both, where = f"{one} and {other}", _cell_name(rules, one, position)
                if not (
                    cell_of(rules.board, one, position) in rules.safe_squares
                    or (rules.safe_pairs and not rules.blocks)
                    or (rules.own_start_safe and START in (position, theirs))
                ):
                    yield f"{both} share {where}, which is not safe"
                are_stacks = ours.count(position) > 1 and state.tokens[other].count(theirs) > 1
                if rules.blocks and are_stacks:
                    yield f"{both} both have a block on {where}"


def _cell_name(rules: Ruleset, color: Color, position: int) -> str:
    square = rules.board.square(color, position)
    return "a cell of a column" if square is None else f"square {square}"


def _crowding_faults(state: Setup) -> Iterator[str]:
    rules = state.rules
    for color, row in state.tokens.items() if rules.barriers or not rules.stacking else ():
        for position in sorted(set(row)):
            if cell_of(rules.board, color, position) is None:
                continue
            if not rules.stacking and row.count(position) > 1:
                yield f"{color} has two tokens on position {position}, but stacking is off"
            met = others_on(state, color, position) if rules.barriers else ()
            count = row.count(position) + sum(state.tokens[other].count(at) for other, at in met)
            if rules.barriers and count > 2 and all(color.seat < other.seat for other, _ in met):
                where = _cell_name(rules, color, position)
                yield f"{where} holds {count} tokens, but under barriers a cell holds two"


def _arrival_faults(state: Setup) -> Iterator[str]:
    starts = contested_starts(state) if state.rules.barriers else {}
    for owner, met in starts.items():
        if state.later_arrivals.get(owner) not in dict(met):
            both = listed(dict(met), "or")
            yield f"later_arrivals must say whether {both} came to {owner}'s start later"
    for owner in state.later_arrivals:
        if owner not in starts:
            yield f"later_arrivals: under barriers, {owner} has no two opponents on its start"


def _capture_first_faults(state: Setup) -> Iterator[str]:
    board = state.rules.board
    if not state.rules.capture_first:
        if state.has_captured:
            yield "has_captured must be empty without capture_first"
        return
    for color, row in state.tokens.items():
        if color not in state.has_captured and any(board.entry < at <= board.home for at in row):
            yield f"{color} has a token in its column or home, but is not listed in has_captured"
