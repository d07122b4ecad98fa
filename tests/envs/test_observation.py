import json
import pickle
from pathlib import Path
from random import Random

import attrs
import numpy as np
import pytest
from extra_rules.arrows import ARROWS
from extra_rules.missed_capture import MISSED_CAPTURE
from extra_rules.pair_moves import PAIR_MOVES
from hypothesis import given, settings
from hypothesis import strategies as st

import ludo_rules as ludo
from ludo_rules import HOME, bots, variants, view
from ludo_rules.envs import LudoAECEnvV1, LudoEnvV1, as_bot, observe
from ludo_rules.testing import rulesets, states
from tests.core.table import board, on

# The manual's names for the numbers of an action, in its order.
COLUMNS = (
    *("legal", "progress before", "progress after", "enters", "home", "captures", "captured"),
    *("safe before", "safe after", "danger before", "danger after", "at risk", "again"),
    *("finishes", "more"),
)


def anywhere(state, die):
    """Let the first token go to any of twenty positions."""
    return [(0, [target]) for target in range(20) if target != state.tokens[state.turn][0]]


TELEPORTS = ludo.Ruleset(extra_rules=[ludo.Rule("anywhere", moves=anywhere)])
GAMES = {
    **variants.ALL,
    "house rules": attrs.evolve(ludo.LUDU, extra_rules=[PAIR_MOVES, MISSED_CAPTURE]),
    "arrows": ludo.Ruleset(extra_rules=[ARROWS]),
}


def rows(state, roll):
    """What is not 0 in each of the first four actions."""
    table = observe(state, roll)[0][: 4 * len(COLUMNS)].reshape(4, -1)
    return [{name: x for name, x in zip(COLUMNS, row, strict=True) if x} for row in table]


def progress(position):
    return (position + 1) / 57


def test_each_action_tells_what_its_move_does_with_the_leading_token_first():
    # Red's 10 is in front of two of yellow's. With a 6, red's 16 captures and its 50 comes home.
    state = board(red=[10, ludo.YARD, 50, 16], yellow=[on(n, "yellow") for n in (7, 9, 22)])
    every = {"legal": 1, "again": 1}
    at_risk = {"at risk": 2 / 6 * progress(10)}
    assert rows(state, 6) == [
        pytest.approx(every | row)
        for row in [
            {"progress before": progress(50), "progress after": 1, "home": 1, "safe after": 1}
            | at_risk,
            {"progress before": progress(16), "progress after": progress(22), "captures": 1}
            | {"captured": progress(48)}
            | at_risk,
            {"progress before": progress(10), "progress after": progress(16)}
            | {"danger before": 2 / 6},
            {"progress after": progress(0), "enters": 1, "safe before": 1, "safe after": 1}
            | at_risk,
        ]
    ]


def test_the_seats_follow_clockwise_from_the_agent_and_then_the_roll():
    state = board(green=[3, HOME, 10], red=[20], turn="green", sixes=1)
    seen = observe(state, 2)[0]
    green, yellow, blue, red = seen[60:152].reshape(4, 23)
    in_yard = [0, 1, 0, 0, 0]
    assert list(green) == pytest.approx(
        [1, 1, 0, 1, 0, 1, 0, 0, progress(10), 0, 0, 11 / 52, 1 / 6]  # noqa: RUF005
        + [progress(3), 0, 0, 4 / 52, 0, *in_yard]
    )
    assert list(yellow) == [1, 0, 0, *in_yard * 4]
    assert not blue.any()
    assert list(red) == pytest.approx([1, 0, 0, progress(20), 0, 0, 8 / 52, 1 / 6, *in_yard * 3])
    assert list(seen[152:]) == [0, 1, 0, 0, 0, 0, 0.5, 0]


