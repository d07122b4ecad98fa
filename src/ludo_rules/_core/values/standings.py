"""How far each player has come, when a game is over, and who stands where."""

from collections.abc import Sequence

from ..colors import Color, partner
from .board import YARD, homes
from .mappings import Row
from .ruleset import Ruleset
from .setup import Setup


def is_in_play(position: int, rules: Ruleset) -> bool:
    """Tell whether a token has left the yard, and is not yet home."""
    return position != YARD and position not in homes(rules.board)


def tokens_home(row: Row, rules: Ruleset) -> int:
    """Return how many of a player's tokens are home."""
    return sum(map(homes(rules.board).__contains__, row))


def tokens_needed(rules: Ruleset) -> int:
    """Return how many tokens a player must bring home."""
    return rules.tokens_to_win or rules.tokens_per_player


def has_finished(row: Row, rules: Ruleset) -> bool:
    """Tell whether a player has brought enough tokens home."""
    return tokens_home(row, rules) == tokens_needed(rules)


def steps_to_finish(row: Row, rules: Ruleset) -> int:
    """Return the steps that a player's leading tokens, as many as must come home, have to go."""
    return sum(sorted(map(rules.board.steps_to_go, row))[: tokens_needed(rules)])


def score(rules: Ruleset, position: int) -> int:
    """Return a token's score: the steps that it has come, and twice that at home."""
    home = rules.board.home
    return 2 * home if position == home else max(0, home - rules.board.steps_to_go(position))


def scores(state: Setup) -> dict[Color, int]:
    """Return each player's score, in a game of points."""
    rows = state.tokens.items() if state.rules.points else ()
    return {color: sum([score(state.rules, at) for at in row]) for color, row in rows}


def active(state: Setup) -> tuple[Color, ...]:
    """Return the players who have neither finished nor resigned."""
    gone = state.finished + state.resigned
    return tuple([color for color in state.tokens if color not in gone])


def movable_colors(state: Setup) -> tuple[Color, ...]:
    """Return the colours whose tokens the player to move may move. None is left at the finish."""
    player, when = state.turn, state.rules.partner_tokens
    if when == "never":
        return () if player in state.finished else (player,)
    side = tuple([color for color in (player, partner(player)) if color not in state.finished])
    return side if when == "always" else side[:1]


def could_have_moved(state: Setup, color: Color, token: int) -> bool:
    """Tell whether the player to move could have just made a step with a token."""
    is_movable = color is state.turn or color in movable_colors(state)
    return is_movable and state.tokens[color][token] != YARD


def is_waiting_to_enter(state: Setup) -> bool:
    """Tell whether each token of the player to move is in the yard, or as far home as it can go."""
    board = state.rules.board
    for color in movable_colors(state):
        out = [position for position in state.tokens[color] if position != YARD]
        cells_filled = 1 if board.shared_home else len(out)  # From the far end of the column.
        if not all(board.home - cells_filled < position <= board.home for position in out):
            return False
    return True


def is_decided(state: Setup, finished: tuple[Color, ...], resigned: tuple[Color, ...]) -> bool:
    """Tell whether these departures end the game."""
    if state.rules.teams:
        return _team_winner(finished, resigned) is not None
    if finished and not state.rules.play_for_places:
        return True
    return len(state.tokens) - len(finished) - len(resigned) <= 1


def is_out_of_turns(state: Setup) -> bool:
    """Tell whether every active player has had all the turns that the rules allow."""
    limit = state.rules.turn_limit
    return limit is not None and all(state.turns[color] == limit for color in active(state))


def has_ended(state: Setup) -> bool:
    """Tell whether the game is over by its own rules."""
    return is_decided(state, state.finished, state.resigned) or is_out_of_turns(state)


def ranking(state: Setup) -> tuple[Color, ...]:
    """Return every player, best first."""
    if state.final_ranking:
        return state.final_ranking
    racing = sorted(active(state), key=_deficits(state).__getitem__)
    order = (*state.finished, *racing, *reversed(state.resigned))
    if state.rules.teams and (winner := _team_winner(state.finished, state.resigned)):
        return team_first(order, winner)
    return order


def winners(state: Setup) -> tuple[Color, ...]:
    """Return who has won a game that is over. A game that ran out of time can be shared."""
    if state.tied or (is_out_of_turns(state) and not state.finished):
        return leaders(state)
    return ranking(state)[: 2 if state.rules.teams else 1]


def leaders(state: Setup) -> tuple[Color, ...]:
    """Return the best of the active players, and all who are level with them."""
    deficits = _deficits(state)
    best = min(deficits[color] for color in active(state))
    return tuple([color for color in active(state) if deficits[color] == best])


def team_first(order: Sequence[Color], winner: Color) -> tuple[Color, ...]:
    """Return *order* with the team of *winner* at the front."""
    return tuple(sorted(order, key=lambda color: color not in (winner, partner(winner))))


def _deficits(state: Setup) -> dict[Color, int]:
    """Return what the players are ranked by. Less is better."""
    if state.rules.points:
        return {color: -points for color, points in scores(state).items()}
    return {color: steps_to_finish(row, state.rules) for color, row in state.tokens.items()}


def _team_winner(finished: tuple[Color, ...], resigned: tuple[Color, ...]) -> Color | None:
    """Return one player of the team that has won, if one has."""
    if resigned:
        return Color.GREEN if resigned[0] in (Color.RED, Color.YELLOW) else Color.RED
    return next((color for color in finished if partner(color) in finished), None)
