import pickle
from random import Random

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import ludo_rules as ludo
from ludo_rules import bots, view
from ludo_rules.envs import LudoAECEnv, LudoEnv, encode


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
        moves = ludo.legal_moves(info["state"], info["roll"])
        assert (reward, info["state"].turn) == (0, info["color"])
        assert ludo.forced_move(moves) is None
        assert list(np.flatnonzero(seen["action_mask"])) == [move.token for move in moves]
        env.step(np.int64(rng.choice(moves).token))
    return left


def play_gym(env, seed, bot=bots.random):
    """Let a bot be the agent. Return the rewards and the last step."""
    seen, info = env.reset(seed=seed)
    rng, rewards, terminated, truncated = Random(seed), [], False, False
    while not (terminated or truncated):
        assert np.array_equal(seen, encode(info["state"], info["roll"]))
        move = bots.choose(bot, info["state"], info["roll"], rng)
        seen, reward, terminated, truncated, info = env.step(move.token)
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
    left = play_aec(LudoAECEnv(players, rules), seed=1)
    assert sorted(reward for reward, *_ in left.values()) == expected
    for reward, terminated, truncated, info in left.values():
        assert (terminated, truncated) == (True, False)
        assert (reward == 1) == (info["color"] in info["state"].winners)


@pytest.mark.parametrize("seed", range(3))
def test_with_places_agents_leave_as_they_finish(seed):
    left = list(play_aec(LudoAECEnv(4, ludo.Ruleset(play_for_places=True)), seed).values())
    ranking = left[-1][-1]["state"].ranking
    rewards = {info["color"]: reward for reward, *_, info in left}
    assert [rewards[color] for color in ranking] == pytest.approx([1, 1 / 3, -1 / 3, -1])
    assert left[0][-1]["color"] == ranking[0]


def test_the_roll_limit_truncates_without_a_reward():
    left = play_aec(LudoAECEnv(3, roll_limit=100), seed=1)
    assert [step[:3] for step in left.values()] == [(0, False, True)] * 3
    rewards, terminated, truncated, _ = play_gym(LudoEnv(roll_limit=150), seed=1)
    assert (set(rewards), terminated, truncated) == ({0}, False, True)


def test_only_the_mover_sees_the_roll_and_a_mask():
    env = LudoAECEnv(2)
    env.reset(seed=1)
    (waiting,) = set(env.agents) - {env.agent_selection}
    assert not env.observe(waiting)["action_mask"].any()
    assert not env.observe(waiting)["observation"][406:412].any()
    assert env.observe(env.agent_selection)["observation"][406:412].sum() == 1


def test_masks_are_fresh_int8_arrays():
    aec, gym = LudoAECEnv(), LudoEnv()
    aec.reset(seed=1)
    gym.reset(seed=1)
    for mask in lambda: aec.last()[0]["action_mask"], gym.action_masks:
        mask()[:] = 0
        assert mask().dtype == np.int8
        assert mask().sum() >= 2


def test_an_illegal_action_moves_the_first_token_that_can_and_is_flagged():
    rules = ludo.Ruleset(tokens_per_player=3)
    wrong, right = LudoEnv(rules=rules), LudoEnv(rules=rules)
    wrong.reset(seed=1)
    first = right.reset(seed=1)[1]["action_mask"].argmax()
    forced, chosen = wrong.step(3)[-1], right.step(first)[-1]
    assert forced["state"] == chosen["state"]
    assert (forced["illegal_action"], chosen["illegal_action"]) == (True, False)

    aec = LudoAECEnv(2, rules)
    aec.reset(seed=1)
    mover = aec.agent_selection
    aec.step(3)
    assert [agent for agent, info in aec.infos.items() if info["illegal_action"]] == [mover]


@pytest.mark.parametrize("action", [4, -1, None, 1.0, True, "0", np.array([0, 1])])
def test_what_is_not_an_action_is_refused_and_changes_nothing(action):
    env = LudoEnv(render_mode="ansi")
    env.reset(seed=1)
    before = env.render()
    with pytest.raises(ludo.LudoError, match="an action is 0, 1, 2 or 3"):
        env.step(action)
    assert env.render() == before
    env.step(np.array(0))  # What a policy's predict() returns.


