"""The options that make one table's Ludo differ from another's."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import partial, wraps
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Final, TypeVar

import attrs
from attrs import field, frozen

from . import tables
from .board import STAR_SQUARES, START_SQUARES, TRACK_LENGTH
from .describe import describe
from .errors import InvalidRulesetError
from .inputs import did_you_mean, items_of, listed, quote, whole

if TYPE_CHECKING:
    from .actions import TokenMove
    from .state import State

T = TypeVar("T")

_RESERVED_NAMES: Final = ("must_capture", "must_enter")


@frozen(repr=False)
class MoveFilter:
    """A rule of your own that takes moves away. Put it in `Ruleset.filters`.

    >>> no_entry = MoveFilter("no_entry", lambda state, moves: [m for m in moves if m.source >= 0])
    >>> legal_moves(new_game(2, Ruleset(filters=[no_entry])), 6)
    (Pass(player='red', roll=6),)
    """

    name: str
    """What refusals and saved games call the rule."""
    keep: Callable[[State, tuple[TokenMove, ...]], Iterable[TokenMove]]
    """Given a state and one or more token moves, returns those that stay legal.

    The state has its filters taken off, so this may call any function of the library on it.
    It must be pure, and must treat tokens alike whatever their index.
    """
    description: str | None = field(default=None, kw_only=True, eq=False)
    """The rule as a sentence for players, which `Ruleset.describe` and refusals use."""

    def __attrs_post_init__(self) -> None:
        _refuse(self._faults())

    def _faults(self) -> Iterator[str]:
        name = quote(self.name)
        if not (isinstance(self.name, str) and self.name.strip() and self.name.isprintable()):
            yield f"a filter's name must be printable text, not {name}"
        elif self.name in _RESERVED_NAMES and not self._is_built_in():
            yield f"the name {name} is reserved for the built-in filter"
        if not (callable(self.keep) and isinstance(self.keep, Hashable)):
            yield f"filter {name} needs a function (or a hashable callable), not {quote(self.keep)}"
        if not isinstance(self.description, str | None):
            yield f"the description of filter {name} must be text, not {quote(self.description)}"

    def _is_built_in(self) -> bool:
        # Known by name, because the built-in filters ask the engine, which imports this module.
        origin = getattr(self.keep, "__module__", None), getattr(self.keep, "__name__", None)
        return origin == (f"{__package__}.filters", self.name)

    def __repr__(self) -> str:
        if self.name in _RESERVED_NAMES:
            return self.name.upper()
        return f"MoveFilter({self.name!r}, {getattr(self.keep, '__name__', self.keep)})"


def _squares(values: Iterable[int]) -> frozenset[int]:
    squares = set()
    for value in _items("safe_squares", values):
        number = whole(value, 0, TRACK_LENGTH - 1)
        if number is None:
            raise InvalidRulesetError(
                f"safe_squares holds {quote(value)}, "
                f"but a square is a whole number from 0 to {TRACK_LENGTH - 1}"
            )
        squares.add(number)
    return frozenset(squares)


def _filters(values: Iterable[MoveFilter]) -> tuple[MoveFilter, ...]:
    if isinstance(values, set | frozenset):
        raise InvalidRulesetError("filters apply in order, so give a list and not a set")
    return tuple(_items("filters", values))


def _items(option: str, values: Iterable[T]) -> list[T]:
    items = None if isinstance(values, Mapping) else items_of(values)
    if items is None:
        raise InvalidRulesetError(f"{option} must be a list, not {quote(values)}")
    return items


def _refuse(faults: Iterable[str]) -> None:
    if message := "; ".join(faults):
        raise InvalidRulesetError(message)


def _naming_unknown_options(cls: type[T]) -> type[T]:
    """Make a misspelt option an `InvalidRulesetError`, and keep the signature that attrs wrote."""
    init = cls.__init__

    @wraps(init)
    def checked_init(self: T, /, **options: Any) -> None:
        known = attrs.fields_dict(cls)  # type: ignore[arg-type]
        _refuse(
            f"{quote(name)} is not an option{did_you_mean(name, known)}"
            for name in options
            if name not in known
        )
        init(self, **options)

    cls.__init__ = checked_init  # type: ignore[method-assign, assignment]
    return cls


class _Derived:
    """What the engine works out from a ruleset, kept apart so that its fields are the options."""

    __slots__ = ("_lanes", "_tokens_needed", "_unfiltered")

    _lanes: tuple[tables.Lane, ...]  # By seat.
    _tokens_needed: int
    _unfiltered: Ruleset  # Set only if there are filters.


@_naming_unknown_options
@frozen(kw_only=True, cache_hash=True, repr=False)
class Ruleset(_Derived):
    """The rules in force. The defaults are `ONLINE`; vary any ruleset with ``attrs.evolve``.

    >>> attrs.evolve(ONLINE, blocks=True, tokens_to_win=2)
    Ruleset(blocks=True, tokens_to_win=2)
    """

    blocks: bool = False
    """Two tokens of one colour on a square stop opponents."""
    one_to_start: bool = False
    """A 1 enters a token too. It earns no extra roll."""
    off_board_loss: bool = False
    """A die that lands off the board loses the turn; otherwise it is thrown again."""
    safe_squares: frozenset[int] = field(default=START_SQUARES | STAR_SQUARES, converter=_squares)
    """The squares on which nothing is captured."""
    capture_bonus: bool = True
    """A capture earns an extra roll."""
    home_bonus: bool = True
    """Bringing a token home earns an extra roll."""
    third_six_forfeits: bool = True
    """The third 6 in a row is not played, and ends the turn."""
    unplayable_six_rolls_again: bool = False
    """A 6 that no token can play still earns its extra roll."""
    safe_pairs: bool = False
    """Two tokens of one colour on a square cannot be captured, but stop nobody."""
    bounce_back: bool = False
    """Pips left over at home are walked backwards."""
    three_tries: bool = False
    """A player with no token in play has three throws to enter one."""
    tokens_per_player: int = 4
    """How many tokens each player has, from 1 to 4."""
    tokens_out: int = 0
    """How many of them begin on the start square."""
    tokens_to_win: int | None = None
    """How many must come home. All of them is stored as None."""
    play_for_places: bool = False
    """Play goes on until one player is left."""
    teams: bool = False
    """Red and yellow play against green and blue."""
    filters: tuple[MoveFilter, ...] = field(default=(), converter=_filters)
    """Further restrictions on moves, applied in order."""

    def __attrs_post_init__(self) -> None:
        _refuse((*self._switch_faults(), *self._count_faults(), *self._filter_faults()))
        store = partial(object.__setattr__, self)
        # Equal rules must compare equal however they were spelt.
        store("tokens_per_player", int(self.tokens_per_player))
        store("tokens_out", int(self.tokens_out))
        store("tokens_to_win", whole(self.tokens_to_win, high=self.tokens_per_player - 1))

        shaping = self.one_to_start, self.bounce_back, self.teams, self.safe_squares
        store("_lanes", tables.lanes(*shaping))
        store("_tokens_needed", self.tokens_to_win or self.tokens_per_player)
        if self.filters:
            store("_unfiltered", attrs.evolve(self, filters=()))

    def _switch_faults(self) -> Iterator[str]:
        for option in attrs.fields(Ruleset):
            value = getattr(self, option.name)
            if isinstance(option.default, bool) and not isinstance(value, bool):
                yield f"{option.name} must be True or False, not {quote(value)}"
        if self.teams is True and self.play_for_places is True:
            yield "teams and play_for_places cannot both be on: a team game has no places"

    def _count_faults(self) -> Iterator[str]:
        each = whole(self.tokens_per_player, 1, tables.MAX_TOKENS)
        if each is None:
            yield (
                f"tokens_per_player must be a whole number from 1 to {tables.MAX_TOKENS}, "
                f"not {quote(self.tokens_per_player)}"
            )
            return
        to_win = each if self.tokens_to_win is None else self.tokens_to_win
        for option, value, low in ("tokens_out", self.tokens_out, 0), ("tokens_to_win", to_win, 1):
            if whole(value, low, each) is None:
                yield (
                    f"{option} must be a whole number from {low} to tokens_per_player ({each}), "
                    f"not {quote(value)}"
                )

    def _filter_faults(self) -> Iterator[str]:
        names = []
        for rule in self.filters:
            if isinstance(rule, MoveFilter):
                names.append(rule.name)
            else:
                yield f"filters holds {quote(rule)}, which is not a MoveFilter"
        if repeated := sorted({quote(name) for name in names if names.count(name) > 1}):
            yield f"filters holds more than one filter named {listed(repeated)}"

    def describe(self) -> tuple[str, ...]:
        """Return the rules in force as plain sentences, for a help screen.

        >>> LUDU.describe()[1]
        'A 6 brings a token out of the yard.'
        """
        return tuple(describe(self))

    def __repr__(self) -> str:
        changes = []
        for option in attrs.fields(Ruleset):
            value = getattr(self, option.name)
            if value != option.default:
                shown = sorted(value) if isinstance(value, frozenset) else value
                changes.append(f"{option.name}={shown!r}")
        return f"Ruleset({', '.join(changes)})"

    def __reduce__(self) -> tuple[Callable[[], Ruleset], tuple[()]]:
        return partial(Ruleset, **attrs.asdict(self, recurse=False)), ()


ONLINE: Final = Ruleset()
LUDU: Final = Ruleset(
    blocks=True,
    off_board_loss=True,
    safe_squares=(),
    capture_bonus=False,
    home_bonus=False,
    third_six_forfeits=False,
)
PRESETS: Final[Mapping[str, Ruleset]] = MappingProxyType({"online": ONLINE, "ludu": LUDU})
