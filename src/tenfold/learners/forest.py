"""A random forest."""

from dataclasses import dataclass

import numpy as np

from tenfold.learners.algorithm import Algorithm, setting
from tenfold.learners.growing.least_squares import Nursery
from tenfold.learners.growing.parts import Rules
from tenfold.learners.training import Training
from tenfold.models.trees import Trees

# A forest counts as though this many rows in the table's own mix had voted beside a hundred.
_PRIOR_SHARE = 0.005
# A bootstrap sample would hold this share of the rows.
_ROW_SHARE = 0.632


@dataclass(frozen=True)
class Forest(Algorithm):
    """The mean of least-squares trees, each on a sample of the rows."""

    trees: int = setting(100, 1, 10_000)
    leaves: int = setting(512, 2, 16_384)
    max_depth: int | None = setting(None, 1, 10_000)
    min_leaf: int | None = setting(None, 1, 10**9, searched=(1, 50))
    column_share: float | None = setting(None, 0.01, 1.0, searched=(0.1, 1))

    def fit(self, training: Training) -> Trees:
        nursery, random = Nursery(training, self._rules(training)), training.random()
        is_left_out = np.arange(len(training)) >= _ROW_SHARE * len(training)
        nodes, deviations = [], []
        for _ in range(self.trees):
            grown = nursery.grow(random.permutation(is_left_out))
            sums = grown.sums(nursery.amounts, watched=False)
            nodes.append(grown.nodes)
            deviations.append(sums[:, 1:] / np.maximum(sums[:, :1], np.finfo(float).tiny))
        trusted = 1 - _PRIOR_SHARE if training.classes else 1
        values = (training.mean + trusted * np.concatenate(deviations)) / self.trees
        return nursery.trees(nodes, values)

    def _rules(self, training: Training) -> Rules:
        usual_share = max(max(1, len(training.levels)) ** -0.5, 0.25 if training.classes else 0.4)
        return Rules(
            self.leaves,
            self.max_depth or self.leaves,
            self.min_leaf or int(np.clip(len(training) // 500, 1, 5)),
            column_share=float(self.column_share or usual_share),
            category_rows=3,
            category_penalty=5.0,
            optimism=0.3,
        )
