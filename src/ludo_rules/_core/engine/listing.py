"""Which moves a roll allows. This alone decides it: `apply` accepts what is listed here."""

from typing import Final, NamedTuple

from ..dice import Pair, Roll, checked_roll
from ..rules.landing import Events, do, is_kick
from ..rules.obstacles import clearing_the_start, opening_a_barrier, why_barred
from ..rules.paths import must_lap, pips_of
from ..rules.plays import (
    bonus_in,
    dice_of,
    full_plays,
    is_same_token,
    is_the_finish,
    may_pass_over,
    passing_over,
)
from ..values.board import START, YARD
from ..values.mappings import Row
from ..values.moves import Move, Moves, TokenMove
from ..values.standings import movable_colors
from ..values.state import State, check_state
from .plugins import kept_by, offers
from .tables import Mover, Tables, joined, latest, stacks_of, tables_of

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

    mover = tables.seats[state.turn.seat]
    if type(roll) is int and not (tables.has_long_plays or state.sixes or rules.teams):
        moves = _steps_of_die(tables, state, mover, roll)  # Most rolls of most games.
    else:
        moves = plays_of_roll(tables, state, roll)
    if rules.filters and moves:
        for rule in rules.filters:
            moves = kept_by(rule, state, moves)

    legal = moves or mover.passes[roll]
    last[0] = state, legal
    return legal


class Left(NamedTuple):
    """What a play has still to spend."""

    dice: tuple[int, ...]
    bonus: int = 0
    bonuses_played: int = 0


def plays_of_roll(tables: Tables, state: State, roll: Roll) -> Moves:
    """Return the plays of a roll, as the filters get them."""
    dice = dice_of(state, roll)
    if not tables.has_long_plays:
        return steps_of_die(tables, state, dice[0]) if dice else ()
    found = tuple(_plays(tables, state, Left(dice), roll))
    return full_plays(state, found) if state.rules.dice == 2 else found


def _plays(tables: Tables, board: State, left: Left, roll: Roll | None = None) -> list[TokenMove]:
    """Return every way to spend what is left, depth first. A first step holds the *roll*."""
    found: list[TokenMove] = []
    dice: Pair | None = roll if type(roll) is tuple else None
    for count, steps, rest in ways_to_spend(tables, board, left):
        thrown = roll if type(roll) is int and roll != count else None
        if not (rest.dice or roll) and board.rules.dice == 2:
            return list(steps)  # The second die, after which nothing can follow.
        for step in steps:
            if rests := _plays_after(tables, board, step, rest):
                found += [joined(step, then, dice, thrown) for then in rests]
            else:
                found.append(joined(step, None, dice, thrown) if dice or thrown else step)
    return found


def _plays_after(tables: Tables, board: State, step: TokenMove, left: Left) -> list[TokenMove]:
    """Return every way to go on after a step."""
    events: Events = ()
    if not only_walks(board, step):
        landed, events = do(board, step)
        left = left._replace(bonus=bonus_in(events, left.bonuses_played))
    elif left.dice:
        landed = passing_over(board, step)
    if not (left.dice or left.bonus):
        return []
    rests = _plays(tables, landed, left)
    if events and may_pass_over(board, step) and not is_the_finish(landed, events):
        onwards = _plays(tables, passing_over(board, step), left)
        rests = [then for then in rests if not is_same_token(step, then)]
        rests += [then for then in onwards if is_same_token(step, then)]
        rests.sort(key=lambda then: (then.color is not board.turn, then.token))
    return rests


def ways_to_spend(tables: Tables, board: State, left: Left) -> list[tuple[int, Moves, Left]]:
    """Return the bonus or each die that the next step may spend, its steps, and what it leaves.

    A bonus comes first, and is lost if no token can play it. Equal dice are tried once.
    """
    dice, bonus, played = left
    if bonus and (steps := _steps_of_bonus(tables, board, bonus)):
        return [(bonus, steps, Left(dice, 0, played + 1))]
    return [
        (die, steps_of_die(tables, board, die), Left(dice[:n] + dice[n + 1 :], 0, played))
        for n, die in enumerate(dice)
        if dice.index(die) == n
    ]


