"""Models that have learned from only some of their training rows."""

from collections.abc import Iterator

import numpy as np

from tenfold.evaluation.cases import Cases
from tenfold.evaluation.comparison import Comparison
from tenfold.evaluation.trained import bare
from tenfold.learners.sampling import Sample
from tenfold.models.prototypes import Prototypes
from tenfold.notices import Notice


def sampling_notices(cases: Cases, limit: int, result: Comparison) -> Iterator[Notice]:
    assert result.trained is not None
    is_sampled = result.rows > limit
    if is_sampled:
        yield Notice("trained_on_sample", _sample_in_words(cases, limit))
    for name, fitted in result.trained.forms.items():
        form = bare(fitted)
        # Every table of some size exceeds the neighbours' own limit, so it is no news by itself.
        matters = is_sampled or name == result.best
        if matters and isinstance(form, Prototypes) and _is_far_fewer(form, result.rows, limit):
            message = (
                f"{name} stores a sample of {len(form.values):,} rows, because every stored row "
                "slows its search. For more, give --learner neighbors:max_rows=N."
            )
            yield Notice("trained_on_sample", message)


def _is_far_fewer(form: Prototypes, rows: int, limit: int) -> bool:
    """Sharing the room among classes may leave a few rows of it unused."""
    stored, classes = form.values.shape
    return bool(stored < min(rows, limit) - classes)


def _sample_in_words(cases: Cases, limit: int) -> str:
    known, own, mix = cases.all, cases.own_rows, ""
    if known.classes:
        sizes = np.bincount(known.labels[own])
        rarest = int(sizes.argmin())
        kept = int((known.labels[Sample.of(known, own, limit).rows] == rarest).sum())
        share = "all" if kept == sizes[rarest] else f"{kept:,} of the"
        mix = (
            f" The saved model's sample holds {share} {sizes[rarest]:,} rows of the rarest class, "
            f'"{cases.dataset.target.classes[rarest]}"; probabilities are corrected for this.'
        )
    return (
        f"Each learner is trained on a random sample of at most {limit:,} of the {len(own):,} "
        f"rows, in every fold and for the saved model alike.{mix} No held-out row is left out "
        f"of the figures. To train on all rows, which takes longer, give --train-rows {len(own)}."
    )
