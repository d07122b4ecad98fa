"""Ludo against three bots. Click to roll, then click a ringed token.

    pip install pygame
    python examples/pygame_ludo.py --rules ludu

There is no rule and no board coordinate in this file. The engine says what may move, its events
say what to animate, and the grid says where to draw it.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Generator, Iterator
from itertools import pairwise

import pygame
from pygame import Vector2

import ludo_rules as ludo
from ludo_rules import bots
from ludo_rules.view import Cell, Grid

CELL = 44
SIDE = Grid.SIZE * CELL
WINDOW = (SIDE, SIDE + 2 * CELL)
FPS = 60
INK, PAPER, LINE, GOLD = "#232a3b", "#fffdf7", "#ddd5c4", "#b8954a"
HUES = {"red": "#dd4444", "green": "#23995f", "yellow": "#e0a516", "blue": "#3578dc"}

Piece = tuple[ludo.Color, int]
Frames = Iterator[None]  # Whatever takes time is a generator that yields once a frame.


def centre(cell: Cell) -> Vector2:
    return Vector2(cell.column + 0.5, cell.row + 0.5) * CELL


class Game:
    def __init__(self, state: ludo.State, you: ludo.Color, seed: int | None = None) -> None:
        self.state, self.you, self.grid = state, you, Grid(viewer=you)
        self.dice, self.rng = ludo.Dice(seed), random.Random(0)
        # The state is read once. From here on, only events move these.
        self.spots = {
            piece: centre(cell)
            for cell, stack in self.grid.stacks(state).items()
            for piece in stack
        }
        self.clicked: Cell | None = None
        self.choices: tuple[ludo.Move, ...] = ()
        self.status = self.news = ""

    def play(self) -> Frames:
        while not self.state.is_over:
            move = yield from self.next_move()
            events = ludo.events_for(self.state, move)
            self.state = ludo.apply(self.state, move)
            for event in events:
                yield from self.animate(event)

    def next_move(self) -> Generator[None, None, ludo.Move]:
        player = self.state.turn
        if player == self.you:
            self.status = "Your turn: click to roll."
            yield from self.click()
        roll = self.dice.roll()
        self.status, self.news = f"{player.title()} rolls a {roll}.", ""
        moves = ludo.legal_moves(self.state, roll)
        if player != self.you or ludo.forced_move(moves):
            yield from pause(0.5)
            return bots.choose(bots.heuristic, self.state, roll, self.rng)

        self.choices, self.news = moves, "Click a ringed token."
        while True:
            cell = yield from self.click()
            for color, token in self.grid.tokens_at(self.state, cell):
                if color == self.you:
                    try:
                        move = ludo.find_move(self.state, roll, token)
                    except ludo.IllegalMoveError as refusal:
                        self.news = f"No: {refusal}."
                    else:
                        self.choices, self.news = (), ""
                        return move

    def click(self) -> Generator[None, None, Cell]:
        self.clicked = None
        while self.clicked is None:
            yield
        return self.clicked

    def animate(self, event: ludo.Event) -> Frames:
        match event:
            case ludo.Moved(player, token, source, path):
                yield from self.slide((player, token), source, *path, seconds=0.12)
            case ludo.Captured(player, token, source) | ludo.Withdrawn(player, token, source):
                self.news = f"A {player} token goes back to its yard."
                yield from self.slide((player, token), source, ludo.YARD, seconds=0.5)
            case ludo.Passed(player, reason):
                self.news = f"{player.title()} passes: {reason.replace('_', ' ')}."
                yield from pause(0.5)
            case ludo.ExtraRoll(player):
                self.news = f"{player.title()} rolls again."
            case ludo.GameOver(winners):
                self.status, self.news = f"{' and '.join(winners).capitalize()} won!", ""

    def slide(self, piece: Piece, *positions: int, seconds: float) -> Frames:
        color, token = piece
        frames = round(seconds * FPS)
        for start, end in pairwise(centre(self.grid.cell(color, at, token)) for at in positions):
            for frame in range(1, frames):
                self.spots[piece] = start.lerp(end, frame / frames)
                yield
            self.spots[piece] = end


def pause(seconds: float) -> Frames:
    for _ in range(round(seconds * FPS)):
        yield


def paint_board(grid: Grid, rules: ludo.Ruleset) -> pygame.Surface:
    board = pygame.Surface(WINDOW)
    board.fill(INK)
    for cell, tile in grid.tiles(rules).items():
        box = pygame.Rect(cell.column * CELL, cell.row * CELL, CELL, CELL)
        hue = pygame.Color(HUES[tile.color] if tile.color else PAPER)
        if tile.kind in ("track", "start", "column"):
            board.fill(LINE, box)
            pygame.draw.rect(board, hue.lerp(PAPER, 0.4), box.inflate(-2, -2), border_radius=5)
        elif tile.kind != "middle":
            board.fill(hue, box)
        if tile.kind == "slot":
            pygame.draw.circle(board, hue.lerp(PAPER, 0.7), box.center, CELL / 2)
        if tile.safe:
            rays = (Vector2(0, -7 if n % 2 else -15).rotate(36 * n) for n in range(10))
            star = [centre(cell) + ray for ray in rays]
            pygame.draw.polygon(board, PAPER if tile.color else GOLD, star)
    return board


def paint(screen: pygame.Surface, game: Game, font: pygame.font.Font) -> None:
    def write(text: str, middle: Vector2, scale: float = 1) -> None:
        image = pygame.transform.rotozoom(font.render(text, True, PAPER), 0, scale)
        screen.blit(image, image.get_rect(center=middle))

    crowds = defaultdict(list)
    for piece, spot in game.spots.items():
        crowds[tuple(spot)].append(piece)
    ringed = {(move.player, move.token) for move in game.choices}
    for crowd in crowds.values():
        scale, spread = (1, 0) if len(crowd) == 1 else (0.6, CELL / 4)
        for n, (color, token) in enumerate(crowd):
            spot = game.spots[color, token] + Vector2(spread, 0).rotate(45 + 360 * n / len(crowd))
            outline = 25 if (color, token) in ringed else 19.5
            for fill, radius in (INK, outline), (PAPER, 18), (HUES[color], 16):
                pygame.draw.circle(screen, fill, spot, radius * scale)
            write(color[0].upper() + str(token), spot, 0.8 * scale)
    write(game.status, Vector2(SIDE / 2, SIDE + 0.65 * CELL))
    write(game.news, Vector2(SIDE / 2, SIDE + 1.35 * CELL), 0.8)


def run(game: Game) -> None:
    pygame.init()
    pygame.display.set_caption("Ludo")
    screen, clock = pygame.display.set_mode(WINDOW), pygame.time.Clock()
    board, font = paint_board(game.grid, game.state.rules), pygame.font.Font(None, 30)
    frames = game.play()
    while not pygame.event.peek(pygame.QUIT):
        for event in pygame.event.get(exclude=pygame.QUIT):
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                x, y = event.pos
                game.clicked = Cell(y // CELL, x // CELL)
        next(frames, None)
        screen.blit(board, (0, 0))
        paint(screen, game, font)
        pygame.display.flip()
        clock.tick(FPS)
    pygame.quit()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Ludo against three bots.")
    parser.add_argument("--rules", choices=ludo.PRESETS, default="online")
    parser.add_argument("--color", choices=[color.value for color in ludo.Color], default="red")
    parser.add_argument("--seed", type=int, help="repeat the same dice")
    args = parser.parse_args()
    run(Game(ludo.new_game(4, ludo.PRESETS[args.rules]), ludo.Color(args.color), args.seed))
