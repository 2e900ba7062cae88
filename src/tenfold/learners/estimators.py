"""Any scikit-learn estimator as a learner. It can be compared and can score, but not be saved."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.errors import TenfoldError
from tenfold.learners.algorithm import Algorithm
from tenfold.learners.encoding import fit_design, straight
from tenfold.learners.training import Training
from tenfold.models.design import Design
from tenfold.models.forms import apply_link, link_for
from tenfold.models.schema import Schema


@dataclass(frozen=True)
class Estimator(Algorithm):
    blends = False

    estimator: Any

    def fit(self, training: Training) -> "FittedEstimator":
        from sklearn.base import clone, is_regressor

        if is_regressor(self.estimator) == bool(training.classes):
            needed = "classifier" if training.classes else "regressor"
            raise TenfoldError(f"This target needs a {needed}.")
        estimator = clone(self.estimator)
        seeds = {k: v for k, v in estimator.get_params().items() if k.endswith("random_state")}
        estimator.set_params(**{k: training.seed for k, v in seeds.items() if v is None})
        design = None if _picks_columns(estimator) else fit_design(training, straight)
        fitted = FittedEstimator(estimator, design, training.schema, training.classes)
        actual = training.labels if training.classes else training.actual
        estimator.fit(fitted.inputs(training.rows), actual, **_weighting(estimator, training))
        return fitted


def _picks_columns(estimator: Any) -> bool:
    """Whether it brings its own preparation of the user's columns."""
    from sklearn.compose import ColumnTransformer

    return any(isinstance(part, ColumnTransformer) for part in estimator.get_params().values())


def _weighting(estimator: Any, training: Training) -> dict[str, FloatArray]:
    if np.ptp(training.weights) == 0:
        return {}
    last_step = f"{estimator.steps[-1][0]}__" if hasattr(estimator, "steps") else ""
    return {f"{last_step}sample_weight": training.weights}


@dataclass(frozen=True)
class FittedEstimator:
    estimator: Any
    design: Design | None
    schema: Schema
    classes: int

    def inputs(self, rows: FloatArray) -> Any:
        if self.design:
            # Twice the design's terms gives numbers the unit variance that estimators expect.
            terms = self.design.terms(rows)
            terms[:, : len(self.design.ramp_slots)] *= 2
            return terms
        import pandas as pd  # type: ignore[import-untyped, unused-ignore]

        return pd.DataFrame({each.name: each.to_numpy() for each in self.schema.decode(rows)})

    def predict(self, rows: FloatArray) -> FloatArray:
        inputs = self.inputs(rows)
        if not self.classes:
            return np.asarray(self.estimator.predict(inputs), float).reshape(-1, 1)
        answers = np.zeros((len(rows), self.classes))
        answers[:, self.estimator.classes_] = self._probabilities(inputs)
        return answers

    def _probabilities(self, inputs: Any) -> FloatArray:
        if hasattr(self.estimator, "predict_proba"):
            return np.asarray(self.estimator.predict_proba(inputs), float)
        seen = self.estimator.classes_
        if hasattr(self.estimator, "decision_function"):
            margins = np.asarray(self.estimator.decision_function(inputs), float)
            return apply_link(link_for(len(seen)), margins.reshape(len(margins), -1))
        return np.asarray(np.equal.outer(self.estimator.predict(inputs), seen), float)
