import inspect
import itertools
import pickle

import attrs
import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules import MUST_CAPTURE, ONLINE, Ruleset, variants

from .table import complaint

HOUSE_RULES = {
    "safe_pairs": False,
    "bounce_back": False,
    "three_tries": False,
    "tokens_per_player": 4,
    "tokens_out": 0,
    "tokens_to_win": None,
    "play_for_places": False,
    "teams": False,
    "filters": (),
    "board": ludo.STANDARD_BOARD,
    "stacking": True,
    **dict.fromkeys(["clear_start", "own_start_safe", "repel"], False),
    "jump_squares": set(),
    **dict.fromkeys(["capture_first", "capturer_goes_home"], False),
    **dict.fromkeys(["back_kicks", "side_kicks", "home_kicks"], False),
    "dice": 1,
    "either_six": False,
    "extra_rules": (),
    "entry_roll": 6,
    "bank_sixes": False,
    "partner_tokens": "never",
    **dict.fromkeys(["capture_to_start", "points"], False),
    "turn_limit": None,
    **dict.fromkeys(["capture_steps", "home_steps"], 0),
    **dict.fromkeys(["six_counts_seven", "third_six_returns", "barriers"], False),
}
ONLINE_AND_LUDU = {
    "blocks": (False, True),
    "one_to_start": (False, False),
    "off_board_loss": (False, True),
    "safe_squares": ({0, 8, 13, 21, 26, 34, 39, 47}, set()),
    "capture_bonus": (True, False),
    "home_bonus": (True, False),
    "third_six_forfeits": (True, False),
    "unplayable_six_rolls_again": (False, False),
}


@pytest.mark.parametrize(("column", "name"), [(0, "online"), (1, "ludu")])
def test_a_preset_has_the_options_of_its_game(column, name):
    expected = {option: values[column] for option, values in ONLINE_AND_LUDU.items()}
    assert attrs.asdict(ludo.PRESETS[name], recurse=False) == expected | HOUSE_RULES


def test_the_presets_are_read_only_and_the_default_is_online():
    assert ludo.PRESETS is variants.ALL
    assert pickle.loads(pickle.dumps(ludo.PRESETS)) == ludo.PRESETS
    assert Ruleset() == ONLINE
    with pytest.raises(TypeError):
        ludo.PRESETS["mine"] = ONLINE


def test_the_same_rules_are_equal_however_they_are_spelt():
    spelt = Ruleset(
        safe_squares=np.array([8, 0, 8]),
        tokens_per_player=np.int8(3),
        tokens_out=np.int8(1),
        tokens_to_win=3,
        filters=iter([MUST_CAPTURE]),
    )
    plain = Ruleset(safe_squares={0, 8}, tokens_per_player=3, tokens_out=1, filters=(MUST_CAPTURE,))
    assert (spelt, hash(spelt)) == (plain, hash(plain))
    assert repr(spelt) == (
        "Ruleset(safe_squares=[0, 8], tokens_per_player=3, tokens_out=1, filters=(MUST_CAPTURE,))"
    )


def test_a_ruleset_pickles_and_plays_afterwards():
    rules = pickle.loads(pickle.dumps(Ruleset(one_to_start=True, filters=[MUST_CAPTURE])))
    assert rules == Ruleset(one_to_start=True, filters=[MUST_CAPTURE])
    assert len(ludo.legal_moves(ludo.new_game(2, rules), 1)) == 4


def test_editors_see_every_option_in_the_signature():
    assert list(inspect.signature(Ruleset).parameters) == [*ONLINE_AND_LUDU, *HOUSE_RULES]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"block": True}, "'block' is not an option (did you mean 'blocks'?)"),
        ({"TEAMS": True}, "'TEAMS' is not an option (did you mean 'teams'?)"),
        ({"self": True, "zzz": 1}, "'self' is not an option; 'zzz' is not an option"),
        ({"blocks": "no"}, "blocks must be True or False, not 'no'"),
        (
            {"teams": 1, "home_bonus": None},
            "home_bonus must be True or False, not None; teams must be True or False, not 1",
        ),
        (
            {"teams": True, "play_for_places": True},
            "teams cannot go with play_for_places",
        ),
        *(
            (
                {"tokens_per_player": bad},
                f"tokens_per_player must be a whole number from 1 to 4, not {bad!r}",
            )
            for bad in (0, 5, True, 2.0)
        ),
        *(
            ({option: bad}, f"{option} must be a whole number from {limits}, not {bad!r}")
            for option, limits, bads in [
                ("tokens_out", "0 to 4", [-1, "1"]),
                ("tokens_to_win", "1 to 4", [0, "1"]),
                ("entry_roll", "1 to 6", [0, 7, None]),
                ("turn_limit", "1 to 1,000", [0, 1001, True]),
                ("capture_steps", "0 to 20", [-1, 21]),
                ("home_steps", "0 to 20", [-1, 21]),
            ]
            for bad in bads
        ),
        *(
            (
                {"tokens_per_player": 2, option: 3},
                f"{option} must be at most tokens_per_player (2), not 3",
            )
            for option in ("tokens_out", "tokens_to_win")
        ),
        (
            {"partner_tokens": True},
            "partner_tokens must be 'never', 'once_finished' or 'always', not True",
        ),
        (
            {"extra_rules": [ludo.Rule(f"rule {n}") for n in range(257)]},
            "extra_rules holds 257 rules, but at most 256 can be saved",
        ),
        *(
            ({"safe_squares": bad}, f"safe_squares must be a list, not {bad!r}")
            for bad in ("", b"0", 8, {8: 1})
        ),
        *(
            (
                {"safe_squares": [51, 0, bad]},
                f"safe_squares holds {bad!r}, but a square is a whole number from 0 to 51",
            )
            for bad in (-1, 52, False)
        ),
        ({"filters": MUST_CAPTURE}, "filters must be a list, not MUST_CAPTURE"),
        ({"filters": {MUST_CAPTURE}}, "filters apply in order, so give a list and not a set"),
        ({"filters": ["must_capture"]}, "filters holds 'must_capture', which is not a MoveFilter"),
        (
            {"filters": [MUST_CAPTURE] * 2},
            "filters holds more than one filter named 'must_capture'",
        ),
    ],
)
def test_a_mistyped_or_contradictory_ruleset_names_the_options(options, message):
    assert complaint(ludo.InvalidRulesetError, Ruleset, **options) == message
    assert complaint(ludo.InvalidRulesetError, attrs.evolve, ONLINE, **options) == message


