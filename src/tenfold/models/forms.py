"""What every fitted model has in common: encoded rows in, one column per class out."""

from collections.abc import Callable
from typing import Literal, Protocol, TypeAlias

import numpy as np

from tenfold.arrays import FloatArray

Link: TypeAlias = Literal["identity", "logistic", "softmax"]

# Keeps logarithms finite. No table is large enough to tell a smaller chance from this one.
LEAST_PROBABILITY = 1e-12
_BLOCK_ROWS, _TILE_ROWS = 2048, 64


class Form(Protocol):
    """A fitted model as plain data. It reads rows that a `Schema` has encoded."""

    def predict(self, rows: FloatArray) -> FloatArray:
        """Rows by classes of probabilities, or one column of numbers."""
        ...


def in_blocks(function: Callable[[FloatArray], FloatArray], rows: FloatArray) -> FloatArray:
    """Apply a row-wise function a block at a time, so that its wide temporaries stay small."""
    starts = range(0, max(1, len(rows)), _BLOCK_ROWS)
    return np.concatenate([function(rows[start : start + _BLOCK_ROWS]) for start in starts])


def product(rows: FloatArray, weights: FloatArray) -> FloatArray:
    """`rows @ weights`, in tiles of one size: BLAS adds up in an order that goes by the shape."""
    count, width = rows.shape
    if spare := -count % _TILE_ROWS:
        rows = np.concatenate([rows, np.zeros((spare, width), rows.dtype)])
    tiles = rows.reshape(len(rows) // _TILE_ROWS, _TILE_ROWS, width) @ weights
    return tiles.reshape(len(rows), weights.shape[1])[:count]


def settled(answers: FloatArray) -> FloatArray:
    """Without the last digits of probabilities, which depend on the machine."""
    return answers.round(12) if answers.shape[1] > 1 else answers


def link_for(classes: int) -> Link:
    """The link of a model that adds up log odds. Two classes need only one sum."""
    return "identity" if classes == 0 else "logistic" if classes == 2 else "softmax"


def apply_link(link: Link, sums: FloatArray) -> FloatArray:
    if link == "identity":
        return sums
    if link == "logistic":
        return both_classes(sigmoid(sums[:, 0]))
    return softmax(sums)


def both_classes(positive: FloatArray) -> FloatArray:
    return np.column_stack([1 - positive, positive])


def sigmoid(log_odds: FloatArray) -> FloatArray:
    chance: FloatArray = 1 / (1 + np.exp(-np.clip(log_odds, -60, 60)))
    return chance


def logit(chance: FloatArray) -> FloatArray:
    inside = np.clip(chance, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    return np.log(inside / (1 - inside))


def logarithm(chance: FloatArray) -> FloatArray:
    return np.log(np.maximum(chance, LEAST_PROBABILITY))


def softmax(sums: FloatArray) -> FloatArray:
    return shares(np.exp(sums - sums.max(axis=1, keepdims=True)))


def shares(amounts: FloatArray) -> FloatArray:
    parts: FloatArray = amounts / amounts.sum(axis=-1, keepdims=True)
    return parts
