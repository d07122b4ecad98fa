"""`main` in a program that has its own streams, and its own idea of an argument."""

import io
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from ludo_rules.cli import main

POSITION = "red:0,14,yard,home blue:y,y,y,y turn:red"


@pytest.mark.parametrize(
    ("name", "argv", "status"),
    [
        ("stdin", ["play", "--seed", "1"], 0),
        ("stdin", ["show", "-"], 1),
        ("stdout", ["show"], 1),
        ("stderr", ["show", "missing.json"], 1),
        ("stderr", ["tournament", "random", "random", "--games", "2"], 0),
    ],
)
def test_a_closed_stream_gives_a_status_and_stays_in_place(name, argv, status, monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO())
    stream.close()
    monkeypatch.setattr(sys, name, stream)
    assert main(argv) == status
    assert getattr(sys, name) is stream


def test_output_may_go_to_an_object_that_is_no_file(monkeypatch):
    written = []
    sink = SimpleNamespace(write=written.append, flush=lambda: None, isatty=lambda: False)
    monkeypatch.setattr(sys, "stdout", sink)
    assert main(["rules", "--toml"]) == 0
    assert "blocks = false" in written


def test_input_may_be_a_stream_of_bytes(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.BytesIO(POSITION.encode()))
    assert main(["show", "-"]) == 0


def test_an_argument_may_be_a_path_or_a_number(run, capsys):
    (path := Path("position.txt")).write_text(POSITION)
    assert main(["moves", path, "--roll", 6]) == 0
    assert capsys.readouterr().out == run("moves", POSITION, "--roll", "6").out


def test_one_string_is_no_list_of_arguments(capsys):
    assert main("show") == 2
    assert capsys.readouterr().err == "ludo-rules: expected a list of arguments, not 'show'\n"
