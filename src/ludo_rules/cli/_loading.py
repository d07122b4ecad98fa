"""The rules and the game that a command line names."""

import re
import tomllib
from argparse import Namespace
from collections.abc import Mapping
from typing import Any, Final

import attrs

from ludo_rules import ONLINE, PRESETS, FormatError, LudoError, Ruleset
from ludo_rules._internal import did_you_mean, listed, quote
from ludo_rules._json.fields import one_of, read_kind, within
from ludo_rules._json.text import LARGEST_RECORD, decode, parsed
from ludo_rules.formats import parse_position, ruleset_from_json, state_from_json, to_dict
from ludo_rules.referee import Match

from ._arguments import HEADLINE_OPTIONS
from ._files import STDIN, exists, reading
from ._table import Table

_POSITION: Final = re.compile(r"\b(red|green|yellow|blue|turn)\s*[:=]", re.IGNORECASE)


def chosen_rules(args: Namespace, default: Ruleset = ONLINE) -> Ruleset:
    """Return the rules of ``--rules``, or else *default*, as the flags change them."""
    rules = _rules_named(args.rules) if "rules" in args else default
    flags = {option: getattr(args, option) for option in HEADLINE_OPTIONS if option in args}
    return attrs.evolve(rules, **flags)


def _rules_named(name: str) -> Ruleset:
    if name.lower() in PRESETS:
        return PRESETS[name.lower()]
    if name != STDIN and not exists(name):
        raise LudoError(
            f"there are no rules called {name!r}{did_you_mean(name, PRESETS)}: "
            f"choose {listed([*PRESETS, 'a file'], 'or')}"
        )
    with reading(name) as data:
        text = _text(data)
        is_json = text.lstrip().startswith("{") or name.lower().endswith(".json")
        options = parsed(text) if is_json else _toml(text)
        if not isinstance(options, dict):
            raise FormatError(f"expected options by name, not {quote(options)}")
        preset = within("preset", one_of(PRESETS), str(options.pop("preset", "online")).lower())
        return ruleset_from_json(to_dict(PRESETS[preset]) | options)


def _text(data: bytes) -> str:
    """Decode a file. All that counts in one is ASCII, so a comment in a code page does no harm."""
    try:
        text = decode(data, LARGEST_RECORD)
    except FormatError:
        text = decode(data.decode("cp1252", "replace"), LARGEST_RECORD)
    return re.sub(r"\r+\n?", "\n", text)


def _toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))  # As a web page pastes it.
    except (ValueError, RecursionError) as error:
        raise FormatError(f"not valid TOML, whose lines read 'blocks = true': {error}") from None


def load(name: str, args: Namespace, *, record: bool = False) -> Table:
    """Return the game in a file, or a position as a game yet to begin, unless a *record* is due."""
    if not record and _POSITION.search(name) and not exists(name):
        return Table(Match.start(parse_position(name, chosen_rules(args))))
    with reading(name) as data:
        text = _text(data)
        table = _document(parsed(text, LARGEST_RECORD), record) if record or "{" in text else None
    if table is None:
        rules = chosen_rules(args)  # Out here, so that a fault in them is not put down to the game.
        return Table(Match.start(within(name, lambda line: parse_position(line, rules), text)))
    _check_rules(table.match.state.rules, args)
    return table


def _document(document: Any, record: bool) -> Table:
    match read_kind(document, ["saved_game", "match", *([] if record else ["state"])]):
        case "saved_game":
            return Table.from_dict(document)
        case "match":
            return Table(Match.from_json(document))
    return Table(Match.start(state_from_json(document)))


def _check_rules(own: Ruleset, args: Namespace) -> None:
    """Refuse rules that contradict those that a game carries."""
    asked: Mapping[str, Any] = to_dict(chosen_rules(args, own))
    if others := [option for option, value in to_dict(own).items() if asked[option] != value]:
        raise LudoError(f"this game has its own rules, which differ in {listed(others)}")
