"""Tasks on a Dask cluster. Importing this module loads Dask."""

import logging
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from itertools import islice
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker, get_worker
from distributed.client import ClosedClientError

from tenfold.cluster import Result, Shared, Task
from tenfold.cluster.parcel import Parcel
from tenfold.errors import TenfoldError

_SECONDS_TO_CONNECT, _SECONDS_FOR_A_WORKER, _SECONDS_BETWEEN_CHECKS = 5, 60, 1
_SECONDS_TO_FETCH = 600
# While one result is awaited. A worker too small for the shared data would restart for ever.
_MOST_RESENDINGS = 20
_LACK_OF_MEMORY = (
    "The cluster's workers are lost again and again, most likely for lack of memory. Give them "
    "more memory, or fewer threads each."
)


class _NoParcelError(Exception):
    """The task ran on a worker that joined after the shared data went out."""


def _run(parcel: str, call: Parcel) -> Any:
    worker: Any = get_worker()
    if (held := worker.data.get(f"{parcel}-{worker.address}")) is None:
        raise _NoParcelError
    work, task = call.content()
    return work(held.content(), task)


@dataclass
class _Job:
    start: Callable[[], Any]
    future: Any = field(init=False)

    def __post_init__(self) -> None:
        self.future = self.start()


class DaskPool:
    """Each worker holds its copy of the shared data under a key of its own.

    Dask would drop the spare copies of one key whenever a worker is idle, and could not bring
    the data back once its holders were lost.
    """

    def __init__(self, client: Any, ahead_per_thread: int) -> None:
        self._client, self._ahead_per_thread = client, ahead_per_thread
        self._parcels: dict[int, tuple[object, Parcel]] = {}
        self._copies: dict[str, Any] = {}
        with _explained():
            self.threads = sum(self._workers().values())
            self._check_versions()

    def map(
        self,
        work: Callable[[Shared, Task], Result],
        tasks: Iterable[Task],
        shared: Shared,
        *,
        ahead: int | None = None,
    ) -> Iterator[Result]:
        if id(shared) not in self._parcels:
            # Holding on to `shared` keeps its id from passing to another object.
            self._parcels[id(shared)] = (shared, Parcel(shared))
        parcel = self._parcels[id(shared)][1]
        with _explained():
            self._send(parcel)
        started = (self._start(work, parcel, task) for task in tasks)
        window = deque(islice(started, ahead or self._ahead_per_thread * self.threads))
        try:
            while window:
                yield self._first_result(window, parcel)
                window.popleft().future.release()
                window.extend(islice(started, 1))
        finally:
            for job in window:
                job.future.release()

    def close(self) -> None:
        for copy in self._copies.values():
            copy.release()

    def _start(self, work: object, parcel: Parcel, task: object) -> _Job:
        call = Parcel((work, task))

        def start() -> Any:
            with _explained(), warnings.catch_warnings():
                # A task's data stays with the scheduler on purpose: it outlives any worker there.
                warnings.filterwarnings("ignore", "Sending large graph")
                return self._client.submit(_run, parcel.name, call, key=f"tenfold-{uuid4().hex}")

        return _Job(start)

    def _first_result(self, window: deque[_Job], parcel: Parcel) -> Any:
        error, resent = None, 0
        with _explained():
            while error is None or isinstance(error, _NoParcelError):
                try:
                    # A result may also be lost with its worker between these two calls.
                    if (error := window[0].future.exception(_SECONDS_BETWEEN_CHECKS)) is None:
                        return window[0].future.result(_SECONDS_TO_FETCH)
                except (TimeoutError, _NoParcelError):
                    error = None
                resent += self._send(parcel)
                if resent > _MOST_RESENDINGS:
                    raise TenfoldError(_LACK_OF_MEMORY)
                for job in filter(_lacked_parcel, window):
                    job.future = job.start()
        if isinstance(error, KilledWorker):
            raise TenfoldError(_LACK_OF_MEMORY) from error
        raise error

    def _send(self, parcel: Parcel) -> bool:
        """To each worker that lacks it. Says whether a copy was lost, or not taken."""
        keys = {f"{parcel.name}-{worker}": worker for worker in self._workers()}
        lost = [key for key, copy in self._copies.items() if copy.status != "finished"]
        has_failed = bool(lost)
        for key in lost:
            self._copies.pop(key).release()
        for key, worker in keys.items():
            if key not in self._copies:
                try:
                    self._copies |= self._client.scatter(
                        {key: parcel}, workers=[worker], timeout=_SECONDS_BETWEEN_CHECKS
                    )
                except (OSError, KeyError):
                    has_failed = True
        return has_failed

    def _workers(self) -> dict[str, int]:
        """The threads of each worker, once there is one."""
        deadline = time.monotonic() + _SECONDS_FOR_A_WORKER
        while not (threads := self._client.nthreads()):
            if time.monotonic() > deadline:
                raise TenfoldError(
                    f"The cluster has had no worker for {_SECONDS_FOR_A_WORKER} seconds. Start "
                    f"one: dask worker {self._client.scheduler.address}"
                )
            time.sleep(0.1)
        return dict(threads)

    def _check_versions(self) -> None:
        # A local function travels as code, so that a worker without Tenfold can answer too.
        def version() -> str:
            try:
                return f"Tenfold {import_module('tenfold').__version__}"
            except ImportError:
                return "no Tenfold"

        for worker, found in self._client.run(version, on_error="ignore").items():
            if found != version():
                raise TenfoldError(
                    f"The worker at {worker} has {found}, but this is {version()}. Install the "
                    "same version on the scheduler and on every worker."
                )


def _lacked_parcel(job: _Job) -> bool:
    return job.future.status == "error" and isinstance(job.future.exception(), _NoParcelError)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (OSError, CancelledError, ClosedClientError) as error:
        raise TenfoldError(
            "The connection to the cluster's scheduler was lost. Check that it runs, and try again."
        ) from error


@contextmanager
def connected(cluster: object) -> Iterator[Any]:
    if isinstance(cluster, Client):
        yield cluster
        return
    remedy = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
    if not isinstance(cluster, str) or not cluster.strip():
        raise TenfoldError(f'--cluster is "{cluster}". {remedy}')
    try:
        connect: Any = Client
        client = connect(cluster.strip(), timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise TenfoldError(f'No Dask scheduler answers at "{cluster}". {remedy}') from error
    # Dask logs a lost connection with tracebacks, beside the error that already explains it.
    log = logging.getLogger("distributed.client")
    was_disabled, log.disabled = log.disabled, True
    try:
        with client:
            yield client
    finally:
        log.disabled = was_disabled
