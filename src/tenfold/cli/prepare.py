"""`tenfold prepare`."""

from dataclasses import asdict, dataclass, field
from typing import Annotated, Any

from cyclopts import Group, Parameter

from tenfold.cli import options
from tenfold.cli.options import option
from tenfold.cli.printing import print_json, print_notices, wrapped
from tenfold.cli.threads import limit_polars
from tenfold.errors import counted

RECIPE = Group("Recipe", sort_key=0)


@Parameter(name="*", group=RECIPE)
@dataclass(frozen=True)
class Redirecting:
    """What a recipe is pointed at anew, here and when a model that holds one scores."""

    sources: Annotated[
        list[str], option("NAME=TABLE", "Join this table in place of that one.", name="--source")
    ] = field(default_factory=list)
    as_of: Annotated[str | None, option("DATE", "Roll up as of this day.")] = None

    def keywords(self) -> dict[str, Any]:
        sources = options.pairs(self.sources, "--source", "NAME=TABLE", last=False)
        return {"sources": sources, "as_of": self.as_of}


@Parameter(name="*", group=options.OUTPUT)
@dataclass(frozen=True)
class Writing(options.Saving):
    save: Annotated[str | None, option("FILE", "Save the fitted recipe, for new tables.")] = None


def prepare(
    source: Annotated[str, options.source("A file, a folder of Parquet files or a database URL.")],
    /,
    *,
    recipe: Annotated[
        str, option("FILE", "A TOML file, or a recipe that --save wrote."), Parameter(group=RECIPE)
    ],
    target: Annotated[
        str | None, option("COL", "What is to be predicted."), Parameter(group=RECIPE)
    ] = None,
    redirecting: Redirecting = Redirecting(),
    writing: Writing = Writing(),
    reading: options.Reading = options.Reading(),
    running: options.Running = options.Running(),
) -> None:
    limit_polars(running.jobs)

    from tenfold.preparation.changes import all_notices
    from tenfold.preparation.preparing import apply_recipe
    from tenfold.tables import without_password

    table, changes = apply_recipe(
        source,
        recipe,
        target=target,
        **redirecting.keywords(),
        **asdict(writing),
        **reading.keywords(),
        seed=running.seed,
    )
    notices = all_notices(table, changes)
    print_notices(notices)
    out = writing.out and without_password(writing.out)
    if running.json:
        steps, noted = [asdict(each) for each in changes], [asdict(each) for each in notices]
        shape = {"rows": table.height, "columns": table.columns}
        print_json({**shape, "steps": steps, "out": out, "saved": writing.save, "notices": noted})
        return
    for change in changes:
        print(wrapped(str(change)), *(wrapped(f"  {each}") for each in change.learned), sep="\n")
    size = f"{counted(table.height, 'row')} and {counted(len(table.columns), 'column')}"
    print(
        f"\nWrote {size} to {writing.place}." if out else f"\nGive --out FILE to write the {size}."
    )
    if writing.save:
        print(f"Saved the fitted recipe as {writing.save}.")
