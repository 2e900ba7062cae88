"""The types that a model file may hold, as JSON values and back."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from tenfold.decisions import Campaign, CostMatrix, ErrorCosts, Rule, Top
from tenfold.errors import TenfoldError
from tenfold.models.additive import Additive, Bins
from tenfold.models.combined import Blend, Calibrated, Curve, Scaling
from tenfold.models.design import Design
from tenfold.models.forms import Form
from tenfold.models.layers import Layers
from tenfold.models.mixture import Mixture
from tenfold.models.model import Band, Model
from tenfold.models.preparation import Preparation, Prepared
from tenfold.models.prototypes import Prototypes
from tenfold.models.reference import Outlook, Reference, Spread
from tenfold.models.schema import Column, Schema
from tenfold.models.transforms import columns, formulas, joining, rolling, rows
from tenfold.models.trees import Trees
from tenfold.tables import Target

FORMS = (Additive, Blend, Calibrated, Layers, Mixture, Prepared, Prototypes, Trees)
FORMULAS = (
    *(formulas.Arithmetic, formulas.Binned, formulas.Clipped, formulas.DatePart, formulas.Filled),
    *(formulas.Linear, formulas.Lookup, formulas.Predicted, formulas.Remote),
)
_PARTS = (Model, Target, Schema, Column, Band, Bins, Curve, Scaling, Design)
_REMEMBERED = (Reference, Spread, Outlook)
_DECIDING = (Rule, Top, Campaign, ErrorCosts, CostMatrix)
_PREPARING = (
    *(Preparation, columns.Arrange, columns.Derive, columns.Label, columns.Shift),
    *(joining.Attach, joining.SourceTable),
    *(rolling.Gather, rolling.Items, rolling.Measure, rolling.Outcome),
    *(rows.Complete, rows.Distinct, rows.Filter, rows.Tally),
)
TYPES: dict[str, Any] = {
    each.__name__: each
    for each in (*FORMS, *FORMULAS, *_PARTS, *_REMEMBERED, *_DECIDING, *_PREPARING)
}
_STANDING_FOR: dict[Any, Any] = {Form: FORMS, formulas.Formula: FORMULAS, float: (int, float)}
_DTYPES = ("|b1", "<i4", "<i8", "<f4", "<f8")


class NotDataError(TenfoldError):
    """The model holds something that only code could restore."""


@cache
def saved_fields(name: str) -> dict[str, Any]:
    """The fields of one of `TYPES` that a file holds, with their annotations."""
    hints = get_type_hints(TYPES[name])
    return {f.name: hints[f.name] for f in fields(TYPES[name]) if f.metadata.get("saved", True)}


def flatten(value: Any, arrays: bytearray) -> Any:
    """`value` as JSON, with its arrays appended to `arrays`."""
    if isinstance(value, np.ndarray):
        little = np.ascontiguousarray(value, value.dtype.newbyteorder("<"))
        described = {"array": little.dtype.str, "shape": value.shape, "offset": len(arrays)}
        arrays += little.tobytes()
        return described
    if is_dataclass(value):
        if TYPES.get(name := type(value).__name__) is not type(value):
            raise NotDataError
        own = {each: flatten(getattr(value, each), arrays) for each in saved_fields(name)}
        return {"type": name, "fields": own}
    if isinstance(value, tuple):
        return [flatten(each, arrays) for each in value]
    if isinstance(value, dict):
        return {"mapping": value}
    if isinstance(value, float) and not math.isfinite(value):
        return {"number": str(value)}
    return value.item() if isinstance(value, np.generic) else value


class Builder:
    """Undoes `flatten`. Whatever is not as its field's annotation says raises an error."""

    def __init__(self, arrays: bytes) -> None:
        self._arrays, self._unclaimed = arrays, len(arrays)

    def build(self, value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(self.build, value))
        if isinstance(value, str):
            # Half of a surrogate pair is valid JSON, but cannot be printed or written.
            value.encode()
        if not isinstance(value, dict):
            return value
        if "array" in value:
            return self._array(value["array"], value["shape"], value["offset"])
        if "type" in value:
            return self._object(value["type"], value["fields"])
        return float(value["number"]) if "number" in value else dict(value["mapping"])

    def _array(self, dtype: str, shape: list[int], offset: int) -> Any:
        # Even an empty array must not claim a side that other arrays would be sized by.
        if dtype not in _DTYPES or len(shape) > 2 or not all(0 <= n < 2**28 for n in shape):
            raise ValueError("not an array of a model")
        flat = np.frombuffer(self._arrays, dtype, math.prod(shape), offset)
        self._unclaimed -= flat.nbytes
        if self._unclaimed < 0:
            raise ValueError("arrays that share their bytes")
        # The compiled loops use a flag as an index, so it must be exactly 0 or 1.
        return (flat.view(np.uint8) > 0 if dtype == "|b1" else flat.copy()).reshape(shape)

    def _object(self, name: str, given: dict[str, Any]) -> Any:
        hints = saved_fields(name)
        if given.keys() != hints.keys():
            raise ValueError("other fields than the type has")
        own = {field: self.build(each) for field, each in given.items()}
        if not all(conforms(own[field], hint) for field, hint in hints.items()):
            raise TypeError("a field of another type")
        return TYPES[name](**own)


def conforms(value: Any, hint: Any) -> bool:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(conforms(value, part) for part in parts)
    if origin is Literal:
        return isinstance(value, str) and value in parts
    if origin is tuple:
        if not isinstance(value, tuple):
            return False
        parts = parts[:1] * len(value) if parts[-1] is ... else parts
        return len(parts) == len(value) and all(map(conforms, value, parts))
    if origin in (dict, Mapping):
        return isinstance(value, dict) and all(conforms(v, parts[1]) for v in value.values())
    if origin is np.ndarray:
        [scalar] = get_args(parts[1])
        kinds = {np.floating: "fi", np.integer: "i", np.bool_: "b"}[get_origin(scalar) or scalar]
        return isinstance(value, np.ndarray) and value.dtype.kind in kinds
    if type(value) is int and not -(2**63) <= value < 2**63:
        return False
    return hint is Any or isinstance(value, _STANDING_FOR.get(hint, hint))
