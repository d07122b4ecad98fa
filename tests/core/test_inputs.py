import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules._core.inputs import checked_count, checked_switch

from .table import complaint


def test_a_count_in_range_becomes_a_plain_int():
    assert repr([checked_count("games", n, 1, 5) for n in (1, np.int8(5))]) == "[1, 5]"


@pytest.mark.parametrize(
    ("value", "limits", "expected"),
    [
        (0, [1], "1 up, not 0"),
        (True, [0], "0 up, not True"),
        (2001, [1, 2000], "1 to 2,000, not 2001"),
    ],
)
def test_any_other_count_is_refused_by_name(value, limits, expected):
    assert complaint(ludo.LudoError, checked_count, "games", value, *limits) == (
        f"games must be a whole number from {expected}"
    )


def test_a_list_may_have_ten_thousand_items_and_no_more():
    assert ludo.Ruleset(safe_squares=[1] * 10_000).safe_squares == {1}
    assert complaint(ludo.InvalidRulesetError, ludo.Ruleset, safe_squares=[1] * 10_001).startswith(
        "safe_squares must be a short list, not [1, 1,"
    )


@pytest.mark.parametrize("word", ["tokens", "Pieces", "pawns", "counters"])
def test_each_usual_word_for_the_number_of_tokens_leads_to_that_option(word):
    assert complaint(ludo.InvalidRulesetError, ludo.Ruleset, **{word: 2}) == (
        f"{word!r} is not an option (did you mean 'tokens_per_player'?)"
    )
    assert complaint(ludo.InvalidRulesetError, ludo.Board, **{word: 2}) == (
        f"{word!r} is not an option"
    )


def test_a_switch_becomes_a_plain_bool():
    assert repr([checked_switch("luck", value) for value in (np.True_, 0)]) == "[True, False]"


@pytest.mark.parametrize("value", ["no", None, 2, np.array([1, 0])])
def test_anything_else_is_no_switch(value):
    assert complaint(ludo.LudoError, checked_switch, "luck", value) == (
        f"luck must be True or False, not {value!r}"
    )