@pytest.mark.parametrize(
    ("rules", "red", "hunter", "danger"),
    [
        (ludo.LUDU, 10, 12, 0),
        (variants.GHANAIAN, 10, 12, 1 / 6),
        (variants.JAMAICAN, 10, 3, 6 / 36),  # Both dice make 7.
        (variants.JAMAICAN, 10, 8, 12 / 36),  # A 2 on either die, or two 1s.
        (variants.DANISH, 17, 9, 1 / 6),  # A 2 to the star on 11, and a jump.
        (variants.CAPTURE_FIRST, 27, 23, 1 / 6),  # Yellow goes by its column.
        (ludo.ONLINE, 27, 23, 0),
    ],
)
def test_danger_comes_from_wherever_the_rules_allow(rules, red, hunter, danger):
    state = board(rules, red=[red, 1], yellow=[on(hunter, "yellow")])
    state = attrs.evolve(state, tokens={**state.tokens, "yellow": [on(hunter, "yellow")] * 4})
    roll = 1 if rules.dice == 1 else (1, 1)
    seats = observe(state, roll)[0][-100:-8]
    assert seats[7] == pytest.approx(danger)


@pytest.mark.slow
@settings(max_examples=12)
@given(states(rulesets()), st.integers(0, 2**32))
def test_a_token_shows_as_safe_if_and_only_if_it_is(state, seed):
    env = LudoAECEnvV1(state.players, state.rules)
    env.reset(seed=seed, options={"state": state})
    for _ in range(10):
        seen = env.last()[0]["observation"]
        for action, move in enumerate(env.moves[:3]):
            moved = {(step.color, step.token) for step in move.steps}
            safe = [
                np.mean([bots.is_safe(moment, *token) for token in moved])
                for moment in (env.game, ludo.apply(env.game, move))
            ]
            assert list(seen[15 * action + 7 :][:2]) == pytest.approx(safe)
        if env.moves:
            env.step(0)


def test_the_ten_games_of_0_2_look_as_they_did():
    """The file has the sum of these observations in release 0.2, which policies were trained on."""
    sums = json.loads((Path(__file__).parents[1] / "data" / "observations-0.2.json").read_text())
    assert len(sums) == 10
    for name, expected in sums.items():
        env = LudoEnvV1(["random"] * 2, name)
        env.reset(seed=1)
        total = sum(env.step(step % 2)[0].astype(float) for step in range(40))
        assert list(total) == pytest.approx(expected, abs=0.001), name


def test_the_bank_shows_and_each_choice_plays_all_of_it():
    seen, mask = observe(board(variants.BANKED, red=[10, HOME, HOME, 30], sixes=1), 2)
    assert (seen.shape, mask.sum()) == ((340,), 4)
    assert list(seen[-8:]) == [0, 1, 0, 0, 0, 0, 0.5, 0]
    assert list(seen[1:3]) == pytest.approx([progress(30), progress(38)])


def test_a_partners_tokens_are_choices_too():
    rules = ludo.Ruleset(teams=True, partner_tokens="always")
    state = board(rules, red=[3], yellow=[HOME, HOME, HOME, 54], green=[], blue=[])
    partners, own, *rest = rows(state, 2)
    assert (partners["finishes"], partners["home"], rest) == (1, 1, [{}, {}])
    assert own["progress after"] == pytest.approx(progress(5))
    assert observe(state, 2)[1].tolist() == [1, 1, 0, 0, 0, 0, 0, 0]


def test_scores_and_turns_left_follow_the_roll_and_a_capture_to_the_start_shows():
    tokens = {"red": [0, 0, 10, HOME], "yellow": [0, 0, 0, on(12, "yellow")]}
    state = board(variants.POINTS, **tokens, turns={"red": 6, "yellow": 18})
    scores, turns_left = observe(state, 2)[0][160:].reshape(2, 4)
    assert list(scores) == pytest.approx([(10 + 112) / 448, 0, 38 / 448, 0])
    assert list(turns_left) == [0.75, 0, 0.25, 0]
    assert rows(state, 2)[0]["captured"] == pytest.approx(38 / 57)


def test_the_token_that_a_third_six_would_send_back_shows():
    state = board(variants.SPANISH, red=[3, 35], sixes=2, last_moved=("red", 1))
    assert observe(state, 1)[0][-1] == 0.5


def test_a_roll_that_cannot_be_played_describes_no_action():
    seen, mask = observe(ludo.new_game(), 3)
    assert (seen[:60].any(), mask.tolist()) == (False, [1, 0, 0, 0])
    with pytest.raises(ludo.InvalidRollError):
        observe(ludo.new_game(), 7)
    with pytest.raises(ludo.InvalidStateError):
        observe("red", 6)


