"""Walking a player through a play, one question at a time."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Any, Final, Literal, NamedTuple, Self, TypeAlias, get_args

from attrs import evolve, field, frozen

import ludo_rules as ludo
from ludo_rules import YARD, Color, Event, LudoError, Move, State, TokenMove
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

Piece: TypeAlias = tuple[Color, int]  # A colour, and the index of one of its tokens.
Question: TypeAlias = Literal["token", "target", "die"]  # What is asked about each step, in order.

_MOST_PLAYS: Final = 100_000  # Far more than a roll can have.


class _Play(NamedTuple):
    move: Move
    steps: tuple[TokenMove, ...]
    result: int  # Equal for plays that come to the same.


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
    question: Question | None = field(eq=False)
    """What to pick now: a ``"token"``, a ``"target"`` or a ``"die"``. None once the move is chosen.

    The die is asked for only if either would take the token to its target.
    """
    taken: tuple[TokenMove, ...] = field(eq=False, repr=False)
    """The steps that are settled, whether they were picked or forced."""
    _plays: Sequence[_Play] = field(eq=False, repr=False)
    _left: Sequence[_Play] = field(eq=False, repr=False)  # Those that agree with the picks.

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
        self.__attrs_init__(state, legal, (), None, (), plays, plays)
        self._follow(answers)

    @property
    def options(self) -> tuple[int, ...]:
        """The answers to `question`: tokens' indices, positions, or the faces of dice.

        A partner's tokens are counted on from 4. If several tokens share a position, only the
        first is listed, but any may be picked.
        """
        if self.question is None:
            return ()
        firsts: dict[object, int] = {}
        for answer, plays in _by_answer(self._left, len(self.taken), self.question).items():
            step = plays[0].steps[len(self.taken)]
            place = (step.color, step.source) if self.question == "token" else answer
            firsts.setdefault((place, _results(plays)), answer)
        return tuple(sorted(firsts.values()) if self.question == "token" else firsts.values())

    @property
    def steps(self) -> tuple[TokenMove, ...]:
        """The steps that `question` chooses between, each of one token and one die or bonus."""
        steps = (play.steps[len(self.taken)] for play in self._left if self.question)
        unlike = {(step.color, step.token, step.roll, step.target): step for step in steps}
        return tuple(map(_alone, unlike.values()))

    @property
    def move(self) -> Move | None:
        """The chosen move, or None while there is a `question`."""
        return self._left[0].move if self._left and self.question is None else None

    @property
    def events(self) -> tuple[Event, ...]:
        """What the steps `taken` do, while a later one is being chosen. Empty at any other time.

        The chosen move's events begin with these. They leave out a capture that will not happen
        if the same token goes on.
        """
        return so_far(self)[1]

    @property
    def tokens(self) -> Mapping[Color, tuple[int, ...]]:
        """Every token's position after `events`: the board on which the player chooses now."""
        return so_far(self)[0].tokens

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
            then = self
            while then.question and answer in then.steps and then.taken == self.taken:
                then = then.pick(_answer(answer, then.question))
            return then
        if self.question == "token" and isinstance(answer, tuple) and len(answer) == 2:
            color, token = piece = checked_token(self.state, *answer)
            steps = [step for step in self.steps if (step.color, step.token) == piece]
            if not steps:
                raise LudoError(f"{color}'s token {token} cannot be picked now")
            answer = _answer(steps[0], "token")
        return copy(self)._follow([*self.picks, answer])

    def back(self) -> Self:
        """Return the choice without its last pick, if it has one."""
        return copy(self)._follow(self.picks[:-1])

    def _follow(self, picks: Sequence[object]) -> Self:
        """Go through the questions from the first. Only for a choice that nobody has seen yet."""
        left, index, given = self._plays, 0, list[int]()
        while any(index < len(play.steps) for play in left):
            for question in get_args(Question):
                answers = _by_answer(left, index, question)
                if len(set(map(_results, answers.values()))) == 1:
                    left = next(iter(answers.values()))
                elif len(given) == len(picks):
                    return self._stop(given, question, index, left)
                elif (answer := whole(pick := picks[len(given)])) in answers:
                    given.append(answer)
                    left = answers[answer]
                else:
                    raise LudoError(
                        f"{quote(pick)} is not a {question} that {self.state.turn} can pick now: "
                        f"choose {listed(answers, 'or')}"
                    )
            index += 1
        if len(given) < len(picks):
            raise LudoError(f"nothing is left to pick, but got {quote(picks[len(given)])}")
        return self._stop(given, None, index, left)

    def _stop(
        self, picks: list[int], question: Question | None, index: int, left: Sequence[_Play]
    ) -> Self:
        taken = tuple(map(_alone, left[0].steps[:index] if left else ()))
        self.__attrs_init__(
            self.state, self.moves, tuple(picks), question, taken, self._plays, left
        )
        return self


def _answer(step: TokenMove, question: Question) -> int:
    if question == "token":
        return step.token + MAX_TOKENS * (step.color is not step.player)
    return step.target if question == "target" else step.roll


def _by_answer(plays: Iterable[_Play], index: int, question: Question) -> dict[int, list[_Play]]:
    """Group *plays* by their answer to a question about one step."""
    answers: dict[int, list[_Play]] = {}
    for play in plays:
        for step in play.steps[index : index + 1]:
            answers.setdefault(_answer(step, question), []).append(play)
    return answers


def _results(plays: Iterable[_Play]) -> frozenset[int]:
    """Return all that can come of *plays*. Answers differ only if this does."""
    return frozenset(play.result for play in plays)


def _alone(step: TokenMove) -> TokenMove:
    return evolve(step, dice=None, then=None, thrown=None)


def open_moves(choice: Choice) -> list[Move]:
    """Return the moves that agree with a choice's picks."""
    return [play.move for play in choice._left]


def so_far(choice: Choice) -> tuple[State, tuple[Event, ...]]:
    """Return the board in the middle of a play, and the events that have led to it."""
    count = len(choice.taken)
    if choice.question is None or count == 0:
        return choice.state, ()
    ways = []
    for plays in _by_answer(choice._left, count, "token").values():
        boards, _, events = zip(*walk(choice.state, plays[0].move), strict=True)
        ways.append((boards[count], sum(events[:count], ())))
    return min(ways, key=lambda way: len(way[1]))


def journey(event: Event) -> tuple[Piece, tuple[int, ...]] | None:
    """Return the token that an event moves, the position that it leaves, and each that follows."""
    match event:
        case ludo.Moved(color, token, source, path):
            return (color, token), (source, *path)
        case ludo.Placed(color, token, source, target):
            return (color, token), (source, target)
        case ludo.Captured(color, token, source) | ludo.Withdrawn(color, token, source):
            return (color, token), (source, YARD)
    return None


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
