"""The answers of the rules that depend on no other token, so that a roll costs a few look-ups.

An entry is worked out when it is first needed, and only the latest rulesets keep their tables.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from operator import getitem
from typing import Any, Final, TypeAlias, TypeVar

import attrs

from ..colors import COLORS, Color, partner
from ..dice import FACES, Pair, Roll
from ..rules.paths import bonus_path, forward_path, kick_paths
from ..rules.plays import has_long_plays
from ..values.board import Path, Place, cell_of, homes, meetings
from ..values.mappings import Row, Tokens
from ..values.moves import Listed, Moves, Pass, TokenMove
from ..values.options import MAX_TOKENS
from ..values.ruleset import ONLINE, Ruleset

K = TypeVar("K")
V = TypeVar("V")

Steps: TypeAlias = Callable[[Row], Moves]  # Gives the forward steps of a row of tokens.
Kick: TypeAlias = tuple[str, Path, tuple[Place, ...]]  # A name, a path and its possible victims.


class Table(dict[K, V]):
    """The answers of a function, each worked out when it is first asked for."""

    __slots__ = ("_function",)

    def __init__(self, function: Callable[[K], V]) -> None:
        self._function = function

    def __missing__(self, key: K) -> V:
        return self.setdefault(key, self._function(key))


class Tables:
    """The tables of one ruleset."""

    __slots__ = ("adds_steps", "faces", "has_long_plays", "plain", "seats")

    def __init__(self, rules: Ruleset) -> None:
        has_plugins = rules.filters or rules.extra_rules
        #: The ruleset without filters and extra rules, as they themselves get it.
        self.plain = attrs.evolve(rules, filters=(), extra_rules=()) if has_plugins else rules
        #: The rolls that are plain numbers.
        self.faces = frozenset(FACES if rules.dice == 1 else ())
        self.has_long_plays = has_long_plays(rules)
        kicks = rules.back_kicks or rules.side_kicks or rules.home_kicks
        #: Whether a token can have more than its forward step.
        self.adds_steps = kicks or any(rule.moves is not None for rule in rules.extra_rules)
        #: By the seat of the player: their own tokens, and under teams the partner's.
        self.seats = Table[int, Mover](lambda seat: Mover(rules, COLORS[seat], COLORS[seat]))


class Mover:
    """One colour's tokens, as one player moves them."""

    __slots__ = (
        *("_rules", "bonus", "color", "forward", "kicks", "lapping", "partner", "passes", "player"),
    )

    def __init__(self, rules: Ruleset, player: Color, color: Color) -> None:
        self._rules, self.player, self.color = rules, player, color
        moves_partner = color is player and rules.partner_tokens != "never"
        self.partner: Mover = Mover(rules, player, partner(color)) if moves_partner else self
        #: By pips, by pips for as long as the colour must lap, and by bonus.
        self.forward = Table(partial(self._steps, partial(forward_path, laps=False)))
        self.lapping = Table(partial(self._steps, partial(forward_path, laps=True)))
        self.bonus = Table(partial(self._steps, bonus_path))
        #: By whether it must lap and die, and then by source.
        self.kicks = Table[tuple[bool, int], Table[int, list[Kick]]](
            lambda key: Table(partial(self._kicks, *key))
        )
        #: By roll: the moves of a player who can only pass.
        self.passes = Table[Roll, tuple[Pass]](lambda roll: (Pass(player=player, roll=roll),))

    def _steps(self, path_of: Callable[[Ruleset, int, int], Path], pips: int) -> Steps:
        roll = pips if path_of is bonus_path else min(pips, 6)  # A 6 that counts 7 is still a 6.
        paths = Table[int, Path](lambda source: path_of(self._rules, source, pips))

        def from_source(token: int, source: int) -> Moves:
            path = paths[source]
            return (self.step(roll, token, source, path),) if path else ()

        by_token = [Table(partial(from_source, token)) for token in range(MAX_TOKENS)]
        first, second, third, fourth = by_token

        def of_four(row: Row) -> Moves:  # Spelt out, because a loop takes twice as long.
            a, b, c, d = row
            return first[a] + second[b] + third[c] + fourth[d]

        def of_fewer(row: Row) -> Moves:
            return sum(map(getitem, by_token, row), ())

        return of_four if self._rules.tokens_per_player == MAX_TOKENS else of_fewer

    def _kicks(self, laps: bool, die: int, source: int) -> list[Kick]:
        board, kicks = self._rules.board, kick_paths(self._rules, source, die, laps=laps)
        return [(name, path, meetings(board, self.color, path[-1])) for name, path in kicks]

    def step(
        self, roll: int, token: int, source: int, path: Path, rule: str | None = None
    ) -> TokenMove:
        """Return a step that knows its path."""
        step = TokenMove(
            player=self.player,
            color=self.color,
            roll=roll,
            token=token,
            source=source,
            target=path[-1],
            rule=rule,
        )
        cells = {cell_of(self._rules.board, self.color, at) for at in path}
        object.__setattr__(step, "_path", path)
        object.__setattr__(step, "_cells", sum(1 << cell for cell in cells if cell is not None))
        object.__setattr__(step, "_meetings", self._quiet_unless_met(source, path[-1]))
        return step

    def _quiet_unless_met(self, source: int, target: int) -> tuple[Place, ...] | None:
        """Return where another colour makes a step more than a walk, or None if it is anyway."""
        rules, board = self._rules, self._rules.board
        left, cell = cell_of(board, self.color, source), cell_of(board, self.color, target)
        reaches_home = target in homes(board) and source not in homes(board)
        changes_arrivals = rules.barriers and not board.start_squares.isdisjoint((left, cell))
        if reaches_home or changes_arrivals or cell in rules.jump_squares or rules.extra_rules:
            return None
        is_peaceful = cell in rules.safe_squares and not (rules.repel or rules.barriers)
        return () if is_peaceful else meetings(board, self.color, target)


_tables_for: Final = lru_cache(maxsize=32)(Tables)
# The ruleset that was used last, which is found again without hashing. The pair is replaced
# whole, so another thread can only make it miss.
latest: Final = [(ONLINE, Tables(ONLINE))]


def tables_of(rules: Ruleset) -> Tables:
    """Return the tables of a ruleset."""
    used, tables = latest[0]
    if used is not rules:
        latest[0] = rules, (tables := _tables_for(rules))
    return tables


def stacks_of(rules: Ruleset, tokens: Tokens) -> int:
    """Return a bit for each cell on which one colour has several tokens, and note it with them."""
    stacks = 0
    for color, row in zip(COLORS, tokens._rows, strict=False):
        for position in row:
            if position >= 0 and row.count(position) > 1:
                cell = cell_of(rules.board, color, position)
                stacks |= 0 if cell is None else 1 << cell
    tokens._stacks = stacks
    return stacks


class _Draft(Listed):
    """A move's slots without its frozen ``__setattr__``, which costs a call for each field."""

    __slots__ = tuple(attrs.fields_dict(TokenMove))


def joined(
    step: TokenMove, then: TokenMove | None, dice: Pair | None = None, thrown: int | None = None
) -> TokenMove:
    """Return the play that begins with *step*."""
    play: Any = _Draft()
    play.player = step.player
    play.color = step.color
    play.roll = step.roll
    play.token = step.token
    play.source = step.source
    play.target = step.target
    play.dice = dice
    play.thrown = thrown
    play.then = then
    play.rule = step.rule
    play._path = step._path
    play._meetings = None
    play.__class__ = TokenMove
    return play  # type: ignore[no-any-return]
