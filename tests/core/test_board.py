import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Color

from .table import complaint

BOARD = ludo.STANDARD_BOARD


def test_the_colours_sit_clockwise_from_red():
    assert [(color, color.seat) for color in Color] == [
        ("red", 0),
        ("green", 1),
        ("yellow", 2),
        ("blue", 3),
        ("orange", 4),
        ("purple", 5),
    ]


def test_a_seat_cannot_be_changed():
    with pytest.raises(AttributeError, match=r"^a colour's seat cannot be changed$"):
        Color.RED.seat = 2


def test_calling_color_refuses_an_unknown_name_in_the_same_words():
    assert complaint(ludo.InvalidStateError, Color, "pink").startswith("'pink' is not a colour")


def test_a_colour_prints_as_its_name():
    assert (str(Color.RED), repr(Color.RED)) == ("red", "'red'")


def test_each_colour_starts_a_quarter_further_round():
    assert [BOARD.square(color, 0) for color in BOARD.colors] == [0, 13, 26, 39]
    assert frozenset({0, 13, 26, 39}) == ludo.START_SQUARES
    assert frozenset({8, 21, 34, 47}) == ludo.STAR_SQUARES


def test_no_square_is_skipped_at_the_wrap_from_51_to_0():
    assert [BOARD.square("blue", position) for position in (11, 12, 13, 14)] == [50, 51, 0, 1]


@pytest.mark.parametrize("position", [YARD, 51, 55, HOME])
def test_the_yard_the_column_and_home_are_on_no_square(position):
    assert BOARD.square("green", position) is None


def test_a_numpy_integer_is_a_position():
    assert repr(BOARD.square("red", np.int8(50))) == "50"


@pytest.mark.parametrize("position", [-2, 73, True, 2.0, "3", None])
def test_anything_else_is_not_a_position(position):
    assert complaint(ludo.InvalidStateError, BOARD.square, "red", position) == (
        f"{position!r} is not a position: they run from -1 (yard) to 56 (home), "
        "and on to 72 off the usual way"
    )


@pytest.mark.parametrize("name", ["pink", "Red", 0, None, [], np.array([1, 2])])
def test_an_unknown_colour_is_refused_with_the_choices(name):
    assert complaint(ludo.InvalidStateError, BOARD.square, name, 0) == (
        f"{name!r} is not a colour: choose red, green, yellow or blue"
    )
