"""From one state to the next, and which moves are really different choices."""

from collections.abc import Hashable, Iterable
from typing import Final, TypeVar

from .colors import Color
from .dice import Roll
from .engine.listing import last, legal_moves, only_walks
from .engine.plugins import edits
from .errors import LudoError
from .finding import check_game_is_on, checked_leaver, checked_move, not_a_move
from .inputs import items_of, quote
from .rules import turns
from .rules.landing import do
from .rules.plays import has_long_plays, walk
from .values.events import Captured
from .values.mappings import put
from .values.moves import Action, Move, Pass, Resign, Skip, TokenMove
from .values.state import State, amend, check_state

SomeMove = TypeVar("SomeMove", bound=Move)

_LONGEST_LISTING: Final = 100_000  # Far more plays than a roll can have.
_MANY: Final = 200  # In a longer listing, finding a move again costs more than playing it.


def apply(state: State, move: Move) -> State:
    """Return the state after *move*, or raise an `IllegalMoveError` that says why not.

    The move is always checked, but its roll is taken on trust: a server that must not trust
    it uses `ludo_rules.referee.Match`.

    >>> state = new_game(2)
    >>> apply(state, find_move(state, 6, 0))
    State(tokens={'red': (0, -1, -1, -1), 'yellow': (-1, -1, -1, -1)}, turn='red', sixes=1)
    """
    # This runs on every roll, so it spells out the usual cases of `checked_move` and `only_walks`:
    # the move was just listed, and its effect need not be worked out.
    listed_for, moves = last[0]
    for listed in moves if listed_for is state else ():
        if listed is move:
            break
    else:
        move = checked_move(state, move)
    if move.is_pass:
        return after(state, move)
    tokens, step = state.tokens, move
    while (meetings := step._meetings) is not None:
        for seat, theirs in meetings:
            if theirs in tokens._rows[seat]:
                return after(state, move)
        tokens = put(tokens, step.color, step.token, step.target)
        if step.then is None:
            roll = move.dice or move.thrown or move.roll
            if roll == 6 or (move.dice and turns.is_lucky(state.rules, roll)):
                return turns.same_turn(state, tokens, roll, move)
            then = turns.next_turn(state, tokens)
            return turns.counting_the_turn(state, then) if state.rules.turn_limit else then
        step = step.then
    return after(state, move)


def after(state: State, move: Move) -> State:
    """Return the state after one of the moves that `legal_moves` gave for it."""
    if move.is_pass:
        then = turns.after_pass(state, move.roll)
    elif move.then is None:
        board, events = do(state, move)
        then = turns.after_play(board, move, events)
    else:
        events = ()
        for _, board, more in walk(state, move):  # noqa: B007 - The last board counts.
            events += more
        then = turns.after_play(board, move, events)
    return _settled(state, move, then)


def _settled(state: State, action: Action, then: State) -> State:
    """Let the extra rules change the next state, and then count the turn."""
    if state.rules.extra_rules and (changed := edits(state, action, then)):
        then = changed[-1].state
    return turns.counting_the_turn(state, then) if state.rules.turn_limit else then


def captures(state: State, move: Move) -> tuple[tuple[Color, int], ...]:
    """Return the ``(color, token)`` pairs that *move* captures.

    >>> state = State(tokens={"red": [28, 5, 5, 5], "yellow": [YARD, 4, 9, 9]}, turn="red")
    >>> captures(state, find_move(state, 2, 0))
    (('yellow', 1),)
    """
    move = checked_move(state, move)
    if move.is_pass or (move.then is None and only_walks(state, move)):
        return ()
    events = [event for *_, more in walk(state, move) for event in more]
    return tuple([(event.player, event.token) for event in events if isinstance(event, Captured)])


def resign(state: State, player: Color | str) -> State:
    """Return the state after *player* resigns, on their turn or not.

    >>> resign(new_game(2), "red").winner
    'yellow'
    """
    action = Resign(player=checked_leaver(state, player))
    return _settled(state, action, interrupted(state, action))


def skip_turn(state: State) -> State:
    """Return the state after the player to move loses the turn, as on a time-out.

    >>> skip_turn(new_game(4)).turn
    'green'
    """
    check_game_is_on(state)
    action = Skip(player=state.turn)
    return _settled(state, action, interrupted(state, action))


def interrupted(state: State, action: Resign | Skip) -> State:
    """Return the state after a legal skip or resignation, before it is settled."""
    if isinstance(action, Skip):
        return turns.next_turn(state, state.tokens)
    leaver = action.player
    return turns.after_leaving(amend(state, resigned=(*state.resigned, leaver)), leaver)


def successors(state: State, roll: Roll) -> tuple[tuple[Move, State], ...]:
    """Return each real choice for *roll* with the state that it leads to, for a search.

    If several tokens share a position, only the first is moved. If several plays lead to the same
    `State.canonical`, only the first is given.

    >>> [(move.token, after.tokens["red"]) for move, after in successors(new_game(), 6)]
    [(0, (0, -1, -1, -1))]
    """
    moves = _unlike(legal_moves(state, roll))
    play = after if state.rules.extra_rules or len(moves) > _MANY else apply
    choices = [(move, play(state, move)) for move in moves]
    return tuple(_merged(choices) if has_long_plays(state.rules) else choices)


def distinct(state: State, moves: Iterable[SomeMove]) -> list[SomeMove]:
    """Return the first of *moves* for each real choice, as `successors` counts them."""
    choices = _unlike(moves)
    if len(choices) < 2 or not has_long_plays(state.rules):
        return choices
    return [move for move, _ in _merged((move, apply(state, move)) for move in choices)]


def _merged(choices: Iterable[tuple[SomeMove, State]]) -> Iterable[tuple[SomeMove, State]]:
    firsts: dict[State, tuple[SomeMove, State]] = {}
    for choice in choices:
        firsts.setdefault(choice[1].canonical(), choice)
    return firsts.values()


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
    first, shape = given[0], _shape(given[0])
    others = (move for move in given if _shape(move) != shape)
    if state is not None and has_long_plays(state.rules):
        result = apply(state, first).canonical()
        others = (move for move in others if apply(state, move).canonical() != result)
    return None if any(others) else first


def _unlike(moves: Iterable[SomeMove]) -> list[SomeMove]:
    """Return the first of each set of moves that differ only in how the tokens are numbered."""
    firsts: dict[Hashable, SomeMove] = {}
    for move in moves:
        firsts.setdefault(_shape(move), move)
    return list(firsts.values())


def _shape(move: Move) -> Hashable:
    if move.is_pass:
        return None
    if move.then is None:
        return move.roll, move.color, move.source, move.target
    movers = [(step.color, step.token) for step in move.steps]
    return tuple(
        (step.roll, step.color, step.source, step.target, movers.index(mover))
        for step, mover in zip(move.steps, movers, strict=True)
    )
