"""What acting on a row earns or costs."""

import math
from collections.abc import Mapping, Sized
from dataclasses import dataclass
from typing import TypeAlias

from tenfold.decisions.top import Top
from tenfold.errors import TenfoldError
from tenfold.tables import Source

Price: TypeAlias = float | str
"""An amount for every row, or the name of the column that holds each row's."""


@dataclass(frozen=True)
class Payoff:
    """Make one with `campaign`, `errors` or `matrix`."""

    @staticmethod
    def campaign(
        *,
        revenue: Price | None = None,
        contact_cost: Price = 0.0,
        fixed_cost: float = 0.0,
        population: float | None = None,
        budget: float | None = None,
        top: int | str | None = None,
        success_rate: float = 1.0,
        spend: str | None = None,
        base_rate: float | None = None,
    ) -> "Campaign":
        """A contact costs `contact_cost`; a response earns `revenue`, or what was in `spend`."""
        return Campaign(
            revenue,
            contact_cost,
            fixed_cost,
            population,
            budget,
            Top.of(top),
            success_rate,
            spend,
            base_rate,
        )

    @staticmethod
    def errors(*, cost_fp: Price = 1.0, cost_fn: Price = 1.0) -> "ErrorCosts":
        """Selecting a negative row costs `cost_fp`, and missing a positive one `cost_fn`."""
        return ErrorCosts(cost_fp, cost_fn)

    @staticmethod
    def matrix(costs: Source | Mapping[object, Mapping[object, float]]) -> "CostMatrix":
        """A table whose rows are actual classes, or `{actual: {predicted: cost}}`."""
        from tenfold.decisions.cost_matrix import read_matrix

        return read_matrix(costs)

    @property
    def prices(self) -> dict[str, Price]:
        """What may differ from row to row, by its option."""
        return {}


@dataclass(frozen=True)
class Campaign(Payoff):
    revenue: Price | None
    contact_cost: Price
    fixed_cost: float
    population: float | None
    budget: float | None
    """The most that the contacts may cost. The fixed cost is not part of it."""
    top: Top | None
    success_rate: float
    spend: str | None
    base_rate: float | None

    def __post_init__(self) -> None:
        if self.revenue is None and self.spend is None:
            raise TenfoldError(
                "A campaign needs to know what a response earns. Give --revenue, or --spend with "
                "the column of what responders spent."
            )
        if self.revenue is not None and self.spend is not None:
            raise TenfoldError("--revenue and --spend both say what a response earns. Give one.")
        _check_prices(self.prices)
        _check_amount("--fixed-cost", self.fixed_cost)
        if self.budget is not None:
            _check_amount("--budget", self.budget)
        if self.population is not None and not 1 <= self.population < math.inf:
            raise TenfoldError(f"--population is {self.population:g}. Give 1 or more.")
        check_base_rate(self.base_rate)
        if not 0 < self.success_rate <= 1:
            raise TenfoldError(
                f"--success-rate is {self.success_rate:g}. Give a share above 0 and at most 1, "
                "such as 0.3 for 30%."
            )

    @property
    def budgets_by_row(self) -> bool:
        """Under a budget, contacts of different costs are not taken in the order of the list."""
        return self.budget is not None and isinstance(self.contact_cost, str)

    @property
    def prices(self) -> dict[str, Price]:
        revenue = {} if self.revenue is None else {"--revenue": self.revenue}
        return {**revenue, "--contact-cost": self.contact_cost}


@dataclass(frozen=True)
class ErrorCosts(Payoff):
    cost_fp: Price
    cost_fn: Price

    def __post_init__(self) -> None:
        _check_prices(self.prices)
        if self.cost_fp == 0 == self.cost_fn:
            raise TenfoldError("--cost-fp and --cost-fn are both 0. Give one of them a cost.")

    @property
    def prices(self) -> dict[str, Price]:
        return {"--cost-fp": self.cost_fp, "--cost-fn": self.cost_fn}


@dataclass(frozen=True)
class CostMatrix(Payoff):
    actual: tuple[str, ...]
    predicted: tuple[str, ...]
    costs: tuple[tuple[float, ...], ...]
    """Actual classes by predicted ones."""


def check_payoff(payoff: Payoff | None) -> None:
    if payoff is not None and not isinstance(payoff, Campaign | ErrorCosts | CostMatrix):
        raise TenfoldError("Make payoff= with Payoff.campaign, Payoff.errors or Payoff.matrix.")


def check_probability_cutoff(cutoff: float | None) -> None:
    """An infinite one selects everybody or nobody."""
    if cutoff is not None and not (0 <= cutoff <= 1 or math.isinf(cutoff)):
        raise TenfoldError(f"--cutoff is {cutoff:g}. Give a probability, such as 0.2 for 20%.")


def check_base_rate(rate: float | None) -> None:
    if rate is not None and not 0 < rate < 1:
        raise TenfoldError(f"--base-rate is {rate:g}. Give a share, such as 0.05 for 5%.")


def _check_prices(prices: Mapping[str, Price]) -> None:
    for option, price in prices.items():
        if not isinstance(price, str):
            _check_amount(option, price)


def _check_amount(option: str, amount: float) -> None:
    if isinstance(amount, Sized):
        raise TenfoldError(
            f"{option} is a {type(amount).__name__}. Give one number, or where it may differ by "
            "row, the name of a column."
        )
    if not 0 <= amount < math.inf:
        raise TenfoldError(f"{option} is {amount:g}. Give an amount of 0 or more, without a minus.")
