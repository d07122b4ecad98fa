import json
import sys
from pathlib import Path

import pytest

from tests.bots.test_review import missed_win


@pytest.fixture(autouse=True)
def _game(_empty_folder):
    saved = {"kind": "saved_game", "seats": {"red": "human", "yellow": "random"}, "seed": None}
    saved |= {"off_board_chance": 0, "match": json.loads(missed_win().to_json())}
    Path("game.json").write_text(json.dumps(saved))


def test_a_review_names_the_players_the_blunder_and_the_better_move(run):
    status, out, err = run("review", "game.json")
    assert (status, err) == (0, "")
    assert "After 2 rolls, yellow (random) won." in out
    assert "Roll 1: red (human), with a 3, lost" in out
    assert "Played: red moves token 1 from 9 to 12.\n" in out
    assert "Better: red moves token 0 from 53 to home" in out
    assert "blunders: none." in run("review", "game.json", "--worst", 0).out


def test_progress_goes_to_a_terminal_and_stays_out_of_the_json(run, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, out, err = run("review", "-", "--json", stdin=missed_win().to_json())
    assert json.loads(out)["blunders"] == [1]
    assert "roll 2 of 2" in err


def test_a_page_replaces_an_earlier_review_but_no_other_file(run, refused):
    for worst, pictures in (5, 3), (0, 1):
        assert run("review", "game.json", "--html", "page.html", "--worst", worst).status == 0
        assert Path("page.html").read_text(encoding="utf-8").count("<svg") == pictures
    before = Path("game.json").read_text()
    assert "exists already" in refused("review", "game.json", "--html", "game.json")
    assert Path("game.json").read_text() == before


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["missing.json"], "cannot read missing.json"),
        (["game.json", "--html", "no/page.html"], "cannot save to"),
        (["game.json", "--html", "-"], "choose another name"),
        (["game.json", "--worst", "x"], "a whole number"),
    ],
)
def test_a_mistake_gets_one_line(refused, words, advice):
    assert advice in refused("review", *words)
