"""What a model's choices on a long table come to, by entry."""

from dataclasses import dataclass, replace

import numpy as np

from tenfold.arrays import FloatArray
from tenfold.evaluation.census import Descent, Ladder
from tenfold.evaluation.forecast import ladder_depths
from tenfold.evaluation.long.claims import Claims
from tenfold.evaluation.long.merging import Merged
from tenfold.evaluation.long.parts import Parts
from tenfold.evaluation.long.rows import Rows
from tenfold.evaluation.long.selecting import Selector
from tenfold.evaluation.long.sorting import sort
from tenfold.evaluation.money_curve import SHARES, at_one_price, per_head
from tenfold.evaluation.selection import Chosen
from tenfold.evaluation.stakes import Action
from tenfold.metrics import ThresholdTable
from tenfold.metrics.curves import rows_around
from tenfold.metrics.running import Running, Scored


@dataclass(frozen=True)
class AmongClasses:
    claims: Claims
    costs: FloatArray

    def choose(self, rows: Rows) -> Chosen:
        claims = self.claims
        said = claims.acted_on(rows) if claims.recalibration.is_stated else claims.values(rows)
        return Chosen.among_classes(said, rows.classes, self.costs)

    def action(self, merged: Merged, chosen: Chosen, _: ThresholdTable | None) -> Action:
        return merged.stakes.among_classes(chosen)


@dataclass(frozen=True)
class DownAList:
    selector: Selector

    def choose(self, rows: Rows) -> Chosen:
        chosen, real = self.selector.choose(rows), rows.real
        shares = chosen.shares[:, 1]
        amounts: dict[str, FloatArray] = {
            "revenue": shares * rows.actual * real.revenue,
            "outlay": shares * real.cost,
        }
        if self.selector.selection.rule.payoff:
            amounts["gained"] = shares * real.expected(rows.actual)
        return replace(chosen, amounts=amounts)

    def action(self, merged: Merged, chosen: Chosen, scores: ThresholdTable | None) -> Action:
        """`chosen` is by entry, and `scores` is the table of the model's scores if it has any."""
        stakes, selection = merged.stakes, self.selector.selection
        assert stakes.offered is not None
        cutoff = selection.cutoff(chosen, stakes.offered)
        running, ladder, amounts = self._per_head(merged, scores), None, {}
        if stakes.terms.payoff:
            amounts = stakes.paid(chosen.amounts["gained"], chosen.shares[:, 1])
            if not (chosen.limited or stakes.terms.floors) and self.selector.claims.level is None:
                ladder = self._ladder(merged.parts, running, cutoff)
        descent = Descent(running, ladder)
        return Action(chosen.shares, amounts, selection.rule, None, cutoff, chosen.limited, descent)

    def _per_head(self, merged: Merged, scores: ThresholdTable | None) -> Running:
        real, weight = merged.stakes.real, float(merged.entries.weights.sum())
        assert real is not None
        if scores is not None and not real.per_row:
            return at_one_price(scores, real)

        def scored(rows: Rows) -> Scored:
            amounts = per_head(rows.weights / weight, rows.actual, rows.real)
            return self.selector.ranking(rows), amounts

        stretches = sort(merged.parts, scored).stretches()
        return Running.joined([each.take(rows_around(each.sums[0], SHARES)) for each in stretches])

    def _ladder(self, parts: Parts, running: Running, cutoff: float) -> Ladder:
        known, heads = running.cutoffs[1:], running.sums[0, 1:]
        depths = ladder_depths(float(heads[known >= cutoff].max(initial=0)))
        tried = known.take(np.searchsorted(heads, depths), mode="clip")
        cutoffs = np.unique(np.append(tried, [cutoff, known[-1]]))[::-1]

        def count(rows: Rows) -> dict[str, FloatArray]:
            ranking, gains = self.selector.ranking(rows), rows.real.expected(rows.actual)
            people = rows.weights * self.selector.people_per_weight
            own = Ladder.of(cutoffs, ranking, people, gains, rows.blocks(), rows.setting.blocks)
            return {"gains": own.gains, "people": own.people}

        return Ladder(cutoffs, **parts.total(count))


def find_actor(merged: Merged, claims: Claims) -> AmongClasses | DownAList | None:
    target = merged.entries.target
    if target.task == "binary":
        return DownAList(Selector.of(merged, claims))
    if target.task == "multiclass":
        return AmongClasses(claims, merged.stakes.costs)
    return None
