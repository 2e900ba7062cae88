"""`tenfold evaluate`."""

from dataclasses import dataclass, field
from typing import Annotated

from cyclopts import Parameter

from tenfold.cli import options
from tenfold.cli.clustering import Clustering
from tenfold.cli.money import Money
from tenfold.cli.options import option


@Parameter(name="*", group=options.ROLES)
@dataclass(frozen=True)
class Given:
    scores: Annotated[
        list[str], option("COL", "A ranking score, a probability or a number.", name="--score")
    ] = field(default_factory=list)
    predicted: Annotated[list[str], option("COL", "Predicted labels.")] = field(
        default_factory=list
    )
    probabilities: Annotated[
        list[str], option("CLASS=COL", "The probability of one class.", name="--probability")
    ] = field(default_factory=list)
    fold: Annotated[str | None, option("COL", "The fold that each row was tested in.")] = None


def evaluate(
    source: Annotated[str, options.source("A table of outcomes and predictions.")],
    /,
    *,
    roles: options.Roles,
    given: Given = Given(),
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

    out = comparison_folder(folder, [source, money.cost_matrix], with_model=False)
    groups = (roles, given, limits, floors, judging, clustering)
    keywords = options.keywords(*groups)
    # A class such as ">=50K" holds an equals sign more often than a column does.
    keywords["probabilities"] = options.pairs(
        given.probabilities, "--probability", "CLASS=COLUMN", last=True
    )
    with progress_bar("Evaluating") as progress:
        result = tenfold.evaluate(
            source,
            **keywords,
            **reading.keywords(),
            payoff=money.payoff(),
            base_rate=money.base_rate,
            seed=running.seed,
            jobs=running.jobs,
            progress=progress,
        )
    out.deliver(result, print_comparison, as_json=running.json)
