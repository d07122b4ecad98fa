"""Other processes that answer in lines. They may say anything, say nothing or never end."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import ClassVar, Final, Literal, TypeAlias

from ludo_rules import LudoError
from ludo_rules._internal import quote

Kind: TypeAlias = Literal["error", "nonsense", "slow", "exit", "load"]

GLANCE: Final = 0.1  # Seconds. On Windows, Ctrl-C does not end a wait, so every wait is short.
LONGEST_LINE: Final = 4096
_SECONDS_TO_END: Final = 1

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

    def __init__(
        self, command: Sequence[str], *, cwd: str | None = None, env: dict[str, str] | None = None
    ) -> None:
        self.parent = os.getpid()
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=cwd,
                env=env,
                start_new_session=not self.of_an_entrant,
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            culprit = getattr(error, "filename", None) or command[0]
            raise FaultError("load", f"cannot start {quote(culprit)}: {cause}") from error
        _running.add(self)
        self._questions: SimpleQueue[bytes | None] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        # A thread, because that is the one way to give up on a pipe on every system.
        Thread(target=self._converse, daemon=True).start()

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
                    self._process.wait(_SECONDS_TO_END)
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
            status = self._process.wait(_SECONDS_TO_END)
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
