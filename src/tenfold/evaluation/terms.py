"""What the user asks of the decision, checked against the target."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.decisions import (
    Campaign,
    ErrorCosts,
    Floors,
    Payoff,
    Prices,
    Top,
    class_costs,
)
from tenfold.decisions.payoff import check_base_rate, check_payoff
from tenfold.errors import TenfoldError
from tenfold.metrics import ThresholdTable
from tenfold.models.combined import odds_shift
from tenfold.tables import Dataset, Target


@dataclass(frozen=True)
class Terms:
    payoff: Payoff | None
    top: Top | None
    cutoff: float | None
    floors: Floors
    base_rate: float | None

    @classmethod
    def of(
        cls,
        payoff: Payoff | None,
        top: int | str | None,
        cutoff: float | None,
        floors: Floors,
        base_rate: float | None,
    ) -> Self:
        check_payoff(payoff)
        check_base_rate(base_rate)
        if cutoff is not None and (floors or np.isnan(cutoff)):
            raise TenfoldError("Give --cutoff a number, and no --min-precision or --min-recall.")
        if isinstance(payoff, Campaign):
            return cls(
                payoff, Top.of(top) or payoff.top, cutoff, floors, base_rate or payoff.base_rate
            )
        return cls(payoff, Top.of(top), cutoff, floors, base_rate)

    @property
    def campaign(self) -> Campaign | None:
        return self.payoff if isinstance(self.payoff, Campaign) else None

    @property
    def money(self) -> str | None:
        """The metric that the payoff is measured by."""
        return None if self.payoff is None else "profit" if self.campaign else "cost"

    @property
    def asks_for_decision(self) -> bool:
        return bool(self.payoff or self.top or self.floors or self.cutoff is not None)

    @property
    def reserved(self) -> dict[str, str]:
        """Columns that are known only after the outcome."""
        spend = self.campaign.spend if self.campaign else None
        return {spend: "is what responders spent (--spend)"} if spend else {}

    @property
    def columns(self) -> list[str]:
        """Those that money is read from."""
        prices = self.payoff.prices.values() if self.payoff else ()
        return [*(price for price in prices if isinstance(price, str)), *self.reserved]

    def check(self, target: Target) -> None:
        given = {
            "A campaign": self.campaign,
            "--cost-fp or --cost-fn": self.payoff if isinstance(self.payoff, ErrorCosts) else None,
            "--cost-matrix": self.payoff if target.task == "regression" else None,
            "--top": self.top,
            "--cutoff": self.cutoff,
            "--min-precision or --min-recall": self.floors or None,
            "--base-rate": self.base_rate,
        }
        needing = [option for option, value in given.items() if value is not None]
        if needing and target.task != "binary":
            held = f"has {len(target.classes)} classes" if target.classes else "is a number"
            other = ", or give costs with --cost-matrix" if target.classes else ""
            raise TenfoldError(
                f'{needing[0]} needs a target of two classes, and "{target.name}" {held}. '
                f"Leave it out{other}."
            )
        class_costs(self.payoff, target)

    def least_merit(
        self, prices: Prices, table: Callable[[], Iterable[ThresholdTable]], positives: float
    ) -> float | None:
        """The rule's cutoff. `table` counts the rows by merit, and is only made for floors."""
        if self.floors:
            return self.floors.cutoff(
                table(), positives, prices.break_even if self.payoff else None
            )
        if self.cutoff is None and self.top and not self.payoff:
            return -np.inf
        return self.cutoff

    def weights(self, dataset: Dataset) -> FloatArray:
        """The rows' weights, with positives at their true share where the table is oversampled."""
        factors = self.factors(dataset)
        if factors is None:
            return dataset.weights
        weights: FloatArray = dataset.weights * factors[dataset.actual.astype(np.int64)]
        return weights

    def factors(self, dataset: Dataset) -> FloatArray | None:
        """By class: what undoes oversampling."""
        if self.base_rate is None:
            return None
        found = sample_rate(dataset)
        return np.array([(1 - self.base_rate) / (1 - found), self.base_rate / found])

    def shift(self, dataset: Dataset) -> float:
        """What takes log odds from the table's share of positives to the true one."""
        return 0.0 if self.base_rate is None else odds_shift(sample_rate(dataset), self.base_rate)

    def population(self, dataset: Dataset) -> float:
        weights = dataset.weights
        return self.people(
            dataset.rows_read, None if (weights == 1).all() else float(weights.sum())
        )

    def people(self, rows_read: int, weight: float | None) -> float:
        """By default the rows read, or where they are weighted, the people that they stand for."""
        if self.campaign and self.campaign.population:
            return self.campaign.population
        return rows_read if weight is None else weight


def sample_rate(dataset: Dataset) -> float:
    return float(np.average(dataset.actual, weights=dataset.weights))
