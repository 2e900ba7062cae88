"""Files, databases and frames to typed columns and back: the only home of data formats.

Names are imported when they are first used, and reading a plain file does not load NumPy.
"""

from typing import TYPE_CHECKING

from tenfold.late import late_names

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
    "batches": ["Batches", "open_batches"],
    "columns": ["kind_of"],
    "databases.address": ["without_password"],
    "dataset": ["Dataset", "SetAside", "Target", "Task"],
    "keys": ["category_keys"],
    "options": ["Kind", "ReadOptions"],
    "outputs": ["Output"],
    "roles": ["make_dataset"],
    "sources": ["Source", "open_beside", "open_table", "read"],
    "table": ["Table"],
    "targets": ["class_positions", "read_target"],
    "writing": ["check_output", "whole_file", "write_table"],
}
if not TYPE_CHECKING:
    __all__, __getattr__, __dir__ = late_names(__name__, _HOMES)
