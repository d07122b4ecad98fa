"""The picture of the games beyond the standard one, and of a choice in progress."""

import io
import json
import re
from math import dist

import pygame
import pytest

import ludo_rules as ludo
from ludo_rules import YARD, variants
from ludo_rules.view import Choice, Layout, to_svg
from ludo_rules.words import ENGLISH

from .helpers import GAMES, drawn, marked, middle, moments, position, texts


def clicks(picture):
    return [json.loads(e.get("data-picks")) for e in picture.iter() if "data-picks" in e.attrib]


@pytest.mark.parametrize("name", GAMES)
def test_every_token_is_drawn_on_its_cell_and_every_step_has_a_target(name):
    rules = GAMES[name]
    viewer = rules.board.colors[-1]
    layout = Layout(rules.board, viewer)
    for state, moves in moments(rules, every=37):
        picture = drawn(state, moves=moves, viewer=viewer)
        assert len(marked(picture, "token")) == rules.tokens_per_player * rules.board.arms
        for e in marked(picture, "token"):
            color, token = e.get("data-color"), int(e.get("data-token"))
            assert dist(middle(e), layout.point(color, state.tokens[color][token], token)) < 0.51
        ways = set()
        for e in marked(picture, "target"):
            color, token = e.get("data-color"), int(e.get("data-token"))
            ways.add((color, state.tokens[color][token], int(e.get("data-target"))))
        assert ways == {(move.color, move.source, move.target) for move in moves if move.steps}
        assert len(picture.findall(".//*[@data-square]")) == rules.board.track_length


@pytest.mark.parametrize(
    "name", ["ghanaian", "nigerian", "banked", "two_colors", "spanish", "own_rules", "everything"]
)
def test_what_can_be_clicked_leads_to_every_outcome(name):
    for state, moves in moments(GAMES[name], every=53):
        seen, waiting, outcomes = [], [[]], set()
        while waiting:
            seen.append(picks := waiting.pop())
            choice = Choice(state, moves, picks)
            if choice.move:
                outcomes.add(ludo.apply(state, choice.move).canonical())
            else:
                offered = clicks(drawn(state, choice=choice))
                waiting += [p for p in offered if p not in seen and p not in waiting]
        assert outcomes == {ludo.apply(state, move).canonical() for move in moves}


def test_six_colours_differ_in_shape():
    picture = drawn(ludo.new_game(6, variants.SIX))
    assert len({token.find(".//{*}path").get("d") for token in marked(picture, "token")}) == 6


def test_six_colours_fit_on_one_star():
    board = ludo.SIX_ARMS
    state = position(variants.SIX, **{c: [board.position(c, 8)] for c in board.colors})
    crowd = [middle(e) for e in marked(drawn(state), "token") if e.get("data-position") != "-1"]
    assert len(set(map(tuple, crowd))) == 6
    assert all(dist(spot, Layout(board).point("red", 8)) < 0.45 for spot in crowd)


def test_the_danish_board_has_globes_and_stars_and_shows_a_jump():
    state = position(variants.DANISH, red=[3], green=[])
    move = ludo.find_move(state, 1, 0)
    picture = drawn(state, moves=[move])
    counts = [len(marked(picture, name)) for name in ("safe", "safe-for-owner", "jump", "onwards")]
    assert counts == [4, 4, 8, 1]
    assert marked(drawn(ludo.apply(state, move), events=ludo.events_for(state, move)), "placed")


def test_a_kick_and_a_raider_are_marked_and_spoken():
    state = position(variants.GHANAIAN, red=[10, 59], green=[46])
    picture = drawn(state, moves=ludo.legal_moves(state, 3), names={"green": "Kofi"})
    assert [len(marked(picture, name)) for name in ("capture", "raider")] == [1, 1]
    assert {
        "Play the 3 with token 0, to kick the token 7 past the start.",
        "Move token 1 of red, which is on cell 2 of Kofi's home column.",
    } <= {e.get("aria-label") for e in picture.iter()}


def test_a_column_is_locked_until_its_owner_has_captured():
    state = position(variants.CAPTURE_FIRST, red=[4], green=[46])
    assert len(marked(drawn(state), "shut")) == 2
    assert len(marked(drawn(ludo.apply(state, ludo.find_move(state, 3, 0))), "shut")) == 1


def test_a_german_token_in_its_column_counts_as_home():
    assert "2/4" in texts(drawn(position(variants.GERMAN, red=[], green=[40, 42])))


def test_a_play_shows_two_dice_and_both_its_steps():
    state = position(variants.NIGERIAN, red=[2, 20], green=[])
    picture = drawn(state, moves=[ludo.find_move(state, (5, 3), 0, then_token=1)])
    assert len(marked(*marked(picture, "die"), "pip")) == 8
    assert len(marked(picture, "option")) == 2


def test_half_a_play_is_drawn_with_a_way_back():
    state = position(variants.JAMAICAN, red=[2, 7, 20], green=[])
    picture = drawn(state, choice=Choice(state, ludo.legal_moves(state, (5, 3)), [0, 7]))
    assert sorted(e.get("data-position") for e in marked(picture, "movable")) == ["20", "7", "7"]
    assert len(marked(picture, "block")) == 1
    assert [e.get("data-picks") for e in marked(picture, "back")] == ["[0]"]


