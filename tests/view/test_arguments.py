import itertools

import pytest

import ludo_rules as ludo
from ludo_rules.view import Choice, to_svg, to_text

STATE = ludo.new_game()
MOVES = ludo.legal_moves(STATE, 6)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Choice(STATE, itertools.cycle(MOVES)), "moves must be a list"),
        (lambda: Choice(STATE, MOVES, itertools.count()), "picks must be a list"),
        (lambda: to_svg(STATE, events=itertools.repeat(ludo.Finished("red"))), "must be a list"),
        (lambda: to_text(STATE, ansi="false"), "ansi must be True or False"),
    ],
)
def test_an_endless_list_or_text_for_a_switch_is_refused(call, cause):
    with pytest.raises(ludo.LudoError, match=cause):
        call()
