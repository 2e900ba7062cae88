"""How the pattern commands print and write a frame of itemsets, rules or sequences."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import tenfold
from tenfold.cli import options
from tenfold.cli.options import option
from tenfold.cli.printing import aligned, print_json, print_notices, print_paragraphs
from tenfold.errors import TenfoldError
from tenfold.notices import Notice

if TYPE_CHECKING:
    import polars as pl

_SHOWN_ROWS = 20
_REPORTS = (".html", ".htm")


@Parameter(name="*", group=options.OUTPUT)
@dataclass(frozen=True)
class PatternOutput(options.Saving):
    out: Annotated[
        str | None, option("FILE", "A .csv, .parquet, .xlsx or .html file, or a database URL.")
    ] = None

    def check(self, source: str, reading: options.Reading, *others: str | None) -> None:
        """Refuses, before any work is done, an --out that could not or must not be written."""
        from tenfold.tables import check_output

        if self.out is not None and self.is_report:
            from tenfold.report import warm

            check_output(self.out, inputs=[source, *others])
            if Path(self.out).is_dir():
                raise TenfoldError(f'"{self.out}" is a folder. Give --out the name of a file.')
            warm()
        else:
            self.checked([(each, reading.query or reading.table) for each in (source, *others)])

    def show(
        self,
        frame: "pl.DataFrame",
        *,
        name: str,
        headline: str,
        facts: Mapping[str, object],
        notices: Iterable[Notice],
        json: bool,
    ) -> None:
        """Writes the frame and prints its first rows below `headline`.

        The JSON object holds `facts`, and every row under the key `name`.
        """
        from tenfold.tables import without_password

        notices = list(notices)
        self._write(frame, notices)
        print_notices(notices)
        out = self.out and without_password(self.out)
        if json:
            noted = [asdict(notice) for notice in notices]
            print_json({**facts, name: _finite(frame).to_dicts(), "out": out, "notices": noted})
            return
        print_paragraphs([headline])
        if frame.height:
            print(f"\n{_as_lines(frame.head(_SHOWN_ROWS))}")
        if out:
            print(f"\nWrote {self.place}.")
        elif frame.height > _SHOWN_ROWS:
            print(f"\nThese are the first {_SHOWN_ROWS}. Give --out FILE to save them all.")

    @property
    def is_report(self) -> bool:
        return self.out_table is None and Path(self.out or "").suffix.lower() in _REPORTS

    def _write(self, frame: "pl.DataFrame", notices: list[Notice]) -> None:
        from tenfold.patterns.spelling import spelled

        if self.out is not None and self.is_report:
            tenfold.write_report(frame, self.out, notices=notices)
        elif table := self.checked(()):
            has_lists = Path(self.out or "").suffix.lower() == ".parquet"
            table.write(frame if has_lists else spelled(frame), "support")


def _finite(frame: "pl.DataFrame") -> "pl.DataFrame":
    import polars as pl

    figures = pl.col(pl.Float64)
    return frame.with_columns(pl.when(figures.is_finite()).then(figures))


def _as_lines(frame: "pl.DataFrame") -> str:
    """Figures first, since the patterns are of any width."""
    from tenfold.patterns.spelling import spelled

    columns = sorted(spelled(frame), key=lambda column: not column.dtype.is_numeric())
    rows = list(zip(*([column.name, *map(_cell, column)] for column in columns), strict=True))
    return aligned(rows, [at for at, column in enumerate(columns) if not column.dtype.is_numeric()])


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.3g}"
    if isinstance(value, int):
        return f"{value:,}"
    return "" if value is None else " ".join(str(value).split())
