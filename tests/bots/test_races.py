from itertools import combinations_with_replacement
from math import dist
from random import Random

import attrs
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, LUDU, ONLINE, YARD, Ruleset, bots
from ludo_rules.bots import _races as races
from tests.core.table import board

H = HOME
TWO = Ruleset(tokens_per_player=2)
ONE = Ruleset(tokens_per_player=1)


def exact(state):
    seat = state.turn.seat
    return races.race_chances(state, sorted(state.active, key=lambda c: (c.seat - seat) % 4))


def by_sweeps(start):
    """Solve a game with the engine alone, by improving every state's chances until they settle."""
    graph, waiting = {}, [start]
    while waiting:
        if (state := waiting.pop()) not in graph:
            rolls = () if state.is_over else range(1, 7)
            graph[state] = [[s.canonical() for _, s in ludo.successors(state, r)] for r in rolls]
            waiting += [after for choices in graph[state] for after in choices]
    states = sorted(graph, key=lambda state: -sum(map(sum, state.tokens.values())))
    number = {state: n for n, state in enumerate(states)}
    links = [[[number[after] for after in choices] for choices in graph[s]] for s in states]
    chances = [[float(color in state.winners) for color in start.players] for state in states]
    for _ in range(120):
        before = chances.copy()
        for n, state in enumerate(states):
            if links[n]:
                mover = start.players.index(state.turn)
                best = [max((chances[m] for m in ms), key=lambda c: c[mover]) for ms in links[n]]
                chances[n] = [sum(column) / 6 for column in zip(*best, strict=True)]
        if max(map(dist, before, chances)) < 1e-8:
            break
    return dict(zip(start.players, chances[number[start]], strict=True))


def test_the_first_of_two_who_need_one_number_wins_six_times_in_eleven():
    state = board(red=[H, H, H, 55], yellow=[H, H, H, 55])
    assert bots.win_chances(state) == pytest.approx({"red": 6 / 11, "yellow": 5 / 11}, abs=1e-12)


def test_a_spare_token_counts_in_a_short_game():
    state = board(attrs.evolve(TWO, tokens_to_win=1), red=[45, 55], yellow=[53, 53])
    assert bots.win_chances(state)["red"] == pytest.approx(0.606, abs=0.0005)


@pytest.mark.parametrize(
    "state",
    [
        pytest.param(board(TWO, red=[49, 54], yellow=[53, 55]), id="choices"),
        pytest.param(board(ONE, red=[36], yellow=[52], sixes=1), id="sixes"),
        pytest.param(board(LUDU, red=[H, H, 52, 54], yellow=[H, H, H, 48]), id="no bonus"),
        pytest.param(board(ONE, red=[53], green=[50], yellow=[55], turn="green"), id="three"),
        pytest.param(
            board(attrs.evolve(ONE, three_tries=True), red=[YARD], yellow=[55], tries=1), id="tries"
        ),
        *(
            pytest.param(
                board(
                    attrs.evolve(ONE, unplayable_six_rolls_again=True, third_six_forfeits=limit),
                    red=[52],
                    yellow=[47],
                ),
                id=f"unplayable sixes {limit}",
            )
            for limit in (False, True)
        ),
        pytest.param(
            board(attrs.evolve(ONE, teams=True), red=[50], green=[53], yellow=[55], blue=[54]),
            id="teams",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            board(
                attrs.evolve(ONE, teams=True),
                red=[45],
                green=[53],
                yellow=[H],
                blue=[54],
                finished=["yellow"],
            ),
            id="a partner has finished",
        ),
    ],
)
def test_a_race_is_what_the_engine_makes_of_it(state):
    assert bots.win_chances(state) == pytest.approx(by_sweeps(state.canonical()), abs=1e-6)


def test_learned_plays_every_roll_of_a_race_perfectly():
    state = board(TWO, red=[48, 53], yellow=[H, 54])
    for roll in range(1, 4):
        worth = {m: by_sweeps(s.canonical())["red"] for m, s in ludo.successors(state, roll)}
        assert bots.choose(bots.learned, state, roll, Random(0)) == max(worth, key=worth.get)


@pytest.mark.parametrize(
    ("state", "is_race"),
    [
        pytest.param(board(ONE, red=[24], yellow=[49]), False, id="yellow can still capture"),
        pytest.param(board(ONE, red=[25], yellow=[49]), True, id="red is past yellow's entry"),
        pytest.param(board(ONE, red=[YARD], yellow=[51]), True, id="yellow is in its column"),
        pytest.param(board(TWO, red=[30, 30], yellow=[55, 55]), False, id="too many rows"),
        pytest.param(board(TWO, red=[48, 48], yellow=[48, 48]), False, id="too many together"),
        pytest.param(
            board(attrs.evolve(ONE, bounce_back=True), red=[54], yellow=[54]), False, id="bounces"
        ),
        pytest.param(
            board(attrs.evolve(ONE, filters=[ludo.MUST_ENTER]), red=[54], yellow=[54]),
            False,
            id="filters",
        ),
    ],
)
def test_what_counts_as_a_small_race(state, is_race):
    assert (exact(state) is not None) == is_race


@pytest.mark.parametrize("row", [(55,), (YARD,), (50, 53), (45, 55, H), (52, 52, 53, 54)])
def test_the_rows_to_come_are_counted(row):
    rows = combinations_with_replacement(range(row[0], HOME + 1), len(row))
    ahead = [other for other in rows if all(a >= b for a, b in zip(other, row, strict=True))]
    assert races._rows_to_come(row) == len(ahead)


def test_no_race_works_out_more_positions_than_its_limit():
    races._races.cache_clear()
    assert exact(board(red=[H, H, H, YARD], yellow=[H, H, 52, 53]))
    assert 0 < races._races(ONLINE)._new_turns.cache_info().misses <= races.MAX_POSITIONS
