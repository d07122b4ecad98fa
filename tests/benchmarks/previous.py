"""The core of the previous release, loaded beside today's so that one run can time both."""

import importlib
import io
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import attrs

VERSION, COMMIT = "0.2.0", "f607775"


def load(use=lambda package: package):
    """Return its package, from this repository's history, or what *use* makes of that."""
    command = ["git", "-C", Path(__file__).parents[2], "archive", COMMIT, "src/ludo_rules"]
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command))) as archive:
            archive.extractall(folder, filter="data")
        todays = _forget_the_package()
        sys.path.insert(0, str(Path(folder, "src")))
        try:
            return use(importlib.import_module("ludo_rules"))
        finally:
            del sys.path[0]
            _forget_the_package()
            sys.modules.update(todays)


def _forget_the_package():
    names = [name for name in sys.modules if name.partition(".")[0] == "ludo_rules"]
    return {name: sys.modules.pop(name) for name in names}


def rules_in(package, rules):
    """Return the same ruleset as a value of that package."""
    board = {name: getattr(rules.board, name) for name in attrs.fields_dict(package.Board)}
    options = {name: getattr(rules, name) for name in attrs.fields_dict(package.Ruleset)}
    filters = [getattr(package, rule.name.upper()) for rule in rules.filters]
    return package.Ruleset(**options | {"board": board, "filters": filters})
