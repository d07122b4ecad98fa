"""Who is likely to win, by the network, and the bots that play by it."""

import os
from collections.abc import Sequence
from functools import lru_cache
from math import exp, fsum
from pathlib import Path, PureWindowsPath
from random import Random
from typing import Final

from ludo_rules import (
    STANDARD_BOARD,
    Color,
    InvalidRulesetError,
    LudoError,
    Move,
    Roll,
    Ruleset,
    State,
    apply,
    legal_moves,
)
from ludo_rules._internal import (
    ByColor,
    changes,
    check_state,
    distinct,
    listed,
    partner,
    quote,
    typed_by_color,
)

from ._heuristic import heuristic, scores
from ._network.evaluation import Network, shipped
from ._network.features import SWITCHES
from ._network.weights import checked_weights
from ._players import SomeMove
from ._races import race_chances

KNOWN_OPTIONS: Final = (
    # The network is told of these, and has practised them.
    *SWITCHES,
    *("safe_squares", "tokens_per_player", "tokens_to_win"),
    # These change how a game begins or goes on, but not who is likely to finish next.
    *("tokens_out", "play_for_places"),
    # It answers as if the die never left the board, and no move were filtered out.
    *("off_board_loss", "filters"),
)


def win_chances(state: State) -> ByColor[float]:
    """Estimate each seated player's chance of winning, if all of them play as `learned` does.

    The chances add up to 1, except that partners both get their team's chance. They are exact in a
    small race, and once the winner is known, which under ``play_for_places`` is before the game is
    over. Rules that the network does not know are an `~ludo_rules.InvalidRulesetError`.

    >>> from ludo_rules import bots
    >>> state = State(tokens={"red": [56, 56, 40, 21], "yellow": [8, 3, YARD, YARD]}, turn="red")
    >>> bots.win_chances(state)["red"] > 0.75
    True
    """
    return _win_chances(state, shipped())


def learned(state: State, moves: Sequence[SomeMove], rng: Random) -> SomeMove:
    """Play the move after which `win_chances` is highest. It was trained by playing itself.

    When first place is taken, it plays in the same way for the next. Under rules that the
    network does not know, it plays as `heuristic` does.
    """
    return _best_move(state, moves, rng, shipped())


class Learned:
    """A bot like `learned`, with weights of your own from the file at *path*.

    ``examples/train_bot.py`` writes such a file. It holds only numbers, and is read at once.
    The bot takes its name from the file, and can be sent to other processes.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike):
            raise LudoError(f"expected the path of a file of weights, not {quote(path)}")
        # As text, because one system cannot unpickle another's Path.
        self._path = os.fspath(path)
        self.__name__ = PureWindowsPath(self._path).stem  # It knows every system's separators.
        try:
            self._text = Path(path).expanduser().read_bytes()
            _network_in(self._text)
        except (LudoError, OSError, RuntimeError, ValueError) as error:
            why = getattr(error, "strerror", error)
            raise LudoError(f"cannot read weights from {self._path!r}: {why}") from error

    def __call__(self, state: State, moves: Sequence[SomeMove], rng: Random) -> SomeMove:
        """Return the move after which this bot's own `win_chances` is highest."""
        return _best_move(state, moves, rng, _network_in(self._text))

    def win_chances(self, state: State) -> ByColor[float]:
        """Do as `ludo_rules.bots.win_chances` does, with these weights. `Search` can take it."""
        return _win_chances(state, _network_in(self._text))

    def __repr__(self) -> str:
        return f"Learned({self._path!r})"


@lru_cache(maxsize=32)
def _network_in(text: bytes) -> Network:
    """Read a file's weights once in each process, however often its bot is sent there."""
    return Network(checked_weights(text))


def network_of(bot: object) -> Network | None:
    """Return the network that a bot plays by, if it is `learned` or like it."""
    if isinstance(bot, Learned):
        return _network_in(bot._text)
    return shipped() if bot is learned or (isinstance(bot, str) and bot == "learned") else None


@lru_cache(maxsize=64)
def _unknown_options(rules: Ruleset) -> list[str]:
    return [name for name in changes(rules) if name not in KNOWN_OPTIONS]


