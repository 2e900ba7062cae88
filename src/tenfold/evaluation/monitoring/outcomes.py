"""How well the model did on the rows whose outcomes are known."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray
from tenfold.evaluation.measuring import Curves
from tenfold.evaluation.measuring.estimates import estimate
from tenfold.evaluation.measuring.layout import Layout
from tenfold.evaluation.measuring.scorecard import Scorecard
from tenfold.evaluation.monitoring.checks import Check, rescaled
from tenfold.evaluation.predictions import Output, Predictions
from tenfold.evaluation.remembering import gain_points
from tenfold.metrics import METRICS, Estimate
from tenfold.metrics.figure import weighted_mean
from tenfold.metrics.intervals import interval
from tenfold.metrics.sampling import Sampling
from tenfold.models.model import Model
from tenfold.models.reference import Outlook, effective_rows

FEWEST_ROWS, _FEWEST_OF_A_CLASS = 30, 10
_NAME = "model"
_TOP_TENTH = 1
_SHOWN = {
    "binary": ("auc", "log_loss"),
    "multiclass": ("accuracy", "auc", "log_loss"),
    "regression": ("rmse", "mae", "r2"),
}


def mean_of(values: FloatArray, weights: FloatArray, *, is_share: bool = False) -> Estimate:
    sampling = Sampling(None, None).take(np.arange(len(values)))
    scale = METRICS["accuracy" if is_share else "profit"]
    return interval(weighted_mean(values, weights), scale, sampling, lambda: weights)


@dataclass(frozen=True)
class Outcomes:
    model: Model
    outlook: Outlook
    answers: FloatArray
    actual: FloatArray
    weights: FloatArray
    is_typical: bool
    """Whether these rows are like all rows. If not, only calibration has a forecast."""
    seed: int

    @cached_property
    def _predictions(self) -> Predictions:
        answers, count = self.answers, len(self.actual)
        output = Output(probabilities=answers) if answers.shape[1] > 1 else Output(answers[:, 0])
        rows, folds = np.arange(count), np.zeros(count, np.int64)
        target = self.model.target
        return Predictions(target, self.actual, self.weights, rows, folds, {_NAME: output})

    @cached_property
    def _card(self) -> Scorecard:
        return Scorecard(Layout(self._predictions), _NAME)

    @cached_property
    def _rarest(self) -> float:
        """The rows of the rarer of two classes."""
        return float(min(self.actual.sum(), (1 - self.actual).sum()))

    @cached_property
    def gains(self) -> pl.DataFrame | None:
        if self.outlook.gains is None or not self._rarest:
            return None
        sides = {"real": gain_points(self._predictions, _NAME, self.seed)}
        sides |= {"forecast": self.outlook.gains} if self.is_typical else {}
        frames = (
            pl.DataFrame(points, ["share", "gain", "low", "high"], orient="row").select(
                pl.lit(side).alias("side"), pl.all(), lift=pl.col("gain") / pl.col("share")
            )
            for side, points in sides.items()
        )
        return pl.concat(frames)

    @cached_property
    def calibration(self) -> pl.DataFrame:
        curves = Curves(self._predictions, self.seed)
        if self.model.target.classes:
            return curves.calibration.drop("model")
        found = curves.actual_against_predicted.rename({"actual": "observed"})
        return found.select("predicted", "observed", "low", "high", "rows")

    def checks(self, shortfall: float, training_rows: float) -> Iterator[Check]:
        yield self._level(shortfall, training_rows)
        if self.gains is not None:
            yield self._lift(self.gains, shortfall)
        for name in _SHOWN[self.model.target.task]:
            real = estimate(self._card, name, self._card.figure(name), self.seed)
            forecast = self.outlook.figure(name) if self.is_typical else Estimate(math.nan)
            if math.isfinite(real.value):
                yield self._judged(Check(name, METRICS[name].label, real, forecast), shortfall)
        if self.model.band is not None:
            low, high = self.model.band.around(self.answers[:, 0])
            inside = ((low <= self.actual) & (self.actual <= high)).astype(float)
            real = mean_of(inside, self.weights, is_share=True)
            yield Check("coverage", "Inside the interval", real, Estimate(0.95))

    def _judged(self, check: Check, shortfall: float) -> Check:
        forecast, is_binary = check.forecast.value, self.model.target.task == "binary"
        if len(self.actual) < FEWEST_ROWS or (is_binary and self._rarest < _FEWEST_OF_A_CLASS):
            return check
        # A shortfall is measured from what no skill at all would give, or from no error at all.
        match check.name:
            case "auc":
                return check.judged(shortfall * abs(forecast - 0.5), direction=-1)
            case "lift":
                return check.judged(shortfall * abs(forecast - 1), direction=-1)
            case "accuracy":
                return check.judged(shortfall * (1 - forecast), direction=-1)
            case "rmse" | "mae":
                return check.judged(shortfall * forecast, direction=1)
        return check

    def _lift(self, gains: pl.DataFrame, shortfall: float) -> Check:
        lifts = {
            own["side"][0]: rescaled(
                Estimate(*own.select("gain", "low", "high").row(_TOP_TENTH)),
                1 / own["share"][_TOP_TENTH],
            )
            for own in gains.partition_by("side")
        }
        forecast = lifts.get("forecast", Estimate(math.nan))
        return self._judged(
            Check("lift", "Lift in the top 10%", lifts["real"], forecast), shortfall
        )

    def _level(self, shortfall: float, training_rows: float) -> Check:
        """What happened on average, beside what the model predicted for the same rows."""
        target, weights = self.model.target, self.weights
        said, happened, figure = self.answers[:, -1], self.actual, f"mean {target.name}"
        if target.task == "multiclass":
            said, figure = self.answers.max(axis=1), "rate of right answers"
            happened = (self.answers.argmax(axis=1) == self.actual).astype(float)
        elif target.task == "binary":
            figure = f'rate of "{target.positive}"'
        predicted = float(np.average(said, weights=weights))
        real = mean_of(happened, weights, is_share=bool(target.classes))
        check = Check("calibration", f"Calibration ({figure})", real, Estimate(predicted))
        if target.classes:
            variance, scale = predicted * (1 - predicted), min(predicted, 1 - predicted)
        else:
            variance = self.outlook.figure("mse").value
            scale = math.sqrt(variance + said.var())
        # The model's own level is only as sure as its training rows made it.
        error = math.sqrt(variance * (1 / effective_rows(weights) + 1 / training_rows))
        if len(self.actual) < FEWEST_ROWS:
            return check
        direction = 1 if real.value > predicted else -1
        return check.judged(shortfall * scale, direction=direction, least_error=error)
