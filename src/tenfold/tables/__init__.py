"""Files, databases and frames to typed columns and back: the only home of data formats.

Names are imported when they are first used, and reading a plain file does not load NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tenfold.tables.batches import Batches as Batches
    from tenfold.tables.batches import open_batches as open_batches
    from tenfold.tables.columns import kind_of as kind_of
    from tenfold.tables.databases.address import without_password as without_password
    from tenfold.tables.dataset import Dataset as Dataset
    from tenfold.tables.dataset import SetAside as SetAside
    from tenfold.tables.dataset import Target as Target
    from tenfold.tables.dataset import Task as Task
    from tenfold.tables.keys import category_keys as category_keys
    from tenfold.tables.options import Kind as Kind
    from tenfold.tables.options import ReadOptions as ReadOptions
    from tenfold.tables.outputs import Output as Output
    from tenfold.tables.roles import make_dataset as make_dataset
    from tenfold.tables.sources import Source as Source
    from tenfold.tables.sources import open_beside as open_beside
    from tenfold.tables.sources import open_table as open_table
    from tenfold.tables.sources import read as read
    from tenfold.tables.table import Table as Table
    from tenfold.tables.targets import class_positions as class_positions
    from tenfold.tables.targets import read_target as read_target
    from tenfold.tables.writing import check_output as check_output
    from tenfold.tables.writing import whole_file as whole_file
    from tenfold.tables.writing import write_table as write_table

_HOMES = {
    "Batches": "batches",
    "Dataset": "dataset",
    "Kind": "options",
    "Output": "outputs",
    "ReadOptions": "options",
    "SetAside": "dataset",
    "Source": "sources",
    "Table": "table",
    "Target": "dataset",
    "Task": "dataset",
    "category_keys": "keys",
    "check_output": "writing",
    "class_positions": "targets",
    "kind_of": "columns",
    "make_dataset": "roles",
    "open_batches": "batches",
    "open_beside": "sources",
    "open_table": "sources",
    "read": "sources",
    "read_target": "targets",
    "whole_file": "writing",
    "without_password": "databases.address",
    "write_table": "writing",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