def test_a_kick_is_an_action_of_its_own():
    state = board(variants.GHANAIAN, red=[10], yellow=[on(8, "yellow")])
    forwards, back, *rest = rows(state, 2)
    assert (forwards["progress after"], back["progress after"]) == pytest.approx([13 / 57, 9 / 57])
    assert ("captures" in forwards, "captures" in back, rest) == (False, True, [{}, {}])


def test_the_winning_move_shows():
    rules = ludo.Ruleset(tokens_to_win=1)
    wins, walks, *_ = rows(board(rules, red=[3, 54]), 2)
    assert ("finishes" in wins, "again" in wins, "finishes" in walks) == (True, False, False)


@pytest.mark.parametrize("roll", [4, (4, 2)])
def test_an_observation_depends_on_neither_the_seat_nor_the_numbers_of_the_tokens(roll):
    rules = variants.GHANAIAN if roll == 4 else variants.NIGERIAN
    as_red = board(rules, red=[3, 20, 5], green=[9, 3], blue=[40])
    as_blue = board(rules, blue=[20, -1, 5, 3], red=[3, 9], green=[], yellow=[40], turn="blue")
    assert np.array_equal(observe(as_red, roll)[0], observe(as_blue, roll)[0])


def outcomes(state, roll, taken=()):
    """Every state that some run of legal actions leads to."""
    waiting = iter(taken)

    def policy(observation, mask):
        action = next(waiting, None)
        if action is None:
            raise LookupError(np.flatnonzero(mask))
        return action

    try:
        return [ludo.apply(state, bots.choose(as_bot(policy), state, roll, Random())).canonical()]
    except LookupError as asked:
        return [end for action in asked.args[0] for end in outcomes(state, roll, (*taken, action))]


@pytest.mark.slow
@settings(max_examples=10)
@given(states(rulesets()), st.integers(0, 2**32))
def test_the_actions_reach_every_real_choice_once_under_any_rules(state, seed):
    roll = ludo.Dice(seed).throw(state.rules)
    expected = [after.canonical() for _, after in ludo.successors(state, roll)]
    found = outcomes(state, roll)
    assert (set(found), len(found)) == (set(expected), len(expected))


def test_where_choices_outnumber_the_actions_the_last_action_shows_the_rest():
    state = board(TELEPORTS, red=[30])
    assert sorted(end.tokens["red"][-1] for end in outcomes(state, 1)) == [*range(20), 31]

    env = LudoEnvV1(["random"], TELEPORTS)
    seen, _ = env.reset(seed=1, options={"state": state})
    rest = env.moves[7:]
    assert list(seen[7 * 15 : 8 * 15]) == [1, *[0] * 13, 1]
    assert env.step(7)[1:4] == (0, False, False)
    assert (env.game, env.moves) == (state, rest)


def is_numbers(info):
    return all(np.asarray(value).dtype.kind in "biuf" for value in info.values())


@pytest.mark.parametrize("rules", GAMES.values(), ids=GAMES)
def test_an_agent_plays_every_game_to_its_end(rules):
    env = LudoEnvV1(["random"] * (rules.board.arms - 1), rules)
    seen, info = env.reset(seed=1)
    rng, terminated, truncated = Random(1), False, False
    while not (terminated or truncated):
        assert seen in env.observation_space
        assert is_numbers(info)
        assert env.game.turn.seat == info["seat"]
        assert info["action_mask"].sum() == min(len(env.moves), env.action_space.n) > 1
        action = rng.choice(np.flatnonzero(info["action_mask"]))
        seen, reward, terminated, truncated, info = env.step(action)
    assert terminated
    assert reward == (1 if info["seat"] in [color.seat for color in env.game.winners] else -1)


