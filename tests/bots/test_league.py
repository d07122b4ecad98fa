import csv
import io
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import Ruleset, bots, variants
from ludo_rules.bots._contests.league import fixtures

QUICK = Ruleset(tokens_per_player=2, tokens_out=2, tokens_to_win=1)
ASK = "def bot(state, moves, rng):\n    "
CLASS = {
    "good": "from ludo_rules.bots import heuristic as bot",
    "chatty": f"import os\n{ASK}os.write(1, b'{{\"move\": 9}}\\n'); return moves[0]",
    "raises": f"{ASK}raise KeyError('\\x1b[2J' * 999)",
    "nonsense": f"{ASK}return object()",
    "slow": f"import time\n{ASK}time.sleep(60); return moves[0]",
    "loops": f"import time\n{ASK}while True: time.sleep(0.01)",
    "exits": f"import os\n{ASK}os._exit(3)",
    "unfinished": "def bot(state, moves, rng)",
}


@pytest.fixture
def written(tmp_path):
    def written(source, name="bot"):
        (tmp_path / f"{name}.py").write_text(source)
        return f"{tmp_path / name}.py:bot"

    return written


def quick(entrants, games=2, **options):
    return bots.league(entrants, games, **{"seed": 1, "rules": QUICK, "time_limit": None} | options)


def by_name(league):
    return {standing.name: standing for standing in league.standings}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    for name, source in CLASS.items():
        (folder / f"{name}.py").write_text(source)
    entrants = {name: f"{folder / name}.py:bot" for name in CLASS}
    rules = attrs.evolve(QUICK, board=ludo.SIX_ARMS)
    return quick(entrants, 1, players=6, rules=rules, time_limit=1, jobs=3)


def test_a_class_with_one_of_each_bad_kind_is_played_out_and_each_is_named(marked):
    found = {name: (list(s.faults), s.first_fault) for name, s in by_name(marked).items()}
    assert found.pop("good") == found.pop("chatty") == ([], None)
    for name, kind, words in [
        ("raises", "error", "at line 2 of raises.py (game "),
        ("nonsense", "nonsense", "returned <object object>"),
        ("slow", "slow", "no answer in 1 s"),
        ("loops", "slow", "no answer in 1 s"),
        ("exits", "exit", "exited with status 3"),
        ("unfinished", "load", "SyntaxError"),
    ]:
        assert found[name][0] == [kind]
        assert words in found[name][1]
        assert f"\n{name} ({by_name(marked)[name].faults[kind]} {kind}): " in str(marked)


def test_a_fault_loses_the_game_and_its_time_is_counted(marked):
    standings = by_name(marked)
    assert {standing.name for standing in marked.standings[:2]} == {"good", "chatty"}
    assert all(s.wins + sum(s.faults.values()) == s.games for s in marked.standings[2:])
    assert marked.cross_table["loops"]["good"] == 0 < marked.cross_table["good"]["loops"]
    assert standings["good"].rating == pytest.approx(-standings["chatty"].rating, abs=0.02)
    assert standings["slow"].seconds_per_move >= 1
    assert standings["unfinished"].seconds_per_move is None
    assert sum(standing.wins for standing in marked.standings) == marked.games


def test_the_text_json_and_csv_agree_and_an_entrant_s_words_stay_text(marked):
    best = marked.standings[0]
    assert str(marked).splitlines()[1].split()[:2] == [best.name, f"{best.rating:+.0f}"]
    assert "\x1b" not in str(marked)
    written = json.loads(marked.to_json())
    assert written["standings"][0] == attrs.asdict(best)
    assert written["cross_table"] == marked.cross_table
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(marked.to_csv()))}
    assert float(rows[best.name]["low"]) == best.low < best.rating < best.high
    assert int(rows["exits"]["exit_faults"]) == by_name(marked)["exits"].faults["exit"]


def test_a_random_move_may_be_played_in_place_of_a_forfeit(written):
    entrants = {"quits": written(f"{ASK}raise SystemExit"), "random": "random"}
    quits = by_name(quick(entrants, 20, on_fault="random"))["quits"]
    assert quits.faults["exit"] > 100
    assert 3 < quits.wins < 17


def test_an_entrant_is_started_again_three_times_in_a_game_at_most(written):
    league = quick({"exits": written(CLASS["exits"]), "random": "random"}, on_fault="random")
    assert by_name(league)["exits"].faults == {"exit": 6}


def test_the_outcome_is_the_same_on_any_workers_even_for_a_bot_that_remembers(written, monkeypatch):
    monkeypatch.setattr(fixtures, "_GAMES_AT_A_SITTING", 3)
    source = (
        f"import itertools, random\ncalls = itertools.count()\n{ASK}"
        "return moves[next(calls) % 9 // 4 + hash('text') % 2 - random.randrange(2)]"
    )
    entrants = [written(source), "random"]
    alone = quick(entrants, 6)
    assert by_name(alone)["bot"].faults["error"] > 0
    with ThreadPoolExecutor(2) as threads:
        assert alone == quick(entrants, 6, jobs=2) == quick(entrants, 6, executor=threads)


