import random
from itertools import permutations
from pathlib import Path

import attrs
import extra_rules
import pytest
from extra_rules.arrows import ARROWS
from extra_rules.missed_capture import MISSED_CAPTURE
from extra_rules.pair_moves import PAIR_MOVES
from extra_rules.third_six_undoes import THIRD_SIX_UNDOES
from house_rules import MERCY

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Ruleset, formats, variants
from ludo_rules.referee import Match

from ..core.table import board, events, follow, on, play, targets

EVERY = [THIRD_SIX_UNDOES, MISSED_CAPTURE, PAIR_MOVES, ARROWS]


def y(square):
    return on(square, "yellow")


def test_a_third_six_undoes_the_whole_turn_captures_included():
    rules = Ruleset(extra_rules=[THIRD_SIX_UNDOES], capture_first=True)
    state = start = board(rules, red=[1], yellow=[y(3)])
    for roll, token in (2, 0), (6, 1), (6, 0), (6, None):
        state = play(state, roll, token)
    assert (state.tokens, state.has_captured, state.turn) == (start.tokens, (), "yellow")


def test_it_leaves_earlier_turns_alone():
    state = play(play(board(Ruleset(extra_rules=[THIRD_SIX_UNDOES]), red=[1]), 2, 0), 2)
    assert play(play(play(state, 6, 0), 6, 0), 6).tokens["red"][0] == 3


def test_a_missed_capture_costs_the_token_that_could_have_made_it():
    state = board(Ruleset(extra_rules=[MISSED_CAPTURE]), red=[1, 20], yellow=[y(3)])
    assert play(state, 2, 1).tokens["red"][:2] == (YARD, 22)
    assert play(state, 2, 0).tokens["red"][:2] == (3, 20)
    assert play(state, 1, 1).tokens["red"][:2] == (1, 21)


def test_a_pair_moves_together_by_half_an_even_roll():
    state = board(Ruleset(extra_rules=[PAIR_MOVES]), red=[4, 4, 9], yellow=[y(6)])
    assert (targets(state, 4), targets(state, 3), targets(state, 4, token=2)) == ([8, 6], [7], [13])
    assert play(state, 4, 1, target=6).tokens == board(red=[6, 6, 9]).tokens
    assert play(board(state.rules, red=[55, 55, HOME, HOME]), 2, 0).winner == "red"


def test_a_partners_pair_moves_together_too():
    rules = Ruleset(teams=True, partner_tokens="always", extra_rules=[PAIR_MOVES])
    state = board(rules, red=[10, 30], green=[], yellow=[10, 10], blue=[])
    after = play(state, 4, 1, color="yellow", target=12)
    assert (after.tokens["red"][:2], after.tokens["yellow"][:2]) == ((10, 30), (12, 12))


def test_a_turn_that_is_skipped_is_not_undone_later():
    state = play(board(Ruleset(extra_rules=[THIRD_SIX_UNDOES]), red=[1]), 6, 0)
    state = ludo.skip_turn(ludo.skip_turn(state))
    assert play(play(play(state, 6, 0), 6, 0), 6).tokens["red"][0] == 7


def test_a_turn_is_undone_across_another_players_resignation():
    state = play(board(Ruleset(extra_rules=[THIRD_SIX_UNDOES]), red=[1], green=[9]), 6, 0)
    state = play(play(ludo.resign(state, "green"), 6, 0), 6)
    assert (state.tokens["red"][0], state.tokens["green"][0]) == (1, YARD)


def test_an_arrow_carries_a_token_on_and_it_captures_there():
    state = board(Ruleset(extra_rules=[ARROWS], capture_first=True), red=[1], yellow=[y(9)])
    assert events(state, 2, 0)[1:3] == [
        ludo.Placed("red", 0, 3, 9, "arrows"),
        ludo.Captured("yellow", 0, y(9), by="red"),
    ]
    assert play(state, 2, 0).has_captured == ("red",)
    assert play(state, 3, 0).tokens["red"][0] == 4


def test_a_block_on_its_head_stops_an_arrow():
    state = board(Ruleset(extra_rules=[ARROWS], blocks=True), red=[1], yellow=[y(9)] * 2)
    assert play(state, 2, 0).tokens["red"][0] == 3


def suits(rule, game):
    if rule is PAIR_MOVES:
        return game not in ("nigerian", "jamaican", "banked", "two_colors", "spanish")
    return rule is not THIRD_SIX_UNDOES or game != "spanish"


def play_with(game, plugins, rolls):
    """Play with skips, and check that events alone keep the board right."""
    plugins = [plugin for plugin in plugins if suits(plugin, game)]
    rules = attrs.evolve(
        variants.ALL[game],
        filters=[*variants.ALL[game].filters, *(p for p in plugins if p is MERCY)],
        extra_rules=[plugin for plugin in plugins if plugin is not MERCY],
    )
    state, rng = ludo.new_game(4, rules), random.Random(repr(rules))
    for _ in range(rolls):
        faces = rng.choices([1, 2, 3, 4, 5, 6, 6], k=rules.dice)
        move = rng.choice(ludo.legal_moves(state, faces if faces[1:] else faces[0]))
        is_skipped = rng.random() < 0.02
        action = ludo.Skip(player=state.turn) if is_skipped else move
        after = ludo.skip_turn(state) if is_skipped else ludo.apply(state, move)
        assert follow(state, ludo.events_for(state, action)) == (
            after.tokens,
            after.turn,
            after.winners,
        )
        state = ludo.new_game(4, rules) if after.is_over else attrs.evolve(after)


@pytest.mark.parametrize("game", variants.ALL)
def test_all_the_examples_go_together_in_each_game_that_they_suit(game):
    play_with(game, [MERCY, *EVERY], rolls=120)


@pytest.mark.slow
@pytest.mark.parametrize("game", variants.ALL)
def test_each_example_goes_with_each_other_in_either_order(game):
    for pair in [*permutations(EVERY, 2), *((MERCY, rule) for rule in EVERY)]:
        play_with(game, pair, rolls=250)


@pytest.mark.parametrize(
    "rules",
    [
        *(Ruleset(extra_rules=[rule], tokens_out=2) for rule in EVERY[:3]),
        attrs.evolve(variants.POINTS, extra_rules=[ARROWS]),
        attrs.evolve(variants.GHANAIAN, extra_rules=EVERY[1:3], tokens_out=2),
        attrs.evolve(variants.JAMAICAN, extra_rules=EVERY[:2], tokens_out=2),
    ],
    ids=repr,
)
def test_a_game_that_is_saved_and_loaded_at_every_step_goes_the_same_way(rules):
    state, rng, dice = ludo.new_game(3, rules), random.Random(2), ludo.Dice(2)
    match = Match.start(state, auto_play=False)
    while not state.is_over and match.version < 300:
        loaded = formats.state_from_json(formats.to_json(state), extra_rules=EVERY)
        assert loaded == formats.parse_position(formats.format_position(state), rules) == state
        match = match.roll(state.turn, dice.throw(rules), version=None)
        move = rng.choice(match.moves)
        match = match.play(move, version=None)
        told = follow(state, match.since(match.version - 1)[0].events)
        state = ludo.apply(loaded, formats.move_from_json(formats.to_json(move)))
        assert state == match.state
        assert told == (state.tokens, state.turn, state.winners)
    assert Match.from_json(match.to_json(), extra_rules=EVERY) == match


def test_each_rule_is_short():
    for path in Path(extra_rules.__file__).parent.glob("*.py"):
        assert len([line for line in path.read_text().splitlines() if line.strip()]) <= 28, path
