"""Predictions in, figures out: the one code path behind `compare` and `evaluate`."""

from tenfold.evaluation.measuring.curves import Curves
from tenfold.evaluation.measuring.differences import differences
from tenfold.evaluation.measuring.layout import entry_weights
from tenfold.evaluation.measuring.reports import confusion, fold_report, per_class, stacked
from tenfold.evaluation.measuring.summary import measure, metric_by_part, metric_values

__all__ = [
    "Curves",
    "confusion",
    "differences",
    "entry_weights",
    "fold_report",
    "measure",
    "metric_by_part",
    "metric_values",
    "per_class",
    "stacked",
]
