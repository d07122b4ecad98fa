"""Check that a plain install is whole: it has its data files, and `learned` plays every game."""

import sys
from importlib.resources import files
from pathlib import Path

import ludo_rules as ludo
from ludo_rules import bots, formats, variants, view, words
from ludo_rules.referee import Match

assert Path(ludo.__file__).is_relative_to(sys.prefix), f"not the installed copy: {ludo.__file__}"
assert (files(ludo) / "py.typed").is_file()
assert (files(formats) / "schemas/format-2.json").is_file()
assert len(variants.ALL) == 14

for name, rules in variants.ALL.items():
    game = bots.replay(["learned", "random"], 1, seed=1, rules=rules)
    assert game.final_state.is_over, name
    # Only weights that know the game give chances.
    assert 0 < bots.win_chances(game.initial_state)["red"] < 1, name
    assert Match.from_json(game.to_match().to_json()).state == game.final_state, name
    assert words.tell(game.moves[0], state=game.initial_state), name
    assert view.to_svg(game.final_state).startswith("<svg"), name

league = bots.league(["learned", "random"], 2, seed=1, time_limit=None)
assert [(standing.games, standing.faults) for standing in league.standings] == [(2, {})] * 2
