"""A labelled table of costs, matched to a target's classes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from tenfold.arrays import FloatArray, IntArray
from tenfold.decisions.payoff import CostMatrix, ErrorCosts, Payoff
from tenfold.errors import TenfoldError, quoted
from tenfold.tables import Source, Table, Target, class_positions, open_table

_LAYOUT = "Give one row per actual class, named in the first column, and one column per prediction."


def read_matrix(source: Source | Mapping[object, Mapping[object, float]]) -> CostMatrix:
    source = _by_index(source) if hasattr(source, "iloc") else source
    source = _as_frame(source) if isinstance(source, Mapping) else source
    table = open_table(source)
    if len(table.columns) == table.height and table.columns[0] == "column_1":
        # Classes named by numbers make the header look like a row.
        table = open_table(source, header_row=1)
    corner, *predicted = table.columns
    if len(predicted) < 2 or table.height < 2:
        raise TenfoldError(f"{table.name} is not a labelled cost matrix. {_LAYOUT}")
    labels = tuple(label or "" for label in table.saved(corner).cast(pl.String))
    costs = np.column_stack([table.numbers(name, "--cost-matrix") for name in predicted])
    _check_costs(table, labels, predicted, costs)
    return CostMatrix(labels, tuple(predicted), tuple(map(tuple, costs.tolist())))


def _by_index(frame: Any) -> Any:
    """A square pandas frame has no room for a column of classes, so its index names them."""
    is_square = frame.shape == (len(frame), len(frame)) and frame.index.is_unique
    return frame.to_dict("index") if is_square else frame


def _as_frame(costs: Mapping[Any, Mapping[object, float]]) -> pl.DataFrame:
    classes = list(dict.fromkeys([*costs, *(name for row in costs.values() for name in row)]))
    columns = {
        str(name): [row.get(name, 0 if name == actual else None) for actual, row in costs.items()]
        for name in classes
    }
    amounts = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.Float64), strict=False)
    return amounts.insert_column(0, pl.Series("actual class", [str(name) for name in costs]))


def _check_costs(
    table: Table, actual: tuple[str, ...], predicted: list[str], costs: FloatArray
) -> None:
    for row, column in np.argwhere(~(costs >= 0))[:1]:
        value = "blank" if np.isnan(costs[row, column]) else f"{costs[row, column]:g}"
        raise TenfoldError(
            f'In the cost matrix {table.name}, predicting "{predicted[column]}" for '
            f'"{actual[row]}" is {value}. Give every cell a cost of 0 or more.'
        )


def class_costs(payoff: Payoff | None, target: Target) -> FloatArray:
    """Actual classes by predicted ones, in the target's order. Without a matrix, errors cost 1."""
    if not isinstance(payoff, CostMatrix):
        return 1 - np.eye(len(target.classes))
    rows = _places(payoff.actual, target, "row")
    columns = _places(payoff.predicted, target, "column")
    return np.array(payoff.costs, float).take(rows, axis=0).take(columns, axis=1)


def _places(labels: tuple[str, ...], target: Target, side: str) -> IntArray:
    positions = class_positions(target, pl.Series(labels))
    matches = positions == np.arange(len(target.classes))[:, None]
    for name, count in zip(target.classes, matches.sum(axis=1), strict=True):
        if count != 1:
            fault = "has no" if count == 0 else "has more than one"
            raise TenfoldError(
                f'The cost matrix {fault} {side} for the class "{name}" of "{target.name}": '
                f"its {side}s are {quoted(labels)}. {_LAYOUT}"
            )
    places: IntArray = matches.argmax(axis=1)
    return places


def costs_in_words(payoff: Payoff | None, target: Target) -> list[str]:
    """One sentence per actual class, so that a transposed matrix is noticed."""
    if isinstance(payoff, ErrorCosts):
        shown = [
            f'the row\'s "{price}"' if isinstance(price, str) else f"{price:,.12g}"
            for price in (payoff.cost_fp, payoff.cost_fn)
        ]
        cells = [["0", shown[0]], [shown[1], "0"]]
    elif isinstance(payoff, CostMatrix):
        cells = [[f"{cost:,.12g}" for cost in row] for row in class_costs(payoff, target)]
    else:
        return []
    return [_sentence(target, row, actual) for actual, row in enumerate(cells)]


def _sentence(target: Target, costs: list[str], actual: int) -> str:
    by_cost: dict[str, list[str]] = {}
    for predicted, cost in enumerate(costs):
        if predicted != actual or cost != "0":
            by_cost.setdefault(cost, []).append(f'"{target.classes[predicted]}"')
    parts = [f"predicting {' or '.join(names)} costs {cost}" for cost, names in by_cost.items()]
    return f'When a row is really "{target.classes[actual]}", {"; ".join(parts)}.'
