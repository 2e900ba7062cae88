"""One ordered map of tasks, over this machine's threads or over a Dask cluster.

    with open_pool(cluster, threads) as pool:
        for result in pool.map(work, tasks, shared):
            ...

calls `work(shared, task)` for each task. A task may run twice, so `work` must change nothing.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from operator import call
from typing import TYPE_CHECKING, Protocol, TypeAlias, TypeVar

from tenfold.errors import TenfoldError

if TYPE_CHECKING:
    from distributed import Client

Cluster: TypeAlias = "str | Client"
"""The address of a Dask scheduler, or a client of one."""
Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")

_AHEAD_PER_THREAD = 2


class Pool(Protocol):
    @property
    def threads(self) -> int:
        """How many tasks run at once."""

    def map(
        self,
        work: Callable[[Shared, Task], Result],
        tasks: Iterable[Task],
        shared: Shared,
        *,
        ahead: int | None = None,
    ) -> Iterator[Result]:
        """The results in the order of the tasks. What a task raises is raised in its place.

        At most `ahead` tasks, by default two for each thread, are drawn before their results are
        taken. `shared` goes to each worker once for as long as the pool is open.
        """


def thread_count(jobs: int | None) -> int:
    """The threads that --jobs asks for. None and -1 mean one for each core."""
    if jobs is None or jobs == -1:
        return int(import_module("polars").thread_pool_size())
    if jobs < 1 or jobs % 1:
        raise TenfoldError(f"--jobs is {jobs}. Give 1 or more, or leave it out for all.")
    return int(jobs)


def awaited(future: Future[Result]) -> Result:
    """Under Polars' signal handler, Ctrl-C does not end a wait that has no time-out."""
    while not future.done():
        wait([future], timeout=0.1)
    return future.result()


def in_threads(work: Callable[[Task], Result], tasks: Iterable[Task], threads: int) -> list[Result]:
    """The results in the order of the tasks. One thread is the caller's own."""
    if threads < 2:
        return [work(task) for task in tasks]
    with open_pool(None, threads) as pool:
        return list(pool.map(call, tasks, work))


@contextmanager
def open_pool(cluster: "Cluster | None", threads: int) -> Iterator[Pool]:
    """Without a cluster, `threads` of this machine's. A client that was given stays open."""
    if cluster is None:
        executor = ThreadPoolExecutor(threads)
        try:
            yield _Threads(executor, threads)
        finally:
            executor.shutdown(cancel_futures=True)
        return
    try:
        import_module("distributed")
    except ImportError as error:
        raise TenfoldError(
            "--cluster needs Dask, which is not installed. In Tenfold's folder, run: "
            "pip install '.[cluster]'"
        ) from error
    from tenfold.cluster.dask_pool import DaskPool, connected

    with connected(cluster) as client, closing(DaskPool(client, _AHEAD_PER_THREAD)) as pool:
        yield pool


@dataclass(frozen=True)
class _Threads:
    executor: ThreadPoolExecutor
    threads: int

    def map(
        self,
        work: Callable[[Shared, Task], Result],
        tasks: Iterable[Task],
        shared: Shared,
        *,
        ahead: int | None = None,
    ) -> Iterator[Result]:
        started = (self.executor.submit(work, shared, task) for task in tasks)
        window: deque[Future[Result]] = deque(
            islice(started, ahead or _AHEAD_PER_THREAD * self.threads)
        )
        while window:
            yield awaited(window.popleft())
            window.extend(islice(started, 1))
