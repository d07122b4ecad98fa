"""What keeps an impossible state from being built.

Faults come in two rounds, because the second cannot be judged until the first is clean: the
shape of the arguments, then whether play could have led there.
"""

from collections.abc import Iterator, Mapping
from typing import Any, Final

from ..colors import COLORS, color_named, not_a_color, partner
from ..inputs import listed, quote, whole
from . import standings
from .board import START, cell_of
from .options import MAX_TOKENS
from .ruleset import ONLINE, Ruleset, not_a_ruleset, position_fault
from .standings import Colors, Standing

_COLOR_LISTS: Final = "finished", "resigned", "has_captured", "final_ranking"
# The fields that one option alone uses, and what each must be without it.
_ONLY_UNDER: Final = [
    ("sixes", "third_six_forfeits", "0"),
    ("tries", "three_tries", "0"),
    ("last_moved", "third_six_returns", "None"),
    ("has_captured", "capture_first", "empty"),
]


def shape_faults(given: Mapping[str, Any]) -> Iterator[str]:
    """Yield what is wrong with the types, counts and ranges of a state's arguments."""
    tokens, turns, arrivals = (
        given[field] if isinstance(given[field], Mapping) else None
        for field in ("tokens", "turns", "later_arrivals")
    )
    lists = {field: _as_list(given[field]) for field in _COLOR_LISTS}
    moved = _as_list(last_moved := given["last_moved"]) or []
    if not isinstance(rules := given["rules"], Ruleset):
        yield not_a_ruleset(rules)
        rules = ONLINE
    elif tokens is not None:
        yield from _token_faults(tokens, rules)

    named: dict[str, Any] = {"turn": [given["turn"]], **lists, "turns": turns}
    named["last_moved"] = moved[:1]
    named["later_arrivals"] = arrivals and [*arrivals, *arrivals.values()]
    for field, names in named.items():
        for name in names or ():
            if (color := color_named(name)) is None:
                yield f"{field}: {not_a_color(name, rules.board.colors)}"
            elif tokens is not None and color not in tokens:
                yield f"{field}: {color} is not in this game"
    left = [color_named(name) for key in ("finished", "resigned") for name in lists[key] or ()]
    yield from (f"{color} leaves the game twice" for color in COLORS if left.count(color) > 1)

    is_a_token = len(moved) == 2 and whole(moved[1]) in range(rules.tokens_per_player)
    for field, is_right, must in (
        ("tokens", tokens is not None, "map each colour to its positions"),
        *((field, names is not None, "be a list of colours") for field, names in lists.items()),
        ("sixes", whole(given["sixes"]) in (0, 1, 2), "be 0, 1 or 2"),
        ("tries", whole(given["tries"]) in (0, 1, 2), "be 0, 1 or 2"),
        ("tied", isinstance(given["tied"], bool), "be True or False"),
        ("turns", turns is not None, "map colours to the turns that they have had"),
        ("last_moved", is_a_token or last_moved is None, "be a colour and one of its tokens"),
        ("later_arrivals", arrivals is not None, "map colours to colours"),
    ):
        if not is_right:
            yield f"{field} must {must}, not {quote(given[field])}"
    if turns and (limit := rules.turn_limit):
        wrong = [quote(count) for count in turns.values() if whole(count, 0, limit) is None]
        yield from (f"turns must be from 0 to turn_limit ({limit}), not {one}" for one in wrong)
    elif turns:
        yield "turns must be empty without turn_limit"


