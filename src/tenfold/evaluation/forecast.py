"""What acting on the winner is expected to bring, allowing for how it was chosen."""

from collections.abc import Mapping
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.decisions import Decision
from tenfold.evaluation.census import Ladder
from tenfold.evaluation.measuring import differences, measure, metric_by_part
from tenfold.evaluation.predictions import Output, Predictions
from tenfold.evaluation.stakes import Action, Stakes
from tenfold.metrics import METRICS, Estimate
from tenfold.metrics.distributions import critical_value
from tenfold.metrics.estimate import LEVEL
from tenfold.metrics.figure import dot
from tenfold.metrics.sampling import renumbered

_RESAMPLES = 500
_FEWEST_BLOCKS, _MOST_BLOCKS = 5, 50
_NOTHING = Estimate(0.0, 0.0, 0.0)
_ERRORS_WIDE = 2 * critical_value()


def ladder_depths(depth: float) -> FloatArray:
    """The shares of the rows at which other cutoffs are tried, finer around the chosen `depth`."""
    return np.append(np.linspace(0, 1, 101), np.minimum(np.linspace(0, 3, 91) * depth, 1))


def _product(first: FloatArray | IntArray, second: FloatArray) -> FloatArray:
    """Without BLAS, whose threads would spin on and take a core from the measuring that follows."""
    return np.asarray(np.einsum("ij,jk->ik", first.astype(float), second))


