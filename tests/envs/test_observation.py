import numpy as np
import pytest
from hypothesis import given, settings

import ludo_rules as ludo
from ludo_rules import HOME
from ludo_rules.envs import LudoEnv, encode
from ludo_rules.testing import rolls, states
from tests.core.table import board


def nonzero(seen):
    return {int(index): float(seen[index]) for index in np.flatnonzero(seen)}


def test_the_layout_is_the_documented_one():
    state = board(green=[0, 10, HOME], yellow=[5, 5, 5], red=[7], turn="green", sixes=1)
    own = {1: 1, 58 + 11: 1, 116 + 57: 1, 174: 1}
    yellow, red = {232: 0.25, 232 + 6: 0.75}, {348: 0.75, 348 + 8: 0.25}  # Blue's seat is empty.
    roll, playing, sixes = {406 + 2: 1}, {412: 1, 413: 1, 415: 1}, {416: 0.5}
    assert nonzero(encode(state, 3)) == own | yellow | red | roll | playing | sixes


def test_tries_and_those_who_have_left_show():
    rules = ludo.Ruleset(three_tries=True)
    state = board(rules, green=[], tries=2, resigned=["green"])
    assert list(encode(state, None)[406:]) == [0] * 6 + [1, 0, 1, 0] + [0, 1]


def test_a_position_looks_the_same_from_every_seat():
    as_red = board(red=[3, 20], green=[9], yellow=[], blue=[40], turn="red")
    as_blue = board(blue=[3, 20], red=[9], green=[], yellow=[40], turn="blue")
    assert np.array_equal(encode(as_red, 4), encode(as_blue, 4))
    assert not np.array_equal(encode(as_red, 4), encode(as_red, 4, "blue"))


def test_the_zero_of_an_info_means_no_roll():
    assert nonzero(encode(ludo.new_game(), 0)) == nonzero(encode(ludo.new_game(), None))


@settings(max_examples=30)
@given(states(over=None), rolls(off_board=False))
def test_every_observation_lies_in_the_space(state, roll):
    assert encode(state, roll) in LudoEnv().observation_space


@pytest.mark.parametrize("roll", [-1, 7, False, True, 2.0, "3", ludo.OFF_BOARD])
def test_a_roll_that_cannot_be_played_is_refused(roll):
    with pytest.raises(ludo.InvalidRollError, match="1 to 6"):
        encode(ludo.new_game(), roll)
