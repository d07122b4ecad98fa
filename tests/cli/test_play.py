import json
import os
import re
import shlex
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import ludo_rules as ludo
from ludo_rules import bots, variants
from ludo_rules.formats import parse_position
from ludo_rules.referee import DiceSecret, Match

STATE = parse_position("red:3,20,yard,home green:44,0,0,0 turn:red", ludo.ONLINE)
WAITING = Match.start(STATE).roll("red", 2, version=0)
ANY_TOKEN = "0\n1\n2\n3\n"


def saved(name="ludo-game.json"):
    return Match.from_json(json.loads(Path(name).read_text())["match"])


@pytest.fixture
def play(run):
    """Play on from a match in which red, a person, must choose."""

    def play(typed, *argv, match=WAITING):
        Path("start.json").write_text(match.to_json())
        return run("play", "--resume", "start.json", "--seed", 1, *argv, stdin=typed)

    return play


def test_a_whole_game_is_played_and_leaves_no_file(run):
    status, out, err = run("play", "human", "random", "--seed", 1, stdin=ANY_TOKEN * 200)
    assert (status, err) == (0, "")
    assert re.fullmatch(r"(red \(human\)|yellow \(random\)) won", out.splitlines()[-1])
    assert not list(Path().iterdir())


def test_forced_moves_are_played_without_a_question(run):
    argv = ["play", "human", "human", "--from", "red:h,h,h,50 blue:h,h,h,50 turn:blue"]
    out = run(*argv, "--seed", 1).out
    assert ">" not in out
    assert out.endswith("(human) won\n")


def test_seats_may_name_their_colours(run):
    out = run("play", "Blue=human", "green=runner", "--seed", 1).out
    assert out.startswith("green: runner, blue: human\ngreen rolls")
    assert saved().state.players == ("green", "blue")
    assert saved().state.turn == "blue"


@pytest.mark.parametrize("typed", ["0", " R0 ", "token 0"])
def test_a_token_is_moved_by_its_number(play, typed):
    assert "You roll a 2, move a token 2 squares, capture green's token" in play(typed).out
    assert saved().since(1)[0].action == ludo.find_move(STATE, 2, 0)


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("2", "your token 2 is in the yard and needs a 6, not a 2"),
        ("3", "your token 3 is already home"),
        ("7", "red has no token 7"),
        ("pass", "cannot pass"),
        ("undi", "did you mean 'undo'"),
        ("[bold]\x1b[2J", r"'[bold]\x1b[2J' is not a token"),
        ("undo", "nothing to undo"),
        ("resign\nno", "Resign as red?"),
        ("rules", "A 6 brings a token out of the yard."),
        ("?", "take back the last choice"),
    ],
)
def test_a_refusal_or_a_question_is_answered_and_changes_nothing(play, typed, reply):
    status, out, _ = play(typed)
    assert status == 0
    assert reply in out
    assert "\x1b" not in out
    assert saved().since(0) == WAITING.since(0)


def test_the_hint_ranks_the_moves_by_the_networks_estimate(play):
    chances = [
        (bots.win_chances(ludo.apply(STATE, move))["red"], move.token) for move in WAITING.moves
    ]
    expected = [(f"{chance:.1%}", str(token)) for chance, token in sorted(chances, reverse=True)]
    assert re.findall(r"([\d.]+%)  You move token (\d)", play("hint").out) == expected


def test_the_hint_still_advises_when_first_place_is_taken(play):
    line = "red:3,20,y,h green:44,0,0,0 blue:h,h,h,h finished:blue turn:red"
    match = Match.start(parse_position(line, ludo.Ruleset(play_for_places=True)))
    assert (
        "chance of taking the next place" in play("hint", match=match.roll("red", 2, version=0)).out
    )


def test_undo_takes_back_a_choice_with_the_replies_to_it_even_after_a_resume(play, run):
    play("1")
    assert any(entry.action.player == "green" for entry in saved().since(0))
    assert "Taken back." in run("play", "--resume", "ludo-game.json", stdin="undo").out
    assert saved().since(0) == WAITING.since(0)


def test_a_match_that_its_host_amended_is_resumed_with_its_whole_log(play):
    match = WAITING.amend(STATE, version=1).roll("red", 3, given=True, version=2)
    assert "Taken back." in play("1\nundo", match=match).out
    assert saved().since(0) == match.since(0)


