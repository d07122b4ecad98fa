import sys

import pytest


@pytest.fixture(autouse=True)
def _compiled_once(monkeypatch, tmp_path_factory):
    """Contests start many Pythons. Where none may keep bytecode, each would compile the library."""
    if sys.dont_write_bytecode:
        monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))
