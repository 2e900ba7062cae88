"""The section on what went in, and how to get the same result again."""

import platform
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

import tenfold
from tenfold.evaluation.comparison import Comparison
from tenfold.report.blocks import Block, Fact, Facts, Listing, Section, count, laid_out
from tenfold.report.opening import is_housekeeping

if TYPE_CHECKING:
    from tenfold.evaluation.monitoring import Monitoring
    from tenfold.exploration.segments import Segmentation

Run: TypeAlias = "Comparison | Segmentation"
Repeatable: TypeAlias = "Run | Monitoring"

_LIBRARIES = {"polars": "Polars", "numpy": "NumPy", "scipy": "SciPy", "sklearn": "scikit-learn"}


def data_section(result: Repeatable, facts: Iterable[Fact], *more: Block) -> Section:
    lead = "This file holds summaries only, and no row of the table."
    blocks = [Facts("The data", list(facts)), Facts("To repeat this", list(run_facts(result)))]
    return Section("data", "Data", "What went in", lead, [*blocks, *more])


def provenance_section(result: Comparison) -> Section:
    notes = [Fact("Note", each.message) for each in result.notices if is_housekeeping(each)]
    return data_section(result, [*data_facts(result), *notes], *set_aside(result))


def data_facts(result: Comparison) -> Iterator[Fact]:
    yield Fact("Table", result.source)
    yield Fact("Rows", f"{count(result.rows)} used of {count(result.rows_read)} read")
    yield Fact("Target", result.target.name, _outcomes(result))
    yield Fact("Tested by", result.split)
    if result.features:
        yield Fact(f"Columns used ({len(result.features):,})", ", ".join(result.features))


def run_facts(result: Repeatable) -> Iterator[Fact]:
    if result.command:
        yield Fact("Command", result.command, is_code=True)
    yield Fact("Seed", str(result.seed))
    yield Fact("Versions", ", ".join(_versions(result)))


def set_aside_table(result: Run) -> pl.DataFrame:
    rows = [(each.column, each.reason) for each in result.set_aside]
    return pl.DataFrame(rows, schema={"column": pl.String, "reason": pl.String}, orient="row")


def set_aside(result: Run) -> Iterator[Listing]:
    if result.set_aside:
        table = set_aside_table(result)
        layout = laid_out(table, {"column": ("Column", str), "reason": ("Reason", str)})
        yield Listing("set_aside", "Columns set aside", "No model saw these.", table, *layout)


def _outcomes(result: Comparison) -> str:
    classes = result.target.classes
    if result.task == "binary":
        return f'"{classes[1]}" against "{classes[0]}"'
    return f"{len(classes):,} classes" if classes else "a number"


def _versions(result: Repeatable) -> Iterator[str]:
    """Only libraries that are loaded can have had a part in the result."""
    yield f"Tenfold {tenfold.__version__}"
    yield f"Python {platform.python_version()}"
    for module, name in _LIBRARIES.items():
        if version := getattr(sys.modules.get(module), "__version__", None):
            yield f"{name} {version}"
