import pickle
import re
import runpy
from math import dist
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Color, State
from ludo_rules.testing import rolls, states
from ludo_rules.view import HUES, Grid, Layout, to_svg

from .helpers import drawn, marked, middle, texts

DOCS = Path(__file__).parents[2] / "docs"
OPENING = ludo.new_game()


def cell_of(element):
    x, y = re.match(r"translate\((.*?),(.*?)\)", element.get("transform")).groups()
    return float(y) // 40, float(x) // 40


def corners(trail):
    pairs = (point.split(",") for point in trail.find("{*}polyline").get("points").split())
    return [(float(y) // 40, float(x) // 40) for x, y in pairs]


@pytest.mark.slow
@settings(max_examples=50)
@given(states(over=None), st.data())
def test_the_picture_agrees_with_the_state(state, data):
    rules, viewer = state.rules, data.draw(st.sampled_from(state.rules.board.colors))
    moves = ludo.legal_moves(state, data.draw(rolls(dice=rules.dice)))
    picture, layout = drawn(state, moves=moves, viewer=viewer), Layout(rules.board, viewer)
    tokens = {(e.get("data-color"), int(e.get("data-token"))): e for e in marked(picture, "token")}
    assert len(tokens) == len(state.players) * rules.tokens_per_player
    for (color, token), element in tokens.items():
        position = state.tokens[color][token]
        assert element.get("data-position") == str(position)
        assert dist(middle(element), layout.point(color, position, token)) < 0.55
    playable = [move for move in moves if not move.is_pass]
    movable = {piece for piece, element in tokens.items() if marked(element, "movable")}
    assert movable == {(move.color, move.token) for move in playable}
    targets = {(e.get("data-color"), int(e.get("data-target"))) for e in marked(picture, "target")}
    assert targets == {(move.color, move.target) for move in playable}
    safe = [point for point, tile in layout.tiles(rules).items() if tile.safe]
    for sign, point in zip(marked(picture, "safe"), safe, strict=True):
        assert dist(middle(sign), point) < 0.01
    assert len(safe) == len(rules.safe_squares)
    turn = [die.get("data-turn") for die in marked(picture, "die")]
    assert turn == ([] if state.is_over else [state.turn])
    assert bool(marked(picture, "crown")) is state.is_over
    badges = [text for text in texts(picture) if text in ("winner", "tie")]
    assert len(badges) == len(state.winners)


@pytest.mark.parametrize("roll", range(1, 7))
def test_the_die_shows_its_pips(roll):
    assert len(marked(drawn(OPENING, roll=roll), "pip")) == roll
    assert len(marked(drawn(OPENING, moves=ludo.legal_moves(OPENING, roll)), "pip")) == roll


def test_players_differ_in_shape_even_when_painted_alike():
    picture = drawn(OPENING, palette=dict.fromkeys(Color, "#888"))
    assert len({token.find(".//{*}path").get("d") for token in marked(picture, "token")}) == 4
    assert all(
        token.find(".//*[@fill='#888888']") is not None for token in marked(picture, "token")
    )


def test_four_tokens_on_a_cell_keep_their_numbers_and_more_are_counted():
    def faces(green):
        picture = drawn(State(tokens={"red": [8, 8, 8, YARD], "green": green}, turn="red"))
        return [n for e in marked(picture, "token") if cell_of(e) == (2, 6) for n in texts(e)]

    assert faces([0, 0, 0, 47]) == ["0", "1", "2", "3"]
    assert faces([0, 0, 47, 47]) == [f"\N{MULTIPLICATION SIGN}{n}" for n in (3, 2)]


@pytest.mark.parametrize(("rules", "count"), [(ludo.LUDU, 1), (ludo.ONLINE, 0)])
def test_only_a_pair_on_the_track_under_blocks_is_a_block(rules, count):
    tokens = {"red": [3, 3, 53, 53], "green": [YARD, YARD, HOME, HOME]}
    assert len(marked(drawn(State(tokens=tokens, turn="red", rules=rules)), "block")) == count


@pytest.mark.parametrize("teams", [False, True])
@pytest.mark.parametrize("roll", range(1, 7))
def test_a_path_is_drawn_barred_exactly_when_the_engine_refuses_it_as_blocked(roll, teams):
    tokens = {
        "red": [5, 26, YARD, 40],
        "green": [48, 48, 39, 39],
        "yellow": [2, 2, YARD, YARD],
        "blue": [YARD] * 4,
    }
    state = State(tokens=tokens, turn="red", rules=ludo.Ruleset(blocks=True, teams=teams))
    blocked = []
    for token, position in enumerate(tokens["red"]):
        try:
            ludo.find_move(state, roll, token)
        except ludo.IllegalMoveError as refusal:
            if refusal.reason == "blocked":
                blocked.append(Grid().cell("red", position, token))
    picture = drawn(state, moves=ludo.legal_moves(state, roll))
    assert [corners(trail)[0] for trail in marked(picture, "barred")] == blocked


def test_a_capture_is_drawn_along_its_path_and_back_to_the_yard():
    state = State(tokens={"red": [3, 0, 0, 0], "green": [45, 0, 0, 0]}, turn="red")
    move = ludo.find_move(state, 3, 0)
    picture = drawn(ludo.apply(state, move), events=ludo.events_for(state, move))
    assert corners(*marked(picture, "moved"))[:3] == [(6, 4), (6, 5), (5, 6)]
    assert corners(*marked(picture, "captured"))[0] == (4, 6)


def test_a_click_on_a_victim_falls_through_to_the_move():
    state = State(tokens={"red": [3, 0, 0, 0], "green": [45, 0, 0, 0]}, turn="red")
    picture = drawn(state, moves=ludo.legal_moves(state, 3))
    deaf = [token for token in marked(picture, "token") if token.get("pointer-events") == "none"]
    assert [(e.get("data-color"), e.get("data-token")) for e in deaf] == [("green", "0")]


@pytest.mark.parametrize("text", ["<script>x()", 'Ama & "Kofi"', "Ɛsi 小明 🎲", "]]>&#60;"])
def test_names_and_captions_stay_text(text):
    picture = drawn(OPENING, names={"red": text}, caption=text)
    assert texts(picture).count(text) == 2
    plain = drawn(OPENING, caption="plain")
    assert [e.tag for e in picture.iter()] == [e.tag for e in plain.iter()]
    assert to_svg(OPENING, caption=text).isascii()


def test_characters_that_xml_forbids_are_replaced():
    assert "a\ufffdb\ufffd" in texts(drawn(OPENING, names={"red": "a\0b\ud800"}))


def test_a_long_name_is_cut_and_a_long_caption_wraps():
    picture = drawn(OPENING, names={"red": "x" * 99}, caption="word " * 30, size=300)
    assert re.fullmatch("x{12,20}…", marked(picture, "name")[0].text)
    assert " ".join(texts(picture)[-3:]).split() == ["word"] * 30
    assert int(picture.get("height")) > int(picture.get("width")) == 300


def test_two_boards_on_a_page_cannot_clash():
    assert not [e for e in drawn(OPENING).iter() if "id" in e.attrib or e.tag.endswith("style")]


def test_a_notebook_shows_the_picture():
    picture = to_svg(OPENING)
    assert isinstance(picture, str)
    assert OPENING._repr_svg_() == picture._repr_svg_() == pickle.loads(pickle.dumps(picture))
    printed = []
    picture._repr_pretty_(SimpleNamespace(text=printed.append), False)
    assert len("".join(printed)) < 80


def test_the_hues_can_be_pickled():
    assert pickle.loads(pickle.dumps(HUES)) == HUES


def test_a_translation_keeps_its_case():
    turkish = {"picture.tag.resigned": "çekildi", "color.red": "ilk", "picture.tag.home": "içeri"}
    picture = drawn(ludo.resign(OPENING, "red"), catalogue=turkish)
    assert set(turkish.values()) <= set(texts(picture))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"roll": 0}, "not a roll"),
        ({"roll": 5, "moves": ludo.legal_moves(OPENING, 6)}, "one die"),
        ({"moves": [ludo.Pass(player="green", roll=1)]}, "red's turn"),
        ({"moves": True}, "list of moves"),
        ({"events": ludo.legal_moves(OPENING, 6)}, "list of events"),
        ({"events": [ludo.Captured("red", 9, 3, "green")]}, "9 is not a token"),
        ({"palette": {"red": '"><script>'}}, "in hex"),
        ({"palette": {"pink": "#fff"}}, "not a colour"),
        ({"names": ["Ama"]}, "map colours to text"),
        ({"may_roll": "no"}, "True or False"),
        ({"caption": 3}, "must be text"),
        ({"size": "100%"}, "pixels"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(ludo.LudoError, match=cause):
        to_svg(OPENING, **options)


def test_the_manuals_pictures_are_current():
    pictures = runpy.run_path(str(DOCS / "draw_pictures.py"))["PICTURES"]
    stale = [
        name
        for name, draw in pictures.items()
        if (DOCS / "images" / name).read_text() != draw() + "\n"
    ]
    assert pictures
    assert not stale, "run python docs/draw_pictures.py"
