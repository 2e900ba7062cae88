"""A fitted model with everything that scoring needs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Unpack

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray
from tenfold.decisions import Campaign, Payoff, Rule
from tenfold.errors import TenfoldError, suggestion
from tenfold.models.combined import Scaling, odds_shift, shifted_odds
from tenfold.models.forms import Form, settled
from tenfold.models.preparation import Preparation
from tenfold.models.reference import Reference
from tenfold.models.schema import Schema
from tenfold.tables import Source, Target
from tenfold.tables.keys import name_key

if TYPE_CHECKING:
    from tenfold.models.scoring import ScoreOptions

PREFIX = "tenfold_"


def free_name(name: str, is_taken: Callable[[str], bool]) -> str:
    """What a column that the model adds is called in a table that may have one of that name."""
    return free_name(PREFIX + name, is_taken) if is_taken(name) else name


@dataclass(frozen=True)
class Band:
    """What to add to a predicted number for its 95% interval, by the size of the prediction."""

    edges: FloatArray
    below: FloatArray
    above: FloatArray

    def around(self, predictions: FloatArray) -> tuple[FloatArray, FloatArray]:
        bins = np.searchsorted(self.edges, predictions, side="right")
        return predictions + self.below[bins], predictions + self.above[bins]


@dataclass(frozen=True, repr=False)
class Model:
    name: str
    target: Target
    schema: Schema
    form: Form
    rule: Rule
    id: str | None = None
    """The column that a do-not-contact list is matched by."""
    base_rate: float | None = None
    """The share of positives that the probabilities assume."""
    spend: Form | None = None
    """Predicts what a row would spend on responding."""
    band: Band | None = None
    typical: FloatArray | None = None
    """Made-up rows that show how each slot is spread. Reasons compare a row with them."""
    preparation: Preparation | None = None
    """The leading steps of a recipe, which make the schema's columns from the user's table."""
    reference: Reference | None = None
    """What `monitor` compares a new table with."""

    def __repr__(self) -> str:
        return f"<Model {self.name}: {self.target.name} from {len(self.features)} columns>"

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.schema.columns)

    def feature_keys(self, names: Iterable[str], option: str) -> set[str]:
        """The name keys of columns that an option lists, all of which the model must read."""
        known = set(map(name_key, self.features))
        names = [names] if isinstance(names, str) else list(names)
        for name in names:
            if name_key(name) not in known:
                hint = suggestion(name, self.features)
                raise TenfoldError(f'The model reads no column "{name}" ({option}). {hint}')
        return set(map(name_key, names))

    def predict(self, rows: FloatArray) -> FloatArray:
        """The answers for rows that the schema has encoded."""
        return settled(self.form.predict(rows))

    def shift_for(self, payoff: Payoff | None, base_rate: float | None) -> Scaling | None:
        """What takes the probabilities to another share of positives, if one is asked for."""
        rate = base_rate or (payoff.base_rate if isinstance(payoff, Campaign) else None)
        if rate is None or self.base_rate is None or self.base_rate == rate:
            return None
        return shifted_odds(odds_shift(self.base_rate, rate))

    def spender_for(self, payoff: Payoff | None) -> Form | None:
        """What predicts each row's spending, where the payoff goes by it."""
        if not isinstance(payoff, Campaign) or payoff.spend is None:
            return None
        if self.spend is None:
            raise TenfoldError(
                "This model has not learned --spend. Give --revenue, or compare again."
            )
        return self.spend

    def score(self, source: Source, **options: Unpack["ScoreOptions"]) -> pl.DataFrame:
        """The table with the model's columns added. The options are those of `tenfold.score`."""
        from tenfold.models.scoring import score

        return score(self, source, **options)

    def save(self, path: str | PathLike[str]) -> None:
        from tenfold.models.file import save

        save(self, path)
