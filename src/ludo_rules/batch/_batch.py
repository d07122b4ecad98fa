"""Many games, stepped together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Final, SupportsIndex, TypeAlias, overload

import numpy as np
import numpy.typing as npt
from attrs import field, frozen

import ludo_rules as ludo
from ludo_rules import YARD, IllegalMoveError, LudoError, Reason, Roll, Ruleset, State
from ludo_rules._compiled import drivers
from ludo_rules._compiled.arrays import checked_rolls, in_game, one_each, whole_numbers
from ludo_rules._compiled.engine import MOST_PLAYS
from ludo_rules._compiled.judge import judge_of
from ludo_rules._compiled.records import ABSENT, Records, copied, game_records, roll_of, state_of
from ludo_rules._compiled.tables import rules_record
from ludo_rules._internal import check_state, quote, shown, whole
from ludo_rules.bots import Bot

PASS: Final = drivers.PASS

Rolls: TypeAlias = npt.NDArray[Any] | Sequence[Roll]


class _NoSuchGameError(LudoError, IndexError):
    """A bad index into a batch."""


@frozen(init=False, repr=False)
class Batch:
    """Games under one ruleset that take their steps together. Each may seat other colours.

    Like a `~ludo_rules.State`, a batch never changes: `step` returns a new one, and every array
    that it gives you is a copy. Arrays run by game, and then by seat (``color.seat``).

    Where a token has one move of one step, an *action* is a token's index, or `PASS`. In other
    games it is the index of a play in `~ludo_rules.legal_moves`.

    An index gives that game's state. A slice, a mask or an array of indices gives a batch.

    >>> from ludo_rules.batch import PASS, Batch
    >>> batch = Batch([new_game(2)] * 3).step([6, 2, 6], [0, PASS, 3])
    >>> batch.turn.tolist(), batch[2].tokens["red"]
    ([0, 2, 0], (-1, -1, -1, 0))
    """

    rules: Ruleset
    """The rules of every game."""
    _games: Records = field(eq=np.ndarray.tobytes)
    _notes: npt.NDArray[np.object_] = field(eq=tuple)  # No built-in rule reads them.

    def __init__(self, states: Iterable[State]) -> None:
        if not isinstance(states, Iterable) or isinstance(states, str):
            raise ludo.InvalidStateError(
                f"expected a list of states, such as [new_game()] * 100, not {quote(states)}"
            )
        if not (states := list(states)):
            raise ludo.InvalidStateError("a batch needs at least one state, to take its rules from")
        # The same opening many times over is the usual case, so convert each object only once.
        _, firsts, rows = np.unique(list(map(id, states)), return_index=True, return_inverse=True)
        for game in sorted(firsts):
            with in_game(game):
                _check_joins(states[game], states[0])
        rules = states[0].rules
        rules_record(rules)  # Your own rules are refused now, not at the first step.
        notes = np.fromiter((states[game].notes for game in firsts), object)
        games = game_records(states[game] for game in firsts)
        self.__attrs_init__(rules, games.take(rows), notes[rows])

    @property
    def positions(self) -> npt.NDArray[np.signedinteger[Any]]:
        """Every token's position, by game, seat and token. An empty seat's are in the yard."""
        board = self.rules.board
        places = self._games["places"][:, : board.arms, : self.rules.tokens_per_player]
        positions = np.where(places == ABSENT, YARD, places.astype(np.int16) + YARD)
        return positions.astype(np.min_scalar_type(~board.positions[-1]))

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

    def legal_mask(self, rolls: Rolls) -> npt.NDArray[np.bool_]:
        """Return, by game and action, what is legal with each game's roll.

        A row has five columns where actions are tokens, and else as many as the longest list of
        plays. A game that is over can only pass, which changes nothing, so no row is empty.

        >>> from ludo_rules.batch import Batch
        >>> Batch([new_game()] * 2).legal_mask([6, 5]).astype(int).tolist()
        [[1, 1, 1, 1, 0], [0, 0, 0, 0, 1]]
        """
        games, actions, _ = self._follow(rolls, drivers.EACH_ACTION)
        has_token_actions = rules_record(self.rules).has_token_actions
        width = PASS + 1 if has_token_actions else actions.max(initial=0) + 1
        legal = np.zeros((len(self), width), np.bool_)
        legal[games, actions] = True
        return legal

    def successors(self, rolls: Rolls) -> tuple[npt.NDArray[np.intp], npt.NDArray[np.intp], Batch]:
        """Return ``(games, actions, after)``, with an entry in each for every real choice.

        Playing ``actions[i]`` in game ``games[i]`` leads to ``after[i]``. Entries are in order
        of game and then action, and every game has at least one. Of several plays with one
        result, only the first is given.

        >>> from ludo_rules.batch import Batch
        >>> games, actions, after = Batch([new_game()] * 2).successors([6, 5])
        >>> games.tolist(), actions.tolist(), after.turn.tolist()
        ([0, 1], [0, 4], [0, 1])
        """
        games, actions, after = self._follow(rolls, drivers.EACH_RESULT)
        return games, actions, self._of(after, self._notes[games])

    def step(self, rolls: Rolls, actions: npt.NDArray[Any] | Sequence[int]) -> Batch:
        """Return the batch after each game plays its roll with its action.

        An illegal action is an `~ludo_rules.IllegalMoveError` that names the first such game.

        >>> from ludo_rules.batch import PASS, Batch
        >>> Batch([new_game()] * 2).step([5, 6], [PASS, PASS])
        Traceback (most recent call last):
        ludo_rules.IllegalMoveError: game 1: red can play the 6, and so cannot pass
        """
        record, codes = rules_record(self.rules), self._rolls(rolls)
        given = one_each(actions, "action", (len(self),), LudoError)
        wanted = whole_numbers(given, 0, MOST_PLAYS)
        played, _, after = drivers.follow(record, self._games, codes, drivers.GIVEN_ACTION, wanted)
        if len(played) < len(self):
            game = int(np.count_nonzero(played == np.arange(len(played))))
            why = _refusal(self[game], roll_of(codes.item(game)), given.item(game))
            raise IllegalMoveError(f"game {game}: {why}", why.reason, {"game": game, **why.details})
        return self._of(after, self._notes)

    def reset(self, start: State | Batch) -> Batch:
        """Return the batch with every game that is over begun again from *start*.

        *start* is one state for them all, or a batch of the same length with one for each.
        """
        ended = np.flatnonzero(self.is_over)
        if not isinstance(start, Batch):
            check_state(start)
            new_games, new_notes = game_records([start]), np.fromiter([start.notes], object)
        elif len(start) == len(self):
            new_games, new_notes = start._games.take(ended), start._notes[ended]
        else:
            raise ludo.InvalidStateError(
                f"cannot reset {len(self)} games from a batch of {len(start)}"
            )
        if start.rules != self.rules:
            raise ludo.InvalidRulesetError(
                f"cannot reset games under {self.rules} to {start.rules}"
            )
        games, notes = copied(self._games), self._notes.copy()
        games[ended], notes[ended] = new_games, new_notes
        return self._of(games, notes)

    def __len__(self) -> int:
        return len(self._games)

    def __iter__(self) -> Iterator[State]:
        return (self[game] for game in range(len(self)))

    @overload
    def __getitem__(self, index: slice | Sequence[int] | npt.NDArray[Any]) -> Batch: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, index: SupportsIndex) -> State: ...
    def __getitem__(self, index: Any) -> State | Batch:
        if (game := whole(index, -len(self), len(self) - 1)) is not None:
            return state_of(self._games[game], self.rules, self._notes[game])
        try:
            games = np.arange(len(self))[index]
        except (IndexError, TypeError, ValueError, OverflowError):
            games = None
        if games is None or games.ndim != 1:
            raise _NoSuchGameError(f"{quote(index)} is no index into a batch of {len(self)} games")
        return self._of(self._games.take(games), self._notes[games])

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} games under {self.rules}, {self.is_over.sum()} over>"

    def _by_seat(self, seats: str) -> npt.NDArray[np.bool_]:
        bits = np.unpackbits(self._games[seats][:, None], 1, self.rules.board.arms, "little")
        return bits.astype(np.bool_)

    def _rolls(self, rolls: Rolls) -> npt.NDArray[np.uint8]:
        return checked_rolls(rolls, len(self), self.rules.dice)

    def _follow(self, rolls: Rolls, which: int) -> tuple[Any, Any, Records]:
        return drivers.follow(rules_record(self.rules), self._games, self._rolls(rolls), which)

    def _of(self, games: Records, notes: npt.NDArray[np.object_]) -> Batch:
        """Return another batch under these rules."""
        new = object.__new__(Batch)
        new.__attrs_init__(self.rules, games, notes)
        return new


def _check_joins(state: State, first: State) -> None:
    check_state(state)
    if state.rules != first.rules:
        raise ludo.InvalidRulesetError(
            f"a batch has one ruleset, {first.rules}, and this is {state.rules}"
        )


def _refusal(state: State, roll: Roll, action: object) -> IllegalMoveError:
    """Return why *action* is illegal, in the core's words if it names a token."""
    if not rules_record(state.rules).has_token_actions:
        last = 0 if state.is_over else len(ludo.legal_moves(state, roll)) - 1
        plays = f"the plays 0 to {last}" if last else "only the play 0"
        message = f"{quote(action)} is not an action: this roll has {plays}"
        return IllegalMoveError(message, Reason.MISMATCH, {"action": shown(action)})
    token = whole(action, 0, PASS)
    if token is None:
        message = f"{quote(action)} is not an action: give a token's index, or {PASS} to pass"
        return IllegalMoveError(message, Reason.NO_SUCH_TOKEN, {"token": shown(action)})
    try:
        ludo.find_move(state, roll, None if token == PASS else token)
    except IllegalMoveError as error:
        return error
    raise AssertionError(f"the core allows what the batch refuses: {state}, {roll}, {action}")


def win_chances(batch: Batch, *, bot: Bot | str = "learned") -> npt.NDArray[np.float32]:
    """Return each player's chance of winning, by game and seat. An empty seat has none.

    This is the network of `ludo_rules.bots.win_chances`, compiled, or that of a
    `~ludo_rules.bots.Learned` *bot*. It estimates small races too, which those work out exactly.

    >>> from ludo_rules.batch import Batch, win_chances
    >>> [round(float(chance), 1) for chance in win_chances(Batch([new_game(2)]))[0]]
    [0.5, 0.0, 0.5, 0.0]
    """
    if not isinstance(batch, Batch):
        raise LudoError(f"expected a Batch, such as Batch([state]), not {quote(batch)}")
    games = batch._games
    chances: npt.NDArray[np.float32] = judge_of(bot, batch.rules).chances(games)
    if batch.rules.play_for_places:  # Once somebody has finished, the others play only for places.
        is_first = games["finished"][:, : chances.shape[1]] == 1
        np.copyto(chances, is_first, where=is_first.any(axis=1, keepdims=True))
    return chances
