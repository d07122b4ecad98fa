import runpy
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "house_rules.py"


def test_mercy_spares_a_last_token_and_any_other_must_be_captured(capsys):
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    spared, compelled, played = capsys.readouterr().out.splitlines()[-3:]
    assert spared.startswith("Refused: red's token 0 cannot move 3 under the rule 'mercy'")
    assert compelled.startswith(
        "Refused: red's token 1 cannot move 3 under the rule 'must_capture'"
    )
    assert played == "Played: {'red': (5, 10), 'yellow': (-1, 5)}"
