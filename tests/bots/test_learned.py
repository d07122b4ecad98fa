import subprocess
import sys
from random import Random

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import HOME, LUDU, ONLINE, YARD, Color, Ruleset, bots, variants
from ludo_rules._network.evaluation import Network
from ludo_rules._network.weights import shipped
from ludo_rules.testing import states
from tests.core.table import board, on

from .weights import SHIPPED

TEAMS = Ruleset(teams=True)
PLACES = Ruleset(play_for_places=True)
DONE = [HOME] * 4
IDLE = ludo.Rule("idle", after=lambda before, move, after: after)
STAY_OUT = ludo.MoveFilter("stay out", lambda state, moves: [m for m in moves if m.target <= 50])


def estimate(state):
    """Red's chance by the network, also in a race."""
    return Network(shipped(state.rules), state.rules).chances(state, state.players)[Color.RED]


def token(state, roll):
    return bots.choose(bots.learned, state, roll, Random(0)).token


@settings(max_examples=25)
@given(states(over=None))
@pytest.mark.slow
def test_every_seated_colour_has_a_chance_and_the_sides_share_one_win(state):
    chances = bots.win_chances(state)
    assert tuple(chances) == state.players
    assert all(type(chance) is float and 0 <= chance <= 1 for chance in chances.values())
    if state.rules.teams:
        assert (chances["red"], chances["green"]) == (chances["yellow"], chances["blue"])
        assert chances["red"] + chances["green"] == pytest.approx(1)
    else:
        assert sum(chances.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        pytest.param(board(red=DONE, yellow=[55], finished=["red"]), [1, 0], id="finished"),
        pytest.param(ludo.resign(board(red=[55] * 4), "red"), [0, 1], id="resigned"),
        pytest.param(ludo.resign(ludo.new_game(4, TEAMS), "blue"), [1, 0, 1, 0], id="teams"),
        pytest.param(
            board(PLACES, red=[55] * 4, green=DONE, finished=["green"]), [0, 1, 0], id="places"
        ),
    ],
)
def test_the_chances_are_exact_once_the_winner_is_known(state, expected):
    assert list(bots.win_chances(state).values()) == expected


def test_a_resignation_leaves_the_game_of_the_others():
    three = board(red=[30, 4], green=[12], yellow=[50, 8])
    four = board(red=[30, 4], green=[12], yellow=[50, 8], blue=[55] * 4)
    assert bots.win_chances(ludo.resign(four, "blue")) == bots.win_chances(three) | {"blue": 0}


def test_a_team_is_ahead_when_one_partner_has_finished():
    # Red needs a 3, and its opponents one each: it is in time with 12/11 - 36/91, or 0.70.
    last = [*DONE[1:], 53]
    state = board(TEAMS, red=last, yellow=DONE, green=last, blue=last, finished=["yellow"])
    assert 0.6 < bots.win_chances(state)["yellow"] < 1


@settings(max_examples=40)
@given(states(st.sampled_from(list(variants.ALL.values()))), st.integers(0, 5))
def test_the_chances_depend_on_neither_the_colours_nor_the_order_of_tokens(state, seats):
    colors, last = state.rules.board.colors, state.last_moved

    def turned(color):
        return colors[(color.seat + seats) % len(colors)]

    twin = attrs.evolve(
        state,
        tokens={turned(color): row[::-1] for color, row in state.tokens.items()},
        turn=turned(state.turn),
        finished=list(map(turned, state.finished)),
        resigned=list(map(turned, state.resigned)),
        has_captured=list(map(turned, state.has_captured)),
        turns={turned(color): count for color, count in state.turns.items()},
        later_arrivals={turned(c): turned(later) for c, later in state.later_arrivals.items()},
        last_moved=last and (turned(last[0]), 3 - last[1]),
    )
    expected = {turned(color): chance for color, chance in bots.win_chances(state).items()}
    assert bots.win_chances(twin) == pytest.approx(expected, abs=1e-12)


def test_players_who_tie_share_the_win():
    state = ludo.end_game(board(variants.POINTS, red=[9] * 4, green=[0] * 4, yellow=[9] * 4))
    assert dict(bots.win_chances(state)) == {"red": 0.5, "green": 0, "yellow": 0.5}


def test_a_lead_in_points_counts_for_more_as_the_turns_run_out():
    def chance(turns):
        rows = {"red": [34, 21, 8, 8], "yellow": [21, 13, 8, 8]}
        state = board(variants.POINTS, **rows, turns={"red": turns, "yellow": turns})
        return bots.win_chances(state)["red"]

    assert 0.5 < chance(10) < chance(20) < chance(23) > 0.95


def test_sixes_in_the_bank_and_the_right_to_go_home_are_worth_having():
    def chance(rules, **more):
        state = board(rules, red=[47, 47, 39, 39], yellow=[47, 47, 39, 39], **more)
        return bots.win_chances(state)["red"]

    assert chance(variants.BANKED, sixes=1) > chance(variants.BANKED) + 0.02
    assert (
        chance(variants.CAPTURE_FIRST, has_captured=["red"]) > chance(variants.CAPTURE_FIRST) + 0.1
    )


@pytest.mark.parametrize("name", variants.ALL)
def test_the_opening_is_about_even_where_the_players_sit_evenly(name):
    rules = variants.ALL[name]
    counts = [4] if rules.teams else [2, 3, 4] if rules in (ONLINE, LUDU) else [2, rules.board.arms]
    for players in counts:
        even = [1 / (2 if rules.teams else players)] * players
        chances = bots.win_chances(ludo.new_game(players, rules))
        assert list(chances.values()) == pytest.approx(even, abs=0.03)


