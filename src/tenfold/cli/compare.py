"""`tenfold compare`."""

from dataclasses import dataclass, field
from typing import Annotated

from cyclopts import Parameter

from tenfold.cli import options
from tenfold.cli.clustering import Clustering
from tenfold.cli.money import Money
from tenfold.cli.options import option
from tenfold.defaults import BOOTSTRAP_RULE, ENRICH_RATIO, FOLDS


@Parameter(name="*", group=options.ROLES)
@dataclass(frozen=True)
class Features:
    ignore: Annotated[list[str], option("COL", "Never use this column.")] = field(
        default_factory=list
    )
    keep: Annotated[list[str], option("COL", "Use a column that would be set aside.")] = field(
        default_factory=list
    )
    recipe: Annotated[str | None, option("FILE", "Steps in TOML, fitted inside each fold.")] = None


@Parameter(name="*", group=options.LEARNERS)
@dataclass(frozen=True)
class Learning:
    learners: Annotated[
        list[str],
        option(
            "NAME",
            "logistic, linear, discriminant, tree, bayes, clusters, neighbors, network, forest, "
            "boosting or blend. Settings follow a colon: tree:max_depth=4,min_leaf=50.",
            name="--learner",
        ),
    ] = field(default_factory=list)
    tune: Annotated[int | None, option("TRIALS", "Search settings inside each fold.")] = None
    enrich: Annotated[str | None, option("over|under", "Even out the classes in training.")] = None
    enrich_ratio: Annotated[float, option("P", "Rare rows for each common one.")] = ENRICH_RATIO
    train_rows: Annotated[
        int | None,
        option("N", "The most rows that one fit learns from; by default up to 300,000."),
    ] = None
    learning_curve: Annotated[bool, option(None, "Also train on parts of the rows.")] = False


@Parameter(name="*", group=options.SPLITS)
@dataclass(frozen=True)
class Splitting:
    split: Annotated[
        str | None, option("SCHEME", "kfold (the default), holdout, loo, bootstrap or time.")
    ] = None
    folds: Annotated[int, option("K", "How many folds.")] = FOLDS
    repeats: Annotated[int | None, option("N", "How often the split is drawn.")] = None
    test_share: Annotated[float | None, option("P", "The share that a holdout tests.")] = None
    final_share: Annotated[float | None, option("P", "A share kept for the winner alone.")] = None
    test: Annotated[str | None, option("TABLE", "A separate table to test on.")] = None
    test_table: Annotated[str | None, option("NAME", "Its name in a database or workbook.")] = None
    time: Annotated[str | None, option("COL", "Train on the past, test on the future.")] = None
    bootstrap_rule: Annotated[str, option("RULE", ".632+ or .632.")] = BOOTSTRAP_RULE


def compare(
    source: Annotated[str, options.source("A file, a folder of Parquet files or a database URL.")],
    /,
    *,
    roles: options.Roles,
    features: Features = Features(),
    learning: Learning = Learning(),
    splitting: Splitting = Splitting(),
    money: Money = Money(),
    limits: options.Limits = options.Limits(),
    floors: options.Floors = options.Floors(),
    judging: options.Judging = options.Judging(),
    reading: options.Reading = options.Reading(),
    folder: options.Folder = options.Folder(),
    running: options.Running = options.Running(),
    clustering: Clustering = Clustering(),
) -> None:
    import tenfold
    from tenfold.cli.progress import progress_bar
    from tenfold.cli.results import comparison_folder, print_comparison

    inputs = [source, splitting.test, money.cost_matrix, features.recipe]
    out = comparison_folder(folder, inputs, with_model=True)
    groups = (roles, features, learning, splitting, limits, floors, judging, clustering)
    with progress_bar("Cross-validating") as progress:
        result = tenfold.compare(
            source,
            **options.keywords(*groups),
            **reading.keywords(),
            payoff=money.payoff(),
            base_rate=money.base_rate,
            seed=running.seed,
            jobs=running.jobs,
            progress=progress,
        )
    out.deliver(result, print_comparison, as_json=running.json)
