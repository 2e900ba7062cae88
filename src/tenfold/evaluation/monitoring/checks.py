"""A real figure beside its forecast, and whether the gap calls for an alert."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from tenfold.metrics import Estimate
from tenfold.metrics.distributions import critical_value

# Five checks that each need this many standard errors give a false alert once in 150 tables.
_ERRORS_APART = 3.0


@dataclass(frozen=True)
class Check:
    name: str
    label: str
    real: Estimate
    forecast: Estimate
    status: Literal["ok", "alert", "not judged"] = "not judged"

    def judged(self, tolerated: float, *, direction: int, least_error: float = 0.0) -> "Check":
        """An alert if it has moved in `direction` by more than is tolerated and than chance would.

        `least_error` is the standard error if the forecast were true. Few outcomes understate it.
        """
        real, forecast = self.real, self.forecast
        gap = direction * (real.value - forecast.value)
        own, theirs = _error(real, -direction), _error(forecast, direction)
        if math.isnan(gap + own):
            return self
        error = math.hypot(max(own, least_error), 0 if math.isnan(theirs) else theirs)
        is_off = gap > max(tolerated, _ERRORS_APART * error, 1e-9)
        return replace(self, status="alert" if is_off else "ok")


def _error(estimate: Estimate, side: int) -> float:
    end = estimate.high if side > 0 else estimate.low
    return abs(end - estimate.value) / critical_value()


def rescaled(estimate: Estimate, factor: float, offset: float = 0.0) -> Estimate:
    low, high = sorted((estimate.low * factor, estimate.high * factor))
    return Estimate(estimate.value * factor + offset, low + offset, high + offset)
