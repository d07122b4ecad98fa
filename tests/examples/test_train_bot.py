from random import Random

import pytest
import train_bot

import ludo_rules as ludo
from ludo_rules import bots, variants
from ludo_rules._internal import OPTIONS, changes


@pytest.mark.slow
def test_the_courses_practise_every_game_and_every_option_that_bears_on_winning():
    games = [game for course in train_bot.COURSES.values() for game in course(Random(0))]
    practised = {getattr(game, "rules", game) for game in games}
    assert practised >= set(variants.ALL.values())
    changed = {option for rules in practised for option in changes(rules)}
    assert OPTIONS.keys() - changed == {"play_for_places", "extra_rules"}


def test_the_command_trains_on_its_course(tmp_path, monkeypatch, capsys):
    state, file = ludo.new_game(2), str(tmp_path / "mine.json")
    monkeypatch.setitem(train_bot.COURSES, "classic", lambda rng: [state])
    monkeypatch.setattr("sys.argv", ["train_bot.py", "classic", file, "--rolls", "2000"])
    train_bot.main()
    assert capsys.readouterr().out.endswith("100%\n")
    assert bots.Learned(file).win_chances(state)["red"] == pytest.approx(0.5, abs=0.05)
