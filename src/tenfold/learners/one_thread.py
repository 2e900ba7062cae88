"""Fits run side by side on one thread each, so that no sum depends on the number of cores."""

from contextlib import ExitStack
from threading import Lock
from typing import ClassVar

from threadpoolctl import threadpool_limits


class OneThreadEach:
    """The limit holds for a whole process, so only the last fit to end may lift it."""

    _lock: ClassVar[Lock] = Lock()
    _limits: ClassVar[ExitStack] = ExitStack()
    _holders: ClassVar[int] = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._holders:
                self._limits.enter_context(threadpool_limits(1))
            OneThreadEach._holders += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            OneThreadEach._holders -= 1
            if not self._holders:
                self._limits.close()
