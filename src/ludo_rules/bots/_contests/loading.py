"""Finding a bot by its name, or in a file."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import sha256
from pathlib import Path, PureWindowsPath
from random import Random
from traceback import extract_tb
from types import MappingProxyType, ModuleType
from typing import Final, Self, TypeAlias, TypeVar

from ludo_rules import LudoError, State, TokenMove
from ludo_rules._internal import did_you_mean, items_of, listed, quote

from .._heuristic import heuristic
from .._learned import Learned, learned
from .._players import Bot, random, runner
from .._search import search
from .neighbours import Neighbours
from .program import Program

T = TypeVar("T")
Entrants: TypeAlias = Iterable[Bot | str] | Mapping[str, Bot | str]

_LIBRARY: Final = Path(__file__).parents[2]

BOTS: Final[Mapping[str, Bot]] = MappingProxyType(
    {
        "random": random,
        "runner": runner,
        "heuristic": heuristic,
        "learned": learned,
        "search": search,
    }
)


def load(bot: Bot | str) -> Bot:
    """Return the bot that a name in `BOTS` or ``"file.py:function"`` stands for.

    A callable is returned as it is. A file is run as a module, so give only one that you trust.
    It may import its neighbours, which no other file sees, and its bot can be sent to other
    processes. A name that ends in ``.json`` is a file of weights for `Learned`.

    >>> from ludo_rules import bots
    >>> bots.load("runner") is bots.runner
    True
    """
    found = find(bot)
    if found is not bot:
        prepare(found)
    return found


def find(bot: Bot | str) -> Bot:
    """Do as `load` does, but leave a file to be run by the process that plays its bot."""
    if callable(bot):
        return bot
    if not isinstance(bot, str):
        raise LudoError(f"a bot is a function, a name or 'file.py:function', not {quote(bot)}")
    if bot in BOTS:
        return BOTS[bot]
    if bot.endswith(".json"):
        return Learned(bot)
    file, _, function = bot.rpartition(":")
    if not (file and function.isidentifier()):
        choices = listed([*BOTS, "file.py:function"], "or")
        raise LudoError(f"{quote(bot)} is not a bot{did_you_mean(bot, BOTS)}: choose {choices}")
    try:
        path = Path(file).expanduser().resolve()
        source = path.read_bytes()
    except (OSError, RuntimeError, ValueError) as error:
        raise LudoError(f"cannot read {file!r}: {getattr(error, 'strerror', error)}") from error
    return _FileBot(str(path), source, function)


def prepare(bot: Bot) -> None:
    """Run a bot's file or program now, so that a failure is not taken for one in a game."""
    if isinstance(bot, _FileBot):
        bot.loaded()
    elif isinstance(bot, Program):
        bot._started()


def find_all(entrants: Entrants) -> dict[str, Bot]:
    """Find each bot, and give it a name of its own."""
    if isinstance(entrants, Mapping):
        pairs = [(str(name), bot) for name, bot in entrants.items()]
    elif isinstance(entrants, set | frozenset) or (given := items_of(entrants)) is None:
        raise LudoError(f"bots must be a list, or a dict by name, not {quote(entrants)}")
    else:
        pairs = [(name_of(bot), bot) for bot in given]
    return numbered((name, find(bot)) for name, bot in pairs)


def numbered(pairs: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Return values by name, with a number after each name that repeats."""
    values: dict[str, T] = {}
    seen: Counter[str] = Counter()
    for name, value in pairs:
        label = name
        while label in values:
            seen[name] += 1
            label = f"{name} #{seen[name] + 1}"
        values[label] = value
    return values


def name_of(bot: Bot | str) -> str:
    """Return what a table of results calls *bot*."""
    if isinstance(bot, str):
        return bot.rpartition(":")[2]
    inner = getattr(bot, "func", bot)  # A partial goes by its function's name.
    built_in = next((name for name, known in BOTS.items() if known is inner), None)
    return built_in or getattr(inner, "__name__", type(inner).__name__)


class _FileBot:
    """A bot that travels as its source: no worker could import it by name."""

    def __init__(self, path: str, source: bytes, name: str) -> None:
        # The path is text, because one system cannot unpickle another's Path.
        self.path, self.source, self.__name__ = path, source, name
        self._by_process: dict[int, tuple[Bot, Neighbours]] = {}

    def loaded(self) -> tuple[Bot, Neighbours]:
        if (process := os.getpid()) not in self._by_process:
            module, neighbours = _run(self.path, self.source, process)
            functions = {name: value for name, value in vars(module).items() if callable(value)}
            if self.__name__ not in functions:
                hint = did_you_mean(self.__name__, functions)
                raise LudoError(f"{_file(self.path)!r} has no function {self.__name__!r}{hint}")
            self._by_process[process] = functions[self.__name__], neighbours
        return self._by_process[process]

    def __call__(self, state: State, moves: tuple[TokenMove, ...], rng: Random) -> TokenMove:
        function, neighbours = self.loaded()
        with neighbours:
            return function(state, moves, rng)

    def __reduce__(self) -> tuple[type[Self], tuple[str, bytes, str]]:
        return type(self), (self.path, self.source, self.__name__)

    def __repr__(self) -> str:
        return f"load({f'{self.path}:{self.__name__}'!r})"


@lru_cache(maxsize=32)
def _run(path: str, source: bytes, process: int) -> tuple[ModuleType, Neighbours]:
    """Run a file under a name that hides no other module.

    It runs once in each *process*, so that a forked worker shares no pipe that the file opens.
    """
    module = ModuleType(f"_ludo_bot_{sha256(ascii(path).encode()).hexdigest()[:12]}")
    module.__file__ = path
    sys.modules[module.__name__] = module  # Dataclasses look for it there.
    neighbours = Neighbours(Path(path).parent)
    try:
        with neighbours:
            exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise LudoError(f"cannot load {_file(path)!r}: {summary(error)}") from error
    return module, neighbours


def _file(path: str) -> str:
    return PureWindowsPath(path).name  # It knows the separators of every system.


def summary(error: BaseException) -> str:
    """Return an error as the last line of its traceback has it."""
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def where(error: BaseException | None) -> str:
    """Return a clause that names the last line outside this library that ran, if one did."""
    frames = extract_tb(error.__traceback__) if error else []
    theirs = [frame for frame in frames if not Path(frame.filename).is_relative_to(_LIBRARY)]
    return f", at line {theirs[-1].lineno} of {Path(theirs[-1].filename).name}" if theirs else ""
