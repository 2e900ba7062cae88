"""Each row's main reasons, in words."""

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.cluster.one_thread import one_thread
from tenfold.errors import TenfoldError
from tenfold.models.forms import logit
from tenfold.models.mixture import Mixture
from tenfold.models.model import Model
from tenfold.models.reasons.spelling import BLANK, abridged, is_blank
from tenfold.models.reasons.withholding import withheld
from tenfold.models.schema import Slot

_MOST_REASONS = 500
_BLOCK_CELLS, _MOST_BLOCK_ROWS = 2_000_000, 2048
# A smaller move is within the rounding of the sums that made it.
_LEAST_CHANCE, _LEAST_SHARE_OF_A_NUMBER = 1e-10, 1e-12
# Beside a row's main reason, one this much weaker is not worth saying.
_LEAST_STRENGTH = 0.01


def check_reasons(count: object) -> int:
    if isinstance(count, int | np.integer) and 0 <= int(count) <= _MOST_REASONS:
        return int(count)
    raise TenfoldError(
        f"--reasons is {count!r}. Give a whole number from 0 to {_MOST_REASONS}, such as 3."
    )


def reason_columns(
    model: Model, rows: FloatArray, count: int, chosen: IntArray | None = None
) -> dict[str, pl.Series]:
    """`reason_1` and so on, blank where a row has no more. `chosen` is each row's class."""
    if not count:
        return {}
    classes = model.target.classes
    explained = np.full(len(rows), int(bool(classes))) if chosen is None else chosen
    width = (rows.shape[1] + 1) * max(len(classes), 1)
    step = int(np.clip(_BLOCK_CELLS // width, 1, _MOST_BLOCK_ROWS))
    ranked = np.zeros((len(rows), count), np.int64)
    with one_thread():
        for start in range(0, len(rows), step):
            block = slice(start, start + step)
            strongest = _strongest(pushes(model, rows[block], explained[block]))[:, :count]
            ranked[block, : strongest.shape[1]] = strongest
    return {
        f"reason_{place + 1}": _sentences(model, rows, ranked[:, place], explained)
        for place in range(count)
    }


def pushes(model: Model, rows: FloatArray, explained: IntArray) -> FloatArray:
    """Rows by columns: what knowing the column adds to a class's log odds, or to the number."""
    if model.typical is None:
        raise TenfoldError("This model has no typical values to give --reasons by. Compare again.")
    firsts = list(model.schema.first_slots.values())
    if isinstance(model.form, Mixture):
        return np.add.reduceat(model.form.leads(rows, explained, model.typical), firsts, axis=1)
    answers = withheld(model.form, rows, model.typical)[:, np.arange(len(rows)), explained]
    is_chance = bool(model.target.classes)
    least = _LEAST_CHANCE if is_chance else _LEAST_SHARE_OF_A_NUMBER * np.abs(answers).max(axis=0)
    moves = np.abs(answers[-1] - answers[:-1]) > least
    scaled = logit(answers) if is_chance else answers
    return np.add.reduceat((scaled[-1] - scaled[:-1]) * moves, firsts).T


def _strongest(pushed: FloatArray) -> IntArray:
    """Columns numbered from 1, the strongest first: negative if it lowers, and 0 for none."""
    sizes = np.abs(pushed)
    # Rounded, so that the last digits, which depend on the batch, break no tie.
    strengths = (sizes / np.maximum(sizes.max(axis=1, keepdims=True), 1e-300)).round(5)
    signed = np.sign(pushed) * (strengths >= _LEAST_STRENGTH) * np.arange(1, pushed.shape[1] + 1)
    order = np.argsort(-strengths, axis=1, kind="stable")
    return np.take_along_axis(signed.astype(np.int64), order, axis=1)


def _sentences(model: Model, rows: FloatArray, signed: IntArray, explained: IntArray) -> pl.Series:
    facts = np.zeros(len(rows), np.int64)
    texts: list[str | None] = [None]
    firsts, numbers = list(model.schema.first_slots.values()), np.abs(signed)
    for number in np.unique(numbers[numbers > 0]):
        at, own = firsts[number - 1], numbers == number
        values, places = np.unique(rows[own, at], return_inverse=True)
        facts[own] = len(texts) + places
        texts += [_fact(model.schema.slots[at], value) for value in values.tolist()]
    endings = [f" ({verb} {what})" for what in _objects(model) for verb in ("lowers", "raises")]
    said = pl.Series(texts, dtype=pl.String).gather(facts)
    return said + pl.Series(endings).gather(2 * explained + (signed > 0))


def _objects(model: Model) -> list[str]:
    """What a reason raises or lowers, for each class."""
    if model.target.task == "multiclass":
        return [f"the chance of {name}" for name in model.target.classes]
    if model.target.task == "segments":
        return [f"the chance of segment {name}" for name in model.target.classes]
    return ["the chance"] * 2 if model.target.classes else ["the prediction"]


def _fact(slot: Slot, value: float) -> str:
    if is_blank(slot, value):
        return f"{slot.column.name} is {BLANK}"
    if value != value:
        return f"{slot.column.name} is new to the model"
    return f"{slot.column.name} = {abridged(slot, value)}"
