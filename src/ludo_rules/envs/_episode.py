"""One game, played on from each choice of an agent to the next."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Final

import numpy as np
from attrs import field, frozen

from ludo_rules import (
    OFF_BOARD,
    Color,
    InvalidRulesetError,
    InvalidStateError,
    LudoError,
    Move,
    Roll,
    Ruleset,
    State,
    apply,
    legal_moves,
    variants,
)
from ludo_rules._internal import (
    FACES,
    check_ruleset,
    check_state,
    checked_chance,
    checked_count,
    did_you_mean,
    listed,
    quote,
)
from ludo_rules.bots import Bot, choose, load

from ._observation import (
    Mask,
    Observation,
    action_count,
    checked_action,
    in_order,
    mask_of,
    narrowed,
    observation,
)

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


def ruleset(rules: Ruleset | str) -> Ruleset:
    """Return *rules*, or the game that they name."""
    if not isinstance(rules, str):
        check_ruleset(rules)
        return rules
    if rules not in variants.ALL:
        raise InvalidRulesetError(
            f"there is no game called {quote(rules)}{did_you_mean(rules, variants.ALL)}: "
            f"choose {listed(variants.ALL, 'or')}"
        )
    return variants.ALL[rules]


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


class Episode:
    """The state, the dice, and the choice that is waiting, if one is.

    An action is an index into `moves`, which holds the real choices that are left.
    """

    def __init__(
        self, table: Table, state: State, bots: Mapping[Color, Bot], source: np.random.Generator
    ) -> None:
        self.state = state
        self.roll: Roll | None = None
        self.moves: tuple[Move, ...] = ()
        self._table = table
        self._actions = action_count(state.rules)
        self.bots = bots
        self.rolls_left = table.roll_limit
        self._source, self._rng = source, _NumpyRandom(source)
        self._agents = [color for color in state.players if color not in bots]
        self.was_illegal = dict.fromkeys(self._agents, False)
        self.paid: set[Color] = set()

    def observation(self, color: Color) -> Observation:
        """Return what *color* sees. The roll shows only to the player who must play it."""
        return observation(self.state, color, self.moves if color is self.state.turn else ())

    def mask(self, color: Color) -> Mask:
        """Return a new array with a 1 for each action that *color* may take now."""
        # With nothing left to choose, action 0 is allowed: a policy cannot sample an empty mask.
        choices = len(self.moves) * (color is self.state.turn) if self.moves else 1
        return mask_of(choices, self._actions)

    def info(self, color: Color) -> dict[str, Any]:
        """Return numbers alone, because wrappers turn every value into a tensor."""
        return {"seat": color.seat, "illegal_action": self.was_illegal[color]}

    def play(self, action: object, source: np.random.Generator) -> None:
        """Take *action*, or the first legal one if it is masked."""
        number = checked_action(action, self._actions)
        if not self.moves:
            return  # The game ended before any choice came up, so any action will do.
        if source is not self._source:  # A search gives each of its copies other dice this way.
            self._source, self._rng = source, _NumpyRandom(source)
        self.was_illegal[self.state.turn] = is_masked = number >= len(self.moves)
        self.moves = narrowed(self.moves, 0 if is_masked else number, self._actions)
        if len(self.moves) == 1:
            self.state = apply(self.state, self.moves[0])
            self.play_on()

    def play_on(self) -> None:
        """Roll until an agent has a choice, or no agent is left, or the rolls run out."""
        self.roll, self.moves = None, ()
        state, dice, chance = self.state, self.state.rules.dice, self._table.off_board_chance
        while self.rolls_left and not state.is_over:
            if state.finished and all(map(self._is_settled, self._agents)):
                break
            roll = _throw(dice, self._source, chance)
            self.rolls_left -= 1
            moves = legal_moves(state, roll)
            move = moves[0]
            if len(moves) > 1 and state.turn in self.bots:
                move = choose(self.bots[state.turn], state, roll, self._rng)
            elif len(moves) > 1 and len(choices := in_order(state, moves)) > 1:
                self.roll, self.moves = roll, choices
                break
            self.state = state = apply(state, move)

    def _is_settled(self, color: Color) -> bool:
        """Tell whether the result of *color* is known. A partner waits for the team's."""
        state = self.state
        return state.is_over or (state.rules.play_for_places and color in state.finished)

    def has_ended(self, color: Color) -> bool:
        """Tell whether the agent of *color* is terminated."""
        # All agents leave together. TorchRL cannot go on with a game that some have left.
        return not self.moves and self._is_settled(color)

    def is_cut_short(self, color: Color) -> bool:
        """Tell whether the rolls ran out before the result of *color* was known."""
        return not self.moves and not self.has_ended(color)

    def collect_reward(self, color: Color) -> float:
        """Pay from 1 (won) to -1 (lost), once, when the agent of *color* is terminated."""
        state = self.state
        if color in self.paid or not self.has_ended(color):
            return 0.0
        self.paid.add(color)
        if state.rules.play_for_places:
            return 1 - 2 * state.ranking.index(color) / (len(state.players) - 1)
        return 1.0 if color in state.winners else -1.0


# Compiled code draws from a generator as these two do, so a seed gives the same games there.


def _throw(dice: int, source: np.random.Generator, off_board_chance: float) -> Roll:
    is_lost = off_board_chance and source.random() < off_board_chance
    die: Roll = OFF_BOARD if is_lost else int(source.random() * len(FACES)) + 1
    if dice == 1:
        return die
    other = _throw(1, source, off_board_chance)
    return (die, other) if isinstance(die, int) and isinstance(other, int) else OFF_BOARD


class _NumpyRandom(Random):
    """A NumPy generator as the ``rng`` of a bot. Every other method builds on these two."""

    def __init__(self, source: np.random.Generator) -> None:
        super().__init__(0)
        self._source = source

    def random(self) -> float:
        """Return a number from 0 up to 1."""
        return self._source.random()

    def getrandbits(self, k: int, /) -> int:
        """Return a number of *k* random bits."""
        return int.from_bytes(self._source.bytes(k // 8 + 1)) % (1 << k)

    def __reduce__(self) -> tuple[type["_NumpyRandom"], tuple[np.random.Generator]]:
        return type(self), (self._source,)
