"""The rules and the game that a command line names."""

import re
from argparse import Namespace
from typing import Final

import attrs

from ludo_rules import ONLINE, SIX_ARMS, LudoError, Ruleset
from ludo_rules._internal import listed
from ludo_rules._json.fields import read_kind, within
from ludo_rules._json.text import LARGEST_RECORD, parsed
from ludo_rules.formats import parse_position, state_from_json
from ludo_rules.referee import Match

from ._arguments import HEADLINE_OPTIONS
from ._files import exists, reading, text_of
from ._rules_file import rules_named
from ._table import Table

_POSITION: Final = re.compile(rf"\b({'|'.join(SIX_ARMS.colors)}|turn)\s*[:=]", re.IGNORECASE)


def chosen_rules(args: Namespace, default: Ruleset = ONLINE) -> Ruleset:
    """Return the rules of ``--rules``, or else *default*, as the flags change them."""
    rules = rules_named(args.rules) if "rules" in args else default
    flags = {option: getattr(args, option) for option in HEADLINE_OPTIONS if option in args}
    return attrs.evolve(rules, **flags)


def load(name: str, args: Namespace, *, record: bool = False) -> Table:
    """Return the game in a file, or a position as a game yet to begin, unless a *record* is due."""
    if not record and _POSITION.search(name) and not exists(name):
        return Table(Match.start(parse_position(name, chosen_rules(args))))
    with reading(name, LARGEST_RECORD) as data:
        text = text_of(data, LARGEST_RECORD)
        # A position may hold JSON too, but only as its notes.
        is_json = record or ("{" in text and not re.match(r"[^{]*\bnotes\s*[:=]\s*\{", text))
        table = _document(text, record) if is_json else None
    if table is None:
        rules = chosen_rules(args)  # Out here, so that a fault in them is not put down to the game.
        return Table(Match.start(within(name, lambda line: parse_position(line, rules), text)))
    _check_rules(table.match.state.rules, args)
    table.as_read = data
    return table


def _document(text: str, record: bool) -> Table:
    document = parsed(text, LARGEST_RECORD)
    match read_kind(document, ["saved_game", "match", *([] if record else ["state"])]):
        case "saved_game":
            return Table.from_dict(document)  # type: ignore[arg-type]
        case "match":
            return Table(Match.from_json(document))  # type: ignore[arg-type]
    return Table(Match.start(state_from_json(text)))  # From the text, for a state's own limit.


def _check_rules(own: Ruleset, args: Namespace) -> None:
    """Refuse rules that contradict those that a game carries."""
    asked = attrs.asdict(chosen_rules(args, own), recurse=False)
    if others := [option for option, value in asked.items() if getattr(own, option) != value]:
        raise LudoError(f"this game has its own rules, which differ in {listed(others)}")
