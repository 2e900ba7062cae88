"""Which baskets meet each side of given rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl

from tenfold.arrays import IntArray
from tenfold.compiling import compiled
from tenfold.patterns.baskets import Baskets
from tenfold.patterns.frames import unlisted
from tenfold.patterns.items import BLANK, Items
from tenfold.patterns.mining.arranging import bit_columns
from tenfold.patterns.mining.search import ones

# Small enough for a block's bits to stay in the cache, and for Ctrl-C to be heard between blocks.
_BLOCK = 4096


@dataclass(frozen=True)
class Matcher:
    """Rule `r` has the items `codes[bounds[2r] : bounds[2r + 1]]`, and its right side follows."""

    items: Items
    bounds: IntArray
    codes: IntArray

    @classmethod
    def of(cls, rules: pl.DataFrame) -> Self:
        sides = pl.concat([rules["antecedent"], rules["consequent"]])
        sizes, entries = unlisted(sides.gather(np.arange(len(sides)).reshape(2, -1).T.ravel()))
        items, codes = Items.coded(entries)
        return cls(items, np.append(0, sizes.cumsum()), codes.astype(np.int64))

    def counts(self, baskets: Baskets) -> IntArray:
        """A row each for how many baskets hold both sides, the left side and the right side."""
        counts = np.zeros((3, len(self.bounds) // 2), np.int64)
        for _, columns in self._blocks(baskets):
            _count(self.bounds, self.codes, columns, counts)
        return counts

    def offers(self, baskets: Baskets, top: int, is_offered: IntArray) -> IntArray:
        """For each basket, the places in `codes` of the first `top` items that its rules add."""
        places = np.full((len(baskets), top), BLANK, np.int64)
        for first, columns in self._blocks(baskets):
            block = places[first : first + _BLOCK]
            _offer(
                self.bounds, self.codes, is_offered, columns, np.zeros(len(block), np.int64), block
            )
        return places

    def rules_at(self, places: IntArray) -> IntArray:
        """The rule to whose right side each place in `codes` belongs."""
        return self.bounds.searchsorted(places, "right") // 2 - 1

    def _blocks(self, baskets: Baskets) -> Iterator[tuple[int, Any]]:
        """A row of bits for each item of the rules, and a last one for all baskets."""
        codes = self.items.codes_of(baskets.items.labels)
        rows = np.where(codes == BLANK, len(self.items), codes).astype(np.uint32)
        for first in range(0, len(baskets), _BLOCK):
            starts = baskets.starts[first : first + _BLOCK + 1]
            columns = bit_columns(starts, baskets.codes, rows, len(self.items) + 1)
            everyone = np.arange(64 * columns.shape[1]) < len(starts) - 1
            columns[-1] = np.packbits(everyone, bitorder="little").view("<u8")
            yield first, columns


@compiled
def _count(bounds: Any, codes: Any, columns: Any, counts: Any) -> None:
    for rule in range(counts.shape[1]):
        for word in range(columns.shape[1]):
            left = right = columns[-1, word]
            for at in range(bounds[2 * rule], bounds[2 * rule + 1]):
                left &= columns[codes[at], word]
            for at in range(bounds[2 * rule + 1], bounds[2 * rule + 2]):
                right &= columns[codes[at], word]
            counts[0, rule] += ones(left & right)
            counts[1, rule] += ones(left)
            counts[2, rule] += ones(right)


@compiled
def _offer(bounds: Any, codes: Any, is_offered: Any, columns: Any, sizes: Any, places: Any) -> None:
    """The last row of `columns` becomes the baskets that still have room for an offer."""
    for rule in range(len(bounds) // 2):
        for word in range(columns.shape[1]):
            met = columns[-1, word]
            for at in range(bounds[2 * rule], bounds[2 * rule + 1]):
                met &= columns[codes[at], word]
            for at in range(bounds[2 * rule + 1], bounds[2 * rule + 2]):
                lacking = met & columns[-1, word] & ~columns[codes[at], word]
                while lacking and is_offered[codes[at]]:
                    bit = lacking & (~lacking + np.uint64(1))
                    lacking ^= bit
                    basket = 64 * word + ones(bit - np.uint64(1))
                    is_new = True
                    for earlier in range(sizes[basket]):
                        is_new &= codes[places[basket, earlier]] != codes[at]
                    if is_new:
                        places[basket, sizes[basket]] = at
                        sizes[basket] += 1
                        if sizes[basket] == places.shape[1]:
                            columns[-1, word] ^= bit
