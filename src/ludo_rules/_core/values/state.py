"""A moment in a game, between two rolls."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final, Self

from attrs import frozen

from ..colors import Color, checked_color
from ..errors import InvalidStateError, refuse
from ..inputs import items_of, listed, quote, repeated, whole
from .board import START, YARD, Board
from .declaring import as_call, draft_of
from .mappings import EMPTY, NO_NOTES, Frozen, Tokens, checked_notes, tokens_from
from .ruleset import ONLINE, Ruleset, check_ruleset, position_fault
from .standings import Standing, has_ended
from .state_faults import play_faults, shape_faults


@frozen(init=False, repr=False, weakref_slot=False)
class State(Standing):
    """All that decides what can happen next: the board, the turn and the rules, but no history.

    `new_game` gives the opening. Build a state yourself to set up a position; one that cannot
    occur is an `InvalidStateError` that lists its faults.

    >>> state = State(tokens={"red": [54, 10, YARD, YARD], "yellow": [YARD] * 4}, turn="red")
    >>> state.tokens["red"]
    (54, 10, -1, -1)
    """

    def __init__(
        self,
        *,
        tokens: Mapping[Any, Sequence[int]],
        turn: Color | str,
        rules: Ruleset = ONLINE,
        sixes: int = 0,
        tries: int = 0,
        finished: Sequence[Color | str] = (),
        resigned: Sequence[Color | str] = (),
        has_captured: Sequence[Color | str] = (),
        notes: Mapping[str, Any] = NO_NOTES,
        final_ranking: Sequence[Color | str] = (),
        tied: bool = False,
        turns: Mapping[Any, int] = EMPTY,
        last_moved: tuple[Color | str, int] | None = None,
        later_arrivals: Mapping[Any, Color | str] = EMPTY,
    ) -> None:
        refuse(InvalidStateError, shape_faults(locals()))
        colors = rules.board.colors
        seated = [color for color in colors if color in tokens]
        self.__attrs_init__(
            tokens_from(tuple(tuple(map(int, tokens.get(color, ()))) for color in colors)),
            Color(turn),
            rules,
            int(sixes),
            int(tries),
            tuple(map(Color, finished)),
            tuple(map(Color, resigned)),
            tuple(color for color in colors if color in has_captured),
            checked_notes(notes),
            tuple(map(Color, final_ranking)),
            tied,
            by_color({c: int(turns.get(c, 0)) for c in seated if rules.turn_limit}),
            None if last_moved is None else (Color(last_moved[0]), int(last_moved[1])),
            by_color({c: Color(later_arrivals[c]) for c in seated if c in later_arrivals}),
        )
        object.__setattr__(self, "is_over", bool(self.final_ranking) or has_ended(self))
        refuse(InvalidStateError, play_faults(self))

    def canonical(self) -> "State":
        """Return this state with each colour's tokens sorted.

        States that differ only in which token is which become equal, so this is the key for a
        transposition table.
        """
        rows = tuple([tuple(sorted(row)) for row in self.tokens._rows])
        last_moved = self.last_moved
        if last_moved:
            color, token = last_moved
            last_moved = color, rows[color.seat].index(self.tokens[color][token])
        return derive(self, tokens_from(rows), self.turn, self.sixes, self.tries, last_moved)

    def __repr__(self) -> str:
        return as_call(self)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _repr_svg_(self) -> str:
        """Show the board in a notebook."""
        from ludo_rules.view import to_svg  # Late: the core must not need the view.

        return to_svg(self)


def by_color(values: dict[Color, Any]) -> Any:
    """Return a mapping that a state can hold. The empty one is shared."""
    return Frozen(values) if values else EMPTY


_Draft: Final = draft_of(State)


def derive(
    state: State,
    tokens: Tokens,
    turn: Color,
    sixes: int = 0,
    tries: int = 0,
    last_moved: tuple[Color, int] | None = None,
) -> State:
    """Return a state that follows from *state*, without checking it. For the engine alone."""
    new = _Draft()
    new.tokens = tokens
    new.turn = turn
    new.rules = state.rules
    new.sixes = sixes
    new.tries = tries
    new.finished = state.finished
    new.resigned = state.resigned
    new.has_captured = state.has_captured
    new.notes = state.notes
    new.final_ranking = state.final_ranking
    new.tied = state.tied
    new.turns = state.turns
    new.last_moved = last_moved
    new.later_arrivals = state.later_arrivals
    new.is_over = state.is_over
    new.__class__ = State
    return new  # type: ignore[no-any-return]


def amend(state: State, **changes: object) -> State:
    """Return *state* with any fields changed, without checking it. For the engine alone."""
    new = derive(state, state.tokens, state.turn, state.sixes, state.tries, state.last_moved)
    for name, value in changes.items():
        object.__setattr__(new, name, value)
    return new


def check_state(state: object) -> None:
    """Refuse *state* unless it is one."""
    if not isinstance(state, State):
        raise InvalidStateError(f"expected a State, such as new_game() gives, not {quote(state)}")


def checked_player(state: State, color: Color | str) -> Color:
    """Return a seated colour, or raise `InvalidStateError`."""
    check_state(state)
    player = checked_color(color, state.rules.board.colors)
    if player not in state.tokens:
        raise InvalidStateError(f"{player} is not seated: choose {listed(state.players, 'or')}")
    return player


def checked_token(state: State, color: Color | str, token: int) -> tuple[Color, int]:
    """Return a seated colour and the index of one of its tokens, or raise `InvalidStateError`."""
    player, own = checked_player(state, color), range(state.rules.tokens_per_player)
    index = whole(token, 0, own[-1])
    if index is None:
        raise InvalidStateError(f"{player} has no token {quote(token)}: choose {listed(own, 'or')}")
    return player, index


def checked_position(state: State, position: int) -> int:
    """Return a position that the rules have, or raise `InvalidStateError`."""
    if fault := position_fault(position, state.rules):
        raise InvalidStateError(fault)
    return int(position)


def new_game(
    players: int | Iterable[Color | str] = 4,
    rules: Ruleset = ONLINE,
    *,
    first: Color | str | None = None,
) -> State:
    """Return the opening state.

    *players* is a count or the colours themselves. A count is spread round the board: two
    players sit opposite, as red and yellow, and three leave out blue. The lowest seat begins,
    unless *first* says otherwise.

    >>> new_game(2).players
    ('red', 'yellow')
    >>> new_game(["blue", "green"], LUDU, first="blue").turn
    'blue'
    """
    check_ruleset(rules)
    colors = _seated(players, rules.board)
    row = [START] * rules.tokens_out + [YARD] * (rules.tokens_per_player - rules.tokens_out)
    turn = colors[0] if first is None else checked_color(first, rules.board.colors)
    if turn not in colors:
        raise InvalidStateError(f"{turn} is not in this game, and so cannot go first")
    return State(tokens=dict.fromkeys(colors, row), turn=turn, rules=rules)


def _seated(players: int | Iterable[Color | str], board: Board) -> list[Color]:
    if count := whole(players, 2, board.arms):
        return [board.colors[n * board.arms // count] for n in range(count)]
    names = items_of(players)
    if not names:
        choices = listed([*range(2, board.arms + 1), "a list of colours"], "or")
        raise InvalidStateError(f"players must be {choices}, not {quote(players)}")
    colors = [checked_color(name, board.colors) for name in names]
    refuse(InvalidStateError, (f"{color} is seated twice" for color in repeated(colors)))
    return [color for color in board.colors if color in colors]