def test_an_entrant_that_spoils_the_library_or_reads_its_input_harms_no_other(written):
    source = (
        f"from ludo_rules import bots\nbots.runner.__code__ = (lambda: 0).__code__\n{ASK}input()"
    )
    standings = by_name(quick([written(source), "runner"]))
    assert (standings["runner"].wins, standings["runner"].faults) == (2, {})
    assert standings["bot"].first_fault.startswith("EOFError")


def test_an_entrant_that_never_loads_is_waited_for_once(written):
    league = quick([written("while True: pass"), written("while True: pass")], 50, start_limit=0.2)
    assert league.standings[0].first_fault == "while loading, it gave no answer in 0.2 s"


def test_a_program_s_faults_are_named_as_any_other_s():
    source = "print('{\"protocol\": 1}'); input(); print('pass')"
    entrants = [bots.Program([sys.executable, "-uSc", source], name="x"), "random"]
    standing = by_name(quick(entrants))["x"]
    assert standing.faults == {"nonsense": 2}
    assert "it answered 'pass'" in standing.first_fault


def test_a_bot_and_a_rule_that_have_no_name_are_sent_by_value():
    rule = ludo.Rule("one move", after=lambda before, move, after: ludo.end_game(after))
    rules = attrs.evolve(QUICK, extra_rules=[rule])
    start = ludo.State(tokens={"red": [1, 9], "yellow": [0, 0]}, turn="red", rules=rules)
    entrants = {
        "tries": lambda s, moves, r: ludo.apply(s, moves[0]).winner and moves[0],
        "b": "runner",
    }
    league = bots.league(entrants, 2, start=start, time_limit=None)
    assert [(s.wins, s.faults) for s in league.standings] == [(1, {}), (1, {})]


@pytest.mark.parametrize("rules", [attrs.evolve(QUICK, teams=True), variants.NIGERIAN])
def test_teams_and_two_dice_are_played(rules):
    league = quick(["heuristic", "random"], 3, rules=rules)
    assert [(s.games, s.faults) for s in league.standings] == [(4, {}), (4, {})]
    assert league.cross_table["random"]["heuristic"] == by_name(league)["random"].wins


def test_ctrl_c_gives_the_league_so_far():
    def watch(league):
        raise KeyboardInterrupt

    with pytest.raises(bots.Interrupted) as caught:
        quick(["runner", "random", "heuristic"], roll_limit=1, progress=watch)
    assert (caught.value.results.games, caught.value.results.unfinished) == (2, 2)


SCRIPT = """
import sys
from ludo_rules import Ruleset, bots

def mine(state, moves, rng):
    return moves[0]

if {guard}:
    stuck = "print('{{\\"protocol\\": 1}}'); input(); print('stuck', file=sys.stderr)"
    program = bots.Program([sys.executable, "-uSc", f"import sys; {{stuck}}\\nwhile True: pass"])
    print(bots.{call}.to_json())
"""


def run_script(tmp_path, call, guard="__name__ == '__main__'"):
    (tmp_path / "script.py").write_text(SCRIPT.format(call=call, guard=guard))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "script.py"]
    return subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **pipes)


@pytest.mark.parametrize(
    ("guard", "fault"), [("__name__ == '__main__'", ""), ("True", "under `if")]
)
def test_a_script_s_own_bot_plays_and_a_missing_guard_is_named(tmp_path, guard, fault):
    process = run_script(tmp_path, "league([mine, 'random'], 2, time_limit=None)", guard)
    standings = json.loads(process.communicate(timeout=120)[0])["standings"]
    (mine,) = (standing for standing in standings if standing["name"] == "mine")
    assert fault in mine["first_fault"] if fault else mine["faults"] == {}


@pytest.mark.skipif(os.name != "posix", reason="signals a process group")
@pytest.mark.parametrize(
    ("call", "how"),
    [
        ("league([program, mine], time_limit=None)", "SIGKILL"),
        ("league([program, mine], 2, time_limit=None, jobs=2)", "SIGINT"),
        ("tournament([program, mine], 1, jobs=2)", "SIGINT"),
    ],
)
def test_no_stuck_process_outlives_a_contest(tmp_path, call, how):
    process = run_script(tmp_path, call)
    assert process.stderr.readline() == "stuck\n"
    os.killpg(process.pid, signal.Signals[how])
    # Every process holds the pipe for errors, so this returns only when all of them have gone.
    assert process.communicate(timeout=20)[0] == ""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"entrants": ["random"]}, "2 entrants or more, not 1"),
        ({"players": 3}, "3 entrants or more, not 2"),
        ({"entrants": ["random", "missing.py:bot"]}, "cannot read 'missing.py'"),
        (
            {"entrants": ["random", partial(print, (n for n in "ab"))]},
            "cannot send 'print'",
        ),
        ({"on_fault": "ignore"}, "on_fault must be"),
        ({"time_limit": -1}, "time_limit must be"),
        ({"start_limit": "1"}, "start_limit must be"),
        ({"games": 0}, "games must be"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(ludo.LudoError, match=message):
        quick(**{"entrants": ["runner", "random"]} | options)
