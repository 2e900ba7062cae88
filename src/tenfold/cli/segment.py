"""`tenfold segment`."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import tenfold
from tenfold.cli import options
from tenfold.cli.options import option
from tenfold.cli.printing import aligned, print_paragraphs, wrapped
from tenfold.defaults import FOLDS
from tenfold.errors import counted

if TYPE_CHECKING:
    from tenfold.exploration.segments import Segmentation


@Parameter(name="*", group=options.ROLES)
@dataclass(frozen=True)
class Columns:
    id: Annotated[str | None, option("COL", "Names each row.")] = None
    ignore: Annotated[list[str], option("COL", "Do not segment by this column.")] = field(
        default_factory=list
    )
    keep: Annotated[list[str], option("COL", "Segment by a column that would be set aside.")] = (
        field(default_factory=list)
    )


@Parameter(name="*", group=options.JUDGING)
@dataclass(frozen=True)
class Segmenting:
    segments: Annotated[int | None, option("K", "How many; by default the rows decide.")] = None
    method: Annotated[
        str | None, option("NAME", "kmeans or mixture; by default, whichever suits.")
    ] = None
    folds: Annotated[int, option("K", "How many folds test the segments.")] = FOLDS


def segment(
    source: Annotated[str, options.source("A file, a folder of Parquet files or a database URL.")],
    /,
    *,
    columns: Columns = Columns(),
    segmenting: Segmenting = Segmenting(),
    reading: options.Reading = options.Reading(),
    out: options.OutFolder = None,
    running: options.Running = options.Running(),
) -> None:
    from tenfold.cli.folder import MODEL, REPORT, RESULT, OutputFolder

    folder = OutputFolder.checked(out, [REPORT, MODEL, RESULT], [source])
    result = tenfold.segment(
        source,
        **asdict(columns),
        **asdict(segmenting),
        **reading.keywords(),
        seed=running.seed,
        jobs=running.jobs,
    )
    folder.deliver(result, _print, as_json=running.json)


def _print(result: "Segmentation", closing: str) -> None:
    from tenfold.evaluation.phrases import number, percent

    columns = counted(len(result.features), "column")
    print(wrapped(f"{result.source}: {columns} in {result.rows:,} rows, by {result.method_name}."))
    for each in result.set_aside:
        print(wrapped(f"  Set aside: {each.column} {each.reason}."))
    print("", wrapped(result.headline), "", sep="\n")
    if result.count == 1:
        print_paragraphs([closing])
        return
    figures = result.segments.select(
        "segment", "rows", "share", "stability", "silhouette", "case_likelihood"
    )
    rows = [
        [str(segment), f"{size:,}", percent(share), *map(number, tested)]
        for segment, size, share, *tested in figures.iter_rows()
    ]
    titles = ["Segment", "Rows", "Share", "Stability", "Silhouette", "Case likelihood"]
    print(aligned([titles, *rows]), end="\n\n")
    words = result.segments.select("segment", "name", "description").iter_rows()
    described = [f"{segment}: {name}. {description}" for segment, name, description in words]
    print_paragraphs([*described, result.test_summary, closing])
