"""Argument: a CSV file with a target `y`. The faster of LightGBM's two layouts counts."""

import sys
from functools import partial

import lightgbm
import numpy as np
import pandas as pd
from harness.timer import time_in_memory

table = pd.read_csv(sys.argv[1])
actual = table.pop("y")
is_number = pd.api.types.is_numeric_dtype(actual)
actual = np.asarray(actual if is_number else actual == "yes", float)
categories = [at for at, name in enumerate(table) if name.startswith("category")]
for name in table.columns[categories]:
    table[name] = table[name].astype("category").cat.codes
rows, cut = np.ascontiguousarray(table.to_numpy(float)), len(table) * 4 // 5
SETTINGS = {
    "objective": "regression" if is_number else "binary",
    "num_leaves": 31,
    "learning_rate": 0.1,
    "min_data_in_leaf": 10,
    "lambda_l2": 1.5,
    "feature_fraction_bynode": 0.6,
    # As many bins as Tenfold takes.
    "max_bin": min(255, max(31, 4000 // (rows.shape[1] - len(categories)), cut // 100)),
    "bin_construct_sample_cnt": 20_000,
    "num_threads": 1,
    "verbosity": -1,
}


def fit(layout):
    binned = lightgbm.Dataset(rows[:cut], actual[:cut], categorical_feature=categories)
    return lightgbm.train({**SETTINGS, layout: True}, binned, 100)


time_in_memory(
    [partial(fit, layout) for layout in ("force_row_wise", "force_col_wise")],
    lambda trees: f"mse {np.mean((trees.predict(rows[cut:]) - actual[cut:]) ** 2):.4g}",
)
