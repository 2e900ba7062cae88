"""Learners against each other, from the splits to the winner's model."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Protocol

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.decisions import Floors, Rule
from tenfold.errors import TenfoldError
from tenfold.evaluation.cases import Cases
from tenfold.evaluation.cautions.columns import dominant_column
from tenfold.evaluation.cautions.drift import Drift, TimeOrder, find_drift
from tenfold.evaluation.cautions.samples import sampling_notices
from tenfold.evaluation.cautions.sensitive import sensitive_notices
from tenfold.evaluation.comparison import Comparison, Judging
from tenfold.evaluation.description_length import DescriptionLength, description_lengths
from tenfold.evaluation.experiment import Experiment, Refit
from tenfold.evaluation.finishing import fit_band
from tenfold.evaluation.fitting import Fitter
from tenfold.evaluation.measuring import measure
from tenfold.evaluation.predictions import BASELINE, Output
from tenfold.evaluation.remembering import with_reference
from tenfold.evaluation.stakes import Stakes
from tenfold.evaluation.terms import Terms, sample_rate
from tenfold.evaluation.trained import Trained, Witness, bare
from tenfold.evaluation.verdict import Trial, judge
from tenfold.learners.catalog import Lineup
from tenfold.learners.estimators import FittedEstimator
from tenfold.metrics import Estimate, find_metric
from tenfold.models.file import why_not_saved
from tenfold.models.model import Model
from tenfold.models.narrowing import narrowed
from tenfold.models.reasons.typical import typical_rows
from tenfold.notices import Notice
from tenfold.splits import Split, Splits, sample_rows

_LEARNING_SHARES = (0.1, 0.2, 0.4, 0.7)
_FEWEST_TO_LEARN_FROM = 20


class _Answered(Protocol):
    @property
    def raw(self) -> dict[str, FloatArray]: ...
    @property
    def finished(self) -> dict[str, FloatArray]: ...
    @property
    def predicted_spend(self) -> FloatArray | None: ...


@dataclass(frozen=True)
class Contest:
    cases: Cases
    lineup: Lineup
    terms: Terms
    population: float
    fitter: Fitter
    row_limit: int
    """The most rows that one fit learns from."""

    def run(self, splits: Splits, judging: Judging, *, learning_curve: bool) -> Comparison:
        metric, own = self._metric(judging.metric), self.cases.own_rows
        is_bootstrap = splits.scheme == "bootstrap"
        is_shuffled = splits.scheme != "time" and self.cases.test is None
        drift = find_drift(self.cases.all) if is_shuffled else None
        refits = {"whole": Split(own, own if is_bootstrap or metric == "mdl" else own[:0])}
        if splits.final is not None:
            refits["final"] = Split(np.delete(own, splits.final), splits.final)
        if drift is not None:
            refits["future"] = drift.split
        experiment = self._experiment(splits, refits, self.row_limit)
        trial = self._trial(experiment, [fold.test for fold in splits.folds], splits.test_to_train)
        whole = experiment.refit("whole")
        result = judge(
            trial,
            self.cases.dataset,
            judging,
            metric=metric,
            split=splits.description,
            rivals=list(trial.predictions.outputs),
            apparent=self._trial(whole, [own]).predictions if is_bootstrap else None,
            lengths=self._lengths(whole) if metric == "mdl" else None,
        )
        trained = self._trained(experiment, whole, result)
        # A recipe may have left the model fewer columns than the table has.
        used = trained.model.schema.first_slots
        result = replace(
            result,
            trained=trained,
            features=tuple(name for name in result.features if name in used),
            failures=experiment.failures,
            learning_curve=self._learning_curve(splits, result) if learning_curve else None,
        )
        if splits.final is not None:
            final = self._winner_on(experiment.refit("final"), splits.final, result)
            result = replace(result, final_metrics=_measured(final, result.best))
        if drift is not None:
            result = replace(result, time_order=self._in_time_order(experiment, drift, result))
        notices = (*self.cases.notices, *splits.notices, *result.notices)
        return replace(result, notices=(*notices, *self._cautions(result)))

    def _cautions(self, result: Comparison) -> Iterator[Notice]:
        yield from sampling_notices(self.cases, self.row_limit, result)
        dominant = dominant_column(self.cases.all)
        yield from (each for each in dominant if each.column in result.model.features)
        if result.time_order is not None:
            yield result.time_order.notice()
        yield from sensitive_notices(result.model.schema, result.selection_rates)
        for name, reason in result.failures.items():
            yield Notice("learner_failed", f"{name} failed: {reason}")
        yield from _unsavable(result.model)

    def _metric(self, given: str | None) -> str:
        """By default a proper score, which tells models apart with less noise than profit does."""
        if given is None:
            classes = self.cases.all.classes
            return "cost" if self.terms.money == "cost" else "log_loss" if classes else "rmse"
        find_metric(given)
        if given in ("profit", "cost") and given != self.terms.money:
            needed = "--revenue and --contact-cost" if given == "profit" else "error costs"
            raise TenfoldError(f"--metric {given} needs {needed}. Give them, or another metric.")
        return given

    def _experiment(self, splits: Splits, refits: dict[str, Split], limit: int) -> Experiment:
        shift = self.terms.shift(self.cases.dataset)
        return Experiment(
            self.cases,
            self.lineup,
            splits,
            refits,
            shift=shift,
            fitter=self.fitter,
            row_limit=limit,
        )

    def _trial(
        self, answered: _Answered, tests: list[IntArray], test_to_train: float | None = None
    ) -> Trial:
        cases, raw, finished = self.cases, answered.raw, answered.finished
        stakes = Stakes.of(
            self.terms,
            cases.entries(tests, test_to_train),
            cases.tested,
            population=self.population,
            seed=cases.all.seed,
            predicted_spend=answered.predicted_spend,
        )
        if not cases.all.classes:
            return Trial.of(stakes, {n: Output(each[:, 0]) for n, each in finished.items()}, {})
        outputs = {
            name: Output(raw.get(name, each)[:, 1].copy() if cases.all.classes == 2 else None, each)
            for name, each in finished.items()
        }
        # The baseline differs between folds only by their training rows, which must rank no one.
        level = np.tile(finished[BASELINE].mean(axis=0).round(12), (len(stakes.people), 1))
        actions = {name: stakes.act(each) for name, each in {**finished, BASELINE: level}.items()}
        return Trial.of(stakes, outputs, actions)

    def _lengths(self, whole: Refit) -> dict[str, DescriptionLength]:
        # A learner is judged by its own answers, not by a calibration that others' rows taught it.
        answers = {**whole.finished, **whole.raw}
        forms = {name: whole.form(name) for name in answers}
        return description_lengths(forms, answers, self.cases.all.take(self.cases.own_rows))

    def _trained(self, experiment: Experiment, whole: Refit, result: Comparison) -> Trained:
        dataset, best, held_out = self.cases.dataset, result.best, result.predictions
        band = None
        if (predicted := held_out.outputs[best].scores) is not None and not dataset.target.classes:
            band = fit_band(predicted, held_out.actual, held_out.weights)
        known, is_binary = self.cases.all, dataset.target.task == "binary"
        model = Model(
            best,
            dataset.target,
            self.cases.all.schema,
            whole.form(best),
            result.actions[best].rule if result.actions else Rule(),
            dataset.id,
            (self.terms.base_rate or sample_rate(dataset)) if is_binary else None,
            whole.spend,
            band,
            typical_rows(known.rows, self.cases.weights[: result.rows], known.levels, known.seed),
            self.cases.preparation,
        )
        folds = experiment.splits.folds
        witnesses = (
            Witness(experiment.witness(best, n), folds[n].test) for n in experiment.witnesses
        )
        return Trained(
            with_reference(narrowed(model), self.cases, result),
            replace(self.cases.all, weights=self.cases.weights / self.cases.weights.mean()),
            np.concatenate([fold.test for fold in folds]),
            whole.forms,
            experiment.finishing.blend,
            tuple(witnesses),
            experiment.seconds,
        )

    def _winner_on(self, refit: Refit, rows: IntArray, result: Comparison) -> Trial:
        """A trial on further rows, under the cutoff that was already chosen."""
        terms = self.terms
        if terms.floors:
            terms = replace(terms, floors=Floors(), cutoff=result.model.rule.cutoff)
        return replace(self, terms=terms)._trial(refit, [rows])

    def _in_time_order(self, experiment: Experiment, drift: Drift, result: Comparison) -> TimeOrder:
        trial = self._winner_on(experiment.refit("future"), drift.split.test, result)
        stakes, everyone = trial.stakes, None
        if self.terms.campaign:
            earned = stakes.amounts(np.ones(len(stakes.people)))["profit"]
            everyone = float(np.average(earned, weights=stakes.people))
        return TimeOrder(drift.column, drift.rates, _measured(trial, result.best), everyone)

    def _learning_curve(self, splits: Splits, result: Comparison) -> pl.DataFrame:
        """The same folds again, each learning from a share of its training rows."""
        metric = result.differences["metric"][0] if result.metric == "mdl" else result.metric
        points = {_mean_rows(splits, self.row_limit): result.metrics}
        tests = [fold.test for fold in splits.folds]
        for share in _LEARNING_SHARES:
            thinned, limit = self._share_of(splits, share)
            if min(limit, *(len(fold.train) for fold in thinned.folds)) >= _FEWEST_TO_LEARN_FROM:
                trial = self._trial(
                    self._experiment(thinned, {}, limit), tests, splits.test_to_train
                )
                points[_mean_rows(thinned, limit)] = measure(trial.predictions, seed=result.seed)
        return pl.DataFrame(
            {"model": model, "rows": rows, "metric": metric, **asdict(points[rows][model][metric])}
            for model in result.metrics
            for rows in sorted(points)
            if model in points[rows]
        )

    def _share_of(self, splits: Splits, share: float) -> tuple[Splits, int]:
        """Folds that learn from a sample learn from a smaller one, drawn in the same way."""
        if any(len(fold.train) > self.row_limit for fold in splits.folds):
            return splits, round(share * _mean_rows(splits, self.row_limit))
        folds = tuple(self._thinned(fold, share) for fold in splits.folds)
        return replace(splits, folds=folds), self.row_limit

    def _thinned(self, fold: Split, share: float) -> Split:
        known, rows = self.cases.all, fold.train
        classes = known.labels[rows] if known.classes else None
        limit = max(round(share * len(rows)), 2 * known.classes, 2)
        return replace(
            fold, train=rows[sample_rows(len(rows), limit, classes=classes, seed=known.seed)]
        )


def _measured(trial: Trial, name: str) -> dict[str, Estimate]:
    alone = replace(trial.predictions, outputs={name: trial.predictions.outputs[name]})
    return measure(alone, seed=trial.stakes.seed)[name]


def _mean_rows(splits: Splits, limit: int) -> int:
    return round(np.mean([min(len(fold.train), limit) for fold in splits.folds]))


def _unsavable(model: Model) -> list[Notice]:
    is_code = isinstance(bare(model.form), FittedEstimator)
    return [Notice("model_not_saved", why_not_saved(model.name))] if is_code else []
