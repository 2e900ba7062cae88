"""One model's curves."""

from dataclasses import asdict, replace

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray
from tenfold.caching import cached_property
from tenfold.evaluation.census import Binned, Census
from tenfold.evaluation.measuring.bands import Bands
from tenfold.evaluation.measuring.entries import Entries
from tenfold.evaluation.measuring.scorecard import scorecards
from tenfold.evaluation.predictions import Predictions
from tenfold.metrics import METRICS, ThresholdTable, curves
from tenfold.metrics.bins import Bins
from tenfold.metrics.ranking import Ranking
from tenfold.metrics.reliability import Reliability, by_confidence

MOST_BINS = 20
_FEWEST_IN_A_BIN = 10
_ANY_NUMBER = METRICS["profit"]


class ModelCurves:
    def __init__(self, predictions: Predictions, model: str, seed: int) -> None:
        self._cards, self._model, self._seed = scorecards(predictions), model, seed
        self._layout = self._cards.layout

    @property
    def entries(self) -> Entries:
        return self._cards[self._model].pooled

    @property
    def ranked(self) -> Ranking:
        entries = self.entries
        retrained = self._layout.predictions.test_to_train is not None
        if retrained and entries.output.probabilities is not None:
            # Only the calibrated probabilities of different folds share a scale.
            entries = replace(entries, output=replace(entries.output, scores=None))
        return entries.ranked

    @property
    def table(self) -> ThresholdTable:
        return self.ranked.table

    @cached_property
    def bands(self) -> Bands:
        return Bands.of(self.ranked, self._layout, self._seed)

    def gains(self) -> pl.DataFrame:
        frame = self.bands.around(
            curves.gains(self.bands.table),
            "gain",
            lambda table: curves.gain(table, curves.PERCENTILES),
        )
        share = pl.col("share")
        return frame.with_columns(lift_low=pl.col("low") / share, lift_high=pl.col("high") / share)

    def deciles(self) -> pl.DataFrame:
        frame = curves.deciles(self.bands.table)
        return self.bands.around(frame, "response_rate", curves.decile_rates)

    def roc(self, points: ThresholdTable) -> pl.DataFrame:
        rates = points.false_positive_rates
        return self.bands.around(
            curves.roc(points),
            "true_positive_rate",
            lambda table: curves.true_positive_rate(table, rates),
        )

    def precision_recall(self) -> pl.DataFrame:
        frame = curves.precision_recall(self.bands.outline)
        return self.bands.around(frame, "precision", lambda table: table.precisions[..., 1:])

    def cost_curve(self) -> pl.DataFrame:
        frame = curves.cost_curve(self.bands.hull)
        rows = self.bands.outline.row_at(frame["cutoff"].to_numpy())
        return self.bands.around(
            frame, "cost", lambda table: curves.expected_cost(table, rows, curves.PROBABILITY_COSTS)
        )

    def calibration(self) -> pl.DataFrame:
        binned = self._binned()
        bins = min(self._bin_count, binned.cells.most_bins)
        return binned.cells.in_bins(bins).curve(binned.sampling)

    def overall_gain(self) -> pl.DataFrame:
        bands = self._by_confidence()
        return bands.around(
            curves.overall_gain(bands.table),
            "correct",
            lambda table: curves.found(table, curves.PERCENTILES),
        )

    def actual_against_predicted(self) -> pl.DataFrame:
        return self._by_prediction("actual")

    def residuals(self) -> pl.DataFrame:
        return self._by_prediction("residual")

    def _by_confidence(self) -> Bands:
        entries = self.entries
        ranked = by_confidence(entries.classes, entries.probabilities, entries.weights)
        ranked = Ranking(ranked.positives, entries.for_ranking(ranked.scores), ranked.weights)
        return Bands.of(ranked, self._layout, self._seed)

    def _binned(self) -> Binned:
        entries, sampling = self.entries, self._layout.sampling
        if entries.target.classes:
            return Binned(entries.reliability, sampling)
        return Binned(Reliability(entries.scores, entries.actual, entries.weights), sampling)

    @property
    def _bin_count(self) -> int:
        """Few enough that no bin shows a single customer."""
        if self.entries.is_baseline:
            return 1
        return min(max(self._layout.row_count // _FEWEST_IN_A_BIN, 1), MOST_BINS)

    def _by_prediction(self, name: str) -> pl.DataFrame:
        binned = self._binned()
        cells = binned.cells.in_bins(self._bin_count)
        bins, values = cells.bins, cells.happened - cells.claimed * (name == "residual")
        means = bins.estimates(values, _ANY_NUMBER, binned.sampling)
        spreads = binned.spreads[name] if binned.spreads else spreads_in(bins, values)
        frame = pl.DataFrame([asdict(mean) for mean in means]).rename({"value": name})
        frame.insert_column(0, pl.Series("predicted", bins.means(cells.claimed)))
        return frame.with_columns(p10=spreads[:, 0], p90=spreads[:, 1], rows=bins.totals)


class MergedCurves(ModelCurves):
    """The same curves from what was counted before the rows were merged."""

    @property
    def table(self) -> ThresholdTable:
        return self.bands.table

    @cached_property
    def bands(self) -> Bands:
        assert self._census.ranked
        return Bands.of_steps(self._census.ranked, self._layout, self._seed)

    def _by_confidence(self) -> Bands:
        assert self._census.confident
        return Bands.of_steps(self._census.confident, self._layout, self._seed)

    def _binned(self) -> Binned:
        assert self._census.binned
        return self._census.binned

    @property
    def _census(self) -> Census:
        census = self.entries.output.census
        assert census
        return census


def spreads_in(bins: Bins, values: FloatArray) -> FloatArray:
    """The 10th and 90th percentile of each bin."""
    return np.array(
        [
            np.quantile(values[at], [0.1, 0.9], weights=bins.weights[at], method="inverted_cdf")
            for at in bins.members
        ]
    )
