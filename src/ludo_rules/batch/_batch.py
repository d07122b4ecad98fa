"""Many games, stepped together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, SupportsIndex, overload

import numpy as np
import numpy.typing as npt
from attrs import field, frozen

from ludo_rules import (
    OFF_BOARD,
    IllegalMoveError,
    InvalidRulesetError,
    InvalidStateError,
    LudoError,
    Reason,
    Roll,
    Ruleset,
    State,
    find_move,
)
from ludo_rules._internal import check_state, quote, shown, whole

from . import _kernels
from ._inputs import Codes, checked_rolls, one_each, to_codes
from ._records import (
    ACTIONS,
    GAME,
    NO_FACE,
    PASS,
    SEATS,
    Records,
    game_records,
    positions_of,
    rules_record,
    state_of,
)


class _NoSuchGameError(LudoError, IndexError):
    """A bad index into a batch."""


@frozen(init=False, repr=False)
class Batch:
    """Games under one ruleset that take their steps together. Each may seat other colours.

    Like a `~ludo_rules.State`, a batch never changes: `step` returns a new one, and every array
    that it gives you is a copy. Arrays run by game, and then by seat (``color.seat``).

    An index gives that game's state. A slice, a mask or an array of indices gives a batch.

    >>> from ludo_rules.batch import PASS, Batch
    >>> batch = Batch([new_game(2)] * 3).step([6, 2, 6], [0, PASS, 3])
    >>> batch.turn.tolist(), batch[2].tokens["red"]
    ([0, 2, 0], (-1, -1, -1, 0))
    """

    rules: Ruleset
    """The rules of every game."""
    _games: Records = field(eq=np.ndarray.tobytes)

    def __init__(self, states: Iterable[State]) -> None:
        if not isinstance(states, Iterable) or isinstance(states, str):
            raise InvalidStateError(
                f"expected a list of states, such as [new_game()] * 100, not {quote(states)}"
            )
        # The same opening many times over is the usual case, so convert each object only once.
        rows: dict[int, int] = {}
        distinct: list[State] = []
        order = []
        for game, state in enumerate(states):
            if id(state) not in rows:
                _check_joins(game, state, distinct)
                rows[id(state)] = len(distinct)
                distinct.append(state)
            order.append(rows[id(state)])
        if not distinct:
            raise InvalidStateError("a batch needs at least one state, to take its rules from")
        rules_record(distinct[0].rules)  # Filters are refused now, not at the first step.
        self.__attrs_init__(distinct[0].rules, game_records(distinct).take(order))

    @property
    def positions(self) -> npt.NDArray[np.int8]:
        """Every token's position, by game, seat and token. An empty seat's are in the yard."""
        return positions_of(self._games["distances"], self.rules)

    @property
    def turn(self) -> npt.NDArray[np.int8]:
        """The seat that rolls next in each game."""
        return self._games["turn"].astype(np.int8)

    @property
    def sixes(self) -> npt.NDArray[np.int8]:
        """Each game's `State.sixes <ludo_rules.State.sixes>`."""
        return self._games["sixes"].astype(np.int8)

    @property
    def tries(self) -> npt.NDArray[np.int8]:
        """Each game's `State.tries <ludo_rules.State.tries>`."""
        return self._games["tries"].astype(np.int8)

    @property
    def active(self) -> npt.NDArray[np.bool_]:
        """By game and seat: whether a player sits there who has neither finished nor resigned."""
        return self._by_seat("active")

    @property
    def is_over(self) -> npt.NDArray[np.bool_]:
        """Whether each game has ended."""
        return self._games["winners"].astype(np.bool_)

    @property
    def winners(self) -> npt.NDArray[np.bool_]:
        """By game and seat: whether that player has won. All false until the game is over."""
        return self._by_seat("winners")

    def legal_mask(self, rolls: npt.NDArray[Any] | Sequence[Roll]) -> npt.NDArray[np.bool_]:
        """Return, by game and action, what is legal with each game's roll.

        The five actions are the tokens 0-3 and `PASS`. A game that is over can only pass, which
        changes nothing, so every row allows something.

        >>> from ludo_rules.batch import Batch
        >>> Batch([new_game()] * 2).legal_mask([6, 5]).astype(int).tolist()
        [[1, 1, 1, 1, 0], [0, 0, 0, 0, 1]]
        """
        return self._legal(checked_rolls(rolls, len(self)))

    def successors(
        self, rolls: npt.NDArray[Any] | Sequence[Roll]
    ) -> tuple[npt.NDArray[np.intp], npt.NDArray[np.intp], Batch]:
        """Return ``(games, actions, after)``, with an entry in each for every real choice.

        Playing ``actions[i]`` in game ``games[i]`` leads to ``after[i]``. Entries are in order
        of game and then action, and every game has at least one. Of several tokens on one
        position, only the first is moved.

        >>> from ludo_rules.batch import Batch
        >>> games, actions, after = Batch([new_game()] * 2).successors([6, 5])
        >>> games.tolist(), actions.tolist(), after.turn.tolist()
        ([0, 1], [0, 4], [0, 1])
        """
        checked = checked_rolls(rolls, len(self))
        choices = self._legal(checked)
        _kernels.merge_twins(self._games, choices)
        games, actions = np.divmod(np.flatnonzero(choices), ACTIONS)
        after = self._games.take(games)
        _kernels.step(after, rules_record(self.rules), checked[games], actions.astype(np.uint8))
        return games, actions, self._with(after)

    def step(
        self, rolls: npt.NDArray[Any] | Sequence[Roll], actions: npt.NDArray[Any] | Sequence[int]
    ) -> Batch:
        """Return the batch after each game plays its roll with its action.

        An illegal action is an `~ludo_rules.IllegalMoveError` that names the first such game.

        >>> from ludo_rules.batch import PASS, Batch
        >>> Batch([new_game()] * 2).step([5, 6], [PASS, PASS])
        Traceback (most recent call last):
        ludo_rules.IllegalMoveError: game 1: red can play the 6, and so cannot pass
        """
        checked = checked_rolls(rolls, len(self))
        given = one_each(actions, "action", len(self), LudoError)
        after = self._copy()
        game = _kernels.step(after, rules_record(self.rules), checked, to_codes(given, 0, PASS))
        if game < len(self):
            why = _refusal(self[game], checked.item(game), given.item(game))
            raise IllegalMoveError(f"game {game}: {why}", why.reason, {"game": game, **why.details})
        return self._with(after)

    def reset(self, start: State | Batch) -> Batch:
        """Return the batch with every game that is over begun again from *start*.

        *start* is one state for them all, or a batch of the same length with one for each.
        """
        if not isinstance(start, Batch):
            check_state(start)
        if start.rules != self.rules:
            raise InvalidRulesetError(f"cannot reset games under {self.rules} to {start.rules}")
        if isinstance(start, State):
            fresh = np.broadcast_to(game_records([start]), len(self))
        elif len(start) == len(self):
            fresh = start._games
        else:
            raise InvalidStateError(f"cannot reset {len(self)} games from a batch of {len(start)}")
        games, ended = self._copy(), np.flatnonzero(self.is_over)
        games[ended] = fresh[ended]
        return self._with(games)

    def __len__(self) -> int:
        return len(self._games)

    def __iter__(self) -> Iterator[State]:
        return (state_of(game, self.rules) for game in self._games)

    @overload
    def __getitem__(self, index: slice | Sequence[int] | npt.NDArray[Any]) -> Batch: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, index: SupportsIndex) -> State: ...
    def __getitem__(self, index: Any) -> State | Batch:
        if (game := whole(index, -len(self), len(self) - 1)) is not None:
            return state_of(self._games[game], self.rules)
        try:
            games = np.arange(len(self))[index]
        except (IndexError, TypeError, ValueError, OverflowError):
            games = None
        if games is None or games.ndim != 1:
            raise _NoSuchGameError(f"{quote(index)} is no index into a batch of {len(self)} games")
        return self._with(self._games.take(games))

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} games under {self.rules}, {self.is_over.sum()} over>"

    def _by_seat(self, seats: str) -> npt.NDArray[np.bool_]:
        bits = np.unpackbits(self._games[seats][:, None], 1, count=SEATS, bitorder="little")
        return bits.astype(np.bool_)

    def _legal(self, rolls: Codes) -> npt.NDArray[np.bool_]:
        legal = np.empty((len(self), ACTIONS), np.bool_)
        _kernels.fill_mask(self._games, rules_record(self.rules), rolls, legal)
        return legal

    def _copy(self) -> Records:
        # As bytes, because NumPy copies records field by field, which takes longer than a step.
        return self._games.view(np.uint8).copy().view(GAME)

    def _with(self, games: Records) -> Batch:
        new = object.__new__(Batch)
        new.__attrs_init__(self.rules, games)
        return new


def _refusal(state: State, roll: int, action: object) -> IllegalMoveError:
    """Return why *action* is illegal, in the core's words if it is an action at all."""
    token = whole(action, 0, PASS)
    if token is None:
        message = f"{quote(action)} is not an action: give a token's index, or {PASS} to pass"
        return IllegalMoveError(message, Reason.NO_SUCH_TOKEN, {"token": shown(action)})
    try:
        find_move(state, OFF_BOARD if roll == NO_FACE else roll, None if token == PASS else token)
    except IllegalMoveError as error:
        return error
    raise AssertionError(f"the core allows what the batch refuses: {state}, {roll}, {action}")


def _check_joins(game: int, state: State, earlier: list[State]) -> None:
    try:
        check_state(state)
    except InvalidStateError as error:
        raise InvalidStateError(f"game {game}: {error}") from None
    if earlier and state.rules != earlier[0].rules:
        raise InvalidRulesetError(
            f"game {game}: a batch has one ruleset, {earlier[0].rules}, and this is {state.rules}"
        )
