"""Fuzz a parser: it returns a value that survives a round trip, or raises `FormatError`.

Install ``atheris``, then run ``python -m tests.fuzz.parsers TARGET -max_total_time=180``, where
TARGET is position, json or request. Other flags go to libFuzzer. Make a test of each finding.
"""

import json
import random
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ludo_rules"]):
    import ludo_rules as ludo
    from ludo_rules import formats
    from ludo_rules.referee import Entry, Match, parse_request

FORMAT_1 = Path(__file__).parents[1] / "data" / "format-1"
RULESETS = [
    ludo.Ruleset(play_for_places=True, three_tries=True),
    ludo.Ruleset(teams=True, blocks=True),
    ludo.Ruleset(tokens_per_player=1),
]
READERS = [
    formats.ruleset_from_json,
    formats.state_from_json,
    formats.move_from_json,
    formats.event_from_json,
    Entry.from_json,
    Match.from_json,
]
FRESH = Match.start(ludo.new_game(3, ludo.Ruleset(tokens_out=1)))
MATCHES = [FRESH, FRESH.roll("red", 6, version=0)]


def read_or_none(read, *args):
    with suppress(ludo.FormatError):
        return read(*args)


def position(data):
    for rules in RULESETS:
        if state := read_or_none(formats.parse_position, data, rules):
            assert formats.parse_position(formats.format_position(state), rules) == state


def document(data):
    for read in READERS:
        if value := read_or_none(read, data):
            assert read(formats.to_json(value)) == value


def request(data):
    if wish := read_or_none(parse_request, data):
        for match in MATCHES:
            with suppress(ludo.IllegalMoveError):
                then = match.handle(wish, player="red", dice=ludo.Dice(seed=0))
                assert wish.version == match.version
                assert {entry.action.player for entry in then.since(match.version)} == {"red"}


def lines(*patterns):
    return [
        line
        for pattern in patterns
        for path in FORMAT_1.glob(pattern)
        for line in path.read_bytes().splitlines()
    ]


REQUESTS = [
    b'{"kind": "roll", "version": 0}',
    b'{"kind": "move", "version": 1, "token": 0, "target": 6}',
    b'{"format": 1, "kind": "resign", "version": 1}',
]
DOCUMENTS = [*map(Path.read_bytes, FORMAT_1.glob("*.json")), *lines("*.jsonl")]
TARGETS = {
    "position": (position, [*lines("*.txt"), b"red:y blue:5 turn:red tries:0"]),
    "json": (document, DOCUMENTS),
    "request": (request, REQUESTS),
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