def test_resigning_ends_a_game_of_two(play):
    assert play("resign\ny", "human", "runner").out.endswith("green (runner) won\n")


def test_a_ludu_player_with_a_block_may_throw_off_the_board_and_think_again(play):
    match = Match.start(parse_position("red:3,3,y,y green:9,y,y,y turn:red", ludo.LUDU))
    assert "You throw off the board" in play("off", match=match).out
    assert saved().state.tokens["red"] == (3, 3, -1, -1)
    assert "Roll first" in play("off\nundo\n0", "--save", "undone.json", match=match).out
    assert saved("undone.json").version == 0
    assert re.search(r"You roll a \d", play("\n0\n", match=match).out)


def test_a_resumed_game_goes_on_as_if_it_had_never_stopped(run):
    Path("rules.toml").write_text("tokens_out = 4")
    argv = ["play", "random", "human", "--seed", 4, "--rules", "rules.toml"]
    argv += ["--off-board-chance", 0.2]
    run(*argv, "--save", "whole.json", stdin=ANY_TOKEN * 4)
    out = run(*argv, "--save", "my game.json", stdin=ANY_TOKEN * 2 + "quit\n0").out
    assert out.endswith("To go on: ludo-rules play --resume 'my game.json'\n")
    assert saved("my game.json").version < saved("whole.json").version
    run("play", "--resume", "my game.json", stdin=ANY_TOKEN * 2)
    assert Path("my game.json").read_text() == Path("whole.json").read_text()
    assert run("verify", "whole.json").status == 0


def test_no_other_file_is_replaced_without_a_yes(play, refused):
    Path("ludo-game.json").write_text("mine")
    assert "exists already" in refused("play", "--save", "ludo-game.json")
    play("save ludo-game.json\nno")
    assert Path("ludo-game.json").read_text() == "mine"
    assert Path("start.json").read_text() == WAITING.to_json()
    assert saved("ludo-game-2.json").version == 1
    play("save ludo-game.json\nyes")
    assert saved().version == 1


def test_a_file_that_cannot_be_written_is_reported_before_the_game(refused):
    assert "cannot save to" in refused("play", "--save", "no/such/folder.json")


@pytest.fixture
def rescues(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path_factory.mktemp("rescues")))
    return Path(tempfile.tempdir)


def test_a_full_disk_leaves_the_old_file_whole_and_prints_the_game(play, run, monkeypatch, rescues):
    def fsync(_):
        raise OSError(28, "No space left on device")

    play("")
    before = Path("ludo-game.json").read_text()
    monkeypatch.setattr(os, "fsync", fsync)
    status, out, err = run("play", "--resume", "ludo-game.json", stdin="1\nsave")
    assert status == 1
    assert "no space left on device; the game is the line above" in err
    assert Path("ludo-game.json").read_text() == before
    assert sorted(map(str, Path().iterdir())) == ["ludo-game.json", "start.json"]
    assert Match.from_json(json.loads(out.splitlines()[-1])["match"]).version > 1


def test_a_game_whose_folder_vanishes_is_saved_elsewhere(refused, rescues):
    Path("stick").mkdir()
    Path("mine.py").write_text(
        "import shutil\n"
        "def unplug(state, moves, rng):\n"
        "    shutil.rmtree('stick', ignore_errors=True)\n"
        "    return moves[0]\n"
    )
    complaint = refused("play", "mine.py:unplug", "random", "--seed", 1, "--save", "stick/g.json")
    (copy,) = rescues.glob("*/*.json")
    assert f"the game is in {copy} instead" in complaint
    assert saved(copy).state.is_over


def test_a_failing_bot_loses_no_game_and_a_saved_game_runs_no_file(refused):
    Path("mine.py").write_text("open('ran', 'w').close()\ndef broken(*_):\n return None")
    assert "red's bot failed" in refused("play", "mine.py:broken", "random", "--seed", 1)
    assert saved().moves
    Path("ran").unlink()
    assert "red=mine.py:broken yellow=random" in refused("play", "--resume", "ludo-game.json")
    assert not Path("ran").exists()


def test_a_servers_match_is_not_resumed_with_other_dice(refused):
    match = Match.start(STATE, commitment=DiceSecret.generate().commitment)
    assert "--from" in refused("play", "--resume", "-", stdin=match.to_json())


def test_seats_must_fit_the_game(refused):
    Path("start.json").write_text(WAITING.to_json())
    complaint = refused("play", "red=human", "blue=human", "--resume", "start.json")
    assert "each of red and green" in complaint


