import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pygame
import pytest

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Color, State
from ludo_rules.view import Cell, Grid

PATH = str(Path(__file__).parents[2] / "examples" / "pygame_ludo.py")
example = SimpleNamespace(**runpy.run_path(PATH))


@pytest.fixture
def window(monkeypatch):
    """Run offscreen, at full speed, with a script that takes one step after each frame."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")

    def follow(script):
        def tick(fps):
            if next(script, "done") == "done":
                pygame.event.post(pygame.event.Event(pygame.QUIT))

        monkeypatch.setattr(pygame.time, "Clock", lambda: SimpleNamespace(tick=tick))

    return follow


def click(cell):
    spot = tuple(map(int, example.centre(cell)))
    pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=spot))


def hue_at(cell):
    x, y = map(int, example.centre(cell))
    return pygame.display.get_surface().get_at((x, y + 12))


def spots_of(state, grid):
    stacks = grid.stacks(state).items()
    return {piece: example.centre(cell) for cell, stack in stacks for piece in stack}


@pytest.mark.parametrize("rules", [ludo.LUDU, ludo.Ruleset(play_for_places=True, tokens_to_win=2)])
def test_events_alone_keep_the_board_right_through_a_whole_game(rules):
    game = example.Game(ludo.new_game(4, rules), Color.GREEN, seed=3)
    choices = 0
    for _ in game.play():
        game.clicked = Cell(0, 0)
        if game.choices:
            assert game.spots == spots_of(game.state, game.grid)
            game.clicked = game.grid.path(game.state, game.choices[-1])[0]
            choices += 1
    assert choices > 10
    assert game.spots == spots_of(game.state, game.grid)
    assert game.status == f"{game.state.winner.title()} won!"


def test_clicks_roll_explain_a_refusal_and_move_a_token(window):
    state = State(tokens={"red": [3, 20, YARD, HOME], "green": [44, 0, 0, 0]}, turn="red")
    game, grid = example.Game(state, Color.RED, seed=7), Grid("red")  # Seed 7 first rolls a 2.
    seen = []

    def script():
        seen.append(hue_at(grid.cell("red", 5)))
        for cell in Cell(0, 0), grid.cell("red", YARD, 2):
            yield click(cell)
            seen.append(game.news)
        yield click(grid.cell("red", 3))
        yield from range(example.FPS)
        seen.extend([hue_at(grid.cell("red", 5)), hue_at(grid.cell("green", YARD, 0))])

    window(script())
    example.run(game)
    red, green = (pygame.Color(example.HUES[color]) for color in ("red", "green"))
    refusal = "No: red's token 2 is in the yard and needs a 6, not a 2."
    assert seen == [green, "Click a ringed token.", refusal, red, green]


def test_the_script_opens_a_board_turned_to_its_player(window, monkeypatch):
    corner = []

    def script():
        yield corner.append(hue_at(Cell(14, 0)))

    window(script())
    monkeypatch.setattr(sys, "argv", [PATH, "--rules", "ludu", "--color", "yellow"])
    runpy.run_path(PATH, run_name="__main__")
    assert corner == [pygame.Color(example.HUES["yellow"])]
