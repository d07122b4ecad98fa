"""Who is likely to win, by the network: chances, best moves, and the bots that play them."""

import os
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from pathlib import PureWindowsPath
from random import Random
from typing import Final

from ludo_rules import Color, InvalidRulesetError, Move, Roll, Ruleset, State, apply, legal_moves
from ludo_rules._internal import ByColor, check_state, distinct, listed, own_rules, typed_by_color
from ludo_rules._network.evaluation import Network, turn_order
from ludo_rules._network.weights import Weights, parse, read_file, shipped

from ._players import SomeMove, check_question
from ._races import race_chances


def win_chances(state: State) -> ByColor[float]:
    """Estimate each seated player's chance of winning, if all of them play as `learned` does.

    The chances add up to 1, except that partners both get their team's chance. They are exact in a
    small race, and once the winner is known, which under ``play_for_places`` is before the game is
    over. Players who tie share the win. A filter or a rule of your own could change anything, so
    it is an `~ludo_rules.InvalidRulesetError`.

    >>> from ludo_rules import bots
    >>> state = State(tokens={"red": [56, 56, 40, 21], "yellow": [8, 3, YARD, YARD]}, turn="red")
    >>> bots.win_chances(state)["red"] > 0.75
    True
    """
    check_state(state)
    return _win_chances(state, shipped(state.rules))


def learned(state: State, moves: Sequence[SomeMove], rng: Random) -> SomeMove:
    """Play the move after which the network gives the highest chance. It learnt by playing itself.

    When first place is taken, it plays in the same way for the next.
    """
    check_question(state, moves, rng)
    return _best_move(state, moves, shipped(state.rules))


class Learned:
    """A bot like `learned`, with weights of your own from the file at *path*.

    `ludo_rules.batch.train` writes such a file. It holds only numbers, and is read at once.
    The bot takes its name from the file, and can be sent to other processes. An option that the
    weights were not trained with is an `~ludo_rules.InvalidRulesetError`.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._text = read_file(path)
        self._path = os.fspath(path)  # As text, because one system cannot unpickle another's Path.
        self.__name__ = PureWindowsPath(self._path).stem  # It knows every system's separators.

    def __call__(self, state: State, moves: Sequence[SomeMove], rng: Random) -> SomeMove:
        """Return the move after which this bot's own `win_chances` is highest."""
        check_question(state, moves, rng)
        return _best_move(state, moves, self._weights(state.rules))

    def win_chances(self, state: State) -> ByColor[float]:
        """Do as `ludo_rules.bots.win_chances` does, with these weights. `Search` can take it."""
        check_state(state)
        return _win_chances(state, self._weights(state.rules))

    def _weights(self, rules: Ruleset) -> Weights:
        return _able_weights(self._text, rules, repr(self))

    def __repr__(self) -> str:
        return f"Learned({self._path!r})"


def rank_moves(state: State, roll: Roll) -> tuple[tuple[Move, float | None], ...]:
    """Return each legal move with its value, best first. Equal moves keep their order.

    The value is the mover's chance of winning after the move, as `win_chances` estimates it.
    Under ``play_for_places`` it is the chance of taking the best place that is still open. Under
    a filter or a rule of your own, the order is still that of `learned`, but each value is None.

    >>> from ludo_rules import bots
    >>> tokens = {"red": [30, 16, YARD, YARD], "yellow": [45, 8, YARD, YARD]}
    >>> [move.target for move, _ in bots.rank_moves(State(tokens=tokens, turn="red"), 3)]
    [19, 33]
    """
    ranked = ranked_moves(state, roll)
    return tuple((dict.fromkeys(ranked) if own_rules(state.rules) else ranked).items())


def ranked_moves(state: State, roll: Roll) -> dict[Move, float]:
    """Do as `rank_moves` does, but give the network's estimates under any rules."""
    moves = legal_moves(state, roll)
    judged = cache(partial(_worth, state, shipped(state.rules)))  # Many plays have one result.
    worth = {move: judged(apply(state, move).canonical()) for move in moves}
    return {move: worth[move][0] for move in sorted(moves, key=worth.__getitem__, reverse=True)}


def weights_behind(function: object, rules: Ruleset) -> Weights | None:
    """Return the weights for *rules* of a learned bot or of its `win_chances`, if it is either."""
    if function is learned or function is win_chances:
        return shipped(rules)
    is_method = getattr(function, "__func__", None) is Learned.win_chances
    bot = getattr(function, "__self__", None) if is_method else function
    return bot._weights(rules) if isinstance(bot, Learned) else None


def open_place(state: State) -> int:
    """Return the place that is being played for, where 1 is the winner's."""
    return 1 if state.rules.teams or state.is_over else len(state.finished) + 1


def place_chances(state: State, place: int, weights: Weights | None = None) -> dict[Color, float]:
    """Return each player's chance of *place*, which is the open one or has been taken."""
    if not state.is_over and place == open_place(state):
        order = turn_order(state)
        network = _network(weights or shipped(state.rules), state.rules)
        chances = race_chances(state, order) or network.chances(state, order)
        return dict.fromkeys(state.tokens, 0.0) | chances
    holders = state.winners if state.is_over and place == 1 else [state.ranking[place - 1]]
    share = 1 / (1 if state.rules.teams else len(holders))
    return {color: share * (color in holders) for color in state.tokens}


_network: Final = lru_cache(maxsize=16)(Network)


@lru_cache(maxsize=64)
def _able_weights(text: bytes, rules: Ruleset, whose: str) -> Weights:
    weights = parse(text)
    if lacking := weights.lacks(rules):
        why = f"it was not trained with {listed(lacking)}"
        raise InvalidRulesetError(f"{whose} cannot play these rules: {why}")
    return weights


def _win_chances(state: State, weights: Weights) -> ByColor[float]:
    if own := own_rules(state.rules):
        names = listed(map(repr, own))
        raise InvalidRulesetError(f"the network cannot know what {names} does to the chances")
    return typed_by_color(place_chances(state, 1, weights))


def _best_move(state: State, moves: Sequence[SomeMove], weights: Weights) -> SomeMove:
    choices = distinct(state, moves)
    if len(choices) == 1:  # It may be a pass.
        return choices[0]
    return max(choices, key=lambda move: _worth(state, weights, apply(state, move)))


def _worth(before: State, weights: Weights, after: State) -> tuple[float, bool]:
    """Return the mover's chance, and whether it is settled: that beats one which rounds to 1."""
    place = open_place(before)
    chance = place_chances(after, place, weights)[before.turn]
    return chance, chance == 1 and (after.is_over or open_place(after) > place)
