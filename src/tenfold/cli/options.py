"""Options that several commands share. A field's name is the keyword of the Python API."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

from cyclopts import Group, Parameter

from tenfold.defaults import SEED, VISIT_TIMEOUT
from tenfold.errors import TenfoldError

if TYPE_CHECKING:
    from tenfold.tables import Output

ROLES, LEARNERS, SPLITS, MONEY, LIMITS, JUDGING, READING, OUTPUT = (
    Group.create_ordered(title)
    for title in (
        "Columns",
        "Learners",
        "Splits",
        "Money",
        "Whom to select",
        "Choosing and testing",
        "Reading the table",
        "Output",
    )
)


def option(metavar: str | None, help: str, *, name: str | None = None) -> Parameter:
    return Parameter(name=name, metavar=metavar, help=help, show_default=_shown_default)


def source(help: str) -> Parameter:
    return Parameter(name="TABLE", help=help)


def _shown_default(value: Any) -> str | None:
    return str(value) if value or (value == 0 and value is not False) else None


def pairs(given: list[str], name: str, form: str, *, last: bool) -> dict[str, str]:
    """Options of the form A=B. `last` says that A, and not B, may itself hold an equals sign."""
    split = [text.rpartition("=") if last else text.partition("=") for text in given]
    for text, (left, _, right) in zip(given, split, strict=True):
        if not (left and right):
            raise TenfoldError(f'{name} is "{text}". Write it as {form}.')
    return {left: right for left, _, right in split}


@Parameter(name="*", group=READING)
@dataclass(frozen=True)
class Reading:
    table: Annotated[str | None, option("NAME", "The table of a database.")] = None
    query: Annotated[str | None, option("SQL", "A SELECT to run in a database.")] = None
    sheet: Annotated[str | None, option("NAME", "The sheet of a workbook.")] = None
    separator: Annotated[str | None, option("CHAR", 'Between cells, such as ";" or tab.')] = None
    decimal: Annotated[str | None, option("CHAR", 'The decimal mark: "." or ",".')] = None
    encoding: Annotated[str | None, option("NAME", "Such as cp1250.")] = None
    header_row: Annotated[int | None, option("N", "The row of the names, from 1.")] = None
    no_header: Annotated[bool, option(None, "There is no row of names.")] = False
    date_format: Annotated[str | None, option("FORMAT", "Such as %d/%m/%Y.")] = None
    types: Annotated[
        list[str], option("COL=KIND", "number, category, date or text.", name="--type")
    ] = field(default_factory=list)
    where: Annotated[str | None, option("SQL", 'Keep some rows: "age >= 18".')] = None
    visit_timeout: Annotated[
        float | None,
        option(
            "MINUTES", f"The pause that ends a visit in a web log; {VISIT_TIMEOUT:g} by default."
        ),
    ] = None

    def keywords(self) -> dict[str, Any]:
        types = pairs(self.types, "--type", "COLUMN=number", last=True)
        return {**asdict(self), "types": {name: kind.lower() for name, kind in types.items()}}


@Parameter(name="*", group=ROLES)
@dataclass(frozen=True)
class Roles:
    target: Annotated[str, option("COL", "What to predict.")]
    positive: Annotated[str | None, option("VALUE", "The class of interest.")] = None
    task: Annotated[str | None, option("TASK", "binary, multiclass or regression.")] = None
    id: Annotated[str | None, option("COL", "Names each row.")] = None
    weight: Annotated[str | None, option("COL", "How many rows each row stands for.")] = None
    group: Annotated[str | None, option("COL", "Rows that belong together.")] = None
    max_rows: Annotated[int | None, option("N", "Use a random sample of this size.")] = None


@Parameter(name="*", group=LIMITS)
@dataclass(frozen=True)
class Limits:
    top: Annotated[str | None, option("N|P%", "Select the best N rows, or P percent.")] = None
    cutoff: Annotated[float | None, option("X", "Select rows at or above this.")] = None


@Parameter(name="*", group=LIMITS)
@dataclass(frozen=True)
class Floors:
    min_precision: Annotated[float | None, option("P", "The least share of hits in the list.")] = (
        None
    )
    min_recall: Annotated[float | None, option("P", "The least share of positives found.")] = None


@Parameter(name="*", group=JUDGING)
@dataclass(frozen=True)
class Judging:
    metric: Annotated[str | None, option("NAME", "What the winner is chosen by.")] = None
    significance: Annotated[
        str | None, option("TEST", "corrected_t, paired_t, delong, mcnemar or paired_rows.")
    ] = None
    target_class: Annotated[str | None, option("VALUE", "For the per-fold report.")] = None
    confidence: Annotated[float, option("P", "The per-fold report's threshold.")] = 0.0


@Parameter(name="*", group=OUTPUT)
@dataclass(frozen=True)
class Running:
    json: Annotated[bool, option(None, "Print one JSON object in place of text.")] = False
    seed: Annotated[int, option("N", "Fixes all randomness.")] = SEED
    jobs: Annotated[int | None, option("N", "Cores to use; all by default.")] = None


@Parameter(name="*", group=OUTPUT)
@dataclass(frozen=True)
class Saving:
    out: Annotated[
        str | None, option("FILE", "A .csv, .tsv, .parquet or .xlsx file, or a database URL.")
    ] = None
    out_table: Annotated[str | None, option("NAME", "The new table in that database.")] = None
    replace: Annotated[bool, option(None, "Replace earlier output in that table.")] = False

    def checked(self, inputs: Iterable[tuple[object, str | None]]) -> "Output | None":
        from tenfold.tables import Output

        return Output.checked(self.out, self.out_table, replace=self.replace, inputs=inputs)

    @property
    def place(self) -> str:
        """Where the table went, for a message."""
        from tenfold.tables import without_password

        out = without_password(self.out or "")
        return f'"{self.out_table}" in {out}' if self.out_table else out


OutFolder: TypeAlias = Annotated[
    str | None, option("DIR", "The folder for the report and the results."), Parameter(group=OUTPUT)
]


@Parameter(name="*", group=OUTPUT)
@dataclass(frozen=True)
class Folder:
    out: OutFolder = None
    workbook: Annotated[bool, option(None, "Also write every table to tables.xlsx.")] = False


def keywords(*groups: Any) -> dict[str, Any]:
    return {name: value for group in groups for name, value in asdict(group).items()}
