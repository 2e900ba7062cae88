"""`--jobs` for the commands whose work is done by Polars."""

import os
import sys

from tenfold.cluster import thread_count


def limit_polars(jobs: int | None) -> None:
    """Polars sizes its threads once, as it is loaded, so this comes before any import of it."""
    if jobs in (None, -1):
        return
    threads = min(thread_count(jobs), os.cpu_count() or 1)
    if "polars" not in sys.modules:
        os.environ["POLARS_MAX_THREADS"] = str(threads)
