import json
import re
import subprocess
import sys
from html.parser import HTMLParser
from random import Random
from xml.etree import ElementTree

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import HOME, LUDU, OFF_BOARD, Ruleset, bots, formats, variants
from ludo_rules.bots._search import game_luck, roll_luck
from ludo_rules.referee import Match
from ludo_rules.testing import rolls, states
from tests.core.table import board, on

SHORT = Ruleset(tokens_per_player=2, tokens_out=1)
PLACES = attrs.evolve(SHORT, play_for_places=True)
UNKNOWN = attrs.evolve(SHORT, extra_rules=[ludo.Rule("idle", after=lambda _, __, after: after)])
NAME = "<script>Ama</script> & \x1b[2J"


def match_of(state, *plays):
    """Play (roll, token) pairs."""
    match = Match.start(state, auto_play=False)
    for roll, token in plays:
        player = match.state.turn
        match = match.roll(player, roll, version=None).move(player, token, version=None)
    return match


def missed_win(rules=SHORT):
    """Red needs one token home and could have it, but plays the other, and yellow wins."""
    state = board(attrs.evolve(rules, tokens_to_win=1), red=[53, 9], yellow=[55, 55])
    return match_of(state, (3, 1), (1, 0))


@pytest.fixture(scope="module")
def game():
    return bots.replay(["learned", "random"], 1, seed=3, rules=SHORT)


@pytest.fixture(scope="module")
def found(game):
    return bots.review(game)


@pytest.mark.slow
@settings(max_examples=15)
@given(states(), st.data())
def test_every_legal_move_is_ranked_and_the_first_is_the_learned_bot_s(state, data):
    roll = data.draw(rolls(dice=state.rules.dice))
    moves, values = zip(*bots.rank_moves(state, roll), strict=True)
    assert set(moves) == set(ludo.legal_moves(state, roll))
    assert list(values) == sorted(values, reverse=True)
    assert 0 <= values[-1] <= values[0] <= 1
    assert moves[0] == bots.choose(bots.learned, state, roll, Random(0))


def test_a_move_s_value_is_the_chance_of_winning_after_it():
    state = board(red=[30, 16], yellow=[45, 8])
    for move, value in bots.rank_moves(state, 3):
        assert value == bots.win_chances(ludo.apply(state, move))["red"]


def test_under_places_a_move_is_valued_for_the_place_that_is_open():
    rules = attrs.evolve(PLACES, tokens_to_win=1)
    state = board(rules, red=[9, 53], green=[HOME], yellow=[55], blue=[55], finished=["green"])
    (best, sure), (_, doubtful) = bots.rank_moves(state, 3)
    assert (best.token, sure) == (1, 1)
    assert 0 < doubtful < 1


def test_under_a_rule_of_your_own_the_moves_are_ranked_without_values():
    state = board(UNKNOWN, red=[40, 2], yellow=[on(5, "yellow")])
    assert [(move.token, value) for move, value in bots.rank_moves(state, 3)] == [
        (1, None),
        (0, None),
    ]


def test_nothing_is_ranked_after_the_end_and_bad_input_is_named():
    assert bots.rank_moves(ludo.resign(board(), "red"), 6) == ()
    with pytest.raises(ludo.InvalidRollError):
        bots.rank_moves(board(), 7)
    with pytest.raises(ludo.InvalidStateError):
        bots.rank_moves("board", 1)


@pytest.mark.parametrize("off_board_chance", [0, 0.2])
def test_luck_averages_zero_and_what_one_player_gains_the_other_loses(off_board_chance):
    state = board(LUDU, red=[30, 16], yellow=[45, 8])
    chances = bots.roll_chances(LUDU, off_board_chance=off_board_chance)
    lucks = {roll: roll_luck(state, roll, off_board_chance=off_board_chance) for roll in chances}
    assert sum(chances[roll] * lucks[roll]["red"] for roll in chances) == pytest.approx(0)
    assert lucks[3]["red"] == pytest.approx(-lucks[3]["yellow"])


