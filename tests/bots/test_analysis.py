from fractions import Fraction
from math import prod

import attrs
import pytest
from hypothesis import given, settings

import ludo_rules as ludo
from ludo_rules import HOME, LUDU, OFF_BOARD, ONLINE, YARD, Ruleset, bots
from ludo_rules._internal import OPTIONS
from ludo_rules.testing import rulesets, states
from tests.core.table import board, ludu, on

FACES = range(1, 7)
# The options from the board on stay as in ONLINE. `test_every_game` varies them.
CLASSIC = {name: getattr(ONLINE, name) for name in list(OPTIONS)[list(OPTIONS).index("board") :]}
PREY = 30  # Red's position, and so its square. Yellow lands there on its position 4.
FAR_PREY = 20  # Yellow's 46.


def chance(state, **options):
    return pytest.approx(bots.capture_chance(state, "red", 0, **options))


def behind(*gaps, rules=ONLINE, **others):
    yellow = [on(FAR_PREY, "yellow") - gap for gap in gaps]
    yellow += [HOME] * (4 - len(yellow))
    return board(rules, **{"red": [FAR_PREY], "yellow": yellow, "turn": "yellow"} | others)


def enumerated(state, color, token, rolls):
    """Try every sequence of rolls and moves in one turn, with no table and no pruning."""
    if rolls == 0:
        return 0

    def outcome(move):
        after = ludo.apply(state, move)
        if (color, token) in ludo.captures(state, move):
            return 1
        why = [e.reasons for e in ludo.events_for(state, move) if isinstance(e, ludo.ExtraRoll)]
        if not why:
            return 0
        return enumerated(after, color, token, rolls - ("another_try" not in why[0]))

    return Fraction(sum(max(map(outcome, ludo.legal_moves(state, r))) for r in FACES), 6)


def turns_before(state, color):
    """The state at the start of each other player's turn, had nobody moved."""
    state = ludo.skip_turn(state) if state.turn == color else state
    while state.turn != color and not state.is_over:  # The turns may run out.
        yield state
        state = ludo.skip_turn(state)


def test_steps_to_go_counts_the_yard_as_one_step_and_only_the_tokens_needed():
    row = [50, HOME, 10, YARD]
    assert [bots.steps_to_go(board(red=row), "red", token) for token in range(4)] == [6, 0, 46, 57]
    assert bots.steps_to_go(board(red=row), "red") == 109
    assert bots.steps_to_go(board(Ruleset(tokens_to_win=2), red=row), "red") == 6


@pytest.mark.parametrize(
    ("rules", "row", "safe"),
    [
        (ONLINE, [YARD], True),
        (ONLINE, [0], True),
        (ONLINE, [21], True),
        (ONLINE, [9], False),
        (ONLINE, [9, 9], False),
        (ONLINE, [50], False),
        (ONLINE, [25], True),  # Yellow turns into its column just before this square.
        (LUDU, [0], False),
        (LUDU, [9, 9], True),
        (LUDU, [51], True),
        (LUDU, [HOME], True),
        (Ruleset(safe_pairs=True), [9, 9], True),
        (Ruleset(safe_pairs=True), [9, 10], False),
    ],
)
def test_where_a_token_is_safe(rules, row, safe):
    assert bots.is_safe(board(rules, red=row), "red", 0) is safe


def test_the_chances_of_a_roll():
    assert bots.roll_chances() == dict.fromkeys(FACES, 1 / 6)
    assert bots.roll_chances(LUDU) == dict.fromkeys(FACES, 1 / 6)
    assert bots.roll_chances(ONLINE, off_board_chance=0.4) == dict.fromkeys(FACES, 1 / 6)
    lossy = bots.roll_chances(LUDU, off_board_chance=0.4)
    assert lossy == pytest.approx({**dict.fromkeys(FACES, 0.1), OFF_BOARD: 0.4})


@pytest.mark.parametrize(
    ("gap", "online", "ghanaian"),
    [
        (1, 1 / 6, 1 / 6),
        (6, 1 / 6, 1 / 6),
        (7, 1 / 36, 1 / 36),
        (12, 1 / 36, 1 / 36),
        (17, 1 / 216, 1 / 216),
        (18, 0, 1 / 216),  # A third 6.
        (24, 0, 1 / 1296),
        (-1, 0, 0),
    ],
)
def test_a_lone_hunter_needs_a_chain_of_sixes(gap, online, ghanaian):
    assert chance(behind(gap)) == online
    assert chance(behind(gap, rules=LUDU)) == ghanaian


def test_a_turn_is_followed_for_as_many_rolls_as_asked():
    assert chance(behind(25, rules=LUDU)) == 0
    assert chance(behind(25, rules=LUDU), rolls=5) == 6**-5


def test_sixes_already_thrown_count():
    assert chance(behind(6, sixes=2)) == 0


def test_a_second_hunter_can_spend_a_six_so_that_the_first_has_another_throw():
    assert chance(behind(2, 40)) == (1 + 1 / 6 + 1 / 36) / 6


