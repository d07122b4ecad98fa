import re
import shutil
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "quickstart.py"


def test_the_quickstart_tells_five_whole_games_and_needs_no_file_beside_it(tmp_path):
    alone = shutil.copy(EXAMPLE, tmp_path)
    output = subprocess.check_output([sys.executable, alone], cwd=tmp_path, text=True)
    *games, results = output.split("== ")[1:]
    winners = re.findall(r": (\w+) wins\. Ranking: \1, ", results)
    assert len(games) == len(winners) == 5
    for game, winner in zip(games, winners, strict=True):
        assert game.endswith(f"finishes. {winner} won.\n")
        arrivals = [
            re.findall(r"brings [\w ]+ home|straight home", line) for line in game.splitlines()
        ]
        lines = zip(game.splitlines(), arrivals, strict=True)
        assert sum(len(found) for line, found in lines if line.startswith(winner)) == 4
    online, ludu, ghanaian, nigerian, six = games
    assert "kicks" not in online + ludu
    assert "backwards" in ghanaian
    assert re.search(r"rolls a \d and a \d", nigerian)
    assert "purple rolls" in six
