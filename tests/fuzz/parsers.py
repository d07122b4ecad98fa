"""Fuzz a parser: it returns a value that survives a round trip, or raises `FormatError`.

Install ``atheris``, then run ``python -m tests.fuzz.parsers TARGET -max_total_time=180``, where
TARGET is position, json, request, protocol or rules. Other flags go to libFuzzer. Make a test of
each finding.
"""

import json
import random
import sys
import tempfile
import tomllib
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue

import atheris

with atheris.instrument_imports(include=["ludo_rules"]):
    import ludo_rules as ludo
    from ludo_rules import formats, variants
    from ludo_rules.bots._contests.processes import Child, FaultError
    from ludo_rules.cli._rules_file import read_toml, rules_in
    from ludo_rules.cli._table import read_table
    from ludo_rules.referee import Entry, Match, parse_request

DATA = Path(__file__).parents[1] / "data"
RULESETS = [
    ludo.Ruleset(play_for_places=True, three_tries=True),
    ludo.Ruleset(teams=True, blocks=True),
    ludo.Ruleset(tokens_per_player=1),
    ludo.Ruleset(board=ludo.SIX_ARMS, capture_first=True),
    variants.GERMAN,
    variants.POINTS,
    variants.SPANISH,
    None,
]
PLUGINS = {"extra_rules": [ludo.Rule("count", after=lambda before, move, after: after)]}
READERS = [
    partial(formats.ruleset_from_json, **PLUGINS),
    partial(formats.state_from_json, **PLUGINS),
    formats.move_from_json,
    formats.event_from_json,
    Entry.from_json,
    partial(Match.from_json, **PLUGINS),
]
FRESH = Match.start(ludo.new_game(3, ludo.Ruleset(tokens_out=1)))
TWO_DICE = Match.start(
    formats.parse_position(
        "red:3,20,y,50 green:45,48,y,y turn:red", ludo.Ruleset(dice=2, back_kicks=True)
    )
)
MATCHES = [FRESH, FRESH.roll("red", 6, version=0), TWO_DICE]
MATCHES += [TWO_DICE.roll("red", roll, version=0) for roll in [(6, 3), (2, 2)]]
LONGER = [
    formats.parse_position(line, None)
    for line in [
        "red:15,51,3,y green:1,y,y,y turn:red sixes:1 last_moved:red,2 rules:spanish",
        "red:1,9,y,y green:y,y,y,y turn:red sixes:2 rules:banked",
        "red:1,9,0,0 green:1,9,0,0 turn:red turns:3,3 rules:points",
    ]
]
MATCHES += [Match.start(state).roll("red", 3, version=0, given=True) for state in LONGER]
AMENDED = [
    match.play(match.moves[0], version=1).amend(match.state, version=2).end(version=3)
    for match in MATCHES[-3:]
]


def read_or_none(read, *args):
    with suppress(ludo.FormatError):
        return read(*args)


def position(data):
    for rules in RULESETS:
        if state := read_or_none(formats.parse_position, data, rules):
            assert formats.parse_position(formats.format_position(state), state.rules) == state


def document(data):
    for read in READERS:
        if value := read_or_none(read, data):
            assert read(formats.to_json(value)) == value
    if match := read_or_none(partial(Match.resume, **PLUGINS), data, []):
        assert Match.resume(json.dumps(match.header()), [], **PLUGINS) == match
    if table := read_or_none(read_table, data, ludo.ONLINE, True):
        assert read_table(table.to_json(), ludo.ONLINE, True) == table


def request(data):
    if wish := read_or_none(parse_request, data):
        for match in MATCHES:
            with suppress(ludo.IllegalMoveError):
                then = match.handle(wish, player="red", dice=ludo.Dice(seed=0))
                assert wish.kind == "resign" or wish.version == match.version
                assert {entry.action.player for entry in then.since(match.version)} == {"red"}
                assert wish.kind != "move" or then.since(match.version)[0].action in match.moves


