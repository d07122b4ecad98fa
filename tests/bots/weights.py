"""Files of weights for tests."""

import gzip
import json
from functools import cache
from importlib import resources
from pathlib import Path
from random import Random

from ludo_rules import bots
from ludo_rules._network.weights import TABLES

SHIPPED = {
    name: resources.files("ludo_rules._network").joinpath(f"{name}.json")
    for name in ("classic", "kicks", "variants", "timed")
}
OLD = Path(__file__).parents[1] / "data" / "bots-0.2"


@cache
def noise(token=8, player=6, table=5):
    """Return the text of random weights. Rows differ widely, so one that is out of place shows."""
    rng, files = Random(1), [json.loads(path.read_bytes()) for path in SHIPPED.values()]
    counts = {"token": token, "player": player, "table": table, "one": 1}

    def row(layer):
        return [rng.randint(-350, 400) for _ in range(counts[layer])]

    weights = {
        name: [row(layer) for _ in range(counts[rows])]
        if rows in counts
        else {feature: row(layer) for file in files for feature in file[name]}
        for name, (rows, layer) in TABLES.items()
    }
    return json.dumps({"format": 2, **weights})


def noisy_bot(folder):
    (folder / "noise.json").write_text(noise())
    return bots.Learned(folder / "noise.json")


def old_bot(folder):
    """The weights that came with release 0.2.0."""
    (folder / "old.json").write_bytes(gzip.decompress((OLD / "weights.json.gz").read_bytes()))
    return bots.Learned(folder / "old.json")
