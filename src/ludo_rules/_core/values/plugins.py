"""Rules that a program adds: `MoveFilter` forbids moves, and `Rule` adds moves and effects."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final, TypeAlias

from attrs import field, frozen

from ..errors import InvalidRulesetError, refuse
from ..inputs import is_name, quote
from .moves import Interruption, Move, TokenMove

State: TypeAlias = Any  # A state holds its rules, so they cannot import it.

_BUILT_IN_FILTERS: Final = ("must_capture", "must_enter")
# What `TokenMove.rule` and `Placed.reason` call the library's own rules.
_BUILT_IN_RULES: Final = (
    *("back_kick", "side_kick", "home_kick"),
    *("jump", "repel", "capturer_goes_home"),
)


@frozen(repr=False)
class MoveFilter:
    """A rule of your own that takes moves away. Put it in `Ruleset.filters`.

    >>> no_entry = MoveFilter("no_entry", lambda state, moves: [m for m in moves if m.source >= 0])
    >>> legal_moves(new_game(2, Ruleset(filters=[no_entry])), 6)
    (Pass(player='red', roll=6),)
    """

    name: str
    """What refusals and saved games call the rule."""
    keep: Callable[[State, tuple[TokenMove, ...]], Iterable[TokenMove]] = field(hash=False)
    """Given a state and one or more token moves, returns those that stay legal.

    The filters and extra rules have been removed from the state, so this may call any function of
    the library on it. It must be pure, and its result must not depend on how the tokens are
    numbered.
    """
    description: str | None = field(default=None, kw_only=True, eq=False)
    """The rule as a sentence for players, which `Ruleset.describe` and refusals use."""

    def __attrs_post_init__(self) -> None:
        reserved = () if self._is_built_in() else _BUILT_IN_FILTERS
        refuse(InvalidRulesetError, _faults("filter", self, reserved, [self.keep]))

    def _is_built_in(self) -> bool:
        # Known by name, because the built-in filters ask the rules, which import this module.
        origin = getattr(self.keep, "__module__", None), getattr(self.keep, "__name__", None)
        return origin == ("ludo_rules._core.rules.plays", self.name)

    def __repr__(self) -> str:
        if self.name in _BUILT_IN_FILTERS:
            return self.name.upper()
        return f"MoveFilter({self.name!r}, {getattr(self.keep, '__name__', self.keep)})"


@frozen(repr=False)
class Rule:
    """A rule of your own that adds moves, or changes what one does. See `Ruleset.extra_rules`.

    Its functions get states from which the extra rules and filters have been removed, so they may
    call any function of the library. They must be pure, and their results must not depend on how
    the tokens are numbered.

    >>> def last_roll(before, move, after):
    ...     return attrs.evolve(after, notes={"last roll": move.roll})
    >>> state = new_game(2, Ruleset(extra_rules=[Rule("last_roll", after=last_roll)]))
    >>> apply(state, find_move(state, 6, 0)).notes
    {'last roll': 6}
    """

    name: str
    """What moves, events, errors and saved games call the rule."""
    moves: Callable[[State, int], Iterable[tuple[int, Iterable[int]]]] | None = field(
        default=None, kw_only=True, hash=False
    )
    """Given a state and one die, returns further moves for the player to move.

    Each is a token with its path: the positions that it steps on, ending with its target.
    """
    after: Callable[[State, Move, State], State] | None = field(
        default=None, kw_only=True, hash=False
    )
    """Given a state, a move or pass, and the state that follows, returns the next state.

    It changes that state with ``attrs.evolve``, `place` and `end_game`, or returns it as it is.
    """
    after_interruption: Callable[[State, Interruption, State], State] | None = field(
        default=None, kw_only=True, hash=False
    )
    """Like `after`, but for a `Skip` or a `Resign`."""
    description: str | None = field(default=None, kw_only=True, eq=False)
    """The rule as a sentence for players, which `Ruleset.describe` uses."""

    def __attrs_post_init__(self) -> None:
        hooks = self.moves, self.after, self.after_interruption
        functions = [hook for hook in hooks if hook is not None]
        refuse(InvalidRulesetError, _faults("rule", self, _BUILT_IN_RULES, functions))

    def __repr__(self) -> str:
        return f"Rule({self.name!r})"


def _faults(
    kind: str, rule: MoveFilter | Rule, reserved: Iterable[str], functions: Iterable[object]
) -> Iterator[str]:
    name = quote(rule.name)
    if not is_name(rule.name):
        yield f"a {kind}'s name must be printable text, not {name}"
    elif rule.name in reserved:
        yield f"the name {name} is reserved for the built-in {kind}"
    for function in functions:
        if not callable(function):
            yield f"{kind} {name} needs a function, not {quote(function)}"
    if not isinstance(rule.description, str | None):
        yield f"the description of {kind} {name} must be text, not {quote(rule.description)}"