def test_a_bonus_roll_counts():
    # A 6 and a 1, or a 2 that takes the other token and then a 5.
    assert chance(behind(7, red=[FAR_PREY, FAR_PREY - 5])) == 2 / 36


def test_entry_from_the_yard_counts():
    def waiting(rules, red):
        return board(rules, red=[red], yellow=[YARD, HOME, HOME, HOME], turn="yellow")

    assert chance(waiting(ONLINE, PREY)) == 1 / 36
    assert chance(waiting(LUDU, 26)) == 1 / 6
    assert chance(waiting(ludu(one_to_start=True), 26)) == 2 / 6
    assert chance(waiting(ludu(three_tries=True), 26)) == 1 - (5 / 6) ** 3


def test_a_block_in_between_shields_a_token():
    assert chance(behind(4, rules=LUDU, red=[FAR_PREY, 18, 18])) == 0
    assert chance(behind(4, rules=LUDU, red=[FAR_PREY, 18, 17])) == 1 / 6


def test_only_opponents_who_come_before_the_owner_count():
    def hunted(rules, turn):
        rows = {c: [on(FAR_PREY - n, c), HOME, HOME, HOME] for n, c in enumerate(others, 1)}
        return board(rules, red=[FAR_PREY], turn=turn, **rows)

    others = ["green", "yellow", "blue"]
    assert chance(hunted(LUDU, "blue")) == 1 / 6
    assert chance(hunted(LUDU, "red")) == 1 - (5 / 6) ** 3
    assert chance(hunted(ludu(teams=True), "green")) == 1 - (5 / 6) ** 2


def test_nothing_is_captured_after_the_end():
    assert chance(ludo.resign(behind(1, green=[]), "red")) == 0
    assert chance(ludo.resign(behind(1), "red")) == 0


@pytest.mark.slow
@settings(max_examples=60)
@given(states(rulesets(**CLASSIC)))
def test_the_chance_of_capture_is_what_enumeration_through_the_engine_gives(state):
    for color, row in state.tokens.items():
        for token in {
            row.index(at) for at in row if ludo.STANDARD_BOARD.square(color, at) is not None
        }:
            spared = prod(1 - enumerated(s, color, token, 2) for s in turns_before(state, color))
            assert bots.capture_chance(state, color, token, rolls=2) == pytest.approx(1 - spared)


@pytest.mark.parametrize("rules", [ONLINE, LUDU, attrs.evolve(LUDU, filters=[ludo.MUST_ENTER])])
def test_a_crowded_turn_of_four_rolls_agrees_with_enumeration(rules):
    state = board(rules, red=[FAR_PREY, 14, 9, 9], yellow=[27, 37, 52, YARD], turn="yellow")
    expected = enumerated(state, "red", 0, 4)
    assert 0 < expected < 1
    assert chance(state) == expected


@settings(max_examples=40)
@given(
    states(rulesets(filters=(), tokens_per_player=4, tokens_to_win=None, teams=False, **CLASSIC))
)
def test_a_token_is_safe_unless_an_opponent_just_behind_it_could_take_it(state):
    def could_take(hunter, color, token):
        goal = on(ludo.STANDARD_BOARD.square(color, state.tokens[color][token]), hunter)
        alone = [at if at == state.tokens[color][token] else YARD for at in state.tokens[color]]
        rows = {c: [YARD] * 4 for c in state.players}
        rows |= {color: alone, hunter: [min(goal - 1, 50), YARD, YARD, YARD]}
        trial = ludo.State(tokens=rows, turn=hunter, rules=state.rules)
        moves = ludo.legal_moves(trial, 1 if goal else 6)
        return any((color, token) in ludo.captures(trial, move) for move in moves)

    playing = set(state.players) - {*state.finished, *state.resigned}
    for color in playing:
        for token, position in enumerate(state.tokens[color]):
            on_track = ludo.STANDARD_BOARD.square(color, position) is not None
            hunted = on_track and any(could_take(h, color, token) for h in playing - {color})
            assert bots.is_safe(state, color, token) is not hunted


@pytest.mark.parametrize("ask", [bots.steps_to_go, bots.is_safe, bots.capture_chance])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("board", "red", 0), "expected a State"),
        ((board(), "pink", 0), "not a colour"),
        ((board(), "blue", 0), "blue is not seated"),
        ((board(), "red", -1), "red has no token -1"),
        ((board(), "red", True), "red has no token True"),
    ],
)
def test_a_question_about_no_token_is_refused(ask, arguments, message):
    with pytest.raises(ludo.InvalidStateError, match=message):
        ask(*arguments)


def test_other_mistakes_are_named():
    with pytest.raises(ludo.InvalidRulesetError):
        bots.roll_chances("ludu")
    with pytest.raises(ludo.InvalidRollError, match="from 0 to 1"):
        bots.roll_chances(off_board_chance=5)
    with pytest.raises(ludo.LudoError, match="rolls must be"):
        bots.capture_chance(board(), "red", 0, rolls=0)
