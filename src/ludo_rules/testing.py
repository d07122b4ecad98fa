"""Hypothesis strategies, for property tests of your own bots, servers and front ends."""

import random
from collections.abc import Iterator
from itertools import product
from typing import Any, Final

import attrs

import ludo_rules as ludo
from ludo_rules import Board, InvalidRulesetError, LudoError, Roll, Ruleset, State, variants

from ._core.dice import FACES
from ._core.inputs import checked_count, checked_switch, items_of, quote
from ._core.values.board import BOARD_OPTIONS
from ._core.values.declaring import Option, changes
from ._core.values.options import MAX_TOKENS, OPTIONS
from ._core.values.ruleset import check_ruleset
from ._internal import require

require("testing", "ludo_rules.testing", "hypothesis")

from hypothesis import strategies as st  # noqa: E402

__all__ = ["rolls", "rulesets", "states"]

_ROLL_LIMIT: Final = 3000  # A user's filter can stall a game for ever.
_RESIGN_CHANCE: Final = 0.001
_SKIP_CHANCE: Final = 0.005
_OFF_BOARD_CHANCE: Final = 0.02
_USUAL_BOARDS: Final = [rules.board for rules in ludo.PRESETS.values()]
_VARIED: Final = [option for option in OPTIONS.values() if option.kind not in ("board", "rules")]


def rulesets(**fixed: Any) -> st.SearchStrategy[Ruleset]:
    """Generate valid rulesets that vary the board and every option, except those given as *fixed*.

    ``rulesets(blocks=True, filters=())`` always has blocks and never a filter. Examples shrink
    towards `~ludo_rules.ONLINE`.
    """
    fixed = {name: _kept(value) for name, value in fixed.items()}
    # A mistake is reported here, and not from inside a test run.
    return _rulesets(_changed(ludo.ONLINE, {}, fixed) or Ruleset(**fixed), fixed)


def _kept(value: object) -> object:
    """Return an iterator's items, since it can be read only once. `Ruleset` judges the rest."""
    if not hasattr(value, "__next__"):
        return value
    if (items := items_of(value)) is None:
        raise InvalidRulesetError(f"an option must be a short list, not {quote(value)}")
    return items


@st.composite
def _rulesets(draw: st.DrawFn, rules: Ruleset, fixed: dict[str, Any]) -> Ruleset:
    """Change one option after another, and pass over a change that makes no game.

    The order is drawn too, so that of two options that clash, each has its chance. Some begin as
    a built-in game, since options that clash with many others would seldom come up together.
    """
    game = draw(st.just(ludo.ONLINE) | st.sampled_from(list(variants.ALL.values())))
    rules = _changed(rules, changes(game), fixed) or rules
    board = draw(st.sampled_from(_USUAL_BOARDS) | _odd_boards())
    rules = _changed(rules, {"board": board}, fixed) or rules
    count = draw(st.integers(0, len(_VARIED)))
    for option in draw(st.permutations(_VARIED))[:count]:
        rules = _changed(rules, {option.name: draw(_values(option, rules.board))}, fixed) or rules
    return rules


@st.composite
def _odd_boards(draw: st.DrawFn) -> Board:
    changed = [option for option in BOARD_OPTIONS.values() if draw(st.booleans())]
    options = {option.name: draw(_values(option, ludo.STANDARD_BOARD)) for option in changed}
    if "full_lap" in options:
        options.pop("early_turn", None)
    return Board(**options)


def _values(option: Option, board: Board) -> st.SearchStrategy[Any]:
    """Generate values for an option, mostly other than its default."""
    if option.kind == "switch":
        return st.just(not option.default)
    if option.kind == "filters":
        return st.lists(st.sampled_from([ludo.MUST_CAPTURE, ludo.MUST_ENTER]), unique=True)
    if option.kind == "squares":
        starts = board.start_squares
        some = st.frozensets(st.integers(0, board.track_length - 1), max_size=10)
        return some | some.map(starts.union) | some.map(lambda squares: squares - starts)
    others = [value for value in option.choices if value != option.default]
    return st.sampled_from(others[:40])  # A higher limit on turns would seldom be reached.


