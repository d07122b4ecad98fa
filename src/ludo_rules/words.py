"""Sentences for players, in any language.

Every text that a player reads comes from one *catalogue*: a mapping from keys to templates with
named fields. `tell`, `Ruleset.describe <ludo_rules.Ruleset.describe>` and the pictures take one
for each call. What it lacks is said in `ENGLISH`.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import groupby
from string import Formatter
from typing import Any, NamedTuple, get_args

from ludo_rules import (
    OFF_BOARD,
    YARD,
    Action,
    Captured,
    Color,
    Event,
    ExtraRoll,
    Finished,
    GameOver,
    IllegalMoveError,
    LudoError,
    Move,
    Moved,
    Pass,
    Passed,
    Placed,
    ReachedHome,
    Reason,
    Resign,
    Resigned,
    Roll,
    Skip,
    State,
    TokenMove,
    TurnChanged,
    Withdrawn,
    events_for,
    find_move,
)
from ludo_rules._core.words.english import ENGLISH
from ludo_rules._core.words.wording import Phrase, Wording, checked_catalogue, phrase
from ludo_rules._internal import check_state, did_you_mean, listed, quote

__all__ = ["ENGLISH", "catalogue_faults", "tell"]


# Of the reasons that a player's tokens give, the most telling comes first.
_CAUSES = (
    *(Reason.BLOCKED, Reason.FILTERED, Reason.OWN_TOKEN),
    *(Reason.OVERSHOOTS, Reason.NEEDS_ENTRY_ROLL),
)
_KICKS = ("back_kick", "side_kick", "home_kick")


class _Clause(NamedTuple):
    """A player's deed, or a whole sentence if there is no player."""

    player: Color | None
    words: Phrase


def tell(
    what: object,
    *,
    state: State | None = None,
    names: Mapping[Any, str] | None = None,
    catalogue: Mapping[str, str] | None = None,
    with_roll: bool = False,
) -> str:
    """Return an event, a list of events, a log entry, a move or a refusal in a player's words.

    >>> from ludo_rules.words import tell
    >>> tell(Captured("green", 1, 20, by="red"), names={"red": "Ama", "green": "Kofi"})
    "Ama captures Kofi's token 1."
    >>> state = State(tokens={"red": [2, -1, -1, -1], "yellow": [31] * 4}, turn="red", rules=LUDU)
    >>> tell(legal_moves(state, 4)[0], state=state, with_roll=True)
    'red rolls a 4 and cannot move (blocked by yellow).'

    :param state: The state in which it was done. With it, a move is told with all that it does,
        and a pass with its cause.
    :param names: Players' names by colour, to stand in place of the colours.
    :param catalogue: Other templates, such as those of another language.
    :param with_roll: Begin a move or pass with its roll, which a log has as an entry of its own.
    """
    wording = Wording(catalogue, names)
    if state is not None:
        check_state(state)
    if isinstance(what, IllegalMoveError):
        return wording.say(vars(what).get("_phrase", str(what)))
    said = map(wording.say, _sentences(_clauses(what, state, with_roll)))
    return reduce(lambda first, last: wording("sentence.more", first=first, last=last), said)


def _clauses(what: Any, state: State | None, with_roll: bool) -> Iterator[_Clause]:
    if isinstance(what, get_args(Event)):
        yield _of_event(what, state)
        return
    if (
        isinstance(what, tuple | list)
        and what
        and all(isinstance(e, get_args(Event)) for e in what)
    ):
        yield from _of_events(what, None, state) or [_of_event(what[-1], state)]
        return
    # An entry is known by its fields, because the referee builds on this module's layer.
    action, events = getattr(what, "action", what), getattr(what, "events", ())
    move = action if isinstance(action, TokenMove | Pass) else None
    if move and with_roll:
        yield _of_roll(move.player, move.throw)
    if isinstance(action, get_args(Action)):
        events = events or (events_for(state, action) if state else _plain_events(action))
        if with_roll and move and move.roll is OFF_BOARD:
            events = events[1:]  # The throw has said it.
    elif hasattr(action, "roll") and hasattr(action, "player"):
        yield _of_roll(action.player, action.roll)
    elif hasattr(action, "ranking") and not isinstance(action, State):
        yield _Clause(None, phrase("sentence.ended"))
    else:
        raise LudoError(f"tell takes an event, a log entry, a move or a refusal, not {quote(what)}")
    yield from _of_events(events, move, state)


def _plain_events(action: Action) -> tuple[Event, ...]:
    """Return what an action says of itself, without a state to play it in."""
    if isinstance(action, Resign):
        return (Resigned(action.player),)
    if isinstance(action, Skip):
        return (Passed(action.player, "skipped"),)
    if isinstance(action, Pass):
        return (Passed(action.player, "off_board" if action.roll is OFF_BOARD else "no_move"),)
    return tuple(Moved(s.player, s.token, s.source, [s.target]) for s in action.steps)


