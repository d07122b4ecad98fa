import copy
import pickle
import subprocess
import sys

import attrs
import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Color, Ruleset, State

from .table import board, complaint, ludu, on, play

DONE = [HOME] * 4
EMPTY = [YARD] * 4
TWO = {"red": EMPTY, "yellow": EMPTY}
PLACES = Ruleset(play_for_places=True)
TRIES = Ruleset(three_tries=True)
NO_ENDING = "no single last finish or resignation explains how this game ended"


@pytest.mark.parametrize(
    ("players", "seated"),
    [
        (2, "red yellow"),
        (3, "red green yellow"),
        (np.int64(4), "red green yellow blue"),
        (["blue", Color.GREEN], "green blue"),
    ],
)
def test_a_new_game_seats_its_players_and_two_sit_opposite(players, seated):
    state = ludo.new_game(players)
    assert state.players == tuple(seated.split())
    assert state.turn is state.players[0]
    assert set(state.tokens.values()) == {(YARD,) * 4}


def test_the_default_game_is_online_ludo_for_four():
    assert ludo.new_game() == board(green=[], blue=[])


def test_any_seated_colour_may_go_first():
    assert ludo.new_game(2, first="yellow").turn is Color.YELLOW


def test_a_quick_game_begins_with_the_lowest_tokens_out():
    state = ludo.new_game(2, Ruleset(tokens_per_player=3, tokens_out=2))
    assert state.tokens == {"red": (0, 0, YARD), "yellow": (0, 0, YARD)}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *(
            ({"players": bad}, f"players must be 2, 3, 4 or a list of colours, not {bad!r}")
            for bad in (1, 5, True, 2.0, "red", b"rg", None, [], np.array(2))
        ),
        ({"players": ["blue"]}, "a game has 2 to 4 players, not 1"),
        ({"players": ["red", "blue", "red"]}, "red is seated twice"),
        ({"players": ["red", "x"]}, "'x' is not a colour: choose red, green, yellow or blue"),
        ({"players": 2, "first": "blue"}, "blue is not in this game, and so cannot go first"),
        ({"players": 3, "rules": Ruleset(teams=True)}, "teams needs 4 players, not 3"),
    ],
)
def test_a_new_game_refuses_a_wrong_table(arguments, message):
    assert complaint(ludo.InvalidStateError, ludo.new_game, **arguments) == message


def test_a_new_game_refuses_rules_that_are_not_a_ruleset():
    assert complaint(ludo.InvalidRulesetError, ludo.new_game, 2, "ludu") == (
        "rules must be a Ruleset, such as ONLINE or LUDU, not 'ludu'"
    )


def test_tokens_are_an_immutable_mapping_in_seat_order():
    row = [1, 2, 3, 4]
    tokens = State(tokens={"blue": row, "green": EMPTY}, turn="blue").tokens
    row[0] = 9
    assert list(tokens.items()) == [("green", (YARD,) * 4), ("blue", (1, 2, 3, 4))]
    assert (len(tokens), "red" in tokens, 3 in tokens, tokens.get("pink")) == (
        2,
        False,
        False,
        None,
    )
    with pytest.raises(KeyError, match="red"):
        tokens[Color.RED]
    with pytest.raises(TypeError):
        tokens["blue"] = ()


@pytest.mark.parametrize("state", [board(), play(board(), 6, 0)], ids=["built", "derived"])
def test_a_state_is_frozen(state):
    assert type(state) is State
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        state.turn = "yellow"


def test_states_that_differ_in_anything_are_different_keys():
    rules = Ruleset(three_tries=True)
    changes = [
        {},
        {"red": [1]},
        {"turn": "yellow"},
        {"sixes": 1},
        {"tries": 1},
        {"resigned": ["red"]},
    ]
    states = [board(), *(board(rules, **change) for change in changes)]
    assert [[a == b for b in states].count(True) for a in states] == [1] * 7
    assert len({hash(state) for state in states}) == 7


