"""A match as JSON: the whole record, and the snapshot for a client."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Final

from ludo_rules import MoveFilter
from ludo_rules.formats import to_dict
from ludo_rules.formats._fields import FORMAT, list_of, read_fields, read_kind, unchecked
from ludo_rules.formats._reading import read_state
from ludo_rules.formats._text import parsed
from ludo_rules.formats._writing import body, plain

from ._entries import Entry
from ._progress import MAX_ENTRIES, Progress
from ._terms import Terms

MAX_SIZE: Final = 2**25  # The longest log takes under a third of this.


def settings(terms: Terms) -> dict[str, Any]:
    """Return the keyword arguments of `Match.start`, which are JSON fields too."""
    return {
        "auto_play": terms.auto_play,
        "commitment": terms.commitment,
        "seeds": {color.value: seed for color, seed in terms.seeds},
    }


def record(terms: Terms, log: Iterable[Entry]) -> dict[str, Any]:
    """Return the body of a saved match. Events follow from the actions, and so are left out."""
    return {
        "kind": "match",
        **settings(terms),
        "initial_state": body(terms.initial_state),
        "entries": [{"number": entry.number, "action": body(entry.action)} for entry in log],
    }


def read(data: object, filters: Iterable[MoveFilter]) -> dict[str, Any]:
    """Return the arguments of `Match.replay` that a saved match holds."""
    members = parsed(data, MAX_SIZE)
    read_kind(members, ["match"])
    optional: dict[str, Any] = dict.fromkeys(["auto_play", "commitment", "seeds"], unchecked)
    required: dict[str, Any] = {
        "initial_state": partial(read_state, filters),
        "entries": list_of(unchecked, MAX_ENTRIES),
    }
    return read_fields(members, required | optional, optional)


def snapshot(terms: Terms, progress: Progress) -> dict[str, Any]:
    """Return a snapshot. It spells out the result, for clients that cannot work it out."""
    state = progress.state
    return {
        "format": FORMAT,
        "kind": "snapshot",
        "version": progress.version,
        "state": to_dict(state),
        "pending_roll": plain(progress.roll),
        "moves": list(map(to_dict, progress.moves)),
        "is_over": state.is_over,
        "winners": plain(state.winners),
        "ranking": plain(state.ranking),
        **settings(terms),
    }
