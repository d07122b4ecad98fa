import gc
import json
import os
import shutil
import sys
from pathlib import Path
from random import Random

import pytest

import ludo_rules as ludo
from ludo_rules import Ruleset, bots, formats, variants

QUICK = Ruleset(tokens_per_player=2, tokens_out=2, tokens_to_win=1)
STATE = ludo.State(tokens={"red": [3, 20], "yellow": [0, 0]}, turn="red", rules=QUICK)
MOVES = ludo.legal_moves(STATE, 4)
GREETING = "print('{\"protocol\": 1}')"
LAST = "print(json.dumps({'id': asked['id'], 'move': len(asked['moves']) - 1}))"


def program(answer=LAST, first=GREETING, **options):
    source = (
        f"import json, os, sys\n{first}\n"
        f"for line in sys.stdin:\n    asked = json.loads(line)\n    {answer}"
    )
    return bots.Program([sys.executable, "-uSc", source], **{"name": "last"} | options)


def play(bot, **options):
    return bots.tournament({"x": bot, "random": "random"}, 4, seed=1, rules=QUICK, **options)


def is_alive(process):
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    return True


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_program_plays_as_the_same_bot_in_python_does(jobs):
    assert play(program(), jobs=jobs) == play(lambda state, moves, rng: moves[-1])


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
@pytest.mark.parametrize("rules", [ludo.ONLINE, variants.NIGERIAN, variants.GHANAIAN])
def test_the_example_in_javascript_enters_a_token_or_runs_with_the_leader(rules):
    def twin(state, moves, rng):
        return max(moves, key=lambda move: (move.source == ludo.YARD, move.source))

    with bots.Program(["node", Path(__file__).parents[2] / "examples/my_bot.js"]) as example:
        game = bots.replay([example, "random"], 1, seed=1, rules=rules)
    assert game.seats["red"] == "my_bot"
    assert game.moves == bots.replay([twin, "random"], 1, seed=1, rules=rules).moves


def test_a_question_holds_the_state_the_roll_the_moves_and_a_seed(tmp_path):
    state = ludo.new_game(2, variants.NIGERIAN)
    moves = ludo.legal_moves(state, (6, 6))
    with program(f"open('asked', 'w').write(line); {LAST}", cwd=tmp_path) as bot:
        assert bot(state, moves, Random(1)) is moves[-1]
    asked = json.loads((tmp_path / "asked").read_text())
    assert list(asked) == ["id", "state", "roll", "moves", "seed"]
    assert (formats.state_from_json(asked["state"]), asked["roll"]) == (state, [6, 6])
    assert tuple(map(formats.move_from_json, asked["moves"])) == moves
    assert 0 <= asked["seed"] < 2**53


def saying(text):
    return f"os.write(1, {text!r} + b'\\n')"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (saying(b"thinking..."), "it answered 'thinking...': .*not valid JSON"),
        (saying(b"0"), 'an object with just "id" and "move"'),
        (saying(b'{"id": 1, "move": 0, "why": 1}'), "an object with just"),
        (saying(b'{"id": 1, "move": -1}'), '"move" must be a whole number from 0 to 1'),
        (saying(b'{"id": 1, "move": 2}'), '"move" must be'),
        (saying(b'{"id": 1, "move": true}'), '"move" must be'),
        (saying(b'{"id": 1, "move": 0, "move": 1}'), "given twice"),
        (saying(b'{"id": 0, "move": 0}'), '"id" must be 1'),
        (saying(b"\x80"), "not valid UTF-8"),
        (saying(b"[" * 4000), "nested more than"),
        ("while True: os.write(1, b'x' * 65536)", "longer than 4,096 bytes"),
        ("sys.exit(3)", "exited with status 3"),
        ("os.close(1)", "closed its output"),
    ],
)
def test_an_answer_is_read_strictly(answer, message):
    with program(answer) as bot, pytest.raises(ludo.LudoError, match=message):
        bot(STATE, MOVES, Random())


def test_an_answer_may_come_as_windows_writes_it():
    with program(saying(b'\xef\xbb\xbf{"move": 1, "id": 1}\r')) as bot:
        assert bot(STATE, MOVES, Random()) is MOVES[1]


def test_an_extra_line_is_never_taken_for_the_next_answer_and_the_program_starts_again():
    with program(f"{LAST}; {LAST}") as bot:
        bot(STATE, MOVES, Random())
        with pytest.raises(ludo.LudoError, match='"id" must be 2'):
            bot(STATE, MOVES, Random())
        assert bot(STATE, MOVES, Random()) is MOVES[-1]


def test_a_program_that_neither_reads_nor_answers_meets_the_time_limit():
    bot = program(first=f"{GREETING}; import time; time.sleep(99)", time_limit=0.05)
    with pytest.raises(ludo.LudoError, match=r"no answer in 0\.05 s"):
        bot(STATE, MOVES * 2000, Random())  # More than a pipe holds.


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (bots.Program("no-such-program --flag"), "cannot start 'no-such-program'"),
        (program(first="print('hello')"), "did not begin with .*it answered 'hello'"),
        (program(first="print('{\"protocol\": 2}')"), '"protocol" must be 1'),
    ],
)
def test_a_program_that_does_not_start_is_named_before_any_game(bot, message):
    with pytest.raises(ludo.LudoError, match=message) as caught:
        play(bot)
    assert not isinstance(caught.value, bots.BotError)


@pytest.mark.skipif(os.name != "posix", reason="asks after a process by signal")
@pytest.mark.parametrize("ending", ["close", "forget"])
def test_the_process_may_tidy_up_and_then_ends_with_its_bot(tmp_path, ending):
    answer = f"{LAST}\nopen('id', 'w').write(str(os.getpid()))"
    bot = program(answer, cwd=tmp_path)
    bot(STATE, MOVES, Random())
    if ending == "close":
        bot.close()
    else:
        del bot
        gc.collect()
    assert not is_alive(int((tmp_path / "id").read_text()))


@pytest.mark.parametrize(
    ("command", "name"),
    [("node 'my bots/ada.js' --depth 1.5", "ada"), ("./ben -v", "ben"), (Path("a b/cy.exe"), "cy")],
)
def test_a_program_is_named_after_its_script(command, name):
    assert bots.Program(command).__name__ == name


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        ("", {}, "empty"),
        ("node 'bot.js", {}, "cannot read the command"),
        (["node", 1], {}, "text or paths"),
        ("bot", {"time_limit": 0}, "time_limit must be"),
        ("bot", {"time_limit": float("nan")}, "time_limit must be"),
    ],
)
def test_a_mistake_is_named(command, options, message):
    with pytest.raises(ludo.LudoError, match=message):
        bots.Program(command, **options)


@pytest.mark.parametrize(
    "asked",
    [(None, MOVES, Random()), (STATE, None, Random()), (STATE, (), Random()), (STATE, MOVES, 1)],
)
def test_a_wrong_question_is_refused_before_the_program_starts(asked):
    with pytest.raises(ludo.LudoError, match=r"expected|must be"):
        bots.Program("never-started")(*asked)


def test_a_program_that_is_handed_a_pass_returns_it():
    moves = ludo.legal_moves(STATE, ludo.OFF_BOARD)
    assert bots.Program("never-started")(STATE, moves, Random()) is moves[0]
