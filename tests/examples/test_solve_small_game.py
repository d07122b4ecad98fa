import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "solve_small_game.py"


@pytest.mark.slow
def test_the_solution_is_the_known_one():
    output = subprocess.check_output([sys.executable, EXAMPLE], text=True)
    assert output.endswith("red begins, and wins with probability 0.517846\n")
