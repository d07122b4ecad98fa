import csv
import gzip
import io
import json
import os
import re
import select
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from types import ModuleType

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import Ruleset, bots, formats, variants
from ludo_rules.referee import Match

from .known_truths import laggard

pytestmark = pytest.mark.usefixtures("shared_bytecode")

DATA = Path(__file__).parents[1] / "data"
QUICK = Ruleset(tokens_per_player=2, tokens_out=2, tokens_to_win=1)
ASK = "def bot(state, moves, rng):\n    "
FLAKY = (
    f"from ludo_rules import bots\n{ASK}assert rng.random() >= {{}}\n"
    "    return bots.heuristic(state, moves, rng)"
)
CLASS = {
    "good": "from ludo_rules.bots import heuristic as bot",
    "chatty": f"import os\n{ASK}os.write(1, b'{{\"move\": 9}}\\n'); return moves[0]",
    "raises": f"{ASK}raise KeyError('\\x1b[2J' * 999)",
    "nonsense": f"{ASK}return object()",
    "slow": f"import time\n{ASK}time.sleep(60); return moves[0]",
    "exits": f"import os\n{ASK}os._exit(3)",
    "unfinished": "def bot(state, moves, rng)",
}


@pytest.fixture
def written(tmp_path):
    def written(source, name="bot"):
        (tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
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
        (folder / f"{name}.py").write_text(source, encoding="utf-8")
    entrants = {name: f"{folder / name}.py:bot" for name in CLASS}
    rules = attrs.evolve(QUICK, board=ludo.SIX_ARMS)
    return quick(entrants, 1, players=6, rules=rules, time_limit=0.3)


@pytest.mark.slow
def test_a_class_with_one_of_each_bad_kind_is_played_out_and_each_is_named(marked):
    found = {name: (list(s.faults), s.first_fault) for name, s in by_name(marked).items()}
    assert found.pop("good") == found.pop("chatty") == ([], None)
    for name, kind, words in [
        ("raises", "error", "at line 2 of raises.py (game "),
        ("nonsense", "nonsense", "returned <object object>"),
        ("slow", "slow", "no answer in 0.3 s"),
        ("exits", "exit", "exited with status 3"),
        ("unfinished", "load", "SyntaxError"),
    ]:
        assert found[name][0] == [kind]
        assert words in found[name][1]
        assert f"\n{name} ({by_name(marked)[name].faults[kind]} {kind}): " in str(marked)


@pytest.mark.slow
def test_a_fault_loses_the_game_and_its_time_is_counted(marked):
    standings = by_name(marked)
    assert {standing.name for standing in marked.standings[:2]} == {"good", "chatty"}
    assert all(s.wins + sum(s.faults.values()) == s.games for s in marked.standings[2:-1])
    assert marked.cross_table["slow"]["good"] == 0 < marked.cross_table["good"]["slow"]
    assert standings["slow"].seconds_per_move >= 0.3
    assert standings["unfinished"].seconds_per_move is None
    assert sum(standing.wins for standing in marked.standings) == marked.games


@pytest.mark.slow
def test_the_text_json_and_csv_agree_and_an_entrant_s_words_stay_text(marked):
    best = marked.standings[0]
    assert str(marked).splitlines()[1].split()[:2] == [best.name, f"{best.rating:+.0f}"]
    assert "\x1b" not in str(marked)
    written = json.loads(marked.to_json())
    assert written["standings"][0] == attrs.asdict(best)
    assert written["cross_table"] == marked.cross_table
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(marked.to_csv()))}
    assert float(rows[best.name]["low"]) == best.low < best.rating < best.high
    broken = rows["unfinished"]
    assert (broken["rating"], broken["games"], broken["load_faults"]) == ("", "0", "1")
    assert "SyntaxError" in broken["first_fault"]
    assert (broken["rules"], broken["release"]) == (written["rules_name"], ludo.__version__)
    assert formats.ruleset_from_json(written["rules"]).board == ludo.SIX_ARMS
    assert int(rows["exits"]["exit_faults"]) == by_name(marked)["exits"].faults["exit"]


