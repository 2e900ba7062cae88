"""From one model's probabilities to its choices, for all rows or for any part of them."""

from dataclasses import dataclass, field

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.decisions import Prices, Rule
from tenfold.decisions.sharing import Candidates, Limits
from tenfold.models.forms import both_classes


@dataclass(frozen=True)
class Chosen:
    shares: FloatArray
    """Rows by classes."""
    amounts: dict[str, FloatArray] = field(default_factory=dict)
    least: float = np.inf
    """The least ranking that is selected."""
    limited: bool = False
    """Whether a budget or a top N ended the list before the cutoff did."""

    @classmethod
    def among_classes(cls, said: FloatArray, actual: IntArray, costs: FloatArray) -> "Chosen":
        """`said` holds labels, or else probabilities, which go to the least expected cost."""
        chosen = said.astype(np.intp) if said.ndim == 1 else (said @ costs).argmin(axis=1)
        return cls(np.eye(len(costs)).take(chosen, axis=0), {"cost": costs[actual, chosen]})


@dataclass(frozen=True)
class Scale:
    """What a user's own scores have to do with the list."""

    cutoff: float | None = None
    """On the scores. It takes the place of the rule's."""
    is_shown: bool = False
    """Whether they differ from the probabilities acted on, so that cutoffs are given as scores."""


@dataclass(frozen=True)
class Selection:
    """How one model goes down a list of two classes."""

    rule: Rule
    scale: Scale

    def candidates(
        self, merits: FloatArray, scores: FloatArray, prices: Prices, people: FloatArray
    ) -> Candidates:
        if self.scale.cutoff is None:
            return Candidates(merits, prices, people, merits >= self.rule.cutoff_for(prices))
        return Candidates(merits, prices, people, scores >= self.scale.cutoff)

    def ranking(self, rows: Candidates, scores: FloatArray) -> FloatArray:
        """What the rows are ordered by, on the scale that users see."""
        return scores if self._shows_scores(rows.prices) else rows.merits

    def choose(self, rows: Candidates, scores: FloatArray, limits: Limits) -> Chosen:
        shares = rows.shares(limits)
        least = float(self.ranking(rows, scores)[shares > 0].min(initial=np.inf))
        return Chosen(both_classes(shares), {}, least, bool((shares < rows.passed).any()))

    def cutoff(self, chosen: Chosen, prices: Prices) -> float:
        """The one that users are given, on the scale of `ranking`."""
        if chosen.limited:
            return chosen.least
        if self.scale.cutoff is not None:
            return self.scale.cutoff
        cutoff = self.rule.cutoff_for(prices)
        return chosen.least if self._shows_scores(prices) or cutoff == -np.inf else cutoff

    def _shows_scores(self, prices: Prices) -> bool:
        return self.scale.is_shown and not prices.per_row
