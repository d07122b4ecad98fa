import argparse
import io
import json
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import attrs
import pytest
from hypothesis import example, given, settings

import ludo_rules as ludo
from ludo_rules import variants
from ludo_rules.cli import _parse, main
from ludo_rules.cli._rules_file import as_toml, rules_in
from ludo_rules.formats import ruleset_from_json, to_dict
from ludo_rules.referee import Match
from ludo_rules.testing import rulesets

COMMANDS = ["demo", "play", "show", "moves", "verify", "rules", "review", "vectors"]
COMMANDS += ["tournament", "compare", "league", "train"]


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)])
def test_every_command_has_a_version_and_examples_that_parse(run, command):
    assert run(*command, "--version") == (0, f"ludo-rules {ludo.__version__}\n", "")
    status, out, _ = run(*command, "--help")
    assert status == 0
    assert "--no-blocks" in out
    examples = [line.split(">")[0] for line in out.split("examples:\n")[1].splitlines()]
    assert len(examples) >= 2
    for words in map(shlex.split, examples):
        assert "--help" in words or _parse(words[1:]).command == words[1]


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
        ("tournament random random --games 0", "a whole number from 1 up"),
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
        ("r.toml", 'blocks = "maybe"', "blocks must be"),
        ("r.toml", "\n\n\nblocks = ", "line 4"),
        ("r.toml", 'preset = "ghana"', "did you mean 'ghanaian'"),
        ("r.toml", "tokens = 2", "did you mean 'tokens_per_player'"),
        ("r.toml", "Blocks = true\nblocks = false", "blocks is given twice"),
        ("r.toml", "board = seven", "choose standard, five, six, german or spanish"),
        ("r.toml", "must_enter = 2", "must_enter must be true or false"),
        ("r.toml", "arm = 5", "did you mean 'arms'"),
        ("r.toml", "arms = 5\n[board]\narms = 6", "arms is given twice"),
        ("r.toml", "filters = must caputre", "did you mean 'must_capture'"),
        ("r.toml", "partner_tokens = yes", "'once_finished'"),
        ("r.toml", "extra_rules = mercy", "only a program can"),
        ("r.toml", "safe_squares.every_arm = 13", "every_arm takes numbers from 0 to 12"),
        ("r.toml", "preset = danish\narm_length = 15", "list them for the new board"),
        ("r.toml", "[house]\nblocks = true", "unknown key 'house'"),
        pytest.param("r.toml", "a" + ".a" * 20_000 + " = 1", "far longer", id="one long key"),
        pytest.param("r.toml", "a = " + "[" * 4000, "not valid TOML", id="deep"),
        pytest.param("r.toml", "#" * 2**20 + "\n", "limit is 1,048,576", id="large"),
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


@pytest.mark.parametrize(
    "line",
    [
        "show",
        "rules",
        "vectors --count 1",
        "moves 'red:1,y,y,y blue:y,y,y,y turn:red' --roll 3",
        "verify m.json",
    ],
)
@pytest.mark.slow
def test_the_commands_for_clients_work_without_rich(run, line):
    Path("m.json").write_text(Match.start(ludo.new_game()).to_json())
    script = "import sys, runpy; sys.modules['rich'] = None; "
    script += "runpy.run_module('ludo_rules', run_name='__main__')"
    argv = shlex.split(line)
    done = subprocess.run([sys.executable, "-c", script, *argv], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == run(*argv)
    assert done.returncode == 0


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((f"blocks = {yes}", {"blocks": True}) for yes in ("True", '"true"', "yes", "ON", "1")),
        ("Capture-Bonus = No", {"capture_bonus": False}),
        ("one to start: yes;", {"one_to_start": True}),
        ("[Rules]\nblocks = true  # Ours", {"blocks": True}),
        ("preset = \u201cludu\u201d", to_dict(ludo.LUDU)),
        ("rules = Capture-First", {"capture_first": True}),
        ("must_capture = true\nmust-enter = false", {"filters": ["must_capture"]}),
        ("preset = german\nmust_enter = no", to_dict(variants.GERMAN) | {"filters": []}),
        ("filters = must_enter, must_enter\nmust_enter = no", {"filters": []}),
        ("filters = Must-Enter", {"filters": ["must_enter"]}),
        ("filters = [\n \u2018must enter\u2019, # First\n]", {"filters": ["must_enter"]}),
        ("safe_squares = 0, 08, 13\ntokens_to_win = all", {"safe_squares": [0, 8, 13]}),
        ("safe_squares = none\ntokens_out = '2'", {"safe_squares": [], "tokens_out": 2}),
        ("preset = five\nboard = SIX_ARMS", {"board": {"arms": 6}}),
        ("[board]\nArms = 5\nfull-lap = yes", {"board": {"arms": 5, "full_lap": True}}),
        ("board.arms = 0x5\n'dice' = 2", {"board": {"arms": 5}, "dice": 2}),
        ("[board]\narms = 5\nblocks = true", {"board": {"arms": 5}, "blocks": True}),
        ("[board]\npreset = ludu", to_dict(ludo.LUDU)),
        ("arms = 5", {"board": {"arms": 5}}),
        ("board = six\nfull_lap = yes", {"board": {"arms": 6, "full_lap": True}}),
        ('filters = "must capture"', {"filters": ["must_capture"]}),
        ('filters = "Must Enter must_capture"', {"filters": ["must_enter", "must_capture"]}),
        (
            "teams = on\npartner tokens = Once Finished",
            {"teams": True, "partner_tokens": "once_finished"},
        ),
        ("preset = points\nturn_limit = none", to_dict(variants.POINTS) | {"turn_limit": None}),
        ("safe_squares = { every arm = 2 }", {"safe_squares": [2, 15, 28, 41]}),
        ('{"Rules": {"Blocks": "yes"}}', {"blocks": True}),
    ],
)
def test_a_rules_file_is_read_as_it_was_meant(run, typed, meant):
    assert rules_of(run, "--rules", "-", stdin=typed) == ruleset_from_json(meant)


