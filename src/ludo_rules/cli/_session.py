"""A game at the terminal: rolls, prompts, and what people may type at them."""

import re
import shlex
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Final

from attrs import define

from ludo_rules import (
    OFF_BOARD,
    Color,
    LudoError,
    Move,
    Roll,
    bots,
    find_move,
    forced_move,
    successors,
)
from ludo_rules._internal import did_you_mean, quote
from ludo_rules.bots._contests.loading import summary

from ._files import exists, path_of, unused_file, write_whole
from ._screen import Screen, complain, printable
from ._table import Table, may_throw_away
from ._words import outcome, report, result

_COMMANDS: Final = {
    "hint": "estimate your chance of winning after each move",
    "undo": "take back the last choice that a person made",
    "save": "save the game; 'save FILE' names the file",
    "board": "draw the board again",
    "rules": "list the rules in force",
    "resign": "leave the game",
    "quit": "save the game and stop",
    "help": "list these",
}
_SHORT: Final = {"h": "hint", "u": "undo", "s": "save", "b": "board", "q": "quit", "?": "help"}


@define
class Session:
    """The people and bots at a table, and the file that their game is kept in."""

    table: Table
    players: Mapping[Color, bots.Bot]
    screen: Screen
    path: Path | None = None

    def run(self) -> None:
        """Play until the game ends or somebody stops it."""
        if sys.stdin and sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401 - Loading it gives input() its arrow keys.
        self.screen.say(", ".join(f"{color}: {who}" for color, who in self.table.seats.items()))
        with suppress(EOFError):
            while not self.table.match.state.is_over:
                self._step()
            self.screen.draw(self.table.match.state)
            self.screen.say(*result(self.table.match.state, self.table.seats))

    def save(self, path: Path) -> None:
        """Write the game to *path*, and keep it there from now on."""
        write_whole(path, self.table.to_json())
        self.path = path

    def close(self) -> None:
        """Save a game that is unfinished or has a file, somewhere else if need be."""
        is_over = self.table.match.state.is_over
        if is_over and self.path is None:
            return
        try:
            self.save(self.path or unused_file(Path()))
        except LudoError as error:
            self._rescue(error)
        else:
            resume = f"To go on: ludo-rules play --resume {shlex.quote(str(self.path))}"
            self.screen.say(f"Saved to {self.path}" if is_over else f"Saved. {resume}")

    def _rescue(self, failure: LudoError) -> None:
        try:
            self.save(unused_file(Path(tempfile.mkdtemp(prefix="ludo-"))))
        except (LudoError, OSError):
            print(self.table.to_json(), end="")
            raise LudoError(f"{failure}; the game is the line above: copy it to a file") from None
        raise LudoError(f"{failure}; the game is in {self.path} instead")

    def _step(self) -> None:
        match = self.table.match
        state, roll = match.state, match.pending_roll
        bot = self.players.get(state.turn)
        if roll is None:
            if bot is None and may_throw_away(state):
                self._consult()
            else:
                self._roll(self.table.throw())
        elif bot is not None:
            try:
                move = bots.choose(bot, state, roll, self.table.rng())
            except (Exception, SystemExit) as error:
                raise LudoError(f"{state.turn}'s bot failed: {summary(error)}") from error
            self._move(move)
        elif forced := forced_move(match.moves):
            self._move(forced)
        else:
            self._consult()

    def _roll(self, roll: Roll) -> None:
        match = self.table.match
        self.table.match = match.roll(match.state.turn, roll, version=None)

    def _move(self, move: Move) -> None:
        before = self.table.match
        self.table.match = before.move(move.player, move.token, version=None)
        self.screen.say(report(before.state, move))
        self.screen.pause()

    def _consult(self) -> None:
        """Take commands from the person to move, until one of them changes the game."""
        if self.path:
            try:
                self.save(self.path)
            except LudoError as error:
                complain(str(error))
        match = self.table.match
        self._offer()
        wanted = "token" if match.moves else "Enter to roll, off"
        while self.table.match is match:
            answer = _ask(f"{match.state.turn}: {wanted}, hint, undo, quit or help> ")
            try:
                self._obey(answer)
            except LudoError as refusal:
                self.screen.say(str(refusal))

    def _offer(self) -> None:
        match = self.table.match
        self.screen.say("")
        self.screen.draw(match.state, match.pending_roll)
        self.screen.say(*(f"  {outcome(match.state, move)}" for move in match.moves))
        if not match.moves:
            self.screen.say("  'off' throws the die off the board, which keeps your block whole")

    def _obey(self, answer: str) -> None:
        state, roll = self.table.match.state, self.table.match.pending_roll
        word, _, rest = answer.partition(" ")
        match _SHORT.get(word.lower(), word.lower()):
            case "" | "roll" if roll is None:
                self._roll(self.table.throw())
            case "off" if roll is None:
                self._roll(OFF_BOARD)
            case "":
                pass
            case "hint":
                self._hint()
            case "undo":
                self.screen.say("Taken back." if self.table.undo() else "There is nothing to undo.")
            case "save":
                self._save_as(rest.strip().strip("'\""))
            case "board":
                self._offer()
            case "rules":
                self.screen.say(*state.rules.describe())
            case "resign":
                if _agrees(f"Resign as {state.turn}?"):
                    self.table.match = self.table.match.resign(state.turn, version=None)
                    self.screen.say(f"{state.turn} resigns")
            case "quit" | "exit":
                raise EOFError
            case "help":
                self.screen.say("Type a token's number to move it, or:")
                self.screen.say(*(f"  {name:8}{does}" for name, does in _COMMANDS.items()))
            case _:
                token = _token(answer, state.turn)
                if roll is None:
                    raise LudoError("Roll first: press Enter.")
                self._move(find_move(state, roll, token))

    def _hint(self) -> None:
        match = self.table.match
        state = match.state
        if match.pending_roll is None:
            raise LudoError("Roll first: press Enter.")
        if state.finished and state.rules.play_for_places:
            move = bots.choose(bots.BOTS["learned"], state, match.pending_roll, self.table.rng())
            self.screen.say(f"First place is taken. For the next: {outcome(state, move)}")
            return
        chances = {
            move: bots.win_chances(then)[state.turn]
            for move, then in successors(state, match.pending_roll)
        }
        self.screen.say(f"{state.turn}'s estimated chance of winning:")
        for move in sorted(chances, key=chances.__getitem__, reverse=True):
            self.screen.say(f"  {chances[move]:6.1%}  {outcome(state, move)}")

    def _save_as(self, name: str) -> None:
        path = path_of(name) if name else self.path or unused_file(Path())
        if path == self.path or not exists(path) or _agrees("That file exists. Replace it?"):
            self.save(path)
            self.screen.say(f"Saved to {path}")


def _token(answer: str, player: Color) -> int | None:
    """Read "2", "token 2" or "R2", which is how the board shows it. None is the pass."""
    if answer.lower() == "pass":
        return None
    if found := re.fullmatch(rf"(?:token|{player[0]})? *(-?\d{{1,9}})", answer.lower()):
        return int(found[1])
    hint = did_you_mean(answer.partition(" ")[0], _COMMANDS)
    raise LudoError(f"{quote(answer)} is not a token or a command{hint}. Try 'help'.")


def _ask(prompt: str) -> str:
    if not sys.stdin:
        raise EOFError
    try:
        answer = input(prompt)
    except (EOFError, KeyboardInterrupt):
        print()
        raise
    if not sys.stdin.isatty():
        print(printable(answer))  # As a terminal would have echoed it.
    return answer.strip()


def _agrees(question: str) -> bool:
    return _ask(f"{question} [y/N] ").lower() in ("y", "yes")