@pytest.mark.slow
def test_a_random_move_may_be_played_in_place_of_a_forfeit(written):
    entrants = {"quits": written(f"{ASK}raise SystemExit"), "random": "random"}
    quits = by_name(quick(entrants, 20, on_fault="random"))["quits"]
    assert quits.faults["exit"] > 100
    assert 3 < quits.wins < 17


@pytest.mark.slow
def test_an_entrant_is_started_again_three_times_in_a_game_at_most(written):
    league = quick({"exits": written(CLASS["exits"]), "random": "random"}, on_fault="random")
    assert by_name(league)["exits"].faults == {"exit": 6}


@pytest.mark.slow
def test_the_outcome_is_the_same_on_any_workers_even_for_a_bot_that_remembers(written, monkeypatch):
    monkeypatch.setattr("ludo_rules.bots._contests.league._GAMES_AT_A_SITTING", 3)
    source = (
        f"import itertools, random\ncalls = itertools.count()\n{ASK}"
        "return moves[next(calls) % 9 // 4 + hash('text') % 2 - random.randrange(2)]"
    )
    entrants = [written(source), "random"]
    alone = quick(entrants, 6)
    assert by_name(alone)["bot"].faults["error"] > 0
    with ThreadPoolExecutor(2) as threads:
        assert alone == quick(entrants, 6, jobs=2) == quick(entrants, 6, executor=threads)


@pytest.mark.slow
def test_an_entrant_that_spoils_the_library_or_reads_its_input_harms_no_other(written):
    source = (
        f"from ludo_rules import bots\nbots.runner.__code__ = (lambda: 0).__code__\n{ASK}input()"
    )
    standings = by_name(quick([written(source), "runner"]))
    assert (standings["runner"].wins, standings["runner"].faults) == (2, {})
    assert standings["bot"].first_fault.startswith("EOFError")


@pytest.mark.slow
def test_an_entrant_that_never_loads_is_waited_for_once(written):
    league = quick([written("import time; time.sleep(60)"), "random"], 50, start_limit=0.05)
    assert (league.games, [standing.rating for standing in league.standings]) == (0, [None, None])
    assert by_name(league)["bot"].first_fault == "while loading, it gave no answer in 0.05 s"
    assert not by_name(league)["random"].faults  # Python's own start takes longer, and is free.


@pytest.mark.slow
def test_entrants_that_do_not_load_play_nothing_and_change_nothing(written, tmp_path):
    (tmp_path / "weights.json").write_text("[]")
    sound = {"flaky": written(FLAKY.format(0.02), "flaky"), "random": "random"}
    broken = {
        "syntax": written("def bot(", "syntax"),
        "nameless": written("def play(): pass", "nameless"),
        "weights": str(tmp_path / "weights.json"),
        "program": bots.Program("no-such-program"),
    }
    league = quick(broken | sound, 10)
    assert (league.games, league.standings[:2]) == (10, quick(sound, 10).standings)
    errors = ["SyntaxError", "no function 'bot'", "cannot read weights", "cannot start"]
    for standing, name, error in zip(league.standings[2:], broken, errors, strict=True):
        assert attrs.astuple(standing)[:7] == (name, None, None, None, 0, 0, {"load": 1})
        assert error in standing.first_fault
        assert f"{name} (1 load): {standing.first_fault}" in str(league)