def test_the_die_is_a_button_only_until_it_is_thrown():
    state = ludo.new_game()
    (waiting,), (thrown,), (watched,) = (
        marked(drawn(state, **o), "die") for o in ({}, {"roll": 4}, {"may_roll": False})
    )
    assert (waiting.get("data-action"), waiting.get("tabindex")) == ("roll", "0")
    for die in thrown, watched:
        assert (die.get("data-action"), die.get("tabindex")) == (None, None)


@pytest.mark.parametrize("name", GAMES)
def test_the_last_roll_lies_in_the_yard_of_whoever_threw_it(name):
    for state, (move, *_) in moments(GAMES[name], every=67):
        after, events = ludo.apply(state, move), ludo.events_for(state, move)
        picture = drawn(after, events=events, last_roll=move.throw)
        (yard,) = [yard for yard in marked(picture, "yard") if marked(yard, "last-roll")]
        assert yard.get("data-yard") == state.turn
        faces = move.throw if isinstance(move.throw, tuple) else [move.throw]
        assert len(marked(marked(yard, "last-roll")[0], "pip")) == sum(faces)


def test_a_last_roll_of_no_known_thrower_is_in_nobodys_yard():
    picture = drawn(ludo.new_game(), last_roll=4)
    assert (marked(picture, "pip"), texts(picture)[-1]) == ([], "last roll: 4")


def targets(state, roll, picks=()):
    picture = drawn(state, choice=Choice(state, ludo.legal_moves(state, roll), picks))
    return picture, {int(e.get("data-target")): e for e in marked(picture, "target")}


def test_a_target_that_captures_differs_from_one_beside_a_safe_opponent():
    picture, ends = targets(position(red=[5, 20], green=[47, 10]), 3)
    assert {at: end.get("data-captures") for at, end in ends.items()} == {8: "no", 23: "yes"}
    assert [middle(e) for e in marked(picture, "capture")] == [list(Layout().point("red", 23))]


def test_an_opponent_that_must_be_passed_over_is_not_marked_as_prey():
    picture, ends = targets(position(variants.NIGERIAN, red=[10, 52, 56, 56], green=[0]), (5, 3))
    assert ends[13].get("data-captures") == "no"
    assert "cannot stay" in ends[13].get("aria-label")
    assert [len(marked(picture, n)) for n in ("capture", "may-capture", "onwards")] == [0, 0, 1]


def test_a_capture_that_needs_another_token_to_play_next_says_so():
    state = position(variants.NIGERIAN, red=[10, 30], green=[0])
    (before, ends), (after, _) = targets(state, (5, 3)), targets(state, (5, 3), [0, 13])
    assert ends[13].get("data-captures") == "maybe"
    for picture in before, after:
        assert [len(marked(picture, name)) for name in ("capture", "may-capture")] == [0, 1]
        assert texts(picture)[-1] == "? captures only if another token plays next"
        assert picture.get("height") == drawn(state).get("height")


def test_labels_use_names_and_titles_are_sentences():
    picture = drawn(position(red=[YARD, 10], green=[]), roll=2, names={"red": "Ama"})
    assert picture.get("aria-label") == "Ludo board: Ama to play a 2"
    titles = [title.text for title in picture.findall(".//{*}title")]
    assert titles[:2] == ["Token 0 of Ama is in the yard.", "Token 1 of Ama is 10 past the start."]


@pytest.mark.parametrize("name", ["six", "german", "everything", "spanish", "timed_ring"])
def test_no_word_comes_from_outside_the_catalogue(name):
    wordless = {key: " ".join(re.findall(r"{.*?}", text)) or "§" for key, text in ENGLISH.items()}
    for state, moves in moments(GAMES[name], every=61):
        choice = Choice(state, moves)
        for options in {}, {"choice": choice.pick(choice.options[0]) if choice.options else choice}:
            picture = drawn(state, catalogue=wordless, **options)
            said = "".join(
                [*picture.itertext(), *(e.get("aria-label", "") for e in picture.iter())]
            )
            assert not re.search("[A-Za-z]", said)


def test_pygame_paints_the_dots_of_a_move():
    state = position(red=[14], green=[])  # It walks down the column of cells at x = 8.5.
    svg = to_svg(state, moves=ludo.legal_moves(state, 3), size=624)
    image = pygame.image.load(io.BytesIO(svg.encode()), "board.svg")
    dark = [image.get_at((12 + 340, 12 + y)).g < 120 for y in range(125, 185)]
    assert 20 < sum(dark) < 50


def test_a_choice_must_be_for_the_state_and_come_without_moves():
    state = ludo.new_game()
    choice = Choice(state, ludo.legal_moves(state, 6))
    with pytest.raises(ludo.LudoError, match="another state"):
        to_svg(ludo.new_game(2), choice=choice)
    with pytest.raises(ludo.LudoError, match="not both"):
        to_svg(state, choice=choice, moves=choice.moves)
