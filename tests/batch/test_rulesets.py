import gc
import weakref

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import variants
from ludo_rules._internal import FIRST_OPTIONS
from ludo_rules.batch import Batch, playouts
from ludo_rules.batch._records import rules_record

UNKNOWN = {
    "board": {"board": ludo.SIX_ARMS},
    "stacking": {"stacking": False},
    "clear_start": {"clear_start": True},
    "own_start_safe": {"own_start_safe": True},
    "repel": {"repel": True},
    "jump_squares": {"jump_squares": [4, 17, 30, 43]},
    "capture_first": {"capture_first": True},
    "capturer_goes_home": {"capturer_goes_home": True},
    "back_kicks": {"back_kicks": True},
    "side_kicks": {"side_kicks": True},
    "home_kicks": {"home_kicks": True},
    "dice": {"dice": 2},
    "either_six": {"dice": 2, "either_six": True},
    "extra_rules": {"extra_rules": [ludo.Rule("idle", after=lambda before, move, after: after)]},
}


@pytest.mark.parametrize("option", sorted(attrs.fields_dict(ludo.Ruleset).keys() - FIRST_OPTIONS))
def test_an_option_that_the_kernels_do_not_know_is_refused_by_name(option):
    state = ludo.new_game(2, ludo.Ruleset(**UNKNOWN[option]))
    for use in lambda: Batch([state]), lambda: playouts(state, 1):
        with pytest.raises(ludo.InvalidRulesetError, match=rf"does not know .*\b{option}\b"):
            use()


def test_a_filter_does_not_hide_the_other_options_that_are_unknown():
    with pytest.raises(ludo.InvalidRulesetError, match="board, stacking and clear_start"):
        Batch([ludo.new_game(2, variants.GERMAN)])


def test_hundreds_of_rulesets_in_use_at_once_are_each_prepared_once():
    many = [ludo.Ruleset(safe_squares=[a, b]) for a in range(10) for b in range(10, 40)]
    records = [rules_record(rules) for rules in many]
    assert all(rules_record(rules) is kept for rules, kept in zip(many, records, strict=True))


def test_a_ruleset_that_is_no_longer_in_use_is_not_kept_alive():
    rules = ludo.Ruleset(safe_squares=[1, 2, 3, 5, 8])
    rules_record(rules)
    watched = weakref.ref(rules)
    del rules
    gc.collect()
    assert watched() is None
