"""The step that fills blanks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Literal

import numpy as np
import polars as pl

from tenfold.errors import TenfoldError
from tenfold.models.schema import Column
from tenfold.models.transforms.formulas import (
    Filled,
    Formula,
    Lookup,
    Predicted,
    Value,
    measured,
    read,
)
from tenfold.preparation.fitting import ANY_KIND, Fitting, column_of, known_numbers, short
from tenfold.preparation.step import Step
from tenfold.preparation.values import Cell, levels, unquoted
from tenfold.tables import Kind
from tenfold.tables.composed import Composed
from tenfold.tables.numerals import LARGEST_EXACT_WHOLE, largest_size

_MOST_CLASSES = 100
_SUMMARIES = {
    # A mean's last digits depend on how many threads add it up.
    "mean": pl.col("x").mean().round_sig_figs(12),
    "median": pl.col("x").median(),
    "mode": pl.col("x").mode().min(),
}


@dataclass(frozen=True, kw_only=True)
class Fill(Step):
    """Without a method or a value, numbers get their median and categories their mode."""

    columns: Sequence[str] = ()
    method: Literal["constant", "mean", "median", "mode", "class_mean", "model"] | None = None
    value: Cell | date | None = None
    by: str | None = None
    using: Sequence[str] = ()

    def check(self) -> None:
        self._only_with(self.method in (None, "constant"), 'method = "constant"', "value")
        self._only_with(self.method == "model", 'method = "model"', "using")
        self._only_with(self.learns and self.method != "model", "a mean, a median or a mode", "by")
        if self.method == "constant":
            self._needs("value", ' for method = "constant"')

    @property
    def learns(self) -> bool:
        return self.value is None

    def fit(self, table: Composed, fitting: Fitting) -> Composed:
        by = self._groups(table, fitting)
        formulas: dict[str, Filled] = {}
        for name in fitting.chosen(table, self.columns, self._kinds):
            column = self._column(table, name)
            if self.learns and not read(table, column).count():
                fitting.tell(f'"{name}" is blank in every row, and stays so')
                continue
            formulas[name] = Filled(
                column, self._value(table, column), self._guess(table, column, by, fitting)
            )
            if not fitting.in_fold:
                _refuse_rounding(table, formulas[name])
            if self.learns and formulas[name].guess is None and read(table, column).has_nulls():
                value = formulas[name].value
                fitting.tell(
                    f'"{name}" is filled with {short(value) if isinstance(value, float) else value}'
                )
        if by is None or not (self.method == "class_mean" or fitting.run.is_target(by.name)):
            return fitting.derive(table, formulas)
        fitting.run.note(
            "class_mean",
            f'Filling by "{by.name}" writes the answer into the columns, so a model tested on this '
            "table will look better than it is. New tables are filled without the class",
        )
        fitting.derive(table, {name: replace(each, guess=None) for name, each in formulas.items()})
        return table.with_columns({n: table.made(f.values(table), n) for n, f in formulas.items()})

    @property
    def _kinds(self) -> Sequence[Kind]:
        if isinstance(self.value, str | bool):
            return ["category"]
        if isinstance(self.value, date):
            return ["date"]
        if self.value is not None or self.method in ("mean", "median", "class_mean"):
            return ["number"]
        return ["number", "category"]

    def _column(self, table: Composed, name: str) -> Column:
        kinds, own = self._kinds, table.kind(name)
        if own == "number" and isinstance(self.value, str) and unquoted(self.value) != self.value:
            kinds = ["number"]
        if not table.typed(name).count():
            return Column(name, kinds[0])
        if self.value is None and (own == "date" or len(kinds) > 1):
            return column_of(table, name, "columns")
        # A word may fill a column of numbers, and a number one of words: both give text.
        is_text = kinds[0] == "category" or (own == "category" and self.value is not None)
        return column_of(table, name, "columns", "category" if is_text else kinds[0])

    def _groups(self, table: Composed, fitting: Fitting) -> Column | None:
        name = self.by or (fitting.target_name(table) if self.method == "class_mean" else None)
        if (
            name is not None
            and fitting.in_fold
            and (self.method == "class_mean" or fitting.run.is_target(name))
        ):
            raise TenfoldError(
                '"method" fills by the class, which in `compare` would write the answer into a '
                "feature. The choices are constant, mean, median, mode and model, "
                'with any other "by".'
            )
        return None if name is None else column_of(table, name, "by")

    def _summary(self, column: Column) -> pl.Expr:
        if column.kind == "category" or self.method == "mode":
            return _SUMMARIES["mode"]
        return _SUMMARIES["mean" if self.method in ("mean", "class_mean") else "median"]

    def _value(self, table: Composed, column: Column) -> Value:
        if self.value is not None:
            if column.kind == "number" and not isinstance(self.value, date):
                return unquoted(self.value)
            return str(self.value).lower() if isinstance(self.value, bool) else str(self.value)
        if column.kind == "category":
            return str(levels(table, column)["label"][0])
        numbers = pl.DataFrame({"x": known_numbers(table, column)})
        found = float(numbers.select(self._summary(column)).item())
        if column.kind == "number":
            return found
        days = np.floor(found) if read(table, column).dtype == pl.Date else found
        return (datetime(1970, 1, 1) + timedelta(seconds=round(days * 86_400))).isoformat()

    def _guess(
        self, table: Composed, column: Column, by: Column | None, fitting: Fitting
    ) -> Formula | None:
        if column.kind == "date" and (by or self.method == "model"):
            raise TenfoldError(
                f'"{column.name}" holds dates. Fill it by one value, mean, median or mode.'
            )
        if self.method == "model":
            return self._model(table, column, fitting)
        if by is None:
            return None
        at, keys = table.coded(by.name, by.kind, by.style)
        values = read(table, column)
        rows = pl.DataFrame(
            {
                "key": keys.gather(at),
                "x": values if column.kind == "category" else values.cast(pl.Float64),
            }
        )
        found = rows.drop_nulls().group_by("key").agg(self._summary(column)).sort("key")
        return Lookup(by, tuple(found["key"]), tuple(found["x"]))

    def _model(self, table: Composed, column: Column, fitting: Fitting) -> Predicted:
        """Ridge regression for a number and discriminant analysis for a category."""
        from tenfold.learners.linear import Discriminant, Linear

        others = [
            n for n in fitting.chosen(table, self.using, ANY_KIND, "using") if n != column.name
        ]
        if column.kind == "number":
            training = fitting.training(table, others, measured(table, column))
            return Predicted(training.schema, Linear().fit(training))
        common = levels(table, column).head(_MOST_CLASSES)
        places = Lookup(column, tuple(common["key"]), tuple(range(common.height))).values(table)
        training = fitting.training(
            table, others, places.cast(pl.Float64).to_numpy(), common.height
        )
        return Predicted(training.schema, Discriminant().fit(training), tuple(common["label"]))


def _refuse_rounding(table: Composed, filled: Filled) -> None:
    own = read(table, filled.input)
    is_long = own.dtype.is_integer() and largest_size(own) > LARGEST_EXACT_WHOLE
    if is_long and filled.values(table).dtype.is_float():
        raise TenfoldError(
            f'"{filled.input.name}" holds whole numbers as long as {largest_size(own)}, which a '
            'fill with decimals would round. Give a whole "value", or leave it out of "columns".'
        )
