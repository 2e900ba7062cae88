"""A recipe's transforms as SQL. Only those that answer a row from that row alone can be."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from math import isfinite

import numpy as np

from tenfold.errors import TenfoldError
from tenfold.models.preparation import UNKNOWN_LABEL
from tenfold.models.schema import BLANK_CODE, Schema
from tenfold.models.sql.categories import UNKNOWN_CODE
from tenfold.models.sql.cells import date_part
from tenfold.models.sql.forms import predicted
from tenfold.models.sql.links import settled
from tenfold.models.sql.scope import Made, Scope
from tenfold.models.sql.terms import Terms
from tenfold.models.sql.writer import Writer, case, choose
from tenfold.models.transforms import formulas
from tenfold.models.transforms.columns import Arrange, Derive, Label, Shift
from tenfold.models.transforms.formulas import Formula, Value
from tenfold.models.transforms.joining import Attach
from tenfold.models.transforms.rolling import Gather
from tenfold.models.transforms.run import Transform

_OPERATORS = {"add": " + ", "subtract": " - ", "multiply": " * ", "divide": " / "}
_REFUSED = {
    Attach: "joins another table, which the model knows only as a file or a name",
    Gather: "rolls lines up, so its result is not the table's own rows",
    Shift: "takes lags, which depend on an order of rows that a database does not keep",
}


def transformed(scope: Scope, transforms: Iterable[Transform]) -> Scope:
    for step in transforms:
        match step:
            case Derive():
                columns = (_made(scope, formula) for formula in step.formulas)
                scope = scope.with_columns(dict(zip(step.names, columns, strict=True)))
            case Arrange():
                pairs = zip(step.names, step.new_names, strict=True)
                scope = scope.with_columns({new: scope.find(old) for old, new in pairs if new})
            case Label():
                label = Made(scope.sql.name(scope.sql.text(step.value)))
                scope = scope.with_columns({step.name: label})
            case _:
                cause = _REFUSED.get(type(step), "has a step that reads other rows")
                raise TenfoldError(
                    f"The model cannot be exported: its recipe {cause}. Use `score`, or do that "
                    "step in a view, compare on the view, and export for it."
                )
    return scope


def decoded(scope: Scope, schema: Schema) -> Scope:
    """The columns as the steps inside a model see them: each category in one spelling."""
    sql, columns = scope.sql, {}
    for column in schema.columns:
        if column.kind == "number" or column.kind == "date":
            columns[column.name] = Made(scope.value(column), column.kind)
            continue
        labels = {**dict(enumerate(column.labels, start=1)), UNKNOWN_CODE: UNKNOWN_LABEL}
        branches = ((str(code), sql.text(label)) for code, label in labels.items())
        columns[column.name] = Made(sql.name(case(branches, of=scope.code(column, column.keys))))
    return Scope(sql).with_columns(columns)


def _made(scope: Scope, formula: Formula) -> Made:
    sql = scope.sql
    match formula:
        case formulas.Linear():
            return Made(_linear(scope, formula), "number")
        case formulas.Arithmetic():
            first, *others = map(scope.measured, formula.inputs)
            if formula.operation == "divide":
                others = [f"nullif({each}, 0)" for each in others]
            found = _OPERATORS[formula.operation].join([first, *others])
            return Made(_significant(sql, found, 15), "number")
        case formulas.Clipped():
            return Made(_clipped(scope, formula), "number")
        case formulas.DatePart():
            return Made(date_part(sql, scope.value(formula.input), formula.part), "number")
        case formulas.Binned():
            (*outcomes, blank), is_number = _literals(sql, (*formula.outcomes, formula.blank))
            value = scope.measured(formula.input)
            found = choose(f"{value} IS NULL", blank, sql.binned(value, formula.edges, outcomes))
            return Made(sql.name(found), "number" if is_number else "cell")
        case formulas.Lookup():
            return _looked_up(scope, formula)
        case formulas.Filled():
            return _filled(scope, formula)
        case formulas.Predicted():
            return _predicted(scope, formula)
        case formulas.Remote():
            return Made(_remote(scope, formula))
    raise TypeError(formula)


def _literals(sql: Writer, values: Sequence[Value]) -> tuple[list[str], bool]:
    """Values of one type, and whether they are numbers. Truths are the words for them."""
    present = [each for each in values if each is not None]
    if present and not any(isinstance(each, str | bool) for each in present):
        blank = sql.dialect.as_float("NULL")
        return [blank if each is None else sql.number(float(each)) for each in values], True
    words = (str(each).lower() if isinstance(each, bool) else each for each in values)
    blank = sql.dialect.as_text("NULL")
    return [blank if each is None else sql.text(str(each)) for each in words], False


def _linear(scope: Scope, formula: formulas.Linear) -> str:
    sql, number = scope.sql, scope.sql.number
    terms = [
        f"({scope.measured(column)} - {number(centre)}) * {number(weight)}"
        for column, centre, weight in zip(
            formula.inputs, formula.centres, formula.weights, strict=True
        )
    ]
    if formula.blank_is_centre:
        terms = [f"coalesce({each}, {number(0)})" for each in terms]
    found = sql.name(f"{sql.total(terms)} / {number(formula.divisor)} + {number(formula.offset)}")
    return found if formula.digits is None else sql.rounded(found, formula.digits)


def _significant(sql: Writer, value: str, digits: int) -> str:
    value = sql.name(value)
    size = sql.floor(f"{sql.dialect.log10}(abs(nullif({value}, 0)))")
    scale = sql.name(f"power({sql.number(10)}, {digits - 1} - {size})")
    return sql.name(f"coalesce({sql.rounded_by(value, scale)}, {value})")


def _clipped(scope: Scope, formula: formulas.Clipped) -> str:
    sql, value = scope.sql, scope.measured(formula.input)
    branches = [
        (f"{value} {beyond} {sql.number(bound)}", "NULL" if formula.blanks else sql.number(bound))
        for beyond, bound in (("<", formula.low), (">", formula.high))
        if isfinite(bound)
    ]
    return sql.name(case(branches, value))


def _looked_up(scope: Scope, formula: formulas.Lookup) -> Made:
    sql, column = scope.sql, formula.input
    values = (*formula.outcomes, formula.other, formula.blank)
    (*outcomes, other, blank), is_number = _literals(sql, values)
    if formula.keeps_others:
        if column.kind == "number" and not is_number and set(values) == {None}:
            outcomes, blank, is_number = ["NULL"] * len(outcomes), "NULL", True
        if column.kind == "number" and is_number:
            other = scope.value(column)
        else:
            other = sql.dialect.spelling(scope.cell(column.name))
            texts = (
                [each if each is None else str(each) for each in values] if is_number else values
            )
            (*outcomes, _, blank), is_number = _literals(sql, texts)
    branches = [(str(code), each) for code, each in enumerate(outcomes, start=1)]
    found = case([*branches, (str(BLANK_CODE), blank)], other, of=scope.code(column, formula.keys))
    return Made(sql.name(found), "number" if is_number else "cell")


def _filled(scope: Scope, formula: formulas.Filled) -> Made:
    sql, column, value = scope.sql, formula.input, formula.value
    choices = [scope.value(column)]
    if formula.guess is not None:
        guess = scope.with_columns({column.name: _made(scope, formula.guess)}).value(column)
        choices.insert(0 if formula.guess_first else 1, guess)
    if value is not None and column.kind == "date":
        value = datetime.fromisoformat(str(value)).replace(tzinfo=UTC).timestamp()
    if value is not None:
        is_measured = column.kind in ("number", "date")
        choices.append(sql.number(float(value)) if is_measured else sql.text(str(value)))
    found = sql.name(f"coalesce({', '.join(choices)})" if len(choices) > 1 else choices[0])
    return Made(found, column.kind if column.kind in ("number", "date") else "cell")


def _predicted(scope: Scope, formula: formulas.Predicted) -> Made:
    sql = scope.sql
    answers = settled(sql, predicted(formula.form, formula.schema, scope))
    if not formula.labels:
        return Made(_significant(sql, answers[0], 10), "number")
    labels = ((str(at), sql.text(label)) for at, label in enumerate(formula.labels))
    return Made(sql.name(case(labels, of=sql.first_at(answers, sql.greatest(*answers)))))


def _remote(scope: Scope, formula: formulas.Remote) -> str:
    sql = scope.sql
    terms, squares = Terms(sql, formula.design, scope.slots(formula.schema), reused=True), []
    for centre in formula.centres:
        of_ramps, of_flags = np.split(centre, [len(terms.ramps)])
        gaps = [f"({x} - {sql.number(c)})" for x, c in zip(terms.ramps, of_ramps, strict=True)]
        # For a flag f, (f − c)² is f · (1 − 2c) + c².
        parts = [*terms.flags(1 - 2 * centre), sql.number(of_flags @ of_flags)]
        squares.append(sql.name(sql.total([*(f"{gap} * {gap}" for gap in gaps), *parts])))
    distance = sql.rounded(f"sqrt({sql.clip(sql.least(*squares), 0, np.inf)})", 9)
    return sql.name(choose(f"{distance} > {sql.bound(formula.reach)}", "'true'", "'false'"))
