"""A result as one HTML file, a workbook, or a summary in a notebook."""

from collections.abc import Sequence
from importlib import import_module
from os import PathLike

from tenfold.errors import TenfoldError
from tenfold.notices import Notice
from tenfold.report.bundle import warm
from tenfold.tables import whole_file

__all__ = ["warm", "write_report"]

# By name, so that one command's report loads nothing of another command's.
_PAGES = {
    "Comparison": "comparison",
    "DataFrame": "patterns",
    "Monitoring": "monitoring",
    "Profile": "profile",
    "Segmentation": "segments",
}


def write_report(
    result: object, path: str | PathLike[str], *, notices: Sequence[Notice] = ()
) -> None:
    """Write one HTML file that opens offline and holds no row of the table.

    `notices` are for a frame of patterns. Every other result carries its own.
    """
    kind = type(result).__name__
    if kind not in _PAGES:
        raise TenfoldError(
            f"A {kind} has no report. Give the result of a function such as compare or profile."
        )
    module = import_module(f"tenfold.report.{_PAGES[kind]}")
    page: str = module.page(result, notices) if kind == "DataFrame" else module.page(result)
    with whole_file(path) as temporary:
        temporary.write_bytes(page.encode(errors="replace"))
