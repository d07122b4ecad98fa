from itertools import repeat

import numpy as np
import pytest

import ludo_rules as ludo
from ludo_rules.formats import ruleset_from_json
from ludo_rules.referee import End, Match

from ..formats.helpers import complaint

OPENING = ludo.new_game(2)


def endless(item):
    yield from repeat(item, 100_000)
    pytest.fail("an endless argument is read to its end")


def test_endless_filters_are_refused():
    message = complaint(ruleset_from_json, "{}", filters=endless(ludo.MUST_ENTER))
    assert message.startswith("filters= takes a list of MoveFilters")


@pytest.mark.parametrize("ranking", [endless("red"), range(10**30), 3, "red"])
def test_a_ranking_is_a_short_list(ranking):
    assert complaint(End, ranking=ranking).startswith("ranking must be a list of colours")


def test_a_log_too_long_to_count_is_refused_at_its_first_bad_entry():
    assert complaint(Match.replay, OPENING, range(10**30)).startswith("entry 1: expected")


def test_meta_takes_the_numbers_of_numpy():
    match = Match.start(OPENING, meta={"table": np.int64(7), "stake": np.float32(0.5)})
    assert repr(Match.from_json(match.to_json()).meta) == "{'stake': 0.5, 'table': 7}"


def test_meta_that_is_small_only_in_memory_is_refused():
    meta = {"rows": [[[0] * 10_000] * 10_000] * 10_000}
    assert complaint(Match.start, OPENING, meta=meta) == (
        "meta: it is too long: the limit is 65,536 characters of JSON"
    )
