"""Sending an entrant and its questions to its process.

Pickles go that way alone. What comes back is JSON, because nothing that an entrant says is trusted.
"""

import io
import pickle
import sys
from contextlib import suppress
from importlib import import_module
from types import FunctionType
from typing import Any, Final

from attrs import frozen

from ludo_rules import LudoError, Ruleset

from ..loading import summary

HEADER: Final = 8  # The bytes that give the length of a message.
_MAIN: Final = ("__main__", "__mp_main__")


@frozen
class Parcel:
    """A value, and how to import what it names. It is plain data, so any executor can carry it."""

    pickled: bytes
    path: tuple[str, ...]
    main: dict[str, Any]  # How multiprocessing would run the caller's script.

    @staticmethod
    def of(value: object, name: str) -> "Parcel":
        """Wrap a value, or say why the entrant of this *name* cannot be sent."""
        return Parcel(_pickled(value, name), tuple(map(str, sys.path)), _how_to_run_main())

    def opened(self) -> Any:
        """Return the value. The caller's script is run only if the value needs it."""
        main = dict(self.main)

        class Reader(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                if module in _MAIN and main:
                    import_module("multiprocessing.spawn").prepare(main)
                    main.clear()
                return super().find_class(module, name)

        sys.path += [entry for entry in self.path if entry not in sys.path]
        return Reader(io.BytesIO(self.pickled)).load()


class _ByName(pickle.Pickler):
    """Refuses what a new process could not import: all that a notebook or a prompt defines."""

    def reducer_override(self, value: Any) -> Any:
        is_named = isinstance(value, type | FunctionType)
        if is_named and value.__module__ in _MAIN and not _how_to_run_main():
            raise pickle.PicklingError(f"{value.__name__} is in no file")
        return NotImplemented


def _pickled(value: object, name: str) -> bytes:
    try:
        _ByName(data := io.BytesIO()).dump(value)
    except Exception as error:
        with suppress(Exception):  # It is not installed, or cannot do it either.
            return bytes(import_module("cloudpickle").dumps(value))
        raise LudoError(
            f"cannot send {name!r} to a process of its own: define each bot, filter and rule at "
            "the top level of a module, name a bot as 'file.py:function', or install cloudpickle "
            f"({summary(error)})"
        ) from error
    return data.getvalue()


def _how_to_run_main() -> dict[str, Any]:
    main = sys.modules["__main__"]
    name = getattr(getattr(main, "__spec__", None), "name", None)
    if name and name.rpartition(".")[2] != "__main__":
        return {"sys_argv": sys.argv, "init_main_from_name": name}
    if not name and (file := getattr(main, "__file__", "<stdin>")) != "<stdin>":
        return {"sys_argv": sys.argv, "init_main_from_path": file}
    return {}


class _Writer(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        return "rules" if type(value) is Ruleset else None


def message(value: object) -> bytes:
    """Return a message. It leaves out the rules, which came once with the entrant."""
    _Writer(data := io.BytesIO()).dump(value)
    return data.tell().to_bytes(HEADER) + data.getvalue()


def read(data: bytes, rules: Ruleset | None = None) -> Any:
    """Return the value in the body of a message."""

    class Reader(pickle.Unpickler):
        def persistent_load(self, _: object) -> Ruleset | None:
            return rules

    return Reader(io.BytesIO(data)).load()
