import json
from itertools import combinations, pairwise
from math import dist, nan

import pytest

import ludo_rules as ludo
from ludo_rules import YARD, Board, Color, variants
from ludo_rules.view import Layout

from .helpers import GAMES, moments, position

REAL = [ludo.STANDARD_BOARD, ludo.FIVE_ARMS, ludo.SIX_ARMS, ludo.GERMAN_BOARD, ludo.SPANISH_BOARD]
RINGS = [
    Board(arm_length=7, column_length=8),
    Board(early_turn=3),
    Board(arms=6, arm_length=7, column_length=1, full_lap=True),
    Board(arms=5, arm_length=20, column_length=4, shared_home=False),
]
every_board = pytest.mark.parametrize("board", REAL + RINGS, ids=repr)


def places(board):
    for color in board.colors:
        yield from ((color, YARD, token) for token in range(4))
        yield from ((color, at, 0) for at in board.positions[1:])


@every_board
def test_tokens_share_a_point_only_where_they_share_a_cell(board):
    layout, by_point = Layout(board), {}
    for color, at, token in places(board):
        cell = board.cell(color, at)
        place = (color, at, token) if cell is None else cell
        assert by_point.setdefault(layout.point(color, at, token), place) == place
    assert len(set(by_point.values())) == len(by_point)
    assert min(dist(*pair) for pair in combinations(by_point, 2)) > 0.999
    assert all(0.49 < x < layout.width - 0.49 for x, _ in by_point)
    assert all(0.49 < y < layout.height - 0.49 for _, y in by_point)


@pytest.mark.parametrize("board", REAL, ids=repr)
def test_on_a_real_board_each_step_is_to_a_neighbour(board):
    way = [Layout(board).point("green", at) for at in range(board.home + 1)]
    lane = 2 if board == ludo.SPANISH_BOARD else 1  # Its cells are two tokens wide.
    assert max(dist(*step) for step in pairwise(way)) <= max(1.42, lane)


@every_board
def test_every_viewer_has_their_column_below_the_middle_and_their_yard_beside_it(board):
    for viewer in board.colors:
        layout = Layout(board, viewer)
        entry, home, slot = (layout.point(viewer, at) for at in (board.entry, board.home, YARD))
        assert entry.x == home.x == pytest.approx(layout.width / 2, abs=0.001)
        assert entry.y > home.y > layout.height / 2
        assert (slot.x < entry.x) is (board != ludo.SPANISH_BOARD)
        assert slot.y > layout.height / 2


@every_board
def test_a_click_near_a_point_finds_its_position(board):
    layout = Layout(board, "green")
    for color, at, token in places(board):
        if color is Color.GREEN:
            x, y = layout.point(color, at, token)
            assert layout.position_at(color, (x + 0.3, y - 0.3)) == at
    assert layout.position_at("red", layout.point("green", YARD)) is None
    assert layout.position_at("red", (-1, 3)) is None


@pytest.mark.parametrize("name", GAMES)
def test_following_the_paths_of_a_move_gives_the_next_board(name):
    layout = Layout(GAMES[name].board)

    def spots(state):
        return {piece: point for point, stack in layout.stacks(state).items() for piece in stack}

    for state, moves in moments(GAMES[name], every=9):
        followed = spots(state)
        for piece, path in layout.paths(state, moves[-1]):
            assert path[0] == followed[piece]
            followed[piece] = path[-1]
        assert followed == spots(ludo.apply(state, moves[-1]))


def test_a_jump_is_a_path_of_its_own():
    state = position(variants.DANISH, red=[3], green=[])
    assert Layout().paths(state, ludo.find_move(state, 1, 0)) == (
        (("red", 0), ((4.5, 6.5), (5.5, 6.5))),
        (("red", 0), ((5.5, 6.5), (7.5, 0.5))),
    )
    assert Layout().path(ludo.TurnChanged("red")) == ()


def test_a_click_finds_the_tokens_on_a_slanting_cell():
    state, layout = position(variants.SIX, red=[8], green=[73]), Layout(ludo.SIX_ARMS)
    x, y = layout.point("red", 8)
    assert layout.tokens_at(state, (x + 0.45, y)) == (("red", 0), ("green", 0))
    assert layout.tokens_at(state, (x + 0.75, y)) == ()


@pytest.mark.parametrize("name", ["online", "five", "six", "german", "spanish", "ring"])
def test_json_holds_every_tile_and_position(name):
    rules = GAMES[name]
    layout = Layout(rules.board, "red")
    written = json.loads(json.dumps(layout.to_dict()))
    assert written == layout.to_dict()
    assert Board(**written["board"]) == rules.board
    for tile, (point, printed) in zip(written["tiles"], layout.tiles(rules).items(), strict=True):
        assert (tile["kind"], tile["square"]) == (printed.kind, printed.square)
        assert list(map(tuple, tile["outline"])) == list(layout.outline(point))
    for color, at, token in places(rules.board):
        point = written["slots"][color][token] if at == YARD else written["positions"][color][at]
        assert tuple(point) == layout.point(color, at, token)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Layout(ludo.ONLINE), "expected a Board"),
        (lambda: Layout(viewer="orange"), "red, green, yellow or blue"),
        (lambda: Layout(ludo.GERMAN_BOARD).point("red", 44), "not a position"),
        (lambda: Layout().point("red", YARD, 4), "not a token"),
        (lambda: Layout().stacks(ludo.new_game(2, variants.SIX)), "played on SIX_ARMS"),
        (lambda: Layout().position_at("red", (1, nan)), "two numbers"),
        (lambda: Layout().outline("xy"), "two numbers"),
        (lambda: Layout().path(ludo.find_move(ludo.new_game(), 6, 0)), "expected an event"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ludo.LudoError, match=cause):
        call()
