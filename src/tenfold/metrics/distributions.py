"""Tail areas of the t, χ² and binomial distributions, without the cost of importing SciPy."""

import math
from itertools import count
from statistics import NormalDist

from tenfold.metrics.estimate import LEVEL

# Beyond this, t and normal agree to more digits than the beta function can be computed to.
_AS_GOOD_AS_NORMAL = 1e7


def two_sided_p(statistic: float, degrees: float = math.inf) -> float:
    """The chance that Student's t lies further from 0 than `statistic`."""
    if math.isnan(statistic) or not degrees > 0:
        return math.nan
    if degrees > _AS_GOOD_AS_NORMAL:
        return math.erfc(abs(statistic) / math.sqrt(2))
    return _incomplete_beta(degrees / 2, 0.5, degrees / (degrees + statistic * statistic))


def chi_square_p(statistic: float, degrees: int) -> float:
    """The chance of a χ² this large. The cube root of χ² over its degrees is nearly normal."""
    if degrees < 1 or statistic <= 0:
        return 1.0
    variance = 2 / (9 * degrees)
    return NormalDist(variance - 1, math.sqrt(variance)).cdf(-math.cbrt(statistic / degrees))


def critical_value(degrees: float = math.inf) -> float:
    """How many standard errors a 95% interval reaches to each side."""
    if not degrees > 0:
        return math.nan
    reach = NormalDist().inv_cdf((1 + LEVEL) / 2)
    if degrees > _AS_GOOD_AS_NORMAL:
        return reach
    # This first correction falls short and the tail is convex, so Newton's steps only ever go up.
    reach += (reach**3 + reach) / (4 * degrees)
    while True:
        step = (two_sided_p(reach, degrees) - (1 - LEVEL)) / (2 * _t_density(reach, degrees))
        reach += step
        if step < 1e-7 * reach:
            return reach


def fair_coin_p(heads: int, tails: int) -> float:
    """The chance that a fair coin splits its tosses at least this unevenly."""
    fewer, more = sorted((heads, tails))
    return 1.0 if more - fewer < 2 else 2 * _incomplete_beta(more, fewer + 1, 0.5)


def _t_density(at: float, degrees: float) -> float:
    log_kernel = -(degrees + 1) / 2 * math.log1p(at * at / degrees)
    return math.exp(log_kernel - _log_beta(degrees / 2, 0.5)) / math.sqrt(degrees)


def _log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def _incomplete_beta(a: float, b: float, x: float) -> float:
    """The regularized incomplete beta function, by its continued fraction."""
    if x <= 0 or x >= 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):
        return 1 - _beta_fraction(b, a, 1 - x)
    return _beta_fraction(a, b, x)


def _beta_fraction(a: float, b: float, x: float) -> float:
    fraction, upper, lower = 1.0, 1.0, 0.0
    for depth in count(1):
        half = depth // 2
        factor = -(a + half) * (a + b + half) if depth % 2 else half * (b - half)
        term = factor * x / ((a + depth - 1) * (a + depth))
        lower = 1 / (1 + term * lower)
        upper = 1 + term / upper
        fraction *= upper * lower
        if depth % 2 and abs(upper * lower - 1) < 1e-14:
            break
    return math.exp(a * math.log(x) + b * math.log1p(-x) - _log_beta(a, b)) / (a * fraction)
