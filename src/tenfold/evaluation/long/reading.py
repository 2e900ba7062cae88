"""A long table's batches, checked and kept as parts that hold only what is measured."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

import numpy as np
import polars as pl

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.decisions import Prices
from tenfold.errors import TenfoldError
from tenfold.evaluation.given import Given, blank_notices, check_outcomes, fold_values, number_folds
from tenfold.evaluation.long.parts import Meter, Stored
from tenfold.evaluation.long.repeats import Repeats
from tenfold.evaluation.long.rows import Columns, price_columns
from tenfold.evaluation.request import Request, rating_notices
from tenfold.evaluation.stakes import read_spend
from tenfold.notices import Notice
from tenfold.tables import Batches, Table, Target, category_keys, kind_of, read_target
from tenfold.tables.keys import as_text
from tenfold.tables.roles import (
    find_roles,
    none_usable,
    read_weights,
    repeat_notices,
    set_aside_notices,
)
from tenfold.tables.saved import Part
from tenfold.tables.spill import Spill
from tenfold.tables.targets import TooManyClassesError, actual_values

CELLS_IN_A_PART = 1 << 18
_MOST_FOLDS = 1000
# With more spellings than this, the target is a number or is refused, whatever rows follow.
_MOST_SPELLINGS = 5000
_HASHES = 1 << 16
_WEIGHTLESS = "a weight of zero"


@dataclass
class Reading:
    """What has been read so far."""

    target: Target
    stored: list[dict[str, Stored]] = field(default_factory=list)
    given: list[Given] = field(default_factory=list)
    """Names and kinds. The values of the model at position `n` are in the column `str(n)`."""
    blanks: Counter[str] = field(default_factory=Counter)
    unusable: Counter[str] = field(default_factory=Counter)
    weight: float = 0.0
    """Of the rows with a known outcome, whether or not they have predictions."""
    is_weighted: bool = False
    fold_values: pl.Series | None = None
    """What each code in the `fold` column stands for."""
    doubts: list[Notice] = field(default_factory=list)
    """About the ids and the target."""

    @property
    def notices(self) -> list[Notice]:
        aside = (set_aside_notices(count, fault) for fault, count in self.unusable.items())
        return [*chain(*aside), *self.doubts, *blank_notices(self.blanks)]

    @property
    def folds(self) -> tuple[IntArray, tuple[str, ...]]:
        if self.fold_values is None:
            return np.zeros(1, np.intp), ()
        folds, firsts = number_folds(self.fold_values)
        return folds, tuple(firsts.cast(pl.String))

    def add(self, batch: "Reading", columns: Columns) -> Columns:
        """The batch's columns, with its own codes for folds turned into those of the table."""
        self.given, self.weight = batch.given, self.weight + batch.weight
        self.is_weighted |= batch.is_weighted
        self.blanks.update(batch.blanks)
        self.unusable.update(batch.unusable)
        if (own := batch.fold_values) is None:
            return columns
        seen = own if self.fold_values is None else pl.concat([self.fold_values, own])
        self.fold_values = seen.unique(maintain_order=True)
        if len(self.fold_values) > _MOST_FOLDS:
            raise TenfoldError(
                f"--fold has more than {_MOST_FOLDS:,} values, which is the limit for a table of "
                "this length. Check the column, or leave out --fold."
            )
        known = {value: code for code, value in enumerate(self.fold_values)}
        codes = np.array([known[value] for value in own], np.uint16)
        return {**columns, "fold": codes[columns["fold"]]}


def read_parts(batches: Batches, request: Request, threads: int, meter: Meter) -> Reading:
    roles = find_roles(
        batches.top, request.target, id=request.id, weight=request.weight, group=request.group
    )
    meter.begin(2 * len(batches))
    target, doubts = _target(batches, request, threads, meter)
    reading, spill = Reading(target), Spill()
    read = meter.counting(batches.map(partial(_read, request, reading.target), threads))
    size = CELLS_IN_A_PART // max(len(reading.target.classes), 2)
    repeats = Repeats()

    def added(batch: Reading, columns: Columns, ids: pl.Series) -> Columns:
        repeats.add(ids.to_numpy())
        return reading.add(batch, columns)

    for number, part in enumerate(_evened((added(*each) for each in read), size)):
        random = np.random.default_rng([request.seed, number])
        drawn = random.integers(_HASHES, size=len(part["actual"]))
        block = np.where(part["block"] < 0, drawn, part["block"]).astype(np.uint16)
        columns = {**part, "block": block}
        reading.stored.append({name: Stored.of(spill, each) for name, each in columns.items()})
    if not reading.stored:
        check_outcomes(reading.target, np.empty(0))
    reading.doubts = [*repeat_notices(roles.get("--id", ""), repeats.count()), *doubts]
    return reading


