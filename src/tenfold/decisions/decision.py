"""The answer: whom to act on, and what that is expected to bring."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from tenfold.metrics import Estimate

_SHOWN = ("cutoff", "share", "contacts", "precision", "recall", "profit", "cost")


@dataclass(frozen=True, repr=False)
class Decision:
    """Figures that do not apply are None. Money is for the whole population; cost is per row."""

    population: float
    cutoff: float | None = None
    """Rows at or above it are selected. It is +inf when nobody is."""
    cutoff_on: Literal["probability", "score", "expected_profit"] = "probability"
    share: float | None = None
    """The part of the population that is selected."""
    precision: float | None = None
    recall: float | None = None
    cutoff_range: tuple[float, float] | None = None
    """The lowest and the highest cutoff that plausibly do as well."""
    share_range: tuple[float, float] | None = None
    run: bool = True
    """False when the advice is not to run the campaign."""
    profit: Estimate | None = None
    profit_if_run: Estimate | None = None
    """When the advice is not to run it: the forecast of the best campaign there was."""
    chance_of_loss: float | None = None
    contact_everyone: Estimate | None = None
    gain_over_everyone: Estimate | None = None
    cost: Estimate | None = None
    leads: Mapping[str, Estimate] = field(default_factory=dict)
    """How much more the winner earns, or how much less it costs, than each other model."""

    def __repr__(self) -> str:
        """The main figures, rounded. The attributes hold them all."""
        shown = {name: getattr(self, name) for name in _SHOWN}
        words = [f"{name}={_spelled(each)}" for name, each in shown.items() if each is not None]
        return f"Decision({', '.join(words if self.run else ['run=False', *words])})"

    @property
    def contacts(self) -> int | None:
        return None if self.share is None else _people(self.share * self.population)

    @property
    def responses(self) -> int | None:
        if self.share is None or self.precision is None:
            return None
        return _people(self.share * self.population * self.precision) if self.share else 0


def _spelled(figure: Estimate | float) -> str:
    if isinstance(figure, Estimate):
        return f"{_spelled(figure.value)} ({_spelled(figure.low)} to {_spelled(figure.high)})"
    return f"{figure:.0f}" if abs(figure) >= 100 else f"{figure:.3g}"


def _people(expected: float) -> int:
    """A half goes up, as it does in the report's script."""
    return math.floor(expected + 0.5)
