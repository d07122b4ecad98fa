import copy
import pickle
from random import Random

import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import ludo_rules as ludo
from ludo_rules import HOME, view
from ludo_rules.envs import LudoAECEnvV1, LudoEnvV1
from tests.core.table import board

each_kind = pytest.mark.parametrize("kind", [LudoEnvV1, LudoAECEnvV1])


def play_aec(env, seed):
    """Play at random. Return each agent's last step, in the order in which they leave."""
    env.reset(seed=seed)
    rng, left = Random(seed), {}
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, info = env.last()
        if terminated or truncated:
            left[agent] = reward, terminated, truncated, info
            env.step(None)
            continue
        assert (reward, env.game.turn.seat) == (0, info["seat"])
        assert seen["action_mask"].sum() == len(env.moves) > 1
        env.step(np.int64(rng.randrange(len(env.moves))))
    return left


def play_gym(env, seed):
    """Play at random. Return the rewards and the last step."""
    env.reset(seed=seed)
    rng, rewards, terminated, truncated = Random(seed), [], False, False
    while not (terminated or truncated):
        _, reward, terminated, truncated, info = env.step(rng.randrange(len(env.moves)))
        assert not info["illegal_action"]
        rewards.append(reward)
    return rewards, terminated, truncated, info


@pytest.mark.parametrize(
    ("players", "rules", "expected"),
    [
        (2, ludo.LUDU, [-1, 1]),
        (4, ludo.ONLINE, [-1, -1, -1, 1]),
        (4, ludo.Ruleset(teams=True), [-1, -1, 1, 1]),
    ],
)
def test_winners_get_one_and_losers_minus_one(players, rules, expected):
    left = play_aec(env := LudoAECEnvV1(players, rules), seed=1)
    assert sorted(reward for reward, *_ in left.values()) == expected
    for reward, terminated, truncated, info in left.values():
        assert (terminated, truncated) == (True, False)
        assert (reward == 1) == (info["seat"] in [color.seat for color in env.game.winners])


def test_the_roll_limit_truncates_without_a_reward():
    left = play_aec(LudoAECEnvV1(3, roll_limit=100), seed=1)
    assert [step[:3] for step in left.values()] == [(0, False, True)] * 3
    rewards, terminated, truncated, _ = play_gym(LudoEnvV1(roll_limit=150), seed=1)
    assert (set(rewards), terminated, truncated) == ({0}, False, True)


def test_only_the_mover_sees_the_roll_and_a_mask():
    env = LudoAECEnvV1(2)
    env.reset(seed=1)
    (waiting,) = set(env.agents) - {env.agent_selection}
    assert not env.observe(waiting)["action_mask"].any()
    assert not env.observe(waiting)["observation"][-8:-2].any()
    assert env.observe(env.agent_selection)["observation"][-8:-2].sum() == 1


def test_masks_are_fresh_int8_arrays():
    aec, gym = LudoAECEnvV1(), LudoEnvV1()
    aec.reset(seed=1)
    gym.reset(seed=1)
    for mask in lambda: aec.last()[0]["action_mask"], gym.action_masks:
        mask()[:] = 0
        assert mask().dtype == np.int8
        assert mask().sum() >= 2


def test_only_the_agent_who_took_a_masked_action_is_flagged():
    aec = LudoAECEnvV1(2, ludo.Ruleset(tokens_per_player=3))
    aec.reset(seed=1)
    mover = aec.agent_selection
    aec.step(3)
    assert [agent for agent, info in aec.infos.items() if info["illegal_action"]] == [mover]


@pytest.mark.parametrize("action", [4, -1, None, 1.0, True, "0", np.array([0, 1])])
def test_what_is_not_an_action_is_refused_and_changes_nothing(action):
    env = LudoEnvV1(render_mode="ansi")
    env.reset(seed=1)
    before = env.render()
    with pytest.raises(ludo.LudoError, match="an action is 0, 1, 2 or 3"):
        env.step(action)
    assert env.render() == before
    env.step(np.array(0))  # What a policy's predict() returns.


def test_the_agent_is_paid_once_at_the_end():
    env = LudoEnvV1(["random"], ludo.Ruleset(tokens_out=2))
    results = set()
    for seed in range(8):
        (*during, last), terminated, _, info = play_gym(env, seed)
        assert (set(during), terminated) == ({0}, True)
        assert last == (1 if env.game.winner.seat == info["seat"] else -1)
        assert env.step(0)[1:3] == (0, True)
        results.add(last)
    assert results == {-1, 1}


def test_opponents_sit_clockwise_from_the_agent():
    seats = {}

    def spy(name):
        def bot(state, moves, rng):
            seats[name] = state.turn
            return moves[0]

        return bot

    play_gym(LudoEnvV1([spy("a"), spy("b"), spy("c")], color="yellow"), seed=1)
    assert seats == {"a": "blue", "b": "red", "c": "green"}


def test_the_agent_takes_every_seat_unless_it_is_given_one():
    env = LudoEnvV1(["random", "random"])
    assert {env.reset(seed=seed)[1]["seat"] for seed in range(20)} == {0, 1, 2}


