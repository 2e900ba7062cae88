"""The measures of a rule "if A, then B", from four counts."""

import math

import numpy as np

from tenfold.arrays import FloatArray, IntArray

_NEGLIGIBLE = 1e-17


def rule_measures(
    count: IntArray, antecedent_count: IntArray, consequent_count: IntArray, total: int
) -> dict[str, IntArray | FloatArray]:
    """The columns count, support, confidence, lift, leverage and conviction.

    A rule that never fails has infinite conviction. What would be 0 / 0 is NaN.
    """
    both, left, right = (c.astype(np.int64) for c in (count, antecedent_count, consequent_count))
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            "count": both,
            "support": both / total,
            "confidence": both / left,
            "lift": lift(both, left, right, total),
            "leverage": (both * total - left * right) / total**2,
            "conviction": left * (total - right) / (total * (left - both)),
        }


def lift(both: IntArray, left: IntArray, right: IntArray, total: int) -> FloatArray:
    return np.asarray(both * total / (left * right))


def fisher_p(
    count: IntArray, antecedent_count: IntArray, consequent_count: IntArray, total: int
) -> FloatArray:
    """Fisher's exact test, one-sided: how likely `count` or more is when A and B are independent.

    SciPy's hypergeometric tail is far slower, and takes a second to import.
    """
    both, left, right = (c.astype(np.int64) for c in (count, antecedent_count, consequent_count))
    # Terms shrink away from the mean, so a count below it is found by way of the other tail.
    below = both * total <= left * right
    tail = _falling_tail(
        np.where(below, left - both + 1, both), left, np.where(below, total - right, right), total
    )
    return np.where(below, 1 - tail, tail).clip(0, 1)


def search_size(items: int, antecedent: int, consequent: int) -> float:
    """The factor that adjusts a rule's p for the search that found it.

    It is the number of rules of this shape, times 2 for each item of the rule. The shapes then
    share the error rate between them, however many are searched.
    """
    rules = math.comb(items, antecedent) * math.comb(items - antecedent, consequent)
    return float(min(rules * 2 ** (antecedent + consequent), 10**300))


def adjusted(p: FloatArray, size: FloatArray | float) -> FloatArray:
    return (p * size).clip(max=1)


def _falling_tail(both: IntArray, left: IntArray, right: IntArray, total: int) -> FloatArray:
    tail = np.zeros(len(both))
    live = np.flatnonzero(both <= np.minimum(left, right))
    cells = np.stack([both, left - both, right - both, total - left - right + both])[:, live]
    logs = _log_factorials(total)
    margins = sum(logs[side[live]] + logs[total - side[live]] for side in (left, right))
    term = np.exp(margins - logs[total] - logs[cells].sum(axis=0))
    a, b, c, d = cells.astype(np.float64)
    sums = term.copy()
    while len(live):
        for step in range(8):
            term *= (b - step) * (c - step) / ((a + step + 1) * (d + step + 1))
            sums += term
        tail[live] = sums
        more = term > _NEGLIGIBLE * sums
        live, term, sums = live[more], term[more], sums[more]
        a, b, c, d = a[more] + 8, b[more] - 8, c[more] - 8, d[more] + 8
    return tail


def _log_factorials(most: int) -> FloatArray:
    """Summed where that is exact enough, and by Stirling's series beyond."""
    n = np.arange(most + 1, dtype=np.float64).clip(1)
    logs: FloatArray = (
        (n + 0.5) * np.log(n) - n + np.log(2 * np.pi) / 2 + 1 / (12 * n) - 1 / (360 * n**3)
    )
    logs[:256] = np.log(n[:256]).cumsum()
    return logs
