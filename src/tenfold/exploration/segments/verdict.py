"""What was found, in sentences and notices."""

from collections.abc import Iterator

from tenfold.arrays import FloatArray
from tenfold.errors import quoted
from tenfold.exploration.segments.choosing import Choice
from tenfold.learners.clustering.coding import Coding
from tenfold.models.schema import Schema
from tenfold.notices import Notice

OUTLIERS = "outliers"
_NOTABLE = 0.001
_STEADY = 0.6


def headline(choice: Choice, count: int) -> str:
    if choice.structure == "distinct":
        found = f"The rows fall into {choice.count} distinct segments"
        return f"{found}." if count == choice.count else f"{found}, and are shown here as {count}."
    if count == 1:
        return "There is no real structure: the rows form one group."
    return f"The rows form no distinct groups, and are cut here into {count} segments."


def cautions(choice: Choice, count: int, wanted: int | None, stability: float) -> Iterator[Notice]:
    if choice.structure == "continuous":
        yield Notice(
            "no_structure",
            "No real cluster structure was found: the columns move together, but the rows shade "
            "into each other with no gaps. Borders between segments are a convenience.",
        )
    if choice.structure == "none":
        remedy = "Give --segments K to cut them anyway." if count == 1 else "Any cut is arbitrary."
        yield Notice(
            "no_structure",
            "No real cluster structure was found: the rows have no gaps between them, and no two "
            f"columns move together. {remedy}",
        )
    if wanted is not None and count < wanted:
        yield Notice(
            "fewer_segments", f"The rows differ enough for only {count} of the {wanted} segments."
        )
    if stability < _STEADY:
        yield Notice(
            "unstable_segments",
            f"Other rows would give other segments: their stability is {stability:.2f}. "
            "Try fewer --segments, or --ignore columns that do not matter.",
        )


def outliers(schema: Schema, coding: Coding, sample: FloatArray) -> Iterator[Notice]:
    shares = coding.outliers(sample).mean(axis=0)
    names = [schema.slots[slot].column.name for slot in coding.rulers]
    if found := [name for name, share in zip(names, shares, strict=True) if share >= _NOTABLE]:
        yield Notice(
            OUTLIERS,
            f"Outliers in {quoted(found)} did not shape the segments. "
            "Their rows are placed as if they had the nearest ordinary value.",
        )
