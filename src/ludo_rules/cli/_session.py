"""A game at the terminal: rolls, prompts, and what people may type at them."""

import re
import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import reduce
from typing import Final

from attrs import define

from ludo_rules import OFF_BOARD, Color, LudoError, Move, Roll, TokenMove, bots, find_move
from ludo_rules._internal import did_you_mean, distinct, quote
from ludo_rules.view import Choice
from ludo_rules.words import tell

from ._files import exists, path_of
from ._screen import Screen, cause, complain, printable, result
from ._table import Keeper, Table, may_throw_away

_COMMANDS: Final = {
    "hint": "rank the moves, with your chance of winning if that is known",
    "undo": "take back the last choice that a person made, or part of one",
    "save": "save the game; 'save FILE' names the file",
    "board": "draw the board again",
    "rules": "list the rules in force",
    "resign": "leave the game",
    "quit": "save the game and stop",
    "help": "list these",
}
_HINTS: Final = 6
_SHORT: Final = {"h": "hint", "u": "undo", "s": "save", "b": "board", "q": "quit", "?": "help"}


@define
class Session:
    """The people and bots at a table, and the file that their game is kept in."""

    table: Table
    players: Mapping[Color, bots.Bot]
    screen: Screen
    keeper: Keeper
    _choice: Choice | None = None  # The one that the person to move is making.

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

    def close(self) -> None:
        """Save a game that is unfinished or has a file of its own, somewhere else if need be."""
        is_over, keeper = self.table.match.state.is_over, self.keeper
        if is_over and not (keeper.path and keeper.is_named):
            keeper.discard()
            return
        try:
            path = keeper.save()
        except LudoError as error:
            raise keeper.rescue(error) from None
        resume = f"To go on: ludo-rules play --resume {shlex.quote(str(path))}"
        self.screen.say(f"Saved to {path}" if is_over else f"Saved. {resume}")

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
                fault = f"{type(error).__name__}: {error}".removesuffix(": ")
                raise LudoError(f"{state.turn}'s bot failed: {fault}") from error
            self._move(move)
        elif forced := Choice(state, match.moves).move:
            self._move(forced)
        else:
            self._consult()

    def _roll(self, roll: Roll) -> None:
        match = self.table.match
        self.table.match = match.roll(match.state.turn, roll, version=None)

    def _move(self, move: Move) -> None:
        before = self.table.match
        self.table.match = before.play(move, version=None)
        self.screen.say(tell(move, state=before.state, with_roll=True, numbered=True))
        self.screen.pause()

    def _consult(self) -> None:
        """Take commands from the person to move, until one of them changes the game."""
        try:  # At every choice, because on some systems a closed window gives no warning.
            self.keeper.save()
        except LudoError as error:
            complain(str(error))
        match = self.table.match
        self._offer(Choice(match.state, match.moves) if match.moves else None)
        while self.table.match is match:
            wanted = self._choice.question if self._choice else "Enter to roll, off"
            answer = _ask(f"{match.state.turn}: {wanted}, hint, undo, quit or help> ")
            try:
                self._obey(answer)
            except LudoError as refusal:
                self.screen.say(str(refusal))

    def _offer(self, choice: Choice | None) -> None:
        match, self._choice = self.table.match, choice
        self.screen.say("")
        self.screen.draw(match.state, match.pending_roll, choice)
        if choice:
            self.screen.say(*_offers(choice))
        else:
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
            case "undo" if self._choice and self._choice.picks:
                self._offer(self._choice.back())
            case "undo":
                self.screen.say("Taken back." if self.table.undo() else "There is nothing to undo.")
            case "save":
                self._save_as(rest.strip().strip("'\""))
            case "board":
                self._offer(self._choice)
            case "rules":
                self.screen.say(*state.rules.describe())
            case "resign":
                if _agrees(f"Resign as {state.turn}?"):
                    self.table.match = self.table.match.resign(state.turn, version=None)
                    self.screen.say(tell(self.table.match.since(self.table.match.version - 1)[0]))
            case "quit" | "exit":
                raise EOFError
            case "help":
                self.screen.say("Type one of the numbers on offer, several in a row, or:")
                self.screen.say(*(f"  {name:8}{does}" for name, does in _COMMANDS.items()))
            case "pass":
                self._move(find_move(state, self._choosing().moves[0].throw, None))
            case _:
                self._pick(answer)

    def _choosing(self) -> Choice:
        if self._choice is None:
            raise LudoError("Roll first: press Enter.")
        return self._choice

    def _pick(self, answer: str) -> None:
        numbers = _numbers_in(answer, self.table.match.state.turn)
        if numbers is None:
            hint = did_you_mean(answer.partition(" ")[0], _COMMANDS)
            raise LudoError(f"{quote(answer)} is not a token or a command{hint}. Try 'help'.")
        choice = reduce(_picked, numbers, self._choosing())
        if choice.move:
            self._move(choice.move)
        else:
            self._offer(choice)

    def _hint(self) -> None:
        choice = self._choosing()
        state, values = choice.state, dict(bots.rank_moves(choice.state, choice.moves[0].throw))
        best = distinct(state, values)[:_HINTS]
        try:
            bots.win_chances(state)
        except LudoError:  # The values are no chances under these rules.
            self.screen.say("The best moves, as the heuristic bot sees them:")
            self.screen.say(*(f"  {tell(move, state=state, numbered=True)}" for move in best))
        else:
            is_later = state.finished and state.rules.play_for_places
            prize = "taking the next place" if is_later else "winning"
            self.screen.say(f"{state.turn}'s estimated chance of {prize}:")
            self.screen.say(
                *(
                    f"  {values[move]:6.1%}  {tell(move, state=state, numbered=True)}"
                    for move in best
                )
            )

    def _save_as(self, name: str) -> None:
        keeper, path = self.keeper, path_of(name)
        if not name or path == keeper.path:
            keeper.save()
            keeper.is_named = True
        elif not exists(path):
            keeper.save_as(path)
        else:
            try:
                theirs = path.read_bytes() if path.is_file() else None
            except OSError as error:
                raise LudoError(f"cannot save to {path}: {cause(error)}") from None
            if not _agrees("That file exists. Replace it?"):
                return
            keeper.save_as(path, replacing=theirs)
        self.screen.say(f"Saved to {keeper.path}")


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


