"""Looking ahead over every roll: to choose a move by expectimax, and to measure luck."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from math import fsum, isfinite
from numbers import Real
from random import Random
from typing import Any, Final, TypeAlias

from attrs import field, frozen

from ludo_rules import OFF_BOARD, Color, LudoError, Move, Roll, Ruleset, State, apply, successors
from ludo_rules._internal import checked_count, distinct, listed, partner, quote

from ._heuristic import heuristic
from ._learned import open_place, place_chances, weights_behind, win_chances
from ._players import SomeMove, check_question
from ._questions import WAYS, roll_chances

Values: TypeAlias = Mapping[Color, float]


@frozen
class Search:
    """A bot that looks *depth* rolls past its own move, and judges what it finds with *evaluate*.

    It averages over every roll that can come, and whoever is to move takes the move of the
    highest value to themselves, or to their team. A position that is reached twice, even with
    its tokens in another order, is worked out once.

    It plays under any rules. With a network's `win_chances`, it plays for the place that is open.

    >>> from ludo_rules import bots
    >>> def places(state):
    ...     return {color: -place for place, color in enumerate(state.ranking)}
    >>> bots.tournament([bots.Search(places, depth=1), "random"], games=2).games
    2
    """

    evaluate: Callable[[State], Mapping[Any, float]] = win_chances
    """Gives a value for each seated colour, higher being better, in any state, ended ones too."""
    depth: int = field(default=1, kw_only=True)
    """The rolls to look ahead. 0 judges the move alone.

    Each costs about ten times the last, or a hundred times with two dice.
    """
    width: int = field(default=4, kw_only=True)
    """How many plays of a roll to look past: those that *evaluate* likes best."""

    def __attrs_post_init__(self) -> None:
        checked_count("depth", self.depth, 0)
        checked_count("width", self.width, 1)
        if not callable(self.evaluate):
            raise LudoError(f"evaluate must be a function of a state, not {quote(self.evaluate)}")

    def __call__(self, state: State, moves: Sequence[SomeMove], rng: Random) -> SomeMove:
        """Return the move of the highest expected value. `heuristic` settles a tie."""
        check_question(state, moves, rng)
        evaluate: Callable[[State], Values] = self._checked_values
        if weights := weights_behind(self.evaluate, state.rules):
            evaluate = partial(place_chances, place=open_place(state), weights=weights)
        choices, ways = distinct(state, moves), WAYS[state.rules.dice]
        if len(choices) == 1:
            return choices[0]

        # The transposition table. It lasts for one decision, so a bot keeps no memory.
        @cache
        def expected(state: State, depth: int) -> Values:
            if depth == 0 or state.is_over:
                return evaluate(state)
            outcomes = []
            for roll in ways:
                results = [_key(then) for _, then in successors(state, roll)]
                values = looking_past(state, results, depth - 1).values()
                outcomes.append(max(values, key=partial(_to_mover, state)))
            weighed = list(zip(ways.values(), outcomes, strict=True))
            return {
                color: fsum(count * values[color] for count, values in weighed) / ways.total()
                for color in state.tokens
            }

        def looking_past(state: State, results: list[State], depth: int) -> dict[State, Values]:
            if len(results) > self.width:
                results.sort(key=lambda then: -_to_mover(state, expected(then, 0)))
            return {then: expected(then, depth) for then in results[: self.width]}

        plays = {_key(apply(state, move)): move for move in choices}
        found = looking_past(state, list(plays), self.depth)
        expected.cache_clear()  # It refers to itself, so it would wait for the collector.
        worth = {plays[then]: _to_mover(state, values) for then, values in found.items()}
        best = max(worth.values())
        return heuristic(state, [move for move in choices if worth.get(move) == best], rng)

    def _checked_values(self, state: State) -> Values:
        values = self.evaluate(state)
        given = values if isinstance(values, Mapping) else {}
        if not all(_is_number(given.get(color)) for color in state.tokens):
            raise LudoError(
                f"an evaluation must map {listed(state.players)} to a finite number each, "
                f"not return {quote(values)}"
            )
        return values


search: Final = Search()


def check_can_play(bot: object, rules: Ruleset) -> None:
    """Refuse *rules* if the bot plays by weights that were not trained with them."""
    weights_behind(bot.evaluate if isinstance(bot, Search) else bot, rules)


def _key(state: State) -> State:
    # An extra rule may remember a token by its index, which sorting would change.
    return state if state.rules.extra_rules else state.canonical()


def _to_mover(state: State, values: Values) -> float:
    return values[state.turn] + (values[partner(state.turn)] if state.rules.teams else 0)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and isfinite(value)


def roll_luck(
    state: State,
    roll: Roll,
    *,
    off_board_chance: float = 0.0,
    evaluate: Callable[[State], Mapping[Color, float]] = win_chances,
) -> dict[Color, float]:
    """Return what *roll* adds to each player's chance of winning.

    That is the chance after the roll's best move, less the mean of that over all rolls. It
    averages zero, however good the network is and whatever is then played. So taking it off a
    result narrows the spread, and leaves the mean as it was.

    A roll off the board counts only if the rules punish it and *off_board_chance* expects it.
    """
    chances = roll_chances(state.rules, off_board_chance=off_board_chance)
    if roll is OFF_BOARD and roll not in chances:
        return dict.fromkeys(state.players, 0.0)
    judged = cache(evaluate)  # Rolls that cannot be played all lead to one state.
    best = {
        other: max(
            (judged(then) for _, then in successors(state, other)),
            key=lambda outcome: outcome[state.turn],
        )
        for other in chances
    }
    return {
        color: best[roll][color] - fsum(chances[other] * best[other][color] for other in chances)
        for color in state.players
    }


def game_luck(
    state: State, moves: Iterable[Move], *, off_board_chance: float = 0.0
) -> dict[Color, float]:
    """Return the sum of `roll_luck` over every roll of a game that begins in *state*."""
    totals = dict.fromkeys(state.players, 0.0)
    for move in moves:
        for color, luck in roll_luck(state, move.throw, off_board_chance=off_board_chance).items():
            totals[color] += luck
        state = apply(state, move)
    return totals
