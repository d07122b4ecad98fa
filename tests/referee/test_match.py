import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import attrs
import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules.formats import to_dict
from ludo_rules.referee import DieRoll, Entry, Match

from ..formats.helpers import complaint, is_plain, validator
from .helpers import SECRET, SEEDS, actions, at, choosing, refusal

FRESH = Match.start(ludo.new_game(3))
OVER = Match.start(ludo.resign(ludo.new_game(2), "red"))
STEPS = {
    "roll": lambda match, player, version: match.roll(player, 3, version=version),
    "move": lambda match, player, version: match.move(player, 0, version=version),
    "skip": lambda match, player, version: match.skip(player, version=version),
    "resign": lambda match, player, version: match.resign(player, version=version),
}


def test_a_match_starts_with_an_empty_log_and_no_roll():
    assert FRESH.state == FRESH.initial_state == ludo.new_game(3)
    assert (FRESH.version, FRESH.pending_roll, FRESH.moves, FRESH.since(0)) == (0, None, (), ())
    assert (FRESH.auto_play, FRESH.commitment, FRESH.seeds) == (True, None, {})


def test_a_roll_with_a_choice_waits():
    match = choosing()
    assert (match.version, match.pending_roll, match.state) == (1, 3, match.initial_state)
    assert [(move.token, move.target) for move in match.moves] == [(0, 4), (1, 8)]
    assert match.since(0) == (Entry(1, DieRoll(player="red", roll=3), ()),)


def test_a_move_is_logged_with_its_events_and_leaves_the_old_match_alone():
    before = choosing()
    match = before.move("red", 1, version=1, target=8)
    move = ludo.TokenMove(player="red", roll=3, token=1, source=5, target=8)
    events = ludo.Moved("red", 1, 5, (6, 7, 8)), ludo.TurnChanged("green")
    assert match.since(1) == (Entry(2, move, events),)
    assert (match.state.tokens["red"], match.pending_roll, match.moves) == (
        (1, 8, -1, -1),
        None,
        (),
    )
    assert before == choosing()


@pytest.mark.parametrize(
    ("roll", "move"),
    [
        (6, ludo.TokenMove(player="red", roll=6, token=0, source=-1, target=0)),
        (2, ludo.Pass(player="red", roll=2)),
        (ludo.OFF_BOARD, ludo.Pass(player="red", roll=ludo.OFF_BOARD)),
    ],
)
def test_a_forced_move_is_an_entry_and_waits_only_without_auto_play(roll, move):
    automatic = FRESH.roll("red", roll, version=0)
    assert actions(automatic) == [DieRoll(player="red", roll=roll), move]
    waiting = Match.start(FRESH.state, auto_play=False).roll("red", roll, version=0)
    assert (waiting.version, waiting.pending_roll, waiting.auto_play) == (1, roll, False)
    assert waiting.move("red", move.token, version=1).since(0) == automatic.since(0)


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_refusals_come_in_order(step):
    assert refusal(step, OVER, "blue", 1) == ("stale_version", "the match is at version 0, not 1")
    assert refusal(step, OVER, "blue", 0)[0] == "game_over"
    for match in FRESH, choosing():
        reason = refusal(step, match, "blue", match.version)[0]
        assert reason == ("not_playing" if step is STEPS["resign"] else "not_your_turn")


def test_a_player_rolls_once_and_then_moves():
    assert refusal(choosing().roll, "red", 6, version=1) == (
        "roll_pending",
        "red has rolled already, and must play that roll first",
    )
    assert refusal(FRESH.move, "red", 9, version=0) == ("no_roll", "red must roll before moving")


@pytest.mark.parametrize(
    ("token", "target", "reason"),
    [
        (None, None, "must_move"),
        (2, None, "needs_entry_roll"),
        (True, None, "no_such_token"),
        (0, 5, "mismatch"),
    ],
)
def test_a_move_is_refused_for_its_own_reasons(token, target, reason):
    assert refusal(choosing().move, "red", token, version=1, target=target)[0] == reason


@pytest.mark.parametrize("version", [0, 2, -1, True, 1.0, "1"])
def test_only_the_very_version_is_current(version):
    message = f"the match is at version 1, not {version!r}"
    assert refusal(choosing().skip, "red", version=version) == ("stale_version", message)


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_a_retried_step_is_refused_and_none_opts_out(step):
    match = FRESH if step is STEPS["roll"] else choosing()
    then = step(match, "red", match.version)
    assert refusal(step, then, "red", match.version)[0] == "stale_version"
    assert step(match, "red", None) == step(match, "red", np.int64(match.version)) == then


@pytest.mark.parametrize("roll", [0, 7, True, "6", None])
def test_an_invalid_roll_is_refused_before_anything_else(roll):
    message = complaint(OVER.roll, "blue", roll, version=9, error=ludo.InvalidRollError)
    assert message.startswith(f"{roll!r} is not a roll")


def test_a_numpy_roll_is_logged_as_a_plain_one():
    assert type(actions(FRESH.roll("red", np.int8(2), version=0))[0].roll) is int


def test_a_skip_drops_the_pending_roll():
    match = choosing().skip("red", version=1)
    events = ludo.Passed("red", "skipped"), ludo.TurnChanged("green")
    assert match.since(1) == (Entry(2, ludo.Skip(player="red"), events),)
    assert (match.state.turn, match.pending_roll, match.moves) == ("green", None, ())


def test_a_player_who_resigns_takes_their_roll_along():
    match = choosing().resign("red", version=1)
    assert actions(match, 1) == [ludo.Resign(player="red")]
    assert (match.state.turn, match.pending_roll, match.moves) == ("green", None, ())


