"""The bank, a partner's tokens, points and Parchís, in a choice and in both pictures."""

from cmath import phase
from itertools import pairwise

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, YARD, variants
from ludo_rules.view import HUES, Choice, Layout, to_text

from .helpers import drawn, marked, middle, position, texts


def choosing(state, roll, *picks):
    return Choice(state, ludo.legal_moves(state, roll), picks)


def last_lines(count, state, **options):
    return to_text(state, **options).splitlines()[-count:]


BANK = attrs.evolve(position(variants.BANKED, red=[3, 20], green=[]), sixes=2)


def test_a_bank_is_played_in_three_steps_and_what_is_spent_is_faint():
    choice = choosing(BANK, 3, 0, 9, 1, 23)
    assert [(step.token, step.roll) for step in choice.taken] == [(0, 6), (1, 3)]
    assert (choice.tokens["red"][:2], choice.options) == ((9, 23), (0, 1, 2))
    assert ludo.apply(BANK, choice.pick(2).move).tokens["red"] == (9, 23, 0, YARD)
    (dice,) = marked(drawn(BANK, choice=choice), "die")
    faint = [len(marked(die, "pip")) for die in dice.findall(".//*[@opacity='0.3']")]
    assert (len(marked(dice, "pip")), faint) == (15, [6, 3])
    assert last_lines(1, BANK, choice=choice) == ["red to play a 6"]


def test_the_bank_is_shown_before_and_after_the_roll():
    assert len(marked(drawn(BANK), "pip")) == 12
    assert last_lines(2, BANK, roll=3) == ["6s kept: 2", "red to play two 6s and a 3"]


TWO = position(variants.TWO_COLORS, red=[3], green=[], yellow=[YARD, 3], blue=[])


def test_a_partners_tokens_are_counted_on_from_four():
    choice = choosing(TWO, (5, 2))
    assert choice.options == (0, 5)
    assert choice.pick(("yellow", 1)) == choice.pick(5)
    after = ludo.apply(TWO, choice.pick(5).pick(8).pick(0).move)
    assert (after.tokens["red"][0], after.tokens["yellow"][1]) == (5, 8)


def test_both_colours_can_be_clicked_and_the_roll_stays_with_its_thrower():
    picture = drawn(TWO, choice=choosing(TWO, (5, 2)))
    movable = [(e.get("data-color"), e.get("data-picks")) for e in marked(picture, "movable")]
    assert movable == [("red", "[0]"), ("yellow", "[5]")]
    spoken = {e.get("aria-label") for e in marked(picture, "target")}
    assert "Play the 5 with token 1 of yellow, to stop 8 past the start." in spoken
    move = choosing(TWO, (5, 2), 5, 8, 5).move
    after = drawn(ludo.apply(TWO, move), events=ludo.events_for(TWO, move), last_roll=(5, 2))
    assert [e.get("data-color") for e in marked(after, "last-roll")] == ["red"]


def test_one_person_with_two_colours_wins_alone():
    won = ludo.resign(TWO, "green")
    picture = drawn(won, names={"red": "Ada", "yellow": "Ada"})
    assert picture.get("aria-label") == "Ludo board: Ada won"
    assert last_lines(1, won) == ["red and yellow won"]


def test_every_score_and_the_turns_left_are_shown():
    state = position(variants.POINTS, red=[HOME, 9, 0, 0], yellow=[5, 2, 0, 0])
    state = attrs.evolve(state, turns={"red": 20, "yellow": 20})
    picture = drawn(state)
    assert [tally.text for tally in marked(picture, "tally")] == ["121", "7"]
    assert texts(picture)[-1] == "turns left: 4"
    assert last_lines(4, state) == [
        "red     home    9    0    0  score 121",
        "yellow     5    2    0    0  score 7",
        "turns left: 4",
        "red to roll",
    ]


def test_a_tie_is_shown_as_a_tie():
    tie = ludo.end_game(ludo.new_game(2, variants.POINTS))
    said = texts(drawn(tie))
    assert (said.count("tie"), said.count("winner")) == (2, 0)
    assert said[-1:] == last_lines(1, tie) == ["red and yellow tied for first place"]


