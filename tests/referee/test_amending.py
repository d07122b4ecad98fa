"""The host's own acts: amendments and given rolls."""

import json
import pickle

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import testing
from ludo_rules.formats import to_dict
from ludo_rules.referee import Amend, DieRoll, Entry, Match, Request, parse_request, verify_dice

from ..formats.helpers import COUNT, LEADER_ONLY, complaint, validator
from .helpers import SECRET, SEEDS, actions, at, choosing, played, refusal

# The test values of the server guide are 3, 3, 6, 5, 1, 3.
CHECKABLE = at("red:1,5,y,y yellow:1,5,y,y turn:red", commitment=SECRET.commitment, seeds=SEEDS)


def thrown(match):
    return match.handle(Request("roll", match.version), player=match.state.turn, dice=SECRET)


def test_an_undo_is_one_more_entry_whose_events_put_the_board_back():
    before = at("red:12,5,y,y green:2,y,y,y turn:red")
    moved = before.roll("red", 3, version=0).move("red", 0, version=1).skip("red", version=2)
    match = moved.amend(before.state, note="undo", version=3)
    assert (match.version, match.state, match.since(0)[:3]) == (4, before.state, moved.since(0))
    events = (
        ludo.Placed("red", 0, 15, 12, "amendment"),
        ludo.Placed("green", 0, -1, 2, "amendment"),
        ludo.TurnChanged("red"),
    )
    assert match.since(3) == (Entry(4, Amend(state=before.state), events, "undo"),)
    assert refusal(match.amend, before.state, version=3)[0] == "stale_version"


def test_a_reroll_drops_the_pending_roll_and_the_dice_go_on():
    match, rolls = CHECKABLE, []
    for _ in range(6):
        match = thrown(match)
        rolls.append(match.pending_roll)
        match = match.amend(match.state, version=match.version)
        assert (match.pending_roll, match.moves) == (None, ())
    assert rolls == [3, 3, 6, 5, 1, 3]
    assert match.since(11)[0].events == ()
    assert verify_dice(match, SECRET, allow_amendments=True) == 6
    assert complaint(verify_dice, match, SECRET, error=ludo.InvalidRollError).startswith(
        "entry 2: the host amended the game, which the dice cannot vouch for"
    )


def test_a_given_roll_is_marked_and_uses_up_no_die():
    match = CHECKABLE.roll("red", 2, version=0, given=True).move("red", 0, version=1)
    assert repr(actions(match)[0]) == "DieRoll(player='red', roll=2, given=True)"
    match = Match.from_json(thrown(match).to_json())
    assert actions(match, 2) == [DieRoll(player="yellow", roll=3)]
    assert [entry["action"].get("given") for entry in to_dict(match)["entries"]][::2] == [
        True,
        None,
    ]
    assert verify_dice(match, SECRET, allow_amendments=True) == 1
    assert complaint(verify_dice, match, SECRET, error=ludo.InvalidRollError).startswith(
        "entry 1: the host gave red the roll 2, "
    )


def test_allowing_amendments_does_not_allow_a_chosen_roll_that_is_not_marked():
    match = CHECKABLE.amend(CHECKABLE.state, version=0).roll("red", 2, version=1)
    message = "entry 2: red rolled 2, but the secret gives 3 for roll 1"
    error = {"error": ludo.InvalidRollError}
    assert complaint(verify_dice, match, SECRET, allow_amendments=True, **error) == message
    refused = complaint(SECRET.roll_for, match, **error)
    assert refused.startswith("entry 2: red rolled 2, which does not follow")
    assert "3" not in refused  # The die that is still to come stays secret.


