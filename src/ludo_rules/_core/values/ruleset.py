"""The options that make one table's Ludo differ from another's."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from types import MappingProxyType
from typing import Any, Final, TypeVar, cast

import attrs
from attrs import field, frozen

from ..errors import InvalidRulesetError, refuse
from ..inputs import items_of, quote, whole
from ..speed.tables import Tables, tables_for
from ..words.describe import describe
from ..words.wording import Wording
from . import ruleset_faults
from .board import STANDARD_BOARD, STAR_SQUARES, START_SQUARES, Board
from .options import as_call, changes, naming_unknown_options, rebuilding
from .plugins import MoveFilter, Rule

T = TypeVar("T")

_USUAL_SAFE_SQUARES: Final = START_SQUARES | STAR_SQUARES


# Squares stay a list until they have been checked against the board.
def _safe_squares(values: Iterable[int]) -> frozenset[int]:
    return cast("frozenset[int]", _items("safe_squares", values))


def _jump_squares(values: Iterable[int]) -> frozenset[int]:
    return cast("frozenset[int]", _items("jump_squares", values))


def _filters(values: Iterable[MoveFilter]) -> tuple[MoveFilter, ...]:
    return _in_order("filters", values)


def _extra_rules(values: Iterable[Rule]) -> tuple[Rule, ...]:
    return _in_order("extra_rules", values)


def _board(board: Board | Mapping[str, Any]) -> Board:
    if isinstance(board, Mapping) and all(isinstance(key, str) for key in board):
        return Board(**board)
    if not isinstance(board, Board):
        raise InvalidRulesetError(f"board must be a Board or its options, not {quote(board)}")
    return board


def _in_order(option: str, values: Iterable[T]) -> tuple[T, ...]:
    if isinstance(values, set | frozenset):
        raise InvalidRulesetError(f"{option} apply in order, so give a list and not a set")
    return tuple(_items(option, values))


def _items(option: str, values: Iterable[T]) -> list[T]:
    items = None if isinstance(values, Mapping) else items_of(values)
    if items is None:
        short = " short" if isinstance(values, range | list | tuple | set) else ""
        raise InvalidRulesetError(f"{option} must be a{short} list, not {quote(values)}")
    return items


class _Derived:
    """What the engine works out from a ruleset, kept apart so that its fields are the options."""

    __slots__ = ("_adds_moves", "_plain", "_tables", "_tokens_needed")

    _tables: Tables
    _tokens_needed: int
    _adds_moves: bool  # Whether a token can have more than its forward move.
    _plain: Ruleset | None  # Without filters and extra rules, if it has any.


@naming_unknown_options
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
    safe_squares: frozenset[int] = field(default=_USUAL_SAFE_SQUARES, converter=_safe_squares)
    """The squares on which nothing is captured.

    The default is the standard board's starts and stars. On any board it means that board's own.
    """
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
    board: Board = field(default=STANDARD_BOARD, converter=_board)
    """The shape of the board."""
    stacking: bool = True
    """A token may land on another of its colour. In a shared home it always may."""
    clear_start: bool = False
    """While the yard holds a token, one on its start square must move if it can."""
    own_start_safe: bool = False
    """A token on its own start is safe. An opposing pair on your start is not safe from you."""
    repel: bool = False
    """A token that lands on a protected opponent goes back to its own yard."""
    jump_squares: frozenset[int] = field(default=frozenset(), converter=_jump_squares)
    """A token that lands on one of these squares jumps to the next."""
    capture_first: bool = False
    """A colour goes round the track again and again until it has captured."""
    capturer_goes_home: bool = False
    """A capture takes one token, and puts the capturer home."""
    back_kicks: bool = False
    """A token may move backwards to capture."""
    side_kicks: bool = False
    """A token may end its move with a step across a column, to capture."""
    home_kicks: bool = False
    """A token may go into another player's column to capture."""
    dice: int = 1
    """How many dice a roll has: 1 or 2."""
    either_six: bool = False
    """With two dice, one 6 earns the extra roll. Otherwise it takes two."""
    extra_rules: tuple[Rule, ...] = field(default=(), converter=_extra_rules)
    """Rules of your own, applied in order."""

    def __attrs_post_init__(self) -> None:
        store = partial(object.__setattr__, self)
        if set(map(whole, self.safe_squares)) == _USUAL_SAFE_SQUARES:
            store("safe_squares", self.board.start_squares | self.board.star_squares)
        refuse(InvalidRulesetError, ruleset_faults.value_faults(self))

        # Equal rules must compare equal however they were spelt.
        for count in "tokens_per_player", "tokens_out", "dice":
            store(count, int(getattr(self, count)))
        for squares in "safe_squares", "jump_squares":
            store(squares, frozenset(map(int, getattr(self, squares))))
        store("tokens_to_win", whole(self.tokens_to_win, high=self.tokens_per_player - 1))
        refuse(InvalidRulesetError, ruleset_faults.contradictions(self))

        kicks = self.back_kicks or self.side_kicks or self.home_kicks
        is_plain = not (self.filters or self.extra_rules)
        store("_tables", tables_for(self))
        store("_tokens_needed", self.tokens_to_win or self.tokens_per_player)
        store("_adds_moves", kicks or any(rule.moves is not None for rule in self.extra_rules))
        store("_plain", None if is_plain else attrs.evolve(self, filters=(), extra_rules=()))

    def describe(self, *, catalogue: Mapping[str, str] | None = None) -> tuple[str, ...]:
        """Return the rules in force as plain sentences, for a help screen.

        A *catalogue* gives them in another language: see `ludo_rules.words`.

        >>> LUDU.describe()[1]
        'A 6 brings a token out of the yard.'
        """
        return tuple(map(Wording(catalogue).say, describe(self)))

    def __repr__(self) -> str:
        shown = {
            option: sorted(value) if isinstance(value, frozenset) else value
            for option, value in changes(self).items()
        }
        if self.safe_squares == self.board.start_squares | self.board.star_squares:
            shown.pop("safe_squares", None)
        return as_call("Ruleset", shown)

    def __reduce__(self) -> tuple[Callable[[], Ruleset], tuple[()]]:
        return rebuilding(self)


def not_a_ruleset(value: object) -> str:
    """Say that *value* is not a ruleset."""
    return f"rules must be a Ruleset, such as ONLINE or LUDU, not {quote(value)}"


def check_ruleset(rules: object) -> None:
    """Refuse *rules* unless it is a ruleset."""
    if not isinstance(rules, Ruleset):
        raise InvalidRulesetError(not_a_ruleset(rules))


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
