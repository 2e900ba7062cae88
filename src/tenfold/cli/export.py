"""`tenfold export`."""

import io
import sys
from dataclasses import asdict, dataclass, field
from typing import Annotated

from cyclopts import Parameter

from tenfold.cli import options
from tenfold.cli.money import Repricing
from tenfold.cli.options import option


@Parameter(name="*", group=options.OUTPUT)
@dataclass(frozen=True)
class Query:
    sql: Annotated[
        str, option("DIALECT", "duckdb, sqlite, postgres, spark, or tsql (which has not been run).")
    ]
    table: Annotated[str, option("NAME", "The table or view to score, such as sales.prospects.")]
    columns: Annotated[
        list[str],
        option("COL", "A column of the table that is named like a score column.", name="--column"),
    ] = field(default_factory=list)
    allow_unknown: Annotated[
        list[str], option("COL", "Go on though this column is mostly blank or unknown.")
    ] = field(default_factory=list)


def export(
    model: Annotated[str, Parameter(help="The model.tenfold that compare or segment wrote.")],
    /,
    *,
    query: Query,
    money: Repricing = Repricing(),
    limits: options.Limits = options.Limits(),
    running: options.Running = options.Running(),
) -> None:
    from tenfold.cli.printing import print_json, print_notices
    from tenfold.models import sql
    from tenfold.models.contacting import rule_for
    from tenfold.models.file import load
    from tenfold.models.sql.decisions import BY_RETURN, spends_by_row
    from tenfold.models.sql.dialects import dialect_named

    dialect, loaded = dialect_named(query.sql), load(model)
    decision = money.keywords(loaded.rule, limits)
    text = sql.export(loaded, **asdict(query), **decision)
    found = (*dialect.notices, *[BY_RETURN] * spends_by_row(rule_for(loaded, **decision)))
    print_notices(found)
    if running.json:
        notices = [asdict(notice) for notice in found]
        named = {"model": loaded.name, "dialect": dialect.name, "table": query.table}
        print_json({**named, "sql": text, "notices": notices})
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        # An escaped letter or a changed line end inside a string would change the scores.
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    print(text)