@pytest.mark.slow
def test_a_rare_fault_of_the_best_entrant_hardly_moves_the_others(written):
    def ratings(chance):
        entrants = {"best": written(FLAKY.format(chance)), "random": "random", "worst": laggard}
        return by_name(quick(entrants, 40))

    sound, flaky = ratings(0), ratings(0.002)
    assert 0 < flaky["best"].faults["error"] < 5
    assert sum(standing.rating for standing in sound.values()) == pytest.approx(0, abs=0.02)
    fall = sound["best"].rating - flaky["best"].rating
    assert sound["best"].rating > 100 > fall
    for name in "random", "worst":
        assert abs(flaky[name].rating - sound[name].rating) < abs(fall) + 10


@pytest.mark.slow
def test_an_entrant_that_forfeits_every_game_hardly_moves_the_others(written):
    league = by_name(quick(["runner", "random", written(CLASS["raises"])], 40))
    assert league["bot"].rating < -500
    assert abs(league["runner"].rating + league["random"].rating) < 20


def test_weights_that_cannot_play_the_rules_play_no_game(tmp_path):
    weights = gzip.decompress((DATA / "bots-0.2/weights.json.gz").read_bytes())
    (tmp_path / "old.json").write_bytes(weights)
    league = quick({"old": str(tmp_path / "old.json"), "b": "random"}, rules=variants.BANKED)
    assert (league.games, by_name(league)["old"].rating) == (0, None)
    assert by_name(league)["old"].first_fault.endswith("not trained with bank_sixes")


def test_an_entrant_that_finishes_no_game_has_no_rating():
    league = quick(["runner", "random"], roll_limit=1)
    assert [(s.games, s.rating) for s in league.standings] == [(2, None), (2, None)]


@pytest.mark.parametrize(
    ("games", "options"),
    [(8, {}), (4, {}), (4, {"jobs": 2})],
)
@pytest.mark.slow
def test_after_five_slow_games_in_a_row_an_entrant_forfeits_the_rest_at_once(
    written, capfd, games, options
):
    loops = written(f"import time\n{ASK}print('asked'); time.sleep(60)")
    tables = 1 if games > 5 else 3
    entrants = [("loops", loops), *["runner"] * tables]
    start = ludo.State(tokens={"red": [1, 9], "yellow": [1, 9]}, turn="red", rules=QUICK)
    league = quick(entrants, games, start=start, time_limit=0.2, **options)
    last = league.standings[-1]
    assert (last.name, last.wins, last.faults) == ("loops", 0, {"slow": tables * games})
    assert "after 5 slow games in a row" in last.first_fault
    if not options:  # The games at one table are counted together when they are over.
        assert capfd.readouterr().err.count("loops: asked\n") == (5 if games > 5 else 8)


@pytest.mark.slow
def test_slow_games_that_are_not_in_a_row_do_not_add_up(written, tmp_path):
    source = (
        f"import pathlib, time\nstarts = pathlib.Path({str(tmp_path / 'starts')!r})\n"
        "starts.open('a').write('.')\nhas_played = starts.stat().st_size != 6\n"
        f"{ASK}global has_played\n    if has_played: time.sleep(60)\n"
        "    has_played = True; return moves[0]"
    )
    start = ludo.State(tokens={"red": [1, 9], "yellow": [1, 9]}, turn="red", rules=QUICK)
    options = {"start": start, "time_limit": 0.2, "roll_limit": 2, "seed": 2}
    standing = by_name(quick([written(source), "runner"], 8, **options))["bot"]
    assert standing.faults["slow"] > 5
    assert "in a row" not in standing.first_fault


def test_what_an_entrant_prints_is_labelled_with_its_name_and_stays_text(written, capfd):
    source = (
        "import os, sys\nprint('Kwabɛna')\nprint('to stderr', file=sys.stderr)\n"
        f"os.write(1, b'raw \\x1b[2J\\n')\n{ASK}print('last words', end=''); os._exit(1)"
    )
    quick({"ada": written(source), "random": "random"})
    out, err = capfd.readouterr()
    lines = {"Kwabɛna", "to stderr", r"raw \x1b[2J", "last words"}
    assert (out, set(err.splitlines())) == ("", {f"ada: {line}" for line in lines})


