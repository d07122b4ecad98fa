"""What a client may ask for."""

from collections.abc import Mapping
from typing import Any, Final, Literal

import attrs
from attrs import field, frozen

from ludo_rules import FormatError
from ludo_rules._internal import quote, whole
from ludo_rules._json.fields import (
    Json,
    Reader,
    integers,
    nullable,
    number,
    read_fields,
    read_kind,
    within,
)
from ludo_rules._json.text import parsed

MAX_SIZE: Final = 4096


@frozen(repr=False)
class Request:
    """What a client asks for, for `Match.handle`. It cannot name a roll or a colour.

    The fields of a move are the arguments of `~ludo_rules.find_move`.
    """

    kind: Literal["roll", "move", "resign"]
    """What to do. Only the host may skip, end or amend, because a player could gain by that."""
    version: int | None = None
    """The version of the match that the client saw. A resignation needs none, and ignores it."""
    token: int | None = None
    """For a move, the token's index. None passes."""
    target: int | None = None
    """Where the token must end. This picks among its several moves."""
    die: int | None = field(default=None, kw_only=True)
    """Which of the two dice that the server threw is played first."""
    then_token: int | None = field(default=None, kw_only=True)
    """The token that plays the second die."""
    then_target: int | None = field(default=None, kw_only=True)
    """Where that second step must end."""

    def __attrs_post_init__(self) -> None:
        # Or a client that left its version out would opt out of the check.
        within("version", nullable(number(0)) if self.kind == "resign" else number(0), self.version)

    def __repr__(self) -> str:
        shown = attrs.asdict(self, filter=lambda a, value: not a.kw_only or value is not None)
        return f"Request({', '.join(f'{name}={value!r}' for name, value in shown.items())})"


def _any_number(value: object) -> int:
    # Which numbers are tokens and targets is for the rules to say, with their own reasons.
    if (checked := whole(integers(value))) is None:
        raise FormatError(f"expected a whole number or null, not {quote(value)}")
    return checked


_DETAILS: Final = ("target", "die", "then_token", "then_target")
_READERS: Final[Mapping[str, Mapping[str, Reader[Any]]]] = {
    "roll": {"version": number(0)},
    "move": {"version": number(0), **dict.fromkeys(("token", *_DETAILS), nullable(_any_number))},
    "resign": {"version": nullable(number(0))},
}
_THE_SERVERS_TO_SAY: Final = {
    "roll": "the server throws the die",
    "player": "the server knows who is asking",
}


def parse_request(data: Json) -> Request:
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
    optional = ["version"] if kind == "resign" else _DETAILS
    return Request(kind, **read_fields(members, _READERS[kind], optional))
