"""What pictures, bots and extra rules need to know, so that none of them restates a rule."""

from collections.abc import Callable, Hashable, Iterable
from typing import Final, TypeVar

from .colors import Color, partner
from .dice import Roll, checked_die
from .engine.listing import legal_moves
from .errors import LudoError
from .finding import not_a_move
from .inputs import items_of, quote
from .playing import after, apply
from .rules import landing, obstacles, paths
from .rules.plays import has_long_plays
from .values.board import START, YARD, Path, behind_start, is_on_track, meetings
from .values.moves import Move, Pass, TokenMove
from .values.ruleset import Ruleset, is_position
from .values.standings import movable_colors, opponents_on
from .values.state import State, check_state, checked_player, checked_position, checked_token

T = TypeVar("T")
SomeMove = TypeVar("SomeMove", bound=Move)

_LONGEST_LISTING: Final = 100_000  # Far more plays than a roll can have.
_MANY: Final = 200  # In a longer listing, finding a move again costs more than playing it.


def successors(state: State, roll: Roll) -> tuple[tuple[Move, State], ...]:
    """Return each real choice for *roll* with the state that it leads to, for a search.

    If several tokens share a position, only the first is moved. If several plays lead to the same
    `State.canonical`, only the first is given.

    >>> [(move.token, after.tokens["red"]) for move, after in successors(new_game(), 6)]
    [(0, (0, -1, -1, -1))]
    """
    moves = _firsts(legal_moves(state, roll), _shape)
    play = after if state.rules.extra_rules or len(moves) > _MANY else apply
    choices = [(move, play(state, move)) for move in moves]
    may_coincide = len(choices) > 1 and has_long_plays(state.rules)
    return tuple(_firsts(choices, lambda pair: pair[1].canonical()) if may_coincide else choices)


def distinct(state: State, moves: Iterable[SomeMove]) -> list[SomeMove]:
    """Return the first of *moves* for each real choice, as `successors` counts them."""
    choices = _firsts(moves, _shape)
    may_coincide = len(choices) > 1 and has_long_plays(state.rules)
    return _firsts(choices, lambda m: apply(state, m).canonical()) if may_coincide else choices


def forced_move(moves: Iterable[SomeMove], state: State | None = None) -> SomeMove | None:
    """Return the first of *moves* if they leave no real choice, else None.

    Tokens on one position count as one, so a 6 with four tokens in the yard is forced. Given the
    *state*, plays that come to the same count as one too. A lone token is then not asked which of
    two dice goes first, unless that makes a difference.

    >>> forced_move(legal_moves(new_game(), 6)).token
    0
    """
    # As `legal_moves` gives them, they are not worth a copy.
    given = moves if type(moves) is tuple else items_of(moves, most=_LONGEST_LISTING)
    if given is None:
        raise LudoError(f"expected the moves that legal_moves gives, not {quote(moves)}")
    for move in given:
        if not isinstance(move, (TokenMove, Pass)):
            raise not_a_move(move)
    if state is not None:
        check_state(state)
    if len(given) < 2:
        return given[0] if given else None
    first: SomeMove = given[0]
    shape, result = _shape(first), None
    for move in given[1:]:
        if _shape(move) != shape:
            if state is None or not has_long_plays(state.rules):
                return None
            result = result or apply(state, first).canonical()
            if apply(state, move).canonical() != result:
                return None
    return first


def _firsts(items: Iterable[T], kind_of: Callable[[T], Hashable]) -> list[T]:
    firsts: dict[Hashable, T] = {}
    for item in items:
        firsts.setdefault(kind_of(item), item)
    return list(firsts.values())


def _shape(move: Move) -> Hashable:
    """Return what moves share if they differ only in how the tokens are numbered."""
    if move.is_pass:
        return None
    if move.then is None:
        return move.roll, move.color, move.source, move.target
    movers = [(step.color, step.token) for step in move.steps]
    return tuple(
        (step.roll, step.color, step.source, step.target, movers.index(mover))
        for step, mover in zip(move.steps, movers, strict=True)
    )


def opponents(state: State, color: Color | str) -> tuple[Color, ...]:
    """Return the active players who are not on the side of *color*, in seat order.

    >>> opponents(new_game(4, Ruleset(teams=True)), "red")
    ('green', 'blue')
    """
    player = checked_player(state, color)
    return tuple([other for other in state.active if _are_opponents(state.rules, player, other)])


def _are_opponents(rules: Ruleset, one: Color, other: Color) -> bool:
    return one is not other and not (rules.teams and one is partner(other))


