"""The options that make one table's Ludo differ from another's."""

from collections.abc import Iterable, Mapping
from typing import Any, Final, Literal, Self, TypeVar, cast

from attrs import field, frozen

from ..errors import InvalidRulesetError
from ..inputs import items_of, quote
from .board import STANDARD_BOARD, STAR_SQUARES, START_SQUARES, Board
from .declaring import REACH, STEPS, choice, declare, declared, number, switch
from .plugins import MoveFilter, Rule

T = TypeVar("T")

MAX_TOKENS: Final = 4


class Squares(frozenset[int]):
    """A ruleset's squares. They know their board, so that they can follow it to another."""

    board: Board | None = None

    @classmethod
    def of(cls, board: Board, squares: Iterable[int]) -> Self:
        """Return these squares of *board*."""
        new = cls(squares)
        new.board = board
        return new

    def on(self, new: Board) -> frozenset[int] | None:
        """Return the squares that play the same part on another board, or None if none do."""
        old = self.board or new
        if not self or (old.arms, old.arm_length) == (new.arms, new.arm_length):
            return self
        if self == old.start_squares | old.star_squares:
            return new.start_squares | new.star_squares
        if self == old.start_squares:
            return new.start_squares
        offsets = {square % old.arm_length for square in self}
        if old.arm_length == new.arm_length and len(self) == len(offsets) * old.arms:
            return frozenset(start + offset for start in new.start_squares for offset in offsets)
        return None

    def __repr__(self) -> str:
        return repr(frozenset(self))


_STARTS_AND_STARS: Final = Squares.of(STANDARD_BOARD, START_SQUARES | STAR_SQUARES)
_NO_SQUARES: Final = Squares()


# A type checker needs a named converter for each field. A caller's squares stay a list until
# they have been checked against the board.
def _safe_squares(values: Iterable[int]) -> frozenset[int]:
    return _squares("safe_squares", values)


def _jump_squares(values: Iterable[int]) -> frozenset[int]:
    return _squares("jump_squares", values)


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


def _squares(option: str, values: Iterable[int]) -> frozenset[int]:
    return values if isinstance(values, Squares) else cast("Squares", _items(option, values))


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


@frozen(kw_only=True, eq=False, repr=False)
class Options:
    """The fields of a `Ruleset`, which checks them."""

    blocks: bool = switch(False, STEPS)
    """Two tokens of one colour on a square stop opponents."""
    one_to_start: bool = switch(False, REACH)
    """A 1 enters a token too. It earns no extra roll."""
    off_board_loss: bool = False
    """A die that lands off the board loses the turn; otherwise it is thrown again."""
    safe_squares: frozenset[int] = field(
        default=_STARTS_AND_STARS, converter=_safe_squares, metadata=declare("squares")
    )
    """The squares on which nothing is captured. The default is the board's starts and stars."""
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
    bounce_back: bool = switch(False, REACH)
    """Pips left over at home are walked backwards."""
    three_tries: bool = False
    """A player with no token in play has three throws to enter one."""
    tokens_per_player: int = number(MAX_TOKENS, 1, MAX_TOKENS)
    """How many tokens each player has, from 1 to 4."""
    tokens_out: int = number(0, 0, MAX_TOKENS)
    """How many of them begin on the start square."""
    tokens_to_win: int | None = number(None, 1, MAX_TOKENS)
    """How many must come home. All of them is stored as None."""
    play_for_places: bool = False
    """Play goes on until one player is left."""
    teams: bool = False
    """Red and yellow play against green and blue."""
    filters: tuple[MoveFilter, ...] = field(
        default=(), converter=_filters, metadata=declare("filters")
    )
    """Further restrictions on moves, applied in order."""
    board: Board = field(default=STANDARD_BOARD, converter=_board, metadata=declare("board", REACH))
    """The shape of the board."""
    stacking: bool = switch(True, STEPS)
    """A token may land on another of its colour. In a shared home it always may."""
    clear_start: bool = switch(False, STEPS)
    """While the yard holds a token, one on its start square must move if it can."""
    own_start_safe: bool = False
    """A token on its own start is safe. An opposing pair on your start is not safe from you."""
    repel: bool = switch(False, REACH)
    """A token that lands on a protected opponent goes back to its own yard."""
    jump_squares: frozenset[int] = field(
        default=_NO_SQUARES, converter=_jump_squares, metadata=declare("squares", REACH)
    )
    """A token that lands on one of these squares jumps to the next."""
    capture_first: bool = switch(False, REACH, STEPS)
    """A colour goes round the track again and again until it has captured."""
    capturer_goes_home: bool = False
    """A capture takes one token, and puts the capturer home."""
    back_kicks: bool = switch(False, REACH, STEPS)
    """A token may move backwards to capture."""
    side_kicks: bool = switch(False, REACH, STEPS)
    """A token may end its move with a step across a column, to capture."""
    home_kicks: bool = switch(False, REACH, STEPS)
    """A token may go into another player's column to capture."""
    dice: int = number(1, 1, 2, REACH)
    """How many dice a roll has: 1 or 2."""
    either_six: bool = False
    """With two dice, one 6 earns the extra roll. Otherwise it takes two."""
    extra_rules: tuple[Rule, ...] = field(
        default=(), converter=_extra_rules, metadata=declare("rules", STEPS)
    )
    """Rules of your own, applied in order."""
    entry_roll: int = number(6, 1, 6, REACH)
    """The die that enters a token. Whichever it is, only a 6 earns an extra roll."""
    bank_sixes: bool = False
    """A 6 is kept and not played. The roll that follows plays them all."""
    partner_tokens: Literal["never", "once_finished", "always"] = choice(
        "never", "once_finished", "always"
    )
    """When one moves the partner's tokens: ``"never"``, ``"once_finished"`` or ``"always"``."""
    capture_to_start: bool = False
    """A captured token goes to its start square, and not to its yard."""
    points: bool = False
    """Players are ranked by their `State.scores`."""
    turn_limit: int | None = number(None, 1, 1000)
    """The game ends when each player has had this many turns, from 1 to 1,000."""
    capture_steps: int = number(0, 0, 20, REACH)
    """A capture earns a further move of this many steps, up to 20."""
    home_steps: int = number(0, 0, 20, REACH)
    """Bringing a token home earns a further move of this many steps, up to 20."""
    six_counts_seven: bool = switch(False, REACH, STEPS)
    """With an empty yard, a 6 moves 7 steps."""
    third_six_returns: bool = False
    """A third 6 sends the token that moved last to its yard."""
    barriers: bool = switch(False, STEPS)
    """A cell holds two tokens, and two of one colour stop everybody."""


OPTIONS: Final = declared(Options)


def entry_rolls(rules: Options) -> tuple[int, ...]:
    """Return the faces that bring a token out of the yard."""
    adds_one = rules.one_to_start and rules.entry_roll != 1
    return (1, rules.entry_roll) if adds_one else (rules.entry_roll,)
