"""Filling in the templates of a catalogue."""

from collections.abc import Callable, Mapping
from string import Formatter
from typing import Any, NamedTuple, TypeAlias

from .colors import Color, checked_color
from .dice import OFF_BOARD
from .english import ENGLISH
from .errors import IllegalMoveError, LudoError, Reason
from .inputs import LARGEST_NUMBER, quote, whole

Catalogue: TypeAlias = Mapping[str, str | Callable[..., str]]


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


def checked_catalogue(catalogue: Catalogue) -> Catalogue:
    """Return a caller's catalogue, or refuse what is not one."""
    if not isinstance(catalogue, Mapping):
        raise LudoError(f"a catalogue maps keys to templates, not {quote(catalogue)}")
    return catalogue


def fields_of(template: str) -> set[str]:
    """Return the names in a template's braces."""
    return {field for _, field, _, _ in Formatter().parse(template) if field is not None}


class Wording:
    """A catalogue, and the players' names. What the catalogue lacks is said in English.

    A key that extends another, as ``deed.roll.you`` does ``deed.roll``, is a *variant* of it. A
    catalogue that translates a key, but not its variant, speaks with the key that it has.
    """

    def __init__(
        self, catalogue: Catalogue | None = None, names: Mapping[Any, str] | None = None
    ) -> None:
        self._catalogue = {} if catalogue is None else checked_catalogue(catalogue)
        names = {} if names is None else names
        if not (isinstance(names, Mapping) and all(isinstance(n, str) for n in names.values())):
            raise LudoError(f"names must map colours to text, not {quote(names)}")
        self.names = {checked_color(color): name for color, name in names.items()}

    def __call__(self, key: str, /, **fields: object) -> str:
        """Fill in one template."""
        key = self._key_for(key)
        template = self._catalogue.get(key, ENGLISH[key])
        if callable(template):
            return self._called(key, template, fields)
        words = {name: self.say(value) for name, value in fields.items()}
        try:
            return template.format_map(words)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise LudoError(
                f"the template for {key!r} cannot be filled in from {sorted(words)}: "
                f"{quote(template)}"
            ) from error

    def has(self, *variants: str) -> bool:
        """Tell whether no other key has to stand in for any of *variants*."""
        return all(self._key_for(variant) == variant for variant in variants)

    def _key_for(self, variant: str) -> str:
        """Return *variant*, or the key that has to stand in for it in this catalogue."""
        key = variant
        while self._catalogue and key in ENGLISH:
            if self._translates(key):
                return key
            key = key.rpartition(".")[0]
        return variant

    def _translates(self, key: str) -> bool:
        # A catalogue may be a copy of the English one, with some of its templates replaced.
        return key in self._catalogue and self._catalogue[key] != ENGLISH.get(key)

    def _called(self, key: str, function: Callable[..., str], fields: Mapping[str, object]) -> str:
        # Numbers stay numbers, since a plural is chosen by them.
        given = {
            name: value if type(value := fields[name]) is int else self.say(value)
            for name in sorted(fields_of(ENGLISH.get(key, "")))
        }
        try:
            text = function(**given)
        except TypeError as error:
            raise LudoError(f"the function for {key!r} failed on {given}: {error}") from error
        if not isinstance(text, str):
            raise LudoError(f"the function for {key!r} must return text, not {quote(text)}")
        return text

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
        if not self._translates(key := f"house.{rule.name}"):
            return self.say(rule.description)
        translated = self._catalogue[key]
        return self._called(key, translated, {}) if callable(translated) else translated


def shown(value: object) -> int | str:
    """Return what a caller gave, as a field that is safe to print and to send as JSON."""
    number = whole(value, -LARGEST_NUMBER, LARGEST_NUMBER)
    return quote(value) if number is None else number


def refusal(reason: Reason, key: str = "", /, **fields: object) -> IllegalMoveError:
    """Return a refusal that can be told again in any language. Its key defaults to the reason."""
    said = Phrase(f"refusal.{key or reason}", fields)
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
