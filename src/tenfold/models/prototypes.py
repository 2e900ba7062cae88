"""Stored rows, of which the nearest vote."""

from dataclasses import dataclass

import numpy as np

from tenfold.arrays import FloatArray, IntArray
from tenfold.models.design import Design
from tenfold.models.forms import in_blocks


@dataclass(frozen=True)
class Prototypes:
    design: Design
    relevance: FloatArray
    """What each term is multiplied by before distances are taken."""
    points: FloatArray
    """Terms by stored rows."""
    values: FloatArray
    """Stored rows by classes, or by the one number."""
    weights: FloatArray
    votes: FloatArray
    """The say of the nearest row, of the second nearest, and so on."""
    prior: FloatArray
    prior_weight: float
    """The say of `prior`, which keeps a unanimous vote from becoming a certainty."""

    def predict(self, rows: FloatArray) -> FloatArray:
        return in_blocks(lambda block: self.poll(self.nearest(block), self.votes), rows)

    def nearest(self, rows: FloatArray) -> IntArray:
        from tenfold.models.nearest import find_nearest

        return find_nearest(self.design.terms(rows) * self.relevance, self.points, len(self.votes))

    def poll(self, nearest: IntArray, votes: FloatArray) -> FloatArray:
        says = self.weights[nearest] * votes
        total = np.einsum("rn,rnk->rk", says, self.values.take(nearest, axis=0))
        weight = says.sum(axis=1, keepdims=True) + self.prior_weight
        answers: FloatArray = (total + self.prior_weight * self.prior) / weight
        return answers
