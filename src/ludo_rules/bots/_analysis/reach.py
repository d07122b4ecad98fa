"""Where a token could land: ahead, behind, across a column or in one. Other tokens are ignored."""

from functools import lru_cache

from attrs import evolve

from ludo_rules import YARD, Color, Ruleset, State, forward_path, kick_paths, new_game
from ludo_rules._internal import FACES, position_fault


def landings(rules: Ruleset, color: Color, position: int, die: int, laps: bool) -> list[int]:
    """Return each position on which a token could capture with one die.

    With *laps*, its colour has yet to capture under ``capture_first``.
    """
    table = _empty_table(rules, laps)
    kicks = [path[-1] for _, path in kick_paths(table, color, position, die)]
    return forward_landings(rules, color, position, die, laps) + kicks


def forward_landings(
    rules: Ruleset, color: Color, position: int, die: int, laps: bool
) -> list[int]:
    """Return the end of a token's forward move, if it has one, and then the end of its jump."""
    board = rules.board
    ends = list(forward_path(_empty_table(rules, laps), color, position, die)[-1:])
    if ends and rules.jump_squares and board.square(color, ends[0]) in rules.jump_squares:
        ahead = range(progress(rules, ends[0]) + 1, board.entry + 1)
        ends += [at for at in ahead if board.square(color, at) in rules.jump_squares][:1]
    return ends


def progress(rules: Ruleset, position: int) -> int:
    """Return the position on the usual way that is as far from home as this one."""
    return rules.board.home - rules.board.steps_to_go(position)


@lru_cache(maxsize=4096)
def within_reach(rules: Ruleset, color: Color, goal: int, dice: int) -> frozenset[int]:
    """Return every position from which a token might land on *goal* with at most so many dice."""
    nearer = within_reach(rules, color, goal, dice - 1) if dice > 1 else frozenset()
    stops = nearer | {goal}
    return frozenset(at for at, ends in _one_die_away(rules, color).items() if ends & stops)


@lru_cache(maxsize=64)
def _one_die_away(rules: Ruleset, color: Color) -> dict[int, set[int]]:
    """Return, for each position, all that one die might lead to."""
    repelled = {YARD} if rules.repel else set()
    return {
        position: repelled.union(
            *(
                landings(rules, color, position, die, laps)
                for die in FACES
                for laps in {False, rules.capture_first}
            )
        )
        for position in rules.board.positions
        if not position_fault(position, rules)
    }


@lru_cache(maxsize=64)
def _empty_table(rules: Ruleset, laps: bool) -> State:
    """Return a state in which to ask the engine for the paths of any colour."""
    state = new_game(rules.board.colors, rules)
    return evolve(state, has_captured=state.players) if rules.capture_first and not laps else state
