"""Asking the filters and rules that a program has added, and checking each answer."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Any, Final, NamedTuple

from ..colors import Color
from ..errors import InvalidRulesetError
from ..inputs import LONGEST_LIST, items_of, quote, summary, whole
from ..rules.paths import LAPPING, gait_of
from ..rules.plays import must_capture, must_enter
from ..values.board import YARD, Path
from ..values.events import Events
from ..values.mappings import Tokens
from ..values.moves import Action, Move, Moves, Resign, Skip
from ..values.plugins import MoveFilter, Rule
from ..values.ruleset import position_fault
from ..values.standings import if_just_moved
from ..values.state import State, amend
from .tables import tables_of

LONGEST_PATH: Final = 256  # What a stored event can hold.


class Placement(NamedTuple):
    """One call of `place`. The difference between two states does not show what it captured."""

    before: Tokens
    after: Tokens
    color: Color
    token: int
    position: int
    events: Events


class Call(NamedTuple):
    """What a filter or rule was handed, and what it has placed so far."""

    state: State
    moves: dict[int, Move]  # By identity.
    placements: list[Placement]


class Edit(NamedTuple):
    """What a rule made of the next state, and the placements that led there."""

    rule: str
    state: State
    placements: list[Placement]


running: Final[ContextVar[Call | None]] = ContextVar("running", default=None)


def handed_over(state: State, move: object) -> Move | None:
    """Return the engine's copy of a move that the running filter or rule got along with *state*.

    That state has the filters and extra rules taken off. So it might not list a step that a rule
    added, or a pass that a filter forced.
    """
    call = running.get()
    if call is None or not (state is call.state or state == call.state):
        return None
    return call.moves.get(id(move)) or next((m for m in call.moves.values() if m == move), None)


def kept_by(rule: MoveFilter, state: State, moves: Moves) -> Moves:
    """Return those of *moves* that a filter keeps, in their own order."""
    if rule.keep is must_enter or rule.keep is must_capture:  # Ours need no guarding.
        return rule.keep(state, moves) if len(moves) > 1 else moves
    if not moves:
        return ()
    with _calling(rule, state, *moves) as call:
        answer: Any = rule.keep(call.state, moves)
        if not hasattr(answer, "__iter__"):
            raise _WrongAnswerError(f"must return the moves to keep, not {quote(answer)}")
        most = len(moves) + LONGEST_LIST
        kept = set()
        for count, move in enumerate(islice(answer, most), 1):
            if (own := handed_over(call.state, move)) is None:
                raise _WrongAnswerError(f"returned {quote(move)}, a move that it was not given")
            if count == most:
                raise _WrongAnswerError("returned moves without end")
            kept.add(id(own))
    return tuple([move for move in moves if id(move) in kept])


def offers(state: State, color: Color, die: int) -> list[tuple[str, int, Path]]:
    """Return the rule, token and path of each step that the extra rules add for a colour's die."""
    if color is not state.turn:  # A rule takes the partner's tokens for those of the mover.
        state = amend(state, turn=color, last_moved=None)
    found = []
    for rule in state.rules.extra_rules:
        if rule.moves is not None:
            with _calling(rule, state) as call:
                answer = rule.moves(call.state, die)
                pairs = items_of(answer)
                if pairs is None:
                    raise _WrongAnswerError(f"must return (token, path) pairs, not {quote(answer)}")
                found += [(rule.name, *_checked_offer(state, pair)) for pair in pairs]
    return found


def edits(before: State, action: Action, after: State) -> list[Edit]:
    """Return what each extra rule that changes the next state makes of it, in order."""
    changed = []
    moves = () if isinstance(action, Resign | Skip) else (action,)
    for rule in before.rules.extra_rules:
        hook: Any = rule.after if moves else rule.after_interruption
        if hook is not None:
            with _calling(rule, before, *moves) as call:
                # With a token remembered, a rule could not simply change the turn or the tokens.
                given = amend(after, rules=call.state.rules, last_moved=None)
                answer = hook(call.state, action, given)
                if answer is not given:
                    _check_state(before if moves else after, answer)
                    after = _in_step_with_turn(before, after, amend(answer, rules=before.rules))
                    changed.append(Edit(rule.name, after, _leading_to(answer, call.placements)))
    return changed


def _in_step_with_turn(before: State, after: State, answer: State) -> State:
    """Return a rule's *answer* with all that belongs to a turn, unless that turn has passed."""
    if answer.turn is not before.turn:
        return amend(answer, sixes=0, tries=0, last_moved=None)
    return amend(answer, last_moved=if_just_moved(answer, answer.last_moved or after.last_moved))


def _leading_to(answer: State, placements: list[Placement]) -> list[Placement]:
    """Return the placements that the answer comes from. A rule may have tried others."""
    tokens, chain = answer.tokens, []
    for placement in reversed(placements):
        if placement.after == tokens:
            tokens = placement.before
            chain.append(placement)
    return chain[::-1]


class _WrongAnswerError(Exception):
    """A filter's or rule's fault, as the rest of a sentence that begins with its name."""


@contextmanager
def _calling(rule: MoveFilter | Rule, state: State, *moves: Move) -> Iterator[Call]:
    """Hand a plain state over to a filter or rule, and blame it for whatever goes wrong."""
    plain = amend(state, rules=tables_of(state.rules).plain)
    call = Call(plain, {id(move): move for move in moves}, [])
    outer = running.set(call)
    name = f"{'rule' if isinstance(rule, Rule) else 'filter'} {rule.name!r}"
    try:
        yield call
    except _WrongAnswerError as fault:
        raise InvalidRulesetError(f"{name} {fault}") from None
    except Exception as error:
        raise InvalidRulesetError(f"{name} raised {summary(error)}") from error
    finally:
        running.reset(outer)


def _checked_offer(state: State, pair: object) -> tuple[int, Path]:
    rules, board, color = state.rules, state.rules.board, state.turn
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
    if gait_of(state, color) == LAPPING and board.entry < path[-1] <= board.home:
        raise _WrongAnswerError(f"took {color} into its column before it has captured")
    return token, path


def _check_state(earlier: State, answer: object) -> None:
    if not isinstance(answer, State):
        raise _WrongAnswerError(f"must return the next state, not {quote(answer)}")
    if answer.rules not in (tables_of(earlier.rules).plain, earlier.rules):
        raise _WrongAnswerError("changed the ruleset")
    if answer.players != earlier.players:
        raise _WrongAnswerError("changed who is seated")
    for left, now in (earlier.finished, answer.finished), (earlier.resigned, answer.resigned):
        if now[: len(left)] != left:
            raise _WrongAnswerError("changed who has left the game")
