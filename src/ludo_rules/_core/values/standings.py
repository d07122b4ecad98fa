"""How a game stands: who meets whom, who may still move, when it is over, and who has won."""

from collections.abc import Sequence
from typing import TypeAlias

from attrs import field, frozen

from ..colors import COLORS, ByColor, Color, partner, typed_by_color
from .board import START, YARD, homes, meetings
from .mappings import EMPTY, NO_NOTES, Notes, Row, Tokens
from .ruleset import ONLINE, Ruleset

Colors: TypeAlias = tuple[Color, ...]
Token: TypeAlias = tuple[Color, int]  # A colour, and an index among its tokens.
Met: TypeAlias = tuple[tuple[Color, int], ...]  # Colours on one cell, each with its position.


@frozen(eq=False, repr=False, weakref_slot=False)
class Standing:
    """The fields of a `State`, which checks them, and what follows from them."""

    tokens: Tokens
    """An immutable mapping from each seated colour, in seat order, to a tuple of positions."""
    turn: Color
    """Who rolls next. When the game ends, it stays as it was."""
    rules: Ruleset = ONLINE
    """The rules in force."""
    sixes: int = 0
    """The 6s that the player to move has just thrown in a row, under ``third_six_forfeits``.

    Under ``bank_sixes`` they are the bank.
    """
    tries: int = 0
    """The throws that the player to move has used up, under ``three_tries``."""
    finished: tuple[Color, ...] = ()
    """Those who have brought enough tokens home, in order."""
    resigned: tuple[Color, ...] = ()
    """Those who have resigned, in order."""
    has_captured: tuple[Color, ...] = ()
    """Under ``capture_first``, those who have captured and so may go home, in seat order."""
    notes: Notes = NO_NOTES
    """What the ruleset's extra rules remember: an immutable mapping from text to simple values.

    A value is None, a boolean, a whole number, text, or a tuple of those, at most four deep.
    As compact JSON, the notes may take 3,000 characters.
    """
    final_ranking: tuple[Color, ...] = ()
    """The ranking with which `end_game` stopped the game. Empty in any other game."""
    tied: bool = False
    """Whether `end_game` stopped a game of ``points`` with a shared win."""
    turns: ByColor[int] = EMPTY
    """Under ``turn_limit``, how many turns each player has had."""
    last_moved: tuple[Color, int] | None = None
    """Under ``third_six_returns``, the colour and index of the token that a third 6 sends back."""
    later_arrivals: ByColor[Color] = EMPTY
    """Under ``barriers``, for each colour with two opponents on its start, the later of them."""
    is_over: bool = field(init=False, eq=False, default=False)
    """Whether the game has ended."""

    @property
    def players(self) -> tuple[Color, ...]:
        """The seated colours in seat order, including those who have left."""
        return tuple(self.tokens)

    @property
    def active(self) -> tuple[Color, ...]:
        """The players who have neither finished nor resigned, in seat order."""
        gone = self.finished + self.resigned
        return tuple([color for color in self.tokens if color not in gone])

    @property
    def scores(self) -> ByColor[int]:
        """Under ``points``, each player's score. Empty in any other game.

        A token scores a point for each step that it has come from its start, and double at home.
        """
        rows = self.tokens.items() if self.rules.points else ()
        return typed_by_color({c: sum([score(self.rules, at) for at in row]) for c, row in rows})

    @property
    def ranking(self) -> tuple[Color, ...]:
        """Every player, best first, at any point of the game.

        Those who finished come first, in order; then the active ones, by score or by the steps
        that they still need; then those who resigned, the last to leave first. A team that has
        won moves to the front. After `end_game`, it is the `final_ranking`.
        """
        if self.final_ranking:
            return self.final_ranking
        racing = sorted(self.active, key=_deficits(self).__getitem__)
        order = (*self.finished, *racing, *reversed(self.resigned))
        winner = self.rules.teams and _team_winner(self.finished, self.resigned)
        return team_first(order, winner) if winner else order

    @property
    def winners(self) -> tuple[Color, ...]:
        """The winner, both partners of a team, or all who tie. Empty until the game is over."""
        if self.tied or (is_out_of_turns(self) and not self.finished):
            return leaders(self)
        return self.ranking[: 2 if self.rules.teams else 1] if self.is_over else ()

    @property
    def winner(self) -> Color | None:
        """The first of `winners`, or None."""
        return self.ranking[0] if self.is_over else None


def others_on(state: Standing, color: Color, position: int) -> Met:
    """Return the other colours that a token meets on a position, in seat order."""
    rows = state.tokens._rows
    met: Met = ()
    for seat, theirs in meetings(state.rules.board, color, position):
        if theirs in rows[seat]:
            met += ((COLORS[seat], theirs),)
    return met


