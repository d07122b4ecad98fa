"""Sending a bot to another process, and running it there apart from the game.

Pickles go to an entrant's process. JSON comes back, because nothing that it says is trusted.
"""

import io
import json
import os
import pickle
import random
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from copy import copy
from functools import cached_property
from importlib import import_module
from queue import SimpleQueue
from subprocess import PIPE
from threading import Thread
from typing import IO, Any, Final, Generic, NamedTuple, TypeVar, get_args

from ludo_rules import IllegalMoveError, LudoError, Move, Ruleset, State, legal_moves
from ludo_rules._internal import LARGEST_NUMBER, printable, summary

from .._players import Bot, ask
from . import processes
from .loading import prepare, where
from .processes import SECONDS_TO_END, START_LIMIT, Child, Due, FaultError, Kind, in_background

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


class Question(NamedTuple):
    """A choice that is put to an entrant."""

    state: State
    moves: tuple[Move, ...]
    seed: int


class Entrant(Child):
    """A bot in a process of its own, which is started when it is needed. Only copies are run.

    What the bot does wrong is a `FaultError`. Any other error is not its doing.
    """

    seconds = 0.0  # That it took over the last question.
    _load_failure: str | None = None
    _echo: Thread | None = None

    def __init__(self, name: str, bot: Bot, rules: Ruleset, limits: tuple[float, float]) -> None:
        self.name, (self._time_limit, self._start_limit) = name, limits
        self._parcel = Parcel((bot, rules), name)
        self._as_entered = _script(), pickle.dumps(self._parcel)

    def choose(self, question: Question) -> Move:
        """Return the bot's move."""
        (state, moves, seed), self.seconds = question, 0.0
        self._load(seed)
        _Writer(message := io.BytesIO()).dump((state, moves[0].throw, seed))
        # Listing the moves there is our work, so the bot's time begins when that is done.
        self.ask(pickle.dumps(message.getvalue()), self._time_limit + START_LIMIT, {})
        due, began = {"move": range(len(moves)), "ns": range(LARGEST_NUMBER)}, time.perf_counter()
        try:
            answer = self.ask(b"", self._time_limit, due)
        finally:
            self.seconds = time.perf_counter() - began
        self.seconds = answer["ns"] / 1e9  # The process's own figure leaves out the way back.
        return moves[answer["move"]]

    def trial(self, question: Question | None = None) -> FaultError | None:
        """Load the bot, perhaps ask it one question, and return what goes wrong."""
        with closing(copy(self)) as entrant:
            try:
                entrant.choose(question) if question else entrant._load(0)
            except FaultError as fault:
                return fault
        return None

    def read(self, answer: Any, due: Due) -> dict[str, int]:
        """Raise the fault that the process reports, if it does."""
        if isinstance(answer, dict) and answer.get("fault") in get_args(Kind):
            if answer.get("restart"):
                self.end()
            raise FaultError(answer["fault"], str(answer.get("message")))
        return super().read(answer, due)

    def close(self) -> None:
        """End the process if it runs, and pass on the last that it printed."""
        super().close()
        if self._echo:
            self._echo.join(SECONDS_TO_END)

    def _load(self, seed: int) -> None:
        if not (self.is_running or self._load_failure):  # It would fail again, and perhaps slowly.
            self._deliver(seed)
            try:
                self.ask(b"", self._start_limit, {})
            except FaultError as fault:
                self.end()
                self._load_failure = f"{'' if fault.kind == 'load' else 'while loading, '}{fault}"
        if self._load_failure:
            raise FaultError("load", self._load_failure)

    def _deliver(self, seed: int) -> None:
        """Start a process and hand it the bot. None of the bot's file has run yet."""
        try:  # Packed again on this worker, whose machine may lack the caller's script.
            packed = _script(), pickle.dumps(self._parcel)
        except LudoError:  # A subinterpreter cannot pass on the functions of a script.
            packed = self._as_entered
        # A fixed hash seed gives sets the same order in every process.
        env = {"PYTHONHASHSEED": "0", **os.environ, "PYTHONIOENCODING": "utf-8"}
        self.close()
        try:
            self.start([sys.executable, "-uc", _SERVE, *map(str, sys.path)], env=env, stderr=PIPE)
            self._echo = in_background(_echo, printable(self.name), self._process.stderr)
            self.ask(pickle.dumps((*packed, seed)), self._start_limit + START_LIMIT, {})
        except FaultError as fault:
            if fault.kind == "error":
                raise self._parcel.undeliverable(fault.message) from None
            raise LudoError(f"cannot start a process for {self.name!r}: {fault}") from None


def _echo(name: str, output: IO[bytes]) -> None:
    """Pass on what an entrant prints, with its name before each line."""
    with output:
        while line := output.readline(processes.LONGEST_LINE):
            text = line.decode(errors="replace").rstrip("\r\n").expandtabs()
            with suppress(AttributeError, OSError, ValueError):  # Nobody is listening.
                sys.stderr.write(f"{name}: {printable(text)}\n")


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
        yield _fault("error", _described(error))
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
    began = time.perf_counter_ns()
    try:
        move = ask(bot, state, moves, rng)
        return {"ns": time.perf_counter_ns() - began, "move": moves.index(move)}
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
