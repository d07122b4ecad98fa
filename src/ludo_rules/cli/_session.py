"""A game at the terminal: rolls, prompts, and what people may type at them."""

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any, Final

import ludo_rules as ludo
from ludo_rules import Color, LudoError, Move, Roll, State, TokenMove, bots
from ludo_rules._files import contents, exists, path_of
from ludo_rules._internal import did_you_mean, distinct, movable_colors, partner, quote, summary
from ludo_rules.referee import DieRoll, Match
from ludo_rules.view import Choice
from ludo_rules.words import tell

from ._screen import Screen, complain, result
from ._table import Keeper

_COMMANDS: Final = {
    "hint": "rank the moves, with your chance of winning",
    "undo": "take back the last choice that a person made, or part of one",
    "save": "save the game; 'save FILE' names the file",
    "board": "draw the board again",
    "rules": "list the rules in force",
    "resign": "leave the game",
    "quit": "save the game and stop",
    "help": "list these",
}
_HINTS: Final = 6
_COLORS: Final = {color[0]: color for color in Color}
_SHORT: Final = {"h": "hint", "u": "undo", "s": "save", "b": "board", "q": "quit", "?": "help"}


class Session:
    """A game that the *keeper* saves. People play each colour that no bot does."""

    def __init__(self, keeper: Keeper, bot_of: Mapping[Color, bots.Bot], delay: float) -> None:
        self.keeper, self.table, self.bot_of = keeper, keeper.table, bot_of
        self.humans = humans = [color for color in self.table.seats if color not in bot_of]
        is_alone = humans and {*humans} <= {*side_of(self.table.match.state, humans[0])}
        self.screen = Screen(delay=delay, viewer=humans[0] if is_alone else Color.BLUE)
        self.tell = partial(tell, you=humans if is_alone else [], numbered=True)
        self.choice: Choice | None = None  # The one that the person to move is making.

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

    def _step(self) -> None:
        match = self.table.match
        state, roll = match.state, match.pending_roll
        bot = self.bot_of.get(state.turn)
        if self.humans and set(self.humans) <= set(state.resigned):
            self.screen.say("Only bots are left, so the game ends here.")
            self.table.match = match.end(version=None)
        elif roll is None:
            if bot is None and _may_throw_away(state):
                self._consult()
            else:
                self._roll()
        elif bot is not None:
            try:
                move = bots.choose(bot, state, roll, Random(self._seed("bot")))
            except (Exception, SystemExit) as error:
                raise LudoError(f"{state.turn}'s bot failed: {summary(error)}") from error
            self._move(move)
        elif forced := Choice(state, match.moves).move:
            self._move(forced)
        else:
            self._consult()

    def _seed(self, user: str) -> str | None:
        """Return a new seed at each step, so that a game goes the same way after a resume."""
        seed = self.table.seed
        return None if seed is None else f"{seed}/{self.table.match.version}/{user}"

    def _roll(self, given: Roll | None = None) -> None:
        match = self.table.match
        dice = ludo.Dice(self._seed("dice"), off_board_chance=self.table.off_board_chance)
        roll = given or dice.throw(match.state.rules)
        self.table.match = match.roll(match.state.turn, roll, version=None)

    def _move(self, move: Move) -> None:
        self._take(self.table.match.play(move, version=None))
        self.screen.pause()

    def _take(self, match: Match) -> None:
        """Put a move or a resignation in force, and tell it."""
        before, self.table.match = self.table.match, match
        (entry,) = match.since(before.version)
        self.screen.say(self.tell(entry, state=before.state, with_roll=True, numbered=False))

    def _consult(self) -> None:
        """Take commands from the person to move, until one of them changes the game."""
        try:  # At every choice, because on some systems a closed window gives no warning.
            self.keeper.save()
        except LudoError as error:
            complain(str(error))
        match = self.table.match
        self._offer(Choice(match.state, match.moves) if match.moves else None)
        while self.table.match is match:
            wanted: str | None = self.choice.question if self.choice else "Enter to roll, off"
            if self.choice and self.choice.bonus:
                wanted = f"{wanted} to move {self.choice.bonus}"
            answer = _ask(f"{match.state.turn}: {wanted}, hint, undo, quit or help> ")
            try:
                self._obey(answer)
            except ludo.IllegalMoveError as refusal:
                self.screen.say(self.tell(refusal))
            except LudoError as refusal:
                self.screen.say(str(refusal))

    def _offer(self, choice: Choice | None) -> None:
        match, self.choice = self.table.match, choice
        self.screen.say("")
        self.screen.draw(match.state, match.pending_roll, choice)
        if choice:
            self.screen.say(*self._menu(choice))
        else:
            self.screen.say("  'off' throws the die off the board, which keeps your block whole")

    def _menu(self, choice: Choice) -> Iterator[str]:
        """Yield a line for each step on offer: what to type, and what it does."""
        state, done = choice.state, choice.events
        if done:
            yield f"So far: {self.tell(done, state=state)}"
        lines: dict[str, str] = {}
        for step in sorted(choice.steps, key=lambda step: (step.color != step.player, step.token)):
            then = choice.pick(step)
            first, *more = then.picks[len(choice.picks) :]
            if first in choice.options:
                is_partners = choice.question == "token" and step.color != step.player
                typed = [f"{step.color[0].upper()}{step.token}" if is_partners else first, *more]
                events = ludo.events_for(state, then.move) if then.move else then.events
                # A move is told better than its events, which do not say that it is a kick.
                news = events[len(done) :] if done else then.move or events
                deed = self.tell(news, state=state)
                lines.setdefault(" ".join(map(str, typed)), deed)
        yield from (f"  {typed}: {deed}" for typed, deed in lines.items())

    def _obey(self, answer: str) -> None:
        state, roll = self.table.match.state, self.table.match.pending_roll
        word, _, rest = answer.partition(" ")
        match _SHORT.get(word.lower(), word.lower()):
            case "" | "roll" if roll is None:
                self._roll()
            case "off" if roll is None:
                self._roll(ludo.OFF_BOARD)
            case "":
                pass
            case "hint":
                self._hint()
            case "undo" if self.choice and self.choice.picks:
                self._offer(self.choice.back())
            case "undo":
                self._undo()
            case "save":
                self._save_as(rest.strip().strip("'\""))
            case "board":
                self._offer(self.choice)
            case "rules":
                self.screen.say(*state.rules.describe())
            case "resign":
                player = movable_colors(state)[0]  # A colour that has finished cannot resign.
                if _agrees(f"Resign as {player}?"):
                    self._take(self.table.match.resign(player, version=None))
            case "quit" | "exit":
                raise EOFError
            case "help":
                self.screen.say("Type what stands before a colon, several of those in a row, or:")
                self.screen.say(*(f"  {name:8}{does}" for name, does in _COMMANDS.items()))
            case "pass":
                self._move(ludo.find_move(state, self._choosing().moves[0].throw, None))
            case _:
                self._pick(answer)

    def _choosing(self) -> Choice:
        if self.choice is None:
            raise LudoError("Roll first: press Enter.")
        return self.choice

    def _pick(self, answer: str) -> None:
        typed = answer.lower().removeprefix("token")
        if not re.fullmatch(rf"[ ,]*+(?:[{''.join(_COLORS)}]? *+-?\d{{1,9}}+[ ,]*+)+", typed):
            hint = did_you_mean(answer.partition(" ")[0], _COMMANDS)
            raise LudoError(f"{quote(answer)} is not a token or a command{hint}. Try 'help'.")
        choice = self._choosing()
        for letter, number in re.findall(r"([a-z]?) *(-?\d{1,9})", typed):
            choice = _picked(choice, _COLORS.get(letter), int(number))
        if choice.move:
            self._move(choice.move)
        else:
            self._offer(choice)

    def _undo(self) -> None:
        """Go back to the last choice that a person made."""
        match = self.table.match
        for entry in reversed(match.since(0)):
            before = match.at(entry.number - 1)
            if entry.action.player in self.humans and _was_chosen(before, entry.action):
                self.table.match = before
                self.screen.say("Taken back.")
                return
        self.screen.say("There is nothing to undo.")

    def _hint(self) -> None:
        choice = self._choosing()
        state, values = choice.state, dict(bots.rank_moves(choice.state, choice.moves[0].throw))
        is_later = state.finished and state.rules.play_for_places
        prize = "taking the next place" if is_later else "winning"
        is_known = None not in values.values()
        self.screen.say(f"The best moves{f', with the chance of {prize}' * is_known}:")
        done = list(map(_wish, choice.taken))
        still_open = [move for move in values if [*map(_wish, move.steps[: len(done)])] == done]
        for move in distinct(state, still_open)[:_HINTS]:
            chance = f"{values[move]:6.1%}  " if is_known else ""
            self.screen.say(f"  {chance}{self.tell(move, state=state)}")

    def _save_as(self, name: str) -> None:
        keeper, path = self.keeper, path_of(name)
        if not name or path == keeper.path:
            keeper.save()
            keeper.is_named = True
        else:
            theirs = contents(path)  # Before the question, which is about what it holds now.
            if exists(path) and not _agrees("That file exists. Replace it?"):
                return
            keeper.save_as(path, replacing=theirs)
        self.screen.say(f"Saved to {keeper.path}")


