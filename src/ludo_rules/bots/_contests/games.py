"""The numbered games of a contest: the dice, the play, and what is kept of it."""

import secrets
from collections.abc import Callable, Mapping
from hashlib import sha256
from random import Random
from typing import TYPE_CHECKING, Final, Self, TypeVar

from attrs import field, frozen

from ludo_rules import (
    ONLINE,
    Color,
    Dice,
    LudoError,
    Move,
    Resign,
    Roll,
    Ruleset,
    State,
    apply,
    forced_move,
    legal_moves,
    new_game,
    resign,
)
from ludo_rules._internal import (
    ByColor,
    check_ruleset,
    checked_chance,
    checked_count,
    listed,
    quote,
    typed_by_color,
    whole,
)

from .._players import Bot, ask
from .loading import prepare, summary

if TYPE_CHECKING:
    from ludo_rules.referee import Match

Choice = TypeVar("Choice", bound=Move | Resign)

ROLL_LIMIT: Final = 10_000
_HUGE: Final = 10**4300 - 1  # Python prints no longer number, and a seed is printed.


class BotError(LudoError):
    """A bot in a tournament raised an error, or returned a move that it was not given.

    .. attribute:: bot
       :type: str

       Its name.

    .. attribute:: game
       :type: int

       The game's number, which `replay` takes with the *seed*.

    .. attribute:: seed
       :type: int

       The tournament's seed.

    .. attribute:: state
       :type: ~ludo_rules.State

       The position in which it was asked.

    .. attribute:: roll
       :type: ~ludo_rules.Roll

       The roll that it had to play.

    .. attribute:: fault
       :type: str

       What went wrong, in one line.
    """

    __module__ = "ludo_rules.bots"  # Tracebacks then name the module to import it from.

    def __init__(
        self, bot: str, game: int, seed: int, state: State, roll: Roll, fault: str
    ) -> None:
        super().__init__(bot, game, seed, state, roll, fault)  # So that it pickles.
        self.bot, self.game, self.seed = bot, game, seed
        self.state, self.roll, self.fault = state, roll, fault

    def __str__(self) -> str:
        return (
            f"bot {self.bot!r} failed in game {self.game} of seed {self.seed}, "
            f"with a {self.roll} in {self.state}: {self.fault}"
        )


@frozen(kw_only=True)
class Game:
    """One game of a tournament, move by move."""

    seats: ByColor[str] = field(hash=False)
    """The name of the bot that played each colour."""
    initial_state: State
    """The state before the first roll."""
    moves: tuple[Move, ...]
    """What was played with each roll, passes included."""
    final_state: State
    """The state after the last move. It is not over if the game reached the roll limit."""
    number: int = field(default=1, eq=False)
    """Its number in the tournament, which `replay` takes."""

    def to_match(self) -> "Match":
        """Return the game as a record, whose ``to_json()`` saves it."""
        from ludo_rules.referee import Match  # Most users of bots never need it.

        match = Match.start(self.initial_state, auto_play=False)
        for move in self.moves:
            match = match.roll(move.player, move.throw, version=None).play(move, version=None)
        return match


