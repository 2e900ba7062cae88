"""Whom to select: a cutoff, then a budget and a top N."""

from collections.abc import Iterable
from dataclasses import dataclass

from tenfold.arrays import BoolArray, FloatArray
from tenfold.decisions.budget import affordable, is_affordable, rows_within
from tenfold.decisions.lots import Choice, Lot, best
from tenfold.decisions.payoff import Campaign, Payoff
from tenfold.decisions.prices import Prices
from tenfold.decisions.sharing import Candidates, Crowd, Limits, find_limits
from tenfold.decisions.top import Top


@dataclass(frozen=True)
class Rule:
    payoff: Payoff | None = None
    cutoff: float | None = None
    """The least merit that is selected. None is the payoff's break-even point."""
    top: Top | None = None

    @property
    def budget(self) -> float | None:
        return self.payoff.budget if isinstance(self.payoff, Campaign) else None

    def cutoff_for(self, prices: Prices) -> float:
        return prices.break_even if self.cutoff is None else self.cutoff

    def select(self, probabilities: FloatArray, prices: Prices, allowed: BoolArray) -> BoolArray:
        """The rows of a real list to act on. Of rows that tie at a limit, the earlier are taken."""
        lot = Lot(0, probabilities, prices, allowed)
        return self.choice([lot], len(probabilities))(lot)

    def choice(self, lots: Iterable[Lot], height: int) -> Choice:
        """The same for a list of `height` rows in lots, which are gone through several times."""

        def pays(lot: Lot) -> BoolArray:
            return lot.allowed & (lot.merits >= self.cutoff_for(lot.prices))

        def capped(choice: Choice) -> Choice:
            return choice if self.top is None else best(lots, choice, self.top.rows_of(height))

        choice = capped(pays)
        if self.budget is None or is_affordable(lots, choice, self.budget):
            return choice
        return capped(affordable(lots, pays, self.budget))

    def share_out(
        self, probabilities: FloatArray, prices: Prices, people: FloatArray, passed: BoolArray
    ) -> FloatArray:
        """The share selected of the `people` that each row stands for, of rows past the cutoff.

        Rows that tie at a limit share what is left pro rata.
        """
        rows = Candidates(prices.merits(probabilities), prices, people, passed)
        return rows.shares(self.limits(rows, float(people.sum())))

    def limits(self, crowd: Crowd, population: float) -> Limits:
        """Where the top N and the budget end a list of candidates that stand for `population`."""
        most_people = None if self.top is None else self.top.rows_of(round(population))
        return find_limits(crowd, most_people, self._spendable)

    @property
    def _spendable(self) -> float | None:
        """The budget, without a remainder that pays for no whole contact."""
        cost = self.payoff.contact_cost if isinstance(self.payoff, Campaign) else 0
        if self.budget is None or isinstance(cost, str) or not cost:
            return self.budget
        return min(self.budget, rows_within(self.budget, cost) * cost)
