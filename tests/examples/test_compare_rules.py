import re
import runpy
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "compare_rules.py"


@pytest.fixture
def run(monkeypatch):
    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["compare_rules.py", *map(str, arguments)])
        runpy.run_path(str(EXAMPLE), run_name="__main__")

    return run


@pytest.mark.slow
def test_each_option_that_works_alone_is_measured_and_plotted(run, tmp_path, capsys):
    run(tmp_path / "plot.svg", "--games", 1000)
    lines = re.findall(r"^(\w+).* (\S+) rolls, edge (\S+) ± (\S+)$", capsys.readouterr().out, re.M)
    rolls = {name: float(mean) for name, mean, _, _ in lines}
    assert rolls.keys() >= {"ONLINE", "LUDU", "blocks", "teams", "bank_sixes", "barriers", "dice"}
    assert "either_six" not in rolls  # It needs two dice.
    assert rolls["ONLINE"] == pytest.approx(394.7, abs=10)
    assert rolls["tokens_per_player"] < rolls["ONLINE"] < rolls["play_for_places"]
    assert all(abs(float(edge)) < 3 * float(margin) for _, _, edge, margin in lines)
    picture = (tmp_path / "plot.svg").read_text(encoding="utf-8")
    assert all(name in picture for name in rolls)


@pytest.mark.parametrize(
    ("output", "games", "message"),
    [
        ("plot.png", 0, "at least 1"),
        ("plot.txt", 1, "must end in"),
        ("no/plot.png", 1, "no folder"),
    ],
)
def test_a_bad_argument_is_refused_before_any_game(run, tmp_path, capsys, output, games, message):
    with pytest.raises(SystemExit):
        run(tmp_path / output, "--games", games)
    printed = capsys.readouterr()
    assert (printed.out, message in printed.err) == ("", True)