def test_the_one_roll_that_wins_is_lucky_and_a_throw_off_the_board_on_purpose_is_not():
    state = board(LUDU, red=[55, HOME, HOME, HOME], yellow=[55, HOME, HOME, HOME])
    otherwise = bots.win_chances(ludo.skip_turn(state))["red"]
    assert roll_luck(state, 1)["red"] == pytest.approx(5 / 6 * (1 - otherwise))
    assert roll_luck(state, OFF_BOARD) == {"red": 0, "yellow": 0}


def test_a_player_s_luck_less_the_opponent_s_is_the_luck_of_the_game(game, found):
    red, yellow = found.players.values()
    assert red.luck - yellow.luck == pytest.approx(game_luck(game.initial_state, game.moves)["red"])


def test_the_judge_s_own_choices_cost_nothing_and_random_ones_do(game, found):
    red, yellow = found.players.values()
    assert (red.name, red.skill, red.best_choices) == ("learned", 0, red.choices)
    assert yellow.skill < 0 < yellow.choices - yellow.best_choices
    assert [roll.move for roll in found.rolls] == list(game.moves)
    assert all(roll.cost == 0 for roll in found.rolls if not roll.is_choice)
    assert found.chances[0] == bots.win_chances(game.initial_state)
    assert found.chances[-1][game.final_state.winner] == 1


def test_the_blunders_are_the_dearest_choices(game, found):
    costs = sorted((roll.cost for roll in found.rolls if roll.cost >= 0.01), reverse=True)
    assert [roll.cost for roll in found.blunders] == costs[:5] != []
    assert bots.review(game, worst=1).blunders == found.blunders[:1]


def test_a_missed_win_costs_the_rest_of_the_chance():
    match = missed_win()
    (blunder,) = bots.review(match).blunders
    assert (blunder.number, blunder.move.token, blunder.best.token) == (1, 1, 0)
    assert blunder.cost == 1 - bots.win_chances(match.at(2).state)["red"]
    assert match.at(blunder.version).moves == (blunder.best, blunder.move)


def test_captures_losses_and_sixes_are_counted():
    state = board(red=[3], yellow=[on(9, "yellow"), on(9, "yellow")])
    red, yellow = bots.review(match_of(state, (6, 0), (2, 0), (4, None))).players.values()
    assert (red.rolls, red.choices, red.captures, red.losses, red.sixes) == (2, 1, 2, 0, 1)
    assert (yellow.rolls, yellow.choices, yellow.captures, yellow.losses) == (1, 0, 0, 2)


def test_each_of_two_dice_may_be_a_six():
    match = match_of(board(variants.NIGERIAN), ((6, 6), 0), ((1, 6), 0))
    assert bots.review(match).players["red"].sixes == 3


def test_a_match_and_its_saved_forms_are_reviewed_as_the_game_is(game, found, tmp_path):
    match, path = game.to_match().at(40), tmp_path / "game.json"
    expected = [(roll.cost, roll.luck) for roll in found.rolls[:20]]
    path.write_text(match.to_json())
    saved = {"kind": "saved_game", "seats": {"red": "Ama"}, "seed": 1, "off_board_chance": 0}
    saved["match"] = formats.to_dict(match)
    for form in match, path, str(path), match.to_json(), path.read_bytes(), saved:
        other = bots.review(form)
        assert [(r.cost, r.luck) for r in other.rolls] == expected
    assert other.players["red"].name == "Ama"


def test_time_outs_resignations_and_the_host_s_end_are_nobody_s_choice():
    match = match_of(ludo.new_game(3, SHORT), (2, 0)).roll("green", 6, version=None)
    match = match.skip("green", version=None).resign("red")
    match = match.roll("yellow", 1, version=None).move("yellow", 0, version=None)
    found = bots.review(match.end(["green", "yellow", "red"], version=None))
    assert [roll.move.player for roll in found.rolls] == ["red", "yellow"]
    assert [chances["red"] > 0 for chances in found.chances] == [True, False, False]
    assert found.chances[-1]["green"] == 1
    assert "green won" in found.to_html()


@pytest.mark.parametrize("state", [board(), ludo.resign(board(), "red"), board(UNKNOWN)])
def test_a_game_without_a_roll_has_a_review(state):
    found = bots.review(Match.start(state))
    assert found.rolls == found.blunders == ()
    assert "0 rolls" in str(found)
    assert "0 rolls" in found.to_html()


