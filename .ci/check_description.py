"""Check that a wheel's description is true on PyPI, where there is no clone to refer to."""

import re
import sys
from importlib.metadata import distributions

WRONG = {
    "a picture": r"!\[|<img",
    "a relative link": r"""(\]\(|^\[[^]]+\]: +|href=["'])(?!https://)""",
    "a command for a clone": r"""venv|install (-e )?["']?\.|pytest|python3? examples/""",
    "words for a clone": r"(?i)\bnot\s+(yet\s+)?on\s+PyPI|\bclone\b",
    "a marker": r"<!--",
}
NEEDED = ["pip install ludo-rules", "import ludo_rules"]

(wheel,) = distributions(path=[sys.argv[1]])
description = wheel.metadata["Description"]
faults = [f"it lacks {text!r}" for text in NEEDED if text not in description]
faults += [
    f"it has {fault}: {description[found.start() :].splitlines()[0]}"
    for fault, pattern in WRONG.items()
    for found in re.finditer(pattern, description, re.MULTILINE)
]
sys.exit("\n".join(faults) or None)
