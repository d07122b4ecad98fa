"""What runs in an entrant's process: it loads the bot, and answers until its input ends."""

import json
import os
import random
import re
import time
from collections.abc import Iterator
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any, Final

from ludo_rules import IllegalMoveError, LudoError, Roll, State, legal_moves

from ..._players import Bot, ask
from ..children import Child, FaultError, Kind, divert_output, end_tree
from ..loading import prepare, summary, where
from .parcels import HEADER, read

_LONGEST_MESSAGE: Final = 300  # Characters. However they are escaped, they fit in a line.
_SECONDS_TO_END: Final = 2


def serve() -> None:
    """Answer the league's questions."""
    Child.of_an_entrant = True
    source, sink = _private_pipes()
    messages = _messages(source)

    def say(answer: dict[str, Any]) -> None:
        sink.write(json.dumps(answer).encode() + b"\n")
        sink.flush()

    try:
        parcel, seed = read(next(messages))
        random.seed(seed)  # So that even a bot that ignores its rng plays the same again.
        bot, rules = parcel.opened()
        prepare(bot)
    except BaseException as error:
        say(_fault("load", str(error) if isinstance(error, LudoError) else _described(error)))
        return
    say({})
    for data in messages:
        say(_answer(bot, *read(data, rules)))


def _answer(bot: Bot, state: State, roll: Roll, seed: int) -> dict[str, Any]:
    moves = legal_moves(state, roll)
    rng, began = random.Random(seed), time.perf_counter()
    try:
        move = ask(bot, state, moves, rng)
        return {"seconds": time.perf_counter() - began, "move": moves.index(move)}
    except FaultError as fault:  # Of a Program, which has been ended for it.
        return _fault(fault.kind, fault.message) | {"restart": True}
    except SystemExit as error:
        return _fault("exit", _described(error))
    except BaseException as error:
        if isinstance(error, IllegalMoveError) and not where(error):
            return _fault("nonsense", str(error))
        return _fault("error", _described(error))


def _described(error: BaseException) -> str:
    return summary(error)[: _LONGEST_MESSAGE * 2 // 3] + where(error)


def _fault(kind: Kind, message: str) -> dict[str, Any]:
    # An object's address differs from run to run, and the results must not.
    return {"fault": kind, "message": re.sub(r" at 0x\w+", "", message)[:_LONGEST_MESSAGE]}


def _private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Take the standard input and output away from the bot, which may read and print."""
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    divert_output()
    return source, sink


def _messages(source: IO[bytes]) -> Iterator[bytes]:
    """Yield each message. A thread reads them, so even a stuck bot ends with the league."""
    queue: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        while header := source.read(HEADER):
            queue.put(source.read(int.from_bytes(header)))
        queue.put(b"")
        time.sleep(_SECONDS_TO_END)
        end_tree(os.getpid())

    Thread(target=listen, daemon=True).start()
    return iter(queue.get, b"")
