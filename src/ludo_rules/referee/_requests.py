"""What a client may ask for."""

from collections.abc import Mapping
from typing import Any, Final, Literal

from attrs import frozen

from ludo_rules import FormatError
from ludo_rules._core.inputs import quote, whole
from ludo_rules.formats._fields import Reader, nullable, number, read_fields, read_kind, within
from ludo_rules.formats._text import parsed

MAX_SIZE: Final = 4096


@frozen
class Request:
    """A client's wish, for `Match.handle`. It has no room for a die value or a colour."""

    kind: Literal["roll", "move", "resign"]
    """What to do. Skipping is the server's alone: a player could dodge a move with it."""
    version: int
    """The version of the match that the client saw."""
    token: int | None = None
    """For a move, the token's index. None passes."""
    target: int | None = None
    """For a move, where the client expects the token to end, if it says."""

    def __attrs_post_init__(self) -> None:
        # Or a client that left its version out would opt out of the check.
        within("version", number(0), self.version)


def _any_number(value: object) -> int:
    # Which numbers are tokens and targets is for the rules to say, with their own reasons.
    if (checked := whole(value)) is None:
        raise FormatError(f"expected a whole number or null, not {quote(value)}")
    return checked


_VERSION: Final[Mapping[str, Reader[Any]]] = {"version": number(0)}
_READERS: Final[Mapping[str, Mapping[str, Reader[Any]]]] = {
    "roll": _VERSION,
    "move": {**_VERSION, "token": nullable(_any_number), "target": nullable(_any_number)},
    "resign": _VERSION,
}
_THE_SERVERS_TO_SAY: Final = {
    "roll": "the server throws the die",
    "player": "the server knows who is asking",
}


def parse_request(data: str | bytes | Mapping[str, Any]) -> Request:
    """Read a client's request, or raise a `~ludo_rules.FormatError`.

    >>> from ludo_rules.referee import parse_request
    >>> parse_request('{"kind": "move", "version": 7, "token": 2}')
    Request(kind='move', version=7, token=2, target=None)
    >>> parse_request('{"kind": "roll", "version": 7, "roll": 6}')
    Traceback (most recent call last):
    ludo_rules.FormatError: a request cannot give 'roll': the server throws the die
    """
    members: Any = parsed(data, MAX_SIZE)
    kind: Any = read_kind(members, _READERS)
    for key, why in _THE_SERVERS_TO_SAY.items():
        if key in members:
            raise FormatError(f"a request cannot give {key!r}: {why}")
    return Request(kind, **read_fields(members, _READERS[kind], optional=["target"]))
