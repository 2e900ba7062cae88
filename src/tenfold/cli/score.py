"""`tenfold score`."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Annotated

from cyclopts import Parameter

from tenfold.cli import options
from tenfold.cli.clustering import Clustering
from tenfold.cli.money import Repricing
from tenfold.cli.options import option
from tenfold.cli.prepare import Redirecting
from tenfold.errors import counted


@Parameter(name="*", group=options.OUTPUT)
@dataclass(frozen=True)
class Listing(options.Saving):
    out: Annotated[
        str, option("FILE", "A .csv, .tsv, .parquet or .xlsx file, or a database URL.")
    ] = field()
    ranked: Annotated[bool, option(None, "Put the best rows first, and number them.")] = False
    reasons: Annotated[int, option("N", "Add each row's N main reasons.")] = 0


@Parameter(name="*", group=options.LIMITS)
@dataclass(frozen=True)
class Contacting:
    exclude: Annotated[str | None, option("TABLE", "A do-not-contact list.")] = None
    exclude_table: Annotated[str | None, option("NAME", "Its name in a database or workbook.")] = (
        None
    )
    id: Annotated[str | None, option("COL", "What that list is matched by.")] = None
    control: Annotated[
        str | None, option("N|P%", "Hold back N random rows of the list, or P percent.")
    ] = None
    allow_unknown: Annotated[
        list[str], option("COL", "Go on though this column is mostly blank or unknown.")
    ] = field(default_factory=list)


def score(
    model: Annotated[str, Parameter(help="The model.tenfold that compare or segment wrote.")],
    source: Annotated[str, options.source("The rows to score.")],
    /,
    *,
    listing: Listing,
    money: Repricing = Repricing(),
    limits: options.Limits = options.Limits(),
    contacting: Contacting = Contacting(),
    redirecting: Redirecting = Redirecting(),
    clustering: Clustering = Clustering(),
    reading: options.Reading = options.Reading(),
    running: options.Running = options.Running(),
) -> None:
    from tenfold.cli.printing import print_json, print_notices, print_paragraphs
    from tenfold.cli.progress import progress_bar
    from tenfold.models.file import load
    from tenfold.models.scoring import apply_model
    from tenfold.tables import without_password

    listing.checked([(model, None), (money.cost_matrix, None)])
    loaded = load(model)
    groups = (listing, contacting, clustering)
    with progress_bar("Scoring") as progress:
        scored = apply_model(
            loaded,
            source,
            **options.keywords(*groups),
            **redirecting.keywords(),
            **reading.keywords(),
            **money.keywords(loaded.rule, limits),
            seed=running.seed,
            jobs=running.jobs,
            progress=progress,
        )
    print_notices(scored.notices)
    if running.json:
        notices = [asdict(notice) for notice in scored.notices]
        named = {"model": loaded.name, "positive": loaded.target.positive}
        out = without_password(listing.out)
        print_json({**named, **scored.totals, "out": out, "notices": notices})
    else:
        rows, count = counted(int(scored.totals["rows"]), "row"), len(loaded.target.classes)
        done = f"Scored {rows} with {loaded.name}"
        if loaded.target.task == "segments":
            done = f"Sorted {rows} into the model's {count} segments"
        opening = f"{done} and wrote {listing.place}."
        print_paragraphs([" ".join([opening, *_totals(scored.totals, loaded.target.positive)])])


def _totals(totals: Mapping[str, float], positive: str | None) -> Iterator[str]:
    from tenfold.evaluation.phrases import money

    if totals.get("contacts") == 0:
        yield "Nobody is selected."
    elif "contacts" in totals:
        yield (
            f"The list holds {counted(int(totals['contacts']), 'contact')}, of whom about "
            f'{totals["responses"]:,.0f} will be "{positive}".'
        )
    if "control" in totals:
        yield f"The control group holds {counted(int(totals['control']), 'row')}."
    if "expected_profit" in totals and totals["contacts"]:
        yield (
            f"The contacts cost {money(totals['total_contact_cost'])}, and the expected profit "
            f"is {money(totals['expected_profit'])}."
        )
