import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import ONLINE, Ruleset, variants


def test_online_ludo_in_words():
    assert ONLINE.describe() == (
        "Each player has 4 tokens, starting in the yard.",
        "A 6 brings a token out of the yard.",
        "A token moves clockwise by the number thrown, and a player who can move must.",
        "A token needs the exact number to reach home, and cannot overshoot.",
        "Landing on an opponent's token sends it back to its yard.",
        "Nothing is captured on a start square or a star.",
        "Landing on a stack of tokens captures them all.",
        "A player rolls again after a 6, a capture or bringing a token home.",
        "A 6 that cannot be played earns no extra roll.",
        "A third 6 in a row is not played, and ends the turn.",
        "A die that lands off the board is thrown again.",
        "The first player to bring all of their tokens home wins.",
    )


CHANGES = [
    (
        {"blocks": True},
        ["Two tokens of one colour on a square are a block, which stops every opponent."],
        1,
    ),
    ({"one_to_start": True}, ["A 1 or a 6 brings a token out of the yard."], 1),
    ({"off_board_loss": True}, ["A die that lands off the board loses the turn."], 1),
    ({"safe_squares": []}, ["No square of the track is safe."], 1),
    ({"safe_squares": ludo.START_SQUARES}, ["Nothing is captured on a start square."], 1),
    ({"safe_squares": ludo.STAR_SQUARES}, ["Nothing is captured on a star."], 1),
    ({"safe_squares": [9, 3, 40]}, ["Nothing is captured on a square with a star."], 1),
    ({"capture_bonus": False}, ["A player rolls again after a 6 or bringing a token home."], 1),
    ({"home_bonus": False}, ["A player rolls again after a 6 or a capture."], 1),
    ({"third_six_forfeits": False}, [], 1),
    (
        {"unplayable_six_rolls_again": True},
        ["A 6 that cannot be played still earns its extra roll."],
        1,
    ),
    ({"safe_pairs": True}, ["Two tokens of one colour on a square cannot be captured."], 1),
    (
        {"bounce_back": True},
        ["A token that overshoots home walks the pips left over backwards."],
        1,
    ),
    (
        {"three_tries": True},
        ["A player with no token in play has three throws to bring one out."],
        0,
    ),
    (
        {"tokens_per_player": 1, "blocks": True, "safe_pairs": True},
        [
            "Each player has 1 token, starting in the yard.",
            "The first player to bring their token home wins.",
        ],
        3,
    ),
    (
        {"tokens_per_player": 2, "blocks": True},
        [
            "Each player has 2 tokens, starting in the yard.",
            "Two tokens of one colour on a square are a block, which stops every opponent.",
        ],
        2,
    ),
    ({"tokens_out": 1}, ["Each player has 4 tokens: 1 on the start square, and 3 in the yard."], 1),
    ({"tokens_out": 4}, ["Each player has 4 tokens, starting on the start square."], 1),
    ({"tokens_to_win": 2}, ["The first player to bring 2 of their tokens home wins."], 1),
    ({"play_for_places": True}, ["The others play on for places until one is left."], 0),
    (
        {"teams": True},
        [
            "Red and yellow play against green and blue; partners never capture each other.",
            "A team wins when both partners have all of their tokens home, "
            "or when an opponent resigns.",
        ],
        1,
    ),
    (
        {"filters": [ludo.MUST_CAPTURE, ludo.MUST_ENTER, ludo.MoveFilter("mine", max)]},
        [
            "A player who can capture must.",
            "A player who can bring a token out of the yard must.",
            "The house rule 'mine' forbids some moves.",
        ],
        0,
    ),
    (
        {"board": ludo.SIX_ARMS},
        ["The board has 6 arms and 78 squares. Each home column has a length of 5."],
        0,
    ),
    (
        {"board": ludo.GERMAN_BOARD, "stacking": False},
        [
            "The board has 4 arms and 40 squares. Each home column has a length of 4.",
            "A token walks every square of the track before it turns into its column.",
            "A token is home anywhere in its column. It may move deeper, but not past the end.",
            "A token cannot land on another of its own colour.",
            "Nothing is captured on a start square.",
        ],
        3,
    ),
    (
        {"clear_start": True},
        ["While a token waits in the yard, a token on the start square must move if it can."],
        0,
    ),
    (
        {"own_start_safe": True, "safe_pairs": True, "safe_squares": [], "repel": True},
        [
            "No square of the track is safe for everyone.",
            "A token on its own start square cannot be captured.",
            "Two tokens of one colour on a square cannot be captured, "
            "except by the player whose start square it is.",
            "A token that lands on an opponent who cannot be captured goes back to its own yard.",
        ],
        2,
    ),
    (
        {"jump_squares": [9, 4]},
        [
            "A token that lands on a star jumps to the next star, or home from the last one.",
            "Nothing is captured on a globe.",
        ],
        1,
    ),
    (
        {"capture_first": True},
        [
            "A player's home column is locked until they capture. "
            "Until then, their tokens go round again."
        ],
        0,
    ),
    (
        {"back_kicks": True, "side_kicks": True, "home_kicks": True},
        [
            "A token may kick backwards to capture, but not past its start square.",
            "A token that ends its move beside a home column may kick across it to capture, "
            "if the cell between is empty.",
            "A token may kick into another player's home column to capture, "
            "and then walks out again.",
        ],
        0,
    ),
    (
        {"dice": 2, "capturer_goes_home": True},
        [
            "A roll is two dice. Each die is a move of its own, by the same token or by another.",
            "The dice may be played in either order, and both must be if they can.",
            "A capture takes one token, and the capturer goes straight home.",
            "A token that plays both dice captures only where the second one ends.",
            "A player rolls again after a double 6, a capture or bringing a token home.",
            "A double 6 that cannot be played earns no extra roll.",
            "A third double 6 in a row is not played, and ends the turn.",
        ],
        4,
    ),
    (
        {"dice": 2, "either_six": True, "unplayable_six_rolls_again": True},
        [
            "A roll is two dice. Each die is a move of its own, by the same token or by another.",
            "The dice may be played in either order, and both must be if they can.",
            "A player rolls again after a 6 on either die, a capture or bringing a token home.",
            "A roll with a 6 earns its extra roll even if neither die can be played.",
            "A third roll in a row with a 6 is not played, and ends the turn.",
        ],
        3,
    ),
    (
        {"extra_rules": [ludo.Rule("mine"), ludo.Rule("told", description="Be kind.")]},
        ["The house rule 'mine' is in force.", "Be kind."],
        0,
    ),
    ({"entry_roll": 5, "one_to_start": True}, ["A 1 or 5 brings a token out of the yard."], 1),
    (
        {"bank_sixes": True},
        [
            "A 6 is not played at once, but kept for later. "
            "The next other roll is played with the kept 6s, in any order.",
            "A third 6 in a row ends the turn, and the kept 6s are lost.",
        ],
        2,
    ),
    (
        {"capture_to_start": True},
        ["Landing on an opponent's token sends it back to its start square."],
        1,
    ),
    (
        {"points": True, "turn_limit": 12},
        [
            "A token scores a point for each step from its start square, and 112 points at home.",
            "The game also ends when the turns run out. Each player has 12.",
            "The highest score then wins, and equal scores share the win.",
        ],
        0,
    ),
    (
        {"capture_steps": 20, "home_steps": 10, "six_counts_seven": True},
        [
            "When a player's yard is empty, a 6 moves 7 steps.",
            "A capture earns a bonus: any one token in play moves 20 more.",
            "Bringing a token home earns a bonus: any one token in play moves 10 more.",
        ],
        0,
    ),
    (
        {"barriers": True, "third_six_returns": True},
        [
            "A square holds at most two tokens.",
            "Two tokens of one colour on a square are a barrier, which nobody can pass, "
            "not even its owner.",
            "On a 6, a player who can open one of their barriers must.",
            "A token that comes out onto two tokens of different colours captures the opponent "
            "who came last, although the square is safe.",
            "A third 6 also sends the token that moved last back to its yard, "
            "unless it is in its home column or home.",
        ],
        1,
    ),
    (
        {"teams": True, "partner_tokens": "once_finished"},
        [
            "Red and yellow play against green and blue; partners never capture each other.",
            "A player who has finished keeps throwing, and moves the partner's tokens.",
            "A team wins when both partners have all of their tokens home, "
            "or when an opponent resigns.",
        ],
        1,
    ),
]


