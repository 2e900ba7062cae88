"""Tiny, one-sided and blank predictions give figures or NaN, never an error or a warning."""

import numpy as np
import pytest

from tenfold.evaluation import measuring
from tenfold.evaluation.predictions import BASELINE, Output


@pytest.mark.parametrize("seed", range(90))
def test_every_figure_is_in_its_interval_or_undefined(given, seed):
    random = np.random.default_rng(seed)
    rows, classes = random.choice([1, 2, 3, 8, 25]), [0, 2, 3][seed % 3]
    actual = random.integers(0, random.integers(1, max(classes, 2) + 1), rows)
    outputs = {}
    for name in (BASELINE, "m"):
        counts = random.multinomial(2, np.ones(classes or 2) / (classes or 2), rows) / 2
        counts[random.random(rows) < random.choice([0, 0, 0.3])] = np.nan
        scores = None if classes == 3 else counts[:, 1]
        outputs[name] = Output(scores, counts if classes else None, amounts={"cost": actual * 0.0})
    predictions = given(
        actual,
        outputs,
        classes="abc"[:classes],
        weights=np.append(1.0, random.choice([0, 1, 1, 2.5], rows - 1)),
        folds=random.integers(0, random.choice([1, 3]), rows),
        groups=random.integers(0, 3, rows) if seed % 4 == 0 else None,
        test_to_train=0.5 if seed % 5 < 2 else None,
    )
    apparent = predictions if seed % 7 == 0 else None
    for name, found in measuring.measure(predictions, seed=0, apparent=apparent)["m"].items():
        assert not found.low > found.value, name
        assert not found.high < found.value, name
        assert not measuring.differences(predictions, name)["p"].item() > 1, name
    curves = measuring.Curves(predictions, 0)
    assert all(len(getattr(curves, name)) for name in curves.available)
    assert len(measuring.fold_report(predictions)) == 2 * (len(set(predictions.folds)) + 2)
    assert len(measuring.confusion(predictions)) == 2 * classes**2
    assert len(measuring.per_class(predictions)) == 2 * classes * 5
