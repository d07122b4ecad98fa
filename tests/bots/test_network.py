import json
import pickle
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import YARD, Color, Ruleset, bots
from ludo_rules.bots._network import features
from ludo_rules.bots._network.features import Token
from ludo_rules.bots._network.vectors import Packing, weighted_sum
from tests.core.table import board

from .weights import SHIPPED, noise, noisy_bot

MIDGAME = board(red=[30, 16, 2], yellow=[45, 8])


@given(st.sampled_from([32, 64]), st.data())
def test_packed_vectors_compute_as_lists_do(bits, data):
    limit = 2 ** (bits - 1)
    row = data.draw(st.lists(st.integers(-limit, limit - 1), min_size=1, max_size=8))
    packing = Packing(len(row), bits)
    assert list(packing.unpack(packing.relu(packing.pack(row)))) == [max(n, 0) for n in row]


def test_rows_are_weighed_and_added_up():
    packing = Packing(2, 32)
    rows = [packing.pack(row) for row in ([1, -2], [100, 100], [-1, 5])]
    assert packing.unpack(weighted_sum([3, 0, 2], rows)) == (1, 4)


@pytest.mark.parametrize(
    ("mine", "other", "seats", "expected"),
    [
        (30, 1, 2, "open opponent 3 behind, open, sooner, long chase"),  # Squares 30 and 27.
        (22, 45, 2, "open opponent 3 behind, open, sooner, short chase"),  # It turns in after 24.
        (27, 49, 2, "opponent 4 behind, no chase, out of reach"),  # Squares 27 and 23.
        (10, 2, 1, "open opponent 5 ahead, sooner, on arm 0"),  # Squares 10 and 15.
        (15, YARD, 1, "yard 2 behind, open, sooner"),  # Green starts on 13.
        (YARD, 24, 2, "open opponent 2 before the start"),  # Square 50.
        (10, 14, 0, "own token 4 ahead"),
        (10, 53, 1, None),
        (53, 10, 1, None),
    ],
)
def test_a_meeting_names_the_gap_between_the_squares(mine, other, seats, expected):
    tokens = Token(mine, "open"), Token(other, "open")
    assert features.meeting(*tokens, seats, teams=False, sooner=True) == expected


def test_there_are_weights_for_a_token_anywhere_with_any_protection_and_shelter():
    named = set()
    for safe, token in product([[], *([n] for n in range(52))], features.TOKENS):
        named.update(features.standing(Ruleset(safe_squares=safe), Color.RED, token))
    assert named <= json.loads(SHIPPED.read_bytes())["token"].keys()


def test_the_shipped_weights_pass_the_checks_and_play_as_learned_does():
    own = bots.Learned(SHIPPED)
    assert own.win_chances(MIDGAME) == bots.win_chances(MIDGAME)
    ours, theirs = (bots.replay([bot, "random"], 1, seed=1) for bot in (own, "learned"))
    assert ours.moves == theirs.moves


def test_weights_of_your_own_give_their_own_chances_and_moves(tmp_path):
    own = noisy_bot(tmp_path)
    assert own.win_chances(MIDGAME) != bots.win_chances(MIDGAME)
    for roll in range(1, 7):
        moves = ludo.legal_moves(MIDGAME, roll)
        best = max(moves, key=lambda move: own.win_chances(ludo.apply(MIDGAME, move))["red"])
        assert own(MIDGAME, moves, Random(0)) == best
        assert bots.Search(own.win_chances, depth=0)(MIDGAME, moves, Random(0)) == best


def test_such_a_bot_is_named_after_its_file_and_travels_without_it(tmp_path):
    own = noisy_bot(tmp_path)
    (tmp_path / "noise.json").unlink()
    assert pickle.loads(pickle.dumps(own)).win_chances(MIDGAME) == own.win_chances(MIDGAME)
    assert bots.tournament([own, "random"], 2, seed=1).scores[0].name == "noise"


def test_the_name_of_a_file_of_weights_stands_for_its_bot(tmp_path):
    own = noisy_bot(tmp_path)
    assert bots.load(str(tmp_path / "noise.json")).win_chances(MIDGAME) == own.win_chances(MIDGAME)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda w: w.pop("table"), "no table 'table'"),
        (lambda w: w["token"].pop("open at 9"), "'token' has no row for 'open at 9'"),
        (lambda w: w["own_to_table"].pop(), "'own_to_table' must be a list of length 6"),
        (lambda w: w["own_to_table"][2].pop(), "each row of 'own_to_table' must be of length 5"),
        (lambda w: w["table"][0].append(0.5), "not a list of whole numbers"),
        (lambda w: w["token"].update({"open at 9": [2**31] * 8}), "too large"),
        (lambda w: w.update(own_to_table=[[2**40] * 5] * 6), "too large"),
    ],
)
def test_weights_that_do_not_fit_are_refused(tmp_path, damage, message):
    weights = json.loads(noise())
    damage(weights)
    (tmp_path / "bad.json").write_text(json.dumps(weights))
    with pytest.raises(ludo.LudoError, match=f"cannot read weights from .*bad.json.*{message}"):
        bots.Learned(tmp_path / "bad.json")


@pytest.mark.parametrize(
    ("text", "message"), [(None, "No such file"), (b"\xff{", "not JSON"), (b"[]", "no table")]
)
def test_a_file_that_holds_no_weights_is_refused(tmp_path, text, message):
    if text:
        (tmp_path / "bad.json").write_bytes(text)
    with pytest.raises(ludo.LudoError, match=message):
        bots.Learned(tmp_path / "bad.json")
