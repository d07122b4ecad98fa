import json
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean, stdev

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import Ruleset, bots, variants
from ludo_rules.bots._contests.comparison import _Mean

from . import known_truths as known
from .known_truths import RACE, laggard

QUICK = Ruleset(tokens_per_player=2, tokens_out=2, tokens_to_win=1)


def quick(a="runner", b="random", **options):
    return bots.compare(a, b, **{"games": 20, "seed": 1, "rules": QUICK, "luck": False} | options)


def seats_taken(**options):
    """For each game, the colours in which the first bot, and the second, were asked."""
    games = []

    def spy(name):
        def bot(state, moves, rng):
            if not any(rng is seen for seen in generators):
                generators.append(rng)
                games.append((name, state.turn))
            return moves[0]

        return bot

    generators = []
    quick(spy("a"), spy("b"), **options)
    return games


@pytest.fixture(scope="module")
def truth():
    return known.exact_difference(bots.runner, laggard)


@pytest.mark.parametrize("options", [{"luck": False, "games": 3000}, {"games": 200}])
@pytest.mark.slow
def test_the_difference_is_that_of_a_game_that_has_been_solved(truth, options):
    found = bots.compare("runner", laggard, start=RACE, seed=1, **options)
    # Two margins, so that no training of the network fails this by chance.
    assert abs(found.difference - truth) < found.high - found.low < 0.15
    assert found.luck_removed == options.get("luck", True)


@pytest.mark.slow
def test_taking_luck_off_narrows_the_interval_and_leaves_the_games_as_they_were():
    raw, calm = (quick("learned", "heuristic", games=30, luck=luck) for luck in (False, True))
    assert [score.wins for score in raw.scores] == [score.wins for score in calm.scores]
    assert calm.high - calm.low < 0.7 * (raw.high - raw.low)


@pytest.mark.parametrize(
    "options", [{}, {"players": 3}, {"players": 4, "against": "random"}, {"luck": True, "games": 4}]
)
def test_a_bot_differs_from_itself_by_nothing_since_the_dice_are_the_same(options):
    found = quick("random", "random", **options)
    assert found.difference == pytest.approx(0, abs=1e-12)
    assert found.low < 0 < found.high
    assert [score.name for score in found.scores] == ["random", "random #2"]


@pytest.mark.parametrize(
    "options",
    [{}, {"players": 3}, {"rules": attrs.evolve(QUICK, teams=True)}, {"off_board_chance": 0.2}],
)
@pytest.mark.slow
def test_head_to_head_the_rates_add_up_to_one_and_the_order_changes_the_sign(options):
    options = options | {"games": 6, "luck": True, "seed": 2}
    found = quick("runner", laggard, **options)
    a, b = found.scores
    assert (a.wins + b.wins, a.win_rate + b.win_rate) == (6, pytest.approx(1))
    assert found.difference == pytest.approx(a.win_rate - b.win_rate)
    assert quick(laggard, "runner", **options).difference == pytest.approx(-found.difference)


def test_against_a_third_bot_each_takes_each_seat_in_turn():
    taken = seats_taken(players=4, against="random", games=8)
    assert taken == [(name, color) for color in ludo.STANDARD_BOARD.colors for name in "ab"]


def test_under_teams_a_bot_is_its_own_partner():
    taken = seats_taken(rules=attrs.evolve(QUICK, teams=True), against="random", games=2)
    assert sorted(taken) == [("a", "red"), ("a", "yellow"), ("b", "red"), ("b", "yellow")]


def test_the_margin_is_students_and_a_value_that_never_varies_still_has_one():
    values = [0.1, 0.4, -0.2, 0.0, 0.3, 0.9, -0.5, 0.2]
    mean = _Mean(len(values), sum(values), sum(value**2 for value in values), surprise=0)
    assert mean.value == pytest.approx(fmean(values))
    # Student's table gives 2.365 for 7 degrees of freedom.
    assert mean.margin == pytest.approx(2.365 * stdev(values) / 8**0.5, rel=0.005)
    assert quick("runner", "runner", games=60).high == pytest.approx(3 / 30)


@pytest.mark.parametrize("options", [{"games": 60}, {"precision": 0.15}])
@pytest.mark.slow
def test_the_interval_covers_the_truth_95_times_in_100_when_stopping_early_too(options):
    pool = known.pool_of("runner", "random", 200, rules=QUICK, luck=False)
    assert 0.93 < known.coverage(*known.resampled(pool, 400, luck=False, **options)) < 0.99