@pytest.mark.parametrize("options", [{}, pytest.param({"jobs": 2}, marks=pytest.mark.slow)])
def test_each_game_is_handed_over_and_the_one_that_a_fault_cites_shows_it(written, options):
    played = []
    entrants = {"flaky": written(FLAKY.format(0.1)), "a": "runner", "b": "random"}
    league = quick(entrants, 3, players=3, on_game=played.append, **options)
    assert [game.number for game in played] == [1, 2, 3]
    assert Counter(game.seats[game.final_state.winner] for game in played) == Counter(
        {standing.name: standing.wins for standing in league.standings}
    )
    number, position = re.search(
        r"game (\d+).*'(.*)'", by_name(league)["flaky"].first_fault
    ).groups()
    game = played[int(number) - 1]
    match = Match.from_json(game.to_match().to_json())
    (forfeit,) = (entry for entry in match.since(0) if isinstance(entry.action, ludo.Resign))
    assert game.seats[forfeit.action.player] == "flaky"
    assert formats.parse_position(position, None) == match.at(forfeit.number - 1).state
    assert match.state == game.final_state
    assert len(bots.review(game).rolls) == len(game.moves) - 1


class Elsewhere(ThreadPoolExecutor):
    """A worker whose disk lacks a file."""

    def __init__(self, file):
        super().__init__(1)
        self.file = file

    def submit(self, work, task):
        hidden = self.file.rename(self.file.with_suffix(".hidden"))
        wait([future := super().submit(work, task)])
        hidden.rename(self.file)
        return future


@pytest.mark.parametrize("source", [f"import helper\n{ASK}", f"{ASK}import helper; "])
@pytest.mark.slow
def test_a_file_that_a_worker_lacks_stops_the_league(written, tmp_path, source):
    written("", "helper")
    entrants = [written(f"{source}return moves[0]"), "random"]
    with pytest.raises(ludo.LudoError, match=r"'bot' works here, but not on a worker .*'helper'"):
        quick(entrants, executor=Elsewhere(tmp_path / "helper.py"))


def test_a_file_that_is_nowhere_is_the_entrant_s_fault_on_any_worker(written):
    with ThreadPoolExecutor(1) as threads:
        league = quick([written("import nothing_at_all"), "random"], executor=threads)
    assert by_name(league)["bot"].faults == {"load": 1}


def test_a_process_that_cannot_be_started_stops_the_league(monkeypatch):
    monkeypatch.setattr(sys, "executable", "no-such-python")
    with pytest.raises(ludo.LudoError, match="cannot start a process for 'runner'"):
        quick(["runner", "random"])


def test_a_bot_that_its_process_cannot_import_stops_the_league(monkeypatch):
    monkeypatch.setitem(sys.modules, "only_here", module := ModuleType("only_here"))
    exec(f"{ASK}return moves[0]", vars(module))
    with pytest.raises(ludo.LudoError, match=r"cannot send 'bot' .*No module named 'only_here'"):
        quick([module.bot, "random"])


@pytest.mark.slow
def test_a_program_s_faults_are_named_as_any_other_s():
    source = "print('{\"protocol\": 1}'); input(); print('pass')"
    entrants = [bots.Program([sys.executable, "-uSc", source], name="x"), "random"]
    standing = by_name(quick(entrants))["x"]
    assert standing.faults == {"nonsense": 2}
    assert "it answered 'pass'" in standing.first_fault


@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.parametrize("rules", variants.ALL.values(), ids=variants.ALL)
def test_every_game_is_played_as_in_a_tournament(rules):
    played, expected = [], []
    league = quick(["runner", laggard], 1, rules=rules, on_game=played.append)
    bots.tournament(["runner", laggard], 2, seed=1, rules=rules, on_game=expected.append)
    assert played == expected
    assert [(s.games, s.faults) for s in league.standings] == [(2, {}), (2, {})]


