"""The stream of a contest's games: played here or by workers, in order, and with few in memory."""

import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain, islice, takewhile
from time import monotonic
from typing import Any, Final, NamedTuple, NoReturn, TypeAlias, TypeVar

from attrs import Factory, define, frozen

from ludo_rules import LudoError
from ludo_rules._internal import checked_count, quote

from .apart import Parcel
from .games import Game
from .processes import GLANCE, SECONDS_TO_END, divert_output, end_children, end_tree, in_background
from .reports import Tally

T = TypeVar("T")
R = TypeVar("R")
Batches: TypeAlias = Generator[list["Outcome"], None, None]

_MOST_JOBS: Final = 1024
_MOST_ON_WINDOWS: Final = 61
_AHEAD: Final = 100  # Tasks handed out at once: enough for a cluster, and too few to weigh.
_BAR_WIDTH: Final = 30


@define(slots=False)
class Interrupted(KeyboardInterrupt):
    """Ctrl-C during `tournament`, `compare` or `league`. Left uncaught, it prints the results.

    :param results: The `Results`, `Comparison` or `League` of the games so far, kept as an
        attribute. A tournament or a comparison of that many games would give the same.
    """

    __module__ = "ludo_rules.bots"  # Tracebacks then name the module to import it from.

    results: Any

    def __str__(self) -> str:
        return f"the results so far\n{self.results}"


class Outcome(NamedTuple):
    """What comes back from a game, or from a pair that counts together."""

    tally: Tally
    game: Game | None = None  # Only if it is wanted, since it is slow to send.
    faults: Sequence[Any] = ()  # In a league.


@frozen
class Stream:
    """Who plays a contest's games, who hears of them, and what they have come to."""

    jobs: int
    executor: Executor | None
    progress: Callable[[Any], object] | bool
    on_game: Callable[[Game], object] | None = None
    tally: Tally = Factory(Tally)
    _abandoned: list[Future[Any]] = Factory(list)  # What the executor had begun, and goes on with.

    def __attrs_post_init__(self) -> None:
        checked_count("jobs", self.jobs, 1)
        if not isinstance(self.executor, Executor | None):
            is_dask = hasattr(self.executor, "get_executor")
            found = "a client: give its get_executor()" if is_dask else quote(self.executor)
            raise LudoError(f"executor must be a concurrent.futures.Executor, not {found}")
        if not (isinstance(self.progress, bool) or callable(self.progress)):
            raise LudoError(f"progress must be a bool or a function, not {quote(self.progress)}")
        if not (self.on_game is None or callable(self.on_game)):
            raise LudoError(f"on_game must be a function, not {quote(self.on_game)}")

    def follow(
        self,
        batches: Batches,
        results: Callable[[], R],
        expected: Callable[[], int],
        is_enough: Callable[[], bool] = lambda: False,
    ) -> R:
        """Count the games and tell the caller of them, until they end or suffice."""
        has_bar = self.progress is True and sys.stderr is not None and sys.stderr.isatty()
        bar = ""
        try:
            with closing(batches):
                for batch in batches:
                    for tally, game, _ in takewhile(lambda _: not is_enough(), batch):
                        self.tally.add(tally)
                        if self.on_game is not None and game is not None:
                            self.on_game(game)
                    if callable(self.progress):
                        self.progress(results())
                    elif has_bar:
                        _draw(bar := _bar(self.tally["games"], expected()).ljust(len(bar)))
                    if is_enough():
                        break
            _await(self._abandoned)  # Or their processes would outlive the contest.
        except KeyboardInterrupt:
            raise Interrupted(results()) from None
        finally:
            if has_bar:
                _draw(" " * len(f"{bar}^C") + "\r")
        return results()

    def numbered(self, play: Callable[[int], Outcome], last: int, size: int) -> Batches:
        """Play the numbers from 1 to *last*. A batch of *size* spreads the cost of a worker."""
        size = 1 if self.jobs == 1 and self.executor is None else size
        tasks = (range(n, min(n + size, last + 1)) for n in range(1, last + 1, size))
        return self.batches(partial(map, play), tasks)

    def batches(self, play: Callable[[T], Iterable[Outcome]], tasks: Iterable[T]) -> Batches:
        """Yield the outcomes of each task."""
        return self.map(partial(_batch, play, self.on_game is not None), tasks)

    def map(self, work: Callable[[T], R], tasks: Iterable[T]) -> Generator[R, None, None]:
        """Yield the result of each task, in order. Closing the generator abandons the rest."""
        parcel, tasks = Parcel(work, "bots and rules"), iter(tasks)
        pending: deque[Future[Parcel[R]]] = deque()

        def results(executor: Executor, tasks: Iterator[T]) -> Iterator[R]:
            futures = (executor.submit(partial(_worked, parcel), task) for task in tasks)
            pending.extend(islice(futures, max(_AHEAD, 2 * self.jobs)))
            while pending:
                _await([pending[0]])
                yield pending.popleft().result().value
                pending.extend(islice(futures, 1))

        if self.executor is not None:
            try:
                yield from results(self.executor, tasks)
            finally:
                self._abandoned.extend(f for f in pending if not (f.cancel() or f.done()))
        elif self.jobs == 1:
            yield from map(work, tasks)
        elif first := list(islice(tasks, min(self.jobs, _MOST_JOBS + 1))):  # One for each worker.
            if len(first) > _MOST_JOBS:
                raise LudoError(f"jobs must be at most {_MOST_JOBS:,}, not {quote(self.jobs)}")
            pickle.dumps(parcel)  # What cannot be sent is refused now, and not inside the pool.
            with _processes(len(first)) as pool:
                yield from results(pool, chain(first, tasks))


def _batch(play: Callable[[T], Iterable[Outcome]], keep_games: bool, task: T) -> list[Outcome]:
    return [outcome if keep_games else outcome._replace(game=None) for outcome in play(task)]


def _worked(work: Parcel[Callable[[T], R]], task: T) -> Parcel[R]:
    return Parcel(work.value(task), "games")  # They hold the rules.


def _await(futures: Sequence[Future[Any]]) -> None:
    while not all(future.done() for future in futures):
        wait(futures, GLANCE)


def _bar(played: int, expected: int) -> str:
    games = max(expected, played)
    return f"[{'#' * (_BAR_WIDTH * played // games):<{_BAR_WIDTH}}] {played:,} of {games:,} games"


def _draw(line: str) -> None:
    print(f"\r{line}", end="", file=sys.stderr, flush=True)


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    """Lend a pool whose workers never outlive it, even one that is stuck in a bot."""
    from concurrent.futures import ProcessPoolExecutor  # Slow to import.
    from multiprocessing.connection import wait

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
            deadline = monotonic() + SECONDS_TO_END
            for worker in workers:
                wait([worker.sentinel], max(deadline - monotonic(), 0))
                worker.kill()
            # Or the pool would wait for ever for the rest of a result that was cut off.
            pool._result_queue._writer.close()  # type: ignore[attr-defined]
            raise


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
    in_background(watch)