def steps_of_die(tables: Tables, state: State, die: int) -> Moves:
    """Return the steps that a die gives the player to move, by colour and then by token."""
    steps: Moves = ()
    for mover in _movers(tables, state):
        steps += _steps_of_die(tables, state, mover, die)
    return steps


def _movers(tables: Tables, state: State) -> list[Mover]:
    own = tables.seats[state.turn.seat]
    if own.partner is own and not state.finished:
        return [own]
    return [own if color is state.turn else own.partner for color in movable_colors(state)]


def _steps_of_die(tables: Tables, state: State, mover: Mover, die: int) -> Moves:
    """Return the steps of one colour's tokens. This is the order in which the rules apply."""
    rules, color = state.rules, mover.color
    row = state.tokens._rows[color.seat]
    laps = rules.capture_first and must_lap(state, color)
    pips = pips_of(state, color, die) if rules.six_counts_seven else die
    steps = (mover.lapping if laps else mover.forward)[pips](row)
    added = tables.adds_steps and _added_steps(state, mover, row, die, laps)
    if added:
        steps += added
    if not steps:
        return ()

    if rules.blocks or rules.barriers or not rules.stacking:
        steps = _unbarred(state, row, steps)
    if added:
        steps = _merged(steps)
    if rules.clear_start and START in row and YARD in row:
        steps = clearing_the_start(steps)
    if rules.barriers and die == 6:
        steps = opening_a_barrier(state, steps)
    return steps


def _steps_of_bonus(tables: Tables, state: State, bonus: int) -> Moves:
    steps: Moves = ()
    for mover in _movers(tables, state):
        row = state.tokens[mover.color]
        steps += _unbarred(state, row, mover.bonus[bonus](row))
    return steps


def _added_steps(state: State, mover: Mover, row: Row, die: int, laps: bool) -> Moves:
    """Return the kicks, then the steps that extra rules add."""
    rows, kicks_from = state.tokens._rows, mover.kicks[laps, die]
    steps: Moves = ()
    for token, source in enumerate(row):
        for name, path, victims in kicks_from[source]:
            for seat, theirs in victims:
                if theirs in rows[seat] and is_kick(state, mover.color, token, name, path):
                    steps += (mover.step(die, token, source, path, name),)
                    break
    for name, token, path in offers(state, mover.color, die) if state.rules.extra_rules else ():
        steps += (mover.step(die, token, row[token], path, name),)
    return steps


def _unbarred(state: State, row: Row, steps: Moves) -> Moves:
    """Return the steps that nothing bars. The rules are asked only where tokens are in the way."""
    rules, stacks = state.rules, state.tokens._stacks
    if stacks is None:
        stacks = stacks_of(rules, state.tokens) if rules.stacking else 0
    for step in steps:
        if (
            (stacks and stacks & step._cells)
            or step.target in row
            or (rules.barriers and not only_walks(state, step))
        ) and why_barred(state, step.color, step.token, step._path):
            # By identity, because steps that are equal may still differ in their paths.
            steps = tuple([other for other in steps if other is not step])
    return steps


def _merged(steps: Moves) -> Moves:
    """Put each token's steps together, and keep only its first way to each target."""
    firsts: dict[tuple[int, int], TokenMove] = {}
    for step in sorted(steps, key=lambda step: step.token):
        firsts.setdefault((step.token, step.target), step)
    return tuple(firsts.values())


def only_walks(state: State, step: Move) -> bool:
    """Tell whether one of the engine's own steps surely does nothing but move its token."""
    if step._meetings is None:
        return False
    rows = state.tokens._rows
    for seat, theirs in step._meetings:  # noqa: SIM110 - A generator takes twice as long.
        if theirs in rows[seat]:
            return False
    return True