def test_numpy_input_is_stored_as_plain_values():
    state = State(
        tokens={"red": np.array([1, 2, 3, 4]), "yellow": [np.int8(YARD)] * 4},
        turn="red",
        sixes=np.int8(1),
        tries=np.int8(0),
    )
    assert repr(state) == repr(board(red=[1, 2, 3, 4], sixes=1))
    assert type(state.tries) is int


def test_the_repr_leaves_out_defaults():
    assert repr(board(Ruleset(tokens_per_player=1), red=[4], resigned=["yellow"])) == (
        "State(tokens={'red': (4,), 'yellow': (-1,)}, turn='red', "
        "rules=Ruleset(tokens_per_player=1), resigned=('yellow',))"
    )


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_state_pickles_and_copies(protocol):
    state = ludo.resign(board(ludu(filters=[ludo.MUST_CAPTURE]), red=[4, 4]), "red")
    for twin in pickle.loads(pickle.dumps(state, protocol)), copy.copy(state), copy.deepcopy(state):
        assert (twin, hash(twin), twin.winner) == (state, hash(state), "yellow")


def test_canonical_sorts_each_colours_tokens_and_keeps_the_rest():
    rest = {"green": [], "turn": "yellow", "sixes": 1, "tries": 2, "resigned": ["green"]}
    state = board(TRIES, red=[9, YARD, HOME, 2], **rest)
    assert state.canonical() == board(TRIES, red=[YARD, 2, 9, HOME], **rest)
    assert ludo.resign(state, "red").canonical().is_over


