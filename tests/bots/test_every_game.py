"""The bots and their questions under the rules that came after the first release."""

import json
from fractions import Fraction
from hashlib import sha256
from itertools import product
from math import prod
from random import Random

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from examples.extra_rules.missed_capture import MISSED_CAPTURE
from examples.extra_rules.pair_moves import PAIR_MOVES
from examples.extra_rules.third_six_undoes import THIRD_SIX_UNDOES
from ludo_rules import HOME, LUDU, OFF_BOARD, YARD, Ruleset, bots, variants
from ludo_rules.testing import rolls, rulesets, states
from ludo_rules.variants import DANISH, GERMAN, GHANAIAN, JAMAICAN, NIGERIAN, SIX
from tests.bots.test_analysis import turns_before
from tests.bots.test_search import lead
from tests.bots.weights import OLD
from tests.core.table import board, ludu, on

FACES = range(1, 7)
ANY_STATE = states(rulesets())
NEW_GAMES = [name for name in variants.ALL if name not in ("online", "ludu")]
DONE = [HOME] * 3


def choice(bot, state, roll):
    return bots.choose(bot, state, roll, Random(0))


def leap(state, die):
    """With a 1, a token may go 20 squares."""
    row = state.tokens[state.turn]
    return [(token, [at + 20]) for token, at in enumerate(row) if die == 1 and 0 <= at <= 30]


LEAP = ludo.Rule("leap", moves=leap)


@pytest.mark.slow
@settings(max_examples=25)
@given(ANY_STATE, st.data())
def test_every_bot_plays_a_legal_move_under_any_options(state, data):
    roll = data.draw(rolls(dice=state.rules.dice))
    for bot in bots.BOTS.values():
        assert choice(bot, state, roll) in ludo.legal_moves(state, roll)


@pytest.mark.parametrize("rule", [MISSED_CAPTURE, PAIR_MOVES, THIRD_SIX_UNDOES])
def test_every_bot_finishes_a_game_with_a_rule_of_the_user_s_own(rule):
    rules = Ruleset(tokens_per_player=2, tokens_out=2, extra_rules=[rule])
    for entrants in ["runner", "heuristic", "learned"], ["search", bots.Search(lead), "random"]:
        assert bots.replay(entrants, 1, seed=1, rules=rules).final_state.is_over


