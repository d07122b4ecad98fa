import re
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
PRIVATE = re.compile(r"\bludo_rules[\w.]*\._[a-z]|from ludo_rules[\w.]* import .*\b_[a-z]")


def test_no_example_imports_a_private_module():
    assert PRIVATE.search("from ludo_rules.bots._search import Search")
    assert PRIVATE.search("from ludo_rules import Color, _internal")
    texts = {path: path.read_text("utf-8") for path in EXAMPLES.rglob("*.py")}
    assert [path for path, text in texts.items() if PRIVATE.search(text)] == []
