"""A table's profile."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

import polars as pl

from tenfold.errors import counted, quoted
from tenfold.evaluation.phrases import percent
from tenfold.evaluation.plain import plain
from tenfold.exploration.profiling.classes import REST
from tenfold.exploration.profiling.distributions import abridged
from tenfold.exploration.spellings import BLANK
from tenfold.notices import Notice
from tenfold.tables.wording import one_line

_MOST_LISTED = 1000
_MOST_TRAITS = 4
_MOST_CLASSES_IN_WORDS = 8


@dataclass(frozen=True, repr=False, eq=False)
class Profile:
    """Every table is a Polars frame. Those about classes are empty if there are none."""

    source: str
    rows: int
    findings: tuple[Notice, ...]
    """What is wrong with the data, or worth a look."""
    notices: tuple[Notice, ...]
    """How the table was read and examined."""
    columns: pl.DataFrame
    distributions: pl.DataFrame
    spellings: pl.DataFrame
    duplicates: pl.DataFrame
    contradictions: pl.DataFrame
    pairs: pl.DataFrame
    value_pairs: pl.DataFrame
    target: str | None
    positive: str | None
    """The class or the condition of interest, where two groups are compared."""
    classes: pl.DataFrame
    ranking: pl.DataFrame
    crosstab: pl.DataFrame
    characterization: pl.DataFrame
    discrimination: pl.DataFrame
    seed: int
    command: str

    @property
    def duplicate_rows(self) -> int:
        return int(self.duplicates["exact"].sum())

    @property
    def contradictory_rows(self) -> int:
        return self.contradictions["row"].n_unique()

    @property
    def blank_share(self) -> float:
        return int(self.columns["blanks"].sum()) / (self.rows * self.columns.height)

    @property
    def headline(self) -> str:
        if self.classes.is_empty():
            things = counted(len(self.findings), "thing") if self.findings else "Nothing"
            return f"{things} to check in {counted(self.rows, 'row')}."
        subject = f"the groups of {self.target}"
        if self.positive is not None:
            subject = self.class_name(self.positive)
        sure = self.discrimination.filter("is_sure")["column"].implode()
        telling = self.ranking.filter(pl.col("column").is_in(sure), pl.col.information_gain > 0)
        if telling.is_empty():
            return f"No column sets {subject} apart by more than luck could."
        return f"What sets {subject} apart most: {quoted(telling['column'].head(3))}."

    @property
    def traits(self) -> list[str]:
        """Sentences on what sets each class apart. Gaps that could be luck are left out."""
        names = self.classes["class"].to_list()
        if self.positive is not None:
            return list(self._traits(names[0], self.class_name(names[1]), _MOST_TRAITS))
        shown = names[:_MOST_CLASSES_IN_WORDS]
        return [each for name in shown for each in self._traits(name, REST, 1)]

    def class_name(self, name: str) -> str:
        """A class as a sentence names it."""
        is_value = self.target is not None and name != REST
        return f"{self.target} = {name}" if is_value else name

    def overview(self) -> list[list[str]]:
        """`columns` in words, below a row of titles."""
        lines = [["Column", "Kind", "Blank", "Values", "Outliers", "Summary"]]
        for row in self.columns.iter_rows(named=True):
            blanks = f"{row['blanks']:,} ({percent(row['blank_share'])})" * bool(row["blanks"])
            outliers = f"{row['outliers']:,}" if row["outliers"] else ""
            figures = [blanks, f"{row['distinct']:,}", outliers]
            lines.append([row["column"], row["kind"], *figures, row["summary"]])
        return lines

    def typical_rows(self, columns: int, classes: int) -> list[list[str]]:
        """The top left of `characterization` in words: a column, then each class's value."""
        lines = []
        for part in self.characterization.partition_by("column")[:columns]:
            cells = part.head(classes).select("typical", "share", "mean").rows()
            lines.append([part["column"][0], *(_typical(*cell) for cell in cells)])
        return lines

    def to_dict(self) -> dict[str, Any]:
        """Strict JSON. Lists of rows and of pairs are cut short; the frames are whole."""
        data = {each.name: getattr(self, each.name) for each in fields(self)}
        for name in ("duplicates", "contradictions", "pairs"):
            data[name] = data[name].head(_MOST_LISTED)
        del data["command"]
        figures = ("headline", "traits", "duplicate_rows", "contradictory_rows", "blank_share")
        whole: dict[str, Any] = plain({name: getattr(self, name) for name in figures} | data)
        return whole

    def __repr__(self) -> str:
        return f"<Profile of {self.source}: {self.headline}>"

    def _repr_html_(self) -> str:
        from tenfold.report.profile import notebook_summary

        return notebook_summary(self)

    def _traits(self, name: str, others: str, most: int) -> Iterator[str]:
        own = self.discrimination.filter("is_sure", pl.col("class") == name).head(most)
        others = others if others == REST else f"those with {others}"
        for row in own.iter_rows(named=True):
            yield (
                f'"{row["column"]}" is {one_line(row["value"])} in '
                f"{percent(row['share_of_class'])} of the rows with {self.class_name(name)}, "
                f"and in {percent(row['share_of_others'])} of {others}."
            )


def _typical(value: str | None, share: float | None, mean: float | None) -> str:
    if share is not None:
        return f"{one_line(value)} ({percent(share)})"
    return value or BLANK if mean is None else f"{value} (mean {abridged(mean)})"
