"""A ruleset: options that have been checked, and that make a game together."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final

from attrs import frozen

from ..dice import FACES
from ..errors import InvalidRulesetError, refuse
from ..inputs import listed, quote, repeated, whole
from ..wording import Wording
from .board import YARD, allows_kicks_across, behind_start, not_a_position
from .declaring import as_call, of_options, settle
from .options import OPTIONS, Options, Squares, describe
from .plugins import MoveFilter, Rule

MAX_PLUGINS: Final = 256  # Of filters, and of extra rules: as many as a stored list can hold.
_LONGEST_BOUNCE: Final = max(FACES) - 1

_SPANISH: Final = "capture_steps", "home_steps", "six_counts_seven", "third_six_returns", "barriers"
_NOT_SPANISH: Final = (
    *("dice=2", "bank_sixes", "partner_tokens='always'", "back_kicks", "side_kicks", "home_kicks"),
    *("bounce_back", "jump_squares", "capture_first", "capturer_goes_home", "repel"),
    "stacking=False",
)
# Each option on the left needs the one on the right.
_NEEDS: Final[list[tuple[Sequence[str], str]]] = [
    (["either_six"], "dice=2"),
    (["bank_sixes", "third_six_returns"], "third_six_forfeits"),
    (["partner_tokens"], "teams"),
    (["teams"], "a board with 4 arms"),
    (["capture_to_start", "barriers"], "every start in safe_squares"),
    (["side_kicks", "home_kicks"], "the standard board, or one that differs from it only in arms"),
    (
        ["stacking", "bounce_back", "jump_squares", "capturer_goes_home", "points"],
        "a board with a shared home",
    ),
]
# No option on the left goes with any on the right.
_CLASHES: Final[list[tuple[Sequence[str], Sequence[str]]]] = [
    (["teams"], ["play_for_places"]),
    (["bank_sixes"], ["dice=2", "three_tries", "capturer_goes_home", "partner_tokens='always'"]),
    (["partner_tokens", "points"], ["tokens_to_win"]),
    (["points", "turn_limit"], ["teams", "play_for_places"]),
    (["capture_to_start"], ["blocks", "repel", "stacking=False"]),
    (_SPANISH, _NOT_SPANISH),
    (
        ["barriers"],
        ["blocks", "safe_pairs", "own_start_safe", "capture_to_start", "tokens_out above 2"],
    ),
    (["stacking=False"], ["tokens_out above 1"]),
    (["early_turn"], ["capture_first"]),
]


@of_options
@frozen(kw_only=True, cache_hash=True, repr=False)
class Ruleset(Options):
    """The rules in force. The defaults are `ONLINE`; vary any ruleset with ``attrs.evolve``.

    >>> attrs.evolve(ONLINE, blocks=True, tokens_to_win=2)
    Ruleset(blocks=True, tokens_to_win=2)
    """

    def __attrs_post_init__(self) -> None:
        refuse(InvalidRulesetError, (*settle(self), *_settle_squares(self), *_plugin_faults(self)))
        if self.tokens_to_win == self.tokens_per_player:
            object.__setattr__(self, "tokens_to_win", None)
        refuse(InvalidRulesetError, (*_clashes(self), *_misfits(self)))

    def describe(self, *, catalogue: Mapping[str, Any] | None = None) -> tuple[str, ...]:
        """Return the rules in force as plain sentences, for a help screen.

        A *catalogue* gives them in another language: see `ludo_rules.words`.

        >>> LUDU.describe()[1]
        'A 6 brings a token out of the yard.'
        """
        return tuple(map(Wording(catalogue).say, describe(self)))

    def __repr__(self) -> str:
        return as_call(self)


def _settle_squares(rules: Options) -> Iterator[str]:
    """Store each option's squares as those of the board, or yield why they cannot be."""
    board, last = rules.board, rules.board.track_length - 1
    for option in "safe_squares", "jump_squares":
        given = getattr(rules, option)
        squares = given.on(board) if isinstance(given, Squares) else given
        if squares is None:
            yield (
                f"{option} {sorted(given)} were chosen for {given.board}, "
                f"and have no match on {board}: list them for the new board"
            )
        elif wrong := [square for square in squares if whole(square, 0, last) is None]:
            fault = f"{option} holds {quote(wrong[0])}"
            yield f"{fault}, but a square is a whole number from 0 to {last}"
        else:
            object.__setattr__(rules, option, Squares.of(board, map(int, squares)))