def side_of(state: State, color: Color) -> list[Color]:
    """Return the colours that one person plays, if they play *color*."""
    return [color, partner(color)] if state.rules.partner_tokens == "always" else [color]


def _may_throw_away(state: State) -> bool:
    """Tell whether to offer a throw off the board, with which Ludu players keep a block whole."""
    owners = (color for color, _ in ludo.block_positions(state))
    return state.rules.off_board_loss and state.turn in owners


def _was_chosen(before: Match, action: object) -> bool:
    if isinstance(action, TokenMove):
        return Choice(before.state, before.moves).move is None
    if isinstance(action, DieRoll):
        return action.roll is ludo.OFF_BOARD and _may_throw_away(before.state)
    return isinstance(action, ludo.Resign)


def _ask(prompt: str) -> str:
    if not sys.stdin:
        raise EOFError
    try:
        answer = input(prompt)
    except (EOFError, KeyboardInterrupt):
        print()
        raise
    if not sys.stdin.isatty():
        Screen().say(answer)  # As a terminal would have echoed it.
    return answer.strip()


def _agrees(question: str) -> bool:
    return _ask(f"{question} [y/N] ").lower() in ("y", "yes")


def _picked(choice: Choice, color: Color | None, number: int) -> Choice:
    """Return the choice after an answer, such as 2 or Y2. The rules say why a token cannot move."""
    if choice.question != "token":
        return choice.pick(number)
    color = color or movable_colors(choice.state)[0]
    try:
        return choice.pick((color, number))
    except LudoError:
        first, *then = *map(_wish, choice.taken), {"token": number, "color": color}
        ludo.find_move(choice.state, choice.moves[0].throw, **first, then=then)
        raise


def _wish(step: TokenMove) -> dict[str, Any]:
    return {"token": step.token, "color": step.color, "target": step.target, "die": step.roll}
