"""Dice that players can check afterwards, by commit and reveal."""

from __future__ import annotations

import hashlib
import hmac
import re
import secrets
from itertools import chain
from typing import TYPE_CHECKING, Final, Self

from attrs import field, frozen

from ludo_rules import OFF_BOARD, Color, Dice, FormatError, InvalidRollError, Roll, State
from ludo_rules._internal import as_roll, checked_switch
from ludo_rules._json.fields import by_color, nullable, short_text, within

from ._entries import Amend, DieRoll

if TYPE_CHECKING:
    from ._match import Match

MAX_SEED: Final = 256
_SCHEME: Final = "ludo-dice-1"
_FAIR_BYTES: Final = 252  # The largest multiple of 6 that a byte can count to.
_DOES_NOT_FOLLOW: Final = (
    "which does not follow from the secret. Either the match was restored without the seeds that "
    "it began with, or the host chose that roll and logged it without given=True"
)
_UNVOUCHED: Final = "which the dice cannot vouch for (allow_amendments=True accepts this)"


@frozen(init=False, repr=False)
class DiceSecret:
    """The server's secret, from which every roll of one match follows.

    `generate` makes one, and ``DiceSecret(text)`` restores what `reveal` returned. Never use one
    for two matches.

    >>> from ludo_rules.referee import DiceSecret, Match, verify_dice
    >>> secret = DiceSecret.generate()
    >>> match = Match.start(new_game(2), commitment=secret.commitment, seeds={"red": "kofi"})
    >>> match = match.roll("red", secret.roll_for(match), version=0)
    >>> verify_dice(match, secret.reveal())
    1
    """

    commitment: str
    """The SHA-256 of the secret, in hexadecimal. Publish it before you take any seed."""
    _key: bytes = field(eq=False)

    def __init__(self, text: str) -> None:
        if not _is_256_bits(text):
            # Not quoted: it may be all but a digit of a real secret.
            raise InvalidRollError("a dice secret is 64 hexadecimal digits")
        key = bytes.fromhex(text.strip())
        self.__attrs_init__(hashlib.sha256(key).hexdigest(), key)

    @classmethod
    def generate(cls) -> Self:
        """Return a new secret of 256 bits from the operating system."""
        return cls(secrets.token_hex(32))

    def reveal(self) -> str:
        """Return the secret as text: for your own database, and for the players at the end."""
        return self._key.hex()

    def roll_for(self, match: Match) -> Roll:
        """Return the next roll of *match*. It stays the same until a thrown roll is logged.

        If the rolls so far do not follow from this secret and the match's seeds, no record of it
        could ever be verified. That is an `~ludo_rules.InvalidRollError`.
        """
        return self._roll(match, self._check_log(match))

    def _check_log(self, match: Match) -> int:
        """Return how many rolls were thrown, or refuse if one is not this secret's."""
        self._check_commitment(match)
        known = match._moment  # Each roll is checked once, however long the log grows.
        while known.version and known.thrown is None:
            known = known.previous
        thrown = known.thrown or 0
        for moment in match._moment.since(known.version):
            match moment.action:
                case DieRoll(given=False, player=player, roll=roll) if roll is not OFF_BOARD:
                    if roll != self._roll(match, thrown):
                        # The due roll is not named: once the log is mended, it may be the next.
                        rolled = f"entry {moment.version}: {player} rolled {roll}"
                        raise InvalidRollError(f"{rolled}, {_DOES_NOT_FOLLOW}")
                    thrown += 1
        match._moment.thrown = thrown
        return thrown

    def _check_commitment(self, match: Match) -> None:
        if not hasattr(match, "_moment"):
            raise InvalidRollError(f"expected a Match, not a {type(match).__name__}")
        if match.commitment is None:
            raise InvalidRollError("this match has no checkable dice: it began with no commitment")
        if match.commitment != self.commitment:
            raise InvalidRollError(
                f"this is not the match's secret: its SHA-256 is {self.commitment}, "
                f"but the commitment is {match.commitment}"
            )

    def _roll(self, match: Match, thrown: int) -> Roll:
        """Return the roll that follows so many others."""
        if match.state.rules.dice == 1:
            return self._die(match, thrown + 1)
        return as_roll((self._die(match, 2 * thrown + 1), self._die(match, 2 * thrown + 2)))

    def _die(self, match: Match, number: int) -> int:
        head = b"".join(map(_netstring, (_SCHEME, *chain(*match._seeds), str(number))))
        block = 0
        while True:  # A second block is needed once in 2**192 rolls.
            for byte in hmac.digest(self._key, head + _netstring(str(block)), "sha256"):
                if byte < _FAIR_BYTES:
                    return byte % 6 + 1
            block += 1

    def __repr__(self) -> str:
        return f"<DiceSecret with commitment {self.commitment}>"


