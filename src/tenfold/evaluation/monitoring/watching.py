"""`monitor`: read, score, compare with what the model remembers."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from functools import partial
from os import PathLike
from typing import Unpack

import numpy as np

from tenfold.cluster import thread_count
from tenfold.cluster.one_thread import one_thread
from tenfold.decisions import Payoff
from tenfold.defaults import MAX_PSI, MAX_SHORTFALL, SEED
from tenfold.errors import TenfoldError, check_seed
from tenfold.evaluation.calls import spelled_call
from tenfold.evaluation.monitoring.batch import Batch, prepared
from tenfold.evaluation.monitoring.drift import Alarm, Drift, column_drift, score_drift
from tenfold.evaluation.monitoring.performance import Performance, Reckoning
from tenfold.evaluation.monitoring.result import Monitoring
from tenfold.models.contacting import rule_for
from tenfold.models.file import load
from tenfold.models.model import Model
from tenfold.notices import Notice
from tenfold.tables import ReadOptions, Source, open_table
from tenfold.tables.keys import name_key

_FEW_ROWS = 100
_ONLY_SELECTED = Notice(
    "only_selected",
    "The table holds only selected rows, which differ from the training rows by design, so only "
    "blanks and unseen categories can raise a drift alert. For the rest, give the whole list.",
)


def monitor(
    model: Model | str | PathLike[str],
    source: Source,
    *,
    target: str | None = None,
    weight: str | None = None,
    ignore: Iterable[str] = (),
    max_psi: float = MAX_PSI,
    max_shortfall: float = MAX_SHORTFALL,
    payoff: Payoff | None = None,
    top: int | str | None = None,
    budget: float | None = None,
    cutoff: float | None = None,
    base_rate: float | None = None,
    sources: Mapping[str, Source] | None = None,
    as_of: date | str | None = None,
    seed: int = SEED,
    jobs: int | None = None,
    **reading: Unpack[ReadOptions],
) -> Monitoring:
    """Check a table for drift from a model's training rows, and its outcomes against the forecast.

    The keywords are the options of `tenfold monitor`. An alert is part of the result, and raises
    nothing.
    """
    command = spelled_call(monitor, {**locals(), "model": _named(model)})
    check_seed(seed)
    _check_thresholds(max_psi, max_shortfall)
    model = model if isinstance(model, Model) else load(model)
    if (reference := model.reference) is None:
        raise TenfoldError("This model holds nothing of its training rows. Make it with `compare`.")
    rule = rule_for(model, payoff, top=top, budget=budget, cutoff=cutoff, base_rate=base_rate)
    ignored = model.feature_keys(ignore, "--ignore")
    alarm, performance = Alarm(max_psi, len(model.features) + 1), Performance()
    with one_thread(), ThreadPoolExecutor(thread_count(jobs)) as pool:
        # A first prediction loads the compiled loops, which can be done while the table is read.
        pool.submit(model.predict, np.zeros((1, len(model.schema.slots))))
        table = open_table(source, model.features, **reading)
        table, notices = prepared(model, reference, table, sources, as_of)
        if weight is None and reference.weight is not None and table.has(reference.weight):
            weight = reference.weight
        batch = Batch.of(model, table, target, weight, pool)
        batch = batch if base_rate is None else batch.at_base_rate(base_rate)
        drift = partial(column_drift, reference=reference, rows=batch.rows, weights=batch.weights)
        pending = pool.map(drift, model.schema.columns, reference.columns)
        score = alarm.judge(score_drift(model, reference, batch.answers, batch.weights))
        is_whole = score.status == "stable" or not _holds_only_selected(model, batch)
        if batch.actual is not None and (outlook := reference.outlook) is not None:
            reckoning = Reckoning(
                model, reference, outlook, rule, batch, is_whole, max_shortfall, seed
            )
            performance = reckoning.performance(batch.actual)
        columns = [alarm.judge(each) for each in pending]
    if not is_whole:
        score, *columns = map(alarm.excuse_selection, [score, *columns])
        notices.append(_ONLY_SELECTED)
    return Monitoring(
        model=model,
        source=table.name,
        rows=batch.table.height,
        score=score,
        columns=_ranked(columns, ignored),
        performance=performance,
        max_psi=max_psi,
        max_shortfall=max_shortfall,
        notices=(*notices, *batch.notices, *_few_rows(batch), *performance.notices),
        seed=seed,
        command=command,
    )


def _named(model: Model | str | PathLike[str]) -> object:
    return f"{model.name}.tenfold" if isinstance(model, Model) else model


def _check_thresholds(max_psi: float, max_shortfall: float) -> None:
    if not max_psi >= 0:
        raise TenfoldError(f"--max-psi is {max_psi:g}. Give 0 or more, such as {MAX_PSI}.")
    if not max_shortfall >= 0:
        raise TenfoldError(
            f"--max-shortfall is {max_shortfall:g}. Give a share, such as 0.2 for 20%."
        )


def _holds_only_selected(model: Model, batch: Batch) -> bool:
    selected, control = batch.flag("selected", model), batch.flag("control", model)
    if selected is None or model.target.task != "binary":
        return False
    return bool((selected if control is None else selected | control).all())


def _ranked(columns: list[Drift], ignored: set[str]) -> tuple[Drift, ...]:
    """Alerts first, and then by the size of the change."""
    marked = (replace(c, status="ignored") if name_key(c.name) in ignored else c for c in columns)
    return tuple(sorted(marked, key=lambda each: (each.status != "alert", -each.shares.psi)))


def _few_rows(batch: Batch) -> list[Notice]:
    message = "With so few rows, chance alone gives a high PSI, and only a large change shows."
    return [Notice("few_rows", message)] if batch.table.height < _FEW_ROWS else []
