"""A moment in a game, between two rolls."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final, Self

import attrs
from attrs import field, frozen

from . import standings, validation
from .board import COLORS, START, YARD, Color, checked_color
from .errors import InvalidStateError
from .inputs import items_of, quote, whole
from .ruleset import ONLINE, Ruleset
from .tokens import Tokens, tokens_from


@frozen(init=False, repr=False, weakref_slot=False)
class State:
    """All that decides what can happen next: the board, the turn and the rules, but no history.

    `new_game` gives the opening. Build a state yourself to set up a position; one that cannot
    occur is an `InvalidStateError` that lists its faults.

    >>> state = State(tokens={"red": [54, 10, YARD, YARD], "yellow": [YARD] * 4}, turn="red")
    >>> state.tokens["red"]
    (54, 10, -1, -1)
    """

    tokens: Tokens
    """An immutable mapping from each seated colour, in seat order, to a tuple of positions."""
    turn: Color
    """Who rolls next. When the game ends, it stays as it was."""
    rules: Ruleset = ONLINE
    """The rules in force."""
    sixes: int = 0
    """The 6s that the player to move has just thrown in a row, under ``third_six_forfeits``."""
    tries: int = 0
    """The throws that the player to move has used up, under ``three_tries``."""
    finished: tuple[Color, ...] = ()
    """Those who have brought enough tokens home, in order."""
    resigned: tuple[Color, ...] = ()
    """Those who have resigned, in order."""
    is_over: bool = field(init=False, eq=False, default=False)
    """Whether the game has ended."""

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
    ) -> None:
        counters = {"sixes": sixes, "tries": tries}
        departures = {"finished": finished, "resigned": resigned}
        validation.refuse(validation.shape_faults(tokens, turn, rules, counters, departures))
        self.__attrs_init__(
            tokens_from(tuple(tuple(map(int, tokens.get(color, ()))) for color in COLORS)),
            Color(turn),
            rules,
            int(sixes),
            int(tries),
            tuple(map(Color, finished)),
            tuple(map(Color, resigned)),
        )
        is_over = standings.is_over(rules, len(tokens), self.finished, self.resigned)
        object.__setattr__(self, "is_over", is_over)
        validation.refuse(validation.play_faults(self))

    @property
    def players(self) -> tuple[Color, ...]:
        """The seated colours in seat order, including those who have left."""
        return tuple(self.tokens)

    @property
    def ranking(self) -> tuple[Color, ...]:
        """Every player, best first, at any point of the game.

        Those who finished come first, in order; then the active ones, by the steps that they
        still need; then those who resigned, the last to leave first. A team that has won
        moves to the front.
        """
        return standings.ranking(self)

    @property
    def winners(self) -> tuple[Color, ...]:
        """The winner, or both partners of the winning team. Empty until the game is over."""
        return self.ranking[: 2 if self.rules.teams else 1] if self.is_over else ()

    @property
    def winner(self) -> Color | None:
        """The first of `winners`, or None."""
        return self.ranking[0] if self.is_over else None

    def canonical(self) -> State:
        """Return this state with each colour's tokens sorted.

        States that differ only in which token is which become equal, so this is the key for a
        transposition table.
        """
        rows = tuple([tuple(sorted(row)) for row in self.tokens._rows])
        return derive(self, tokens_from(rows), self.turn, self.sixes, self.tries)

    def __repr__(self) -> str:
        shown = (
            f"{a.name}={getattr(self, a.name)!r}"
            for a in attrs.fields(State)
            if a.init and getattr(self, a.name) != a.default
        )
        return f"State({', '.join(shown)})"

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _repr_svg_(self) -> str:
        """Show the board in a notebook."""
        from ludo_rules.view import to_svg  # Late: the core must not need the view.

        return to_svg(self)


class _Draft:
    """A state's slots without its frozen ``__setattr__``."""

    __slots__ = tuple(attrs.fields_dict(State))


def derive(state: State, tokens: Tokens, turn: Color, sixes: int = 0, tries: int = 0) -> State:
    """Return a state that follows from *state*, without checking it. For the engine alone.

    Filling a frozen object costs a call for each field, which would be most of the time that
    a move takes. So fill a plain object of the same layout, and then change its class.
    """
    new: Any = _Draft()
    new.tokens = tokens
    new.turn = turn
    new.rules = state.rules
    new.sixes = sixes
    new.tries = tries
    new.finished = state.finished
    new.resigned = state.resigned
    new.is_over = state.is_over
    new.__class__ = State
    return new  # type: ignore[no-any-return]


def amend(state: State, **changes: object) -> State:
    """Return *state* with any fields changed, without checking it. For the engine alone."""
    new = derive(state, state.tokens, state.turn, state.sixes, state.tries)
    for name, value in changes.items():
        object.__setattr__(new, name, value)
    return new


def not_a_state(value: object) -> InvalidStateError:
    """Return the error for a function that was given *value* in place of a state."""
    return InvalidStateError(f"expected a State, such as new_game() gives, not {quote(value)}")


_SEATING: Final = {2: COLORS[::2], 3: COLORS[:3], 4: COLORS}


def new_game(
    players: int | Iterable[Color | str] = 4,
    rules: Ruleset = ONLINE,
    *,
    first: Color | str | None = None,
) -> State:
    """Return the opening state.

    *players* is a count or the colours themselves. Two players sit opposite, as red and
    yellow, and three leave out blue. The lowest seat begins, unless *first* says otherwise.

    >>> new_game(2).players
    ('red', 'yellow')
    >>> new_game(["blue", "green"], LUDU, first="blue").turn
    'blue'
    """
    validation.check_ruleset(rules)
    colors = _seated(players)
    row = [START] * rules.tokens_out + [YARD] * (rules.tokens_per_player - rules.tokens_out)
    turn = min(colors, key=COLORS.index) if first is None else checked_color(first)
    if turn not in colors:
        raise InvalidStateError(f"{turn} is not in this game, and so cannot go first")
    return State(tokens=dict.fromkeys(colors, row), turn=turn, rules=rules)


def _seated(players: int | Iterable[Color | str]) -> Sequence[Color]:
    if count := whole(players, min(_SEATING), max(_SEATING)):
        return _SEATING[count]
    names = items_of(players)
    if not names:
        raise InvalidStateError(
            f"players must be 2, 3, 4 or a list of colours, not {quote(players)}"
        )
    colors = list(map(checked_color, names))
    validation.refuse(f"{color} is seated twice" for color in COLORS if colors.count(color) > 1)
    return colors
