"""From a model's answers to the columns that `score` adds."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import polars as pl

from tenfold.decisions import Campaign, ErrorCosts, Price, Prices, Rule, Top, class_costs
from tenfold.decisions.budget import SLACK, UNITS, rows_within
from tenfold.errors import TenfoldError
from tenfold.models.model import Model
from tenfold.models.predicting import class_labels
from tenfold.models.schema import Column
from tenfold.models.sql.forms import predicted
from tenfold.models.sql.links import calibrated, settled
from tenfold.models.sql.scope import Scope
from tenfold.models.sql.writer import Writer, case, choose
from tenfold.notices import Notice
from tenfold.tables import open_table

BY_RETURN = Notice(
    "budget_by_return",
    "The query fills the budget by profit per cost. `score` also exchanges rows to use up the rest "
    "of the money, which earns less than one more contact's profit.",
)


@dataclass(frozen=True)
class Outputs:
    columns: dict[str, str]
    ranks: bool = False
    """Whether a row's outcome depends on its rank among the others."""


def decided(model: Model, rule: Rule, base_rate: float | None, scope: Scope) -> Outputs:
    sql = scope.sql
    answers = settled(sql, predicted(model.form, model.schema, scope))
    if model.target.task == "binary":
        if shift := model.shift_for(rule.payoff, base_rate):
            answers = settled(sql, calibrated(sql, shift, answers))
        return _selection(model, rule, answers[1], scope)
    if model.band is None:
        return Outputs(_classes(sql, model, rule, answers))
    prediction, band = answers[0], model.band
    low, high = (
        sql.name(f"{prediction} + {sql.binned(prediction, band.edges, [*map(sql.number, side)])}")
        for side in (band.below, band.above)
    )
    return Outputs({"prediction": prediction, "low": low, "high": high})


def _classes(sql: Writer, model: Model, rule: Rule, answers: list[str]) -> dict[str, str]:
    classes = model.target.classes
    costs = [
        sql.name(sql.total(sql.weighted(answers, column)))
        for column in class_costs(rule.payoff, model.target).T
    ]
    are_numbers = class_labels(classes).dtype.is_integer()
    branches = (
        (str(at), name if are_numbers else sql.text(name)) for at, name in enumerate(classes)
    )
    label = case(branches, of=sql.first_at(costs, sql.least(*costs)))
    if model.target.task != "multiclass":
        return {"segment": label}
    chances = {f"probability_{name}": each for name, each in zip(classes, answers, strict=True)}
    return {"prediction": label, **chances}


def _selection(model: Model, rule: Rule, probability: str, scope: Scope) -> Outputs:
    sql, prices = scope.sql, _sample_prices(model, rule)
    revenue, cost = _row_prices(model, rule, prices, scope)
    expected = sql.rounded(f"({probability} * {revenue} - {cost})", 10)
    merit = expected if prices.per_row else probability
    tests = [f"{merit} >= {sql.bound(rule.cutoff_for(prices))}"]
    rank = f"row_number() OVER (ORDER BY {merit} DESC{sql.dialect.tie_break})"
    if spends_by_row(rule):
        tests.append(_is_paid_for(sql, rule, tests[0], expected, cost))
    else:
        tests += [f"{rank} <= {most}" for most in _limits(sql, rule, prices)]
    columns = {"probability": probability, "selected": sql.dialect.truth(" AND ".join(tests))}
    if isinstance(rule.payoff, Campaign):
        columns["expected_profit"] = expected
    return Outputs(columns, ranks=len(tests) > 1)


def price_columns(rule: Rule) -> list[str]:
    prices = rule.payoff.prices.values() if rule.payoff else ()
    return [each for each in prices if isinstance(each, str)]


def _sample_prices(model: Model, rule: Rule) -> Prices:
    """The prices of one made-up row, which show the fixed amounts and which ones vary."""
    row = open_table(pl.DataFrame({name: [1.0] for name in price_columns(rule) or ["row"]}))
    spends = isinstance(rule.payoff, Campaign) and rule.payoff.spend is not None
    return Prices.of(rule.payoff, model.target, row, np.ones(1) if spends else None)


def _row_prices(model: Model, rule: Rule, fixed: Prices, scope: Scope) -> tuple[str, str]:
    """What a positive row brings, and what selecting a row costs."""
    sql, payoff = scope.sql, rule.payoff
    if isinstance(payoff, ErrorCosts):
        false_positive = _amount(scope, payoff.cost_fp, "--cost-fp")
        return f"({false_positive} + {_amount(scope, payoff.cost_fn, '--cost-fn')})", false_positive
    if not isinstance(payoff, Campaign):
        return sql.number(float(fixed.revenue)), sql.number(float(fixed.cost))
    if spender := model.spender_for(payoff):
        [spend] = predicted(spender, model.schema, scope)
        revenue = sql.clip(sql.rounded(spend, 9), 0, np.inf)
    else:
        revenue = _amount(scope, payoff.revenue or 0, "--revenue")
    cost = _amount(scope, payoff.contact_cost, "--contact-cost")
    return f"({revenue} * {sql.number(payoff.success_rate)})", cost


def _amount(scope: Scope, price: Price, option: str) -> str:
    sql = scope.sql
    if not isinstance(price, str):
        return sql.number(price)
    amount = scope.value(Column(price, "number"))
    fault = choose(f"{amount} IS NULL", "'blank'", "'negative'")
    remedy = " in a row. Give every row an amount of 0 or more."
    failure = sql.fail(f'{option} "{price}" is ', fault, remedy)
    return sql.name(choose(f"{amount} >= 0", amount, failure))


def spends_by_row(rule: Rule) -> bool:
    """Whether a budget is spent on contacts whose cost is a column."""
    return isinstance(rule.payoff, Campaign) and rule.payoff.budgets_by_row


def _is_paid_for(sql: Writer, rule: Rule, pays: str, expected: str, cost: str) -> str:
    """Rows are taken by profit per cost until the money runs out, as `affordable` begins."""
    if rule.top is not None:
        raise TenfoldError(
            "A top N cannot be exported together with a budget whose --contact-cost is a column. "
            "Give only one of --top and --budget, or use `score`."
        )
    number = sql.number
    returns = sql.name(choose(f"{cost} > 0", f"{expected} / {cost}", sql.bound(np.inf)))
    price = "-" + sql.floor(f"{number(SLACK)} - {cost} * {number(UNITS)}")
    order = f"{returns} DESC, {expected} DESC{sql.dialect.tie_break}"
    spent = f"sum({sql.name(choose(pays, price, number(0)))})"
    money = sql.bound((rule.budget or 0) * UNITS + SLACK)
    return f"{spent} OVER (ORDER BY {order} ROWS UNBOUNDED PRECEDING) <= {money}"


def _limits(sql: Writer, rule: Rule, prices: Prices) -> list[str]:
    """The last rank that the top N admits, and the last that the budget pays for."""
    limits = [] if rule.top is None else [_top_rows(sql, rule.top)]
    if rule.budget is not None and (most := rows_within(rule.budget, float(prices.cost))) < np.inf:
        limits.append(sql.number(most))
    return limits


def _top_rows(sql: Writer, top: Top) -> str:
    if not top.is_percent:
        return sql.number(top.amount)
    # In whole numbers until the one division, so that 7% of 50 rows is rounded up.
    above, below = (Fraction(str(top.amount)) / 100).as_integer_ratio()
    rows = f"{sql.number(2 * above)} * count(*) OVER ()"
    return f"({rows} + {sql.number(below)}) / {sql.number(2 * below)}"
