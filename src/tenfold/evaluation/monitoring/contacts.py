"""Who was contacted, who was held back, and whose outcomes can test the model."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tenfold.arrays import BoolArray, FloatArray
from tenfold.decisions import Campaign, Prices, Rule
from tenfold.evaluation.monitoring.batch import Batch
from tenfold.evaluation.monitoring.checks import rescaled
from tenfold.evaluation.monitoring.outcomes import mean_of
from tenfold.metrics import Estimate
from tenfold.models.model import Model

# With so many expected, finding no positive at all is no accident.
_SURELY_SOME = 7


@dataclass(frozen=True)
class Effect:
    """The contacted rows beside the control group. Chance alone has parted the two."""

    contacts_with_outcome: int
    control_with_outcome: int
    contacts_rate: Estimate
    control_rate: Estimate
    difference: Estimate
    extra_positives: Estimate
    """Among all who were contacted."""
    profit: Estimate | None = None
    """What the campaign earned beyond what would have come anyway."""

    @property
    def is_shown(self) -> bool:
        return self.difference.low > 0 or self.difference.high < 0


def difference(first: Estimate, second: Estimate) -> Estimate:
    """Of two independent figures. For two shares, this is Newcombe's interval."""
    value = first.value - second.value
    down = math.hypot(first.value - first.low, second.high - second.value)
    up = math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, value - down, value + up)


@dataclass(frozen=True)
class Contacts:
    """A two-class table with outcomes, as the rule and the columns from `score` divide it."""

    batch: Batch
    rule: Rule
    prices: Prices
    by_rule: FloatArray
    """How much of each row the rule selects. Only a weighted row can be selected in part."""
    recorded: BoolArray | None
    """The `selected` column."""
    control: BoolArray

    @classmethod
    def of(cls, model: Model, rule: Rule, batch: Batch) -> Self:
        spender = model.spender_for(rule.payoff)
        spend = spender.predict(batch.rows)[:, 0] if spender else None
        prices = Prices.of(rule.payoff, model.target, batch.table, spend)
        chances, everyone = batch.answers[:, 1], np.ones(len(batch.weights), bool)
        excluded = batch.flag("excluded", model)
        allowed = everyone if excluded is None else ~excluded
        if (batch.weights == 1).all():
            by_rule = rule.select(chances, prices, allowed).astype(float)
        else:
            passed = allowed & (prices.merits(chances) >= rule.cutoff_for(prices))
            by_rule = np.asarray(rule.share_out(chances, prices, batch.weights, passed), float)
        control = batch.flag("control", model)
        held_back = ~everyone if control is None else control
        return cls(batch, rule, prices, by_rule, batch.flag("selected", model), held_back)

    @property
    def prevents(self) -> bool:
        """Whether a contact is meant to stop the outcome, as an offer to a leaver is."""
        return isinstance(self.rule.payoff, Campaign) and self.rule.payoff.success_rate < 1

    @cached_property
    def contacted(self) -> FloatArray:
        return (self.by_rule if self.recorded is None else self.recorded * 1.0) * ~self.control

    @cached_property
    def listed(self) -> BoolArray:
        return (self.contacted > 0) | self.control

    @property
    def follows_rule(self) -> bool:
        """Whether the list is the rule's own, give or take rows that tie."""
        chosen = self.by_rule > 0
        return bool((self.listed != chosen).sum() <= 0.02 * chosen.sum())

    @cached_property
    def others_unobserved(self) -> bool:
        """Whether "no" has been filled in for those who never had the chance to respond."""
        assert self.batch.actual is not None
        others = ~self.listed & ~np.isnan(self.batch.actual)
        responded = self.batch.actual == 1
        is_surprising = self.batch.answers[others, 1].sum() >= _SURELY_SOME
        return bool(is_surprising and responded.any() and not responded[others].any())

    @cached_property
    def actual(self) -> FloatArray:
        assert self.batch.actual is not None
        return np.where(self.listed | (not self.others_unobserved), self.batch.actual, np.nan)

    def group(self, members: FloatArray | BoolArray) -> tuple[BoolArray, FloatArray]:
        """The members whose outcomes are known, and their weights."""
        known = (members > 0) & ~np.isnan(self.actual)
        return known, (self.batch.weights * members)[known]

    @property
    def people_contacted(self) -> float:
        return float(self.batch.weights @ self.contacted)

    @cached_property
    def effect(self) -> Effect | None:
        groups = self.group(self.contacted), self.group(self.control)
        if not all(rows.any() for rows, _ in groups):
            return None
        rates = [mean_of(self.actual[rows], weights, is_share=True) for rows, weights in groups]
        gap = difference(*rates)
        extra = rescaled(gap, self.people_contacted)
        contacts, control = (int(rows.sum()) for rows, _ in groups)
        return Effect(contacts, control, rates[0], rates[1], gap, extra)

    def testing_weights(self) -> FloatArray:
        """Nothing for a row whose outcome is unknown, or came about otherwise than forecast.

        The list's contacted or held-back rows, whichever are like those forecast, stand for it all.
        """
        weights = self.batch.weights * ~np.isnan(self.actual)
        if self.effect is None:
            return weights * ~self.control if not self.prevents else weights
        like = self.control if self.prevents else self.contacted > 0
        standing = weights * like * (weights[self.listed].sum() / weights[like].sum())
        # Where a contact brings responses, those who had none say nothing of the forecast.
        others_count = self.prevents or not self.effect.is_shown
        tested: FloatArray = np.where(self.listed, standing, weights * others_count)
        return tested
