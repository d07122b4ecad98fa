import math
import pickle
import signal
import threading
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings

import ludo_rules as ludo
from ludo_rules import HOME, YARD, variants
from ludo_rules._compiled import drivers, engine
from ludo_rules.batch import Batch, playouts
from ludo_rules.testing import rulesets, states

OPENING = ludo.new_game(2)
SIGMAS = 4.5


def assert_share(count, games, expected, *, known_to=0.0):
    error = math.sqrt(expected * (1 - expected) / games)
    assert count / games == pytest.approx(expected, abs=SIGMAS * error + known_to)


def stepped_to_the_end(state, games):
    """Return the rolls that each random game took, and the wins by seat."""
    rng = np.random.default_rng(1)
    batch, lengths, wins, rolls_thrown = Batch([state] * games), [], 0, 0
    while len(batch):
        rolls = rng.integers(1, 7, (len(batch), 2)[: state.rules.dice])
        mask = batch.legal_mask(rolls)
        batch = batch.step(rolls, np.where(mask, rng.random(mask.shape), -1).argmax(axis=1))
        rolls_thrown += 1
        lengths += [rolls_thrown] * batch.is_over.sum()
        wins += batch.winners.sum(axis=0)
        batch = batch[~batch.is_over]
    return np.array(lengths), wins


# From a million games of a separate model in C: players, mean rolls, their SD, and wins by seat.
FIGURES = [(4, 394.7, 66.7, [0.2559, 0.2516, 0.2484, 0.2440]), (2, 175.7, 25.1, [0.5085, 0.4915])]


@pytest.mark.parametrize(("players", "mean", "sd", "shares"), FIGURES)
def test_playouts_reproduce_the_known_figures(players, mean, sd, shares):
    games = 200_000 // players
    result = playouts(ludo.new_game(players), games, seed=1)
    assert result.rolls / games == pytest.approx(mean, abs=SIGMAS * sd / math.sqrt(games) + 0.05)
    assert sum(result.wins.values()) == result.games == games
    for wins, share in zip(result.wins.values(), shares, strict=True):
        assert_share(wins, games, share, known_to=0.001)


@pytest.mark.parametrize(("players", "mean", "sd"), [row[:3] for row in FIGURES])
def test_stepping_reproduces_the_known_lengths(players, mean, sd):
    lengths, _ = stepped_to_the_end(ludo.new_game(players), 2000)
    error = SIGMAS * sd / math.sqrt(len(lengths))
    assert (lengths.mean(), lengths.std()) == pytest.approx((mean, sd), abs=error)


# From 1,300 games or more of another model: mean rolls with four players, and their SD.
@pytest.mark.parametrize(
    ("name", "mean", "sd"),
    [("banked", 400, 70), ("two_colors", 124, 19), ("points", 126, 7), ("spanish", 353, 65)],
)
def test_playouts_reproduce_the_known_lengths_of_the_newer_games(name, mean, sd):
    result = playouts(ludo.new_game(4, variants.ALL[name]), 2000, seed=1)
    error = SIGMAS * sd * math.sqrt(1 / 1300 + 1 / result.games) + 0.5
    assert result.rolls / result.games == pytest.approx(mean, abs=error)


def test_a_tie_is_a_win_for_all_who_share_it():
    # Each has one throw, and enters on a 5. Red loses only if yellow enters and red does not.
    rules = ludo.Ruleset(turn_limit=1, tokens_per_player=1, entry_roll=5)
    wins = playouts(ludo.new_game(2, rules), 100_000, seed=1).wins
    assert_share(wins["red"], 100_000, 1 - 5 / 6 * 1 / 6)


def test_a_game_that_goes_on_too_long_is_an_error(monkeypatch):
    monkeypatch.setattr(drivers, "play_out", lambda *arguments: 0)
    with pytest.raises(ludo.LudoError, match="not over after 10,000,000 rolls"):
        playouts(OPENING, 1)


def test_red_wins_a_game_of_one_token_each_with_the_exact_probability():
    result = playouts(ludo.new_game(2, ludo.Ruleset(tokens_per_player=1)), 1_000_000, seed=1)
    assert_share(result.wins["red"], result.games, 0.517846)


@pytest.mark.slow
@settings(max_examples=10)
@given(states(rulesets()))
def test_playouts_from_any_state_agree_with_stepping(state):
    lengths, wins = stepped_to_the_end(state, 400)
    result = playouts(state, 2000, seed=1)
    spread = SIGMAS * math.sqrt(1 / len(lengths) + 1 / result.games)
    assert result.rolls / result.games == pytest.approx(lengths.mean(), abs=spread * lengths.std())
    for color, count in result.wins.items():
        share = wins[color.seat] / len(lengths)
        assert count / result.games == pytest.approx(share, abs=spread * 0.5)


