"""Games to draw, and ways to read a picture."""

import random
import re
from functools import cache
from xml.etree import ElementTree

import attrs
from extra_rules.missed_capture import MISSED_CAPTURE
from extra_rules.pair_moves import PAIR_MOVES

import ludo_rules as ludo
from ludo_rules import YARD, Board, variants
from ludo_rules.view import to_svg

GAMES = {
    **variants.ALL,
    "ring": ludo.Ruleset(board=Board(arms=5, arm_length=8, column_length=3, full_lap=True)),
    "own_rules": ludo.Ruleset(extra_rules=[PAIR_MOVES, MISSED_CAPTURE], tokens_out=2),
    "partners": attrs.evolve(
        variants.SPANISH, teams=True, partner_tokens="once_finished", tokens_per_player=2
    ),
    "timed_ring": attrs.evolve(
        variants.POINTS,
        board=Board(arms=6, arm_length=9, early_turn=2),
        safe_squares=range(0, 54, 9),
        bank_sixes=True,
    ),
    "everything": attrs.evolve(
        variants.DANISH,
        dice=2,
        blocks=True,
        one_to_start=True,
        capture_first=True,
        capturer_goes_home=True,
        back_kicks=True,
        side_kicks=True,
        home_kicks=True,
    ),
}


def position(rules=ludo.ONLINE, **rows):
    """Red is to move. Tokens that are not placed are in the yard."""
    tokens = {c: [*row, *[YARD] * (rules.tokens_per_player - len(row))] for c, row in rows.items()}
    return ludo.State(tokens=tokens, turn="red", rules=rules)


def moments(rules, *, every):
    """Return a state and its legal moves from time to time in a random game at a full table."""
    return _game(rules)[every - 1 :: every]


@cache
def _game(rules):
    state, dice, rng = ludo.new_game(rules.board.arms, rules), ludo.Dice(1), random.Random(1)
    game = []
    while len(game) < 399 and (moves := ludo.legal_moves(state, dice.throw(rules))):
        game.append((state, moves))
        state = ludo.apply(state, rng.choice(moves))
    return game


def drawn(state, **options):
    return ElementTree.fromstring(to_svg(state, **options))


def marked(picture, name):
    return [element for element in picture.iter() if name in element.get("class", "").split()]


def middle(element):
    return [float(n) / 40 for n in re.findall(r"[-\d.]+", element.get("transform"))[:2]]


def texts(element):
    return [text.text for text in element.findall(".//{*}text")]
