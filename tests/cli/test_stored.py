"""Saved games and rules files of release 0.2.0 open as the games that they were."""

import shutil
from pathlib import Path

import pytest
from attrs import evolve

import ludo_rules as ludo
from ludo_rules import variants
from ludo_rules.cli._rules_file import rules_named
from ludo_rules.view import Choice

from .test_play import saved

STORED = Path(__file__).parents[1] / "data" / "apps-0.2"
TYPED = {
    "manual.toml": evolve(
        ludo.LUDU, one_to_start=True, safe_squares=[0, 13, 26, 39], filters=[ludo.MUST_CAPTURE]
    ),
    "eight_on_six_arms.toml": variants.SIX,
    "eight_on_the_german_board.json": ludo.Ruleset(board=ludo.GERMAN_BOARD, stacking=False),
    "arms_edited.toml": evolve(variants.FIVE, blocks=True),
    "starts_on_five_arms.toml": ludo.Ruleset(
        board=ludo.FIVE_ARMS, safe_squares=[0, 13, 26, 39], filters=[ludo.MUST_ENTER]
    ),
    "code_page.toml": evolve(ludo.LUDU, filters=[ludo.MUST_ENTER], safe_squares=[0, 13]),
    "utf_16.toml": evolve(variants.NIGERIAN, tokens_to_win=2),
}


def test_the_rules_files_that_it_wrote_give_their_games():
    read = {path: rules_named(str(path)) for path in (STORED / "written").iterdir()}
    assert read == {path: variants.ALL[path.stem] for path in read}
    assert len(set(read.values())) == 10


@pytest.mark.parametrize("name", TYPED)
def test_a_rules_file_that_it_read_means_the_same(name):
    assert rules_named(str(STORED / "typed" / name)) == TYPED[name]


@pytest.mark.parametrize(
    ("name", "seats", "version", "tokens"),
    [
        ("ludu", "red: human, yellow: runner", 185, [(23, 3, 0, 0), (56, 56, 0, -1)]),
        ("nigerian", "green: human, blue: random", 57, [(56, 3, -1, -1), (-1, 27, -1, 21)]),
    ],
)
def test_its_saved_game_is_whole_and_goes_on(run, name, seats, version, tokens):
    shutil.copy(STORED / f"{name}.json", "game.json")
    before = saved("game.json")
    assert (before.state.rules, before.version) == (variants.ALL[name], version)
    assert list(before.state.tokens.values()) == tokens
    choice = Choice(before.state, before.moves)
    while choice.question:
        choice = choice.pick(choice.options[0])
    typed = " ".join(map(str, choice.picks))
    status, out, err = run("play", "--resume", "game.json", stdin=typed)
    assert (status, out.splitlines()[0], err) == (0, seats, "")
    assert saved("game.json").version > version
    assert saved("game.json").since(0)[:version] == before.since(0)