def test_under_places_the_later_choices_are_judged_too():
    rules, way = Ruleset(play_for_places=True, tokens_per_player=3), [36, 42, 48]
    start = board(rules, red=[55, HOME, HOME], green=way, yellow=way, blue=way)
    game = bots.replay(["random"] * 4, 1, seed=1, start=start)
    found = bots.review(game)
    later = [roll for roll in found.rolls if roll.state.finished]
    assert any(roll.cost for roll in later)
    assert any(roll.luck for roll in later)
    assert found.chances[-1][game.final_state.ranking[2]] == 1
    assert all(place in found._repr_svg_() for place in ("2nd", "3rd"))


def test_under_a_rule_of_your_own_a_review_gives_no_chances_and_says_why():
    found = bots.review(missed_win(UNKNOWN))
    (blunder,) = found.blunders
    assert blunder.best.token == 0
    assert blunder.cost is blunder.luck is found.chances is found.players["red"].skill is None
    for text in str(found), found.to_html():
        assert re.search("cannot know what .*idle", text)
        assert "blunder" not in text
    assert json.loads(found.to_json())["chances"] is None


@pytest.mark.parametrize("name", variants.ALL)
def test_every_game_has_luck_and_skill(name):
    rules = variants.ALL[name]
    opening = ludo.new_game(4, attrs.evolve(rules, tokens_out=1 if name == "german" else 2))
    game = bots.replay(["random"] * 4, 1, seed=1, start=opening, roll_limit=16 // rules.dice**2)
    found = bots.review(game)
    assert all(player.luck for player in found.players.values() if player.rolls)
    assert sum(player.skill for player in found.players.values()) < 0
    assert "luck" in str(found)
    for roll in found.rolls:
        if roll.is_choice:
            values = dict(bots.rank_moves(roll.state, roll.move.throw))
            assert roll.cost == max(values.values()) - values[roll.move]


@pytest.mark.parametrize("name", variants.ALL)
def test_no_game_has_luck_or_skill_under_a_filter_of_your_own(name):
    rules = variants.ALL[name]
    mine = ludo.MoveFilter("mine", lambda _, moves: moves)
    rules = attrs.evolve(rules, filters=[*rules.filters, mine])
    found = bots.review(bots.replay(["random"] * 4, 1, seed=1, rules=rules, roll_limit=2))
    assert {(player.luck, player.skill) for player in found.players.values()} == {(None, None)}
    assert {(roll.luck, roll.cost) for roll in found.rolls} == {(None, None)}
    assert "cannot know what 'mine' does" in str(found)


def two_colors():
    """Red captures a blue token, green passes, and yellow throws two 6s."""
    state = board(variants.TWO_COLORS, red=[3], green=[], yellow=[], blue=[on(8, "blue")])
    match = Match.start(state, auto_play=False)
    for roll in (3, 2), (2, 1), (6, 6):
        match = match.roll(match.state.turn, roll, version=None)
        match = match.play(match.moves[0], version=None)
    return match.resign("blue")


def test_one_who_plays_two_colours_has_one_total_and_one_line():
    found = bots.review(two_colors(), names={"red": "Ada", "green": "Femi", "blue": "Femi"})
    ada, femi = found.players.values()
    assert list(found.players) == list(json.loads(found.to_json())["players"]) == ["red", "green"]
    assert (ada.name, ada.colors, found.players["yellow"]) == ("Ada", ("red", "yellow"), ada)
    assert (ada.rolls, ada.captures, ada.sixes, femi.rolls, femi.losses) == (2, 1, 2, 1, 1)
    assert ada.luck == pytest.approx(found.rolls[0].luck + found.rolls[2].luck)
    assert "After 3 rolls, red and yellow (Ada) won." in str(found)
    assert str(found).count("green and blue (Femi)") == 1
    assert len(ElementTree.fromstring(found._repr_svg_()).findall("{*}polyline")) == 2


def test_partners_with_two_names_or_with_their_own_tokens_are_two_players():
    found = bots.review(two_colors(), names={"red": "Ada", "yellow": "Obi"})
    assert [player.name for player in found.players.values()] == ["Ada", None, "Obi"]
    assert len(bots.review(Match.start(ludo.new_game(4, Ruleset(teams=True)))).players) == 4


def test_a_capture_by_a_rule_of_your_own_is_counted():
    leap = ludo.Rule("leap", after=lambda _, __, then: ludo.place(then, "red", 0, 9, capture=True))
    state = board(attrs.evolve(SHORT, extra_rules=[leap]), red=[3], yellow=[on(9, "yellow")])
    red, yellow = bots.review(match_of(state, (1, 0))).players.values()
    assert (red.captures, yellow.losses) == (1, 1)


def test_a_tie_is_told_as_a_tie():
    rules = attrs.evolve(variants.POINTS, turn_limit=1)
    found = bots.review(match_of(ludo.new_game(2, rules), (3, 0), (3, 0)))
    assert "red and yellow tied" in str(found)
    assert dict(found.chances[-1]) == {"red": 0.5, "yellow": 0.5}


def test_luck_leaves_out_what_the_host_gave_or_undid():
    def then(match, roll, **how):
        player = match.state.turn
        return match.roll(player, roll, version=None, **how).move(player, 0, version=None)

    kept = match_of(ludo.new_game(2, SHORT), (3, 0))
    undone = then(then(kept, 4), 5).amend(kept.state, version=None)
    match = then(then(undone, 2, given=True), 1)
    found = bots.review(match)
    assert [roll.luck is not None for roll in found.rolls] == [True, False, False, False, True]
    assert found.players["red"].luck == pytest.approx(found.rolls[0].luck + found.rolls[4].luck)
    assert "leaves out 3 rolls" in str(found)

    redone = undone.amend(then(kept, 4).state, version=None)
    assert [roll.luck is not None for roll in bots.review(redone).rolls] == [True, True, False]
    powered_up = kept.amend(ludo.place(kept.state, "red", 0, 40), version=None)
    assert bots.review(powered_up).players["red"].luck == found.rolls[0].luck


def test_the_json_holds_positions_and_moves_that_can_be_read_again(found):
    document = json.loads(found.to_json())
    assert document["players"]["yellow"]["skill"] == found.players["yellow"].skill
    assert document["chances"] == [dict(chances) for chances in found.chances]
    worst = document["rolls"][document["blunders"][0] - 1]
    state = formats.parse_position(worst["state"], formats.ruleset_from_json(document["rules"]))
    assert (state, worst["cost"]) == (found.blunders[0].state, found.blunders[0].cost)
    assert worst["best"] == formats.to_dict(found.blunders[0].best)


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.links = [], []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [v for k, v in attributes if k in ("src", "href") and v[0] != "#"]


def test_the_page_stands_alone_with_its_boards_and_a_name_stays_text(game):
    found = bots.review(game, names={"yellow": NAME})
    page = Tags(found.to_html())
    assert page.tags.count("svg") == 1 + 2 * len(found.blunders) > 1
    assert "script" not in page.tags
    assert page.links == []
    assert "\x1b" not in str(found) + found.to_html()


def test_a_notebook_gets_a_chart_whose_lines_are_the_chances(game):
    chart = ElementTree.fromstring(bots.review(game, names={"red": NAME})._repr_svg_())
    lines = {line.get("data-color"): line.get("points") for line in chart.findall("{*}polyline")}
    ends = {color: float(re.split("[ ,]", points)[-1]) for color, points in lines.items()}
    assert sorted(ends, key=ends.get) == list(game.final_state.ranking)
    assert len(lines["red"].split()) == len(game.moves) + 1


def test_progress_is_told_of_each_roll():
    told = []
    bots.review(missed_win(), progress=lambda *counts: told.append(counts))
    assert told == [(1, 2), (2, 2)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": board()}, "takes a Match, a Game or a saved game"),
        ({"game": "missing.json"}, "cannot read missing.json: no such file"),
        ({"game": formats.to_json(board())}, "saved_game"),
        ({"names": {"blue": "Ama"}}, "blue is not seated"),
        ({"names": ["Ama"]}, "names must map"),
        ({"worst": -1}, "worst must be"),
        ({"progress": True}, "progress must be"),
        ({"off_board_chance": 2}, "from 0 to 1"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ludo.LudoError, match=message):
        bots.review(**{"game": missed_win()} | arguments)


def test_bots_that_only_play_load_no_pictures():
    code = "import sys, ludo_rules.bots; sys.exit('ludo_rules.view' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0
