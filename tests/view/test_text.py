import re

import pytest

import ludo_rules as ludo
from ludo_rules import HOME, YARD, State, variants
from ludo_rules.view import Choice, to_text

from .helpers import GAMES, moments, position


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
        for color, position, count in zip(
            ludo.STANDARD_BOARD.colors, (8, 47, 34, 21), counts, strict=True
        )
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


def test_the_german_board_is_its_cross():
    assert to_text(position(variants.GERMAN, red=[0, 39, 42], yellow=[4])).splitlines() == [
        " _     _     .  .  +     _     _",
        "             .  g  .",
        " _     R3    .  g  .     _     _",
        "             .  g  .",
        " R0 .  .  .  .  g  .  .  .  .  .",
        " R1 r  r  R2 r     y  y  y  y  .",
        " .  .  .  .  .  b  Y0 .  .  .  +",
        "             .  b  .",
        " _     _     .  b  .     _     Y1",
        "             .  b  .",
        " _     _     +  .  .     Y2    Y3",
        "",
        "red        0   39   42 yard",
        "yellow     4 yard yard yard",
        "red to roll",
    ]


def test_any_other_board_is_a_line_for_each_seat():
    state = position(variants.FIVE, red=[0, 11, 64, 69], orange=[12])
    assert to_text(state, viewer="red").splitlines()[:4] == [
        " >  .  O0 R0 .  .  .  .  .  .  .  *  .  .  >",
        "    R2 r  r  r  r  R3          _  _  _  _",
        " >  R1 .  *  .  .  .  .  .  .  .  *  .  .  >",
        "    g  g  g  g  g  #           _  _  _  _",
    ]


@pytest.mark.parametrize("name", GAMES)
def test_colour_changes_no_letter_of_any_game(name):
    for state, moves in moments(GAMES[name], every=90):
        plain, coloured = (to_text(state, roll=moves[0].throw, ansi=on) for on in (False, True))
        bare = re.sub(r"\x1b\[[0-9;]*m", "", coloured)
        assert [line.rstrip() for line in bare.splitlines()] == plain.splitlines()
        assert len({len(line) for line in bare.split("\n\n")[0].splitlines()}) == 1
        assert plain.isascii()
        assert plain.count("\n\n") == 1


def test_a_token_stands_on_its_own_hue():
    assert "48;2;221;68;68m R0\x1b[0m" in to_text(ludo.new_game(), ansi=True)


def test_four_colours_of_six_are_not_all():
    state = position(variants.SIX, red=[8], green=[73], yellow=[60], blue=[47], orange=[])
    assert "(4)" in to_text(state)


def test_jump_squares_two_dice_and_a_shut_column_are_shown():
    assert cell(to_text(ludo.new_game(4, variants.DANISH)), 6, 5) == "^"
    assert to_text(ludo.new_game(4, variants.NIGERIAN), roll=(3, 5)).endswith("a 5 and a 3")
    assert to_text(ludo.new_game(2, variants.CAPTURE_FIRST)).count("must capture") == 2


def test_half_a_play_is_shown_as_it_leaves_the_board():
    state = position(variants.NIGERIAN, red=[0, 20], yellow=[])
    choice = Choice(state, ludo.legal_moves(state, (3, 2)), [0, 3])
    assert cell(to_text(state, choice=choice), 6, 4) == "R0"


def test_a_catalogue_gives_the_words_and_the_letters():
    french = {"color.green": "vert", "picture.letter.green": "V", "picture.tag.yard": "base"}
    text = to_text(ludo.new_game(), catalogue=french)
    assert (cell(text, 1, 10), cell(text, 1, 7)) == ("V0", "V")
    assert "vert    base base base base" in text
    french["picture.letter.green.column"] = "v"
    assert cell(to_text(ludo.new_game(), catalogue=french), 1, 7) == "v"


def test_wide_letters_keep_the_board_and_the_legend_aligned():
    letters = dict(zip(ludo.STANDARD_BOARD.colors, "红绿黄蓝", strict=True))
    chinese = {f"picture.letter.{color}": letter for color, letter in letters.items()}
    chinese |= {"color.red": "红色", "picture.tag.yard": "基地", "picture.all": "全部"}
    state = position(red=[2, 2, 8, 0], green=[47, 39], yellow=[26], blue=[13])
    text = re.sub(r"\x1b\[[0-9;]*m", "", to_text(state, catalogue=chinese, ansi=True))
    assert {"红+", "(2)", "全", "蓝1"} <= set(re.findall(r"\(2\)|全|.[+1]", text))
    board, legend = re.sub("[^\0-~]", "WW", text).split("\n\n")
    assert {len(line) for line in board.splitlines()} == {45}
    assert {len(line) for line in legend.splitlines()[:4]} == {27}
