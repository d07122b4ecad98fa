"""Asking the rules that a program has added, and checking each answer before it counts."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from ..errors import InvalidRulesetError
from ..inputs import items_of, quote, whole
from ..values.actions import Move
from ..values.board import YARD, Path
from ..values.plugins import Rule
from ..values.state import State, amend, under
from ..values.state_faults import position_fault
from .kicks import Offer
from .paths import must_lap

LONGEST_PATH: Final = 256  # What a stored event can hold.


def plain(state: State) -> State:
    """Return *state* without its filters and extra rules, as they themselves get it."""
    return state if state.rules._plain is None else under(state, state.rules._plain)


def offers(state: State, die: int) -> list[Offer]:
    """Return the moves that the extra rules add for one die."""
    found = []
    for rule in state.rules.extra_rules:
        if rule.moves is not None:
            with _blaming(rule):
                answer = rule.moves(plain(state), die)
                pairs = items_of(answer)
                if pairs is None:
                    raise _WrongAnswerError(f"must return (token, path) pairs, not {quote(answer)}")
                found += [(rule.name, *_checked_offer(state, pair)) for pair in pairs]
    return found


def edits(before: State, move: Move, after: State) -> list[tuple[str, State]]:
    """Return the name of each extra rule that changes the next state, with what it makes of it."""
    changed = []
    for rule in before.rules.extra_rules:
        if rule.after is not None:
            with _blaming(rule):
                answer = rule.after(plain(before), move, given := plain(after))
                if answer is not given:
                    after = _checked_state(before, answer)
                    changed.append((rule.name, after))
    return changed


class _WrongAnswerError(Exception):
    """A rule's fault, as the rest of a sentence that begins with its name."""


@contextmanager
def _blaming(rule: Rule) -> Iterator[None]:
    try:
        yield
    except _WrongAnswerError as fault:
        raise InvalidRulesetError(f"rule {rule.name!r} {fault}") from None
    except Exception as error:
        cause = f"{type(error).__name__}: {error}".removesuffix(": ")
        raise InvalidRulesetError(f"rule {rule.name!r} raised {cause}") from error


def _checked_offer(state: State, pair: object) -> tuple[int, Path]:
    rules, board = state.rules, state.rules.board
    if not (isinstance(pair, tuple | list) and len(pair) == 2):
        raise _WrongAnswerError(f"returned {quote(pair)}, which is not a (token, path) pair")
    token, steps = whole(pair[0], 0, rules.tokens_per_player - 1), items_of(pair[1])
    if token is None:
        raise _WrongAnswerError(f"moved {quote(pair[0])}, which is not one of the tokens")
    if not steps or len(steps) > LONGEST_PATH:
        raise _WrongAnswerError(
            f"gave the path {quote(pair[1])}, but a path is 1 to {LONGEST_PATH} positions"
        )
    for step in steps:
        if fault := position_fault(step, rules):
            raise _WrongAnswerError(f"gave a path on which {fault}")
    path = tuple(map(int, steps))
    if YARD in path:
        raise _WrongAnswerError("gave a path through the yard: place() puts a token there")
    if must_lap(state, state.turn) and board.entry < path[-1] <= board.home:
        raise _WrongAnswerError(f"took {state.turn} into its column before it has captured")
    return token, path


def _checked_state(before: State, answer: object) -> State:
    if not isinstance(answer, State):
        raise _WrongAnswerError(f"must return the next state, not {quote(answer)}")
    if answer.rules not in (before.rules._plain, before.rules):
        raise _WrongAnswerError("changed the ruleset")
    if answer.players != before.players:
        raise _WrongAnswerError("changed who is seated")
    for left, now in (before.finished, answer.finished), (before.resigned, answer.resigned):
        if now[: len(left)] != left:
            raise _WrongAnswerError("changed who has left the game")
    if answer.turn is not before.turn:  # The counts belong to a turn, and this one has passed.
        answer = amend(answer, sixes=0, tries=0)
    return under(answer, before.rules)
