"""The classes of rows that a profile sets against each other."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.errors import TenfoldError, counted, suggestion
from tenfold.exploration.profiling.groups import Groups
from tenfold.exploration.profiling.scales import Scale
from tenfold.notices import Notice
from tenfold.tables import Table, Target, class_positions, kind_of, limits, read_target
from tenfold.tables.conditions import rows_meeting
from tenfold.tables.targets import actual_values

REST = "the rest"
_QUARTERS = 4


@dataclass(frozen=True)
class Classes:
    names: tuple[str, ...]
    of_rows: IntArray
    """-1 for a row of no class."""
    defining: tuple[str, ...]
    """The columns that decide the class, and so cannot be said to tell it."""
    has_focus: bool = True
    """Whether there are two, of which the first is the one of interest."""
    target: str | None = None
    outcomes: FloatArray | None = None
    notices: tuple[Notice, ...] = ()


def choose_classes(
    table: Table, target: str | None, positive: object, focus: str | None, against: object
) -> Classes | None:
    if target is not None and focus is not None:
        raise TenfoldError("--target and --focus both choose the rows of interest. Give only one.")
    if target is not None:
        return _by_target(table, target, positive, against)
    if positive is not None:
        raise TenfoldError(f'--positive "{positive}" names a class. Give its column as --target.')
    if focus is not None:
        return _by_condition(table, focus, None if against is None else str(against))
    if against is not None:
        raise TenfoldError("--against names a second group. Give the first by --target or --focus.")
    return None


def _by_target(table: Table, name: str, positive: object, against: object) -> Classes:
    _check_has_classes(table, table.find(name, "--target"), positive)
    target = read_target(table, name, task=None if positive is None else "multiclass")
    outcomes = actual_values(table, target)
    names, positions = list(target.classes), np.nan_to_num(outcomes, nan=-1)
    if target.task == "regression":
        ranges = Groups.of_ranges(Scale.of(pl.Series(outcomes, nan_to_null=True)), _QUARTERS)
        names, positions = ranges.names, ranges.codes - 1.0
    of_rows = positions.astype(np.int64)
    has_focus = positive is not None or target.task == "binary"
    if has_focus:
        first, second = _sides(target, positive, against)
        is_other = of_rows >= 0 if second is None else of_rows == second
        of_rows = np.where(of_rows == first, 0, np.where(is_other, 1, -1))
        names = [names[first], _rest_beside(names[first]) if second is None else names[second]]
    elif against is not None:
        raise TenfoldError(f'--against needs a first class of "{target.name}". Give --positive.')
    blanks = int(np.isnan(outcomes).sum())
    message = f'"{target.name}" is blank in {counted(blanks, "row")}, left out of every class.'
    notices = (Notice("rows_set_aside", message, target.name),) * bool(blanks)
    return Classes(tuple(names), of_rows, (target.name,), has_focus, target.name, outcomes, notices)


def _check_has_classes(table: Table, name: str, positive: object) -> None:
    """Reading a target would refuse these too, but with remedies that only a model has."""
    values = table.column(name).alias("").drop_nulls()
    count, kind = values.n_unique(), kind_of(values)
    if count < 2:
        state = "has one value" if count else "is blank"
        raise TenfoldError(
            f'"{name}" {state} throughout, so it has no classes to compare. Check --target.'
        )
    if count > limits.CLASSES and (kind == "date" or (kind == "number" and positive is not None)):
        raise TenfoldError(
            f'"{name}" has {count:,} different {kind}s, too many to be classes. '
            "Choose the rows of interest by a condition, with --focus."
        )


def _sides(target: Target, positive: object, against: object) -> tuple[int, int | None]:
    second = None if against is None else _position(target, against, "--against")
    if positive is None:
        first = 1 if second is None else 1 - second
    else:
        first = _position(target, positive, "--positive")
    if first == second:
        raise TenfoldError(f'--positive and --against are both "{against}". Name two classes.')
    return first, 1 - first if len(target.classes) == 2 else second


def _position(target: Target, value: object, option: str) -> int:
    [position] = class_positions(target, pl.Series([str(value)]))
    if np.isnan(position):
        hint = suggestion(str(value), target.classes)
        raise TenfoldError(f'{option} is "{value}", but "{target.name}" has no such class. {hint}')
    return int(position)


def _rest_beside(name: str) -> str:
    return "all others" if name == REST else REST


def _by_condition(table: Table, focus: str, against: str | None) -> Classes:
    chosen = rows_meeting(table, focus, "--focus").to_numpy()
    others = ~chosen if against is None else rows_meeting(table, against, "--against").to_numpy()
    if not (others & ~chosen).any():
        remedy = "Narrow it" if against is None else "Narrow it, or change --against"
        raise TenfoldError(f"--focus {focus!r} leaves no row to compare with. {remedy}.")
    shared = int((chosen & others).sum())
    message = f"Both conditions hold in {counted(shared, 'row')}, counted for --focus only."
    conditions = [each for each in (focus, against) if each is not None]
    used = (name for each in conditions for name in pl.sql_expr(each).meta.root_names())
    return Classes(
        (focus, against or REST),
        np.where(chosen, 0, np.where(others, 1, -1)),
        tuple(table.find(name, "--focus") for name in used),
        notices=(Notice("groups_overlap", message),) * bool(shared),
    )
