"""Other processes that answer in lines. They may say anything, say nothing or never end."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from numbers import Real
from pathlib import PureWindowsPath
from queue import Empty, SimpleQueue
from random import Random
from threading import RLock, Thread
from time import monotonic
from typing import Any, ClassVar, Final, Literal, Self, TypeAlias

from ludo_rules import FormatError, LudoError, State, TokenMove, formats
from ludo_rules._internal import LARGEST_NUMBER, quote, whole
from ludo_rules._json import parsed

Kind: TypeAlias = Literal["error", "nonsense", "slow", "exit", "load"]
Word: TypeAlias = str | os.PathLike[str]

GLANCE: Final = 0.1  # Seconds. On Windows, Ctrl-C does not end a wait, so every wait is short.
SECONDS_TO_END: Final = 1
START_LIMIT: Final = 30.0
LONGEST_LINE: Final = 4096
_PROTOCOL: Final = 1

_running: Final[set["Child"]] = set()


class FaultError(LudoError):
    """A bot in another process gave no move."""

    def __init__(self, kind: Kind, message: str) -> None:
        super().__init__(kind, message)
        self.kind, self.message = kind, message

    def __str__(self) -> str:
        return self.message


class Child:
    """A process that is asked on its standard input, and answers on its standard output."""

    # Each child leads a group, so that all that it starts ends with it. The children of a
    # league's entrant stay in the entrant's group, for the same reason.
    of_an_entrant: ClassVar[bool] = False

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        self.parent = os.getpid()
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=not self.of_an_entrant,
                **options,
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            culprit = getattr(error, "filename", None) or command[0]
            raise FaultError("load", f"cannot start {quote(culprit)}: {cause}") from error
        _running.add(self)
        self.errors = self._process.stderr
        self._questions: SimpleQueue[bytes | None] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        in_background(self._converse)  # The one way to give up on a pipe on every system.

    @property
    def is_running(self) -> bool:
        """Whether it can still be asked, from this process."""
        return self in _running and self.parent == os.getpid()

    def ask(self, question: bytes, seconds: float | None) -> bytes:
        """Return the next line. If there is none in time, end the process and say why."""
        try:
            self._questions.put(question)
            line = self._await_line(inf if seconds is None else seconds)
            if len(line) > LONGEST_LINE:
                raise FaultError("nonsense", f"its answer is longer than {LONGEST_LINE:,} bytes")
            if not line.endswith(b"\n"):
                raise FaultError("exit", self._last_words())
        except BaseException:
            self.end()  # Or a late answer would be taken for the next.
            raise
        return line

    def close(self) -> None:
        """Close its input, and give it a moment to tidy up before it is ended."""
        if self.is_running:
            try:
                self._questions.put(None)
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(SECONDS_TO_END)
            finally:
                self.end()

    def end(self) -> None:
        """End it now, with all that it has started."""
        if self.is_running:
            self.kill()
            _running.discard(self)
            self._questions.put(None)
            self._process.wait()

    def kill(self) -> None:
        """Do as `end` does, but wait for nothing."""
        if sys.platform != "win32" or self._process.poll() is None:
            end_tree(self._process.pid)
        self._process.kill()

    def _await_line(self, seconds: float) -> bytes:
        deadline = monotonic() + seconds
        while True:
            has_ended = self._process.poll() is not None  # Its own child may keep the pipe open.
            with suppress(Empty):
                return self._answers.get(timeout=max(min(GLANCE, deadline - monotonic()), 0))
            if has_ended:
                return b""
            if monotonic() >= deadline:
                raise FaultError("slow", f"it gave no answer in {seconds:g} s")

    def _last_words(self) -> str:
        try:
            status = self._process.wait(SECONDS_TO_END)
        except subprocess.TimeoutExpired:
            return "it closed its output"
        return f"it exited with status {status}" if status >= 0 else f"signal {-status} ended it"

    def _converse(self) -> None:
        """Read one line for each question, so that a flood of output costs no memory."""
        source, sink = self._process.stdout, self._process.stdin
        assert source is not None
        assert sink is not None
        with source:
            with suppress(OSError), sink:
                while (question := self._questions.get()) is not None:
                    with suppress(OSError):  # It has gone, which its silence tells.
                        sink.write(question)
                        sink.flush()
                    self._answers.put(source.readline(LONGEST_LINE + 1))
            self._process.wait()


def in_background(task: Callable[[], object]) -> Thread:
    """Start a thread that Python does not wait for as it exits."""
    thread = Thread(target=task)
    with suppress(RuntimeError):  # A subinterpreter allows no daemons.
        thread.daemon = True
    thread.start()
    return thread


def end_tree(process: int) -> None:
    """Kill a process that leads a group, and all that it has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process)], capture_output=True)
        else:
            os.killpg(process, signal.SIGKILL)


def end_children() -> None:
    """Kill every child, just before this process ends."""
    for child in list(_running):
        if child.is_running:
            child.kill()


def divert_output() -> None:
    """Send to standard error all that this process prints, from C and from its children too."""
    with suppress(OSError):  # A program with no console has neither.
        os.dup2(2, 1)
    sys.stdout = sys.stderr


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