def _target(
    batches: Batches, request: Request, threads: int, meter: Meter
) -> tuple[Target, list[Notice]]:
    """As from the whole column, by its spellings and how often each occurs."""
    name = batches.top.find(request.target, "--target")
    tallies: list[pl.DataFrame] = []
    for tally in meter.counting(batches.map(partial(_spellings, request), threads)):
        tallies = [pl.concat([*tallies, tally]).group_by("cell", maintain_order=True).sum()]
        if tallies[0].height > _MOST_SPELLINGS:
            break
    if not tallies[0].height:
        raise none_usable(batches.top, _WEIGHTLESS)
    cells = pl.DataFrame([tallies[0]["cell"].alias(name)])
    table = batches.top.with_cells(Part(cells, lambda: cells), 0)
    read = partial(read_target, table, name, repeats=tallies[0]["len"].to_numpy())
    is_cut_short = tallies[0].height > _MOST_SPELLINGS
    try:
        target = read(task=request.task, positive=request.positive)
    except TooManyClassesError as error:
        if is_cut_short:
            raise TooManyClassesError.of(name, f"over {_MOST_SPELLINGS:,}") from error
        raise
    except TenfoldError:
        if request.task == "regression" or is_cut_short:
            # Only the table itself can name the row of a cell that is no number.
            list(batches.map(lambda batch: len(batch.numbers(name, "--target")), threads))
        raise
    doubts = []
    if request.predicts_rating(target, table):
        doubts, target = rating_notices(target), read(task="regression")
    request.terms.check(target)
    return target, doubts


def _spellings(request: Request, table: Table) -> pl.DataFrame:
    cells = table.saved(request.target).alias("cell")
    if request.weight is not None:
        cells = cells.filter(_weights(request, table) > 0)
    return cells.to_frame().group_by("cell", maintain_order=True).len().cast({"len": pl.Int64})


def _read(request: Request, target: Target, table: Table) -> tuple[Reading, Columns, pl.Series]:
    """What the batch adds to the reading, its columns, and the sorted hashes of its ids."""
    batch, weights = Reading(target), _weights(request, table)
    batch.unusable[_WEIGHTLESS] = int(np.count_nonzero(weights == 0))
    table, weights = _kept(table, weights > 0), weights[weights > 0]
    # Typing the column is what reports the cells that are read as blank.
    table.column(target.name)
    actual = actual_values(table, target)
    known = ~np.isnan(actual)
    batch.unusable[f'a blank "{target.name}"'] = int(np.count_nonzero(~known))
    table, weights, actual = _kept(table, known), weights[known], actual[known]
    batch.weight, batch.is_weighted = float(weights.sum()), bool((weights != 1).any())
    hashes = _group_hashes(table, request)
    ids = (hashes if request.group is None else hashes.clear()).drop_nulls().sort()

    given = request.given(table, target)
    batch.given = [replace(each, values=np.empty(0)) for each in given]
    batch.blanks.update({each.name: int(np.count_nonzero(each.blank)) for each in given})
    answered = ~np.any([each.blank for each in given], axis=0)
    table, actual = _kept(table, answered), actual[answered]
    columns = {
        "actual": actual.astype(np.uint8) if target.classes else actual,
        "weights": np.ones(()) if request.weight is None else weights[answered],
        "block": _blocks(hashes, answered),
        "fold": np.zeros((), np.uint16),
        **{str(number): each.values[answered] for number, each in enumerate(given)},
    }
    if request.fold is not None:
        columns["fold"], batch.fold_values = number_folds(fold_values(table, request.fold))
    if target.task == "binary":
        spent = read_spend(request.terms, table, actual)
        columns |= price_columns(Prices.of(request.terms.payoff, target, table, spent))
    return batch, columns, ids


def _weights(request: Request, table: Table) -> FloatArray:
    if request.weight is None:
        return np.ones(table.height)
    return read_weights(table, table.find(request.weight, "--weight"))


def _kept(table: Table, rows: BoolArray) -> Table:
    return table if rows.all() else table.take(rows)


def _group_hashes(table: Table, request: Request) -> pl.Series:
    """The same number for rows of one group or id, and null for a row that stands alone."""
    if (name := request.group or request.id) is None:
        return pl.repeat(None, table.height, dtype=pl.UInt64, eager=True)
    values = table.column(table.find(name, "--group" if request.group else "--id")).alias("")
    keys = as_text(values) if kind_of(values) in ("number", "date") else category_keys(values)
    return keys.hash(request.seed % _HASHES).set(keys.is_null(), None)


def _blocks(hashes: pl.Series, kept: BoolArray) -> IntArray:
    """-1 marks a row whose block is yet to be drawn."""
    return (hashes % _HASHES).cast(pl.Int64).fill_null(-1).to_numpy()[kept]


def _evened(batches: Iterable[Columns], size: int) -> Iterator[Columns]:
    """Parts of one size, so that no sum depends on how the source was cut into batches."""
    waiting: list[Columns] = []
    rows = 0
    for batch in batches:
        waiting.append(batch)
        rows += len(batch["actual"])
        while rows >= size:
            joined = _joined(waiting)
            yield _cut(joined, slice(size))
            waiting, rows = [_cut(joined, slice(size, None))], rows - size
    if rows:
        yield _joined(waiting)


def _joined(batches: list[Columns]) -> Columns:
    if len(batches) == 1:
        return batches[0]
    return {
        name: np.concatenate([batch[name] for batch in batches]) if first.ndim else first
        for name, first in batches[0].items()
    }


def _cut(columns: Columns, rows: slice) -> Columns:
    return {name: values[rows] if values.ndim else values for name, values in columns.items()}
