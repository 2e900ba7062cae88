"""The result of `compare` and of `evaluate`."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import polars as pl

from tenfold.decisions import Decision, Payoff
from tenfold.defaults import BOOTSTRAP_RULE
from tenfold.errors import TenfoldError
from tenfold.evaluation import measuring
from tenfold.evaluation.cautions.drift import TimeOrder
from tenfold.evaluation.cautions.sensitive import selection_rates
from tenfold.evaluation.description_length import DescriptionLength
from tenfold.evaluation.explaining import Explanation
from tenfold.evaluation.measuring import Curves
from tenfold.evaluation.money_curve import SHARES, money_curve, selected_per_head
from tenfold.evaluation.money_margin import money_margins
from tenfold.evaluation.predictions import Predictions
from tenfold.evaluation.stakes import Action, Stakes
from tenfold.evaluation.trained import Trained
from tenfold.metrics import Estimate
from tenfold.models.model import Model
from tenfold.notices import Notice
from tenfold.tables import SetAside, Target, Task


@dataclass(frozen=True)
class Judging:
    """How models are told apart and how their reliability is reported."""

    metric: str | None = None
    significance: str | None = None
    target_class: object = None
    confidence: float = 0.0
    bootstrap_rule: str = BOOTSTRAP_RULE


@dataclass(frozen=True, repr=False)
class Comparison:
    """Models measured on the same rows, the best of them, and what to do with it.

    Every table is a Polars frame, computed when it is first used.
    """

    source: str
    """The name of the table."""
    rows: int
    rows_read: int
    features: tuple[str, ...]
    """The columns that the model reads, in the order of the table."""
    set_aside: tuple[SetAside, ...]
    split: str
    """How rows were held out, in words."""
    predictions: Predictions
    stakes: Stakes
    actions: Mapping[str, Action]
    judging: Judging
    metric: str
    """What the winner was chosen by."""
    metrics: Mapping[str, Mapping[str, Estimate]]
    """By model, the best first, and by metric."""
    best: str
    decision: Decision | None
    """None unless a payoff, a top N, a cutoff or a least precision or recall was given."""
    notices: tuple[Notice, ...]
    command: str = ""
    """The command or the call that made this result."""
    failures: Mapping[str, str] = field(default_factory=dict)
    """The learners that could not be fitted, and why."""
    trained: Trained | None = None
    """What `compare` fitted. `evaluate` fits nothing."""
    final_metrics: Mapping[str, Estimate] | None = None
    """The winner on the untouched final set."""
    time_order: TimeOrder | None = None
    """The winner tested on the latest rows, where the response rate drifts."""
    description_lengths: Mapping[str, DescriptionLength] = field(default_factory=dict)
    learning_curve: pl.DataFrame | None = None
    """model, rows, metric, value, low, high. It takes more training, so it must be asked for."""

    def __repr__(self) -> str:
        return "\n".join(self.recommendation)

    def _repr_html_(self) -> str:
        from tenfold.report.comparison import notebook_summary

        return notebook_summary(self)

    @property
    def target(self) -> Target:
        return self.predictions.target

    @property
    def task(self) -> Task:
        return self.target.task

    @property
    def positive(self) -> str | None:
        return self.target.positive

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.classes

    @property
    def goal(self) -> str:
        """What is predicted, in words."""
        return self.target.name + (f" = {self.positive}" if self.positive else "")

    @property
    def payoff(self) -> Payoff | None:
        return self.stakes.terms.payoff

    @property
    def seed(self) -> int:
        return self.stakes.seed

    @property
    def measured(self) -> set[str]:
        """The metrics that some model has. The baseline has them all, and counts only if best."""
        names = {*self.metrics} - {self.predictions.baseline} | {self.best}
        return {metric for name in names for metric in self.metrics[name]}

    @property
    def model(self) -> Model:
        """The winner, calibrated, refitted on all rows, and holding its decision."""
        if self.trained is None:
            raise TenfoldError("`evaluate` measures predictions and makes no model. Use `compare`.")
        return self.trained.model

    @cached_property
    def recommendation(self) -> tuple[str, ...]:
        """The answer in plain words. The first paragraph is the headline."""
        from tenfold.evaluation.recommendation import recommend

        return recommend(self)

    @cached_property
    def explanation(self) -> Explanation | None:
        """What the models have learned. None for `evaluate`, which has no model."""
        if self.trained is None:
            return None
        return Explanation(self.trained, self.rows, tuple(self.metrics))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints: strict JSON, in which an undefined figure is None."""
        from tenfold.evaluation.as_data import as_data

        return as_data(self)

    @cached_property
    def leaderboard(self) -> pl.DataFrame:
        """One row per model, the best first. Beside each metric stand its `_low` and `_high`."""
        rows: list[dict[str, Any]] = [{"model": name} for name in (*self.metrics, *self.failures)]
        for row in rows:
            for metric, found in self.metrics.get(row["model"], {}).items():
                row |= {
                    metric: found.value,
                    f"{metric}_low": found.low,
                    f"{metric}_high": found.high,
                }
            if length := self.description_lengths.get(row["model"]):
                row |= asdict(length)
            if self.failures:
                row["failure"] = self.failures.get(row["model"])
        return pl.DataFrame(rows, infer_schema_length=None).fill_nan(None)

    @cached_property
    def differences(self) -> pl.DataFrame:
        """Every pair of models: a, b, metric, test, value, low, high, p, p_adjusted."""
        metric = self.metric
        if metric == "mdl":
            # A description length is one figure for all rows, with no folds to test it on.
            metric = "log_loss" if self.target.classes else "rmse"
        test = self.judging.significance
        return measuring.differences(self.predictions, metric, test=test)

    @cached_property
    def folds(self) -> pl.DataFrame:
        """The reliability of each model in each fold, with the mean and the deviation."""
        judging = self.judging
        target_class = self.positive if judging.target_class is None else judging.target_class
        return measuring.fold_report(
            self.predictions, target_class=target_class, confidence=judging.confidence
        )

    @cached_property
    def confusion(self) -> pl.DataFrame:
        """model, actual, predicted, rows: under each model's decision."""
        return measuring.confusion(self.predictions)

    @cached_property
    def per_class(self) -> pl.DataFrame:
        """The metrics of each class against the rest."""
        return measuring.per_class(self.predictions)

    @cached_property
    def selection_rates(self) -> pl.DataFrame | None:
        """column, group, rows, selected: the winner's choices in each sensitive column's groups."""
        if self.trained is None or self.task != "binary":
            return None
        cases, tested = self.trained.cases, self.trained.tested
        selected = self.actions[self.best].choices[:, 1]
        weights = measuring.entry_weights(self.predictions)
        return selection_rates(cases.schema, cases.rows, tested, selected, weights)

    @cached_property
    def curves(self) -> Curves:
        return Curves(self.predictions, self.seed)

    @property
    def profit(self) -> pl.DataFrame:
        """What a campaign earns at each depth. Its peak is not a forecast: see `decision`."""
        if self.stakes.terms.campaign is None:
            raise TenfoldError(
                "A profit curve needs a campaign. Give --revenue and --contact-cost."
            )
        return self.money

    @cached_property
    def money(self) -> pl.DataFrame:
        """model, share, cutoff; positives, revenue and cost per head; `profit` in a campaign.

        `margin` is half the 95% interval of the best model's profit, or of its cost per row.
        """
        curve = money_curve(self.stakes, self.predictions, self.actions)
        margins = money_margins(self.stakes, self.actions[self.best], SHARES)
        own = pl.DataFrame({"model": self.best, "share": SHARES, "margin": margins}).fill_nan(None)
        return curve.join(own, on=["model", "share"], how="left", maintain_order="left")

    @property
    def selected_per_head(self) -> dict[str, float]:
        """The positives, revenue and cost of the winner's own list, on the scale of `money`."""
        return selected_per_head(self.stakes, self.predictions.outputs[self.best])

    @property
    def gains(self) -> pl.DataFrame:
        return self.curves.gains

    @property
    def lift(self) -> pl.DataFrame:
        return self.gains.select(
            "model", "share", "lift", "cutoff", low="lift_low", high="lift_high"
        )

    @property
    def deciles(self) -> pl.DataFrame:
        return self.curves.deciles

    @property
    def roc(self) -> pl.DataFrame:
        return self.curves.roc

    @property
    def roc_hull(self) -> pl.DataFrame:
        return self.curves.roc_hull

    @property
    def precision_recall(self) -> pl.DataFrame:
        return self.curves.precision_recall

    @property
    def cost_curve(self) -> pl.DataFrame:
        return self.curves.cost_curve

    @property
    def calibration(self) -> pl.DataFrame:
        return self.curves.calibration

    @property
    def overall_gain(self) -> pl.DataFrame:
        return self.curves.overall_gain

    @property
    def actual_against_predicted(self) -> pl.DataFrame:
        return self.curves.actual_against_predicted

    @property
    def residuals(self) -> pl.DataFrame:
        return self.curves.residuals