def _as_list(value: object) -> list[object] | None:
    """Return the items of a list, tuple or NumPy array, or None for anything else."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    return list(value) if isinstance(value, list | tuple) else None


def _token_faults(tokens: Mapping[object, object], rules: Ruleset) -> Iterator[str]:
    board, each = rules.board, rules.tokens_per_player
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
            if len(row) != each:
                counts = f"{len(row)}, where tokens_per_player is {each}"
                yield f"{color} has the wrong number of tokens: {counts}"
            for token, position in enumerate(row[:MAX_TOKENS]):
                if fault := position_fault(position, rules):
                    yield f"{color}'s token {token}: {fault}"


def play_faults(state: Standing) -> Iterator[str]:
    """Yield what shows that no game reaches a well-shaped state. This is no full proof."""
    for faults in _home_faults, _memory_faults, _ending_faults, _cell_faults:
        yield from faults(state)


def _home_faults(state: Standing) -> Iterator[str]:
    rules, board, needed = state.rules, state.rules.board, standings.tokens_needed(state.rules)
    for color, row in state.tokens.items():
        home = standings.tokens_home(row, rules)
        if home > needed:
            yield f"{color} has {home} tokens home, but finishes with {needed}"
        elif home < needed and color in state.finished:
            yield f"{color} is listed as finished with {home} of {needed} tokens home"
        elif home == needed and color not in state.finished:
            yield f"{color} has enough tokens home, but is not listed as finished"
        must_lap = rules.capture_first and color not in state.has_captured
        if must_lap and any(board.entry < at <= board.home for at in row):
            yield f"{color} has a token in its column or home, but is not listed in has_captured"


def _memory_faults(state: Standing) -> Iterator[str]:
    """Yield what a state remembers of the game that the rules or the board belie."""
    for field, option, unused in _ONLY_UNDER:
        if getattr(state, field) and not getattr(state.rules, option):
            yield f"{field} must be {unused} without {option}"
    for field in ("sixes", "tries") if state.is_over else ():
        if getattr(state, field):
            yield f"{field} must be 0 once the game is over"
    if state.tries and not standings.is_waiting_to_enter(state):
        yield f"tries must be 0, because {state.turn} has a token in play"
    if state.last_moved and state.rules.third_six_returns:
        color, token = state.last_moved
        if not state.sixes:
            yield "last_moved must be None while sixes is 0"
        elif not standings.if_just_moved(state, state.last_moved):
            yield f"last_moved: {state.turn} cannot have just moved {color}'s token {token}"

    starts = standings.contested_starts(state) if state.rules.barriers else {}
    for owner, met in starts.items():
        if state.later_arrivals.get(owner) not in dict(met):
            both = listed(dict(met), "or")
            yield f"later_arrivals must say whether {both} came to {owner}'s start later"
    for owner in state.later_arrivals:
        if owner not in starts:
            yield f"later_arrivals: under barriers, {owner} has no two opponents on its start"


def _ending_faults(state: Standing) -> Iterator[str]:
    finished, resigned, ranking = state.finished, state.resigned, state.final_ranking
    if ranking and sorted(ranking) != sorted(state.tokens):
        yield f"the final ranking must name each of {listed(state.tokens)} once"
    elif ranking and state.rules.teams and ranking[1] is not partner(ranking[0]):
        yield "the final ranking must begin with both partners of a team"

    # The end changes nothing on the board, so undoing its cause must give a game in progress.
    # That is the last departure, or none if the turns ran out.
    def was_going_on(*left: Colors) -> bool:
        return not (standings.is_decided(state, *left) or any(_leaver_faults(state, *left)))

    if not (has_ended := standings.has_ended(state)):
        yield from _leaver_faults(state, finished, resigned)
    elif ranking:
        yield "a game that ended by its rules takes no final ranking"
    elif not (was_going_on(finished[:-1], resigned) or was_going_on(finished, resigned[:-1])):
        yield "no single last finish or resignation explains how this game ended"

    if state.tied:
        may_tie = state.rules.points and not (finished or has_ended)
        level = standings.leaders(state) if may_tie else ()
        if len(level) < 2 or ranking[: len(level)] != level:
            yield "tied needs points, and a final ranking that begins with players who are level"


def _leaver_faults(state: Standing, finished: Colors, resigned: Colors) -> Iterator[str]:
    for color in finished + resigned:
        plays_on = color in finished and state.rules.partner_tokens != "never"
        if color is state.turn and not plays_on:
            yield f"it is {color}'s turn, but {color} has left the game"
        if any(standings.is_in_play(at, state.rules) for at in state.tokens[color]):
            yield f"{color} has left the game, but has a token in play"


def _cell_faults(state: Standing) -> Iterator[str]:
    """Yield what is wrong with those who share a cell. The earliest seat there speaks of it."""
    rules, board = state.rules, state.rules.board
    for color, row in state.tokens.items():
        for position in sorted(set(row)):
            if (cell := cell_of(board, color, position)) is None:
                continue
            is_stack, met = row.count(position) > 1, standings.others_on(state, color, position)
            if not (is_stack or met):
                continue
            where = f"square {cell}" if cell < board.track_length else "a cell of a column"
            if is_stack and not rules.stacking:
                yield f"{color} has two tokens on position {position}, but stacking is off"
            is_first = rules.barriers and all(color.seat < other.seat for other, _ in met)
            if is_first and (count := standings.crowd_on(state, color, position)) > 2:
                yield f"{where} holds {count} tokens, but under barriers a cell holds two"
            is_safe = cell in rules.safe_squares or (rules.safe_pairs and not rules.blocks)
            for other, theirs in standings.opponents_on(state, color, position):
                if other.seat < color.seat:
                    continue
                if not (is_safe or (rules.own_start_safe and START in (position, theirs))):
                    yield f"{color} and {other} share {where}, which is not safe"
                if rules.blocks and is_stack and state.tokens[other].count(theirs) > 1:
                    yield f"{color} and {other} both have a block on {where}"
