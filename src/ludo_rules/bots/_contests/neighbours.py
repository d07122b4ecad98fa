"""Keeping the modules that one bot's file imports from every other bot.

Python has one table of modules for a process, so two files could not each have a ``helper``. A
file's own modules are therefore in that table only while its code runs. That covers late imports,
``importlib`` and ``pickle`` alike.
"""

import os
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import ClassVar, Final

_NEVER_A_NEIGHBOUR: Final = sys.stdlib_module_names | {"__main__", "ludo_rules"}


class Neighbours:
    """The modules in a file's folder, and in any that it adds to `sys.path`.

    They can be imported inside ``with``, which one thread is in at a time. They hide no module
    that is installed.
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
