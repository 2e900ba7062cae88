"""From a table to its segments."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Unpack

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray
from tenfold.cluster import thread_count
from tenfold.cluster.one_thread import one_thread
from tenfold.decisions import Rule
from tenfold.defaults import FOLDS, SEED
from tenfold.errors import check_seed
from tenfold.evaluation.calls import spelled_call
from tenfold.exploration.segments import traits, validating, verdict
from tenfold.exploration.segments.clustering import Clustering, cluster
from tenfold.exploration.segments.columns import encoded_columns
from tenfold.exploration.segments.request import Request, check_width
from tenfold.exploration.segments.result import Segmentation
from tenfold.exploration.segments.spreads import spreads_of
from tenfold.models.model import Model
from tenfold.models.reasons.typical import typical_rows
from tenfold.models.reference import Reference
from tenfold.models.schema import Schema
from tenfold.tables import ReadOptions, SetAside, Source, Target, open_table
from tenfold.tables.roles import choose_features


def segment(
    source: Source,
    *,
    segments: int | None = None,
    method: str | None = None,
    id: str | None = None,
    ignore: Iterable[str] = (),
    keep: Iterable[str] = (),
    folds: int = FOLDS,
    seed: int = SEED,
    jobs: int | None = None,
    **reading: Unpack[ReadOptions],
) -> Segmentation:
    """Cluster the rows of a table, cross-validate the clusters, and describe them.

    The keywords are the options of `tenfold segment`. By default the rows decide how many
    `segments` there are, and whether the `method` is "kmeans" or "mixture".
    """
    command = spelled_call(segment, locals())
    check_seed(seed)
    request, threads = Request.of(segments, method, folds), thread_count(jobs)
    table = open_table(source, **reading)
    request.check_rows(table)
    found = choose_features(table, id=id, ignore=ignore, keep=keep)
    check_width(table, len(found.features))
    with one_thread(), ThreadPoolExecutor(threads) as pool:
        schema, rows = encoded_columns(table, found.features, pool)
        clustering = cluster(schema, rows, request, seed, pool)
        model = pool.submit(_model, schema, rows, clustering, found.identifier, seed)
        pending = spreads_of(schema, found.features, rows, clustering.labels, pool)
        tested = validating.cross_validate(clustering, request.folds, seed)
        spreads = list(pending)
    fold_table, trait_table = validating.fold_table(tested), traits.trait_table(spreads)
    metrics = validating.estimates(fold_table)
    logged = {schema.slots[at].column.name for at in clustering.form.log_slots}
    return Segmentation(
        source=table.name,
        headline=verdict.headline(clustering.choice, clustering.count),
        structure=clustering.choice.structure,
        method=clustering.method,
        model=model.result(),
        labels=pl.Series("segment", clustering.labels + 1),
        segments=_segment_table(clustering, tested, trait_table),
        traits=trait_table,
        distributions=pl.concat(spread.table() for spread in spreads),
        map=clustering.map,
        metrics=metrics,
        folds=fold_table,
        candidates=clustering.choice.table(),
        features=tuple(found.features),
        logged=tuple(name for name in found.features if name in logged),
        set_aside=tuple(SetAside(*each) for each in found.reasons.items()),
        notices=(
            *verdict.cautions(
                clustering.choice, clustering.count, request.count, metrics["stability"].value
            ),
            *table.notices,
            *verdict.outliers(schema, clustering.coding, clustering.sample),
        ),
        seed=seed,
        command=command,
    )


def _model(
    schema: Schema, rows: FloatArray, clustering: Clustering, id: str | None, seed: int
) -> Model:
    names = tuple(str(label + 1) for label in range(clustering.count))
    target, sample = Target("segment", "segments", names), clustering.sample
    typical = typical_rows(sample, np.ones(len(sample)), schema.levels, seed)
    form = clustering.form
    reference = Reference.of(target, schema, form, rows, np.ones(len(rows)))
    return Model(
        clustering.method, target, schema, form, Rule(), id, typical=typical, reference=reference
    )


def _segment_table(
    clustering: Clustering, tested: list[validating.Fold], trait_table: pl.DataFrame
) -> pl.DataFrame:
    sizes = np.bincount(clustering.labels)
    names, descriptions = traits.in_words(trait_table)
    return pl.DataFrame(
        {
            "segment": np.arange(1, clustering.count + 1),
            "name": names,
            "rows": sizes,
            "share": sizes / sizes.sum(),
            **validating.by_segment(tested, clustering.count),
            "description": descriptions,
        }
    )
