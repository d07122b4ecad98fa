"""What a picture offers the player: which tokens and targets can be picked, and by what picks."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from attrs import field, frozen

from ludo_rules import Event, Move, State, TokenMove, events_for, forced_move

from .._choice import Choice
from .._journeys import by_step

Picks: TypeAlias = tuple[int, ...] | None  # A choice's picks after a click. None with no choice.


@frozen
class Target:
    """One step that a token could make."""

    step: TokenMove
    events: Sequence[Event]
    picks: Picks = None
    is_button: bool = True


@frozen
class Offer:
    """All that can be clicked."""

    tokens: Mapping[int, Picks] = field(factory=dict)
    targets: Sequence[Target] = ()
    dice: Mapping[int, Picks] = field(factory=dict)
    back: Picks = None
    picked: int | None = None
    """The token that is waiting for its target."""
    spent: int | None = None
    """The die that the first step has used."""


def offer_of_moves(state: State, moves: Sequence[Move], picks: Picks = None) -> Offer:
    """Offer the first step of each move. If there is one real choice, show its second step too."""
    targets = [Target(step, events, picks) for step, events in _steps(state, moves, 0)]
    if only := forced_move(moves):
        targets += [Target(*step, is_button=False) for step in _steps(state, [only], 1)]
    return Offer({move.token: picks for move in moves if not move.is_pass}, targets)


def offer_of_choice(choice: Choice) -> Offer:
    """Offer the answers to a choice's question, and ways to change the last answer."""
    if choice.question is None:
        return offer_of_moves(choice.state, [choice.move] if choice.move else [], choice.picks)
    earlier = choice.back()
    picked = None if choice.question == "token" else choice.steps[0].token
    if choice.question == "token":
        tokens = _tokens(choice)
    elif earlier.question == "token" and earlier._step == choice._step:
        # A click on the picked token puts it down again. One on a target is for the target.
        own, ends = choice.tokens[choice.state.turn], {step.target for step in choice.steps}
        tokens = {n: picks for n, picks in _tokens(earlier).items() if own[n] not in ends}
        tokens[choice.steps[0].token] = earlier.picks
    else:
        tokens = {}
    asks_die = choice.question == "die"
    return Offer(
        tokens,
        [
            Target(step, events, None if asks_die else _picks_for(choice, step), not asks_die)
            for step, events in _steps(choice.state, choice._left, choice._step)
        ],
        dice={die: (*choice.picks, die) for die in choice.options if asks_die},
        back=earlier.picks if choice.picks else None,
        picked=picked,
        spent=choice._left[0].steps[0].roll if choice._step else None,
    )


def _tokens(choice: Choice) -> dict[int, Picks]:
    return {step.token: (*choice.picks, step.token) for step in choice.steps}


def _picks_for(choice: Choice, step: TokenMove) -> Picks:
    """Return the picks that make a step: a click on a target picks its token too."""
    then = choice.pick(step.token) if choice.question == "token" else choice
    if then.question == "target" and then._step == choice._step:
        return (*then.picks, step.target)
    return then.picks


def _steps(
    state: State, moves: Sequence[Move], index: int
) -> Iterator[tuple[TokenMove, list[Event]]]:
    """Yield the first or the second steps of *moves* with their events, once for each way."""
    seen = set()
    for move in moves:
        for step in move.steps[index : index + 1]:
            if (way := (step.source, step.target)) not in seen:
                seen.add(way)
                yield step, by_step(events_for(state, move))[index]