@pytest.mark.parametrize(("options", "added", "dropped"), CHANGES)
def test_an_option_changes_its_own_sentences(options, added, dropped):
    before, after = ONLINE.describe(), Ruleset(**options).describe()
    assert [sentence for sentence in after if sentence not in before] == added
    assert len(set(before) - set(after)) == dropped


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("danish", "Nothing is captured on a globe."),
        ("danish", "A token that lands on a star jumps to the next star"),
        ("ghanaian", "A token may kick backwards"),
        ("spanish", "Nothing is captured on a square with a circle."),
        ("spanish", "A token moves anticlockwise"),
    ],
)
def test_a_game_names_what_its_picture_draws(name, sentence):
    assert any(said.startswith(sentence) for said in ludo.PRESETS[name].describe())


def test_no_option_goes_undescribed():
    assert {name for options, *_ in CHANGES for name in options} == set(attrs.fields_dict(Ruleset))


def test_a_single_token_that_begins_on_the_board_is_described():
    assert Ruleset(tokens_per_player=1, tokens_out=1).describe()[0] == (
        "Each player has 1 token, starting on the start square."
    )


@pytest.mark.parametrize(
    ("change", "uses_the_yard"),
    [
        ({}, False),
        ({"tokens_out": 3}, True),
        ({"capture_to_start": False}, True),
        ({"third_six_returns": True}, True),
        ({"extra_rules": [ludo.Rule("mine")]}, True),
    ],
)
def test_entering_is_told_only_where_a_token_can_be_in_the_yard(change, uses_the_yard):
    sentences = attrs.evolve(variants.POINTS, **change).describe()
    assert ("A 6 brings a token out of the yard." in sentences) == uses_the_yard
