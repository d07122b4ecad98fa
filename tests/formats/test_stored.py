"""Files that earlier releases wrote. They must load for good: never edit or regenerate them."""

import gzip
import json

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import formats, variants
from ludo_rules.cli import main
from ludo_rules.referee import Entry, Match, verify_dice

from .helpers import COUNT, FORMAT_1, FORMAT_2, holds

SECRET = bytes(range(32)).hex()


def first(name):
    return (FORMAT_1 / name).read_bytes()


def second(name):
    return (FORMAT_2 / name).read_bytes()


def test_a_ruleset_a_state_and_a_position_of_format_1_load():
    rules = attrs.evolve(
        ludo.LUDU, safe_squares=[0, 26], tokens_to_win=2, filters=[ludo.MUST_CAPTURE]
    )
    tokens = {"red": [54, 10, -1, 56], "green": [-1] * 4, "yellow": [56] * 4, "blue": [0, 0, 3, -1]}
    state = ludo.State(
        tokens=tokens,
        turn="blue",
        sixes=1,
        finished=["yellow"],
        resigned=["green"],
        rules=ludo.Ruleset(play_for_places=True),
    )
    assert formats.ruleset_from_json(first("ruleset.json")) == rules
    assert formats.state_from_json(first("state.json")) == state
    assert formats.parse_position(first("position.txt"), state.rules) == state
    assert holds(formats.to_dict(rules), json.loads(first("ruleset.json")))
    assert holds(formats.to_dict(state), json.loads(first("state.json")))


def test_moves_of_format_1_load():
    assert list(map(formats.move_from_json, first("moves.jsonl").splitlines())) == [
        ludo.TokenMove(player="red", roll=6, token=2, source=-1, target=0),
        ludo.Pass(player="blue", roll=ludo.OFF_BOARD),
    ]


def test_a_match_of_format_1_loads_and_its_dice_verify():
    match = Match.from_json(first("match.json"))
    assert match.state.tokens == {"red": (56, 56), "green": (-1, -1), "yellow": (-1, 53)}
    assert (match.version, match.state.ranking) == (16, ("red", "yellow", "green"))
    assert match.seeds == {"red": "ama 29", "yellow": "Kɔfi"}
    assert verify_dice(match, SECRET) == 7
    assert holds(formats.to_dict(match), json.loads(first("match.json")))


def test_entries_of_format_1_with_every_action_and_event_load_and_replay():
    match, lines = Match.from_json(first("match.json")), first("entries.jsonl").splitlines()
    entries = list(map(Entry.from_json, lines))
    assert len({type(entry.action) for entry in entries}) == 5
    assert len({event.kind for entry in entries for event in entry.events}) == 10
    assert holds(list(map(formats.to_dict, entries)), list(map(json.loads, lines)))
    assert Match.replay(match.initial_state, lines).state == match.state


def test_a_ruleset_a_state_and_a_position_of_format_2_load():
    switches = ["clear_start", "own_start_safe", "repel", "capture_first", "capturer_goes_home"]
    rules = ludo.Ruleset(
        **dict.fromkeys([*switches, "back_kicks", "side_kicks", "home_kicks", "either_six"], True),
        board=ludo.FIVE_ARMS,
        stacking=False,
        jump_squares=[4, 63],
        dice=2,
        extra_rules=[COUNT],
    )
    state = ludo.State(
        tokens={"red": [70, 73, -1, 0], "orange": [69, 65, 5, -1]},
        turn="orange",
        rules=rules,
        has_captured=["orange"],
        notes={"moves": 3, "seen {": (("Kɔfi", None), True)},
        final_ranking=["red", "orange"],
    )
    assert formats.ruleset_from_json(second("ruleset.json"), extra_rules=[COUNT]) == rules
    assert formats.state_from_json(second("state.json"), extra_rules=[COUNT]) == state
    assert formats.parse_position(second("position.txt"), rules) == state


def test_a_match_of_format_2_loads_whole_or_from_its_header_and_its_dice_verify():
    match = Match.from_json(second("match.json"), extra_rules=[COUNT])
    lines = second("entries.jsonl").splitlines()
    assert Match.resume(second("header.json"), lines, extra_rules=[COUNT]) == match
    assert tuple(map(Entry.from_json, lines)) == match.since(0)
    assert (match.state.ranking, match.state.notes) == (("purple", "red", "orange"), {"moves": 4})
    assert (match.meta["table"], match.since(0)[-1].note) == ("Ama's", "time")
    assert verify_dice(match, SECRET) == 4


def test_a_saved_game_opens(capsys):
    assert main(["moves", str(FORMAT_2 / "saved_game.json")]) == 0
    assert capsys.readouterr().out.lower().startswith("red to play a 6 and a 2\n")


GAMES = list(map(json.loads, gzip.decompress(second("games.jsonl.gz")).splitlines()))
RULES = {**variants.ALL, "count": ludo.Ruleset(tokens_to_win=1, extra_rules=[COUNT])}


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game["game"])
def test_a_whole_game_with_skips_and_a_resignation_loads_as_it_was_played(game):
    match, rules = Match.from_json(game["record"], extra_rules=[COUNT]), RULES[game["game"]]
    assert Match.resume(game["header"], game["rows"], extra_rules=[COUNT]) == match
    assert (match.state.rules, match.state.is_over) == (rules, True)
    assert list(match.state.ranking) == game["ranking"]
    assert verify_dice(match, SECRET) == game["rolls"]
    assert holds(formats.to_dict(match), json.loads(game["record"]))
    for version, line in game["positions"].items():
        assert formats.parse_position(line, rules) == match.at(int(version)).state


def test_the_standard_eight_safe_squares_with_another_board_are_that_boards_own():
    rulesets = map(formats.ruleset_from_json, second("standard_eight.jsonl").splitlines())
    assert [sorted(rules.safe_squares) for rules in rulesets] == [
        [0, 8, 13, 21, 26, 34, 39, 47, 52, 60],
        [0, 8, 13, 21, 26, 34, 39, 47, 52, 60, 65, 73],
        [0, 10, 20, 30],
        [0, 17, 34, 51],
    ]
    match = Match.from_json(second("standard_eight_match.json"))
    assert match.state.rules == variants.SIX
    assert (match.state.tokens["red"][0], match.state.tokens["purple"][0]) == (65, 0)
