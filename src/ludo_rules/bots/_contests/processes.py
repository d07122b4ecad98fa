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
from subprocess import PIPE, TimeoutExpired
from threading import RLock, Thread
from time import monotonic
from typing import Any, ClassVar, Final, Literal, Self, TypeAlias

from attrs import define

from ludo_rules import FormatError, LudoError, State, TokenMove, formats
from ludo_rules._internal import LARGEST_NUMBER, quote, whole
from ludo_rules._json import parsed

from .._players import check_question

Kind: TypeAlias = Literal["error", "nonsense", "slow", "exit", "load"]
Due: TypeAlias = Mapping[str, Sequence[int]]  # The keys of an answer, and the range of each.
Word: TypeAlias = str | os.PathLike[str]

GLANCE: Final = 0.1  # Seconds. On Windows, Ctrl-C does not end a wait, so every wait is short.
SECONDS_TO_END: Final = 1
START_LIMIT: Final = 30.0
LONGEST_LINE: Final = 4096

_parents: Final[dict["Child", int]] = {}  # Of all that run. A fork inherits those of its parent.


@define(slots=False)
class FaultError(LudoError):
    """A bot in another process gave no move."""

    kind: Kind
    message: str

    def __str__(self) -> str:
        return self.message


class Child:
    """A process that is asked on its standard input, and answers each time with a line of JSON."""

    # Each child leads a group, so that all that it starts ends with it. The children of a
    # league's entrant stay in the entrant's group, for the same reason.
    of_an_entrant: ClassVar[bool] = False

    @property
    def is_running(self) -> bool:
        """Whether it can be asked, from this process."""
        return _parents.get(self) == os.getpid()

    def start(self, command: Sequence[str], **options: Any) -> None:
        """Start it, or start it again after it has ended."""
        try:
            self._process = subprocess.Popen(
                command,
                stdin=PIPE,
                stdout=PIPE,
                start_new_session=not self.of_an_entrant,
                **options,
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            culprit = getattr(error, "filename", None) or command[0]
            raise FaultError("load", f"cannot start {quote(culprit)}: {cause}") from error
        self._questions, self._answers = SimpleQueue[bytes | None](), SimpleQueue[bytes]()
        _parents[self] = os.getpid()
        # A thread is the one way to give up on a pipe on every system.
        in_background(_converse, self._process, self._questions, self._answers)

    def ask(self, question: bytes, seconds: float, due: Due) -> dict[str, int]:
        """Return the numbers that are *due*. Without them in time, end the process and say why."""
        try:
            self._questions.put(question)
            line = self._next_line(seconds)
        except BaseException:
            self.end()  # Or a late answer would be taken for the next.
            raise
        try:
            return self.read(parsed(line), due)
        except FormatError as error:
            self.end()  # It may be a line ahead or behind.
            said = quote(line.decode(errors="replace").strip())
            raise FaultError("nonsense", f"it answered {said}: {error}") from None

    def read(self, answer: Any, due: Due) -> dict[str, int]:
        """Refuse all but an object with just the keys that are *due*, each in its range."""
        if not isinstance(answer, dict) or answer.keys() != due.keys():
            raise FormatError(f"expected an object with just {' and '.join(map(json.dumps, due))}")
        for key, allowed in due.items():
            low, high = allowed[0], allowed[-1]
            if whole(answer[key], low, high) is None:
                wanted = low if low == high else f"a whole number from {low} to {high}"
                raise FormatError(f'"{key}" must be {wanted}')
        return answer

    def close(self) -> None:
        """Close its input, and give it a moment to tidy up before it is ended."""
        if self.is_running:
            try:
                self._questions.put(None)
                with suppress(TimeoutExpired):
                    self._process.wait(SECONDS_TO_END)
            finally:
                self.end()

    def end(self) -> None:
        """End it now, with all that it has started."""
        if self.is_running:
            self.kill()
            del _parents[self]
            self._questions.put(None)
            self._process.wait()

    def kill(self) -> None:
        """Do as `end` does, but wait for nothing."""
        if sys.platform != "win32" or self._process.poll() is None:
            end_tree(self._process.pid)
        self._process.kill()

    def _next_line(self, seconds: float) -> bytes:
        deadline, line = monotonic() + seconds, None
        while line is None:
            has_ended = self._process.poll() is not None  # Its own child may keep the pipe open.
            try:
                line = self._answers.get(timeout=max(min(GLANCE, deadline - monotonic()), 0))
            except Empty:
                if has_ended:
                    line = b""
                elif monotonic() >= deadline:
                    raise FaultError("slow", f"it gave no answer in {seconds:g} s") from None
        if len(line) > LONGEST_LINE:
            raise FaultError("nonsense", f"its answer is longer than {LONGEST_LINE:,} bytes")
        if not line.endswith(b"\n"):
            raise FaultError("exit", self._last_words())
        return line

    def _last_words(self) -> str:
        try:
            status = self._process.wait(SECONDS_TO_END)
        except TimeoutExpired:
            return "it closed its output"
        return f"it exited with status {status}" if status >= 0 else f"signal {-status} ended it"


def _converse(
    process: Any, questions: SimpleQueue[bytes | None], answers: SimpleQueue[bytes]
) -> None:
    """Read one line for each question, so that a flood of output costs no memory."""
    with suppress(OSError), process.stdout, process.stdin:
        for question in iter(questions.get, None):
            with suppress(OSError):  # It has gone, which its silence tells.
                process.stdin.write(question)
                process.stdin.flush()
            answers.put(process.stdout.readline(LONGEST_LINE + 1))
        process.stdin.close()
        process.wait()  # It may still write while it tidies up.


def in_background(task: Callable[..., object], *arguments: object) -> Thread:
    """Start a thread that Python does not wait for as it exits."""
    thread = Thread(target=task, args=arguments)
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
    for child in list(_parents):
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
        self._child, self._lock, self._questions = Child(), RLock(), 0
        weakref.finalize(self, self._child.close)

    def __call__(self, state: State, moves: Sequence[TokenMove], rng: Random) -> TokenMove:
        """Ask for a move. Whatever else comes of that is a `~ludo_rules.LudoError`."""
        check_question(state, moves, rng)
        if len(moves) == 1:  # A pass too.
            return moves[0]
        question = {
            "state": formats.to_dict(state),
            "roll": moves[0].throw,
            "moves": [formats.to_dict(move) for move in moves],
            "seed": draw_seed(rng),
        }
        with self._lock:
            self._start()
            self._questions += 1
            line = json.dumps({"id": self._questions} | question).encode() + b"\n"
            due: Due = {"id": [self._questions], "move": range(len(moves))}
            return moves[self._child.ask(line, self._time_limit, due)["move"]]

    def _start(self) -> None:
        with self._lock:
            if not self._child.is_running:
                self._child.start(self._command, cwd=self._cwd)
                try:
                    self._child.ask(b"", self._time_limit + START_LIMIT, {"protocol": [1]})
                except FaultError as fault:
                    message = f'{self.__name__!r} did not begin with {{"protocol": 1}}: {fault}'
                    raise FaultError("load", message) from None

    def close(self) -> None:
        """End the process, if it runs."""
        with self._lock:
            self._child.close()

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


def checked_seconds(name: str, value: float | None) -> float:
    """Return *value* as a time limit, which is endless for None, or refuse it by *name*."""
    if value is None or (isinstance(value, Real) and not isinstance(value, bool) and value > 0):
        return float(min(value or inf, LARGEST_NUMBER))
    raise LudoError(f"{name} must be a number of seconds above 0, or None, not {quote(value)}")


def _words(command: Word | Sequence[Word]) -> list[str]:
    if isinstance(command, str):
        try:
            # On Windows a backslash is part of a path, and escapes nothing.
            text = command.replace("\\", "\\\\") if sys.platform == "win32" else command
            words = shlex.split(text)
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
