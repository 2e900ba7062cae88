"""A cached property that several threads can fill at once, each on its own object."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from functools import cached_property
else:

    def cached_property(compute: Callable[[Any], Any]) -> Any:
        cached = functools.cached_property(compute)
        # Python 3.11 holds one lock for all objects of a class, so the threads would take turns.
        cached.lock = nullcontext()
        return cached


__all__ = ["cached_property"]
