"""The options of `segment`, checked."""

import re
from dataclasses import dataclass
from numbers import Integral
from typing import Self

from tenfold.errors import TenfoldError, counted
from tenfold.learners.clustering.components import Method
from tenfold.tables import Table

_MOST_SEGMENTS, _MOST_FOLDS, _MOST_COLUMNS = 100, 100, 1000
_FEWEST_ROWS = 4
_METHODS: dict[str, Method] = {"kmeans": "kmeans", "mixture": "mixture"}


@dataclass(frozen=True)
class Request:
    count: int | None
    method: Method | None
    folds: int

    @classmethod
    def of(cls, segments: int | None, method: str | None, folds: int) -> Self:
        if segments is not None:
            _check_whole("--segments", segments, 1, _MOST_SEGMENTS)
        _check_whole("--folds", folds, 2, _MOST_FOLDS)
        known = _METHODS.get(re.sub(r"[\s_-]", "", str(method)).lower())
        if method is not None and known is None:
            raise TenfoldError(f'--method is "{method}". Give kmeans or mixture, or leave it out.')
        return cls(segments, known, folds)

    def check_rows(self, table: Table) -> None:
        has = f"{table.name} has {counted(table.height, 'row')}"
        if table.height < _FEWEST_ROWS:
            raise TenfoldError(f"{has}, too few to segment. Give at least {_FEWEST_ROWS}.")
        if self.count and self.count > table.height:
            raise TenfoldError(f"--segments is {self.count}, but {has}. Ask for fewer.")


def check_width(table: Table, columns: int) -> None:
    if columns > _MOST_COLUMNS:
        raise TenfoldError(
            f"{table.name} has {columns:,} columns to segment by, and the limit is "
            f"{_MOST_COLUMNS:,}. Reduce them first with `tenfold prepare`."
        )


def _check_whole(option: str, value: object, least: int, most: int) -> None:
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        raise TenfoldError(f"{option} is {value!r}. Give a whole number from {least} to {most}.")
