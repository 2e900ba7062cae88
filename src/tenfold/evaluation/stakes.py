"""What each model's answers would have led to, on the rows that tested it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.decisions import Prices, Rule, class_costs, read_amounts
from tenfold.errors import TenfoldError
from tenfold.evaluation.census import Descent
from tenfold.evaluation.measuring import entry_weights
from tenfold.evaluation.predictions import Predictions
from tenfold.evaluation.selection import Chosen, Scale, Selection
from tenfold.evaluation.terms import Terms
from tenfold.metrics import ThresholdTable, threshold_table
from tenfold.metrics.figure import dot
from tenfold.splits import partition
from tenfold.tables import Dataset, Table

_PARTS = 10
_TELLING_ROWS = 10
_NO_SCORES = Scale()


@dataclass(frozen=True)
class Action:
    """One model's choices, entry by entry."""

    choices: FloatArray
    amounts: dict[str, FloatArray]
    rule: Rule
    ranking: FloatArray | None = None
    """For two classes: what the rows are ordered by, on the scale that users see."""
    cutoff: float | None = None
    """The least of `ranking` that is selected."""
    limited: bool = False
    """Whether a budget or a top N ended the list before the cutoff did."""
    descent: Descent | None = None
    """Takes the place of `ranking` where entries are merged rows."""


@dataclass(frozen=True)
class Stakes:
    terms: Terms
    entries: Predictions
    """The tested entries, with no outputs yet."""
    population: float
    offered: Prices | None
    """The prices known when choosing, where there are two classes."""
    real: Prices | None
    """The same, but with what responders really spent."""
    seed: int

    @classmethod
    def of(
        cls,
        terms: Terms,
        entries: Predictions,
        dataset: Dataset,
        *,
        population: float,
        seed: int,
        predicted_spend: FloatArray | None = None,
    ) -> Self:
        """`entries.rows` are positions in `dataset`."""
        offered = real = None
        if dataset.target.task == "binary":
            spent = read_spend(terms, dataset.table, dataset.actual)
            real = offered = read_prices(terms, dataset, spent).take(entries.rows)
            if spent is not None:
                if predicted_spend is None:
                    responded = dataset.actual == 1
                    mean = np.average(spent[responded], weights=dataset.weights[responded])
                    predicted_spend = np.asarray(mean)
                priced = Prices.of(terms.payoff, dataset.target, dataset.table, predicted_spend)
                offered = Prices(priced.revenue, real.cost, real.idle_costs)
        return cls(terms, entries, population, offered, real, seed)

    @cached_property
    def people(self) -> FloatArray:
        """How much of the population each entry stands for."""
        weights = entry_weights(self.entries)
        people: FloatArray = weights * (self.population / weights.sum())
        return people

    @property
    def costs(self) -> FloatArray:
        return class_costs(self.terms.payoff, self.entries.target)

    @property
    def uncut(self) -> Self:
        """For the baseline, to which a cutoff on the user's scores means nothing."""
        return replace(self, terms=replace(self.terms, cutoff=None))

    @cached_property
    def parts(self) -> IntArray:
        """For cross-fitting: what is paid on the entries of one part is learned from the others."""
        return self.blocks(_PARTS)

    def blocks(self, count: int) -> IntArray:
        """Entries dealt into blocks with the same mix of classes. A row stays in one block."""
        entries = self.entries
        units = entries.rows if entries.groups is None else entries.groups
        classes = entries.actual.astype(np.int64)
        return partition(len(units), count, classes=classes, groups=units, seed=self.seed)

    def act(
        self,
        probabilities: FloatArray,
        *,
        scores: FloatArray | None = None,
        scale: Scale = _NO_SCORES,
        unseen: FloatArray | None = None,
    ) -> Action:
        """Choose by calibrated probabilities, or among more than two classes by labels too.

        `scores` are those that the user brought. Where the probabilities were calibrated on these
        very rows, `unseen` holds cross-fitted ones, which decide what is earned.
        """
        if (prices := self.offered) is None:
            actual = self.entries.actual.astype(np.intp)
            return self.among_classes(Chosen.among_classes(probabilities, actual, self.costs))
        merits = prices.merits(np.ascontiguousarray(probabilities[:, 1]))
        scores = merits if scores is None else scores
        rule = self._rule(merits)
        selection = Selection(rule, scale)
        rows = selection.candidates(merits, scores, prices, self.people)
        chosen = selection.choose(rows, scores, rule.limits(rows, self.population))
        earning = chosen.shares[:, 1]
        if self.terms.payoff and scale.cutoff is None:
            held_out = merits if unseen is None else prices.merits(unseen[:, 1])
            fair = replace(rows, passed=self._passed_unseen(held_out, prices, rule))
            if (fair.passed != rows.passed).any():
                earning = fair.shares(rule.limits(fair, self.population))
        ranking, cutoff = selection.ranking(rows, scores), selection.cutoff(chosen, prices)
        return Action(chosen.shares, self.amounts(earning), rule, ranking, cutoff, chosen.limited)

    def among_classes(self, chosen: Chosen) -> Action:
        payoff = self.terms.payoff
        return Action(
            chosen.shares, {"cost": chosen.amounts["cost"]} if payoff else {}, Rule(payoff)
        )

    def rule(self, table: Callable[[], Iterable[ThresholdTable]], positives: float) -> Rule:
        """`table` counts the rows by merit, with `positives` among them."""
        assert self.offered is not None
        terms = self.terms
        return Rule(terms.payoff, terms.least_merit(self.offered, table, positives), terms.top)

    def amounts(self, selected: FloatArray) -> dict[str, FloatArray]:
        """What came of selecting these shares of the entries."""
        if self.terms.payoff is None or self.real is None:
            return {}
        return self.paid(selected * self.real.expected(self.entries.actual), selected)

    def paid(self, gained: FloatArray, selected: FloatArray) -> dict[str, FloatArray]:
        """From what each entry has gained over being left alone."""
        assert self.real is not None
        actual, campaign = self.entries.actual, self.terms.campaign
        if campaign:
            return {"profit": gained * self.population - campaign.fixed_cost * selected.any()}
        return {"cost": np.where(actual == 1, *self.real.idle_costs[::-1]) - gained}

    def _rule(self, merits: FloatArray, among: BoolArray | slice = slice(None)) -> Rule:
        def whole() -> list[ThresholdTable]:
            return [threshold_table(actual == 1, merits[among], weights=people, positive=True)]

        actual, people = self.entries.actual[among], self.people[among]
        return self.rule(whole, float(dot(people, actual)))

    def _passed_unseen(self, merits: FloatArray, prices: Prices, rule: Rule) -> BoolArray:
        """A cutoff that was read from outcomes must not be read from those that it is paid on."""
        if not self.terms.floors or rule.cutoff == np.inf:
            return merits >= rule.cutoff_for(prices)
        cutoffs = [self._rule(merits, self.parts != part).cutoff for part in range(_PARTS)]
        passed: BoolArray = merits >= np.array(cutoffs)[self.parts]
        return passed


