"""The main job: cross-validate learners, choose one, decide whom to act on, and refit."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from tenfold.cluster import Cluster, open_pool, thread_count
from tenfold.decisions import Floors, Payoff
from tenfold.decisions.payoff import check_probability_cutoff
from tenfold.defaults import BOOTSTRAP_RULE, ENRICH_RATIO, FOLDS, SEED
from tenfold.errors import TenfoldError, check_seed
from tenfold.evaluation.calls import spelled_call
from tenfold.evaluation.cases import Cases, sampled
from tenfold.evaluation.comparison import Comparison, Judging
from tenfold.evaluation.contest import Contest
from tenfold.evaluation.fitting import Fitter, Progress
from tenfold.evaluation.terms import Terms
from tenfold.evaluation.trainer import Trainer
from tenfold.learners.catalog import Lineup
from tenfold.learners.enrichment import Sampling
from tenfold.learners.sampling import row_limit
from tenfold.notices import Notice
from tenfold.tables import (
    Dataset,
    ReadOptions,
    Source,
    Table,
    make_dataset,
    open_beside,
    open_table,
)

if TYPE_CHECKING:
    from tenfold.preparation.recipe import RecipeLike

_TESTED_ON_TRAINING = Notice(
    "tested_on_training_rows",
    "--test holds the same rows as the table, so the figures reward learning them by heart and "
    "forecast nothing. For an honest test, give other rows or leave --test out.",
)


def compare(
    source: Source,
    *,
    target: str,
    positive: object = None,
    id: str | None = None,
    ignore: Iterable[str] = (),
    keep: Iterable[str] = (),
    weight: str | None = None,
    group: str | None = None,
    time: str | None = None,
    task: str | None = None,
    recipe: "RecipeLike | None" = None,
    learners: Iterable[Any] | None = None,
    tune: int | None = None,
    enrich: Sampling | None = None,
    enrich_ratio: float = ENRICH_RATIO,
    train_rows: int | None = None,
    split: str | None = None,
    folds: int = FOLDS,
    repeats: int | None = None,
    test_share: float | None = None,
    final_share: float | None = None,
    test: Source | None = None,
    test_table: str | None = None,
    max_rows: int | None = None,
    bootstrap_rule: str = BOOTSTRAP_RULE,
    learning_curve: bool = False,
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
    progress: Progress | None = None,
    **reading: Unpack[ReadOptions],
) -> Comparison:
    """Cross-validate learners on a table, and refit the best.

    The keywords are the options of `tenfold compare`. `learners` holds names, such as
    "tree:max_depth=4", `Learner` objects or scikit-learn estimators. `recipe` is a TOML file, a
    `Recipe` or a list of steps. `cluster` is the address of a Dask scheduler, or a client.
    `progress` is called with the number of fits done and the number in all.
    """
    command = spelled_call(compare, locals())
    check_seed(seed)
    check_probability_cutoff(cutoff)
    threads = thread_count(jobs)
    terms = Terms.of(payoff, top, cutoff, Floors(min_precision, min_recall), base_rate)
    judging = Judging(metric, significance, target_class, confidence, bootstrap_rule)
    splitting = {
        "split": split,
        "folds": folds,
        "repeats": repeats,
        "test_share": test_share,
        "final_share": final_share,
    }
    # A cluster that cannot be used is found before a large table is read.
    with open_pool(cluster, threads) as pool:
        preparing = None
        if recipe is None:
            table = open_table(source, [target], **reading)
        else:
            from tenfold.evaluation.recipes import Preparing

            roles = [id, weight, group, time, *terms.reserved]
            preparing = Preparing.of(recipe, source, reading, target, roles, seed)
            table = preparing.table
        dataset = make_dataset(
            table,
            target=target,
            positive=positive,
            task=task,
            id=id,
            ignore=ignore,
            keep=keep,
            weight=weight,
            group=group,
            time=time,
            reserved=terms.reserved,
        )
        dataset = preparing.grouped(dataset) if preparing else dataset
        terms.check(dataset.target)
        classes = len(dataset.target.classes)
        lineup = Lineup.of(learners, classes, tune=tune, enrich=enrich, enrich_ratio=enrich_ratio)
        tested = None
        if held_out := open_beside(source, test, test_table, "--test", [target], reading):
            _refuse_other_splits({**splitting, "folds": None if folds == FOLDS else folds})
            held_out = preparing.applied(held_out) if preparing else held_out
            if held_out.cells.equals(table.cells):
                dataset = replace(dataset, notices=(*dataset.notices, _TESTED_ON_TRAINING))
            tested = _test_dataset(held_out, dataset, weight, group)
        cases = Cases.of(sampled(dataset, max_rows, seed), tested, terms, seed, threads)
        limit = row_limit(cases.all, train_rows)
        cases = preparing.added_to(cases, limit) if preparing else cases
        trainer = Trainer(cases.all, lineup.algorithms, cases.spent, cases.in_folds)
        fitter = Fitter(trainer, pool, progress)
        contest = Contest(cases, lineup, terms, terms.population(dataset), fitter, limit)
        result = contest.run(cases.splits(**splitting), judging, learning_curve=learning_curve)
    return replace(result, command=command)


def _refuse_other_splits(options: dict[str, Any]) -> None:
    for name, value in options.items():
        if value not in (None, "holdout"):
            option = f"--{name.replace('_', '-')}"
            raise TenfoldError(f"--test and {option} both say what to test on. Give only one.")


def _test_dataset(table: Table, dataset: Dataset, weight: str | None, group: str | None) -> Dataset:
    return make_dataset(
        table,
        target=dataset.target,
        weight=weight,
        group=group if group is not None and table.has(group) else None,
        screen=False,
    )
