import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("part", "missing", "extra"),
    [
        ("testing", "hypothesis", "testing"),
        ("batch", "numba", "batch"),
        ("envs", "gymnasium", "rl"),
    ],
)
def test_a_missing_extra_says_what_to_install(part, missing, extra):
    script = f"import sys; sys.modules[{missing!r}] = None; import ludo_rules.{part}"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stderr.splitlines()[-1] == (
        f"ModuleNotFoundError: ludo_rules.{part} needs {missing}: pip install 'ludo-rules[{extra}]'"
    )
