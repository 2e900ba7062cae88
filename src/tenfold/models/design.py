"""Encoded rows to the complete, comparable numbers that weights and distances need."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from tenfold.arrays import FloatArray, IntArray


@dataclass(frozen=True)
class Design:
    """Terms of three sorts, in this order: ramps, blank flags and category flags.

    A ramp is `clip((x − centre) · scale, low, high)`, with `fill` in place of a blank x.
    An unknown category raises no flag.
    """

    ramp_slots: IntArray
    fills: FloatArray
    centres: FloatArray
    scales: FloatArray
    lows: FloatArray
    highs: FloatArray
    blank_slots: IntArray
    category_slots: IntArray
    category_codes: IntArray | FloatArray

    @property
    def slots(self) -> IntArray:
        """The slot that each term is made from."""
        return np.concatenate([self.ramp_slots, self.blank_slots, self.category_slots])

    def terms(self, rows: FloatArray, dtype: DTypeLike = np.float64) -> FloatArray:
        terms: FloatArray = np.empty((len(rows), len(self.slots)), dtype)
        flags_from = len(self.ramp_slots)
        categories_from = flags_from + len(self.blank_slots)
        codes = self.category_codes.astype(float)
        # Blocks keep the temporary arrays in the cache.
        step = max(1, 100_000 // max(1, len(self.slots)))
        for start in range(0, len(rows), step):
            block, out = rows[start : start + step], terms[start : start + step]
            numbers = block.take(self.ramp_slots, axis=1)
            if np.isnan(block).any():
                np.copyto(numbers, self.fills, where=np.isnan(numbers))
            out[:, :flags_from] = self._ramps(numbers)
            out[:, flags_from:categories_from] = np.isnan(block[:, self.blank_slots])
            out[:, categories_from:] = block.take(self.category_slots, axis=1) == codes
        return terms

    def _ramps(self, numbers: FloatArray) -> FloatArray:
        numbers -= self.centres
        numbers *= self.scales
        return np.minimum(np.maximum(numbers, self.lows, out=numbers), self.highs, out=numbers)
