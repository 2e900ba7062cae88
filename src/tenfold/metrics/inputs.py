"""Lists, arrays and Series to checked arrays of numbers."""

from collections.abc import Sized

import numpy as np
from numpy.typing import ArrayLike

from tenfold.arrays import FloatArray
from tenfold.errors import TenfoldError

# Probabilities that were rounded to two places may miss 1 by this much for each class.
PROBABILITY_ROUNDING = 0.0051


def read_numbers(values: ArrayLike, name: str) -> FloatArray:
    """Numbers of any shape, with NaN for a blank."""
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise TenfoldError(f"{name} cannot be read as numbers ({cause}). Give numbers.") from None


def read_column(values: ArrayLike, name: str, *, like: Sized | None = None) -> FloatArray:
    """One number or blank per row of `like`."""
    column = read_numbers(values, name)
    require_column(column, name, like=like)
    return column


def read_finite(values: ArrayLike, name: str, *, like: Sized | None = None) -> FloatArray:
    column = read_column(values, name, like=like)
    if unusable := np.count_nonzero(~np.isfinite(column)):
        raise TenfoldError(
            f"{name} is blank or infinite in {unusable:,} of {len(column):,} rows. "
            "Fill those rows in or leave them out."
        )
    return column


def read_weights(weights: ArrayLike | None, *, like: Sized) -> FloatArray:
    if weights is None:
        return np.ones(len(like))
    column = read_finite(weights, "weights", like=like)
    if column.min() < 0:
        raise TenfoldError(f"weights holds {column.min():g}. Give weights of 0 or more.")
    if not column.any():
        raise TenfoldError("weights is 0 in every row. Give some row a weight above 0.")
    return column


def read_shares(values: ArrayLike, name: str) -> FloatArray:
    """Probabilities or shares, of any shape."""
    shares = read_numbers(values, name)
    outside = ~((shares >= 0) & (shares <= 1))
    if outside.any():
        raise TenfoldError(f"{name} holds {shares[outside][0]:g}. Give numbers from 0 to 1.")
    return shares


def require_column(column: np.ndarray, name: str, *, like: Sized | None = None) -> None:
    if column.ndim != 1:
        raise TenfoldError(f"{name} has the shape {column.shape}. Give one value per row.")
    if like is not None and len(column) != len(like):
        raise TenfoldError(
            f"{name} has {len(column):,} values for {len(like):,} rows. Give one value per row."
        )
    if not len(column):
        raise TenfoldError(f"{name} is empty. Give at least one row.")
