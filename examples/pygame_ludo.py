"""Any game against bots. Click to roll, then click what is ringed. A right click goes back.

    pip install pygame-ce
    python examples/pygame_ludo.py --rules nigerian

There is no rule and no board coordinate in this file. The engine says what may move, a `Choice`
asks the questions, the events say what to animate, and the layout says where to draw it. For rules
of your own, call `run(Game(ludo.new_game(4, rules), you))`.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from itertools import pairwise

import pygame
from pygame import Vector2

import ludo_rules as ludo
from ludo_rules import bots, variants
from ludo_rules.referee import DieRoll
from ludo_rules.view import HUES, Choice, Layout
from ludo_rules.words import ENGLISH, tell

SIDE, BAR = 680, 96  # Pixels: the board's width, and the height of the text under it.
FPS = 60
INK, PAPER, GROUND, GOLD, SLATE = "#232a3b", "#fffdf7", "#ddd5c4", "#b8954a", "#6f7a94"

Piece = tuple[ludo.Color, int]
Frames = Iterator[None]  # Whatever takes time is a generator that yields once a frame.


class Game:
    def __init__(self, state: ludo.State, you: ludo.Color, seed: int | None = None) -> None:
        self.state, self.layout = state, Layout(state.rules.board, viewer=you)
        rivals, has_both = ludo.opponents(state, you), state.rules.partner_tokens == "always"
        self.yours = [c for c in state.players if c not in rivals] if has_both else [you]
        self.dice, self.rng = ludo.Dice(seed), random.Random(0)
        self.cell = SIDE / self.layout.width
        self.spots = self.spots_in(state)  # From here on, only events move these.
        self.clicked: Vector2 | None = None  # In cells, as the layout measures.
        self.wants_back = False
        self.choice: Choice | None = None
        self.status = self.news = ""

    def spots_in(self, state: ludo.State | Choice) -> dict[Piece, Vector2]:
        stacks = self.layout.stacks(state)
        return {piece: Vector2(point) for point, stack in stacks.items() for piece in stack}

    def told(self, what: object) -> str:
        return tell(what, state=self.state, you=self.yours)

    def play(self) -> Frames:
        while not self.state.is_over:
            if self.state.turn in self.yours:
                self.status = "Your turn: click to roll."
                yield from self.click()
            roll = self.dice.throw(self.state.rules)
            self.status, self.news = self.told(DieRoll(player=self.state.turn, roll=roll)), ""
            moves = ludo.legal_moves(self.state, roll)
            if self.state.turn in self.yours and not ludo.forced_move(moves, self.state):
                move, shown = yield from self.choose(Choice(self.state, moves))
            else:
                yield from pause(0.5)
                move, shown = bots.choose(bots.heuristic, self.state, roll, self.rng), 0
            for event in ludo.events_for(self.state, move)[shown:]:
                yield from self.animate(event)
            self.state = ludo.apply(self.state, move)
        self.status, self.news = self.news, ""

    def choose(self, choice: Choice) -> Generator[None, None, tuple[ludo.Move, int]]:
        """Return the player's move, and how many of its events have been shown on the way."""
        shown = 0
        while choice.move is None:
            for event in choice.events[shown:]:
                yield from self.animate(event)
            shown, self.spots = len(choice.events), self.spots_in(choice)
            question = ENGLISH[f"picture.ask.{'bonus' if choice.bonus else choice.question}"]
            self.choice, self.news = choice, question.format(steps=choice.bonus)
            while (answered := self.answer(choice, (yield from self.click()))) is choice:
                pass
            self.choice, choice = None, answered
        return choice.move, shown

    def answer(self, choice: Choice, point: Vector2) -> Choice:
        """Return the choice after a click, or the same one if the click was no answer."""
        if self.wants_back:
            return choice.back()
        if choice.question == "die":
            faces = (face for face, middle in self.buttons() if middle.distance_to(point) < 0.6)
            return choice.pick(face) if (face := next(faces, None)) else choice
        if choice.question == "target":
            target = self.layout.position_at(choice.steps[0].color, (point.x, point.y))
            return choice.pick(target) if target in choice.options else choice
        for color, token in self.layout.tokens_at(choice, (point.x, point.y)):
            if any((step.color, step.token) == (color, token) for step in choice.steps):
                return choice.pick((color, token))
            if color in self.yours and not choice.taken:
                try:
                    ludo.find_move(self.state, choice.moves[0].throw, token, color=color)
                except ludo.IllegalMoveError as refusal:
                    self.news = self.told(refusal)
        return choice

    def buttons(self) -> list[tuple[int, Vector2]]:
        """Return the dice to pick from, if either would do, side by side in the middle."""
        faces = self.choice.options if self.choice and self.choice.question == "die" else ()
        middle = Vector2(self.layout.width, self.layout.height) / 2
        return [(face, middle + Vector2(1.4 * n - 0.7, 0)) for n, face in enumerate(faces)]

    def click(self) -> Generator[None, None, Vector2]:
        self.clicked = None
        while self.clicked is None:
            yield
        return self.clicked

    def animate(self, event: ludo.Event) -> Frames:
        if not isinstance(event, ludo.TurnChanged | ludo.ScoreChanged):
            self.news = self.told(event)
        match event:
            case ludo.Moved(player, token):
                yield from self.slide((player, token), self.layout.path(event), seconds=0.12)
            case (
                ludo.Captured(player, token)
                | ludo.Placed(player, token)
                | ludo.Withdrawn(player, token)
            ):
                yield from self.slide((player, token), self.layout.path(event), seconds=0.5)
            case ludo.Passed() | ludo.ExtraRoll() | ludo.BonusEarned():
                yield from pause(0.5)

    def slide(self, piece: Piece, path: Sequence[tuple[float, float]], seconds: float) -> Frames:
        frames = round(seconds * FPS)
        for start, end in pairwise(map(Vector2, path)):
            for frame in range(1, frames):
                self.spots[piece] = start.lerp(end, frame / frames)
                yield
            self.spots[piece] = end


