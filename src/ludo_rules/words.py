"""Sentences for players, in any language.

Every text that a player reads comes from one *catalogue*: a mapping from keys to templates with
named fields. `tell`, `Ruleset.describe <ludo_rules.Ruleset.describe>` and the pictures take one
for each call. What it lacks is said in `ENGLISH`.
"""

from collections.abc import Iterator, Mapping
from functools import reduce
from string import Formatter
from typing import Any, get_args

from ._core.errors import IllegalMoveError, LudoError
from ._core.inputs import did_you_mean, listed, quote
from ._core.play.narration import events_for
from ._core.values.actions import Action, Pass, Resign, Skip, TokenMove
from ._core.values.dice import OFF_BOARD
from ._core.values.events import Event, Moved, Passed, Resigned
from ._core.values.state import State, check_state
from ._core.words import telling
from ._core.words.english import ENGLISH
from ._core.words.wording import Wording, checked_catalogue, phrase

__all__ = ["ENGLISH", "catalogue_faults", "tell"]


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
    said = map(wording.say, telling.sentences(_clauses(what, state, with_roll)))
    return reduce(lambda first, last: wording("sentence.more", first=first, last=last), said)


def _clauses(what: Any, state: State | None, with_roll: bool) -> Iterator[telling.Clause]:
    if isinstance(what, get_args(Event)):
        yield telling.of_event(what, state)
        return
    if (
        isinstance(what, tuple | list)
        and what
        and all(isinstance(e, get_args(Event)) for e in what)
    ):
        yield from telling.of_events(what, None, state) or [telling.of_event(what[-1], state)]
        return
    # An entry is known by its fields, because the referee builds on this module's layer.
    action, events = getattr(what, "action", what), getattr(what, "events", ())
    move = action if isinstance(action, TokenMove | Pass) else None
    if move and with_roll:
        yield telling.of_roll(move.player, move.throw)
    if isinstance(action, get_args(Action)):
        events = events or (events_for(state, action) if state else _plain_events(action))
        if with_roll and move and move.roll is OFF_BOARD:
            events = events[1:]  # The throw has said it.
    elif hasattr(action, "roll") and hasattr(action, "player"):
        yield telling.of_roll(action.player, action.roll)
    elif hasattr(action, "ranking") and not isinstance(action, State):
        yield telling.Clause(None, phrase("sentence.ended"))
    else:
        raise LudoError(f"tell takes an event, a log entry, a move or a refusal, not {quote(what)}")
    yield from telling.of_events(events, move, state)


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