class Forecast:
    """Resamples blocks of held-out entries, which costs nothing beside resampling rows."""

    def __init__(self, stakes: Stakes, predictions: Predictions) -> None:
        self._stakes, self._predictions = stakes, predictions
        rarest = min(filter(None, np.bincount(predictions.actual.astype(np.int64))))
        wanted = stakes.blocks(int(np.clip(rarest, _FEWEST_BLOCKS, _MOST_BLOCKS)))
        self._blocks = renumbered(wanted)
        self._sizes = np.bincount(self._blocks, stakes.people)
        count = len(self._sizes)
        random = np.random.default_rng(stakes.seed)
        self._drawn = random.multinomial(count, np.full(count, 1 / count), _RESAMPLES)

    def decide(self, best: str, action: Action, metric: str, rivals: list[str]) -> Decision:
        """`rivals` are all the models that `metric` could have chosen, the best among them."""
        stakes = self._stakes
        decision = self._reach(action)
        if (money := stakes.terms.money) is None:
            return decision
        optimism = self._optimism(best, metric, money, rivals)
        earned = action.amounts[money] - optimism
        decision = replace(decision, leads=self._leads(best, money))
        if money == "cost":
            if decision.share in (0, 1):
                # One answer for all costs what it costs, whichever model gave it.
                earned = stakes.amounts(np.full(len(earned), decision.share))[money]
            return replace(decision, cost=self._means(money, {"": earned})[""])
        everyone = stakes.amounts(np.ones(len(earned)))[money]
        if decision.share == 1:
            earned = everyone
        found = self._means(money, {"best": earned, "all": everyone, "gain": earned - everyone})
        profit, all_in = found["best"], found["all"]
        decision = replace(decision, contact_everyone=all_in)
        if decision.share and profit.value > 0:
            error = (profit.high - profit.low) / _ERRORS_WIDE
            risk = NormalDist().cdf(-profit.value / error) if error else 0.0
            gain = found["gain"]
            return replace(decision, profit=profit, gain_over_everyone=gain, chance_of_loss=risk)
        return Decision(
            stakes.population,
            cutoff=np.inf,
            cutoff_on=decision.cutoff_on,
            share=0.0,
            recall=0.0,
            run=False,
            profit=_NOTHING,
            profit_if_run=profit if decision.share else None,
            chance_of_loss=0.0,
            contact_everyone=all_in,
            gain_over_everyone=Estimate(-all_in.value, -all_in.high, -all_in.low),
        )

    def _reach(self, action: Action) -> Decision:
        stakes = self._stakes
        if stakes.offered is None:
            return Decision(stakes.population)
        contacted, actual = stakes.people * action.choices[:, 1], stakes.entries.actual
        reached, positives = float(dot(contacted, actual)), float(dot(stakes.people, actual))
        decision = Decision(
            stakes.population,
            cutoff=action.cutoff if contacted.any() else np.inf,
            cutoff_on="expected_profit" if stakes.offered.per_row else "probability",
            share=round(float(contacted.sum() / stakes.people.sum()), 12),
            precision=reached / float(contacted.sum()) if contacted.any() else None,
            recall=reached / positives if positives else None,
        )
        is_free = stakes.terms.payoff and not (action.limited or stakes.terms.floors)
        return self._with_ranges(decision, action) if is_free and decision.share else decision

    def _with_ranges(self, decision: Decision, action: Action) -> Decision:
        """The cutoffs that these rows cannot show to earn less than the chosen one."""
        assert decision.cutoff is not None
        ladder = self._ladder(action, decision.cutoff)
        cutoffs, earned = ladder.cutoffs, _product(self._drawn, ladder.gains).cumsum(axis=1)
        chosen = int(np.searchsorted(-cutoffs, -decision.cutoff))
        as_good = np.quantile(earned - earned[:, [chosen]], (1 + LEVEL) / 2, axis=0) >= 0
        first, last = np.flatnonzero(as_good)[[0, -1]]
        shares = ladder.people.cumsum() / self._stakes.population
        return replace(
            decision,
            cutoff_range=(float(cutoffs[last]), float(cutoffs[first])),
            share_range=(float(shares[first]), min(1.0, float(shares[last]))),
        )

    def _ladder(self, action: Action, cutoff: float) -> Ladder:
        stakes, ranking, count = self._stakes, action.ranking, len(self._sizes)
        if action.descent and (ladder := action.descent.ladder):
            assert stakes.entries.groups is not None
            holds = np.zeros((count, len(ladder.gains)))
            holds[self._blocks, stakes.entries.groups] = 1
            return replace(ladder, gains=_product(holds, ladder.gains))
        assert ranking is not None
        assert stakes.real is not None
        depths = ladder_depths(float(np.mean(ranking >= cutoff)))
        quantiles = np.sort(ranking)[np.rint((1 - depths) * (len(ranking) - 1)).astype(np.int64)]
        cutoffs = np.unique(np.append(quantiles, cutoff))[::-1]
        gains = stakes.real.expected(stakes.entries.actual)
        return Ladder.of(cutoffs, ranking, stakes.people, gains, self._blocks, count)

    def _optimism(self, best: str, metric: str, money: str, rivals: list[str]) -> float:
        """How much of the winner's amount is the luck that made it win.

        The winner is chosen anew on each resample and paid on the blocks left out. Paying the real
        winner on the same blocks, and taking the difference, removes the noise that they share.
        """
        if len(rivals) < 2 or metric == "mdl":
            return 0.0
        merits = self._by_block(metric, rivals)
        merits = merits if METRICS[metric].higher_is_better else -merits
        merits[:, np.isnan(merits).any(axis=0)] = 0
        winners = _product(self._drawn * self._sizes, merits.T).argmax(axis=1)
        left_out = (self._drawn == 0) * self._sizes
        paid = _product(left_out, self._by_block(money, rivals).T)
        luck = paid[:, rivals.index(best)] - paid[np.arange(_RESAMPLES), winners]
        mean = float(luck.sum() / (left_out.sum() or 1))
        # A winner by another metric may earn less than its rivals. That is no cause to claim more.
        return max(mean, 0.0) if METRICS[money].higher_is_better else min(mean, 0.0)

    def _by_block(self, metric: str, models: list[str]) -> FloatArray:
        values = metric_by_part(self._predictions, metric, self._blocks)
        return np.array([values[model] for model in models])

    def _means(self, money: str, amounts: Mapping[str, FloatArray]) -> dict[str, Estimate]:
        outputs = {name: Output(amounts={money: each}) for name, each in amounts.items()}
        found = measure(replace(self._predictions, outputs=outputs), seed=self._stakes.seed)
        return {name: metrics[money] for name, metrics in found.items()}

    def _leads(self, best: str, money: str) -> dict[str, Estimate]:
        leads = {}
        for pair in differences(self._predictions, money).iter_rows(named=True):
            if best in (pair["a"], pair["b"]):
                sign = 1 if (pair["a"] == best) == (money == "profit") else -1
                bounds = sorted([sign * pair["low"], sign * pair["high"]])
                other = pair["b"] if pair["a"] == best else pair["a"]
                leads[other] = Estimate(sign * pair["value"], *bounds)
        return leads
