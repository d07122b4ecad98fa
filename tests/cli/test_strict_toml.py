"""The forgiving reader gives correct TOML the meaning that tomllib and 0.1.0 give it."""

import subprocess
import sys
import tomllib
from pathlib import Path
from random import Random

import pytest

from ludo_rules import variants
from ludo_rules.cli._rules_file import read_toml, rules_in
from ludo_rules.formats import ruleset_from_json, to_dict

SWITCHES = [
    *("blocks", "one_to_start", "off_board_loss", "capture_bonus", "home_bonus", "safe_pairs"),
    *("third_six_forfeits", "bounce_back", "three_tries", "play_for_places", "teams"),
]
COMMENTS = ["", "", "# it's", '#"', "# a = [1, \u201cb", "#'''", "# // ; : {", "# K\u0254fi\u2028"]


class Writer:
    """Writes values in any of the ways that TOML allows."""

    def __init__(self, seed):
        self.rng = Random(seed)
        self.pick = self.rng.choice

    def space(self):
        return self.pick(["", " ", "\t", "  ", "\N{NO-BREAK SPACE}"])

    def line_end(self):
        return self.space() + self.pick(COMMENTS) + self.pick(["\n", "\r\n", "\n \n"])

    def gap(self):
        return self.pick([self.space, self.space, self.line_end])()

    def quoted(self, word):
        escaped = "".join(self.pick([c, f"\\u{ord(c):04x}", f"\\U{ord(c):08X}"]) for c in word)
        return self.pick([f'"{word}"', f"'{word}'", f'"{escaped}"'])

    def value(self, value):
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, int):
            forms = [format(value, form) for form in ("", "+", "#x", "#o", "#b")]
            return self.pick([*forms, "_".join(str(value))])
        if isinstance(value, str):
            long = [f"'''\n{value}'''", f'"""{value[0]}\\\n  {value[1:]}"""']
            return self.pick([self.quoted(value), *long])
        items = ",".join(self.gap() + self.value(item) + self.gap() for item in value)
        return f"[{items}{self.pick(['', ',']) if value else ''}{self.gap()}]"

    def options(self):
        options = {name: self.pick([True, False]) for name in SWITCHES} | {
            "format": 1,
            "kind": "ruleset",
            "preset": self.pick(["ludu", "online", "LUDU"]),
            "safe_squares": self.rng.sample(range(52), self.pick([0, 1, 8, 52])),
            "filters": self.rng.sample(["must_capture", "must_enter"], self.pick([0, 1, 2])),
            "tokens_per_player": self.pick([2, 3, 4]),
            "tokens_out": self.pick([0, 1, 2]),
            "tokens_to_win": self.pick([1, 2]),
        }
        del options[self.pick(["teams", "play_for_places"])]
        return dict(self.rng.sample(list(options.items()), self.rng.randint(0, len(options))))

    def file(self):
        lines = (
            self.space().join(["", self.pick([key, self.quoted(key)]), "=", self.value(value)])
            for key, value in self.options().items()
        )
        return self.line_end() + self.line_end().join(lines) + self.pick(["", self.line_end()])


@pytest.mark.slow
def test_every_file_that_the_first_release_read_means_the_same():
    for seed in range(500):
        text = Writer(seed).file()
        strict = tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))
        assert repr(read_toml(text.replace("\r\n", "\n"))) == repr(strict), text
        preset = variants.ALL[strict.pop("preset", "online").lower()]
        assert rules_in(text.encode()) == ruleset_from_json(to_dict(preset) | strict), text


@pytest.mark.parametrize(
    "text",
    ["blocks = 0x" + "f" * 5000, "preset = [0x" + "f" * 5000 + "]", '"' + '\\"' * 500_000],
    ids=["a huge number", "a huge number in a list", "quotes that never close"],
)
def test_a_file_far_longer_than_any_rules_is_refused(text, refused):
    Path("rules.toml").write_text(text)
    assert "far longer than any list of rules" in refused("rules", "--rules", "rules.toml")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="these caps are Linux's")
def test_the_longest_files_are_answered_under_a_cap_on_memory_and_time():
    script = r"""if True:
        import resource
        from ludo_rules import FormatError
        from ludo_rules.cli._rules_file import rules_in
        resource.setrlimit(resource.RLIMIT_AS, (2**28, 2**28))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
        for head, piece, tail in [
            (b"", b"a.", b"a = 1"), (b"", b"\r", b"x"), (b"", b"\xff", b"x"), (b"", b"'", b""),
            (b"", b"\n ", b"x"), (b'{"safe_squares": "', b"99 ", b'"}'),
            (b'{"a": [', b"[],", b"1]}"),
            (b'{"filters": "must', b" ", b',"}'), (b'{"', "\ufdfa".encode(), b'": 1}'),
        ]:
            try:
                rules_in(head + piece * ((2**20 - 30) // len(piece)) + tail)
            except FormatError as error:
                print(len(str(error)) < 400)
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("True\n" * 9, "")
