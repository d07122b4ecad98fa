import io
import sys
from typing import NamedTuple

import pytest

from ludo_rules.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE", "COLUMNS":
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def run(monkeypatch, capsys):
    """Run the command in this process, with *stdin* piped to it."""

    def run(*argv, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        return Run(main([str(word) for word in argv]), *capsys.readouterr())

    return run


@pytest.fixture
def refused(run):
    """Run a command that must fail in one line, and return that line."""

    def refused(*argv, **options):
        status, _, err = run(*argv, **options)
        assert status in (1, 2)
        assert err.startswith("ludo-rules: ")
        assert err.count("\n") == 1
        return err

    return refused
