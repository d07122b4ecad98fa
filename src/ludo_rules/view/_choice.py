"""Walking a player through a play, one question at a time."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property, reduce
from typing import Any, Final, Literal, NamedTuple, Self, TypeAlias, get_args

from attrs import evolve, field, frozen

import ludo_rules as ludo
from ludo_rules import Color, Event, LudoError, Move, State, TokenMove
from ludo_rules._internal import (
    MAX_TOKENS,
    check_state,
    checked_move,
    checked_token,
    items_of,
    listed,
    quote,
    walk,
    whole,
)

Question: TypeAlias = Literal["token", "target", "die"]  # What is asked about each step, in order.

_QUESTIONS: Final[tuple[Question, ...]] = get_args(Question)
_MOST_PLAYS: Final = 100_000  # Far more than a roll can have.


class _Play(NamedTuple):
    move: Move
    steps: tuple[TokenMove, ...]
    result: int  # Equal for plays that come to the same.


class Fork:
    """The next real question about some *plays*, whose first *depth* answers are the same."""

    def __init__(
        self,
        plays: Sequence[_Play],
        depth: int = 0,
        picks: tuple[int, ...] = (),
        earlier: "Fork | None" = None,
    ) -> None:
        while len(set(map(_results, (answers := _by_answer(plays, depth)).values()))) == 1:
            plays, depth = next(iter(answers.values())), depth + 1
        self.plays, self.depth, self.answers = plays, depth, answers
        self.picks, self.earlier = picks, earlier
        self.index, asked = divmod(depth, len(_QUESTIONS))  # Which step, and what about it.
        self.question = _QUESTIONS[asked] if answers else None

    @cached_property
    def steps(self) -> tuple[TokenMove, ...]:
        """The steps that the question chooses between."""
        steps = (play.steps[self.index] for play in self.plays if play.steps[self.index :])
        return tuple(map(_alone, {(s.color, s.token, s.roll, s.target): s for s in steps}.values()))

    def pick(self, pick: object) -> "Fork":
        """Return the fork that an answer leads to."""
        if self.question is None:
            raise LudoError(f"nothing is left to pick, but got {quote(pick)}")
        if (answer := whole(pick)) not in self.answers:
            raise LudoError(
                f"{quote(pick)} is not a {self.question} that {self.plays[0].move.player} "
                f"can pick now: choose {listed(self.answers, 'or')}"
            )
        return Fork(self.answers[answer], self.depth + 1, (*self.picks, answer), self)

    def towards(self, step: TokenMove, *questions: Question) -> "Fork":
        """Answer as *step* does, for as long as one of *questions* is asked about it."""
        fork, step = self, _alone(step)
        while fork.question in questions and fork.index == self.index and step in fork.steps:
            fork = fork.pick(_answer(step, fork.question))
        return fork

    def so_far(self, state: State) -> tuple[State, tuple[Event, ...]]:
        """Return the board in the middle of a play, and the events that have led to it."""
        if self.question is None or self.index == 0:
            return state, ()
        ways = []
        for plays in _by_answer(self.plays, self.index * len(_QUESTIONS)).values():
            boards, _, events = zip(*walk(state, plays[0].move), strict=True)
            ways.append((boards[self.index], sum(events[: self.index], ())))
        return min(ways, key=lambda way: len(way[1]))


@frozen(init=False)
class Choice:
    """Leads a player to one of the legal *moves*: asks for a token and its target, step by step.

    A question with one real answer is never asked, so most moves take one pick and a forced move
    takes none. A choice never changes. A server need not keep it, but can make it again from the
    *picks* so far.

    >>> from ludo_rules import variants
    >>> from ludo_rules.view import Choice
    >>> tokens = {"red": [2, 20, YARD, YARD], "yellow": [YARD] * 4}
    >>> state = State(tokens=tokens, turn="red", rules=variants.NIGERIAN)
    >>> choice = Choice(state, legal_moves(state, (5, 3)))
    >>> choice.question, choice.options
    ('token', (0, 1))
    >>> choice = choice.pick(0)
    >>> choice.question, choice.options
    ('target', (7, 5))
    >>> [(step.token, step.target) for step in choice.pick(7).pick(1).move.steps]
    [(0, 7), (1, 23)]
    """

    state: State
    """The state in which the player chooses."""
    moves: tuple[Move, ...]
    """All the moves to choose from."""
    picks: tuple[int, ...]
    """The answers so far."""
    _fork: Fork = field(eq=False, repr=False)

    def __init__(self, state: State, moves: Iterable[Move], picks: Iterable[int] = ()) -> None:
        check_state(state)
        legal = checked_moves(state, moves)
        if len({move.throw for move in legal}) > 1:
            raise LudoError("the moves of a choice must all be for one roll")
        if isinstance(picks, Mapping) or (answers := items_of(picks)) is None:
            raise LudoError(f"picks must be a list of whole numbers, not {quote(picks)}")
        results: dict[State, int] = {}
        plays = [
            _Play(move, move.steps, results.setdefault(ludo.apply(state, move).canonical(), n))
            for n, move in enumerate(legal)
        ]
        fork = reduce(Fork.pick, answers, Fork(plays))
        self.__attrs_init__(state, legal, fork.picks, fork)

    @property
    def question(self) -> Question | None:
        """What to pick: a ``"token"``, a ``"target"`` or a ``"die"``. None once the move is chosen.

        The die is asked for only if either would take the token to its target.
        """
        return self._fork.question

    @property
    def options(self) -> tuple[int, ...]:
        """The answers to `question`: tokens' indices, positions, or the faces of dice.

        A partner's tokens are counted on from 4. If several tokens share a position, only the
        first is listed, but any may be picked.
        """
        firsts: dict[object, int] = {}
        for answer, plays in self._fork.answers.items():
            step = plays[0].steps[self._fork.index]
            place = (step.color, step.source) if self.question == "token" else answer
            firsts.setdefault((place, _results(plays)), answer)
        return tuple(sorted(firsts.values()) if self.question == "token" else firsts.values())

    @property
    def steps(self) -> tuple[TokenMove, ...]:
        """The steps that `question` chooses between, each of one token and one die or bonus."""
        return self._fork.steps

    @property
    def taken(self) -> tuple[TokenMove, ...]:
        """The steps that are settled, whether they were picked or forced."""
        fork = self._fork
        return tuple(_alone(step) for play in fork.plays[:1] for step in play.steps[: fork.index])

    @property
    def move(self) -> Move | None:
        """The chosen move, or None while there is a `question`."""
        return self._fork.plays[0].move if self.moves and self.question is None else None

    @property
    def events(self) -> tuple[Event, ...]:
        """What the steps `taken` do, while a later one is being chosen. Empty at any other time.

        The chosen move's events begin with these. They leave out a capture that will not happen
        if the same token goes on.
        """
        return self._fork.so_far(self.state)[1]

    @property
    def tokens(self) -> Mapping[Color, tuple[int, ...]]:
        """Every token's position after `events`: the board on which the player chooses now."""
        return self._fork.so_far(self.state)[0].tokens

    @property
    def bonus(self) -> int | None:
        """The length of the bonus that is being played, if it is not a die."""
        match self.events:
            case [*_, ludo.BonusEarned(steps=steps)]:
                return steps
        return None

    def pick(self, answer: int | tuple[Color | str, int] | TokenMove) -> Self:
        """Return the choice after one more answer. A wrong one is a `~ludo_rules.LudoError`.

        A token may also be given as ``(color, token)``. One of `steps` answers every question
        about that step.
        """
        if isinstance(answer, TokenMove):
            if answer not in self.steps:
                raise LudoError(f"{quote(answer)} is not one of the steps to choose from")
            return self._at(self._fork.towards(answer, *_QUESTIONS))
        if self.question == "token" and isinstance(answer, tuple) and len(answer) == 2:
            color, token = piece = checked_token(self.state, *answer)
            steps = [step for step in self.steps if (step.color, step.token) == piece]
            if not steps:
                raise LudoError(f"{color}'s token {token} cannot be picked now")
            answer = _answer(steps[0], "token")
        return self._at(self._fork.pick(answer))

    def back(self) -> Self:
        """Return the choice without its last pick, if it has one."""
        return self._at(self._fork.earlier or self._fork)

    def _at(self, fork: Fork) -> Self:
        other = copy(self)  # To build another would play every move again.
        other.__attrs_init__(self.state, self.moves, fork.picks, fork)
        return other


