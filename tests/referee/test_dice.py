"""The expected rolls were worked out from the documented algorithm with ``openssl dgst``."""

import hashlib
import hmac
import pickle
from collections import Counter

import pytest

import ludo_rules as ludo
from ludo_rules.referee import DiceSecret, DieRoll, Match, verify_dice

from ..formats.helpers import complaint
from .helpers import SECRET, SEEDS, actions

COMMITMENT = "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"


def start(seeds=SEEDS, **settings):
    return Match.start(ludo.new_game(2), commitment=COMMITMENT, seeds=seeds, **settings)


def thrown(match, count):
    """Roll so many times. Skipping each choice keeps the game going."""
    for _ in range(count):
        match = match.roll(match.state.turn, SECRET.roll_for(match), version=None)
        if match.moves:
            match = match.skip(match.state.turn, version=None)
    return match


def rolls(match):
    return [action.roll for action in actions(match) if isinstance(action, DieRoll)]


def failure(*args, **kwargs):
    return complaint(*args, **kwargs, error=ludo.InvalidRollError)


def test_the_documented_values():
    assert SECRET.commitment == COMMITMENT
    faces = rolls(thrown(start(auto_play=False), 107))
    assert faces[:10] == [3, 3, 6, 5, 1, 3, 4, 3, 4, 4]
    assert faces[79 - 1] == 3  # Its digest begins fe da: 254 is passed over.
    assert faces[107 - 1] == 6  # Its digest begins fb: 251 is the last byte that counts.


def test_each_face_has_the_same_share_of_bytes_and_a_digest_with_none_is_drawn_again(monkeypatch):
    faces, messages = Counter(), []

    def digest(key, message, name):
        messages.append(message[-9:])
        return bytes([byte] * 32) if len(messages) < 3 else bytes([255, 4] * 16)

    monkeypatch.setattr(hmac, "digest", digest)
    for byte in range(252):  # noqa: B007
        faces[SECRET.roll_for(start())] += 1
        messages.clear()
    assert faces == dict.fromkeys(range(1, 7), 42)
    byte = 252
    assert SECRET.roll_for(start()) == 5
    assert messages == [b",1:1,1:0,", b",1:1,1:1,", b",1:1,1:2,"]


def test_seeds_count_by_colour_and_cannot_run_together():
    def sequence(seeds):
        return tuple(rolls(thrown(start(seeds), 16)))

    assert sequence({"yellow": "Kɔfi", "red": "ama"}) == sequence(SEEDS)
    variants = [
        None,
        {"red": ""},
        {"yellow": ""},
        {"red": "ab", "yellow": "c"},
        {"red": "a", "yellow": "bc"},
        {"red": "ab,6:yellow,1:c"},
    ]
    assert len(set(map(sequence, variants))) == len(variants)


def test_the_next_roll_follows_from_the_rolls_in_the_log_alone():
    match = thrown(start(), 2)
    assert SECRET.roll_for(match) == SECRET.roll_for(match) == 6
    assert SECRET.roll_for(match.skip("red", version=None)) == 6
    assert SECRET.roll_for(match.roll("red", ludo.OFF_BOARD, version=None)) == 6
    assert DiceSecret(SECRET.reveal()).roll_for(Match.from_json(match.to_json())) == 6


def test_an_honest_record_verifies():
    match = thrown(start(), 30)
    assert verify_dice(match, SECRET) == verify_dice(match, f" {SECRET.reveal().upper()}\n") == 30
    assert verify_dice(start(), SECRET) == 0


def test_the_first_wrong_roll_is_named():
    match = thrown(start(), 2).roll("red", 5, version=None).roll("yellow", 4, version=None)
    for allowed in False, True:
        assert failure(verify_dice, match, SECRET, allow_off_board=allowed) == (
            "entry 5: red rolled 5, but the secret gives 6 for roll 3"
        )


def test_a_die_off_the_board_verifies_only_where_it_is_allowed():
    match = thrown(start().roll("red", ludo.OFF_BOARD, version=0), 4)
    assert verify_dice(match, SECRET, allow_off_board=True) == 4
    assert failure(verify_dice, match, SECRET) == (
        "entry 1: red rolled OFF_BOARD, but the secret gives 3 for roll 1"
    )


@pytest.mark.parametrize(
    "use", [lambda secret, match: verify_dice(match, secret), DiceSecret.roll_for]
)
def test_a_secret_serves_only_the_match_that_committed_to_it(use):
    other = DiceSecret("ff" * 32)
    assert failure(use, other, start()) == (
        f"this is not the match's secret: its SHA-256 is {other.commitment}, "
        f"but the commitment is {COMMITMENT}"
    )
    assert failure(use, SECRET, Match.start(ludo.new_game())) == (
        "this match has no checkable dice: it began with no commitment"
    )
    assert failure(use, SECRET, start().to_json()) == "expected a Match, not a str"
    assert failure(use, SECRET, SECRET) == "expected a Match, not a DiceSecret"


def test_a_new_secret_is_256_fresh_bits():
    one, other = DiceSecret.generate(), DiceSecret.generate()
    assert one != other
    assert hashlib.sha256(bytes.fromhex(one.reveal())).hexdigest() == one.commitment
    assert len(one.reveal()) == 64
    assert DiceSecret(one.reveal()) == one == pickle.loads(pickle.dumps(one))


@pytest.mark.parametrize("text", ["", "0" * 63, "0" * 65, "g" * 64, bytes(32), None])
def test_a_malformed_secret_is_refused_unquoted(text):
    assert failure(DiceSecret, text) == "a dice secret is 64 hexadecimal digits"


def test_the_secret_is_in_nothing_that_is_shown_or_saved():
    match = thrown(start(), 5)
    assert repr(SECRET) == str(SECRET) == f"<DiceSecret with commitment {COMMITMENT}>"
    shown = f"{match!r} {match.snapshot()} {match.to_json()} {match.since(0)}".encode()
    for form in SECRET.reveal().encode(), bytes.fromhex(SECRET.reveal()):
        assert form not in shown + pickle.dumps(match)


@pytest.mark.parametrize(
    ("commitment", "seeds", "message"),
    [
        ("abc", None, "commitment: expected the 64 hexadecimal digits of DiceSecret.commitment"),
        (SECRET, None, "commitment: expected the 64 hexadecimal digits of DiceSecret.commitment"),
        (None, SEEDS, "seeds: they mean nothing without a commitment"),
        (COMMITMENT, ["a"], "seeds: expected a JSON object, not ['a']"),
        (COMMITMENT, {"blue": "a"}, "seeds: blue is not in this game"),
        (COMMITMENT, {"red": 7}, "seeds: red: expected text of at most 256 characters, not 7"),
        (COMMITMENT, {"red": "x" * 257}, "seeds: red: expected text of at most 256 characters, "),
        (
            COMMITMENT,
            {"red": "\ud800"},
            "seeds: red: '\\ud800' holds half a surrogate pair, and so has no UTF-8 form",
        ),
    ],
)
def test_bad_terms_are_refused(commitment, seeds, message):
    refused = complaint(Match.start, ludo.new_game(2), commitment=commitment, seeds=seeds)
    assert refused.startswith(message)


def test_terms_are_kept_in_one_spelling():
    seeds = {"yellow": "🎲" * 256, "red": ""}
    match = Match.start(ludo.new_game(2), commitment=f" {COMMITMENT.upper()}\n", seeds=seeds)
    assert match.commitment == COMMITMENT
    assert list(match.seeds.items()) == [("red", ""), ("yellow", "🎲" * 256)]
    assert Match.from_json(match.to_json()) == match