def _plugin_faults(rules: Options) -> Iterator[str]:
    for option, kind, noun in ("filters", MoveFilter, "filter"), ("extra_rules", Rule, "rule"):
        plugins = getattr(rules, option)
        if wrong := [rule for rule in plugins if not isinstance(rule, kind)]:
            yield f"{option} holds {quote(wrong[0])}, which is not a {kind.__name__}"
        elif len(plugins) > MAX_PLUGINS:
            yield f"{option} holds {len(plugins)} {noun}s, but at most {MAX_PLUGINS} can be saved"
        elif twice := repeated([rule.name for rule in plugins]):
            yield f"{option} holds more than one {noun} named {listed(map(quote, twice))}"


def _clashes(rules: Options) -> Iterator[str]:
    """Yield each pair of options that do not make a game."""
    board = rules.board
    holds = {option: getattr(rules, option) for option in OPTIONS} | {
        "dice=2": rules.dice == 2,
        "stacking=False": not rules.stacking,
        "partner_tokens": rules.partner_tokens != "never",
        "partner_tokens='always'": rules.partner_tokens == "always",
        "tokens_out above 1": rules.tokens_out > 1,
        "tokens_out above 2": rules.tokens_out > 2,
        "early_turn": board.early_turn,
        "every start in safe_squares": board.start_squares <= rules.safe_squares,
        "a board with 4 arms": board.arms == 4,
        "a board with a shared home": board.shared_home,
        "the standard board, or one that differs from it only in arms": allows_kicks_across(board),
    }
    for options, need in _NEEDS:
        yield from (f"{one} needs {need}" for one in options if holds[one] and not holds[need])
    for options, others in _CLASHES:
        for one in filter(holds.__getitem__, options):
            yield from (f"{one} cannot go with {other}" for other in others if holds[other])


def _misfits(rules: Options) -> Iterator[str]:
    """Yield each number, square or name for which the other options leave no room."""
    board, each = rules.board, rules.tokens_per_player
    for option in "tokens_out", "tokens_to_win":
        if (count := getattr(rules, option) or 0) > each:
            yield f"{option} must be at most tokens_per_player ({each}), not {count}"
    for rule in rules.extra_rules:  # Events would not tell it from the option.
        if rule.name in ("capture_to_start", "third_six_returns") and getattr(rules, rule.name):
            yield f"a rule named {rule.name!r} cannot go with that option"
    if rules.bounce_back and board.column_length < _LONGEST_BOUNCE:
        yield f"bounce_back needs a column of {_LONGEST_BOUNCE} cells or more to bounce into"
    if starts := sorted(rules.jump_squares & board.start_squares):
        yield f"jump_squares cannot hold a start square, but it holds {listed(starts)}"
    if rules.capture_first and len(rules.safe_squares | rules.jump_squares) == board.track_length:
        yield "capture_first needs a square that is neither safe nor a jump square"
    if not board.shared_home and each > board.column_length:
        yield (
            f"without a shared home, a column of {board.column_length} cannot hold "
            f"{each} tokens: lower tokens_per_player"
        )


def is_position(rules: Options, position: int) -> bool:
    """Tell whether a token can have a position under *rules*."""
    board = rules.board
    if YARD <= position <= board.home:
        return True
    is_used = rules.capture_first if position == behind_start(board) else rules.home_kicks
    return is_used and position in board.positions


def position_fault(value: object, rules: Options) -> str | None:
    """Say why *value* is no position under *rules*, if it is not."""
    position, board = whole(value), rules.board
    if position is not None and is_position(rules, position):
        return None
    if position == behind_start(board) and rules.home_kicks:
        return f"{position} is the square behind the start, where only capture_first takes a token"
    last = max(at for at in board.positions if is_position(rules, at))
    return not_a_position(value, board.home, last)


def own_rules(rules: Options) -> tuple[str, ...]:
    """Return the names of the filters and rules that a program has added."""
    filters = (rule.name for rule in rules.filters if not rule._is_built_in())
    return (*filters, *(rule.name for rule in rules.extra_rules))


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
