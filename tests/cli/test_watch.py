import json
import re
import sys
import time
from pathlib import Path

import pytest

import ludo_rules as ludo
from ludo_rules import bots
from ludo_rules.referee import Match

PAIR = ["runner", "random"]


def test_a_piped_demo_repeats_names_the_winner_and_neither_pauses_nor_colours(run, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("paused"))
    status, out, err = run("demo", "--seed", 7, "--rules", "ludu", "--save", "demo.json")
    assert (status, err) == (0, "")
    assert out == run("demo", "--seed", 7, "--rules", "ludu").out
    assert "\x1b" not in out
    match = Match.from_json(Path("demo.json").read_text())
    assert match.state.rules == ludo.LUDU
    assert len(re.findall(r"rolls a \d", out)) == match.version // 2
    assert out.splitlines()[-1].startswith(f"{match.state.winner} (")
    assert out.endswith(") won\n")


def test_a_demo_without_a_seed_names_one_that_repeats_it(run):
    out = run("demo", *PAIR).out
    assert run("demo", *PAIR, "--seed", out.splitlines()[0].split()[-1]).out == out


def test_a_demo_names_both_partners_or_every_place(run):
    def ending(rules):
        rules += "\ntokens_per_player = 1"
        return run("demo", "--seed", 1, "--rules", "-", stdin=rules).out.splitlines()

    assert ") and " in ending("teams = true")[-1]
    assert ", 4. " in ending("play_for_places = true")[-2]


def test_a_demo_replaces_no_file(refused):
    Path("notes.txt").write_text("mine")
    assert "exists already" in refused("demo", "--save", "notes.txt")
    assert Path("notes.txt").read_text() == "mine"


def test_a_tournament_prints_the_librarys_results_in_each_form(run):
    conditions = {"rules": ludo.LUDU, "roll_limit": 300, "off_board_chance": 0.1}
    results = bots.tournament(PAIR, 8, seed=3, **conditions)
    argv = ["tournament", *PAIR, "--games", 8, "--seed", 3, "--rules", "ludu"]
    argv += ["--roll-limit", 300, "--off-board-chance", 0.1]
    assert run(*argv) == (0, f"{results}\n", "")
    assert run(*argv, "--csv").out == results.to_csv()
    assert run(*argv, "--json").out == results.to_json() + "\n"


def test_a_bot_from_a_file_may_print_without_spoiling_the_results(run):
    Path("mine.py").write_text("def chatty(state, moves, rng):\n print('hm')\n return moves[0]")
    _, out, err = run("tournament", "mine.py:chatty", "random", "--games", 2, "--json")
    assert [score["name"] for score in json.loads(out)["scores"]] == ["chatty", "random"]
    assert "hm" in err


def test_a_failing_bot_is_reported_with_the_way_to_replay_it(refused):
    Path("mine.py").write_text("def broken(state, moves, rng):\n return 1 / 0")
    argv = ["tournament", "mine.py:broken", "random", "--seed", 5]
    complaint = refused(*argv)
    for part in "'broken'", "game 1", "turn:red", "ZeroDivisionError", "--seed 5 --replay 1":
        assert part in complaint
    assert "at line 2 of mine.py" in complaint
    assert complaint.startswith(refused(*argv, "--replay", 1).strip())


@pytest.mark.parametrize("command", ["demo", "play", "tournament"])
@pytest.mark.parametrize("seats", [["random"], ["random", "robot"]])
def test_wrong_seats_are_a_bad_command_line_in_every_command(run, command, seats):
    assert run(command, *seats)[0] == 2


def test_one_game_is_replayed_by_its_number(run, refused):
    game = bots.replay(PAIR, 2, seed=3)
    argv = ["tournament", *PAIR, "--replay", 2]
    lines = run(*argv, "--seed", 3).out.splitlines()
    assert lines[0] == "red: random, yellow: runner; game 2 of seed 3"
    assert lines[-1] == f"{game.final_state.winner} ({game.seats[game.final_state.winner]}) won"
    assert Match.from_json(run(*argv, "--seed", 3, "--json").out).state == game.final_state
    assert run(*argv, "--seed", 3, "--roll-limit", 9).out.endswith("unfinished after 9 rolls\n")
    assert "--seed" in refused(*argv)


def test_ctrl_c_prints_the_result_so_far(run):
    Path("mine.py").write_text(
        "calls = iter(range(200))\n"
        "def tiring(state, moves, rng):\n"
        "    if next(calls, None) is None:\n"
        "        raise KeyboardInterrupt\n"
        "    return moves[0]\n"
    )
    status, out, err = run("tournament", "mine.py:tiring", "random", "--seed", 1, "--json")
    games = json.loads(out)["games"]
    assert (status, err) == (130, f"ludo-rules: stopped after {games} of 1,000 games\n")
    assert games > 0


@pytest.mark.parametrize("line", ["demo", "tournament --replay 1", "tournament --games 1"])
def test_bots_play_in_plain_text_without_rich(run, monkeypatch, line):
    argv = [*line.split(), *PAIR, "--seed", 1]
    expected = run(*argv)
    for name in "rich", "rich.live", "rich.console":
        monkeypatch.setitem(sys.modules, name, None)
    assert run(*argv) == expected


@pytest.mark.parametrize("name", ["banked", "two_colors", "points", "spanish"])
@pytest.mark.slow
def test_a_demo_of_a_game_with_long_plays_is_saved_shown_and_reviewed(run, name):
    rules = f"preset = {name}\ntokens_per_player = 2\ntokens_out = 2"
    out = run("demo", *PAIR, "--seed", 1, "--rules", "-", "--save", "g.json", stdin=rules).out
    assert out.endswith(") won\n")
    if name == "two_colors":
        assert out.startswith("red: runner, green: random, yellow: runner, blue: random")
    for command in ["show", "--svg"], ["moves", "--at", 1], ["review", "--worst", 1]:
        assert run(*command, "g.json")[::2] == (0, "")
