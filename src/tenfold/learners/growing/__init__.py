"""The one way that trees are grown, for `tree`, `forest` and `boosting`.

Columns are cut into bins, and a node's rows are summed by bin. A row's pull and its weight share
one 64-bit integer, so summing takes one addition a cell, and a child's sums are exactly its
parent's less its sibling's. Importing this package loads numba.
"""
