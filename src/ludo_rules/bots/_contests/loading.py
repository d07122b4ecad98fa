"""Finding a bot by its name or in a file, and keeping each file's modules to itself."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from hashlib import sha256
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from itertools import count
from pathlib import Path, PureWindowsPath
from random import Random
from threading import RLock
from traceback import extract_tb
from types import MappingProxyType, ModuleType
from typing import ClassVar, Final, Self, TypeAlias

from ludo_rules import LudoError, Ruleset, State, TokenMove
from ludo_rules._internal import did_you_mean, items_of, listed, quote, summary

from .._heuristic import heuristic
from .._learned import Learned, learned
from .._players import Bot, random, runner
from .._search import check_can_play, search
from .processes import Program

Entrants: TypeAlias = Iterable[Bot | str | tuple[str, Bot | str]] | Mapping[str, Bot | str]

_LIBRARY: Final = Path(__file__).parents[2]
_NEVER_A_NEIGHBOUR: Final = sys.stdlib_module_names | {"__main__", "ludo_rules"}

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


def prepare(bot: Bot, rules: Ruleset | None = None) -> None:
    """Run a bot's file or program now, so that a failure is not taken for one in a game."""
    if isinstance(bot, _FileBot):
        bot, _ = bot.loaded()
    if isinstance(bot, Program):
        bot._start()
    if rules is not None:
        check_can_play(bot, rules)


def named(entrants: Entrants) -> dict[str, Bot | str]:
    """Give each entrant a name of its own, with a number after a name that repeats."""
    given = items_of(entrants.items() if isinstance(entrants, Mapping) else entrants)
    if given is None or isinstance(entrants, set | frozenset):
        raise LudoError(f"bots must be a list, or a dict by name, not {quote(entrants)}")
    bots: dict[str, Bot | str] = {}
    for one in given:
        name, bot = one if isinstance(one, tuple) and len(one) == 2 else (name_of(one), one)
        labels = (f"{name} #{n}" if n > 1 else str(name) for n in count(1))
        bots[next(label for label in labels if label not in bots)] = bot
    return bots


def find_all(entrants: Entrants) -> dict[str, Bot]:
    """Name each entrant, and find its bot."""
    return {name: find(bot) for name, bot in named(entrants).items()}


def name_of(bot: Bot | str) -> str:
    """Return what a table of results calls *bot*."""
    if isinstance(bot, str):
        return bot.rpartition(":")[2]
    inner = getattr(bot, "func", bot)  # A partial goes by its function's name.
    built_in = next((name for name, known in BOTS.items() if known is inner), None)
    return built_in or getattr(inner, "__name__", type(inner).__name__)


def where(error: BaseException) -> list[str]:
    """Name the last line outside this library that ran, if one did."""
    frames = extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not Path(frame.filename).is_relative_to(_LIBRARY)]
    return [f"at line {frame.lineno} of {_file(frame.filename)}" for frame in theirs[-1:]]


class _FileBot:
    """A bot that travels as its source: no worker could import it by name."""

    def __init__(self, path: str, source: bytes, name: str) -> None:
        # The path is text, because one system cannot unpickle another's Path.
        self.path, self.source, self.__name__ = path, source, name
        self._by_process: dict[int, tuple[Bot, Neighbours]] = {}

    def loaded(self) -> tuple[Bot, "Neighbours"]:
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
def _run(path: str, source: bytes, process: int) -> tuple[ModuleType, "Neighbours"]:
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


class Neighbours:
    """The modules in a file's folder, and in any that it adds to `sys.path`.

    Python has one table of modules for a process, so two files could not each have a ``helper``.
    A file's own modules are therefore in that table only inside ``with``, which one thread is in at
    a time. That covers late imports, ``importlib`` and ``pickle`` alike. They hide no module that
    is installed.
    """

    _lock: ClassVar = RLock()
    _entered: ClassVar[list["Neighbours"]] = []  # More than one, if a bot asks another.

    def __init__(self, folder: Path) -> None:
        from pkgutil import iter_modules  # Slow to import.

        invalidate_caches()  # The folder may have changed within the second.
        installed = list(filter(_is_installed, sys.path))
        self._folder = str(folder)
        self._names = {
            name
            for _, name, _ in iter_modules([self._folder])
            if name not in _NEVER_A_NEIGHBOUR and not PathFinder.find_spec(name, installed)
        }
        self._modules: dict[str, ModuleType] = {}
        self._first: list[str] = []  # What the file has before and after the program's own path.
        self._last = [self._folder]

    def __enter__(self) -> None:
        self._lock.acquire()
        if self._entered:
            self._entered[-1]._take_out()
        self._entered.append(self)
        self._put_in()

    def __exit__(self, *error: object) -> None:
        try:
            self._entered.pop()._take_out()
            if self._entered:
                self._entered[-1]._put_in()
        finally:
            self._lock.release()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Find a neighbour before any namesake on the program's own path."""
        folders = [*self._first, self._folder]
        return PathFinder.find_spec(name, folders) if name in self._names else None

    def _put_in(self) -> None:
        # A neighbour that the program itself has imported is the program's, and stays.
        namesakes = {
            name
            for name in (*self._names, *self._modules)
            if name in sys.modules and (name in self._modules or not _lies_in(name, [self._folder]))
        }
        self._hidden = _remove(namesakes, sys.modules) if namesakes else {}
        sys.modules.update(self._modules)
        self._known, self._path = list(sys.modules), sys.path[:]
        sys.path[:] = [*self._first, *sys.path, *self._last]
        sys.meta_path.insert(0, self)

    def _take_out(self) -> None:
        sys.meta_path.remove(self)
        if sys.path != [*self._first, *self._path, *self._last]:
            self._note_path()
        new = sys.modules.keys() - self._known if len(sys.modules) != len(self._known) else set()
        folders = [*self._first, self._folder, *self._last]
        own = {name for name in new - _NEVER_A_NEIGHBOUR if _lies_in(name, folders)}
        self._modules = _remove({*self._modules, *own}, [*self._modules, *new])
        sys.modules.update(self._hidden)
        sys.path[:] = self._path

    def _note_path(self) -> None:
        added = [entry for entry in sys.path if entry not in self._path]
        start = next((n for n, entry in enumerate(sys.path) if entry in self._path), 0)
        self._first = [entry for entry in sys.path[:start] if not _is_installed(entry)]
        self._last = [e for e in added if e not in self._first and not _is_installed(e)]
        self._path += filter(_is_installed, added)  # A library did that, and all bots share it.


def _is_installed(folder: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(folder).parts)


def _lies_in(name: str, folders: Iterable[str]) -> bool:
    """Tell whether a module that has been imported came straight from one of *folders*."""
    spec = None if "." in name else getattr(sys.modules[name], "__spec__", None)
    if spec is None:
        return False
    places = spec.submodule_search_locations or ([spec.origin] if spec.has_location else [])
    return any(_holds(folder, place) for folder in folders for place in places)


@cache
def _holds(folder: str, place: str) -> bool:
    return Path(place).parent.resolve() == Path(folder).resolve()


def _remove(packages: set[str], among: Iterable[str]) -> dict[str, ModuleType]:
    """Take modules out of the table with their submodules, and return them."""
    names = [name for name in list(among) if name.partition(".")[0] in packages]
    return {name: sys.modules.pop(name) for name in names if name in sys.modules}


def _unlock() -> None:
    """After a fork, free the lock if a thread that was left behind holds it."""
    if Neighbours._lock.acquire(blocking=False):
        Neighbours._lock.release()
    else:
        Neighbours._lock = RLock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_unlock)
