"""Finding a bot by its name, or in a file."""

import sys
from collections.abc import Mapping
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from random import Random
from types import MappingProxyType, ModuleType
from typing import Final, Self

from ludo_rules import LudoError, State, TokenMove
from ludo_rules._internal import did_you_mean, listed, quote

from .._players.bot import Bot, random, runner
from .._players.heuristic import heuristic
from .._players.learned import learned
from .._players.search import search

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
    It may import its neighbours, and its bot can be sent to other processes.

    >>> from ludo_rules import bots
    >>> bots.load("runner") is bots.runner
    True
    """
    if callable(bot):
        return bot
    if not isinstance(bot, str):
        raise LudoError(f"a bot is a function, a name or 'file.py:function', not {quote(bot)}")
    if bot in BOTS:
        return BOTS[bot]
    file, _, function = bot.rpartition(":")
    if not (file and function.isidentifier()):
        choices = listed([*BOTS, "file.py:function"], "or")
        raise LudoError(f"{quote(bot)} is not a bot{did_you_mean(bot, BOTS)}: choose {choices}")
    try:
        path = Path(file).expanduser().resolve()
        source = path.read_bytes()
    except (OSError, RuntimeError, ValueError) as error:
        raise LudoError(f"cannot read {file!r}: {getattr(error, 'strerror', error)}") from error
    loaded = _FileBot(path, source, function)
    loaded.function  # noqa: B018 - A mistake in the file is reported now, and not in a game.
    return loaded


def name_of(bot: Bot | str) -> str:
    """Return what a table of results calls *bot*."""
    if isinstance(bot, str):
        return bot.rpartition(":")[2]
    inner = getattr(bot, "func", bot)  # A partial goes by its function's name.
    built_in = next((name for name, known in BOTS.items() if known is inner), None)
    return built_in or getattr(inner, "__name__", type(inner).__name__)


class _FileBot:
    """A bot that travels as its source: no worker could import it by name."""

    def __init__(self, path: Path, source: bytes, name: str) -> None:
        self.path, self.source, self.__name__ = path, source, name

    @cached_property
    def function(self) -> Bot:
        names = vars(_run(self.path, self.source))
        functions: dict[str, Bot] = {name: v for name, v in names.items() if callable(v)}
        if self.__name__ not in functions:
            hint = did_you_mean(self.__name__, functions)
            raise LudoError(f"{self.path.name!r} has no function {self.__name__!r}{hint}")
        return functions[self.__name__]

    def __call__(self, state: State, moves: tuple[TokenMove, ...], rng: Random) -> TokenMove:
        return self.function(state, moves, rng)

    def __reduce__(self) -> tuple[type[Self], tuple[Path, bytes, str]]:
        return type(self), (self.path, self.source, self.__name__)

    def __repr__(self) -> str:
        return f"load({f'{self.path}:{self.__name__}'!r})"


@lru_cache(maxsize=32)
def _run(path: Path, source: bytes) -> ModuleType:
    """Run a file once in each process, under a name that hides no other module."""
    module = ModuleType(f"_ludo_bot_{sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # Dataclasses look for it there.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise LudoError(f"cannot load {path.name!r}: {summary(error)}") from error
    return module


def summary(error: BaseException) -> str:
    """Return an error as the last line of its traceback has it."""
    return f"{type(error).__name__}: {error}".removesuffix(": ")
