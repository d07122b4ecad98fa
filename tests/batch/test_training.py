import json

import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, Ruleset, bots, variants
from ludo_rules._compiled.records import game_records, state_of
from ludo_rules._network.weights import TABLES, parse, shipped
from ludo_rules.batch import Batch, _training, train, win_chances
from ludo_rules.batch._student import Student, parts_of
from ludo_rules.batch._training import Table
from tests.bots.weights import SHIPPED, noise, old_bot
from tests.core.table import board

SMALL = Ruleset(tokens_per_player=2)
NEW = Ruleset(tokens_per_player=2, own_start_safe=True)  # The classic weights lack it.
TEAMS = Ruleset(teams=True, blocks=True, tokens_to_win=2)
DUEL = ludo.new_game(2, SMALL)


@pytest.fixture(scope="module")
def student():
    return Student(parse(noise().encode()), [SMALL, TEAMS])


def lessons_from(student, opening, decay=0.0):
    return Table(student.judges[opening.rules], opening, np.random.default_rng(0)).play(decay)


def rolls_in(path):
    return json.loads(path.read_text())["rolls"]


@pytest.mark.slow
def test_training_teaches_weights_that_know_nothing_of_who_is_ahead(tmp_path):
    weights, path, told = json.loads(SHIPPED["classic"].read_bytes()), tmp_path / "mine.json", []
    nothing = {
        name: [[0] * len(weights[name][0])] for name in ("player_to_score", "table_to_score")
    }
    path.write_text(json.dumps(weights | nothing | {"rolls": 0}))
    rows = {"red": [HOME, 45], "yellow": [3, 9]}
    assert bots.Learned(path).win_chances(board(SMALL, **rows))["red"] == 0.5

    mine = train(
        ludo.new_game(2, NEW), path, rolls=120_000, progress=lambda *news: told.append(news)
    )
    assert told == sorted(told)
    assert told[-1] == (rolls_in(path), 1)
    assert mine.win_chances(board(NEW, **rows))["red"] > 0.75
    assert bots.compare(mine, "random", rules=NEW, games=20, seed=1, progress=False).low > 0.1


@pytest.mark.slow
def test_weights_that_know_the_rules_are_changed_more_gently(tmp_path, monkeypatch):
    monkeypatch.setattr(_training, "_WARMING", 1)

    def change(rules, name):
        train(ludo.new_game(2, rules), tmp_path / name, rolls=8000, start=SHIPPED["classic"])
        files = tmp_path / name, SHIPPED["classic"]
        new, old = (np.array(json.loads(file.read_bytes())["own_to_table"]) for file in files)
        return np.linalg.norm(new - old)

    assert 0 < change(SMALL, "known") < change(NEW, "new") / 2


@pytest.mark.slow
def test_a_new_file_starts_from_the_shipped_weights_and_learns_new_options(tmp_path):
    state = ludo.new_game(2, variants.NIGERIAN)
    mine = train(state, tmp_path / "mine.json", rolls=1)
    assert mine.win_chances(state) == pytest.approx(bots.win_chances(state), abs=0.01)
    assert rolls_in(tmp_path / "mine.json") > shipped(state.rules).rolls

    old_bot(tmp_path)
    taught = train(state, tmp_path / "old.json", rolls=1)
    assert 0 < taught.win_chances(state)["red"] < 1


@pytest.mark.slow
def test_a_seed_gives_the_same_weights_again(tmp_path, monkeypatch):
    monkeypatch.setattr(_training, "_WARMING", 1)  # Or so few rolls would change no weight.
    for name, seed in ("a", 1), ("b", 1), ("c", 2):
        train(DUEL, tmp_path / name, rolls=4000, seed=seed)
    first, second, third = (path.read_bytes() for path in sorted(tmp_path.iterdir()))
    assert first == second != third


