"""The checkers that PettingZoo and Gymnasium publish."""

import gymnasium
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import ludo_rules as ludo
from ludo_rules import variants
from ludo_rules.envs import LudoAECEnvV1, LudoEnvV1

RULES = {
    "online": ludo.ONLINE,
    "ludu": ludo.LUDU,
    "teams": ludo.Ruleset(teams=True),
    "places": ludo.Ruleset(play_for_places=True),
    "no choices": ludo.Ruleset(tokens_per_player=1),
}
RULES |= {name: variants.ALL[name] for name in ("six", "ghanaian", "nigerian")}
each_ruleset = pytest.mark.parametrize("rules", RULES.values(), ids=RULES)


# PettingZoo says these of every masked environment that is not on its own list.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent)")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@each_ruleset
def test_the_aec_environment_passes_api_test(rules, capsys):
    api_test(LudoAECEnvV1(4, rules), num_cycles=1000)
    assert "Passed API test" in capsys.readouterr().out


@each_ruleset
def test_the_aec_environment_passes_seed_test(rules):
    seed_test(lambda: LudoAECEnvV1(4, rules), num_cycles=20)


@pytest.mark.filterwarnings("error")
@each_ruleset
def test_the_gymnasium_environment_passes_check_env(rules):
    check_env(gymnasium.make("Ludo-v1", rules=rules).unwrapped)


def test_gymnasium_imports_the_module_that_an_id_names():
    assert isinstance(gymnasium.make("ludo_rules.envs:Ludo-v1").unwrapped, LudoEnvV1)


@pytest.mark.skipif(not hasattr(pettingzoo, "make"), reason="this PettingZoo has no registry")
def test_pettingzoo_makes_the_environment_from_its_id():
    env = pettingzoo.make("aec", "ludo_v1", players=2)
    assert env.possible_agents == ["player_0", "player_1"]
    assert str(env) == "ludo_v1"