def _win_chances(state: State, network: Network) -> ByColor[float]:
    check_state(state)
    if unknown := _unknown_options(state.rules):
        raise InvalidRulesetError(f"the network was not trained with {listed(unknown)}")
    if state.is_over or (state.finished and not state.rules.teams):
        winners = state.winners or state.finished[:1]
        return typed_by_color({color: float(color in winners) for color in state.tokens})
    return typed_by_color(_chances_to_finish_next(state, network))


def _best_move(state: State, moves: Sequence[SomeMove], rng: Random, network: Network) -> SomeMove:
    if len(moves) == 1:  # It may be a pass.
        return moves[0]
    if _unknown_options(state.rules):
        return heuristic(state, moves, rng)

    def worth(move: SomeMove) -> float:
        then = apply(state, move)
        if then.is_over or (move.player in then.finished and not state.rules.teams):
            return 2.0  # Better than a chance so good that it rounds to 1.
        return _chances_to_finish_next(then, network)[move.player]

    return max(distinct(state, moves), key=worth)


def _chances_to_finish_next(state: State, network: Network | None = None) -> dict[Color, float]:
    """Return each player's chance of being the next to finish, or their team's of winning."""
    seat, colors, active = state.turn.seat, STANDARD_BOARD.colors, state.active
    order = tuple([color for color in colors[seat:] + colors[:seat] if color in active])
    chances = race_chances(state, order) or network_chances(state, order, network or shipped())
    return dict.fromkeys(state.tokens, 0.0) | chances


def network_chances(state: State, order: tuple[Color, ...], network: Network) -> dict[Color, float]:
    """Turn the scores of the players in *order* into chances, by a softmax."""
    scores = network.scores(state, order)
    if state.rules.teams:
        scores = {c: scores.get(c, 0.0) + scores.get(partner(c), 0.0) for c in state.tokens}
    best = max(scores.values())
    odds = {color: exp(score - best) for color, score in scores.items()}
    total = fsum(odds.values()) / (2 if state.rules.teams else 1)  # A team is in there twice.
    return {color: share / total for color, share in odds.items()}


def rank_moves(state: State, roll: Roll) -> tuple[tuple[Move, float], ...]:
    """Return each legal move with its value, best first. Equal moves keep their order.

    The value is the mover's chance of winning after the move, as `win_chances` estimates it.
    Under ``play_for_places`` it is the chance of taking the best place that is still open.

    Where the network does not know the rules, the order is that of `heuristic`. The values are
    then its points, which are not chances: only their differences mean anything.

    >>> from ludo_rules import bots
    >>> tokens = {"red": [30, 16, YARD, YARD], "yellow": [45, 8, YARD, YARD]}
    >>> [move.target for move, _ in bots.rank_moves(State(tokens=tokens, turn="red"), 3)]
    [19, 33]
    """
    moves = legal_moves(state, roll)
    if not moves:
        return ()
    if not network_knows(state.rules):
        return tuple(sorted(zip(moves, scores(state, moves), strict=True), key=lambda p: -p[1]))
    place, ranked = open_place(state), []
    for move in moves:
        then = apply(state, move)
        # A place that is won comes before a chance so good that it rounds to 1.
        is_won = state.turn in (*then.winners, *then.finished)
        ranked.append((move, place_chances(then, place)[state.turn], is_won))
    ranked.sort(key=lambda ranking: ranking[1:], reverse=True)
    return tuple((move, chance) for move, chance, _ in ranked)


def open_place(state: State) -> int:
    """Return the place that is being played for, where 1 is the winner's."""
    return 1 if state.rules.teams or state.is_over else len(state.finished) + 1


def place_chances(state: State, place: int) -> dict[Color, float]:
    """Return each player's chance of *place*, which is the open one or has been taken."""
    if place == 1:
        return dict(win_chances(state))
    if place == open_place(state):
        return _chances_to_finish_next(state)
    return {color: float(color is state.ranking[place - 1]) for color in state.players}


def network_knows(rules: Ruleset) -> bool:
    """Tell whether `win_chances` answers under these rules, so that luck can be measured."""
    return not [name for name in changes(rules) if name not in KNOWN_OPTIONS]