def test_the_crown_on_the_hub_of_a_tie_has_no_players_hue():
    rules = attrs.evolve(variants.POINTS, board=ludo.SIX_ARMS)
    (crown,) = marked(drawn(ludo.end_game(ludo.new_game(3, rules))), "crown")
    assert crown[0].get("fill") not in HUES.values()


def test_the_bonus_is_chosen_after_the_capture_and_shown_in_place_of_the_die():
    state = position(variants.SPANISH, red=[10, 31], green=[YARD], yellow=[47])
    before, choice = choosing(state, 3), choosing(state, 3, 0)
    assert (before.bonus, choice.bonus, choice.tokens["yellow"][0]) == (None, 20, YARD)
    assert [step.target for step in choice.steps] == [33, 51]
    assert texts(*marked(drawn(state, choice=choice), "die")) == ["+20"]
    assert last_lines(1, state, choice=choice) == ["red to play a bonus of 20"]


def test_a_barrier_is_marked_on_the_track_and_in_a_column_and_bars_the_way():
    state = position(variants.SPANISH, red=[10, 66, 66, 30], yellow=[47, 47])
    picture = drawn(state, moves=ludo.legal_moves(state, 4))
    assert [len(marked(picture, name)) for name in ("block", "barred")] == [2, 1]


def test_a_bonus_that_a_barrier_bars_has_a_sign_before_the_barrier():
    # Red captures on 5. Yellow's barrier is on red's 28, in the way of the token on 20 alone.
    state = position(variants.SPANISH, red=[2, 20, 40], yellow=[39, 62, 62])
    choice = Choice(state, ludo.legal_moves(state, 3), [0])
    assert (choice.bonus, choice.options) == (20, (0, 2))
    (trail,) = marked(drawn(state, choice=choice), "barred")
    x, y = Layout(ludo.SPANISH_BOARD).point("red", 28)
    assert abs(complex(*middle(trail[-1])) - complex(x, y)) == pytest.approx(0.7, abs=0.01)


@pytest.mark.parametrize("viewer", ludo.SPANISH_BOARD.colors)
def test_parchis_is_a_numbered_cross_that_is_played_anticlockwise(viewer):
    layout = Layout(ludo.SPANISH_BOARD, viewer)
    tiles = layout.tiles(variants.SPANISH)
    starts = {tile.color: tile.number for tile in tiles.values() if tile.kind == "start"}
    assert starts == {"red": 39, "green": 56, "yellow": 5, "blue": 22}
    safe = sorted(tile.number for tile in tiles.values() if tile.safe)
    assert safe == [5, 12, 17, 22, 29, 34, 39, 46, 51, 56, 63, 68]
    printed = {tile.number: complex(*at) - (10 + 10j) for at, tile in tiles.items() if tile.number}
    assert all(abs(abs(printed[tip]) - 9.5) < 0.001 for tip in (17, 34, 51, 68))
    # On a screen y grows downwards, so anticlockwise is a negative angle.
    turns = [phase(printed[b] / printed[a]) for a, b in pairwise([5, 22, 39, 56])]
    assert turns == pytest.approx([phase(-1j)] * 3)
    assert layout.point(viewer, YARD).x > layout.point(viewer, 0).x > layout.width / 2


def test_the_picture_of_parchis_has_its_numbers_and_speaks_them():
    picture = drawn(position(variants.SPANISH, red=[4], yellow=[]))
    assert sorted(int(e.text) for e in marked(picture, "number")) == list(range(1, 69))
    assert "Token 0 of red is on square 43." in picture.itertext()


def test_the_text_of_parchis_is_its_cross():
    lines = to_text(position(variants.SPANISH, red=[0, 64], yellow=[]), viewer="red").splitlines()
    assert [line[24:33].rstrip() for line in lines[14:19]] == [
        " *  r  R0",
        " .  r  .",
        " .  r  .",
        " .  R1 .",
        " .  *  .",
    ]
