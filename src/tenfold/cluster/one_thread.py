"""Products of matrices on one thread each.

Tasks already keep the cores busy, most products are too small to share, and a sum on one thread
does not depend on the number of cores.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

from threadpoolctl import threadpool_limits

_lock, _limits, _holders = Lock(), ExitStack(), 0


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit holds for a whole process, so only the last task to end may lift it."""
    global _holders
    with _lock:
        if not _holders:
            _limits.enter_context(threadpool_limits(1))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limits.close()
