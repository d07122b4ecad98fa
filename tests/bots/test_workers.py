"""Tournaments in real processes, each started from a script as a user would."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from ludo_rules import bots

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
"""

each_method = pytest.mark.parametrize(
    "method", [m for m in ("fork", "spawn") if m in multiprocessing.get_all_start_methods()]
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


def test_a_dask_cluster_gives_the_same_results(start):
    process = start(CLUSTER)
    output, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    assert json.loads(output) == expected()
