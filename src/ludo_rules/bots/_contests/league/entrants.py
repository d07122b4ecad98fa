"""An entrant's process, as the league sees it."""

import os
import sys
from collections.abc import Sequence
from random import Random
from time import perf_counter
from typing import Any, Final, get_args

from attrs import define, field

from ludo_rules import FormatError, Move, State
from ludo_rules._internal import whole
from ludo_rules._json.text import parsed

from ..children import Child, FaultError, Kind
from ..program import draw_seed
from .parcels import Parcel, message

# The path comes first, so that this library is found where this process found it.
_SERVE: Final = (
    f"import sys; sys.path[:] = sys.argv[1:]; from {__package__}.serving import serve; serve()"
)


@define
class Entrant:
    """A bot in a process of its own, which is started when it is needed."""

    parcel: Parcel
    time_limit: float | None
    start_limit: float | None
    asked: int = field(default=0, init=False)
    seconds: float = field(default=0.0, init=False)
    _child: Child | None = field(default=None, init=False)
    _load_failure: str | None = field(default=None, init=False)

    @property
    def is_running(self) -> bool:
        """Whether the next question needs no new process."""
        return self._child is not None and self._child.is_running

    def ask(self, state: State, moves: Sequence[Move], rng: Random) -> Move:
        """Return the bot's move, or raise a `FaultError`."""
        seed = draw_seed(rng)
        child = self._started(seed)
        question = message((state, moves[0].throw, seed))
        answer, began = {}, perf_counter()
        try:
            answer = _answer(child, question, self.time_limit)
        finally:
            # The process's own figure leaves out the way there and back.
            own, waited = answer.get("seconds"), perf_counter() - began
            self.seconds += own if isinstance(own, float) and 0 <= own < waited else waited
            self.asked += 1
        if (index := whole(answer.get("move"), 0, len(moves) - 1)) is None:
            raise _garbled(child)
        return moves[index]

    def close(self) -> None:
        """End the process, if it runs."""
        if self._child is not None:
            self._child.close()

    def _started(self, seed: int) -> Child:
        if self._child is not None and self._child.is_running:
            return self._child
        if self._load_failure is None:  # Or it would only fail again, and perhaps slowly.
            # A fixed hash seed gives sets the same order in every process.
            env = {"PYTHONHASHSEED": "0", **os.environ}
            self._child = Child([sys.executable, "-c", _SERVE, *map(str, sys.path)], env=env)
            try:
                _answer(self._child, message((self.parcel, seed)), self.start_limit)
            except FaultError as fault:
                self._child.end()
                self._load_failure = f"{'' if fault.kind == 'load' else 'while loading, '}{fault}"
            else:
                return self._child
        raise FaultError("load", self._load_failure)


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
