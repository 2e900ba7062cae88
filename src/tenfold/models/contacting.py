"""From the probabilities of a real list to the rows that are contacted."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Self

import numpy as np

from tenfold.arrays import BoolArray, FloatArray
from tenfold.decisions import Campaign, CostMatrix, Payoff, Rule, Top
from tenfold.decisions.lots import Choice, Lot, best
from tenfold.decisions.ordering import Places, places_of
from tenfold.decisions.payoff import check_base_rate, check_payoff, check_probability_cutoff
from tenfold.errors import TenfoldError
from tenfold.models.model import Model
from tenfold.tables.shelf import Shelf


def rule_for(model: Model, payoff: Payoff | None, **limits: Any) -> Rule:
    """The model's rule under new prices, and under options that only two classes can take."""
    task = model.target.task
    check_payoff(payoff)
    if task == "binary":
        check_probability_cutoff(limits["cutoff"])
        model.spender_for(payoff)
        check_base_rate(limits["base_rate"])
        top = Top.of(limits["top"])
        return _overridden(model.rule, payoff, top, limits["budget"], limits["cutoff"])
    payoff = payoff or model.rule.payoff
    unusable = [f"--{name.replace('_', '-')}" for name, each in limits.items() if each is not None]
    if payoff is not None and not (isinstance(payoff, CostMatrix) and task == "multiclass"):
        unusable.append("A price")
    if unusable and task == "segments":
        raise TenfoldError(
            f"{unusable[0]} chooses rows for one of two classes, but this model sorts rows into "
            'segments. Leave it out, and choose rows by the new column "segment".'
        )
    if unusable:
        raise TenfoldError(
            f'{unusable[0]} chooses rows for one of two classes, and "{model.target.name}" does '
            "not have two. Leave it out; `score --ranked` puts the highest first."
        )
    return Rule(payoff)


def _overridden(
    saved: Rule, payoff: Payoff | None, top: Top | None, budget: float | None, cutoff: float | None
) -> Rule:
    """The saved rule under new prices, limits or cutoff.

    A new limit replaces the saved limits, so an infinite budget lifts them.
    """
    if (payoff, top, budget, cutoff) == (None,) * 4:
        return saved
    # "Contact nobody" was advice under the saved terms, and does not outlast them.
    rule = replace(saved, cutoff=None) if saved.cutoff == np.inf else saved
    if payoff is not None:
        rule = Rule(payoff, None, payoff.top if isinstance(payoff, Campaign) else None)
    if budget is not None and not isinstance(rule.payoff, Campaign):
        raise TenfoldError(
            "--budget needs prices, and this model was saved without a campaign. "
            "Give --revenue and --contact-cost too, or use --top."
        )
    if top is not None or budget is not None:
        rule = replace(rule, top=top or (rule.top if payoff else None))
        if isinstance(rule.payoff, Campaign) and (budget is not None or payoff is None):
            finite = None if budget == np.inf else budget
            rule = replace(rule, payoff=replace(rule.payoff, budget=finite))
    if top is not None and payoff is None and budget is None:
        rule = replace(rule, cutoff=-np.inf)
    return rule if cutoff is None else replace(rule, cutoff=cutoff)


@dataclass(frozen=True)
class Contacts:
    """Whom a rule selects from a list, less any control group."""

    rule: Rule
    lots: Iterable[Lot]
    marks: Iterable[dict[str, BoolArray]]
    """For each lot: `selected`, and where they were asked for, `excluded` and `control`."""

    @classmethod
    def of(
        cls,
        rule: Rule,
        lots: Iterable[Lot],
        height: int,
        excludes: bool,
        control: Top | None,
        seed: int,
    ) -> Self:
        chosen = rule.choice(lots, height)
        held_back = None if control is None else _control(lots, chosen, control, seed)

        def marked(lot: Lot) -> dict[str, BoolArray]:
            marks = {"selected": chosen(lot)} | ({"excluded": ~lot.allowed} if excludes else {})
            if held_back is not None:
                marks["control"] = held_back(lot)
                marks["selected"] = marks["selected"] & ~marks["control"]
            return marks

        return cls(rule, lots, Shelf(map(marked, lots)))

    def columns(self) -> Iterator[dict[str, Any]]:
        for lot, marks in zip(self.lots, self.marks, strict=True):
            profits = {"expected_profit": lot.values} if self._campaign else {}
            yield (
                {"probability": lot.probabilities, "selected": marks["selected"]} | profits | marks
            )

    def totals(self) -> dict[str, float]:
        counts: Counter[str] = Counter()
        for marks in self.marks:
            counts.update({name: int(np.count_nonzero(rows)) for name, rows in marks.items()})
        contacts, responses = counts.pop("selected", 0), self._total(lambda lot: lot.probabilities)
        totals = {"contacts": contacts, "responses": responses, **counts}
        if self._campaign:
            fixed = self._campaign.fixed_cost if contacts else 0
            totals["total_contact_cost"] = self._total(lambda lot: lot.costs)
            totals["expected_profit"] = self._total(lambda lot: lot.values) - fixed
        return totals

    @property
    def _campaign(self) -> Campaign | None:
        return self.rule.payoff if isinstance(self.rule.payoff, Campaign) else None

    def _total(self, amounts: Callable[[Lot], FloatArray]) -> float:
        """Over the selected rows, and exact, so that the size of a batch changes no digit."""
        pairs = zip(self.lots, self.marks, strict=True)
        parts = (amounts(lot)[marks["selected"]].tolist() for lot, marks in pairs)
        return math.fsum(chain.from_iterable(parts))


def _control(lots: Iterable[Lot], chosen: Choice, size: Top, seed: int) -> Choice:
    """A random part of the chosen rows. Each row's draw follows from its position alone."""

    def drawn(lot: Lot) -> Places:
        random = np.random.Generator(np.random.PCG64(seed).advance(lot.above))
        return places_of(random.random(len(lot.allowed)), lot.positions)

    count = sum(int(np.count_nonzero(chosen(lot))) for lot in lots)
    return best(lots, chosen, size.rows_of(count), drawn)