def read_spend(terms: Terms, table: Table, actual: FloatArray) -> FloatArray | None:
    """What each responder spent, and 0 for the others, whose cells may hold anything."""
    if terms.campaign is None or terms.campaign.spend is None:
        return None
    spent, responded = np.zeros(len(actual)), actual == 1
    spent[responded] = read_amounts(table.take(responded), terms.campaign.spend, "--spend")
    return spent


def read_prices(terms: Terms, dataset: Dataset, spent: FloatArray | None) -> Prices:
    prices = Prices.of(terms.payoff, dataset.target, dataset.table, spent)
    check_prices(terms, prices, dataset.actual)
    return prices


def check_prices(terms: Terms, prices: Prices, actual: FloatArray) -> None:
    revenue = terms.campaign.revenue if terms.campaign else None
    if isinstance(revenue, str):
        of_others = prices.revenue[actual == 0]
        if len(of_others) >= _TELLING_ROWS and not of_others.any():
            raise TenfoldError(
                f'--revenue "{revenue}" is 0 for everyone who did not respond, so it is not known '
                f'before the contact. Give it as --spend "{revenue}" instead.'
            )
    if prices.per_row and terms.cutoff is not None:
        raise TenfoldError(
            "With prices in columns, rows are chosen by expected profit. Leave out --cutoff."
        )
