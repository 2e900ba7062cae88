"""Give each column of a table its role, and keep the rows that can be used."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from types import MappingProxyType

import numpy as np
import polars as pl

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.errors import TenfoldError
from tenfold.notices import Notice
from tenfold.tables.columns import kind_of
from tenfold.tables.dataset import Dataset, SetAside, Target
from tenfold.tables.keys import category_keys
from tenfold.tables.numbering import first_seen_codes
from tenfold.tables.screening import Screening, screen_columns
from tenfold.tables.table import Table
from tenfold.tables.targets import actual_values, read_target

_ROLE_REASONS = {
    "--id": "names the rows (--id)",
    "--weight": "weighs the rows (--weight)",
    "--group": "groups the rows (--group)",
    "--time": "orders the rows (--time)",
}


def make_dataset(
    table: Table,
    *,
    target: str | Target,
    positive: object = None,
    task: str | None = None,
    id: str | None = None,
    ignore: Iterable[str] = (),
    keep: Iterable[str] = (),
    weight: str | None = None,
    group: str | None = None,
    time: str | None = None,
    reserved: Mapping[str, str] = MappingProxyType({}),
    screen: bool = True,
) -> Dataset:
    """The usable rows of a table, with their target, features, weights, groups and times.

    `reserved` maps columns that must never be features to the reason. A ready `Target` reads a
    second table by the first one's classes. With `screen=False` no features are read.
    """
    target_name = target.name if isinstance(target, Target) else target
    roles = find_roles(table, target_name, id=id, weight=weight, group=group, time=time)
    target_name = table.find(target_name, "--target")
    kept = _find_all(table, keep, "--keep")
    excluded = _excluded(table, target_name, roles, _find_all(table, ignore, "--ignore"), kept)
    excluded |= {table.find(name, ""): reason for name, reason in reserved.items()}

    rows_read = table.height
    weights = np.ones(rows_read) if weight is None else read_weights(table, roles["--weight"])
    table, weights, unweighted = _usable(table, weights, weights > 0, "a weight of zero")
    if isinstance(target, str):
        target = read_target(table, target_name, task=task, positive=positive)
    actual = actual_values(table, target)
    known = ~np.isnan(actual)
    table, weights, unknown = _usable(table, weights, known, f'a blank "{target_name}"')
    actual = actual[known]

    found = Screening()
    if screen:
        candidates = [name for name in table.columns if name not in {target_name, *excluded}]
        found = screen_columns(table, candidates, kept, target, actual)
    id = roles.get("--id", found.identifier)
    groups, grouped = _groups(table, roles.get("--group"), id)
    times = None if time is None else _times(table, roles["--time"])
    reasons = {**found.reasons, **excluded} if screen else {}
    reasons.pop(target_name, None)
    return Dataset(
        table=table,
        rows_read=rows_read,
        target=target,
        actual=actual,
        features=pl.DataFrame([table.column(name) for name in found.features]),
        weights=weights,
        groups=groups,
        times=times,
        id=id,
        weight=roles.get("--weight"),
        set_aside=tuple(SetAside(name, reasons[name]) for name in table.columns if name in reasons),
        notices=(
            *table.notices,
            *unweighted,
            *unknown,
            *grouped,
            *(_group_hint(name) for name in found.shared_keys if group is None and name != id),
        ),
    )


def find_roles(table: Table, target: str, **named: str | None) -> dict[str, str]:
    """The column that each option names. None of them may be the target."""
    given = {f"--{role}": name for role, name in named.items() if name is not None}
    roles = {option: table.find(name, option) for option, name in given.items()}
    target = table.find(target, "--target")
    for option, name in roles.items():
        if name == target:
            raise TenfoldError(f'"{name}" is both --target and {option}. Give it one role.')
    return roles


def choose_features(
    table: Table, *, id: str | None, ignore: Iterable[str], keep: Iterable[str]
) -> Screening:
    """The columns that describe the rows where there is no target, and why the others do not."""
    roles = {} if id is None else {"--id": table.find(id, "--id")}
    kept = _find_all(table, keep, "--keep")
    excluded = _excluded(table, None, roles, _find_all(table, ignore, "--ignore"), kept)
    found = screen_columns(table, [name for name in table.columns if name not in excluded], kept)
    reasons = {**found.reasons, **excluded}
    ordered = {name: reasons[name] for name in table.columns if name in reasons}
    return replace(found, reasons=ordered, identifier=roles.get("--id", found.identifier))


def _find_all(table: Table, names: Iterable[str], option: str) -> set[str]:
    return {table.find(name, option) for name in ([names] if isinstance(names, str) else names)}


def _excluded(
    table: Table, target: str | None, roles: Mapping[str, str], ignored: set[str], kept: set[str]
) -> dict[str, str]:
    """The columns that the user's options rule out as features, with the reasons."""
    if both := ignored & {target, *kept}:
        option = "--target" if min(both) == target else "--keep"
        raise TenfoldError(f'"{min(both)}" is named by {option} and by --ignore. Leave one out.')
    reasons = {name: "is read as text (--type)" for name, k in table.types.items() if k == "text"}
    reasons |= {name: _ROLE_REASONS[option] for option, name in roles.items()}
    reasons |= dict.fromkeys(ignored, "is named by --ignore")
    return {name: reason for name, reason in reasons.items() if name not in kept}


