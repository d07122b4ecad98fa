import json
import shlex
import subprocess
import sys
from pathlib import Path

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules.cli._main import parse_command
from ludo_rules.formats import ruleset_from_json

COMMANDS = ["demo", "play", "show", "moves", "verify", "rules", "review", "tournament"]


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)])
def test_every_command_has_a_version_and_examples_that_parse(run, command):
    assert run(*command, "--version") == (0, f"ludo-rules {ludo.__version__}\n", "")
    status, out, _ = run(*command, "--help")
    assert status == 0
    assert "--no-blocks" in out
    examples = [line.split(">")[0] for line in out.split("examples:\n")[1].splitlines()]
    assert len(examples) >= 2
    for words in map(shlex.split, examples):
        assert "--help" in words or parse_command(words[1:]).command == words[1]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("dmeo", "did you mean 'demo'"),
        ("demo --sed 3", "did you mean '--seed'"),
        ("--blocs demo", "did you mean '--blocks'"),
        ("rules --one_to_start", "did you mean '--one-to-start'"),
        ("tournament --game=5", "did you mean '--games'"),
        ("show --viewer gren", "did you mean 'green'"),
        ("demo --rules ludo", "did you mean 'ludu'"),
        ("play humna random", "did you mean 'human'"),
        ("tournament runer random", "did you mean 'runner'"),
        ("--blocks", "required: COMMAND"),
        ("demo random", "2, 3 or 4 bots"),
        ("play human", "2, 3 or 4 seats"),
        ("play red=human random", "a colour of its own"),
        ("play red=human red=random", "a colour of its own"),
        ("play pink=human red=random", "not a colour"),
        ("demo --delay nan", "a number from 0 to 60"),
        ("tournament random random --jobs 0", "a whole number from 1 up"),
        ("show --roll 7", "1 to 6 or 'off'"),
        ("show red:1 turn:red", "goes in quotes"),
        ("show 'red:99 turn:red'", "99 is not a position"),
        ("show --at 1", "past the end"),
        ("show missing.json", "cannot read missing.json: no such file"),
        ("show .", "cannot read ."),
        ("show -", "nothing to read"),
        ("show 'a\x1b[2J\nb'", r"a\x1b[2J\nb"),
    ],
)
def test_a_mistake_gets_one_helpful_line(refused, line, advice):
    assert advice in refused(*shlex.split(line))


def rules_of(run, *argv, **options):
    return ruleset_from_json(run("rules", "--json", *argv, **options).out)


def test_flags_change_a_preset_on_either_side_of_the_command(run):
    expected = attrs.evolve(ludo.LUDU, blocks=False, one_to_start=True)
    assert rules_of(run, "--no-blocks", "--rules", "Ludu", "--one-to-start") == expected
    before = run("--rules", "ludu", "--no-blocks", "rules", "--one-to-start")
    assert before.out.splitlines() == list(expected.describe())
    assert rules_of(run, "--off-board-loss") == ludo.Ruleset(off_board_loss=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text",
    [
        '# Café rules\nblocks = true\nfilters = ["must_capture"]\n',
        '\n{"blocks": true,\n"filters": ["must_capture"]}',
    ],
)
def test_a_rules_file_names_only_what_differs_however_it_was_saved(run, text, newline, encoding):
    Path("house.txt").write_text(text, encoding=encoding, newline=newline)
    expected = ludo.Ruleset(blocks=True, filters=[ludo.MUST_CAPTURE])
    assert rules_of(run, "--rules", "house.txt") == expected


def test_rules_on_standard_input_may_build_on_a_preset(run):
    rules = rules_of(run, "--rules", "-", stdin='preset = "Ludu"\ntokens_to_win\xa0= 2')
    assert rules == attrs.evolve(ludo.LUDU, tokens_to_win=2)


@pytest.mark.parametrize("form", ["--toml", "--json"])
@pytest.mark.parametrize("options", [{}, {"tokens_to_win": 2, "filters": ["must_enter"]}])
def test_written_rules_read_back(run, form, options):
    written = run("rules", form, "--rules", "-", stdin=json.dumps(options)).out
    assert rules_of(run, "--rules", "-", stdin=written) == ruleset_from_json(options)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("r.toml", "block = true", "did you mean 'blocks'"),
        ("r.toml", 'blocks = "no"', "blocks must be"),
        ("r.toml", "\nblocks = True", "line 2"),
        ("r.toml", 'preset = "ghana"', "'online' or 'ludu'"),
        ("r.json", '{"blocks": true,}', "not valid JSON"),
        ("r.toml", "", "nothing to read"),
        ("r.json", "[]", "options by name"),
    ],
)
def test_a_bad_rules_file_is_named_with_its_fault(refused, name, text, cause):
    Path(name).write_text(text)
    complaint = refused("demo", "--rules", name)
    assert complaint.startswith(f"ludo-rules: {name}: ")
    assert cause in complaint


def test_without_rich_one_line_says_what_to_install():
    script = "import sys, runpy; sys.modules['rich'] = None; "
    script += "runpy.run_module('ludo_rules', run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr == "the ludo-rules command needs rich: pip install 'ludo-rules[cli]'\n"


@pytest.mark.parametrize("command", ["rules", "show"])
def test_a_reader_that_leaves_early_causes_no_complaint(command):
    argv = [sys.executable, "-m", "ludo_rules", command]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
