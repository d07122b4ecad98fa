"""What a client may ask for."""

from collections.abc import Mapping
from typing import Any, Final, Literal

import attrs
from attrs import field, frozen

from ludo_rules import Color, FormatError
from ludo_rules._internal import Frozen, checked_color, whole
from ludo_rules._json import fields, parsed
from ludo_rules._json.fields import Json, Readers, nullable, read_fields, within
from ludo_rules._json.records import MAX_STEPS

MAX_SIZE: Final = 4096


def _any_number(value: object) -> int | None:
    # Which numbers are tokens and targets is for the rules to say, with their own reasons.
    if (checked := whole(fields.integers(value))) is None and value is not None:
        fields.expected("a whole number or null", value)
    return checked


_VERSION: Final = fields.number(0)
_STEP: Final[Readers] = {
    **dict.fromkeys(["token", "target", "die"], _any_number),
    "color": nullable(checked_color),
}


def _later_steps(steps: object) -> tuple[Mapping[str, Any], ...]:
    read = fields.list_of(lambda step: Frozen(read_fields(step, _STEP, _STEP)), MAX_STEPS - 1)
    return () if steps is None else tuple(within("then", read, steps))


@frozen(repr=False)
class Request:
    """What a client asks for, for `Match.handle`. It cannot say what was rolled, or who asks.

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
    """With two dice or a bank, the one that is played first."""
    color: Color | None = field(default=None, kw_only=True)
    """Whose token it is, where a player moves two colours."""
    then_token: int | None = field(default=None, kw_only=True)
    """The token that makes the second step."""
    then_target: int | None = field(default=None, kw_only=True)
    """Where that second step must end."""
    then: tuple[Mapping[str, Any], ...] = field(default=(), kw_only=True, converter=_later_steps)
    """All the steps after the first, each with any of ``token``, ``target``, ``die``, ``color``."""

    def __attrs_post_init__(self) -> None:
        # Or a client that left its version out would opt out of the check.
        within("version", nullable(_VERSION) if self.kind == "resign" else _VERSION, self.version)
        if self.then and (self.then_token, self.then_target) != (None, None):
            raise FormatError("give then, or then_token and then_target, but not both")

    def __repr__(self) -> str:
        shown = attrs.asdict(
            self, recurse=False, filter=lambda a, value: not a.kw_only or value != a.default
        )
        return f"Request({', '.join(f'{name}={value!r}' for name, value in shown.items())})"


MOVE_DETAILS: Final = ("target", "die", "color", "then_token", "then_target", "then")
_SECOND_STEP: Final[Readers] = {"then_token": _any_number, "then_target": _any_number}
_READERS: Final[Mapping[str, Readers]] = {
    "roll": {"version": _VERSION},
    "move": {"version": _VERSION, **_STEP, **_SECOND_STEP, "then": fields.unchecked},
    "resign": {"version": nullable(_VERSION)},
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
    kind: Any = fields.read_kind(members, _READERS)
    for key, why in _THE_SERVERS_TO_SAY.items():
        if key in members:
            raise FormatError(f"a request cannot give {key!r}: {why}")
    optional = ["version"] if kind == "resign" else MOVE_DETAILS
    return Request(kind, **read_fields(members, _READERS[kind], optional))
