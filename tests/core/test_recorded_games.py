"""Whole games that other programs generated from the written rules, replayed roll by roll.

A step begins with the initial of a colour. ``g!`` is green resigning, ``g>`` is green's turn being
skipped, and a roll of ``x`` is off the board.

In ``games.jsonl``, ``y62023`` is the roll, the token moved (``-``: the pass), then every token that
could move. In ``variant_games.jsonl.gz``, ``y52:0:5111+2113,2108+5113`` is the roll, the index of
the play that was chosen, then every legal play. Each step of a play is a die, a token and a target.

``play_games.jsonl.gz`` is plain JSON. A step is ``[colour, "resign" or "skip"]``, or ``[colour,
roll, plays, chosen]``. Each step of a play is ``[die or bonus, colour, token, target]``.
"""

import gzip
import json
from pathlib import Path

import pytest

import ludo_rules as ludo

DATA = Path(__file__).parents[1] / "data"
GAMES = (DATA / "games.jsonl").read_text().splitlines()
VARIANT_GAMES = gzip.decompress((DATA / "variant_games.jsonl.gz").read_bytes()).splitlines()
PLAY_GAMES = gzip.decompress((DATA / "play_games.jsonl.gz").read_bytes()).splitlines()
FILTERS = {rule.name: rule for rule in (ludo.MUST_CAPTURE, ludo.MUST_ENTER)}
COLORS = {color[0]: color for color in ludo.SIX_ARMS.colors}


def numbers(count):
    """Every third game is replayed by default, and all of them with the slow tests."""
    return [pytest.param(n, marks=[pytest.mark.slow] if n % 3 else []) for n in range(count)]


def token_move(state, step):
    roll = ludo.OFF_BOARD if step[0] == "x" else int(step[0])
    movable = [int(token) for token in step[2:]] or [None]
    assert [move.token for move in ludo.legal_moves(state, roll)] == movable
    return ludo.find_move(state, roll, None if step[1] == "-" else int(step[1]))


def whole_play(state, step):
    dice, chosen, plays = step.split(":") if ":" in step else (step, 0, "")
    roll = ludo.OFF_BOARD if dice == "x" else [*map(int, dice)] if dice[1:] else int(dice)
    moves = ludo.legal_moves(state, roll)
    listed = ("+".join(f"{s.roll}{s.token}{s.target}" for s in move.steps) for move in moves)
    assert ",".join(listed) == plays
    return moves[int(chosen)]


def opening(game):
    filters = [FILTERS[name] for name in game["options"].get("filters", [])]
    return ludo.new_game(game["players"], ludo.Ruleset(**game["options"] | {"filters": filters}))


def assert_ends_as_recorded(state, game):
    assert state.is_over
    assert {color: list(row) for color, row in state.tokens.items()} == game["tokens"]
    assert list(state.ranking) == game["ranking"]


def replay(line, move_of):
    game = json.loads(line)
    state = opening(game)
    for step in game["steps"].split():
        player, deed = COLORS[step[0]], step[1:]
        if deed == "!":
            state = ludo.resign(state, player)
        else:
            assert state.turn is player
            state = (
                ludo.skip_turn(state) if deed == ">" else ludo.apply(state, move_of(state, deed))
            )
    assert_ends_as_recorded(state, game)


@pytest.mark.parametrize("number", numbers(100))
def test_a_recorded_game_replays_exactly(number):
    replay(GAMES[number], token_move)


@pytest.mark.parametrize("number", numbers(120))
def test_a_recorded_game_of_another_table_replays_exactly(number):
    replay(VARIANT_GAMES[number], whole_play)


@pytest.mark.parametrize("number", numbers(130))
def test_a_recorded_game_with_longer_plays_replays_exactly(number):
    game = json.loads(PLAY_GAMES[number])
    state = opening(game)
    for player, deed, *choice in game["steps"]:
        if deed == "resign":
            state = ludo.resign(state, player)
            continue
        assert state.turn == player
        if deed == "skip":
            state = ludo.skip_turn(state)
            continue
        plays, chosen = choice
        moves = ludo.legal_moves(state, ludo.OFF_BOARD if deed == "off_board" else deed)
        listed = [[[s.roll, s.color, s.token, s.target] for s in move.steps] for move in moves]
        assert listed == (plays or [[]])
        state = ludo.apply(state, moves[chosen or 0])
    assert_ends_as_recorded(state, game)
    assert list(state.winners) == game["winners"]
