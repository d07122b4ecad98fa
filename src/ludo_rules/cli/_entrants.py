"""Bots as a command line names them, and what becomes of their output and their failures."""

import atexit
import glob
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import PureWindowsPath
from typing import Final, TypeAlias

from ludo_rules import ONLINE, LudoError, bots
from ludo_rules._files import exists, path_of
from ludo_rules._internal import listed
from ludo_rules.formats import format_position

from ._parser import UsageError

Named: TypeAlias = list[tuple[str, bots.Bot | str]]

ENTRANT: Final = (
    f"{listed([*bots.BOTS, 'file.py:function', 'run:COMMAND'], 'or')}; NAME= before it names it"
)
_RUN: Final = "run:"
_OUTPUT: Final = 1
_ERRORS: Final = 2


def entrants(words: Sequence[str], *, tell_apart: bool = False) -> Named:
    """Return each bot with its name. To *tell_apart* files' bots of one name, use their paths."""
    given = [_split(one) for word in words for one in _expanded(word)]
    found = [_bot(word) for _, word in given]
    usual = [name for name, _ in found]
    return [
        (name or (word if tell_apart and usual.count(own) > 1 else own), bot)
        for (name, word), (own, bot) in zip(given, found, strict=True)
    ]


def _expanded(word: str) -> list[str]:
    """Expand ``*.py`` and ``*.py:function``, which the shells of Windows leave to the program."""
    pattern, colon, function = word.rpartition(":")
    if not function.isidentifier() or not colon:
        pattern, colon, function = word, "", ""
    if word in bots.BOTS or word.startswith(_RUN) or _names_a_file(word):
        return [word]
    files = sorted(glob.glob(str(path_of(pattern))))  # noqa: PTH207 - it may be absolute.
    return [f"{file}{colon}{function}" for file in files] or [word]


def _split(word: str) -> tuple[str | None, str]:
    name, equals, bot = word.partition("=")
    # A path or a command may hold an equals sign of its own.
    if not (name and equals) or word.startswith(_RUN) or _names_a_file(word):
        return word if word.endswith(".py") and not word.startswith(_RUN) else None, word
    return name, bot


def _names_a_file(word: str) -> bool:
    return exists(word) or (":" in word and exists(word.rpartition(":")[0]))


def _bot(word: str) -> tuple[str, bots.Bot | str]:
    """Return a bot's usual name, and the bot as the library takes it."""
    if word.startswith(_RUN) and not os.path.isfile(word.rpartition(":")[0]):  # noqa: PTH113
        program = bots.Program(word.removeprefix(_RUN))
        return program.__name__, program
    if word.endswith(".json"):
        return PureWindowsPath(word).stem, word
    if word.endswith(".py"):  # A file alone stands for its `bot`, so that *.py enters a class.
        word += ":bot"
    if ":" not in word:
        try:
            bots.load(word)
        except LudoError as error:
            raise UsageError(str(error)) from None  # A wrong name is the command line's fault.
    return word.rpartition(":")[2], word


@contextmanager
def running_bots(advice: str = "") -> Iterator[None]:
    """Keep what bots print out of the results, and report a failure in the command's terms."""
    try:
        with _output_diverted():
            yield
    except bots.BotError as error:
        position = format_position(error.state, with_rules=error.state.rules != ONLINE)
        raise LudoError(
            f"bot {error.bot!r} failed in game {error.game}, with a {error.roll} in '{position}': "
            f"{', '.join([error.fault, *error.__notes__])}{advice.format(error)}"
        ) from error


@contextmanager
def _output_diverted() -> Iterator[None]:
    """Move the descriptor too, since C libraries and other processes know no `sys.stdout`."""
    with ExitStack() as afterwards:
        if sys.stdout is sys.__stdout__:
            # What a bot prints as Python exits would follow the results.
            afterwards.callback(atexit.register, _send_output_to, _ERRORS)
        with suppress(OSError):  # A program with no console has no descriptors.
            afterwards.callback(os.close, usual := os.dup(_OUTPUT))
            afterwards.callback(_send_output_to, usual)
            _send_output_to(_ERRORS)
        with redirect_stdout(sys.stderr):
            yield


def _send_output_to(descriptor: int) -> None:
    with suppress(OSError, ValueError):
        if sys.__stdout__:
            sys.__stdout__.flush()
    with suppress(OSError):
        os.dup2(descriptor, _OUTPUT)
