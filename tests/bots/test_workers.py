"""Tournaments in real processes, each started from a script as a user would."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent import futures

import pytest

from ludo_rules import LudoError, bots

pytestmark = pytest.mark.usefixtures("shared_bytecode")

BOTS = """
import os

def last(state, moves, rng):
    return moves[-1]

def crash(state, moves, rng):
    os._exit(1)

def hang(state, moves, rng):
    if rng.random() < 0.002:
        os.write(1, b"stuck\\n")
        while True:
            pass
    return moves[0]
"""
SCRIPT = """
import multiprocessing, sys
from ludo_rules import bots

if __name__ == "__main__":
    method, bot, games = sys.argv[1:]
    multiprocessing.set_start_method(method)
    print(bots.tournament([f"mine.py:{bot}", "random"], int(games), seed=1, jobs=2).to_json())
"""
CLUSTER = """
from distributed import Client
from ludo_rules import bots

if __name__ == "__main__":
    with Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as client:
        entrants = {"last": "mine.py:last", "random": lambda *asked: bots.random(*asked)}
        print(bots.tournament(entrants, 12, seed=1, executor=client.get_executor()).to_json())
        try:
            bots.tournament(["random", lambda *asked: None], 12, executor=client.get_executor())
        except bots.BotError as error:
            assert error.game == 1
        else:
            raise AssertionError("the failure was lost")
        options = {"games": 2, "seed": 1, "time_limit": None}
        league = bots.league(entrants, executor=client.get_executor(), **options)
        assert league == bots.league(entrants, **options)
        assert not any(standing.faults for standing in league.standings)
"""
NO_SHARED_DISK = """
import os
from distributed import Client
from ludo_rules import bots

def mine(state, moves, rng):
    return moves[-1]