def test_a_seed_repeats_an_episode_and_the_next_reset_moves_on():
    env = LudoEnvV1(["random"])
    ends = [play_gym(env, seed=3) and env.game for _ in range(2)]
    assert ends[0] == ends[1]
    assert len({env.reset() and env.game for _ in range(5)}) > 1


def for_two(kind, rules=ludo.ONLINE, **arguments):
    return kind(["random"] if kind is LudoEnvV1 else 2, rules, **arguments)


def after_steps(env, steps):
    for _ in range(steps):
        env.step(0)
    return env.game


@each_kind
def test_a_reset_starts_from_the_state_in_its_options_and_the_next_does_not(kind):
    state = ludo.State(tokens={"green": [1, 2, 3, 4], "blue": [HOME, 5, 6, 7]}, turn="blue")
    env = for_two(kind)
    env.reset(seed=1, options={"state": state})
    assert env.game == state
    assert after_steps(env, 1).tokens["blue"] != state.tokens["blue"]
    env.reset()
    assert env.game.players == ("red", "yellow")


def test_an_agent_with_a_colour_keeps_it_in_a_given_state():
    env = for_two(LudoEnvV1, color="yellow")
    env.reset(seed=1, options={"state": board(red=[1, 2], yellow=[1, 2])})
    assert (env.game.turn, env.game.tokens["yellow"]) == ("yellow", (1, 2, -1, -1))
    with pytest.raises(ludo.LudoError, match="yellow is not seated"):
        env.reset(options={"state": ludo.new_game(["red", "blue"])})


@each_kind
@pytest.mark.parametrize(
    ("state", "message"),
    [
        ("red:1", "expected a State"),
        (ludo.new_game(3), "seats 2 players, and the state has 3"),
        (ludo.new_game(2, ludo.LUDU), "the state is under Ruleset.blocks=True"),
        (ludo.resign(ludo.new_game(2), "red"), "a game that is over"),
    ],
)
def test_a_state_that_does_not_fit_is_refused_and_the_game_goes_on(kind, state, message):
    env, untouched = for_two(kind), for_two(kind)
    env.reset(seed=1)
    untouched.reset(seed=1)
    with pytest.raises(ludo.LudoError, match=message):
        env.reset(seed=2, options={"state": state})
    assert after_steps(env, 3) == after_steps(untouched, 3)


@each_kind
def test_a_copy_repeats_the_future_until_its_generator_is_replaced(kind):
    env = for_two(kind)
    env.reset(seed=1)

    def imagined(seed):
        twin = copy.deepcopy(env)
        twin.np_random = np.random.default_rng(seed)
        return after_steps(twin, 5)

    futures = [imagined(seed) for seed in (1, 2, 3)]
    assert imagined(1) == futures[0]
    copies = [
        after_steps(twin, 5) for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env)))
    ]
    real = after_steps(env, 5)
    assert copies == [real, real]
    assert len({real, *futures}) == 4


@each_kind
def test_a_die_leaves_the_board_as_often_as_asked(kind):
    def is_still_the_opening(chance):
        env = for_two(kind, ludo.LUDU, off_board_chance=chance, roll_limit=100)
        env.reset(seed=1)
        return env.game.tokens == ludo.new_game(2).tokens

    assert [is_still_the_opening(chance) for chance in (0, 0.5, 1)] == [False, False, True]
    with pytest.raises(ludo.InvalidRollError, match="off_board_chance must be"):
        for_two(kind, off_board_chance=1.5)


def test_every_render_mode_shows_the_position(capsys):
    shown = {}
    for mode in LudoEnvV1.metadata["render_modes"]:
        env = LudoEnvV1(render_mode=mode)
        env.reset(seed=1)
        shown[mode] = env.render()
    state, roll = env.game, env.moves[0].throw
    assert shown["ansi"] == view.to_text(state, roll=roll)
    assert capsys.readouterr().out.count(shown["ansi"]) == 2  # On reset, and when asked.
    assert shown["svg"] == view.to_svg(state, moves=env.moves)
    assert shown["rgb_array"].shape == (480, 480, 3)


@pytest.mark.parametrize("env", [LudoEnvV1, LudoAECEnvV1])
def test_a_step_before_a_reset_says_so(env):
    with pytest.raises(ResetNeeded):
        env().step(0)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: LudoEnvV1("random"), "a list of 1, 2 or 3 bots"),
        (lambda: LudoEnvV1([]), "a list of 1, 2 or 3 bots"),
        (lambda: LudoEnvV1(["randon"]), "did you mean 'random'"),
        (lambda: LudoEnvV1(["random"], color="green"), "green is not seated"),
        (lambda: LudoEnvV1(roll_limit=0), "roll_limit must be"),
        (lambda: LudoEnvV1(rules="ludo"), "did you mean 'ludu'"),
        (lambda: LudoAECEnvV1(rules=None), "Ruleset"),
        (lambda: LudoAECEnvV1(render_mode="png"), "render_mode must be"),
        (lambda: LudoAECEnvV1(2).action_space("player_2"), "is not an agent"),
    ],
)
def test_a_mistake_is_named(make, message):
    with pytest.raises(ludo.LudoError, match=message):
        make()
