"""`tenfold profile`."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

import tenfold
from tenfold.cli import options
from tenfold.cli.options import option
from tenfold.cli.printing import aligned, wrapped
from tenfold.errors import counted

if TYPE_CHECKING:
    from tenfold import Profile

_MOST_RANKED, _MOST_CLASSES = 10, 4


@Parameter(name="*", group=options.ROLES)
@dataclass(frozen=True)
class Choosing:
    target: Annotated[str | None, option("COL", "Say what sets its classes apart.")] = None
    positive: Annotated[str | None, option("VALUE", "The class of interest.")] = None
    focus: Annotated[str | None, option("SQL", 'Or the rows of interest: "age < 30".')] = None
    against: Annotated[
        str | None, option("VALUE|SQL", "A second class or condition; the rest by default.")
    ] = None
    id: Annotated[str | None, option("COL", "Names each row.")] = None
    ignore: Annotated[list[str], option("COL", "Leave this column out.")] = field(
        default_factory=list
    )
    keep: Annotated[
        list[str], option("COL", "Show a column that looks like an identifier or text.")
    ] = field(default_factory=list)


def profile(
    source: Annotated[str, options.source("A file, a folder of Parquet files or a database URL.")],
    /,
    *,
    choosing: Choosing = Choosing(),
    reading: options.Reading = options.Reading(),
    out: options.OutFolder = None,
    running: options.Running = options.Running(),
) -> None:
    from tenfold.cli.folder import REPORT, RESULT, OutputFolder

    folder = OutputFolder.checked(out, [REPORT, RESULT], [source])
    result = tenfold.profile(
        source, **asdict(choosing), **reading.keywords(), seed=running.seed, jobs=running.jobs
    )
    folder.deliver(result, _print, as_json=running.json)


def _print(result: "Profile", closing: str) -> None:
    findings = "\n".join(wrapped(f"- {finding.message}") for finding in result.findings)
    size = f"{counted(result.rows, 'row')}, {counted(result.columns.height, 'column')}"
    parts = [
        f"{result.source}: {size}.",
        aligned(result.overview(), words=(0, 1, 5)),
        f"To check:\n{findings}" if findings else "Nothing to check.",
        *(_groups(result) if result.ranking.height else ()),
        closing,
    ]
    print(*parts, sep="\n\n")


def _groups(result: "Profile") -> list[str]:
    classes = result.classes["class"].head(_MOST_CLASSES).to_list()
    rows = [["Column", "Gain (bits)", *map(result.class_name, classes)]]
    typical = result.typical_rows(_MOST_RANKED, _MOST_CLASSES)
    for (name, *values), gain in zip(typical, result.ranking["information_gain"], strict=False):
        rows.append([name, f"{gain:.4f}", *values])
    return ["\n".join(map(wrapped, [result.headline, *result.traits])), aligned(rows)]
