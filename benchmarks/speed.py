"""Time Tenfold's features beside their peers, and print one Markdown table.

Seconds are those of a whole process, start-up included, unless the job says "in memory". The ratio
is the peer's seconds over the command's, or over Python's for a job in memory. Peak memory belongs
to the runs in the ratio, and is that of the largest single process.

The peers' packages are listed in benchmarks/peers/. The exit status is 1 if Tenfold fails a job
or its answer differs from a peer's.
"""

import argparse
import sys
import time
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory

from harness.race import Bench, ours
from harness.running import rows_of, run
from harness.table import HEADER, summary

FEATURES = (
    *("compare", "boosting", "evaluate", "metrics", "score", "export", "monitor", "reading"),
    *("profile", "prepare", "cube", "segment", "itemsets", "rules", "sequences"),
    *("limits", "startup"),
)


def program(name):
    # Following the link in a virtual environment would lead out of it.
    return Path(which(name) or name).absolute()


def parse():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("features", nargs="*", metavar="FEATURE", help=f"all by default: {', '.join(FEATURES)}")
    add("--peer-python", type=program, metavar="PATH", help="has peers/requirements.txt")
    add("--pycaret-python", type=program, metavar="PATH", help="has peers/requirements-pycaret.txt")
    add("--runs", type=int, default=2, metavar="N", help="of a job under 3 s; the fastest counts")
    add("--large", action="store_true", help="add the largest inputs and the slowest peers")
    add("--quick", action="store_true", help="tiny inputs, once: a check, not a timing")
    options = vars(parser.parse_args())
    features = options.pop("features") or FEATURES
    if unknown := [name for name in features if name not in FEATURES]:
        parser.error(f"there is no feature {unknown[0]}. Choose from {', '.join(FEATURES)}.")
    if options["runs"] < 1:
        parser.error("--runs must be at least 1.")
    return features, Bench(**options)


def main():
    features, bench = parse()
    started, rows = time.monotonic(), []
    print(HEADER, flush=True)
    with TemporaryDirectory() as folder, chdir(folder):
        if not bench.quick:
            run(ours("every_loop"))
        for feature in features:
            for row in rows_of(feature, import_module(f"features.{feature}").races, bench):
                print(row, flush=True)
                rows.append(row)
    print(summary(rows))
    print(f"The run took {(time.monotonic() - started) / 60:.1f} minutes.", file=sys.stderr)
    return int(any(row.is_fault for row in rows))


if __name__ == "__main__":
    sys.exit(main())