def forward_path(state: State, color: Color | str, position: int, die: int) -> Path:
    """Return the positions that a token of *color* on *position* would step on with one die.

    It is empty if the die cannot move such a token. No other token is in its way.

    >>> forward_path(new_game(), "red", 49, 3), forward_path(new_game(), "red", 54, 3)
    ((50, 51, 52), ())
    """
    return paths.forward_path(*_journey(state, color, position, die))


def kick_paths(
    state: State, color: Color | str, position: int, die: int
) -> tuple[tuple[str, Path], ...]:
    """Return the name and path of each kick from *position*, even if it would capture nothing.

    >>> kick_paths(new_game(4, Ruleset(back_kicks=True)), "red", 10, 2)
    (('back_kick', (9, 8)),)
    """
    return tuple(paths.kick_paths(*_journey(state, color, position, die)))


def barred_paths(state: State, die: int, color: Color | str | None = None) -> dict[int, Path]:
    """Return the tokens of the player to move whose way forwards with one die is barred.

    Each comes with its path up to the obstacle. That is an opposing block, a barrier, a full cell
    or, without ``stacking``, a token of its own colour. Where the player moves two colours,
    *color* asks about the partner's tokens.

    >>> state = State(tokens={"red": [2, 9, 9, 9], "yellow": [31] * 4}, turn="red", rules=LUDU)
    >>> barred_paths(state, 5)
    {0: (3, 4, 5)}
    """
    check_state(state)
    mover = (*movable_colors(state), state.turn)[0]
    color = checked_player(state, mover if color is None else color)
    return _barred(state, color, checked_die(die), paths.gait_of(state, color))


def barred_bonuses(state: State, bonus: int, color: Color) -> dict[int, Path]:
    """Return what `barred_paths` does, for a bonus."""
    return _barred(state, color, bonus, paths.BONUS)


def _barred(state: State, color: Color, count: int, gait: int) -> dict[int, Path]:
    barred = {}
    for token, source in enumerate(state.tokens[color]):
        path = paths.forward_path(state.rules, source, count, gait)
        if path and obstacles.why_barred(state, color, token, path):
            in_the_way = obstacles.blockers(state, color, path)
            barred[token] = path[: path.index(in_the_way[0][1]) + 1] if in_the_way else path
    return barred


def block_positions(state: State) -> tuple[tuple[Color, int], ...]:
    """Return the owner and position of each block, or under ``barriers`` of each barrier.

    >>> block_positions(new_game(2, attrs.evolve(LUDU, tokens_out=2)))
    (('red', 0), ('yellow', 0))
    """
    check_state(state)
    rules = state.rules
    return tuple(
        (color, at)
        for color, row in (state.tokens.items() if rules.blocks or rules.barriers else ())
        for at in sorted(set(row))
        if obstacles.is_stack(state, color, at)
        # A stack that nobody can reach is none.
        and (rules.barriers or rules.home_kicks or is_on_track(rules.board, at))
    )


def is_protected(state: State, color: Color | str, token: int, by: Color | str) -> bool:
    """Tell whether a token cannot be captured where it stands by any token of *by*.

    That is so on a safe square, in a block or a safe pair, and on a cell that *by* never visits.
    It is also so beside tokens that keep *by* off the cell, as a partner's block does.

    >>> state = State(tokens={"red": [8, 9, 25, 52], "yellow": [YARD] * 4}, turn="red")
    >>> [is_protected(state, "red", token, by="yellow") for token in range(4)]
    [True, False, True, True]
    """
    (owner, token), hunter = checked_token(state, color, token), checked_player(state, by)
    rules, position = state.rules, state.tokens[owner][token]
    goal = dict(meetings(rules.board, owner, position)).get(hunter.seat)
    if goal is None or not (is_position(rules, goal) and _are_opponents(rules, owner, hunter)):
        return True
    if goal == behind_start(rules.board) and paths.gait_of(state, hunter) != paths.LAPPING:
        return True  # Only a token that laps comes by there.
    row = state.tokens[hunter]
    if rules.barriers and goal == START:
        return (
            YARD not in row or obstacles.ousted(state, hunter, row.index(YARD), goal) is not owner
        )
    if obstacles.blockers(state, hunter, (goal,)) or obstacles.is_full(state, hunter, 0, goal):
        return True
    guards = opponents_on(state, hunter, goal) if rules.repel else [(owner, position)]
    return any(landing.is_protected(state, *at, on_movers_start=goal == START) for at in guards)


def _journey(state: State, color: Color | str, at: int, die: int) -> tuple[Ruleset, int, int, int]:
    """Return the rules, position, die and gait that decide a token's paths, all checked."""
    gait = paths.gait_of(state, checked_player(state, color))
    return state.rules, checked_position(state, at), checked_die(die), gait
