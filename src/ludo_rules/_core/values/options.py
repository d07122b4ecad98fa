"""The options that make one table's Ludo differ from another's: each declared, and each told."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Final, Literal, Self, TypeVar, cast

from attrs import field, frozen

from ..errors import InvalidRulesetError
from ..inputs import items_of, quote
from ..wording import Either, HouseRule, Phrase, phrase
from .board import SPANISH_BOARD, STANDARD_BOARD, STAR_SQUARES, START_SQUARES, Board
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


def describe(rules: Options) -> Iterator[Phrase | HouseRule]:
    """Yield every rule in force, in the order in which a new player meets them."""
    yield from filter(None, _rule_sheet(rules))
    for kind, plugins in ("filter", rules.filters), ("extra_rule", rules.extra_rules):
        for rule in plugins:
            yield HouseRule(rule.name, rule.description or phrase(f"rule.{kind}", name=rule.name))


def _rule(key: str, is_in_force: object = True, /, **fields: object) -> Phrase | None:
    return phrase(f"rule.{key}", **fields) if is_in_force else None


def _rule_sheet(rules: Options) -> Iterator[Phrase | None]:
    board, each, out = rules.board, rules.tokens_per_player, rules.tokens_out
    sizes = {"arms": board.arms, "squares": board.track_length, "cells": board.column_length}
    yield _rule("board", board != STANDARD_BOARD, **sizes)
    yield _rule("full_lap", board.full_lap)
    yield _rule("early_turn", board.early_turn, steps=board.entry)
    yield _rule("one_token_out" if out else "one_token", each == 1)
    yield _rule("tokens_out" if out else "tokens", each > 1 and out in (0, each), tokens=each)
    yield _rule("some_tokens_out", 0 < out < each, tokens=each, out=out, waiting=each - out)
    if out < each or not rules.capture_to_start or rules.third_six_returns or rules.extra_rules:
        # Otherwise no token is ever in a yard.
        usual = "one_to_start" if rules.one_to_start else "six_to_start"
        yield _rule(usual, rules.entry_roll == 6)
        yield _rule("entry_roll", rules.entry_roll != 6, rolls=Either(entry_rolls(rules)))
    yield _rule("three_tries", rules.three_tries)
    yield _rule("clear_start", rules.clear_start)

    has_stacks = rules.stacking and each > 1
    yield _rule("moving_anticlockwise" if board == SPANISH_BOARD else "moving")
    yield _rule("six_counts_seven", rules.six_counts_seven)
    yield from (_rule(key, rules.dice == 2) for key in ("two_dice", "both_dice"))
    yield _rule("bounce_back" if rules.bounce_back else "exact_number", board.shared_home)
    yield _rule("column_is_home", not board.shared_home)
    yield _rule("no_stacking", not rules.stacking)
    yield _rule("blocks", rules.blocks and has_stacks)
    for key in "two_to_a_cell", "barriers", "opening_barriers":
        yield _rule(key, rules.barriers)
    jumps = Either(sorted(rules.jump_squares))
    yield _rule("jump_squares.stars", jumps, squares=jumps)
    yield _rule("capture_first", rules.capture_first)

    pairs = "safe_pairs_but_on_start" if rules.own_start_safe else "safe_pairs"
    spares_stacks = rules.safe_pairs or rules.blocks or rules.barriers or rules.capturer_goes_home
    yield _rule("capture_to_start" if rules.capture_to_start else "capturing")
    yield _where_safe(rules)
    yield _rule("own_start_safe", rules.own_start_safe)
    yield _rule(pairs, has_stacks and rules.safe_pairs)
    yield _rule("stacks_are_captured", has_stacks and not spares_stacks)
    yield _rule("repel", rules.repel)
    yield _rule("capturer_goes_home", rules.capturer_goes_home)
    yield _rule("passing_over", rules.capturer_goes_home and rules.dice == 2)
    yield _rule("entering_captures", rules.barriers)
    yield from (_rule(k, getattr(rules, k)) for k in ("back_kicks", "side_kicks", "home_kicks"))

    lucky = "six" if rules.dice == 1 else "either_six" if rules.either_six else "double_six"
    earns = {lucky: True, "capture": rules.capture_bonus, "home": rules.home_bonus}
    fate = "counts" if rules.unplayable_six_rolls_again else "is_lost"
    yield _rule("capture_steps", rules.capture_steps, steps=rules.capture_steps)
    yield _rule("home_steps", rules.home_steps, steps=rules.home_steps)
    yield _rule("extra_roll", reasons=Either(phrase(f"bonus.{why}") for why in earns if earns[why]))
    yield _rule("bank_sixes" if rules.bank_sixes else f"unplayable_{lucky}_{fate}")
    yield _rule("bank_is_lost" if rules.bank_sixes else f"third_{lucky}", rules.third_six_forfeits)
    yield _rule("third_six_returns", rules.third_six_returns)
    yield _rule("off_board_loss" if rules.off_board_loss else "off_board_rethrow")

    some = rules.tokens_to_win and phrase("goal.some", tokens=rules.tokens_to_win)
    goal = some or phrase("goal.one" if each == 1 else "goal.all")
    yield _rule("teams", rules.teams)
    yield _rule(f"partner_tokens_{rules.partner_tokens}", rules.partner_tokens != "never")
    yield _rule("team_wins" if rules.teams else "first_wins", goal=goal)
    yield _rule("play_for_places", rules.play_for_places)
    yield _rule("points", rules.points, points=2 * board.home)
    yield _rule("turn_limit", rules.turn_limit, turns=rules.turn_limit)
    yield _rule("most_points_win" if rules.points else "nearest_wins", rules.turn_limit)


def _where_safe(rules: Options) -> Phrase | None:
    """Name the safe squares by the mark that the picture gives them."""
    board, safe = rules.board, rules.safe_squares
    if not safe:
        return _rule("nowhere_else_safe" if rules.own_start_safe else "nowhere_safe")
    mark = "circles" if board == SPANISH_BOARD else "globes" if rules.jump_squares else "stars"
    starts, stars = board.start_squares, board.star_squares
    usual = {starts | stars: "safe_starts_and_stars", starts: "safe_starts", stars: "safe_stars"}
    if mark == "stars" and safe in usual:
        return _rule(usual[safe])
    return _rule(f"safe_squares.{mark}", squares=Either(sorted(safe)))
