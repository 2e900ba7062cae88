"""`--help`, and first runs after installation, which compile the loops that they use."""

from harness.race import Race, command, data, ours, python


def races(bench):
    yield Race("--help, import", "", command("--help"), python("pass"))
    bank = data("tables/bank-full.csv"), "--target", "y", "--ignore", "duration", "--out", "out"
    if not bench.quick:
        yield Race("compare, first run", "bank", command("compare", *bank), first_run=True)
    first = [("rules", "groceries", "baskets/groceries.csv")]
    for job, name, file in bench.cases(first, [("sequences", "zaki", "sequences/zaki.txt")]):
        yield Race(f"{job}, first run", name, command(job, data(file)), first_run=True)
    if bench.large:
        yield Race(
            "every loop, first run", "tiny tables", python=ours("every_loop"), first_run=True
        )
