import json
import re
import shlex
import sys
from codecs import BOM_UTF8
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from ludo_rules import bots, variants
from ludo_rules.cli import main
from ludo_rules.formats import parse_position, to_json

pytestmark = pytest.mark.usefixtures("shared_bytecode")

FIRST = "def bot(state, moves, rng):\n print('hm')\n return moves[0]"


def test_compare_prints_the_librarys_result_in_each_form(run):
    options = {"players": 3, "against": "random", "games": 4, "luck": False, "seed": 2}
    found = bots.compare("runner", "heuristic", names=["old", "heuristic"], **options)
    line = (
        "compare old=runner heuristic --players 3 --against random --games 4 --keep-luck --seed 2"
    )
    assert run(*line.split()) == (0, f"{found}\n", "")
    assert run(*line.split(), "--json").out == found.to_json() + "\n"


def test_compare_stops_at_a_precision_and_shows_its_progress_on_a_terminal(run, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    _, out, err = run("compare", "runner", "runner", "--precision", 0.5, "--keep-luck", "--json")
    assert json.loads(out)["games"] == 12  # Six pairs without a difference bring it to 3 / 6.
    assert "] 4 of 12 games" in err


def test_a_league_tells_files_apart_by_their_paths_and_names_the_broken(run):
    for name, source in {"ada": FIRST, "ben": "import nothing_at_all"}.items():
        Path(name).mkdir()
        Path(name, "bot.py").write_text(source)
    argv = ["ada/bot.py", "ben/bot.py:bot", "runner", "--games", 2, "--time-limit", 0, "--json"]
    status, out, _ = run("league", *argv)
    standings = {s["name"]: (s["games"], s["faults"]) for s in json.loads(out)["standings"]}
    assert status == 0
    assert standings == {
        "ada/bot.py": (2, {}),
        "runner": (2, {}),
        "ben/bot.py:bot": (0, {"load": 1}),
    }


@pytest.mark.parametrize(
    ("word", "names"),
    [
        ("class/*.py", ["class/ada.py", "class/ben.py"]),
        ("class/*.py:bot", ["bot", "bot #2"]),
    ],
)
def test_a_pattern_that_the_shell_left_alone_is_expanded(run, word, names):
    Path("class").mkdir()
    for name in "ben", "ada":
        Path("class", f"{name}.py").write_text(FIRST)
    scores = json.loads(run("tournament", word, "--games", 1, "--json").out)["scores"]
    assert [Path(score["name"]).as_posix() for score in scores] == names


def test_a_file_whose_name_looks_like_a_pattern_is_that_file(run):
    Path("ada[1].py").write_text(FIRST)
    Path("ada1.py").write_text("")
    assert run("tournament", "ada[1].py", "random", "--games", 1).out.count("ada[1].py") == 1


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize(("name", "mark"), [("Kwabɛna", BOM_UTF8), ("Zoë", BOM_UTF8), ("Ada", b"")])
def test_csv_in_a_file_is_utf_8_with_the_mark_that_spreadsheets_need(encoding, name, mark):
    with Path("marks.csv").open("w", encoding=encoding) as file, redirect_stdout(file):
        assert main(["tournament", f"{name}=runner", "random", "--games", "1", "--csv"]) == 0
    heading, row, _ = Path("marks.csv").read_bytes().splitlines()
    assert heading.startswith(mark + b"name,")
    assert row.decode().startswith(f"{name},")


@pytest.mark.slow
def test_the_game_that_a_league_s_fault_cites_is_saved_and_replayed(run, refused):
    Path("ada.py").write_text(FIRST.replace("0", "2"))
    argv = ["league", "ada.py", "runner", "--games", 2, "--seed", 1, "--time-limit", 0]
    found = re.search(r"IndexError.*game (\d+)", run(*argv, "--save", "kept/games").out)
    assert sorted(path.name for path in Path("kept/games").iterdir()) == ["1.json", "2.json"]
    saved = f"kept/games/{found[1]}.json"
    assert run("show", saved).status == 0
    assert "ada.py" in run("review", saved).out
    record = json.loads(run(*argv, "--replay", found[1], "--json").out)
    assert record == json.loads(Path(saved).read_text())["match"]
    assert "resigns" in run(*argv, "--replay", found[1]).out
    assert "exists already" in refused(*argv, "--save", "kept/games")


def test_an_entrant_may_be_named_or_be_a_program_and_a_path_may_hold_an_equals_sign(run):
    Path("rate=0.1.py").write_text(FIRST)
    Path("first.py").write_text(
        "import json, sys\nprint('{\"protocol\": 1}')\n"
        "for line in sys.stdin: print(json.dumps({'id': json.loads(line)['id'], 'move': 0}))"
    )
    program = f"run:{shlex.quote(sys.executable)} -u first.py --depth=2"
    argv = ["rate=0.1.py:bot", "Ada L=rate=0.1.py:bot", program, f"bot={program}"]
    scores = json.loads(run("tournament", *argv, "--games", 1, "--json").out)["scores"]
    assert [score["name"] for score in scores] == ["bot", "Ada L", "first", "bot #2"]


def test_the_position_of_a_failure_keeps_its_game_and_its_line_comes_back_from_a_worker(refused):
    Path("ada.py").write_text(FIRST.replace("print('hm')", "1 / 0"))
    complaint = refused("tournament", "ada.py", "random", "--rules", "german", "--jobs", 2)
    assert parse_position(re.search(r" in '(.*?)'", complaint)[1], None).rules == variants.GERMAN
    assert "at line 2 of ada.py" in complaint


def test_a_tournament_may_start_from_a_position(run):
    start = "red:55,home,home,home yellow:yard,yard,yard,yard turn:red"
    argv = ["runner", "random", "--start", start, "--games", 2, "--seed", 1, "--json"]
    results = json.loads(run("tournament", *argv).out)
    assert [score["wins"] for score in results["scores"]] == [1, 1]
    assert results["mean_rolls"] < 40


@pytest.mark.parametrize("name", variants.ALL)
@pytest.mark.slow
def test_a_demo_fills_every_seat_of_every_game(run, name):
    status, out, _ = run("demo", "--rules", "-", "--seed", 1, stdin=to_json(variants.ALL[name]))
    assert (status, out.splitlines()[0].count(":")) == (0, variants.ALL[name].board.arms)
    endings = ("won", "tied for first place") if variants.ALL[name].turn_limit else "won"
    assert out.splitlines()[-1].endswith(endings)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("tournament random random --jobs 100000", "from 1 to 1024"),
        (f"league random random --jobs {'9' * 400}", "from 1 to 1024"),
        ("league random", "2 entrants or more"),
        ("league random runer", "did you mean 'runner'"),
        ("league random class/*.py", "cannot read 'class/*.py'"),
        ("league random random --on-fault skip", "choose forfeit or random"),
        ("league random random --replay 1", "the league's --seed"),
        ("league random random --replay 3 --seed 1 --games 2 --roll-limit 1", "it has 2"),
        ("tournament random random --replay 1 --seed 1 --save games", "neither --csv nor --save"),
        ("compare random", "required: OTHER"),
        ("compare random run:", "the command is empty"),
        ("compare random runner --precision 2", "a number from"),
    ],
)
def test_a_mistake_gets_one_helpful_line(refused, line, advice):
    assert advice in refused(*line.split())
