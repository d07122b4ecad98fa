"""What stays the same from one episode to the next."""

from collections.abc import Mapping, Sequence
from typing import Any, Final

from attrs import field, frozen

from ludo_rules import Color, InvalidRulesetError, InvalidStateError, LudoError, Ruleset, State
from ludo_rules._internal import check_state, checked_chance, checked_count, listed, quote
from ludo_rules.bots import Bot, load

ROLL_LIMIT: Final = 10_000


def _roll_limit(value: int) -> int:
    return checked_count("roll_limit", value, 1)


@frozen
class Table:
    """The game that an environment plays."""

    opening: State
    roll_limit: int = field(converter=_roll_limit)
    off_board_chance: float = field(converter=checked_chance)

    def given_start(self, options: Mapping[str, Any] | None) -> State | None:
        """Return the state that the options of ``reset`` name, if they do."""
        if not isinstance(options, Mapping) or options.get("state") is None:
            return None
        state: State = options["state"]
        check_state(state)
        if state.rules != self.opening.rules:
            raise InvalidRulesetError(
                f"this environment plays {self.opening.rules}, and the state is under {state.rules}"
            )
        if len(state.players) != len(self.opening.players):
            raise InvalidStateError(
                f"this environment seats {len(self.opening.players)} players, "
                f"and the state has {len(state.players)}"
            )
        if state.is_over:
            raise InvalidStateError("an episode cannot start from a game that is over")
        return state


def loaded_opponents(opponents: Sequence[Bot | str], rules: Ruleset) -> list[Bot]:
    """Return the bots that *opponents* names, if the board has room for them."""
    counts = range(1, rules.board.arms)
    is_list = isinstance(opponents, Sequence) and not isinstance(opponents, str)
    if not (is_list and len(opponents) in counts):
        raise LudoError(
            f"opponents must be a list of {listed(counts, 'or')} bots, not {quote(opponents)}"
        )
    return [load(bot) for bot in opponents]


def agent_colors(table: Table, color: Color | str | None, start: State | None) -> Sequence[Color]:
    """Return the colours from which a lone agent's is drawn."""
    players = (start or table.opening).players
    if color is None:
        return players if start is None else (start.turn,)
    if Color(color) not in players:
        raise LudoError(f"{color} is not seated: choose {listed(players, 'or')}")
    return (Color(color),)
