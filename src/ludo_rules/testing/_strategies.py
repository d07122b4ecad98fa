"""Rulesets, rolls and reachable states."""

import random
from typing import Any, Final

from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import STANDARD_BOARD, LudoError, Roll, Ruleset, State
from ludo_rules._internal import (
    FACES,
    FIRST_OPTIONS,
    MAX_TOKENS,
    check_ruleset,
    checked_count,
    quote,
)

COLORS: Final = STANDARD_BOARD.colors
TRACK_LENGTH: Final = STANDARD_BOARD.track_length

_SWITCHES = [name for name in FIRST_OPTIONS if isinstance(getattr(ludo.ONLINE, name), bool)]
_SAFE_SQUARES = st.sampled_from(
    [ludo.ONLINE.safe_squares, ludo.LUDU.safe_squares, ludo.START_SQUARES]
) | st.frozensets(st.integers(0, TRACK_LENGTH - 1), max_size=10)
_FILTERS = st.just(()) | st.lists(
    st.sampled_from([ludo.MUST_CAPTURE, ludo.MUST_ENTER]), unique=True
)

_ROLL_LIMIT = 3000  # A user's filter can stall a game for ever.
_RESIGN_CHANCE = 0.001
_SKIP_CHANCE = 0.005
_OFF_BOARD_CHANCE = 0.02


def rolls(*, off_board: bool = True) -> st.SearchStrategy[Roll]:
    """Generate the rolls 1-6, and `~ludo_rules.OFF_BOARD` unless *off_board* is false."""
    return st.sampled_from((*FACES, ludo.OFF_BOARD) if off_board else FACES)


def rulesets(**fixed: Any) -> st.SearchStrategy[Ruleset]:
    """Generate valid rulesets that vary every option but those given as *fixed*.

    ``rulesets(blocks=True, filters=())`` always has blocks and never a filter. Examples shrink
    towards `~ludo_rules.ONLINE`.
    """
    checked = Ruleset(**fixed)  # A mistake is reported here, and not from inside a test run.
    # An iterator has been used up by now, so take those options from the ruleset.
    lists = {name: getattr(checked, name) for name in ("safe_squares", "filters") if name in fixed}
    return _rulesets(fixed | lists)


@st.composite
def _rulesets(draw: st.DrawFn, fixed: dict[str, Any]) -> Ruleset:
    options: dict[str, Any] = {
        name: getattr(ludo.ONLINE, name) != draw(st.booleans()) for name in _SWITCHES
    }
    if fixed.get("play_for_places"):
        options["teams"] = False
    if fixed.get("teams", options["teams"]):
        options["play_for_places"] = False

    fewest = max(1, fixed.get("tokens_out", 0), fixed.get("tokens_to_win") or 0)
    each = fixed.get("tokens_per_player") or draw(
        st.just(MAX_TOKENS) | st.integers(fewest, MAX_TOKENS)
    )
    options |= {
        "tokens_per_player": each,
        "tokens_out": draw(st.just(0) | st.integers(0, each)),
        "tokens_to_win": draw(st.none() | st.integers(1, each)),
        "safe_squares": draw(_SAFE_SQUARES),
        "filters": draw(_FILTERS),
    }
    return Ruleset(**options | fixed)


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
    :param players: How many are seated. The default is any two to four colours.
    :param over: False for games in progress, True for ended ones, None for both.
    """
    seats = len(COLORS) if players is None else checked_count("players", players, 2, len(COLORS))
    if not isinstance(over, bool | None):
        raise LudoError(f"over must be True, False or None, not {quote(over)}")
    if rules is None:
        rules = rulesets() if seats == len(COLORS) else rulesets(teams=False)
    # A mistake is reported here, and not from inside a test run.
    ludo.new_game(seats, ludo.ONLINE if isinstance(rules, st.SearchStrategy) else rules)
    return _states(st.just(rules) if isinstance(rules, Ruleset) else rules, players, over)


@st.composite
def _states(
    draw: st.DrawFn, rules: st.SearchStrategy[Ruleset], players: int | None, over: bool | None
) -> State:
    def seats_them(ruleset: Ruleset) -> bool:
        check_ruleset(ruleset)
        return not ruleset.teams or players in (None, len(COLORS))

    ruleset = draw(rules.filter(seats_them))
    count = len(COLORS) if ruleset.teams else players or draw(st.integers(2, len(COLORS)))
    colors = draw(st.permutations(COLORS))[:count]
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
    game = [state]
    while not state.is_over:
        if rng.random() < _RESIGN_CHANCE or len(game) > _ROLL_LIMIT:
            state = ludo.resign(state, rng.choice(state.active))
        elif rng.random() < _SKIP_CHANCE:
            state = ludo.skip_turn(state)
        else:
            roll = ludo.OFF_BOARD if rng.random() < _OFF_BOARD_CHANCE else rng.choice(FACES)
            state = ludo.apply(state, rng.choice(ludo.legal_moves(state, roll)))
        game.append(state)
    return game
