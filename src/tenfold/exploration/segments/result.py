"""The result of `segment`."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from tenfold.evaluation.phrases import number, percent
from tenfold.evaluation.plain import plain
from tenfold.exploration.segments.choosing import Structure
from tenfold.learners.clustering.components import Method
from tenfold.metrics import Estimate
from tenfold.models.model import Model
from tenfold.notices import Notice
from tenfold.tables import SetAside

_METHOD_NAMES = {"kmeans": "k-means", "mixture": "a mixture model"}


@dataclass(frozen=True, repr=False, eq=False)
class Segmentation:
    """Segments are numbered from 1, the largest first."""

    source: str
    headline: str
    structure: Structure
    method: Method
    model: Model
    labels: pl.Series
    """Each row's segment, as `score` gives it."""
    segments: pl.DataFrame
    """Each one's name, size, cross-validated figures and description."""
    traits: pl.DataFrame
    """How far each column sets each segment apart, the strongest first."""
    distributions: pl.DataFrame
    """How each segment's rows are spread over each column's values."""
    map: pl.DataFrame
    """Each segment's share of the rows in the cells of a grid on two principal components."""
    metrics: dict[str, Estimate]
    folds: pl.DataFrame
    candidates: pl.DataFrame
    """The numbers of segments that were tried."""
    features: tuple[str, ...]
    logged: tuple[str, ...]
    """The skewed columns, which were clustered by their logarithms."""
    set_aside: tuple[SetAside, ...]
    notices: tuple[Notice, ...]
    seed: int
    command: str

    def __repr__(self) -> str:
        lines = self.segments.select("segment", "share", "name").iter_rows()
        return "\n".join([self.headline, *(f"{n} ({percent(s)}): {name}" for n, s, name in lines)])

    def _repr_html_(self) -> str:
        from tenfold.report.segments import notebook_summary

        return notebook_summary(self)

    @property
    def rows(self) -> int:
        return len(self.labels)

    @property
    def count(self) -> int:
        return self.segments.height

    @property
    def method_name(self) -> str:
        return _METHOD_NAMES[self.method]

    @property
    def tested_by(self) -> str:
        tested = int(self.folds["rows"].sum())
        sample = f" on a sample of {tested:,} rows" if tested < self.rows else ""
        return f"{self.folds.height}-fold cross-validation{sample}"

    @property
    def test_summary(self) -> str:
        names = ("stability", "silhouette", "case_likelihood")
        found = [f"{name.replace('_', ' ')} {number(self.metrics[name].value)}" for name in names]
        return f"By {self.tested_by}: {', '.join(found)}. Each is 1 at best."

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        traits = self.traits.partition_by("segment", include_key=False)
        segments = zip(self.segments.to_dicts(), traits, strict=True)
        data: dict[str, Any] = plain(
            {
                "task": "segments",
                "source": self.source,
                "rows": self.rows,
                "features": self.features,
                "logged": self.logged,
                "set_aside": self.set_aside,
                "structure": self.structure,
                "method": self.method,
                "count": self.count,
                "headline": self.headline,
                "metrics": self.metrics,
                "segments": [each | {"traits": own} for each, own in segments],
                "candidates": self.candidates,
                "folds": self.folds,
                "notices": self.notices,
                "seed": self.seed,
            }
        )
        return data