def opponents_on(state: Standing, color: Color, position: int) -> Met:
    """Return the opponents that a token meets on a position, in seat order."""
    met = others_on(state, color, position)
    if met and state.rules.teams:
        return tuple([other for other in met if other[0] is not partner(color)])
    return met


def crowd_on(state: Standing, color: Color, position: int) -> int:
    """Return how many tokens of all colours stand on the cell of a position."""
    rows = state.tokens._rows
    count = rows[color.seat].count(position)
    for seat, theirs in meetings(state.rules.board, color, position):
        count += rows[seat].count(theirs)
    return count


def contested_starts(state: Standing) -> dict[Color, Met]:
    """Return each colour on whose start two different opponents stand, with those two."""
    guests = {owner: opponents_on(state, owner, START) for owner in state.tokens}
    return {owner: met for owner, met in guests.items() if len(met) == 2}


def is_in_play(position: int, rules: Ruleset) -> bool:
    """Tell whether a token has left the yard, and is not yet home."""
    return position != YARD and position not in homes(rules.board)


def tokens_home(row: Row, rules: Ruleset) -> int:
    """Return how many of a player's tokens are home."""
    return sum(map(homes(rules.board).__contains__, row))


def tokens_needed(rules: Ruleset) -> int:
    """Return how many tokens a player must bring home."""
    return rules.tokens_to_win or rules.tokens_per_player


def steps_to_finish(row: Row, rules: Ruleset) -> int:
    """Return the steps that a player's leading tokens, as many as must come home, have to go."""
    return sum(sorted(map(rules.board.steps_to_go, row))[: tokens_needed(rules)])


def score(rules: Ruleset, position: int) -> int:
    """Return a token's score: the steps that it has come, and twice that at home."""
    home = rules.board.home
    return 2 * home if position == home else max(0, home - rules.board.steps_to_go(position))


def movable_colors(state: Standing) -> Colors:
    """Return the colours whose tokens the player to move may move. None is left at the finish."""
    player, when = state.turn, state.rules.partner_tokens
    if when == "never":
        return () if player in state.finished else (player,)
    side = tuple([color for color in (player, partner(player)) if color not in state.finished])
    return side if when == "always" else side[:1]


def if_just_moved(state: Standing, token: Token | None) -> Token | None:
    """Return a token if the player to move could have just played a 6 with it, or else None."""
    if token is None or not state.sixes:
        return None
    color, index = token
    is_movable = color is state.turn or color in movable_colors(state)
    return token if is_movable and state.tokens[color][index] != YARD else None


def is_waiting_to_enter(state: Standing) -> bool:
    """Tell whether each token of the player to move is in the yard, or as far home as it can go."""
    board = state.rules.board
    for color in movable_colors(state):
        out = [position for position in state.tokens[color] if position != YARD]
        cells_filled = 1 if board.shared_home else len(out)  # From the far end of the column.
        if not all(board.home - cells_filled < position <= board.home for position in out):
            return False
    return True


def is_decided(state: Standing, finished: Colors, resigned: Colors) -> bool:
    """Tell whether these departures end the game."""
    if state.rules.teams:
        return _team_winner(finished, resigned) is not None
    if finished and not state.rules.play_for_places:
        return True
    return len(state.tokens) - len(finished) - len(resigned) <= 1


def is_out_of_turns(state: Standing) -> bool:
    """Tell whether every active player has had all the turns that the rules allow."""
    limit = state.rules.turn_limit
    return limit is not None and all(state.turns[color] == limit for color in state.active)


def has_ended(state: Standing) -> bool:
    """Tell whether the game is over by its own rules."""
    return is_decided(state, state.finished, state.resigned) or is_out_of_turns(state)


def leaders(state: Standing) -> Colors:
    """Return the best of the active players, and all who are level with them."""
    deficits = _deficits(state)
    best = min(deficits[color] for color in state.active)
    return tuple([color for color in state.active if deficits[color] == best])


def team_first(order: Sequence[Color], winner: Color) -> Colors:
    """Return *order* with the team of *winner* at the front."""
    return tuple(sorted(order, key=lambda color: color not in (winner, partner(winner))))


def _deficits(state: Standing) -> dict[Color, int]:
    """Return what the players are ranked by. Less is better."""
    if state.rules.points:
        return {color: -points for color, points in state.scores.items()}
    return {color: steps_to_finish(row, state.rules) for color, row in state.tokens.items()}


def _team_winner(finished: Colors, resigned: Colors) -> Color | None:
    """Return one player of the team that has won, if one has."""
    if resigned:
        return Color.GREEN if resigned[0] in (Color.RED, Color.YELLOW) else Color.RED
    return next((color for color in finished if partner(color) in finished), None)
