"""Filling in the templates of a catalogue."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..errors import IllegalMoveError, LudoError, Reason
from ..inputs import LARGEST_NUMBER, quote, whole
from ..values.colors import Color, checked_color
from ..values.dice import OFF_BOARD
from .english import ENGLISH


class Phrase(NamedTuple):
    """Something to say, in no language yet: a key of the catalogue, and its fields."""

    key: str
    fields: Mapping[str, object]


def phrase(key: str, /, **fields: object) -> Phrase:
    """Return a phrase."""
    return Phrase(key, fields)


class HouseRule(NamedTuple):
    """A filter or extra rule, which has a sentence of its own unless a catalogue gives another."""

    name: str
    description: str | Phrase


class Either(tuple[Any, ...]):
    """Items to be joined by "or". Any other list is joined by "and"."""

    __slots__ = ()


def checked_catalogue(catalogue: Mapping[str, str]) -> Mapping[str, str]:
    """Return a caller's catalogue, or refuse what is not one."""
    if not isinstance(catalogue, Mapping):
        raise LudoError(f"a catalogue maps keys to templates, not {quote(catalogue)}")
    return catalogue


class Wording:
    """A catalogue, and the players' names. What the catalogue lacks is said in English."""

    def __init__(
        self, catalogue: Mapping[str, str] | None = None, names: Mapping[Any, str] | None = None
    ) -> None:
        self._catalogue = ENGLISH if catalogue is None else checked_catalogue(catalogue)
        if names is not None and not (
            isinstance(names, Mapping) and all(isinstance(name, str) for name in names.values())
        ):
            raise LudoError(f"names must map colours to text, not {quote(names)}")
        self.names = {checked_color(color): name for color, name in (names or {}).items()}

    def __call__(self, key: str, /, **fields: object) -> str:
        """Fill in one template."""
        template = self._catalogue.get(key, ENGLISH[key])
        words = {name: self.say(value) for name, value in fields.items()}
        try:
            return template.format_map(words)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise LudoError(
                f"the template for {key!r} cannot be filled in from {sorted(words)}: "
                f"{quote(template)}"
            ) from error

    def say(self, value: object) -> str:
        """Return a phrase, a colour, a list of things or a plain value as text."""
        if isinstance(value, Phrase):
            return self(value.key, **value.fields)
        if isinstance(value, HouseRule):
            return self._house_rule(value)
        if isinstance(value, Color):
            return self.names.get(value) or self(f"color.{value}")
        if isinstance(value, tuple | list):
            return self._listed(value, "list.or" if isinstance(value, Either) else "list.and")
        return self("off_board") if value is OFF_BOARD else str(value)

    def _listed(self, items: tuple[object, ...] | list[object], last_joint: str) -> str:
        text, *more = [self.say(item) for item in items] or [""]
        for count, item in enumerate(more, 1):
            text = self(last_joint if count == len(more) else "list.more", first=text, last=item)
        return text

    def _house_rule(self, rule: HouseRule) -> str:
        translated = self._catalogue.get(key := f"house.{rule.name}")
        if translated is None or translated == ENGLISH.get(key):
            return self.say(rule.description)
        return translated


def shown(value: object) -> int | str:
    """Return what a caller gave, as a field that is safe to print and to send as JSON."""
    number = whole(value, -LARGEST_NUMBER, LARGEST_NUMBER)
    return quote(value) if number is None else number


def refusal(reason: Reason, key: str, /, **fields: object) -> IllegalMoveError:
    """Return a refusal in English, which keeps its phrase so that it can be told again."""
    said = Phrase(f"refusal.{key}", fields)
    details = {name: _as_json(value) for name, value in fields.items()}
    error = IllegalMoveError(Wording().say(said), reason, details)
    vars(error)["_phrase"] = said
    return error


def _as_json(value: object) -> object:
    if isinstance(value, HouseRule):
        return value.description
    if isinstance(value, tuple | list):
        return list(map(_as_json, value))
    return value.value if isinstance(value, Color) or value is OFF_BOARD else value
