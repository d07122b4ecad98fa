import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import attrs
import pygame
import pytest
from extra_rules.missed_capture import MISSED_CAPTURE
from extra_rules.pair_moves import PAIR_MOVES
from pygame import Vector2

import ludo_rules as ludo
from ludo_rules import HOME, YARD, Color, State, variants
from ludo_rules.view import HUES, Layout

PATH = str(Path(__file__).parents[2] / "examples" / "pygame_ludo.py")
example = SimpleNamespace(**runpy.run_path(PATH))

GAMES = {
    **variants.ALL,
    "places": ludo.Ruleset(play_for_places=True),
    "own_rules": ludo.Ruleset(extra_rules=[PAIR_MOVES, MISSED_CAPTURE], tokens_out=2),
}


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


def pixel(layout, point):
    return tuple(round(length * example.SIDE / layout.width) for length in point)


def click(game, point, button=pygame.BUTTON_LEFT):
    spot = pixel(game.layout, point)
    pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=button, pos=spot))


def hue_at(layout, point):
    return pygame.display.get_surface().get_at(pixel(layout, (point[0], point[1] + 0.27)))


def game_with_roll(roll, rules=ludo.ONLINE, **tokens):
    game = example.Game(State(tokens=tokens, turn="red", rules=rules), Color.RED)
    game.dice = SimpleNamespace(throw=lambda rules: roll)
    return game


def last_answer(game):
    step, question = game.choice.steps[-1], game.choice.question
    if question == "die":
        return game.buttons()[-1][1]
    position = step.source if question == "token" else step.target
    return Vector2(game.layout.point(step.color, position, step.token))


QUICK = "danish", "nigerian", "spanish"  # Jumps, plays of two steps, and bonuses.


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name in QUICK else pytest.mark.slow) for name in GAMES]
)
def test_events_alone_keep_the_board_right_through_a_whole_game(name):
    rules = GAMES[name]
    if not (rules.points or rules.teams):
        rules = attrs.evolve(rules, tokens_to_win=2)
    game = example.Game(ludo.new_game(4 if rules.teams else 3, rules), Color.RED, seed=3)
    state, choices = game.state, 0
    for _ in game.play():
        if game.state is not state and game.status.startswith("Your turn"):
            state = game.state
            assert game.spots == game.spots_in(state)
        game.clicked = last_answer(game) if game.choice else Vector2()
        choices += bool(game.choice)
    assert choices > 5
    assert game.spots == game.spots_in(game.state)
    winners = "You" if game.state.winner in game.yours else " and ".join(game.state.winners)
    assert game.status == f"{winners} won."


def test_clicks_roll_explain_a_refusal_and_move_a_token(window):
    game = game_with_roll(2, red=[3, 20, YARD, HOME], green=[44, 0, 0, 0])
    layout, seen = game.layout, []

    def script():
        seen.append(hue_at(layout, layout.point("red", 5)))
        for point in (0, 0), layout.point("red", YARD, 2):
            yield click(game, point)
            seen.append(game.news)
        yield click(game, layout.point("red", 3))
        yield from range(example.FPS)
        seen.extend(hue_at(layout, layout.point(*at)) for at in [("red", 5), ("green", YARD, 0)])

    window(script())
    example.run(game)
    red, green = (pygame.Color(HUES[color]) for color in ("red", "green"))
    refusal = "that token is in the yard and needs a 6, not a 2"
    assert seen == [green, "Pick a token.", refusal, red, green]


def test_a_play_of_two_dice_is_clicked_step_by_step_and_can_be_taken_back(window):
    game = game_with_roll((5, 3), variants.NIGERIAN, red=[2, 20, YARD, YARD], green=[YARD] * 4)
    seen = []

    def script():
        left, right = pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT
        for position, button in (0, left), (2, left), (7, left), (0, right), (5, left), (20, left):
            yield click(game, game.layout.point("red", position), button)
            yield from range(40)
            seen.append(game.layout.position_at("red", game.spots["red", 0]))

    window(script())
    example.run(game)
    assert seen == [2, 2, 7, 2, 5, 5]
    assert game.state.tokens["red"][:2] == (5, 25)


def test_the_die_is_asked_for_when_either_would_enter_a_token(window):
    rules = attrs.evolve(variants.JAMAICAN, one_to_start=True, either_six=False)
    game = game_with_roll((6, 1), rules, red=[YARD, HOME, HOME, HOME], green=[YARD] * 4)

    def script():
        yield click(game, (0, 0))
        yield click(game, dict(game.buttons())[1])
        yield from range(example.FPS)

    window(script())
    example.run(game)
    assert game.state.tokens["red"][0] == 6


def test_the_script_opens_a_board_turned_to_its_player(window, monkeypatch):
    layout, seen = Layout(ludo.SIX_ARMS, "purple"), []

    def script():
        yield seen.append(hue_at(layout, layout.point("purple", ludo.SIX_ARMS.home)))

    window(script())
    monkeypatch.setattr(sys, "argv", [PATH, "--rules", "six", "--color", "purple"])
    runpy.run_path(PATH, run_name="__main__")
    assert seen == [pygame.Color(HUES["purple"])]


def test_a_colour_that_the_board_lacks_is_refused(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [PATH, "--color", "purple"])
    with pytest.raises(SystemExit):
        runpy.run_path(PATH, run_name="__main__")
    assert "one of red, green, yellow, blue" in capsys.readouterr().err
