"""Sending a bot to another process, and running it there apart from the game.

Pickles go to an entrant's process. JSON comes back, because nothing that it says is trusted.
"""

import io
import json
import os
import pickle
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from importlib import import_module
from queue import SimpleQueue
from typing import IO, Any, Final, Generic, TypeVar, get_args

from attrs import frozen

from ludo_rules import FormatError, IllegalMoveError, LudoError, Move, Ruleset, State, legal_moves
from ludo_rules._internal import whole
from ludo_rules._json import parsed

from .._players import Bot, ask
from . import processes
from .loading import prepare, summary, where
from .processes import SECONDS_TO_END, START_LIMIT, Child, FaultError, Kind, in_background
from .reports import printable

T = TypeVar("T")

_LONGEST_MESSAGE: Final = 300  # Characters. However they are escaped, they fit in a line.
# The path comes first, so that this library is found where this process found it.
_SERVE: Final = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Parcel(Generic[T]):
    """A value on its way to a worker or to an entrant's process, or back.

    Pickle sends a function as its name. What has no name that could be imported, such as a lambda
    or a notebook's function, goes with its code, which takes cloudpickle.
    """

    def __init__(self, value: T, name: str) -> None:
        self.value, self.name = value, name

    @cached_property
    def _with_code(self) -> bytes | None:
        """The value as cloudpickle writes it, or None if plain pickle has to do."""
        refusal = None
        try:
            if b"__main__" not in pickle.dumps(self.value) or _script():
                return None
        except Exception as error:
            refusal = error
        with suppress(Exception):  # It is not installed, or cannot do it either.
            return bytes(import_module("cloudpickle").dumps(self.value))
        if refusal:
            raise self.undeliverable(summary(refusal)) from refusal
        return None  # A worker that is forked has a notebook's functions already.

    def undeliverable(self, cause: str) -> LudoError:
        """Return the error that stops a contest if this does not arrive."""
        return LudoError(
            f"cannot send {self.name!r} to another process ({cause}). Define each bot, filter and "
            "rule at the top level of a module, name a bot as 'file.py:function', or install "
            "cloudpickle"
        )

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, str]]:
        if self._with_code is None:
            return Parcel, (self.value, self.name)
        return _unpacked, (self._with_code, self.name)


def _unpacked(data: bytes, name: str) -> Parcel[Any]:
    return Parcel(pickle.loads(data), name)


def _script() -> dict[str, Any]:
    """Return how multiprocessing would import the running script. A notebook gives nothing."""
    main = sys.modules["__main__"]
    name = getattr(getattr(main, "__spec__", None), "name", None)
    if name and name.rpartition(".")[2] != "__main__":
        return {"sys_argv": sys.argv, "init_main_from_name": name}
    if not name and (file := getattr(main, "__file__", "<stdin>")) != "<stdin>":
        return {"sys_argv": sys.argv, "init_main_from_path": file}
    return {}


class _Writer(pickle.Pickler):
    """Leaves out the rules, which are sent once, with the bot."""

    def persistent_id(self, value: object) -> str | None:
        return "rules" if type(value) is Ruleset else None


class _Reader(pickle.Unpickler):
    """Puts the rules back, and imports the caller's script only if a value is defined there."""

    def __init__(self, data: bytes, script: dict[str, Any], rules: Ruleset | None = None) -> None:
        super().__init__(io.BytesIO(data))
        self._script, self._rules = script, rules

    def persistent_load(self, _: object) -> Ruleset | None:
        return self._rules

    def find_class(self, module: str, name: str) -> Any:
        if module in ("__main__", "__mp_main__") and self._script:
            import_module("multiprocessing.spawn").prepare(self._script)
            self._script = {}
        return super().find_class(module, name)


@frozen
class Entry:
    """A bot with its rules, ready for a process of its own."""

    parcel: Parcel[tuple[Bot, Ruleset]]
    spare: tuple[dict[str, Any], bytes]  # As the caller's process packs it.

    @staticmethod
    def of(name: str, bot: Bot, rules: Ruleset) -> "Entry":
        """Pack a bot, or say why it cannot be sent."""
        parcel = Parcel((bot, rules), name)
        return Entry(parcel, (_script(), pickle.dumps(parcel)))

    def packed(self) -> tuple[dict[str, Any], bytes]:
        """Pack the bot as it reached this worker, whose machine may lack the caller's script."""
        try:
            return _script(), pickle.dumps(self.parcel)
        except LudoError:  # A subinterpreter cannot pass on the functions of a script.
            return self.spare


