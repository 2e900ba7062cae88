"""Argument: a CSV file with a target `y`."""

import sys

import numpy as np
from harness.timer import time_in_memory

from tenfold.learners.boosting import Boosting
from tenfold.learners.training import Training
from tenfold.models.schema import Schema
from tenfold.tables import make_dataset, open_table

dataset = make_dataset(open_table(sys.argv[1]), target="y")
schema = Schema.of(dataset.features, dataset.table)
rows, classes = schema.encode(dataset.table).rows, len(dataset.target.classes)
known = Training(schema, rows, dataset.actual, classes, np.ones(len(rows)), None, 0)
learned, held = np.split(np.arange(len(rows)), [len(rows) * 4 // 5])
learner = Boosting(trees=100, leaves=31, learning_rate=0.1, min_leaf=10, penalty=1.5)


def error(trees):
    return f"mse {np.mean((trees.predict(rows[held])[:, -1] - dataset.actual[held]) ** 2):.4g}"


time_in_memory([lambda: learner.fit(known.take(learned))], error)
