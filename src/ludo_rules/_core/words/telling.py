"""What happened, as phrases."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ..errors import IllegalMoveError, Reason
from ..play.finding import find_move
from ..values import events as ev
from ..values.actions import Move, Pass
from ..values.board import YARD
from ..values.colors import Color
from ..values.dice import OFF_BOARD, Roll
from ..values.state import State
from .wording import Phrase, phrase

# Of the reasons that a player's tokens give, the most telling comes first.
_CAUSES = (
    *(Reason.BLOCKED, Reason.FILTERED, Reason.OWN_TOKEN),
    *(Reason.OVERSHOOTS, Reason.NEEDS_ENTRY_ROLL),
)
_KICKS = ("back_kick", "side_kick", "home_kick")


class Clause(NamedTuple):
    """A player's deed, or a whole sentence if there is no player."""

    player: Color | None
    words: Phrase


def sentences(clauses: Iterable[Clause]) -> Iterator[Phrase]:
    """Join the deeds that one player does in a row into one sentence."""
    for player, run in groupby(clauses, key=lambda clause: clause.player):
        said = [clause.words for clause in run]
        yield from said if player is None else [phrase("sentence.deeds", player=player, deeds=said)]


def of_roll(player: Color, roll: Roll) -> Clause:
    """Tell a throw."""
    if isinstance(roll, tuple):
        return _deed(player, "roll_two", high=roll[0], low=roll[1])
    return (
        _deed(player, "roll_off_board") if roll is OFF_BOARD else _deed(player, "roll", roll=roll)
    )


def of_events(events: Iterable[ev.Event], move: Move | None, state: State | None) -> list[Clause]:
    """Tell the events of one action, less those that go without saying after the others."""
    steps = iter(move.steps if move else ())
    clauses: list[Clause] = []
    for event in events:
        if isinstance(event, ev.Moved):
            step = next(steps, None)
            clauses.append(_moved(event, step.rule if step else None, state))
        elif isinstance(event, ev.Passed) and isinstance(move, Pass) and state:
            clauses.append(_passed(event, move, state))
        elif isinstance(event, ev.ReachedHome) and clauses and _names_home(clauses[-1].words):
            continue
        elif not isinstance(event, ev.TurnChanged):
            clauses.append(of_event(event, state))
    return clauses


def _names_home(said: Phrase) -> bool:
    homes = phrase("position.home"), phrase("put.home")
    return said.key == "deed.capturer_goes_home" or any(v in homes for v in said.fields.values())


def of_event(event: ev.Event, state: State | None) -> Clause:
    """Tell one event. With a *state* of the game, a position off the usual way has a name."""
    match event:
        case ev.Moved():
            return _moved(event, None, state)
        case ev.Captured(victim, token, _, by):
            return _deed(by, "capture", victim=victim, token=token)
        case ev.Placed():
            return _placed(event, state)
        case ev.ReachedHome(player, token):
            return _deed(player, "home", token=token)
        case ev.Passed(player, "third_six") if state and state.rules.dice == 2:
            return _deed(player, "third_lucky_roll")
        case ev.Passed(player, reason):
            return _deed(player, reason)
        case ev.ExtraRoll(player, reasons):
            is_retry = reasons in (("another_try",), ("rethrow",))
            return _deed(player, reasons[0] if is_retry else "extra_roll")
        case ev.TurnChanged(player):
            return _sentence("turn", player=player)
        case ev.Finished(player):
            return _deed(player, "finish")
        case ev.Resigned(player):
            return _deed(player, "resign")
        case ev.Withdrawn(player, token):
            return _sentence("withdrawn", player=player, token=token)
        case ev.GameOver(winners):
            return _sentence("winner" if len(winners) == 1 else "winners", winners=winners)


def _moved(event: ev.Moved, rule: str | None, state: State | None) -> Clause:
    player, token, target = event.player, event.token, (event.source, *event.path)[-1]
    if event.source == YARD and rule is None:
        return _deed(player, "enter", token=token)
    way = {
        "source": _position(player, event.source, state),
        "target": _position(player, target, state),
    }
    if rule is None or rule in _KICKS:
        return _deed(player, rule or "move", token=token, **way)
    return _deed(player, "rule", token=token, rule=rule, **way)


def _placed(event: ev.Placed, state: State | None) -> Clause:
    player, token = event.player, event.token
    target = _position(player, event.target, state)
    if event.reason == "jump":
        return _deed(player, "jump", token=token, target=target)
    if event.reason in ("repel", "capturer_goes_home"):
        return _deed(player, event.reason, token=token)
    place = {"position.yard": phrase("put.yard"), "position.home": phrase("put.home")}
    where = place.get(target.key, phrase("put.on", position=target))
    return _sentence("placed", rule=event.reason, player=player, token=token, place=where)


def _passed(event: ev.Passed, move: Pass, state: State) -> Clause:
    if event.reason == "no_move":
        refusals = {error.reason: error for error in _refusals(state, move.roll)}
        for reason in _CAUSES:
            if reason in refusals:
                return _deed(event.player, "no_move_because", cause=_cause(refusals[reason], state))
    return of_event(event, state)


def _refusals(state: State, roll: Roll) -> Iterator[IllegalMoveError]:
    for token in reversed(range(state.rules.tokens_per_player)):
        for die in roll if isinstance(roll, tuple) else [None]:
            try:
                find_move(state, roll, token, die=die)
            except IllegalMoveError as error:
                yield error


def _cause(error: IllegalMoveError, state: State) -> Phrase:
    match error.reason:
        case Reason.BLOCKED:
            return phrase("cause.blocked", blockers=list(map(Color, error.details["blockers"])))
        case Reason.FILTERED:
            return phrase("cause.filtered", filter=error.details["filter"])
        case Reason.NEEDS_ENTRY_ROLL:
            return phrase(
                "cause.needs_one_or_six" if state.rules.one_to_start else "cause.needs_six"
            )
    return phrase(f"cause.{error.reason}")


def _position(color: Color, position: int, state: State | None) -> Phrase:
    board = state.rules.board if state else None
    if position == YARD:
        return phrase("position.yard")
    if board and board.shared_home and position == board.home:
        return phrase("position.home")
    if board and position > board.home:
        if (column := board._column(position)) is None:
            return phrase("position.behind_start")
        seats_on, depth = column
        owner = board.colors[(color.seat + seats_on) % board.arms]
        return phrase("position.column", owner=owner, depth=depth)
    return phrase("position.number", position=position)


def _deed(player: Color, key: str, /, **fields: object) -> Clause:
    return Clause(player, phrase(f"deed.{key}", **fields))


def _sentence(key: str, /, **fields: object) -> Clause:
    return Clause(None, phrase(f"sentence.{key}", **fields))
