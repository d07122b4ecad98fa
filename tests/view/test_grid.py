from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import HOME, YARD, State, variants
from ludo_rules.testing import rolls, rulesets, states
from ludo_rules.view import Cell, Grid, Layout, Tile

from .helpers import position

GRID = Grid()
ONE_PLAIN_STEP = {
    **dict.fromkeys(
        ["bank_sixes", "six_counts_seven", "side_kicks", "capturer_goes_home", "repel"], False
    ),
    "dice": 1,
    "capture_steps": 0,
    "home_steps": 0,
    "jump_squares": (),
}
grids = st.sampled_from(ludo.STANDARD_BOARD.colors).map(Grid)


def quarter_turn(cell):
    return Cell(cell.column, 14 - cell.row)


def ruled(grid, color, position, token=0):
    """The grid's cell, also for the positions beyond home, which only a layout takes."""
    if position <= HOME:
        return grid.cell(color, position, token)
    x, y = Layout(viewer=grid.viewer).point(color, position)
    return int(y), int(x)


def test_red_sets_out_along_row_six_and_up_column_six():
    assert [GRID.cell("red", position) for position in range(14)] == [
        *[(6, 1), (6, 2), (6, 3), (6, 4), (6, 5)],
        *[(5, 6), (4, 6), (3, 6), (2, 6), (1, 6), (0, 6)],
        *[(0, 7), (0, 8), (1, 8)],
    ]


def test_red_comes_home_along_row_seven():
    assert [GRID.cell("red", at) for at in range(50, 57)] == [(7, column) for column in range(7)]


def test_each_seat_is_the_last_one_turned_a_quarter():
    for color, following in pairwise(ludo.STANDARD_BOARD.colors):
        for at in range(HOME + 1):
            assert GRID.cell(following, at) == quarter_turn(GRID.cell(color, at))


@pytest.mark.parametrize("viewer", ludo.STANDARD_BOARD.colors)
def test_the_viewer_sits_at_the_bottom_left(viewer):
    grid = Grid(viewer.value)
    slots = [grid.cell(viewer, YARD, token) for token in range(4)]
    assert slots == [(10, 1), (10, 4), (13, 1), (13, 4)]
    assert (grid.cell(viewer, 0), grid.cell(viewer, HOME)) == ((13, 6), (8, 7))


@pytest.mark.slow
@settings(max_examples=30)
@given(grids, rulesets(board=ludo.STANDARD_BOARD))
def test_tiles_cover_the_grid_and_are_safe_where_the_rules_say(grid, rules):
    tiles = grid.tiles(rules)
    assert list(tiles) == [(row, column) for row in range(15) for column in range(15)]
    kinds = {"track": 48, "start": 4, "column": 20, "home": 4, "slot": 16, "yard": 128, "middle": 5}
    assert Counter(tile.kind for tile in tiles.values()) == kinds
    assert {tile.square for tile in tiles.values() if tile.safe} == rules.safe_squares


@pytest.mark.parametrize("viewer", ludo.STANDARD_BOARD.colors)
@pytest.mark.parametrize("color", ludo.STANDARD_BOARD.colors)
def test_a_token_stands_on_the_tile_that_its_position_names(viewer, color):
    grid = Grid(viewer)
    tiles = grid.tiles(ludo.LUDU)
    way = [tiles[grid.cell(color, position)] for position in range(YARD, HOME + 1)]
    assert way[:2] == [Tile("slot", color), Tile("start", color, 13 * color.seat)]
    assert [tile.square for tile in way[1:52]] == [(13 * color.seat + n) % 52 for n in range(51)]
    assert way[52:] == [*[Tile("column", color)] * 5, Tile("home", color)]


@pytest.mark.slow
@settings(max_examples=30)
@given(grids, states(rulesets(board=ludo.STANDARD_BOARD), over=None))
def test_clicking_every_cell_finds_each_token_once(grid, state):
    found = [(cell, piece) for cell in grid.stacks(state) for piece in grid.tokens_at(state, cell)]
    assert sorted(found) == sorted(
        (ruled(grid, color, position, token), (color, token))
        for color, positions in state.tokens.items()
        for token, position in enumerate(positions)
    )


def test_a_shared_square_holds_every_colour_and_other_cells_none():
    state = State(tokens={"red": [8, 3, 8, YARD], "green": [0, 47, 0, 0]}, turn="red")
    assert GRID.tokens_at(state, (2, 6)) == (("red", 0), ("red", 2), ("green", 1))
    assert GRID.tokens_at(state, (3, 6)) == GRID.tokens_at(state, (-1, 40)) == ()


@pytest.mark.slow
@settings(max_examples=30)
@given(grids, states(rulesets(board=ludo.STANDARD_BOARD, **ONE_PLAIN_STEP)), rolls())
def test_a_path_runs_from_source_to_target_by_neighbouring_cells(grid, state, roll):
    for move in ludo.legal_moves(state, roll):
        path = grid.path(state, move)
        if move.is_pass:
            assert path == ()
            continue
        assert path[0] == ruled(grid, move.color, move.source, move.token)
        assert path[-1] == ruled(grid, move.color, move.target)
        if move.source != YARD:
            steps = [max(abs(a.row - b.row), abs(a.column - b.column)) for a, b in pairwise(path)]
            assert steps == [1] * roll


def test_a_bounce_turns_round_at_home():
    rules = ludo.Ruleset(bounce_back=True, tokens_per_player=1)
    state = State(tokens={"red": [54], "blue": [3]}, turn="red", rules=rules)
    assert GRID.path(state, ludo.find_move(state, 4, 0)) == ((7, 4), (7, 5), (7, 6), (7, 5), (7, 4))


def test_a_raider_and_a_lapping_token_have_cells():
    raid = position(variants.GHANAIAN, red=[59], green=[])
    assert GRID.tokens_at(raid, (2, 7)) == (("red", 0),)
    assert GRID.path(raid, ludo.find_move(raid, 3, 0)) == ((2, 7), (1, 7), (0, 7), (0, 8))
    lap = position(variants.CAPTURE_FIRST, red=[50, 57], green=[])
    assert GRID.stacks(lap)[6, 0] == (("red", 1),)
    assert GRID.path(lap, ludo.find_move(lap, 2, 0)) == ((7, 0), (6, 0), (6, 1))


def test_the_path_of_a_play_follows_its_first_token():
    state = position(variants.NIGERIAN, red=[0, 20], green=[])
    alone, shared = (ludo.find_move(state, (2, 1), 0, then_token=token) for token in (0, 1))
    assert GRID.path(state, alone) == ((6, 1), (6, 2), (6, 3), (6, 4))
    assert GRID.path(state, shared) == ((6, 1), (6, 2), (6, 3))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Grid("pink"), "not a colour"),
        (lambda: Grid("orange"), "red, green, yellow or blue"),
        (lambda: GRID.stacks(ludo.new_game(4, variants.GERMAN)), "use Layout"),
        (lambda: GRID.tiles(variants.SIX), "use Layout"),
        (lambda: GRID.cell("red", 57), "not a position"),
        (lambda: GRID.cell("red", YARD, -1), "not a token"),
        (lambda: GRID.tiles(ludo.new_game()), "rules must be a Ruleset"),
        (lambda: GRID.tokens_at(None, (1, 1)), "expected a State"),
        (lambda: GRID.tokens_at(ludo.new_game(), (1.5, 1)), "whole numbers"),
        (lambda: GRID.path(ludo.new_game(), ludo.Pass(player="red", roll=6)), "cannot pass"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ludo.LudoError, match=cause):
        call()