def pause(seconds: float) -> Frames:
    for _ in range(round(seconds * FPS)):
        yield


def paint_board(game: Game) -> pygame.Surface:
    layout, rules, cell = game.layout, game.state.rules, game.cell
    board = pygame.Surface((SIDE, layout.height * cell + BAR))
    board.fill(INK)
    font = pygame.font.Font(None, 17)
    board.fill(GROUND, (0, 0, SIDE, board.get_height() - BAR))
    for point, tile in layout.tiles(rules).items():
        hue = pygame.Color(HUES[tile.color] if tile.color else PAPER)
        fade = {"slot": 0.7, "column": 0.5, "start": 0.2}.get(tile.kind, 0)
        corners = [Vector2(corner) * cell for corner in layout.outline(point)]
        pygame.draw.polygon(board, hue.lerp(PAPER, fade), corners)
        pygame.draw.aalines(board, GROUND, True, corners)
        if tile.number:
            number = font.render(str(tile.number), True, SLATE if tile.kind == "track" else INK)
            corner = min(corners, key=Vector2(board.get_width() / 2).distance_to)
            board.blit(number, number.get_rect(center=corner.lerp(Vector2(point) * cell, 0.42)))
        if tile.safe and (tile.number or rules.jump_squares):  # Elsewhere it has a star.
            pygame.draw.circle(board, PAPER if tile.color else GOLD, Vector2(point) * cell, 8, 3)
        elif tile.safe or tile.square in rules.jump_squares:
            rays = (Vector2(0, -0.16 if n % 2 else -0.34).rotate(36 * n) for n in range(10))
            ink = PAPER if tile.color else GOLD if tile.safe else SLATE
            pygame.draw.polygon(board, ink, [(ray + point) * cell for ray in rays])
    return board


