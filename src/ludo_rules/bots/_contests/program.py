"""A bot that is another process, in any language."""

import json
import os
import re
import shlex
import sys
import weakref
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from numbers import Real
from pathlib import PureWindowsPath
from random import Random
from threading import RLock
from typing import Any, Final, Self, TypeAlias

from ludo_rules import FormatError, LudoError, State, TokenMove, formats
from ludo_rules._internal import LARGEST_NUMBER, quote, whole
from ludo_rules._json.text import parsed

from .children import Child, FaultError

Word: TypeAlias = str | os.PathLike[str]

START_LIMIT: Final = 30.0
_PROTOCOL: Final = 1


class Program:
    """A bot that is another process, which speaks :ref:`lines of JSON <protocol>`.

    The process starts on first use, and again after any fault. It ends with `close`, at the end
    of a ``with`` block, or when this object is garbage-collected. Each worker starts its own.

    :param command: The program and its arguments. Text is split at spaces outside quotes, and no
        shell sees it.
    :param name: What results call it. The default comes from the command.
    :param cwd: The folder to run it in.
    :param time_limit: The seconds that it has for a move, or None for no limit. To start, it has
        30 more.
    """

    def __init__(
        self,
        command: Word | Sequence[Word],
        *,
        name: str | None = None,
        cwd: Word | None = None,
        time_limit: float | None = 30.0,
    ) -> None:
        # As text, because one system cannot unpickle another's Path.
        self._command, self._cwd = _words(command), None if cwd is None else _text(cwd)
        self._time_limit = checked_seconds("time_limit", time_limit)
        self.__name__ = _name(self._command) if name is None else str(name)
        self._child: Child | None = None
        self._questions = 0
        self._lock = RLock()

    def __call__(self, state: State, moves: Sequence[TokenMove], rng: Random) -> TokenMove:
        """Ask for a move. Whatever else comes of that is a `~ludo_rules.LudoError`."""
        if len(moves) == 1:  # A pass too.
            return moves[0]
        question = {
            "state": formats.to_dict(state),
            "roll": moves[0].throw,
            "moves": [formats.to_dict(move) for move in moves],
            "seed": draw_seed(rng),
        }
        with self._lock:
            child = self._started()
            self._questions += 1
            line = json.dumps({"id": self._questions} | question).encode() + b"\n"
            due: dict[str, Sequence[int]] = {"id": [self._questions], "move": range(len(moves))}
            return moves[_numbers(child, line, self._time_limit, due)["move"]]

    def _started(self) -> Child:
        with self._lock:
            if self._child is None or not self._child.is_running:
                self.close()
                self._child = Child(self._command, cwd=self._cwd)
                self._close = weakref.finalize(self, self._child.close)
                seconds = self._time_limit and self._time_limit + START_LIMIT
                try:
                    _numbers(self._child, b"", seconds, {"protocol": [_PROTOCOL]})
                except FaultError as fault:
                    greeting = json.dumps({"protocol": _PROTOCOL})
                    message = f"{self.__name__!r} did not begin with {greeting}: {fault}"
                    raise FaultError("load", message) from None
            return self._child

    def close(self) -> None:
        """End the process, if it runs."""
        with self._lock:
            if self._child is not None:
                self._child = None
                self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[list[str]]]:
        rebuild = partial(
            type(self), name=self.__name__, cwd=self._cwd, time_limit=self._time_limit
        )
        return rebuild, (self._command,)

    def __repr__(self) -> str:
        return f"Program({self._command!r})"


def draw_seed(rng: Random) -> int:
    """Return randomness that can be sent to another process."""
    return int(rng.random() * LARGEST_NUMBER)


def checked_seconds(name: str, value: float | None) -> float | None:
    """Return *value* as a time limit, or refuse it by *name*."""
    if value is None or (isinstance(value, Real) and not isinstance(value, bool) and value > 0):
        return None if value is None else float(min(value, LARGEST_NUMBER))
    raise LudoError(f"{name} must be a number of seconds above 0, or None, not {quote(value)}")


def _numbers(
    child: Child, question: bytes, seconds: float | None, due: Mapping[str, Sequence[int]]
) -> dict[str, int]:
    """Ask for an object that has just the keys that are *due*, each with a number in its range."""
    line = child.ask(question, seconds)
    try:
        return _read(parsed(line), due)
    except FormatError as error:
        child.end()  # It may be a line ahead or behind.
        said = quote(line.decode(errors="replace").strip())
        raise FaultError("nonsense", f"it answered {said}: {error}") from None


def _read(answer: Any, due: Mapping[str, Sequence[int]]) -> dict[str, int]:
    if not isinstance(answer, dict) or answer.keys() != due.keys():
        raise FormatError(f"expected an object with just {' and '.join(map(json.dumps, due))}")
    for key, allowed in due.items():
        low, high = allowed[0], allowed[-1]
        if whole(answer[key], low, high) is None:
            wanted = low if low == high else f"a whole number from {low} to {high}"
            raise FormatError(f'"{key}" must be {wanted}')
    return answer


def _words(command: Word | Sequence[Word]) -> list[str]:
    if isinstance(command, str):
        try:
            # On Windows a backslash is part of a path, and escapes nothing.
            words = shlex.split(
                command.replace("\\", "\\\\") if sys.platform == "win32" else command
            )
        except ValueError as error:
            raise LudoError(f"cannot read the command {quote(command)}: {error}") from None
    else:
        words = list(map(_text, command if isinstance(command, list | tuple) else [command]))
    if not words:
        raise LudoError("the command is empty")
    return words


def _text(word: object) -> str:
    if isinstance(word, str | os.PathLike):
        return os.fsdecode(word)
    raise LudoError(f"a command and its folder are made of text or paths, not {quote(word)}")


def _name(command: Sequence[str]) -> str:
    """Return the name of the script in a command, or else that of the program."""
    scripts = (word for word in command[1:] if re.fullmatch(r"[^-].*\.[a-zA-Z]\w*", word))
    return PureWindowsPath(next(scripts, command[0])).stem
