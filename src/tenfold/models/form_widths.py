"""How many answers a form gives for a row, found by checking that its arrays fit its schema."""

import numpy as np

from tenfold.arrays import BoolArray, FloatArray, IntArray
from tenfold.models.additive import Additive
from tenfold.models.combined import Blend, Calibrated
from tenfold.models.design import Design
from tenfold.models.forms import Form, apply_link
from tenfold.models.layers import Layers
from tenfold.models.mixture import Mixture
from tenfold.models.preparation import Prepared
from tenfold.models.prototypes import Prototypes
from tenfold.models.schema import Schema
from tenfold.models.transforms.columns import Arrange, Derive
from tenfold.models.trees import Trees

_MOST_ANSWERS, _MOST_VOTES = 10_000, 20_000


def need(condition: bool | np.bool_ | BoolArray) -> None:
    if not (condition.all() if isinstance(condition, np.ndarray) else condition):
        raise ValueError("parts that do not fit together")


def answer_width(form: Form, schema: Schema) -> int:
    """No compiled loop is run, since one would trust the very indices that are in doubt."""
    match form:
        case Calibrated():
            width = answer_width(form.form, schema)
            return _width(form.calibration.apply(np.full((2, width), 1 / width)))
        case Blend():
            [width] = {answer_width(member, schema) for member in form.members}
            need(form.weights.shape == (len(form.members),) == (len(form.names),))
            return _width(np.full((2, width), form.weights.sum()))
        case Prepared():
            need(all(isinstance(each, Derive | Arrange) for each in form.transforms))
            need(form.outer == schema)
            return answer_width(form.form, form.inner)
        case Trees():
            return _tree_width(form, schema)
        case Prototypes():
            return _vote_width(form, schema)
        case Additive():
            for bins, table in zip(form.bins, form.tables, strict=True):
                need(bins.slot >= 0 and bins.levels == schema.levels[bins.slot])
                need(table.shape == (bins.count, len(form.intercepts)) and _is_finite(table))
        case Layers():
            _check_design(form.design, schema)
            need([each.shape[1:] for each in form.weights] == [each.shape for each in form.biases])
        case Mixture():
            _check_design(form.design, schema)
            need(form.linear.shape == form.squared.shape)
    return _width(form.predict(_probe(schema)))


def _probe(schema: Schema) -> FloatArray:
    return np.repeat([[0.0], [np.nan]], len(schema.slots), axis=1)


def _is_finite(values: FloatArray) -> bool:
    return bool(np.isfinite(values).all())


def _width(answers: FloatArray) -> int:
    count, width = answers.shape
    need(count == 2 and 0 < width <= _MOST_ANSWERS and _is_finite(answers))
    return int(width)


def _check_design(design: Design, schema: Schema) -> None:
    ramps = (design.fills, design.centres, design.scales, design.lows, design.highs)
    need(all(each.shape == design.ramp_slots.shape for each in ramps))
    need(design.category_codes.shape == design.category_slots.shape and design.slots.ndim == 1)
    need((design.slots >= 0) & (design.slots < len(schema.slots)))
    # Segments also flag the values of a number that has only two, which are no codes.
    codes, levels = design.category_codes, schema.levels[design.category_slots]
    need((levels == 0) | ((codes >= 0) & (codes < levels)))


def _tree_width(trees: Trees, schema: Schema) -> int:
    nodes = (len(trees.values),)
    flat = (trees.slots, trees.thresholds, trees.blank_sides, trees.set_starts, trees.counts)
    need(all(each.shape == nodes for each in flat) and trees.children.shape == (*nodes, 2))
    need(trees.roots.shape == trees.outputs.shape and trees.roots.ndim == trees.sets.ndim == 1)
    need(_is_finite(trees.values) and _is_finite(trees.counts))
    _check_walks(trees, schema.levels)
    sums = int(trees.outputs.max()) + trees.values.shape[1]
    need(sums <= _MOST_ANSWERS)
    return _width(apply_link(trees.link, np.ones((2, sums))))


def _check_walks(trees: Trees, levels: IntArray) -> None:
    inner, nodes = np.flatnonzero(trees.slots >= 0), len(trees.slots)
    need((trees.roots >= 0) & (trees.roots < nodes) & (trees.outputs >= 0))
    need((trees.children >= -1) & (trees.children < nodes))
    need(trees.children[inner] > inner[:, None])
    # A node with two parents would let the ways down a tree multiply.
    need(np.bincount(np.append(trees.children[inner], trees.roots)) <= 1)
    # Bounded first, so that the sum below cannot wrap around.
    need(trees.set_starts <= len(trees.sets))
    starts, widths = trees.set_starts[inner], levels[trees.slots[inner]]
    need((starts < 0) | ((widths > 0) & (starts + widths <= len(trees.sets))))


def _vote_width(form: Prototypes, schema: Schema) -> int:
    _check_design(form.design, schema)
    terms, points = form.points.shape
    need(form.relevance.shape == form.design.slots.shape == (terms,))
    need(form.votes.ndim == 1 and 0 < len(form.votes) <= min(points, _MOST_VOTES))
    need(form.weights.shape == form.values.shape[:1] == (points,))
    need(all(map(_is_finite, (form.points, form.values, form.weights))))
    return _width(form.poll(np.zeros((2, len(form.votes)), np.int64), form.votes))