def _changed(rules: Ruleset, options: dict[str, Any], fixed: dict[str, Any]) -> Ruleset | None:
    """Return *rules* with these options and whatever they need, or None if they make no game."""
    try:
        return attrs.evolve(rules, **dict(_needs(options | fixed)) | options | fixed)
    except InvalidRulesetError:
        return None


def _needs(options: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    if options.get("either_six") is True:
        yield "dice", 2
    if options.get("partner_tokens", "never") != "never":
        yield "teams", True
    if isinstance(board := options.get("board"), Board) and not board.shared_home:
        yield "stacking", False
        yield "tokens_per_player", min(board.column_length, MAX_TOKENS)


def rolls(*, off_board: bool = True, dice: int = 1) -> st.SearchStrategy[Roll]:
    """Generate the rolls 1-6, and `~ludo_rules.OFF_BOARD` unless *off_board* is false.

    With ``dice=2`` they are pairs, in either order.
    """
    lost = [ludo.OFF_BOARD] if checked_switch("off_board", off_board) else []
    return st.sampled_from([*_rolls_of(checked_count("dice", dice, 1, 2)), *lost])


def _rolls_of(dice: int) -> list[Roll]:
    return list(FACES) if dice == 1 else list(product(FACES, FACES))


def states(
    rules: Ruleset | st.SearchStrategy[Ruleset] | None = None,
    *,
    players: int | None = None,
    over: bool | None = False,
) -> st.SearchStrategy[State]:
    """Generate states that play really reaches, from the opening to the last move.

    Each is a moment of a random game, in which dice leave the board, turns are skipped and
    players resign now and then. Examples shrink towards the opening.

    :param rules: A ruleset or a strategy for one. The default is `rulesets`.
    :param players: How many are seated. The default is any two or more of the board's colours.
    :param over: False for games in progress, True for ended ones, None for both.
    """
    if not isinstance(over, bool | None):
        raise LudoError(f"over must be True, False or None, not {quote(over)}")
    # A mistake is reported here, and not from inside a test run.
    rules = rulesets() if rules is None else rules
    example = variants.SIX if isinstance(rules, st.SearchStrategy) else rules
    check_ruleset(example)
    if players is not None:
        ludo.new_game(checked_count("players", players, 2, example.board.arms), example)
    return _states(st.just(rules) if isinstance(rules, Ruleset) else rules, players, over)


@st.composite
def _states(
    draw: st.DrawFn, rules: st.SearchStrategy[Ruleset], players: int | None, over: bool | None
) -> State:
    def seats_them(ruleset: Ruleset) -> bool:
        check_ruleset(ruleset)
        arms = ruleset.board.arms
        return players is None or players == arms or (players < arms and not ruleset.teams)

    ruleset = draw(rules.filter(seats_them))
    board = ruleset.board
    count = players or draw(st.integers(2, board.arms))  # Under teams too, or they shrink smaller.
    count = board.arms if ruleset.teams else count
    colors = draw(st.permutations(board.colors))[:count]
    opening = ludo.new_game(colors, ruleset, first=colors[0])
    # One seed stands for the whole game: a draw for each roll would be too slow, and too big.
    game = _random_game(opening, random.Random(draw(st.integers(0, 2**32))))
    if over or (over is None and draw(st.integers(0, 7)) == 7):
        return game[-1]
    last = len(game) - 2
    # Hypothesis favours small numbers, so pick the stage of the game first.
    stage = draw(st.sampled_from(range(8)))
    return game[draw(st.integers(last * stage // 8, last * (stage + 1) // 8))]


def _random_game(state: State, rng: random.Random) -> list[State]:
    """Return every state of one game. The last, and no other, is over."""
    game, shown = [state], _rolls_of(state.rules.dice)
    while not state.is_over:
        if rng.random() < _RESIGN_CHANCE or len(game) > _ROLL_LIMIT:
            state = ludo.resign(state, rng.choice(state.active))
        elif rng.random() < _SKIP_CHANCE:
            state = ludo.skip_turn(state)
        else:
            roll = ludo.OFF_BOARD if rng.random() < _OFF_BOARD_CHANCE else rng.choice(shown)
            state = ludo.apply(state, rng.choice(ludo.legal_moves(state, roll)))
        game.append(state)
    return game
