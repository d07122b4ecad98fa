"""The command as a process on a pseudo-terminal."""

import json
import os
import re
import select
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from ludo_rules.referee import Match

pty = pytest.importorskip("pty")
pytestmark = pytest.mark.slow

COLOUR = re.compile(r"\x1b\[[\d;]*[34]8;[25];")


@contextmanager
def terminal(line, **variables):
    """Lend the process, and a function that reads its screen up to some text or to the end."""
    ours, theirs = pty.openpty()
    argv = [sys.executable, "-m", "ludo_rules", *line.split()]
    environment = os.environ | {"TERM": "xterm-256color", **variables}
    process = subprocess.Popen(argv, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)

    def read(until=None, typing=b""):
        seen = b""
        with suppress(OSError):  # How Linux says that the other end has closed.
            os.write(ours, typing)
            while not (until and until.encode() in seen):
                assert select.select([ours], [], [], 60)[0], f"stuck after {seen[-200:]}"
                if not (more := os.read(ours, 65536)):
                    break
                seen += more
        return seen.decode()

    try:
        yield process, read
    finally:
        process.kill()
        process.wait()
        os.close(ours)


def test_the_board_is_in_colour_unless_no_color_is_set():
    with terminal("show") as (_, read):
        assert COLOUR.search(read())
    with terminal("show", NO_COLOR="1") as (_, read):
        screen = read()
    assert "R0" in screen
    assert not COLOUR.search(screen)


def test_a_demo_redraws_the_board_in_place():
    Path("short.toml").write_text("tokens_per_player = 1\ntokens_out = 1")
    line = "demo random random --seed 1 --delay 0.001 --rules short.toml"
    with terminal(line) as (process, read):
        screen = read()
        assert process.wait() == 0
    assert "\x1b[1A" in screen
    assert screen.endswith(") won\r\n")


def test_a_demo_without_rich_is_told_line_by_line():
    Path("sitecustomize.py").write_text("import sys; sys.modules['rich'] = None")
    Path("short.toml").write_text("tokens_per_player = 1\ntokens_out = 1")
    line = "demo random random --seed 1 --delay 0.001 --rules short.toml"
    path = os.pathsep.join([".", *sys.path])
    with terminal(line, PYTHONPATH=path) as (process, read):
        screen = read()
        assert process.wait() == 0
    assert "\x1b" not in screen
    assert screen.endswith(") won\r\n")


@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP", "SIGTERM"])
def test_a_signal_at_the_prompt_saves_the_game(name):
    with terminal("play human random --seed 1 --delay 0") as (process, read):
        read(until="help> ")
        process.send_signal(signal.Signals[name])
        # Python's readline notices a signal that lands just after its prompt only at Enter.
        assert "--resume ludo-game.json" in read(typing=b"\n")
        assert process.wait() == 130
    assert Match.from_json(json.loads(Path("ludo-game.json").read_text())["match"]).moves


def test_a_tournament_in_processes_shows_progress_and_stops_with_its_results():
    with terminal("tournament runner random --games 1000000 --jobs 2") as (process, read):
        read(until="of 1,000,000 games")
        process.send_signal(signal.SIGINT)
        screen = read()
        assert process.wait() == 130
    assert "95% interval" in screen
    assert "Traceback" not in screen
