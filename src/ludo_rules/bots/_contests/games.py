"""The numbered games of a contest: the seats, the dice and the play."""

import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from itertools import cycle, pairwise, permutations
from random import Random
from typing import TYPE_CHECKING, Final, TypeAlias

from attrs import define, field, frozen

import ludo_rules as ludo
from ludo_rules import Dice, LudoError, Move, Resign, Roll, Ruleset, State
from ludo_rules._internal import (
    ByColor,
    check_ruleset,
    checked_chance,
    checked_count,
    quote,
    summary,
    typed_by_color,
    whole,
)

from .._players import Bot, ask
from .loading import prepare, where

if TYPE_CHECKING:
    from ludo_rules.referee import Match

Choose: TypeAlias = Callable[[str, State, tuple[Move, ...], Random], Move | Resign]
Seating: TypeAlias = tuple[int, ...]  # The number of the bot in each seat.

ROLL_LIMIT: Final = 10_000
_HUGE: Final = 10**4300 - 1  # Python prints no longer number, and a seed is printed.
_FEW: Final = 4  # So many bots go through all their orders in 24 games.


@define(slots=False)
class BotError(LudoError):
    """A bot in a tournament raised an error, or returned a move that it was not given.

    :param bot: Its name. Each of these is also an attribute.
    :param game: The game's number, which `replay` takes with the *seed*.
    :param seed: The tournament's seed.
    :param state: The position in which it was asked.
    :param roll: The roll that it had to play.
    :param fault: What went wrong, in one line.
    """

    __module__ = "ludo_rules.bots"  # Tracebacks then name the module to import it from.

    bot: str
    game: int
    seed: int
    state: State
    roll: Roll
    fault: str

    def __str__(self) -> str:
        return (
            f"bot {self.bot!r} failed in game {self.game} of seed {self.seed}, "
            f"with a {self.roll} in {self.state}: {self.fault}"
        )


@frozen(kw_only=True)
class Game:
    """One game of a tournament or a league, move by move."""

    seats: ByColor[str] = field(hash=False)
    """The name of the bot that played each colour."""
    initial_state: State
    """The state before the first roll."""
    moves: tuple[Move | Resign, ...]
    """What was played with each roll, passes included. A forfeit in a league is a
    `~ludo_rules.Resign`."""
    final_state: State
    """The state after the last move. It is not over if the game reached the roll limit."""
    number: int = field(default=1, eq=False)
    """Its number in the contest, by which a fault cites it and `replay` finds it."""

    def to_match(self) -> "Match":
        """Return the game as a record, whose ``to_json()`` saves it."""
        from ludo_rules.referee import Match  # Most users of bots never need it.

        match = Match.start(self.initial_state, auto_play=False)
        for move in self.moves:
            if isinstance(move, Resign):
                match = match.resign(move.player)
            else:
                match = match.roll(move.player, move.throw, version=None).play(move, version=None)
        return match


def drawn(seed: int | None) -> int:
    """Return *seed*, or a new one for None."""
    return secrets.randbits(32) if seed is None else seed


def _checked_seed(seed: int) -> int:
    if whole(seed, -_HUGE, _HUGE) is None:
        raise LudoError(f"seed must be a whole number, not {quote(seed)}")
    return int(seed)


