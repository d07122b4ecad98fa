import pytest

from ludo_rules import LUDU, FormatError, Ruleset
from ludo_rules.cli._rules_file import rules_in


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("```toml\r\nblocks = true\r\n```\r\n", Ruleset(blocks=True)),
        ('```json\n{"blocks": true}\n```', Ruleset(blocks=True)),
        ('preset = "\uff4c\uff55\uff44\uff55"', LUDU),
        ("tokens_to_win = 2.0", Ruleset(tokens_to_win=2)),
        ('{"safe_squares": [0.0, 13.0]}', Ruleset(safe_squares=[0, 13])),
    ],
)
def test_rules_from_a_chat_a_wide_keyboard_or_a_spreadsheet_are_read(text, rules):
    assert rules_in(text.encode()) == rules


def test_a_fraction_is_refused_by_the_name_of_its_option():
    with pytest.raises(FormatError, match=r"tokens_out must be a whole number .* not 1\.5"):
        rules_in(b"tokens_out = 1.5")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("line", ["safe_squares = 0\N{EN DASH}8", "tokens_out = \N{EN DASH}1"])
def test_a_dash_is_not_read_as_a_space(line, encoding):
    with pytest.raises(FormatError, match="line 2"):
        rules_in(f"# Caf\xe9\n{line}".encode(encoding))