def test_the_agent_is_paid_once_at_the_end():
    env = LudoEnv(["random"], ludo.Ruleset(tokens_out=2))
    results = set()
    for seed in range(8):
        (*during, last), terminated, _, info = play_gym(env, seed)
        assert (set(during), terminated) == ({0}, True)
        assert last == (1 if info["state"].winner is info["color"] else -1)
        assert env.step(0)[1:3] == (0, True)
        results.add(last)
    assert results == {-1, 1}


def test_a_game_without_a_choice_ends_at_its_first_step():
    env = LudoEnv(["random"], ludo.Ruleset(tokens_per_player=1))
    assert not env.reset(seed=1)[1]["action_mask"].any()
    _, reward, terminated, *_ = env.step(2)
    assert (abs(reward), terminated) == (1, True)


def test_opponents_sit_clockwise_from_the_agent():
    seats = {}

    def spy(name):
        def bot(state, moves, rng):
            seats[name] = state.turn
            return moves[0]

        return bot

    play_gym(LudoEnv([spy("a"), spy("b"), spy("c")], color="yellow"), seed=1)
    assert seats == {"a": "blue", "b": "red", "c": "green"}


def test_the_agent_takes_every_seat_unless_it_is_given_one():
    env = LudoEnv(["random", "random"])
    assert {env.reset(seed=seed)[1]["color"] for seed in range(20)} == {"red", "green", "yellow"}


def test_a_seed_repeats_an_episode_and_the_next_reset_moves_on():
    env = LudoEnv(["random"])
    assert play_gym(env, seed=3)[-1]["state"] == play_gym(env, seed=3)[-1]["state"]
    assert len({env.reset()[1]["state"] for _ in range(5)}) > 1


def test_an_environment_pickles_in_the_middle_of_a_game():
    env = LudoEnv()
    env.reset(seed=1)
    assert pickle.loads(pickle.dumps(env)).step(0)[-1]["state"] == env.step(0)[-1]["state"]


def test_vector_environments_stack_the_masks():
    envs = gymnasium.make_vec("Ludo-v0", 2, opponents=["random"])
    _, info = envs.reset(seed=1)
    finished = 0
    for _ in range(150):
        _, _, terminated, _, info = envs.step(info["action_mask"].argmax(axis=1))
        assert not info["illegal_action"].any()
        finished += terminated.sum()
    assert finished >= 2


def test_every_render_mode_shows_the_position(capsys):
    shown = {}
    for mode in LudoEnv.metadata["render_modes"]:
        env = LudoEnv(render_mode=mode)
        _, info = env.reset(seed=1)
        shown[mode] = env.render()
    state, roll = info["state"], info["roll"]
    assert shown["ansi"] == view.to_text(state, roll=roll)
    assert capsys.readouterr().out.count(shown["ansi"]) == 2  # On reset, and when asked.
    assert shown["svg"] == view.to_svg(state, moves=ludo.legal_moves(state, roll))
    assert shown["rgb_array"].shape == (480, 480, 3)
    row, column = view.Grid().cell("red", state.tokens["red"][3], 3)
    red, green, blue = map(int, shown["rgb_array"][32 * row + 12, 32 * column + 21])
    assert red > 2 * max(green, blue)


def test_the_aec_environment_renders_too():
    env = LudoAECEnv(render_mode="ansi")
    env.reset(seed=1)
    info = env.last()[-1]
    assert env.render() == view.to_text(info["state"], roll=info["roll"])


@pytest.mark.parametrize("env", [LudoEnv, LudoAECEnv])
def test_a_step_before_a_reset_says_so(env):
    with pytest.raises(ResetNeeded):
        env().step(0)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: LudoEnv("random"), "a list of 1, 2 or 3 bots"),
        (lambda: LudoEnv([]), "a list of 1, 2 or 3 bots"),
        (lambda: LudoEnv(["randon"]), "did you mean 'random'"),
        (lambda: LudoEnv(["random"], color="green"), "green is not seated"),
        (lambda: LudoEnv(roll_limit=0), "roll_limit must be"),
        (lambda: LudoEnv(rules="ludu"), "Ruleset"),
        (lambda: LudoAECEnv(render_mode="png"), "render_mode must be"),
        (lambda: LudoAECEnv(2).action_space("player_2"), "is not an agent"),
    ],
)
def test_a_mistake_is_named(make, message):
    with pytest.raises(ludo.LudoError, match=message):
        make()