def catalogue_faults(catalogue: Mapping[str, str]) -> list[str]:
    """Return each key or field that a catalogue lacks, or that it has and English does not.

    A key ``"house.<name>"`` translates the description of a filter or rule of your own.

    >>> from ludo_rules.words import ENGLISH, catalogue_faults
    >>> catalogue_faults({**ENGLISH, "deed.enter": "sort un pion"})
    ["'deed.enter' lacks {token}"]
    """
    checked_catalogue(catalogue)
    faults = [f"{key!r} is missing" for key in ENGLISH if key not in catalogue]
    for key, template in catalogue.items():
        if not (isinstance(key, str) and isinstance(template, str)):
            faults.append(f"{quote(key)} and its template must both be text")
        elif key in ENGLISH:
            faults += (f"{key!r} {fault}" for fault in _template_faults(template, ENGLISH[key]))
        elif not key.startswith("house."):
            faults.append(f"{key!r} is not a key{did_you_mean(key, ENGLISH)}")
    return faults


def _template_faults(template: str, english: str) -> Iterator[str]:
    try:
        ours, due = _fields(template), _fields(english)
    except ValueError:
        yield "has a brace that is not closed"
        return
    for verb, fields in ("lacks", due - ours), ("has the unknown", ours - due):
        if fields:
            yield f"{verb} {listed(f'{{{field}}}' for field in sorted(fields))}"


def _fields(template: str) -> set[str]:
    return {field for _, field, _, _ in Formatter().parse(template) if field is not None}


def _sentences(clauses: Iterable[_Clause]) -> Iterator[Phrase]:
    """Join the deeds that one player does in a row into one sentence."""
    for player, run in groupby(clauses, key=lambda clause: clause.player):
        said = [clause.words for clause in run]
        yield from said if player is None else [phrase("sentence.deeds", player=player, deeds=said)]


def _of_roll(player: Color, roll: Roll) -> _Clause:
    """Tell a throw."""
    if isinstance(roll, tuple):
        return _deed(player, "roll_two", high=roll[0], low=roll[1])
    return (
        _deed(player, "roll_off_board") if roll is OFF_BOARD else _deed(player, "roll", roll=roll)
    )


def _of_events(events: Iterable[Event], move: Move | None, state: State | None) -> list[_Clause]:
    """Tell the events of one action, less those that go without saying after the others."""
    steps = iter(move.steps if move else ())
    clauses: list[_Clause] = []
    for event in events:
        if isinstance(event, Moved):
            step = next(steps, None)
            clauses.append(_moved(event, step.rule if step else None, state))
        elif isinstance(event, Passed) and isinstance(move, Pass) and state:
            clauses.append(_passed(event, move, state))
        elif isinstance(event, ReachedHome) and clauses and _names_home(clauses[-1].words):
            continue
        elif not isinstance(event, TurnChanged):
            clauses.append(_of_event(event, state))
    return clauses


def _names_home(said: Phrase) -> bool:
    homes = phrase("position.home"), phrase("put.home")
    return said.key == "deed.capturer_goes_home" or any(v in homes for v in said.fields.values())


def _of_event(event: Event, state: State | None) -> _Clause:
    """Tell one event. With a *state* of the game, a position off the usual way has a name."""
    match event:
        case Moved():
            return _moved(event, None, state)
        case Captured(victim, token, _, by):
            return _deed(by, "capture", victim=victim, token=token)
        case Placed():
            return _placed(event, state)
        case ReachedHome(player, token):
            return _deed(player, "home", token=token)
        case Passed(player, "third_six") if state and state.rules.dice == 2:
            return _deed(player, "third_lucky_roll")
        case Passed(player, reason):
            return _deed(player, reason)
        case ExtraRoll(player, reasons):
            is_retry = reasons in (("another_try",), ("rethrow",))
            return _deed(player, reasons[0] if is_retry else "extra_roll")
        case TurnChanged(player):
            return _sentence("turn", player=player)
        case Finished(player):
            return _deed(player, "finish")
        case Resigned(player):
            return _deed(player, "resign")
        case Withdrawn(player, token):
            return _sentence("withdrawn", player=player, token=token)
        case GameOver(winners):
            return _sentence("winner" if len(winners) == 1 else "winners", winners=winners)


def _moved(event: Moved, rule: str | None, state: State | None) -> _Clause:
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


def _placed(event: Placed, state: State | None) -> _Clause:
    player, token = event.player, event.token
    target = _position(player, event.target, state)
    if event.reason == "jump":
        return _deed(player, "jump", token=token, target=target)
    if event.reason in ("repel", "capturer_goes_home"):
        return _deed(player, event.reason, token=token)
    place = {"position.yard": phrase("put.yard"), "position.home": phrase("put.home")}
    where = place.get(target.key, phrase("put.on", position=target))
    return _sentence("placed", rule=event.reason, player=player, token=token, place=where)


def _passed(event: Passed, move: Pass, state: State) -> _Clause:
    if event.reason == "no_move":
        refusals = {error.reason: error for error in _refusals(state, move.roll)}
        for reason in _CAUSES:
            if reason in refusals:
                return _deed(event.player, "no_move_because", cause=_cause(refusals[reason], state))
    return _of_event(event, state)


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
        if (cell := board.cell(color, position) or 0) < board.track_length:
            return phrase("position.behind_start")
        seat, cells_in = divmod(cell - board.track_length, board.column_length)
        return phrase("position.column", owner=board.colors[seat], depth=cells_in + 1)
    return phrase("position.number", position=position)


def _deed(player: Color, key: str, /, **fields: object) -> _Clause:
    return _Clause(player, phrase(f"deed.{key}", **fields))


def _sentence(key: str, /, **fields: object) -> _Clause:
    return _Clause(None, phrase(f"sentence.{key}", **fields))