def test_a_run_that_is_stopped_keeps_what_it_learnt_and_is_taken_up_again(tmp_path, monkeypatch):
    monkeypatch.setattr(_training, "_SAVING", 0)
    path, before = tmp_path / "mine.json", shipped(SMALL).rolls

    def interrupt(rolls, done):
        assert rolls_in(path) == before + rolls  # A crash would lose nothing either.
        if rolls > 3000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(DUEL, path, minutes=60, progress=interrupt)
    stopped = rolls_in(path)
    train(DUEL, path, minutes=1e-6)
    assert before + 3000 < stopped < rolls_in(path)
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_that_holds_no_weights_is_refused_and_kept(tmp_path):
    (tmp_path / "notes.json").write_text('{"my": "notes"}')
    with pytest.raises(ludo.LudoError, match=r"cannot read weights from .*notes.json"):
        train(SMALL, tmp_path / "notes.json")
    assert (tmp_path / "notes.json").read_text() == '{"my": "notes"}'


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rules": "online"}, "expected a Ruleset"),
        ({"rules": []}, "expected a Ruleset"),
        ({"rules": ludo.resign(DUEL, "red")}, "is over"),
        ({"rules": Ruleset(extra_rules=[ludo.Rule("idle", after=max)])}, "'idle'"),
        ({"path": 7}, "expected the path"),
        ({"path": "no/mine.json"}, "cannot save to no/mine.json"),
        ({"start": "missing.json"}, "cannot read weights from 'missing.json'"),
        ({"minutes": 0}, "minutes must be"),
        ({"minutes": float("nan")}, "minutes must be"),
        ({"rolls": 0}, "rolls must be"),
        ({"seed": -1}, "seed must be"),
        ({"progress": True}, "progress must be"),
    ],
)
def test_a_bad_argument_is_refused_and_leaves_no_file(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ludo.LudoError, match=message):
        train(**{"rules": SMALL, "path": "mine.json"} | arguments)
    assert not list(tmp_path.iterdir())


def test_the_weights_that_are_written_judge_as_the_student_does(student, tmp_path):
    (tmp_path / "mine.json").write_text(student.weights(0).to_json())
    games = lessons_from(student, DUEL).games[:50, 0].copy()
    batch = Batch(state_of(game, SMALL) for game in games)
    written = win_chances(batch, bot=bots.Learned(tmp_path / "mine.json"))
    assert written == pytest.approx(student.judges[SMALL].chances(games), abs=0.002)


def test_a_target_is_the_mean_over_the_six_rolls(student):
    lessons = lessons_from(student, DUEL)
    chosen = np.flatnonzero(lessons.paired)[:10]
    assert len(chosen) == 10
    for game, target in zip(
        lessons.games[chosen].flat, lessons.targets[chosen].reshape(20, 4), strict=True
    ):
        state = state_of(game, SMALL)
        outcomes = [game_records(s for _, s in ludo.successors(state, n)) for n in range(1, 7)]
        chances = map(lessons.judge.chances, outcomes)
        best = [max(each, key=lambda chance: chance[state.turn.seat]) for each in chances]
        assert target == pytest.approx(np.mean(best, axis=0), abs=1e-5)


def test_later_errors_correct_a_target_ever_more_faintly(student):
    near, far = (lessons_from(student, ludo.new_game(4, TEAMS), decay) for decay in (0.0, 0.5))
    first_game = slice(0, None, _training._GAMES)
    errors = near.targets[first_game, 0] - near.judge.chances(near.games[first_game, 0].copy())
    later = sum(0.5**step * errors[step] for step in range(1, len(errors)))
    assert far.targets[0, 0] == pytest.approx(near.targets[0, 0] + later, abs=1e-5)


@pytest.mark.parametrize("opening", [ludo.new_game(3, SMALL), ludo.new_game(4, TEAMS)])
def test_the_gradients_are_the_slopes_of_the_log_loss(student, opening):
    lessons, teams = lessons_from(student, opening), opening.rules.teams
    chosen = np.flatnonzero(lessons.games["active"][:, 0] & 1)[:60]
    lessons.paired[:], lessons.targets[:] = False, [1, 0, teams, 0]

    def loss():
        return -np.log(lessons.judge.chances(lessons.games[chosen, 0])[:, 0], dtype=float).sum()

    student.fit(lessons, chosen, contrast=0)
    for name in TABLES:
        gradient, student.gradients[name][:] = student.gradients[name].copy(), 0
        if name == "partner_to_table" and not teams:
            assert not gradient.any()
            continue
        before, step = loss(), 2e-3 * gradient / np.linalg.norm(gradient)
        student.arrays[name] += step
        assert loss() - before == pytest.approx(np.vdot(gradient, step), rel=0.15), name
        student.arrays[name] -= step


def test_features_share_more_parts_the_more_alike_they_are():
    def shared(one, other):
        return sum(share * parts_of(other).get(part, 0) for part, share in parts_of(one).items())

    near, far = shared("open at 30", "open at 31"), shared("open at 30", "open at 40")
    assert near > far > shared("open at 30", "own token 3 ahead") == 0