def protocol(data):
    """Give *data* as a program's answer. Only the numbers that are due may pass."""
    child = Child()
    child._questions, child._next_line = SimpleQueue(), lambda seconds: data
    for due in {"protocol": [1]}, {"id": [1], "move": range(3)}:
        with suppress(FaultError):
            numbers = child.ask(b"", 1, due)
            assert numbers == json.loads(data.decode(json.detect_encoding(data)).lstrip("\ufeff"))
            assert numbers.keys() == due.keys()
            assert all(type(numbers[key]) is int and numbers[key] in due[key] for key in due)


def rules_file(data):
    if rules := read_or_none(rules_in, data):
        assert rules_in(formats.to_json(rules).encode()) == rules
        try:
            strict = tomllib.loads(text := data.decode().replace("\r", "\n"))
        except ValueError:
            return
        assert repr(read_toml(text)) == repr(strict)


def lines(*patterns):
    return [
        line
        for pattern in patterns
        for path in DATA.glob(f"format-*/{pattern}")
        for line in path.read_bytes().splitlines()
    ]


REQUESTS = [
    b'{"kind": "roll", "version": 0}',
    b'{"kind": "move", "version": 1, "token": 0, "target": 6}',
    b'{"format": 1, "kind": "resign", "version": 1}',
    b'{"kind": "move", "version": 1, "token": 2, "die": 6, "then_token": 0, "then_target": 6}',
    b'{"kind": "move", "version": 1, "token": 0, "target": 5, "then_token": 1}',
    b'{"kind": "move", "version": 1, "token": 0, "color": "red", "then": [{"die": 20}, {}]}',
]
RULES_FILES = [
    b'preset = "ludu"\nsafe_squares = [0,\n 0x8]  # Stars.\ntokens_to_win = 2\n',
    b"[Rules]\nMust-Capture: yes\nboard = six\nfilters = must_enter;\njump_squares = 4, 9\n",
    "dice = \u201c2\u201d\nrules = '''german'''\n[board]\narms = 05\n".encode(),
    b"board = { arms = 5, full_lap = true }\noptions.blocks = True\n",
    b'{"preset": "danish", "blocks": "true", "board": {"arm_length": 13}}',
]
DOCUMENTS = [*map(Path.read_bytes, DATA.glob("format-*/*.json")), *lines("*.jsonl")]
DOCUMENTS += [match.to_json().encode() for match in AMENDED]
POSITIONS = [formats.format_position(state, with_rules=True).encode() for state in LONGER]
ONE_TOKEN = b'red:y blue:5 turn:red tries:0 rules:{"tokens_per_player":1,"board":{"arms":5}}'
TARGETS = {
    "position": (position, [*lines("*.txt"), *POSITIONS, ONE_TOKEN]),
    "json": (document, DOCUMENTS),
    "request": (request, REQUESTS),
    "protocol": (protocol, [b'{"id": 1, "move": 0}\n', b'{"protocol": 1}\n']),
    "rules": (rules_file, RULES_FILES),
}
ODDITIES = [None, True, -1, 0, 1, 2, 6, 56, 57, 2**70, 1.0, float("nan"), "", "\ud800", [], {}]


def slots(value):
    """Yield each container in parsed JSON with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def mutate(data, max_size, seed):
    """Half the time change a value and not a byte, to get past the JSON parser."""
    rng = random.Random(seed)
    with suppress(ValueError, IndexError, RecursionError):
        if rng.random() < 0.5:
            tree = json.loads(data)
            container, key = rng.choice(list(slots(tree)))
            others = [owner[name] for owner, name in slots(json.loads(rng.choice(DOCUMENTS)))]
            if rng.random() < 0.2:
                del container[key]
            else:
                container[key] = rng.choice(rng.choice([ODDITIES, others]))
            return json.dumps(tree).encode()[:max_size]
    return atheris.Mutate(data, max_size)


if __name__ == "__main__":
    target, seeds = TARGETS[sys.argv[1]]
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], corpus, *sys.argv[2:]], target, custom_mutator=mutate)
        atheris.Fuzz()
