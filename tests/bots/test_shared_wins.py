"""Wins that are shared, by a tie or by one entrant's two colours, in all three summaries."""

import json

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import bots, variants

pytestmark = pytest.mark.usefixtures("shared_bytecode")

# No token can move, so each game ends after one turn each with the scores that it began with.
STILL = attrs.evolve(
    variants.POINTS,
    tokens_per_player=1,
    tokens_out=1,
    turn_limit=1,
    filters=[ludo.MoveFilter("still", lambda state, moves: [])],
)


def standing_on(*positions):
    colors = ludo.new_game(len(positions)).players
    tokens = {color: [position] for color, position in zip(colors, positions, strict=True)}
    return ludo.State(tokens=tokens, turn="red", rules=STILL)


@pytest.mark.parametrize(
    ("positions", "by_seat"),
    [
        ((5, 5), [0.5, 0.5]),
        ((5, 5, 5), [1 / 3] * 3),
        ((2, 5, 2, 5), [0, 0.5, 0, 0.5]),
        ((5, 2, 2, 2), [1, 0, 0, 0]),
    ],
)
def test_in_a_tournament_those_who_tie_share_the_win_and_the_places(positions, by_seat):
    seats = len(positions)
    results = bots.tournament(["random"] * seats, seats, seed=1, start=standing_on(*positions))
    assert list(results.wins_by_seat.values()) == pytest.approx([seats * n for n in by_seat])
    assert [(s.wins, s.win_rate) for s in results.scores] == [(1, pytest.approx(1 / seats))] * seats


def test_the_order_of_the_seats_decides_no_place_in_a_tie():
    results = bots.tournament(["random"] * 4, 1, seed=1, start=standing_on(2, 5, 2, 5))
    figures = [(0, 3.5), (0.5, 1.5), (0, 3.5), (0.5, 1.5)]
    assert [(score.wins, score.mean_place) for score in results.scores] == figures
    assert str(results).splitlines()[2].split()[-5:-3] == ["0.5", "50.0%"]
    assert json.loads(results.to_json())["wins_by_seat"]["green"] == 0.5


@pytest.mark.parametrize(
    ("positions", "options", "rate"),
    [((5, 5), {}, 1 / 2), ((5, 5, 5, 2), {}, 1 / 2), ((5, 5, 5), {"against": "random"}, 1 / 3)],
)
def test_in_a_comparison_a_tie_is_part_of_a_win(positions, options, rate):
    start = standing_on(*positions)
    found = bots.compare("runner", "random", games=2, seed=1, start=start, luck=False, **options)
    assert [score.win_rate for score in found.scores] == pytest.approx([rate, rate])
    assert found.difference == pytest.approx(0)


def test_in_a_league_a_tie_puts_nobody_above_and_counts_for_the_ratings():
    league = bots.league(["runner", "random"], 20, seed=1, start=standing_on(5, 5))
    assert [(s.wins, s.rating) for s in league.standings] == [(10, 0), (10, 0)]
    assert league.cross_table == {"runner": {"random": 0}, "random": {"runner": 0}}
    assert league.standings[0].high < 80  # Twenty even games give ±76.


def test_under_two_colors_each_of_two_bots_takes_both_colours_and_wins_once():
    played, entrants = [], ["runner", "random"]
    results = bots.tournament(entrants, 4, seed=1, rules=variants.TWO_COLORS, on_game=played.append)
    assert [list(game.seats.values()) for game in played] == [entrants * 2, entrants[::-1] * 2] * 2
    assert sum(score.wins for score in results.scores) == 4
    assert results.wins_by_seat["red"] == results.wins_by_seat["yellow"]
    assert played[1] == bots.replay(entrants, 2, seed=1, rules=variants.TWO_COLORS)