def _answer(step: TokenMove, question: Question) -> int:
    if question == "token":
        return step.token + MAX_TOKENS * (step.color is not step.player)
    return step.target if question == "target" else step.roll


def _by_answer(plays: Iterable[_Play], depth: int) -> dict[int, list[_Play]]:
    """Group *plays* by their answer to the question that follows *depth* others."""
    index, asked = divmod(depth, len(_QUESTIONS))
    answers: dict[int, list[_Play]] = {}
    for play in plays:
        for step in play.steps[index : index + 1]:
            answers.setdefault(_answer(step, _QUESTIONS[asked]), []).append(play)
    return answers


def _results(plays: Iterable[_Play]) -> frozenset[int]:
    """Return all that can come of *plays*. Answers differ only if this does."""
    return frozenset(play.result for play in plays)


def _alone(step: TokenMove) -> TokenMove:
    return evolve(step, dice=None, then=None, thrown=None)


def checked_moves(state: State, moves: object) -> tuple[Move, ...]:
    """Return the engine's own copies of *moves*, or refuse any that is not legal."""
    given = tuple(checked_list("moves", moves, Move))
    # Nearly always they are the whole list, which is much quicker to check at once.
    if given and given == (legal := ludo.legal_moves(state, checked_move(state, given[0]).throw)):
        return legal
    return tuple(checked_move(state, move) for move in given)


def checked_list(name: str, values: object, kind: Any) -> list[Any]:
    """Return the argument ``moves`` or ``events`` as a list."""
    items = items_of(values, most=_MOST_PLAYS)
    if items is not None and all(isinstance(item, kind) for item in items):
        return items
    raise LudoError(f"{name} must be a list of {name}, not {quote(values)}")
