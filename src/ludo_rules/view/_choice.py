"""Walking a player through a choice, one question at a time."""

from collections.abc import Iterable, Mapping
from copy import copy
from types import MappingProxyType
from typing import Any, Final, Literal, Self, TypeAlias

from attrs import evolve, field, frozen

from ludo_rules import Color, Event, LudoError, Move, State, TokenMove, apply, events_for
from ludo_rules._internal import check_state, checked_move, items_of, listed, quote, whole

from ._journeys import by_step, journey

Question: TypeAlias = Literal["token", "target", "die"]

# What is asked about each step, in order, and the field of the step that answers it.
_FIELDS: Final[dict[Question, str]] = {"token": "token", "target": "target", "die": "roll"}


@frozen(init=False)
class Choice:
    """Leads a player to one of the legal *moves*: asks for a token, its target, and a second step.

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
    question: Question | None = field(eq=False)
    """What to pick now: a ``"token"``, a ``"target"`` or a ``"die"``. None once the move is chosen.

    The die is asked for only if either would take the token to its target.
    """
    _step: int = field(eq=False, repr=False)  # Which step of a play is being chosen.
    _left: tuple[Move, ...] = field(eq=False, repr=False)
    _outcomes: dict[Move, State] = field(eq=False, repr=False)

    def __init__(self, state: State, moves: Iterable[Move], picks: Iterable[int] = ()) -> None:
        check_state(state)
        legal = tuple(checked_move(state, move) for move in checked_list("moves", moves, Move))
        if len({move.throw for move in legal}) > 1:
            raise LudoError("the moves of a choice must all be for one roll")
        if isinstance(picks, Mapping) or (answers := items_of(picks)) is None:
            raise LudoError(f"picks must be a list of whole numbers, not {quote(picks)}")
        outcomes = {move: apply(state, move).canonical() for move in legal}
        self.__attrs_init__(state, legal, (), None, 0, legal, outcomes)
        self._follow(answers)

    @property
    def options(self) -> tuple[int, ...]:
        """The answers to `question`: tokens' indices, positions, or the faces of dice.

        If several tokens share a position, only the first is listed, but any may be picked.
        """
        if self.question is None:
            return ()
        firsts: dict[object, int] = {}
        for answer, moves in self._answers(self._left, self._step, self.question).items():
            place = moves[0].steps[self._step].source if self.question == "token" else answer
            firsts.setdefault((place, self._ends(moves)), answer)
        return tuple(sorted(firsts.values()) if self.question == "token" else firsts.values())

    @property
    def steps(self) -> tuple[TokenMove, ...]:
        """The steps that `question` chooses between, each of one token and one die."""
        steps = (move.steps[self._step] for move in self._left if self.question)
        return tuple(dict.fromkeys(evolve(step, dice=None, then=None) for step in steps))

    @property
    def move(self) -> Move | None:
        """The chosen move, or None while there is a `question`."""
        return self._left[0] if self._left and self.question is None else None

    @property
    def events(self) -> tuple[Event, ...]:
        """What the first step does, while the second is being chosen. Empty at any other time.

        The chosen move's events begin with these. They leave out a capture that will not happen
        if the same token goes on.
        """
        if self.question is None or self._step == 0:
            return ()
        plays = self._answers(self._left, self._step, "token").values()
        stories = [by_step(events_for(self.state, moves[0]))[0] for moves in plays]
        shortest = min(stories, key=len)
        return tuple(shortest)

    @property
    def tokens(self) -> Mapping[Color, tuple[int, ...]]:
        """Every token's position after `events`: the board on which the player chooses now."""
        rows = {color: list(row) for color, row in self.state.tokens.items()}
        for color, token, positions in filter(None, map(journey, self.events)):
            rows[color][token] = positions[-1]
        return MappingProxyType({color: tuple(row) for color, row in rows.items()})

    def pick(self, answer: int) -> Self:
        """Return the choice after one more answer. A wrong one is a `~ludo_rules.LudoError`."""
        return copy(self)._follow([*self.picks, answer])

    def back(self) -> Self:
        """Return the choice without its last pick, if it has one."""
        return copy(self)._follow(list(self.picks[:-1]))

    def _follow(self, picks: list[int]) -> Self:
        """Go through the questions from the first. Only for a choice that nobody has seen yet."""
        left, taken = self.moves, list[int]()
        for step in range(self.state.rules.dice):
            for question in _FIELDS:
                answers = self._answers(left, step, question)
                if len(set(map(self._ends, answers.values()))) < 2:
                    left = next(iter(answers.values()), left)
                elif len(taken) == len(picks):
                    return self._stop(taken, question, step, left)
                elif (answer := whole(pick := picks[len(taken)])) in answers:
                    taken.append(answer)
                    left = answers[answer]
                else:
                    raise LudoError(
                        f"{quote(pick)} is not a {question} that {self.state.turn} can pick now: "
                        f"choose {listed(answers, 'or')}"
                    )
        if len(taken) < len(picks):
            raise LudoError(f"nothing is left to pick, but got {quote(picks[len(taken)])}")
        return self._stop(taken, None, 0, left)

    def _stop(
        self, picks: list[int], question: Question | None, step: int, left: tuple[Move, ...]
    ) -> Self:
        self.__attrs_init__(
            self.state, self.moves, tuple(picks), question, step, left, self._outcomes
        )
        return self

    @staticmethod
    def _answers(
        moves: tuple[Move, ...], step: int, question: Question
    ) -> dict[int, tuple[Move, ...]]:
        """Group *moves* by their answer to a question about one step."""
        answers: dict[int, tuple[Move, ...]] = {}
        for move in moves:
            if step < len(move.steps):
                answer = getattr(move.steps[step], _FIELDS[question])
                answers[answer] = (*answers.get(answer, ()), move)
        return answers

    def _ends(self, moves: tuple[Move, ...]) -> frozenset[State]:
        """Return all that can come of *moves*. Answers differ only if this does."""
        return frozenset(self._outcomes[move] for move in moves)


def checked_list(name: str, values: object, kind: Any) -> list[Any]:
    """Return the argument ``moves`` or ``events`` as a list."""
    items = items_of(values)
    if items is not None and all(isinstance(item, kind) for item in items):
        return items
    raise LudoError(f"{name} must be a list of {name}, not {quote(values)}")


def checked_choice(state: State, choice: object) -> Choice:
    """Return *choice*, if it is one that is being made in *state*."""
    if not isinstance(choice, Choice):
        raise LudoError(f"choice must be a Choice, not {quote(choice)}")
    if choice.state != state:
        raise LudoError("the choice belongs to another state")
    return choice