def read_weights(table: Table, name: str) -> FloatArray:
    weights = table.numbers(name, "--weight")
    wrong = np.flatnonzero(~(weights >= 0))
    if len(wrong):
        value = "blank" if np.isnan(weights[wrong[0]]) else f"{weights[wrong[0]]:g}"
        raise TenfoldError(
            f'--weight "{name}" is {value} in row {table.row_number(wrong[0])}. '
            "Give every row a weight of zero or more."
        )
    return weights


def _usable(
    table: Table, weights: FloatArray, usable: BoolArray, fault: str
) -> tuple[Table, FloatArray, list[Notice]]:
    if usable.all():
        return table, weights, []
    if not usable.any():
        raise none_usable(table, fault)
    return table.take(usable), weights[usable], set_aside_notices(int((~usable).sum()), fault)


def none_usable(table: Table, fault: str) -> TenfoldError:
    return TenfoldError(f"Every row of {table.name} has {fault}, so none can be used.")


def set_aside_notices(count: int, fault: str) -> list[Notice]:
    rows = "1 row is" if count == 1 else f"{count:,} rows are"
    return [Notice("rows_set_aside", f"{rows} set aside for having {fault}.")] if count else []


def _groups(
    table: Table, group: str | None, id: str | None
) -> tuple[IntArray | None, list[Notice]]:
    if group is not None:
        return _group_codes(table.column(group)), []
    if id is None:
        return None, []
    codes = _group_codes(table.column(id))
    repeats = len(codes) - 1 - int(codes.max(initial=-1))
    return codes if repeats else None, repeat_notices(id, repeats)


def repeat_notices(id: str, repeats: int) -> list[Notice]:
    message = (
        f'"{id}" repeats an earlier value in {repeats:,} of the rows. '
        "Rows with the same value stay on one side of every split, unless --group says otherwise."
    )
    return [Notice("repeated_id", message, id)] if repeats else []


def _group_codes(values: pl.Series) -> IntArray:
    """Codes from 0 up. Rows with a blank have nothing in common, so each is its own group."""
    keys = values if kind_of(values) in ("number", "date") else category_keys(values)
    if not keys.has_nulls() and keys.n_unique() == len(keys):
        return np.arange(len(keys))
    codes = first_seen_codes(keys)
    blank = codes < 0
    codes[blank] = codes.max(initial=-1) + 1 + np.arange(blank.sum())
    return codes


def _group_hint(name: str) -> Notice:
    return Notice(
        "possible_group",
        f'Several rows share each value of "{name}". If they belong together, as a household\'s '
        f'do, use --group "{name}" so that no model is tested on a group that it has seen.',
        name,
    )


def _times(table: Table, name: str) -> FloatArray:
    """Numbers as they are, and dates as seconds since 1970."""
    values = table.column(name).alias("")
    if kind_of(values) == "date":
        values = values.dt.epoch("us") / 1e6
    elif kind_of(values) != "number" and values.count():
        attempts = table.strays(name, "date"), table.strays(name, "number")
        _, example = min(attempts, key=lambda attempt: len(attempt[0]))
        if example:
            raise TenfoldError(
                f'--time needs dates or numbers, but "{name}" has {example}. '
                "Correct it, or give --date-format."
            )
        values = pl.Series(table.numbers(name, "--time"), nan_to_null=True)
    if values.has_nulls():
        row = table.row_number(values.is_null().arg_max() or 0)
        raise TenfoldError(
            f'--time "{name}" is blank in row {row}. Fill it in, or leave such rows out with '
            f"""--where '"{name}" IS NOT NULL'."""
        )
    return values.cast(pl.Float64).to_numpy()
