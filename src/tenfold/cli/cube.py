"""`tenfold cube`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Group, Parameter

import tenfold
from tenfold.cli import options
from tenfold.cli.options import option, pairs
from tenfold.cli.printing import aligned, print_json, print_notices
from tenfold.cli.threads import limit_polars
from tenfold.errors import TenfoldError, counted

if TYPE_CHECKING:
    import polars as pl

_MOST_ROWS_SHOWN = 200


@Parameter(name="*", group=Group("The question", sort_key=0))
@dataclass(frozen=True)
class Question:
    by: Annotated[
        list[str],
        option(
            "COL",
            "Group by this. A date gives its year, quarter and month; for one of them write "
            "COL:year, COL:quarter, COL:month or COL:day.",
        ),
    ] = field(default_factory=list)
    measures: Annotated[
        list[str],
        option(
            "FUNCTION:COL",
            "sum, mean, median, min, max, std, var, count or distinct. Rows are counted by "
            "default, and by a bare count.",
            name="--measure",
        ),
    ] = field(default_factory=list)
    hierarchies: Annotated[
        list[str], option("NAME=COL>COL", "Levels from coarse to fine.", name="--hierarchy")
    ] = field(default_factory=list)
    slices: Annotated[
        list[str], option("COL=VALUE", "Keep one member, and drop its column.", name="--slice")
    ] = field(default_factory=list)
    dice: Annotated[list[str], option("COL=VALUE", "Keep this member; repeat for more.")] = field(
        default_factory=list
    )
    pivot: Annotated[str | None, option("COL", "Put its members across the top.")] = None
    subtotals: Annotated[bool, option(None, "Add subtotals and the grand total.")] = False

    def keywords(self) -> dict[str, Any]:
        chains = pairs(self.hierarchies, "--hierarchy", '"place=country>city"', last=False)
        slices = _members(self.slices, "--slice")
        for level, members in slices.items():
            if len(members) > 1:
                raise TenfoldError(f'--slice keeps one member of "{level}". For more, use --dice.')
        return {
            **vars(self),
            "hierarchies": {name: chain.split(">") for name, chain in chains.items()},
            "slices": {level: member for level, [member] in slices.items()},
            "dice": _members(self.dice, "--dice"),
        }


def cube(
    source: Annotated[str, options.source("A file, a folder of Parquet files or a database URL.")],
    /,
    *,
    question: Question = Question(),
    saving: options.Saving = options.Saving(),
    reading: options.Reading = options.Reading(),
    running: options.Running = options.Running(),
) -> None:
    limit_polars(running.jobs)
    output = saving.checked([(source, reading.table or reading.query)])
    result = tenfold.cube(source, **question.keywords(), **reading.keywords())
    frame = result.frame
    if output:
        output.write(frame, mark=frame.columns[min(len(result.by), frame.width - 1)])
    print_notices(result.notices)
    if running.json:
        print_json(result.to_dict())
    elif saving.out:
        print(f"Wrote {counted(frame.height, 'row')} to {saving.place}.")
    else:
        print(_as_text(result.labelled, len(result.by)))


def _members(given: list[str], name: str) -> dict[str, list[str]]:
    members: dict[str, list[str]] = {}
    for text in given:
        [(level, member)] = pairs([text], name, "COLUMN=VALUE", last=False).items()
        members.setdefault(level, []).append(member)
    return members


def _as_text(answer: "pl.DataFrame", levels: int) -> str:
    columns = [[column.name, *_spelled(column)] for column in answer.head(_MOST_ROWS_SHOWN)]
    text = aligned(list(zip(*columns, strict=True)), words=range(levels))
    hidden = answer.height - _MOST_ROWS_SHOWN
    return text + (f"\n... and {hidden:,} more. Give --out FILE for all." if hidden > 0 else "")


def _spelled(column: "pl.Series") -> list[str]:
    """One number of decimals for the whole column, so that its digits line up."""
    values = column.to_list()
    if not column.dtype.is_numeric():
        return ["" if value is None else " ".join(str(value).split()) for value in values]
    sizes = [abs(value) for value in values if value]
    form = ","
    if column.dtype.is_float():
        least = min(sizes, default=1)
        decimals = 0 if all(size % 1 == 0 for size in sizes) else 2 if least >= 1 else 4
        form = f"z,.{decimals}f" if least >= 1e-3 else ",.6g"
    return ["" if value is None else format(value, form) for value in values]