if __name__ == "__main__":
    expected = bots.league([mine, "random"], 2, seed=1, time_limit=None)
    with Client(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as client:
        os.remove(__file__)
        executor = client.get_executor()
        found = bots.league([mine, "random"], 2, seed=1, time_limit=None, executor=executor)
        assert (found, found.games) == (expected, 2), found
        bots.league([mine, "random"], executor=client)
"""
SUBINTERPRETERS = """
import sys
from concurrent.futures import InterpreterPoolExecutor
from ludo_rules import bots

sys.modules["cloudpickle"] = None

def mine(state, moves, rng):
    return moves[-1]

if __name__ == "__main__":
    entrants, options = [mine, "mine.py:last"], {"games": 2, "seed": 1, "time_limit": None}
    with InterpreterPoolExecutor(2) as executor:
        found = bots.league(entrants, executor=executor, **options)
    assert (found, found.games) == (bots.league(entrants, **options), 2), found
"""
PIPED = """
import os, subprocess, sys

echo = subprocess.Popen(
    [sys.executable, "-uSc", "import sys\\nfor line in sys.stdin: print(line, end='')"],
    stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
)
owner = os.getpid()

def last(state, moves, rng):
    assert owner == os.getpid()
    print(len(moves) - 1, file=echo.stdin, flush=True)
    return moves[int(echo.stdout.readline())]
"""
LOADED_FIRST = SCRIPT.replace('f"mine.py:{bot}"', 'bots.load(f"mine.py:{bot}")')
NOISY = """
import atexit, os, sys

print("loading")
atexit.register(print, "leaving")

def last(state, moves, rng):
    print("thinking")
    print("buffered", file=sys.__stdout__)
    os.write(1, b"raw")
    return moves[-1]
"""
COMMAND = """
import multiprocessing, sys
from ludo_rules.cli import main

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    sys.exit(main(sys.argv[2:]))
"""

USUAL, *OTHERS = multiprocessing.get_all_start_methods()
each_method = pytest.mark.parametrize(
    "method", [USUAL, *(pytest.param(method, marks=pytest.mark.slow) for method in OTHERS)]
)


@pytest.fixture
def start(tmp_path):
    (tmp_path / "mine.py").write_text(BOTS)
    processes = []

    def start(script, *arguments):
        (tmp_path / "script.py").write_text(script)
        command = [sys.executable, "script.py", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **pipes))
        return processes[-1]

    yield start
    for process in processes:
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)


def expected():
    entrants = {"last": lambda state, moves, rng: moves[-1], "random": "random"}
    return json.loads(bots.tournament(entrants, 12, seed=1).to_json())


@each_method
def test_a_bot_from_a_file_plays_in_workers(start, method):
    output, errors = start(SCRIPT, method, "last", "12").communicate(timeout=120)
    assert (json.loads(output), errors) == (expected(), "")


def test_a_worker_that_dies_is_reported(start):
    _, errors = start(SCRIPT, "spawn", "crash", "12").communicate(timeout=120)
    assert "LudoError: a worker process died" in errors.splitlines()[-1]


@pytest.mark.skipif(os.name != "posix", reason="signals a process group")
@each_method
def test_ctrl_c_prints_the_results_so_far_and_ends_even_workers_that_are_stuck(start, method):
    process = start(SCRIPT, method, "hang", "100000")
    assert process.stdout.readline() == process.stdout.readline() == "stuck\n"
    os.killpg(process.pid, signal.SIGINT)
    # Workers hold the pipes too, so this returns only when all of them have gone.
    _, errors = process.communicate(timeout=120)
    assert errors.count("Traceback") == 1
    assert "ludo_rules.bots.Interrupted: the results so far\nbot " in errors
    assert errors.endswith("seed 1\n")


@each_method
def test_workers_end_when_the_tournament_is_killed(start, method):
    process = start(SCRIPT, method, "hang", "100000")
    assert process.stdout.readline() == "stuck\n"
    process.kill()
    output, _ = process.communicate(timeout=120)
    assert "{" not in output


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_results(start):
    process = start(CLUSTER)
    output, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    assert json.loads(output) == expected()


@pytest.mark.slow
def test_a_league_on_a_cluster_needs_no_shared_disk_and_a_client_is_told_from_its_executor(start):
    _, errors = start(NO_SHARED_DISK).communicate(timeout=120)
    assert "not a client: give its get_executor()" in errors


@pytest.mark.skipif(sys.version_info < (3, 14), reason="needs subinterpreters")
def test_a_league_plays_in_subinterpreters(start):
    process = start(SUBINTERPRETERS)
    assert (process.communicate(timeout=120), process.returncode) == (("", ""), 0)


@each_method
def test_a_file_is_loaded_in_the_process_that_plays_it(start, tmp_path, method):
    (tmp_path / "mine.py").write_text(PIPED)
    output, errors = start(LOADED_FIRST, method, "last", "12").communicate(timeout=120)
    assert (json.loads(output), errors) == (expected(), "")


def test_a_file_that_only_workers_play_is_not_run_here_and_its_mistake_is_named(tmp_path):
    (tmp_path / "mine.py").write_text("import os\nraise OSError(os.getpid())")
    with pytest.raises(LudoError, match=r"^cannot load 'mine.py': OSError: \d+$") as caught:
        bots.tournament([f"{tmp_path}/mine.py:bot", "random"], 2, jobs=2)
    assert not str(caught.value).endswith(f" {os.getpid()}")


@pytest.mark.parametrize(
    ("method", "jobs"),
    [(USUAL, "1"), (USUAL, "2"), *(pytest.param(m, "2", marks=pytest.mark.slow) for m in OTHERS)],
)
def test_nothing_that_a_bot_prints_lands_in_the_commands_results(start, tmp_path, method, jobs):
    (tmp_path / "mine.py").write_text(NOISY)
    line = f"tournament mine.py:last random --games 12 --seed 1 --json --jobs {jobs}"
    output, errors = start(COMMAND, method, *line.split()).communicate(timeout=120)
    assert json.loads(output) == expected()
    assert all(word in errors for word in ("loading", "thinking", "raw"))


@pytest.mark.parametrize(
    ("system", "games", "jobs", "started"),
    [("linux", 3, 10**9, 3), ("linux", 70, 64, 64), ("win32", 70, 64, 61)],
)
def test_no_more_workers_start_than_games_or_than_windows_allows(
    monkeypatch, system, games, jobs, started
):
    def pool(workers, **_):
        sizes.append(workers)
        return futures.ThreadPoolExecutor(1)

    sizes = []
    monkeypatch.setattr(futures, "ProcessPoolExecutor", pool)
    monkeypatch.setattr(sys, "platform", system)
    assert bots.tournament(["random", "random"], games, jobs=jobs, roll_limit=1).games == games
    assert sizes == [started]


@pytest.mark.slow
def test_a_pool_that_is_abandoned_in_the_middle_of_a_result_ends(start):
    script = (
        "from ludo_rules.bots._contests.stream import Stream\n"
        "if __name__ == '__main__':\n"
        "    for _ in range(10):\n"
        "        results = Stream(2, None, False).map(bytes, [5_000_000] * 200)\n"
        "        next(results), results.close()\n"
    )
    process = start(script)
    assert (process.communicate(timeout=120)[1], process.returncode) == ("", 0)


def test_a_contest_waits_for_what_its_executor_has_begun():
    class Lagging(futures.Executor):
        def submit(self, work, numbers):
            begun.append(future := futures.Future())
            if len(begun) == 1:
                future.set_result(work(numbers))
            elif len(begun) == 2:
                future.set_running_or_notify_cancel()
                threading.Timer(0.5, future.set_result, [None]).start()
            return future

    begun = []
    options = {"precision": 0.5, "luck": False, "roll_limit": 1}
    assert bots.compare("runner", "runner", executor=Lagging(), **options).games == 12
    assert all(future.done() for future in begun)


def test_a_stuck_worker_is_awaited_in_short_spells_since_windows_interrupts_no_wait(monkeypatch):
    class Stuck(futures.Executor):
        def submit(self, work, task):
            return futures.Future()

    def wait(condition, timeout=None):
        spells.append(timeout)
        if len(spells) == 3:
            raise KeyboardInterrupt
        return False

    spells = []
    monkeypatch.setattr(threading.Condition, "wait", wait)
    with pytest.raises(bots.Interrupted):
        bots.tournament(["random", "random"], executor=Stuck())
    assert all(0 < spell < 1 for spell in spells)
