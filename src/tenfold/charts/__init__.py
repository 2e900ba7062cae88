"""A result's charts, as Altair objects that show in a notebook and `save` as PNG or SVG.

A chart that does not apply to the result raises `TenfoldError`. The charts of profiles, segments
and monitoring are imported late, so that a comparison's report does not wait for their packages.
"""

from typing import TYPE_CHECKING, TypeAlias

from tenfold.charts import (
    explanations,
    fit,
    money,
    patterns,
    patterns_graph,
    ranking,
    standings,
    tree_diagram,
)
from tenfold.charts.patterns_frame import Patterns
from tenfold.evaluation.comparison import Comparison

if TYPE_CHECKING:
    from altair import TopLevelMixin
    from polars import DataFrame

    from tenfold.evaluation.monitoring import Monitoring
    from tenfold.exploration.profiling import Profile
    from tenfold.exploration.segments import Segmentation

Chart: TypeAlias = "TopLevelMixin"


def profit(result: Comparison) -> Chart:
    """A campaign's profit at each depth of the list, with its 95% band and the forecast."""
    return money.profit(result).chart()


def cost(result: Comparison) -> Chart:
    """The cost of errors at each depth of the list, with its 95% band and the forecast."""
    return money.cost(result).chart()


def gain(result: Comparison) -> Chart:
    """The share of positives at each depth of the list, between the ideal and a random pick."""
    return ranking.gain(result).chart()


def lift(result: Comparison) -> Chart:
    """Gain over that of a random pick."""
    return ranking.lift(result).chart()


def roc(result: Comparison) -> Chart:
    """ROC curves, with the convex hull of the best model's."""
    return ranking.roc(result).chart()


def precision_recall(result: Comparison) -> Chart:
    """Precision at each recall."""
    return ranking.precision_recall(result).chart()


def cost_curve(result: Comparison) -> Chart:
    """The least expected cost under every ratio of error costs."""
    return ranking.cost_curve(result).chart()


def overall_gain(result: Comparison) -> Chart:
    """Right answers of any class, counted from the surest row down."""
    return ranking.overall_gain(result).chart()


def calibration(result: Comparison) -> Chart:
    """Observed shares against predicted probabilities."""
    return fit.calibration(result).chart()


def learning_curve(result: Comparison) -> Chart:
    """The metric against the number of training rows, after `compare(learning_curve=True)`."""
    return fit.learning_curve(result).chart()


def actual_against_predicted(result: Comparison) -> Chart:
    """The mean and spread of a numeric target, by bins of its prediction."""
    return fit.actual_against_predicted(result).chart()


def residuals(result: Comparison) -> Chart:
    """The mean and spread of the errors, by bins of the prediction."""
    return fit.residuals(result).chart()


def leaderboard(result: Comparison, metric: str | None = None) -> Chart:
    """Each model with its interval, by default on the metric that chose the best."""
    return standings.leaderboard(result, metric).chart()


def confusion(result: Comparison, model: str | None = None) -> Chart:
    """Actual against predicted classes, by default for the best model."""
    return standings.confusion(result, model).chart()


def importance(result: Comparison) -> Chart:
    """The columns that the best model leans on most."""
    return explanations.importance(result).chart()


def effects(result: Comparison) -> Chart:
    """How the best model's prediction moves with each of its most important columns."""
    return explanations.effects(result).chart()


def responders(result: Comparison) -> Chart:
    """The positives beside the rest, on the columns that set them apart most."""
    return explanations.responders(result).chart()


def tree(result: Comparison) -> Chart:
    """The top of the decision tree, with the rows and the estimate at every node."""
    return tree_diagram.tree(result).chart()


def support_confidence(rules: "DataFrame") -> Chart:
    """Rules by support and confidence, darker where lift is higher."""
    return patterns.support_confidence(Patterns.of(rules)).chart()


def rule_graph(rules: "DataFrame") -> Chart:
    """The rules with the highest lift, and the items that they join."""
    return patterns_graph.rule_graph(Patterns.of(rules)).chart()


def most_frequent(found: "DataFrame") -> Chart:
    """The most frequent itemsets or sequences of more than one item."""
    return patterns.most_frequent(Patterns.of(found)).chart()


def segment_sizes(result: "Segmentation") -> Chart:
    """Each segment's share of the rows."""
    from tenfold.charts import segments

    return segments.sizes(result).chart()


def segment_map(result: "Segmentation") -> Chart:
    """Where the segments lie on the first two principal components."""
    from tenfold.charts import segments

    return segments.layout(result).chart()


def segment_traits(result: "Segmentation") -> Chart:
    """Each segment's typical values, coloured by how far they set it apart."""
    from tenfold.charts import segments

    return segments.traits(result).chart()


def segment_columns(result: "Segmentation") -> Chart:
    """Which segments the rows with each value are in."""
    from tenfold.charts import segments

    return segments.columns(result).chart()


def segment_contrasts(result: "Segmentation", segment: int) -> Chart:
    """One segment beside the other rows, on the columns that set it apart most."""
    from tenfold.charts import segments

    return segments.contrasts(result, segment).chart()


def distributions(result: "Profile") -> Chart:
    """A histogram or the commonest values of each column of a profile."""
    from tenfold.charts import profile

    return profile.distributions(result).chart()


def information_gain(result: "Profile") -> Chart:
    """The columns that tell most about a row's class."""
    from tenfold.charts import profile

    return profile.information_gain(result).chart()


def crosstabs(result: "Profile") -> Chart:
    """The classes side by side, on the columns that tell most."""
    from tenfold.charts import profile

    return profile.crosstabs(result).chart()


def associations(result: "Profile") -> Chart:
    """The pairs of columns that are closest to saying the same."""
    from tenfold.charts import profile

    return profile.associations(result).chart()


def drift(result: "Monitoring") -> Chart:
    """How far each column of a monitored table has moved from the training table."""
    from tenfold.charts import monitoring

    return monitoring.drift(result).chart()


def column_drift(result: "Monitoring") -> Chart:
    """The columns that have moved most, bin by bin."""
    from tenfold.charts import monitoring

    return monitoring.columns(result).chart()


def score_drift(result: "Monitoring") -> Chart:
    """The scores of a monitored table beside those of the training table."""
    from tenfold.charts import monitoring

    return monitoring.score(result).chart()


def real_lift(result: "Monitoring") -> Chart:
    """The lift that the outcomes show, beside its forecast."""
    from tenfold.charts import monitoring

    return monitoring.lift(result).chart()


def real_calibration(result: "Monitoring") -> Chart:
    """The outcomes of a monitored table against what was predicted."""
    from tenfold.charts import monitoring

    return monitoring.calibration(result).chart()
