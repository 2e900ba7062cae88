"""Any payoff for two classes, as what selecting a row costs and what a positive one brings."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.decisions.cost_matrix import class_costs
from tenfold.decisions.payoff import Campaign, ErrorCosts, Payoff, Price
from tenfold.errors import TenfoldError
from tenfold.tables import Table, Target

_AMOUNT = re.compile(r"\W*\d[\d\W]*")


@dataclass(frozen=True)
class Prices:
    """Each is one amount for all rows, or one per row."""

    revenue: FloatArray
    cost: FloatArray
    idle_costs: tuple[FloatArray, FloatArray]
    """What leaving a negative and a positive row alone costs."""

    @classmethod
    def of(
        cls, payoff: Payoff | None, target: Target, table: Table, spend: FloatArray | None = None
    ) -> Self:
        """`spend` is what each row would spend on responding, where the campaign goes by that."""
        zero = np.zeros(())
        read = {o: _read(table, o, p) for o, p in (payoff.prices if payoff else {}).items()}
        if isinstance(payoff, Campaign):
            revenue = read["--revenue"] if spend is None else np.maximum(spend, 0)
            return cls(revenue * payoff.success_rate, read["--contact-cost"], (zero, zero))
        if isinstance(payoff, ErrorCosts):
            false_positive, false_negative = read["--cost-fp"], read["--cost-fn"]
            return cls(false_positive + false_negative, false_positive, (zero, false_negative))
        costs = class_costs(payoff, target)
        extra, saved = costs[0, 1] - costs[0, 0], costs[1, 0] - costs[1, 1]
        if extra < 0 or saved < 0:
            raise TenfoldError(
                "In the cost matrix a right prediction costs more than a wrong one. "
                "Check that its rows and columns name the classes they should."
            )
        return cls(np.asarray(extra + saved), np.asarray(extra), (costs[0, 0], costs[1, 0]))

    @property
    def per_row(self) -> bool:
        return bool(self.revenue.ndim or self.cost.ndim)

    @property
    def break_even(self) -> float:
        """The merit from which selecting a row pays."""
        if self.per_row:
            return 0.0
        return float(self.cost / self.revenue) if self.revenue else np.inf

    def expected(self, probabilities: FloatArray) -> FloatArray:
        """What selecting each row gains over leaving it alone. Outcomes give the real gain."""
        # Rounded, so that a row exactly at break-even is not a hair below it.
        return (probabilities * self.revenue - self.cost).round(10)

    def merits(self, probabilities: FloatArray) -> FloatArray:
        """What rows are ranked by and a cutoff is applied to."""
        return self.expected(probabilities) if self.per_row else probabilities

    def take(self, rows: IntArray) -> Self:
        def taken(amounts: FloatArray) -> FloatArray:
            return amounts[rows] if amounts.ndim else amounts

        idle = (taken(self.idle_costs[0]), taken(self.idle_costs[1]))
        return replace(self, revenue=taken(self.revenue), cost=taken(self.cost), idle_costs=idle)


def _read(table: Table, option: str, price: Price) -> FloatArray:
    if not isinstance(price, str):
        return np.asarray(price, float)
    if _AMOUNT.fullmatch(price) and not table.has(price):
        raise TenfoldError(
            f'{option} is "{price}", which is neither a plain number nor a column of {table.name}. '
            "Write an amount with digits and a decimal point only, such as 1200.5."
        )
    return read_amounts(table, price, option)


def read_amounts(table: Table, column: str, option: str) -> FloatArray:
    """A column of money, in which no row is blank or negative."""
    amounts = table.numbers(column, option)
    for row in np.flatnonzero(~((amounts >= 0) & np.isfinite(amounts)))[:1]:
        value = "blank" if np.isnan(amounts[row]) else f"{amounts[row]:g}"
        raise TenfoldError(
            f'{option} "{column}" is {value} in row {table.row_number(row)} of {table.name}. '
            "Give every row an amount of 0 or more, or leave the row out with --where."
        )
    return amounts
