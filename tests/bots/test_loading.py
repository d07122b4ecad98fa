import pickle
import sys

import pytest

import ludo_rules as ludo
from ludo_rules import bots

LAST = "def last(state, moves, rng):\n    return moves[-1]\n"


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


def answer(bot):
    return bot(None, ["first", "last"], None)


@pytest.mark.parametrize(
    "source",
    [
        LAST.encode(),
        LAST.replace("\n", "\r\n").encode("utf-8-sig"),
        f"# coding: latin-1\n# café\n{LAST}".encode("latin-1"),
        f"{LAST}if __name__ == '__main__':\n    raise SystemExit\n".encode(),
        b"from __future__ import annotations\nimport dataclasses\n@dataclasses.dataclass\n"
        b"class Nth:\n    n: int\n    def __call__(self, s, moves, r): return moves[self.n]\n"
        b"last = Nth(-1)",
    ],
    ids=["plain", "notepad", "latin-1", "script", "dataclass"],
)
def test_a_bot_loads_from_a_file_as_people_write_them(tmp_path, source):
    (tmp_path / "my bot.py").write_bytes(source)
    assert answer(bots.load("my bot.py:last")) == "last"


def test_a_file_may_import_its_neighbours_and_hides_no_module(tmp_path):
    (tmp_path / "bot_helpers.py").write_text(LAST)
    (tmp_path / "random.py").write_text("import random\nrandom.Random\nfrom bot_helpers import *")
    assert answer(bots.load("random.py:last")) == "last"


def test_a_loaded_bot_keeps_its_code_and_loading_again_sees_an_edit(tmp_path):
    (tmp_path / "bot.py").write_text(LAST)
    sent = pickle.dumps(bots.load("bot.py:last"))
    (tmp_path / "bot.py").write_text(LAST.replace("-1", "0"))
    assert answer(bots.load("bot.py:last")) == "first"
    assert answer(pickle.loads(sent)) == "last"


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("heuristc", "", "did you mean 'heuristic'"),
        ("bot.py", "", "file.py:function"),
        (7, "", "a bot is a function"),
        ("other.py:last", "", "cannot read 'other.py': No such file"),
        (".:last", "", "cannot read '.'"),
        ("bot.py:lats", LAST, "has no function 'lats' .did you mean 'last'"),
        ("bot.py:last", "last = 3", "has no function 'last'"),
        ("bot.py:last", "\ndef last(:", "cannot load 'bot.py': SyntaxError: .*line 2"),
        ("bot.py:last", "import sys; sys.exit(2)", "cannot load 'bot.py': SystemExit: 2"),
    ],
)
def test_what_cannot_be_loaded_is_named(tmp_path, name, source, message):
    (tmp_path / "bot.py").write_text(source)
    with pytest.raises(ludo.LudoError, match=message):
        bots.load(name)
