"""Dice that players can check afterwards, by commit and reveal."""

from __future__ import annotations

import hashlib
import hmac
import re
import secrets
from itertools import chain
from typing import TYPE_CHECKING, Final, Self

from attrs import field, frozen

from ludo_rules import OFF_BOARD, Dice, FormatError, InvalidRollError, LudoError, Roll
from ludo_rules._internal import as_roll, quote

from ._log import Amend, DieRoll

if TYPE_CHECKING:
    from ._log import Moment
    from ._match import Match

_SCHEME: Final = "ludo-dice-1"
_FAIR_BYTES: Final = 252  # The largest multiple of 6 that a byte can count to.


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
        self._check_log(match)
        return self._roll(match, match._moment.dice)

    def _check_log(self, match: Match) -> None:
        """Refuse to play on if the rolls so far are not this secret's. Each is checked once."""
        self._check_commitment(match)
        checked = match._moment
        while checked.version and checked.checked_for is not match._terms:
            checked = checked.previous
        for moment in match._moment.since(checked.version):
            thrown = moment.previous.dice
            if moment.dice > thrown and moment.roll != self._roll(match, thrown):
                # The due roll is not named: once the log is mended, it may be the next one.
                raise InvalidRollError(
                    f"{_rolled(moment)}, which does not follow from the secret. Either the match "
                    "was restored without the seeds that it began with, or the host chose that "
                    "roll and logged it without given=True"
                )
        match._moment.checked_for = match._terms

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

    def _roll(self, match: Match, dice_before: int) -> Roll:
        first = self._die(match, dice_before + 1)
        if match.state.rules.dice == 1:
            return first
        return as_roll((first, self._die(match, dice_before + 2)))

    def _die(self, match: Match, number: int) -> int:
        head = b"".join(map(_netstring, (_SCHEME, *chain(*match._terms.seeds), str(number))))
        block = 0
        while True:  # A second block is needed once in 2**192 rolls.
            for byte in hmac.digest(self._key, head + _netstring(str(block)), "sha256"):
                if byte < _FAIR_BYTES:
                    return byte % 6 + 1
            block += 1

    def __repr__(self) -> str:
        return f"<DiceSecret with commitment {self.commitment}>"


def checked_commitment(value: str) -> str:
    """Return a commitment in lower case, or raise `FormatError`."""
    if not _is_256_bits(value):
        # Not quoted, in case it is the secret by mistake.
        raise FormatError("expected the 64 hexadecimal digits of DiceSecret.commitment")
    return value.strip().lower()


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
    for name, allowed in ("off_board", allow_off_board), ("amendments", allow_amendments):
        if allowed not in (True, False):
            raise LudoError(f"allow_{name} must be True or False, not {quote(allowed)}")
    dice = secret if isinstance(secret, DiceSecret) else DiceSecret(secret)
    dice._check_commitment(match)
    checked = 0
    for moment in match._moment.since(0):
        match moment.action:
            case Amend() | DieRoll(given=True) if not allow_amendments:
                raise InvalidRollError(f"entry {moment.version}: {_hosts_act(moment)}")
            case DieRoll(given=False, roll=roll) if not (allow_off_board and roll is OFF_BOARD):
                checked += 1
                if roll != (due := dice._roll(match, moment.previous.dice)):
                    raise InvalidRollError(
                        f"{_rolled(moment)}, but the secret gives {due} for roll {checked}"
                    )
    return checked


def _rolled(moment: Moment) -> str:
    return f"entry {moment.version}: {moment.state.turn} rolled {quote(moment.roll)}"


def _hosts_act(moment: Moment) -> str:
    gave = f"gave {moment.state.turn} the roll {quote(moment.roll)}"
    act = "amended the game" if isinstance(moment.action, Amend) else gave
    return f"the host {act}, which the dice cannot vouch for (allow_amendments=True accepts this)"
