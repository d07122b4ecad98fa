"""Valid rulesets, with some options held fixed."""

from contextlib import suppress
from typing import Any, Final

import attrs
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import Board, InvalidRulesetError, LudoError, Ruleset
from ludo_rules._internal import FIRST_OPTIONS, MAX_TOKENS, items_of, quote

_SWITCHES: Final = [
    name for name, value in attrs.asdict(ludo.ONLINE).items() if type(value) is bool
]
_FILTERS: Final = st.just(()) | st.lists(
    st.sampled_from([ludo.MUST_CAPTURE, ludo.MUST_ENTER]), unique=True
)
_BOARDS: Final = st.sampled_from(
    [*[ludo.STANDARD_BOARD] * 3, ludo.FIVE_ARMS, ludo.SIX_ARMS, ludo.GERMAN_BOARD, None]
)
_ODD_BOARDS: Final = st.builds(
    Board,
    arms=st.integers(4, 6),
    arm_length=st.integers(7, 20),
    full_lap=st.booleans(),
    column_length=st.integers(1, 8),
    shared_home=st.booleans().map(lambda is_odd: not is_odd),
)


def rulesets(*, all_options: bool = False, **fixed: Any) -> st.SearchStrategy[Ruleset]:
    """Generate valid rulesets that vary the options, except those given as *fixed*.

    ``rulesets(blocks=True, filters=())`` always has blocks and never a filter. Examples shrink
    towards `~ludo_rules.ONLINE`.

    :param all_options: Vary the board, the number of dice, kicks and the other options that the
        games of `ludo_rules.variants` use. Otherwise those keep their defaults, unless fixed.
    """
    if not isinstance(all_options, bool):
        raise LudoError(f"all_options must be True or False, not {quote(all_options)}")
    fixed = {name: _kept(value) for name, value in fixed.items()}
    # A mistake is reported here, and not from inside a test run.
    return _rulesets(Ruleset(**_needed_by(fixed) | fixed), fixed, all_options)


def _kept(value: object) -> object:
    """Return an iterator's items, since it can be read only once. `Ruleset` judges the rest."""
    if not hasattr(value, "__next__"):
        return value
    if (items := items_of(value)) is None:
        raise InvalidRulesetError(f"an option must be a short list, not {quote(value)}")
    return items


def _needed_by(fixed: dict[str, Any]) -> dict[str, Any]:
    """Return what must differ from the defaults for the fixed options to make a game."""
    needed: dict[str, Any] = {"dice": 2} if fixed.get("either_six") is True else {}
    board = fixed.get("board")
    if isinstance(board, Board) and not board.shared_home:
        needed |= {"stacking": False, "tokens_per_player": min(board.column_length, MAX_TOKENS)}
    return needed


@st.composite
def _rulesets(draw: st.DrawFn, rules: Ruleset, fixed: dict[str, Any], all_options: bool) -> Ruleset:
    """Change one option after another, and pass over a change that makes no game."""

    def change(**options: Any) -> None:
        nonlocal rules
        with suppress(InvalidRulesetError):
            rules = attrs.evolve(rules, **options | fixed)

    if all_options:
        board = draw(_BOARDS) or draw(_ODD_BOARDS)
        change(board=board, **_needed_by({"board": board}))
        change(dice=draw(st.integers(1, 2)))
    change(tokens_per_player=draw(st.just(MAX_TOKENS) | st.integers(1, MAX_TOKENS)))
    for name in _SWITCHES:
        if (all_options or name in FIRST_OPTIONS) and draw(st.booleans()):
            change(**{name: not getattr(rules, name)})

    board, each = rules.board, rules.tokens_per_player
    squares = st.frozensets(st.integers(0, board.track_length - 1), max_size=10)
    change(tokens_out=draw(st.just(0) | st.integers(0, each)))
    change(tokens_to_win=draw(st.none() | st.integers(1, each)))
    change(
        safe_squares=draw(st.sampled_from([rules.safe_squares, (), board.start_squares]) | squares)
    )
    change(filters=draw(_FILTERS))
    if all_options:
        change(jump_squares=draw(st.just(frozenset[int]()) | squares) - board.start_squares)
    return rules
