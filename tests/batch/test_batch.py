import gc
import pickle
import re
import weakref

import attrs
import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules import OFF_BOARD, Reason, variants
from ludo_rules.batch import PASS, Batch
from tests.core.table import board

OPENING = ludo.new_game(2)
ENDED = ludo.resign(OPENING, "red")
ENTERED = ludo.apply(OPENING, ludo.find_move(OPENING, 6, 0))
OWN_RULES = ludo.Ruleset(
    filters=[ludo.MUST_ENTER, ludo.MoveFilter("picky", lambda state, moves: moves)],
    extra_rules=[ludo.Rule("idle", after=lambda before, move, after: after)],
)
ARRAYS = ["positions", "turn", "sixes", "tries", "active", "is_over", "winners"]


def test_games_in_one_batch_may_seat_different_colours():
    states = [ludo.new_game(4), OPENING, ludo.new_game(["green", "blue"], first="blue")]
    batch = Batch(iter(states))
    assert list(batch) == states
    assert batch.step([1, 1, 1], [PASS] * 3).turn.tolist() == [1, 2, 1]


def test_a_game_that_is_over_can_only_pass_and_stays_as_it_is():
    batch = Batch([ENDED])
    assert batch.legal_mask([6]).tolist() == [[False, False, False, False, True]]
    assert batch.step([6], [PASS]) == batch
    _, actions, after = batch.successors([6])
    assert (actions.tolist(), after) == ([PASS], batch)


def test_reset_begins_the_ended_games_again_and_leaves_the_others():
    batch = Batch([ENDED, ENTERED, ENDED])
    assert list(batch.reset(OPENING)) == [OPENING, ENTERED, OPENING]
    starts = [ludo.new_game(4, first=color) for color in ("green", "yellow", "blue")]
    assert list(batch.reset(Batch(starts))) == [starts[0], ENTERED, starts[2]]


@pytest.mark.parametrize(
    ("start", "error", "message"),
    [
        (None, ludo.InvalidStateError, "expected a State"),
        (Batch([OPENING]), ludo.InvalidStateError, "2 games from a batch of 1"),
        (ludo.new_game(2, ludo.LUDU), ludo.InvalidRulesetError, "blocks=True"),
    ],
)
def test_reset_refuses_a_start_that_does_not_fit(start, error, message):
    with pytest.raises(error, match=message):
        Batch([ENDED] * 2).reset(start)


def test_a_batch_is_indexed_like_an_array():
    batch = Batch([OPENING, ENTERED, ENDED])
    assert (batch[np.int8(1)], batch[-1]) == (ENTERED, ENDED)
    assert list(batch[::-2]) == list(batch[[2, 0]]) == [ENDED, OPENING]
    assert list(batch[~batch.is_over]) == [OPENING, ENTERED]


@pytest.mark.parametrize("index", [2, -3, 10**30, True, 1.0, "0", None, [0, 2], [True], (0, 0)])
def test_a_bad_index_is_a_ludo_error_and_an_index_error(index):
    with pytest.raises(ludo.LudoError, match="no index into a batch of 2 games") as caught:
        Batch([OPENING] * 2)[index]
    assert isinstance(caught.value, IndexError)


def test_an_empty_selection_still_steps():
    empty = Batch([OPENING])[:0]
    assert empty.step([], []) == empty.successors([])[2] == empty.reset(OPENING) == empty
    assert (empty.legal_mask([]).shape, empty.positions.shape) == ((0, 5), (0, 4, 4))


def test_a_batch_is_a_value():
    batch = Batch([OPENING, ENDED])
    assert {pickle.loads(pickle.dumps(batch)), Batch(batch)} == {batch}
    assert batch != batch[::-1]
    assert Batch([OPENING]) != Batch([ludo.new_game(2, ludo.LUDU)])
    assert repr(batch) == "<Batch of 2 games under Ruleset(), 1 over>"
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        batch.rules = ludo.LUDU


@pytest.mark.parametrize("name", ARRAYS)
def test_writing_to_an_array_that_a_batch_gave_does_not_change_it(name):
    batch = Batch([OPENING, ENDED])
    array = getattr(batch, name)
    (array if array.base is None else array.base).fill(99)
    assert batch == Batch([OPENING, ENDED])


def test_a_step_changes_neither_the_batch_nor_its_arguments():
    batch, rolls, actions = Batch([OPENING]), np.array([6], np.uint8), np.array([0], np.uint8)
    after = batch.step(rolls, actions)
    assert (batch[0], rolls[0], actions[0]) == (OPENING, 6, 0)
    rolls[0] = actions[0] = 200
    assert after[0] == ENTERED


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i4", "i8", "u8", object])
def test_arrays_of_any_integer_type_and_layout_are_read(dtype):
    rolls = np.array([6, 0, 1, 0], dtype)[::2]
    actions = np.array([PASS, 0], dtype)[::-1]
    actions.flags.writeable = False
    assert list(Batch([OPENING] * 2).step(rolls, actions)) == [ENTERED, ludo.skip_turn(OPENING)]


@pytest.mark.parametrize(
    ("rolls", "message"),
    [
        (np.array([1, 0, 7]), "game 1: 0 is not a roll"),
        (np.array([1, 2, 256 + 6]), "game 2: 262 is not a roll"),
        (np.array([-250, 2, 3]), "game 0: -250 is not a roll"),
        (np.array([1.0, 2.0, 3.0]), "game 0: 1.0 is not a roll"),
        (np.ones(3, bool), "game 0: True is not a roll"),
        ([OFF_BOARD, True, 3], "game 1: True is not a roll"),
        ([1, 2, "3"], "game 2: '3' is not a roll"),
        ([1, [2, 3], None], "game 1: [2, 3] is not a roll"),
        ([1, 2], "shape (3,), not (2,): game 2 has none"),
        ([1, 2, 3, 4], "shape (3,), not (4,)"),
        (np.ones((3, 1), int), "shape (3,), not (3, 1)"),
        ([np.ones((2, 2)), np.ones((2, 3))], "one roll for each game"),
        (6, "shape (3,), not 6"),
    ],
)
def test_bad_rolls_are_refused_by_every_method(rolls, message):
    batch = Batch([OPENING] * 3)
    for method in batch.legal_mask, batch.successors, lambda r: batch.step(r, [PASS] * 3):
        with pytest.raises(ludo.InvalidRollError, match=re.escape(message)):
            method(rolls)