@frozen
class Conditions:
    """All that decides how a game goes, but for the bots. Workers get a copy."""

    opening: State
    seed: int = field(converter=_checked_seed)
    roll_limit: int
    off_board_chance: float = field(converter=checked_chance)
    # With these, an extra roll for one seat does not shift the rolls of the others.
    dice_for_each_seat: bool = False

    def __attrs_post_init__(self) -> None:
        checked_count("roll_limit", self.roll_limit, 1)

    def play(self, number: int, names: Iterable[str], choose: Choose) -> Game:
        """Play a game that depends on no other. Too few *names* go round the seats again."""
        state, moves = self.opening, list[Move | Resign]()
        seats = dict(zip(state.players, cycle(names)))
        rngs = {color: Random(self._stream(number, color)) for color in seats}
        if self.dice_for_each_seat:
            dice = {color: self._dice(number, f"dice/{color}") for color in seats}
        else:
            dice = dict.fromkeys(seats, self._dice(number, "dice"))
        while not state.is_over and len(moves) < self.roll_limit:
            turn = state.turn
            roll = dice[turn].throw(state.rules)
            try:
                legal = ludo.legal_moves(state, roll)
                forced = legal[0] if len(legal) == 1 else ludo.forced_move(legal, state)
                move = forced or choose(seats[turn], state, legal, rngs[turn])
                if isinstance(move, Resign):
                    state = ludo.resign(state, move.player)
                else:
                    state = ludo.apply(state, move)
            except BotError:
                raise
            except Exception as error:  # The fault of a filter or a rule.
                error.add_note(f"in game {number} of seed {self.seed}, with a {roll} in {state}")
                raise
            moves.append(move)
        return Game(
            seats=typed_by_color(seats),
            initial_state=self.opening,
            moves=tuple(moves),
            final_state=state,
            number=number,
        )

    def play_here(self, number: int, names: Sequence[str], bots: Mapping[str, Bot]) -> Game:
        """Play a game with the bots in this process, where a failure stops the contest."""
        for bot in bots.values():
            prepare(bot, self.opening.rules)

        def choose(name: str, state: State, moves: tuple[Move, ...], rng: Random) -> Move:
            try:
                return ask(bots[name], state, moves, rng)
            except (Exception, SystemExit) as error:
                check_rules_hold(state, moves)
                failure = BotError(name, number, self.seed, state, moves[0].throw, summary(error))
                failure.__notes__ = where(error)  # Unlike the cause, notes come back from a worker.
                raise failure from error

        return self.play(number, names, choose)

    def _dice(self, number: int, name: str) -> Dice:
        return Dice(self._stream(number, name), off_board_chance=self.off_board_chance)

    def _stream(self, number: int, user: str) -> int:
        # Hashed, so that no generator's state gives away another's.
        return int.from_bytes(sha256(f"{self.seed}/{number}/{user}".encode()).digest())


def check_rules_hold(state: State, moves: tuple[Move, ...]) -> None:
    """Let a broken `Rule` fail in its own name, before a bot that tried a move is blamed."""
    if state.rules.extra_rules:
        for move in moves:
            ludo.apply(state, move)


def opening_for(players: int | None, rules: Ruleset | None, start: State | None) -> State:
    """Return *start* if it agrees with the rest, or else a new game, by default the smallest."""
    if start is None:
        check_ruleset(rules := ludo.ONLINE if rules is None else rules)
        fewest = rules.board.arms if rules.teams else 2
        return ludo.new_game(fewest if players is None else players, rules)
    if not isinstance(start, State):
        raise LudoError(f"start must be a State, not {quote(start)}")
    if rules not in (None, start.rules):
        raise LudoError("the state to start from has rules of its own, and those given differ")
    if start.is_over:
        raise LudoError("the game is over already in the state to start from")
    if players not in (None, len(start.players)):
        raise LudoError(f"the state to start from seats {len(start.players)}, not {quote(players)}")
    return start


def seated(names: Sequence[str], game: int, *, teams: bool) -> list[str]:
    """Return *names* in the order of the seats, for a table's game that is counted from 0."""
    ways = _seatings(len(names), teams)
    return [names[n] for n in ways[game % len(ways)]]


@cache
def _seatings(bots: int, teams: bool) -> tuple[Seating, ...]:
    """Return every way to seat the bots, with the rotations of each order next to each other.

    So each run of as many games as bots puts every bot in every seat. Rotation alone would leave
    each bot behind the same neighbour in every game.
    """
    orders = [(0, *rest) for rest in permutations(range(1, bots))]
    if teams and bots > 2:
        orders = [order for order in orders if order[2] == 2]
    if bots > _FEW:
        orders = list(_new_neighbours_first(orders))
    return tuple(order[-n:] + order[:-n] for order in orders for n in range(bots))


def _new_neighbours_first(orders: list[Seating]) -> Iterator[Seating]:
    """Yield next the order whose neighbours have met least, so that few games are fair too."""
    met: Counter[tuple[int, int]] = Counter()
    waiting = {order: list(pairwise([*order, order[0]])) for order in orders}
    while waiting:
        order = min(waiting, key=lambda order: sum(met[pair] ** 2 for pair in waiting[order]))
        met.update(waiting.pop(order))
        yield order
