"""From predictions to a `Comparison`: the one ending of `compare` and `evaluate`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tenfold.decisions import Decision
from tenfold.errors import TenfoldError, quoted
from tenfold.evaluation.cautions.columns import few_rows
from tenfold.evaluation.comparison import Comparison, Judging
from tenfold.evaluation.description_length import DescriptionLength
from tenfold.evaluation.forecast import Forecast
from tenfold.evaluation.measuring import measure, metric_values
from tenfold.evaluation.predictions import Output, Predictions
from tenfold.evaluation.stakes import Action, Stakes
from tenfold.metrics import METRICS, Estimate
from tenfold.models.forms import both_classes
from tenfold.notices import Notice
from tenfold.tables import Dataset

# So many rows of one entry are enough to show that its class is not rare.
_MANY = 100


@dataclass(frozen=True)
class Trial:
    """What each model said about the same entries, and what acting on it led to."""

    stakes: Stakes
    predictions: Predictions
    actions: Mapping[str, Action]

    @classmethod
    def of(cls, stakes: Stakes, said: Mapping[str, Output], actions: Mapping[str, Action]) -> Self:
        outputs = {
            name: replace(output, choices=actions[name].choices, amounts=actions[name].amounts)
            if name in actions
            else output
            for name, output in said.items()
        }
        return cls(stakes, replace(stakes.entries, outputs=outputs), actions)

    def standing_down(self, name: str) -> Self:
        """The same trial, in which this model selects nobody."""
        nobody = np.zeros(len(self.predictions.actual))
        action = self.actions[name]
        action = replace(
            action,
            choices=both_classes(nobody),
            amounts=self.stakes.amounts(nobody),
            rule=replace(action.rule, cutoff=np.inf),
            cutoff=np.inf,
        )
        said = dict(self.predictions.outputs)
        if census := said[name].census:
            means = {**census.means, "revenue": nobody, "outlay": nobody}
            if "sure" in means:
                means["claimed"] = means["sure"] * action.choices
            said[name] = replace(said[name], census=replace(census, means=means))
        return self.of(self.stakes, said, {**self.actions, name: action})


def judge(
    trial: Trial,
    dataset: Dataset,
    judging: Judging,
    *,
    metric: str,
    split: str,
    rivals: list[str],
    apparent: Predictions | None = None,
    lengths: Mapping[str, DescriptionLength] | None = None,
) -> Comparison:
    """Choose among `rivals` by `metric`. Of models that tie, the earlier wins."""
    stakes, lengths, rule = trial.stakes, lengths or {}, judging.bootstrap_rule
    if metric == "mdl":
        values = {name: length.bits for name, length in lengths.items()}
    else:
        values = metric_values(trial.predictions, metric, apparent=apparent, bootstrap_rule=rule)
    rivals = [name for name in rivals if math.isfinite(values.get(name, math.nan))]
    if not rivals:
        raise TenfoldError(
            f'--metric "{metric}" is undefined for {quoted(trial.predictions.outputs)} on these '
            "rows. Choose another --metric."
        )
    sign = -1 if METRICS[metric].higher_is_better else 1
    ranked = sorted(rivals, key=lambda name: sign * float(f"{values[name]:.12g}"))
    best, decision = ranked[0], None
    if stakes.terms.asks_for_decision:
        forecast = Forecast(stakes, trial.predictions)
        decision = forecast.decide(best, trial.actions[best], metric, rivals)
        if not decision.run:
            trial = trial.standing_down(best)
    measured = measure(trial.predictions, seed=stakes.seed, apparent=apparent, bootstrap_rule=rule)
    for name, length in lengths.items():
        measured[name]["mdl"] = Estimate(length.bits)
    counts = trial.predictions.counts
    outcomes = dataset.actual if counts is None else dataset.actual.repeat(counts.clip(max=_MANY))
    comparison = Comparison(
        source=dataset.table.name,
        rows=len(dataset.actual) if counts is None else int(counts.sum()),
        rows_read=dataset.rows_read,
        features=tuple(dataset.features.columns),
        set_aside=dataset.set_aside,
        split=split,
        predictions=trial.predictions,
        stakes=stakes,
        actions=trial.actions,
        judging=judging,
        metric=metric,
        metrics={name: measured[name] for name in dict.fromkeys([*ranked, *measured])},
        best=best,
        decision=decision,
        notices=(
            *dataset.notices,
            *few_rows(dataset.target, outcomes),
            *_unmet_floors(stakes, decision),
        ),
        description_lengths=lengths,
    )
    return _with_options_checked(comparison)


def _with_options_checked(comparison: Comparison) -> Comparison:
    """Tables are made on first use. Those that an option shapes are made now, to fail early."""
    judging = comparison.judging
    if judging.significance is not None:
        _ = comparison.differences
    if judging.target_class is not None or judging.confidence:
        _ = comparison.folds
    return comparison


def _unmet_floors(stakes: Stakes, decision: Decision | None) -> list[Notice]:
    floors = stakes.terms.floors
    if not floors or decision is None:
        return []
    if floors.met_by(decision.precision or 0, decision.recall or 0):
        return []
    wanted = {"precision": floors.precision, "recall": floors.recall}
    listed = " and ".join(f"a {name} of {floor:g}" for name, floor in wanted.items() if floor)
    cause = "within the other limits" if decision.share else "that is worth contacting"
    return [Notice("floor_not_met", f"No list {cause} reaches {listed}.")]
