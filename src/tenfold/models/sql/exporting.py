"""`export`: the options, the check on the table, and the statement."""

from collections.abc import Collection, Iterable
from os import PathLike

from tenfold.decisions import Payoff
from tenfold.errors import TenfoldError
from tenfold.models.contacting import rule_for
from tenfold.models.file import load
from tenfold.models.model import Model, free_name
from tenfold.models.schema import BLANK_CODE, ROWS_TO_JUDGE
from tenfold.models.sql.decisions import decided, price_columns
from tenfold.models.sql.dialects import dialect_named
from tenfold.models.sql.recipes import transformed
from tenfold.models.sql.scope import Scope
from tenfold.models.sql.stages import INPUT, Stage
from tenfold.models.sql.writer import Writer, case, choose
from tenfold.tables.keys import name_key

# The input's row and its position travel beside a stage's own columns.
_CARRIED = 2
# Some databases quote this name in their error, so it says what to do.
_ADDED = "tenfold_export_needs_option_column"


def export(
    model: Model | str | PathLike[str],
    *,
    sql: str,
    table: str,
    columns: Iterable[str] = (),
    payoff: Payoff | None = None,
    top: int | str | None = None,
    budget: float | None = None,
    cutoff: float | None = None,
    base_rate: float | None = None,
    allow_unknown: Iterable[str] = (),
) -> str:
    """One SELECT in the dialect `sql` that returns the table's columns and those of `score`.

    `columns` names the table's columns, or those that are named like a score column, which then
    gets a prefix. The other options change the saved decision as they do in `score`.
    """
    dialect = dialect_named(sql)
    source = dialect.table(table)
    model = model if isinstance(model, Model) else load(model)
    rule = rule_for(model, payoff, top=top, budget=budget, cutoff=cutoff, base_rate=base_rate)
    writer = Writer(dialect)
    scope = transformed(Scope(writer), model.preparation.transforms if model.preparation else ())
    outputs = decided(model, rule, base_rate, scope)
    columns = [columns] if isinstance(columns, str) else columns
    taken = set(map(name_key, [*columns, *model.features, *price_columns(rule), model.id or ""]))
    added = {
        dialect.identifier(free_name(name, lambda each: name_key(each) in taken)): value
        for name, value in outputs.columns.items()
    }
    results = [f"{value} AS {name}" for name, value in added.items()]
    check = f"{_are_new(added, source)}\nAND {_check(model, scope, source, allow_unknown)}"
    return dialect.select(source, _stages(writer, results), results, check, outputs.ranks)


def _are_new(names: Collection[str], source: str) -> str:
    """A condition that holds, but that no database accepts if the table has one of the names.

    Of two columns of one name, a query around this one would read the older without a word.
    """
    ones = ", ".join(f"1 AS {name}" for name in names)
    return (
        f"(SELECT count(*) FROM {source} AS {INPUT} CROSS JOIN (SELECT {ones}) AS {_ADDED}\n"
        "/* If a name is ambiguous here, the table has it already: export with --column NAME. */\n"
        f"WHERE 0 IN ({', '.join(names)})) = 0"
    )


def _stages(writer: Writer, results: list[str]) -> list[Stage]:
    stages, most = writer.names.stages(results), writer.dialect.most_columns
    width = _CARRIED + max(stage.width for stage in stages)
    if most is not None and width > most:
        raise TenfoldError(
            f"The query needs {width:,} columns at once, and {writer.dialect.name} allows "
            f"{most:,}. Use `score` or --sql duckdb, or compare again with fewer columns."
        )
    return stages


def _check(model: Model, scope: Scope, source: str, allowed: Iterable[str]) -> str:
    """A condition that holds, or fails where `score` would refuse a mostly unusable column."""
    sql, excused = scope.sql, model.feature_keys(allowed, "--allow-unknown")
    slots, branches = scope.slots(model.schema), []
    for column in model.schema.columns:
        most = column.most_unusable
        if most >= 1 or name_key(column.name) in excused:
            continue
        value = slots[model.schema.first_slots[column.name]]
        is_lost = f"{value} <= {BLANK_CODE}" if column.kind == "category" else f"{value} IS NULL"
        share = f"avg({choose(is_lost, sql.number(1), sql.number(0))})"
        failure = sql.fail(
            f'"{column.name}" is blank or unknown to the model in most of the ',
            sql.dialect.as_text("count(*)"),
            " rows, so the scores would be wrong. Check its values, or export with "
            f'--allow-unknown "{column.name}".',
        )
        branches.append((f"{share} > {sql.number(most)}", failure))
    if not branches:
        return "1 = 1"
    passed = sql.number(1)
    verdict = case([(f"count(*) < {ROWS_TO_JUDGE}", passed), *branches], passed)
    return f"({sql.dialect.summary(source, _stages(sql, [verdict]), verdict)}) = 1"
