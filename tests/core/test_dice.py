import pickle
import random
from collections import Counter

import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules import OFF_BOARD, Dice
from ludo_rules._internal import checked_chance

from .table import complaint


def throw(dice, times=60):
    return [dice.roll() for _ in range(times)]


@pytest.mark.parametrize("seed", [0, 7, "seven", b"7"])
def test_a_seed_gives_the_rolls_of_pythons_one_stable_sequence(seed):
    source = random.Random(seed)
    assert throw(Dice(seed)) == [int(source.random() * 6) + 1 for _ in range(60)]


def test_a_numpy_integer_is_a_seed():
    assert throw(Dice(np.int64(7))) == throw(Dice(7))


def test_each_seed_repeats_and_has_rolls_of_its_own():
    seeds = [0, 7, -7, 10**5000, -(10**5000), "seven", "\ud800", b"7"]
    assert [throw(Dice(seed)) for seed in seeds] == [throw(Dice(seed)) for seed in seeds]
    assert len({tuple(throw(Dice(seed))) for seed in seeds}) == len(seeds)


def test_unseeded_dice_ignore_the_global_seed():
    random.seed(0)
    first = throw(Dice())
    random.seed(0)
    assert throw(Dice()) != first  # Equal once in 6**60.


def test_the_faces_are_fair_and_the_die_leaves_the_board_as_often_as_asked():
    counts = Counter(throw(Dice(1, off_board_chance=0.25), 24_000))
    assert counts.pop(OFF_BOARD) == pytest.approx(6000, abs=270)  # Four standard deviations.
    assert counts == pytest.approx(dict.fromkeys(range(1, 7), 3000), abs=205)


@pytest.mark.parametrize(("chance", "lost"), [(0, 0), (0.0, 0), (1, 60), (1.0, 60)])
def test_the_chance_may_be_none_or_certain(chance, lost):
    assert throw(Dice(off_board_chance=chance)).count(OFF_BOARD) == lost


def test_pickled_dice_carry_on_where_they_were():
    dice = Dice(3)
    throw(dice)
    assert throw(pickle.loads(pickle.dumps(dice))) == throw(dice)


@pytest.mark.parametrize("chance", [-0.1, 1.1, -1, 2, float("nan"), True, "0.1", None])
def test_a_bad_chance_is_refused(chance):
    assert complaint(ludo.InvalidRollError, Dice, off_board_chance=chance) == (
        f"off_board_chance must be a number from 0 to 1, not {chance!r}"
    )


@pytest.mark.parametrize("seed", [1.5, True, [1]])
def test_a_bad_seed_is_refused(seed):
    assert complaint(ludo.InvalidRollError, Dice, seed) == (
        f"a seed is a whole number, text or bytes, not {seed!r}"
    )


def test_a_chance_may_have_a_lower_ceiling():
    assert checked_chance(0.9, 0.9) == 0.9
    assert complaint(ludo.InvalidRollError, checked_chance, 1, 0.9) == (
        "off_board_chance must be a number from 0 to 0.9, not 1"
    )


def test_off_board_is_no_number():
    assert (repr(OFF_BOARD), str(OFF_BOARD), OFF_BOARD.value) == (
        "OFF_BOARD",
        "off the board",
        "off_board",
    )
    assert not isinstance(OFF_BOARD, int)
