"""A trained policy as a bot."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from attrs import frozen

from ludo_rules import LudoError, State, TokenMove
from ludo_rules._internal import quote
from ludo_rules.bots import Bot

from .._episode import checked_action
from .choices import Mask, action_count, in_order, mask_of, narrowed
from .observation import Observation, observe


def as_bot(policy: Callable[[Observation, Mask], Any]) -> Bot:
    """Return a bot that plays as *policy* would in the v1 environments.

    The policy takes an observation and a mask, and returns an action. A masked one is an error.

    >>> from ludo_rules import bots, envs
    >>> leader_first = envs.as_bot(lambda observation, mask: 0)
    >>> state = State(tokens={"red": [3, 20, YARD, YARD], "yellow": [YARD] * 4}, turn="red")
    >>> leader_first(state, legal_moves(state, 4), None).source
    20
    """
    if not callable(policy):
        raise LudoError(f"a policy is a function of an observation and a mask, not {quote(policy)}")
    return _PolicyBot(policy)


@frozen(eq=False)
class _PolicyBot:
    """A class and not a closure, so that a tournament can send it to other processes."""

    policy: Callable[[Observation, Mask], Any]

    @property
    def __name__(self) -> str:
        """What a table of results calls the bot."""
        return getattr(self.policy, "__name__", "policy")

    def __call__(self, state: State, moves: Sequence[TokenMove], rng: Random) -> TokenMove:
        choices, actions = in_order(moves, state), action_count(state.rules)
        while len(choices) > 1:
            answer = self.policy(
                observe(state, state.turn, choices), mask_of(len(choices), actions)
            )
            action = checked_action(answer, min(len(choices), actions))
            choices = narrowed(choices, action, actions)
        return choices[0]
