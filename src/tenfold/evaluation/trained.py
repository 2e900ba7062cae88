"""What `compare` has fitted."""

from collections.abc import Mapping
from dataclasses import dataclass

from tenfold.arrays import IntArray
from tenfold.learners.training import Training
from tenfold.models.combined import Calibrated
from tenfold.models.forms import Form
from tenfold.models.model import Model
from tenfold.models.preparation import Prepared


@dataclass(frozen=True)
class Witness:
    """The winner as one fold trained it, and the rows that it has not seen."""

    form: Form
    rows: IntArray


@dataclass(frozen=True, repr=False)
class Trained:
    model: Model
    cases: Training
    """Every row, encoded, under the weights that the figures use."""
    tested: IntArray
    """The row of `cases` behind each entry of the predictions."""
    forms: Mapping[str, Form]
    """Each learner refitted for the whole table, before calibration."""
    blend: Mapping[str, float]
    """The weight of each member of the blend."""
    witnesses: tuple[Witness, ...]
    seconds: Mapping[str, float]
    """The processor time of each learner."""


def bare(form: Form) -> Form:
    """Without its calibration, and without a recipe's steps."""
    return bare(form.form) if isinstance(form, Calibrated | Prepared) else form
