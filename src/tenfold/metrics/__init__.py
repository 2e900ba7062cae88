"""Metrics, curves, intervals and significance tests on plain arrays.

Names are imported when they are first used: `score` needs `Estimate`, and none of the measuring.
"""

from typing import TYPE_CHECKING

from tenfold.late import late_names

_HOMES = {
    "bootstrap": ["bootstrap_interval"],
    "catalog": ["METRICS", "Metric", "find_metric"],
    "estimate": ["Estimate"],
    "lz78": ["Phrase", "lz78_bits", "lz78_code", "lz78_complexity", "lz78_parse"],
    "of_labels": [
        "accuracy",
        "confusion_matrix",
        "error",
        "f1",
        "kappa",
        "mcc",
        "per_class",
        "precision",
        "recall",
        "specificity",
    ],
    "of_numbers": ["mae", "mse", "r2", "rmse"],
    "of_probabilities": [
        "brier",
        "calibration",
        "calibration_error",
        "hand_till_auc",
        "log_loss",
        "macro_auc",
        "overall_gain",
    ],
    "of_scores": [
        "auc",
        "average_precision",
        "cost_curve",
        "deciles",
        "gain_score",
        "gains",
        "ks",
        "lift",
        "precision_recall",
        "roc",
        "roc_hull",
    ],
    "significance": [
        "Difference",
        "corrected_t",
        "delong_interval",
        "delong_test",
        "holm",
        "mcnemar",
        "paired_t",
    ],
    "thresholds": ["ThresholdTable", "threshold_table"],
}

if TYPE_CHECKING:
    from tenfold.metrics.bootstrap import bootstrap_interval as bootstrap_interval
    from tenfold.metrics.catalog import METRICS as METRICS
    from tenfold.metrics.catalog import Metric as Metric
    from tenfold.metrics.catalog import find_metric as find_metric
    from tenfold.metrics.estimate import Estimate as Estimate
    from tenfold.metrics.lz78 import Phrase as Phrase
    from tenfold.metrics.lz78 import lz78_bits as lz78_bits
    from tenfold.metrics.lz78 import lz78_code as lz78_code
    from tenfold.metrics.lz78 import lz78_complexity as lz78_complexity
    from tenfold.metrics.lz78 import lz78_parse as lz78_parse
    from tenfold.metrics.of_labels import accuracy as accuracy
    from tenfold.metrics.of_labels import confusion_matrix as confusion_matrix
    from tenfold.metrics.of_labels import error as error
    from tenfold.metrics.of_labels import f1 as f1
    from tenfold.metrics.of_labels import kappa as kappa
    from tenfold.metrics.of_labels import mcc as mcc
    from tenfold.metrics.of_labels import per_class as per_class
    from tenfold.metrics.of_labels import precision as precision
    from tenfold.metrics.of_labels import recall as recall
    from tenfold.metrics.of_labels import specificity as specificity
    from tenfold.metrics.of_numbers import mae as mae
    from tenfold.metrics.of_numbers import mse as mse
    from tenfold.metrics.of_numbers import r2 as r2
    from tenfold.metrics.of_numbers import rmse as rmse
    from tenfold.metrics.of_probabilities import brier as brier
    from tenfold.metrics.of_probabilities import calibration as calibration
    from tenfold.metrics.of_probabilities import calibration_error as calibration_error
    from tenfold.metrics.of_probabilities import hand_till_auc as hand_till_auc
    from tenfold.metrics.of_probabilities import log_loss as log_loss
    from tenfold.metrics.of_probabilities import macro_auc as macro_auc
    from tenfold.metrics.of_probabilities import overall_gain as overall_gain
    from tenfold.metrics.of_scores import auc as auc
    from tenfold.metrics.of_scores import average_precision as average_precision
    from tenfold.metrics.of_scores import cost_curve as cost_curve
    from tenfold.metrics.of_scores import deciles as deciles
    from tenfold.metrics.of_scores import gain_score as gain_score
    from tenfold.metrics.of_scores import gains as gains
    from tenfold.metrics.of_scores import ks as ks
    from tenfold.metrics.of_scores import lift as lift
    from tenfold.metrics.of_scores import precision_recall as precision_recall
    from tenfold.metrics.of_scores import roc as roc
    from tenfold.metrics.of_scores import roc_hull as roc_hull
    from tenfold.metrics.significance import Difference as Difference
    from tenfold.metrics.significance import corrected_t as corrected_t
    from tenfold.metrics.significance import delong_interval as delong_interval
    from tenfold.metrics.significance import delong_test as delong_test
    from tenfold.metrics.significance import holm as holm
    from tenfold.metrics.significance import mcnemar as mcnemar
    from tenfold.metrics.significance import paired_t as paired_t
    from tenfold.metrics.thresholds import ThresholdTable as ThresholdTable
    from tenfold.metrics.thresholds import threshold_table as threshold_table
else:
    __all__, __getattr__, __dir__ = late_names(__name__, _HOMES)
