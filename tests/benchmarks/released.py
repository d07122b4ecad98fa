"""The first release, loaded beside today's package so that one run can time both."""

import importlib.util
import io
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

COMMIT = "c0564b1"
ROOT = Path(__file__).parents[2]


def load():
    """Return the core of 0.1.0, taken from this repository's history."""
    command = ["git", "-C", ROOT, "archive", COMMIT, "src/ludo_rules"]
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command))) as archive:
            archive.extractall(folder, filter="data")
        first_file = Path(folder, "src", "ludo_rules", "__init__.py")
        spec = importlib.util.spec_from_file_location("released_ludo_rules", first_file)
        sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    return module
