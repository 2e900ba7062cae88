"""Tables below each other. Columns are matched by name."""

from collections.abc import Mapping, Sequence

from tenfold.errors import quoted
from tenfold.models.transforms.columns import Arrange
from tenfold.models.transforms.run import Run
from tenfold.tables.composed import Composed
from tenfold.tables.keys import name_key
from tenfold.tables.matching import end_to_end


def renamed(table: Composed, new_names: Mapping[str, str], run: Run) -> Composed:
    """A table need not have every column that is listed."""
    present = {old: new for old, new in new_names.items() if table.has(old)}
    return Arrange(tuple(present), tuple(present.values())).apply(table, run)


def stacked(tables: Sequence[Composed], names: Sequence[str], run: Run) -> Composed:
    columns = list(tables[0].columns)
    for table in tables[1:]:
        known = set(map(name_key, columns))
        columns += [name for name in table.columns if name_key(name) not in known]
    for table, name in zip(tables, names, strict=True):
        if lacking := [column for column in columns if not table.has(column)]:
            run.note("unmatched_columns", f'"{name}" lacks {quoted(lacking)}, which stay blank')
    made = {
        name: tables[0].made(end_to_end([(t, name if t.has(name) else None) for t in tables]), name)
        for name in columns
    }
    return tables[0].arranged(made, same_rows=False)