@pytest.mark.parametrize(
    ("roll", "action", "reason", "message"),
    [
        (6, PASS, Reason.MUST_MOVE, "red can play the 6"),
        (5, 0, Reason.NEEDS_ENTRY_ROLL, "red's token 0 is in the yard"),
        (OFF_BOARD, 0, Reason.OFF_BOARD, "red's die left the board"),
        (6, 2, Reason.NO_SUCH_TOKEN, "red has no token 2"),
        (6, 5, Reason.NO_SUCH_TOKEN, "5 is not an action"),
        (6, -1, Reason.NO_SUCH_TOKEN, "-1 is not an action"),
        (6, 1.0, Reason.NO_SUCH_TOKEN, "1.0 is not an action"),
        (5, None, Reason.NO_SUCH_TOKEN, "None is not an action"),
    ],
)
def test_a_bad_action_names_the_first_such_game_and_changes_nothing(roll, action, reason, message):
    states = [ludo.new_game(2, ludo.Ruleset(tokens_per_player=2))] * 4
    batch = Batch(states)
    with pytest.raises(ludo.IllegalMoveError, match=f"^game 1: {message}") as caught:
        batch.step([6, roll, 6, 6], [0, action, PASS, 99])
    assert caught.value.reason is reason
    assert list(batch) == states


def test_a_token_cannot_move_in_a_game_that_is_over():
    with pytest.raises(ludo.IllegalMoveError, match="game 0: the game is over"):
        Batch([ENDED]).step([6], [0])


def test_actions_of_the_wrong_shape_are_refused():
    with pytest.raises(ludo.LudoError, match=r"one action for each game.*game 1 has none"):
        Batch([OPENING] * 2).step([6, 6], [0])


@pytest.mark.parametrize(
    ("states", "error", "message"),
    [
        (OPENING, ludo.InvalidStateError, "expected a list of states"),
        ([], ludo.InvalidStateError, "at least one state"),
        ([OPENING, OPENING, 4], ludo.InvalidStateError, "game 2: expected a State"),
        ([OPENING, ludo.new_game(2, ludo.LUDU)], ludo.InvalidRulesetError, "game 1: .*one ruleset"),
        (
            [ludo.new_game(2, OWN_RULES)],
            ludo.InvalidRulesetError,
            "your own filters or rules: 'picky' and 'idle'",
        ),
    ],
)
def test_a_batch_is_made_of_states_under_one_ruleset_of_built_in_options(states, error, message):
    with pytest.raises(error, match=message):
        Batch(states)


@pytest.mark.parametrize(
    ("action", "details"), [(PASS, {"player": "red", "roll": 6}), (9, {"token": 9})]
)
def test_a_refusal_has_the_cores_details_and_the_number_of_the_game(action, details):
    with pytest.raises(ludo.IllegalMoveError) as caught:
        Batch([ludo.new_game()] * 2).step([6, 6], [0, action])
    assert caught.value.details == {"game": 1, **details}


def test_two_dice_come_in_either_order_as_an_array_or_a_list():
    state = board(variants.JAMAICAN, red=[10])
    batch = Batch([state] * 3)
    lost = np.array([(2, 5), (5, 2), (4, OFF_BOARD)], object)
    for rolls in [(2, 5), [5, 2], OFF_BOARD], lost:
        assert list(batch.step(rolls, [0, 1, 0])) == [
            *[board(variants.JAMAICAN, red=[17], turn="yellow")] * 2,
            ludo.skip_turn(state),
        ]
    mask = batch.legal_mask(np.array([[2, 5], [3, 3], [6, 1]]))
    assert mask.sum(axis=1).tolist() == [2, 1, 11]
    assert batch[:0].legal_mask([]).shape == (0, 1)


@pytest.mark.parametrize(
    ("rolls", "message"),
    [
        ([6, 6], "shape (2, 2), not (2,)"),
        ([(6, 6)], "game 1 has none"),
        (np.array([[1, 2], [7, 1]]), "game 1: (7, 1) is not a roll: two dice show a pair"),
        ([(1, 2), (3,)], "shape (2, 2)"),
    ],
)
def test_a_bad_roll_of_two_dice_is_refused(rolls, message):
    with pytest.raises(ludo.InvalidRollError, match=re.escape(message)):
        Batch([ludo.new_game(2, variants.NIGERIAN)] * 2).successors(rolls)


@pytest.mark.parametrize("action", [2, PASS, -1, 1.0, 2**40])
def test_an_index_beyond_the_plays_is_refused(action):
    batch = Batch([board(variants.JAMAICAN, red=[10])] * 2)
    with pytest.raises(ludo.IllegalMoveError, match=r"game 1: .* has the plays 0 to 1"):
        batch.step([(2, 5)] * 2, [1, action])


def test_a_ruleset_that_is_no_longer_in_use_is_not_kept_alive():
    rules = ludo.Ruleset(safe_squares=[1, 2, 3, 5, 8])
    Batch([ludo.new_game(2, rules)])
    watched = weakref.ref(rules)
    del rules
    gc.collect()
    assert watched() is None