def checked_dice_terms(
    state: State, commitment: str | None, seeds: object
) -> tuple[str | None, tuple[tuple[Color, str], ...]]:
    """Return a commitment in lower case and the seeds in seat order, or raise `FormatError`."""
    if commitment is not None and not _is_256_bits(commitment):
        # Not quoted, in case it is the secret by mistake.
        raise FormatError("commitment: expected the 64 hexadecimal digits of DiceSecret.commitment")
    given = within("seeds", nullable(by_color(short_text(MAX_SEED))), seeds) or {}
    if given and commitment is None:
        raise FormatError("seeds: they mean nothing without a commitment")
    if absent := [color for color in given if color not in state.tokens]:
        raise FormatError(f"seeds: {absent[0]} is not in this game")
    in_order = tuple((color, given[color]) for color in state.players if color in given)
    return commitment and commitment.strip().lower(), in_order


def _is_256_bits(text: object) -> bool:
    """Tell whether *text* is 64 hexadecimal digits, give or take spaces around them."""
    return isinstance(text, str) and bool(re.fullmatch(r"[0-9a-fA-F]{64}", text.strip()))


def _netstring(text: str) -> bytes:
    data = text.encode()
    return b"%d:%b," % (len(data), data)


def throw(dice: Dice | DiceSecret, match: Match) -> Roll:
    """Return the next roll of *match* from either kind of dice."""
    if isinstance(dice, DiceSecret):
        return dice.roll_for(match)
    # Any other roll would spoil the record, and nobody would know until the game was over.
    if match.commitment is not None:
        raise InvalidRollError("this match has checkable dice: give its DiceSecret as the dice")
    if not isinstance(dice, Dice):
        raise InvalidRollError(f"expected Dice or a DiceSecret, not a {type(dice).__name__}")
    return Dice.throw(dice, match.state.rules)  # A subclass may have its own use for the name.


def verify_dice(
    match: Match,
    secret: DiceSecret | str,
    *,
    allow_off_board: bool = False,
    allow_amendments: bool = False,
) -> int:
    """Check *secret* and every roll of the match, and return the number of rolls checked.

    A secret that does not fit the commitment is an `~ludo_rules.InvalidRollError`, and so is a roll
    that does not follow from it. A player should also check that `Match.commitment` is the
    published one, and that `Match.seeds` holds their own seed.

    :param allow_off_board: Pass over throws off the board, which these dice never give. Allow
        them if your players may throw off the board on purpose.
    :param allow_amendments: Pass over amendments and given rolls. With those a host can decide a
        game, so read each one in the log.
    """
    checked_switch("allow_off_board", allow_off_board)
    checked_switch("allow_amendments", allow_amendments)
    dice = secret if isinstance(secret, DiceSecret) else DiceSecret(secret)
    dice._check_commitment(match)
    checked = 0
    for moment in match._moment.since():
        place = f"entry {moment.version}"
        match moment.action:
            case Amend() if not allow_amendments:
                raise InvalidRollError(f"{place}: the host amended the game, {_UNVOUCHED}")
            case DieRoll(given=True, player=player, roll=roll) if not allow_amendments:
                gave = f"the host gave {player} the roll {roll!r}"
                raise InvalidRollError(f"{place}: {gave}, {_UNVOUCHED}")
            case DieRoll(roll=roll) if allow_off_board and roll is OFF_BOARD:
                pass
            case DieRoll(given=False, player=player, roll=roll):
                due, checked = dice._roll(match, checked), checked + 1
                if roll != due:
                    gives = f"the secret gives {due} for roll {checked}"
                    raise InvalidRollError(f"{place}: {player} rolled {roll!r}, but {gives}")
    return checked