@pytest.mark.slow
def test_a_calm_start_does_not_stop_a_comparison_of_bots_that_rarely_differ():
    found = known.resampled(known.rare_blunders(20), 200, precision=0.05, luck=False)
    assert known.coverage(*found) > 0.93


def test_it_stops_as_soon_as_the_precision_is_reached_or_the_games_run_out():
    seen = []
    found = quick(games=None, precision=0.2, progress=seen.append)
    assert found == seen[-1] == quick(games=found.games)
    assert found.high - found.difference <= 0.2 < seen[-3].high - seen[-3].difference
    assert quick(games=11, precision=0.01).games == 10


def test_the_result_is_the_same_for_any_number_of_workers():
    options = {"games": None, "precision": 0.2}
    with ThreadPoolExecutor(3) as threads:
        assert quick(**options) == quick(jobs=2, **options) == quick(executor=threads, **options)


@pytest.mark.parametrize("rules", variants.ALL.values(), ids=variants.ALL)
def test_every_game_can_be_compared(rules):
    found = quick(rules=rules, players=rules.board.arms, games=2)
    assert sum(score.wins for score in found.scores) == 2
    assert found.unfinished == 0


def test_where_the_network_does_not_know_the_rules_it_says_so():
    rules = attrs.evolve(QUICK, extra_rules=[ludo.Rule("idle", moves=lambda state, die: [])])
    found = quick(rules=rules, luck=True)
    assert attrs.evolve(found, note=None) == quick(rules=rules)
    assert "paired dice alone" in str(found)
    assert str(found).endswith("does not know these rules, so it cannot measure luck")


def test_unfinished_games_are_nobody_s_win():
    found = quick(roll_limit=3)
    assert (found.unfinished, found.difference, found.scores[0].mean_place) == (20, 0, None)


def test_a_comparison_that_finishes_no_game_gives_no_rate_and_no_verdict():
    found = bots.compare("heuristic", "random", games=10, seed=1, roll_limit=30)
    assert [score.win_rate for score in found.scores] == [0, 0]
    assert (found.unfinished, found.difference, found.luck_removed) == (10, 0, False)
    assert "no game was finished" in str(found)
    assert "points" not in str(found)


def test_once_a_game_is_cut_short_the_rates_are_shares_of_wins_and_the_result_says_so():
    options = {"start": RACE, "rules": None, "roll_limit": 20, "games": 30}
    found = quick(luck=True, **options)
    assert 0 < found.unfinished < 30
    assert [s.win_rate for s in found.scores] == pytest.approx([s.wins / 30 for s in found.scores])
    assert attrs.evolve(found, note=None) == quick(luck=False, **options)
    assert "roll limit" in found.note


@pytest.mark.parametrize("seed", range(6))
def test_the_difference_is_that_of_the_two_rates_even_when_luck_pushes_one_out_of_range(seed):
    found = bots.compare("runner", laggard, against="random", start=RACE, games=2, seed=seed)
    a, b = (score.win_rate for score in found.scores)
    assert 0 <= min(a, b) <= max(a, b) <= 1
    assert found.difference == a - b


def test_the_text_gives_a_verdict_and_the_json_every_figure():
    found = quick("random", "heuristic", rules=ludo.ONLINE, names=["old", "new"])
    assert f"old minus new: {100 * found.difference:+.1f} points" in str(found)
    assert "so new is stronger" in str(found)
    assert "too close to call" in str(quick("runner", "runner"))
    written = json.loads(found.to_json())
    assert (written["low"], written["scores"][1]["name"]) == (found.low, "new")


def test_ctrl_c_gives_the_comparison_so_far():
    def watch(found):
        if found.games == 6:
            raise KeyboardInterrupt

    with pytest.raises(bots.Interrupted) as caught:
        quick(progress=watch)
    assert caught.value.results == quick(games=6)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 1}, "games must be"),
        ({"precision": 1}, "precision must be a fraction"),
        ({"precision": float("nan")}, "precision must be a fraction"),
        ({"precision": "0.1"}, "precision must be a fraction"),
        ({"players": 5}, "players must be"),
        ({"luck": "no"}, "luck must be"),
        ({"names": "ab"}, "names must be"),
        ({"against": "nobody"}, "is not a bot"),
        ({"b": lambda state, moves, rng: None}, "bot '<lambda>' failed in game 1"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(ludo.LudoError, match=message):
        quick(**options)