SPANISH_OPTIONS = [{"capture_steps": 1}, {"home_steps": 1}, {"six_counts_seven": True}]
SPANISH_OPTIONS += [{"third_six_returns": True}, {"barriers": True}]
ALWAYS = {"partner_tokens": "always", "teams": True}


def on(*names):
    return [{name: True} for name in names]


CLASHES = [
    (on("bank_sixes"), [{"third_six_forfeits": False}, {"dice": 2}, ALWAYS]),
    (on("bank_sixes"), on("three_tries", "capturer_goes_home")),
    (
        [{"partner_tokens": "once_finished"}],
        [{"teams": False}, {"tokens_to_win": 2, "teams": True}],
    ),
    (on("third_six_returns"), [{"third_six_forfeits": False}]),
    ([{"points": True}, {"turn_limit": 5}], on("teams", "play_for_places")),
    (on("points"), [{"tokens_to_win": 2}, {"board": ludo.GERMAN_BOARD, "stacking": False}]),
    (on("capture_to_start"), [{"safe_squares": [0]}, {"stacking": False}, *on("blocks", "repel")]),
    (SPANISH_OPTIONS, [{"dice": 2}, ALWAYS, {"jump_squares": [4]}, {"stacking": False}]),
    (SPANISH_OPTIONS, on("bank_sixes", "back_kicks", "side_kicks", "home_kicks", "bounce_back")),
    (SPANISH_OPTIONS, on("capture_first", "capturer_goes_home", "repel")),
    (on("barriers"), [{"safe_squares": [0]}, {"tokens_out": 3}]),
    (on("barriers"), on("blocks", "safe_pairs", "own_start_safe", "capture_to_start")),
    (on("side_kicks", "home_kicks"), [{"board": {"early_turn": 1}}]),
]


def test_options_that_cannot_go_together_are_both_named():
    for ones, others in CLASHES:
        for one, other in itertools.product(ones, others):
            message = complaint(ludo.InvalidRulesetError, Ruleset, **one, **other)
            assert next(iter(one)) in message
            assert next(iter(other)) in message


def test_an_early_turn_leaves_no_lap():
    assert complaint(ludo.InvalidRulesetError, ludo.Board, early_turn=1, full_lap=True) == (
        "early_turn cannot go with full_lap"
    )
    early = {"board": ludo.SPANISH_BOARD, "capture_first": True}
    assert complaint(ludo.InvalidRulesetError, Ruleset, **early) == (
        "early_turn cannot go with capture_first"
    )


@pytest.mark.parametrize("board", [ludo.STANDARD_BOARD, ludo.SIX_ARMS, ludo.SPANISH_BOARD])
@pytest.mark.parametrize("rules", [ONLINE, variants.FIVE, variants.SIX])
def test_a_boards_own_squares_become_those_of_a_new_board(rules, board):
    changed = attrs.evolve(pickle.loads(pickle.dumps(rules)), board=board)
    assert changed.safe_squares == board.start_squares | board.star_squares
    assert changed == Ruleset(board=board)


def test_squares_that_repeat_on_every_arm_repeat_on_the_new_arms():
    six = attrs.evolve(variants.DANISH, board=ludo.SIX_ARMS)
    assert six.safe_squares == {8, 21, 34, 47, 60, 73}
    assert six.jump_squares == variants.DANISH.jump_squares | {56, 63, 69, 76}
    assert attrs.evolve(six, board=ludo.STANDARD_BOARD) == variants.DANISH
    starts = Ruleset(safe_squares=ludo.START_SQUARES)
    assert attrs.evolve(starts, board=ludo.SPANISH_BOARD).safe_squares == {0, 17, 34, 51}


@pytest.mark.parametrize(
    ("rules", "board"),
    [(Ruleset(safe_squares=[3]), ludo.SIX_ARMS), (variants.DANISH, ludo.SPANISH_BOARD)],
)
def test_other_squares_must_be_listed_for_the_new_board(rules, board):
    message = complaint(ludo.InvalidRulesetError, attrs.evolve, rules, board=board)
    assert message.startswith("safe_squares [")
    assert message.endswith(f"have no match on {board}: list them for the new board")
    assert attrs.evolve(rules, board={"column_length": 6}).safe_squares == rules.safe_squares


def test_squares_that_are_listed_are_taken_as_they_are():
    eight = ludo.START_SQUARES | ludo.STAR_SQUARES
    rules = Ruleset(board=ludo.SIX_ARMS, safe_squares=eight)
    assert rules.safe_squares == pickle.loads(pickle.dumps(rules)).safe_squares == eight
    assert repr(rules) == f"Ruleset(safe_squares={sorted(eight)}, board=SIX_ARMS)"
    assert repr(rules.jump_squares) == "frozenset()"