def test_a_resignation_that_ends_the_game_drops_the_roll():
    match = choosing().resign("green", version=1)
    assert (match.pending_roll, match.moves) == (3, choosing().moves)
    match = match.resign("yellow", version=2)
    assert (match.state.winner, match.pending_roll, match.moves) == ("red", None, ())


def test_the_moves_are_worked_out_again_when_a_block_resigns():
    match = at("red:1,5,13,y green:2,2,y,y yellow:y,y,y,y turn:red", ludo.LUDU)
    match = match.roll("red", 3, version=0)
    assert [move.token for move in match.moves] == [0, 1]
    assert [move.token for move in match.resign("green", version=1).moves] == [0, 1, 2]


def test_a_move_that_a_resignation_makes_forced_is_played():
    rules = ludo.Ruleset(filters=[ludo.MUST_CAPTURE])
    # Red may capture green or yellow. With green gone, only one capture is left.
    match = at("red:12,25,y,y green:2,y,y,y yellow:2,y,y,y turn:red", rules)
    match = match.roll("red", 3, version=0)
    assert len(match.moves) == 2
    match = match.resign("green", version=1)
    assert (match.version, match.pending_roll) == (3, None)
    assert match.state.tokens["red"] == (12, 28, -1, -1)


def test_since_gives_what_a_client_has_missed():
    match = choosing().move("red", 0, version=1).skip("green", version=2)
    numbers = [[entry.number for entry in match.since(version)] for version in range(4)]
    assert numbers == [[1, 2, 3], [2, 3], [3], []]
    for version in 4, -1, None, True:
        message = f"the match is at version 3, not {version}"
        assert refusal(match.since, version) == ("stale_version", message)


def test_branches_share_their_past_and_never_see_each_other():
    trunk = choosing()

    def grow(token):
        match = trunk.move("red", token, version=1)
        for _ in range(200):
            match = match.skip(match.state.turn, version=match.version)
        return match

    with ThreadPoolExecutor(4) as pool:
        branches = list(pool.map(grow, [0, 1] * 4))
    assert [actions(match)[1].token for match in branches] == [0, 1] * 4
    assert {match.version for match in branches} == {202}
    assert all(match.since(0)[0] is trunk.since(0)[0] for match in branches)
    assert len(set(branches)) == 2
    assert trunk == choosing()


def test_matches_are_equal_only_in_all_their_terms_and_history():
    one, other = (FRESH.roll("red", roll, version=0) for roll in (1, 2))
    assert one.state == other.state
    assert one != other
    assert one != one.state
    variants = [
        choosing(),
        choosing(auto_play=False),
        choosing(commitment=SECRET.commitment),
        choosing(commitment=SECRET.commitment, seeds=SEEDS),
        choosing().skip("red", version=1),
    ]
    assert [variants.index(match) for match in variants] == [0, 1, 2, 3, 4]
    assert len(set(map(hash, variants))) == 5
    assert hash(choosing()) == hash(choosing())


def test_a_match_is_immutable_and_pickles_whole():
    match = choosing(auto_play=False, commitment=SECRET.commitment, seeds=SEEDS)
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        match.version = 0
    match.seeds["red"] = "another"
    assert match.seeds == SEEDS
    assert pickle.loads(pickle.dumps(match)) == match
    assert copy.copy(match) is copy.deepcopy(match) is match


def test_a_subclass_keeps_its_methods_from_step_to_step():
    class Table(Match):
        def whose_turn(self):
            return self.state.turn

    table = Table.start(ludo.new_game(2)).skip("red", version=0)
    assert table.whose_turn() == Table.from_json(table.to_json()).whose_turn() == "yellow"


def test_the_repr_shows_the_version_the_roll_and_the_position():
    match = at("red:1,5 blue:y,y turn:red", ludo.Ruleset(tokens_per_player=2))
    assert repr(match) == "<Match at version 0: red:1,5 blue:yard,yard turn:red>"
    assert repr(match.roll("red", 3, version=0)) == (
        "<Match at version 1, pending roll 3: red:1,5 blue:yard,yard turn:red>"
    )


def test_a_snapshot_holds_all_but_the_log():
    match = choosing(commitment=SECRET.commitment, seeds=SEEDS)
    snapshot = match.snapshot()
    assert is_plain(snapshot)
    validator("snapshot").validate(snapshot)
    assert snapshot == {
        "format": 2,
        "kind": "snapshot",
        "version": 1,
        "state": to_dict(match.state),
        "pending_roll": 3,
        "moves": [to_dict(move) for move in match.moves],
        "is_over": False,
        "winners": [],
        "ranking": ["red", "green", "yellow"],
        "auto_play": True,
        "commitment": SECRET.commitment,
        "seeds": SEEDS,
    }


def test_a_snapshot_tells_the_result_and_a_die_off_the_board():
    assert (OVER.snapshot()["is_over"], OVER.snapshot()["winners"]) == (True, ["yellow"])
    match = Match.start(FRESH.state, auto_play=False).roll("red", ludo.OFF_BOARD, version=0)
    assert match.snapshot()["pending_roll"] == "off_board"


def test_a_match_starts_from_a_state_alone():
    assert complaint(Match.start, 4, error=ludo.InvalidStateError).endswith("gives, not 4")
    assert complaint(Match.start, FRESH.state, auto_play="no") == (
        "auto_play: expected true or false, not 'no'"
    )


def test_no_match_is_built_around_its_checks():
    message = "a match comes from Match.start, Match.replay or Match.from_json"
    assert complaint(Match, FRESH.state, error=ludo.LudoError) == message
    assert complaint(attrs.evolve, FRESH, state=OVER.state, error=ludo.LudoError) == message
