"""Loops that arrays cannot express are compiled. Importing this module loads numba."""

from collections.abc import Callable
from contextlib import suppress
from inspect import getfile
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

Loop = TypeVar("Loop", bound=Callable[..., Any])


class _QuickCache(FunctionCache):
    """Loads a loop without first importing the whole compiler, as `cache=True` would.

    Those imports add a third to a short command's time, and numba has no public way to skip them.
    So this leans on its insides, and pyproject.toml bounds its version. They also link random
    numbers, hashing and linear algebra, so a loop here keeps to arithmetic on arrays.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        runtime: Any = rtsys
        cache: Any = self
        runtime.initialize(target_context)
        with suppress(OSError):
            return cache._load_overload(sig, target_context)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """numba notices changes only in the loop's own file, not in the loops that it calls."""
        cache: Any = super()
        folder = Path(getfile(self._py_func)).parent
        return *cache._index_key(sig, codegen), max(f.stat().st_mtime for f in folder.glob("*.py"))


def compiled(loop: Loop, **options: Any) -> Loop:
    """The loop releases the interpreter's lock, and is compiled once for each installation."""
    compiler: Any = numba.njit
    kernel = compiler(**{"nogil": True, **options})(loop)
    cache: Any = _QuickCache
    # numba refuses to cache when no folder is writable, as in a read-only container.
    with suppress(RuntimeError):
        kernel._cache = cache(loop)
    return cast(Loop, kernel)
