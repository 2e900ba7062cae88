"""One fit of 100 boosted trees of 31 leaves on one thread, from the same array, binning included.

The accuracy is the error on a fifth of the rows, which are held out.
"""

from harness.race import Peer, Race, ours

from features.simulated import People, written

SMALL = [("ordinary", 5000, People()), ("wide", 2000, People(numbers=190, levels=(3, 5) * 5))]
USUAL = [("ordinary", 50_000, People()), ("regression", 50_000, People("regression"))]
LARGE = [("ordinary", 500_000, People())]


def races(bench):
    for name, rows, people in bench.cases(SMALL + USUAL, LARGE):
        table = written(name, bench.rows(rows), people)
        yield Race(
            "boosting",
            f"{name}, {bench.rows(rows):,} × {people.columns}",
            python=ours("boosting", table),
            peers=[Peer("LightGBM", bench.peer("boosting_lightgbm", table))],
            in_memory=True,
        )
