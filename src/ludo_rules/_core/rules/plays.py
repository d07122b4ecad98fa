"""A play: steps that spend dice and bonuses, each on the board that the last one left."""

from collections.abc import Iterator
from typing import Final

from ..dice import OFF_BOARD, Roll
from ..english import ENGLISH
from ..values.board import YARD
from ..values.events import BonusEarned, Events, Placed
from ..values.mappings import put
from ..values.moves import Moves, TokenMove
from ..values.plugins import MoveFilter
from ..values.ruleset import Ruleset
from ..values.standings import movable_colors
from ..values.state import State, derive
from .landing import do, has_capture
from .turns import goes_to_the_bank, is_third_six

MOST_BONUSES: Final = 6  # In one play. This keeps a list of plays below 17,000.


def has_long_plays(rules: Ruleset) -> bool:
    """Tell whether a play can have more than one step."""
    return rules.dice == 2 or rules.bank_sixes or bool(rules.capture_steps or rules.home_steps)


def dice_of(state: State, roll: Roll) -> tuple[int, ...]:
    """Return the dice that a roll gives the player to spend, the highest first."""
    if roll is OFF_BOARD or is_third_six(state, roll) or goes_to_the_bank(state, roll):
        return ()
    if not isinstance(roll, int):
        return roll
    return (*[6] * state.sixes, roll) if state.rules.bank_sixes else (roll,)


def bonus_in(events: Events, bonuses_played: int) -> int:
    """Return the bonus that a step with these events leaves to be played, or 0."""
    if events and isinstance(last := events[-1], BonusEarned) and bonuses_played < MOST_BONUSES:
        return last.steps
    return 0


def may_pass_over(state: State, step: TokenMove) -> bool:
    """Tell whether a token that also makes the next step leaves the cell between untouched.

    Otherwise a capture there would send it home, and it could never go by an opponent.
    """
    return state.rules.capturer_goes_home and step.rule is None


def passing_over(state: State, step: TokenMove) -> State:
    """Return the board with a token standing at the target of a step, and nothing else changed."""
    tokens = put(state.tokens, step.color, step.token, step.target)
    return derive(state, tokens, state.turn, state.sixes)


def is_same_token(step: TokenMove, other: TokenMove) -> bool:
    """Tell whether one token makes both steps."""
    return step.token == other.token and step.color is other.color


def is_the_finish(board: State, events: Events) -> bool:
    """Tell whether a step has finished the player, unless by a capture that it may pass over."""
    reasons = (event.reason for event in events if isinstance(event, Placed))
    return not movable_colors(board) and "capturer_goes_home" not in reasons


def full_plays(state: State, plays: Moves) -> Moves:
    """Keep the plays that use both of two dice or finish with one, or all if there is none."""
    return tuple([play for play in plays if play.then or is_the_finish(*do(state, play))]) or plays


def walk(state: State, play: TokenMove) -> Iterator[tuple[TokenMove, State, Events]]:
    """Yield each step of a legal play, with the board that it leaves and what it does there."""
    step: TokenMove | None = play
    while step:
        events: Events = ()
        if step.then and is_same_token(step, step.then) and may_pass_over(state, step):
            state = passing_over(state, step)
        else:
            state, events = do(state, step)
        yield step, state, events
        step = step.then


def made(state: State, play: TokenMove) -> tuple[State, Events]:
    """Return the board that a whole play leaves, and what all its steps do."""
    if play.then is None:
        return do(state, play)
    events: Events = ()
    for _, board, more in walk(state, play):  # noqa: B007 - The last board counts.
        events += more
    return board, events


def must_capture(state: State, plays: Moves) -> Moves:
    """Keep the plays in which a step captures, or all if there is none."""
    return tuple([play for play in plays if has_capture(made(state, play)[1])]) or plays


def must_enter(state: State, plays: Moves) -> Moves:
    """Keep the plays in which a token leaves the yard, or all if there is none."""
    entering = []
    for play in plays:
        if play.source == YARD or (play.then and any(s.source == YARD for s in play.steps)):
            entering.append(play)
    return tuple(entering) if entering else plays


MUST_CAPTURE: Final = MoveFilter(
    "must_capture", must_capture, description=ENGLISH["house.must_capture"]
)
MUST_ENTER: Final = MoveFilter("must_enter", must_enter, description=ENGLISH["house.must_enter"])
