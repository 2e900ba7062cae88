"""The analysis of `compare`, for predictions that any other tool has made."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from tenfold.cluster import Cluster, open_pool, thread_count
from tenfold.decisions import Floors, Payoff
from tenfold.defaults import SEED
from tenfold.errors import TenfoldError, check_seed
from tenfold.evaluation.calls import spelled_call
from tenfold.evaluation.comparison import Comparison, Judging
from tenfold.evaluation.given import Given
from tenfold.evaluation.long.parts import Meter
from tenfold.evaluation.request import Request
from tenfold.evaluation.short import short_trial
from tenfold.evaluation.terms import Terms
from tenfold.evaluation.verdict import Trial, judge
from tenfold.metrics import find_metric
from tenfold.notices import Notice
from tenfold.tables import Dataset, ReadOptions, Source, Table, open_batches

if TYPE_CHECKING:
    from tenfold.evaluation.fitting import Progress

# A table with more rows is never held whole, whatever it is read from.
MOST_ROWS_HELD = 1_000_000


def evaluate(
    source: Source,
    *,
    target: str,
    scores: str | Iterable[str] = (),
    predicted: str | Iterable[str] = (),
    probabilities: Mapping[object, str] | None = None,
    fold: str | None = None,
    positive: object = None,
    id: str | None = None,
    weight: str | None = None,
    group: str | None = None,
    task: str | None = None,
    max_rows: int | None = None,
    payoff: Payoff | None = None,
    top: int | str | None = None,
    cutoff: float | None = None,
    min_precision: float | None = None,
    min_recall: float | None = None,
    base_rate: float | None = None,
    metric: str | None = None,
    significance: str | None = None,
    target_class: object = None,
    confidence: float = 0.0,
    seed: int = SEED,
    jobs: int | None = None,
    cluster: "Cluster | None" = None,
    progress: "Progress | None" = None,
    **reading: Unpack[ReadOptions],
) -> Comparison:
    """Measure and compare the predictions in a table's columns.

    `scores` rank two classes or predict a number, `predicted` holds labels, and `probabilities`
    maps each class to its column. `cluster` is the address of a Dask scheduler, or a client.
    `progress` is called with the steps done and the steps in all. The other keywords are the
    options of `tenfold evaluate`.
    """
    command = spelled_call(evaluate, locals())
    check_seed(seed)
    if metric == "mdl":
        raise TenfoldError('--metric "mdl" counts the bits of a model. Only `compare` has models.')
    if metric is not None:
        find_metric(metric)
    terms = Terms.of(payoff, top, cutoff, Floors(min_precision, min_recall), base_rate)
    scores, predicted = _listed(scores, "scores"), _listed(predicted, "predicted")
    threads = thread_count(jobs)
    request = Request(
        target=target,
        scores=scores,
        predicted=predicted,
        probabilities=probabilities or {},
        fold=fold,
        positive=positive,
        id=id,
        weight=weight,
        group=group,
        task=task,
        max_rows=max_rows,
        terms=terms,
        confidence=confidence,
        seed=seed,
    )
    judging = Judging(metric, significance, target_class, confidence)
    # The stages are reading, each model and the baseline.
    meter = Meter(progress, request.model_count + 2)
    with open_pool(cluster, threads) as pool:
        batches = open_batches(source, [target, *scores, *predicted], **reading)
        if batches.height > MOST_ROWS_HELD and (max_rows is None or max_rows >= batches.height):
            from tenfold.evaluation.long.trial import long_trial

            result = _judged(*long_trial(batches, request, pool, threads, meter), judging)
        else:
            task_on = (batches.gathered(request.columns, threads), request, judging, threads)
            # A thread of the pool would keep Ctrl-C waiting.
            [result] = pool.map(_whole, [task_on], None) if cluster else [_whole(None, task_on)]
    meter.finish()
    return replace(result, command=command)


def _whole(_: None, task: tuple[Table, Request, Judging, int]) -> Comparison:
    table, request, judging, threads = task
    return _judged(*short_trial(table, request, threads), judging)


def _judged(trial: Trial, dataset: Dataset, given: list[Given], judging: Judging) -> Comparison:
    stakes = trial.stakes
    folds = len(stakes.entries.fold_names)
    result = judge(
        trial,
        dataset,
        judging,
        metric=judging.metric or _default_metric(dataset, stakes.terms, given),
        split=f"the given predictions, in {folds} folds" if folds > 1 else "the given predictions",
        rivals=[each.name for each in given],
    )
    decision, kinds = result.decision, {each.name: each.kind for each in given}
    if decision and decision.cutoff_on == "probability" and kinds[result.best] != "probabilities":
        decision = replace(decision, cutoff_on="score")
    if decision and kinds[result.best] == "labels" and not result.actions[result.best].limited:
        # Labels leave no cutoff to move, whatever the prices rank the rows by.
        decision = replace(decision, cutoff_on="score", cutoff_range=None, share_range=None)
    notices = (*result.notices, *_backwards(result))
    return replace(result, decision=decision, notices=notices)


def _listed(names: str | Iterable[str] | None, keyword: str) -> list[str]:
    listed = [names] if isinstance(names, str) else [] if names is None else list(names)
    if not all(isinstance(name, str) for name in listed):
        raise TenfoldError(
            f"{keyword}= takes the names of columns, not their values. Add the predictions to the "
            "table, or give plain arrays to tenfold.metrics."
        )
    return listed


def _default_metric(dataset: Dataset, terms: Terms, given: list[Given]) -> str:
    """Scores need not be probabilities, so they are compared by their ranking."""
    if not dataset.target.classes:
        return "rmse"
    if terms.money == "cost":
        return "cost"
    if any(each.kind == "labels" for each in given):
        return terms.money or "accuracy"
    return "auc"


def _backwards(result: Comparison) -> list[Notice]:
    return [
        Notice(
            "auc_below_half",
            f'"{name}" ranks "{result.positive}" below chance: AUC {found["auc"].value:.3f}. '
            "If a low score means that class, negate it or change --positive.",
            name,
        )
        for name, found in result.metrics.items()
        if result.task == "binary" and "auc" in found and found["auc"].value < 0.5 - 1e-9
    ]