@pytest.mark.parametrize("name", ["german", "jamaican"])
def test_a_policy_sees_and_does_the_same_as_a_bot_and_in_the_environment(name):
    env = LudoAECEnvV1(2, variants.ALL[name])
    env.reset(seed=1)
    for _ in range(15):
        state, moves, seen = env.game, env.moves, env.last()[0]["observation"]
        assert np.array_equal(seen, observe(state, moves[0].throw)[0])
        assert bots.choose(as_bot(lambda *_: 1), state, moves[0].throw, Random()) == moves[1]
        env.step(1)


def test_with_places_all_agents_leave_together_and_are_paid_for_their_places():
    env = LudoAECEnvV1(5, attrs.evolve(variants.FIVE, play_for_places=True, tokens_to_win=1))
    env.reset(seed=1)
    while env.moves:
        assert not any([*env.terminations.values(), *env.rewards.values()])
        assert all(map(is_numbers, env.infos.values()))
        env.step(0)
    assert all(env.terminations.values())
    paid = [env.rewards[f"player_{color.seat}"] for color in env.game.ranking]
    assert paid == [1, 0.5, 0, -0.5, -1]


@pytest.mark.parametrize(
    "arguments", [{"rules": ludo.Ruleset(tokens_per_player=1)}, {"roll_limit": 1}]
)
def test_a_game_without_a_choice_still_offers_an_action(arguments):
    env = LudoEnvV1(["random"], **arguments)
    assert list(env.reset(seed=1)[1]["action_mask"]) == [1, 0, 0, 0]
    _, reward, terminated, truncated, info = env.step(0)
    expected = (0, False, True) if "roll_limit" in arguments else (1, True, False)
    assert (abs(reward), terminated, truncated) == expected
    assert (info["action_mask"].any(), info["illegal_action"]) == (True, False)

    aec = LudoAECEnvV1(2, **arguments)
    aec.reset(seed=1)
    assert list(aec.last()[0]["action_mask"]) == [1, 0, 0, 0]


def test_a_masked_action_takes_the_first_and_is_flagged():
    wrong, right = (LudoEnvV1(["random"], ludo.Ruleset(tokens_per_player=3)) for _ in range(2))
    wrong.reset(seed=1)
    right.reset(seed=1)
    flags = wrong.step(3)[-1]["illegal_action"], right.step(0)[-1]["illegal_action"]
    assert (flags, wrong.game) == ((True, False), right.game)


def test_opponents_may_use_any_method_of_their_generator_and_a_seed_repeats_them():
    def game(seed):
        env = LudoEnvV1([lambda state, moves, rng: rng.choice(rng.sample(moves, 2))])
        env.reset(seed=seed)
        for _ in range(20):
            env.step(0)
        return env.game

    assert game(1) == game(1) != game(2)


def leader_first(observation, mask):
    return np.array(0)


def test_a_policy_enters_a_tournament_under_its_own_name():
    bot = pickle.loads(pickle.dumps(as_bot(leader_first)))
    assert "leader_first" in str(bots.tournament([bot, "random"], games=2, seed=1))


def test_a_policy_that_is_none_or_takes_a_masked_action_is_refused():
    with pytest.raises(ludo.LudoError, match="a policy is a function"):
        as_bot("model.zip")
    with pytest.raises(ludo.LudoError, match="an action is 0 or 1, not 2"):
        bots.choose(as_bot(lambda *_: 2), board(red=[1, 2]), 1, Random())


@pytest.mark.parametrize("rules", [*variants.ALL.values(), ludo.Ruleset(board={"arm_length": 7})])
def test_every_game_is_rendered_in_every_mode(rules):
    shown = {}
    for mode in "ansi", "svg", "rgb_array":
        env = LudoAECEnvV1(rules.board.arms, rules, render_mode=mode)
        env.reset(seed=1)
        shown[mode] = env.render()
    assert shown["ansi"] == view.to_text(env.game, roll=env.moves[0].throw)
    assert shown["svg"] == view.to_svg(env.game, moves=env.moves)
    for (x, y), stack in view.Layout(rules.board).stacks(env.game).items():
        disc = shown["rgb_array"][int(32 * y) - 8 :, int(32 * x) - 8 :][:16, :16].reshape(-1, 3)
        assert {view.HUES[color] for color, _ in stack} <= {f"#{bytes(p).hex()}" for p in disc}
