import attrs
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import HOME, Ruleset
from ludo_rules.testing import rolls, rulesets, states


def sample(strategy, count=100):
    seen = []
    settings(max_examples=count)(given(strategy)(lambda value: seen.append(value)))()
    return seen


def test_rolls_are_the_faces_and_off_board_unless_left_out():
    assert set(sample(rolls())) == {1, 2, 3, 4, 5, 6, ludo.OFF_BOARD}
    assert set(sample(rolls(off_board=False))) == {1, 2, 3, 4, 5, 6}


@pytest.mark.parametrize(
    "fixed",
    [
        {"teams": True},
        {"play_for_places": True},
        {"tokens_out": 3},
        {"tokens_per_player": 2, "filters": ()},
    ],
)
def test_fixed_options_stay_fixed(fixed):
    for rules in sample(rulesets(**fixed), 30):
        assert {option: getattr(rules, option) for option in fixed} == fixed


def test_a_mistake_is_reported_when_the_strategy_is_made():
    with pytest.raises(ludo.InvalidRulesetError, match="did you mean 'blocks'"):
        rulesets(block=True)
    with pytest.raises(ludo.InvalidRulesetError, match="must be a Ruleset"):
        states("ludu")
    with pytest.raises(ludo.InvalidStateError, match="teams needs 4 players"):
        states(Ruleset(teams=True), players=2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"players": ["red", "blue"]}, "players must be a whole number from 2 to 6"),
        ({"over": "no"}, "over must be True, False or None"),
        ({"rules": st.just("ludu")}, "rules must be a Ruleset"),
    ],
)
def test_a_wrong_argument_is_named(arguments, message):
    with pytest.raises(ludo.LudoError, match=message):
        sample(states(**arguments), 1)


def test_an_option_fixed_by_an_iterator_is_kept():
    assert {rules.safe_squares for rules in sample(rulesets(safe_squares=iter([1])), 5)} == {
        frozenset({1})
    }


@pytest.mark.slow
def test_examples_shrink_to_an_online_opening():
    assert find(states(), lambda state: True) == ludo.new_game(["red", "green"])


def test_states_run_from_the_opening_to_the_endgame():
    seen = sample(states(ludo.ONLINE))
    assert not any(state.is_over for state in seen)
    assert {max(row.count(HOME) for row in s.tokens.values()) for s in seen} == {0, 1, 2, 3}
    assert {len(state.players) for state in seen} == {2, 3, 4}
    assert any(state.resigned for state in seen)


def test_ended_games_come_on_request():
    assert all(state.is_over for state in sample(states(over=True), 20))
    assert {state.is_over for state in sample(states(ludo.ONLINE, over=None), 60)} == {True, False}


@pytest.mark.parametrize("rules", [None, rulesets(), st.just(ludo.LUDU)])
def test_the_number_of_players_can_be_fixed(rules):
    assert {len(state.players) for state in sample(states(rules, players=3), 15)} == {3}


def test_a_filter_that_stalls_the_game_does_not_hang_the_strategy():
    stalled = Ruleset(filters=[ludo.MoveFilter("none", lambda state, moves: [])])
    assert all(state.resigned for state in sample(states(stalled, over=True), 3))


@pytest.mark.slow
def test_rulesets_vary_every_option():
    seen = sample(rulesets(), 150)
    for option in attrs.fields_dict(Ruleset).keys() - {"extra_rules"}:
        assert len({getattr(rules, option) for rules in seen}) > 1, option
    for option in attrs.fields_dict(ludo.Board):
        assert len({getattr(rules.board, option) for rules in seen}) > 1, option


@pytest.mark.parametrize(
    "fixed",
    [
        {"board": ludo.GERMAN_BOARD},
        {"either_six": True},
        {"home_kicks": True},
        {"partner_tokens": "always"},
    ],
)
def test_an_option_can_be_fixed_without_naming_what_it_needs(fixed):
    for rules in sample(rulesets(**fixed), 10):
        assert {option: getattr(rules, option) for option in fixed} == fixed


def test_states_seat_as_many_as_the_board_does():
    for state in sample(states(rulesets(), players=5), 5):
        assert len(state.players) == 5


def test_two_dice_are_a_pair_in_either_order():
    assert set(sample(rolls(dice=2, off_board=False), 200)) == {
        (one, other) for one in range(1, 7) for other in range(1, 7)
    }


def test_text_is_no_switch():
    with pytest.raises(ludo.LudoError, match="off_board must be True or False, not 'false'"):
        rolls(off_board="false")


def test_an_iterator_that_may_be_endless_is_refused():
    with pytest.raises(ludo.InvalidRulesetError, match="must be a short list"):
        rulesets(safe_squares=iter(range(10**30)))
