"""From a table of predictions that is held whole to a `Trial`."""

from dataclasses import replace
from functools import partial

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.evaluation.cases import sampled, take_rows
from tenfold.evaluation.cross_fitting import HeldEvidence
from tenfold.evaluation.given import (
    Given,
    baseline_name,
    blank_notices,
    check_outcomes,
    read_folds,
)
from tenfold.evaluation.predictions import Output, Predictions
from tenfold.evaluation.recalibration import Recalibration
from tenfold.evaluation.request import Request, rating_notices
from tenfold.evaluation.stakes import Action, Stakes
from tenfold.evaluation.verdict import Trial
from tenfold.tables import Dataset, Table, make_dataset


def short_trial(table: Table, request: Request, threads: int) -> tuple[Trial, Dataset, list[Given]]:
    terms = request.terms
    read = partial(make_dataset, table, target=request.target, screen=False)
    read = partial(read, id=request.id, weight=request.weight, group=request.group)
    dataset = read(positive=request.positive, task=request.task)
    if request.predicts_rating(dataset.target, dataset.table):
        doubts, dataset = rating_notices(dataset.target), read(task="regression")
        dataset = replace(dataset, notices=(*dataset.notices, *doubts))
    terms.check(dataset.target)
    population = terms.population(dataset)
    dataset = sampled(dataset, request.max_rows, request.seed)
    given = request.given(dataset.table, dataset.target)
    dataset, given = _usable(dataset, given, canonical=terms.payoff is not None)
    folds, names = read_folds(dataset.table, request.fold)
    entries = Predictions.given(
        dataset.target, dataset.actual, terms.weights(dataset), folds, names
    )
    entries = replace(
        entries, groups=dataset.groups, baseline=baseline_name(given), threads=threads
    )
    stakes = Stakes.of(terms, entries, dataset, population=population, seed=request.seed)
    return _trial(stakes, dataset, given), dataset, given


def _usable(
    dataset: Dataset, given: list[Given], *, canonical: bool
) -> tuple[Dataset, list[Given]]:
    """The rows that every model has answered, so that all are measured on the same ones."""
    notices = blank_notices({each.name: int(each.blank.sum()) for each in given})
    rows = np.flatnonzero(~np.any([each.blank for each in given], axis=0))
    check_outcomes(dataset.target, dataset.actual[rows])
    if canonical:
        # Rows are dealt into blocks at random. Lining them up first makes their order irrelevant.
        keys = np.column_stack([dataset.weights, dataset.actual, *(e.values for e in given)])
        rows = rows[_lined_up(keys[rows].T)]
    if canonical or notices:
        dataset = replace(take_rows(dataset, rows), notices=(*dataset.notices, *notices))
        given = [replace(each, values=each.values[rows]) for each in given]
    return dataset, given


def _lined_up(keys: FloatArray) -> IntArray:
    """By the last key, which is far quicker, and only where that ties by the others."""
    order = np.argsort(keys[-1])
    is_tie = np.append(keys[-1][order[1:]] == keys[-1][order[:-1]], False)
    places = np.flatnonzero(is_tie | np.roll(is_tie, 1))
    tied = np.sort(order[places])
    order[places] = tied[np.lexsort(keys[:, tied])]
    return order


def _trial(stakes: Stakes, dataset: Dataset, given: list[Given]) -> Trial:
    entries = stakes.entries
    if not dataset.target.classes:
        outputs = {each.name: Output(each.values) for each in given}
        mean = Output(np.full(len(entries.actual), entries.level))
        return Trial.of(stakes, {**outputs, entries.baseline: mean}, {})
    by_name = {each.name: each for each in given}

    def act(name: str) -> tuple[Output, Action]:
        if name in by_name:
            return _act(by_name[name], stakes, dataset)
        level = np.broadcast_to(entries.level, (len(entries.actual), len(entries.target.classes)))
        return Output(probabilities=level), stakes.uncut.act(level)

    acted = entries.by_model(act, [*by_name, entries.baseline])
    said = {name: output for name, (output, _) in acted.items()}
    return Trial.of(stakes, said, {name: action for name, (_, action) in acted.items()})


def _act(given: Given, stakes: Stakes, dataset: Dataset) -> tuple[Output, Action]:
    values, terms = given.values, stakes.terms
    if given.kind == "labels" and stakes.offered is None:
        return Output(), stakes.act(values)
    recalibration = Recalibration.of(given.kind, values)
    evidence = HeldEvidence.of(values, stakes, dataset, is_stated=recalibration.is_stated)
    recalibration = recalibration.learned(evidence, terms)
    return recalibration.output(values, lambda: evidence.probabilities), stakes.act(
        recalibration.acted_on(evidence.probabilities),
        scores=values,
        scale=recalibration.scale(terms),
        unseen=evidence.cross_fitted if terms.payoff and recalibration.calibration else None,
    )
