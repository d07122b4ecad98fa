"""Which moves a roll allows. This alone decides it: `apply` accepts what is listed here."""

from typing import Final, TypeAlias

from ..dice import Pair, Roll, checked_roll
from ..rules import landing, obstacles, plays
from ..rules.paths import USUAL, gait_of
from ..values.board import START, YARD
from ..values.mappings import Row
from ..values.moves import Move, Moves, TokenMove
from ..values.standings import movable_colors
from ..values.state import State, check_state
from .plugins import kept_by, offers
from .tables import Mover, Tables, joined, latest, stacks_of, tables_of

# What a play has still to spend: dice, the highest first, and a bonus; and the bonuses so far.
Left: TypeAlias = tuple[tuple[int, ...], int, int]
Way: TypeAlias = tuple[int, Moves, Left]  # A die or bonus, its steps, and what is then left.

# The latest answer of `legal_moves`, so that `apply` need not ask again. It is replaced whole,
# so another thread can only make it miss.
last: Final[list[tuple[State | None, tuple[Move, ...]]]] = [(None, ())]


def legal_moves(state: State, roll: Roll) -> tuple[Move, ...]:
    """Return what the player to move may do with *roll*, in token order.

    With two dice the roll is a pair. Each move is a whole play, which may have several steps.
    If no token can move the only move is a `Pass`, so the result is empty only when the game
    is over.

    >>> legal_moves(new_game(), 3)
    (Pass(player='red', roll=3),)
    >>> legal_moves(new_game(), 6)[0]
    TokenMove(player='red', roll=6, token=0, source=-1, target=0)
    """
    if type(state) is not State:
        check_state(state)
    rules, tables = latest[0]
    if rules is not state.rules:
        tables = tables_of(rules := state.rules)
    if not (type(roll) is int and roll in tables.faces):
        roll = checked_roll(roll, rules.dice)
    if state.is_over:
        return ()

    mover = tables.seats[seat := state.turn.seat]
    if type(roll) is not int or state.sixes == 2 or not tables.is_one_step:
        moves = plays_of_roll(tables, state, roll)
    elif tables.is_plain_race:  # These two give the same with fewer calls, for most rolls.
        moves = mover.forward[USUAL][roll](state.tokens._rows[seat])
    else:
        moves = _steps_of_die(tables, state, mover, roll)
    if rules.filters and moves:
        for rule in rules.filters:
            moves = kept_by(rule, state, moves)

    legal = moves or mover.passes(roll)
    last[0] = state, legal
    return legal


def plays_of_roll(tables: Tables, state: State, roll: Roll) -> Moves:
    """Return the plays of a roll, as the filters get them."""
    dice = plays.dice_of(state, roll)
    if len(dice) == 1:
        steps = steps_of_die(tables, state, dice[0])
        return _going_on(tables, state, steps, ((), 0, 0)) if tables.has_bonuses else steps
    found = _plays(tables, state, (dice, 0, 0), roll)
    return plays.full_plays(state, found) if state.rules.dice == 2 else found


def count_plays(state: State, roll: Roll) -> int:
    """Return how many plays `legal_moves` works out, with those that the filters then remove."""
    listed_for, moves = last[0]
    if listed_for is not state or moves[0].throw != roll or state.rules.filters:
        moves = plays_of_roll(tables_of(state.rules), state, roll)
    return len(moves)


def _plays(tables: Tables, board: State, left: Left, roll: Roll | None = None) -> Moves:
    """Return every way to spend what is left, depth first. A first step holds the *roll*."""
    if not (roll or tables.has_bonuses) and len(left[0]) == 1:  # Nothing can follow the last die.
        return steps_of_die(tables, board, left[0][0])
    found: Moves = ()
    pair = roll if type(roll) is tuple else None
    for count, steps, rest in ways_to_spend(tables, board, left):
        thrown = roll if type(roll) is int and roll != count else None
        found += _going_on(tables, board, steps, rest, pair, thrown)
    return found


def _going_on(
    tables: Tables,
    board: State,
    steps: Moves,
    left: Left,
    pair: Pair | None = None,
    thrown: int | None = None,
) -> Moves:
    """Return the plays that begin with one of *steps*, and then spend what is left."""
    found = []
    for step in steps:
        if not only_walks(board, step):
            rests = _plays_after(tables, board, step, left)
        else:
            rests = _plays(tables, plays.passing_over(board, step), left) if left[0] else ()
        for then in rests:
            found.append(joined(step, then, pair, thrown))
        if not rests:
            found.append(joined(step, None, pair, thrown) if pair or thrown else step)
    return tuple(found)


def _plays_after(tables: Tables, board: State, step: TokenMove, left: Left) -> Moves:
    """Return every way to go on after a step that may do more than walk."""
    dice, _, bonuses_played = left
    if not dice and bonuses_played == plays.MOST_BONUSES:
        return ()
    landed, events = landing.do(board, step)
    bonus = plays.bonus_in(events, bonuses_played)
    rests = _plays(tables, landed, (dice, bonus, bonuses_played)) if dice or bonus else ()
    if events and plays.may_pass_over(board, step) and not plays.is_the_finish(landed, events):
        onwards = _plays(tables, plays.passing_over(board, step), left)
        others = [then for then in rests if not plays.is_same_token(step, then)]
        same = [then for then in onwards if plays.is_same_token(step, then)]
        return tuple(sorted(others + same, key=lambda s: (s.color is not board.turn, s.token)))
    return rests