@pytest.mark.slow
@settings(max_examples=25)
@given(testing.states(), st.integers(0, 1000), st.data())
def test_a_client_that_follows_entries_shows_the_board_through_any_amendments(state, seed, data):
    match = Match.start(state)
    for _ in range(3):
        match = played(match, seed, steps=15)
        earlier = match.at(data.draw(st.integers(0, match.version)))
        match = match.amend(earlier.state, version=match.version)
    board, turn = {color: list(row) for color, row in state.tokens.items()}, state.turn
    for entry in match.since(0):
        for event in entry.events:
            match event:
                case ludo.Moved(color, token, _, [*_, to]) | ludo.Placed(color, token, _, to):
                    board[color][token] = to
                case ludo.Captured(color, token) | ludo.Withdrawn(color, token):
                    board[color][token] = ludo.YARD
                case ludo.TurnChanged(color):
                    turn = color
        shown = match.at(entry.number).state
        assert (board, turn) == (to_dict(shown)["tokens"], shown.turn)
    assert Match.from_json(match.to_json()) == pickle.loads(pickle.dumps(match)) == match


def test_an_amendment_is_stored_like_any_entry_under_rules_of_ones_own_too():
    own = {"filters": [LEADER_ONLY], "extra_rules": [COUNT]}
    match = Match.start(ludo.new_game(2, ludo.Ruleset(**own)))
    boosted = attrs.evolve(ludo.place(match.state, "red", 0, 20), notes={"moves": 3})
    match = match.amend(boosted, version=0).roll("red", 1, version=1, given=True)
    rows = [entry.to_json() for entry in match.since(0)]
    assert Match.resume(match.header(), rows, **own) == match
    assert Match.from_json(match.to_json(), **own) == match
    assert Entry.from_json(rows[0], **own) == match.since(0)[0]
    assert match.state.notes == {"moves": 4}
    for row in rows:
        validator("entry").validate(json.loads(row))


@pytest.mark.parametrize(
    ("state", "message"),
    [
        (ludo.new_game(3, ludo.LUDU), "an amendment must keep the rules of the match"),
        (ludo.new_game(4), "an amendment must keep the seats of the match"),
        (None, "expected a State, such as new_game() gives, not None"),
    ],
)
def test_an_amendment_keeps_the_rules_and_the_seats(state, message):
    assert complaint(choosing().amend, state, version=1, error=ludo.InvalidStateError) == message
    if state:
        log = [{"number": 1, "action": to_dict(Amend(state=state))}]
        assert complaint(Match.replay, choosing().state, log) == f"entry 1: {message}"


def test_a_finished_game_is_amended_only_if_it_has_no_secret_that_may_be_public():
    plain = Match.start(CHECKABLE.state)
    assert plain.resign("red").amend(plain.state, version=1).state == plain.state
    assert refusal(CHECKABLE.resign("red").amend, plain.state, version=1)[0] == "game_over"


@pytest.mark.parametrize("turn", ["red", "yellow"])
def test_an_amendment_that_undoes_the_end_says_whose_turn_it_is(turn):
    state = attrs.evolve(CHECKABLE.state, turn=turn)
    match = Match.start(CHECKABLE.state).end(version=0).amend(state, version=1)
    assert match.since(1)[0].events == (ludo.TurnChanged(turn),)


def test_an_amendment_may_end_the_game():
    match = CHECKABLE.amend(ludo.end_game(CHECKABLE.state, ["yellow", "red"]), version=0)
    assert match.since(0)[0].events == (ludo.GameOver(["yellow"], ["yellow", "red"]),)


def test_no_request_asks_for_either():
    assert "not 'amend'" in complaint(parse_request, {"kind": "amend", "version": 0})
    request = {"kind": "roll", "version": 0, "given": True}
    assert complaint(parse_request, request).startswith("unknown key 'given'")


def test_the_switches_are_true_or_false():
    assert complaint(CHECKABLE.roll, "red", 1, version=0, given="no") == (
        "given: expected true or false, not 'no'"
    )
    message = complaint(verify_dice, CHECKABLE, SECRET, allow_amendments="no", error=ludo.LudoError)
    assert message == "allow_amendments must be True or False, not 'no'"