def test_a_last_race_is_judged_near_its_exact_odds():
    # Each needs one number, and red throws first: 1/6 + (5/6)**2 * 1/6 + ... = 6/11.
    state = board(red=[*DONE[1:], 53], yellow=[*DONE[1:], 53])
    assert estimate(state) == pytest.approx(6 / 11, abs=0.03)


def test_a_threat_counts_against_a_token_unless_it_is_safe():
    def cost_of_a_pursuer(position):
        near, past = (
            board(red=[*DONE[1:], position], yellow=[*DONE[1:], on(at, "yellow")], turn="yellow")
            for at in (position - 3, position + 1)
        )
        return bots.win_chances(past)["red"] - bots.win_chances(near)["red"]

    # Nobody has a choice here, so the true costs are those of 200,000 playouts.
    assert cost_of_a_pursuer(45) == pytest.approx(0.115, abs=0.03)
    assert cost_of_a_pursuer(47) == pytest.approx(0.004, abs=0.03)  # A star.


def test_what_is_not_a_state_is_refused():
    with pytest.raises(ludo.InvalidStateError, match="expected a State"):
        bots.win_chances("red")


@pytest.mark.parametrize(
    ("state", "roll", "expected"),
    [
        pytest.param(board(red=[30, 16], yellow=[on(19, "yellow")]), 3, 1, id="captures"),
        pytest.param(board(red=[10, 48], yellow=[on(45, "yellow")]), 4, 1, id="escapes"),
        pytest.param(board(red=[14, HOME], yellow=[53]), 6, 2, id="enters"),
        pytest.param(board(LUDU, red=[40, 40, 28], yellow=[on(37, "yellow")]), 2, 2, id="blocks"),
        pytest.param(
            board(Ruleset(tokens_to_win=1), red=[16, 53], yellow=[on(19, "yellow")]),
            3,
            1,
            id="wins",
        ),
    ],
)
def test_what_the_learned_bot_does(state, roll, expected):
    assert token(state, roll) == expected


def test_it_plays_on_for_second_place():
    def with_first_place_taken(rules, **rows):
        return board(rules, blue=DONE, finished=["blue"], **rows)

    chase = with_first_place_taken(PLACES, red=[30, 16], yellow=[on(19, "yellow")])
    assert token(chase, 3) == 1
    one_to_win = attrs.evolve(PLACES, tokens_to_win=1)
    rows = {"red": [16, 53], "green": [], "yellow": [on(19, "yellow")]}
    assert token(board(one_to_win, blue=[HOME], finished=["blue"], **rows), 3) == 1


def test_it_keeps_to_the_moves_that_it_is_offered():
    state = board(red=[30, 16, 2], yellow=[on(19, "yellow")])
    first, _, third = ludo.legal_moves(state, 3)
    assert bots.learned(state, [first, third], Random(0)) in (first, third)


def test_it_returns_a_pass_that_it_is_handed():
    for rules in ONLINE, variants.NIGERIAN:
        state = ludo.new_game(2, rules)
        (only,) = moves = ludo.legal_moves(state, 3 if rules.dice == 1 else (3, 2))
        assert only.is_pass
        assert bots.learned(state, moves, Random(0)) is only


@pytest.mark.parametrize("own", [{"extra_rules": [IDLE]}, {"filters": [STAY_OUT]}])
def test_under_a_rule_of_your_own_the_chances_are_refused_by_its_name(own):
    with pytest.raises(ludo.InvalidRulesetError, match=r"'idle'|'stay out'"):
        bots.win_chances(ludo.new_game(2, Ruleset(**own)))


@pytest.mark.parametrize("bot", ["learned", "search"])
def test_under_a_rule_of_your_own_the_network_still_chooses(bot):
    def opening_moves(bot, *own):
        rules = Ruleset(tokens_out=4, extra_rules=own)
        return bots.replay([bot, "runner"], 1, seed=1, rules=rules, roll_limit=60).moves

    assert opening_moves(bot, IDLE) == opening_moves(bot) != opening_moves("heuristic")


@pytest.mark.parametrize(("winner", "fatal"), [("red", 5), ("yellow", 43)])
def test_it_sees_a_rule_of_your_own_end_the_game(winner, fatal):
    def ending(before, move, after):
        order = sorted(after.players, key=lambda color: color != winner)
        return ludo.end_game(after, order) if fatal in after.tokens["red"] else after

    assert token(board(Ruleset(extra_rules=[ludo.Rule("end", after=ending)]), red=[2, 40]), 3) == 0


def test_it_goes_home_rather_than_run_for_a_better_place():
    state = board(LUDU, red=[52, 48, 41, 51], yellow=[53, HOME, HOME, 11], turn="yellow")
    assert token(state, 3) == 0


def test_the_network_knows_that_a_spare_token_may_yet_win():
    def chance(spare):
        state = board(
            Ruleset(tokens_per_player=2, tokens_to_win=1), red=[spare, 55], yellow=[53, 53]
        )
        return estimate(state)

    assert chance(45) > chance(YARD) + 0.05


@pytest.mark.slow
def test_it_is_clearly_stronger_than_heuristic():
    assert bots.compare("learned", "heuristic", games=16, seed=1, progress=False).low > 0.1


def test_the_weights_are_small_plain_data_and_are_read_on_first_use():
    assert sum(len(file.read_bytes()) for file in SHIPPED.values()) < 4_000_000
    script = """
import sys
opened = []
sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
import ludo_rules as ludo
from ludo_rules import bots
for _ in range(3):
    print(sum(name.endswith(".json") for name in opened))
    bots.win_chances(ludo.new_game())
print("numpy" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["0", "1", "1", "False"]
