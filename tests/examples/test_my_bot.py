import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "my_bot.py"


@pytest.mark.slow
def test_the_example_bot_beats_random_players_and_the_guide_shows_its_table():
    output = subprocess.check_output([sys.executable, EXAMPLE], text=True)
    name, wins, *_ = output.splitlines()[1].split()
    assert name == "careful"
    assert int(wins) > 500 / 2  # Twice its share.
    assert output in (EXAMPLE.parents[1] / "docs" / "bots.md").read_text(encoding="utf-8")
