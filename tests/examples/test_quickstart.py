import re
import shutil
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "quickstart.py"


def test_the_quickstart_tells_two_whole_games_and_needs_no_file_beside_it(tmp_path):
    alone = shutil.copy(EXAMPLE, tmp_path)
    output = subprocess.check_output([sys.executable, alone], cwd=tmp_path, text=True)
    online, ludu = output.split("\nGhanaian Ludu\n")
    for game in online, ludu:
        winner = re.fullmatch(r"(\w+) wins\. Ranking: \1, .*", game.splitlines()[-1])[1]
        assert len(re.findall(rf"{winner} throws .* reaches home", game)) == 4
    assert "throws off the board: loses the throw" in ludu
