"""The numbered games of a tournament: who sits where, the dice, and the play."""

from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import sha256
from random import Random
from typing import Final, Self, TypeAlias

from attrs import field, frozen

from ludo_rules import (
    ONLINE,
    Dice,
    LudoError,
    Move,
    Roll,
    Ruleset,
    State,
    apply,
    forced_move,
    legal_moves,
    new_game,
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

from .._players.bot import Bot, ask
from .loading import load, name_of, summary
from .seatings import seatings

Entrants: TypeAlias = Iterable[Bot | str] | Mapping[str, Bot | str]

ROLL_LIMIT: Final = 10_000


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
       :type: int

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
    """The state after the last move. It is not over if the game met the roll limit."""


@frozen(kw_only=True)
class Schedule:
    """All that decides how any game of a tournament goes. Workers get a copy."""

    bots: Mapping[str, Bot]
    opening: State
    seed: int
    roll_limit: int
    off_board_chance: float

    @classmethod
    def of(
        cls, entrants: Entrants, rules: Ruleset, seed: int, roll_limit: int, off_board_chance: float
    ) -> Self:
        """Check what a caller gave, and draw up the schedule."""
        bots = _named(entrants)
        check_ruleset(rules)
        if len(bots) not in (counts := range(2, rules.board.arms + 1)):
            raise LudoError(
                f"a tournament needs {listed(counts, 'or')} bots, one a seat, not {len(bots)}"
            )
        if rules.teams and len(bots) < rules.board.arms:
            raise LudoError("teams need four bots: the first and third play the second and fourth")
        if whole(seed) is None:
            raise LudoError(f"seed must be a whole number, not {quote(seed)}")
        return cls(
            bots=bots,
            opening=new_game(len(bots), rules),
            seed=int(seed),
            roll_limit=checked_count("roll_limit", roll_limit, 1),
            off_board_chance=checked_chance(off_board_chance),
        )

    def play(self, number: int) -> Game:
        """Play one game. It depends on no other."""
        state, names = self.opening, list(self.bots)
        ways = seatings(len(names), teams=state.rules.teams)
        seating = ways[(number - 1) % len(ways)]
        seats = {color: names[n] for color, n in zip(state.players, seating, strict=True)}
        bots = {color: self.bots[name] for color, name in seats.items()}
        rngs = {color: Random(self._stream(number, color)) for color in seats}
        dice = Dice(self._stream(number, "dice"), off_board_chance=self.off_board_chance)
        moves: list[Move] = []
        while not state.is_over and len(moves) < self.roll_limit:
            roll = dice.throw(state.rules)
            try:
                legal = legal_moves(state, roll)
            except Exception as error:  # A filter's fault, and not the bot's.
                error.add_note(f"in game {number} of seed {self.seed}, with a {roll} in {state}")
                raise
            try:
                move = forced_move(legal) or ask(bots[state.turn], state, legal, rngs[state.turn])
            except (Exception, SystemExit) as error:
                name = seats[state.turn]
                raise BotError(name, number, self.seed, state, roll, summary(error)) from error
            moves.append(move)
            state = apply(state, move)
        return Game(
            seats=typed_by_color(seats),
            initial_state=self.opening,
            moves=tuple(moves),
            final_state=state,
        )

    def _stream(self, number: int, user: str) -> int:
        # Hashed, so that no generator's state gives away another's.
        return int.from_bytes(sha256(f"{self.seed}/{number}/{user}".encode()).digest())


def replay(
    bots: Entrants,
    game: int,
    *,
    seed: int,
    rules: Ruleset = ONLINE,
    roll_limit: int = ROLL_LIMIT,
    off_board_chance: float = 0.0,
) -> Game:
    """Play game number *game*, counted from 1, of the `tournament` that has these arguments.

    It runs in this process, so a debugger stops inside a bot.

    >>> from ludo_rules import bots
    >>> bots.replay(["runner", "random"], 2, seed=1).seats
    {'red': 'random', 'yellow': 'runner'}
    """
    schedule = Schedule.of(bots, rules, seed, roll_limit, off_board_chance)
    return schedule.play(checked_count("game", game, 1))


def _named(entrants: Entrants) -> dict[str, Bot]:
    """Load each bot, and number those that share a name."""
    if isinstance(entrants, Mapping):
        pairs = [(str(name), bot) for name, bot in entrants.items()]
    elif isinstance(entrants, str | set | frozenset) or not isinstance(entrants, Iterable):
        raise LudoError(f"bots must be a list, or a dict by name, not {quote(entrants)}")
    else:
        pairs = [(name_of(bot), bot) for bot in entrants]
    bots: dict[str, Bot] = {}
    seen: Counter[str] = Counter()
    for name, bot in pairs:
        label = name
        while label in bots:
            seen[name] += 1
            label = f"{name} #{seen[name] + 1}"
        bots[label] = load(bot)
    return bots