def ways_to_spend(tables: Tables, board: State, left: Left) -> list[Way]:
    """Return the bonus or each die that the next step may spend.

    A bonus comes first, and is lost if no token can play it. Equal dice are tried once.
    """
    dice, bonus, played = left
    if bonus and (steps := _steps_of_bonus(tables, board, bonus)):
        return [(bonus, steps, (dice, 0, played + 1))]
    ways = []
    for n, die in enumerate(dice):
        if not n or die != dice[n - 1]:
            others = dice[:n] + dice[n + 1 :]
            ways.append((die, steps_of_die(tables, board, die), (others, 0, played)))
    return ways


def steps_of_die(tables: Tables, state: State, die: int) -> Moves:
    """Return the steps that a die gives the player to move, by colour and then by token."""
    own = tables.seats[state.turn.seat]
    if own.partner is own and not state.finished:
        return _steps_of_die(tables, state, own, die)
    steps: Moves = ()
    for mover in _movers(own, state):
        steps += _steps_of_die(tables, state, mover, die)
    return steps


def _movers(own: Mover, state: State) -> list[Mover]:
    return [own if color is state.turn else own.partner for color in movable_colors(state)]


def _steps_of_die(tables: Tables, state: State, mover: Mover, die: int) -> Moves:
    """Return the steps of one colour's tokens. This is the order in which the rules apply."""
    rules, color = state.rules, mover.color
    row = state.tokens._rows[color.seat]
    gait = gait_of(state, color) if tables.has_gaits else USUAL
    steps = mover.forward[gait][die](row)
    added = tables.adds_steps and _added_steps(state, mover, row, die, gait)
    if added:
        steps += added
    if not steps:
        return ()

    if rules.blocks or rules.barriers:
        steps = _unbarred(state, steps)
    if not rules.stacking:
        for step in steps:
            if step.target in row and obstacles.is_taken_by_own(
                state, color, step.token, step.target
            ):
                steps = _without(steps, step)
    if added:
        steps = _merged(steps)
    if rules.clear_start and START in row and YARD in row:
        steps = obstacles.clearing_the_start(steps)
    if rules.barriers and die == 6:
        steps = obstacles.opening_a_barrier(state, steps)
    return steps


def _steps_of_bonus(tables: Tables, state: State, bonus: int) -> Moves:
    steps: Moves = ()
    for mover in _movers(tables.seats[state.turn.seat], state):
        steps += mover.bonus(bonus)(state.tokens[mover.color])
    return _unbarred(state, steps) if state.rules.blocks or state.rules.barriers else steps


def _added_steps(state: State, mover: Mover, row: Row, die: int, gait: int) -> Moves:
    """Return the kicks, then the steps that extra rules add."""
    rows = state.tokens._rows
    steps: Moves = ()
    for token, source in enumerate(row):
        for name, path, victims in mover.kicks(source, die, gait):
            for seat, theirs in victims:
                if theirs in rows[seat] and landing.is_kick(state, mover.color, token, name, path):
                    steps += (mover.kick(die, token, source, path, name),)
                    break
    for name, token, path in offers(state, mover.color, die) if state.rules.extra_rules else ():
        steps += (mover.step(die, token, row[token], path, name),)
    return steps


def _unbarred(state: State, steps: Moves) -> Moves:
    """Return the steps that no block, barrier or full cell bars.

    The rules are asked only about a step that has tokens in its way.
    """
    stacks, has_barriers = state.tokens._stacks, state.rules.barriers
    if stacks is None:
        stacks = stacks_of(state.tokens)
    for step in steps if stacks or has_barriers else ():
        if stacks & step._obstacles:
            if obstacles.why_barred(state, step.color, step.token, step._path):
                steps = _without(steps, step)
        elif (
            has_barriers
            and not only_walks(state, step)
            and obstacles.is_full(state, step.color, step.token, step.target)
        ):
            steps = _without(steps, step)
    return steps


def _without(steps: Moves, barred: TokenMove) -> Moves:
    """Return all of *steps* but one. Steps that are equal may still differ in their paths."""
    return tuple([step for step in steps if step is not barred])


def _merged(steps: Moves) -> Moves:
    """Put each token's steps together, and keep only its first way to each target."""
    firsts: dict[tuple[int, int], TokenMove] = {}
    for step in sorted(steps, key=lambda step: step.token):
        firsts.setdefault((step.token, step.target), step)
    return tuple(firsts.values())


def only_walks(state: State, step: TokenMove) -> bool:
    """Tell whether one of the engine's own steps surely does nothing but move its token."""
    if step._meetings is None:
        return False
    rows = state.tokens._rows
    for seat, theirs in step._meetings:  # noqa: SIM110 - A generator takes twice as long.
        if theirs in rows[seat]:
            return False
    return True