def paint(screen: pygame.Surface, game: Game, font: pygame.font.Font) -> None:
    def write(text: str, middle: Vector2, scale: float, ink: str = PAPER) -> None:
        fit = min(scale, (SIDE - 20) / max(font.size(text)[0], 1))
        image = pygame.transform.rotozoom(font.render(text, True, ink), 0, fit)
        screen.blit(image, image.get_rect(center=middle))

    cell, choice = game.cell, game.choice
    steps = choice.steps if choice else ()
    ringed = {(step.color, step.token) for step in steps}
    crowds = defaultdict(list)
    for piece, spot in game.spots.items():
        crowds[tuple(spot)].append(piece)
    for crowd in crowds.values():
        size, spread = (cell, 0.0) if len(crowd) == 1 else (0.6 * cell, 0.25)
        for n, (color, token) in enumerate(crowd):
            aside = Vector2(spread, 0).rotate(45 + 360 * n / len(crowd))
            middle = (game.spots[color, token] + aside) * cell
            outline = 0.57 if (color, token) in ringed else 0.44
            for fill, radius in (INK, outline), (PAPER, 0.41), (HUES[color], 0.36):
                pygame.draw.circle(screen, fill, middle, radius * size)
            write(color[0].upper() + str(token), middle, size / 55)
    for step in steps if choice and choice.question != "token" else ():
        middle = Vector2(game.layout.point(step.color, step.target)) * cell
        pygame.draw.circle(screen, INK, middle, 0.57 * cell, width=5)
    for face, middle in game.buttons():
        for fill, radius in (INK, 0.6), (PAPER, 0.5):
            pygame.draw.circle(screen, fill, middle * cell, radius * cell)
        write(str(face), middle * cell, cell / 36, INK)
    for color, score in game.state.scores.items():
        slots = [Vector2(game.layout.point(color, ludo.YARD, token)) for token in (0, 3)]
        write(str(score), (slots[0] + slots[1]) / 2 * cell, 2, INK)
    write(standing(game.state), Vector2(SIDE / 2, screen.get_height() - 0.86 * BAR), 0.7)
    write(game.status, Vector2(SIDE / 2, screen.get_height() - 0.55 * BAR), 1)
    write(game.news, Vector2(SIDE / 2, screen.get_height() - 0.22 * BAR), 0.8)


def standing(state: ludo.State) -> str:
    """Say what the board does not show: the bank, and the turns that are left."""
    notes = []
    if state.rules.bank_sixes and state.sixes:
        notes.append(ENGLISH["picture.bank"].format(count=state.sixes))
    if state.rules.turn_limit and not state.is_over:
        left = state.rules.turn_limit - state.turns[state.turn]
        notes.append(ENGLISH["picture.turns_left"].format(count=left))
    return "   ".join(notes)


def run(game: Game) -> None:
    pygame.init()
    pygame.display.set_caption("Ludo")
    board, font = paint_board(game), pygame.font.Font(None, 30)
    screen, clock = pygame.display.set_mode(board.get_size()), pygame.time.Clock()
    frames = game.play()
    buttons = pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT
    while not pygame.event.peek(pygame.QUIT):
        for event in pygame.event.get(exclude=pygame.QUIT):
            if event.type == pygame.MOUSEBUTTONDOWN and event.button in buttons:
                game.clicked = Vector2(event.pos) / game.cell
                game.wants_back = event.button == pygame.BUTTON_RIGHT
        next(frames, None)
        screen.blit(board, (0, 0))
        paint(screen, game, font)
        pygame.display.flip()
        clock.tick(FPS)
    pygame.quit()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Ludo against bots.")
    parser.add_argument("--rules", choices=variants.ALL, default="online")
    parser.add_argument("--color", default="red", help="your colour")
    parser.add_argument("--seed", type=int, help="repeat the same dice")
    args = parser.parse_args()
    rules = variants.ALL[args.rules]
    if args.color not in rules.board.colors:
        parser.error(f"--color must be one of {', '.join(rules.board.colors)}")
    run(Game(ludo.new_game(rules.board.colors, rules), ludo.Color(args.color), args.seed))
