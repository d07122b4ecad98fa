"""Dice that players can check afterwards, by commit and reveal."""

from __future__ import annotations

import hashlib
import hmac
import secrets
from itertools import chain
from typing import TYPE_CHECKING, Final, Self

from attrs import field, frozen

from ludo_rules import OFF_BOARD, Dice, InvalidRollError, LudoError, Roll
from ludo_rules._internal import as_roll, quote

from ._entries import DieRoll
from ._progress import Progress, faces
from ._terms import is_256_bits

if TYPE_CHECKING:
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
        if not is_256_bits(text):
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
        """Return the next roll of *match*. It stays the same until a roll is logged."""
        self._check_commitment(match)
        return self._roll(match, match._progress.dice)

    def _check_commitment(self, match: Match) -> None:
        if not hasattr(match, "seeds"):
            raise InvalidRollError(f"expected a Match, not a {type(match).__name__}")
        if match.commitment is None:
            raise InvalidRollError("this match has no checkable dice: it began with no commitment")
        if match.commitment != self.commitment:
            raise InvalidRollError(
                f"this is not the match's secret: its SHA-256 is {self.commitment}, "
                f"but the commitment is {match.commitment}"
            )

    def _check_rolls(self, match: Match, since: Progress, *, allow_off_board: bool) -> int:
        """Check every roll of *match* after an earlier moment of it, and return how many."""
        count, dice = 0, since.dice
        for entry in match.since(since.version):
            action = entry.action
            if not isinstance(action, DieRoll) or (allow_off_board and action.roll is OFF_BOARD):
                continue
            if action.roll != (due := self._roll(match, dice)):
                raise InvalidRollError(
                    f"entry {entry.number}: {action.player} rolled {quote(action.roll)}, "
                    f"but the secret gives {due} for roll {dice // len(faces(due)) + 1}"
                )
            count, dice = count + 1, dice + len(faces(due))
        return count

    def _roll(self, match: Match, dice_before: int) -> Roll:
        first = self._die(match, dice_before + 1)
        if match.state.rules.dice == 1:
            return first
        return as_roll((first, self._die(match, dice_before + 2)))

    def _die(self, match: Match, number: int) -> int:
        head = b"".join(map(_netstring, (_SCHEME, *chain(*match.seeds.items()), str(number))))
        block = 0
        while True:  # A second block is needed once in 2**192 rolls.
            for byte in hmac.digest(self._key, head + _netstring(str(block)), "sha256"):
                if byte < _FAIR_BYTES:
                    return byte % 6 + 1
            block += 1

    def __repr__(self) -> str:
        return f"<DiceSecret with commitment {self.commitment}>"


def _netstring(text: str) -> bytes:
    data = text.encode()
    return b"%d:%b," % (len(data), data)


def check_log(dice: Dice | DiceSecret, match: Match) -> None:
    """Refuse to play on if the rolls so far are not the secret's. Each is checked only once."""
    if not (isinstance(dice, DiceSecret) and dice.commitment == match.commitment):
        return
    checked = match._progress
    while checked.previous and checked.checked_for is not match._terms:
        checked = checked.previous
    try:
        dice._check_rolls(match, checked, allow_off_board=True)
    except InvalidRollError as error:
        raise InvalidRollError(
            f"the log does not follow from this secret and these seeds ({error}): "
            "restore a match with the seeds that it began with"
        ) from None
    match._progress.checked_for = match._terms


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


def verify_dice(match: Match, secret: DiceSecret | str, *, allow_off_board: bool = False) -> int:
    """Check *secret* and every roll of the match, and return the number of rolls checked.

    A secret that does not fit the commitment is an `~ludo_rules.InvalidRollError`, and so is a roll
    that does not follow from it. A player should also check that `Match.commitment` is the
    published one, and that `Match.seeds` holds their own seed.

    These dice never leave the board, so such a roll is wrong too. If your players may throw off
    the board on purpose, *allow_off_board* skips those rolls. They do not count as dice thrown.
    """
    if allow_off_board not in (True, False):
        raise LudoError(f"allow_off_board must be True or False, not {quote(allow_off_board)}")
    dice = secret if isinstance(secret, DiceSecret) else DiceSecret(secret)
    dice._check_commitment(match)
    return dice._check_rolls(match, match._progress.at(0), allow_off_board=allow_off_board)
