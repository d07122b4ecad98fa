"""The checkers that PettingZoo and Gymnasium publish."""

import gymnasium
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import ludo_rules as ludo
from ludo_rules import variants
from ludo_rules.envs import LudoAECEnv, LudoAECEnvV1, LudoEnv

RULES = {
    "online": ludo.ONLINE,
    "ludu": ludo.LUDU,
    "teams": ludo.Ruleset(teams=True),
    "places": ludo.Ruleset(play_for_places=True),
    "no choices": ludo.Ruleset(tokens_per_player=1),
}
NEWER = {name: variants.ALL[name] for name in ("six", "ghanaian", "nigerian")}
CASES = {f"v0 {name}": (0, rules) for name, rules in RULES.items()} | {
    f"v1 {name}": (1, rules) for name, rules in (RULES | NEWER).items()
}
each_ruleset = pytest.mark.parametrize(("version", "rules"), CASES.values(), ids=CASES)
AEC = [LudoAECEnv, LudoAECEnvV1]


# PettingZoo says these of every masked environment that is not on its own list.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent)")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@each_ruleset
def test_the_aec_environment_passes_api_test(version, rules, capsys):
    api_test(AEC[version](4, rules), num_cycles=1000)
    assert "Passed API test" in capsys.readouterr().out


@each_ruleset
def test_the_aec_environment_passes_seed_test(version, rules):
    seed_test(lambda: AEC[version](4, rules), num_cycles=500 if version == 0 else 20)


@pytest.mark.filterwarnings("error", "ignore:.*Ludo-v0 is out of date")
@each_ruleset
def test_the_gymnasium_environment_passes_check_env(version, rules):
    check_env(gymnasium.make(f"Ludo-v{version}", rules=rules).unwrapped)


def test_gymnasium_imports_the_module_that_an_id_names():
    assert isinstance(gymnasium.make("ludo_rules.envs:Ludo-v0").unwrapped, LudoEnv)


@pytest.mark.skipif(not hasattr(pettingzoo, "make"), reason="this PettingZoo has no registry")
@pytest.mark.parametrize("name", ["ludo_v0", "ludo_v1"])
def test_pettingzoo_makes_the_environment_from_its_id(name):
    env = pettingzoo.make("aec", name, players=2)
    assert env.possible_agents == ["player_0", "player_1"]
    assert str(env) == name
