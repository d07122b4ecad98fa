"""A match as JSON: the whole record, its header, and the snapshot for a client."""

import json
from collections.abc import Iterable
from typing import Any, Final

from ludo_rules import FormatError, Move, MoveFilter, Rule
from ludo_rules._internal import quote
from ludo_rules._json.fields import document, list_of, nested, read_fields, read_kind, unchecked
from ludo_rules._json.records import plain
from ludo_rules._json.text import LARGEST_RECORD, parsed
from ludo_rules.formats import state_from_json, to_dict

from ._entries import Entry
from ._progress import MAX_ENTRIES, Progress
from ._terms import Terms

_SETTINGS: Final = ("auto_play", "commitment", "seeds", "meta")


def settings(terms: Terms) -> dict[str, Any]:
    """Return the keyword arguments of `Match.start`, which are JSON fields too."""
    meta = json.loads(terms.meta)
    return {
        "auto_play": terms.auto_play,
        "commitment": terms.commitment,
        "seeds": {color.value: seed for color, seed in terms.seeds},
        **({"meta": meta} if meta else {}),
    }


def header(terms: Terms) -> dict[str, Any]:
    """Return all of a saved match but its log."""
    return document("header", _opening(terms), is_new=True)


def record(terms: Terms, log: Iterable[Entry]) -> dict[str, Any]:
    """Return a saved match. Events follow from the actions, and so are left out."""
    entries = [entry._fields(with_events=False) for entry in log]
    fields = {**_opening(terms), "entries": entries}
    is_new = any("note" in entry or "format" in entry["action"] for entry in entries)
    return document("match", fields, is_new=is_new or "meta" in fields)


def _opening(terms: Terms) -> dict[str, Any]:
    return {**settings(terms), "initial_state": nested(to_dict(terms.initial_state))}


def read(
    kind: str, data: object, filters: Iterable[MoveFilter], extra_rules: Iterable[Rule]
) -> dict[str, Any]:
    """Return the arguments of `Match.replay` that a saved match or a header holds."""

    def read_state(value: Any) -> object:
        if isinstance(value, str | bytes):  # Or it would be parsed a second time.
            raise FormatError(f"expected a JSON object, not {quote(value)}")
        return state_from_json(value, filters=filters, extra_rules=extra_rules)

    members = parsed(data, LARGEST_RECORD)
    read_kind(members, [kind])
    readers: dict[str, Any] = {"initial_state": read_state}
    if kind == "match":
        readers["entries"] = list_of(unchecked, MAX_ENTRIES)
    return read_fields(members, readers | dict.fromkeys(_SETTINGS, unchecked), _SETTINGS)


def snapshot(terms: Terms, progress: Progress, moves: Iterable[Move]) -> dict[str, Any]:
    """Return a snapshot. It spells out the result, for clients that cannot work it out."""
    state = progress.state
    fields = {
        "version": progress.version,
        "state": to_dict(state),
        "pending_roll": plain(progress.roll),
        "moves": list(map(to_dict, moves)),
        "is_over": state.is_over,
        "winners": plain(state.winners),
        "ranking": plain(state.ranking),
        **settings(terms),
    }
    return document("snapshot", fields, is_new="meta" in fields)
