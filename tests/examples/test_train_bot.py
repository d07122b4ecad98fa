import json
import random
from importlib import resources

import numpy as np
import pytest
import train_bot
from hypothesis import given
from hypothesis import strategies as st
from training.encoding import RACE, Encoder
from training.network import Network
from training.self_play import Room

import ludo_rules as ludo
from ludo_rules import HOME, bots
from ludo_rules.batch import Batch
from ludo_rules.bots._network import evaluation as _network
from ludo_rules.bots._players import learned as _learned
from ludo_rules.testing import states
from tests.core.table import board

RULESETS = [
    ludo.ONLINE,
    ludo.LUDU,
    ludo.Ruleset(teams=True, blocks=True, tokens_to_win=2),
    ludo.Ruleset(safe_pairs=True, safe_squares=[5, 30], tokens_per_player=3, one_to_start=True),
]


@pytest.fixture
def run(monkeypatch):
    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["train_bot.py", *map(str, arguments)])
        train_bot.main()

    return run


@pytest.fixture(scope="module")
def encoder():
    return Encoder(RULESETS)


@pytest.fixture(scope="module")
def twins(encoder):
    """The trainer's network and the package's, with the same random weights.

    Every row is large and unlike the others, so one feature out of place shows in the chances.
    """
    network = Network(encoder, np.random.default_rng(1))
    for weights in network.weights:
        weights[:] = np.rint(2 * weights * _network.SCALE) / _network.SCALE
    return network, _network.Network(network.export())


def test_a_short_run_shows_progress_and_writes_weights_that_have_learnt(
    run, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr(train_bot, "GAMES", 8)
    run(tmp_path / "weights.json", "--rounds", 32)
    assert capsys.readouterr().out.splitlines()[-1].startswith("round 32 of 32: error 0.")

    weights = json.loads((tmp_path / "weights.json").read_bytes())
    shipped = json.loads(resources.files(bots).joinpath("_network", "weights.json").read_bytes())
    assert all(weights[layer].keys() == shipped[layer].keys() for layer in ("token", "player"))
    network = _network.Network(weights)
    monkeypatch.setattr(_learned, "shipped", lambda: network)
    assert bots.win_chances(board(red=[HOME, HOME, HOME, 52], yellow=[3, 9]))["red"] > 0.8


@given(states(st.sampled_from(RULESETS), over=None))
def test_the_trainer_and_the_package_judge_a_position_alike(twins, state):
    trainers, packages = twins
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_learned, "shipped", lambda: packages)
        chances = bots.win_chances(state)
    expected = [chances.get(color, 0) for color in ludo.Color]
    assert trainers.win_chances(Batch([state]))[0].tolist() == pytest.approx(expected, abs=1e-5)


def lessons_from(network, rules, seed):
    room = Room(rules, 4, random.Random(seed))
    return room.play(network, 0.9, np.random.default_rng(seed))


def test_the_seed_decides_the_games(twins):
    first, again, other = (lessons_from(twins[0], ludo.LUDU, seed) for seed in (1, 1, 2))
    assert all(map(np.array_equal, first, again))
    assert not np.array_equal(first.lists, other.lists)


def test_a_target_is_the_mean_over_the_six_rolls(twins):
    # A 3 wins, and any other roll leaves a position for the network to judge.
    state = board(red=[HOME, HOME, HOME, 53], yellow=[3, 9])
    outcomes = Batch(ludo.successors(state, roll)[0][1] for roll in range(1, 7))
    room = Room(ludo.ONLINE, 1, random.Random(0))
    room.games = Batch([state])
    latest_first = room.play(twins[0], 0, np.random.default_rng(0)).targets
    assert latest_first[-1] == pytest.approx(twins[0].win_chances(outcomes).mean(axis=0), abs=1e-5)


@pytest.mark.parametrize("rules", RULESETS[1:3], ids=["alone", "teams"])
def test_the_gradients_are_the_slopes_of_the_log_loss(encoder, rules):
    network = Network(encoder, np.random.default_rng(2))
    lists, teams, _ = lessons_from(network, rules, seed=1)
    targets = np.tile(np.float32([1, 0, 1, 0] if rules.teams else [1, 0, 0, 0]), (len(lists), 1))
    seated = lists[:, 0, RACE, 0] != 0
    lists, teams, targets = lists[seated], teams[seated], targets[seated]

    def loss():
        return -np.log(network.forward(lists, teams)[0][:, 0], dtype=float).mean()

    gradients = network.forward(lists, teams)[1](targets)
    for weights, gradient in zip(network.weights, gradients, strict=True):
        before, step = loss(), 1e-3 * gradient / np.linalg.norm(gradient)
        weights += step
        assert loss() - before == pytest.approx(np.vdot(gradient, step), rel=0.05)
        weights -= step


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        ("no/weights.json", [], "cannot write"),
        ("weights.json", ["--rounds", 0], "at least 1"),
        ("weights.json", ["--seed", -1], "at least 0"),
    ],
)
def test_a_bad_argument_is_refused_before_training(run, tmp_path, capsys, output, options, message):
    with pytest.raises(SystemExit):
        run(tmp_path / output, *options)
    printed = capsys.readouterr()
    assert (printed.out, message in printed.err) == ("", True)
