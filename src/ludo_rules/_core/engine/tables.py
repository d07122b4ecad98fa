"""The answers of the rules that depend on no other token, so that a roll costs a few look-ups.

An entry is worked out when it is first needed, and only the latest rulesets keep their tables.
"""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Final, TypeAlias

import attrs

from ..colors import COLORS, Color, partner
from ..dice import FACES, Pair
from ..rules import paths
from ..rules.landing import encounters
from ..rules.plays import has_long_plays
from ..values.board import YARD, Path, Place, meetings
from ..values.declaring import STEPS, changes, draft_of
from ..values.mappings import Row, Tokens
from ..values.moves import Moves, Pass, TokenMove
from ..values.options import MAX_TOKENS
from ..values.ruleset import ONLINE, Ruleset

Steps: TypeAlias = Callable[[Row], Moves]  # Gives the forward steps of a row of tokens.
Kick: TypeAlias = tuple[str, Path, tuple[Place, ...]]  # A name, a path and its possible victims.


class Tables:
    """The tables of one ruleset."""

    def __init__(self, rules: Ruleset) -> None:
        has_plugins = rules.filters or rules.extra_rules
        #: The ruleset without filters and extra rules, as they themselves get it.
        self.plain = attrs.evolve(rules, filters=(), extra_rules=()) if has_plugins else rules
        #: The rolls that are plain numbers.
        self.faces = frozenset(FACES if rules.dice == 1 else ())
        self.has_bonuses = bool(rules.capture_steps or rules.home_steps)
        #: Whether every play is one step by a token of the player's own.
        self.is_one_step = not has_long_plays(rules) and rules.partner_tokens == "never"
        self.has_gaits = len(paths.gaits(rules)) > 1
        has_offers = any(rule.moves is not None for rule in rules.extra_rules)
        #: Whether a token can have more than its forward step.
        self.adds_steps = paths.has_kicks(rules) or has_offers
        #: Whether the plays of a die are the forward steps of the player's tokens, and all of them.
        self.is_plain_race = self.is_one_step and not changes(rules, STEPS)
        #: By seat: the player's own tokens.
        self.seats = [Mover(rules, color, color) for color in rules.board.colors]


class Mover:
    """One colour's tokens, as one player moves them."""

    def __init__(self, rules: Ruleset, player: Color, color: Color) -> None:
        self._rules, self.player, self.color = rules, player, color
        moves_partner = color is player and rules.partner_tokens != "never"
        self.partner: Mover = Mover(rules, player, partner(color)) if moves_partner else self
        #: By gait and die, and by bonus.
        self.forward = [[self._steps(die, gait) for die in range(7)] for gait in range(paths.BONUS)]
        self.bonus = cache(partial(self._steps, gait=paths.BONUS))
        #: The kicks that might be made from a source, and the step of one that is.
        self.kicks, self.kick = cache(self._kicks), cache(self.step)
        #: By roll: the moves of a player who can only pass.
        self.passes = cache(lambda roll: (Pass(player=player, roll=roll),))

    def _steps(self, count: int, gait: int) -> Steps:
        # Plain dicts by token and source, and no loop: anything else takes twice as long.
        by_token: list[dict[int, Moves]] = [{}, {}, {}, {}]
        first, second, third, fourth = by_token

        def of_four(row: Row) -> Moves:
            a, b, c, d = row
            try:
                return first[a] + second[b] + third[c] + fourth[d]
            except KeyError:
                return of_any(row)

        def of_any(row: Row) -> Moves:
            steps: Moves = ()
            for token, source in enumerate(row):
                if source not in by_token[token]:
                    path = paths.forward_path(self._rules, source, count, gait)
                    found = (self.step(count, token, source, path),) if path else ()
                    by_token[token][source] = found
                steps += by_token[token][source]
            return steps

        return of_four if self._rules.tokens_per_player == MAX_TOKENS else of_any

    def _kicks(self, source: int, die: int, gait: int) -> list[Kick]:
        board, kicks = self._rules.board, paths.kick_paths(self._rules, source, die, gait)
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
        object.__setattr__(step, "_path", path)
        object.__setattr__(step, "_obstacles", self._obstacles(path))
        object.__setattr__(step, "_meetings", encounters(self._rules, self.color, source, path[-1]))
        return step

    def _obstacles(self, path: Path) -> int:
        """Return a bit for each place where a stack might bar a path."""
        rules = self._rules
        if not (rules.blocks or rules.barriers):
            return 0
        places = {place for at in path for place in meetings(rules.board, self.color, at)}
        if rules.barriers:
            places |= {(self.color.seat, at) for at in path}
        return sum(1 << position * len(COLORS) + seat for seat, position in places)


_tables_for: Final = lru_cache(maxsize=32)(Tables)
# The ruleset that was used last, which is found again without hashing. The pair is replaced
# whole, so another thread can only make it miss.
latest: Final = [(ONLINE, _tables_for(ONLINE))]


def tables_of(rules: Ruleset) -> Tables:
    """Return the tables of a ruleset."""
    used, tables = latest[0]
    if used is not rules:
        latest[0] = rules, (tables := _tables_for(rules))
    return tables


def stacks_of(tokens: Tokens) -> int:
    """Return a bit for each place where one colour has several tokens, and note it with them."""
    stacks = 0
    for seat, row in enumerate(tokens._rows):
        for position in row:
            if position != YARD and row.count(position) > 1:
                stacks |= 1 << position * len(COLORS) + seat
    tokens._stacks = stacks
    return stacks


_Draft: Final = draft_of(TokenMove)


def joined(
    step: TokenMove, then: TokenMove | None, dice: Pair | None = None, thrown: int | None = None
) -> TokenMove:
    """Return the play that begins with *step*."""
    play = _Draft()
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
    play._meetings = step._meetings
    play.__class__ = TokenMove
    return play  # type: ignore[no-any-return]
