import json
import pickle
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import ONLINE, YARD, Color, Ruleset, bots, formats, variants
from ludo_rules._network import features
from ludo_rules._network.evaluation import Packing, weighted_sum
from ludo_rules._network.features import Spot
from ludo_rules._network.weights import shipped
from ludo_rules.testing import rulesets
from tests.core.table import board

from .weights import OLD, SHIPPED, noise, noisy_bot, old_bot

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


def meeting(rules, mine, other, seats, laps=False):
    """What one open token means to another, whose owner rolls later."""
    describer = features.describer(rules)
    column = seats * len(describer.spots) + describer.spots.index(Spot(other, laps))
    relation = describer.relations(Spot(mine, False))[column]
    return dict(features.meeting(relation, "open", "open", sooner=True))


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
    assert meeting(ONLINE, mine, other, seats) == ({expected: 1} if expected else {})


@pytest.mark.parametrize(
    ("rules", "mine", "other", "threat"),
    [
        pytest.param(variants.GHANAIAN, 30, 7, 1, id="a 3 kicks back from square 33"),
        pytest.param(variants.GHANAIAN, 52, 23, 1, id="a 3 raids from square 49"),
        pytest.param(variants.DANISH, 43, 4, 0.2, id="a 6 to 36, a 1 and a jump"),
        pytest.param(variants.JAMAICAN, 35, 2, 1 - 0.2, id="a sum of 7, and not a 6 first"),
    ],
)
def test_a_meeting_weighs_the_hits_that_plain_ludo_lacks(rules, mine, other, threat):
    found = meeting(rules, mine, other, seats=2)
    assert [share for name, share in found.items() if name.startswith("threat")] == [threat]


def test_a_token_that_must_lap_gives_chase_past_its_column():
    def chase(laps):
        (name,) = meeting(variants.CAPTURE_FIRST, 27, 49, seats=2, laps=laps)
        return name

    assert "no chase" in chase(laps=False)
    assert "long chase" in chase(laps=True)


def test_another_board_is_scaled_onto_the_standard_one():
    six = features.describer(variants.SIX)
    assert dict(six.rank(3, 38)) == {"0 to follow at 25": 1}  # Half of 76, and of 50.
    assert dict(six.rank(3, 19)) == {"0 to follow at 12": 0.5, "0 to follow at 13": 0.5}
    assert dict(six.rank(3, 80)) == {"0 to follow at 54": 1}  # Two steps from home.


@given(rulesets())
def test_the_shipped_weights_know_every_mix_of_built_in_options(rules):
    assert not shipped(rules).lacks(rules)


@pytest.mark.parametrize("name", variants.ALL)
def test_the_shipped_weights_have_rows_for_a_token_anywhere_in_each_game(name):
    rules = variants.ALL[name]
    describer, known = features.describer(rules), shipped(rules).tables["token"]
    for spot in describer.spots:
        named = describer.standing(Color.RED, spot, True, False) + describer.rank(0, spot.position)
        assert dict(named).keys() <= known.keys()


def test_weights_of_release_0_2_give_the_chances_that_they_gave(tmp_path):
    old = old_bot(tmp_path)
    for line in map(json.loads, (OLD / "chances.jsonl").read_text().splitlines()):
        rules = formats.ruleset_from_json(line["rules"])
        for position, chances in line["chances"].items():
            state = formats.parse_position(position, rules)
            assert list(old.win_chances(state).values()) == pytest.approx(chances, abs=1e-6)


@pytest.mark.parametrize(
    ("rules", "lacking"),
    [
        (variants.NIGERIAN, "capturer_goes_home and dice"),
        (variants.SIX, "board"),
        (variants.BANKED, "bank_sixes"),
        (Ruleset(turn_limit=9), "turn_limit"),
    ],
)
def test_weights_refuse_rules_that_they_lack_before_the_first_game(tmp_path, rules, lacking):
    old, state, asked = old_bot(tmp_path), ludo.new_game(2, rules), []
    moves = ludo.legal_moves(state, (2, 1) if rules.dice == 2 else 1)

    def other(state, moves, rng):
        asked.append(state)
        return moves[0]

    for use in (
        lambda: old.win_chances(state),
        lambda: old(state, moves, Random(0)),
        lambda: bots.tournament([other, old], 1, rules=rules),
        lambda: bots.compare(other, bots.Search(old.win_chances), games=2, rules=rules),
    ):
        with pytest.raises(ludo.InvalidRulesetError, match=f"old.json.* trained with {lacking}$"):
            use()
    assert not asked


def test_the_shipped_weights_pass_the_checks_and_play_as_learned_does():
    own = bots.Learned(SHIPPED["classic"])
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
        (lambda w: w["player"].pop("blocks"), "'player' has no row for 'blocks'"),
        (lambda w: w.update(format=3), "of format 3"),
        (lambda w: w.update(rolls="many"), "not a count"),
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
    ("text", "message"), [(None, "no such file"), (b"\xff{", "not JSON"), (b"[]", "no table")]
)
def test_a_file_that_holds_no_weights_is_refused(tmp_path, text, message):
    if text:
        (tmp_path / "bad.json").write_bytes(text)
    with pytest.raises(ludo.LudoError, match=message):
        bots.Learned(tmp_path / "bad.json")