def _offers(choice: Choice) -> Iterator[str]:
    """Yield a line for each step on offer: what to type, and what it does."""
    if choice.events:
        yield f"So far: {tell(choice.events, state=choice.state, numbered=True)}"
    for step in choice.steps:
        if (answer := _answer(choice, step)) in choice.options:
            then = _after(choice, step)
            yield f"  {answer}: {tell(then.move or then.events, state=choice.state, numbered=True)}"


def _numbers_in(answer: str, player: str) -> list[int] | None:
    """Read "2", "token 2", "R2" as the board shows it, or several numbers to pick in a row."""
    found = re.fullmatch(rf"(?:token|{player[0]})? *((?:-?\d{{1,9}}[ ,]*){{1,6}})", answer.lower())
    return [int(number) for number in re.findall(r"-?\d+", found[1])] if found else None


def _picked(choice: Choice, answer: int) -> Choice:
    """Return the choice after an answer. The rules say why a token cannot move."""
    try:
        return choice.pick(answer)
    except LudoError:
        if choice.question == "token" and not choice.events:
            find_move(choice.state, choice.moves[0].throw, answer)
        raise


def _answer(choice: Choice, step: TokenMove) -> int:
    return {"token": step.token, "target": step.target}.get(choice.question or "", step.roll)


def _after(choice: Choice, step: TokenMove) -> Choice:
    """Answer every question about one step."""
    before = choice.events
    while choice.question and choice.events == before:
        choice = choice.pick(_answer(choice, step))
    return choice
