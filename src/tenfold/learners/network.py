"""A small neural network, trained with Adam in single precision."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.learners.algorithm import Algorithm, setting
from tenfold.learners.encoding import fit_design, stepped
from tenfold.learners.listed_flags import matrix_of
from tenfold.learners.loops import loop
from tenfold.learners.matrix import Matrix
from tenfold.learners.training import Training
from tenfold.models.design import Design
from tenfold.models.forms import Link, link_for, logarithm, logit, softmax
from tenfold.models.layers import Layers

_MOMENTUM, _SQUARES_MOMENTUM = 0.9, 0.98
_ROWS_FOR_TWO_LAYERS = 4000
# On a wide table, finer ramps cost time and gain nothing.
_RAMPS_IN_ALL = 300
_MOST_KEPT_TERMS, _BATCHES_AT_ONCE = 25_000_000, 32


@dataclass(frozen=True)
class Network(Algorithm):
    """Numbers enter as ramps between quantiles, which lets a few hundred steps suffice."""

    hidden: int = setting(40, 1, 4096, searched=(8, 128))
    layers: int | None = setting(None, 1, 8)
    steps: int | None = setting(None, 1, 10**7, searched=(100, 3000))
    learning_rate: float = setting(0.02, 1e-6, 1.0, searched=(0.003, 0.06))
    penalty: float | None = setting(None, 0.0, 1e9, searched=(0.3, 100))
    ramps: int | None = setting(None, 1, 64)

    def fit(self, training: Training) -> Layers:
        numbers = max(1, int((training.levels == 0).sum()))
        ramps = self.ramps or int(np.clip(_RAMPS_IN_ALL // numbers, 2, 12))
        design = fit_design(training, stepped(ramps))
        link = link_for(training.classes)
        centre, scale = (0.0, 1.0) if training.classes else (training.mean[0], training.spread)
        wanted = (training.targets - centre) / scale
        wanted = (wanted[:, 1:] if link == "logistic" else wanted).astype(np.float32)
        random = training.random()
        layers = self.layers or (2 if len(training) >= _ROWS_FOR_TWO_LAYERS else 1)
        widths = [len(design.slots), *[self.hidden] * layers, wanted.shape[1]]
        net = _Weights(widths, random)
        if training.classes:
            mean = training.mean
            net.biases[-1][:] = logit(mean[1]) if link == "logistic" else logarithm(mean)
        self._descend(net, link, design, wanted, training, random)
        weights = [each.astype(np.float64) for each in net.weights]
        biases = [each.astype(np.float64) for each in net.biases]
        weights[-1] *= scale
        biases[-1] = biases[-1] * scale + centre
        return Layers(design, tuple(weights), tuple(biases), link)

    def _descend(
        self,
        net: "_Weights",
        link: Link,
        design: Design,
        wanted: FloatArray,
        training: Training,
        random: np.random.Generator,
    ) -> None:
        rows = len(training)
        batch = min(rows, 256)
        steps = self.steps or int(np.clip(3.5 * rows**0.5, 150, 3000))
        order = np.concatenate([random.permutation(rows) for _ in range(steps * batch // rows + 1)])
        row_weights = (training.weights / batch).astype(np.float32)[:, None]
        rates = self.learning_rate * np.minimum(
            np.linspace(1, 0, steps, endpoint=False), np.arange(1, steps + 1) / (0.05 * steps)
        )
        # A yes or no says less about its row than a number or one class of several does.
        usual = 7.0 if link == "logistic" else 1.5
        penalty = (usual if self.penalty is None else self.penalty) / rows * net.is_weight
        velocity, squares = np.zeros_like(net.flat), np.zeros_like(net.flat)
        batches = _batches(design, training, order[: steps * batch].reshape(steps, batch))
        for step, (rate, (chosen, terms)) in enumerate(
            zip(rates.tolist(), batches, strict=True), 1
        ):
            actives = net.forward(terms)
            errors = _answers(link, actives.pop()) - wanted.take(chosen, axis=0)
            errors *= row_weights.take(chosen, axis=0)
            unbiased = rate * (1 - _SQUARES_MOMENTUM**step) ** 0.5 / (1 - _MOMENTUM**step)
            _adam(
                net.flat, net.backward(terms, actives, errors), penalty, unbiased, velocity, squares
            )


@loop
def _adam(values: Any, slopes: Any, penalty: Any, rate: float, velocity: Any, squares: Any) -> None:
    for at in range(len(values)):
        slope = slopes[at] + penalty[at] * values[at]
        velocity[at] += np.float32(1 - _MOMENTUM) * (slope - velocity[at])
        square = slope * slope + np.float32(1e-16)
        squares[at] += np.float32(1 - _SQUARES_MOMENTUM) * (square - squares[at])
        values[at] -= np.float32(rate) * velocity[at] / np.sqrt(squares[at])


def _batches(
    design: Design, training: Training, batches: IntArray
) -> Iterator[tuple[IntArray, Matrix]]:
    """Each batch with its terms. Many rows are each visited only once or twice, so few are kept."""
    is_kept = len(training) * len(design.slots) <= _MOST_KEPT_TERMS
    if is_kept or batches.size >= 3 * len(training):
        matrix = matrix_of(design, training, np.float32)
        yield from ((each, matrix.take(each)) for each in batches)
        return
    for run in np.split(batches, range(_BATCHES_AT_ONCE, len(batches), _BATCHES_AT_ONCE)):
        matrix = matrix_of(design, training.take(run.ravel()), np.float32)
        places = np.arange(run.size).reshape(run.shape)
        yield from ((each, matrix.take(own)) for each, own in zip(run, places, strict=True))


def _answers(link: Link, sums: FloatArray) -> FloatArray:
    if link == "logistic":
        chances: FloatArray = 0.5 + 0.5 * np.tanh(0.5 * sums)
        return chances
    return softmax(sums) if link == "softmax" else sums


class _Weights:
    """All layers as views of one array, so that a step updates them in a few operations."""

    def __init__(self, widths: list[int], random: np.random.Generator) -> None:
        size = sum((inputs + 1) * outputs for inputs, outputs in pairwise(widths))
        self.flat = np.zeros(size, np.float32)
        self.is_weight, self._slope = np.zeros_like(self.flat), np.zeros_like(self.flat)
        self.weights, self.biases = _views(self.flat, widths)
        self._weight_slopes, self._bias_slopes = _views(self._slope, widths)
        for weights, mark in zip(self.weights, _views(self.is_weight, widths)[0], strict=True):
            weights[:] = random.standard_normal(weights.shape) / max(1, len(weights)) ** 0.5
            mark[:] = 1

    def forward(self, terms: Matrix) -> list[FloatArray]:
        """What each layer gives."""
        actives = [terms.times(self.weights[0])]
        for biases, weights in zip(self.biases, self.weights[1:], strict=False):
            _activate(actives[-1], biases)
            actives.append(actives[-1] @ weights)
        actives[-1] += self.biases[-1]
        return actives

    def backward(self, terms: Matrix, hidden: list[FloatArray], errors: FloatArray) -> FloatArray:
        errors.sum(axis=0, out=self._bias_slopes[-1])
        for layer in reversed(range(len(hidden))):
            np.dot(hidden[layer].T, errors, out=self._weight_slopes[layer + 1])
            errors = np.dot(errors, self.weights[layer + 1].T)
            _pass_where_active(errors, hidden[layer], self._bias_slopes[layer])
        self._weight_slopes[0][:] = terms.gathered(errors)
        return self._slope


@loop
def _activate(sums: Any, biases: Any) -> None:
    for row in range(len(sums)):
        for unit in range(len(biases)):
            total = sums[row, unit] + biases[unit]
            sums[row, unit] = total if total > 0 else np.float32(0)


@loop
def _pass_where_active(errors: Any, actives: Any, totals: Any) -> None:
    for unit in range(len(totals)):
        totals[unit] = 0
    for row in range(len(errors)):
        for unit in range(len(totals)):
            errors[row, unit] *= np.float32(actives[row, unit] > 0)
            totals[unit] += errors[row, unit]


def _views(flat: FloatArray, widths: list[int]) -> tuple[list[FloatArray], list[FloatArray]]:
    weights, biases, start = [], [], 0
    for inputs, outputs in pairwise(widths):
        middle = start + inputs * outputs
        weights.append(flat[start:middle].reshape(inputs, outputs))
        biases.append(flat[middle : (start := middle + outputs)])
    return weights, biases
