"""From a long table's batches to a `Trial`, one model after another."""

from dataclasses import replace
from functools import reduce

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.cluster import Pool
from tenfold.evaluation.census import Binned
from tenfold.evaluation.given import Given, Kind, baseline_name
from tenfold.evaluation.long.acting import find_actor
from tenfold.evaluation.long.claims import VALUES, Claims, read_claims
from tenfold.evaluation.long.counting import Counting, Plan, Tally
from tenfold.evaluation.long.figures import Counted
from tenfold.evaluation.long.merging import Merged, block_count
from tenfold.evaluation.long.orders import Order, Orders
from tenfold.evaluation.long.parts import Meter, Parts
from tenfold.evaluation.long.reading import read_parts
from tenfold.evaluation.long.rows import Rows, Setting
from tenfold.evaluation.measuring.model_curves import spreads_in
from tenfold.evaluation.predictions import Output
from tenfold.evaluation.recalibration import Recalibration
from tenfold.evaluation.request import Request
from tenfold.evaluation.selection import Chosen
from tenfold.evaluation.stakes import Action
from tenfold.evaluation.verdict import Trial
from tenfold.metrics.bins import Bins
from tenfold.metrics.sampling import renumbered
from tenfold.metrics.thresholds import edges_passed
from tenfold.tables import Batches, Dataset

_USUAL_PASSES = 6
_ROWS_FOR_PERCENTILES = 200_000


def long_trial(
    batches: Batches, request: Request, pool: Pool, threads: int, meter: Meter
) -> tuple[Trial, Dataset, list[Given]]:
    reading = read_parts(batches, request, threads, meter)
    target, folds = reading.target, reading.folds[0]
    blocks = block_count(int(folds.max(initial=0)) + 1, len(target.classes))
    columns = [str(number) for number in range(len(reading.given))]
    shared = [{n: each for n, each in part.items() if n not in columns} for part in reading.stored]
    parts = Parts(shared, Setting(target, folds, blocks), pool, meter)
    merged, acted = Merged.of(parts, reading, batches, request), {}
    for column, given in zip(columns, reading.given, strict=True):
        meter.begin(_USUAL_PASSES * len(shared))
        own = merged.parts.with_column(VALUES, (part[column] for part in reading.stored))
        claims, ranked = read_claims(replace(merged, parts=own), given.kind)
        acted[given.name] = _measure(ranked, claims, request.confidence)
    meter.begin(_USUAL_PASSES * len(shared) // 2)
    baseline, level = baseline_name(reading.given), merged.entries.level
    kind: Kind = "probabilities" if target.classes else "scores"
    claims = Claims(Recalibration(kind, is_stated=bool(target.classes)), level)
    acted[baseline] = _measure(merged, claims, request.confidence)
    stakes = replace(merged.stakes, entries=replace(merged.entries, baseline=baseline))
    said = {name: output for name, (output, _) in acted.items()}
    actions = {name: action for name, (_, action) in acted.items() if action}
    return Trial.of(stakes, said, actions), merged.dataset, reading.given


def _measure(merged: Merged, claims: Claims, confidence: float) -> tuple[Output, Action | None]:
    entries, actor, orders = merged.entries, find_actor(merged, claims), Orders.of(merged, claims)
    task, tables = entries.target.task, orders.tabulate(merged)
    binned_by = _binned_by(task, claims.recalibration)
    plans = {order: Plan.of(order, each, task, binned_by) for order, each in tables.items()}
    centre = float(np.average(entries.actual, weights=entries.weights))
    tally = reduce(Tally.add, merged.parts.map(Counting(orders, plans, actor, confidence, centre)))
    means = merged.means(tally.means)
    census = Counted(merged, tables, means, tally.along, binned_by).census()
    if actor is None:
        assert census.binned
        binned = _with_spreads(census.binned, merged, claims, plans[Order("scores")])
        return Output(means["scores"], census=replace(census, binned=binned)), None
    is_ranked = task == "binary" and claims.recalibration.kind == "scores"
    scores = tables[Order("scores")].table if is_ranked else None
    chosen = Chosen(means["choices"], means, tally.least, tally.limited)
    # Means of ranking scores say nothing, and may overflow: the census holds what they would give.
    unranked = None if scores is None else np.zeros(len(entries.actual))
    output = Output(unranked, means.get("probabilities"), census=census)
    return output, actor.action(merged, chosen, scores)


def _binned_by(task: str, given: Recalibration) -> str | None:
    """The order in which predictions are set against outcomes."""
    if task != "regression" and not given.is_stated:
        return None
    return "confidence" if task == "multiclass" else "chances" if given.correction else "scores"


def _with_spreads(binned: Binned, merged: Merged, claims: Claims, plan: Plan) -> Binned:
    assert plan.edges is not None
    edges, step = plan.edges, max(merged.entries.count_rows() // _ROWS_FOR_PERCENTILES, 1)

    def spaced(rows: Rows) -> FloatArray:
        """Every so many rows, and one of each bin, however small."""
        scores = claims.values(rows)
        bins = edges_passed(edges, scores)
        one_of_each = np.zeros(len(edges) + 1, np.intp)
        one_of_each[bins] = np.arange(len(rows))
        at = np.union1d(np.arange(0, len(rows), step), one_of_each)
        return np.array([bins[at], rows.weights[at], rows.actual[at], scores[at]])

    codes, weights, actual, scores = np.hstack(list(merged.parts.map(spaced)))
    bins = Bins(renumbered(codes.astype(np.intp)), weights)
    spreads = {"actual": spreads_in(bins, actual), "residual": spreads_in(bins, actual - scores)}
    return replace(binned, spreads=spreads)
