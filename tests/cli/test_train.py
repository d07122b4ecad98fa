import json
import re
from pathlib import Path

import pytest

import ludo_rules as ludo
from ludo_rules import batch, bots
from ludo_rules._network.weights import shipped
from ludo_rules.cli import main


@pytest.mark.slow
def test_train_shows_progress_writes_a_bot_and_measures_it(tmp_path, capsys):
    (tmp_path / "house.toml").write_text("tokens_per_player = 2\nback_kicks = true\n")
    rules, file = str(tmp_path / "house.toml"), str(tmp_path / "mine.json")
    assert main(["train", "--rules", rules, "--minutes", "0.01", "--games", "200", file]) == 0
    printed = capsys.readouterr()
    assert "100%" in printed.err
    low, high = map(float, re.findall(r"([\d.]+)% - ([\d.]+)%", printed.out)[0])
    assert high - low == pytest.approx(2 * 1.96 * 50 / 200**0.5, abs=0.5)
    assert "against learned" in printed.out
    state = ludo.new_game(2, ludo.Ruleset(tokens_per_player=2, back_kicks=True))
    assert bots.Learned(file).win_chances(state)["red"] == pytest.approx(0.5, abs=0.05)
    assert json.loads(Path(file).read_bytes())["rolls"] > shipped(state.rules).rolls


def test_ctrl_c_says_how_to_go_on(tmp_path, capsys, monkeypatch):
    def interrupted(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(batch, "train", interrupted)
    assert main(["train", str(tmp_path / "mine.json")]) == 130
    assert "the same command goes on" in capsys.readouterr().err


def test_a_name_that_other_commands_would_not_take_for_weights_is_refused(tmp_path, capsys):
    assert main(["train", str(tmp_path / "mine")]) == 1
    assert "must end in .json" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
