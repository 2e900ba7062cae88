"""How the learners' loops are compiled. Importing this module loads numba."""

from collections.abc import Callable
from typing import Any, TypeVar

from tenfold.compiling import compiled

_Loop = TypeVar("_Loop", bound=Callable[..., Any])
# They allocate nothing, so their slices need no counting of references. A division that cannot
# raise, and a sum whose order is free, let the processor work on several numbers at once.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}


def loop(function: _Loop) -> _Loop:
    return compiled(function, **_OPTIONS)


def inner_loop(function: _Loop) -> _Loop:
    """Only other loops may call it, which makes it quicker to compile."""
    return compiled(function, **_OPTIONS, no_cpython_wrapper=True, no_cfunc_wrapper=True)
