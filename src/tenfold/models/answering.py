"""The first pass of `score`: every batch is predicted, and the answers are shelved."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.cluster import Cluster, open_pool
from tenfold.cluster.one_thread import one_thread
from tenfold.decisions import Prices
from tenfold.decisions.lots import Lot
from tenfold.decisions.prices import read_amounts
from tenfold.errors import TenfoldError
from tenfold.models.excluding import Exclusion
from tenfold.models.intake import Findings, Intake
from tenfold.models.predicting import Answers, Predictor
from tenfold.tables import Table
from tenfold.tables.shelf import Shelf

_FEW_ROWS = 256


@dataclass(frozen=True)
class Answered:
    """Each shelf has one item for each batch."""

    findings: Findings
    columns: Shelf[dict[str, Any]]
    merits: Shelf[FloatArray]
    lots: Shelf[Lot]
    """Empty, unless there are two classes."""


@dataclass(frozen=True)
class _Terms:
    """What a batch says about contacting its rows."""

    prices: Prices
    excluded: BoolArray
    entries: IntArray


def answer_all(
    intake: Intake,
    predictor: Predictor,
    exclusion: Exclusion | None,
    cluster: "Cluster | None",
    threads: int,
    advance: Callable[[int], None],
) -> Answered:
    waiting: deque[tuple[Findings, _Terms | None]] = deque()

    def batches() -> Iterator[FloatArray]:
        try:
            for rows, findings, terms in intake.encoded(
                partial(_terms, predictor, exclusion), threads
            ):
                waiting.append((findings, terms))
                yield rows
        except TenfoldError:
            _refuse_first_fault(intake, predictor)
            raise

    answered, above = None, 0
    is_alone = cluster is None and intake.shown.height <= _FEW_ROWS
    with closing(_predicted(predictor, batches(), cluster, threads, is_alone)) as predicted:
        for answers in predicted:
            findings, terms = waiting.popleft()
            if answered is None:
                answered = Answered(findings, Shelf(), Shelf(), Shelf())
            else:
                answered = replace(answered, findings=answered.findings.joined(findings))
            if exclusion is not None and terms is not None:
                exclusion.note(terms.entries)
            _shelve(answered, answers, terms, above)
            above += len(answers.merits)
            advance(len(answers.merits))
    assert answered is not None
    return answered


def _predicted(
    predictor: Predictor,
    batches: Iterable[FloatArray],
    cluster: "Cluster | None",
    threads: int,
    is_alone: bool,
) -> Generator[Answers, None, None]:
    if is_alone:
        # Threads would take longer to start than a few rows take to predict.
        yield from map(predictor.answer, batches)
        return
    with one_thread(), open_pool(cluster, threads) as pool:
        yield from pool.map(Predictor.answer, batches, predictor)


def _terms(predictor: Predictor, exclusion: Exclusion | None, table: Table) -> _Terms | None:
    if predictor.model.target.task != "binary":
        return None
    each_spends_one = np.ones(()) if predictor.goes_by_spend else None
    prices = Prices.of(predictor.payoff, predictor.model.target, table, each_spends_one)
    if exclusion is None:
        return _Terms(prices, np.zeros(table.height, bool), np.zeros(0, np.int64))
    return _Terms(prices, *exclusion.matches(table))


def _shelve(answered: Answered, answers: Answers, terms: _Terms | None, above: int) -> None:
    answered.columns.append(answers.columns)
    if terms is None:
        answered.merits.append(answers.merits)
        return
    prices = terms.prices
    if answers.spend is not None:
        prices = replace(prices, revenue=np.maximum(answers.spend, 0) * prices.revenue)
    answered.lots.append(Lot(above, answers.merits, prices, ~terms.excluded))
    answered.merits.append(prices.merits(answers.merits))


def _refuse_first_fault(intake: Intake, predictor: Predictor) -> None:
    """Of several faults in prices, the one that is named must not depend on the batches."""
    for option, price in (predictor.payoff.prices if predictor.payoff else {}).items():
        for check in (Table.numbers, read_amounts) if isinstance(price, str) else ():
            deque(intake.map(partial(_checked, check, str(price), option)), maxlen=0)


def _checked(check: Callable[..., object], column: str, option: str, table: Table) -> None:
    check(table, column, option)
