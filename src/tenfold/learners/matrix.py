"""The terms of many rows, and the three products that fitting needs of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tenfold.arrays import FloatArray, IntArray

_BLOCK_ROWS = 4096


@dataclass(frozen=True)
class Matrix:
    """X. Products are in its own precision."""

    terms: FloatArray

    def take(self, rows: IntArray) -> Self:
        return type(self)(self.terms.take(rows, axis=0))

    def times(self, coefficients: FloatArray) -> FloatArray:
        """Xc."""
        return self.terms @ coefficients.astype(self.terms.dtype, copy=False)

    def gathered(self, amounts: FloatArray) -> FloatArray:
        """Xᵀa."""
        return self.terms.T @ amounts.astype(self.terms.dtype, copy=False)

    def products(self, weights: FloatArray) -> FloatArray:
        """XᵀWX. Blocks are summed in double precision, so single-precision terms lose little."""
        terms, roots = self.terms, np.sqrt(weights).astype(self.terms.dtype)[:, None]
        products = np.zeros((terms.shape[1],) * 2)
        for start in range(0, len(terms), _BLOCK_ROWS):
            block = terms[start : start + _BLOCK_ROWS] * roots[start : start + _BLOCK_ROWS]
            products += block.T @ block
        return products