@pytest.mark.slow
def test_a_colour_that_has_finished_forfeits_for_its_partner(written):
    rules = attrs.evolve(QUICK, teams=True, tokens_to_win=None, partner_tokens="once_finished")
    tokens = {"red": [ludo.HOME] * 2, "green": [1, 9], "yellow": [1, 9], "blue": [1, 9]}
    start = ludo.State(tokens=tokens, turn="red", finished=["red"], rules=rules)
    league = quick(
        [written(CLASS["raises"]), "runner"], start=start, rules=None, on_game=(played := []).append
    )
    assert played[0].moves == (ludo.Resign(player="yellow"),)
    assert [(s.name, s.wins) for s in league.standings] == [("runner", 2), ("bot", 0)]


def test_ctrl_c_gives_the_league_so_far():
    def watch(league):
        raise KeyboardInterrupt

    with pytest.raises(bots.Interrupted) as caught:
        quick(["runner", "random", "heuristic"], roll_limit=1, progress=watch)
    assert (caught.value.results.games, caught.value.results.unfinished) == (2, 2)


@pytest.mark.slow
def test_ctrl_c_in_the_middle_of_a_table_s_games_leaves_out_the_faults_of_the_later_ones(written):
    def stop(game):
        raise KeyboardInterrupt

    start = ludo.State(tokens={"red": [1, 9], "yellow": [1, 9]}, turn="red", rules=QUICK)
    with pytest.raises(bots.Interrupted) as caught:
        quick([written(CLASS["raises"]), "random"], 4, start=start, on_game=stop)
    standing = by_name(caught.value.results)["bot"]
    assert (standing.games, standing.faults) == (1, {"error": 1})


SCRIPT = """
import sys
from ludo_rules import Ruleset, bots

def mine(state, moves, rng):
    return moves[0]

if {guard}:
    stuck = "print('{{\\"protocol\\": 1}}'); input(); held = open('pipe', 'w')"
    program = bots.Program([sys.executable, "-uSc", f"{{stuck}}\\nimport time; time.sleep(99)"])
    print(bots.{call}.to_json())
"""


def run_script(tmp_path, call, guard="__name__ == '__main__'"):
    (tmp_path / "script.py").write_text(SCRIPT.format(call=call, guard=guard))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "script.py"]
    return subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **pipes)


def test_a_script_s_own_bot_plays(tmp_path):
    process = run_script(tmp_path, "league([mine, 'random'], 2, time_limit=None)")
    standings = json.loads(process.communicate(timeout=120)[0])["standings"]
    assert [(standing["games"], standing["faults"]) for standing in standings] == [(2, {})] * 2


@pytest.mark.slow
def test_a_script_without_a_guard_is_stopped_and_its_bot_is_not_blamed(tmp_path):
    output, errors = run_script(tmp_path, "league([mine, 'random'])", "True").communicate(
        timeout=120
    )
    assert output == ""
    assert "under `if __name__" in errors.splitlines()[-1]


@pytest.mark.skipif(os.name != "posix", reason="signals a process group")
@pytest.mark.parametrize(
    ("call", "how"),
    [
        ("league([program, mine], time_limit=None)", "SIGKILL"),
        ("league([program, mine], 2, time_limit=None, jobs=2)", "SIGINT"),
        ("tournament([program, mine], 1, jobs=2)", "SIGINT"),
    ],
)
@pytest.mark.slow
def test_no_stuck_process_outlives_a_contest(tmp_path, call, how):
    os.mkfifo(tmp_path / "pipe")
    process = run_script(tmp_path, call)
    with (tmp_path / "pipe").open() as pipe:  # This waits until the program is stuck.
        os.killpg(process.pid, signal.Signals[how])
        assert select.select([pipe], [], [], 20)[0], "the program still holds its end"
    assert process.communicate(timeout=20)[0] == ""  # Workers hold this one.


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