@pytest.mark.parametrize("name", variants.ALL)
def test_every_game_has_a_name_and_a_rules_file(run, name):
    assert rules_of(run, "--rules", name.upper().replace("_", "-")) == variants.ALL[name]
    for form in "--toml", "--json":
        written = run("rules", form, "--rules", name).out
        assert rules_of(run, "--rules", "-", stdin=written) == variants.ALL[name]


@pytest.mark.parametrize(
    ("game", "arms", "safe", "jumps"),
    [
        ("online", 6, [0, 8], []),
        ("five", 6, [0, 8], []),
        ("six", 4, [0, 8], []),
        ("danish", 6, [8], [4, 11]),
        ("spanish", 5, [0, 7, 12], []),
        ("ludu", 5, [], []),
    ],
)
def test_a_change_of_arms_alone_gives_every_arm_the_same_squares(run, game, arms, safe, jumps):
    written = re.sub(r"arms = \d", f"arms = {arms}", run("rules", "--toml", "--rules", game).out)
    for text in written, f"preset = {game}\narms = {arms}":
        rules = rules_of(run, "--rules", "-", stdin=text)
        starts = [arm * rules.board.arm_length for arm in range(arms)]
        assert rules.safe_squares == {start + offset for start in starts for offset in safe}
        assert rules.jump_squares == {start + offset for start in starts for offset in jumps}


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(rulesets())
@example(ludo.Ruleset(board=ludo.SIX_ARMS, safe_squares=sorted(ludo.ONLINE.safe_squares)))
def test_any_rules_are_written_as_strict_toml_that_reads_back(rules):
    text = "\n".join(as_toml(rules))
    assert tomllib.loads(text)["board"]["arms"] == rules.board.arms
    assert rules_in(text.encode()) == rules


def test_a_file_is_not_hidden_by_a_newer_game_of_its_name(run):
    Path("danish").write_text("blocks = true")
    assert rules_of(run, "--rules", "danish") == ludo.Ruleset(blocks=True)


def test_a_state_past_its_limit_is_refused_though_a_match_may_be_longer(refused):
    Path("state.json").write_text(json.dumps(to_dict(ludo.new_game())).ljust(2**20 + 1))
    assert "the limit is 1,048,576" in refused("show", "state.json")


def test_a_closed_standard_output_is_one_line(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdout", None)
    assert main(["show"]) == 1
    assert capsys.readouterr().err == "ludo-rules: standard output is closed\n"


@pytest.mark.parametrize(
    "wrap", [io.StringIO, lambda text: io.TextIOWrapper(io.BytesIO(text.encode()))]
)
def test_a_program_may_read_some_of_standard_input_first(monkeypatch, capsys, wrap):
    monkeypatch.setattr(sys, "stdin", wrap("mine\nblocks = true\n"))
    sys.stdin.readline()
    assert main(["rules", "--toml", "--rules", "-"]) == 0
    assert "blocks = true" in capsys.readouterr().out


def test_suggestions_do_not_depend_on_the_language_of_argparse(refused, monkeypatch):
    monkeypatch.setattr(
        argparse, "_", lambda text: text and text.replace("invalid choice", "choix")
    )
    assert "did you mean 'demo'" in refused("--rules", "ludu", "dmeo")
    assert "did you mean 'green'" in refused("show", "--viewer", "gren")


@pytest.mark.parametrize("command", ["show", pytest.param("rules", marks=pytest.mark.slow)])
def test_a_reader_that_leaves_early_causes_no_complaint(command):
    argv = [sys.executable, "-m", "ludo_rules", command]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
