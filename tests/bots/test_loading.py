import pickle
import pickletools
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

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


ASK = "def bot(state, moves, rng):\n    "
IMPORTS = {
    "at once": ("helper.py", f"import helper\n{ASK}return helper.NAME"),
    "late": ("helper.py", f"{ASK}from helper import NAME; return NAME"),
    "importlib": (
        "helper.py",
        f"import importlib\n{ASK}return importlib.import_module('helper').NAME",
    ),
    "pickle": ("helper.py", f"import pickle\n{ASK}return pickle.loads(b'chelper\\nNAME\\n.')"),
    "package": ("kit/__init__.py", f"{ASK}import kit; return kit.NAME"),
    "namespace": ("kit/helper.py", f"import kit\n{ASK}import kit.helper; return kit.helper.NAME"),
    "own path": (
        "lib/helper.py",
        "import sys\nsys.path.insert(0, __file__[:-6] + 'lib')\n"
        f"{ASK}import helper; return helper.NAME",
    ),
}


def entrant(folder, helper="helper.py", source=IMPORTS["late"][1]):
    (folder / helper).parent.mkdir(parents=True, exist_ok=True)
    (folder / helper).write_text(f"NAME = {folder.name!r}")
    (folder / "bot.py").write_text(source)
    return bots.load(f"{folder}/bot.py:bot")


@pytest.mark.parametrize(("helper", "source"), IMPORTS.values(), ids=IMPORTS)
def test_entrants_never_share_their_own_modules(tmp_path, helper, source):
    path = sys.path.copy()
    a, b = (entrant(tmp_path / name, helper, source) for name in "ab")
    assert [answer(bot) for bot in (a, b, a, b)] == list("abab")
    assert (sys.path, sys.modules.keys() & {"helper", "kit", "kit.helper"}) == (path, set())


def test_entrants_keep_their_own_modules_in_threads(tmp_path):
    source = f"import time\n{ASK}time.sleep(0.001); import helper; return helper.NAME"
    entrants = [entrant(tmp_path / name, source=source) for name in "ab"] * 10
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(answer, entrants)) == list("ab") * 10


def test_an_entrant_does_not_find_a_module_that_only_another_has(tmp_path):
    assert answer(entrant(tmp_path / "a")) == "a"
    with pytest.raises(ModuleNotFoundError):
        answer(entrant(tmp_path / "b", helper="other.py"))


def test_two_files_in_one_folder_each_set_up_a_helper_of_their_own(tmp_path):
    (tmp_path / "helper.py").write_text("")
    for name in "ab":
        source = f"import helper\nhelper.NAME = {name!r}\n{ASK}import helper; return helper.NAME"
        (tmp_path / f"{name}.py").write_text(source)
    assert list(map(answer, [bots.load("a.py:bot"), bots.load("b.py:bot")])) == ["a", "b"]


def test_a_bot_may_ask_another_that_has_a_helper_of_the_same_name(tmp_path):
    entrant(tmp_path / "inner")
    source = (
        f"from ludo_rules import bots\nimport helper\n{ASK}"
        "theirs = bots.load('inner/bot.py:bot')(state, moves, rng); import helper\n"
        "    return theirs, helper.NAME"
    )
    assert answer(entrant(tmp_path / "outer", source=source)) == ("inner", "outer")


def test_the_program_keeps_its_own_module_and_shares_it_with_a_bot_beside_it(tmp_path):
    beside, away = entrant(tmp_path / "program"), entrant(tmp_path / "away")
    sys.path.insert(0, str(tmp_path / "program"))
    own = import_module("helper")
    try:
        own.NAME = "set by the program"
        assert (answer(beside), answer(away)) == ("set by the program", "away")
        assert import_module("helper") is own
    finally:
        del sys.modules["helper"]


def test_a_neighbour_hides_no_installed_package(tmp_path):
    bot = entrant(tmp_path / "a", "pytest.py", f"{ASK}import pytest; return pytest")
    assert answer(bot) is pytest


def test_no_path_object_is_sent_to_a_worker_which_may_run_another_system(tmp_path):
    entrants = [entrant(tmp_path / "a"), bots.Program([tmp_path / "bot"], cwd=tmp_path)]
    words = [word for _, word, _ in pickletools.genops(pickle.dumps(entrants))]
    assert str(tmp_path) in words
    assert not any(str(word).startswith("pathlib") for word in words)
