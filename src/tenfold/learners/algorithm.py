"""What every way of learning declares: its settings, and how it fits."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar

from tenfold.learners.training import Training
from tenfold.models.forms import Form


@dataclass(frozen=True)
class Range:
    """The values that a setting accepts, and the part of them that tuning searches."""

    least: float
    most: float
    whole: bool
    searched: tuple[float, float] | None


def setting(
    default: float | None,
    least: float,
    most: float,
    *,
    searched: tuple[float, float] | None = None,
) -> Any:
    """A field that users may set. A default of None lets the training rows choose."""
    allowed = Range(least, most, isinstance(least, int), searched)
    return field(default=default, metadata={"range": allowed})


@dataclass(frozen=True)
class Algorithm(ABC):
    classifies: ClassVar[bool] = True
    regresses: ClassVar[bool] = True
    blends: ClassVar[bool] = True
    """Whether its model may join the blend, which must be saved and must hold no customer."""

    @abstractmethod
    def fit(self, training: Training) -> Form: ...
