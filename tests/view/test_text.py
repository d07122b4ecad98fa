import pytest

import ludo_rules as ludo
from ludo_rules import HOME, YARD, State
from ludo_rules.view import to_text


def cell(text, row, column):
    return text.splitlines()[row][3 * column : 3 * column + 3].strip()


def test_the_board_reads_as_the_table_looks():
    tokens = {"red": [2, 2, 53, YARD], "yellow": [34, HOME, YARD, YARD]}
    assert to_text(State(tokens=tokens, turn="red", sixes=1), roll=4).splitlines() == [
        "                   .  .  .",
        "    _        _     .  g  *     _        _",
        "                   Y0 g  .",
        "                   .  g  .",
        "    _        R3    .  g  .     _        _",
        "                   .  g  .",
        " .  *  . R01 .  .     #     .  .  .  *  .  .",
        " .  r  r  R2 r  r  #     Y1 y  y  y  y  y  .",
        " .  .  *  .  .  .     #     .  .  .  .  *  .",
        "                   .  b  .",
        "    _        _     .  b  .     _        _",
        "                   .  b  .",
        "                   .  b  *",
        "    _        _     *  b  .     Y2       Y3",
        "                   .  .  .",
        "",
        "red        2    2   53 yard",
        "yellow    34 home yard yard",
        "sixes in a row: 1",
        "red to play a 4",
    ]


@pytest.mark.parametrize(
    ("counts", "label"),
    [((3, 0, 0, 0), "Rx3"), ((2, 0, 1, 0), "R+Y"), ((1, 1, 0, 4), "RGB"), ((4, 4, 4, 4), "all")],
)
def test_a_crowd_on_a_star_fits_its_cell(counts, label):
    tokens = {
        color: [position] * count + [YARD] * (4 - count)
        for color, position, count in zip(ludo.Color, (8, 47, 34, 21), counts, strict=True)
    }
    assert cell(to_text(State(tokens=tokens, turn="red")), 2, 6) == label


def test_ludu_has_starts_but_no_stars():
    text = to_text(ludo.new_game(4, ludo.LUDU))
    assert "*" not in text
    assert cell(text, 6, 1) == "+"


def test_the_board_turns_to_the_viewer():
    assert cell(to_text(ludo.new_game(), viewer="green"), 10, 1) == "G0"


def test_the_end_names_who_won_and_who_left():
    assert to_text(ludo.resign(ludo.new_game(2), "red")).splitlines()[-3:] == [
        "red     yard yard yard yard  resigned",
        "yellow  yard yard yard yard",
        "yellow won",
    ]


def test_a_roll_is_checked():
    assert to_text(ludo.new_game(), roll=ludo.OFF_BOARD).endswith("red's die left the board")
    with pytest.raises(ludo.InvalidRollError):
        to_text(ludo.new_game(), roll=7)
