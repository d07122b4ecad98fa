"""Running tasks here, in processes or on an executor, with results in order and few in memory."""

import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from itertools import chain, count, islice
from threading import Thread
from time import monotonic
from typing import Final, NoReturn, TypeVar

from attrs import field, frozen

from ludo_rules import LudoError
from ludo_rules._internal import checked_count, quote

from .children import GLANCE, divert_output, end_children, end_tree
from .loading import summary

T = TypeVar("T")
R = TypeVar("R")

MOST_JOBS: Final = 1024
_MOST_ON_WINDOWS: Final = 61
_AHEAD: Final = 100  # Tasks handed out at once: enough for a cluster, and too few to weigh.
_SECONDS_TO_END: Final = 1


def _checked_jobs(jobs: int) -> int:
    return checked_count("jobs", jobs, 1)


def _checked_executor(executor: Executor | None) -> Executor | None:
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise LudoError(f"executor must be a concurrent.futures.Executor, not {quote(executor)}")
    return executor


@frozen
class Workers:
    """Who plays a contest's games."""

    jobs: int = field(converter=_checked_jobs)
    executor: Executor | None = field(converter=_checked_executor)

    def batches(self, last: int | None, size: int) -> Iterator[range]:
        """Yield the numbers from 1 to *last*, or for ever, *size* at a time.

        Batches spread the cost of reaching a worker. In this process there is none.
        """
        size = 1 if self.jobs == 1 and self.executor is None else size
        for first in count(1, size) if last is None else range(1, last + 1, size):
            yield range(first, first + size if last is None else min(first + size, last + 1))

    def run(self, work: Callable[[T], R], tasks: Iterable[T]) -> Generator[R, None, None]:
        """Yield the result of each task, in order. Closing the generator abandons the rest."""
        pending: deque[Future[R]] = deque()

        def results(executor: Executor, tasks: Iterable[T]) -> Iterator[R]:
            for task in tasks:
                pending.append(executor.submit(work, task))
                if len(pending) >= max(_AHEAD, 2 * self.jobs):
                    yield _next_result(pending)
            while pending:
                yield _next_result(pending)

        if self.executor is not None:
            try:
                yield from results(self.executor, tasks)
            finally:
                for future in pending:
                    future.cancel()
        elif self.jobs > 1:
            _check_it_travels(work)
            rest = iter(tasks)
            first = list(islice(rest, min(self.jobs, MOST_JOBS + 1)))  # A task for each worker.
            if len(first) > MOST_JOBS:
                raise LudoError(f"jobs must be at most {MOST_JOBS:,}, not {quote(self.jobs)}")
            with _processes(len(first)) as pool:
                yield from results(pool, chain(first, rest))
        else:
            yield from map(work, tasks)


def _next_result(pending: deque[Future[R]]) -> R:
    while not pending[0].done():
        wait([pending[0]], GLANCE)
    return pending.popleft().result()


def _check_it_travels(work: object) -> None:
    try:
        pickle.dumps(work)
    except Exception as error:
        raise LudoError(
            "to use several processes, define each bot, filter and rule at the top level of a "
            f"module, or name a bot as 'file.py:function' ({summary(error)})"
        ) from error


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    """Lend a pool whose workers never outlive it, even one that is stuck in a bot."""
    from concurrent.futures import ProcessPoolExecutor  # Slow to import.

    jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
    diverted = sys.stdout is sys.stderr
    with ProcessPoolExecutor(jobs, initializer=_follow_the_parent, initargs=(diverted,)) as pool:
        try:
            yield pool
        except BrokenExecutor as error:
            raise LudoError(
                "a worker process died: a bot crashed it, or it could not import a bot. In a "
                "script, start the games under `if __name__ == '__main__':`"
            ) from error
        except BaseException:
            workers = list(pool._processes.values())  # No public way before Python 3.14.
            for worker in workers:
                if sys.platform == "win32":  # It gets no chance to end its own children there.
                    end_tree(worker.pid)
                worker.terminate()
            _await_end([worker.sentinel for worker in workers])
            for worker in workers:
                worker.kill()
            raise


def _await_end(sentinels: list[int]) -> None:
    from multiprocessing.connection import wait

    deadline = monotonic() + _SECONDS_TO_END
    for sentinel in sentinels:
        wait([sentinel], max(deadline - monotonic(), 0))


def _follow_the_parent(diverted: bool) -> None:
    """In a worker, print where the parent does, leave Ctrl-C to it, and end if it is killed."""
    from multiprocessing import parent_process

    def end(*_: object) -> NoReturn:
        end_children()
        os._exit(1)

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            end()

    if diverted:
        divert_output()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, end)
    Thread(target=watch, daemon=True).start()