@pytest.mark.parametrize(("off_board_loss", "red_wins"), [(False, 6 / 11), (True, 12 / 23)])
def test_a_die_may_leave_the_board(off_board_loss, red_wins):
    # Both need a 1, which is one throw in 12. The first of two to try with chance p wins
    # 1 / (2 - p) of the time, and p is 1/6 if a lost throw is thrown again.
    rules = ludo.Ruleset(tokens_per_player=1, off_board_loss=off_board_loss)
    state = ludo.State(tokens={"red": [55], "yellow": [55]}, turn="red", rules=rules)
    result = playouts(state, 200_000, seed=1, off_board_chance=0.5)
    assert_share(result.wins["red"], result.games, red_wins)
    assert result.rolls / result.games == pytest.approx(12, abs=0.12)


def one_token_game(positions, turn, departures, **options):
    tokens = {color: [at] for color, at in zip(ludo.STANDARD_BOARD.colors, positions, strict=True)}
    rules = ludo.Ruleset(tokens_per_player=1, **options)
    return ludo.State(tokens=tokens, turn=turn, rules=rules, **departures)


def test_whoever_finished_first_has_won_while_the_rest_play_for_places():
    state = one_token_game(
        [3, HOME, 55, YARD], "red", {"finished": ["green"]}, play_for_places=True
    )
    result = playouts(state, 100, seed=1)
    assert result.wins == {"red": 0, "green": 100, "yellow": 0, "blue": 0}
    assert result.rolls > 100


def test_players_who_resigned_neither_roll_nor_win():
    state = one_token_game([YARD, 55, YARD, 55], "blue", {"resigned": ["yellow", "red"]})
    result = playouts(state, 100_000, seed=1)
    assert result.wins["red"] == result.wins["yellow"] == 0
    assert_share(result.wins["blue"], result.games, 6 / 11)
    assert result.rolls / result.games == pytest.approx(6, abs=0.08)


def test_a_team_wins_together():
    state = one_token_game([HOME, HOME, 55, 55], "blue", {"finished": ["red", "green"]}, teams=True)
    wins = playouts(state, 100_000, seed=1).wins
    assert wins["green"] == wins["blue"] == 100_000 - wins["red"] == 100_000 - wins["yellow"]
    assert_share(wins["green"], 100_000, 6 / 11)


def test_a_game_that_is_over_is_won_without_a_roll():
    result = playouts(ludo.resign(OPENING, "red"), 7)
    assert (result.wins, result.rolls) == ({"red": 0, "yellow": 7}, 0)


@pytest.mark.parametrize("games", [0, 1, 1024, 3001])
def test_a_seed_gives_one_result_on_any_number_of_threads(games):
    results = {playouts(OPENING, games, seed=5, threads=threads) for threads in (None, 1, 2, 7)}
    assert [sum(result.wins.values()) for result in results] == [games]


def test_other_seeds_and_no_seed_give_other_games():
    seeds = [0, 1, -1, 2**70, "one", b"two", None, None]
    assert len({playouts(ludo.new_game(4), 1000, seed=seed) for seed in seeds}) == len(seeds)


def test_a_result_pickles():
    result = playouts(OPENING, np.int64(10))
    assert pickle.loads(pickle.dumps(result)) == result


def test_nothing_is_kept_for_each_game():
    ended = ludo.resign(OPENING, "red")
    playouts(ended, 1)
    tracemalloc.start()
    playouts(ended, 1_000_000, threads=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * engine.ROOM.itemsize + 500_000  # Each thread has room for a list of plays.


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ({"state": 4}, "expected a State"),
        ({"state": ludo.new_game(2, ludo.Ruleset(filters=[ludo.MoveFilter("own", max)]))}, "'own'"),
        *(({"games": games}, "games must be a whole number") for games in (-1, 1e6, True, 2**64)),
        *(({"threads": threads}, "threads must be a whole number") for threads in (0, "2", 10**6)),
        ({"policy": "heuristic"}, "policy must be"),
        ({"seed": 1.5}, "a seed is a whole number"),
        *(({"off_board_chance": p}, "from 0 to 0.9") for p in (1, 1.0, -0.1, math.nan, "0")),
    ],
)
def test_a_bad_argument_is_named(argument, message):
    with pytest.raises(ludo.LudoError, match=message):
        playouts(**{"state": OPENING, "games": 1} | argument)


@pytest.mark.parametrize("threads", [1, 3])
def test_ctrl_c_stops_every_thread(threads, monkeypatch):
    play_out = drivers.play_out

    def play_out_and_interrupt(*arguments):
        if threading.current_thread() is threading.main_thread():
            signal.raise_signal(signal.SIGINT)
        return play_out(*arguments)

    monkeypatch.setattr(drivers, "play_out", play_out_and_interrupt)
    before, handler = (
        threading.enumerate(),
        signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    with pytest.raises(KeyboardInterrupt):
        playouts(OPENING, 10**15, threads=threads)
    signal.signal(signal.SIGINT, handler)
    assert set(threading.enumerate()) <= set(before)