class Entrant:
    """A bot in a process of its own, which is started when it is needed.

    What the bot does wrong is a `FaultError`. Any other error is not its doing.
    """

    def __init__(self, entry: Entry, start_limit: float | None) -> None:
        self._entry, self._start_limit = entry, start_limit
        self._child: Child | None = None
        self._load_failure: str | None = None
        self._times: list[float] = []

    @property
    def is_running(self) -> bool:
        """Whether the next question needs no new process."""
        return self._child is not None and self._child.is_running

    def started(self, seed: int) -> Child:
        """Return the process, with the bot loaded in it."""
        if self._child is not None and self._child.is_running:
            return self._child
        if self._load_failure is None:  # Or it would only fail again, and perhaps slowly.
            child = self._delivered(seed)
            try:
                _answer(child, b"", self._start_limit)
            except FaultError as fault:
                child.end()
                self._load_failure = f"{'' if fault.kind == 'load' else 'while loading, '}{fault}"
            else:
                return child
        raise FaultError("load", self._load_failure)

    def ask(self, state: State, moves: Sequence[Move], seed: int, seconds: float | None) -> Move:
        """Return the bot's move."""
        child = self.started(seed)
        _Writer(question := io.BytesIO()).dump((state, moves[0].throw, seed))
        # Listing the moves there is our work, so the bot's time begins when that is done.
        _answer(child, pickle.dumps(question.getvalue()), seconds and seconds + START_LIMIT)
        answer, began = {}, time.perf_counter()
        try:
            answer = _answer(child, b"", seconds)
        finally:
            # The process's own figure leaves out the way back.
            own = answer.get("seconds")
            is_sound = isinstance(own, float) and 0 <= own < (seconds or float("inf"))
            self._times.append(answer["seconds"] if is_sound else time.perf_counter() - began)
        if (index := whole(answer.get("move"), 0, len(moves) - 1)) is None:
            raise _garbled(child)
        return moves[index]

    def take_times(self) -> list[float]:
        """Return the seconds that each answer took, since this was last called."""
        times, self._times = self._times, []
        return times

    def close(self) -> None:
        """End the process if it runs, and pass on the last that it printed."""
        if self._child is not None:
            self._child.close()
            self._echo.join(SECONDS_TO_END)

    def _delivered(self, seed: int) -> Child:
        """Start a process and hand it the bot. None of the bot's file has run yet."""
        parcel, message = self._entry.parcel, pickle.dumps((*self._entry.packed(), seed))
        # A fixed hash seed gives sets the same order in every process.
        env = {"PYTHONHASHSEED": "0", **os.environ, "PYTHONIOENCODING": "utf-8"}
        command = [sys.executable, "-uc", _SERVE, *map(str, sys.path)]
        self.close()
        try:
            self._child = child = Child(command, env=env, stderr=subprocess.PIPE)
            self._echo = in_background(partial(_echo, parcel.name, child.errors))
            seconds = self._start_limit and self._start_limit + START_LIMIT
            answer = _answer(child, message, seconds)
        except FaultError as fault:
            raise LudoError(f"cannot start a process for {parcel.name!r}: {fault}") from None
        if "undelivered" in answer:
            raise parcel.undeliverable(answer["undelivered"])
        return child


def _echo(name: str, output: Any) -> None:
    """Pass on what an entrant prints, with its name before each line."""
    with output:
        while line := output.readline(processes.LONGEST_LINE):
            text = line.decode(errors="replace").rstrip("\r\n").expandtabs()
            with suppress(AttributeError, OSError, ValueError):  # Nobody is listening.
                sys.stderr.write(f"{printable(name)}: {printable(text)}\n")


def _answer(child: Child, question: bytes, seconds: float | None) -> dict[str, Any]:
    """Return what the process answers, or raise the fault that it reports."""
    try:
        answer = parsed(child.ask(question, seconds))
    except FormatError:
        answer = None
    if not isinstance(answer, dict):
        raise _garbled(child)
    if answer.get("restart"):
        child.end()
    if answer.get("fault") in get_args(Kind):
        raise FaultError(answer["fault"], str(answer.get("message")))
    return answer


def _garbled(child: Child) -> FaultError:
    child.end()
    return FaultError("nonsense", "it wrote into the league's own pipe")


def serve() -> None:
    """Be an entrant's process: load the bot, and answer until the input ends."""
    Child.of_an_entrant = True
    # The bot may read and print, so the standard streams are taken away from it.
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    processes.divert_output()
    for answer in _answers(_messages(source)):
        sink.write(json.dumps(answer).encode() + b"\n")


def _answers(messages: Iterator[Any]) -> Iterator[dict[str, Any]]:
    script, parcel, seed = next(messages)
    random.seed(seed)  # So that even a bot that ignores its rng plays the same again.
    try:
        bot, rules = _Reader(parcel, script).load().value
    except BaseException as error:
        yield {"undelivered": _described(error)}
        return
    yield {}
    try:
        prepare(bot, rules)
    except BaseException as error:
        yield _fault("load", str(error) if isinstance(error, LudoError) else _described(error))
        return
    yield {}
    for message in messages:
        state, roll, seed = _Reader(message, {}, rules).load()
        moves = legal_moves(state, roll)
        yield {}
        yield _move(bot, state, moves, random.Random(seed))


def _move(bot: Bot, state: State, moves: tuple[Move, ...], rng: random.Random) -> dict[str, Any]:
    began = time.perf_counter()
    try:
        move = ask(bot, state, moves, rng)
        return {"seconds": time.perf_counter() - began, "move": moves.index(move)}
    except FaultError as fault:  # Of a Program, which has been ended for it.
        return _fault(fault.kind, fault.message) | {"restart": True}
    except BaseException as error:
        if isinstance(error, IllegalMoveError) and not where(error):
            return _fault("nonsense", str(error))
        return _fault("exit" if isinstance(error, SystemExit) else "error", _described(error))


def _described(error: BaseException) -> str:
    return ", ".join([summary(error)[: _LONGEST_MESSAGE * 2 // 3], *where(error)])


def _fault(kind: Kind, message: str) -> dict[str, Any]:
    # An object's address differs from run to run, and the results must not.
    return {"fault": kind, "message": re.sub(r" at 0x\w+", "", message)[:_LONGEST_MESSAGE]}


def _messages(source: IO[bytes]) -> Iterator[Any]:
    """Yield each message. A thread reads them, so even a stuck bot ends with the league."""
    queue: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                queue.put(pickle.load(source))
        queue.put(None)
        time.sleep(2 * SECONDS_TO_END)
        processes.end_tree(os.getpid())

    in_background(listen)
    return iter(queue.get, None)