@frozen(kw_only=True)
class Conditions:
    """All that decides how a game goes, but for the bots. Workers get a copy."""

    opening: State
    seed: int
    roll_limit: int
    off_board_chance: float

    @classmethod
    def of(cls, opening: State, seed: int, roll_limit: int, off_board_chance: float) -> Self:
        """Check what a caller gave."""
        if whole(seed, -_HUGE, _HUGE) is None:
            raise LudoError(f"seed must be a whole number, not {quote(seed)}")
        return cls(
            opening=opening,
            seed=int(seed),
            roll_limit=checked_count("roll_limit", roll_limit, 1),
            off_board_chance=checked_chance(off_board_chance),
        )

    def dice(self, number: int, name: str = "dice") -> Dice:
        """Return dice for one game. Those of another *name* roll otherwise."""
        return Dice(self._stream(number, name), off_board_chance=self.off_board_chance)

    def generators(self, number: int) -> dict[Color, Random]:
        """Return each seat's randomness for one game."""
        return {color: Random(self._stream(number, color)) for color in self.opening.players}

    def play(
        self,
        number: int,
        seats: Mapping[Color, str],
        bots: Mapping[str, Bot],
        dice: Mapping[Color, Dice] | None = None,
    ) -> Game:
        """Play one game in this process. It depends on no other."""
        for name in seats.values():
            prepare(bots[name])
        rngs = self.generators(number)

        def choose(state: State, moves: tuple[Move, ...]) -> Move:
            name = seats[state.turn]
            try:
                return ask(bots[name], state, moves, rngs[state.turn])
            except (Exception, SystemExit) as error:
                check_rules_hold(state, moves)
                roll = moves[0].throw
                raise BotError(name, number, self.seed, state, roll, summary(error)) from error

        moves, state = self.play_out(number, choose, dice)
        return Game(
            seats=typed_by_color(dict(seats)),
            initial_state=self.opening,
            moves=tuple(moves),
            final_state=state,
            number=number,
        )

    def play_out(
        self,
        number: int,
        choose: Callable[[State, tuple[Move, ...]], Choice],
        dice: Mapping[Color, Dice] | None = None,
    ) -> tuple[list[Move | Choice], State]:
        """Return what was done with each roll, and the last state. Seats share dice by default."""
        state = self.opening
        dice = dice or dict.fromkeys(state.players, self.dice(number))
        actions: list[Move | Choice] = []
        while not state.is_over and len(actions) < self.roll_limit:
            roll = dice[state.turn].throw(state.rules)
            try:
                moves = legal_moves(state, roll)
                action = forced_move(moves) or choose(state, moves)
                actions.append(action)
                if isinstance(action, Resign):
                    state = resign(state, action.player)
                else:
                    state = apply(state, action)
            except BotError:
                raise
            except Exception as error:  # The fault of a filter or a rule.
                error.add_note(f"in game {number} of seed {self.seed}, with a {roll} in {state}")
                raise
        return actions, state

    def _stream(self, number: int, user: str) -> int:
        # Hashed, so that no generator's state gives away another's.
        return int.from_bytes(sha256(f"{self.seed}/{number}/{user}".encode()).digest())


def check_rules_hold(state: State, moves: tuple[Move, ...]) -> None:
    """Let a broken `Rule` fail in its own name, before a bot that tried a move is blamed."""
    if state.rules.extra_rules:
        for move in moves:
            apply(state, move)


def drawn(seed: int | None) -> int:
    """Return *seed*, or a new one for None."""
    return secrets.randbits(32) if seed is None else seed


def opening_for(players: int | None, rules: Ruleset, start: State | None) -> State:
    """Return *start* if it agrees with the rest, or else a new game, by default the smallest."""
    check_ruleset(rules)
    if start is None:
        fewest = rules.board.arms if rules.teams else 2
        return new_game(fewest if players is None else players, rules)
    if not isinstance(start, State):
        raise LudoError(f"start must be a State, not {quote(start)}")
    if start.is_over:
        raise LudoError("the game is over already in the state to start from")
    if rules is not ONLINE and rules != start.rules:
        raise LudoError("the state to start from has rules of its own, and those given differ")
    if players not in (None, len(start.players)):
        raise LudoError(f"the state to start from seats {len(start.players)}, not {quote(players)}")
    return start


def check_seats(bots: int, rules: Ruleset) -> None:
    """Refuse a number of bots that cannot have a seat each."""
    check_ruleset(rules)
    if bots not in (counts := range(2, rules.board.arms + 1)):
        raise LudoError(f"a tournament needs {listed(counts, 'or')} bots, one a seat, not {bots}")
    if rules.teams and bots < rules.board.arms:
        raise LudoError("teams need four bots: the first and third play the second and fourth")


def places(state: State) -> dict[Color, int]:
    """Return each player's place at the end of a game. Partners share theirs."""
    if state.rules.teams:
        return {color: 1 if color in state.winners else 2 for color in state.players}
    return {color: place for place, color in enumerate(state.ranking, 1)}
