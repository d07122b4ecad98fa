import json

import numpy as np
import pytest
import train_bot
from training import course, self_play
from training.parts import parts_of
from training.rooms import Room
from training.student import Student, export, fit

import ludo_rules as ludo
from ludo_rules import HOME, bots
from ludo_rules.batch import Batch, win_chances
from ludo_rules.batch._network.playing import fill_chances
from ludo_rules.batch._network.tables import NOTHING
from ludo_rules.batch._records import game_records, state_of
from ludo_rules.bots._network.weights import TABLES
from tests.core.table import board

RULESETS = [ludo.ONLINE, ludo.Ruleset(teams=True, blocks=True, tokens_to_win=2)]
SMALL = ludo.Ruleset(tokens_per_player=2)


@pytest.fixture
def run(monkeypatch):
    """Run the command, with one room of short games."""
    monkeypatch.setattr(course, "rooms", lambda rng: [Room(SMALL, [2], 64)])

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["train_bot.py", *map(str, arguments)])
        train_bot.main()

    return run


@pytest.fixture(scope="module")
def student():
    return Student(course.WIDTHS, RULESETS, np.random.default_rng(1))


def chances(student, games, room=0):
    result = np.empty((len(games), 4), np.float32)
    fill_chances(np.ascontiguousarray(games), student.judges[room], result)
    return result


def lessons_from(student, state, decay=0.0, seed=0):
    games, room = game_records([state]), RULESETS.index(state.rules)
    rng = np.random.default_rng(seed)
    (lessons,) = self_play.play(games, games.copy(), student.judges[room], decay, rng)
    lessons["room"] = room
    return lessons


def mean_after_the_best_moves(student, state):
    outcomes = [game_records(s for _, s in ludo.successors(state, roll)) for roll in range(1, 7)]
    best = [max(chances(student, after), key=lambda c: c[state.turn.seat]) for after in outcomes]
    return np.mean(best, axis=0)


def test_a_short_run_shows_progress_and_writes_a_bot_that_has_learnt(run, tmp_path, capsys):
    run(tmp_path / "mine.json", "--rounds", 80)
    assert capsys.readouterr().out.splitlines()[-1].startswith("round 80 of 80: error 0.")

    mine = bots.Learned(tmp_path / "mine.json")
    assert mine.win_chances(board(SMALL, red=[HOME, 52], yellow=[3, 9]))["red"] > 0.8
    assert bots.compare(mine, "random", rules=SMALL, games=40, seed=1, progress=False).low > 0.15


def test_a_run_that_goes_on_from_a_checkpoint_ends_as_an_unbroken_one(run, tmp_path, monkeypatch):
    def interrupt(*words, flush):
        raise KeyboardInterrupt

    whole, broken, checkpoint = (tmp_path / name for name in ("a.json", "b.json", "checkpoint"))
    run(whole, "--rounds", 5)
    with monkeypatch.context() as patch:
        patch.setattr(train_bot, "REPORT", 3)
        patch.setattr("builtins.print", interrupt)
        with pytest.raises(KeyboardInterrupt):
            run(broken, "--rounds", 5, "--checkpoint", checkpoint)
    run(broken, "--rounds", 5, "--checkpoint", checkpoint)
    assert whole.read_bytes() == broken.read_bytes()

    with pytest.raises(SystemExit):
        run(broken, "--rounds", 5, "--checkpoint", checkpoint, "--seed", 1)
    run(broken, "--rounds", 5, "--seed", 1)
    assert whole.read_bytes() != broken.read_bytes()


def test_a_file_that_is_no_checkpoint_is_refused_and_kept(run, tmp_path, capsys):
    (tmp_path / "notes").write_text("my notes")
    with pytest.raises(SystemExit):
        run(tmp_path / "mine.json", "--checkpoint", tmp_path / "notes")
    assert "cannot go on from" in capsys.readouterr().err
    assert (tmp_path / "notes").read_text() == "my notes"


def test_the_weights_that_are_written_judge_as_the_student_does(student, tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps(export(student.weights)))
    games = lessons_from(student, board(red=[30, 16, 2], green=[5], yellow=[45, 8]))["games"][:, 0]
    batch = Batch(state_of(game, ludo.ONLINE) for game in games)
    written = win_chances(batch, bot=bots.Learned(tmp_path / "mine.json"))
    assert written == pytest.approx(chances(student, games), abs=0.002)


def test_a_target_is_the_mean_over_the_six_rolls(student):
    lessons = lessons_from(student, board(red=[HOME, HOME, 20, 53], yellow=[3, 9]))
    assert lessons["paired"].any()
    for lesson in lessons:
        for which in range(1 + lesson["paired"]):
            state = state_of(lesson["games"][which], ludo.ONLINE)
            expected = mean_after_the_best_moves(student, state)
            assert lesson["targets"][which] == pytest.approx(expected, abs=1e-5)


def test_later_errors_correct_a_target_ever_more_faintly(student):
    state = board(red=[30, 16], yellow=[3, 9])
    near, far = (lessons_from(student, state, decay)["targets"][:, 0] for decay in (0.0, 0.5))
    errors = near - chances(student, lessons_from(student, state)["games"][:, 0])
    later = sum(0.5**step * errors[step] for step in range(1, len(errors)))
    assert far[0] == pytest.approx(near[0] + later, abs=1e-5)


@pytest.mark.parametrize("room", range(len(RULESETS)), ids=["alone", "teams"])
def test_the_gradients_are_the_slopes_of_the_log_loss(student, room):
    rows = {"red": [30, 16, 2], "green": [5, 5], "yellow": [45, 8], "blue": [20]}
    lessons = lessons_from(student, board(RULESETS[room], **rows))
    lessons["paired"], lessons["targets"] = False, [1, 0, room, 0]

    def loss():
        return -np.log(chances(student, lessons["games"][:, 0], room)[:, 0], dtype=float).sum()

    fit(lessons, 0.0, student.judges[0], student.desk)
    gradients = {name: student.desk.gradients[name].copy() for name in TABLES}
    for name, gradient in gradients.items():
        student.desk.gradients[name] = 0
        if name in student.parts:
            gradient[NOTHING] = 0
        if name == "partner_to_table" and not room:
            continue
        before, step = loss(), 2e-3 * gradient / np.linalg.norm(gradient)
        student.weights[name] += step
        assert loss() - before == pytest.approx(np.vdot(gradient, step), rel=0.15), name
        student.weights[name] -= step


def test_features_share_more_parts_the_more_alike_they_are():
    def shared(one, other):
        return sum(share * parts_of(other).get(part, 0) for part, share in parts_of(one).items())

    near, far = shared("open at 30", "open at 31"), shared("open at 30", "open at 40")
    assert near > far > shared("open at 30", "own token 3 ahead") == 0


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
