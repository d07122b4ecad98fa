"""Moving a partner's tokens."""

import attrs

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Ruleset
from ludo_rules.variants import TWO_COLORS

from .table import board, complaint, events, on, play, refusal

HELPING = Ruleset(teams=True, partner_tokens="once_finished")
ALWAYS = Ruleset(teams=True, partner_tokens="always")
DONE = [HOME] * 4


def table(rules, **given):
    return board(rules, **{"green": [], "blue": []} | given)


def steps(state, roll):
    moves = ludo.legal_moves(state, roll)
    return [[(step.color, step.token, step.target) for step in move.steps] for move in moves]


def test_the_players_own_colour_is_listed_first_and_is_the_one_meant_by_default():
    state = table(ALWAYS, turn="yellow", red=[1], yellow=[4])
    assert steps(state, 2) == [[("yellow", 0, 6)], [("red", 0, 3)]]
    assert ludo.find_move(state, 2, 0).color == "yellow"
    move = ludo.find_move(state, 2, 0, color="red")
    assert (
        repr(move) == "TokenMove(player='yellow', color='red', roll=2, token=0, source=1, target=3)"
    )
    assert ludo.events_for(state, move) == (
        ludo.Moved("red", 0, 1, (2, 3)),
        ludo.TurnChanged("blue"),
    )


def test_a_partners_token_never_stands_in_for_ones_own():
    assert refusal(ludo.find_move, table(ALWAYS, yellow=[4]), 2, 0)[0] == "needs_entry_roll"


def test_a_colour_that_the_player_may_not_move_has_no_such_token():
    assert refusal(ludo.find_move, table(HELPING, red=[1], yellow=[4]), 2, 0, color="yellow") == (
        "no_such_token",
        "red moves the tokens of red, not those of yellow",
    )
    assert refusal(ludo.find_move, table(ALWAYS), 6, 0, color=[])[0] == "no_such_token"


def test_a_player_who_has_finished_keeps_their_turn_and_moves_the_partner():
    state = table(HELPING, red=DONE, yellow=[4], finished=["red"], turn="blue")
    state = play(state, 1)
    assert (state.turn, steps(state, 2)) == ("red", [[("yellow", 0, 6)]])
    assert play(state, 2, 0).tokens["yellow"][0] == 6
    assert refusal(ludo.resign, state, "red")[0] == "not_playing"


def test_the_partner_takes_over_in_the_middle_of_a_play():
    state = table(attrs.evolve(HELPING, dice=2), red=[53, *DONE[1:]], yellow=[4])
    assert steps(state, (3, 2))[0] == [("red", 0, HOME), ("yellow", 0, 6)]
    assert play(state, (3, 2), 0).finished == ("red",)


def test_finishing_one_colour_still_earns_the_extra_roll_and_both_end_the_game():
    assert events(table(HELPING, red=[53, *DONE[1:]]), 3, 0)[-2:] == [
        ludo.Finished("red"),
        ludo.ExtraRoll("red", ["home"]),
    ]
    last = table(TWO_COLORS, red=[53, *DONE[1:]], yellow=[54, *DONE[1:]])
    ended = play(last, (3, 2), 0, color="yellow", die=2)
    assert (ended.finished, ended.winners, ended.turn) == (
        ("yellow", "red"),
        ("yellow", "red"),
        "red",
    )


def test_a_token_that_passes_over_has_not_finished_its_colour():
    rules = attrs.evolve(TWO_COLORS, partner_tokens="once_finished")
    state = table(rules, red=[1, *DONE[1:]], green=[on(4, "green")], yellow=[9])
    assert steps(state, (3, 2))[:2] == [
        [("red", 0, 4), ("red", 0, 6)],
        [("red", 0, 4), ("yellow", 0, 11)],
    ]


def test_each_colour_clears_its_own_start_and_earns_its_own_right_to_go_home():
    state = table(attrs.evolve(ALWAYS, clear_start=True), red=[0, 5], yellow=[3, 7])
    assert steps(state, 1) == [[("red", 0, 1)], [("yellow", 0, 4)], [("yellow", 1, 8)]]
    state = table(attrs.evolve(ALWAYS, capture_first=True), yellow=[1], green=[on(28, "green")])
    assert play(state, 1, 0, color="yellow").has_captured == ("yellow",)


def test_three_tries_need_every_movable_colour_to_be_waiting():
    rules = attrs.evolve(ALWAYS, three_tries=True)
    assert play(table(rules), 3).tries == 1
    assert play(table(rules, yellow=[55]), 3).turn == "green"


def test_only_partner_tokens_lets_a_finished_colour_have_the_turn():
    given = {"red": DONE, "yellow": [YARD], "finished": ["red"]}
    assert table(HELPING, **given).turn == "red"
    assert complaint(ludo.InvalidStateError, table, Ruleset(teams=True), **given) == (
        "it is red's turn, but red has left the game"
    )


def test_barred_paths_are_those_of_the_colour_that_moves():
    rules = attrs.evolve(ALWAYS, blocks=True)
    state = table(rules, yellow=[1], green=[on(28, "green")] * 2)
    assert ludo.barred_paths(state, 3) == {}
    assert ludo.barred_paths(state, 3, "yellow") == {0: (2,)}
