import random
from pathlib import Path

import attrs
import extra_rules
import pytest
from extra_rules.missed_capture import MISSED_CAPTURE
from extra_rules.pair_moves import PAIR_MOVES
from extra_rules.points_game import POINTS_GAME, SCORING, points
from extra_rules.third_six_undoes import THIRD_SIX_UNDOES

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Ruleset, formats, variants
from ludo_rules.referee import Match

from ..core.table import board, follow, on, play, targets

EVERY = [THIRD_SIX_UNDOES, MISSED_CAPTURE, PAIR_MOVES, SCORING]


def y(square):
    return on(square, "yellow")


def test_a_third_six_undoes_the_whole_turn_captures_included():
    rules = Ruleset(extra_rules=[THIRD_SIX_UNDOES], capture_first=True)
    state = start = board(rules, red=[1], yellow=[y(3)])
    for roll, token in (2, 0), (6, 1), (6, 0), (6, None):
        state = play(state, roll, token)
    assert (state.tokens, state.has_captured, state.turn) == (start.tokens, (), "yellow")


def test_it_leaves_earlier_turns_alone():
    state = play(play(board(Ruleset(extra_rules=[THIRD_SIX_UNDOES]), red=[1]), 2, 0), 2)
    assert play(play(play(state, 6, 0), 6, 0), 6).tokens["red"][0] == 3


def test_a_missed_capture_costs_the_token_that_could_have_made_it():
    state = board(Ruleset(extra_rules=[MISSED_CAPTURE]), red=[1, 20], yellow=[y(3)])
    assert play(state, 2, 1).tokens["red"][:2] == (YARD, 22)
    assert play(state, 2, 0).tokens["red"][:2] == (3, 20)
    assert play(state, 1, 1).tokens["red"][:2] == (1, 21)


def test_a_pair_moves_together_by_half_an_even_roll():
    state = board(Ruleset(extra_rules=[PAIR_MOVES]), red=[4, 4, 9], yellow=[y(6)])
    assert (targets(state, 4), targets(state, 3), targets(state, 4, token=2)) == ([8, 6], [7], [13])
    assert play(state, 4, 1, target=6).tokens == board(red=[6, 6, 9]).tokens
    assert play(board(state.rules, red=[55, 55, HOME, HOME]), 2, 0).winner == "red"


def test_in_the_points_game_a_captured_token_goes_back_to_its_start():
    state = board(POINTS_GAME, red=[1, 0, 0, 0], yellow=[y(3), 0, 0, 0])
    assert play(state, 2, 0).tokens["yellow"] == (0, 0, 0, 0)


def test_after_25_turns_each_the_most_points_win():
    state, rng, turns = ludo.new_game(3, POINTS_GAME), random.Random(1), 0
    while not state.is_over:
        after = ludo.apply(state, rng.choice(ludo.legal_moves(state, rng.randint(1, 6))))
        state, turns = after, turns + (after.turn is not state.turn)
    scores = [points(state, color) for color in state.ranking]
    assert (turns, scores) == (75, sorted(scores, reverse=True))
    assert points(board(red=[HOME, 10]), "red") == 122


@pytest.mark.parametrize(
    "rules",
    [
        *(Ruleset(extra_rules=[rule], tokens_out=2) for rule in EVERY[:3]),
        POINTS_GAME,
        attrs.evolve(variants.GHANAIAN, extra_rules=EVERY[1:3], tokens_out=2),
        attrs.evolve(variants.JAMAICAN, extra_rules=EVERY[:2], tokens_out=2),
    ],
    ids=repr,
)
def test_a_game_that_is_saved_and_loaded_at_every_step_goes_the_same_way(rules):
    state, rng, dice = ludo.new_game(3, rules), random.Random(2), ludo.Dice(2)
    match = Match.start(state, auto_play=False)
    while not state.is_over and match.version < 300:
        loaded = formats.state_from_json(formats.to_json(state), extra_rules=EVERY)
        assert loaded == formats.parse_position(formats.format_position(state), rules) == state
        match = match.roll(state.turn, dice.throw(rules), version=None)
        move = rng.choice(match.moves)
        match = match.play(move, version=None)
        told = follow(state, match.since(match.version - 1)[0].events)
        state = ludo.apply(loaded, formats.move_from_json(formats.to_json(move)))
        assert state == match.state
        assert told == (state.tokens, state.turn, state.winners)
    assert Match.from_json(match.to_json(), extra_rules=EVERY) == match


def test_each_rule_is_short():
    for path in Path(extra_rules.__file__).parent.glob("*.py"):
        assert len([line for line in path.read_text().splitlines() if line.strip()]) <= 28, path
