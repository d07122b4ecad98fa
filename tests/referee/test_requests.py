import json

import pytest

import ludo_rules as ludo
from ludo_rules.referee import Match, Request, parse_request

from ..formats.helpers import complaint, validator
from .helpers import SECRET, SEEDS, actions, choosing, refusal

ROLL = {"kind": "roll", "version": 0}
MOVE = {"kind": "move", "version": 1, "token": 0}
KINDS = "expected 'roll', 'move' or 'resign'"


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (ROLL | {"format": 1}, Request("roll", 0)),
        ({"kind": "resign", "version": 9}, Request("resign", 9)),
        (ROLL | {"version": 3.0}, Request("roll", 3)),
        (MOVE | {"token": 2.0, "target": 4.0}, Request("move", 1, 2, 4)),
        (MOVE, Request("move", 1, 0, None)),
        (MOVE | {"token": None, "target": None}, Request("move", 1, None, None)),
        (MOVE | {"token": -1, "target": 99}, Request("move", 1, -1, 99)),
    ],
)
def test_a_request_is_read(document, expected):
    assert parse_request(document) == parse_request(json.dumps(document).encode()) == expected
    validator("request").validate(document)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (ROLL | {"roll": 6}, "a request cannot give 'roll': the server throws the die"),
        (
            MOVE | {"player": "red"},
            "a request cannot give 'player': the server knows who is asking",
        ),
        (ROLL | {"die": 6}, "unknown key 'die'"),
        (ROLL | {"token": 0}, "unknown key 'token'"),
        (MOVE | {"kind": "resign"}, "unknown key 'token'"),
        (ROLL | {"kind": "skip"}, f"kind: {KINDS}, not 'skip'"),
        ({"version": 0}, f"'kind' is missing: {KINDS}"),
        ({"kind": "roll"}, "'version' is missing"),
        (ROLL | {"version": None}, "version: expected a whole number from 0 up, not None"),
        (ROLL | {"version": -1}, "version: expected a whole number from 0 up, not -1"),
        (ROLL | {"kind": "move"}, "'token' is missing"),
        (MOVE | {"token": True}, "token: expected a whole number or null, not True"),
        (MOVE | {"target": "4"}, "target: expected a whole number or null, not '4'"),
        (MOVE | {"then": [{"roll": 6}]}, "then: unknown key 'roll'"),
        (MOVE | {"then": [{}] * 12}, "then: too long: 12 items, and the limit is 11"),
        (MOVE | {"then": {"token": 1}}, "then: expected a list, not {'token': 1}"),
        ([], "expected a JSON object, not []"),
    ],
)
def test_a_request_can_say_nothing_else(document, message):
    assert complaint(parse_request, json.dumps(document)) == message
    assert not validator("request").is_valid(document)


def test_a_second_step_is_named_in_one_way_only():
    assert complaint(parse_request, MOVE | {"then": [{"token": 1}], "then_token": 1}) == (
        "give then, or then_token and then_target, but not both"
    )
    assert len({parse_request(MOVE | {"then": [{"token": 1}]}) for _ in range(2)}) == 1


def test_a_request_is_short():
    assert parse_request(json.dumps(ROLL).ljust(4096)) == Request("roll", 0)
    assert complaint(parse_request, json.dumps(ROLL).ljust(4097)).endswith("the limit is 4,096")


def test_a_request_is_carried_out_for_the_player_whom_the_server_names():
    match, dice = choosing(), ludo.Dice()
    moved = match.handle(Request("move", 1, 1, 8), player="red", dice=dice)
    assert moved == match.move("red", 1, version=1)
    resigned = match.handle(Request("resign", 1), player="green", dice=dice)
    assert resigned == match.resign("green", version=1)


@pytest.mark.parametrize(
    ("request_", "player", "reason"),
    [
        (Request("roll", 0), "red", "stale_version"),
        (Request("move", 0, 0), "red", "stale_version"),
        (Request("roll", 1), "green", "not_your_turn"),
        (Request("roll", 1), "red", "roll_pending"),
        (Request("move", 1, 0), "green", "not_your_turn"),
        (Request("move", 1, 9), "red", "no_such_token"),
        (Request("move", 1, 0, 5), "red", "mismatch"),
    ],
)
def test_a_refused_request_throws_no_die(request_, player, reason):
    dice, untouched = ludo.Dice(seed=7), ludo.Dice(seed=7)
    assert refusal(choosing().handle, request_, player=player, dice=dice)[0] == reason
    assert [dice.roll() for _ in range(9)] == [untouched.roll() for _ in range(9)]


@pytest.mark.parametrize("sent", [{}, {"version": None}, {"version": 0}])
def test_a_resignation_counts_though_an_opponent_rolled_first(sent):
    request = parse_request({"kind": "resign", **sent})
    match = choosing().handle(request, player="green", dice=ludo.Dice())
    assert match == choosing().resign("green")
    assert match.state.resigned == ("green",)


def test_the_roll_comes_from_the_servers_dice():
    plain = Match.start(ludo.new_game(2))
    checkable = Match.start(plain.state, commitment=SECRET.commitment, seeds=SEEDS)

    def roll(match, dice):
        return actions(match.handle(Request("roll", 0), player="red", dice=dice))[0].roll

    assert (roll(plain, ludo.Dice(seed=7)), roll(checkable, SECRET)) == (2, 3)
    assert complaint(roll, checkable, ludo.Dice(), error=ludo.InvalidRollError) == (
        "this match has checkable dice: give its DiceSecret as the dice"
    )
    assert complaint(roll, plain, SECRET.reveal(), error=ludo.InvalidRollError) == (
        "expected Dice or a DiceSecret, not a str"
    )


def test_only_a_parsed_request_is_handled():
    for unparsed in ROLL, Request("skip", 1):
        message = complaint(choosing().handle, unparsed, player="red", dice=ludo.Dice())
        assert message == f"expected a request from parse_request, not {unparsed!r}"


@pytest.mark.parametrize("version", [None, -1])
def test_a_request_built_by_hand_needs_a_version_too(version):
    assert complaint(Request, "roll", version) == (
        f"version: expected a whole number from 0 up, not {version}"
    )