@pytest.mark.parametrize("bot", [*bots.BOTS.values(), bots.Search(lead)])
@pytest.mark.parametrize(("rules", "roll"), [(LUDU, 3), (LUDU, OFF_BOARD), (NIGERIAN, (3, 2))])
def test_a_bot_that_is_handed_a_pass_returns_it(bot, rules, roll):
    state = ludo.new_game(2, rules)
    assert bot(state, ludo.legal_moves(state, roll), Random(0)) == ludo.Pass(
        player="red", roll=roll
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", NEW_GAMES)
def test_the_heuristic_beats_one_random_player_in_each_game(name):
    # Where the margin is narrower, it takes more games.
    games, least = {"german": (400, 0.75), "jamaican": (200, 0.85)}.get(name, (120, 0.85))
    if name in ("banked", "two_colors", "points", "spanish"):
        games, least = 200, 0.9
    results = bots.tournament(["heuristic", "random"], games, seed=1, rules=variants.ALL[name])
    assert results.scores[0].win_rate >= least


@pytest.mark.parametrize(
    ("option", "red", "yellow", "token"),
    [
        pytest.param({"back_kicks": True}, [30, 2], 38, 1, id="33 is 5 behind yellow"),
        pytest.param({"side_kicks": True}, [37, 2], 28, 1, id="40 faces 34"),
        pytest.param({"home_kicks": True}, [51, 2], 46, 0, id="a 5 raids the column"),
        pytest.param({"jump_squares": [5, 45]}, [5, 30], 43, 0, id="a 2 jumps to 5"),
        pytest.param({"extra_rules": [LEAP]}, [45, 2], 28, 1, id="a 1 leaps to 48"),
    ],
)
def test_with_a_3_the_heuristic_keeps_clear_of_a_threat_that_ludu_lacks(option, red, yellow, token):
    def plays(rules):
        state = board(rules, red=[*red, HOME, HOME], yellow=[on(yellow, "yellow"), *DONE])
        return choice(bots.heuristic, state, 3).token

    assert (plays(LUDU), plays(ludu(**option))) == (1 - token, token)


def test_the_heuristic_fears_the_sum_of_two_dice():
    # Token 0 is 7 ahead of yellow, and it takes both dice to get 13 ahead.
    state = board(JAMAICAN, red=[34, 45, HOME, HOME], yellow=[on(27, "yellow"), *DONE])
    assert ludo.apply(state, choice(bots.heuristic, state, (4, 2))).tokens["red"][:2] == (40, 45)


@pytest.mark.parametrize(
    ("state", "roll"),
    [
        pytest.param(board(GHANAIAN, red=[20, 44], yellow=[on(17, "yellow")]), 3, id="back kick"),
        pytest.param(board(DANISH, red=[1, 44], yellow=[on(11, "yellow")]), 3, id="after a jump"),
        pytest.param(board(NIGERIAN, red=[1, 44], yellow=[on(8, "yellow")]), (4, 3), id="sum"),
        pytest.param(board(SIX, red=[72, 1], purple=[17]), 3, id="sixth seat"),
    ],
)
def test_the_heuristic_finds_a_capture(state, roll):
    assert ludo.captures(state, choice(bots.heuristic, state, roll))


def test_the_heuristic_does_not_let_itself_be_repelled():
    state = board(DANISH, red=[31, 2, HOME, HOME], yellow=[on(34, "yellow"), *DONE])
    assert choice(bots.heuristic, state, 3).token == 1


@pytest.mark.parametrize(("winner", "fatal"), [("red", 5), ("yellow", 43)])
def test_the_heuristic_sees_a_user_s_rule_end_the_game(winner, fatal):
    def ending(before, move, after):
        order = sorted(after.players, key=lambda color: color != winner)
        return ludo.end_game(after, order) if fatal in after.tokens["red"] else after

    state = board(ludu(extra_rules=[ludo.Rule("end", after=ending)]), red=[2, 40])
    assert choice(bots.heuristic, state, 3).token == 0
    assert choice(bots.heuristic, attrs.evolve(state, rules=LUDU), 3).token == 1


def test_the_bots_play_on_a_board_whose_column_holds_only_two_tokens():
    small = attrs.evolve(ludo.GERMAN_BOARD, column_length=2)
    rules = attrs.evolve(GERMAN, board=small, tokens_per_player=2)
    state = board(rules, red=[5, 22], yellow=[5])  # Yellow's token is on square 25.
    assert choice(bots.heuristic, state, 3).token == 1
    assert bots.capture_chance(state, "yellow", 0, rolls=1) == pytest.approx(1 / 6)


def test_the_runner_counts_a_raider_by_its_way_home_and_plays_both_dice():
    raider = ludo.STANDARD_BOARD.position("red", ludo.STANDARD_BOARD.cell("green", 51))
    assert choice(bots.runner, board(GHANAIAN, red=[raider, 20]), 2).token == 1
    state = board(JAMAICAN, red=[3, 20])
    assert ludo.apply(state, choice(bots.runner, state, (2, 5))).tokens["red"][:2] == (3, 27)


def test_a_rule_whose_function_cannot_be_hashed_troubles_no_bot():
    @attrs.define
    class Idle:
        def __call__(self, before, move, after):
            return after

    state = board(Ruleset(extra_rules=[ludo.Rule("idle", after=Idle())]), red=[3, 20])
    for bot in bots.BOTS.values():
        assert choice(bot, state, 2) in ludo.legal_moves(state, 2)


@pytest.mark.parametrize(
    ("name", "digest"), json.loads((OLD / "heuristic.json").read_text()).items()
)
def test_the_heuristic_plays_the_ten_older_games_as_release_0_2_did(name, digest):
    rules, played = variants.ALL[name], sha256()
    for number, seats in enumerate([2, 2, 3, rules.board.arms], 1):
        game = bots.replay(["heuristic"] * seats, number, seed=22, rules=rules)
        steps = [(s.roll, s.token, s.target) for move in game.moves for s in move.steps]
        played.update(repr(steps).encode())
    assert played.hexdigest()[:16] == digest


def test_with_two_colours_the_heuristic_looks_after_both():
    # Red's tokens are out of reach, and yellow's one is just ahead of green.
    rows = {"red": [51, *DONE], "yellow": [10, *DONE], "green": [20, *DONE], "blue": []}
    state = board(variants.TWO_COLORS, **rows)
    assert ludo.apply(state, choice(bots.heuristic, state, (4, 5))).tokens["yellow"][0] == 19


def test_for_points_the_heuristic_runs_for_home_where_a_score_doubles():
    state = board(variants.POINTS, red=[0, 0, 10, 52], yellow=[0] * 4)
    assert choice(bots.heuristic, state, 3).token == 3


@pytest.mark.parametrize(("sure", "bets"), [(0.16, True), (0.17, False)])
def test_a_search_knows_that_two_dice_make_7_one_time_in_six(sure, bets):
    def value(state):
        is_bet = state.tokens["red"][0] == 4
        return {"red": float(8 in state.tokens["yellow"]) if is_bet else sure, "yellow": 0}

    state = board(NIGERIAN, red=[1, 9, HOME, HOME], yellow=[1, *DONE])
    then = ludo.apply(state, choice(bots.Search(value), state, (2, 1)))
    assert (then.tokens["red"][0] == 4) is bets


def test_a_search_keeps_the_tokens_in_order_for_a_rule_that_may_name_one():
    bot = bots.Search(lambda state: {"red": -state.tokens["red"][0], "yellow": 0}, depth=0)
    assert choice(bot, board(Ruleset(extra_rules=[LEAP]), red=[40, 2]), 3).token == 1


def test_two_dice_have_21_rolls_and_either_may_leave_the_board():
    chances = bots.roll_chances(NIGERIAN)
    assert (len(chances), chances[6, 6], chances[6, 1]) == (21, 1 / 36, 2 / 36)
    lossy = bots.roll_chances(JAMAICAN, off_board_chance=0.5)
    assert (lossy[OFF_BOARD], lossy[2, 1], sum(lossy.values())) == pytest.approx((0.75, 1 / 72, 1))


def test_steps_to_go_follows_the_board():
    assert bots.steps_to_go(ludo.new_game(6, SIX), "purple") == 4 * 83
    assert bots.steps_to_go(ludo.new_game(2, GERMAN), "red", 0) == 43


@pytest.mark.parametrize(
    ("rules", "position", "safe"),
    [(GHANAIAN, 52, False), (GHANAIAN, HOME, True), (DANISH, 0, True), (GERMAN, 19, False)],
)
def test_where_a_token_is_safe_in_other_games(rules, position, safe):
    assert bots.is_safe(board(rules, red=[position]), "red", 0) is safe


@pytest.mark.parametrize(
    ("rules", "red", "yellow", "expected"),
    [
        pytest.param(GHANAIAN, 36, 38, 1 / 6, id="a 2 backwards"),
        pytest.param(GHANAIAN, 40, 28, 1 / 6, id="a 6, and across"),
        pytest.param(GHANAIAN, 52, 49, 1 / 6, id="a 3 into the column"),
        pytest.param(DANISH, 37, 28, 1 / 6, id="a 2, and a jump"),
        pytest.param(NIGERIAN, 35, 28, 6 / 36, id="a sum of 7"),
        pytest.param(NIGERIAN, 30, 28, 1 / 36, id="1 and 1, since a lone token passes over"),
        pytest.param(JAMAICAN, 30, 28, 12 / 36, id="either die a 2, or 1 and 1"),
        pytest.param(ludu(extra_rules=[LEAP]), 48, 28, 1 / 6, id="a user's rule"),
        pytest.param(variants.POINTS, 30, 27, 1 / 6, id="back to the start"),
    ],
)
def test_the_chance_of_capture_with_one_throw(rules, red, yellow, expected):
    state = board(rules, red=[red], yellow=[on(yellow, "yellow"), *DONE], turn="yellow")
    assert bots.capture_chance(state, "red", 0, rolls=rules.dice) == pytest.approx(expected)


def test_a_hunter_that_is_repelled_may_enter_again_and_capture():
    # A 6 onto red's pair, a 6 to enter, and a 2.
    rules = attrs.evolve(DANISH, jump_squares=(), bounce_back=False)
    state = board(rules, red=[28, 40, 40], yellow=[on(34, "yellow"), *DONE], turn="yellow")
    assert bots.capture_chance(state, "red", 0, rolls=3) == pytest.approx(enumerated(state, 0, 3))
    assert enumerated(state, 0, 3) > 0


def enumerated(state, token, throws, color="red"):
    """Try every sequence of throws and moves in one turn, with no table and no pruning."""

    def outcome(move):
        if (color, token) in ludo.captures(state, move):
            return 1
        why = [e.reasons for e in ludo.events_for(state, move) if isinstance(e, ludo.ExtraRoll)]
        left = why and throws - ("another_try" not in why[0])
        return enumerated(ludo.apply(state, move), token, left, color) if left else 0

    every = FACES if state.rules.dice == 1 else list(product(FACES, FACES))
    return Fraction(sum(max(map(outcome, ludo.legal_moves(state, r))) for r in every), len(every))


@settings(max_examples=25)
@given(states(rulesets(tokens_per_player=2, three_tries=False)))
@pytest.mark.slow
def test_under_any_options_the_chance_of_capture_is_what_enumeration_gives(state):
    throws = 2 // state.rules.dice
    for color in state.active:
        if state.tokens[color][0] != YARD:
            spared = prod(1 - enumerated(s, 0, throws, color) for s in turns_before(state, color))
            assert bots.capture_chance(state, color, 0, rolls=2) == pytest.approx(1 - spared)
