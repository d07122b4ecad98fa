"""Running tasks here, in processes or on an executor, with results in order and few in memory."""

import os
import pickle
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from threading import Thread
from typing import Final, TypeVar

from ludo_rules import LudoError

from .loading import summary

T = TypeVar("T")
R = TypeVar("R")

_AHEAD: Final = 100  # Tasks handed out at once: enough for a cluster, and too few to weigh.


def run(
    work: Callable[[T], R], tasks: Iterable[T], jobs: int, executor: Executor | None
) -> Generator[R, None, None]:
    """Yield the result of each task, in order. Closing the generator abandons the rest."""
    pending: deque[Future[R]] = deque()

    def results(executor: Executor) -> Iterator[R]:
        for task in tasks:
            pending.append(executor.submit(work, task))
            if len(pending) >= max(_AHEAD, 2 * jobs):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    if executor is not None:
        try:
            yield from results(executor)
        finally:
            for future in pending:
                future.cancel()
    elif jobs > 1:
        _check_it_travels(work)
        with _processes(jobs) as pool:
            yield from results(pool)
    else:
        yield from map(work, tasks)


def _check_it_travels(work: object) -> None:
    try:
        pickle.dumps(work)
    except Exception as error:
        raise LudoError(
            "to use several processes, define each bot and filter at the top level of a module, "
            f"or name a bot as 'file.py:function' ({summary(error)})"
        ) from error


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    """Lend a pool whose workers never outlive it, even one that is stuck in a bot."""
    from concurrent.futures import ProcessPoolExecutor  # Slow to import.

    with ProcessPoolExecutor(jobs, initializer=_follow_the_parent) as pool:
        try:
            yield pool
        except BrokenExecutor as error:
            raise LudoError(
                "a worker process died: a bot crashed it, or it could not import a bot. In a "
                "script, start the tournament under `if __name__ == '__main__':`"
            ) from error
        except BaseException:
            for process in list(pool._processes.values()):  # No public way before Python 3.14.
                process.kill()
            raise


def _follow_the_parent() -> None:
    """In a worker, leave Ctrl-C to the parent, and end if the parent is killed."""
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()