def test_a_state_shows_as_a_picture_in_a_notebook():
    from ludo_rules.view import to_svg

    assert board(red=[4])._repr_svg_() == to_svg(board(red=[4]))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"tokens": [EMPTY]},
            "tokens must map each colour to its positions, not [[-1, -1, -1, -1]]",
        ),
        ({"tokens": {"red": EMPTY}}, "a game has 2 to 4 players, not 1"),
        (
            {"tokens": dict.fromkeys([*ludo.STANDARD_BOARD.colors, "x"], EMPTY)},
            "a game has 2 to 4 players, not 5; "
            "'x' is not a colour: choose red, green, yellow or blue",
        ),
        ({"tokens": TWO | {"red": "0000"}}, "red's tokens must be a list of positions, not '0000'"),
        (
            {"tokens": TWO | {"red": [0]}},
            "red has the wrong number of tokens: 1, where tokens_per_player is 4",
        ),
        *(
            (
                {"tokens": TWO | {"red": [0, 0, 0, bad]}},
                f"red's token 3: {bad!r} is not a position: they run from -1 (yard) to 56 (home)",
            )
            for bad in (-2, 57, True, 2.0, "3", None)
        ),
        ({"turn": "blue"}, "turn: blue is not in this game"),
        ({"turn": 0}, "turn: 0 is not a colour: choose red, green, yellow or blue"),
        ({"rules": "ludu"}, "rules must be a Ruleset, such as ONLINE or LUDU, not 'ludu'"),
        ({"sixes": 3}, "sixes must be 0, 1 or 2, not 3"),
        ({"tries": -1}, "tries must be 0, 1 or 2, not -1"),
        ({"finished": "red"}, "finished must be a list of colours, not 'red'"),
        ({"resigned": ["blue"]}, "resigned: blue is not in this game"),
        ({"finished": ["red"], "resigned": ["red"]}, "red leaves the game twice"),
        (
            {"turn": "blue", "sixes": True, "tries": 1},
            "turn: blue is not in this game; sixes must be 0, 1 or 2, not True",
        ),
    ],
)
def test_all_faults_of_shape_are_listed(change, message):
    assert (
        complaint(ludo.InvalidStateError, State, **{"tokens": TWO, "turn": "red"} | change)
        == message
    )
    assert complaint(ludo.InvalidStateError, attrs.evolve, board(), **change) == message


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"red": DONE}, "red has enough tokens home, but is not listed as finished"),
        ({"red": [HOME], "finished": ["red"]}, "red is listed as finished with 1 of 4 tokens home"),
        (
            {"rules": Ruleset(tokens_to_win=1), "red": [HOME, HOME], "finished": ["red"]},
            "red has 2 tokens home, but finishes with 1",
        ),
        ({"rules": ludo.LUDU, "sixes": 1}, "sixes must be 0 without third_six_forfeits"),
        ({"tries": 1}, "tries must be 0 without three_tries"),
        ({"sixes": 1, "resigned": ["yellow"]}, "sixes must be 0 once the game is over"),
        (
            {"rules": TRIES, "tries": 1, "resigned": ["red"]},
            "tries must be 0 once the game is over",
        ),
        (
            {"rules": TRIES, "tries": 1, "red": [55]},
            "tries must be 0, because red has a token in play",
        ),
        ({"green": [], "resigned": ["red"]}, "it is red's turn, but red has left the game"),
        ({"green": [0], "resigned": ["green"]}, "green has left the game, but has a token in play"),
        (
            {"rules": PLACES, "red": DONE, "green": [], "finished": ["red"]},
            "it is red's turn, but red has left the game",
        ),
        ({"red": DONE, "yellow": DONE, "green": [], "finished": ["red", "yellow"]}, NO_ENDING),
        ({"resigned": ["red", "yellow"]}, NO_ENDING),
        ({"red": DONE, "finished": ["red"], "resigned": ["yellow"]}, NO_ENDING),
        ({"green": [3], "resigned": ["green", "yellow"]}, NO_ENDING),
        (
            {
                "rules": Ruleset(play_for_places=True, tokens_to_win=1),
                "green": [HOME, 3],
                "yellow": [3],
                "finished": ["green"],
                "resigned": ["yellow"],
            },
            NO_ENDING,
        ),
        (
            {"rules": Ruleset(teams=True), "green": [], "blue": [], "resigned": ["green", "blue"]},
            NO_ENDING,
        ),
        (
            {"red": [5], "yellow": [on(5, "yellow")]},
            "red and yellow share square 5, which is not safe",
        ),
        (
            {"rules": ludu(safe_pairs=True), "red": [0, 0], "yellow": [on(0, "yellow")]},
            "red and yellow share square 0, which is not safe",
        ),
        (
            {
                "rules": ludu(teams=True),
                "green": [],
                "yellow": [on(51, "yellow")],
                "blue": [on(51, "blue")],
            },
            "yellow and blue share square 51, which is not safe",
        ),
        (
            {"rules": Ruleset(blocks=True), "red": [8, 8], "yellow": [on(8, "yellow")] * 2},
            "red and yellow both have a block on square 8",
        ),
        (
            {"red": DONE, "tries": 2},
            "red has enough tokens home, but is not listed as finished; "
            "tries must be 0 without three_tries",
        ),
    ],
)
def test_all_faults_of_play_are_listed(position, message):
    assert complaint(ludo.InvalidStateError, board, **position) == message


@pytest.mark.parametrize(
    "position",
    [
        {"red": [8, 8], "yellow": [on(8, "yellow")] * 2},
        {"rules": Ruleset(safe_pairs=True), "red": [5], "yellow": [on(5, "yellow")]},
        {
            "rules": ludu(teams=True),
            "red": [5, 5],
            "yellow": [on(5, "yellow")] * 2,
            "green": [],
            "blue": [],
        },
        {"green": [], "yellow": [3], "resigned": ["green", "yellow"]},
        {"red": DONE, "green": [], "resigned": ["green"], "finished": ["red"]},
        {
            "rules": PLACES,
            "green": DONE,
            "yellow": [3],
            "finished": ["green"],
            "resigned": ["yellow"],
        },
    ],
)
def test_an_odd_position_that_play_can_reach_is_accepted(position):
    assert board(**position).tokens["red"][0] == position.get("red", EMPTY)[0]


def test_importing_the_core_loads_attrs_and_the_standard_library_alone():
    script = (
        "import sys; before = set(sys.modules); import ludo_rules;"
        "loaded = {name.split('.')[0] for name in set(sys.modules) - before};"
        "print(*loaded - sys.stdlib_module_names)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert sorted(loaded) == ["attr", "attrs", "ludo_rules"]
