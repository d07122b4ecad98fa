"""Files of weights for tests."""

import json
from functools import cache
from importlib import resources
from random import Random

from ludo_rules import bots
from ludo_rules.bots._network.weights import TABLES

SHIPPED = resources.files(bots).joinpath("_network", "weights.json")


@cache
def noise(token=8, player=6, table=5):
    """Return the text of random weights. Rows differ widely, so one that is out of place shows."""
    rng, shipped = Random(1), json.loads(SHIPPED.read_bytes())
    counts = {"token": token, "player": player, "table": table, "one": 1}

    def row(layer):
        return [rng.randint(-350, 400) for _ in range(counts[layer])]

    weights = {
        name: [row(layer) for _ in range(counts[rows])]
        if rows in counts
        else {feature: row(layer) for feature in shipped[name]}
        for name, (rows, layer) in TABLES.items()
    }
    return json.dumps(weights)


def noisy_bot(folder):
    (folder / "noise.json").write_text(noise())
    return bots.Learned(folder / "noise.json")