def at(line, rules, roll):
    return Match.start(parse_position(line, rules)).roll("red", roll, version=0)


def test_a_token_with_two_moves_is_asked_for_its_target(play):
    match = at("red:10,20,y,y green:46,y,y,y turn:red", variants.GHANAIAN, 3)
    out = play("0\n9\n7", match=match).out
    assert "  7: You kick back with token 0 from 10 to 7 and capture green's token 0." in out
    assert "red: target, hint" in out
    assert "choose 13 or 7" in out
    assert saved().since(1)[0].action.rule == "back_kick"


@pytest.mark.parametrize("typed", ["0\n5\n1", "0 5 1", "1\nundo\n0, 5\n1"])
def test_two_dice_are_played_a_step_at_a_time_or_in_one_line(play, typed):
    match = at("red:2,20,y,y green:44,y,y,y turn:red", variants.NIGERIAN, (5, 3))
    play(typed, match=match)
    move = saved().since(1)[0].action
    assert [(step.token, step.target) for step in move.steps] == [(0, 5), (1, 25)]


def test_the_hint_in_the_middle_of_a_play_goes_on_from_the_steps_so_far(play):
    match = at("red:2,20,y,y green:44,y,y,y turn:red", variants.NIGERIAN, (5, 3))
    hints = re.findall(r"%  (.*)", play("0 5\nhint", match=match).out)
    assert len(hints) == 2  # Either token plays the 5.
    assert all(re.match(r"You move token 0 from 2 to 5\b", hint) for hint in hints)


def test_the_hint_gives_no_chance_where_none_is_known(play, monkeypatch):
    monkeypatch.setattr(bots, "rank_moves", lambda *_: [(move, None) for move in WAITING.moves])
    out = play("hint").out
    assert "The best moves:\n  You move token 0 from 3 to 5" in out
    assert "%" not in out


@pytest.mark.parametrize(
    ("seats", "told"),
    [
        ([], "red: human, green: heuristic, yellow: human, blue: heuristic"),
        (["runner", "human"], "red: runner, green: human, yellow: runner, blue: human"),
        (["yellow=human", "blue=random"], "red: human, green: random, yellow: human, blue: random"),
    ],
)
def test_in_two_colors_one_person_or_bot_takes_both(run, refused, seats, told):
    assert run("play", *seats, "--rules", "two_colors", "--seed", 1).out.splitlines()[0] == told
    assert "each team" in refused("play", "red=human", "yellow=random", "--rules", "two_colors")


def test_a_partners_token_is_typed_as_the_board_shows_it(play):
    line = "red:3,y,y,y green:y,y,y,y yellow:20,y,y,y blue:y,y,y,y turn:red"
    out = play("y1\nY0 25\nr0", match=at(line, variants.TWO_COLORS, (5, 3))).out
    assert "\n  Y0 25: You move " in out
    assert "token 1 is in the yard" in out
    move = saved().since(1)[0].action
    assert [(step.color, step.target) for step in move.steps] == [("yellow", 25), ("red", 6)]


def test_a_bonus_is_asked_for_and_the_rules_say_why_a_token_cannot_play_it(play):
    match = at("red:1,25,60,y yellow:37,y,y,y turn:red", variants.SPANISH, 2)
    out = play("0\n2\n1", match=match).out
    assert "\n  1: You move token 1 from 25 to 45.\n" in out
    assert re.search(r"token to move 20, .*> 2\nyour token 2 .*20", out)
    assert [step.target for step in saved().since(1)[0].action.steps] == [3, 45]


def test_a_bank_of_sixes_is_played_in_one_line(play):
    play("2 2 6 0", match=at("red:3,20,y,h green:y,y,y,y turn:red sixes:2", variants.BANKED, 1))
    assert saved().at(2).state.tokens["red"] == (4, 20, 6, 56)


def test_a_tie_is_told_as_a_tie(play):
    match = at("red:7,0,0,0 green:10,0,0,0 turn:red turns:23,24", variants.POINTS, 3)
    ending = play("0", match=match).out.splitlines()[-1]
    assert ending == "red (human) and green (heuristic) tied for first place"


def test_the_bots_do_not_play_on_when_every_person_has_resigned(play):
    match = at("red:3,20,y,y green:y,y,y,y blue:9,y,y,y turn:red", ludo.ONLINE, 2)
    assert play("resign\ny", match=match).out.endswith("blue (heuristic) won\n")


def test_a_read_only_save_is_left_alone(play, run):
    play("")
    path = Path("ludo-game.json")
    before = path.read_bytes()
    path.chmod(0o444)
    status, out, err = run("play", "--resume", path, stdin=f"1\nsave {path}\nyes")
    assert (status, path.read_bytes()) == (0, before)
    assert err == "ludo-rules: ludo-game.json is read-only, so this game goes to ludo-game-2.json\n"
    assert "cannot save to ludo-game.json: it is read-only" in out
    assert saved("ludo-game-2.json").version > 1


def test_a_look_at_a_read_only_save_leaves_no_copy(play, run):
    play("")
    Path("ludo-game.json").chmod(0o444)
    assert run("play", "--resume", "ludo-game.json", stdin="hint\nquit")[::2] == (0, "")
    assert sorted(map(str, Path().iterdir())) == ["ludo-game.json", "start.json"]


@pytest.mark.parametrize(
    ("system", "name", "quoted"),
    [
        ("win32", "my game.json", '"my game.json"'),
        ("win32", "Ama&Kofi.json", '"Ama&Kofi.json"'),
        ("win32", "Kɔfi.json", "Kɔfi.json"),
        ("linux", "-x.json", "./-x.json"),
    ],
)
def test_the_command_to_resume_suits_the_shell(play, monkeypatch, system, name, quoted):
    monkeypatch.setattr("ludo_rules.cli._play.sys", SimpleNamespace(platform=system))
    assert play("", f"--save={name}").out.endswith(f"--resume {quoted}\n")


def test_the_command_to_resume_names_a_bot_from_a_file(run):
    Path("my bot.py").write_text("def bot(state, moves, rng):\n return moves[0]")
    command = run("play", "human", "my bot.py:bot", "--seed", 1).out.rpartition("ludo-rules")[2]
    assert run(*shlex.split(command))[::2] == (0, "")


@pytest.mark.parametrize("name", variants.ALL)
def test_every_game_is_played_saved_and_checked_with_a_full_table(run, name):
    typed = "".join(f"\n{number}\n" for number in range(14)) * 2
    out = run("play", "--rules", name, "--seed", 1, "--save", "g.json", stdin=typed).out
    yours = 2 if name == "two_colors" else 1
    assert out.count(": heuristic") == variants.ALL[name].board.arms - yours
    assert saved("g.json").version > 0
    for command in ["verify"], ["show"], ["show", "--svg"], ["rules"]:
        assert run(*command, "g.json")[::2] == (0, "")


def test_a_game_that_another_window_has_saved_is_not_overwritten(play, run, monkeypatch):
    play("")
    ask = input

    def second_window(prompt):
        monkeypatch.setattr("builtins.input", ask)
        Path("ludo-game.json").write_text(later)
        return "quit"

    run("play", "--resume", "ludo-game.json", "--save", "later.json", stdin="1")
    later = Path("later.json").read_text()
    monkeypatch.setattr("builtins.input", second_window)
    status, out, err = run("play", "--resume", "ludo-game.json")
    assert (status, Path("ludo-game.json").read_text()) == (0, later)
    assert "ludo-game.json has changed since it was read" in err
    assert out.endswith("--resume ludo-game-2.json\n")
    assert saved("ludo-game-2.json").version == 1


def test_a_game_is_on_disk_at_every_prompt_so_a_window_may_close_without_warning(play, monkeypatch):
    seen = []
    monkeypatch.setattr("builtins.input", lambda prompt: seen.append(saved().version) or "quit")
    play("")
    assert seen == [1]


def test_naming_a_file_leaves_no_other_behind(play):
    play("save mine.json")
    assert sorted(map(str, Path().iterdir())) == ["mine.json", "start.json"]


def test_a_game_saved_under_another_name_of_its_own_file_stays_there(play, monkeypatch):
    answers, seen = iter([f"save {Path('ludo-game.json').absolute()}", "yes", "quit"]), []
    monkeypatch.setattr("builtins.input", lambda _: seen.append(saved().version) or next(answers))
    assert play("")[::2] == (0, "")
    assert seen == [1, 1, 1]


def test_a_game_with_any_seed_is_resumed(run):
    run("play", "--seed", "9" * 4000, "--save", "g.json")
    assert run("play", "--resume", "g.json")[::2] == (0, "")
